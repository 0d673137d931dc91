//! Finding the hub, joining, and the life of a request.

use std::fs;

use serde_json::json;

use crate::hub::{Hub, TEST_GAME, assert_near, play};

#[test]
fn it_waits_for_a_hub_says_who_it_is_and_comes_back_as_the_same_run() {
    let hub = Hub::unlisted();
    fs::create_dir(hub.home().join("link")).unwrap();
    fs::write(hub.home().join("link/package.json"), "{\"port\": 1").unwrap();
    let mut player = TEST_GAME.start(hub.home(), &["-fps", "500"]);
    hub.leave_address();
    let mut game = hub.welcome();
    let (hello, id) = (game.hello.clone(), game.find("Start")["id"].take());
    let said = ["hello", "role", "token", "package", "project"].map(|key| &hello[key]);
    assert_eq!(json!(said), json!([1, "game", "token", env!("CARGO_PKG_VERSION"), null]));

    for nonsense in ["not JSON".to_owned(), "[1]".to_owned(), "[".repeat(100_000)] {
        game.send(nonsense);
        assert_eq!(game.receive(), None);
        game = hub.welcome();
    }
    assert_eq!(game.hello["run"], hello["run"]);
    assert_eq!(game.find("Start")["id"], id);
    assert!(player.quit().success());
    assert_eq!((game.receive(), player.log()), (None, Vec::new()));
}

#[test]
fn a_refusal_an_impostor_and_another_version_are_named_and_get_nothing_done() {
    for (greeting, warning) in [
        (json!({"refused": "token", "message": "The token is wrong."}), "The token is wrong."),
        (json!({"welcome": 1, "proof": "other"}), "is not the Scenewright that left its address"),
        (json!({"welcome": 2, "proof": "proof"}), "version 1 of the protocol, and Scenewright version 2"),
    ] {
        let hub = Hub::listed();
        let player = TEST_GAME.start(hub.home(), &["-scene", "Empty"]);
        assert_eq!(hub.answer(greeting).receive(), None);
        assert!(player.wait_for_log(warning).starts_with("Warning: "));
    }
}

#[test]
fn code_comes_before_launch_arguments_and_those_before_the_builds_settings() {
    let (local, built, launched, coded) = (Hub::listed(), Hub::unlisted(), Hub::unlisted(), Hub::unlisted());
    let settings = local.home().join("ScenewrightLink.json");
    fs::write(&settings, format!("\u{feff}{}\r\n", json!({"address": built.address(), "token": "built"}))).unwrap();
    let resources = ["-scene", "Empty", "-resources", local.home().to_str().unwrap()];
    let _first = TEST_GAME.start(local.home(), &resources);
    assert_eq!(built.welcome().hello["token"], "built");

    let launch = ["-scenewrightaddress", &launched.address(), "-scenewrightToken", "launched"];
    let _second = TEST_GAME.start(local.home(), &[resources, launch].concat());
    let mut game = launched.welcome();
    assert_eq!(game.hello["token"], "launched");
    game.call("relink", json!({"address": coded.address(), "token": "coded"}));
    assert_eq!(game.receive(), None);
    let mut game = coded.welcome();
    assert_eq!(game.hello["token"], "coded");
    game.call("relink", json!({}));
    assert_eq!(game.receive(), None);

    TEST_GAME.start(local.home(), &["-scenewrightAddress", "no port"]).wait_for_log("must be host:port");
    assert!(!local.was_called());
}

