//! Checks a request's shape and size before anything runs.

use scenewright_files::{Code, Error, Result};
use scenewright_link::Editors;
use scenewright_live::EditorOperation;
use scenewright_ops::Effect;
use serde_json::{Map, Value as Json};

use super::escape::shorten;
use super::refs;
use crate::batch::Batch;
use crate::entry::{Entry, Form, Runner};
use crate::registry;

pub const MAX_STEPS: usize = 5_000;
/// Of a request's text, and again of all that its `$ref`s stand for.
pub const MAX_REQUEST_BYTES: usize = 32 << 20;
pub const MAX_NESTING: usize = 64;

const EXAMPLE: &str =
    r#"A plan is like {"steps": [{"tool": "unity_scene", "op": "create", "args": {"file": "Assets/Level.unity"}}]}"#;

pub(super) struct Request {
    pub steps: Vec<RequestedStep>,
    pub keep: bool,
    pub strict: bool,
}

#[derive(Clone)]
pub(super) struct RequestedStep {
    pub form: &'static Form,
    pub args: Json,
    /// What a default stands for, for the plan's text.
    pub note: Option<String>,
    /// The form that serves if no editor is linked.
    pub without_editor: Option<&'static Form>,
}

impl RequestedStep {
    pub fn new(entry: &'static Entry, mut args: Json) -> Result<Self> {
        let (preferred, asked) = (entry.preferred(&args), entry.form(&mut args)?);
        Ok(Self { form: preferred.unwrap_or(asked), args, note: None, without_editor: preferred.map(|_| asked) })
    }

    pub fn is_on_files(&self) -> bool {
        matches!(self.form.runner, Runner::Files(_))
    }

    /// A batch's steps, or any other step alone.
    fn flattened(self) -> Result<Vec<Self>> {
        if (self.form.info.tool, self.form.info.op) != (Batch::INFO.tool, Batch::INFO.op) {
            return Ok(vec![self]);
        }
        let Batch { steps } = Batch::INFO.arguments(self.form.checked(self.args)?)?;
        if steps.is_empty() {
            return Err(malformed("A batch needs at least one step."));
        }
        steps.into_iter().map(parse_step).collect()
    }
}

impl Request {
    pub fn of_one(entry: &'static Entry, args: Json) -> Result<Self> {
        add_size(&args, &mut 0)?;
        let steps = RequestedStep::new(entry, args)?.flattened()?;
        check_count(steps.len()).map(|()| Self { steps, keep: false, strict: false })
    }

    /// Puts on files each step that would go to an editor, if there is none with MCP for Unity.
    pub fn routed(mut self, editors: Option<&Editors>) -> Self {
        let has_none =
            || editors.is_none_or(|editors| editors.own().is_ok_and(|own| own.is_none_or(|own| !own.has_bridge())));
        if self.steps.iter().any(|step| step.without_editor.is_some()) && has_none() {
            self.steps.iter_mut().for_each(|step| step.form = step.without_editor.unwrap_or(step.form));
        }
        self
    }

    pub fn only_reads(&self) -> bool {
        self.steps.iter().all(|step| step.form.only_reads())
    }

    pub fn answers_at_once(&self) -> bool {
        self.steps.iter().all(|step| step.form.info.effect != Effect::Edit)
    }

    pub fn parse(request: Json) -> Result<Self> {
        add_size(&request, &mut 0)?;
        let mut request = fields(request, "A plan", &["steps", "keep", "strict"])?;
        let mut switch = |name| match request.remove(name) {
            None | Some(Json::Null) => Ok(false),
            Some(Json::Bool(is_on)) => Ok(is_on),
            Some(other) => Err(malformed(format!("`{name}` is true or false, not {}.", kind(&other)))),
        };
        let (keep, strict) = (switch("keep")?, switch("strict")?);
        let steps = match request.remove("steps") {
            Some(Json::Array(steps)) if !steps.is_empty() => steps,
            None | Some(Json::Array(_)) => return Err(malformed("A plan needs `steps`, a list of at least one step.")),
            Some(other) => return Err(malformed(format!("`steps` is a list, not {}.", kind(&other)))),
        };
        let total = steps.len();
        check_count(total)?;
        let mut flat = Vec::new();
        for (index, step) in steps.into_iter().enumerate() {
            let parsed = parse_step(step).and_then(RequestedStep::flattened);
            flat.extend(parsed.map_err(|error| failed_at(index + 1, total, error))?);
        }
        check_count(flat.len()).and_then(|()| check_ids(&flat)).map(|()| Self { steps: flat, keep, strict })
    }
}

