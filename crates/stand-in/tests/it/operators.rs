//! The steps of each operator, on uGUI.

use serde_json::json;

use crate::hub::{assert_near, click, drag, play};

#[test]
fn pointer_events_come_in_unitys_order_while_the_game_is_paused() {
    let (_hub, _player, mut game) = play("Controls", &[]);
    game.ask("time", json!({"paused": true}));
    game.click("Pad");
    game.act("Pad", drag(&json!([100, 460])));
    assert_eq!(game.status(), "swiped (20.00, 20.00)");
    game.act("Pad", json!([{"do": "scroll", "at": "@", "by": [0, -90], "seconds": 0.1}]));
    let pad = game.values("Pad");
    let events = "enter select down initialize up click exit \
                  enter down initialize begin drag up end exit \
                  enter scroll exit";
    assert_eq!(pad["events"], json!(events.split(' ').collect::<Vec<_>>()));
    assert_near(&pad["dragged"]["x"], 20.0);
    assert_near(&pad["scrolled"]["y"], -90.0);

    game.act("Pad", click(2));
    assert_eq!(game.status(), "double click");
    let mut hold = click(1);
    hold[1] = json!({"do": "wait", "seconds": 0.49});
    game.act("Pad", hold);
    assert_near(&game.values("Pad")["heldFor"], 0.5);
}

#[test]
fn each_control_takes_its_input() {
    let (_hub, player, mut game) = play("Controls", &[]);
    for (name, said) in [("Click", "clicked 1"), ("Sound", "sound on"), ("Fancy", "bought"), ("Trigger", "triggered")] {
        game.click(name);
        assert_eq!(game.status(), said);
    }
    assert_eq!((&game.find("Sound")["value"], &game.find("Trigger")["handles"]), (&json!(true), &json!(["click"])));
    assert!(game.objects(json!({"only": "ui"})).iter().any(|row| row["text"] == "Buy now"));

    game.act("Name", json!([{"do": "text", "text": "Zoë \"<b>\"\\"}]));
    player.wait_for_log("submitted Zoë");
    assert_eq!(
        (game.status(), game.find("Name")["text"].take()),
        (json!("name Zoë \"<b>\"\\"), json!("Zoë \"<b>\"\\"))
    );
    game.act("Code", json!([{"do": "text", "text": "1a2b345"}]));
    assert_eq!(game.status(), "code 1234");

    let slot = game.find("Slot")["point"].take();
    game.act("Card", drag(&slot));
    assert_eq!(game.status(), "dropped Card on Slot");
    game.act("Volume", drag(&json!([170, 180])));
    assert_near(&game.find("Volume")["value"], 0.75);

    assert_eq!(game.find("Item 6").get("hit"), None);
    game.act("List", json!([{"do": "scroll", "at": "@", "by": [0, -200]}]));
    assert_eq!(game.find("Item 6")["hit"]["inside"], true);

    assert_eq!(game.find("Volume")["operators"], json!(["Spin"]));
    game.act("Volume", json!([{"do": "operator", "name": "Spin", "args": {"turns": 3}}]));
    assert_eq!(game.status(), "spun Volume 3");

    game.ask("act", json!({"steps": [{"do": "press", "at": [80, 520]}, {"do": "release", "click": true}]}));
    assert_eq!(game.status(), "clicked 2");
}
