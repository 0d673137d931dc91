//! A batch's body, and the running of its steps on one overlay.

use std::cell::RefCell;

use scenewright_engine::{Result, Session};
use scenewright_skills::{Manner, Prepared, Request};
use serde_json::Value as Json;

use super::references::{Results, with_params};
use crate::Server;
use crate::failure::{ErrorCode, Failure};
use crate::strict_json::{self, Object, expect_only, field};
use crate::wire::Answer;

const MAX_STEPS: usize = 50;

pub struct Step {
    pub skill: String,
    /// With its `$param`s filled in.
    pub args: Answer,
}

pub struct Body {
    pub steps: Vec<Step>,
    pub goes_on: bool,
}

fn malformed(code: ErrorCode, message: impl Into<String>) -> Failure {
    Failure::new(code, message).status(400)
}

impl Body {
    pub fn parse(body: &[u8]) -> Answer<Self> {
        let body = strict_json::object(body).map_err(|failure| failure.status(400))?;
        expect_only(&body, &["steps", "continueOnError", "params"])?;
        let mistyped = |key: &str, takes: &str| malformed(ErrorCode::TypeMismatch, format!("`{key}` takes {takes}."));
        let steps = match field(&body, "steps").map(Json::as_array) {
            Some(None) => return Err(mistyped("steps", "a list")),
            Some(Some(steps)) if steps.len() > MAX_STEPS => {
                let message = format!("A batch has {MAX_STEPS} steps at most, and this has {}. Split it.", steps.len());
                return Err(malformed(ErrorCode::SemanticInvalid, message));
            }
            Some(Some(steps)) if !steps.is_empty() => steps,
            _ => return Err(malformed(ErrorCode::MissingParam, "The body needs `steps`: a list of {skill, args}.")),
        };
        let goes_on = field(&body, "continueOnError").map_or(Some(false), Json::as_bool);
        let goes_on = goes_on.ok_or_else(|| mistyped("continueOnError", "true or false"))?;
        let (no_params, no_args) = (Object::new(), Json::from(Object::new()));
        let params = field(&body, "params").map_or(Some(&no_params), Json::as_object);
        let params = params.ok_or_else(|| mistyped("params", "an object"))?;
        let step = |step: &Json| {
            let step = step.as_object().ok_or_else(|| mistyped("steps", "objects of `skill` and `args`"))?;
            expect_only(step, &["skill", "args"])?;
            let skill = field(step, "skill").and_then(Json::as_str).map(str::trim).filter(|name| !name.is_empty());
            let skill =
                skill.ok_or_else(|| malformed(ErrorCode::MissingParam, "Each step needs the name of its `skill`."))?;
            Ok(Step {
                skill: format!("{skill:.80}"),
                args: with_params(field(step, "args").unwrap_or(&no_args), params),
            })
        };
        Ok(Self { steps: steps.iter().map(step).collect::<Answer<_>>()?, goes_on })
    }
}

pub fn into_object(args: Json) -> Answer<Object> {
    match args {
        Json::Object(args) => Ok(args),
        _ => Err(Failure::new(ErrorCode::TypeMismatch, "A step's `args` is an object.")),
    }
}

/// What is known of a step once it is its turn. One with no request is refused.
pub type Turn<T> = (T, Option<Request>);

/// The steps that had their turn. Each has the place of its result, unless it was refused.
type Turns<T> = Vec<(T, Option<usize>)>;

pub struct Row<'a> {
    /// The results of the steps before it.
    pub earlier: &'a [Option<&'a Json>],
    pub total: usize,
    pub max_calls: usize,
    pub manner: Manner,
}

impl Row<'_> {
    pub fn prepare<T>(
        &self,
        (server, session): (&Server, &Session),
        turn: &dyn for<'r> Fn(usize, Results<'r>) -> Turn<T>,
    ) -> Result<(Turns<T>, Prepared)> {
        let (first, turns) = (self.earlier.len(), RefCell::new(Turns::<T>::new()));
        let next = |results: &[Result<Json>]| {
            let mut turns = turns.borrow_mut();
            if results.is_empty() {
                turns.clear();
            }
            while first + turns.len() < self.total && results.len() < self.max_calls {
                let places: Vec<_> = turns.iter().map(|(_, place)| *place).collect();
                let own = places.iter().map(|place| results.get((*place)?)?.as_ref().ok());
                let known: Vec<Option<&Json>> = self.earlier.iter().copied().chain(own).collect();
                let (step, request) = turn(known.len(), &|step| *known.get(step)?);
                turns.push((step, request.as_ref().map(|_| results.len())));
                if request.is_some() || !self.manner.goes_on {
                    return request;
                }
            }
            None
        };
        let prepared = server.host.prepare(session, self.manner, &next)?;
        let has_run = |(_, place): &(T, Option<usize>)| place.is_none_or(|place| place < prepared.results.len());
        Ok((turns.into_inner().into_iter().take_while(has_run).collect(), prepared))
    }
}
