use scenewright_skills_rig::{Case, Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::{Value as Json, json};

use crate::{FAMILIES, execute, first_path, fixture, mark, step};

const SCRIPT: &str = "Assets/Gone.cs";

fn has_gold(rig: &Rig, preview: &Json) {
    assert_holds(&preview["skipReasons"], json!([{"reason": "renderer_missing", "count": 3}]));
    execute(rig, preview);
    assert_eq!(rig.values("/Level/Coin 1", "MeshRenderer")["m_Materials"], json!([{"asset": "Assets/Gold.mat"}]));
}

/// The material is away while the batch runs.
fn failed_batch(rig: &Rig) {
    let preview = rig.call("batch_preview_replace_material", json!({"materialPath": "Assets/Gold.mat"}));
    let relocate = |from: &str, to: &str| {
        for ending in ["", ".meta"] {
            std::fs::rename(rig.root.join(format!("{from}{ending}")), rig.root.join(format!("{to}{ending}"))).unwrap();
        }
    };
    relocate("Assets/Gold.mat", "Assets/Away.mat");
    assert_eq!(execute(rig, &preview)["success"], false);
    relocate("Assets/Away.mat", "Assets/Gold.mat");
}

pub fn cases() -> Vec<Case> {
    vec![
        case(
            "batch_query_gameobjects",
            json!({"queryJson": r#"{"parentPath": "level", "namePattern": "^coin"}"#}),
            |rig, result| {
                assert_eq!(column(&result["objects"], "path"), json!(["Level/Coin 1", "Level/Coin 2"]));
                rig.refuses("batch_query_gameobjects", json!({"queryJson": {"nmae": "Coin"}}), "nmae");
                rig.plan(json!([step("set_active", json!({"object": "/Level", "active": false}))]));
                assert_eq!(rig.call("batch_query_gameobjects", json!({}))["count"], 1);
            },
        ),
        case("batch_query_components", json!({"componentType": "Collider"}), |_, result| {
            assert_eq!(
                column(&result["objects"], "components"),
                json!([["Transform", "MeshFilter", "MeshRenderer", "BoxCollider"]])
            );
        }),
        case(
            "batch_query_assets",
            json!({"searchFilter": "t:Scene", "typeFilter": "Material", "namePattern": "^g"}),
            |_, result| {
                assert_holds(
                    &result["assets"],
                    json!([{"path": "Assets/Gold.mat", "name": "Gold", "type": "Material"}]),
                );
            },
        ),
        case(
            "batch_preview_rename",
            json!({"mode": "regex_replace", "regexPattern": r"(\w+) (\d)", "regexReplacement": "$2_$1"}),
            |rig, result| {
                rig.plan(json!([step("rename", json!({"object": "/Level/Coin 2", "name": "Mine"}))]));
                execute(rig, result);
                assert_eq!(rig.paths(), json!(["/Level", "/Level/1_Coin", "/Level/Mine", "/Temp box"]));
                rig.refuses("batch_preview_rename", json!({"mode": "upper"}), "no mode");
            },
        ),
        case(
            "batch_preview_set_property",
            json!({"componentType": "Transform", "propertyName": "localScale", "value": "1, 2, 3"}),
            |rig, result| {
                execute(rig, result);
                assert_holds(&rig.values("/Temp box", "Transform"), json!({"m_LocalScale": {"x": 1, "y": 2, "z": 3}}));
                let same = rig.call(
                    "batch_preview_set_property",
                    json!({"componentType": "Rigidbody", "propertyName": "mass", "value": "1"}),
                );
                rig.refuses("batch_execute", json!({"confirmToken": same["confirmToken"]}), "nothing to change");
            },
        ),
        case("batch_preview_replace_material", json!({"materialPath": "Assets/Gold.mat"}), has_gold),
        case("batch_execute", json!({"confirmToken": "$confirmToken", "runAsync": false}), |rig, _| {
            assert_eq!(first_path(rig), "/MyLevel");
            let token =
                json!({"confirmToken": rig.call("batch_preview_rename", json!({"prefix": "B"}))["confirmToken"]});
            assert!(rig.job(&rig.call("batch_execute", token.clone())).result["reportId"].is_string());
            assert_eq!(first_path(rig), "/BMyLevel");
            rig.refuses("batch_execute", token, "spent");
        })
        .after(|rig| drop(rig.call("batch_preview_rename", json!({"prefix": "My"})))),
        case("batch_retry_failed", json!({"reportId": "$reportId", "runAsync": false}), |rig, result| {
            assert_eq!(result["retryCount"], 1);
            assert_eq!(rig.values("/Level/Coin 1", "MeshRenderer")["m_Materials"][0]["asset"], "Assets/Gold.mat");
        })
        .after(failed_batch),
        case("batch_report_get", json!({"reportId": "$reportId"}), |_, result| {
            assert_eq!(column(&result["items"], "status"), json!(["skipped", "failed", "skipped", "skipped"]));
        })
        .after(failed_batch),
        case("batch_report_list", json!({}), |_, it| {
            assert_holds(&it["reports"], json!([{"kind": "rename", "totals": {"success": 1}}]))
        })
        .after(|rig| drop(mark(rig, "A"))),
    ]
}

#[test]
fn validation_skills() {
    let cases = [
        case("batch_fix_missing_scripts", json!({}), |rig, result| {
            assert_holds(result, json!({"executableCount": 0, "skipCount": 1}));
            rig.put("Packages/manifest.json", r#"{"dependencies": {}}"#);
            assert!(rig.text(SCENE).contains("MonoBehaviour"));
            execute(rig, &rig.call("batch_fix_missing_scripts", json!({})));
            assert!(!rig.text(SCENE).contains("MonoBehaviour"));
        })
        .after(|rig| {
            rig.put(SCRIPT, "public class Gone : UnityEngine.MonoBehaviour {}\n");
            rig.put(format!("{SCRIPT}.meta"), "fileFormatVersion: 2\nguid: 5a1e0c7d9b3f4e2a8c6d1f0b7e9a3c54\n");
            rig.plan(json!([step("add_component", json!({"object": "/Level", "component": "Gone"}))]));
            assert_eq!(rig.call("batch_fix_missing_scripts", json!({}))["targetCount"], 0);
            [SCRIPT, "Assets/Gone.cs.meta"].iter().for_each(|path| std::fs::remove_file(rig.root.join(path)).unwrap());
        }),
        case("batch_standardize_naming", json!({"separator": "-"}), |rig, result| {
            execute(rig, result);
            assert_eq!(rig.paths(), json!(["/Level", "/Level/Coin-1", "/Level/Coin-2", "/Temp-box"]));
        }),
        case(
            "batch_set_render_layer",
            json!({"queryJson": {"path": "Level"}, "layer": "Water", "recursive": true}),
            |rig, result| {
                execute(rig, result);
                let wet = rig.call("batch_query_gameobjects", json!({"queryJson": {"layer": "Water"}}));
                assert_eq!(column(&wet["objects"], "name"), json!(["Level", "Coin 1", "Coin 2"]));
                rig.refuses("batch_set_render_layer", json!({"layer": "Lava"}), "no layer");
            },
        ),
        case("batch_replace_material", json!({"materialPath": "Assets/Gold.mat"}), has_gold),
        case("batch_cleanup_temp_objects", json!({"patternsCsv": "level;coin"}), |rig, result| {
            execute(rig, result);
            assert_eq!(rig.paths(), json!(["/Temp box"]));
            assert_eq!(rig.call("batch_cleanup_temp_objects", json!({}))["executableCount"], 1);
        }),
    ];
    check_all(FAMILIES, "Validation", &fixture(), &cases);
}
