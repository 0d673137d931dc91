//! Runs steps on one overlay, and sums up each run of file edits as one write.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use scenewright_compile::touches_code;
use scenewright_editor::play::Preflight;
use scenewright_editor::{OpenScene, Situation, compile};
use scenewright_files::{Changes, Error, Result};
use scenewright_link::Editor;
use scenewright_live::{LiveStep, Outlook, Reach, Run};
use scenewright_ops::{Line, Report, Step, some_of};
use scenewright_plan::Reason;
use scenewright_project::Project;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::compile_gate::CompileCheck;
use super::contact::Contact;
use super::file_changes::{FileChange, Trail, Verb};
use super::glance::Glance;
use super::read_back::{self, Expected};
use super::request::RequestedStep;
use super::{Session, defaults, hazards, refs, run_on_files, without_panic};
use crate::entry::Runner;

pub(super) struct Drafter<'a> {
    session: &'a Session,
    pub glance: Arc<Glance>,
    pub project: Project,
    /// The editor as it was first seen and as it will be, once a step has asked.
    pub outlook: Option<(Situation, Outlook)>,
    /// Of every step so far, from the plan's first.
    pub results: Vec<Json>,
    pub follows_change: bool,
    pub follows_compile: bool,
    referred_bytes: usize,
    /// Since the last write was summed up.
    trail: Trail,
    has_written: bool,
    pub has_file_edits: bool,
}

pub(super) struct RanStep {
    /// From 1.
    pub number: usize,
    /// With its defaults filled in, and its `$ref`s as they were.
    pub step: RequestedStep,
    pub report: Report,
    /// The paths that it touched, but for `.meta` files that only follow their asset.
    pub paths: Vec<String>,
    pub command: Option<Command>,
    pub preview: Preview,
}

/// What a step in the editor stores.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Command {
    pub task: Json,
    pub reach: Reach,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Preview {
    Exact,
    /// It is planned again when it is reached.
    Likely,
    /// It is first planned when it is reached, for this cause.
    Impossible(String),
}

/// A run of file edits, as one write.
pub(super) struct Write {
    pub changes: Changes,
    pub facts: WriteFacts,
    /// All but those that depend on the editor.
    pub reasons: Vec<Reason>,
    pub warnings: Vec<String>,
}

/// What an apply needs to know of a write besides its bytes.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct WriteFacts {
    pub files: Vec<FileChange>,
    /// The last step that touched each path.
    pub steps_by_path: BTreeMap<String, usize>,
    pub checked: Vec<String>,
    pub expected: Vec<Expected>,
    /// If it changes code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compile: Option<CompileCheck>,
}

impl<'a> Drafter<'a> {
    /// `results` are those of the steps before the first that this one will run.
    pub fn new(session: &'a Session, glance: Arc<Glance>, results: Vec<Json>) -> Result<Self> {
        let project = Project::new(session.files(&glance)?);
        let (outlook, follows_change, follows_compile, referred_bytes, trail, has_written, has_file_edits) =
            Default::default();
        Ok(Self {
            session,
            glance,
            project,
            outlook,
            results,
            follows_change,
            follows_compile,
            referred_bytes,
            trail,
            has_written,
            has_file_edits,
        })
    }

    pub fn fill_defaults(&self, step: &RequestedStep) -> Result<RequestedStep> {
        let foreseen = self.outlook.as_ref().map(|(_, outlook)| &outlook.situation);
        defaults::fill(step, &self.glance, foreseen, self.has_file_edits, &self.project)
            .map_err(|error| self.at_step(error))
    }

    /// Runs the next step on the overlay, or plans it for the editor. An error has its `step` set.
    pub fn run(&mut self, step: RequestedStep) -> Result<RanStep> {
        let number = self.results.len() + 1;
        let args = refs::resolve(&step.args, &self.results, &mut self.referred_bytes);
        let ran = args.and_then(|args| match step.form.runner {
            Runner::Files(_) => {
                self.session.expect_unplanned_allowed(step.form, &args)?;
                let on_files = Step { compiler: &self.session.compiler, ..Step::new(&mut self.project) };
                run_on_files(step.form, args, on_files).map(|(result, report)| (result, report, None))
            }
            Runner::Game(_) => Err(step.form.not_a_step()),
            Runner::Editor(handler) => without_panic(|| {
                let mut live = LiveStep::new(Step::new(&mut self.project), self.session.editors()?, &mut self.outlook);
                (live.follows_change, live.follows_compile) = (self.follows_change, self.follows_compile);
                let task = handler.plan(step.form.checked(args)?, &mut live)?;
                let mut seen = HashSet::new();
                live.reach.writes.retain(|path| seen.insert(path.clone()));
                let written = live.reach.writes.iter().chain(&live.reach.writes_outside);
                self.session.workspace.expect_outside_home(written.map(String::as_str))?;
                if live.reach.compiles && !self.follows_compile {
                    name_pending_code(&live.editor()?, &mut live.step)?;
                }
                Ok((Json::Null, live.step.report, Some(Command { task, reach: live.reach })))
            }),
        });
        // What the editor would not show is the likelier cause of a failure.
        let (result, report, command) = self.glance.check().and(ran).map_err(|error| self.at_step(error))?;
        let paths = self.trail.follow(number, self.project.take_touched());
        self.results.push(result);
        self.follows_change |= !step.form.only_reads();
        self.has_file_edits |= !paths.is_empty();
        self.follows_compile |= command.as_ref().is_some_and(|command| command.reach.compiles);
        Ok(RanStep { number, step, report, paths, command, preview: Preview::Exact })
    }

