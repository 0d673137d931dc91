//! Runs a batch as few plans as it can: one, unless a step goes to the editor or is stopped at the gate.

use scenewright_engine::{Code, Error, Gated, Status};
use scenewright_skills::{Manner, Yes};
use serde_json::{Value as Json, json};

use super::references::{Results, with_references};
use super::steps::{Body, Row, Step, Turn, into_object};
use crate::ask::{Ask, Identity, identity};
use crate::call::{Passed, Staged};
use crate::diff::Diff;
use crate::failure::{ErrorCode, Failure};
use crate::visit::{Ending, Visit};
use crate::wire::{Answer, Mode};

pub struct Run<'a> {
    visit: &'a Visit<'a>,
    body: &'a Body,
    is_transactional: bool,
    ended: Vec<Ended>,
    diff: Option<Diff>,
}

struct Ended {
    answer: Answer,
    /// The plan that wrote it.
    plan: Option<String>,
    /// It did something that no undo takes back.
    is_lasting: bool,
    /// The error is why its plan stays.
    rollback: Option<Result<(), String>>,
}

/// For each step of a row: the place of its result, or its refusal.
type Places = Vec<Answer<usize>>;

impl Ended {
    fn of(answer: Answer) -> Self {
        Self { answer, plan: None, is_lasting: false, rollback: None }
    }
}

impl<'a> Run<'a> {
    pub fn new(visit: &'a Visit<'a>, body: &'a Body, is_transactional: bool, wants_diff: bool) -> Self {
        Self { visit, body, is_transactional, ended: Vec::new(), diff: wants_diff.then(Diff::default) }
    }

    pub fn run(mut self) -> Json {
        // A row that must be run another way is dropped, and these shape the next.
        let (mut single_until, mut max_calls) = (0, usize::MAX);
        while self.ended.len() < self.body.steps.len() && !self.is_halted() {
            let most = if self.ended.len() < single_until { 1 } else { std::mem::replace(&mut max_calls, usize::MAX) };
            let (places, staged) = match self.stage(most) {
                Ok(staged) => staged,
                Err(failure) => {
                    self.ended.push(Ended::of(Err(failure)));
                    continue;
                }
            };
            let prepared = &staged.prepared;
            let (calls, is_whole) = (prepared.results.len(), places.len() == self.body.steps.len());
            let has_failure = places.iter().any(Result::is_err) || prepared.results.iter().any(Result::is_err);
            let is_stopped = prepared.will_ask() || staged.is_blocked() || self.visit.needs_confirmation(&staged);
            let acts_later = prepared.is_job() || prepared.has_sequel() || has_commands(&staged);
            let refusal = match self.is_transactional {
                true if prepared.is_job() => Some((ErrorCode::SemanticInvalid, "A job cannot be rolled back.")),
                true if prepared.will_ask() && !is_whole && !has_failure => Some((
                    ErrorCode::ModeRestricted,
                    "This needs the user's yes, and the batch cannot be put to them as one plan.",
                )),
                _ => None,
            };
            if let Some((code, cause)) = refusal {
                let blamed = if prepared.is_job() { calls - 1 } else { staged.leader() };
                let failure = Failure::new(code, format!("{cause} Run it without mode=transactional."));
                staged.withdraw();
                self.end_unapplied(places, prepared.results.clone(), &staged.asks, Some((blamed, failure)));
            } else if self.is_transactional && has_failure {
                staged.withdraw();
                self.end_unapplied(places, prepared.results.clone(), &staged.asks, None);
            } else if calls > 1 && is_stopped && !self.is_transactional {
                staged.withdraw();
                single_until = self.ended.len() + places.len();
            } else if calls > 1 && acts_later && !is_stopped {
                // Apart, so that a failure in the editor is that step's alone.
                staged.withdraw();
                max_calls = calls - 1;
            } else {
                self.commit(places, staged);
            }
        }
        if self.is_transactional && self.ended.iter().any(|step| step.answer.is_err()) {
            self.roll_back();
        }
        self.reply()
    }

    fn is_halted(&self) -> bool {
        let waits = |code| matches!(code, ErrorCode::ModeRestricted | ErrorCode::ConfirmationRequired);
        self.ended.iter().any(|step| step.answer.as_ref().is_err_and(|it| !self.body.goes_on || waits(it.code)))
    }

    fn turn(&self, index: usize, results: Results<'_>) -> Turn<Answer<Ask>> {
        let Step { skill, args } = &self.body.steps[index];
        let checked = || {
            let (row, args) = (self.visit.server.row(skill)?, args.as_ref().map_err(Clone::clone)?);
            let args = with_references(args, index, &mut |reference| reference.resolve(results).cloned())?;
            let ask = Ask::new(row, into_object(args)?)?;
            let request = ask.check().map_err(|faults| ask.refusal(&faults))?;
            Answer::Ok((ask, request))
        };
        match checked() {
            Ok((ask, request)) => (Ok(ask), Some(request)),
            Err(failure) => (Err(failure.with("skill", skill.as_str())), None),
        }
    }

