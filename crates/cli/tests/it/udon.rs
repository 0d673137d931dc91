//! `udon`, from each front end.

use std::fs;

use serde_json::{Value as Json, json};

use crate::harness::{Run, Scratch};
use crate::mcp::{exchange_with, request};

const LAMP: &str = "using UnityEngine;\nusing Tsukimi;\n\npublic partial class Lamp : TsukimiBehaviour\n{\n    \
    public GameObject bulb;\n    [UdonSynced] private bool on;\n\n    public override void Interact() { on = !on; }\n}\n";
const TESTS: &str = "public partial class Lamp\n{\n    [TsukimiTest] public void TurnsOn() { Interact(); Assert.IsTrue(on); }\n    \
    [UdonTest] public void Wrong() { Assert.AreEqual(99, 1); }\n}\n";
const CAREFUL: &str =
    "public class Careful : UdonSharp.UdonSharpBehaviour\n{\n    void Start() { try { } finally { } }\n}\n";

fn put(scratch: &Scratch, path: &str, text: &str) {
    let path = scratch.project.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn call(id: u32, name: &str, arguments: Json) -> String {
    request(id, "tools/call", json!({"name": name, "arguments": arguments}))
}

#[test]
fn the_commands_need_no_project() {
    let scratch = Scratch::empty();
    put(&scratch, "src/Lamp.cs", LAMP);
    put(&scratch, "src/Lamp.Tests.cs", TESTS);
    put(&scratch, "../Careful.cs", CAREFUL);
    let report = scratch.json(&["udon", "inspect", "src\\Lamp.cs", "--cost"], 0);
    assert!(report["facts"]["entries"] == json!(["Interact"]) && report["facts"]["heap"]["slots"].is_u64(), "{report}");
    let errors = scratch.run(&["udon", "inspect", "../Careful.cs"]).expect(1).stdout;
    assert!(errors.contains("../Careful.cs:3:") && errors.contains("void Start()"), "{errors}");

    let report = scratch.json(&["udon", "test", "src", "--junit", "out/tests.xml"], 1);
    assert_eq!([&report["passed"], &report["failed"]], [1, 1]);
    assert!(fs::read_to_string(scratch.project.join("out/tests.xml")).unwrap().contains("<failure"));
    scratch.run(&["udon", "test", "--junit", "src/Lamp.cs", "src"]).expect(2);
    assert_eq!(fs::read_to_string(scratch.project.join("src/Lamp.cs")).unwrap(), LAMP);
    scratch.run(&["udon", "test", "src", "--filter", "turnson"]).expect(0);
    scratch.run(&["udon", "test", "src", "--filter", "turnson", "-O0"]).expect(0);
    scratch.run(&["udon", "test", "src", "-O2"]).expect(2);

    scratch.run(&["udon", "build", "src", "../Careful.cs"]).expect(1);
    assert!(!scratch.project.join("Build").exists());
    let assembly = scratch.json(&["udon", "build", "src"], 0)["programs"][0]["assembly"].take();
    assert!(scratch.project.join("Build/Udon/Lamp.heap.json").is_file());
    assert!(scratch.run(&["udon", "decompile", assembly.as_str().unwrap()]).expect(0).stdout.contains("on = !on;"));
    assert_eq!(scratch.json(&["udon", "decompile", "Build"], 0)["warnings"], json!([]));

    for (words, part) in [(&["diagnostics"][..], "TUKI0101"), (&["spec", "builtins"], "UdonSynced"), (&["ping"], "ok")]
    {
        assert!(scratch.run(&[&["udon"], words].concat()).expect(0).stdout.contains(part), "{words:?}");
    }
    for words in [&["inspect"][..], &["inspect", "No.cs"], &["inspect", "src", "--externs", "src"], &["externs", "out"]]
    {
        assert!(scratch.json(&[&["udon"], words].concat(), 2)["error"]["next_step"].is_string(), "{words:?}");
    }
}

#[test]
fn only_a_plan_writes_among_assets_and_nothing_in_a_read_only_project() {
    let scratch = Scratch::coin_game();
    put(&scratch, "Assets/Lamp.cs", LAMP);
    put(&scratch, "Assets/Lamp.Tests.cs", TESTS);
    let (before, build) = (scratch.snapshot(), ["call", "udon", "build", r#"{"out": "Assets/Built"}"#]);
    assert_eq!(scratch.json(&["udon", "build", "--out", "Assets/Built"], 2)["error"]["code"], "forbidden");
    scratch.json(&build, 0);
    scratch.json(&["apply"], 0);
    assert!(scratch.project.join("Assets/Built/Lamp.uasm.meta").is_file());
    scratch.json(&["undo"], 0);

    scratch.json(&["mode", "read-only"], 0);
    for words in [&["udon", "build"][..], &["udon", "test", "--junit", "tests.xml"]] {
        assert_eq!(scratch.json(words, 2)["error"]["code"], "forbidden");
    }
    assert_eq!(scratch.json(&["udon", "test"], 1), scratch.json(&["udon", "test", "--last"], 1));
    scratch.json(&["udon", "test", "--from-editor", "--profile", "--explore", "2"], 1);
    let kept = scratch.json(&["udon", "test", "--last", "--top", "1"], 1);
    assert_eq!((&kept["origin"], kept["profile"]["lines"].as_array().unwrap().len()), (&json!("editor"), 1));
    assert!(scratch.snapshot() == before);
}

#[test]
fn the_tool_reads_with_no_project() {
    let scratch = Scratch::empty();
    put(&scratch, "Lamp.cs", LAMP);
    let calls = [
        call(1, "udon", json!({"op": "inspect", "args": {"paths": ["Lamp.cs"]}})),
        call(2, "udon", json!({"op": "inspect", "args": {"paths": [".."]}})),
        call(3, "udon", json!({"op": "build", "args": {"paths": ["Lamp.cs"], "out": "out"}})),
    ];
    let reply = exchange_with(&scratch, &["mcp"], "2025-11-25", &calls);
    let answer = |id| reply(id)["result"]["structuredContent"].take();
    assert_eq!(answer(1), scratch.json(&["udon", "inspect", "Lamp.cs"], 0));
    assert_eq!([&answer(2)["error"]["code"], &answer(3)["error"]["code"]], ["forbidden", "not_found"]);
    assert_eq!(scratch.snapshot().len(), 1);
}

#[test]
fn the_surface_has_tsukimicodes_tools() {
    let sources = json!([{"name": "Lamp.cs", "text": LAMP}, {"name": "Lamp.Tests.cs", "text": TESTS}]);
    let calls = [
        request(1, "tools/list", json!({})),
        call(2, "ping", json!({})),
        call(3, "inspect", json!({"source": CAREFUL, "file": "Careful.cs", "cost": true})),
        call(4, "test", json!({"sources": sources.to_string()})),
        call(5, "diagnostics", json!({})),
        call(6, "spec", json!({"topic": "api"})),
        call(7, "decompile", json!({"uasm": ".data_start\n.data_end\n.code_start\nPUSH\n.code_end"})),
    ];
    for scratch in [Scratch::empty(), Scratch::coin_game()] {
        let reply = exchange_with(&scratch, &["mcp", "--surface", "tsukimi"], "2025-11-25", &calls);
        let tools = reply(1)["result"]["tools"].take();
        let names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
        assert_eq!(names, ["ping", "inspect", "test", "diagnostics", "spec", "decompile"]);
        let text = |id| reply(id)["result"]["content"][0]["text"].as_str().unwrap().to_owned();
        let parsed = |id| serde_json::from_str::<Json>(&text(id)).unwrap();
        assert_eq!(text(2), "tsukimi-mcp ok (static-analysis MCP; liveness check)");
        assert_eq!(parsed(3)["diagnostics"][0]["location"]["file"], "Careful.cs");
        assert_eq!([&parsed(4)["origin"], &parsed(4)["cases"][1]["expected"]], ["mcp", "99"]);
        assert!(parsed(5).as_array().unwrap().iter().any(|rule| rule["code"] == "TUKI0102"));
        assert!(text(6).contains("Vector3"));
        assert!(reply(7)["result"]["isError"] == true && text(7).contains("Line 4 of"), "{}", text(7));
    }
}

#[test]
fn check_and_the_completion_check_report_only_errors_that_are_certain() {
    let scratch = Scratch::coin_game();
    let fire = |event| Run::of(&mut scratch.command(&["hook", event]), b"{}").expect(0).stdout;
    fire("start");
    let unknown = "public class Far : UdonSharp.UdonSharpBehaviour { public UnityEngine.Cloth cloth; }";
    put(&scratch, "Assets/Far.cs", unknown);
    let setter = "class Slow : UdonSharp.UdonSharpBehaviour { void Start() { UnityEngine.Time.fixedDeltaTime = 1; } \
        public override void OnImageLoadSuccess(VRC.SDK3.Image.IVRCImageDownload result) { } }";
    put(&scratch, "Assets/Slow.cs", setter);
    put(&scratch, "Assets/Lamp.cs", LAMP);
    let report = scratch.json(&["check", "--rule", "udon-error"], 0);
    assert_eq!((&report["total"], &report["not_checked"][0]["example"]), (&json!(0), &json!("Assets/Far.cs")));
    scratch.json(&["check", "--fix"], 0);
    scratch.json(&["apply"], 0);
    assert!(!fire("stop").contains("block"));

    put(&scratch, "Assets/Careful.cs", CAREFUL);
    let finding = &scratch.json(&["check", "--rule", "udon-error"], 1)["findings"][0];
    assert_eq!((&finding["file"], &finding["line"]), (&json!("Assets/Careful.cs"), &json!(3)));
    let answer = fire("stop");
    assert!(answer.contains("block") && answer.contains("udon-error"), "{answer}");

    // A checkout has the SDK's name and not its files.
    put(&scratch, "Packages/vpm-manifest.json", r#"{"locked": {"com.vrchat.worlds": {"version": "3.8.2"}}}"#);
    put(&scratch, "Assets/Desk.cs", "class Desk : Lamp { void Start() { try { } finally { } } }");
    let report = scratch.json(&["check", "--rule", "udon-error", "Assets/Desk.cs"], 1);
    assert_eq!(report["findings"][0]["file"], "Assets/Desk.cs");

    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/../udon-api/tests/fixtures/tables");
    let mut check = scratch.command(&["--json", "check", "--rule", "udon-error", "Assets/Far.cs"]);
    assert_eq!(
        Run::of(check.env("SCENEWRIGHT_EXTERNS", tables), b"").expect(1).json()["findings"][0]["file"],
        "Assets/Far.cs"
    );
}
