//! Checks that a stored plan still holds, passes the gate, and runs it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use scenewright_editor::Situation;
use scenewright_files::{Code, Error, Files, Result};
use scenewright_link::Editor;
use scenewright_plan::{Action, Event, Id, Job, Writer, name_some};

use super::clearance::{Act, Clearance, Proposal, Yes};
use super::contact::Contact;
use super::glance::Glance;
use super::outcome::{Gated, Outcome};
use super::planner::Details;
use super::schedule::{Schedule, Seen};
use super::tally::Tally;
use super::writing::Writing;
use super::{Progress, Session, hazards};

#[derive(Debug, Clone, Copy, Default)]
pub struct ApplyOptions {
    /// A person said yes to this plan.
    pub approved: bool,
    /// If a read-back disagrees or the compile fails, what was written stays, and can be undone.
    pub keep: bool,
    /// Files that change during the apply, and that the plan did not name, are put back.
    pub strict: bool,
}

/// A plan that still holds, and that the gate has let through.
pub(super) struct Start<'a> {
    pub writer: Writer<'a>,
    pub job: Job,
    pub details: &'a Details,
    pub clearance: Clearance,
    /// The view on which the fingerprint was checked.
    pub files: Files,
    pub glance: Arc<Glance>,
    pub keep: bool,
    pub strict: bool,
}

impl Session {
    pub(super) fn apply_plan(
        &self,
        id: Option<Id>,
        (keep, strict): (bool, bool),
        yes: Yes<'_>,
        progress: Progress<'_>,
    ) -> Result<Gated> {
        self.follow_way_back();
        let writer = self.workspace.writer()?;
        let id = id.map_or_else(|| writer.store.latest_plan(&self.client), Ok)?;
        if let Some(waiter) = writer.store.waiter(&id) {
            drop(writer);
            return waiter.wait().and_then(|()| self.apply_plan(Some(id), (keep, strict), yes, progress));
        }
        if let Some(answer) = self.panels_answer(&writer.store, &id, Action::Apply, yes)? {
            return Ok(Gated::Ran(answer));
        }
        if let Some(applied) = writer.store.find_record(&id, Action::Apply)? {
            return repeat(&applied).map(Gated::Ran);
        }
        let (job, details): (_, Details) = writer.store.load_plan(&id)?;
        let glance = Glance::new(self.editors.as_ref());
        let files = glance.lay_over(Files::open(self.root())?, Vec::new());
        self.expect_unchanged(&job, &details, &files, &glance)?;

        let is_hosted = details.schedule.host.is_some();
        let unsaved_work = (!is_hosted).then(|| hazards::unsaved_work(&files, &job.entries)).flatten();
        let reasons: Vec<_> = details.reasons.iter().cloned().chain(unsaved_work).collect();
        let Details { summary, body, operations, schedule, .. } = &details;
        let (act, commanded) = (Act::Apply { keep, strict }, self.commanded_project(schedule)?);
        let proposal = Proposal { id: &id, act, summary, body, operations, reasons: &reasons, commanded };
        let clearance = match self.clear(&proposal, yes)? {
            Ok(clearance) => clearance,
            Err(question) => return Ok(Gated::NeedsApproval(question)),
        };
        let (keep, strict) = (keep || details.keep, strict || schedule.strict);
        let start = Start { writer, job, details: &details, clearance, files, glance, keep, strict };
        let outcome = if is_hosted || strict || !details.schedule.later.is_empty() {
            self.apply_with_editor(start, progress)
        } else {
            self.apply_on_files(start, progress)
        };
        outcome.map(Gated::Ran)
    }

    /// It may be another one, whose editor the client has chosen.
    pub(super) fn commanded_project(&self, schedule: &Schedule) -> Result<Option<PathBuf>> {
        schedule.commanded.as_ref().map(|_| Ok(self.editors()?.active()?.info().project.clone())).transpose()
    }

