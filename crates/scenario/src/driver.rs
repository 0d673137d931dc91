//! The game as a replay or a monkey sees it: steps in, and the errors that it logs out.

use std::thread;
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use scenewright_game::{self as game, Answer, Play, Row};
use scenewright_ops::Image;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::expectation::mismatch;
use crate::{Failure, Step};

/// A replay has none of the thinking time in which a target came into view.
const TARGET_SECONDS: u32 = 5;
const MAX_SHOWN_ERRORS: usize = 5;
const LOOK_FOR_INTERRUPT: Duration = Duration::from_millis(100);
const NO_STEPS: [&str; 2] = ["games", "choose"];

pub struct Driver<'a, 'p> {
    pub play: &'a mut Play<'p>,
    allowed: &'a [String],
    /// The number of the last log entry that was looked at.
    seen: u64,
}

/// Needs no game.
pub fn check(op: &str, args: &Json) -> Result<()> {
    if NO_STEPS.contains(&op) {
        return Err(Error::invalid(format!("`{op}` cannot be a step.")).next_step("Choose the game for the whole run."));
    }
    custom(op).map_or_else(|| game::check(op, args), |row| row.check(args))
}

fn custom(op: &str) -> Option<&'static Row> {
    scenewright_custom_tools::OPERATIONS.iter().find(|row| row.info.op == op)
}

impl<'a, 'p> Driver<'a, 'p> {
    /// What the game logged before this does not count.
    pub fn new(play: &'a mut Play<'p>, allowed: &'a [String]) -> Result<Self> {
        let mut driver = Self { play, allowed, seen: 0 };
        driver.logged()?;
        Ok(driver)
    }

    pub fn active_scene(play: &mut Play<'_>) -> Result<Option<String>> {
        let state = play.call("state", json!({}))?.json;
        let active = items(&state["scenes"]).iter().find(|scene| scene["active"] == true);
        Ok(active.and_then(|scene| scene["name"].as_str()).filter(|name| !name.is_empty()).map(str::to_owned))
    }

    /// The steps that put a game where a launch would, but for what it keeps between scenes.
    pub fn restart(scene: &str) -> [Step; 2] {
        [Step::new("time", json!({"paused": false, "scale": 1})), Step::new("load_scene", json!({"name": scene}))]
    }

    /// The game runs on meanwhile. An `Err` is the caller's interrupt.
    pub fn pause(&self, length: Duration) -> Result<()> {
        let end = Instant::now() + length;
        while let (Ok(()), Some(left)) = (self.play.interrupt.check(), end.checked_duration_since(Instant::now())) {
            thread::sleep(left.min(LOOK_FOR_INTERRUPT));
        }
        self.play.interrupt.check()
    }

    /// With its pause and its expectation, and patient for its target.
    pub fn replay(&mut self, step: &Step) -> Result<(), Failure> {
        self.pause(Duration::from_secs_f64(step.pause.unwrap_or_default()))?;
        let mut patient = step.clone();
        patient.args.entry("timeout").or_insert(TARGET_SECONDS.into());
        let takes_timeout = game::is_action(&step.op) && game::check(&step.op, &patient.args.clone().into()).is_ok();
        let answer = self.perform(if takes_timeout { &patient } else { step })?;
        match step.expect.clone().and_then(|expected| mismatch(&expected.into(), &answer)) {
            Some(difference) => Err(Failure::new(Code::NotDone, difference)),
            None => Ok(()),
        }
    }

    /// An error that the game logged is likelier the cause than the step's own failure, so it comes first.
    pub fn perform(&mut self, step: &Step) -> Result<Json, Failure> {
        let answer = self.call(&step.op, step.args.clone().into());
        self.expect_no_errors(answer.as_ref().map_or(&[], |answer| items(&answer.json["errors"])))?;
        let Answer { json, is_negative, .. } = answer?;
        if is_negative {
            let unworded = || Error::new(Code::NotDone, format!("It failed: {:.300}", json.to_string()));
            let failure = Failure::from(Error::deserialize(&json["error"]).unwrap_or_else(|_| unworded()));
            let thrown = json.get("stack").map(|stack| json!({"message": json["error"]["message"], "stack": stack}));
            return Err(Failure { errors: thrown.into_iter().collect(), ..failure });
        }
        Ok(json)
    }

    /// `reported` are an action's own, which a flood may have pushed out of the log.
    pub fn expect_no_errors(&mut self, reported: &[Json]) -> Result<(), Failure> {
        let logged = self.logged();
        let all = logged.as_deref().ok().filter(|logged| !logged.is_empty()).unwrap_or(reported).iter();
        let message = |entry: &Json| entry["message"].as_str().unwrap_or_default().to_owned();
        let is_allowed = |entry: &&Json| self.allowed.iter().any(|allowed| message(entry).contains(allowed));
        let errors: Vec<_> = all.filter(|entry| !is_allowed(entry)).take(MAX_SHOWN_ERRORS).cloned().collect();
        match errors.first().map(message) {
            Some(first) => Err(Failure {
                errors,
                ..Failure::new(Code::NotDone, format!("The game logged an error: {first:.500}"))
            }),
            None => Ok(logged.map(drop)?),
        }
    }

    fn call(&mut self, op: &str, args: Json) -> Result<Answer> {
        match custom(op) {
            Some(row) => row.run(args, self.play),
            None => self.play.call(op, args),
        }
    }

    fn logged(&mut self) -> Result<Vec<Json>> {
        let log = self.play.call("log", json!({"after": self.seen, "level": "error", "limit": 1000}))?.json;
        self.seen = log["last"].as_u64().unwrap_or(self.seen);
        Ok(items(&log["entries"]).to_vec())
    }
}

pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// `None` if the game is past giving one.
pub fn screenshot(play: &mut Play<'_>) -> Option<Image> {
    play.call("screenshot", json!({"format": "png"})).ok()?.images.pop()
}
