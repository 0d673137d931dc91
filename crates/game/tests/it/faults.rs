use std::thread;

use scenewright_files::Code;
use serde_json::json;

use crate::rig::{Rig, until};

#[test]
fn a_target_that_a_player_could_not_use_is_refused_with_the_cause() {
    let (rig, _player) = Rig::playing("Faults");
    for (name, code, cause) in [
        ("Disabled", Code::NotDone, "/Canvas/Disabled is disabled: interactable is false"),
        ("Grouped", Code::NotDone, "CanvasGroup"),
        ("Covered", Code::NotDone, "/Canvas/Covered is covered by /Canvas/Cover."),
        ("Outside", Code::NotDone, "is off the screen"),
        ("Hidden", Code::NotFound, "/Canvas/Hidden is inactive."),
        ("Cube", Code::Invalid, "has nothing that handles a click"),
    ] {
        rig.refused("click", json!({"name": name, "timeout": 0.02}), code, cause);
    }
    rig.refused("click", json!({"at": [60, 460]}), Code::NotDone, "/Canvas/Disabled is disabled");
    rig.refused("click", json!({"at": [360, 460]}), Code::Invalid, "/Canvas/Cover is at");
    let twins = rig.refused("click", json!({"text": "Twin"}), Code::Ambiguous, "There are 2 objects");
    rig.tool("forbid", json!({"name": "Throw"}));
    rig.refused("click", json!({"name": "Throw", "timeout": 0}), Code::NotDone, "own test");
    assert_eq!(rig.messages(), [""; 0]);

    let id: u64 = twins.accepted[1].split(' ').nth(1).unwrap().parse().unwrap();
    assert_eq!(rig.says("click", json!({"id": id})), "second twin");
    assert_eq!(rig.says("click", json!({"name": "Twin", "index": 0})), "first twin");
    assert_eq!(rig.says("click", json!({"path": "/Canvas/a[1]+(x)*?"})), "odd name");
    assert_eq!(rig.says("click", json!({"name": "設定 \"é\"/\\ 🎮"})), "other script");
}

#[test]
fn code_that_throws_and_a_scene_that_changes_give_clear_results() {
    let (rig, player) = Rig::playing("Faults");
    let errors = rig.done("click", json!({"name": "Throw"}))["errors"].take();
    assert!(errors[0]["message"].as_str().unwrap().contains("the button broke") && errors[1].is_null(), "{errors}");
    assert_eq!(rig.done("click", json!({"name": "Twin", "index": 0}))["errors"], json!([]));
    let thrown = rig.tool("fail", json!({}));
    assert!(thrown.is_negative && thrown.json["error"]["message"].as_str().unwrap().contains("the tool broke"));

    let left = rig.failed("hold", json!({"name": "Leave", "seconds": 0.2}), "went away");
    assert_eq!(left["changes"]["scenes"]["to"], json!(["Menu"]));
    assert!(!rig.messages().contains(&"clicked while leaving".to_owned()));

    rig.done("load_scene", json!({"name": "Controls"}));
    let answer = thread::scope(|scope| {
        let holding = scope.spawn(|| rig.call("hold", json!({"name": "Pad", "seconds": 300})).unwrap());
        until(|| rig.values("Pad", "Pad")["down"] == true);
        drop(player);
        holding.join().unwrap()
    });
    assert!(answer.is_negative && answer.json["status"] == "unknown", "{}", answer.json);
    rig.refused("state", json!({}), Code::NeedsGame, "No game of this project");
}

#[test]
fn an_action_that_a_frozen_game_did_not_get_never_runs() {
    let (rig, player) = Rig::playing("Controls");
    thread::scope(|scope| {
        let freezing = scope.spawn(|| rig.tool("freeze", json!({"milliseconds": 4000})));
        player.wait_for_log("frozen");
        rig.refused("click", json!({"name": "Click"}), Code::GameBusy, "is frozen");
        assert!(!freezing.join().unwrap().is_negative);
    });
    assert_eq!(rig.says("click", json!({"name": "Click"})), "clicked 1");
}
