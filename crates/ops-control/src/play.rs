//! `unity_editor play`, `pause` and `stop`

use std::time::Duration;

use scenewright_editor::play::{self, Preflight};
use scenewright_files::{Code, Error, Result};
use scenewright_link::Editor;
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::Info;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::send::ErrorWatch;
use crate::{info, refresh};

const MAX_SECONDS: f64 = 600.0;
const LOST_AT_STOP: &str = "Every change made to the scenes' objects during play. Changes to assets stay.";

/// Enters play mode, which runs the project's code. It is done only when the editor says that it plays and the frame
/// count has advanced. `new_errors` has what the console gained meanwhile; such errors do not fail the step.
/// Scripts that changed on disk are compiled first. It is refused while the last compile has errors.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Play {
    /// How long to let the game run before the result is given, up to 600.
    seconds: Option<f64>,
    /// Leave play mode at the end, even if the step fails.
    #[serde(default)]
    stop: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Playing {
    preflight: Preflight,
    seconds: f64,
    stop: bool,
}

impl EditorOperation for Play {
    const INFO: Info = Info {
        op: "play",
        summary: "Enter play mode, and prove that frames advance",
        example: r#"{"seconds": 3, "stop": true}"#,
        upstream: &["manage_editor.play"],
        ..info::edit("unity_editor")
    };
    type Task = Playing;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Playing> {
        step.works_with_own_package();
        let (seconds, stop) = (self.seconds.unwrap_or_default(), self.stop);
        if !(0.0..=MAX_SECONDS).contains(&seconds) {
            return Err(Error::invalid(format!("`seconds` must be from 0 to {MAX_SECONDS}, not {seconds}."))
                .next_step("For a longer run, play without `stop` and stop in a later plan."));
        }
        let editor = step.editor()?;
        let outlook = step.outlook()?.clone();
        if outlook.situation.testing {
            return Err(Error::new(Code::EditorBusy, "The editor is running tests.").next_step("Play when they end."));
        }
        let preflight = Preflight::plan(step, &editor, outlook.has_compiled)?;
        step.does(match outlook.situation.playing {
            true => "Stay in play mode, and count frames. The project's code runs.",
            false => "Enter play mode, and count frames. The project's code runs.",
        });
        if seconds > 0.0 {
            step.does(format!("Let the game run for {seconds} s."));
        }
        if stop {
            step.does("Then stop.");
            step.loses(LOST_AT_STOP);
        }
        let outlook = step.outlook()?;
        outlook.has_compiled |= preflight.compiles;
        outlook.situation.playing = !stop;
        Ok(Playing { preflight, seconds, stop })
    }
}

impl Task for Playing {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let editor = run.editor()?;
        if let Some(compiled) = self.preflight.perform(&editor)? {
            refresh::record(run, &compiled)?;
        }
        let errors = ErrorWatch::start(&editor);
        run.progress("Entering play mode");
        let entered = play::enter(&editor);
        let frames = entered.clone().and_then(|_| self.watch(run, &editor));
        let new_errors = errors.news(run, &editor);
        if entered == Ok(true) && new_errors["as_before"].as_u64().is_some_and(|old| old > 0) {
            run.notes("The console also has errors that it had before. With Clear on Play on, those happened again.");
        }
        let stopped = (self.stop && entered.is_ok()).then(|| leave(run, &editor)).transpose();
        run.findings = json!({"new_errors": new_errors});
        let (frames, has_ended) = frames?;
        stopped?;
        let mut result = json!({"playing": !self.stop && !has_ended, "frames": frames, "new_errors": new_errors});
        if has_ended {
            result["ended_early"] = true.into();
        }
        Ok(result)
    }
}

impl Playing {
    /// The frames that were seen to pass, and whether the game ended by itself.
    fn watch(&self, run: &mut Run<'_>, editor: &Editor) -> Result<(i64, bool)> {
        run.measured("Play mode", "get_editor_state", "playing");
        let (first, second) = play::frames_advance(editor)?;
        let mut last = Some(second);
        if self.seconds > 0.0 {
            run.progress("Playing");
            last = play::run_for(editor, Duration::from_secs_f64(self.seconds))?;
        }
        if last.is_none() {
            run.notes(format!("Play ended before {} s had passed: the game or a person stopped it.", self.seconds));
        } else if self.seconds > 0.0 && editor.state().is_ok_and(|state| state.paused) {
            run.notes("The game was paused before the time had passed, perhaps by the console's Error Pause.");
        }
        let end = last.unwrap_or(second).max(second);
        run.measured("The frame count", "Time.frameCount", json!({"from": first, "to": end}));
        Ok((end - first, last.is_none()))
    }
}

fn leave(run: &mut Run<'_>, editor: &Editor) -> Result<bool> {
    run.progress("Leaving play mode");
    let was_playing = play::stop(editor)?;
    run.measured("Play mode at the end", "get_editor_state", "stopped");
    Ok(was_playing)
}

/// Leaves play mode. Unity puts the scenes back as they were before play.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stop {}

impl EditorOperation for Stop {
    const INFO: Info = Info {
        op: "stop",
        summary: "Leave play mode",
        upstream: &["manage_editor.stop"],
        ..info::edit("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.works_with_own_package();
        if std::mem::take(&mut step.outlook()?.situation.playing) {
            step.does("Leave play mode.");
            step.loses(LOST_AT_STOP);
        } else {
            step.does("Stay out of play mode, as the editor is not playing.");
        }
        Ok(self)
    }
}

impl Task for Stop {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let editor = run.editor()?;
        Ok(json!({"playing": false, "was_playing": leave(run, &editor)?}))
    }
}

/// Pauses or resumes the game. If it is in that state already, nothing is sent.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pause {
    /// False resumes. True by default.
    paused: Option<bool>,
}

impl EditorOperation for Pause {
    const INFO: Info = Info {
        op: "pause",
        summary: "Pause or resume the game",
        example: r#"{"paused": true}"#,
        upstream: &["manage_editor.pause"],
        ..info::edit("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.works_with_own_package();
        if !step.outlook()?.situation.playing {
            return Err(Error::invalid("The editor is not playing, so there is nothing to pause or resume.")
                .next_step("Put `unity_editor play` before this step."));
        }
        step.does(if self.paused == Some(false) { "Resume the game." } else { "Pause the game." });
        Ok(self)
    }
}

impl Task for Pause {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let paused = self.paused.unwrap_or(true);
        let changed = play::set_paused(&run.editor()?, paused)?;
        run.measured("Paused", "get_editor_state", paused);
        Ok(json!({"paused": paused, "changed": changed}))
    }
}
