//! The report as JUnit's XML.

use scenewright_junit::{self as junit, Problem};

use crate::{Case, Outcome, Report};

impl Report {
    /// Whatever keeps `all_passed` false is a failure or an error here, so that CI cannot show green for it.
    pub fn junit(&self) -> String {
        let nothing = Case { name: "(no test ran)".into(), detail: self.detail.clone(), ..Case::default() };
        let nothing = [Case { trace: self.errors(), ..nothing }];
        let cases = if self.cases.is_empty() { &nothing[..] } else { &self.cases };
        junit::document("udon", &self.ran_at, &cases.iter().map(element).collect::<Vec<_>>())
    }
}

fn element(case: &Case) -> junit::Case<'_> {
    let file_name = case.source.rsplit(['/', '\\']).next().unwrap_or_default();
    let class = case.behaviour.as_deref().unwrap_or(file_name.trim_end_matches(".cs"));
    let problem =
        |is_error, kind| Problem { is_error, kind, message: case.reason(), evidence: case.evidence().join("\n") };
    let problem = match case.outcome {
        Outcome::Passed => None,
        Outcome::AssertFailed => Some(problem(false, "assertFailed")),
        Outcome::Halted => Some(problem(true, "halted")),
        Outcome::NotRunnable => Some(problem(true, "notRunnable")),
    };
    junit::Case { name: &case.name, class, file: &case.source, problem, ..Default::default() }
}
