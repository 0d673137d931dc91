//! A call that did not do what was asked, as clients of other products expect to hear of it.

use scenewright_files::{Code, Error};
use serde_json::{Value as Json, json};

use crate::Host;
use crate::call::extended;

pub struct Failure {
    code: &'static str,
    pub error: Error,
    more: Json,
}

impl Failure {
    pub(crate) fn of_lookup(error: Error) -> Self {
        match error.code {
            Code::NotFound => Self { code: "tool_not_found", ..error.into() },
            Code::Forbidden => Self { code: "permission_denied", ..error.into() },
            _ => error.into(),
        }
    }

    pub(crate) fn read_only(error: Error) -> Self {
        Self { code: "permission_denied", error, more: json!({"access": "write", "mode": "readonly"}) }
    }

    /// `details` is all that the person or the model should see of that plan.
    #[must_use]
    pub fn of_plan(self, plan_id: &str, details: &str) -> Self {
        Self { more: extended(self.more, json!({"planId": plan_id, "details": details})), ..self }
    }

    /// The words for the model, and `{error: {code, message, ...}}`.
    pub fn worded(self, host: &Host) -> (String, Json) {
        let Self { code, mut error, more } = self;
        // The caller sent no steps.
        if let Some((_, cause)) = error.message.strip_prefix("FAILED at step ").and_then(|rest| rest.split_once(": ")) {
            error.message = cause.to_owned();
        }
        let message = host.in_its_terms(&error.to_string());
        let message = message.lines().map(scenewright_engine::escape_hidden).collect::<Vec<_>>().join("\n");
        let text = more["details"].as_str().map_or(message.clone(), |details| format!("{message}\n\n{details}"));
        (text, json!({"error": extended(json!({"code": code, "message": message, "reason": error.code}), more)}))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = if error.code == Code::Internal { "internal_error" } else { "tool_error" };
        Self { code, error, more: json!({}) }
    }
}
