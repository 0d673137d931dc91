//! Runs one call, or several in a row, on one overlay.

use std::collections::{HashMap, VecDeque};

use scenewright_engine::{Composer, Planned, Progress, Question, Risk, Session};
use scenewright_files::{Code, Error, Result};
use serde_json::Value as Json;

use crate::call::Sequel;
use crate::{Args, Call, Host, Skill};

pub(crate) const QUIET: Progress<'static> = &|_, _, _| ();

#[derive(Clone)]
pub struct Request {
    pub skill: &'static Skill,
    pub args: Args,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// The plan is only shown, and cannot be committed.
    pub is_dry_run: bool,
    /// Calls after one that failed still run.
    pub goes_on: bool,
}

/// Calls that have run on an overlay. Nothing has changed yet.
pub struct Prepared {
    /// One for each call that ran. A call that failed has left no trace in the plan.
    pub results: Vec<Result<Json>>,
    /// `None` if they change nothing.
    pub plan: Option<Planned>,
    pub(crate) calls: Vec<(&'static str, Json)>,
    /// Of the last call.
    pub(crate) sequel: Sequel,
    pub(crate) is_applied: bool,
    pub(crate) undos: VecDeque<String>,
    pub(crate) question: Option<Question>,
}

impl Prepared {
    /// Whether the gate will want a yes for the plan, as the settings are now.
    pub fn will_ask(&self) -> bool {
        let asks = |plan: &Planned| plan.prospect.as_ref().map_or(plan.risk == Risk::Risky, |it| it.needs_approval);
        self.plan.as_ref().is_some_and(asks)
    }

    /// Whether the last call goes on after its reply.
    pub fn is_job(&self) -> bool {
        self.sequel.job.is_some()
    }

    /// Whether the last call does something besides its plan, which an undo of the plan would leave.
    pub fn has_sequel(&self) -> bool {
        !self.sequel.finishes.is_empty()
    }
}

/// What one attempt learns, for the next.
#[derive(Default)]
struct Attempts {
    failed_calls: HashMap<usize, Error>,
    failed_items: HashMap<usize, HashMap<usize, Error>>,
    /// How many steps the plan had after each call.
    ends: Vec<usize>,
    /// The call that has begun and not returned, which is to blame for a panic.
    running: Option<usize>,
    is_restarting: bool,
    max_calls: Option<usize>,
}

type Next<'a> = &'a dyn Fn(&[Result<Json>]) -> Option<Request>;

impl Host {
    /// `next` gives each call from the results so far, and may be asked again from the start. The row ends when it gives
    /// none, after a failure unless the manner `goes_on`, and after a call whose result waits for the apply. An error is
    /// of the project as a whole.
    pub fn prepare(&self, session: &Session, manner: Manner, next: Next<'_>) -> Result<Prepared> {
        let mut attempts = Attempts::default();
        loop {
            let run = |composer: &mut Composer<'_>| self.run_row(composer, manner, next, &mut attempts);
            let error = match session.compose(!manner.is_dry_run, QUIET, run) {
                Ok((prepared, plan)) => return Ok(Prepared { plan, ..prepared }),
                Err(_) if std::mem::take(&mut attempts.is_restarting) => continue,
                Err(error) => error,
            };
            // The plan as a whole was refused, as by the compile gate.
            let blamed = error.step.and_then(|step| attempts.ends.iter().position(|end| *end >= step));
            match attempts.running.take().or(blamed).or((attempts.ends.len() == 1).then_some(0)) {
                Some(call) if !attempts.failed_calls.contains_key(&call) => {
                    drop(attempts.failed_calls.insert(call, error))
                }
                None if attempts.ends.len() > 1 => attempts.max_calls = Some(1),
                _ => return Err(error),
            }
        }
    }

    fn run_row(
        &self,
        composer: &mut Composer<'_>,
        manner: Manner,
        next: Next<'_>,
        attempts: &mut Attempts,
    ) -> Result<Prepared> {
        attempts.ends.clear();
        let (mut results, mut calls, mut sequel) = (Vec::new(), Vec::new(), Sequel::default());
        while let Some(Request { skill, args }) = next(&results).filter(|_| attempts.max_calls != Some(results.len())) {
            let (index, steps, given) = (results.len(), composer.steps(), args.all().clone());
            let failed_items = attempts.failed_items.entry(index).or_default();
            let (items_seen, nesting, must_restart, own) = Default::default();
            let mut call = Call {
                host: self,
                args,
                skill,
                composer,
                sequel: own,
                failed_items,
                items_seen,
                nesting,
                must_restart,
            };
            attempts.running = Some(index);
            let result = attempts.failed_calls.get(&index).cloned().map_or_else(|| call.run(skill), Err);
            let Call { sequel: own, must_restart, .. } = call;
            attempts.running = None;
            let has_changed = composer.steps() > steps;
            match &result {
                Err(error) if must_restart || has_changed || composer.is_spoiled() => {
                    attempts.failed_calls.extend((!must_restart).then(|| (index, error.clone())));
                    attempts.is_restarting = true;
                    return Err(error.clone());
                }
                Err(_) => {}
                Ok(_) => sequel = own,
            }
            calls.extend(has_changed.then(|| (skill.name, given.into())));
            attempts.ends.push(composer.steps());
            let waits = composer.has_later_steps() || !sequel.finishes.is_empty() || sequel.job.is_some();
            let is_last = if result.is_ok() { waits } else { !manner.goes_on };
            results.push(result);
            if is_last {
                break;
            }
        }
        Ok(Prepared { results, plan: None, calls, sequel, is_applied: false, undos: VecDeque::new(), question: None })
    }

    pub fn prepare_one(&self, session: &Session, request: &Request, is_dry_run: bool) -> Result<Prepared> {
        let next = |results: &[Result<Json>]| results.is_empty().then(|| request.clone());
        self.prepare(session, Manner { is_dry_run, goes_on: false }, &next)
    }

    /// The result of a skill that only reads.
    pub fn ask(&self, session: &Session, name: &str, args: &Json) -> Result<Json> {
        let no_read = || Error::new(Code::Internal, format!("{name} is no skill that only reads."));
        let skill = self.skill(name).ok_or_else(no_read)?;
        let request = Request { skill, args: skill.check(args.as_object().unwrap_or(&serde_json::Map::new()))? };
        let mut prepared = self.prepare_one(session, &request, true)?;
        if prepared.plan.is_some() {
            return Err(no_read());
        }
        prepared.finish(self, session, QUIET, &[]);
        prepared.results.pop().unwrap_or_else(|| Err(no_read()))
    }
}
