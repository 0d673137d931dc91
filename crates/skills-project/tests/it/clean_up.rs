use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::json;

use crate::fixture::{ALL, level};

fn assert_mended(rig: &Rig) {
    assert_eq!(rig.text(SCENE).matches("\nMonoBehaviour:").count(), 1);
    assert!(rig.text("Assets/Crate.prefab").contains("\nMonoBehaviour:"));
}

fn assert_tidied(rig: &Rig) {
    assert!(!rig.has("Assets/Empty") && !rig.has("Assets/Empty.meta") && rig.has("Assets/Kept/.gitkeep"));
}

#[test]
fn validation() {
    let cases = [
        case("validate_scene", json!({}), |_, got| {
            assert_eq!(
                column(&got["issues"], "type"),
                json!(["MissingScript", "MissingScript", "MissingPrefab", "DuplicateName"])
            );
            assert_eq!(column(&got["issues"], "gameObject"), json!(["Broken", "Crate", "Barrel", "Marker"]));
        }),
        case("validate_find_missing_scripts", json!({}), |_, got| {
            assert_eq!(column(&got["objects"], "prefabPath"), json!([null, null, "Assets/Crate.prefab"]));
        }),
        case("validate_fix_missing_scripts", json!({}), |rig, got| {
            assert_holds(got, json!({"dryRun": true, "objects": [{"path": "Broken"}], "skipped": [{"path": "Crate"}]}));
            assert_eq!(rig.text(SCENE).matches("\nMonoBehaviour:").count(), 2);
        }),
        case("validate_fix_missing_scripts", json!({"dryRun": false}), |rig, _| assert_mended(rig)),
        // An absent package may hold the script.
        case("validate_fix_missing_scripts", json!({"dryRun": false}), |_, got| assert_eq!(got["fixedCount"], 0))
            .after(|rig| {
                rig.put("Packages/manifest.json", r#"{"dependencies": {"com.example.tools": "1.0.0"}}"#);
                rig.put(SCENE, rig.text(SCENE).replace("Assembly-CSharp::Gone", ""));
            }),
        case("validate_missing_references", json!({}), |_, got| {
            assert_holds(&got["issues"], json!([{"path": "Level/Gate", "component": "Door", "property": "paint"}]));
        }),
        case("validate_cleanup_empty_folders", json!({}), |rig, got| {
            assert!(got["emptyFolderCount"] == 2 && rig.has("Assets/Empty/Inner"))
        }),
        case("validate_cleanup_empty_folders", json!({"dryRun": false}), |rig, _| assert_tidied(rig)),
        case("validate_find_unused_assets", json!({}), |_, got| {
            assert_eq!(column(&got["assets"], "name"), json!(["Spare"]))
        }),
        case("validate_texture_sizes", json!({"limit": 1}), |_, got| {
            assert_holds(
                &got["textures"],
                json!([{"name": "Copy", "width": 4096, "height": 1024, "maxTextureSize": 4096}]),
            );
        }),
        case("validate_project_structure", json!({}), |_, got| {
            let folders = json!([{"name": "Art", "fileCount": 6}, {"children": [{"name": "Inner", "children": null}]}, {"name": "Kept"}]);
            assert_holds(
                got,
                json!({"assetCounts": {"Material": 2, "Script": 3, "Texture2D": 2}, "structure": folders}),
            );
        }),
        case("validate_mesh_collider_convex", json!({}), |_, got| {
            assert_holds(&got["nonConvexColliders"], json!([{"path": "Level/Ball", "vertexCount": 515}]));
        }),
        case("batch_validate_scene_objects", json!({}), |_, got| {
            assert_holds(got, json!({"scene": {"totalIssues": 6}, "missingReferences": {"count": 1}}));
        }),
    ];
    check_all(ALL, "Validation", &level(), &cases);
}

#[test]
fn cleaner() {
    let rig = level();
    let cases = [
        case(
            "cleaner_find_unused_assets",
            json!({"assetType": "Texture2D", "searchPath": "Assets/Art", "limit": 1}),
            |_, got| {
                assert_holds(&got["assets"], json!([{"type": "Texture2D", "sizeBytes": 40_000}]));
            },
        ),
        case("cleaner_find_duplicates", json!({}), |_, got| {
            assert_holds(
                got,
                json!({"totalWastedBytes": 40_000, "groups": [{"files": ["Assets/Art/Copy.tga", "Assets/Art/Wall.tga"]}]}),
            );
        }),
        case("cleaner_find_duplicates", json!({}), |_, got| assert_eq!(got["groups"], json!([])))
            .after(|rig| rig.put("Assets/Art/Copy.tga", [7; 40_000])),
        case("cleaner_find_missing_references", json!({"includeInactive": false}), |_, got| {
            assert_holds(&got["issues"], json!([{"path": "Crate", "componentIndex": 1}, {"property": "paint"}]));
        }),
        case("cleaner_delete_assets", json!({"confirmToken": "$confirmToken"}), |rig, got| {
            assert!(
                got["deletedCount"] == 1 && !rig.has("Assets/Art/Copy.tga") && !rig.has("Assets/Art/Copy.tga.meta")
            );
        })
        .after(|rig| {
            let preview =
                rig.call("cleaner_delete_assets", json!({"paths": ["Assets/Art/Copy.tga", "Assets/None.png"]}));
            assert_holds(&preview, json!({"existingAssets": 1, "totalBytes": 40_000}));
            assert!(rig.has("Assets/Art/Copy.tga"));
        }),
        case("cleaner_get_asset_usage", json!({"assetPath": "Assets/Art/Pane.mat"}), |_, got| {
            assert_eq!(got["usedBy"], json!([{"path": SCENE, "name": "Main", "type": "SceneAsset"}]));
        }),
        case("cleaner_find_empty_folders", json!({}), |_, got| {
            assert_eq!(got["folders"], json!(["Assets/Empty", "Assets/Empty/Inner"]))
        }),
        case("cleaner_delete_empty_folders", json!({}), |rig, _| assert_tidied(rig)),
        case("cleaner_find_large_assets", json!({"minSizeBytes": 39_999}), |_, got| {
            assert_eq!(column(&got["assets"], "sizeBytes"), json!([40_000, 40_000]));
        }),
        case("cleaner_fix_missing_scripts", json!({}), |rig, _| assert_mended(rig)),
        case("cleaner_fix_missing_scripts", json!({"includeInactive": false}), |_, got| {
            assert_eq!(got["removedComponents"], 0)
        }),
        case("cleaner_get_dependency_tree", json!({"assetPath": "Assets/Art/Pane.mat"}), |_, got| {
            assert_holds(&got["dependencies"], json!([{"path": "Assets/Glass.shader", "type": "Shader"}]));
        }),
    ];
    check_all(ALL, "Cleaner", &rig, &cases);
    let token = || rig.call("cleaner_delete_assets", json!({"paths": ["Assets/Empty"]}))["confirmToken"].clone();
    let stale = token();
    rig.refuses("cleaner_delete_assets", json!({"confirmToken": stale, "paths": ["Assets/Art"]}), "not those");
    rig.put("Assets/Empty/New.txt", "work");
    rig.refuses("cleaner_delete_assets", json!({"confirmToken": stale}), "changed since");
    let spent = json!({"confirmToken": token()});
    rig.call("cleaner_delete_assets", spent.clone());
    rig.refuses("cleaner_delete_assets", spent, "spent");
    rig.refuses("cleaner_find_empty_folders", json!({"searchPath": SCENE}), "not a folder");
}
