//! How a replay ended.

use std::path::PathBuf;

use scenewright_files::{Code, Error};
use scenewright_junit::{Case, Problem};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub file: String,
    pub passed: bool,
    pub steps: usize,
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// Where the command line put it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<PathBuf>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    pub code: Code,
    pub message: String,
    /// From 1. `None` before the first.
    pub step: Option<usize>,
    pub line: Option<usize>,
    /// The step, in words.
    pub doing: Option<String>,
    /// What the game logged, each with `message` and `stack`.
    pub errors: Vec<Json>,
}

impl Failure {
    pub(crate) fn new(code: Code, message: String) -> Self {
        Self { code, message, step: None, line: None, doing: None, errors: Vec::new() }
    }

    /// The place, the step, the cause, and the game's stack traces.
    pub fn evidence(&self, file: &str) -> Vec<String> {
        let place = self.line.map_or_else(|| file.to_owned(), |line| format!("{file}:{line}"));
        let step = self.step.map(|step| format!(" step {step}:")).unwrap_or_default();
        let doing = self.doing.iter().map(|doing| format!("{place}:{step} {doing}"));
        let stacks = self.errors.iter().filter_map(|error| error["stack"].as_str()).take(1);
        let stack = stacks.flat_map(str::lines).map(|line| format!("  {}", line.trim()));
        doing.chain(self.message.lines().map(str::to_owned)).chain(stack).collect()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error.code, error.to_string())
    }
}

impl Verdict {
    /// For one that could not begin.
    pub fn not_run(file: &str, error: Error) -> Self {
        Self { file: file.into(), passed: false, steps: 0, seconds: 0.0, failure: Some(error.into()), screenshot: None }
    }

    pub fn summary(verdicts: &[Self]) -> Json {
        let failed = verdicts.iter().filter(|verdict| !verdict.passed).count();
        let status = if failed == 0 { "done" } else { "failed" };
        json!({"status": status, "passed": verdicts.len() - failed, "failed": failed, "scenarios": verdicts})
    }

    /// The file's, without its folder and its suffix.
    pub fn name(&self) -> &str {
        let name = self.file.rsplit(['/', '\\']).next().unwrap_or_default();
        if crate::is_scenario_file(name) { &name[..name.len() - crate::SUFFIX.len()] } else { name }
    }

    fn case(&self) -> Case<'_> {
        let problem = self.failure.as_ref().map(|failure| {
            let is_error = failure.doing.is_none();
            let (kind, message) = (if is_error { "notRunnable" } else { "stepFailed" }, failure.message.clone());
            Problem { is_error, kind, message, evidence: failure.evidence(&self.file).join("\n") }
        });
        let (seconds, attachment) = (Some(self.seconds), self.screenshot.as_deref());
        Case { name: self.name(), class: "scenarios", file: &self.file, seconds, problem, attachment }
    }
}

pub fn junit(verdicts: &[Verdict]) -> String {
    let now = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    scenewright_junit::document("scenarios", &now, &verdicts.iter().map(Verdict::case).collect::<Vec<_>>())
}