    pub(super) fn expect_unchanged(&self, job: &Job, details: &Details, files: &Files, glance: &Glance) -> Result<()> {
        let mut changed = self.editor_changes(job, &details.schedule, glance)?;
        if changed.is_empty() {
            changed = details.fingerprint.stale(files)?;
            glance.check()?;
        }
        if changed.is_empty() {
            return Ok(());
        }
        let changed: Vec<_> = changed.iter().map(|sentence| sentence.trim_end_matches('.').to_owned()).collect();
        let message = format!(
            "Nothing ran, because the project changed after plan {} was made: {}.",
            job.plan,
            name_some(&changed)
        );
        Err(Error::new(Code::Stale, message).next_step("Plan again."))
    }

    fn editor_changes(&self, job: &Job, schedule: &Schedule, glance: &Glance) -> Result<Vec<String>> {
        let mut changes = Vec::new();
        let open = if schedule.host.is_some() || !job.entries.is_empty() { glance.open()? } else { None };
        let host = open.map(|open| seen_ready(&open.editor, &open.situation)).transpose()?;
        changes.extend(Seen::changes(schedule.host.as_ref(), host.as_ref(), false));
        if let Some(open) = open.filter(|_| changes.is_empty()) {
            let contact = Contact::of(&job.entries, &open.situation, glance)?;
            contact.check(&open.situation)?;
            let newly_unsaved = contact.unsaved.iter().filter(|path| !schedule.saves.contains(path));
            changes.extend(newly_unsaved.map(|path| format!("{path} now has unsaved changes")));
        }
        if let Some(commanded) = schedule.commanded.as_ref().filter(|_| changes.is_empty()) {
            let editor = self.editors()?.active()?;
            let now = match host.filter(|host| host.id == editor.info().id) {
                Some(host) => host,
                None => seen_ready(&editor, &Situation::of(&editor)?)?,
            };
            let now = if commanded.contents.is_empty() { now } else { now.with_contents(&editor)? };
            changes = Seen::changes(Some(commanded), Some(&now), true);
        }
        Ok(changes)
    }

    fn apply_on_files(&self, start: Start<'_>, progress: Progress<'_>) -> Result<Outcome> {
        let Start { writer, job, details, clearance, files: before, glance, keep, .. } = start;
        let (id, paths) = (job.plan.clone(), job.entries.len());
        let view = &|| Ok(glance.lay_over(before.reopen()?, Vec::new()));
        let writing = Writing {
            facts: &details.head,
            paths,
            keep,
            client: &self.client,
            summary: &details.summary,
            view,
            progress,
        };
        let mut tally = Tally::new(&id, details.total_steps);
        let written = writing.run(writer.begin(job, clearance.pass)?, &mut tally, |tally, mismatch| {
            let failure = mismatch.or(details.failure.clone());
            let fate = match &failure {
                _ if paths == 0 => format!("Plan {id} changes nothing, so nothing was written."),
                None => format!("Plan {id} was applied, and can be undone."),
                Some(_) => format!("As `keep` was asked for, what plan {id} wrote was kept. It can be undone."),
            };
            tally.outcome(failure, &fate)
        });
        Ok(written.map_or_else(|halt| tally.outcome(Some(halt.error), &halt.fate), |(outcome, _)| outcome))
    }
}

/// An import can take an hour, so it is named and not waited for. The plan is kept.
fn seen_ready(editor: &Editor, situation: &Situation) -> Result<Seen> {
    const SHORT_IMPORT: Duration = Duration::from_millis(1_200);
    if !situation.importing {
        return Ok(Seen::new(editor, situation));
    }
    let ready = editor.poll(SHORT_IMPORT, || Ok(Some(Situation::of(editor)?).filter(|now| !now.importing)))?;
    ready.map(|now| Seen::new(editor, &now)).ok_or_else(|| {
        Error::new(Code::EditorBusy, format!("Nothing ran: the editor {} is importing assets.", editor.info().id))
            .next_step("Apply the plan again when it has finished.")
    })
}

fn repeat(applied: &Event) -> Result<Outcome> {
    if applied.undone {
        let message = format!("Nothing ran: plan {} was applied and then undone, and a plan runs once.", applied.plan);
        return Err(Error::new(Code::Stale, message).next_step("Plan again."));
    }
    let note = "This is a repeat, and nothing ran. The plan was applied earlier, and this is the result from then.";
    Ok(applied.read::<Outcome>()?.result.repeated(note))
}
