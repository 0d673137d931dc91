use scenewright_skills_rig::{assert_holds, case, column};
use serde_json::json;

use crate::{check, fixture, has, is_at, lists};

#[test]
#[rustfmt::skip]
fn game_object_skills() {
    check("GameObject", &[
        case("gameobject_create", json!({"name": "New", "primitiveType": "cube", "y": "2", "parentName": "level"}), |rig, result| {
            is_at(rig, "/Level/New", [0.0, 2.0, 0.0]);
            assert_holds(result, json!({"path": "Level/New", "parent": "Level"}));
        }),
        case("gameobject_create", json!({"name": "New"}), |rig, _| assert!(lists(rig, "/New"))).with_editor(),
        case("gameobject_create_batch", json!({"items": [{"name": "A"}, {"name": "B", "primitiveType": "Cone"}, {"name": "C", "parentName": "A", "scaleY": 2}]}),
            |rig, result| {
                has(rig, "/A/C", "Transform", json!({"m_LocalScale": {"x": 1, "y": 2}}));
                assert_eq!((column(&result["results"], "success"), lists(rig, "/B")), (json!([true, false, true]), false));
            }),
        case("gameobject_delete", json!({"instanceId": "$instanceId"}), |rig, _| assert!(lists(rig, "/Level/Box") && !lists(rig, "/Box")))
            .after(|rig| drop(rig.call("gameobject_create", json!({"name": "Box"})))),
        case("gameobject_delete_batch", json!({"items": r#"["Box", {"path": "Level/Lamp"}, "None"]"#}), |rig, result| {
            assert!(!lists(rig, "/Level/Box") && !lists(rig, "/Level/Lamp") && result["failCount"] == 1);
        }),
        case("gameobject_rename", json!({"path": "Main/Level/Box", "newName": "箱: 1"}), |rig, _| assert!(lists(rig, "/Level/箱: 1"))),
        case("gameobject_rename_batch", json!({"items": [{"name": "Box", "newName": "Crate"}]}), |rig, _| assert!(lists(rig, "/Level/Crate"))),
        case("gameobject_find", json!({"name": "^(Bo|Co)", "useRegex": true, "component": "Collider", "layer": "Default", "tag": "Finish"}), |_, result| {
            assert_holds(&result["objects"], json!([{"path": "Level/Box", "layer": "Default", "position": {"x": 10.4, "y": 3}}]));
        }),
        case("gameobject_get_info", json!({"name": "Coin"}), |_, result| {
            assert_holds(result, json!({"parentPath": "Level", "position": {"x": 16.4}, "children": [{"name": "Shine"}], "isActive": true}));
        }),
        case("gameobject_set_transform", json!({"name": "Box", "posX": 11, "rotY": 90, "scaleZ": 2}), |rig, result| {
            is_at(rig, "/Level/Box", [1.0, 3.0, 0.0]);
            has(rig, "/Level/Box", "Transform", json!({"m_LocalRotation": {"y": 0.5_f64.sqrt()}, "m_LocalScale": {"y": 1, "z": 2}}));
            assert_holds(result, json!({"rotation": {"y": 90}, "isUI": false}));
        }),
        case("gameobject_set_transform", json!({"name": "Panel", "localPosX": 5, "pivotY": 1, "width": 300}), |rig, result| {
            has(rig, "/Panel", "RectTransform", json!({"m_AnchoredPosition": {"x": 5}, "m_Pivot": {"x": 0.5, "y": 1}, "m_SizeDelta": {"x": 300}}));
            assert_holds(result, json!({"isUI": true, "rect": {"width": 300}}));
        }),
        case("gameobject_set_transform_batch", json!({"items": [{"name": "Lamp", "localPosY": 4}]}), |rig, _| is_at(rig, "/Level/Lamp", [1.0, 4.0, 0.0])),
        case("gameobject_duplicate", json!({"name": "Coin"}), |rig, _| assert!(lists(rig, "/Level/Coin_Copy/Shine"))),
        case("gameobject_duplicate_batch", json!({"items": [{"name": "Box"}]}), |rig, _| assert!(lists(rig, "/Level/Box_Copy"))),
        case("gameobject_set_parent", json!({"childName": "Box"}), |rig, _| is_at(rig, "/Box", [10.4, 3.0, 0.0])),
        case("gameobject_set_parent_batch", json!({"items": [{"childName": "Box", "parentName": "Lamp"}]}), |rig, _| assert!(lists(rig, "/Level/Lamp/Box"))),
        case("gameobject_set_sibling_index", json!({"name": "Level", "index": 9}), |rig, result| {
            assert_eq!(rig.paths()[0], "/Panel");
            assert_holds(result, json!({"previousIndex": 0, "index": 1, "clamped": true}));
        }),
        case("gameobject_set_active", json!({"name": "Panel"}), |rig, _| has(rig, "/Panel", "GameObject", json!({"m_IsActive": true}))),
        case("gameobject_set_active_batch", json!({"items": [{"name": "Box", "active": false}]}), |rig, _| has(rig, "/Level/Box", "GameObject", json!({"m_IsActive": false}))),
        case("gameobject_set_layer_batch", json!({"items": [{"name": "Coin", "layer": "Water", "recursive": true}]}), |rig, _| has(rig, "/Level/Coin/Shine", "GameObject", json!({"m_Layer": 4}))),
        case("gameobject_set_tag_batch", json!({"items": [{"name": "Lamp", "tag": "Player"}]}), |rig, _| has(rig, "/Level/Lamp", "GameObject", json!({"m_TagString": "Player"}))),
    ]);
}

#[test]
#[rustfmt::skip]
fn sample_skills() {
    check("Sample", &[
        case("create_cube", json!({"x": 1}), |rig, _| has(rig, "/Cube", "BoxCollider", json!({"m_Enabled": true}))),
        case("create_sphere", json!({"z": 2, "name": "Ball"}), |rig, _| is_at(rig, "/Ball", [0.0, 0.0, 2.0])),
        case("delete_object", json!({"objectName": "Lamp"}), |rig, _| assert!(!lists(rig, "/Level/Lamp"))),
        case("get_scene_info", json!({}), |_, result| assert_eq!(result["rootObjects"], json!(["Level", "Panel"]))),
        case("set_object_position", json!({"objectName": "Box", "x": 0, "y": 1, "z": 2}), |rig, _| is_at(rig, "/Level/Box", [-10.0, 1.0, 2.0])),
        case("set_object_rotation", json!({"objectName": "Level", "x": 0, "y": 180, "z": 0}), |rig, _| has(rig, "/Level", "Transform", json!({"m_LocalRotation": {"y": 1}}))),
        case("set_object_scale", json!({"objectName": "Box", "x": 2, "y": 3, "z": 4}), |rig, _| has(rig, "/Level/Box", "Transform", json!({"m_LocalScale": {"z": 4}}))),
        case("find_objects_by_name", json!({"name": "EL"}), |_, result| assert_eq!(column(&result["objects"], "name"), json!(["Level"]))),
    ]);
}

#[test]
fn an_object_that_is_absent_or_has_a_twin_is_refused() {
    let rig = fixture();
    rig.refuses("gameobject_delete", json!({"name": "Bocks"}), "not found");
    rig.refuses("gameobject_set_transform", json!({"name": "Box", "posX": 1, "width": 3}), "no RectTransform");
    rig.refuses("gameobject_find", json!({"name": "(", "useRegex": true}), "pattern");
    rig.refuses("gameobject_find", json!({"tag": "Nobody"}), "no tag");
    rig.call("gameobject_create", json!({"name": "Box"}));
    rig.refuses("gameobject_delete", json!({"name": "Box"}), "Level/Box (instanceId ");
}