#[test]
fn a_frozen_game_answers_pings_and_never_runs_what_was_cancelled() {
    let (hub, player, mut game) = play("Menu", &[]);
    let release = hub.home().join("go on");
    let args = json!({"name": "freeze", "args": {"milliseconds": 60_000, "until": release}});
    let freeze = game.begin(json!({"op": "call", "args": args}));
    player.wait_for_log("frozen");
    let late = game.begin(json!({"op": "call", "args": {"name": "say", "args": {"text": "late"}}}));
    let ping = game.ask("ping", json!({}));
    assert_eq!((&ping["focused"], &ping["background"]), (&json!(true), &json!(true)));
    game.send(json!({"cancel": late}));
    assert_eq!(game.reply_to(late)["error"]["code"], "not_started");
    fs::write(release, "").unwrap();
    assert_eq!(game.reply_to(freeze)["frame"], ping["frame"]);
    game.pass_frames(2);
    assert_eq!(game.status(), "");
}

#[test]
fn a_watch_reports_each_change_in_its_own_frame() {
    let (_hub, player, mut game) = play("Faults", &[]);
    let late = game.find("Late")["id"].take();
    let watch = game.begin(json!({"op": "objects", "args": {"ids": [late]}, "watch": true}));
    assert_eq!(game.reply_to(watch)["result"]["objects"], json!([]));
    game.click("Later");
    let change = game.reply_to(watch);
    assert_eq!((&change["more"], &change["result"]["objects"][1]["text"]), (&json!(true), &json!("here")));
    assert_eq!(player.wait_for_log("shown in"), format!("Log: shown in frame {}", change["frame"]));
    let entry = game.ask("log", json!({"after": 0}))["entries"][0].take();
    assert_eq!((&entry["frame"], &entry["number"]), (&change["frame"], &change["logged"]));
    game.send(json!({"cancel": watch}));
    assert_eq!(game.reply_to(watch)["error"]["code"], "cancelled");
}

#[test]
fn lingering_lets_the_next_request_start_in_the_same_frame() {
    let (_hub, _player, mut game) = play("Empty", &[]);
    let mut same_frame = |linger: u32| {
        let first = game.begin(json!({"op": "state", "linger": linger}));
        game.reply_to(first)["frame"].take() == {
            std::thread::sleep(std::time::Duration::from_millis(10));
            game.reply("state", json!({}))["frame"].take()
        }
    };
    // A busy machine may miss any one try.
    assert!((0..100).any(|_| same_frame(50)) && (0..100).any(|_| !same_frame(0)));
}

#[test]
fn time_pauses_steps_and_resumes_when_the_hub_is_lost() {
    let (hub, _player, mut game) = play("Level", &["-unfocused"]);
    let paused = game.ask("time", json!({"scale": 2, "paused": true}));
    assert_eq!((&paused["paused"], &paused["time_scale"]), (&json!(true), &json!(2)));
    let before = game.values("Game")["Frames"].as_u64().unwrap();
    game.pass_frames(3);
    let stepped = game.ask("time", json!({"step": 6}));
    assert_eq!((game.values("Game")["Frames"].as_u64(), &stepped["paused"]), (Some(before + 6), &json!(true)));
    assert_near(&stepped["time"], paused["time"].as_f64().unwrap() + 0.2);
    assert!(game.refused("time", json!({"scale": 101})).starts_with("invalid"));

    game.begin(json!({"op": "time", "args": {"step": 1_000_000}}));
    game.pass_frames(1);
    drop(game);
    let mut game = hub.welcome();
    let resumed = game.ask("state", json!({}));
    assert_eq!((&resumed["paused"], &resumed["time_scale"]), (&json!(false), &json!(2)));
}

#[test]
fn an_idle_link_allocates_nothing() {
    let (_hub, player, mut game) = play("Controls", &[]);
    game.click("Click");
    game.ask("act", json!({"steps": [{"do": "set", "control": "<Keyboard>/w", "value": 1}]}));
    game.call("measure_idle", json!({"frames": 100}));
    player.wait_for_log("allocated 0 bytes in 100 frames");

    // The meter does see a link that is at work.
    game.begin(json!({"op": "state", "watch": true}));
    game.call("measure_idle", json!({"frames": 5}));
    assert!(!player.wait_for_log("bytes in 5 frames").contains(" 0 bytes"));
}
