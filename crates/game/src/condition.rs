//! What a wait waits for, and whether one frame meets it.

use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::selector::{Matcher, Selector};
use crate::verdict::Need;
use crate::world::{World, cut_at};
use crate::{Answer, Game};

/// An object's own facts, which `member` names when there is no `component`.
const OWN: [&str; 4] = ["text", "value", "texture", "position"];
/// Unity's numbers are single floats, in which 0.1 is not quite 0.1.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Until {
    #[default]
    Appears,
    Gone,
    Usable,
}

#[derive(Deserialize, JsonSchema)]
pub struct Condition {
    #[serde(flatten)]
    selector: Selector,
    /// `appears` (default): a match is active. `gone`: none is. `usable`: one is enabled, and a pointer can reach it.
    until: Option<Until>,
    /// Exactly this many objects must match.
    count: Option<usize>,
    /// The class whose `member` is compared. Default: any of the object's.
    component: Option<String>,
    /// What is compared: a field or property, such as `score` or `velocity.y`, or the object's `text`, `value`, `texture` or
    /// `position`. Default: its value if it has one, else its text.
    member: Option<String>,
    /// It must be this. A number also equals its text, and a map need only name the keys that matter.
    equals: Option<Json>,
    /// It must be anything but this.
    not_equals: Option<Json>,
    /// Its text, or its list, must contain this.
    contains: Option<Json>,
    /// The least that its number may be.
    at_least: Option<f64>,
    /// The most that its number may be.
    at_most: Option<f64>,
}

pub struct Test {
    condition: Condition,
    matcher: Matcher,
    /// The member, and the keys and indexes within it.
    trail: Vec<String>,
}

impl Condition {
    pub const KEYS: [&str; 9] =
        ["until", "count", "component", "member", "equals", "not_equals", "contains", "at_least", "at_most"];

    pub fn compile(self) -> Result<Test> {
        let parts = self.member.iter().flat_map(|member| member.split(['.', '[', ']']));
        let trail: Vec<_> = parts.map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect();
        let problem = match (self.comparisons().is_empty(), trail.is_empty(), &self.component) {
            (_, true, Some(_)) => Some("`component` needs a `member` to compare."),
            (true, false, _) => Some("`member` needs `equals`, `not_equals`, `contains`, `at_least` or `at_most`."),
            _ if self.until == Some(Until::Gone) && self.count.is_some() => Some("`gone` takes no `count`."),
            _ => None,
        };
        problem.map_or(Ok(()), |problem| Err(Error::invalid(problem)))?;
        Ok(Test { matcher: self.selector.clone().required()?, condition: self, trail })
    }

    fn comparisons(&self) -> Vec<String> {
        let values = [("is", &self.equals), ("is not", &self.not_equals), ("contains", &self.contains)];
        let values = values.into_iter().filter_map(|(verb, value)| Some(format!("{verb} {}", shown(value.as_ref()?))));
        let bounds = [("at least", self.at_least), ("at most", self.at_most)];
        values.chain(bounds.into_iter().filter_map(|(side, bound)| Some(format!("is {side} {}", bound?)))).collect()
    }

    fn accepts(&self, value: &Json) -> bool {
        let contains = |part: &Json| match (value, part) {
            (Json::Array(items), _) => items.iter().any(|item| is_equal(item, part)),
            (Json::String(text), Json::String(part)) => text.contains(part),
            (Json::String(text), other) => text.contains(&other.to_string()),
            _ => false,
        };
        let is_ordered =
            |low: Option<f64>, high: Option<f64>| low.zip(high).is_some_and(|(a, b)| a <= b || is_near(a, b));
        self.equals.as_ref().is_none_or(|wanted| is_equal(value, wanted))
            && self.not_equals.as_ref().is_none_or(|unwanted| !is_equal(value, unwanted))
            && self.contains.as_ref().is_none_or(contains)
            && (self.at_least.is_none() || is_ordered(self.at_least, number(value)))
            && (self.at_most.is_none() || is_ordered(number(value), self.at_most))
    }
}

impl Test {
    /// Negative if the time runs out.
    pub fn wait(&self, game: &mut Game, started: Instant, limit: Duration) -> Result<Answer> {
        let watched = game.watch(&self.query(), limit.saturating_sub(started.elapsed()), |world| self.is_met(world))?;
        let world = &watched.world;
        let mut answer = Answer::from(json!({"status": "done", "frame": world.frame}));
        if let Some(&at) = self.passing(world).first().or(self.matcher.matches(world).first()) {
            answer.json["object"] = world.describe(at);
            if let (true, Ok(value)) = (self.compares(), self.value(world, at)) {
                answer.json["value"] = value;
            }
        }
        if watched.is_met {
            return Ok(answer);
        }
        let mut error = self.shortfall(game, world);
        if !limit.is_zero() {
            error.message = format!("The wait timed out after {limit:?}. {}", error.message);
        }
        if let Some(stall) = watched.stall {
            (error.message, error.next_step) =
                (format!("{} {}", error.message, stall.message), stall.next_step.clone());
        }
        error.code = Code::NotDone;
        Ok(answer.failed(&error))
    }

    fn compares(&self) -> bool {
        !self.condition.comparisons().is_empty()
    }

    /// Which of the object's own facts is compared: empty for the default, and `None` for a component's member.
    fn own(&self) -> Option<&str> {
        let first = self.trail.first().map_or("", String::as_str);
        (self.condition.component.is_none() && (first.is_empty() || OWN.contains(&first))).then_some(first)
    }

