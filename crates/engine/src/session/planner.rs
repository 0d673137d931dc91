//! Makes a plan of a request, and stores what it would write.
//!
//! The file edits at its head are exact: their bytes are stored. From the first step that goes to the editor, the
//! rest is a [`Schedule`].

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use scenewright_compile::{Level, is_code_path};
use scenewright_editor::Situation;
use scenewright_files::{Change, Changes, Error, Files, Fingerprint, Result};
use scenewright_ops::{Line, REPLY_BYTES};
use scenewright_plan::{Census, Id, Reason, Risk, name_some};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::clearance::{Act, Proposal, Prospect};
use super::compile_gate::{CompileCheck, says_not_compiled};
use super::contact::Contact;
use super::drafting::{self, Drafter, RanStep, Write, WriteFacts};
use super::file_changes::{FileChange, Verb};
use super::forecast::{self, Forecast};
use super::glance::Glance;
use super::housekeeping::Housekeeping;
use super::outcome::{LIST_BYTES, fitting};
use super::plan_text::{self, Body};
use super::request::{Request, RequestedStep, failed_at};
use super::schedule::{Later, Schedule, Seen};
use super::{Progress, Session, hazards, without_panic};

/// The lists are cut to keep a reply small. The text is always whole.
#[derive(Debug, Clone, Serialize)]
pub struct Planned {
    pub plan_id: String,
    pub risk: Risk,
    pub text: String,
    pub reasons: Vec<Reason>,
    pub warnings: Vec<String>,
    pub files: Vec<FileChange>,
    pub files_total: usize,
    /// Each step's result, from the first, up to the first step that waits for the apply.
    pub results: Vec<Json>,
    pub steps: usize,
    /// The steps, from 1, that cannot be rolled back or undone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub irreversible: Vec<usize>,
    /// The scenes and assets that the editor saves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub saves: Vec<String>,
    /// If it changes code: who has checked that so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compile_level: Option<Level>,
    /// With `keep`: why the plan ends early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Error>,
    #[serde(flatten)]
    pub prospect: Option<Prospect>,
}

/// What an apply needs besides the bytes.
#[derive(Serialize, Deserialize)]
pub(super) struct Details {
    pub summary: String,
    /// The plan's text without its risk, which can change before the apply.
    pub body: String,
    pub total_steps: usize,
    pub keep: bool,
    pub failure: Option<Error>,
    pub reasons: Vec<Reason>,
    #[serde(flatten)]
    pub head: WriteFacts,
    pub fingerprint: Fingerprint,
    #[serde(default)]
    pub schedule: Schedule,
    /// Those that are not reads, each as `tool.op`.
    #[serde(default = "unknown_operations")]
    pub operations: Vec<String>,
}

/// An older plan does not name them, and so is on no allowlist.
fn unknown_operations() -> Vec<String> {
    vec!["unknown".into()]
}

pub(super) struct Draft {
    changes: Changes,
    pub details: Details,
    /// All but its id, text and risk.
    reply: Planned,
    /// Of an editor that is not linked.
    unsaved_work: Option<Reason>,
}

/// The steps whose result is known now.
pub(super) struct Head<'a> {
    drafter: Drafter<'a>,
    steps: Vec<RanStep>,
    write: Write,
    /// If it writes with an editor open.
    contact: Option<Contact>,
}

impl Session {
    pub(super) fn plan_request(&self, request: &Request, progress: Progress<'_>) -> Result<Planned> {
        let draft = self.workspace.read(|| without_panic(|| self.draft(request, progress)))?;
        self.keep(draft, request.only_reads())
    }

    /// Of a change that will not be applied.
    pub(super) fn preview(Draft { details, reply, unsaved_work, .. }: Draft) -> Planned {
        let reasons: Vec<_> = details.reasons.into_iter().chain(unsaved_work).collect();
        let risk = if reasons.is_empty() { Risk::Edit } else { Risk::Risky };
        Planned { text: details.body, risk, reasons: fitting(&reasons, LIST_BYTES), ..reply }
    }

    pub(super) fn keep(
        &self,
        Draft { changes, details, reply, unsaved_work }: Draft,
        only_reads: bool,
    ) -> Result<Planned> {
        let id = Id::random();
        let replaced = self.workspace.store()?.save_plan(&self.client, &id, changes, &details)?;

        let reasons: Vec<_> = details.reasons.iter().cloned().chain(unsaved_work).collect();
        let risk = match (reasons.is_empty(), only_reads) {
            (false, _) => Risk::Risky,
            (true, false) => Risk::Edit,
            (true, true) => Risk::Read,
        };
        let Details { summary, body, operations, schedule, .. } = &details;
        let (act, commanded) = (Act::Apply { keep: false, strict: false }, self.commanded_project(schedule)?);
        let prospect =
            self.foresee(&Proposal { id: &id, act, summary, body, operations, reasons: &reasons, commanded });
        let text = plan_text::whole(&id, body, &reasons, replaced.as_ref(), prospect.as_ref());
        Ok(Planned { text, plan_id: id.to_string(), risk, reasons: fitting(&reasons, LIST_BYTES), prospect, ..reply })
    }

