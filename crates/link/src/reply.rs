//! What an editor's reply means. Only its structure decides: no word in a handler's message does.

use std::time::Duration;

use scenewright_files::{Code, Error, Result};
use serde_json::Value as Json;

use crate::Transport;
use crate::settings::Clock;
use crate::trouble::Trouble;

/// The keys of the package's own responses. A result with others has its handler's own shape.
const USUAL_KEYS: [&str; 6] = ["success", "message", "code", "error", "_mcp_status", "_mcp_poll_interval"];

const MAX_REASON_CHARS: usize = 1_200;

/// A reply that the editor did not mark as a failure.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub message: String,
    /// `data`, or the whole result of a handler that has its own shape.
    pub data: Json,
    /// How long to wait before asking again, if a job is still running.
    pub pending: Option<Duration>,
}

/// What became of a command that was sent.
#[derive(Debug, Clone, PartialEq)]
pub enum Sent {
    Answered(Answer),
    /// `error` has the code `EditorRefused`, and `data` is what came with it.
    Refused {
        error: Error,
        data: Json,
    },
    /// It may or may not have run. The error has the code `Unknown`, and says why no reply came.
    Lost(Error),
}

impl Sent {
    pub fn answer(self) -> Result<Answer> {
        match self {
            Self::Answered(answer) => Ok(answer),
            Self::Refused { error, .. } | Self::Lost(error) => Err(error),
        }
    }
}

pub(crate) enum Outcome {
    Replied(Sent),
    NotRun(Trouble),
    Lost(Trouble),
}

pub(crate) fn understand(command: &str, message: &[u8], transport: Transport, clock: Clock) -> Outcome {
    let mut envelope: Json = serde_json::from_slice(message).unwrap_or_default();
    if transport == Transport::Hub {
        envelope = take(&mut envelope, "result");
    }
    match envelope["status"].as_str() {
        Some("success") => of_result(command, take(&mut envelope, "result"), clock),
        Some("error") => of_dispatcher(command, envelope["error"].as_str().unwrap_or_default()),
        _ => Outcome::Lost(Trouble::Garbled),
    }
}

/// The dispatcher gives up on a command without stopping it, so it may have run or may still run.
fn of_dispatcher(command: &str, error: &str) -> Outcome {
    let gave_up = ["Command processing timed out", "Command evicted", &format!("Command '{command}' timed out")];
    if gave_up.iter().any(|start| error.starts_with(start)) {
        return Outcome::Lost(Trouble::TimedOut);
    }
    if error == "Invalid response payload" {
        return Outcome::Lost(Trouble::Garbled);
    }
    let next_step = if error.ends_with("is disabled in the Unity Editor.") {
        "Turn it on in Window > MCP for Unity."
    } else if error.starts_with("Unknown or unsupported command type") {
        "Check that the project has MCP for Unity 10.3.0, and that the editor has this command."
    } else {
        "Unity's console may say more."
    };
    Outcome::Replied(Sent::Refused { error: refusal(command, error).next_step(next_step), data: Json::Null })
}

fn of_result(command: &str, result: Json, clock: Clock) -> Outcome {
    let text = |key: &str| result[key].as_str().filter(|text| !text.is_empty());
    if result["success"] == false {
        let reason = text("error").or(text("message")).or(text("code")).unwrap_or_default();
        if reason == "tests_running" {
            return Outcome::NotRun(Trouble::Testing);
        }
        return Outcome::Replied(Sent::Refused { error: refusal(command, reason), data: data_of(result) });
    }
    let message = text("message").unwrap_or_default().to_owned();
    let pending = (result["_mcp_status"] == "pending").then(|| {
        let seconds = result["_mcp_poll_interval"].as_f64().unwrap_or(1.0);
        clock.pause(Duration::from_secs_f64(seconds.clamp(0.0, 60.0)))
    });
    Outcome::Replied(Sent::Answered(Answer { message, data: data_of(result), pending }))
}

fn data_of(mut result: Json) -> Json {
    let is_usual = result.as_object().is_some_and(|keys| {
        keys.contains_key("success")
            && (keys.contains_key("data") || keys.keys().all(|key| USUAL_KEYS.contains(&key.as_str())))
    });
    if is_usual { take(&mut result, "data") } else { result }
}

fn take(object: &mut Json, key: &str) -> Json {
    object.get_mut(key).map(Json::take).unwrap_or_default()
}

pub(crate) fn refusal(command: &str, reason: &str) -> Error {
    let reason = Some(reason.trim()).filter(|reason| !reason.is_empty()).unwrap_or("it gave no reason");
    let reason = match reason.char_indices().nth(MAX_REASON_CHARS) {
        Some((end, _)) => &format!("{}...", &reason[..end]),
        None => reason,
    };
    let stop = if reason.ends_with(['.', '!', '?']) { "" } else { "." };
    Error::new(Code::EditorRefused, format!("Unity refused `{command}`: {reason}{stop}"))
}
