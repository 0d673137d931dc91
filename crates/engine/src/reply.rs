//! What every front end answers, so that the command line's `--json` and MCP give the same JSON.

use scenewright_files::{Code, Error, Result};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::{Called, Image, Outcome, Planned, Question, Status, escape_hidden};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Done,
    /// A read answered, and what it found is a failure.
    Negative,
    /// It ran and failed.
    Failed,
    /// Nothing ran.
    Refused,
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub verdict: Verdict,
    pub json: Json,
    /// The reply in words, with hidden characters escaped. A read has none.
    pub text: Option<String>,
    /// For a front end that can show them. They are not in the JSON.
    pub images: Vec<Image>,
}

impl Reply {
    /// The refusal for a risky change that nobody has said yes to. It holds the whole question.
    pub fn unapproved(question: &Question, next_step: impl Into<String>) -> Self {
        let error = Error::new(Code::NeedsApproval, "Nothing ran: this needs a person's yes.").next_step(next_step);
        let text = format!("{}\n\n{}", lines(&error), question.text);
        let Question { plan_id, reasons, .. } = question;
        let json = json!({"status": "refused", "error": error, "plan_id": plan_id, "reasons": reasons, "text": text});
        Self { verdict: Verdict::Refused, json, text: Some(text), images: Vec::new() }
    }

    /// After a panic. It may have come in the middle of a write, so this does not say that nothing ran.
    pub fn crashed() -> Self {
        let error = Error::new(Code::Internal, "Scenewright hit a bug of its own, and printed the cause on stderr.")
            .next_step("Please report it. The next command finishes or takes back any write that was under way.");
        let text = format!("FAILED\n{}", lines(&error));
        Self {
            verdict: Verdict::Failed,
            json: json!({"status": "failed", "error": error, "text": text}),
            text: Some(text),
            images: Vec::new(),
        }
    }

    fn worded(verdict: Verdict, value: &impl Serialize, text: &str) -> Self {
        match serde_json::to_value(value) {
            Ok(json) => Self { verdict, json, text: Some(text.to_owned()), images: Vec::new() },
            Err(error) => Error::new(Code::Internal, format!("The reply cannot be written as JSON: {error}.")).into(),
        }
    }
}

/// Each part is escaped by itself, so that text from the project cannot start a line.
fn lines(error: &Error) -> String {
    let accepted = (!error.accepted.is_empty()).then(|| format!("Accepted: {}", error.accepted.join(", ")));
    let parts = [Some(&error.message), accepted.as_ref(), error.next_step.as_ref()];
    parts.into_iter().flatten().map(|part| escape_hidden(part)).collect::<Vec<_>>().join("\n")
}

impl From<Json> for Reply {
    fn from(json: Json) -> Self {
        Self { verdict: Verdict::Done, json, text: None, images: Vec::new() }
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        let text = lines(&error);
        let json = json!({"status": "refused", "error": error, "text": text});
        Self { verdict: Verdict::Refused, json, text: Some(text), images: Vec::new() }
    }
}

impl From<Planned> for Reply {
    fn from(plan: Planned) -> Self {
        Self::worded(Verdict::Done, &plan, &plan.text)
    }
}

impl From<Outcome> for Reply {
    fn from(mut outcome: Outcome) -> Self {
        let verdict = if outcome.status == Status::Done { Verdict::Done } else { Verdict::Failed };
        Self {
            images: std::mem::take(&mut outcome.images),
            ..Self::worded(verdict, &outcome, &outcome.text_with_results())
        }
    }
}

impl From<Called> for Reply {
    fn from(called: Called) -> Self {
        match called {
            Called::Answer(answer) => answer.into(),
            Called::Negative(answer) => Self { verdict: Verdict::Negative, ..answer.into() },
            Called::Pictured(answer, images) => Self { images, ..answer.into() },
            Called::Failed(answer, images) => Self { verdict: Verdict::Failed, images, ..answer.into() },
            Called::Plan(plan) => plan.into(),
        }
    }
}

impl<T: Into<Reply>> From<Result<T>> for Reply {
    fn from(result: Result<T>) -> Self {
        result.map_or_else(Self::from, T::into)
    }
}
