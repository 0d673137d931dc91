use scenewright_skills_rig::{SCENE, assert_holds, case, check_all, column};
use serde_json::json;

use crate::fixture::{ALL, level, step};

#[test]
fn optimization() {
    let rig = level();
    let cases = [
        case(
            "optimize_textures",
            json!({"maxTextureSize": 512, "compressionQuality": 80, "filter": "wall"}),
            |rig, _| {
                let wanted = "maxTextureSize: 512\n    textureFormat: -1\n    textureCompression: 1\n    compressionQuality: 80\n    crunchedCompression: 1\n";
                assert!(rig.text("Assets/Art/Wall.tga.meta").ends_with(wanted));
                assert!(rig.text("Assets/Art/Copy.tga.meta").contains("maxTextureSize: 4096"));
            },
        ),
        case("optimize_textures", json!({"limit": 1}), |_, got| {
            assert_eq!(column(&got["modified"], "name"), json!(["Copy.tga"]))
        }),
        case("optimize_mesh_compression", json!({"compressionLevel": "high"}), |rig, _| {
            assert!(rig.text("Assets/Art/Rock.obj.meta").contains("meshCompression: 3"));
        }),
        case("optimize_audio_compression", json!({}), |rig, _| {
            assert!(
                rig.text("Assets/Art/Step.wav.meta")
                    .ends_with("loadType: 1\n    compressionFormat: 1\n    quality: 0.5\n")
            );
        }),
        case("optimize_analyze_scene", json!({"polyThreshold": 100}), |_, got| {
            assert_holds(
                got,
                json!({"totalTriangles": 780, "totalMaterialSlots": 2, "issues": [{"gameObject": "Ball", "triangles": 768}], "notMeasured": ["Barrel"]}),
            );
        }),
        case("optimize_analyze_overdraw", json!({}), |_, got| {
            assert_holds(&got["objects"], json!([{"path": "Level/Gate", "renderQueue": 3005}]))
        }),
        case("optimize_find_large_assets", json!({"thresholdKB": 39}), |_, got| {
            assert_eq!(column(&got["assets"], "sizeKB"), json!([39, 39]))
        }),
        case("optimize_find_duplicate_materials", json!({}), |_, got| {
            assert_holds(&got["groups"], json!([{"shader": "Game/Glass", "count": 2}]))
        }),
        case("optimize_find_duplicate_materials", json!({}), |_, got| assert_eq!(got["duplicateGroups"], 0)).after(
            |rig| {
                rig.plan(json!([step(
                    "unity_asset",
                    "set_material",
                    json!({"asset": "Assets/Art/Spare.mat", "values": {"_Tint": [1, 0, 0, 1]}})
                )]));
            },
        ),
        case("optimize_set_static_flags", json!({"name": "Level", "includeChildren": true}), |rig, got| {
            assert_eq!(
                (rig.text(SCENE).matches("m_StaticEditorFlags: 4294967295").count(), &got["affectedCount"]),
                (4, &json!(4))
            );
        }),
        case("optimize_get_static_flags", json!({"name": "Gate"}), |_, got| {
            assert_holds(got, json!({"flags": "BatchingStatic, OccludeeStatic", "isStatic": true}));
        })
        .after(|rig| {
            drop(
                rig.call(
                    "optimize_set_static_flags",
                    json!({"name": "Gate", "flags": "occludeestatic, BatchingStatic"}),
                ),
            )
        }),
        case("optimize_set_lod_group", json!({"name": "Level", "lodDistances": "0.5, 0.2"}), |rig, _| {
            let levels = json!([{"screenRelativeHeight": 0.5, "renderers": [{}, {}]}, {"screenRelativeHeight": 0.2, "renderers": []}, {"screenRelativeHeight": 0}]);
            assert_holds(&rig.values("/Level", "LODGroup"), json!({"m_LODs": levels, "m_Size": 5}));
        }),
    ];
    check_all(ALL, "Optimization", &rig, &cases);
    rig.refuses("optimize_textures", json!({"maxTextureSize": 500}), "power of two");
    rig.refuses("optimize_textures", json!({"filter": "t:Sprite"}), "cannot hold");
    rig.refuses("optimize_mesh_compression", json!({"compressionLevel": "Max"}), "cannot be Max");
    rig.refuses("optimize_set_static_flags", json!({"name": "Gate", "flags": "Fast"}), "no static flag");
    for distances in ["0.1,0.5", "2", "NaN", "a"] {
        rig.refuses("optimize_set_lod_group", json!({"name": "Gate", "lodDistances": distances}), "falling");
    }
}
