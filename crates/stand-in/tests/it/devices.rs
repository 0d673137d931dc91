//! Keys, mouse, touch and gamepad.

use serde_json::{Value as Json, json};

use crate::hub::play;

fn set(control: &str, value: Json) -> Json {
    json!({"do": "set", "control": control, "value": value})
}

fn wait(frames: u32) -> Json {
    json!({"do": "wait", "frames": frames})
}

#[test]
fn controls_are_held_together_for_their_frames_without_the_focus() {
    let (_hub, _player, mut game) = play("Devices", &["-unfocused"]);
    let steps = json!([
        set("<Keyboard>/w", json!(1)), set("<keyboard>/leftShift", json!(1)), set("<Gamepad>/leftStick", json!([1, -0.5])),
        set("<Mouse>/position", json!([30, 40])), set("<Mouse>/scroll", json!([0, 120])), wait(1),
        set("<Mouse>/leftButton", json!(1)), set("<Keyboard>/leftShift", json!(0)), wait(3),
        {"do": "type", "text": "é🎮"},
        {"do": "touch", "finger": 1, "phase": "began", "at": [1, 2]}, {"do": "touch", "finger": 2, "phase": "began", "at": [3, 4]},
        {"do": "touch", "finger": 1, "phase": "ended", "at": [5, 6]},
    ]);
    game.ask("act", json!({"steps": steps}));
    game.pass_frames(2);
    let seen = game.values("Devices");
    assert_eq!(seen["frames"], json!({"w": 4, "leftShift": 1, "leftButton": 3}));
    assert_eq!((&seen["down"], &seen["typed"]), (&json!([]), &json!("é🎮")));
    let points = ["mouse", "scrolled", "travelled", "stick"].map(|name| [&seen[name]["x"], &seen[name]["y"]]);
    assert_eq!(json!(points), json!([[30, 40], [0, 120], [4, -2], [0, 0]]));
    assert_eq!(seen["fingers"], json!({"1": "Ended (5.00, 6.00)", "2": "Canceled (3.00, 4.00)"}));
}

#[test]
fn no_key_stays_held_however_the_act_ends() {
    let (hub, _player, mut game) = play("Devices", &[]);
    for bad in ["<Keyboard>/nope", "<Kazoo>/a", "w", "<>/", "<Keyboard>/anyKey", "<Mouse>/position"] {
        let error = game.refused("act", json!({"steps": [set("<Keyboard>/a", json!(1)), wait(1), set(bad, json!(1))]}));
        assert!(error.starts_with("invalid"), "{error}");
    }
    let hold = |control| json!({"op": "act", "args": {"steps": [set(control, json!(1)), wait(1_000_000)]}});
    let held = game.begin(hold("<Keyboard>/b"));
    game.pass_frames(2);
    assert_eq!(game.values("Devices")["down"], json!(["b"]));

    // The next act copies a state in which the key is still down.
    let next = json!({"id": 1000, "op": "act", "args": {"steps": [set("<Keyboard>/c", json!(1)), wait(2)]}});
    game.send(format!("{}\n{next}", json!({"cancel": held})));
    assert_eq!(game.reply_to(held)["error"]["code"], "cancelled");
    game.reply_to(1000);
    game.pass_frames(2);
    assert_eq!(game.values("Devices")["down"], json!([]));

    game.begin(hold("<Keyboard>/d"));
    game.begin(hold("<Gamepad>/dpad/up"));
    game.pass_frames(2);
    let seen = |game: &mut crate::hub::Peer| ["down", "Count", "Focus"].map(|name| game.values("Devices")[name].take());
    assert_eq!(json!(seen(&mut game)), json!([["d", "up"], 3, "IgnoreFocus"]));
    drop(game);
    let mut game = hub.welcome();
    game.pass_frames(2);
    assert_eq!(json!(seen(&mut game)), json!([[], 2, "ResetAndDisableNonBackgroundDevices"]));
}
