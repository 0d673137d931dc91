use scenewright_engine::AccessMode;
use serde_json::{Value as Json, json};

use crate::rig::*;

const BATCH: &str = "/skills/batch";
const TRANSACTION: &str = "/skills/batch?mode=transactional&diff=1";

fn step(skill: &str, args: Json) -> Json {
    json!({"skill": skill, "args": args})
}

fn create(name: &str) -> Json {
    step("gameobject_create", json!({"name": name}))
}

fn rename(reference: &str, name: &str) -> Json {
    step("gameobject_rename", json!({"instanceId": {"$ref": reference}, "newName": name}))
}

fn statuses(reply: &Json) -> Json {
    column(&reply["results"], "status")
}

#[test]
fn fifty_steps_are_one_plan() {
    let served = Served::new();
    let (plans, names) = (served.plans_applied(), Vec::from_iter((0..50).map(|number| format!("N{number}"))));
    let reply = served.post(BATCH, json!({"steps": Json::from_iter(names.iter().map(|name| create(name)))}));
    assert_holds(&reply, json!({"status": "completed", "dryRun": false, "executed": 50, "failed": 0}));
    assert_eq!(served.rig.paths(), Json::from_iter(names.iter().map(|name| format!("/{name}"))));
    assert_eq!(served.plans_applied(), plans + 1);
}

#[test]
fn params_and_references_are_filled_in_across_plans() {
    let served = Served::new();
    let child = json!({"name": {"$param": "child", "default": "Leaf"}, "parentInstanceId": {"$ref": "$0.instanceId"}});
    let steps = json!([
        step("gameobject_create", json!({"name": {"$param": "root"}})),
        step("material_create", json!({"path": "Assets/Red.mat"})),
        step("gameobject_create", child),
        step("gameobject_list", json!({})),
        step("gameobject_create", json!({"name": {"$ref": "$3[1]"}})),
        rename("$0['instanceId']", "Trunk"),
    ]);
    let reply = served.post("/skills/batch?diff=1", json!({"steps": steps, "params": {"root": "Root"}}));
    assert_eq!(reply["status"], "completed", "{reply}");
    assert_eq!(served.rig.paths(), json!(["/Trunk", "/Trunk/Leaf", "/Leaf"]));
    let added = column(&reply["sceneDiff"]["added"], "path");
    assert!(["Leaf", "Assets/Red.mat"].iter().all(|path| added.as_array().unwrap().contains(&json!(path))), "{added}");
}

#[test]
fn a_failure_skips_the_rest_unless_the_batch_goes_on() {
    for (bad, code) in [
        (rename("$0.nothing", "X"), "SEMANTIC_INVALID"),
        (rename("$2.instanceId", "X"), "SEMANTIC_INVALID"),
        (rename("0.instanceId", "X"), "SEMANTIC_INVALID"),
        (step("gameobject_create", json!({"name": {"$param": "none"}})), "SEMANTIC_INVALID"),
        (step("gameobject_delete", json!({"name": "Nobody"})), "SEMANTIC_INVALID"),
        (step("gameobject_create", json!({})), "MISSING_PARAM"),
        (step("gameobject_create", json!([])), "TYPE_MISMATCH"),
        (step("debug_panic", json!({})), "INTERNAL"),
        (step("none", json!({})), "SKILL_NOT_FOUND"),
    ] {
        let served = Served::new();
        let reply = served.post(BATCH, json!({"steps": [create("A"), bad, create("B")]}));
        assert_eq!(statuses(&reply), json!(["success", "error", "skipped"]), "{reply}");
        assert_eq!((&reply["status"], &reply["results"][1]["error"]["errorCode"]), (&json!("partial"), &json!(code)));
        let reply = served.post(BATCH, json!({"steps": [create("C"), bad, create("D")], "continueOnError": true}));
        assert_eq!(statuses(&reply), json!(["success", "error", "success"]));
        assert_eq!(served.rig.paths(), json!(["/A", "/C", "/D"]));
    }
}

#[test]
fn a_failed_transaction_leaves_every_file_as_it_was() {
    let served = Served::new();
    let before = served.files();
    let material = |fails| step("material_create", json!({"path": "Assets/New/Red.mat", "fails": fails}));
    for steps in [
        json!([create("A"), create("B"), rename("$0.nothing", "X"), create("C")]),
        json!([create("A"), material(false), step("gameobject_delete", json!({"name": "Nobody"})), create("C")]),
        json!([create("A"), create("B"), material(true), create("C")]),
        json!([create("A"), create("B"), step("debug_wait", json!({"latch": "never", "job": true})), create("C")]),
    ] {
        let reply = served.post(TRANSACTION, json!({"steps": steps}));
        assert_eq!(statuses(&reply), json!(["rolled_back", "rolled_back", "error", "skipped"]), "{reply}");
        assert_holds(&reply, json!({"status": "rolled_back", "rolledBack": true, "sceneDiff": {"added": []}}));
        assert!(served.files() == before, "{steps}");
    }
    let reply = served.post(TRANSACTION, json!({"steps": [create("A"), material(false)]}));
    assert_holds(&reply, json!({"status": "completed", "transactional": true, "rolledBack": false}));
    assert!(served.rig.has("Assets/New/Red.mat"));
}

