//! What an apply or an undo answers.

use scenewright_compile::Level;
use scenewright_files::Error;
use scenewright_live::Image;
use scenewright_plan::{Policy, Reason};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::clearance::Act;
use super::escape::escape_hidden;
use super::file_changes::FileChange;
use super::read_back::Measured;

/// What each list may take of a reply. The text repeats the lists, and all must stay under about 8,000 tokens.
pub(super) const LIST_BYTES: usize = 2_500;
pub(super) const RESULT_LINE_BYTES: usize = 300;

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Gated {
    Ran(Outcome),
    NeedsApproval(Question),
}

/// Nothing was written. Ask a person, then repeat the command with this id.
#[derive(Debug, Clone, Serialize)]
pub struct Question {
    pub plan_id: String,
    /// All that the person must see.
    pub text: String,
    pub reasons: Vec<Reason>,
    #[serde(skip)]
    pub act: Act,
    /// Stands for the text and the options, so that a yes holds for nothing else.
    pub shown: String,
    /// No yes counts but the panel's.
    pub panel_only: bool,
    /// A panel is open, or this was asked before: a wait for the panel has a chance.
    #[serde(skip)]
    pub is_in_view: bool,
    /// The settings under which it was listed for the panel, if it was.
    #[serde(skip)]
    pub(super) listed_under: Option<Policy>,
}

impl Question {
    /// All that an answer needs, to keep while it is awaited.
    #[must_use]
    pub fn without_text(&self) -> Self {
        let (plan_id, shown, listed_under) = (self.plan_id.clone(), self.shown.clone(), self.listed_under.clone());
        Self { plan_id, text: String::new(), reasons: Vec::new(), shown, listed_under, ..*self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Done,
    Failed,
}

/// The lists are cut to keep a reply small, and the totals count all.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    pub plan_id: String,
    pub text: String,
    /// Those that disagree come first.
    pub read_back: Vec<Measured>,
    pub read_back_total: usize,
    /// What stays written.
    pub files: Vec<FileChange>,
    pub files_total: usize,
    /// What became of each step from the first that went to the editor. One that is not done is never cut.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<StepResult>,
    /// The result of each of those steps, with nothing cut. A recorded outcome has none.
    #[serde(skip)]
    pub whole_results: Vec<Json>,
    /// The steps that were sent to the editor, and that an undo does not take back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub irreversible: Vec<usize>,
    /// What changed during the apply though the plan did not name it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unnamed_files: Vec<FileChange>,
    #[serde(skip)]
    pub images: Vec<Image>,
    /// If code was changed or compiled: who checked it last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compile_level: Option<Level>,
    /// Why it failed, and at which step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Error>,
    /// Nothing ran: this is the recorded result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub repeat: bool,
    /// The panel ran it, and this is its result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approved_in_panel: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StepResult {
    pub step: usize,
    pub tool: String,
    pub op: String,
    pub status: StepStatus,
    /// Whether the status rests on a measurement, and not on the editor's word.
    pub measured: bool,
    #[serde(default, skip_serializing_if = "Json::is_null")]
    pub result: Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Done,
    NotDone,
    /// It was sent once, and nothing shows whether it ran.
    Unknown,
}

impl Outcome {
    /// The text, and then in full each result that it gives only the start of.
    pub fn text_with_results(&self) -> String {
        let results = self.steps.iter().map(|step| (step.step, step.result.to_string()));
        let long = results.filter(|(_, result)| result.len() > RESULT_LINE_BYTES);
        let long: String =
            long.map(|(step, result)| format!("\n\nThe result of step {step}: {}", escape_hidden(&result))).collect();
        self.text.clone() + &long
    }

    /// The recorded result, with `note` after its first line.
    pub(super) fn repeated(mut self, note: &str) -> Self {
        self.text = self.text.replacen('\n', &format!("\n{note}\n"), 1);
        Self { repeat: true, ..self }
    }
}

/// The first items, as far as their JSON fits; always at least one.
pub(super) fn fitting<T: Clone + Serialize>(items: &[T], max_bytes: usize) -> Vec<T> {
    let mut bytes = 0;
    let fits = |(index, item): &(usize, &T)| {
        bytes += serde_json::to_string(item).map_or(0, |text| text.len() + 1);
        bytes <= max_bytes || *index == 0
    };
    items.iter().enumerate().take_while(fits).map(|(_, item)| item.clone()).collect()
}
