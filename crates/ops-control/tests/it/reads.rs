use scenewright_live::Run;
use scenewright_mock_editor::Level;
use scenewright_ops::{REPLY_BYTES, Risk};
use serde_json::{Value as Json, json};

use crate::rig::Rig;
use crate::{BROKEN, HOUR, SCRIPT, rig, rig_with};

/// As a call does, with no patience.
fn state(rig: &Rig) -> Json {
    let planned = rig.plan("unity_editor state", json!({})).unwrap();
    planned.handler.perform(planned.task, &mut Run::new(&rig.root, &rig.editors, None)).unwrap()
}

#[test]
fn the_state_is_told_when_the_editor_cannot_tell_it() {
    let rig = rig();
    let expect = |status: &str| {
        let state = state(&rig);
        assert_eq!(state["status"], status, "{state}");
        assert_eq!((state["ready"] == true, state["next_step"].is_null()), (status == "ready", status == "ready"));
    };
    expect("ready");
    rig.mock.unity().block(HOUR);
    expect("blocked");
    rig.mock.unity().unblock();
    rig.mock.unity().show_import(HOUR);
    expect("importing");
    let mut unity = rig.mock.unity();
    (unity.delays.compile, unity.delays.reload) = (HOUR, HOUR);
    unity.start_compile();
    drop(unity);
    expect("compiling");
    rig.mock.unity().finish_compile();
    rig.mock.wait_until(|unity| unity.is_reloading());
    expect("reloading");
    rig.mock.crash();
    expect("gone");
}

#[test]
fn the_console_pages_from_the_newest_while_more_arrives() {
    let rig = rig();
    (0..2000).for_each(|index| rig.mock.unity().log(Level::Log, format!("line {index}")));
    rig.mock.unity().log(Level::Warning, "木".repeat(50_000));
    let first = rig.run("unity_editor console", json!({}));
    assert!(first.done().to_string().len() < REPLY_BYTES + 1000);
    assert_eq!((&first.done()["total"], &first.done()["entries"][1]["message"]), (&json!(2001), &json!("line 1999")));
    let page = |cursor: &Json| {
        rig.run("unity_editor console", json!({"types": ["log"], "filter": "LINE 199", "limit": 6, "cursor": cursor}))
            .done()
            .clone()
    };
    let first = page(&Json::Null);
    rig.mock.unity().log(Level::Log, "line 199 again");
    let second = page(&first["next_cursor"]);
    assert_eq!(
        (&first["entries"][5]["message"], &second["entries"][0]["message"]),
        (&json!("line 1994"), &json!("line 1993"))
    );
    assert_eq!((&second["entries"][4]["message"], &second["next_cursor"]), (&json!("line 199"), &Json::Null));
}

#[test]
fn clearing_leaves_compile_errors() {
    let rig = rig_with(&[(SCRIPT, BROKEN)]);
    rig.mock.unity().log(Level::Log, "a");
    assert_eq!(rig.run("unity_editor clear_console", json!({})).done(), &json!({"before": 2, "left": 1}));
    assert_eq!(rig.run("unity_editor clear_console", json!({})).done(), &json!({"before": 1, "left": 1}));
}

#[test]
fn the_plain_reads_give_what_the_editor_has() {
    let rig = rig();
    let id = rig.object("Door", None);
    rig.mock.unity().selection = vec![id];
    rig.mock.unity().disabled.insert("manage_animation".into());
    for (op, args, pointer, value) in [
        ("selection", json!({}), "/active/instance_id", json!(id)),
        ("windows", json!({}), "/windows/0/title", json!("Scene")),
        ("menu_items", json!({"filter": "tools"}), "/items", json!(["Tools/Bake Paths"])),
        ("project_info", json!({}), "/projectName", json!("Game")),
        ("active_tool", json!({}), "/activeTool", json!("Move")),
        ("tool_groups", json!({}), "/groups/0/disabled", json!(["manage_animation"])),
        ("editors", json!({}), "/editors/0/active", json!(true)),
        ("choose_editor", json!({"editor": "Game"}), "/chosen/id", json!(rig.mock.id())),
        ("context", json!({}), "/editor/id", json!(rig.mock.id())),
    ] {
        assert_eq!(rig.run(&format!("unity_editor {op}"), args).done().pointer(pointer), Some(&value), "{op}");
    }
}

#[test]
fn an_operation_declared_risky_gives_a_reason_and_no_other_does() {
    let tool = "[McpForUnityTool] static class BakePaths { }";
    let rig = rig_with(&[("Assets/Editor/BakePaths.cs", tool)]);
    rig.mock.unity().set_playing(true);
    rig.mock.settle();
    rig.mock.run("execute_code", json!({"action": "execute", "code": "return 1;"}));
    for handler in scenewright_ops_control::operations() {
        let info = handler.info();
        let args = match (info.tool, info.op) {
            (_, "events") => {
                let refusal = rig.plan("unity_editor events", json!({})).err().expect("the mock lacks our package");
                assert!(refusal.message.contains("needs Scenewright's own Unity package"), "{refusal}");
                continue;
            }
            (_, "remove_tag") => json!({"name": "Enemy"}),
            (_, "select") => json!({"assets": ["Assets/Main.unity"]}),
            (_, "remove_layer") => json!({"name": "Terrain"}),
            (_, "add_registry") => json!({"name": "Other", "url": "https://example.com", "scopes": ["com.other"]}),
            ("unity_packages", "remove") => json!({"name": "com.example.tools"}),
            _ => serde_json::from_str(info.example).unwrap(),
        };
        let planned = rig.plan(&format!("{} {}", info.tool, info.op), args).unwrap();
        assert_eq!(planned.hazards().is_empty(), handler.risk() != Risk::Risky, "{}", info.op);
    }
}