/// An id in a file and an instance id in the editor are not the same, and an edit on files ends the second.
fn check_ids(steps: &[RequestedStep]) -> Result<()> {
    let mut last_file_edit = None;
    for (index, step) in steps.iter().enumerate() {
        let is_foreign = |from: usize, rest: &str| {
            let is_other = |source: &RequestedStep| {
                matches!(source.form.info.tool, "unity_object" | "unity_scene")
                    && (source.is_on_files() != step.is_on_files()
                        || (!step.is_on_files() && last_file_edit > Some(from)))
            };
            rest.ends_with(".id") && steps[..index].get(from).is_some_and(is_other)
        };
        if ["object", "parent"].iter().any(|name| refs::refer_to(&step.args[name], &is_foreign)) {
            let message = "An object's `id` holds either on files, or in the editor until the next edit on files.";
            let error = Error::invalid(message).next_step("Refer to its `path` instead.");
            return Err(failed_at(index + 1, steps.len(), error));
        }
        last_file_edit = (step.is_on_files() && !step.form.only_reads()).then_some(index).or(last_file_edit);
    }
    Ok(())
}

fn check_count(steps: usize) -> Result<()> {
    if steps > MAX_STEPS {
        return Err(too_much(format!("This plan has {steps} steps, and the limit is {MAX_STEPS}.")));
    }
    Ok(())
}

/// A step's error as the error of its plan.
pub(super) fn failed_at(step: usize, total: usize, mut error: Error) -> Error {
    error.message = format!("FAILED at step {step} of {total}: {} Nothing was changed.", error.message);
    error.step = Some(step);
    error
}

/// Adds about the length of a value's text to `bytes`, and stops as soon as a limit is passed.
pub(super) fn add_size(value: &Json, bytes: &mut usize) -> Result<()> {
    fn walk(value: &Json, depth: usize, bytes: &mut usize) -> Result<()> {
        *bytes += value.as_str().map_or(0, str::len) + 2;
        if *bytes > MAX_REQUEST_BYTES {
            return Err(too_much(format!("The request is larger than the limit of {} MiB.", MAX_REQUEST_BYTES >> 20)));
        }
        if depth > MAX_NESTING {
            let message = format!("The request is nested deeper than the limit of {MAX_NESTING} levels.");
            return Err(Error::new(Code::Limit, message).next_step("Set a deep value by its property path."));
        }
        match value {
            Json::Array(items) => items.iter().try_for_each(|item| walk(item, depth + 1, bytes)),
            Json::Object(fields) => fields.iter().try_for_each(|(name, field)| {
                *bytes += name.len();
                walk(field, depth + 1, bytes)
            }),
            _ => Ok(()),
        }
    }
    walk(value, 0, bytes)
}

fn parse_step(step: Json) -> Result<RequestedStep> {
    let mut step = fields(step, "A step", &["tool", "op", "args"])?;
    let name =
        |key| step.get(key).and_then(Json::as_str).ok_or_else(|| malformed(format!("A step needs `{key}`, as text.")));
    let entry = registry::lookup(name("tool")?, name("op")?)?;
    RequestedStep::new(entry, step.remove("args").unwrap_or_default())
}

fn fields(value: Json, what: &str, accepted: &[&str]) -> Result<Map<String, Json>> {
    let Json::Object(fields) = value else {
        return Err(malformed(format!("{what} is a JSON object, not {}.", kind(&value))));
    };
    match fields.keys().find(|name| !accepted.contains(&name.as_str())) {
        Some(name) => {
            Err(malformed(format!("{what} does not take `{}`.", shorten(name, 80)))
                .closest(name, accepted.iter().copied()))
        }
        None => Ok(fields),
    }
}

pub(super) fn kind(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "true or false",
        Json::Number(_) => "a number",
        Json::String(_) => "text",
        Json::Array(_) => "a list",
        Json::Object(_) => "an object",
    }
}

fn malformed(message: impl Into<String>) -> Error {
    Error::invalid(message).next_step(EXAMPLE)
}

fn too_much(message: String) -> Error {
    Error::new(Code::Limit, message).next_step("Split it into smaller plans.")
}
