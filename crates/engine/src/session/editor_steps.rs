//! The steps that wait for the apply: commands to the editor, and the file edits that follow one.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use scenewright_editor::compile::Watch;
use scenewright_files::{Code, Error, Result};
use scenewright_live::{Handler, Run};
use serde_json::Value as Json;

use super::consent::Shown;
use super::contact::Contact;
use super::drafting::{Command, Drafter};
use super::editor_apply::EditorApply;
use super::glance::Glance;
use super::import::compile_once;
use super::outcome::{StepResult, StepStatus};
use super::read_back::Measured;
use super::request::RequestedStep;
use super::schedule::Later;
use super::tally::{Halt, Tally};
use super::{hazards, without_panic};
use crate::entry::Runner;

/// After a write was sent, these say only that its outcome could not be followed.
const UNFOLLOWED: [Code; 4] = [Code::EditorBusy, Code::NeedsEditor, Code::Io, Code::Internal];

impl EditorApply<'_> {
    pub fn run_later_steps(&mut self) -> Result<(), Halt> {
        let later = &self.details.schedule.later;
        let steps = later.iter().map(|later| Ok((later.step()?, later))).collect::<Result<Vec<(_, &Later)>>>()?;
        for run in steps.chunk_by(|(a, _), (b, _)| a.is_on_files() && b.is_on_files()) {
            let ((step, later), number) = (&run[0], self.results.len() + 1);
            self.done.store(number - 1, Ordering::Relaxed);
            (self.notice)(&format!("{} {}", step.form.info.tool, step.form.info.op));
            self.reached = number;
            let ended = match (self.session.expect_still_cleared(&self.clearance), step.form.runner) {
                (Err(error), _) => Err(error.into()),
                (Ok(()), Runner::Files(_) | Runner::Game(_)) => self.edit_files(run),
                (Ok(()), Runner::Editor(handler)) => self.command(handler, step, later).map_err(Halt::from),
            };
            if let Err(mut halt) = ended {
                halt.error.step = halt.error.step.or(Some(number));
                return Err(self.take_back_if_whole(halt));
            }
        }
        Ok(())
    }

    /// While no command has changed anything, the plan is still all or nothing.
    fn take_back_if_whole(&mut self, halt: Halt) -> Halt {
        let has_one_write =
            !self.details.head.files.is_empty() && self.tally.files.len() == self.details.head.files.len();
        let is_editor_away = matches!(halt.error.code, Code::EditorBusy | Code::NeedsEditor | Code::Unknown);
        if self.keep || is_editor_away || !has_one_write || !self.tally.irreversible.is_empty() || !halt.fate.is_empty()
        {
            return halt;
        }
        let unwritten = Tally::new(&self.tally.id, self.tally.total_steps);
        match self.session.workspace.writer() {
            Ok(writer) => Halt { fate: self.retract(&writer, &unwritten), ..halt },
            Err(_) => halt,
        }
    }

    fn command(&mut self, handler: &dyn Handler, step: &RequestedStep, later: &Later) -> Result<()> {
        let (number, editors) = (self.results.len() + 1, self.session.editors()?);
        let Command { task, reach } =
            later.command.clone().map_or_else(|| self.plan_command(step, &later.shown), Ok)?;
        let mut run = Run::new(self.session.root(), editors, Some(Arc::clone(&self.notice)));
        let editor = reach.uses_editor.then(|| run.editor()).transpose()?;
        if let (Some(editor), Some(seen)) = (&editor, &self.details.schedule.commanded)
            && editor.info().id != seen.id
        {
            let message =
                format!("The plan was made for the editor {}, and {} is now chosen.", seen.id, editor.info().id);
            return Err(Error::new(Code::Stale, message).next_step("Plan again."));
        }
        let watch = editor.as_ref().filter(|_| reach.compiles).map(Watch::start).transpose()?;
        self.strays.name(reach.writes.iter().map(String::as_str), true);

        let writes_before = editors.writes_sent();
        let performed = without_panic(|| handler.perform(task, &mut run));
        // With no editor, a task has begun unless it found no Unity to start.
        let found_no_unity = performed.as_ref().is_err_and(|error| error.code == Code::NeedsEditor);
        let has_sent = if reach.uses_editor { editors.writes_sent() > writes_before } else { !found_no_unity };
        let Run { measurements, notes, images, findings, .. } = run;
        let only_reads = step.form.only_reads() || reach.changes_nothing;
        let measured = only_reads || !measurements.is_empty() || watch.is_some();
        let denied = measurements
            .iter()
            .find(|each| each.expected.is_some())
            .map(|each| Error::new(Code::NotDone, format!("Read back, {} is not as planned.", each.label)));
        self.tally.has_unity_run |= reach.uses_editor;
        if findings["level"] == "editor" || measurements.iter().any(|each| each.label == "The compile") {
            self.tally.note_compile();
        }
        self.tally.measured.extend(measurements.into_iter().map(|each| Measured::of(number, each)));
        self.tally.checked.extend(notes.into_iter().map(|note| format!("Step {number}: {note}")));
        self.tally.images.extend(images);
        let performed = performed.and_then(|result| denied.map_or(Ok(result), Err));
        let is_turned_down = !has_sent && performed.as_ref().is_err_and(|error| error.code != Code::Unknown);
        self.tally.irreversible.extend((!only_reads && !is_turned_down).then_some(number));

        let (status, result) = match &performed {
            Ok(result) => (StepStatus::Done, result.clone()),
            Err(error) if error.code == Code::Unknown || (has_sent && UNFOLLOWED.contains(&error.code)) => {
                (StepStatus::Unknown, findings)
            }
            Err(_) => (StepStatus::NotDone, findings),
        };
        self.note_step(step, number, status, measured && status != StepStatus::Unknown, result);
        self.results.push(performed?);
        if matches!(step.form.info.tool, "unity_tests" | "unity_build") && !reach.uses_editor {
            self.tally.note_compile();
        }
        match (watch, editor) {
            (Some(watch), Some(editor)) => compile_once(watch, &editor, number, &mut self.tally),
            _ => Ok(()),
        }
    }

    /// Plans a command that takes an earlier step's result.
    fn plan_command(&self, step: &RequestedStep, shown: &Shown) -> Result<Command> {
        let mut drafter = Drafter::new(self.session, Glance::of(self.host.as_ref()), self.results.clone())?;
        let ran = [drafter.run(step.clone())?];
        let command = ran[0]
            .command
            .clone()
            .ok_or_else(|| Error::new(Code::Internal, "A step for the editor gave no command."))?;
        self.consent.expect(&ran, &[shown], &ran[0].report.reasons, &command.reach.saves).map(|()| command)
    }

    /// Plans these on the project as it now is, and writes them as one.
    fn edit_files(&mut self, steps: &[(RequestedStep, &Later)]) -> Result<(), Halt> {
        let (session, shown) = (self.session, Vec::from_iter(steps.iter().map(|(_, later)| &later.shown)));
        let writer = session.workspace.writer()?;
        let mut has_saved = false;
        let (drafter, ran, write) = loop {
            let mut drafter = Drafter::new(session, Glance::of(self.host.as_ref()), self.results.clone())?;
            let ran = steps.iter().map(|(step, _)| drafter.run(step.clone())).collect::<Result<Vec<_>>>()?;
            let write = without_panic(|| drafter.finish_write(&ran))?;
            self.consent.expect(&ran, &shown, &write.reasons, &[])?;
            let (Some(editor), Some(open)) = (self.host.clone(), drafter.glance.open()?) else {
                let unsaved_work = hazards::unsaved_work(drafter.project.files(), &write.changes.entries);
                self.consent.expect(&ran, &shown, unsaved_work.as_slice(), &[])?;
                break (drafter, ran, write);
            };
            let contact = Contact::of(&write.changes.entries, &open.situation, &drafter.glance)?;
            contact.check(&open.situation)?;
            self.consent.expect(&ran, &shown, &contact.reasons(), &contact.unsaved)?;
            if contact.unsaved.is_empty() {
                break (drafter, ran, write);
            }
            if std::mem::replace(&mut has_saved, true) {
                contact.expect_nothing_unsaved()?;
            }
            writer.expect_writable(&write.changes.entries)?;
            self.save(&editor, &contact.unsaved)?;
        };
        self.reached = drafter.results.len();
        let paths_before = self.tally.paths_verified;
        let written = if write.changes.entries.is_empty() {
            self.tally.checked.extend(write.facts.checked);
            Ok(())
        } else {
            let job = writer.store.further_job(&self.tally.id, write.changes)?;
            self.write(&writer, job, &write.facts, drafter.project.files(), &drafter.glance)
        };
        if written.is_ok() || self.tally.paths_verified > paths_before {
            for ran in &ran {
                self.note_step(&ran.step, ran.number, StepStatus::Done, true, drafter.results[ran.number - 1].clone());
            }
        }
        self.results = drafter.results;
        written
    }

    fn note_step(&mut self, step: &RequestedStep, number: usize, status: StepStatus, measured: bool, result: Json) {
        let (tool, op) = (step.form.info.tool.into(), step.form.info.op.into());
        self.tally.steps.push(StepResult { step: number, tool, op, status, measured, result });
    }
}