    fn draft(&self, request: &Request, progress: Progress<'_>) -> Result<Draft> {
        let glance = Glance::new(self.editors.as_ref());
        let draft = |steps, failure| self.draft_steps(request, steps, failure, &glance, progress);
        // The failed step may have left half of its work on the overlay, so the others run again.
        let kept =
            draft(&request.steps, None).or_else(|error| match error.step.filter(|step| request.keep && *step > 1) {
                Some(step) => draft(&request.steps[..step - 1], Some(error)),
                None => Err(error),
            });
        kept.map_err(|error| match error.step {
            Some(step) => failed_at(step, request.steps.len(), error),
            None => error,
        })
    }

    fn draft_steps(
        &self,
        request: &Request,
        steps: &[RequestedStep],
        failure: Option<Error>,
        glance: &Arc<Glance>,
        progress: Progress<'_>,
    ) -> Result<Draft> {
        let first_change = first_change(steps);
        let exact = first_change + steps[first_change..].iter().take_while(|step| step.is_on_files()).count();
        let head = self.draft_head(&steps[..exact], glance, progress)?;
        self.draft_from(head, request, steps, failure, glance, progress)
    }

    pub(super) fn draft_from<'a>(
        &'a self,
        mut head: Head<'a>,
        request: &Request,
        steps: &[RequestedStep],
        failure: Option<Error>,
        glance: &Arc<Glance>,
        progress: Progress<'_>,
    ) -> Result<Draft> {
        // Only a scene can be copied unsaved. Anything else is saved first, and so is edited only at the apply.
        if head.contact.iter().flat_map(|contact| &contact.unsaved).any(|path| !glance.has_copy(path)) {
            head = self.draft_head(&steps[..first_change(steps)], glance, progress)?;
        }
        let Head { mut drafter, steps: mut ran, mut write, contact } = head;
        let results = drafter.results.clone();
        let forecast = Forecast::of(&mut drafter, &steps[ran.len()..])?;
        let (files, entries) = (drafter.project.files(), &write.changes.entries);

        let mut reasons: Vec<_> = contact.iter().flat_map(Contact::reasons).collect();
        reasons.extend(
            write.reasons.into_iter().chain(forecast.steps.iter().flat_map(|step| step.report.reasons.clone())),
        );
        let mut seen = HashSet::new();
        reasons.retain(|reason| seen.insert(reason.text.clone()));

        let edits_files = !entries.is_empty() || forecast.steps.iter().any(|step| step.step.is_on_files());
        let irreversible: Vec<_> =
            forecast.steps.iter().filter(|step| is_irreversible(step)).map(|step| step.number).collect();
        let schedule = Schedule {
            host: if edits_files { glance.open()?.map(|open| Seen::new(&open.editor, &open.situation)) } else { None },
            commanded: self.commanded(&forecast.steps, &drafter, !reasons.is_empty())?,
            saves: contact.iter().flat_map(|contact| contact.unsaved.clone()).collect(),
            results: if forecast.steps.is_empty() { Vec::new() } else { results.clone() },
            later: forecast.steps.iter().map(Later::of).collect(),
            irreversible: irreversible.clone(),
            own_work: forecast.own_work,
            strict: request.strict,
        };
        let saved_by_commands =
            forecast.steps.iter().flat_map(|step| &step.command).flat_map(|command| &command.reach.saves);
        let mut saves: Vec<_> =
            schedule.saves.iter().chain(&forecast.saves).chain(saved_by_commands).cloned().collect();
        saves.sort();
        saves.dedup();
        ran.extend(forecast.steps);

        // Taken before the gate reads every script, so that a change to another one does not stop the plan.
        let fingerprint = files.fingerprint();
        let mut compile = None;
        if write.facts.compile.is_some() || forecast.files.iter().any(|file| is_code_path(&file.path)) {
            let changed = [&write.facts.files[..], &forecast.files].concat();
            let is_advice = forecast.is_blurred || glance.open()?.is_some();
            let (check, warnings) = match forecast.is_spoiled {
                true => (CompileCheck::not_run("A later step could not be previewed."), Vec::new()),
                false => self.compile_gate(&drafter, &mut ran, &changed, is_advice, progress)?,
            };
            write.warnings.extend(warnings);
            write.facts.checked.retain(|line| check.level == Level::Syntax || !says_not_compiled(line));
            write.facts.compile.iter_mut().for_each(|own| own.clone_from(&check));
            compile = Some(check);
        }

        let own_warnings: Vec<_> = write.warnings.into_iter().chain(read_only_warning(files, entries)).collect();
        let mut warnings = drafting::lines(&ran, |line| if let Line::Warning(text) = line { Some(text) } else { None });
        warnings.extend(own_warnings.iter().cloned());
        let (mut all_files, mut listed) = ([&write.facts.files[..], &forecast.files].concat(), HashSet::new());
        all_files
            .retain(|file| listed.insert(file.path.clone()) || !matches!(file.change, Verb::Created | Verb::Changed));
        let body = Body {
            steps: &ran,
            total: request.steps.len(),
            failure: failure.as_ref(),
            files: &all_files,
            warnings: &own_warnings,
            compile: compile.as_ref().map_or(&[], |check| &check.lines),
            contact: contact.as_ref(),
            irreversible: &irreversible,
            saves: &saves,
            housekeeping: schedule.host.as_ref().map(|_| Housekeeping::of(self.root(), &Census::take(self.root()))),
            strict: request.strict,
            commanded: schedule.commanded.as_ref().map(|seen| &*seen.id),
        };
        let details = Details {
            summary: plan_text::summary(&ran),
            body: body.text(),
            total_steps: request.steps.len(),
            keep: request.keep,
            failure: failure.clone(),
            reasons,
            head: write.facts,
            fingerprint,
            schedule,
            operations: operations(steps),
        };
        let reply = Planned {
            plan_id: String::new(),
            risk: Risk::Read,
            text: String::new(),
            reasons: Vec::new(),
            warnings: fitting(&warnings, LIST_BYTES),
            files: fitting(&all_files, LIST_BYTES),
            files_total: all_files.len(),
            results: fitting(&results, REPLY_BYTES),
            steps: ran.len(),
            irreversible: fitting(&irreversible, LIST_BYTES),
            saves: fitting(&saves, LIST_BYTES),
            compile_level: compile.map(|check| check.level),
            failure,
            prospect: None,
        };
        let unsaved_work = details.schedule.host.is_none().then(|| hazards::unsaved_work(files, entries)).flatten();
        Ok(Draft { changes: write.changes, details, reply, unsaved_work })
    }

    fn draft_head(&self, steps: &[RequestedStep], glance: &Arc<Glance>, progress: Progress<'_>) -> Result<Head<'_>> {
        let (mut drafter, mut ran) = (Drafter::new(self, Arc::clone(glance), Vec::new())?, Vec::new());
        for (index, step) in steps.iter().enumerate() {
            progress(index, steps.len(), &format!("{} {}", step.form.info.tool, step.form.info.op));
            let mut step = drafter.run(drafter.fill_defaults(step)?)?;
            drafter.answer_now(&mut step)?;
            ran.push(step);
        }
        progress(steps.len(), steps.len(), "Checking the result");
        self.close_head(drafter, ran, glance)
    }

    pub(super) fn close_head<'a>(
        &self,
        mut drafter: Drafter<'a>,
        mut ran: Vec<RanStep>,
        glance: &Glance,
    ) -> Result<Head<'a>> {
        let write = drafter.finish_write(&ran)?;
        let mut contact = None;
        if let Some(first) =
            ran.iter().find(|step| !step.paths.is_empty()).filter(|_| !write.changes.entries.is_empty())
            && let Some(open) = glance.open()?
        {
            let met = Contact::of(&write.changes.entries, &open.situation, glance)?;
            met.check(&open.situation).map_err(|error| forecast::at(first.number, error))?;
            drafter.settle(&met, &write.facts.files);
            contact = Some(met);
        }
        if let Some(last) = ran.last_mut().filter(|_| contact.is_some()) {
            drafter.warn_of_pending_code(last)?;
        }
        Ok(Head { drafter, steps: ran, write, contact })
    }

    fn commanded(&self, steps: &[RanStep], drafter: &Drafter<'_>, is_risky: bool) -> Result<Option<Seen>> {
        if !steps.iter().flat_map(|step| &step.command).any(|command| command.reach.uses_editor) {
            return Ok(None);
        }
        let editor = self.editors()?.active()?;
        let seen = match &drafter.outlook {
            Some((first_seen, _)) => Seen::new(&editor, first_seen),
            None => Seen::new(&editor, &Situation::of(&editor)?),
        };
        Ok(Some(if is_risky { seen.with_contents(&editor)? } else { seen }))
    }
}

