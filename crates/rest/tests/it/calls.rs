use std::sync::atomic::Ordering;
use std::thread;

use scenewright_rest::{Request, Settings};
use serde_json::json;

use crate::rig::*;
use crate::skills::{await_arrivals, open};

const CREATE: &str = "POST /skill/gameobject_create";

#[test]
fn a_write_is_a_plan_that_is_logged_and_can_be_undone() {
    let served = Served::new();
    let before = served.files();
    let reply = served.send("POST /Skill/GameObject_Create/", "\u{feff}{\"NAME\": \"狐\", \"x\": \"2\"}\r\n", 200);
    assert_holds(&reply, json!({"status": "success", "result": {"name": "狐"}}));
    let plan = &reply["result"]["planId"];
    let audit = served.get("/permission/audit?limit=1");
    let entry =
        json!({"skill": "gameobject_create", "status": "done", "plan_id": plan, "name": "tester", "transport": "rest"});
    assert_holds(&audit, json!({"count": 1, "entries": [entry]}));
    assert_eq!(served.rig.values("/狐", "Transform")["m_LocalPosition"]["x"].as_f64(), Some(2.0));
    served.rig.session.undo(plan.as_str(), false).unwrap();
    assert!(served.files() == before);
}

#[test]
fn bad_input_gets_its_code_and_changes_nothing() {
    let served = Served::new();
    let (deep, large) = ("{\"name\":".repeat(5_000), json!({"name": "a".repeat(10 << 20)}).to_string());
    for (line, body, status, code) in [
        (CREATE, "{\"name\":", 200, "INVALID_JSON"),
        (CREATE, "[]", 200, "INVALID_JSON"),
        (CREATE, r#"{"name": "A", "name": "B"}"#, 200, "INVALID_JSON"),
        (CREATE, r#"{"name": {"a": 1, "\u0061": 2}}"#, 200, "INVALID_JSON"),
        (CREATE, &deep, 200, "INVALID_JSON"),
        (CREATE, &large, 413, "BODY_TOO_LARGE"),
        (CREATE, r#"{"name": "A", "Name": "B"}"#, 200, "UNKNOWN_PARAM"),
        (CREATE, r#"{"x": "far", "size": 1}"#, 200, "UNKNOWN_PARAM"),
        (CREATE, r#"{"x": "far"}"#, 200, "MISSING_PARAM"),
        (CREATE, r#"{"name": "A", "x": "far"}"#, 200, "TYPE_MISMATCH"),
        (CREATE, r#"{"name": "A", "verbose": []}"#, 200, "TYPE_MISMATCH"),
        (CREATE, r#"{"name": "A", "parentInstanceId": 5}"#, 200, "SEMANTIC_INVALID"),
        ("POST /skill/gameobject_craete", "", 200, "SKILL_NOT_FOUND"),
        ("POST /skill/debug_panic", "", 200, "INTERNAL"),
        ("POST /skill/debug_busy", "", 503, "COMPILING"),
        ("POST /skill/console_clear", "", 200, "SKILL_ERROR"),
        ("POST /skill/", "", 400, "INVALID_SKILL_NAME"),
        ("POST /skill/..%2Fhealth", "", 400, "INVALID_SKILL_NAME"),
        ("GET /skill/gameobject_list", "", 404, "NOT_FOUND"),
        ("GET /jobs/none", "", 404, "NOT_FOUND"),
        ("GET /jobs?limit=many", "", 400, "TYPE_MISMATCH"),
        ("GET /skills/recommend", "", 400, "MISSING_PARAM"),
    ] {
        served.refuses(line, body, status, code);
    }
    for query in
        ["mode=dry_run", "mode=", "dryRun=1", "diff=yes", "dry_run=true", "mode=transactional", "mode=plan&mode=plan"]
    {
        served.refuses(&format!("{CREATE}?{query}"), json!({"name": "A"}), 400, "INVALID_MODE");
    }
    let unknown = served.post("/skill/gameobject_create", json!({"nmae": "A"}));
    assert_holds(&unknown["details"], json!({"unknownParams": [{"parameter": "nmae", "suggestions": ["name"]}]}));
    assert_eq!(unknown["suggestedFixes"][0]["args"], json!({"name": "A"}));
    assert_eq!(served.post("/skill/gameobject_craete", json!({}))["relatedSkills"][0], "gameobject_create");
}

#[test]
fn no_mangled_body_crashes_the_server() {
    let (served, mut random) = (Served::new(), fastrand::Rng::with_seed(10));
    let args = json!({"instanceId": {"$ref": "$0['a'].b[1]"}, "newName": {"$param": "n", "default": "é"}});
    let whole =
        json!({"steps": [{"skill": "none"}, {"skill": "gameobject_rename", "args": args}], "continueOnError": true});
    for round in 0..400 {
        let mut request =
            request(if round % 2 == 0 { "POST /skills/batch" } else { "POST /skills/batch?dryRun=true" }, &whole);
        let place = random.usize(..request.body.len());
        request.body[place] = *random.choice(b"$[].'\"0{}\xC3x").unwrap();
        let response = served.server.answer(&request);
        assert!(
            matches!(response.status, 200 | 400) && json_of(&response)["status"] != "completed",
            "{}",
            response.body
        );
    }
}

#[test]
fn a_dry_run_and_a_plan_say_what_would_happen() {
    let served = Served::new();
    served.create("Old");
    let before = served.files();
    let good = served.post("/skill/gameobject_create?dryRun=true", json!({"name": "A"}));
    assert_holds(&good, json!({"status": "dryRun", "valid": true, "changes": {"modify": [{"target": SCENE}]}}));
    assert_eq!(column(&good["parameters"], "provided"), json!([true, false, false]));

    let bad = served.post("/skill/gameobject_create?mode=dryRun", json!({"nam": "A", "x": true}));
    let faults = json!({
        "missingParams": ["name"], "unknownParams": [{"suggestions": ["name"]}], "typeErrors": [{"expectedType": "number"}],
    });
    assert_holds(&bad, json!({"valid": false, "validation": faults}));
    let absent = served.post("/skill/gameobject_delete?mode=plan", json!({"name": "Nobody"}));
    assert_holds(&absent, json!({"valid": false, "validation": {"semanticErrors": [{"code": "not_found"}]}}));
    let risky = served.post("/skill/gameobject_delete?mode=plan", json!({"name": "Old"}));
    let plan = json!({"risky": true, "needsApproval": true});
    assert_holds(
        &risky,
        json!({"status": "plan", "planLevel": "semantic", "summary": {"canExecute": true}, "plan": plan}),
    );
    assert!(served.files() == before && served.person.waiting().unwrap().is_empty());
}

#[test]
fn a_diff_names_objects_and_values() {
    let served = Served::new();
    let made = served.post("/skill/gameobject_create?diff=1", json!({"name": "A"}));
    assert_holds(&made["sceneDiff"], json!({"added": [{"name": "A", "type": "GameObject"}], "removed": []}));
    let args = json!({"instanceId": made["result"]["instanceId"], "newName": "B"});
    let diff = served.post("/skill/gameobject_rename?diff=true", args)["sceneDiff"].take();
    assert_holds(&diff, json!({"changed": [{"changes": [{"before": "A", "after": "B"}]}], "added": []}));
    assert!(served.post("/skill/gameobject_list?diff=1", json!({}))["sceneDiff"]["note"].is_string());
}

#[test]
fn calls_at_once_all_land_and_a_long_list_is_cut_unless_verbose() {
    let served = Served::new();
    let (server, create) = (&served.server, || request(CREATE, json!({"name": "Twin"})));
    thread::scope(|scope| (0..11).for_each(|_| drop(scope.spawn(|| server.answer(&create())))));
    assert_eq!(served.post("/skill/gameobject_list", json!({}))["result"], json!(vec!["Twin"; 11]));
    let short = served.post("/skill/gameobject_list", json!({"verbose": false}));
    assert_holds(
        &short["result"],
        json!({"isTruncated": true, "totalCount": 11, "showing": 5, "items": vec!["Twin"; 5]}),
    );
}

#[test]
fn an_idempotency_key_runs_a_call_once() {
    let served = Served::new();
    let keyed = |name| Request { idempotency_key: Some("one".into()), ..request(CREATE, json!({"name": name})) };
    let [first, again, other] = ["A", "A", "B"].map(|name| served.server.answer(&keyed(name)));
    assert_eq!((&first.body, header(&again, "idempotent-replayed"), other.status), (&again.body, Some("true"), 400));
    assert_eq!(served.rig.paths(), json!(["/A"]));
}

#[test]
fn a_resend_joins_the_call_whose_client_hung_up() {
    let served = Served::new();
    let (server, wait) = (&served.server, || request("POST /skill/debug_wait", json!({"latch": "resend"})));
    let run = |request: &Request| json_of(&server.answer(request))["result"]["run"].take();
    let first = wait();
    thread::scope(|scope| {
        scope.spawn(|| run(&first));
        await_arrivals("resend", 1);
        first.is_abandoned.store(true, Ordering::Relaxed);
        let resent = scope.spawn(|| run(&wait()));
        while served.get("/health")["queuedRequests"] != 2 {
            thread::yield_now();
        }
        open("resend");
        assert_eq!(resent.join().unwrap(), 1);
    });
    assert_eq!(run(&wait()), 2, "a call after the answered one is a new call");
}

#[test]
fn a_job_reports_its_progress_and_its_end() {
    let served = Served::new();
    let id = served.post("/skill/debug_wait", json!({"latch": "job", "job": true}))["result"]["jobId"].take();
    let path = format!("/jobs/{}", id.as_str().unwrap());
    await_arrivals("job", 1);
    assert_holds(&served.get(&path), json!({"status": "running", "terminal": false, "currentStage": "Half way"}));
    open("job");
    let events = served.get("/events?since=0&types=job_completed");
    assert_holds(&events, json!({"events": [{"seq": 1, "payload": {"jobId": id}}], "cursor": 1, "timedOut": false}));
    assert_holds(&served.get(&path), json!({"status": "completed", "terminal": true, "resultData": {"run": 1}}));
    let progress = served.get(&format!("{path}/progress?offset=1"));
    assert_holds(&progress, json!({"totalCount": 3, "events": [{"progress": 49}, {"progress": 100}]}));
    assert_holds(
        &served.get(&format!("{path}/logs?limit=1")),
        json!({"totalCount": 3, "logs": [{"message": "Completed"}]}),
    );
    assert_holds(&served.get("/jobs"), json!({"count": 1, "jobs": [{"kind": "wait"}]}));
    assert_holds(&served.get("/events?since=1&timeout=0"), json!({"events": [], "timedOut": true, "dropped": false}));
    assert_holds(&served.get("/events?since=900"), json!({"events": [{"seq": 1}], "dropped": true}));
}

#[test]
fn analytics_count_calls_and_outlive_the_server() {
    let served = Served::new();
    served.create("A");
    served.post("/skill/gameobject_create", json!({}));
    served.post("/skill/gameobject_list?mode=dryRun", json!({}));
    let analytics = Served::with(served.rig, SETTINGS).get("/analytics?window=1h");
    assert_holds(
        &analytics,
        json!({
            "summary": {"totalCalls": 3, "errorCalls": 1, "uniqueSkills": 2}, "byMode": {"execute": 2, "dryRun": 1},
            "topSkills": [{"skill": "gameobject_create", "calls": 2, "errorRate": 0.5}, {"calls": 1}],
            "errorCodes": [{"code": "MISSING_PARAM", "count": 1}], "byAgent": [{"agent": "tester", "calls": 3}],
        }),
    );
}

#[test]
fn a_flood_and_a_stopping_server_are_refused() {
    let served = Served::with(Rig::new(&[]), Settings { rate: 1, ..SETTINGS });
    let refused =
        (0..1_000).map(|_| served.server.answer(&request("GET /health", ""))).find(|it| it.status != 200).unwrap();
    assert_eq!((refused.status, header(&refused, "retry-after")), (429, Some("1")));
    assert_eq!(json_of(&refused)["errorCode"], "RATE_LIMIT");
    served.server.stop();
    served.refuses(CREATE, json!({"name": "A"}), 503, "SERVER_STOPPED");
}

#[test]
fn a_full_queue_is_refused() {
    let served = Served::new();
    let (server, wait) = (&served.server, request("POST /skill/debug_wait", json!({"latch": "full"})));
    thread::scope(|scope| {
        (0..200).for_each(|_| drop(scope.spawn(|| server.answer(&wait))));
        while served.get("/health")["queuedRequests"] != 200 {
            thread::yield_now();
        }
        let refused = server.answer(&request(CREATE, json!({"name": "A"})));
        open("full");
        assert_eq!((refused.status, &json_of(&refused)["errorCode"]), (503, &json!("QUEUE_FULL")));
    });
}
