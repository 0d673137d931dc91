//! UI Toolkit.

use serde_json::json;

use crate::hub::{assert_near, click, drag, play};

#[test]
fn elements_are_listed_below_their_document_in_screen_pixels() {
    let (_hub, _player, mut game) = play("Elements", &[]);
    let button = game.find("play");
    let said = ["element", "text", "rect", "point"].map(|key| &button[key]);
    assert_eq!(json!(said), json!(["Button", "Play", [20, 500, 120, 40], [80, 520]]));
    assert_eq!(button["hit"], json!({"id": button["id"], "path": "/Document/Document-container/play", "inside": true}));
    assert_eq!(game.objects(json!({"ids": [button["id"]]}))[0]["name"], "play");
    assert_eq!(game.find("Label")["text"], "Beneath");
    assert!(game.objects(json!({"name": "Label"})).iter().any(|row| row["text"] == "No name"));
    assert_eq!(game.find("locked")["disabled"], "the element is disabled");
    assert_eq!(game.find("folded")["inactive"], true);
    assert_eq!(game.find("Beneath")["hit"]["path"], "/Document/Document-container/veil");
}

#[test]
fn each_element_takes_its_input() {
    let (_hub, _player, mut game) = play("Elements", &[]);
    let slot = game.find("slot")["point"].take();
    let hold = json!([{"do": "press", "at": "@"}, {"do": "wait", "seconds": 0.3}, {"do": "release", "click": true}]);
    for (name, steps, said) in [
        ("play", click(1), "played"),
        ("music", click(1), "music on"),
        ("pad", click(2), "double click"),
        ("pad", hold, "held"),
        ("pad", drag(&slot), "dropped pad on slot"),
        ("pad", drag(&json!([300, 320])), "swiped (0.00, 200.00)"),
        ("nickname", json!([{"do": "text", "text": "Bartholomew"}]), "nickname Bartholo"),
    ] {
        game.act(name, steps);
        assert_eq!(game.status(), said);
    }
    game.act("speed", drag(&json!([70, 340])));
    assert_near(&game.find("speed")["value"], 0.25);
    assert_eq!(game.find("row 6").get("hit"), None);
    game.act("list", json!([{"do": "scroll", "at": "@", "by": [0, -100], "seconds": 0.1}]));
    game.click("row 6");
    assert_eq!(game.status(), "row 6");

    // A press that is never released clicks nothing, and does not keep the pointer.
    game.act("play", json!([{"do": "press", "at": "@"}]));
    assert_eq!(game.status(), "row 6");
    game.click("music");
    assert_eq!(game.status(), "music off");
}
