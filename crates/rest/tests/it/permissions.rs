use std::time::Duration;

use scenewright_engine::{AccessMode, Action, Policy};
use scenewright_rest::Settings;
use serde_json::{Value as Json, json};

use crate::rig::*;

const GRANT: &str = "POST /permission/grant";

/// The body of the grant for a call that must be stopped on `channel`.
#[track_caller]
fn stopped(served: &Served, skill: &str, name: &str, channel: &str) -> Json {
    let reply = served.refuses(
        &format!("POST /skill/{skill}"),
        json!({"name": name, "verbose": false}),
        200,
        "MODE_RESTRICTED",
    );
    assert_eq!(reply["details"]["approvalChannel"], channel);
    json!({"skill": skill, "token": reply["details"]["grantRequestToken"]})
}

fn with(mut body: Json, key: &str, value: Json) -> Json {
    body[key] = value;
    body
}

#[test]
fn a_dialog_grant_runs_its_own_call_once() {
    let served = Served::new();
    served.set_mode(AccessMode::Approval);
    assert_eq!(served.post("/skill/gameobject_list", json!({}))["status"], "success");
    let [first, second] = ["A", "B"].map(|name| stopped(&served, "gameobject_create", name, "dialog"));
    assert_holds(&served.get("/health"), json!({"currentMode": "approval", "pendingCount": 2}));

    for (key, value) in
        [("args", json!({"name": "B"})), ("skill", json!("gameobject_delete")), ("token", json!("guess"))]
    {
        served.refuses(GRANT, with(first.clone(), key, value), 400, "INVALID_TOKEN");
    }
    served.refuses(GRANT, json!({"skill": "gameobject_create"}), 400, "MISSING_PARAM");
    let granted = served.send(GRANT, with(first.clone(), "args", json!({"name": "A"})), 200);
    assert_holds(
        &granted,
        json!({"ok": true, "executed": true, "result": {"status": "success", "result": {"name": "A"}}}),
    );
    served.refuses(GRANT, first, 400, "INVALID_TOKEN");
    // The first has made its plan stale.
    assert_eq!(served.send(GRANT, second, 200)["result"]["status"], "success");
    assert_eq!(served.rig.paths(), json!(["/A", "/B"]));
    assert!(served.person.waiting().unwrap().is_empty());
}

#[test]
fn only_the_panel_approves_a_risky_call() {
    let served = Served::new();
    served.create("Old");
    let grant = stopped(&served, "gameobject_delete", "Old", "panel");
    let (token, status) =
        (json!({"token": grant["token"]}), format!("/permission/status?token={}", grant["token"].as_str().unwrap()));
    for (line, body) in [(GRANT, &grant), ("POST /permission/approve", &token), (GRANT, &grant)] {
        let reply = served.refuses(line, body, 200, "GRANT_PENDING_APPROVAL");
        assert!(reply["ok"] == false && reply["error"].as_str().unwrap().contains("panel"));
    }
    assert_eq!(served.get(&status)["focus"]["approvedByPanel"], false);
    served.approve_in_panel();
    assert_eq!((served.rig.paths(), &served.get(&status)["focus"]["approvedByPanel"]), (json!([]), &json!(true)));
    assert_eq!(served.post("/permission/deny", token)["ok"], false);
    assert_holds(&served.send(GRANT, &grant, 200), json!({"ok": true, "result": {"result": {"deleted": true}}}));
    served.refuses(GRANT, grant, 400, "INVALID_TOKEN");
}

#[test]
fn no_dialog_grant_counts_once_only_the_panel_may_approve() {
    let served = Served::new();
    served.set_mode(AccessMode::Approval);
    let earlier = stopped(&served, "gameobject_create", "A", "dialog");
    served.person.set_policy(Policy { mode: AccessMode::Approval, panel_only: true, ..Policy::default() }).unwrap();
    served.refuses(GRANT, earlier, 200, "GRANT_PENDING_APPROVAL");
    served.refuses(GRANT, stopped(&served, "gameobject_create", "B", "panel"), 200, "GRANT_PENDING_APPROVAL");
    assert_eq!(served.get("/health")["panelApprovalRequired"], true);
}

#[test]
fn a_no_from_either_side_ends_the_call() {
    let served = Served::new();
    served.set_mode(AccessMode::Approval);
    let grant = stopped(&served, "gameobject_create", "A", "dialog");
    assert_eq!(served.post("/permission/deny", json!({"token": grant["token"]}))["ok"], true);
    assert!(served.person.waiting().unwrap().is_empty());
    served.refuses("POST /permission/deny", json!({"token": grant["token"]}), 404, "NOT_FOUND");
    served.refuses(GRANT, grant, 400, "INVALID_TOKEN");

    let grant = stopped(&served, "gameobject_create", "A", "dialog");
    served
        .person
        .deny(&served.person.waiting().unwrap()[0].plan_id.to_string(), Action::Apply, Some("Not now"))
        .unwrap();
    let reply = served.refuses(GRANT, grant, 200, "MODE_FORBIDDEN");
    assert!(reply["executed"] == false && reply["error"].as_str().unwrap().contains("Not now"), "{reply}");
}

