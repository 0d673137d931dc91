//! Play mode.

use scenewright_skills::{Call, Error, Result, extended, items};
use serde_json::{Value as Json, json};

pub const PLAY_CAPTURE: &str = "play_capture";

fn expect_playing(call: &Call, is_wanted: bool) -> Result<()> {
    match call.editor()?.is_some_and(|editor| editor.playing) {
        true if !is_wanted => Err(Error::invalid("Already in play mode.").next_step("`editor_stop` leaves it.")),
        false if is_wanted => Err(Error::invalid("Not in play mode.").next_step("`editor_play` enters it.")),
        _ => Ok(()),
    }
}

pub fn enter(call: &mut Call) -> Result<Json> {
    expect_playing(call, false)?;
    call.op("unity_editor", "play", json!({}))?;
    call.afterwards(|after, result| {
        let played = after.results.last().unwrap_or(&Json::Null);
        let seen = json!({"status": "completed", "frames": played["frames"], "errors": played["new_errors"]["errors"]});
        Ok(extended(result, seen))
    });
    Ok(json!({"success": true, "status": "accepted", "mode": "playing", "jobId": call.as_job("playmode")}))
}

pub fn stop(call: &mut Call) -> Result<Json> {
    expect_playing(call, true)?;
    call.op("unity_editor", "stop", json!({}))?;
    Ok(json!({"success": true, "mode": "stopped"}))
}

pub fn pause(call: &mut Call) -> Result<Json> {
    let paused = super::state(call)?["isPaused"] != true;
    call.op("unity_editor", "pause", json!({"paused": paused}))?;
    Ok(json!({"success": true, "paused": paused}))
}

pub fn capture(call: &mut Call) -> Result<Json> {
    expect_playing(call, false)?;
    let (seconds, most) = (call.args.count("durationSeconds"), call.args.count("maxErrors"));
    if !(1..=300).contains(&seconds) || !(1..=500).contains(&most) {
        return Err(Error::invalid("`durationSeconds` is from 1 to 300, and `maxErrors` from 1 to 500."));
    }
    let takes_picture = call.args.flag("captureScreenshot");
    call.op("unity_editor", "play", json!({"seconds": seconds, "stop": !takes_picture}))?;
    if takes_picture {
        let name = call.args.text("screenshotFilename").and_then(|typed| typed.rsplit(['/', '\\']).next());
        let name = name.map(|name| format!("{}.png", name.strip_suffix(".png").unwrap_or(name)));
        call.op(
            "unity_look",
            "screenshot",
            json!({"name": name, "folder": "Assets/Screenshots", "include_image": false}),
        )?;
        call.op("unity_editor", "stop", json!({}))?;
    }
    call.afterwards(move |after, result| {
        let played = after.results.iter().find(|step| step.get("frames").is_some()).unwrap_or(&Json::Null);
        // Null if the console could not be read, which is no sign of health.
        let total = played["new_errors"]["total"].as_u64();
        let row = |it: &Json| json!({"message": it["message"], "file": it["file"], "line": it["line"], "count": it["times"]});
        let errors: Vec<_> = items(&played["new_errors"]["errors"]).iter().take(most).map(row).collect();
        let listed: u64 = errors.iter().filter_map(|error| error["count"].as_u64()).sum();
        let summary = total.map_or("The console was not read.".into(), |total| format!("The game logged {total} errors."));
        let seen = json!({
            "status": "completed", "resultSummary": summary, "healthy": total.map(|total| total == 0), "errorCount": total,
            "uniqueErrorCount": errors.len(), "errors": errors, "errorsTruncated": total > Some(listed),
            "frames": played["frames"], "stoppedEarly": played["ended_early"] == true,
            "screenshotPath": after.results.iter().find_map(|step| step.get("path")),
        });
        Ok(extended(result, seen))
    });
    let job = call.as_job(PLAY_CAPTURE);
    Ok(json!({"success": true, "status": "accepted", "jobId": job, "kind": PLAY_CAPTURE, "durationSeconds": seconds}))
}
