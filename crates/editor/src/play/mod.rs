//! Play mode, and the proof that it runs. The editor answers as soon as it has set a flag, so its word counts for
//! nothing here.

mod preflight;

use std::time::Duration;

use scenewright_files::{Code, Error, Result};
use scenewright_link::{Editor, Sent, State};
use serde_json::json;

pub use preflight::Preflight;

use crate::compile::wait::{self, is_busy};
use crate::{compile, pieces};

const REPLY_LIMIT: Duration = Duration::from_secs(60);
/// The editor is blocked while it loads the scene, and that time does not count.
const CHANGE_LIMIT: Duration = Duration::from_secs(20);
const FRAME_LIMIT: Duration = Duration::from_secs(10);

/// Returns once the editor says that it plays. `false` if it did before.
pub fn enter(editor: &Editor) -> Result<bool> {
    let entered = switch(editor, "play", "start playing", |state| state.playing);
    match entered {
        Err(error) if error.code == Code::NotDone => Err(compile::failure(&compile::errors(editor)?).unwrap_or(error)),
        entered => entered,
    }
}

/// `false` if it was not playing.
pub fn stop(editor: &Editor) -> Result<bool> {
    switch(editor, "stop", "stop playing", |state| !state.playing)
}

/// The editor's command is a toggle, so it is sent only if the state differs. `false` if it did not.
pub fn set_paused(editor: &Editor, paused: bool) -> Result<bool> {
    if !editor.state()?.playing {
        return Err(Error::new(Code::NotDone, "The editor is not playing, so there is nothing to pause or resume.")
            .next_step("Start with `unity_editor play`."));
    }
    switch(editor, "pause", if paused { "pause" } else { "resume" }, |state| state.paused == paused)
}

fn switch(editor: &Editor, action: &str, verb: &str, is_there: impl Fn(&State) -> bool) -> Result<bool> {
    let before = wait::until_ready(editor)?;
    if is_there(&before) {
        return Ok(false);
    }
    let lost = match editor.either().write("manage_editor", json!({"action": action}), REPLY_LIMIT)? {
        Sent::Answered(_) => None,
        Sent::Lost(error) => Some(error),
        Sent::Refused { error, .. } => return Err(error),
    };
    let mut last = before.clone();
    let arrived = wait::until(editor, CHANGE_LIMIT, |state| {
        last = state.clone();
        Ok((is_there(state) && !is_busy(state)).then_some(()))
    });
    let why = lost.map(|lost| format!(" {} The command was not sent again.", lost.message)).unwrap_or_default();
    match arrived {
        Ok(Some(())) => Ok(true),
        Ok(None) if action == "play" && last.reload_finished != before.reload_finished => Err(Error::new(
            Code::Unknown,
            format!("The editor reloaded and is not playing, so play may have ended at once.{why}"),
        )
        .next_step("Read the errors with `unity_editor console`.")),
        Ok(None) => Err(Error::new(Code::NotDone, format!("The editor did not {verb}.{why}"))
            .next_step("Read the errors with `unity_editor console`, and look for a dialog in Unity.")),
        Err(error) => Err(unseen(&format!("The editor was told to {verb}"), error)),
    }
}

/// Two readings of `Time.frameCount` in play mode, the second of them higher.
pub fn frames_advance(editor: &Editor) -> Result<(i64, i64)> {
    let mut first = None;
    let advanced = editor.poll(FRAME_LIMIT, || {
        let frame = frame(editor)?;
        let first = *first.get_or_insert(frame);
        Ok((frame > first).then_some((first, frame)))
    })?;
    if let Some(frames) = advanced {
        return Ok(frames);
    }
    // A slow first reading can use up the whole limit.
    let last = frame(editor)?;
    if let Some(first) = first.filter(|first| last > *first) {
        return Ok((first, last));
    }
    let state = editor.state()?;
    let next_step = if state.paused {
        "It is paused, perhaps by the console's Error Pause. Resume with `unity_editor pause` and `paused: false`."
    } else if state.whole["editor"]["is_focused"] == false {
        "Unity is in the background. Bring it to the front, or turn on Run In Background in the player settings."
    } else {
        "Read the errors with `unity_editor console`."
    };
    let message = format!("The editor is in play mode, but the game does not run: it stays at frame {last}.");
    Err(Error::new(Code::NotDone, message).next_step(next_step))
}

/// Lets the game run, and gives its frame at the end. `None` if play ended sooner.
pub fn run_for(editor: &Editor, time: Duration) -> Result<Option<i64>> {
    let ended = editor.poll(time, || Ok((!editor.state()?.playing).then_some(())));
    if ended.map_err(|error| unseen("The game was running", error))?.is_some() {
        return Ok(None);
    }
    let pulse = pieces::pulse(editor).map_err(|error| unseen("The game was running", error))?;
    Ok(pulse.playing.then_some(pulse.frame))
}

fn frame(editor: &Editor) -> Result<i64> {
    let pulse = pieces::pulse(editor).map_err(|error| unseen("The editor is in play mode", error))?;
    pulse.playing.then_some(pulse.frame).ok_or_else(|| {
        Error::new(Code::Unknown, "Play began, and ended before its frames could be counted.")
            .next_step("Read the errors with `unity_editor console`.")
    })
}

/// A failed reading after a command is not a failed command.
fn unseen(what: &str, mut error: Error) -> Error {
    error.message = format!("{what}, but what followed could not be measured. {}", error.message);
    error.code = Code::Unknown;
    error
}
