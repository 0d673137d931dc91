use scenewright_mock_editor::reply::success;
use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::json;

use crate::{FAMILIES, fixture, sent};

const MESH: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!43 &4300000\nMesh:\n  m_Name: Rock\n";

/// An asset has as many kilobytes as its path has letters.
pub fn has_figures(rig: &Rig) {
    let mock = rig.mock();
    mock.answer("manage_graphics.stats_get_memory", json!({"totalUnusedReservedMB": 8, "monoHeapMB": 64}));
    mock.answer("manage_graphics.stats_get", json!({"draw_calls": 12, "shadow_casters": 3}));
    mock.answer("manage_profiler.get_frame_timing", json!({"available": true, "cpu_frame_time_ms": 20}));
    mock.on("manage_profiler.get_object_memory", |_, request| {
        let path = request.text("object_path")?;
        Some(success(
            "Measured.",
            json!({"object_name": path, "object_type": "Object", "size_bytes": path.len() * 1024}),
        ))
    });
}

/// Makes the scene use each of these files, through a list in a script's component.
fn use_assets(rig: &Rig, paths: &[String]) {
    let mut text =
        "--- !u!114 &77\nMonoBehaviour:\n  m_GameObject: {fileID: 0}\n  m_Script: {fileID: 0}\n  used:\n".to_owned();
    for (number, path) in paths.iter().enumerate() {
        let guid = format!("abcdef{number:026x}");
        rig.put(path, if path.ends_with(".asset") { MESH } else { "" });
        rig.put(format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {guid}\n"));
        text += &format!("  - {{fileID: 4300000, guid: {guid}, type: 2}}\n");
    }
    let scene = scenewright_skills_rig::SCENE;
    rig.put(scene, rig.text(scene) + &text);
}

#[test]
fn profiler_skills() {
    let rig = fixture();
    let values = json!({"m_Materials": [{"asset": "Assets/Gold.mat"}]});
    rig.plan(json!([crate::step(
        "set",
        json!({"object": "/Level/Coin 1", "component": "MeshRenderer", "values": values})
    )]));
    use_assets(
        &rig,
        &["Assets/A.png", "Assets/Bigger one.png", "Assets/Rock.asset", "Assets/Hum.wav"].map(String::from),
    );
    rig.put("Assets/Unused.png", "");
    let cases = [
        case("profiler_get_stats", json!({}), |_, it| {
            assert_holds(it, json!({"fps": 50, "drawCalls": 12, "memory": {"monoHeapMB": 64}}))
        }),
        case("profiler_get_rendering_stats", json!({}), |_, it| {
            assert_holds(it, json!({"frameTime": 20, "shadowCasters": 3}))
        }),
        case("profiler_get_memory", json!({}), |_, result| assert_eq!(result["unusedReservedMB"], 8)),
        case("profiler_get_runtime_memory", json!({"limit": 2}), |_, result| {
            assert_eq!(column(&result["objects"], "path"), json!(["Assets/Bigger one.png", "Assets/Rock.asset"]));
        }),
        case("profiler_get_texture_memory", json!({}), |_, result| {
            assert_holds(result, json!({"totalMB": 33.0 / 1024.0, "topTextures": [{"sizeKB": 21}, {"sizeKB": 12}]}));
        }),
        case("profiler_get_mesh_memory", json!({}), |_, it| assert_holds(&it["topMeshes"], json!([{"sizeKB": 17}]))),
        case("profiler_get_material_memory", json!({}), |_, it| {
            assert_holds(&it["topMaterials"], json!([{"sizeKB": 15}]))
        }),
        case("profiler_get_audio_memory", json!({}), |_, it| assert_holds(&it["topClips"], json!([{"sizeKB": 14}]))),
    ];
    let others = [
        case("profiler_get_object_count", json!({"topN": 1}), |_, result| {
            assert_holds(result, json!({"totalObjects": 12, "topTypes": [{"type": "GameObject", "count": 4}]}));
        }),
        case("profiler_get_asset_bundle_stats", json!({}), |rig, result| {
            assert_holds(result, json!({"count": 1, "bundles": [{"name": "levels"}]}));
            assert!(
                sent(rig, "execute_code.execute")[0]["code"].as_str().unwrap().contains("GetAllLoadedAssetBundles")
            );
        })
        .after(|rig| {
            rig.mock().on("execute_code.execute", |_, request| {
                request.piece().is_none().then(|| success("Ran.", json!({"result": [{"name": "levels"}]})))
            });
        }),
    ];
    let cases: Vec<_> = cases.into_iter().map(|case| case.after(has_figures)).chain(others).collect();
    check_all(FAMILIES, "Profiler", &rig, &cases);
}

#[test]
fn more_sizes_than_fit_a_reply_all_count() {
    let rig = Rig::new(FAMILIES);
    use_assets(&rig, &Vec::from_iter((0..150).map(|number| format!("Assets/{number}.png"))));
    let rig = rig.linked();
    has_figures(&rig);
    assert_eq!(rig.call("profiler_get_texture_memory", json!({}))["totalCount"], 150);
}
