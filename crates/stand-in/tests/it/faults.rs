//! Things that go wrong in the middle of an action, and requests that make no sense.

use serde_json::{Value as Json, json};

use crate::hub::{click, play};

#[test]
fn a_throwing_handler_is_logged_and_a_scene_change_ends_the_act() {
    let (_hub, _player, mut game) = play("Faults", &[]);
    game.click("Throw");
    let entry = game.ask("log", json!({}))["entries"][0].take();
    let said = json!([entry["level"], entry["message"]]);
    assert_eq!(said, json!(["error", "InvalidOperationException: the button broke"]));
    assert!(entry["stack"].as_str().unwrap().contains("FaultsScene"));

    let args = game.aimed("Leave", click(1));
    let error = game.reply("act", args)["error"].take();
    assert_eq!((&error["code"], &error["step"]), (&json!("gone"), &json!(2)));
    assert_eq!(game.ask("log", json!({"after": 1}))["entries"], json!([]));
    game.click("Options");
    assert_eq!(game.status(), "options");
}

#[test]
fn a_lost_hub_lifts_the_pointer_with_no_click() {
    let (hub, _player, mut game) = play("Controls", &[]);
    let mut steps = click(1);
    steps[1]["frames"] = 1_000_000.into();
    let args = game.aimed("Pad", steps);
    game.begin(json!({"op": "act", "args": args}));
    assert_eq!(game.values("Pad")["down"], true);
    drop(game);
    let events = hub.welcome().values("Pad")["events"].take();
    assert_eq!(events, json!(["enter", "select", "down", "initialize", "up", "exit"]));
}

fn any_value(random: &mut fastrand::Rng, depth: u32) -> Json {
    const WORDS: [&str; 16] = [
        "press",
        "move",
        "release",
        "scroll",
        "text",
        "operator",
        "set",
        "type",
        "touch",
        "began",
        "Spin",
        "echo",
        "ui",
        "<Mouse>/delta",
        "",
        "\0\u{2028}🎮",
    ];
    const KEYS: [&str; 22] = [
        "do",
        "do",
        "at",
        "to",
        "by",
        "count",
        "click",
        "text",
        "name",
        "args",
        "control",
        "value",
        "finger",
        "phase",
        "target",
        "ids",
        "only",
        "read",
        "members",
        "scale",
        "after",
        "max_pixels",
    ];
    match random.u32(..if depth > 2 { 5 } else { 7 }) {
        0 => json!(random.choice([Json::Null, json!(true), json!([]), json!([80, 520])])),
        1 => json!(random.choice([0.0, -1.0, 0.5, 1e30, -1e300])),
        2 => json!(random.u32(..30)),
        3 | 4 => json!(random.choice(WORDS)),
        5 => (0..random.u32(..4)).map(|_| any_value(random, depth + 1)).collect(),
        _ => (0..random.u32(..6)).map(|_| (random.choice(KEYS).unwrap(), any_value(random, depth + 1))).collect(),
    }
}

#[test]
fn every_random_request_gets_an_answer_and_none_makes_the_package_throw() {
    let (_hub, _player, mut game) = play("Controls", &["-nographics"]);
    game.objects(json!({}));
    let mut random = fastrand::Rng::with_seed(8);
    let ops = ["objects", "act", "act", "act", "time", "screenshot", "log", "call", "resource", "load_scene", "what"];
    for _ in 0..6 {
        let mut open = Vec::new();
        for _ in 0..500 {
            let (op, mut args) = (random.choice(ops).unwrap(), any_value(&mut random, 0));
            if op == "act" {
                let step = |random: &mut fastrand::Rng| {
                    let keys = ["at", "to", "by", "text", "name", "control", "value", "phase"];
                    let mut step: Json = keys.into_iter().map(|key| (key, any_value(random, 3))).collect();
                    step["do"] = any_value(random, 3);
                    step["at"] = if random.bool() { json!([80, 440]) } else { step["at"].take() };
                    step
                };
                let press = json!({"do": "press", "at": [80, 440]});
                args = json!({"target": random.u32(1..30), "steps": [press, step(&mut random), step(&mut random)]});
            }
            let request = json!({"op": op, "args": args});
            open.push((game.begin(request.clone()), request));
        }
        for (id, request) in open {
            let reply = game.reply_to(id);
            assert_ne!(reply["error"]["code"], "threw", "{request} gave {reply}");
        }
    }
    let log = game.ask("log", json!({}))["entries"].take();
    assert!(log.as_array().unwrap().iter().all(|entry| entry["level"] == "info"), "{log:#}");
}