#[test]
fn a_malformed_batch_is_refused_whole() {
    let served = Served::new();
    for (target, body, code) in [
        (BATCH, json!([]), "INVALID_JSON"),
        (BATCH, json!({"steps": []}), "MISSING_PARAM"),
        (BATCH, json!({"steps": vec![create("A"); 51]}), "SEMANTIC_INVALID"),
        (BATCH, json!({"steps": [create("A"), 7]}), "TYPE_MISMATCH"),
        (BATCH, json!({"steps": [create("A"), {"args": {}}]}), "MISSING_PARAM"),
        (BATCH, json!({"steps": [create("A")], "dryRun": true}), "UNKNOWN_PARAM"),
        ("/skills/batch?mode=plan", json!({"steps": [create("A")]}), "INVALID_MODE"),
        (TRANSACTION, json!({"steps": [create("A")], "continueOnError": true}), "SEMANTIC_INVALID"),
        (TRANSACTION, json!({"steps": [create("A"), {"skill": "none"}]}), "SKILL_NOT_FOUND"),
        (TRANSACTION, json!({"steps": [create("A"), {"skill": "script_touch"}]}), "SEMANTIC_INVALID"),
    ] {
        served.refuses(&format!("POST {target}"), body, 400, code);
    }
}

#[test]
fn a_dry_run_never_stops_and_its_steps_see_those_before() {
    let served = Served::new();
    let before = served.files();
    let steps = json!([
        create("A"),
        step("gameobject_create", json!({"nam": "B"})),
        step("gameobject_delete", json!({"name": "A"})),
        step("gameobject_delete", json!({"name": "A"})),
        step("material_create", json!({"path": "Assets/Red.mat"})),
        rename("$4.later", "X"),
        rename("$9.later", "X"),
    ]);
    let reply = served.post("/skills/batch?mode=dryRun", json!({"steps": steps}));
    assert_eq!(
        statuses(&reply),
        json!(["success", "error", "success", "error", "success", "success", "error"]),
        "{reply}"
    );
    assert_holds(&reply["results"][5]["result"]["refsValidated"], json!([{"param": "instanceId", "structural": true}]));
    assert!(reply["dryRun"] == true && served.files() == before);
}

#[test]
fn a_risky_step_stops_the_batch_and_waits_alone() {
    let served = Served::new();
    let old = served.create("Old");
    let steps = json!([create("A"), step("gameobject_delete", json!({"instanceId": old["instanceId"]})), create("B")]);
    let reply = served.post(BATCH, json!({"steps": steps, "continueOnError": true}));
    assert_eq!(statuses(&reply), json!(["success", "error", "skipped"]));
    assert_holds(
        &reply["results"][1]["error"],
        json!({"errorCode": "MODE_RESTRICTED", "details": {"approvalChannel": "panel"}}),
    );
    served.approve_in_panel();
    assert_eq!(served.rig.paths(), json!(["/A"]));
}

#[test]
fn a_transaction_that_needs_a_yes_is_granted_whole() {
    let served = Served::new();
    served.set_mode(AccessMode::Approval);
    let reply = served.post(TRANSACTION, json!({"steps": [create("A"), rename("$0.instanceId", "B")]}));
    assert_eq!((statuses(&reply), served.rig.paths()), (json!(["error", "skipped"]), json!([])));
    let details = &reply["results"][0]["error"]["details"];
    assert_eq!(details["argsSummary"], "All 2 steps: gameobject_create, gameobject_rename");
    let granted =
        served.post("/permission/grant", json!({"skill": "gameobject_create", "token": details["grantRequestToken"]}));
    assert_eq!(
        (statuses(&granted["result"]["result"]), served.rig.paths()),
        (json!(["success", "success"]), json!(["/B"]))
    );
}

#[test]
fn in_read_only_mode_only_the_reads_of_a_batch_run() {
    let served = Served::new();
    served.set_mode(AccessMode::ReadOnly);
    let reply =
        served.post(BATCH, json!({"steps": [create("A"), {"skill": "gameobject_list"}], "continueOnError": true}));
    assert_holds(&reply["results"], json!([{"error": {"errorCode": "MODE_FORBIDDEN"}}, {"result": []}]));
}
