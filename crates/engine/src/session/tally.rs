//! Gathers what an apply or an undo did and measured, and words it.

use scenewright_files::Error;
use scenewright_live::Image;
use scenewright_ops::{REPLY_BYTES, count};
use scenewright_plan::Id;
use serde_json::Value as Json;

use super::compile_gate::{CompileCheck, says_not_compiled};
use super::escape::shorten;
use super::file_changes::FileChange;
use super::file_list::file_line;
use super::import::BY_THE_EDITOR;
use super::outcome::{LIST_BYTES, Outcome, RESULT_LINE_BYTES, Status, StepResult, StepStatus, fitting};
use super::plan_text::{Text, failure_lines};
use super::read_back::Measured;
use super::reading::capped;

const READ_BACK_BYTES: usize = 7_500;
const NOTE_BYTES: usize = 1_500;
const MAX_STEP_LINES: usize = 12;
/// Clients refuse a reply with many images.
const MAX_IMAGES: usize = 8;

#[derive(Clone)]
pub(super) struct Tally {
    pub id: Id,
    pub total_steps: usize,
    /// What stays written.
    pub files: Vec<FileChange>,
    /// How many paths were looked at on the disk and found as planned.
    pub paths_verified: usize,
    pub measured: Vec<Measured>,
    pub checked: Vec<String>,
    pub steps: Vec<StepResult>,
    pub irreversible: Vec<usize>,
    pub unnamed_files: Vec<FileChange>,
    pub images: Vec<Image>,
    pub has_unity_run: bool,
    pub compile: Option<CompileCheck>,
}

/// Why an apply ends early.
pub(super) struct Halt {
    pub error: Error,
    /// What became of the project, in a sentence. Empty if there is nothing special to say.
    pub fate: String,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self { error, fate: String::new() }
    }
}

impl Tally {
    pub fn new(id: &Id, total_steps: usize) -> Self {
        let (files, paths_verified, measured, checked, steps) = Default::default();
        let (irreversible, unnamed_files, images, has_unity_run) = Default::default();
        let id = id.clone();
        Self {
            id,
            total_steps,
            files,
            paths_verified,
            measured,
            checked,
            steps,
            irreversible,
            unnamed_files,
            images,
            has_unity_run,
            compile: None,
        }
    }

    pub fn note_compile(&mut self) {
        self.checked.retain(|line| !says_not_compiled(line));
        self.compile = Some(CompileCheck::by_editor());
    }

    /// `fate` is what became of the project, in a sentence.
    pub fn outcome(&self, failure: Option<Error>, fate: &str) -> Outcome {
        let mut measured = self.measured.clone();
        // The few proofs, such as of a compile, must not be cut off behind the many values of files.
        measured.sort_by_key(|each| (each.agrees, each.by.starts_with("unity_") || each.by == BY_THE_EDITOR));
        let steps = self.shown_steps();
        let read_back = fitting(&measured, if steps.is_empty() { READ_BACK_BYTES } else { LIST_BYTES });
        let (files, unnamed_files) = (fitting(&self.files, LIST_BYTES), fitting(&self.unnamed_files, LIST_BYTES));

        let mut text = Text::default();
        match &failure {
            None => text.line("done"),
            Some(failure) => text.line(format!("FAILED at step {} of {}", failure.step.unwrap_or(1), self.total_steps)),
        }
        text.line(fate);
        text.section("Why:", failure.iter().flat_map(failure_lines).map(|line| shorten(&line, NOTE_BYTES)));
        text.section(
            "Steps:",
            with_rest(steps[steps.len().saturating_sub(MAX_STEP_LINES)..].iter().map(step_line), self.steps.len()),
        );
        text.section("Files:", with_rest(files.iter().map(file_line), self.files.len()));
        let unnamed = with_rest(unnamed_files.iter().map(file_line), self.unnamed_files.len());
        text.section("Changed during the apply, and not named by the plan:", unnamed);
        let hashes = (self.paths_verified > 0).then(|| {
            let paths = count(self.paths_verified, "path");
            format!("{paths} as planned: files by their hash, the others by being there or gone")
        });
        let values = with_rest(read_back.iter().map(measured_line), measured.len());
        let heading = if self.has_unity_run { "Read back:" } else { "Read back from the disk:" };
        text.section(heading, hashes.into_iter().chain(values));
        let checked: Vec<_> = self.checked.iter().map(|line| shorten(line, NOTE_BYTES)).collect();
        text.section("Checked:", with_rest(fitting(&checked, NOTE_BYTES).into_iter(), checked.len()));
        let compile = self.compile.iter().flat_map(|check| &check.lines).map(|line| shorten(line, NOTE_BYTES));
        text.section("Compile:", fitting(&compile.collect::<Vec<_>>(), NOTE_BYTES));
        if !self.has_unity_run && self.steps.is_empty() {
            text.line("");
            text.line("Unity did not run: nothing was imported, compiled or played.");
        }

        Outcome {
            status: if failure.is_some() { Status::Failed } else { Status::Done },
            plan_id: self.id.to_string(),
            text: text.finish(),
            read_back,
            read_back_total: measured.len(),
            files,
            files_total: self.files.len(),
            steps,
            whole_results: self.steps.iter().map(|step| step.result.clone()).collect(),
            irreversible: fitting(&self.irreversible, LIST_BYTES),
            unnamed_files,
            images: self.images.iter().take(MAX_IMAGES).cloned().collect(),
            compile_level: self.compile.as_ref().map(|check| check.level),
            failure,
            repeat: false,
            approved_in_panel: false,
        }
    }

    /// The longest results are cut first, until all fit a reply.
    fn shown_steps(&self) -> Vec<StepResult> {
        const BUDGET: usize = REPLY_BYTES + LIST_BYTES;
        let sizes: Vec<_> = self.steps.iter().map(|step| step.result.to_string().len()).collect();
        let mut each = BUDGET;
        while each > RESULT_LINE_BYTES && sizes.iter().map(|size| each.min(*size)).sum::<usize>() > BUDGET {
            each = each * 3 / 4;
        }
        let cut = |step: &StepResult| StepResult { result: capped(step.result.clone(), each), ..step.clone() };
        let mut steps: Vec<_> = self.steps.iter().map(cut).collect();
        steps.sort_by_key(|step| step.status == StepStatus::Done);
        steps = fitting(&steps, BUDGET + LIST_BYTES);
        steps.sort_by_key(|step| step.step);
        steps
    }
}

fn step_line(StepResult { step, tool, op, status, measured, result }: &StepResult) -> String {
    let verdict = match (status, measured) {
        (StepStatus::Done, true) => "done",
        (StepStatus::Done, false) => "done by the editor's word, and not read back",
        (StepStatus::NotDone, _) => "not done",
        (StepStatus::Unknown, _) => "unknown. It was sent once, and is not sent again",
    };
    let result =
        if result.is_null() { String::new() } else { format!(": {}", shorten(&result.to_string(), RESULT_LINE_BYTES)) };
    format!("step {step}, {tool} {op}, {verdict}{result}")
}

fn with_rest(shown: impl ExactSizeIterator<Item = String>, total: usize) -> impl Iterator<Item = String> {
    let rest = total - shown.len();
    shown.chain((rest > 0).then(|| format!("and {rest} more")))
}

fn measured_line(Measured { step, label, by, value, expected, .. }: &Measured) -> String {
    let show = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let verdict =
        expected.as_ref().map(|expected| format!(", but the plan had {}", show(expected))).unwrap_or_default();
    format!("step {step}, {label}, by {by}: {}{verdict}", show(value))
}
