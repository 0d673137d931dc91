//! Window > Scenewright.

use super::*;

#[test]
fn it_undoes_the_last_plan_through_the_gate_and_a_reload() {
    let scratch = project(true);
    let editor = open(&scratch);
    let script = scratch.project.join("Assets/Editor/Tools.cs");
    apply(&scratch, vec![step("unity_script", "create", json!({"path": "Assets/Editor/Tools.cs", "text": TOOLS}))], 0);
    apply(&scratch, vec![step("unity_asset", "delete", json!({"asset": "Assets/Editor/Tools.cs"}))], 0);
    let press = |label: &str, shown: &str| {
        let mark = editor.log().len();
        editor.order(&["press", label]);
        editor.wait_for_log(shown, mark)
    };
    editor.order(&["menu", "Window/Scenewright"]);
    let shown = editor.wait_for_log("[Undo last plan]", 0);
    assert!(shown.contains("Link: Connected | Last plan: Delete Assets/Editor/Tools.cs"), "{shown}");

    reply(&scratch, &["mode", "read-only"], "", 0);
    press("Undo last plan", "read-only");
    reply(&scratch, &["mode", "auto"], "", 0);
    assert!(press("Undo last plan", "[Undo anyway]").contains("editor code"));
    assert!(!script.exists());

    let domains = count(&editor, "@loaded");
    press("Undo anyway", "was undone");
    assert!(script.exists() && count(&editor, "@loaded") == domains + 1);
    expect_no_harm(&editor);
}
