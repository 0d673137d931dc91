//! The report for a terminal.

use serde_json::Value as Json;

use crate::{Case, Origin, Outcome, Profile, Report, Spent};

impl Report {
    pub fn text(&self) -> String {
        let mut lines: Vec<String> = self.cases.iter().flat_map(lines_of).chain(self.errors()).collect();
        lines.extend(self.profile.iter().flat_map(Profile::text));
        let mut notes: Vec<&String> = self.cases.iter().flat_map(|case| &case.notes).collect();
        notes.sort();
        notes.dedup();
        lines.extend(notes.into_iter().map(|note| format!("Note: {note}")));
        let Self { passed, failed, not_runnable, .. } = self;
        let how = if self.origin == Origin::PlainCSharp { "as plain C#" } else { "on the compiled bytecode" };
        let counts = || format!("{passed} passed, {failed} failed, {not_runnable} not runnable, {how}.");
        lines.push(self.detail.clone().unwrap_or_else(counts));
        lines.iter().map(|line| visible(line) + "\n").collect()
    }

    /// The compiler's errors, a line each.
    pub(crate) fn errors(&self) -> Vec<String> {
        let text = |value: &Json| value.as_str().unwrap_or_default().to_owned();
        let errors = self.diagnostics.iter().filter(|it| it["severity"] == "error").map(|error| {
            let (at, code, message) = (&error["location"], text(&error["code"]), text(&error["message"]));
            format!("{}:{}:{}: error {code}: {message}", text(&at["file"]), at["startLine"], at["startCol"])
        });
        errors.collect()
    }
}

fn lines_of(case: &Case) -> Vec<String> {
    let outcome = match case.outcome {
        Outcome::Passed => "passed",
        Outcome::AssertFailed => "FAILED",
        Outcome::Halted => "HALTED",
        Outcome::NotRunnable => "NOT RUN",
    };
    let class = case.behaviour.as_ref().map(|class| format!("{class}.")).unwrap_or_default();
    let cost = case.cost.map(|Spent { steps, externs, nanoseconds }| {
        format!("  ({steps} steps, {externs} externs, about {:.1} µs in VRChat)", nanoseconds as f64 / 1000.)
    });
    let orders = case.orders.filter(|_| case.outcome == Outcome::Passed).map(|orders| match orders {
        1 => "  (in 1 delivery order)".to_owned(),
        _ => format!("  (in {orders} delivery orders)"),
    });
    let mut lines =
        vec![format!("{outcome:8}{class}{}{}", case.name, String::from_iter(cost.into_iter().chain(orders)))];
    if case.outcome != Outcome::Passed {
        lines.extend([case.reason()].into_iter().chain(case.evidence()).map(|line| format!("{:8}{line}", "")));
    }
    lines
}

/// A script's text may not move the cursor, or pass for a line of the report.
fn visible(line: &str) -> String {
    line.chars().map(|it| if it.is_control() { it.escape_default().to_string() } else { it.to_string() }).collect()
}
