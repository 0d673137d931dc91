use scenewright_skills_rig::{Rig, assert_holds, case, column};
use serde_json::json;

use crate::physics::answer_queries;
use crate::{COIN, check, has, is_at, lists};

fn select(rig: &Rig, objects: &[&str]) {
    rig.plan(json!([{"tool": "unity_editor", "op": "select", "args": {"objects": objects}}]));
}

fn select_three(rig: &Rig) {
    select(rig, &["/Level/Lamp", "/Level/Box", "/Level/Coin"]);
}

#[test]
#[rustfmt::skip]
fn smart_skills() {
    check("Smart", &[
        case("smart_scene_query", json!({"componentName": "Transform", "propertyName": "localPosition.x", "op": ">", "value": "1"}), |_, result| {
            assert_holds(&result["results"], json!([{"name": "Level", "propertyValue": "10"}, {"name": "Coin"}]));
        }),
        case("smart_scene_query_spatial", json!({"x": 10.4, "y": 0, "z": 0}), |_, result| assert_holds(&result["results"], json!([{"name": "Box", "distance": 3}]))).after(answer_queries),
        case("smart_reference_bind", json!({"targetName": "Level", "componentName": "Route", "fieldName": "stops", "sourceTag": "Finish", "sourceName": "o"}), |rig, _| {
            assert_eq!(column(&rig.values("/Level", "Route")["stops"], "object"), json!(["/Level/Box", "/Level/Coin"]));
        }),
        case("smart_select_by_component", json!({"componentType": "Light"}), |rig, _| {
            assert_eq!(column(&rig.read("unity_editor", "selection", json!({}))["objects"], "name"), json!(["Lamp"]));
        }),
        case("smart_scene_layout", json!({"layoutType": "arc", "spacing": 2, "lookAtCenter": true}), |rig, _| {
            is_at(rig, "/Level/Box", [-1.6, 3.0, 0.0]);
            is_at(rig, "/Level/Lamp", [0.4, 3.0, 2.0]);
            has(rig, "/Level/Box", "Transform", json!({"m_LocalRotation": {"y": 0.5_f64.sqrt()}}));
        }).after(select_three),
        case("smart_align_to_ground", json!({}), |rig, result| {
            is_at(rig, "/Level/Lamp", [0.0, 1.0, 0.0]);
            assert_holds(result, json!({"aligned": 1, "total": 2}));
        }).after(|rig| {
            select(rig, &["/Level/Lamp", "/Level/Box"]);
            answer_queries(rig);
        }),
        case("smart_distribute", json!({}), |rig, _| is_at(rig, "/Level/Lamp", [3.4, 0.0, 0.0])).after(select_three),
        case("smart_snap_to_grid", json!({"gridSize": 2}), |rig, _| is_at(rig, "/Level/Coin", [6.0, 0.0, 0.0])).after(select_three),
        case("smart_randomize_transform", json!({"scaleMin": 2, "scaleMax": 3}), |rig, _| {
            assert!((2.0..=3.0).contains(&rig.values("/Level/Box", "Transform")["m_LocalScale"]["y"].as_f64().unwrap()));
            is_at(rig, "/Level/Box", [0.4, 3.0, 0.0]);
        }).after(select_three),
        case("smart_replace_objects", json!({"prefabPath": COIN}), |rig, _| assert!(!lists(rig, "/Panel") && lists(rig, "/Coin/Shine"))).after(|rig| select(rig, &["/Panel"])),
    ]);
}
