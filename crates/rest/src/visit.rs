//! One request of one agent: its session, its turn to write, and its lines in the audit log.

use std::sync::atomic::Ordering;
use std::sync::{Arc, MutexGuard};
use std::time::{Duration, Instant};

use scenewright_engine::{AccessMode, Code, Error, Note, SKILL_PREFIX, Session};
use scenewright_skills::Skill;
use serde_json::Value as Json;

use crate::failure::{ErrorCode, Failure};
use crate::strict_json::Object;
use crate::wire::{Answer, Mode};
use crate::{REQUEST_TIME, Server, lock};

pub const TRANSPORT: &str = "rest";

pub struct Visit<'a> {
    pub server: &'a Server,
    pub session: Session,
    pub start: Instant,
}

/// How a call ended, for the audit log.
pub struct Ending<'a> {
    pub skill: &'a str,
    pub args: &'a Object,
    pub mode: Mode,
    pub answer: Result<&'a Json, &'a Failure>,
    pub is_rolled_back: bool,
    pub time: Duration,
}

impl<'a> Visit<'a> {
    pub fn new(server: &'a Server, agent: &str) -> Self {
        let session = server.session.for_client(&format!("rest-{agent}"));
        session.introduce(agent, TRANSPORT);
        Self { server, session, start: Instant::now() }
    }

    /// A session whose plan replaces no other.
    pub fn seat(&self) -> Arc<Session> {
        Arc::new(self.session.for_seat(self.server.seats.fetch_add(1, Ordering::Relaxed)))
    }

    /// Writes take turns, so that none makes another's plan stale.
    pub fn turn(&self) -> Answer<MutexGuard<'a, ()>> {
        let turn = lock(&self.server.writing);
        self.server.expect_running()?;
        let late = || Failure::new(ErrorCode::Timeout, "Nothing ran: the calls before this one took all of its time.");
        (self.start.elapsed() < REQUEST_TIME).then_some(turn).ok_or_else(late)
    }

    pub fn failure(&self, skill: &Skill, error: &Error) -> Failure {
        let is_read_only = || self.session.policy().is_ok_and(|policy| policy.mode == AccessMode::ReadOnly);
        let code = match error.code {
            Code::Forbidden if !skill.is_read() && is_read_only() => ErrorCode::ModeForbidden,
            Code::NeedsApproval => ErrorCode::ModeForbidden,
            Code::Invalid => ErrorCode::SemanticInvalid,
            Code::NotFound | Code::Ambiguous | Code::AlreadyExists if !skill.is_read() => ErrorCode::SemanticInvalid,
            Code::EditorBusy => return self.server.busy(error).with("skill", skill.name),
            Code::Internal => ErrorCode::Internal,
            _ => ErrorCode::SkillError,
        };
        Failure::of(code, error).with("skill", skill.name)
    }

    pub fn note(&self, Ending { skill, args, mode, answer, is_rolled_back, time }: Ending<'_>) {
        let known = self.server.host.skill(skill);
        let name = known.map_or_else(|| format!("{skill:.80}"), |skill| skill.name.to_owned());
        let is_preview = matches!(mode, Mode::DryRun | Mode::Plan);
        let what =
            format!("{SKILL_PREFIX}{name}") + &if is_preview { format!(" {}", mode.name()) } else { String::new() };
        let failure = match answer {
            Ok(preview) if is_preview && preview["valid"] == false => {
                Some(("DRYRUN_INVALID", "The call would be refused."))
            }
            Ok(_) => None,
            Err(failure) => Some((failure.code.name(), failure.message())),
        };
        let is_fault = |failure: &Failure| {
            matches!(
                failure.envelope["details"]["code"].as_str(),
                Some("internal" | "not_done" | "unknown" | "editor_refused")
            )
        };
        let status = match answer {
            Err(failure) if matches!(failure.code, ErrorCode::ModeRestricted | ErrorCode::ConfirmationRequired) => {
                "waiting"
            }
            Err(failure) if is_fault(failure) => "failed",
            _ if failure.is_some() => "refused",
            _ if is_rolled_back => "rolled back",
            _ => "done",
        };
        if let Some(skill) = known.filter(|_| !is_preview && matches!(status, "done" | "failed")) {
            lock(&self.server.records).count(skill.name, status == "failed");
        }
        let mut args = args.clone();
        args.retain(|key, _| !key.eq_ignore_ascii_case("_confirm"));
        self.session.note(Note {
            what: &what,
            args: &args.into(),
            status,
            is_read: is_preview || known.is_none_or(Skill::is_read),
            plan_id: answer.ok().and_then(|result| result["planId"].as_str()),
            failure,
            ms: time.as_millis().try_into().unwrap_or(u64::MAX),
        });
    }
}
