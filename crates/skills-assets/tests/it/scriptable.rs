use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::{Value as Json, json};

use crate::fixture::{FAMILIES, IMAGE, project};

const SWORD: &str = "Assets/Sword.asset";
const ITEM: &str = "public abstract class Item : UnityEngine.ScriptableObject { public string title = \"x\"; }";
const WEAPON: &str = "using UnityEngine;
public enum Grade { Plain, Rare }
[System.Serializable] public struct Hit { public int power; }
public class Weapon : Item {
    public int maxDamage = 3; public bool sharp; public Grade grade; public Color tint; public Vector3 grip;
    public Hit[] hits; public Texture2D icon; [SerializeField] float weight = 2;
}";

#[track_caller]
fn holds(rig: &Rig, asset: &str, wanted: Json) {
    assert_holds(&rig.read("unity_asset", "values", json!({"asset": asset}))["values"], wanted);
}

fn sharpen(rig: &Rig) {
    let fields = json!({"grade": "Rare", "hits": [{"power": 4}], "icon": IMAGE});
    rig.call("scriptableobject_set_batch", json!({"assetPath": SWORD, "fields": fields}));
}

#[test]
fn each_skill_has_its_effect() {
    let fixture = project();
    let script = |path, text| json!({"tool": "unity_script", "op": "create", "args": {"path": path, "text": text}});
    fixture.plan(json!([script("Assets/Item.cs", ITEM), script("Assets/Weapon.cs", WEAPON)]));
    fixture.call("scriptableobject_create", json!({"typeName": "Weapon", "savePath": SWORD}));
    let cases = [
        case("scriptableobject_create", json!({"typeName": "weapon", "savePath": "Assets/D/Axe.asset"}), |rig, _| {
            holds(rig, "Assets/D/Axe.asset", json!({"maxDamage": 3}));
            rig.refuses(
                "scriptableobject_create",
                json!({"typeName": "Item", "savePath": "Assets/A.asset"}),
                "abstract",
            );
        }),
        case("scriptableobject_get", json!({"assetPath": SWORD}), |rig, result| {
            assert_eq!(result["fields"][1], json!({"name": "maxDamage", "type": "Int32", "value": "3"}));
            assert_eq!(result["typeName"], "Weapon");
            rig.refuses("scriptableobject_get", json!({"assetPath": IMAGE}), "not a ScriptableObject");
        }),
        case("scriptableobject_set", json!({"assetPath": SWORD, "fieldName": "title", "value": "12"}), |rig, _| {
            holds(rig, SWORD, json!({"title": "12"}));
            rig.refuses(
                "scriptableobject_set",
                json!({"assetPath": SWORD, "fieldName": "maxDamage", "value": "lots"}),
                "maxDamage",
            );
        }),
        case(
            "scriptableobject_set_batch",
            json!({"assetPath": SWORD, "fields": {"sharp": "yes", "tint": "red", "grip": "(1, 2, 3)", "maxDamage": 9}}),
            |rig, _| {
                holds(rig, SWORD, json!({"sharp": true, "tint": {"r": 1, "g": 0}, "grip": {"z": 3}, "maxDamage": 9}));
                rig.refuses("scriptableobject_set_batch", json!({"assetPath": SWORD, "fields": {"price": 1}}), "price");
            },
        ),
        case("scriptableobject_list_types", json!({}), |_, result| {
            assert_eq!(column(&result["types"], "name"), json!(["Weapon"]))
        }),
        case("scriptableobject_duplicate", json!({"assetPath": SWORD}), |rig, _| {
            assert!(rig.text("Assets/Sword 1.asset").contains("m_Name: Sword 1"))
        }),
        case("scriptableobject_delete", json!({"assetPath": SWORD}), |rig, _| {
            assert!(!rig.has(SWORD));
            rig.refuses("scriptableobject_delete", json!({"assetPath": "Assets/Main.unity"}), "not a ScriptableObject");
        }),
        case("scriptableobject_find", json!({"typeName": "Item"}), |rig, result| {
            assert_eq!(column(&result["assets"], "path"), json!([SWORD]));
            assert_eq!(
                rig.call("scriptableobject_find", json!({"typeName": "Item", "searchPath": "Assets/Art"}))["count"],
                0
            );
        }),
        case("scriptableobject_export_json", json!({"assetPath": SWORD, "savePath": "Assets/Sword.json"}), |rig, _| {
            let saved: Json = serde_json::from_str(&rig.text("Assets/Sword.json")).unwrap();
            assert_holds(&saved, json!({"MonoBehaviour": {"m_Name": "Sword", "grade": 1, "hits": [{"power": 4}]}}));
            rig.call("scriptableobject_create", json!({"typeName": "Weapon", "savePath": "Assets/Axe.asset"}));
            rig.call(
                "scriptableobject_import_json",
                json!({"assetPath": "Assets/Axe.asset", "jsonFilePath": "Assets/Sword.json"}),
            );
            assert_eq!(rig.text("Assets/Axe.asset"), rig.text(SWORD).replace("m_Name: Sword", "m_Name: Axe"));
            rig.refuses(
                "scriptableobject_export_json",
                json!({"assetPath": SWORD, "savePath": "Packages/manifest.json"}),
                "",
            );
        })
        .after(sharpen),
        case(
            "scriptableobject_import_json",
            json!({"assetPath": SWORD, "json": {"weight": 5, "icon": {"instanceID": 0}}}),
            |rig, _| {
                holds(rig, SWORD, json!({"weight": 5, "icon": null, "grade": "Rare"}));
                rig.refuses("scriptableobject_import_json", json!({"assetPath": SWORD, "json": "[1]"}), "JSON object");
            },
        )
        .after(sharpen),
        case("scriptableobject_get_serialized_properties", json!({"assetPath": SWORD}), |_, result| {
            let row = |path: &str| {
                result["properties"].as_array().unwrap().iter().find(|it| it["propertyPath"] == path).unwrap()
            };
            assert_holds(row("hits.Array.data[0].power"), json!({"propertyType": "Integer", "value": "4"}));
            assert_eq!(
                (&row("maxDamage")["displayName"], &row("tint")["propertyType"]),
                (&json!("Max Damage"), &json!("Color"))
            );
        })
        .after(sharpen),
        case(
            "scriptableobject_set_serialized_property",
            json!({"assetPath": SWORD, "propertyPath": "icon", "valueAssetPath": IMAGE, "valueObjectType": "Texture2D"}),
            |rig, _| holds(rig, SWORD, json!({"icon": {"asset": IMAGE}})),
        ),
        case(
            "scriptableobject_set_serialized_property_batch",
            json!({"assetPath": SWORD, "items": [
                {"propertyPath": "hits.Array.size", "value": 2},
                {"propertyPath": "hits.Array.data[1].power", "value": 8},
                {"propertyPath": "price", "value": 1},
            ]}),
            |rig, result| {
                holds(rig, SWORD, json!({"hits": [{"power": 0}, {"power": 8}]}));
                assert_eq!(column(&result["results"], "success"), json!([true, true, false]));
            },
        ),
    ];
    check_all(FAMILIES, "ScriptableObject", &fixture, &cases);
}
