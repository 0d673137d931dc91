use scenewright_mock_editor::Level;
use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::json;

use crate::profiler::has_figures;
use crate::{FAMILIES, sent};

const SETTINGS: &str = "ProjectSettings/ProjectSettings.asset";

fn has_logs(rig: &Rig) {
    let mut unity = rig.mock().unity();
    unity.log(Level::Log, "Ready");
    unity.log(Level::Warning, "Slow");
    unity.log(Level::Exception, "Boom");
    unity.console[2].stack_trace = Some("at Coin.Start ()".into());
}

fn captures(rig: &Rig) {
    has_logs(rig);
    rig.call("console_start_capture", json!({}));
    rig.mock().unity().log(Level::Log, "New");
}

#[test]
fn console_skills() {
    let cases = [
        case("console_start_capture", json!({}), |rig, _| {
            rig.mock().unity().log(Level::Log, "New");
            assert_holds(
                &rig.call("console_get_logs", json!({})),
                json!({"source": "capture", "logs": [{"message": "New"}]}),
            );
            rig.mock().unity().console.drain(..3);
            assert_eq!(rig.call("console_get_logs", json!({}))["count"], 1);
        })
        .after(has_logs),
        case("console_stop_capture", json!({}), |rig, result| {
            assert_eq!(result["capturedCount"], 1);
            assert_eq!(rig.call("console_get_logs", json!({}))["count"], 4);
        })
        .after(captures),
        case("console_get_logs", json!({"limit": 2}), |rig, result| {
            assert_holds(&result["logs"], json!([{"type": "Error", "message": "Boom"}, {"type": "Warning"}]));
            rig.refuses("console_get_logs", json!({"type": "Loud"}), "no type");
        })
        .after(has_logs),
        case("console_clear", json!({}), |rig, _| assert!(rig.mock().unity().console.is_empty())).after(has_logs),
        case("console_log", json!({"message": "a \");狐", "type": "Warning"}), |rig, _| {
            let code = concat!(
                r#"UnityEngine.Debug.LogWarning("a \"#,
                r"u0022\",
                r"u0029\",
                r"u003b\",
                r#"u72d0"); return true;"#
            );
            assert_eq!(sent(rig, "execute_code.execute")[0]["code"], code);
        }),
        case("console_export", json!({}), |rig, _| {
            assert_eq!(rig.text("Assets/console_log.txt"), "[Log] Ready\n[Warning] Slow\n[Error] Boom\n");
            rig.refuses("console_export", json!({"savePath": "Assets/Main.unity"}), "no place for a log");
        })
        .after(has_logs),
        case("console_get_stats", json!({}), |_, it| {
            assert_holds(it, json!({"total": 3, "logs": 1, "warnings": 1, "errors": 1, "exceptions": 1}))
        })
        .after(has_logs),
    ];
    check_all(FAMILIES, "Console", &Rig::new(FAMILIES), &cases);
}

#[test]
fn debug_skills() {
    let cases = [
        case("debug_get_errors", json!({}), |_, it| {
            assert_holds(&it["logs"], json!([{"message": "Boom", "entryIndex": 2}]))
        })
        .after(has_logs),
        case("debug_get_logs", json!({"type": "Warning,Log", "filter": "l"}), |_, result| {
            assert_eq!(column(&result["logs"], "message"), json!(["Slow"]));
        })
        .after(has_logs),
        case("debug_get_stack_trace", json!({"entryIndex": 2}), |rig, result| {
            assert_eq!(result["stackTrace"], "at Coin.Start ()");
            rig.refuses("debug_get_stack_trace", json!({"entryIndex": -1}), "3 entries");
        })
        .after(has_logs),
        case("debug_check_compilation", json!({}), |rig, result| {
            assert_holds(result, json!({"isCompiling": false, "editorLinked": true}));
            rig.mock().unity().compiler.is_compiling = true;
            assert_eq!(rig.call("debug_check_compilation", json!({}))["isCompiling"], true);
        })
        .with_editor(),
        case("debug_force_recompile", json!({}), |rig, _| assert_eq!(rig.mock().unity().record.compiles, 1)),
        case("debug_get_system_info", json!({}), |_, it| {
            assert_holds(it, json!({"unityVersion": "6000.0.50f1", "deviceModel": null}))
        }),
        case("debug_get_assembly_info", json!({}), |_, result| {
            assert_holds(&result["assemblies"], json!([{"name": "Assembly-CSharp", "sourceFiles": 1}]));
        })
        .after(|rig| ["Assets/A.cs", "Assets/Editor/B.cs"].iter().for_each(|path| rig.put(path, ""))),
        case("debug_get_defines", json!({}), |rig, result| {
            assert_eq!(result["defines"], "OLD");
            rig.call("debug_set_defines", json!({"defines": ""}));
            assert!(rig.text(SETTINGS).ends_with("  scriptingDefineSymbols:\n    1: \n    7: PHONE\n"));
        })
        .after(|rig| rig.put(SETTINGS, rig.text(SETTINGS) + "  scriptingDefineSymbols:\n    1: OLD\n    7: PHONE\n")),
        case("debug_set_defines", json!({"defines": "A; B"}), |rig, _| {
            assert!(rig.text(SETTINGS).contains("  scriptingDefineSymbols:\n    Standalone: A;B\n"));
            rig.refuses("debug_set_defines", json!({"defines": "1:x"}), "cannot be a symbol");
        }),
        case("debug_set_defines", json!({"defines": "A"}), |rig, _| {
            assert!(rig.text(SETTINGS).contains("Standalone: A\n"))
        })
        .with_editor(),
        case("debug_get_memory_info", json!({}), |_, it| assert_eq!(it["monoHeapSizeMB"], 64)).after(has_figures),
        case("unity_diagnose", json!({}), |_, it| {
            assert_holds(&it["summary"], json!({"healthy": null, "consoleErrorCount": null}))
        }),
        case("unity_diagnose", json!({"includeWarnings": false}), |_, result| {
            assert_holds(
                result,
                json!({"summary": {"healthy": false, "consoleWarningCount": 1}, "console": {"count": 1}}),
            );
        })
        .after(has_logs)
        .with_editor(),
    ];
    check_all(FAMILIES, "Debug", &Rig::new(FAMILIES), &cases);
}
