use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use scenewright_game::Interrupt;
use scenewright_link::process;
use serde_json::{Value as Json, json};

use crate::rig::{Rig, until};

fn seen(rig: &Rig) -> Json {
    rig.values("Devices", "DeviceWatcher")
}

#[test]
fn each_device_is_held_for_its_frames_and_then_released() {
    let (rig, _player) = Rig::playing("Devices");
    let then = json!([{"keys": ["w", "Space"], "frames": 3}, {}, {"keys": ["space"], "frames": 1}]);
    rig.done("input", json!({"keys": ["W"], "frames": 5, "then": then}));
    let after = seen(&rig);
    assert_eq!((&after["frames"], &after["pressed"]), (&json!({"w": 8, "space": 4}), &json!(["w", "space", "space"])));

    rig.done("input", json!({"mouse_at": [10, 20], "mouse_buttons": ["right"], "wheel": [0, 120], "type": "hé"}));
    rig.done("input", json!({"gamepad": {"leftStick": [0, 1], "a": true}, "frames": 4}));
    let after = seen(&rig);
    assert_eq!((&after["mouse"], &after["scrolled"]), (&json!({"x": 10, "y": 20}), &json!({"x": 0, "y": 120})));
    assert_eq!((&after["frames"]["rightButton"], &after["frames"]["buttonSouth"]), (&json!(2), &json!(4)));
    assert_eq!((&after["travelled"], &after["stick"]), (&json!({"x": 0, "y": 4}), &json!({"x": 0, "y": 0})));
    assert_eq!((&after["typed"], &after["down"]), (&json!("hé"), &json!([])));

    rig.done("input", json!({"touches": [{"from": [1, 2], "to": [50, 60]}, {"from": [7, 8]}], "frames": 6}));
    assert_eq!(seen(&rig)["fingers"], json!({"1": "Ended (50.00, 60.00)", "2": "Ended (7.00, 8.00)"}));

    let far = json!({"name": "Devices", "member": "frames.d", "at_least": 30, "timeout": 60});
    assert!(rig.done("input", json!({"keys": ["d"], "until": far}))["value"].as_u64() >= Some(30));
    rig.failed("input", json!({"keys": ["a"], "until": {"name": "Goal", "timeout": 0.05}}), "timed out");
    assert_eq!(seen(&rig)["down"], json!([]));
}

#[test]
fn a_lost_connection_or_a_cancelled_call_releases_keys_and_repeats_nothing() {
    let (rig, _player) = Rig::playing("Devices");
    let answer = thread::scope(|scope| {
        let holding = scope.spawn(|| rig.call("input", json!({"keys": ["w"], "seconds": 300})).unwrap());
        until(|| seen(&rig)["down"] == json!(["w"]));
        process::stop(rig.peers.settings()).unwrap();
        holding.join().unwrap()
    });
    assert!(answer.is_negative && answer.json["status"] == "unknown", "{}", answer.json);
    rig.done("wait", json!({"name": "Devices", "member": "down", "equals": [], "timeout": 60}));
    assert_eq!(seen(&rig)["pressed"], json!(["w"]));

    for args in
        [json!({"keys": ["a"], "seconds": 300}), json!({"keys": ["a"], "until": {"name": "Goal", "timeout": 300}})]
    {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let (mut play, flag) = (rig.play(), Arc::clone(&is_cancelled));
        play.interrupt = Interrupt::when(move || flag.load(Ordering::Relaxed));
        thread::scope(|scope| {
            scope.spawn(|| {
                until(|| seen(&rig)["down"] == json!(["a"]));
                is_cancelled.store(true, Ordering::Relaxed);
            });
            assert_eq!(
                play.call("input", args).unwrap().json["error"]["message"].as_str().unwrap()[..22],
                *"The call was cancelled"
            );
        });
        until(|| seen(&rig)["down"] == json!([]));
    }

    // A client that is killed says nothing either.
    let mut channel = rig.peers.open(&rig.play().game().unwrap().peer);
    let steps =
        json!({"steps": [{"do": "set", "control": "<Keyboard>/s", "value": 1}, {"do": "wait", "seconds": 1e6}]});
    channel.send(scenewright_link::package::Request::new("act", &steps)).unwrap();
    until(|| seen(&rig)["down"] == json!(["s"]));
    drop(channel);
    until(|| seen(&rig)["down"] == json!([]));
}
