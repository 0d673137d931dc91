//! What a tool has to work with, and what a write gives back.

use scenewright_engine::{Outcome, Planned, Progress, Reply, Session};
use scenewright_files::{Error, Result};
use scenewright_project::Project;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::Host;
use crate::arguments::Arguments;

pub struct Call<'a> {
    pub host: &'a Host,
    pub args: &'a Arguments,
    pub progress: Progress<'a>,
    /// An error outside a Unity project, where a tool that needs none still works.
    pub session: Result<&'a Session>,
}

/// The steps of one plan.
#[derive(Default)]
pub struct Change {
    pub steps: Vec<Json>,
    /// What the result needs, and can no longer be found once the plan has run.
    pub note: Json,
}

/// A plan that was applied and read back.
pub struct Applied<'a> {
    pub plan: &'a Planned,
    pub outcome: &'a Outcome,
    pub note: &'a Json,
}

impl Call<'_> {
    pub fn session(&self) -> Result<&Session> {
        self.session.clone()
    }

    /// The answer of one of our reads.
    pub fn read(&self, tool: &str, op: &str, args: Json) -> Result<Json> {
        Ok(Reply::from(self.session()?.call(tool, op, args, self.progress)?).json)
    }

    /// The reply of an operation on the running game. An action that ran and failed is an error too.
    pub fn play(&self, op: &str, mut args: Json) -> Result<Reply> {
        args.as_object_mut().into_iter().for_each(|args| args.retain(|_, value| !value.is_null()));
        let reply = Reply::from(self.session()?.call("unity_game", op, args, self.progress)?);
        Error::deserialize(&reply.json["error"]).map_or(Ok(reply), Err)
    }

    /// For an answer that would take many reads. It must not call [`Self::read`].
    pub fn look<T>(&self, read: impl Fn(&Project) -> Result<T>) -> Result<T> {
        self.session()?.look(read)
    }
}

impl Change {
    pub fn of(tool: &str, op: &str, args: Json) -> Self {
        Self::default().then(tool, op, args)
    }

    /// An argument that is null is left out.
    #[must_use]
    pub fn then(mut self, tool: &str, op: &str, mut args: Json) -> Self {
        args.as_object_mut().into_iter().for_each(|args| args.retain(|_, value| !value.is_null()));
        self.steps.push(json!({"tool": tool, "op": op, "args": args}));
        self
    }

    #[must_use]
    pub fn noting(self, note: Json) -> Self {
        Self { note, ..self }
    }
}

impl Applied<'_> {
    /// Of the first step.
    pub fn result(&self) -> &Json {
        let performed = self.outcome.steps.iter().find(|step| step.step == 1 && !step.result.is_null());
        performed.map(|step| &step.result).or(self.plan.results.first()).unwrap_or(&Json::Null)
    }
}

/// For a write whose result is known beforehand.
pub fn noted(_: &Call<'_>, applied: &Applied<'_>) -> Result<Json> {
    Ok(applied.note.clone())
}

pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

/// Adds the keys of `more`.
pub fn extended(mut json: Json, more: Json) -> Json {
    if let (Json::Object(keys), Json::Object(more)) = (&mut json, more) {
        keys.extend(more);
    }
    json
}

/// Adds `warnings`, if there are any.
pub fn warned<T: Into<Json>>(mut json: Json, warnings: impl IntoIterator<Item = T>) -> Json {
    const MAX_WARNINGS: usize = 10;
    let all = items(&json["warnings"]).iter().cloned().chain(warnings.into_iter().map(T::into));
    let all: Vec<_> = all.take(MAX_WARNINGS).collect();
    if !all.is_empty() {
        json["warnings"] = all.into();
    }
    json
}
