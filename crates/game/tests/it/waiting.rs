use serde_json::json;

use crate::rig::Rig;

#[test]
fn a_wait_is_met_or_says_what_it_saw() {
    let (rig, player) = Rig::playing("Faults");
    // The label shows after a quarter second of the game's time, which stands still until the wait has begun.
    rig.done("time", json!({"paused": true}));
    rig.done("click", json!({"name": "Later"}));
    rig.failed("wait", json!({"name": "Late", "timeout": 0.05}), "/Canvas/Late is inactive");
    rig.done("time", json!({"paused": false}));
    assert_eq!(rig.done("wait", json!({"text": "here", "timeout": 60}))["object"]["path"], "/Canvas/Late");
    player.wait_for_log("shown in frame");

    let now = |mut args: serde_json::Value| {
        args["timeout"] = 0.into();
        args
    };
    for met in [
        json!({"name": "Twin", "count": 2}),
        json!({"name": "Hidden", "until": "gone"}),
        json!({"name": "Twin", "until": "usable"}),
        json!({"name": "Twin", "index": 1, "equals": "Twin"}),
        json!({"name": "Late", "contains": "er", "not_equals": "there"}),
        json!({"name": "Awkward", "member": "Sum", "equals": "15"}),
        json!({"name": "Awkward", "component": "Awkward", "member": "kind", "equals": "Warning"}),
        json!({"name": "Awkward", "member": "Endless[3]", "at_least": 1, "at_most": 1}),
        json!({"name": "Cube", "member": "position", "equals": [0, -2, 0]}),
        json!({"name": "Cube", "member": "position", "equals": {"y": -2}}),
        json!({"name": "Cube", "member": "position.y", "at_most": -1.5}),
    ] {
        rig.done("wait", now(met));
    }
    for (unmet, words) in [
        (json!({"name": "Twin", "count": 1}), "is 2, and not 1"),
        (json!({"name": "Twin", "until": "gone"}), "/Canvas/Twin is still there"),
        (json!({"name": "Covered", "until": "usable"}), "is covered by /Canvas/Cover"),
        (json!({"name": "Late", "equals": "Here"}), "/Canvas/Late is \"here\". Wanted: it is \"Here\""),
        (json!({"name": "Late", "at_most": 3}), "is \"here\""),
        (json!({"name": "Awkward", "member": "notANumber", "at_least": 0}), "is \"NaN\""),
        (json!({"name": "Awkward", "member": "Broken", "not_equals": 1}), "the getter broke"),
        (json!({"name": "Awkward", "member": "Broken", "equals": 1, "until": "gone"}), "the getter broke"),
        (json!({"name": "Awkward", "member": "sum", "equals": 15}), "no member `sum`"),
        (json!({"name": "Awkward", "component": "Light", "member": "range", "equals": 1}), "has no Light"),
        (json!({"name": "Cube", "member": "position.q", "equals": 1}), "has no `q`"),
        (json!({"name": "Cube", "equals": "a"}), "/Cube has no text"),
        (json!({"name": "Cube", "equals": "a", "until": "gone"}), "/Cube has no text"),
    ] {
        rig.failed("wait", now(unmet), words);
    }
}

#[test]
fn a_value_that_lasts_one_frame_is_seen_and_time_can_be_stepped() {
    let (rig, _player) = Rig::playing("Level");
    let frames = || rig.values("Game", "Tally")["Frames"].as_u64().unwrap();
    assert_eq!(rig.done("time", json!({"paused": true}))["paused"], true);
    let paused_at = frames();
    rig.done("click", json!({"name": "Coin 1"}));
    assert_eq!(frames(), paused_at);
    rig.done("time", json!({"step": 7}));
    assert_eq!(frames(), paused_at + 7);

    let elapsed = || rig.values("Game", "Tally")["Elapsed"].as_f64().unwrap();
    let before = elapsed();
    rig.done("time", json!({"scale": 3, "step": 20}));
    assert!((elapsed() - before - 1.0).abs() < 0.001, "{before} {}", elapsed());

    // While time runs, the game's frame and its own count are a fixed distance apart.
    rig.done("time", json!({"paused": false}));
    let seen = rig.done("wait", json!({"name": "Game", "member": "Frames", "at_least": 0}));
    let [frame, count] = ["frame", "value"].map(|key| seen[key].as_u64().unwrap());
    let waited = rig.done("wait", json!({"name": "Game", "member": "Frames", "equals": count + 400, "timeout": 60}));
    assert_eq!(waited["frame"], frame + 400);
}
