use scenewright_mock_editor::Level;
use scenewright_mock_editor::reply::success;
use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::json;

use crate::{FAMILIES, ended, first_path, fixture, is_selected, mark, select, sent};

fn play(rig: &Rig) {
    assert_eq!(ended(rig, "editor_play", json!({})).error, None);
}

fn has_faulty_game(rig: &Rig) {
    rig.mock().on("manage_editor.play", |unity, _| {
        unity.log(Level::Exception, "Boom");
        None
    });
    let root = rig.root.clone();
    rig.mock().on("manage_camera.screenshot", move |unity, request| {
        let path = format!("{}/{}", request.text("outputFolder")?, request.text("fileName")?);
        std::fs::create_dir_all(root.join(&path).parent()?).ok()?;
        std::fs::write(root.join(&path), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x02\x80\0\0\x01\xe0").ok()?;
        unity.play.is_playing.then(|| success("Saved.", json!({"path": path})))
    });
}

#[test]
fn editor_skills() {
    let cases = [
        case("editor_play", json!({}), |rig, result| {
            assert_eq!(rig.job(result).error, None);
            assert!(rig.mock().unity().play.is_playing);
            rig.refuses("editor_play", json!({}), "Already");
        }),
        case("editor_play_capture", json!({"durationSeconds": 1, "captureScreenshot": true, "screenshotFilename": "../a"}), |rig, result| {
            let job = rig.job(result);
            assert_eq!(job.error, None);
            let errors = json!([{"message": "Boom", "count": 1}]);
            assert_holds(&job.result, json!({"healthy": false, "errors": errors, "screenshotPath": "Assets/Screenshots/a.png"}));
            assert!(!rig.mock().unity().play.is_playing);
            rig.refuses("editor_play_capture", json!({"durationSeconds": 0}), "from 1");
        })
        .after(has_faulty_game),
        case("editor_stop", json!({}), |rig, _| {
            assert!(!rig.mock().unity().play.is_playing);
            rig.refuses("editor_stop", json!({}), "Not in play");
        })
        .after(play),
        case("editor_pause", json!({}), |rig, _| {
            assert!(rig.mock().unity().play.is_paused);
            rig.call("editor_pause", json!({}));
            assert!(!rig.mock().unity().play.is_paused);
        })
        .after(play),
        case("editor_select", json!({"name": "Coin 2"}), |rig, _| {
            assert!(is_selected(rig, "Level/Coin 2"));
            rig.refuses("editor_undo", json!({}), "0 changes");
        }),
        case("editor_get_selection", json!({}), |rig, result| {
            let query = json!({"queryJson": {"instanceId": result["objects"][0]["instanceId"]}});
            assert_eq!(column(&rig.call("batch_query_gameobjects", query)["objects"], "name"), json!(["Coin 1"]));
        })
        .after(|rig| select(rig, "Level/Coin 1")),
        case("editor_undo", json!({}), |rig, _| assert_eq!(first_path(rig), "/Level")).after(|rig| drop(mark(rig, "A"))).with_editor(),
        case("editor_redo", json!({}), |rig, _| assert_eq!(first_path(rig), "/LevelA")).after(|rig| {
            mark(rig, "A");
            rig.call("editor_undo", json!({}));
        }),
        case("editor_get_state", json!({}), |_, it| assert_holds(it, json!({"editorLinked": false, "unityVersion": "6000.0.50f1"}))),
        case("editor_get_state", json!({}), |_, it| assert_holds(it, json!({"isPlaying": true, "platform": "LinuxEditor"})))
            .after(play)
            .with_editor(),
        case("editor_get_changes", json!({"source": "rest"}), |rig, result| {
            assert_holds(&result["changes"], json!([{"type": "scene_changes", "payload": {"files": [{"path": SCENE}]}}]));
            rig.call("editor_undo", json!({}));
            let next = rig.call("editor_get_changes", json!({"since": result["cursor"]}));
            assert_eq!(column(&next["changes"], "type"), json!(["undo_redo"]));
            assert_eq!(rig.call("editor_get_changes", json!({"types": "file"}))["hasChanges"], false);
            rig.refuses("editor_get_changes", json!({"types": "sound"}), "no type");
        })
        .after(|rig| drop(mark(rig, "A"))),
        case("editor_execute_menu", json!({"menuPath": "Tools/Bake Paths"}), |rig, _| {
            assert_eq!(sent(rig, "execute_menu_item").len(), 1);
            rig.refuses("editor_execute_menu", json!({"menuPath": "Tools/None"}), "Tools/None");
        }),
        case("editor_get_tags", json!({}), |_, result| assert_eq!(result["tags"][4], "MainCamera")),
        case("editor_get_layers", json!({}), |_, it| assert_eq!(it["layers"][3], json!({"index": 4, "name": "Water"}))),
        case("editor_get_context", json!({}), |_, it| assert_holds(it, json!({"activeScene": {"path": SCENE}, "editorLinked": false}))),
        case("editor_get_context", json!({"includeComponents": true, "includeChildren": true}), |_, result| {
            let level = json!({"layer": "Default", "components": ["Transform"], "children": [{"name": "Coin 1"}, {"name": "Coin 2"}]});
            assert_holds(&result["selectedGameObjects"]["objects"], json!([level]));
            assert_holds(&result["selectedAssets"]["assets"], json!([{"path": "Assets/Gold.mat", "type": "Material"}]));
        })
        .after(|rig| {
            select(rig, "Level");
            rig.mock().unity().selected_assets = vec!["Assets/Gold.mat".into()];
        })
        .with_editor(),
    ];
    check_all(FAMILIES, "Editor", &fixture(), &cases);
}
