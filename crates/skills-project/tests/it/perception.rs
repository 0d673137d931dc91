use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::json;

use crate::fixture::{ALL, edit, level};

fn change_after_snapshot(rig: &Rig) {
    rig.call("scene_diff", json!({}));
    rig.plan(json!([
        edit("create", json!({"name": "New"})),
        edit("delete", json!({"object": "/Marker"})),
        edit("rename", json!({"object": "/Sun", "name": "Moon"})),
        edit("set", json!({"object": "/Level", "component": "Transform", "values": {"m_LocalScale": [2, 2, 2]}})),
    ]));
}

#[test]
fn perception() {
    let rig = level();
    let cases = [
        case("scene_summarize", json!({}), |_, got| {
            let stats = json!({"totalObjects": 9, "activeObjects": 8, "rootObjects": 6, "maxHierarchyDepth": 1, "lights": 1});
            assert_holds(got, json!({"sceneName": "Main", "isDirty": false, "stats": stats}));
        }),
        case("scene_component_stats", json!({"topComponentsLimit": 1}), |_, got| {
            assert_holds(got, json!({"stats": {"prefabInstances": 2, "emptyLeafObjects": 2}, "topComponents": [{"component": "MeshFilter", "count": 2}]}));
            assert_holds(&got["keyFacilities"], json!({"hasLight": true, "hasMainCamera": false}));
        }),
        case("scene_find_hotspots", json!({"largeChildCountThreshold": 3}), |_, got| {
            assert_holds(&got["hotspots"], json!([{"type": "LargeChildSet", "path": "Level", "count": 3}, {"name": "Marker", "count": 2}]));
        }),
        case("scene_health_check", json!({"issueLimit": 4}), |_, got| {
            assert_eq!(column(&got["findings"], "type"), json!(["MissingScript", "MissingScript", "MissingReference", "MissingMainCamera"]));
            assert_holds(&got["summary"], json!({"totalFindings": 8, "errors": 4, "truncated": true}));
        }),
        case("scene_contract_validate", json!({"requiredRootsJson": ["level", "Hud"], "requiredTagsJson": ["Player", "Foe"], "requiredLayersJson": ["UI"]}), |_, got| {
            assert_eq!(column(&got["findings"], "name"), json!([null, "Hud", "Foe"]));
        }),
        case("scene_analyze", json!({}), |_, got| {
            assert_holds(&got["summary"], json!({"projectProfile": "3D", "totalObjects": 9, "errors": 4, "warnings": 5}));
        }),
        case("project_stack_detect", json!({}), |_, got| {
            assert_holds(got, json!({"projectProfile": "XR", "packages": {"xr": true, "timeline": false}, "input": {"mode": "LegacyInputManager"}}));
        })
        .after(|rig| rig.put("Packages/manifest.json", r#"{"dependencies": {"com.unity.xr.management": "4.4.0"}}"#)),
        case("hierarchy_describe", json!({"maxItemsPerLevel": 2}), |_, got| {
            let lines = "Scene: Main\n► Level\n  ├─ Gate [BoxCollider]\n  ├─ Ball [SphereCollider]\n  ... and 1 more\n► Marker\n... and 3 more\n";
            assert_holds(got, json!({"hierarchy": lines, "totalObjectsShown": 4}));
        }),
        case("script_analyze", json!({"scriptName": "door"}), |_, got| {
            assert_eq!(column(&got["fields"], "type"), json!(["GameObject", "List<GameObject>", "Material"]));
            assert_holds(got, json!({"kind": "MonoBehaviour", "unityCallbacks": ["Update"], "properties": [{"name": "IsOpen"}]}));
            assert_eq!(got["methods"], json!([{"name": "Open", "returnType": "int", "parameters": "float by"}]));
        }),
        case("script_dependency_graph", json!({"scriptName": "Door", "maxHops": 5}), |_, got| {
            assert_eq!(got["suggestedReadOrder"], json!(["Key", "Latch", "Door"]));
            assert_holds(&got["edges"], json!([{"to": "Latch", "type": "GetComponent"}, {"to": "Key", "type": "Instantiation"}]));
        }),
        case("script_dependency_graph", json!({"scriptName": "Key", "maxHops": 1}), |_, got| {
            assert_eq!(column(&got["scripts"], "name"), json!(["Key", "Latch"]));
        }),
        case("scene_spatial_query", json!({"nearObject": "Ball", "radius": 4.5, "componentFilter": "Collider"}), |_, got| {
            assert_holds(got, json!({"center": {"x": 15}, "results": [{"name": "Ball"}, {"name": "Gate", "distance": 4}]}));
        }),
        case("scene_materials", json!({"includeProperties": true}), |_, got| {
            let pane = json!({"name": "Pane", "renderQueue": 3005, "users": ["Gate"], "properties": [{"name": "_Tint", "type": "Color"}]});
            assert_holds(&got["shaders"], json!([{"shader": "Game/Glass", "materials": [pane]}, {"shader": "Standard"}]));
        }),
        case("scene_context", json!({"rootPath": "Level/Gate", "includeValues": true, "includeCodeDeps": true}), |_, got| {
            let fields = json!({"target": {"type": "GameObject", "value": "Sun"}, "speed": {"type": "Float", "value": 2}});
            assert_holds(&got["objects"][0]["components"][4]["fields"], fields);
            assert_holds(got, json!({"references": [{"from": "Level/Gate:Door.target", "to": "Sun"}, {"to": "Level/Ball"}], "codeDependencies": [{"to": "Latch"}]}));
        }),
        case("scene_context", json!({"maxDepth": 0, "includeValues": true}), |_, got| assert_holds(got, json!({"exportedObjects": 6, "truncated": true}))),
        case("scene_export_report", json!({}), |rig, got| {
            assert!(rig.text("Assets/Docs/SceneReport.md").contains("| Level/Gate | Door.target | Sun | GameObject |"));
            assert!(rig.has("Assets/Docs/SceneReport.md.meta"));
            assert_holds(got, json!({"objectCount": 9, "referenceCount": 4, "codeReferenceCount": 2}));
        }),
        case("scene_export_report", json!({"maxObjects": 1}), |rig, _| assert!(!rig.text("Assets/Docs/SceneReport.md").contains("Sun")))
            .after(|rig| drop(rig.call("scene_export_report", json!({})))),
        case("scene_dependency_analyze", json!({"targetPath": "Sun"}), |rig, got| {
            assert_holds(&got["analysis"], json!([{"path": "Sun", "risk": "low", "dependedBy": [{"source": "Level/Gate", "field": "target"}]}]));
            rig.call("scene_dependency_analyze", json!({"targetPath": "Sun", "savePath": "Assets/Uses.md"}));
            assert_eq!(got["markdown"], rig.text("Assets/Uses.md"));
        }),
        case("scene_tag_layer_stats", json!({}), |_, got| {
            assert_holds(got, json!({"untaggedCount": 9, "layers": [{"layer": "Default", "count": 9}]}));
            assert_eq!(got["emptyDefinedLayers"], json!(["TransparentFX", "Ignore Raycast", "Water", "UI"]));
        }),
        case("scene_performance_hints", json!({}), |_, got| assert_holds(&got["hints"], json!([{"category": "OK"}]))),
        case("scene_performance_hints", json!({}), |_, got| assert_holds(&got["hints"], json!([{"issue": "5 lights cast shadows."}]))).after(|rig| {
            let shadows = edit("set", json!({"object": "/Sun", "component": "Light", "values": {"m_Shadows.m_Type": 2}}));
            let copies = ["A", "B", "C", "D"].map(|name| edit("duplicate", json!({"object": "/Sun", "name": name})));
            rig.plan([shadows].into_iter().chain(copies).collect());
        }),
        case("scene_diff", json!({"snapshotJson": "$snapshot"}), |_, got| {
            assert_holds(got, json!({"added": [{"name": "New"}], "removed": [{"path": "Marker"}]}));
            let changes = column(&got["modified"], "changes");
            assert!(changes == json!([["scale"], ["name", "path"]]) || changes == json!([["name", "path"], ["scale"]]), "{got}");
        })
        .after(change_after_snapshot),
    ];
    check_all(ALL, "Perception", &rig, &cases);
    rig.refuses("scene_export_report", json!({"savePath": "Assets/Door.cs"}), "not a .md or .txt");
    rig.refuses("scene_diff", json!({"snapshotJson": "[1]"}), "not a snapshot");
    rig.refuses("scene_contract_validate", json!({"requiredTagsJson": "{}"}), "list of names");
    rig.refuses("script_analyze", json!({"scriptName": "Dor"}), "No script");
}
