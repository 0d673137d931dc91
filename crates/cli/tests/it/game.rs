//! `game`, the gate and the audit log, on the stand-in player.

use std::fs;

use scenewright_stand_in::{Build, Player};
use serde_json::{Value as Json, json};

use crate::harness::Scratch;

fn playing(scene: &str) -> (Scratch, Player) {
    let scratch = Scratch::empty();
    ["Assets", "ProjectSettings"].iter().for_each(|folder| fs::create_dir(scratch.project.join(folder)).unwrap());
    let player = Build::test_game().compile().start(&scratch.home(), &["-scene", scene, "-fps", "240"]);
    scratch.run(&["game", "wait", "Canvas", "--timeout", "60"]).expect(0);
    (scratch, player)
}

#[track_caller]
fn says(scratch: &Scratch, args: &[&str], status: i32, words: &str) {
    let run = scratch.run(&[&["game"], args].concat()).expect(status);
    assert!(format!("{}{}", run.stdout, run.stderr).contains(words), "{}{}", run.stdout, run.stderr);
}

#[test]
fn each_command_reaches_the_game_and_answers_in_words() {
    let (scratch, _player) = playing("Controls");
    for (args, status, words) in [
        (&["list"][..], 0, "* Stand-in@"),
        (&["scenes", "--game", "stand-in"], 0, "Scene Controls (active)"),
        (&["state", "--game", "Other"], 2, "No game `Other` is connected"),
        (&["choose", "Stand-in"], 0, "Commands go to Stand-in@"),
        (&["actions"], 0, "click, double-click, hold, toggle"),
        (&["find", "--text", "Buy now"], 0, "/Canvas/Fancy  id"),
        (&["click", "Click"], 0, "/Canvas/Status  text: \"\" -> \"clicked 1\""),
        (&["double-click", "--at", "80,440"], 0, "\"double click\""),
        (&["hold", "Pad", "--seconds", "0.3"], 0, "\"held\""),
        (&["swipe", "Pad", "-d", "-1,0", "--distance", "50"], 0, "swiped (-50.00, 0.00)"),
        (&["scroll", "Pad", "-d", "up"], 0, "Done: /Canvas/Pad"),
        (&["inspect", "Pad", "Pad", "--member", "down"], 0, "  down: false"),
        (&["toggle", "Sound", "--on"], 0, "value: false -> true"),
        (&["enter-text", "Name", "--value", "-\u{1b}[2J"], 0, "name -\\u001b[2J"),
        (&["drag", "Card", "--to", "Slot"], 0, "dropped Card on Slot"),
        (&["operate", "Spin", "Volume", "--args", r#"{"turns": 2}"#], 0, "spun Volume 2"),
        (&["input", "w", "--gamepad", "leftStick=-1,0", "--touch", "1,2:3,4"], 0, "Done."),
        (&["step", "2"], 0, "paused"),
        (&["time-scale", "2"], 0, "time scale 2"),
        (&["resume"], 0, "running"),
        (&["log", "--limit", "1"], 0, "info  spun Volume 2"),
        (&["wait", "Status", "--contains", "won", "--timeout", "0"], 1, "FAILED: /Canvas/Status is \"spun Volume 2\""),
        (&["load-scene", "Faults"], 0, "scenes    Controls -> Faults"),
        (&["click", "Covered", "--timeout", "0"], 2, "is covered by /Canvas/Cover"),
        (&["click", "Throw"], 0, "error     InvalidOperationException: the button broke"),
        (&["screenshot", "--out", "shot.png"], 0, "20,60 120x40"),
        (&["screenshot", "--out", "Assets/shot.jpg"], 2, "is in the project's Assets"),
    ] {
        says(&scratch, args, status, words);
    }
    assert!(fs::read(scratch.project.join("shot.png")).unwrap().starts_with(b"\x89PNG"));
    let out = scratch.json(&["call", "unity_game", "screenshot"], 0)["out"].take();
    assert!(fs::read(out.as_str().unwrap()).unwrap().starts_with(b"\xff\xd8"));
}

#[test]
fn actions_pass_the_gate_and_are_logged() {
    let (scratch, _player) = playing("Controls");
    let click = ["click", "Click"];
    scratch.run(&["mode", "approval"]).expect(0);
    says(&scratch, &click, 2, "scenewright mode --allow unity_game.act");
    scratch.run(&["mode", "--allow", "unity_game.act"]).expect(0);
    says(&scratch, &click, 0, "clicked 1");
    scratch.run(&["mode", "read-only"]).expect(0);
    says(&scratch, &click, 2, "read-only mode does not allow");
    says(&scratch, &["input", "w"], 2, "read-only mode does not allow");
    scratch.run(&["mode", "auto"]).expect(0);
    let plan = json!({"steps": [{"tool": "unity_game", "op": "click", "args": {"name": "Click"}}]}).to_string();
    fs::write(scratch.project.join("plan.json"), plan).unwrap();
    assert!(scratch.run(&["plan", "plan.json"]).expect(2).stderr.contains("cannot be a step of a plan"));
    scratch.run(&["mode", "read-only"]).expect(0);
    says(&scratch, &["wait", "Status", "--equals", "clicked 1", "--timeout", "0"], 0, "Done");

    let audit = scratch.json(&["audit", "--changes"], 0);
    let entries =
        audit["entries"].as_array().unwrap().iter().filter(|it| it["what"].as_str().unwrap().contains("game"));
    let logged: Json = entries.map(|entry| json!([entry["what"], entry["status"]])).collect();
    let (click, input) = ("unity_game.click", "unity_game.input");
    assert_eq!(logged, json!([[click, "refused"], [click, "done"], [click, "refused"], [input, "refused"]]));
}

#[test]
fn only_the_person_lets_other_devices_join() {
    let scratch = Scratch::empty();
    ["Assets", "ProjectSettings"].iter().for_each(|folder| fs::create_dir(scratch.project.join(folder)).unwrap());
    let allow = |port: &str, status| scratch.json(&["game", "allow", "--address", "127.0.0.1", "--port", port], status);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    assert_eq!(allow(&taken.local_addr().unwrap().port().to_string(), 2)["error"]["code"], "io");
    assert!(scratch.json(&["game", "list"], 0)["devices"].is_null());

    let allowed = allow("0", 0);
    let (listed, token) = (scratch.json(&["game", "list"], 0), allowed["token"].as_str().unwrap());
    assert_eq!(listed["devices"], allowed["address"]);
    assert!(!listed.to_string().contains(token) && !scratch.json(&["audit"], 0).to_string().contains(token));
    assert_eq!(scratch.json(&["game", "deny"], 0)["was_allowed"], true);
    assert!(scratch.json(&["game", "list"], 0)["devices"].is_null());

    scratch.run(&["mode", "--panel-only"]).expect(0);
    assert_eq!(allow("0", 2)["error"]["code"], "forbidden");
}
