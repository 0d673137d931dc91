use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, column};
use serde_json::{Value as Json, json};

use crate::check;

const OTHER: &str = "Assets/Other.unity";

fn load_other(rig: &Rig) {
    rig.call("scene_load", json!({"scenePath": OTHER, "additive": true}));
}

#[track_caller]
fn new_objects_go_to(rig: &Rig, scene: &str) {
    rig.call("gameobject_create", json!({"name": "Witness"}));
    assert!(rig.text(scene).contains("m_Name: Witness"));
}

fn loaded(rig: &Rig) -> Json {
    column(&rig.call("scene_get_loaded", json!({}))["scenes"], "path")
}

#[test]
#[rustfmt::skip]
fn scene_skills() {
    check("Scene", &[
        case("scene_create", json!({"scenePath": "Assets/Levels/New.unity"}), |rig, _| new_objects_go_to(rig, "Assets/Levels/New.unity")),
        case("scene_create", json!({"scenePath": "Assets/New.unity"}), |rig, _| new_objects_go_to(rig, "Assets/New.unity")).with_editor(),
        case("scene_load", json!({"scenePath": OTHER}), |rig, _| new_objects_go_to(rig, OTHER)),
        case("scene_load", json!({"scenePath": OTHER, "additive": true}), |rig, _| assert_eq!(loaded(rig), json!([SCENE, OTHER]))).with_editor(),
        case("scene_save", json!({"scenePath": "Assets/Copy.unity"}), |rig, _| {
            assert_eq!(rig.text("Assets/Copy.unity"), rig.text(SCENE));
            new_objects_go_to(rig, "Assets/Copy.unity");
        }),
        case("scene_save", json!({}), |rig, _| assert!(rig.text(SCENE).contains("m_Name: Unsaved"))).with_editor()
            .after(|rig| rig.plan(json!([{"tool": "unity_object", "op": "create", "args": {"name": "Unsaved", "live": true}}]))),
        case("scene_get_info", json!({}), |_, result| assert_holds(result, json!({"sceneName": "Main", "rootObjects": [{"childCount": 3}, {"name": "Panel"}]}))),
        case("scene_get_hierarchy", json!({"maxDepth": 1}), |_, result| {
            assert_holds(&result["hierarchy"][0], json!({"components": ["Transform", "Route"], "children": [{"name": "Box"}, {}, {"children": null}]}));
        }),
        case("scene_get_loaded", json!({}), |_, result| assert_holds(&result["scenes"], json!([{"isActive": true, "rootCount": 2}, {"path": OTHER}]))).after(load_other),
        case("scene_unload", json!({"sceneName": "Main"}), |rig, _| {
            assert_eq!(loaded(rig), json!([OTHER]));
            rig.refuses("scene_unload", json!({"sceneName": "Other"}), "only loaded scene");
        }).after(load_other),
        case("scene_set_active", json!({"sceneName": "other"}), |rig, _| new_objects_go_to(rig, OTHER)).after(load_other),
        case("scene_find_objects", json!({"namePattern": "pan"}), |_, result| assert_holds(&result["objects"], json!([{"path": "Panel", "active": false}]))),
        case("scene_screenshot", json!({"filename": "../shot.png", "width": 3840}), |rig, result| {
            assert_holds(&crate::physics::sent(rig, "screenshot"), json!({"fileName": "shot.png", "superSize": 2, "outputFolder": "Assets/Screenshots"}));
            assert_eq!(result["path"], "Assets/Screenshots/shot.png");
        }).after(|rig| {
            let root = rig.root.clone();
            rig.put("Assets/Screenshots/shot.png", "picture");
            rig.mock().answer("manage_camera.screenshot", json!({"path": "Assets/Screenshots/shot.png", "fullPath": root.join("Assets/Screenshots/shot.png")}));
        }),
    ]);
}
