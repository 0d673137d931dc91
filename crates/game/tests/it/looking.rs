use base64::prelude::{BASE64_STANDARD, Engine};
use scenewright_files::Code;
use serde_json::json;

use crate::rig::{Rig, column, list};

#[test]
fn awkward_objects_are_listed_found_and_read() {
    let (rig, _player) = Rig::playing("Faults");
    let state = rig.done("state", json!({}));
    assert_eq!((&state["scenes"][0]["name"], &state["scenes"][0]["active"]), (&json!("Faults"), &json!(true)));

    let usable = column(&rig.done("actions", json!({}))["actions"], "name");
    let all = rig.done("actions", json!({"reachable": false}))["actions"].take();
    let barred: Vec<_> = list(&all).iter().filter(|action| action["problem"].is_string()).cloned().collect();
    assert_eq!(column(&json!(barred), "name"), ["Disabled", "Grouped", "Covered", "Outside"]);
    assert_eq!(usable.len() + barred.len(), list(&all).len());
    assert_eq!([&all[0]["index"], &all[1]["index"], &all[2]["index"]], [&json!(0), &json!(1), &json!(null)]);

    let found = |args| column(&rig.done("find", args)["objects"], "path");
    assert_eq!(found(json!({"path": "/Canvas/Cover*"})), ["/Canvas/Covered", "/Canvas/Cover"]);
    assert_eq!(found(json!({"path": "**/Group/*/L?bel"})), ["/Canvas/Group/Grouped/Label"]);
    assert_eq!(found(json!({"path": "a[1]+(x)\\*\\?"})), ["/Canvas/a[1]+(x)*?"]);
    assert_eq!(found(json!({"text": "Hidden", "inactive": true})), ["/Canvas/Hidden"]);
    for path in ["/Canvas/**/Cover", "/Cover", "over", "/Canvas/.*", "/Canvas/Hidden", "/Canvas/[T]win"] {
        assert_eq!(found(json!({"path": path})), [""; 0], "{path}");
    }
    // Whatever its characters, the path in an answer finds that object, also through a wait's narrower query.
    for object in list(&rig.done("find", json!({}))["objects"]) {
        let waited = rig.done("wait", json!({"path": object["path"], "index": object["index"], "timeout": 0}));
        assert_eq!(waited["object"]["id"], object["id"]);
    }

    let awkward = rig.done("inspect", json!({"name": "Awkward", "component": "Awkward"}))["components"][0].take();
    assert_eq!((&awkward["values"]["secret"], &awkward["values"]["notANumber"]), (&json!(7), &json!("NaN")));
    assert!(awkward["errors"]["Broken"].as_str().unwrap().contains("the getter broke"));
    assert_eq!(rig.done("inspect", json!({"name": "Hidden", "inactive": true}))["inactive"], true);
    rig.refused("inspect", json!({"path": "Hidden/Label", "timeout": 0}), Code::NotFound, "because /Canvas/Hidden is");
    let no_class =
        rig.refused("inspect", json!({"name": "Cube", "component": "Renderr"}), Code::NotFound, "has no Renderr");
    assert!(no_class.accepted[0].ends_with("MeshRenderer"), "{no_class}");
    rig.refused("inspect", json!({"name": "Cube", "members": ["mass"]}), Code::NotFound, "no member `mass`");
    rig.refused("inspect", json!({"name": "Behind", "reachable": true, "timeout": 0}), Code::NotDone, "not in view");
    assert_eq!(
        rig.refused("click", json!({"name": "throw", "timeout": 0}), Code::NotFound, "no object").accepted[0],
        "Throw"
    );
}

#[test]
fn a_screenshot_has_its_format_its_size_and_bounds_in_its_own_pixels() {
    let (rig, _player) = Rig::playing("Menu");
    for (args, kind, size) in [
        (json!({"format": "png", "max_pixels": 400}), imagesize::ImageType::Png, [400, 300]),
        (json!({"quality": 30}), imagesize::ImageType::Jpeg, [800, 600]),
    ] {
        let answer = rig.call("screenshot", args).unwrap();
        let bytes = BASE64_STANDARD.decode(&answer.images[0].data).unwrap();
        assert_eq!(imagesize::image_type(&bytes).unwrap(), kind);
        let measured = imagesize::blob_size(&bytes).unwrap();
        assert_eq!(([measured.width, measured.height], &answer.json["size"]), (size, &json!(size)));
        let start: Vec<_> =
            list(&answer.json["elements"]).iter().filter(|element| element["text"] == "Start").collect();
        assert_eq!(start.len(), 1);
        assert_eq!(start[0]["bounds"], json!([300, 160, 120, 40].map(|pixels| pixels * size[0] / 800)));
    }

    for text in ["one", "two", "three"] {
        rig.tool("say", json!({"text": text}));
    }
    assert_eq!(column(&rig.done("log", json!({"limit": 2}))["entries"], "message"), ["two", "three"]);
    let last = rig.done("log", json!({}))["last"].as_u64().unwrap();
    let page = rig.done("log", json!({"after": last - 2, "limit": 1}));
    assert_eq!((column(&page["entries"], "message"), &page["last"]), (vec!["two".to_owned()], &json!(last - 1)));
    assert_eq!(rig.done("log", json!({"level": "warning"}))["total"], 0);
}
