//! `unity_game explore`

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use fastrand::Rng;
use scenewright_files::{Code, Error, Result};
use scenewright_game::{Answer, GameOperation, Play};
use scenewright_ops::{Effect, Info};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::driver::{Driver, items, screenshot};
use crate::monkey::Monkey;
use crate::replay::replay;
use crate::{Failure, Scenario, Step};

const MAX_ACTIONS: usize = 5_000;
const MAX_SECONDS: u64 = 3_600;
/// With nothing to do for this long, the game is taken to be over.
const IDLE: Duration = Duration::from_secs(2);
const IDLE_LOOK: Duration = Duration::from_millis(100);
/// For an error that comes some frames after its cause.
const AFTERMATH_SECONDS: f64 = 0.25;
const SHRINKING: Duration = Duration::from_secs(15);
/// While shrinking, a target that is absent is most likely absent for good.
const HASTY_SECONDS: f64 = 0.2;

/// Loads the active scene afresh and takes random actions, until the game logs an error or stops answering. Then it gives
/// a `scenario` that leads there, which it has shortened and replayed: `repeats` says whether the error came again. The
/// same seed takes the same actions in a game that offers the same. It presses whatever it can reach, so name in `avoid`
/// what buys, deletes or quits.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Explore {
    /// By default a random one, which the answer gives.
    seed: Option<u32>,
    /// The most actions. 100 by default.
    actions: Option<usize>,
    /// The most seconds to search for. 30 by default. Shortening a scenario takes up to about 15 more.
    seconds: Option<u64>,
    /// The scene to start from. By default the active one.
    scene: Option<String>,
    /// Objects whose path or text holds one of these are left alone.
    #[serde(default)]
    avoid: Vec<String>,
    /// Keys that it may also hold, such as `w` or `space`.
    #[serde(default)]
    keys: Vec<String>,
    /// Errors that hold one of these are known, and do not end the search.
    #[serde(default)]
    allow_errors: Vec<String>,
}

#[derive(Default)]
struct Trail {
    /// Since the scene was last loaded.
    steps: Vec<Step>,
    taken: usize,
    missed: usize,
    touched: BTreeSet<String>,
}

impl GameOperation for Explore {
    const INFO: Info = crate::info(
        "explore",
        Effect::Act,
        "Take seeded random actions, and report an error with a scenario that repeats it",
        r#"{"seed": 7, "actions": 200, "avoid": ["Quit"]}"#,
    );

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let (actions, seconds) = (self.actions.unwrap_or(100), self.seconds.unwrap_or(30));
        if !(1..=MAX_ACTIONS).contains(&actions) || !(1..=MAX_SECONDS).contains(&seconds) {
            let message = format!("`actions` is from 1 to {MAX_ACTIONS}, and `seconds` from 1 to {MAX_SECONDS}.");
            return Err(Error::invalid(message));
        } else if self.avoid.iter().chain(&self.allow_errors).any(|text| text.trim().is_empty()) {
            return Err(Error::invalid("Empty text in `avoid` or `allow_errors` would match everything."));
        }
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..1_000_000));
        let scene = match &self.scene {
            Some(scene) => Some(scene.clone()),
            None => Driver::active_scene(play)?,
        };
        if !self.keys.is_empty() {
            // A key that cannot be pressed is refused now, and not passed over each time.
            play.call("input", json!({"keys": self.keys, "frames": 1}))?;
        }
        let monkey = Monkey { random: Rng::with_seed(seed.into()), avoid: &self.avoid, keys: &self.keys };
        let (mut driver, mut trail) = (Driver::new(play, &self.allow_errors)?, Trail::default());
        let ended =
            trail.walk(&mut driver, monkey, scene.as_deref(), actions, Instant::now() + Duration::from_secs(seconds));
        let mut json = json!({"status": "done", "seed": seed, "actions": trail.taken, "missed": trail.missed, "objects": trail.touched.len()});
        let failure = match ended {
            Err(failure) if trail.taken == 0 && failure.errors.is_empty() && failure.code != Code::Unknown => {
                return Err(Error::new(failure.code, failure.message));
            }
            Err(_) if play.interrupt.check().is_err() => {
                return Ok(Answer::from(json).failed(&Error::new(Code::NotDone, "The search was cut short.")));
            }
            Err(failure) => failure,
            Ok(()) => return Ok(json.into()),
        };
        let images = screenshot(play).into_iter().collect();
        trail.steps.push(Step { pause: Some(AFTERMATH_SECONDS), ..Step::new("state", Json::Null) });
        let note = Some(format!("Found by explore with seed {seed}. {}", failure.message));
        let mut scenario = Scenario { note, scene, allow_errors: self.allow_errors, steps: trail.steps };
        // Without an error to compare, a replay would only end or freeze the game again.
        let repeats = (!failure.errors.is_empty()).then(|| shrink(play, &mut scenario, &failure));
        (json["status"], json["failure"]) = ("failed".into(), json!(failure));
        (json["repeats"], json["scenario"]) = (repeats.into(), scenario.json());
        Ok(Answer { json, images, is_negative: true })
    }
}

