//! Revisions, sessions, batches and the older pair of routes.

use serde_json::{Value as Json, json};

use super::*;
use crate::harness::Run;

/// A plan and its apply, which depend on their order, among a notification and a broken message.
fn batch(name: &str) -> Json {
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    json!([tool_call(1, "unity_object", create(name)), notification, 7, tool_call(2, "apply_plan", json!({}))])
}

#[track_caller]
fn expect_batch_reply(reply: &Json) {
    let ids: Vec<_> = reply.as_array().unwrap().iter().map(|reply| reply["id"].as_u64()).collect();
    assert_eq!((ids, &reply[1]["error"]["code"]), (vec![Some(1), None, Some(2)], &json!(-32600)), "{reply}");
    assert_eq!(content(&reply[2])["status"], "done");
}

#[test]
fn every_revision_is_served_and_a_session_ends() {
    let scratch = Scratch::coin_game();
    let served = Served::start(&scratch, &[]);
    assert_eq!(served.ready["url"], format!("http://{}/mcp", served.address));
    let health = served.send("GET /health", &[], "").json(200);
    let versions: Vec<_> = health["protocol_versions"].as_array().unwrap().iter().filter_map(Json::as_str).collect();
    assert_eq!(versions, ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", STATELESS]);
    for version in &versions[..4] {
        let answer = served.post("/mcp", &[], &hello(version));
        let session = answer.header("mcp-session-id").unwrap().to_owned();
        assert_eq!(answer.json(200)["result"]["protocolVersion"], *version);
        let headers = [("mcp-session-id", &*session), ("mcp-protocol-version", version)];
        let read = served.post("/mcp", &headers, &tool_call(1, "unity_scene", hierarchy()));
        assert_eq!(content(&read.json(200))["total"], 14);
        served.post("/mcp", &[headers[0], ("mcp-protocol-version", "1999")], &ping(2)).expect_refusal(400, STATELESS);
        assert_eq!(served.send("DELETE /mcp", &headers, "").status, 200);
        served.post("/mcp", &headers, &ping(3)).expect_refusal(404, "Start a new one");
    }
    assert!(served.stateless("/mcp").sees("Ground"));
}

#[test]
fn a_plain_caller_needs_no_handshake_and_gets_the_form_it_asks_for() {
    let scratch = Scratch::coin_game();
    let served = Served::start(&scratch, &[]);
    let mut brief = hello("2025-03-26");
    brief["params"].as_object_mut().unwrap().remove("capabilities");
    assert_eq!(served.post("/mcp", &[], &brief).json(200)["result"]["protocolVersion"], "2025-03-26");
    let mut read = tool_call(1, "unity_object", create("Box"));
    read["params"]["_meta"] = json!({"progressToken": 1});
    assert_eq!(content(&served.post("/mcp", &[("accept", "*/*")], &read).json(200))["risk"], "edit");
    assert_eq!(served.post("/mcp", &[("accept", "text/event-stream")], &ping(4)).message()["id"], 4);
    assert_eq!(served.send("POST /mcp", &[], &format!("\u{feff}{}\r\n", ping(5))).json(200)["id"], 5);
    served.post("/mcp", &[("accept", "text/html")], &ping(1)).expect_refusal(406, "Accept");
    served.post("/mcp", &[("content-type", "text/plain")], &ping(1)).expect_refusal(415, "Content-Type");
    assert_eq!(served.send("POST /mcp", &[], "{not json").json(400)["error"]["code"], -32700);
    assert_eq!(served.post("/mcp", &[], &json!({"id": 6})).json(400)["error"]["code"], -32600);
}

#[test]
fn a_batch_runs_in_order_on_every_transport() {
    let scratch = Scratch::coin_game();
    let served = Served::start(&scratch, &[]);
    let session = served.in_session("/mcp").session.unwrap();
    let in_session = [("mcp-session-id", &*session)];
    expect_batch_reply(&served.post("/mcp", &in_session, &batch("Session")).json(200));
    expect_batch_reply(&served.post("/mcp?client=curl", &[], &batch("Sessionless")).json(200));

    let mut stream = served.send("GET /sse", &[], "");
    let endpoint = stream.event();
    assert_eq!(served.post(&endpoint, &[], &hello("2024-11-05")).status, 202);
    assert_eq!(stream.message()["result"]["protocolVersion"], "2024-11-05");
    assert_eq!(served.post(&endpoint, &[], &batch("Stream")).status, 202);
    expect_batch_reply(&stream.message());
    served.post("/message?sessionId=0", &[], &ping(1)).expect_refusal(404, "Start a new one");

    let lines = format!("{}\n{}\n", hello("2025-03-26"), batch("Stdio"));
    let printed = Run::of(&mut scratch.command(&["mcp"]), lines.as_bytes()).expect(0).stdout;
    expect_batch_reply(&serde_json::from_str(printed.lines().nth(1).unwrap()).unwrap());

    let client = served.stateless("/mcp");
    assert!(["Session", "Sessionless", "Stream", "Stdio"].iter().all(|name| client.sees(name)));
    for headers in [&in_session[..], &[]] {
        assert_eq!(served.post("/mcp", headers, &json!([batch("")[1]])).status, 202);
        served.post("/mcp", headers, &json!([])).expect_refusal(400, "1 to 100");
        served.post("/mcp", headers, &(0..101).map(ping).collect()).expect_refusal(400, "1 to 100");
    }
    served.post("/mcp", &[("mcp-protocol-version", STATELESS)], &json!([ping(1)])).expect_refusal(400, "no batches");
}

#[test]
fn a_taken_port_is_named() {
    let scratch = Scratch::empty();
    let served = Served::start(&scratch, &[]);
    assert!(served.ready["warnings"][0].as_str().unwrap().contains("no Unity project"));
    let port = served.ready["port"].to_string();
    let error = &scratch.json(&["serve", "--port", &port], 2)["error"];
    assert!(error["message"].as_str().unwrap().contains(&format!("Port {port} on 127.0.0.1 is already in use")));
    assert!(error["next_step"].as_str().unwrap().contains("--port 0"));
}

#[cfg(unix)]
#[test]
fn a_stop_lets_an_apply_finish_and_withdraws_a_question() {
    let scratch = Scratch::coin_game();
    let mut served = Served::start(&scratch, &[]);
    let (mut idle, mut stream) = (served.connect(b""), served.send("GET /sse", &[], ""));
    let client = served.stateless("/mcp");
    let plan = client.plan("Last");
    let mut asking = hello("2025-11-25");
    asking["params"]["capabilities"] = json!({"elicitation": {}});
    let session = served.post("/mcp", &[], &asking).header("mcp-session-id").unwrap().to_owned();
    let headers = [("mcp-session-id", &*session), ("accept", "application/json, text/event-stream")];
    let delete = json!({"op": "delete", "args": {"file": SCENE, "object": "/Ground"}});
    served.post("/mcp", &headers, &tool_call(1, "unity_object", delete)).json(200);
    let mut asked = served.post("/mcp", &headers, &tool_call(2, "apply_plan", json!({})));
    assert_eq!(asked.message()["method"], "elicitation/create");

    let held = limits::HeldProject::new(&scratch);
    let applying = client.begin("apply_plan", plan);
    held.wait_for_a_writer();

    assert!(Command::new("kill").arg(served.child.id().to_string()).status().unwrap().success());
    assert_eq!(idle.read(&mut [0]).unwrap(), 0);
    drop(held);
    assert_eq!(content(&Answer::on(applying).json(200))["status"], "done");
    assert_eq!(asked.message()["method"], "notifications/cancelled");
    assert_eq!(content(&asked.message())["error"]["code"], "needs_approval");
    stream.body.read_to_end(&mut Vec::new()).unwrap();
    assert!(served.child.wait().unwrap().success());
    assert_eq!(scratch.json(&["tree", SCENE], 0)["total"], 15);
}

#[test]
fn the_wrong_method_is_told_the_right_one() {
    let scratch = Scratch::coin_game();
    let served = Served::start(&scratch, &[]);
    for (line, allowed) in [("GET /mcp", "POST"), ("POST /sse", "GET")] {
        let answer = served.send(line, &[], "");
        assert!(answer.header("allow").unwrap().contains(allowed));
        answer.expect_refusal(405, "POSTs to /mcp");
    }
}
