//! Waiting, the game's clock, and starting over.

use std::time::{Duration, Instant};

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Info};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::seconds;
use crate::condition::Condition;
use crate::operation::info;
use crate::perform::LIMIT;
use crate::{Answer, GameOperation, Play};

pub const MAX_FRAMES: u32 = 18_000;

/// Waits until an object appears, goes, can be used or has a value. Every frame is judged, so a state that lasts one frame
/// is seen. It also waits for a game that is still starting. When the time runs out it fails, and says what was last seen.
#[derive(Deserialize, JsonSchema)]
pub struct Wait {
    #[serde(flatten)]
    pub(super) condition: Condition,
    /// In seconds, 300 at most. 0 judges the present frame alone. Default: 5.
    timeout: Option<f64>,
}

impl Wait {
    pub(super) fn limit(&self) -> Result<Duration> {
        seconds("`timeout`", self.timeout.unwrap_or(5.0))
    }
}

impl GameOperation for Wait {
    const INFO: Info = info(
        "wait",
        Effect::Read,
        "Wait until an object of the running game appears, goes or has a value",
        r#"{"name": "Player", "member": "coins", "at_least": 3}"#,
    );

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let (limit, test, started) = (self.limit()?, self.condition.compile()?, Instant::now());
        let game = play.game_within(limit)?;
        test.wait(game, started, limit)
    }
}

/// Pauses, steps or scales the game's time. A pause is a time scale of 0, so the game still draws and answers, and menus
/// still work. It ends if the game loses its connection.
#[derive(Deserialize, JsonSchema)]
pub struct Time {
    /// The time scale, from 0 to 100.
    scale: Option<f64>,
    /// True pauses, and false resumes at the scale from before.
    paused: Option<bool>,
    /// Lets this many frames pass, and then pauses.
    step: Option<u32>,
}

impl GameOperation for Time {
    const INFO: Info = info("time", Effect::Act, "Pause, step or scale the running game's time", r#"{"step": 10}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let Self { scale, paused, step } = self;
        let problem: String = match (scale, paused, step) {
            (None, None, None) => "Give `scale`, `paused` or `step`. `unity_game state` reads the clock.".into(),
            (Some(scale), ..) if !(0.0..=100.0).contains(&scale) => "`scale` is from 0 to 100.".into(),
            (.., Some(step)) if !(1..=MAX_FRAMES).contains(&step) => {
                format!("`step` is from 1 to {MAX_FRAMES} frames.")
            }
            (_, Some(false), Some(_)) => "`step` ends in a pause, so `paused` cannot be false.".into(),
            _ => {
                let mut args = json!({"scale": scale, "paused": paused, "step": step});
                args.as_object_mut().into_iter().for_each(|args| args.retain(|_, value| !value.is_null()));
                let mut answer = play.game()?.perform("time", &args, LIMIT)?;
                if let Some(state) = answer.json.as_object_mut().filter(|_| !answer.is_negative) {
                    state.retain(|key, _| !["scenes", "screen", "devices", "operators"].contains(&key.as_str()));
                    state.entry("paused").or_insert(false.into());
                }
                return Ok(answer);
            }
        };
        Err(Error::invalid(problem))
    }
}

/// Loads a scene in place of those that are loaded, as to start over. Static fields and DontDestroyOnLoad stay as they are.
#[derive(Deserialize, JsonSchema)]
pub struct LoadScene {
    /// The name or path of a scene in the build.
    name: String,
}

impl GameOperation for LoadScene {
    const INFO: Info = info("load_scene", Effect::Act, "Load a scene in the running game", r#"{"name": "Main"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        play.game()?.perform("load_scene", &json!({"name": self.name.replace('\\', "/")}), LIMIT)
    }
}
