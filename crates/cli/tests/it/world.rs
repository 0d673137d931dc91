//! From a world's script to the SDK's program, through the real sources of the package and a stand-in for the SDK.

use std::fs;
use std::path::{Path, PathBuf};

use scenewright_stand_in::{Program, package_folder};
use serde_json::json;

use crate::harness::{Run, Scratch};

const KINDS: &str = r#"using UnityEngine;
[UdonSharp.UdonBehaviourSyncMode(UdonSharp.BehaviourSyncMode.Manual)]
public class Kinds : Tsukimi.TsukimiBehaviour
{
    public float speed = 1.5f, zero = -0f; public long big = long.MinValue; public char key = 'é'; public bool on = true;
    public string text = "a\"\n"; public decimal price = 1.50m; public Space space = Space.Self; public int unset;
    public Vector3[] path = { new Vector3(1, 2, 3) };
    [VRC.SDK3.UdonNetworkCalling.NetworkCallable(7)] public void Add(int points) { unset += points; }
    [UdonTest] public void IsSlow() { Assert.AreEqual(1.5f, speed); }
}
"#;

fn example() -> PathBuf {
    package_folder().with_file_name("examples").join("world")
}

fn world() -> Scratch {
    let scratch = Scratch::coin_game();
    scratch.run(&["setup", "--unity-package", "--yes"]).expect(0);
    scratch
}

