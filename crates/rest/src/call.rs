//! `POST /skill/{name}`, and the way of prepared calls through the confirmation and the gate.

use std::sync::Arc;

use scenewright_engine::{AccessMode, Action, Result, Risk, SKILL_PREFIX, Session};
use scenewright_skills::{Committed, Prepared, Yes};
use serde_json::{Value as Json, json};

use crate::ask::{Ask, Identity};
use crate::diff::Diff;
use crate::failure::{ErrorCode, Failure};
use crate::preview::{Findings, account, preview};
use crate::strict_json::{self, Object};
use crate::visit::{Ending, Visit};
use crate::wire::{Answer, Mode, Query};

/// Calls that have run on one overlay.
pub struct Staged {
    /// One for each result.
    pub asks: Vec<Ask>,
    pub prepared: Prepared,
    /// The plan's owner.
    pub seat: Arc<Session>,
    pub diff: Option<Diff>,
}

pub enum Passed {
    Done(Vec<Ask>, Vec<Result<Json>>, Option<Diff>),
    Asks(Box<Staged>),
}

impl Staged {
    /// The call that stands for all of them before the person: the first risky one, or else the first write.
    pub fn leader(&self) -> usize {
        let writes = || self.asks.iter().position(|ask| !ask.skill().is_read());
        self.asks.iter().position(|ask| ask.skill().is_risky).or_else(writes).unwrap_or_default()
    }

    pub fn is_blocked(&self) -> bool {
        self.prepared.plan.iter().flat_map(|plan| &plan.prospect).any(|prospect| prospect.blocked.is_some())
    }

    /// A plan that is left behind would only expire, so a failure here is none of the call's.
    pub fn withdraw(&self) {
        self.prepared.plan.iter().for_each(|plan| drop(self.seat.withdraw(&plan.plan_id, Action::Apply)));
    }

    pub fn with_diff(self, is_wanted: bool) -> Self {
        Self { diff: is_wanted.then(|| Diff::of(&self.seat, self.prepared.plan.as_ref())), ..self }
    }
}

pub fn success(result: Json, diff: Option<&Diff>) -> Json {
    let mut envelope = json!({"status": "success", "result": result});
    diff.iter().for_each(|diff| envelope["sceneDiff"] = diff.to_json());
    envelope
}

fn is_dangerous(asks: &[Ask], prepared: &Prepared) -> bool {
    let is_marked = asks.iter().zip(&prepared.results).any(|(ask, result)| ask.skill().is_risky && result.is_ok());
    is_marked || prepared.plan.as_ref().is_some_and(|plan| plan.risk == Risk::Risky)
}

