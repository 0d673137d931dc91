//! The REST interface's mount. The protocol has its tests in its own crate.

use serde_json::{Value as Json, json};

use super::{Answer, Served, serve};
use crate::harness::Scratch;

fn start(scratch: &Scratch, args: &[&str]) -> Served {
    let mut command = serve(scratch, &[&["--rest"], args].concat());
    Served::of(command.envs(["HOME", "USERPROFILE"].map(|name| (name, scratch.home()))))
}

#[track_caller]
fn expect_code(answer: Answer, status: u16, code: &str) {
    assert_eq!(answer.json(status)["errorCode"], code);
}

#[test]
fn rest_is_served_beside_mcp_and_listed_in_the_registry() {
    let scratch = Scratch::coin_game();
    let served = start(&scratch, &[]);
    let health = served.send("GET /health", &[], "").json(200);
    assert_eq!((&health["service"], &health["name"]), (&json!("UnitySkills"), &json!("scenewright")));
    let registry = std::fs::read(scratch.home().join(".unity_skills/registry.json")).unwrap();
    let registry: Json = serde_json::from_slice(&registry).unwrap();
    let entry = registry.as_object().unwrap().values().next().unwrap();
    assert_eq!((&entry["port"], &entry["id"]), (&served.ready["port"], &health["instanceId"]));

    let made = served.post("/skill/gameobject_create", &[], &json!({"name": "By REST"})).json(200);
    assert!(served.stateless("/mcp").sees("By REST"), "{made}");
    let tag = served.send("GET /skills?brief=1", &[], "").header("etag").unwrap().to_owned();
    assert_eq!(served.send("GET /skills?brief=1", &[("if-none-match", &tag)], "").status, 304);
    expect_code(served.send("GET /nothing", &[], ""), 404, "NOT_FOUND");
    assert_eq!(served.send("GET /panel/api/projects", &[], "").status, 401);
}

#[test]
fn rest_is_behind_the_guards() {
    const TOKEN: &str = "0123456789abcdefghij";
    let scratch = Scratch::coin_game();
    let (served, before) = (start(&scratch, &["--token", TOKEN]), scratch.snapshot());
    let bearer = format!("Bearer {TOKEN}");
    let create = |headers: &[(&str, &str)]| served.post("/skill/gameobject_create", headers, &json!({"name": "A"}));
    expect_code(create(&[]), 401, "UNKNOWN");
    assert_eq!(create(&[("authorization", &bearer), ("origin", "https://example.com")]).status, 403);
    assert_eq!(create(&[("authorization", &bearer), ("host", "example.com")]).status, 403);
    expect_code(create(&[("authorization", &bearer), ("content-length", "99000000")]), 413, "BODY_TOO_LARGE");
    assert!(scratch.snapshot() == before);
}
