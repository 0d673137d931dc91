//! What a run of tests gives.

use scenewright_udon_machine::Cost;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::Profile;

pub(crate) const SCHEMA_VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub schema_version: u32,
    pub origin: Origin,
    pub ran_at: String,
    pub passed: usize,
    /// Failed assertions and halts.
    pub failed: usize,
    pub not_runnable: usize,
    /// False also when there is no test.
    pub all_passed: bool,
    pub cases: Vec<Case>,
    /// Why there is no case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The compiler's, if the sources have errors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Json>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
}

/// How the tests ran. The names in JSON are TsukimiCode's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    #[serde(rename = "mcp")]
    Bytecode,
    #[serde(rename = "mcp-fast")]
    PlainCSharp,
    /// On the bytecode, asked for by the window in Unity.
    #[serde(rename = "editor")]
    Editor,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    pub name: String,
    pub source: String,
    /// Given when several behaviours have tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// `line:column` in `source`, or `file:line:column` in another file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    pub outcome: Outcome,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Innermost first. Given when it stopped below the test's own method.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<String>,
    /// Where the result may differ from VRChat's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Spent>,
    /// In whose world a network test stopped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<u32>,
    /// The last things that its players sent and received.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub network: Vec<String>,
    /// How many delivery orders ran, if the test was explored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orders: Option<u32>,
    /// Of the order in which it did not pass. The usual order has 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Passed,
    AssertFailed,
    Halted,
    #[default]
    NotRunnable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Spent {
    /// Instructions, the externs among them.
    pub steps: u64,
    pub externs: u64,
    /// The modelled time in VRChat.
    pub nanoseconds: u64,
}

impl From<Cost> for Spent {
    fn from(cost: Cost) -> Self {
        Self { steps: cost.steps, externs: cost.externs, nanoseconds: cost.nanoseconds().round() as u64 }
    }
}

impl Report {
    pub(crate) fn new(origin: Origin, cases: Vec<Case>) -> Self {
        let count = |outcome| cases.iter().filter(|case| case.outcome == outcome).count();
        Self {
            schema_version: SCHEMA_VERSION,
            origin,
            ran_at: format!("{:.7}", jiff::Timestamp::now()),
            passed: count(Outcome::Passed),
            failed: count(Outcome::AssertFailed) + count(Outcome::Halted),
            not_runnable: count(Outcome::NotRunnable),
            all_passed: !cases.is_empty() && count(Outcome::Passed) == cases.len(),
            cases,
            detail: None,
            diagnostics: Vec::new(),
            profile: None,
        }
    }

    /// The report on sources with errors.
    pub fn not_compiled(fast: bool, diagnostics: Vec<Json>) -> Self {
        let origin = if fast { Origin::PlainCSharp } else { Origin::Bytecode };
        let detail = Some("The sources do not compile, so no test ran.".to_owned());
        Self { detail, diagnostics, ..Self::new(origin, Vec::new()) }
    }
}

impl Case {
    /// The file, line and column at which it stopped.
    pub(crate) fn place(&self) -> Option<String> {
        let location = self.location.as_ref()?;
        Some(if location.matches(':').count() > 1 { location.clone() } else { format!("{}:{location}", self.source) })
    }

    /// Why it did not pass, in a sentence or two.
    pub(crate) fn reason(&self) -> String {
        let values = self.expected.as_ref().zip(self.actual.as_ref());
        let values = values.map(|(expected, actual)| format!("Expected {expected}, but it was {actual}."));
        let parts: Vec<String> = values.into_iter().chain(self.detail.clone()).collect();
        if parts.is_empty() { "The test called Assert.Fail.".to_owned() } else { parts.join(" ") }
    }

    /// Where it stopped, and what happened before.
    pub(crate) fn evidence(&self) -> Vec<String> {
        let places = if self.stack.is_empty() { Vec::from_iter(self.place()) } else { self.stack.clone() };
        let player = self.player.map(|player| format!("in the world of player {player}"));
        let seed = self.seed.map(|seed| format!("in the delivery order of seed {seed}; repeat it with --seed {seed}"));
        let steps = self.network.iter().map(|step| format!("network: {step}"));
        let places = places.iter().map(|place| format!("at {place}"));
        places.chain(player).chain(seed).chain(steps).chain(self.trace.iter().cloned()).collect()
    }
}
