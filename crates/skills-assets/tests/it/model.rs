use scenewright_skills_rig::{Rig, assert_holds, case, check_all};
use serde_json::json;

use crate::fixture::{FAMILIES, MODEL, add_object, imports, project};

fn cut(rig: &Rig) {
    let clips = json!([{"name": "Start", "lastFrame": 15}, {"name": "Flap", "firstFrame": 15, "lastFrame": 60}]);
    rig.call("model_set_animation_clips", json!({"assetPath": MODEL, "clips": clips}));
}

#[test]
fn each_skill_has_its_effect() {
    let cases = [
        case("model_get_settings", json!({"assetPath": MODEL}), |_, result| {
            assert_holds(result, json!({"optimizeMeshVertices": true, "importTangents": "CalculateMikk"}));
            assert!(result.as_object().unwrap().values().all(|value| !value.is_null()), "{result}");
        }),
        case(
            "model_set_settings",
            json!({"assetPath": MODEL, "globalScale": 0.5, "optimizeMeshPolygons": false, "optimizeMeshVertices": false}),
            |rig, _| {
                let meshes = json!({"globalScale": 0.5, "meshOptimizationFlags": -4});
                imports(rig, MODEL, json!({"meshes": meshes, "humanDescription": {"globalScale": 1}}));
            },
        ),
        case("model_set_settings_batch", json!({"items": [{"assetPath": MODEL, "isReadable": true}]}), |rig, _| {
            imports(rig, MODEL, json!({"animations": {"isReadable": 1}}))
        }),
        case("model_find_assets", json!({}), |_, result| assert_holds(&result["models"], json!([{"path": MODEL}]))),
        case("model_get_mesh_info", json!({"assetPath": MODEL}), |_, result| {
            assert_holds(result, json!({"triangles": 2, "vertexCount": null, "pointCount": 4, "isReadable": false}));
            assert_eq!(result["bounds"]["size"], "(2.00, 1.00, 0.00)");
        }),
        case("model_get_mesh_info", json!({"name": "Box"}), |_, result| {
            assert_holds(result, json!({"name": "Cube", "triangles": 12, "vertexCount": 24}))
        })
        .after(|rig| add_object(rig, json!({"name": "Box", "primitive": "Cube"}))),
        case("model_get_materials_info", json!({"assetPath": MODEL}), |_, result| {
            assert_holds(result, json!({"materials": [{"name": "Silk"}], "meshes": [{"triangles": 2}]}))
        }),
        case("model_get_animations_info", json!({"assetPath": MODEL}), |_, result| {
            assert_holds(result, json!({"clips": [{"name": "Wave", "length": 2, "frameRate": 30}], "clipDefinitions": []}))
        }),
        case("model_get_animations_info", json!({"assetPath": MODEL}), |_, result| {
            assert_holds(&result["clips"], json!([{"name": "Start", "length": 0.5}, {"name": "Flap", "length": 1.5}]))
        })
        .after(cut),
        case(
            "model_set_animation_clips",
            json!({"assetPath": MODEL, "clips": r#"[{"name": "Flap", "firstFrame": 20, "lastFrame": 50, "loop": true}]"#}),
            |rig, _| {
                let clip = json!({"name": "Flap", "takeName": "Wave", "firstFrame": 20, "lastFrame": 50, "loopTime": 1});
                imports(rig, MODEL, json!({"animations": {"clipAnimations": [clip]}}));
                let refuses = |clip, words| rig.refuses("model_set_animation_clips", json!({"assetPath": MODEL, "clips": [clip]}), words);
                refuses(json!({"name": "A", "lastFrame": 5, "takeName": "Run"}), "no such take");
                refuses(json!({"name": "A", "firstFrame": 9, "lastFrame": 5}), "must end after");
            },
        )
        .after(cut),
        case("model_get_rig_info", json!({"assetPath": MODEL}), |_, result| {
            assert_holds(result, json!({"animationType": "Generic", "avatarSetup": "NoAvatar", "isHuman": false}))
        }),
        case("model_set_rig", json!({"assetPath": MODEL, "animationType": "Humanoid"}), |rig, _| {
            imports(rig, MODEL, json!({"animationType": 3, "avatarSetup": 1}))
        }),
    ];
    check_all(FAMILIES, "Model", &project(), &cases);
}
