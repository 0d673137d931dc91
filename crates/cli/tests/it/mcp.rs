//! The wire itself, where the official client never goes: old protocols, broken lines, an early end.

use serde_json::{Value as Json, json};

use crate::harness::{Run, SCENE, Scratch};

pub fn request(id: u32, method: &str, params: Json) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
}

fn hierarchy(id: u32) -> String {
    request(id, "tools/call", json!({"name": "unity_scene", "arguments": {"op": "hierarchy", "args": {"file": SCENE}}}))
}

/// Sends the handshake and the lines, closes stdin at once, and gives the replies by id.
pub fn exchange(scratch: &Scratch, version: &str, lines: &[String]) -> impl Fn(u32) -> Json + use<> {
    exchange_with(scratch, &["mcp"], version, lines)
}

pub fn exchange_with(
    scratch: &Scratch,
    command: &[&str],
    version: &str,
    lines: &[String],
) -> impl Fn(u32) -> Json + use<> {
    let hello = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string();
    let input = [&[request(0, "initialize", hello), ready], lines].concat().join("\r\n") + "\r\n";
    let run = Run::of(&mut scratch.command(command), input.as_bytes()).expect(0);
    let replies: Vec<Json> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    move |id| replies.iter().find(|reply| reply["id"] == id).unwrap_or_else(|| panic!("{id}: {replies:?}")).clone()
}

#[test]
fn every_protocol_with_a_handshake_is_spoken() {
    let scratch = Scratch::coin_game();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let reply = exchange(&scratch, version, &[hierarchy(1)]);
        assert_eq!(reply(0)["result"]["protocolVersion"], version);
        let answer: Json = serde_json::from_str(reply(1)["result"]["content"][0]["text"].as_str().unwrap()).unwrap();
        assert_eq!(answer["total"], 14);
    }
}

#[test]
fn a_broken_or_oversized_line_does_not_end_the_server() {
    let oversized = request(2, "tools/call", json!({"name": "x".repeat(16 << 20)}));
    let lines = ["{not json".into(), "[".repeat(5000), request(1, "no/such", json!({})), oversized, hierarchy(3)];
    let reply = exchange(&Scratch::coin_game(), "2025-11-25", &lines);
    assert!(reply(1)["error"].is_object() && reply(2)["error"].is_object());
    assert_eq!(reply(3)["result"]["structuredContent"]["total"], 14);
}

#[test]
fn a_client_that_leaves_at_once_is_no_error() {
    assert_eq!(Scratch::empty().run(&["mcp"]).expect(0).stdout, "");
}
