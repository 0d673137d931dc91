//! Custom tools and resources.

use serde_json::{Value as Json, json};

use crate::hub::play;

#[test]
fn marked_methods_are_described_and_called() {
    let (_hub, _player, mut game) = play("Level", &[]);
    let listed = game.ask("tools", json!({}));
    let tool = |name: &str| listed["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap();
    let properties =
        json!({"a": {"type": "integer", "description": "The first."}, "b": {"type": "integer", "default": 1}});
    assert_eq!(tool("add")["schema"], json!({"type": "object", "properties": properties, "required": ["a"]}));
    for (name, description, read_only, arguments) in [
        ("say", "Logs a line.", false, json!({"text": {"type": "string"}})),
        ("get_player_status", "Gives the player's health.", true, json!({})),
        ("mytools.check", "Checks a path.", true, json!({"path": {"type": "string", "description": "The path."}})),
    ] {
        let said = json!([tool(name)["description"], tool(name)["read_only"], tool(name)["schema"]["properties"]]);
        assert_eq!(said, json!([description, read_only, arguments]));
    }
    assert_eq!((&tool("cheat")["disabled"], &listed["disabled"]), (&json!(true), &json!(["cheat"])));

    assert_eq!(game.call("add", json!({"a": 2})), 3);
    assert_eq!(game.call("wait_frames", json!({"frames": 5})), 5);
    assert_eq!(game.call("get_player_status", Json::Null), "{\"hp\": 3}");
    assert_eq!(game.call("mytools.check", json!({"path": "a"})), json!({"ok": true}));
    assert_eq!(game.call("echo", json!({}))["mood"], "Calm");
    let wave = json!({"size": 2, "kinds": ["bat"]});
    let echoed = game.call("echo", json!({"place": [1, 2, 0.1], "mood": "angry", "wave": wave}));
    assert_eq!(
        echoed,
        json!({"text": null, "place": {"x": 1, "y": 2, "z": 0.1}, "mood": "Angry", "wave": wave, "any": null})
    );
    assert_eq!(game.ask("resource", json!({"uri": "game://rules"}))["value"], "Click three coins.");

    game.call("unlock", json!({}));
    game.next(|message| message["event"] == "tools_changed");
    assert_eq!(game.call("bonus", json!({"of": 21})), 42);
}

#[test]
fn a_bad_call_is_named_and_a_cancelled_one_is_told() {
    let (_hub, player, mut game) = play("Faults", &[]);
    for (name, args, expected) in [
        ("cheat", json!({}), "invalid: The tool `cheat` is disabled."),
        ("absent", json!({}), "invalid: There is no tool `absent`."),
        ("add", json!({}), "invalid: `a` is missing."),
        ("add", json!({"a": 1.5}), "invalid: `a` must be of the type integer."),
        ("add", json!({"a": null}), "invalid: `a` must be of the type integer."),
        ("add", json!({"a": 3e9}), "invalid: `a` is out of range for Int32."),
        ("add", json!({"a": 1, "c": 1}), "invalid: `add` has no argument `c`. It takes: a, b."),
        ("echo", json!({"mood": 1}), "invalid: `mood` must be one of Calm, Angry."),
        ("echo", json!({"wave": {"kinds": [1]}}), "invalid: `wave.kinds[0]` must be of the type string."),
        ("fail", json!({}), "threw: InvalidOperationException: the tool broke"),
        ("wait_frames", json!({"frames": 1, "fail": true}), "threw: InvalidOperationException: the task broke"),
        ("ring", json!({}), "unsupported: The tool ran, but its result refers to itself"),
    ] {
        let error = game.refused("call", json!({"name": name, "args": args}));
        assert!(error.starts_with(expected), "{error}");
    }
    let long = game.begin(json!({"op": "call", "args": {"name": "wait_frames", "args": {"frames": 1_000_000}}}));
    game.pass_frames(1);
    game.send(json!({"cancel": long}));
    assert_eq!(game.reply_to(long)["error"]["code"], "cancelled");
    player.wait_for_log("the wait was cancelled");
    assert_eq!(player.log().len(), 1);
}

fn any_json(random: &mut fastrand::Rng, depth: u32) -> Json {
    let text = |random: &mut fastrand::Rng| -> String {
        (0..random.u32(..8)).map(|_| if random.bool() { random.char(..'\u{80}') } else { random.char(..) }).collect()
    };
    match random.u32(..if depth > 4 { 4 } else { 6 }) {
        0 => json!(random.choice([None, Some(true), Some(false)])),
        1 => json!(random.i32(..)),
        2 => json!(f64::from(random.i16(..)) + 0.125),
        3 => json!(text(random)),
        4 => (0..random.u32(..5)).map(|_| any_json(random, depth + 1)).collect(),
        _ => (0..random.u32(..5)).map(|_| (text(random), any_json(random, depth + 1))).collect(),
    }
}

#[test]
fn any_json_comes_back_as_it_was_sent() {
    let (_hub, _player, mut game) = play("Empty", &[]);
    let mut random = fastrand::Rng::with_seed(1);
    let values: Json = (0..5000).map(|_| any_json(&mut random, 0)).collect();
    assert!(game.call("echo", json!({"any": values}))["any"] == values);
    // A reply is encoded in pieces, and some of them end in the middle of a pair.
    let long = "a🎮".repeat(50_000);
    assert!(game.call("echo", json!({"text": long}))["text"] == long);
    game.send(
        r#" { "id" : 99, "op":"call", "args": {"name": "echo", "args": {"any": ["\ud83c\udfae\/\u00E9", -2.5E+1]}}} "#,
    );
    assert_eq!(game.reply_to(99)["result"]["value"]["any"], json!(["🎮/é", -25]));
}