    fn stage(&self, max_calls: usize) -> Answer<(Places, Staged)> {
        let (seat, earlier) =
            (self.visit.seat(), Vec::from_iter(self.ended.iter().map(|step| step.answer.as_ref().ok())));
        let manner = Manner { is_dry_run: false, goes_on: self.body.goes_on };
        let row = Row { earlier: &earlier, total: self.body.steps.len(), max_calls, manner };
        let prepared = row.prepare((self.visit.server, &seat), &|index, results| self.turn(index, results));
        let (turns, prepared) = prepared.map_err(|error| self.visit.failure_of_batch(&error))?;
        let mut asks = Vec::new();
        let place = |(ask, _): (Answer<Ask>, _)| {
            asks.push(ask?);
            Ok(asks.len() - 1)
        };
        let places = turns.into_iter().map(place).collect();
        Ok((places, Staged { asks, prepared, seat, diff: None }))
    }

    /// Of steps as they were typed, since a reference may give another value each time.
    fn typed_identity(&self, steps: std::ops::Range<usize>) -> Identity {
        let one = |step: &Step| identity(&step.skill, &step.args.clone().and_then(into_object).unwrap_or_default());
        match &self.body.steps[steps] {
            [only] => one(only),
            all => identity(&format!("{:?}", Vec::from_iter(all.iter().map(one))), &Default::default()),
        }
    }

    fn commit(&mut self, places: Places, staged: Staged) {
        if staged.asks.is_empty() {
            return self.end_unapplied(places, Vec::new(), &[], None);
        }
        let (visit, staged) = (self.visit, staged.with_diff(self.diff.is_some()));
        let (leader, asks, rehearsed) = (staged.leader(), staged.asks.clone(), staged.prepared.results.clone());
        let step_of = |call: usize| {
            self.ended.len() + places.iter().position(|it| it.as_ref().is_ok_and(|it| *it == call)).unwrap_or_default()
        };
        let (whole, typed) = (step_of(0)..step_of(asks.len() - 1) + 1, step_of(leader)..step_of(leader) + 1);
        let sends_commands = has_commands(&staged);
        let plan = staged.prepared.plan.as_ref().filter(|plan| plan.files_total > 0 || sends_commands);
        let (plan, is_lasting) =
            (plan.map(|plan| plan.plan_id.clone()), sends_commands || staged.prepared.has_sequel());
        let is_blocked = staged.is_blocked();
        let confirmed =
            if visit.needs_confirmation(&staged) { visit.confirm(&staged, self.typed_identity(whole)) } else { Ok(()) };
        let commit = |()| visit.commit(staged, Yes::None).map_err(|error| visit.failure(asks[leader].skill(), &error));
        let may_have_begun = confirmed.is_ok() && !is_blocked;
        let (failure, may_have_begun) = match confirmed.and_then(commit) {
            Ok(Passed::Done(_, results, diff)) => {
                self.diff.iter_mut().zip(diff).for_each(|(all, later)| all.then(later));
                for (answer, ask) in self.answers(places, results, &asks) {
                    let is_last_write = ask.is_some_and(|call| call + 1 == asks.len() && !asks[call].skill().is_read());
                    let plan = plan.clone().filter(|_| ask.is_some());
                    self.ended.push(Ended { answer, plan, is_lasting: is_lasting && is_last_write, rollback: None });
                }
                return;
            }
            Ok(Passed::Asks(staged)) => (visit.park(*staged, vec![self.typed_identity(typed)]), false),
            Err(failure) => (failure, may_have_begun),
        };
        self.end_unapplied(places, rehearsed, &asks, Some((leader, failure)));
        // A plan that fails in the editor may keep what it wrote before.
        if let Some(failed) = self.ended.last_mut().filter(|_| may_have_begun) {
            (failed.plan, failed.is_lasting) = (plan, sends_commands);
        }
    }

    /// Each with the place of its call.
    fn answers(&self, places: Places, results: Vec<Result<Json, Error>>, asks: &[Ask]) -> Vec<(Answer, Option<usize>)> {
        let mut results = results.into_iter().zip(asks).map(|(result, ask)| {
            result.map(|result| ask.shaped(result)).map_err(|error| self.visit.failure(ask.skill(), &error))
        });
        let answer = |place: Answer<usize>| match place {
            Ok(call) => Some((results.next()?, Some(call))),
            Err(failure) => Some((Err(failure), None)),
        };
        places.into_iter().map_while(answer).collect()
    }

