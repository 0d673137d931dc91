//! `unity_game record`

use scenewright_files::{Error, Result};
use scenewright_game::{ACTIONS, Answer, GameOperation, Play};
use scenewright_ops::{Effect, Info, Unplanned, page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::driver::Driver;
use crate::recorder;

const MAX_WARNINGS: usize = 10;

/// Records the actions of all this project's clients as a scenario. Each `wait` that succeeds meanwhile becomes an
/// assertion, so end with one on what must be true. `save_scenario` then puts it in a file, and `run` replays it. A replay
/// begins by loading the scene that was active at the start, so start with `restart` or in a fresh scene.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// `start` a new recording, `stop` it, or `show` its steps so far.
    action: Action,
    /// With `start`: load the active scene afresh first. That is an action on the game.
    #[serde(default)]
    restart: bool,
    /// The most steps to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

#[derive(PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Start,
    Stop,
    Show,
}

impl GameOperation for Record {
    const INFO: Info = crate::info(
        "record",
        Effect::Act,
        "Record actions and waits as a scenario with assertions",
        r#"{"action": "start", "restart": true}"#,
    );
    // Only `restart` touches the game.
    const UNPLANNED: Option<Unplanned> = None;

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        match self.action {
            Action::Start => {
                let scene = Driver::active_scene(play)?;
                if self.restart {
                    play.expect_allowed(ACTIONS)?;
                    let scene = scene.as_deref().ok_or_else(|| Error::invalid("The active scene was never saved."))?;
                    for step in Driver::restart(scene) {
                        let answer = play.call(&step.op, step.args.into())?;
                        if answer.is_negative {
                            return Ok(answer);
                        }
                    }
                }
                recorder::start(&play.folder, scene)?;
            }
            _ if self.restart => return Err(Error::invalid("`restart` goes with the action `start`.")),
            Action::Stop => recorder::stop(&play.folder)?,
            Action::Show => {}
        }
        let mut recording = recorder::read(&play.folder)?;
        let steps = page(&recording.scenario.steps, self.limit, self.cursor.as_deref(), |step| Ok(json!(step)))?;
        let mut answer = steps.into_json("steps");
        recording.warnings.truncate(MAX_WARNINGS);
        (answer["recording"], answer["scene"]) = (recording.is_running.into(), recording.scenario.scene.into());
        answer["warnings"] = recording.warnings.into();
        Ok(answer.into())
    }
}
