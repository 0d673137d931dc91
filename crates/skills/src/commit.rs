//! Takes prepared calls through the gate, and finishes their results.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use scenewright_engine::{ApplyOptions, Gated, Outcome, Progress, Question, Session, Status};
use scenewright_files::{Code, Error, Result};
use serde_json::{Value as Json, json};

use crate::prepare::QUIET;
use crate::{Afterwards, Applied, Host, Prepared};

const MAX_WARNINGS: usize = 10;

/// The answer to the question that the last commit gave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yes {
    /// There is none. If the panel has answered meanwhile, that counts.
    None,
    /// The client relays its person's.
    Client,
}

pub enum Committed {
    /// One result for each call. That of a job is its first answer.
    Done(Vec<Result<Json>>),
    /// Nothing more has run. Commit it again once there is an answer.
    Asks(Box<Prepared>),
}

impl Prepared {
    /// What the gate wants a yes to, after [`Committed::Asks`].
    pub fn question(&self) -> Option<&Question> {
        self.question.as_ref()
    }

    /// After an error the plan is not applied, but for what the error names.
    pub fn commit(mut self, host: &Arc<Host>, session: &Arc<Session>, yes: Yes) -> Result<Committed> {
        let will_run = yes == Yes::Client || !self.will_ask();
        let is_refused = self.plan.iter().flat_map(|plan| &plan.prospect).any(|prospect| prospect.blocked.is_some());
        let Some((id, kind)) = self.sequel.job.clone().filter(|_| !is_refused) else {
            return self.carry_out(host, session, yes, QUIET);
        };
        let first_answers = self.results.clone();
        if !will_run {
            // Only the panel can run it, and has done so by the time that there is a result.
            let committed = self.carry_out(host, session, yes, QUIET)?;
            let Committed::Done(mut results) = committed else { return Ok(committed) };
            host.jobs.start(&id, kind);
            host.jobs.end(&id, results.pop().unwrap_or(Ok(Json::Null)));
            return Ok(Committed::Done(first_answers));
        }
        host.jobs.start(&id, kind);
        self.sequel.job = None;
        let (host, session) = (Arc::clone(host), Arc::clone(session));
        let work = move || {
            let progress = |done, total: usize, message: &str| {
                host.jobs.report(&id, (done * 99 / total.max(done).max(1)) as u8, message)
            };
            let ending = match self.carry_out(&host, &session, yes, &progress) {
                Ok(Committed::Done(mut results)) => results.pop().unwrap_or(Ok(Json::Null)),
                Ok(Committed::Asks(_)) => {
                    Err(Error::new(Code::NeedsApproval, "Nothing ran: it now needs a yes.").next_step("Call it again."))
                }
                Err(error) => Err(error),
            };
            host.jobs.end(&id, ending);
        };
        let thread = std::thread::Builder::new().stack_size(scenewright_engine::STACK_BYTES).spawn(work);
        thread.map(|_| Committed::Done(first_answers)).map_err(|error| Error::io("start the job", &error))
    }

    fn carry_out(mut self, host: &Host, session: &Session, mut yes: Yes, progress: Progress<'_>) -> Result<Committed> {
        if !self.is_applied {
            let mut later = Vec::new();
            if let Some(plan_id) = self.plan.as_ref().map(|plan| plan.plan_id.clone()) {
                let options = ApplyOptions { approved: false, keep: false, strict: false };
                let first = || session.apply(Some(&plan_id), options, progress);
                let Some(outcome) = self.pass(session, &mut yes, progress, first)? else {
                    return Ok(Committed::Asks(Box::new(self)));
                };
                later = outcome.whole_results;
                if later.is_empty() {
                    later.extend(outcome.steps.into_iter().map(|step| step.result));
                }
                later.extend(outcome.failure.map(|failure| json!({"failure": failure})));
                host.note_applied(Applied { plan_id, time: Timestamp::now(), calls: std::mem::take(&mut self.calls) });
            }
            self.is_applied = true;
            self.finish(host, session, progress, &later);
        }
        while let Some(plan_id) = self.undos.front().cloned() {
            match self.pass(session, &mut yes, progress, || session.undo(Some(&plan_id), false)) {
                Ok(None) => return Ok(Committed::Asks(Box::new(self))),
                Ok(Some(_)) => drop(self.undos.pop_front()),
                Err(error) => {
                    self.undos.clear();
                    self.results.last_mut().into_iter().for_each(|last| *last = Err(error.clone()));
                }
            }
        }
        Ok(Committed::Done(self.results))
    }

    /// `None` if the gate asks. A yes serves one question.
    fn pass(
        &mut self,
        session: &Session,
        yes: &mut Yes,
        progress: Progress<'_>,
        first: impl FnOnce() -> Result<Gated>,
    ) -> Result<Option<Outcome>> {
        let gated = match (self.question.take(), std::mem::replace(yes, Yes::None)) {
            (Some(question), Yes::Client) => session.agree(&question, progress)?,
            (Some(question), Yes::None) => session.await_panel(&question, Duration::ZERO, &|| false)?,
            (None, _) => first()?,
        };
        if let (Gated::Ran(outcome), true) = (&gated, self.sequel.reads_failure) {
            return Ok(Some(outcome.clone()));
        }
        match gated {
            Gated::NeedsApproval(question) => self.question = Some(question),
            Gated::Ran(outcome) if outcome.status == Status::Done => return Ok(Some(outcome)),
            Gated::Ran(Outcome { failure, text, files_total, irreversible, .. }) => {
                let mut error = failure.unwrap_or_else(|| Error::new(Code::NotDone, "The change failed."));
                // These codes tell a client that nothing ran, and that it may call again.
                let invites_retry = matches!(error.code, Code::EditorBusy | Code::Stale | Code::NeedsApproval);
                if invites_retry && (files_total > 0 || !irreversible.is_empty()) {
                    error.code = Code::NotDone;
                }
                return Err(error.next_step(text));
            }
        }
        Ok(None)
    }

    pub(crate) fn finish(&mut self, host: &Host, session: &Session, progress: Progress<'_>, results: &[Json]) {
        let plan_id = self.plan.as_ref().map(|plan| plan.plan_id.as_str());
        for (finish, args, nested) in std::mem::take(&mut self.sequel.finishes) {
            let Some(last @ Ok(_)) = self.results.last_mut() else { break };
            let mut afterwards = Afterwards { host, session, args, results, plan_id, progress, undos: Vec::new() };
            let is_nested = nested.is_some();
            match finish(&mut afterwards, nested.or_else(|| last.as_ref().ok().cloned()).unwrap_or_default()) {
                Ok(_) if is_nested => {}
                // A plain error would invite the client to make the change a second time.
                Err(mut error) if plan_id.is_some() && error.code != Code::NotDone => {
                    error.message = format!("The change was made, and what followed it failed. {}", error.message);
                    *last = Err(error);
                }
                finished => *last = finished,
            }
            self.undos.extend(afterwards.undos.into_iter().filter(|_| last.is_ok()));
        }
        let Some(plan) = &self.plan else { return };
        let mut objects = self.results.iter_mut().flatten().filter(|result| result.is_object()).peekable();
        while let Some(result) = objects.next() {
            result["planId"] = plan.plan_id.as_str().into();
            if objects.peek().is_none() && !plan.warnings.is_empty() {
                result["planWarnings"] = json!(plan.warnings[..plan.warnings.len().min(MAX_WARNINGS)]);
            }
        }
    }
}
