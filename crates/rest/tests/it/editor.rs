//! What the server sees of the mock editor.

use scenewright_engine::AccessMode;
use scenewright_mock_editor::{Level, reply};
use serde_json::{Value as Json, json};

use crate::rig::*;

/// Those from the cursor up to the first of a type.
fn events_until(served: &Served, cursor: &mut Json, last: &str) -> Vec<Json> {
    let mut events: Vec<Json> = Vec::new();
    while events.iter().all(|event| event["type"] != last) {
        let reply = served.get(&format!("/events?since={cursor}&timeout=55"));
        assert_holds(&reply, json!({"timedOut": false, "dropped": false}));
        events.extend(reply["events"].as_array().unwrap().clone());
        *cursor = reply["cursor"].clone();
    }
    events.retain(|event| event["type"] != "console_error" || last == "console_error");
    events
}

fn compile(served: &Served, text: &str) {
    served.rig.put("Assets/A.cs", text);
    let mut unity = served.rig.mock().unity();
    unity.import();
    unity.request_compile();
}

#[test]
fn with_no_editor_nothing_has_compiled() {
    let status = Served::new().get("/compile/status");
    assert_holds(
        &status,
        json!({"status": "ok", "isCompiling": false, "editorLinked": false, "lastCompilation": null}),
    );
}

#[test]
fn events_follow_compiles_play_and_errors_through_a_reload() {
    let served = Served::with(Rig::new(&[]).linked(), SETTINGS);
    let cursor = &mut served.get("/events?timeout=1")["cursor"].take();
    served.rig.mock().unity().log(Level::Error, "It fell over");
    assert_eq!(events_until(&served, cursor, "console_error")[0]["payload"]["message"], "It fell over");

    compile(&served, "class A {}\n#error CS0103 Not here\n");
    let error = json!({"file": "Assets/A.cs", "line": 2, "message": "CS0103: Not here"});
    let failed = json!([{"type": "compilation_started"}, {"payload": {"success": false, "firstErrors": [error]}}]);
    assert_holds(&events_until(&served, cursor, "compilation_finished").into(), failed);
    assert_holds(&served.get("/compile/status")["lastCompilation"], json!({"errorCount": 1, "errors": [error]}));

    compile(&served, "class A {}\n");
    let events = Json::from(events_until(&served, cursor, "server_restored"));
    let kinds = [
        "compilation_started",
        "compilation_finished",
        "before_domain_reload",
        "after_domain_reload",
        "server_restored",
    ];
    assert_eq!(column(&events, "type"), json!(kinds));
    assert_eq!(events[4]["payload"]["lastCompilation"]["success"], true);

    served.rig.mock().unity().request_play(true);
    assert_eq!(
        events_until(&served, cursor, "playmode_changed").last().unwrap()["payload"]["state"],
        "EnteredPlayMode"
    );
}

#[test]
fn a_transaction_undoes_its_files_and_owns_up_to_its_commands() {
    let served = Served::with(Rig::new(&[]).linked(), SETTINGS);
    served.set_mode(AccessMode::Bypass);
    let (before, clear) = (served.files(), json!({"skill": "console_clear"}));
    let create = json!({"skill": "gameobject_create", "args": {"name": "A"}});
    let run = |steps: Json| served.post("/skills/batch?mode=transactional", json!({"steps": steps}));
    served.rig.mock().unity().log(Level::Error, "Old");
    let ended = run(json!([create, clear, {"skill": "gameobject_create"}]));
    let steps = json!([{"status": "rolled_back"}, {"status": "success", "rollbackReliability": "partial"}, {"status": "error"}]);
    assert_holds(&ended, json!({"status": "partial", "rolledBack": false, "results": steps}));
    assert!(served.files() == before && served.rig.mock().unity().console.is_empty());

    served.rig.mock().on("read_console", |_, it| (it.action() == "clear").then(|| reply::failure("No.", Json::Null)));
    let steps = json!([{"status": "rolled_back"}, {"status": "error"}]);
    assert_holds(&run(json!([create, clear])), json!({"status": "rolled_back", "results": steps}));
    assert!(served.files() == before);
}