    fn query(&self) -> Json {
        let mut query = self.matcher.query(self.compares() && matches!(self.own(), Some("" | "text")));
        query["probe"] = (self.condition.until == Some(Until::Usable)).into();
        match self.own() {
            Some(own) => query["position"] = (own == "position").into(),
            None => query["read"] = json!({"component": self.condition.component, "members": self.trail[..1]}),
        }
        query
    }

    fn is_met(&self, world: &World) -> bool {
        let passing = self.passing(world).len();
        match (self.condition.until, self.condition.count) {
            (_, Some(count)) if count > 0 => passing == count,
            // A value that cannot be read proves nothing about its object.
            (Some(Until::Gone), _) | (_, Some(_)) => passing == 0 && self.unreadable(world).is_none(),
            _ => passing > 0,
        }
    }

    fn unreadable(&self, world: &World) -> Option<usize> {
        self.matcher.matches(world).into_iter().find(|at| self.compares() && self.value(world, *at).is_err())
    }

    fn passing(&self, world: &World) -> Vec<usize> {
        self.matcher.matches(world).into_iter().filter(|at| self.flaw(world, *at).is_none()).collect()
    }

    /// Why a match does not count.
    fn flaw(&self, world: &World, at: usize) -> Option<String> {
        let path = &world.paths[at];
        let need = if self.condition.until == Some(Until::Usable) { Need::Click } else { Need::Nothing };
        if let Some(problem) = need.problem(&world.objects[at], world.screen) {
            return Some(format!("{path} {problem}."));
        }
        match self.compares().then(|| self.value(world, at))? {
            Ok(value) if self.condition.accepts(&value) => None,
            Ok(value) => {
                let member = self.condition.member.as_ref().map(|member| format!("`{member}` of ")).unwrap_or_default();
                let wanted = self.condition.comparisons().join(" and ");
                Some(format!("{member}{path} is {}. Wanted: it {wanted}.", shown(&value)))
            }
            Err(problem) => Some(format!("{path} {problem}.")),
        }
    }

    /// The error reads on from the object's path.
    fn value(&self, world: &World, at: usize) -> Result<Json, String> {
        let object = &world.objects[at];
        let whole = match self.own() {
            Some("") if !object.value().is_null() => object.value().clone(),
            Some("" | "text") => world.text(at).ok_or("has no text")?.into(),
            Some("value") if object.value().is_null() => return Err("has no value".into()),
            Some("value") => object.value().clone(),
            Some("texture") => object.texture.as_deref().unwrap_or_default().into(),
            Some(_) => object.position.clone(),
            None => {
                let member = &self.trail[0];
                let found = |part: &str| object.components.iter().find_map(|component| component[part].get(member));
                match (found("values"), found("errors"), &self.condition.component) {
                    (Some(value), ..) => value.clone(),
                    (None, Some(thrown), _) => {
                        return Err(format!("has a getter `{member}` that threw {}", shown(thrown)));
                    }
                    (None, None, Some(class)) if object.components.is_empty() => return Err(format!("has no {class}")),
                    _ => return Err(format!("has no member `{member}`")),
                }
            }
        };
        let inner = self.trail.iter().skip(1).try_fold(&whole, |value, key| {
            let index = key.parse().ok().or_else(|| ["x", "y", "z", "w"].iter().position(|axis| axis == key));
            value.get(key).or_else(|| value.get(index?)).ok_or_else(|| format!("has no `{key}` in {}", shown(value)))
        });
        inner.cloned()
    }

    fn shortfall(&self, game: &mut Game, world: &World) -> Error {
        let (matches, passing) = (self.matcher.matches(world), self.passing(world));
        let flaw = self.unreadable(world).iter().chain(&matches).find_map(|at| self.flaw(world, *at));
        Error::not_found(match (self.condition.count, passing.first(), flaw) {
            (Some(count), ..) if count != passing.len() => {
                format!("The count of objects {} is {}, and not {count}.", self.matcher.wording(), passing.len())
            }
            (_, Some(at), _) => format!("{} is still there.", world.paths[*at]),
            (_, None, Some(flaw)) => flaw,
            (_, None, None) => {
                let all = game.look(&json!({"inactive": true}), 0);
                return self.matcher.not_found(all.as_ref().unwrap_or(world));
            }
        })
    }
}

fn number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

/// Whole numbers are exact, however large.
fn is_near(one: f64, other: f64) -> bool {
    let is_whole = one.fract() == 0.0 && other.fract() == 0.0;
    one == other || (!is_whole && (one - other).abs() <= TOLERANCE * one.abs().max(other.abs()).max(1.0))
}

fn is_equal(actual: &Json, wanted: &Json) -> bool {
    match (actual, wanted) {
        (Json::String(actual), Json::String(wanted)) => actual == wanted,
        (Json::Object(actual), Json::Object(wanted)) => {
            wanted.iter().all(|(key, wanted)| actual.get(key).is_some_and(|actual| is_equal(actual, wanted)))
        }
        (Json::Object(actual), Json::Array(_)) => is_equal(&actual.values().cloned().collect(), wanted),
        (Json::Array(actual), Json::Array(wanted)) => {
            actual.len() == wanted.len() && actual.iter().zip(wanted).all(|(actual, wanted)| is_equal(actual, wanted))
        }
        (Json::Bool(flag), Json::String(text)) | (Json::String(text), Json::Bool(flag)) => flag.to_string() == *text,
        _ => number(actual).zip(number(wanted)).map_or(actual == wanted, |(actual, wanted)| is_near(actual, wanted)),
    }
}

fn shown(value: &Json) -> String {
    cut_at(&value.to_string(), 200)
}