    /// Performs the last step's command, which only reads, so that later steps have its answer.
    pub fn answer_now(&mut self, ran: &mut RanStep) -> Result<()> {
        let (Runner::Editor(handler), Some(command)) = (ran.step.form.runner, ran.command.take()) else {
            return Ok(());
        };
        self.results.pop();
        let mut run = Run::new(self.session.root(), self.session.editors()?, None);
        let answer = without_panic(|| handler.perform(command.task, &mut run)).map_err(|error| self.at_step(error))?;
        self.results.push(answer);
        Ok(())
    }

    /// Checks and sums up what `steps` wrote, which are all since the last call.
    pub fn finish_write(&mut self, steps: &[RanStep]) -> Result<Write> {
        let trail = std::mem::take(&mut self.trail);
        self.project.verify().map_err(|mut error| {
            error.step = error.file.as_ref().and_then(|file| trail.steps_by_path.get(file).copied());
            error
        })?;
        let read_backs =
            steps.iter().flat_map(|step| step.report.read_backs.iter().map(|each| (step.number, each.clone())));
        let last_edit = steps.iter().rfind(|step| !step.paths.is_empty()).map_or(0, |step| step.number);
        let expectations = read_back::expect(&mut self.project, read_backs.collect(), last_edit)?;

        let mut changes = self.project.files().changes()?;
        if self.has_written {
            changes.entries.retain(|entry| trail.steps_by_path.contains_key(&entry.path));
        }
        self.has_written = true;
        self.follows_compile |= changes.entries.iter().any(hazards::causes_compile);
        let files = trail.file_changes(&changes.entries);
        let reported = steps.iter().flat_map(|step| step.report.reasons.clone()).collect();
        let reasons = hazards::of_plan(self.project.files(), &changes.entries, &files, reported);
        self.glance.check()?;

        let mut checked = lines(steps, |line| if let Line::Checked(text) = line { Some(text) } else { None });
        checked.extend(expectations.not_run.iter().cloned().chain(expectations.overtaken));
        // The planner puts the gate's verdict in its place.
        let compile = touches_code(self.project.files(), &changes.entries).then(CompileCheck::of_later_write);
        let (steps_by_path, expected) = (trail.steps_by_path, expectations.expected);
        let facts = WriteFacts { files, steps_by_path, checked, expected, compile };
        Ok(Write { changes, facts, reasons, warnings: expectations.not_run })
    }

    /// Tells the plan, under this step, what the import after a write will compile besides.
    pub fn warn_of_pending_code(&mut self, ran: &mut RanStep) -> Result<()> {
        let (Some(open), mut step) = (self.glance.open()?, Step::new(&mut self.project)) else { return Ok(()) };
        name_pending_code(&open.editor, &mut step)?;
        ran.report.lines.extend(step.report.lines);
        Ok(())
    }

    /// Notes for later steps that a write has saved, moved or deleted what it closed. Returns the scenes that only the plan's own
    /// commands had changed.
    pub fn settle(&mut self, contact: &Contact, files: &[FileChange]) -> Vec<String> {
        let Ok(Some(open)) = self.glance.open() else { return Vec::new() };
        let seen = || (open.situation.clone(), Outlook { situation: open.situation.clone(), ..Outlook::default() });
        let Outlook { situation, edited, .. } = &mut self.outlook.get_or_insert_with(seen).1;
        let is_closed = |path: &String| contact.closes.contains(path);
        situation.scenes.iter_mut().for_each(|scene| scene.dirty &= !is_closed(&scene.path));
        situation.prefab.iter_mut().for_each(|prefab| prefab.dirty &= !is_closed(&prefab.path));
        let follow = |path: &mut String| {
            let is_deleted = files.iter().any(|file| file.change == Verb::Deleted && file.path == *path);
            let moved = files.iter().find(|file| file.from.as_ref() == Some(path));
            moved.map(|file| path.clone_from(&file.path)).is_some() || !is_deleted
        };
        situation.scenes.retain_mut(|scene| follow(&mut scene.path));
        situation.prefab.take_if(|prefab| !follow(&mut prefab.path));
        if situation.scenes.is_empty() {
            situation.scenes.push(OpenScene { path: String::new(), loaded: true, active: true, dirty: false });
        }
        edited.extract_if(.., is_closed).collect()
    }

    fn at_step(&self, mut error: Error) -> Error {
        error.step = Some(self.results.len() + 1);
        error
    }
}

/// An import also compiles the scripts that somebody else changed on disk.
fn name_pending_code(editor: &Editor, step: &mut Step<'_>) -> Result<()> {
    let changed = compile::changed_since_compile(editor)?;
    if !changed.is_empty() {
        step.warns(format!("Unity also compiles what has changed on disk: {}.", some_of(&changed)));
        Preflight::name_changed_editor_code(step, &changed);
    }
    Ok(())
}

/// Each distinct one of the steps' lines that `pick` takes.
pub(super) fn lines(steps: &[RanStep], pick: fn(&Line) -> Option<&String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let picked = steps.iter().flat_map(|step| &step.report.lines).filter_map(pick);
    picked.filter(|text| seen.insert(*text)).cloned().collect()
}
