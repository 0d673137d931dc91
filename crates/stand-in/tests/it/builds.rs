//! Other versions, symbols and sets of packages.

use std::fs;

use scenewright_stand_in::Build;
use serde_json::json;

use crate::hub::{Hub, TEST_GAME, click};

const BARE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/games/Bare.cs");

#[test]
fn a_release_of_unity_6_has_no_socket_even_if_the_game_asks() {
    let program = Build::game([BARE]).unity_6().release().compile();
    let uses_sockets = |game: &std::path::Path| {
        let assembly = fs::read(game.with_file_name("Scenewright.dll")).unwrap();
        assembly.windows(10).any(|bytes| bytes == b"System.Net")
    };
    assert!(uses_sockets(TEST_GAME.path()) && !uses_sockets(program.path()));
    let hub = Hub::listed();
    let mut player = program.start(hub.home(), &["-address", &hub.address()]);
    player.wait_for_log("started: False");
    assert!(player.quit().success() && !hub.was_called());
}

#[test]
fn a_release_that_opts_in_works_with_no_optional_package_and_names_what_it_lacks() {
    let build = Build::game([BARE]).release().without_optional_packages();
    let program = build.define("SCENEWRIGHT_IN_RELEASE").define("SCENEWRIGHT_MANUAL_START").compile();
    let hub = Hub::unlisted();
    let player = program.start(hub.home(), &["-address", &hub.address(), "-fps", "500"]);
    let mut game = hub.answer(json!({"welcome": 1}));
    player.wait_for_log("started by itself: False");
    assert_eq!(game.hello["token"], "secret");

    let sign = game.find("Sign");
    assert_eq!((&sign["text"], &sign["no_events"], sign.get("point")), (&json!("Hello"), &json!(true), None));
    assert_eq!(game.ask("state", json!({}))["devices"], false);
    let mut steps = click(1);
    steps[0]["at"] = json!([1, 1]);
    for (op, args, lack) in [
        ("act", json!({"target": sign["id"], "steps": steps}), "uGUI"),
        ("act", json!({"steps": [{"do": "set", "control": "<Keyboard>/w", "value": 1}]}), "Input System"),
        ("screenshot", json!({}), "Image Conversion"),
    ] {
        let error = game.refused(op, args);
        assert!(error.starts_with("unsupported") && error.contains(lack), "{error}");
    }

    let tools = game.ask("tools", json!({}))["tools"].take();
    assert_eq!((&tools[0]["name"], tools.get(1)), (&json!("read_http_status"), None));
    for warning in ["Bare.Unseen. The end of", "Bare.Unmakeable. A IDisposable cannot", "Bare.Misnamed. A tool's name"]
    {
        player.wait_for_log(warning);
    }
}
