use scenewright_skills::JobStatus;
use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::{Value as Json, json};

use crate::fixture::{ALL, step};

const MANIFEST: &str = "Packages/manifest.json";
const LOCK: &str = r#"{"dependencies": {
    "com.unity.cinemachine": {"version": "3.1.0", "dependencies": {"com.unity.splines": "2.0.0"}},
    "com.unity.splines": {"version": "2.6.1", "dependencies": {}},
    "com.example.removed": {"version": "1.0.0", "dependencies": {}}
}}"#;

fn use_urp(rig: &Rig) {
    let head = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
    let guid = "5d1c0e7a9b3f4c62a8e4f07b1d92c635";
    rig.put("Assets/Fast.asset", format!("{head}--- !u!114 &11400000\nMonoBehaviour:\n  m_RendererDataList: []\n"));
    rig.put("Assets/Fast.asset.meta", format!("fileFormatVersion: 2\nguid: {guid}\n"));
    let graphics = format!(
        "{head}--- !u!30 &1\nGraphicsSettings:\n  m_CustomRenderPipeline: {{fileID: 11400000, guid: {guid}, type: 2}}\n"
    );
    rig.put("ProjectSettings/GraphicsSettings.asset", graphics);
}

#[track_caller]
fn finish(rig: &Rig, answer: &Json) {
    let job = rig.job(answer);
    assert!(job.status == JobStatus::Completed, "{job:?}");
}

fn version_after(rig: &Rig, answer: &Json, name: &str) -> Json {
    finish(rig, answer);
    serde_json::from_str::<Json>(&rig.text(MANIFEST)).unwrap()["dependencies"][name].clone()
}

