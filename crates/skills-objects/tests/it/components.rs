use scenewright_skills_rig::{Rig, assert_holds, case, column};
use serde_json::{Value as Json, json};

use crate::{COIN, check, components, fixture, has, is_at, lists};

fn route(property: &str, value: Json) -> Json {
    json!({"name": "Level", "componentType": "Route", "propertyName": property, "value": value})
}

#[test]
#[rustfmt::skip]
fn component_skills() {
    let light = json!({"sourceName": "Lamp", "targetName": "Box", "componentType": "Light"});
    let brighten = |rig: &Rig| drop(rig.call("component_set_property", json!({"name": "Lamp", "componentType": "Light", "propertyName": "intensity", "value": 7})));
    check("Component", &[
        case("component_add", json!({"name": "Box", "componentType": "Rigidbody"}), |rig, _| {
            assert!(rig.call("component_add", json!({"name": "Box", "componentType": "Rigidbody"}))["warning"].is_string());
            has(rig, "/Level/Box", "Rigidbody", json!({"m_Mass": 1}));
        }),
        case("component_add_batch", json!({"items": [{"name": "Lamp", "componentType": "Route"}]}), |rig, _| assert_eq!(components(rig, "/Level/Lamp")[2], "Route")),
        case("component_remove", json!({"name": "Lamp", "componentType": "Light"}), |rig, _| assert_eq!(components(rig, "/Level/Lamp"), json!(["Transform"]))),
        case("component_remove_batch", json!({"items": [{"name": "Box", "componentType": "Collider"}]}), |rig, result| {
            assert_eq!((components(rig, "/Level/Box"), &result["results"][0]["count"]), (json!(["Transform", "MeshFilter", "MeshRenderer"]), &json!(2)));
        }).after(|rig| drop(rig.call("component_add", json!({"name": "Box", "componentType": "SphereCollider"})))),
        case("component_list", json!({"name": "Level", "includeProperties": true}), |_, result| {
            assert_holds(&result["components"], json!([{"keyProperties": {"localPosition": "(10, 0, 0)"}}, {"fullType": "Route", "enabled": true}]));
        }),
        case("component_set_property", json!({"name": "Level", "componentType": "Route", "propertyName": "lamp", "referenceName": "Lamp"}), |rig, _| {
            has(rig, "/Level", "Route", json!({"lamp": {"object": "/Level/Lamp", "component": "Light"}}));
        }),
        case("component_set_property_batch", json!({"items": [
            route("label", json!("1, 2")), route("laps", json!(3)), route("tint", json!("Red")), route("mask", json!("Water")), route("enabled", json!("off")),
            {"name": "Lamp", "componentType": "Light", "propertyName": "type", "value": "spot"},
            {"name": "Box", "componentType": "BoxCollider", "propertyName": "size", "value": "(1, 2, 3)"},
        ]}), |rig, result| {
            assert_eq!(result["failCount"], 0, "{result}");
            has(rig, "/Level", "Route", json!({"label": "1, 2", "laps": 3, "tint": {"r": 1, "g": 0}, "mask": {"m_Bits": 16}, "m_Enabled": false}));
            has(rig, "/Level/Lamp", "Light", json!({"m_Type": "Spot"}));
            has(rig, "/Level/Box", "BoxCollider", json!({"m_Size": {"y": 2}}));
        }),
        case("component_set_serialized_property", json!({"name": "Level", "componentType": "Route", "propertyPath": "stops.Array.data[0]", "referencePath": "Level/Box"}),
            |rig, _| has(rig, "/Level", "Route", json!({"stops": [{"object": "/Level/Box"}]}))),
        case("component_set_serialized_property_batch", json!({"items": [{"name": "Box", "componentType": "Transform", "propertyPath": "m_LocalPosition.y", "value": "5"}]}),
            |rig, _| is_at(rig, "/Level/Box", [0.4, 5.0, 0.0])),
        case("component_get_properties", json!({"name": "Level", "componentType": "Route"}), |_, result| {
            assert_holds(&result["fields"][1], json!({"name": "laps", "value": "0"}));
        }),
        case("component_get_serialized_properties", json!({"name": "Box", "componentType": "Transform"}), |_, result| {
            let found = result["properties"].as_array().unwrap().iter().find(|row| row["propertyPath"] == "m_LocalPosition.y");
            assert_eq!(found.unwrap()["value"], "3");
        }),
        case("component_copy", light.clone(), |rig, _| has(rig, "/Level/Box", "Light", json!({"m_Intensity": 7}))).after(brighten),
        case("component_copy_exact", light, |rig, result| {
            assert_eq!((rig.values("/Level/Box", "Light"), &result["verified"]), (rig.values("/Level/Lamp", "Light"), &json!(true)));
        }).after(brighten),
        case("component_set_enabled", json!({"name": "Box", "componentType": "Renderer", "enabled": false}), |rig, _| has(rig, "/Level/Box", "MeshRenderer", json!({"m_Enabled": false}))),
    ]);
}

