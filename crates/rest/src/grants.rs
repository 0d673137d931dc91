//! The tokens of confirmations and grants, and the calls that wait behind the latter.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jiff::Timestamp;
use scenewright_engine::{Act, Action, Question, Session, Standing};
use scenewright_skills::Yes;
use serde_json::{Value as Json, json};

use crate::ask::{Identity, identity};
use crate::call::{Passed, Staged};
use crate::failure::{ErrorCode, Failure};
use crate::lock;
use crate::strict_json::Object;
use crate::visit::{Ending, Visit};
use crate::wire::{Answer, Mode};

const MAX_TOKENS: usize = 256;
/// For the client to fetch the result of what the panel ran.
const RESULT_LIFE: Duration = Duration::from_secs(3600);
pub const ASK_FOR_PANEL: &str = "Ask the user to open Scenewright's panel (`scenewright panel`) and answer there.";

#[derive(Default)]
pub struct Confirmations(Mutex<VecDeque<(String, Identity, Instant)>>);

#[derive(Default)]
pub struct Grants(Mutex<VecDeque<Arc<Pending>>>);

pub struct Pending {
    pub token: String,
    pub skill: &'static str,
    /// Of the arguments as they ran and as they were typed, which differ in a batch.
    identities: Vec<Identity>,
    summary: String,
    expires: (Instant, Timestamp),
    seat: Arc<Session>,
    question: Mutex<Question>,
    /// `None` while a grant is running it.
    staged: Mutex<Option<Staged>>,
}

fn new_token() -> Answer<String> {
    let mut bytes = [0; 16];
    let failed =
        |error| Failure::new(ErrorCode::Internal, format!("The system gave no random bytes: {error}.")).status(500);
    getrandom::fill(&mut bytes).map_err(failed)?;
    Ok(URL_SAFE_NO_PAD.encode(bytes))
}

/// A client may relay the yes to an ordinary edit, and to nothing more.
fn is_for_panel(question: &Question) -> bool {
    question.panel_only || !question.reasons.is_empty()
}

fn channel(question: &Question) -> &'static str {
    if is_for_panel(question) { "panel" } else { "dialog" }
}

impl Confirmations {
    pub fn issue(&self, identity: Identity, life: Duration) -> Answer<String> {
        let (token, mut all) = (new_token()?, lock(&self.0));
        if all.len() == MAX_TOKENS {
            all.pop_front();
        }
        all.push_back((token.clone(), identity, Instant::now() + life));
        Ok(token)
    }

    pub fn spend(&self, token: &str, identity: Identity) -> bool {
        let mut all = lock(&self.0);
        let place = all.iter().position(|(own, of, end)| own == token && *of == identity && Instant::now() < *end);
        place.and_then(|place| all.remove(place)).is_some()
    }
}

impl Pending {
    fn question(&self) -> Question {
        lock(&self.question).clone()
    }

    /// What cannot be read counts as unanswered, and the gate has the last word.
    pub fn standing(&self) -> Standing {
        self.seat.standing(&self.question()).unwrap_or(Standing::Waiting)
    }

    fn withdraw(&self) {
        let Question { plan_id, act, .. } = self.question();
        drop(self.seat.withdraw(&plan_id, if act == Act::Undo { Action::Undo } else { Action::Apply }));
    }

    pub fn decline(&self) -> Answer<()> {
        Ok(self.seat.disagree(&self.question())?)
    }

    pub fn to_json(&self) -> Json {
        let (standing, question) = (self.standing(), self.question());
        json!({
            "token": self.token, "skill": self.skill, "argsSummary": self.summary, "channel": channel(&question),
            "approvedByPanel": standing == Standing::Ran, "state": format!("{standing:?}").to_lowercase(),
            "planId": question.plan_id, "expiresAtUtc": format!("{:.0}", self.expires.1),
            "ttlSeconds": self.expires.0.saturating_duration_since(Instant::now()).as_secs(),
        })
    }

    pub fn still_waits(&self) -> Failure {
        let message = format!("Only the person can approve this, and it waits for them in the panel. {ASK_FOR_PANEL}");
        let failure =
            Failure::new(ErrorCode::GrantPendingApproval, message).with("ok", false).with("skill", self.skill);
        failure.with("token", self.token.as_str()).with("details", self.to_json())
    }
}

impl Grants {
    /// A token that expires takes its plan out of the panel. One whose plan the panel ran stays, to give the result.
    pub fn open(&self) -> Vec<Arc<Pending>> {
        let mut all = Vec::from(lock(&self.0).clone());
        all.retain(|pending| {
            let Some(late) = Instant::now().checked_duration_since(pending.expires.0) else { return true };
            let is_granted = lock(&pending.staged).is_none();
            let stays =
                is_granted || (late < RESULT_LIFE && matches!(pending.standing(), Standing::Running | Standing::Ran));
            if !stays {
                pending.withdraw();
                self.remove(pending);
            }
            stays
        });
        all
    }

    pub fn find(&self, token: &str) -> Option<Arc<Pending>> {
        self.open().into_iter().find(|pending| pending.token == token)
    }

    pub fn remove(&self, pending: &Pending) {
        lock(&self.0).retain(|other| other.token != pending.token);
    }

    pub fn withdraw_all(&self) {
        self.open()
            .iter()
            .filter(|pending| pending.standing() == Standing::Waiting)
            .for_each(|pending| pending.withdraw());
    }

    fn add(&self, pending: Pending) {
        let mut all = lock(&self.0);
        let oldest = if all.len() == MAX_TOKENS { all.pop_front() } else { None };
        all.push_back(Arc::new(pending));
        drop(all);
        oldest.inspect(|oldest| oldest.withdraw());
    }
}