impl Visit<'_> {
    pub fn call(&self, name: &str, query: &Query, body: &[u8]) -> Answer {
        if name.is_empty() || name.contains(['/', '\\']) || name.contains("..") || name.contains(char::is_control) {
            return Err(Failure::new(ErrorCode::InvalidSkillName, "The path must be /skill/ and one skill's name."));
        }
        let ((mode, wants_diff), mut args) = (query.mode(Mode::Plan)?, Object::new());
        let answer = self.server.row(name).and_then(|row| {
            args = strict_json::object(body).map_err(|failure| failure.with("skill", row.1.name))?;
            let ask = Ask::new(row, args.clone())?;
            if mode == Mode::Execute { self.execute(ask, wants_diff) } else { self.rehearse(&ask, mode) }
        });
        let result = answer.as_ref().map(|envelope| if mode == Mode::Execute { &envelope["result"] } else { envelope });
        let time = self.start.elapsed();
        self.note(Ending { skill: name, args: &args, mode, answer: result, is_rolled_back: false, time });
        answer
    }

    fn rehearse(&self, ask: &Ask, mode: Mode) -> Answer {
        let request = match ask.check() {
            Ok(request) => request,
            Err(faults) => return Ok(preview(ask, mode, Findings { faults, ..Findings::default() })),
        };
        let prepared = self.server.host.prepare_one(&self.session, &request, true);
        let prepared = prepared.map_err(|error| self.failure(ask.skill(), &error))?;
        let (plan, error) = (prepared.plan.as_ref(), prepared.results[0].as_ref().err());
        if let Some(busy) =
            error.map(|error| self.failure(ask.skill(), error)).filter(|it| it.code == ErrorCode::Compiling)
        {
            return Err(busy);
        }
        let will_ask = plan.is_some_and(|plan| self.foresees_question(&[ask.skill().name], plan.risk));
        let needs_confirmation =
            self.server.settings.confirms && !will_ask && is_dangerous(std::slice::from_ref(ask), &prepared);
        Ok(preview(ask, mode, Findings { error, plan, will_ask, needs_confirmation, ..Findings::default() }))
    }

    fn execute(&self, ask: Ask, wants_diff: bool) -> Answer {
        let (skill, identity) = (ask.skill(), ask.identity());
        ask.check().map_err(|faults| ask.refusal(&faults))?;
        let turn = (!skill.is_read()).then(|| self.turn()).transpose()?;
        let staged = self.stage(ask, wants_diff)?;
        // A call with no plan may wait for a long time, as for a job.
        let _turn = turn.filter(|_| staged.prepared.plan.is_some());
        self.confirm(&staged, identity)?;
        match self.commit(staged, Yes::None).map_err(|error| self.failure(skill, &error))? {
            Passed::Done(asks, results, diff) => self.envelope(&asks, results, diff.as_ref()),
            Passed::Asks(staged) => Err(self.park(*staged, Vec::new())),
        }
    }

    pub fn stage(&self, ask: Ask, wants_diff: bool) -> Answer<Staged> {
        let (request, seat) = (ask.check().map_err(|faults| ask.refusal(&faults))?, self.seat());
        let prepared = self.server.host.prepare_one(&seat, &request, false);
        let prepared = prepared.map_err(|error| self.failure(ask.skill(), &error))?;
        Ok(Staged { asks: vec![ask], prepared, seat, diff: None }.with_diff(wants_diff))
    }

    pub fn commit(&self, Staged { asks, prepared, seat, diff }: Staged, yes: Yes) -> Result<Passed> {
        Ok(match prepared.commit(&self.server.host, &seat, yes)? {
            Committed::Done(results) => Passed::Done(asks, results, diff),
            Committed::Asks(prepared) => Passed::Asks(Box::new(Staged { asks, prepared: *prepared, seat, diff })),
        })
    }

    /// Several calls, which one grant ran, give their results as a batch does.
    pub fn envelope(&self, asks: &[Ask], results: Vec<Result<Json>>, diff: Option<&Diff>) -> Answer {
        let shaped = |(ask, result): (&Ask, Result<Json>)| {
            result.map(|result| ask.shaped(result)).map_err(|error| self.failure(ask.skill(), &error))
        };
        let mut results: Vec<_> = asks.iter().zip(results).map(shaped).collect();
        if results.len() == 1 {
            return results.remove(0).map(|result| success(result, diff));
        }
        let rows = asks
            .iter()
            .zip(&results)
            .enumerate()
            .map(|(index, (ask, it))| crate::batch::row(index, ask.skill().name, it));
        Ok(success(json!({"results": Json::from_iter(rows)}), diff))
    }

    /// Only where no person is asked: their yes is a confirmation too.
    pub fn needs_confirmation(&self, staged: &Staged) -> bool {
        let runs_unasked = !staged.prepared.will_ask() && !staged.is_blocked();
        self.server.settings.confirms && runs_unasked && is_dangerous(&staged.asks, &staged.prepared)
    }

    /// `identity` is of all that the client asked for. A refusal withdraws the plan.
    pub fn confirm(&self, staged: &Staged, identity: Identity) -> Answer<()> {
        if !self.needs_confirmation(staged) {
            return Ok(());
        }
        let (ask, tokens) = (&staged.asks[staged.leader()], &self.server.confirmations);
        if ask.confirm.as_ref().is_some_and(|token| tokens.spend(token, identity)) {
            return Ok(());
        }
        staged.withdraw();
        if ask.confirm.is_some() {
            let message =
                "Nothing ran: `_confirm` is spent, has expired, or is for other arguments. Call again without it.";
            return Err(Failure::new(ErrorCode::InvalidToken, message).with("skill", ask.skill().name));
        }
        let (plan, life) = (staged.prepared.plan.as_ref(), self.server.settings.token_life);
        let mut dry_run = preview(ask, Mode::DryRun, Findings { plan, ..Findings::default() });
        // The text of a plan that was kept invites an apply by its id.
        dry_run["plan"] = json!(plan.map(|plan| json!({"reasons": account(plan, false)["reasons"]})));
        let details = json!({
            "_confirm": tokens.issue(identity, life)?, "ttlSeconds": life.as_secs(), "dryRun": dry_run,
            "why": "It deletes, or is risky in another way.",
        });
        let message = "Nothing ran. Ask the user, and then repeat the call with `_confirm` added.";
        Err(Failure::new(ErrorCode::ConfirmationRequired, message)
            .with("skill", ask.skill().name)
            .with("details", details))
    }

    /// For a dry run, whose plan never meets the gate.
    pub fn foresees_question(&self, skills: &[&str], risk: Risk) -> bool {
        let policy = self.session.policy().unwrap_or_default();
        let is_listed = skills.iter().all(|skill| policy.allowlist.contains(&format!("{SKILL_PREFIX}{skill}")));
        !is_listed && (policy.mode == AccessMode::Approval || (policy.mode == AccessMode::Auto && risk == Risk::Risky))
    }
}