fn radius(rig: &Rig, file: &str, object: &str) -> Json {
    rig.read("unity_object", "component_values", json!({"file": file, "object": object, "component": "SphereCollider"}))
        ["values"]["m_Radius"]
        .take()
}

fn widen(rig: &Rig) {
    rig.call(
        "component_set_property",
        json!({"name": "Coin", "componentType": "SphereCollider", "propertyName": "radius", "value": "2"}),
    );
}

#[test]
#[rustfmt::skip]
fn prefab_skills() {
    check("Prefab", &[
        case("prefab_create", json!({"name": "Box", "savePath": "Assets\\Props\\Box.prefab"}), |rig, _| assert!(rig.text("Assets/Props/Box.prefab").contains("BoxCollider"))),
        case("prefab_instantiate", json!({"prefabPath": COIN, "name": "Second", "y": 1}), |rig, _| {
            is_at(rig, "/Second", [0.0, 1.0, 0.0]);
            assert!(lists(rig, "/Second/Shine"));
        }),
        case("prefab_instantiate_batch", json!({"items": [{"prefabPath": COIN, "parentName": "Box", "scaleX": 3}]}), |rig, _| has(rig, "/Level/Box/Coin", "Transform", json!({"m_LocalScale": {"x": 3}}))),
        case("prefab_apply", json!({"path": "Level/Coin/Shine"}), |rig, _| assert_eq!(radius(rig, COIN, "/Coin"), 2)).after(widen),
        case("prefab_apply_overrides", json!({"name": "Coin"}), |rig, _| assert_eq!(radius(rig, COIN, "/Coin"), 2)).after(widen),
        case("prefab_revert_overrides", json!({"name": "Coin"}), |rig, _| has(rig, "/Level/Coin", "SphereCollider", json!({"m_Radius": 0.5}))).after(widen),
        case("prefab_unpack", json!({"name": "Coin"}), |rig, _| assert!(!rig.text(scenewright_skills_rig::SCENE).contains("PrefabInstance:\n"))),
        case("prefab_get_overrides", json!({"name": "Coin"}), |_, result| {
            assert_holds(result, json!({"prefabPath": COIN, "addedComponents": 1, "addedGameObjects": 1, "removedComponents": 0, "hasOverrides": true}));
        }).after(|rig| {
            rig.call("component_add", json!({"name": "Coin", "componentType": "Light"}));
            rig.call("gameobject_create", json!({"name": "Extra", "parentName": "Coin"}));
        }),
        case("prefab_create_variant", json!({"sourcePrefabPath": COIN, "variantPath": "Assets/Gold.prefab"}), |rig, _| assert_eq!(radius(rig, "Assets/Gold.prefab", "/Gold"), 0.5)),
        case("prefab_find_instances", json!({"prefabPath": COIN}), |_, result| assert_eq!(column(&result["instances"], "path"), json!(["Level/Coin"]))),
        case("prefab_set_property", json!({"prefabPath": COIN, "gameObjectName": "Shine", "componentType": "Transform", "propertyName": "localPosition", "value": "0,1,0"}),
            |rig, _| is_at(rig, "/Level/Coin/Shine", [0.0, 1.0, 0.0])),
    ]);
}

#[test]
fn a_wrong_component_property_or_value_is_refused() {
    let rig = fixture();
    rig.refuses("component_add", json!({"name": "Box", "componentType": "Rigidboy"}), "Rigidbody");
    rig.refuses(
        "component_remove",
        json!({"name": "Lamp", "componentType": "Light", "componentIndex": 1}),
        "none at index 1",
    );
    rig.refuses("component_set_property", route("lapz", json!(1)), "laps");
    rig.refuses("component_set_property", route("laps", json!("many")), "laps");
    rig.refuses("component_set_property", route("laps", Json::Null), "No value");
    rig.refuses("prefab_apply", json!({"name": "Box"}), "not a prefab instance");
}
