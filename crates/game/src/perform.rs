//! Sends an action once, and measures what came of it.

use std::time::Duration;

use scenewright_files::{Code, Error, Result};
use scenewright_link::package::{Request, Response};
use serde_json::{Value as Json, json};

use crate::game::{Ending, LINGER, worded};
use crate::log::{Entry, MAX_MESSAGE_CHARS};
use crate::world::{World, cut_at};
use crate::{Answer, Game, changes};

/// Without a frame. A click may well load a scene on the main thread, and an action that is given up stays in doubt.
const PATIENCE: Duration = Duration::from_secs(10);
/// For any one action, while frames pass.
pub(crate) const LIMIT: Duration = Duration::from_secs(600);
const MAX_ERRORS: usize = 10;

/// An action that has ended.
pub(crate) struct Performed {
    pub answer: Answer,
    /// `None` if the game could not be asked any more.
    pub after: Option<World>,
}

impl Game {
    /// A request of the protocol that may change the game. The answer has its result's keys, `changes` and `errors`.
    pub fn perform(&mut self, op: &str, args: &Json, limit: Duration) -> Result<Answer> {
        let before = self.before()?;
        Ok(self.perform_on(&before, op, args, limit)?.answer)
    }

    /// The game then holds this frame for the action.
    pub(crate) fn before(&mut self) -> Result<World> {
        self.look(&json!({}), LINGER)
    }

    pub(crate) fn perform_on(&mut self, before: &World, op: &str, args: &Json, limit: Duration) -> Result<Performed> {
        let tag = self.start(Request::new(op, args))?;
        let ending = self.end(tag, limit);
        self.measure(before, ending)
    }

    pub(crate) fn end(&mut self, tag: Option<u64>, limit: Duration) -> Ending<Json> {
        self.finish(tag, PATIENCE, limit).unwrap_or_else(|cause| Ending::GivenUp { cause, may_have_run: true })
    }

    pub(crate) fn measure(&mut self, before: &World, ending: Ending<Json>) -> Result<Performed> {
        let mut answer = Answer::from(json!({"status": "done"}));
        let (ended_in, failure) = match ending {
            Ending::NotSent => return Err(self.gone()),
            Ending::GivenUp { cause, may_have_run: false } => return Err(cause),
            Ending::GivenUp { cause, .. } => {
                return Ok(Performed { answer: answer.failed(&in_doubt(&cause)), after: None });
            }
            Ending::Lost => (0, Some(in_doubt(&self.gone()))),
            Ending::Replied(Response { frame, result: Ok(result), .. }) => {
                for (key, value) in result.as_object().into_iter().flatten() {
                    answer.json[key] = value.clone();
                }
                (frame, None)
            }
            Ending::Replied(Response { frame, result: Err(fault), .. }) => {
                if matches!(fault.code.as_str(), "invalid" | "unsupported") && fault.step.is_none_or(|step| step == 0) {
                    return Err(worded(&fault));
                }
                if let Some(stack) = &fault.stack {
                    answer.json["stack"] = cut_at(stack, MAX_MESSAGE_CHARS).into();
                }
                (frame, Some(worded(&fault)))
            }
        };
        let after = self.after(ended_in, before.logged);
        match &after {
            Ok(after) => {
                answer.json["frame"] = after.frame.into();
                answer.json["changes"] = changes::between(before, after);
                let mut errors = after.log.entries.iter().filter(|entry| entry.level == "error");
                answer.json["errors"] = errors.by_ref().take(MAX_ERRORS).map(Entry::describe).collect();
                if let more @ 1.. = errors.count() {
                    answer.json["more_errors"] = more.into();
                }
            }
            Err(error) => {
                answer.json["warnings"] = json!([format!("What changed could not be seen. {}", error.message)])
            }
        }
        Ok(Performed { answer: failure.iter().fold(answer, Answer::failed), after: after.ok() })
    }

    /// A frame later at least, so that the game's own update has seen the action.
    fn after(&mut self, frame: u64, logged: u64) -> Result<World> {
        let (all, one_frame) = (json!({"log_after": logged}), json!({"steps": [{"do": "wait", "frames": 1}]}));
        let mut seen = self.read_with(Request::new("objects", &all), PATIENCE)?;
        if seen.frame <= frame {
            self.read_with::<Json>(Request { linger: LINGER, ..Request::new("act", &one_frame) }, PATIENCE)?;
            seen = self.read_with(Request::new("objects", &all), PATIENCE)?;
        }
        Ok(World::new(seen, &all))
    }
}

fn in_doubt(cause: &Error) -> Error {
    Error::new(Code::Unknown, format!("{} The action may have run, wholly or in part.", cause.message))
        .next_step("It is not sent again, and all that it held is released. Look at the game before you repeat it.")
}
