//! What a listing says.

use serde_json::{Value as Json, json};

use crate::hub::play;

fn names(rows: &Json) -> Vec<String> {
    let name = |row: &Json| format!("{}{}", if row["above"] == true { "^" } else { "" }, row["name"].as_str().unwrap());
    rows.as_array().unwrap().iter().map(name).collect()
}

#[test]
fn filters_select_and_ancestors_come_once_before() {
    let (_hub, _player, mut game) = play("Faults", &[]);
    let mut listed = |args: Json| game.ask("objects", args)["objects"].take();
    let twins = listed(json!({"name": "Twin"}));
    assert_eq!(names(&twins), ["^Canvas", "Twin", "Twin"]);
    assert_eq!((&twins[0]["scene"], &twins[2]["parent"]), (&json!("Faults"), &twins[0]["id"]));
    assert_ne!(twins[1]["id"], twins[2]["id"]);
    assert_eq!(names(&listed(json!({"ids": [twins[2]["id"], twins[0]["id"], 9999, "x"]}))), ["Canvas", "Twin"]);
    assert_eq!(names(&listed(json!({"name": "Group"}))), ["^Canvas", "Group", "Grouped"]);
    assert_eq!(names(&listed(json!({"name": "Group", "only": "handlers"}))), ["^Canvas", "^Group", "Grouped"]);
    assert_eq!(names(&listed(json!({"name": "Status", "only": "ui"}))), ["^Canvas", "Status"]);
    for odd in ["a[1]+(x)*?", "設定 \"é\"/\\ 🎮"] {
        assert_eq!(names(&listed(json!({"name": odd}))), ["^Canvas", odd]);
    }
    for unseen in ["Hidden", "twin", "Scenewright"] {
        assert_eq!(listed(json!({"name": unseen})), json!([]));
    }
    assert_eq!(listed(json!({"name": "Hidden", "inactive": true}))[1]["inactive"], true);
}

#[test]
fn a_probe_says_where_it_is_and_what_is_in_the_way() {
    let (_hub, _player, mut game) = play("Faults", &[]);
    let twin = game.find("Twin");
    assert_eq!((&twin["rect"], &twin["point"]), (&json!([20, 500, 120, 40]), &json!([80, 520])));
    assert_eq!((&twin["hit"]["path"], &twin["hit"]["inside"]), (&json!("/Canvas/Twin/Label"), &json!(true)));
    assert_eq!((&twin["handles"], twin.get("disabled")), (&json!(["click", "press"]), None));
    let cover = game.find("Cover")["id"].take();
    assert_eq!(game.find("Covered")["hit"], json!({"id": cover, "path": "/Canvas/Cover", "inside": false}));
    assert_eq!(game.find("Disabled")["disabled"], "interactable is false");
    assert_eq!(game.find("Grouped")["disabled"], "a CanvasGroup above it is not interactable");
    assert_eq!((game.find("Outside").get("hit"), game.find("Behind").get("point")), (None, None));
    let cube = game.find("Cube");
    assert_eq!((cube["point"][0].as_f64(), cube["point"][1].as_f64().map(f64::round)), (Some(400.0), Some(196.0)));
    assert_eq!(
        game.objects(json!({"name": "Cube", "position": true}))[0]["position"],
        json!({"x": 0, "y": -2, "z": 0})
    );

    game.call("forbid", json!({"name": "Twin"}));
    let twin = game.find("Twin");
    assert_eq!((&twin["disabled"], &twin["reachable"]), (&json!("the game's own test"), &json!(false)));
    assert_eq!(game.find("Disabled")["disabled"], "interactable is false");
    assert_eq!(game.find("Throw").get("reachable"), None);
}

#[test]
fn reading_survives_bad_values_and_changes_nothing() {
    let (_hub, _player, mut game) = play("Faults", &[]);
    let awkward = game.find("Awkward")["components"][1].take();
    assert_eq!(awkward["errors"], json!({"Broken": "InvalidOperationException: the getter broke"}));
    let values = &awkward["values"];
    let read = ["notANumber", "halfAPair", "kind", "secret", "Sum", "unserialized", "ring"].map(|name| &values[name]);
    let ring = json!({"next": {"next": {"next": "Ring"}}});
    assert_eq!(json!(read), json!(["NaN", "\u{fffd}", "Warning", 7, 15, null, ring]));
    assert_eq!(values["Endless"].as_array().unwrap().len(), 100);

    let mut chosen = |name: &str, read: Json| game.objects(json!({"name": name, "read": read}))[0]["components"].take();
    let private = chosen("Awkward", json!({"component": "Awkward", "members": ["unserialized", "absent"]}));
    assert_eq!(private, json!([{"type": "Awkward", "values": {"unserialized": 8}, "errors": {}}]));
    assert_eq!(chosen("Cube", json!({"members": ["material"]}))[1]["values"], json!({}));
    game.find("Cube");
    assert_eq!(game.values("Cube")["sharedMaterial"], json!({"name": "Stone", "type": "Material"}));
}

#[test]
fn ids_outlast_a_large_listing_and_end_with_their_scene() {
    let (_hub, _player, mut game) = play("Crowd", &["-objects", "10000"]);
    let button = game.find("Ok")["id"].take();
    assert_eq!(game.objects(json!({})).len(), 10_006);
    assert_eq!(game.find("Ok")["id"], button);
    game.ask("load_scene", json!({"name": "Menu"}));
    let scenes = json!([{"name": "Menu", "path": "Assets/Scenes/Menu.unity", "active": true}]);
    assert_eq!(game.ask("state", json!({}))["scenes"], scenes);
    assert_eq!(game.objects(json!({"ids": [button]})), [] as [Json; 0]);
    assert!(game.refused("act", json!({"target": button, "steps": []})).starts_with("gone"));
    assert_eq!(game.find("Options")["texture"], "gear");
    assert!(game.refused("load_scene", json!({"name": "Nowhere"})).starts_with("invalid"));
}