    /// Of a row whose plan was not applied. `blamed` is the call that gets the failure of them all.
    fn end_unapplied(
        &mut self,
        places: Places,
        results: Vec<Result<Json, Error>>,
        asks: &[Ask],
        blamed: Option<(usize, Failure)>,
    ) {
        for (answer, call) in self.answers(places, results, asks) {
            let is_blamed = blamed.as_ref().is_some_and(|(blamed, _)| call == Some(*blamed));
            // Outside a transaction no step may pass for done, since none of them was.
            let fails = is_blamed || (!self.is_transactional && answer.is_ok());
            let failure = blamed.as_ref().filter(|_| fails).map(|(_, failure)| failure.clone());
            self.ended.push(Ended::of(failure.map_or(answer, Err)));
            if is_blamed && self.is_transactional {
                break;
            }
        }
    }

    /// An undo passes the gate like any other. One that needs a yes waits in the panel.
    fn roll_back(&mut self) {
        let mut last: Option<(String, Result<(), String>)> = None;
        for step in self.ended.iter_mut().rev() {
            if let Some(plan) = step.plan.clone().filter(|plan| last.as_ref().is_none_or(|(last, _)| last != plan)) {
                let undone = match self.visit.session.undo(Some(&plan), false) {
                    Ok(Gated::Ran(outcome)) if outcome.status == Status::Done => Ok(()),
                    Ok(Gated::Ran(outcome)) => Err(outcome.text),
                    Ok(Gated::NeedsApproval(_)) => {
                        Err(format!("The undo of plan {plan} waits for the user's yes in the panel."))
                    }
                    Err(error) if step.answer.is_err() && wrote_nothing(&error) => Ok(()),
                    Err(error) => Err(error.to_string()),
                };
                last = Some((plan, undone));
            }
            step.rollback = Some(match (&step.plan, &last) {
                (Some(_), Some((_, undone))) => undone.clone(),
                _ if step.is_lasting && step.answer.is_ok() => {
                    Err("It changed no file, and what it did cannot be taken back.".into())
                }
                _ => Ok(()),
            });
        }
    }

    fn reply(mut self) -> Json {
        let time = self.visit.start.elapsed() / self.ended.len().max(1) as u32;
        let mut rows = Vec::new();
        for (index, Step { skill, args }) in self.body.steps.iter().enumerate() {
            let Some(Ended { answer, is_lasting, rollback, .. }) = self.ended.get(index) else {
                rows.push(json!({"index": index, "skill": skill, "status": "skipped"}));
                continue;
            };
            let (mut row, is_rolled_back) =
                (super::row(index, skill, answer), answer.is_ok() && *rollback == Some(Ok(())));
            if is_rolled_back {
                row["status"] = "rolled_back".into();
            }
            if let Some(Err(cause)) = rollback {
                row["rollbackError"] = cause.as_str().into();
            }
            if rollback.is_some() && *is_lasting {
                row["rollbackReliability"] = "partial".into();
            }
            rows.push(row);
            let args = args.clone().and_then(into_object).unwrap_or_default();
            self.visit.note(Ending {
                skill,
                args: &args,
                mode: Mode::Execute,
                answer: answer.as_ref(),
                is_rolled_back,
                time,
            });
        }
        let failed = self.ended.iter().filter(|step| step.answer.is_err()).count();
        let is_rolled_back = self.ended.iter().all(|step| step.rollback == Some(Ok(())));
        let status = match failed {
            0 => "completed",
            _ if is_rolled_back => "rolled_back",
            _ => "partial",
        };
        let mut reply = json!({"status": status, "dryRun": false});
        if self.is_transactional {
            (reply["transactional"], reply["rolledBack"]) = (true.into(), is_rolled_back.into());
        }
        (reply["executed"], reply["failed"], reply["results"]) =
            ((self.ended.len() - failed).into(), failed.into(), rows.into());
        if let Some(diff) = self.diff.take() {
            reply["sceneDiff"] = match status {
                "rolled_back" => Diff::undone().to_json(),
                "partial" if self.is_transactional => json!({"error": "Only a part was rolled back. See each step."}),
                _ => diff.to_json(),
            };
        }
        reply
    }
}

/// By the refusal of its undo: the plan is not in the history, or it only sent commands.
fn wrote_nothing(refusal: &Error) -> bool {
    matches!(refusal.code, Code::NotFound | Code::Invalid)
}

fn has_commands(staged: &Staged) -> bool {
    staged.prepared.plan.as_ref().is_some_and(|plan| !plan.irreversible.is_empty())
}