#[test]
fn project() {
    let rig = Rig::new(ALL);
    rig.plan(json!([step("unity_scene", "add_to_build", json!({"file": SCENE}))]));
    let cases = [
        case("project_get_info", json!({}), |_, got| {
            assert_holds(got, json!({"unityVersion": "6000.0.50f1", "productName": "New Game", "renderPipeline": {"type": "BuiltIn"}}));
        }),
        case("project_get_render_pipeline", json!({}), |_, got| {
            assert_holds(got, json!({"pipelineType": "URP", "pipelineName": "Fast", "textureProperty": "_BaseMap"}));
        })
        .after(use_urp),
        case("project_list_shaders", json!({"filter": "COLOR"}), |_, got| assert_eq!(got["shaders"], json!(["Game/Color", "Unlit/Color"])))
            .after(|rig| rig.put("Assets/A.shader", "Shader \"Game/Color\" { }")),
        case("project_get_build_settings", json!({}), |_, got| {
            assert_holds(got, json!({"activeBuildTarget": null, "scenes": [{"index": 0, "path": SCENE, "enabled": true}]}));
        }),
        case("project_get_build_settings", json!({}), |_, got| assert_eq!(got["buildTargetGroup"], "Standalone")).with_editor(),
        case("project_get_player_settings", json!({}), |_, got| {
            assert_holds(got, json!({"bundleVersion": "0.1", "fullscreen": "Windowed", "apiCompatibility": "NET_Standard", "scriptingBackend": "IL2CPP"}));
        })
        .after(|rig| {
            let path = "ProjectSettings/ProjectSettings.asset";
            rig.put(path, rig.text(path) + "  fullscreenMode: 3\n  scriptingBackend:\n    Standalone: 1\n");
        }),
        case("project_get_packages", json!({}), |_, got| {
            assert_eq!(got["manifest"]["dependencies"]["com.example.a"], "https://<hidden>@example.com/a.git");
        })
        .after(|rig| rig.put(MANIFEST, r#"{"dependencies": {"com.example.a": "https://me:secret@example.com/a.git"}}"#)),
        case("project_get_layers", json!({}), |_, got| assert_holds(got, json!({"count": 5}))),
        case("project_get_tags", json!({}), |_, got| assert_eq!(got["tags"][7], "Foe"))
            .after(|rig| drop(rig.call("project_add_tag", json!({"tagName": "Foe"})))),
        case("project_add_tag", json!({"tagName": "Foe"}), |rig, _| assert!(rig.text("ProjectSettings/TagManager.asset").contains("  - Foe\n"))),
        case("build_player", json!({"target": "StandaloneWindows64", "outputPath": "Builds/Game.exe", "development": true}), |rig, got| {
            finish(rig, got);
            assert!(rig.has("Builds/Game.exe") && rig.mock().ran().iter().any(|request| request.flag("development")));
            rig.refuses("build_player", json!({"target": "windows64", "outputPath": "Builds/Game.exe"}), "already exists");
        })
        .with_editor(),
    ];
    check_all(ALL, "Project", &rig, &cases);
    rig.refuses("project_add_tag", json!({"tagName": "Player"}), "already exists");
    rig.refuses("build_player", json!({"target": "Toaster"}), "no platform");
}

#[test]
fn package() {
    let rig = Rig::new(ALL);
    rig.put(MANIFEST, "{\n  \"dependencies\": {\n    \"com.unity.cinemachine\": \"3.1.0\"\n  }\n}\n");
    rig.put("Packages/packages-lock.json", LOCK);
    rig.put(
        "Packages/com.example.kit/package.json",
        r#"{"name": "com.example.kit", "version": "0.2.0", "displayName": "Level Tools"}"#,
    );
    let cases = [
        case("package_list", json!({}), |_, got| {
            assert_eq!(column(&got["packages"], "version"), json!(["0.2.0", "3.1.0", "2.6.1"]))
        }),
        case("package_search", json!({"query": "LEVEL"}), |_, got| {
            assert_eq!(column(&got["packages"], "name"), json!(["com.example.kit"]))
        }),
        case("package_check", json!({"packageId": "com.example.removed"}), |_, got| {
            assert_holds(got, json!({"installed": false, "version": null}))
        }),
        case("package_get_dependencies", json!({"packageId": "com.unity.cinemachine"}), |_, got| {
            assert_eq!(got["dependencies"], json!([{"name": "com.unity.splines", "version": "2.0.0"}]));
        }),
        case("package_get_cinemachine_status", json!({}), |_, got| {
            assert_holds(
                got,
                json!({"cinemachine": {"isVersion3": true}, "splines": {"installed": true, "version": "2.6.1"}}),
            );
        }),
        case("package_install", json!({"packageId": "com.unity.timeline", "version": "1.8.7"}), |rig, got| {
            assert_eq!(version_after(rig, got, "com.unity.timeline"), "1.8.7");
        }),
        case("package_install", json!({"packageId": "com.unity.timeline"}), |rig, got| {
            assert!(version_after(rig, got, "com.unity.timeline").is_string());
            assert!(rig.mock().ran().iter().any(|request| request.action() == "add_package"));
        })
        .with_editor(),
        case("package_remove", json!({"packageId": "com.unity.cinemachine"}), |rig, got| {
            assert!(version_after(rig, got, "com.unity.cinemachine").is_null())
        }),
        case("package_install_cinemachine", json!({}), |rig, got| {
            assert!(got.get("jobId").is_none() && rig.text(MANIFEST).contains("3.1.0"))
        }),
        case("package_install_cinemachine", json!({"version": 2}), |rig, got| {
            assert_eq!(version_after(rig, got, "com.unity.cinemachine"), "2.10.5")
        }),
        case("package_install_splines", json!({}), |rig, got| {
            assert_eq!(version_after(rig, got, "com.unity.splines"), "2.8.3")
        }),
        case("package_refresh", json!({}), |rig, got| assert_eq!(json!(rig.job(got).result)["count"], 3)),
    ];
    check_all(ALL, "Package", &rig, &cases);
    rig.refuses("package_install", json!({"packageId": "com.unity.timeline"}), "version");
    rig.refuses("package_install_cinemachine", json!({"version": 4}), "2 or 3");
    rig.refuses("package_get_dependencies", json!({"packageId": "com.example.none"}), "no package");
}