fn first_change(steps: &[RequestedStep]) -> usize {
    steps.iter().position(|step| !step.form.only_reads()).unwrap_or(steps.len())
}

fn operations(steps: &[RequestedStep]) -> Vec<String> {
    let changing =
        steps.iter().filter(|step| !step.form.only_reads()).map(|step| (step.form.info.tool, step.form.info.op));
    BTreeSet::from_iter(changing).into_iter().map(|(tool, op)| format!("{tool}.{op}")).collect()
}

fn is_irreversible(ran: &RanStep) -> bool {
    let changes_nothing = ran.command.as_ref().is_some_and(|command| command.reach.changes_nothing);
    !ran.step.is_on_files() && !ran.step.form.only_reads() && !changes_nothing
}

fn read_only_warning(files: &Files, entries: &[Change]) -> Option<String> {
    let is_read_only = |entry: &&Change| {
        files
            .root()
            .join(&entry.location)
            .metadata()
            .is_ok_and(|found| found.is_file() && found.permissions().readonly())
    };
    let paths: Vec<_> = entries.iter().filter(is_read_only).map(|entry| entry.path.clone()).collect();
    let names = (!paths.is_empty()).then(|| name_some(&paths))?;
    Some(format!("The apply will be refused until this is checked out or made writable: {names}."))
}
