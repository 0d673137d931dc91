use scenewright_mock_editor::reply::success;
use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::json;

use crate::fixture::{FAMILIES, create, sent};

/// The editor saves the start of a PNG of 640 by 480.
fn takes_pictures(rig: &Rig) {
    let root = rig.root.clone();
    rig.mock().on("manage_camera.screenshot", move |_, request| {
        let path = format!("{}/{}", request.text("outputFolder")?, request.text("fileName")?);
        std::fs::create_dir_all(root.join(&path).parent()?).ok()?;
        std::fs::write(root.join(&path), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x02\x80\0\0\x01\xe0").ok()?;
        Some(success("Saved.", json!({"path": path})))
    });
}

#[test]
fn camera_skills() {
    let rig = Rig::new(FAMILIES);
    let camera = json!({"components": ["Camera"]});
    rig.plan(
        json!([create("Eye", camera.clone()), create("Map", camera), {"tool": "unity_object", "op": "set", "args": {
            "file": SCENE, "object": "/Map", "component": "Camera", "values": {"depth": -1, "fov": 40},
        }}]),
    );
    let lens = json!({"name": "Eye", "fieldOfView": 75, "nearClipPlane": 0.1, "clearFlags": "solidcolor", "bgR": 1});
    let cases = [
        case("camera_create", json!({"addAudioListener": true}), |rig, _| {
            assert_eq!(rig.values("/New Camera", "AudioListener")["m_Enabled"], true);
            assert_holds(&rig.values("/New Camera", "Camera"), json!({"field of view": 60}));
            assert_holds(&rig.values("/New Camera", "Transform"), json!({"m_LocalPosition": {"y": 1, "z": -10}}));
        }),
        case("camera_get_properties", json!({"name": "Map"}), |_, result| {
            assert_holds(result, json!({"fieldOfView": 40, "depth": -1, "clearFlags": "Skybox", "rect": {"w": 1}}));
        }),
        case("camera_set_properties", lens, |rig, _| {
            let camera = json!({
                "field of view": 75, "near clip plane": 0.1, "m_ClearFlags": "SolidColor",
                "m_BackGroundColor": {"r": 1, "g": 0.30196, "a": 0},
            });
            assert_holds(&rig.values("/Eye", "Camera"), camera);
        }),
        case("camera_set_culling_mask", json!({"name": "Eye", "layerNames": "Default, UI"}), |rig, result| {
            assert_eq!(rig.values("/Eye", "Camera")["m_CullingMask"]["m_Bits"], 33);
            assert_eq!(result["cullingMask"], 33);
        }),
        case(
            "camera_set_orthographic",
            json!({"name": "Map", "orthographic": true, "orthographicSize": 8}),
            |rig, _| {
                assert_holds(&rig.values("/Map", "Camera"), json!({"orthographic": true, "orthographic size": 8}));
            },
        ),
        case("camera_list", json!({}), |_, result| {
            assert_eq!(column(&result["cameras"], "name"), json!(["Map", "Eye"]))
        }),
        case("camera_align_view_to_object", json!({"name": "Map"}), |rig, _| {
            assert_eq!(rig.read("unity_editor", "selection", json!({}))["active"]["name"], "Map");
            assert!(sent(rig, "execute_menu_item")[0].to_string().contains("Align View to Selected"));
        })
        .after(|rig| rig.mock().answer("execute_menu_item", json!({}))),
        case("camera_screenshot", json!({"name": "Map", "savePath": "Assets/Shots/map"}), |rig, result| {
            assert_holds(result, json!({"path": "Assets/Shots/map.png", "width": 640, "height": 480}));
            assert_eq!(sent(rig, "manage_camera.screenshot")[0]["camera"], "Map");
            rig.refuses("camera_screenshot", json!({"name": "Map", "width": 64}), "own size");
        })
        .after(takes_pictures),
        case("camera_sceneview_screenshot", json!({"filename": "../view.png"}), |rig, result| {
            assert_eq!(result["path"], "Assets/Screenshots/view.png");
            assert_eq!(sent(rig, "manage_camera.screenshot")[0]["captureSource"], "scene_view");
            rig.refuses("camera_sceneview_screenshot", json!({"includeOverlays": false}), "gizmos");
        })
        .after(takes_pictures),
    ];
    check_all(FAMILIES, "Camera", &rig, &cases);
    rig.refuses("camera_set_culling_mask", json!({"name": "Eye", "layerNames": "Ghosts"}), "Ghosts");
    rig.refuses("camera_screenshot", json!({"name": "Eye"}), "editor");
}