impl Visit<'_> {
    /// Keeps calls that the gate has stopped, and gives `MODE_RESTRICTED`. A grant may also name them by `identities`.
    pub fn park(&self, staged: Staged, mut identities: Vec<Identity>) -> Failure {
        let (question, token) = match (staged.prepared.question(), new_token()) {
            (Some(question), Ok(token)) => (question.clone(), token),
            (_, Err(failure)) => return failure,
            (None, _) => return Failure::new(ErrorCode::Internal, "The gate stopped the call, and gave no question."),
        };
        let (ask, life) = (&staged.asks[staged.leader()], self.server.settings.token_life);
        let skill = ask.skill().name;
        let summary = match &staged.asks[..] {
            [only] => format!("{:.300}", Json::from(only.args.clone()).to_string()),
            all => {
                format!("All {} steps: {}", all.len(), Vec::from_iter(all.iter().map(|it| it.skill().name)).join(", "))
            }
        };
        let hint = match is_for_panel(&question) {
            true => format!(
                "{ASK_FOR_PANEL} Approve runs it. POST /permission/grant with the skill and token then gives the result."
            ),
            false => {
                "Ask the user. After their yes, POST /permission/grant with the skill and token, which runs it.".into()
            }
        };
        let details = json!({
            "currentMode": self.session.policy().ok().map(|policy| policy.mode), "skillMode": "full",
            "approvalChannel": channel(&question), "grantRequestToken": token, "tokenTtlSeconds": life.as_secs(),
            "argsSummary": summary, "hint": hint, "plan": question.text,
        });
        let message = format!("{skill} waits for the user's yes. {hint}");
        identities.push(ask.identity());
        let (expires, seat) = ((Instant::now() + life, Timestamp::now() + life), Arc::clone(&staged.seat));
        let (question, staged) = (Mutex::new(question), Mutex::new(Some(staged)));
        self.server.grants.add(Pending { token, skill, identities, summary, expires, seat, question, staged });
        Failure::new(ErrorCode::ModeRestricted, message).with("skill", skill).with("details", details)
    }

    pub fn grant(&self, skill: &str, token: &str, args: Option<&Object>) -> Answer {
        let invalid = || {
            let message = "This token is unknown, spent or expired, or is for another call. Call the skill again.";
            Failure::new(ErrorCode::InvalidToken, message).status(400).with("ok", false)
        };
        let _turn = self.turn()?;
        let fits = |pending: &Arc<Pending>| {
            pending.skill.eq_ignore_ascii_case(skill)
                && args.is_none_or(|args| pending.identities.contains(&identity(skill, args)))
        };
        let pending = self.server.grants.find(token).filter(fits).ok_or_else(invalid)?;
        let staged = lock(&pending.staged).take().ok_or_else(invalid)?;
        let leader = staged.asks[staged.leader()].clone();
        let answer = self.redeem(&pending, staged);
        if answer.as_ref().is_err_and(|failure| failure.code == ErrorCode::GrantPendingApproval) {
            return answer;
        }
        self.server.grants.remove(&pending);
        let (result, time) = (answer.as_ref().map(|envelope| &envelope["result"]), self.start.elapsed());
        self.note(Ending {
            skill,
            args: &leader.args,
            mode: Mode::Execute,
            answer: result,
            is_rolled_back: false,
            time,
        });
        let has_not_run = |failure: &Failure| {
            matches!(failure.code, ErrorCode::ModeRestricted | ErrorCode::ModeForbidden | ErrorCode::Compiling)
                || failure.envelope["details"]["code"] == "stale"
        };
        match answer {
            Err(failure) if has_not_run(&failure) => Err(failure.with("ok", false).with("executed", false)),
            answer => {
                let result = answer.unwrap_or_else(|failure| *failure.envelope);
                Ok(json!({"ok": true, "skill": pending.skill, "executed": true, "result": result}))
            }
        }
    }

    fn redeem(&self, pending: &Pending, mut staged: Staged) -> Answer {
        let (question, skill) = (pending.question(), staged.asks[staged.leader()].skill());
        let commit = |staged, yes| self.commit(staged, yes).map_err(|error| self.failure(skill, &error));
        let is_relayed = !is_for_panel(&question) && pending.standing() == Standing::Waiting;
        let is_outdated = is_relayed && question.act != Act::Undo && staged.seat.is_outdated(&question.plan_id);
        let passed = if is_outdated && staged.asks.len() == 1 {
            // The person's yes was to the call, so it holds for a new plan of it that is no more than an edit.
            staged.withdraw();
            match commit(self.stage(staged.asks.remove(0), staged.diff.is_some())?, Yes::None)? {
                Passed::Asks(again) if again.prepared.question().is_some_and(|it| !is_for_panel(it)) => {
                    commit(*again, Yes::Client)?
                }
                passed => passed,
            }
        } else {
            commit(staged, if is_relayed { Yes::Client } else { Yes::None }).inspect_err(|_| pending.withdraw())?
        };
        let staged = match passed {
            Passed::Done(asks, results, diff) => return self.envelope(&asks, results, diff.as_ref()),
            Passed::Asks(staged) => *staged,
        };
        let is_same = |now: &&Question| (&now.plan_id, now.act) == (&question.plan_id, question.act);
        match staged.prepared.question().filter(is_same).filter(|now| is_for_panel(now) || !is_relayed).cloned() {
            Some(now) => {
                *lock(&pending.question) = now;
                *lock(&pending.staged) = Some(staged);
                Err(pending.still_waits())
            }
            None => Err(self.park(staged, pending.identities.clone())),
        }
    }
}
