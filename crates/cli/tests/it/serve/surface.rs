//! `--surface` on the wire. Its tools are tested in their own crate, and its questions with the official client.

use scenewright_serve::{Offer, SURFACES, default_port};

use super::*;

const VRCHAT: &[&str] = &["--surface", "vrchat"];

fn count(client: &Client<'_>) -> Json {
    client.call("unity.list_gameobjects", json!({}))["total"].take()
}

#[test]
fn a_surface_has_its_products_port_unless_one_is_given() {
    let port = |name| default_port(SURFACES.iter().find(|it| it.name == name).map(|it| Offer::of(it)));
    assert_eq!(["ours", "vrchat", "gameplay"].map(port), [7477, 8765, 8010]);
    let scratch = Scratch::empty();
    assert!(scratch.run(&["mcp", "--surface", "vrcat"]).expect(2).stderr.contains("vrchat"));
    assert!(scratch.run(&["mcp", "--underscore-names"]).expect(2).stderr.contains("--surface"));
}

#[test]
fn a_caller_with_no_handshake_is_served_as_that_product_serves_it() {
    let scratch = Scratch::coin_game();
    let served = Served::start(&scratch, VRCHAT);
    let health = served.send("GET /health", &[], "").json(200);
    assert_eq!(
        json!([health["surface"], health["toolCount"], served.ready["surface"]]),
        json!(["vrchat", 49, "vrchat"])
    );
    let batch = json!([
        request(1, "tools/list", json!({})),
        request(2, "tools/call", json!({"name": "mcp.get_status"})),
        request(3, "resources/read", json!({"uri": "mcp://project"})),
        tool_call(4, "apply_plan", json!({})),
    ]);
    let replies = served.post("/mcp", &[], &batch).json(200);
    assert_eq!(replies[0]["result"]["tools"][0]["_meta"]["access"], "query");
    assert_eq!(content(&replies[1])["endpoint"], served.ready["url"]);
    assert!(replies[2]["result"]["contents"][0]["text"].as_str().unwrap().contains(r#""currentScene":"Coins""#));
    assert_eq!(content(&replies[3])["error"]["code"], "tool_not_found");
}

#[test]
fn writes_that_come_at_once_all_land_and_each_can_be_undone() {
    let scratch = Scratch::coin_game();
    let (served, before) = (Served::start(&scratch, VRCHAT), scratch.snapshot());
    let client = served.stateless("/mcp");
    // The same call twice is two objects.
    let sent: Vec<_> = (0..12).map(|_| client.begin("unity.create_gameobject", json!({"name": "Box"}))).collect();
    let made: Vec<_> = sent.into_iter().map(|stream| content(&Answer::on(stream).json(200))).collect();
    assert_eq!(count(&client), 26, "{made:?}");
    for entry in scratch.json(&["log", "--limit", "12"], 0)["history"].as_array().unwrap() {
        assert!(made.iter().any(|result| result["planId"] == entry["plan_id"]));
        scratch.run(&["undo", entry["plan_id"].as_str().unwrap()]).expect(0);
    }
    assert!(scratch.snapshot() == before);
    client.call("unity.destroy_object", json!({"target": "Box"}));
    let audit = scratch.run(&["audit", "--limit", "200"]).expect(0).stdout;
    let ends = ["unity.create_gameobject  done", "unity.destroy_object  done", "unity.destroy_object  refused"];
    assert_eq!(ends.map(|end| audit.matches(end).count()), [12, 0, 1], "{audit}");
}

#[test]
fn a_client_that_cannot_ask_leaves_the_yes_to_the_panel() {
    let scratch = Scratch::coin_game();
    scratch.run(&["mode", "approval"]).expect(0);
    let served = Served::start(&scratch, VRCHAT);
    let client = served.in_session("/mcp");
    let create = |name: &str| client.call("unity.create_gameobject", json!({"name": name}));

    let waiting = create("Box")["error"].take();
    assert_eq!(waiting["reason"], "needs_approval");
    assert!(waiting["message"].as_str().unwrap().contains("scenewright panel") && count(&client) == 14);
    served.press("approve");
    // The call again gets that plan's result, and makes no second box.
    let made = create("Box");
    assert_eq!((&made["planId"], &made["path"], count(&client)), (&waiting["planId"], &json!("Box"), json!(15)));

    // With the panel open, one call waits for the answer.
    for (button, total) in [("deny", 15), ("approve", 16)] {
        let result = std::thread::scope(|scope| {
            scope.spawn(|| served.press(button));
            std::iter::repeat_with(|| create("Ball")).find(|it| it["error"]["planId"].is_null()).unwrap()
        });
        assert_eq!((result["path"] == "Ball", count(&client)), (button == "approve", json!(total)), "{result}");
    }
}

#[test]
fn a_mode_set_meanwhile_denies_the_next_write() {
    let scratch = Scratch::coin_game();
    let served = Served::start(&scratch, VRCHAT);
    scratch.run(&["mode", "read-only"]).expect(0);
    let reply = served.post("/mcp", &[], &tool_call(1, "unity.destroy_object", json!({"target": "Ground"}))).json(200);
    let error = &content(&reply)["error"];
    assert_eq!(reply["result"]["isError"], true);
    assert_eq!([&error["code"], &error["access"], &error["mode"]], ["permission_denied", "write", "readonly"]);
    assert_eq!(count(&served.stateless("/mcp")), 14);
}