/// What the editor prints for these orders, with that program asset.
fn in_editor(scratch: &Scratch, asset: &str, orders: &[&str]) -> Vec<String> {
    let args = json!({"asset": asset, "limit": 100}).to_string();
    let stored = scratch.home().join("asset.json");
    fs::write(&stored, scratch.json(&["call", "unity_asset", "values", &args], 0)["values"].to_string()).unwrap();
    let mut editor = Program::for_worlds(example()).command(&scratch.home());
    let editor = editor.current_dir(&scratch.project).arg(stored).args(orders).stdin(std::process::Stdio::null());
    let output = editor.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

fn put_script(scratch: &Scratch, path: &str, text: &str) {
    let args = json!({"path": path, "text": text}).to_string();
    scratch.json(&["call", "unity_script", "create", &args], 0);
    scratch.json(&["apply", "--yes"], 0);
}

fn kinds() -> Scratch {
    let scratch = world();
    put_script(&scratch, "Assets/Kinds.cs", KINDS);
    let steps = json!({"steps": [
        {"tool": "unity_scene", "op": "create", "args": {"file": "Assets/World.unity"}},
        {"tool": "unity_object", "op": "create", "args": {"file": "Assets/World.unity", "name": "It"}},
        {"tool": "udon", "op": "attach", "args": {"script": "Assets/Kinds.cs", "file": "Assets/World.unity", "object": "/It"}},
    ]});
    Run::of(&mut scratch.command(&["plan", "-"]), steps.to_string().as_bytes()).expect(0);
    scratch.json(&["apply"], 0);
    scratch
}

#[test]
fn the_manuals_door_goes_from_source_through_its_test_onto_an_object() {
    let scratch = world();
    for name in ["Door.cs", "Door.Tests.cs"] {
        put_script(&scratch, &format!("Assets/Door/{name}"), &fs::read_to_string(example().join(name)).unwrap());
    }
    assert_eq!(scratch.json(&["udon", "test", "Assets/Door"], 0)["passed"], 1);
    let before = scratch.snapshot();
    scratch.json(&["plan", example().join("door.json").to_str().unwrap()], 0);
    scratch.json(&["apply", "--yes"], 0);
    let attached =
        &scratch.json(&["call", "udon", "attached", r#"{"file": "Assets/World.unity"}"#], 0)["behaviours"][0];
    assert_eq!(
        (&attached["sync"], &attached["values"]),
        (&json!("Manual"), &json!({"leaf": {"object": "/Door/Leaf"}}))
    );
    let printed = in_editor(&scratch, "Assets/Door/Door.Udon.asset", &["load", "slots|__refl_typename", "scene"]);
    assert_eq!(printed, ["__refl_typename = String Door", "scene: Manual, set, text"]);
    scratch.json(&["undo", "--yes"], 0);
    assert!(scratch.snapshot() == before);
}

#[test]
fn the_program_has_its_values_follows_its_source_and_stops_an_upload_when_it_cannot() {
    let orders = [
        "load",
        "slots|speed|zero|big|key|on|price|space|path",
        "default|unset",
        "default|path",
        "calls",
        "edit|1.5f,|2.5f,",
        "reload",
        "slots|speed",
        "edit|2.5f,|3.5f,",
        "play",
        "slots|speed",
        "upload",
        "theirs|speed",
        "label",
        "upload",
        "theirs|speed",
        "edit|3.5f,|nothing,",
        "upload",
        "slots|speed",
    ];
    let printed = in_editor(&kinds(), "Assets/Kinds.Udon.asset", &orders);
    let expected = [
        "speed = Single 1.5; zero = Single -0; big = Int64 -9223372036854775808; key = Char é; on = Boolean True; \
         price = Decimal 1.50; space = Space Self; path = [Vector3 (1, 2, 3)]",
        "default: Int32 0",
        "default: [Vector3 (1, 2, 3)]",
        "Add(Int32 __0_points__param) 7 a second",
        "speed = Single 2.5",
        "speed = Single 3.5",
        "upload: True",
        "theirs: untouched",
        "upload: True",
        "theirs: Single 3.5",
    ];
    assert_eq!(printed[..expected.len()], expected);
    assert!(printed[expected.len()].starts_with("error: Assets/Kinds.cs(5,26): error "), "{printed:#?}");
    assert_eq!(printed[printed.len() - 2..], ["upload: False", "speed = Single 3.5"]);
}

#[test]
fn the_window_runs_the_tests_and_exports_tables_that_the_compiler_reads() {
    let scratch = kinds();
    let orders = ["press|", "edit|= 1.5f|= 2.5f", "press|Run the tests", "press|Export the API tables..."];
    let printed = in_editor(&scratch, "Assets/Kinds.Udon.asset", &orders);
    assert!(printed[0].starts_with("window: No test results are kept"), "{printed:#?}");
    assert!(printed[1].starts_with("window: 0 passed, 1 failed, 0 could not run (editor, "), "{printed:#?}");
    assert!(printed[2].contains("IsSlow") && printed[2].contains("Expected 1.5, and got 2.5"), "{printed:#?}");
    assert_eq!(scratch.json(&["udon", "test", "--last"], 1)["origin"], "editor");

    let source = "public class Top : UdonSharp.UdonSharpBehaviour { public UnityEngine.Transform it; public long[] seen; int turns;
        public void OnSpun(UnityEngine.Transform by) { seen = it.Spin(UnityEngine.Space.Self, ref turns); } }";
    let file = Path::new(&scratch.home()).join("Top.cs");
    fs::write(&file, source).unwrap();
    let inspected = scratch.json(&["udon", "inspect", "--externs", "Tables", file.to_str().unwrap()], 0);
    assert!(inspected.to_string().contains("_onSpun"), "{inspected}");
}

#[test]
fn unity_is_given_every_call_that_a_test_can_make() {
    let declared = fs::read_to_string(package_folder().join("Udon/Runtime/TsukimiBehaviour.cs")).unwrap();
    let builtins = Scratch::empty().json(&["udon", "spec", "builtins"], 0);
    let (_, for_tests) = builtins["text"].as_str().unwrap().split_once("namespace Scenewright").unwrap();
    let calls: Vec<_> =
        for_tests.lines().filter_map(|line| line.trim().strip_prefix("public static extern ")).collect();
    let absent: Vec<_> = calls.iter().filter(|call| !declared.contains(call.trim_end_matches(';'))).collect();
    assert!(calls.len() > 10 && absent.is_empty(), "{absent:#?}");
}
