use scenewright_files::Code;
use serde_json::json;

use crate::rig::{Rig, column};

#[test]
fn each_operator_works_on_ugui() {
    let (rig, _player) = Rig::playing("Controls");
    assert_eq!(rig.says("click", json!({"text": "Click"})), "clicked 1");
    assert_eq!(rig.says("click", json!({"text": "Buy now"})), "bought");
    assert_eq!(rig.says("click", json!({"path": "Trigger"})), "triggered");
    assert_eq!(rig.says("click", json!({"name": "Pad"})), "click");
    assert_eq!(
        rig.values("Pad", "Pad")["events"],
        json!(["enter", "select", "down", "initialize", "up", "click", "exit"])
    );
    assert_eq!(rig.says("double_click", json!({"name": "Pad"})), "double click");
    assert_eq!(rig.says("hold", json!({"name": "Pad", "seconds": 0.3})), "held");
    let swiped = rig.says("swipe", json!({"name": "Pad", "direction": [3, 4], "distance": 100}));
    assert_eq!(swiped, "swiped (60.00, 80.00)");
    rig.done("scroll", json!({"name": "Pad", "direction": "right", "distance": 30}));
    assert_eq!(rig.values("Pad", "Pad")["scrolled"]["x"].as_f64().unwrap().round(), -30.0);
    assert_eq!(rig.says("drag", json!({"name": "Card", "to": {"name": "Slot"}})), "dropped Card on Slot");

    assert_eq!(rig.says("toggle", json!({"name": "Sound"})), "sound on");
    let again = rig.done("toggle", json!({"name": "Sound", "on": true}));
    assert_eq!((&again["value"], &again["changes"]["changed"]), (&json!(true), &json!([])));
    assert_eq!(rig.says("toggle", json!({"name": "Sound", "on": false})), "sound off");
    assert_eq!(rig.says("enter_text", json!({"name": "Name", "value": "Ann \"é\"\n"})), "name Ann \"é\"\n");
    let filtered = rig.done("enter_text", json!({"name": "Code", "value": "a1b2"}));
    assert!(filtered["value"] == "12" && filtered["warnings"].is_array(), "{filtered}");
    assert_eq!(
        rig.says("operate", json!({"name": "Volume", "operator": "Spin", "args": {"turns": 3}})),
        "spun Volume 3"
    );
    let unfit = rig.refused(
        "operate",
        json!({"name": "Click", "operator": "Spin", "timeout": 0}),
        Code::Invalid,
        "does not fit",
    );
    assert!(unfit.accepted.contains(&"click".to_owned()));

    rig.refused("click", json!({"text": "Item 5", "timeout": 0}), Code::NotDone, "/Canvas/List/Content/Item 5 is");
    rig.done("scroll", json!({"name": "List", "direction": "down", "distance": 150}));
    assert_eq!(rig.says("click", json!({"text": "Item 5"})), "Item 5");

    // The same button, by a point of the screen and by one of a picture of half its size.
    assert_eq!(rig.says("click", json!({"at": [80, 520]})), "clicked 2");
    let by_picture = rig.done("click", json!({"at": [40, 40], "image_size": [400, 300]}));
    assert_eq!(by_picture["target"]["path"], "/Canvas/Click");
    rig.refused("click", json!({"at": [790, 10]}), Code::NotFound, "Nothing takes a pointer");
    rig.refused("click", json!({"at": [801, 10]}), Code::Invalid, "outside the 800 by 600");
    let label = rig.refused("click", json!({"path": "Click/Label", "timeout": 0}), Code::Invalid, "handles a click");
    assert!(label.next_step.as_ref().unwrap().starts_with("/Canvas/Click does"));
}

#[test]
fn each_operator_works_on_ui_toolkit() {
    let (rig, _player) = Rig::playing("Elements");
    assert_eq!(rig.says("click", json!({"text": "Play"})), "played");
    assert_eq!(rig.says("double_click", json!({"name": "pad"})), "double click");
    assert_eq!(rig.says("hold", json!({"name": "pad", "seconds": 0.3})), "held");
    assert_eq!(rig.says("drag", json!({"name": "pad", "to": {"name": "slot"}})), "dropped pad on slot");
    let swiped = rig.says("swipe", json!({"name": "pad", "direction": "down"}));
    assert!(swiped.starts_with("swiped (0.00, 200.00"), "{swiped}");
    assert_eq!(rig.says("toggle", json!({"name": "music", "on": true})), "music on");
    assert_eq!(rig.says("enter_text", json!({"name": "nickname", "value": "Kit"})), "nickname Kit");
    rig.refused("click", json!({"text": "row 6", "timeout": 0}), Code::NotDone, "row 6 is");
    rig.done("scroll", json!({"name": "list", "direction": "down", "distance": 100}));
    assert_eq!(rig.says("click", json!({"text": "row 6"})), "row 6");

    rig.refused("click", json!({"name": "locked", "timeout": 0}), Code::NotDone, "locked is disabled");
    rig.refused("click", json!({"name": "folded", "timeout": 0}), Code::NotFound, "folded is inactive");
    let covered =
        rig.refused("click", json!({"name": "Beneath", "timeout": 0}), Code::NotDone, "is covered by /Document");
    assert!(covered.message.ends_with("/veil."), "{covered}");
}

#[test]
fn an_action_tells_what_changed() {
    let (rig, _player) = Rig::playing("Menu");
    assert_eq!(rig.says("click", json!({"texture": "gear"})), "options");
    let changes = rig.done("click", json!({"text": "Start"}))["changes"].take();
    assert_eq!(changes["scenes"], json!({"from": ["Menu"], "to": ["Level"]}));
    assert_eq!(column(&changes["gone"], "path"), ["/Main Camera", "/EventSystem", "/Canvas"]);
    let appeared = column(&changes["appeared"], "path");
    assert!(appeared.contains(&"/Canvas/Coin 1".into()) && appeared.contains(&"/Canvas/Score".into()), "{appeared:?}");
    assert!(!appeared.iter().any(|path| path.ends_with("/Label")), "{appeared:?}");

    let changes = rig.done("click", json!({"name": "Coin 1"}))["changes"].take();
    assert_eq!(column(&changes["gone"], "path"), ["/Canvas/Coin 1"]);
    assert_eq!([column(&changes["changed"], "from"), column(&changes["changed"], "to")], [["Score: 0"], ["Score: 1"]]);
    rig.done("click", json!({"name": "Coin 2"}));
    assert_eq!(column(&rig.done("click", json!({"path": "Coin ?"}))["changes"]["appeared"], "text"), ["You win"]);

    rig.done("load_scene", json!({"name": "Level"}));
    rig.done("wait", json!({"name": "Score", "equals": "Score: 0", "timeout": 0}));
    rig.refused("load_scene", json!({"name": "Nowhere"}), Code::Invalid, "not in the build");
}