impl Trail {
    fn walk(
        &mut self,
        driver: &mut Driver<'_, '_>,
        mut monkey: Monkey<'_>,
        scene: Option<&str>,
        actions: usize,
        deadline: Instant,
    ) -> Result<(), Failure> {
        let restart = |driver: &mut Driver<'_, '_>| {
            scene.into_iter().flat_map(Driver::restart).try_for_each(|step| driver.perform(&step).map(drop))
        };
        restart(driver)?;
        let (mut acted, mut missed) = (Instant::now(), None);
        while self.taken < actions && Instant::now() < deadline {
            driver.play.interrupt.check()?;
            (driver.play.progress)(self.taken, actions, "Exploring");
            let offered = driver.perform(&Step::new("actions", json!({"limit": usize::MAX})))?;
            match monkey.choose(items(&offered["actions"])) {
                Some(step) => match self.take(driver, step)? {
                    Ok(()) => acted = Instant::now(),
                    Err(miss) => (missed, self.missed) = (Some(miss), self.missed + 1),
                },
                None => driver.pause(IDLE_LOOK)?,
            }
            if acted.elapsed() > IDLE {
                if self.steps.is_empty() || scene.is_none() {
                    break;
                }
                self.steps.clear();
                restart(driver)?;
                acted = Instant::now();
            }
        }
        driver.pause(Duration::from_secs_f64(AFTERMATH_SECONDS))?;
        driver.expect_no_errors(&[])?;
        let nothing = || Failure::new(Code::NotFound, "The game offers no action, so nothing was explored.".into());
        if self.taken == 0 { Err(missed.unwrap_or_else(nothing)) } else { Ok(()) }
    }

    /// The inner `Err` is a target that went or was covered since it was listed, which is no fault of the game's.
    fn take(&mut self, driver: &mut Driver<'_, '_>, step: Step) -> Result<Result<(), Failure>, Failure> {
        let performed = match driver.perform(&with_timeout(&step, 0.0)) {
            Err(miss) if miss.errors.is_empty() && miss.code != Code::Unknown => return Ok(Err(miss)),
            performed => performed,
        };
        self.touched.extend(step.args.get("path").and_then(Json::as_str).map(str::to_owned));
        self.steps.push(step);
        self.taken += 1;
        performed.map(|_| Ok(()))
    }
}

fn with_timeout(step: &Step, seconds: f64) -> Step {
    let mut step = step.clone();
    if step.args.contains_key("path") {
        step.args.insert("timeout".into(), seconds.into());
    }
    step
}

/// Drops ever smaller runs of steps while the same error comes. Returns whether it came at all.
fn shrink(play: &mut Play<'_>, scenario: &mut Scenario, found: &Failure) -> bool {
    // Numbers in a message are often ids, times or counts.
    let gist = |failure: &Failure| failure.message.replace(|c: char| c.is_ascii_digit(), "");
    let mut repeats =
        |scenario: &Scenario| replay(play, scenario).ok().flatten().is_some_and(|again| gist(&again) == gist(found));
    if !repeats(scenario) {
        return false;
    } else if scenario.scene.is_none() {
        return true;
    }
    let (deadline, mut length) = (Instant::now() + SHRINKING, scenario.steps.len() / 2);
    let whole = scenario.steps.clone();
    while length > 0 && Instant::now() < deadline {
        let mut start = 0;
        // The last step is the pause for the aftermath.
        while start + 1 < scenario.steps.len() && Instant::now() < deadline {
            let mut shorter = scenario.steps.clone();
            shorter.drain(start..(start + length).min(shorter.len() - 1));
            let steps = shorter.iter().map(|step| with_timeout(step, HASTY_SECONDS)).collect();
            if repeats(&Scenario { steps, ..scenario.clone() }) {
                scenario.steps = shorter;
            } else {
                start += length;
            }
        }
        length = length.min(scenario.steps.len()) / 2;
    }
    if !repeats(scenario) {
        scenario.steps = whole;
    }
    true
}