#[test]
fn an_expired_token_takes_its_plan_out_of_the_panel() {
    let served = Served::with(Rig::new(&[]), Settings { token_life: Duration::ZERO, ..SETTINGS });
    served.set_mode(AccessMode::Approval);
    served.refuses(GRANT, stopped(&served, "gameobject_create", "A", "dialog"), 400, "INVALID_TOKEN");
    assert!(served.person.waiting().unwrap().is_empty());
}

#[test]
fn read_only_mode_forbids_writes_and_grants() {
    let served = Served::new();
    served.set_mode(AccessMode::Approval);
    let grant = stopped(&served, "gameobject_create", "A", "dialog");
    served.set_mode(AccessMode::ReadOnly);
    served.refuses(GRANT, grant, 200, "MODE_FORBIDDEN");
    served.refuses("POST /skill/gameobject_create", json!({"name": "A"}), 200, "MODE_FORBIDDEN");
}

#[test]
fn only_the_person_adds_to_the_allowlist() {
    const ADD: &str = "POST /permission/allowlist/add";
    let (served, skill, entry) = (Served::new(), json!({"skill": "gameobject_delete"}), "skill.gameobject_delete");
    served.person.set_policy(Policy { allowlist: ["undo_plan".to_owned()].into(), ..Policy::default() }).unwrap();
    served.create("Old");
    served.refuses(ADD, json!({"skill": "none"}), 400, "SKILL_NOT_FOUND");
    assert!(served.person.answer_request(entry, true).is_err(), "nobody has asked");
    for is_allowed in [false, true] {
        assert_eq!(served.refuses(ADD, &skill, 200, "GRANT_PENDING_APPROVAL")["added"], false);
        stopped(&served, "gameobject_delete", "Old", "panel");
        let [request] = &served.person.allow_requests().unwrap()[..] else { panic!("not one request") };
        assert_eq!((&*request.name, &*request.caller.name), (entry, "tester"));
        served.person.answer_request(entry, is_allowed).unwrap();
        assert!(served.person.allow_requests().unwrap().is_empty());
    }
    assert_eq!(served.get("/permission/allowlist"), json!({"allowlist": ["gameobject_delete"], "count": 1}));
    assert_holds(&served.send(ADD, &skill, 200), json!({"ok": true, "added": false}));
    served.post("/skill/gameobject_delete", json!({"name": "Old"}));
    assert_eq!(served.rig.paths(), json!([]));

    assert_eq!(
        served.post("/permission/revoke", json!({"all": true})),
        json!({"ok": true, "removed": true, "revoked": 1, "allowlistCount": 0})
    );
    assert_eq!(served.post("/permission/allowlist/remove", skill)["removed"], false);
    assert_eq!(Vec::from_iter(served.person.session().policy().unwrap().allowlist), ["undo_plan"]);
}

#[test]
fn a_risky_call_that_runs_unasked_needs_its_confirmation() {
    const DELETE: &str = "POST /skill/gameobject_delete";
    let served = Served::with(Rig::new(&[]), Settings { confirms: true, ..SETTINGS });
    served.set_mode(AccessMode::Bypass);
    ["A", "B"].iter().for_each(|name| drop(served.create(name)));
    let token =
        served.refuses(DELETE, json!({"name": "A"}), 200, "CONFIRMATION_REQUIRED")["details"]["_confirm"].take();
    served.refuses(DELETE, json!({"name": "B", "_confirm": token}), 200, "INVALID_TOKEN");
    assert_eq!(served.send(DELETE, json!({"_confirm": token, "name": "A"}), 200)["status"], "success");
    served.create("A");
    served.refuses(DELETE, json!({"name": "A", "_confirm": token}), 200, "INVALID_TOKEN");

    let batch = |token: &Json| {
        let delete = json!({"skill": "gameobject_delete", "args": {"name": "B", "_confirm": token}});
        served.post("/skills/batch?mode=transactional", json!({"steps": [{"skill": "gameobject_list"}, delete]}))
    };
    let token = batch(&Json::Null)["results"][1]["error"]["details"]["_confirm"].take();
    assert_eq!(served.rig.paths(), json!(["/B", "/A"]));
    assert_eq!((&batch(&token)["status"], served.rig.paths()), (&json!("completed"), json!(["/A"])));
}
