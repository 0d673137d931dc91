//! The real sources of the package's editor half, in the stand-in editor, against the real binary.

mod doctor;
mod window;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use scenewright_mock_editor::{MockEditor, Options};
use scenewright_stand_in::Editor;
use serde_json::{Value as Json, json};

use crate::harness::{Run, Scratch};

const MAIN: &str = "Assets/Main.unity";
const TOOLS: &str = r#"static class Tools
{
    static int runs;

    [Scenewright.ScenewrightTool(ReadOnly = true)]
    static int Runs() => runs;

    [Scenewright.ScenewrightTool]
    static void Bake() => UnityEngine.Debug.LogError("baked " + ++runs);
}
"#;

/// The demo's settings and packages, with one small scene and no scripts.
fn project(has_package: bool) -> Scratch {
    static FILES: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
        let made = make_project();
        let inside = |(path, bytes): (PathBuf, _)| (path.strip_prefix(&made.project).unwrap().to_owned(), bytes);
        made.snapshot().into_iter().map(inside).collect()
    });
    let scratch = Scratch::empty();
    for (path, bytes) in
        FILES.iter().filter(|(path, _)| has_package || !path.starts_with("Packages/com.scenewright.link"))
    {
        let path = scratch.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
    }
    scratch
}

fn make_project() -> Scratch {
    let scratch = Scratch::coin_game();
    fs::remove_dir_all(scratch.project.join("Assets")).unwrap();
    fs::create_dir(scratch.project.join("Assets")).unwrap();
    let steps = vec![
        step("unity_scene", "create", json!({"file": MAIN})),
        step("unity_object", "create", json!({"file": MAIN, "name": "Player"})),
        step("unity_packages", "add", json!({"name": "com.unity.inputsystem", "version": "1.11.2"})),
        step("unity_packages", "install_scenewright", json!({})),
    ];
    apply(&scratch, steps, 0);
    scratch
}

/// A loaded machine may take longer to load the package than a command waits for it.
fn open(scratch: &Scratch) -> Editor {
    let editor = Editor::start(&scratch.project, &scratch.home(), MAIN);
    wait_until_ready(scratch);
    editor
}

fn wait_until_ready(scratch: &Scratch) {
    assert!((0..60).any(|_| read(scratch, "unity_editor", "state", json!({}))["ready"] == true), "it never answered");
}

fn step(tool: &str, op: &str, args: Json) -> Json {
    json!({"tool": tool, "op": op, "args": args})
}

/// On a loaded machine a healthy editor can look blocked. Nothing has run then, so it is asked again.
#[track_caller]
fn reply(scratch: &Scratch, args: &[&str], input: &str, status: i32) -> Json {
    let run = || Run::of(&mut scratch.command(&[&["--json"], args].concat()), input.as_bytes());
    let is_busy = |run: &Run| run.status == 2 && run.stdout.contains(r#""code":"editor_busy""#);
    let run = (0..30).map(|_| run()).find(|run| !is_busy(run)).expect("the editor stays busy");
    serde_json::from_str(&run.expect(status).stdout).unwrap()
}

#[track_caller]
fn read(scratch: &Scratch, tool: &str, op: &str, args: Json) -> Json {
    reply(scratch, &["call", tool, op, &args.to_string()], "", 0)
}

#[track_caller]
fn apply(scratch: &Scratch, steps: Vec<Json>, status: i32) -> Json {
    reply(scratch, &["plan", "-"], &json!({"steps": steps}).to_string(), 0);
    reply(scratch, &["apply", "--yes"], "", status)
}

fn count(editor: &Editor, text: &str) -> usize {
    editor.log().iter().filter(|line| line.contains(text)).count()
}

#[track_caller]
fn expect_no_harm(editor: &Editor) {
    assert_eq!([count(editor, "Harm:"), count(editor, "Exception")], [0, 0], "{:#?}", editor.log());
}

#[test]
fn our_package_alone_edits_compiles_and_plays_through_reloads() {
    let scratch = project(true);
    let editor = open(&scratch);
    assert_eq!(read(&scratch, "unity_editor", "editors", json!({}))["editors"][0]["transport"], "package");
    let refused = reply(&scratch, &["call", "unity_object", "create", r#"{"name": "A", "live": true}"#], "", 2);
    assert!(refused["error"]["message"].as_str().unwrap().contains("This needs MCP for Unity"), "{refused}");

    editor.order(&["add", "Unsaved"]);
    let plan = read(&scratch, "unity_object", "create", json!({"name": "Crate"}));
    assert!(plan["text"].as_str().unwrap().contains("It saves the unsaved changes in Assets/Main.unity"), "{plan}");
    let outcome = apply(
        &scratch,
        vec![
            step("unity_object", "create", json!({"name": "Crate"})),
            step("unity_script", "create", json!({"path": "Assets/Editor/Tools.cs", "text": TOOLS})),
            step("unity_editor", "play", json!({"stop": true})),
        ],
        0,
    );
    assert_eq!((&outcome["compile_level"], count(&editor, "@loaded")), (&json!("editor"), 3), "{outcome}");
    let objects = read(&scratch, "unity_scene", "hierarchy", json!({}))["objects"].take();
    assert_eq!(
        objects.as_array().unwrap().iter().map(|it| &it["name"]).collect::<Vec<_>>(),
        ["Player", "Unsaved", "Crate"]
    );

    let events = read(&scratch, "unity_editor", "events", json!({}));
    let names: Vec<_> = events["events"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    let mut later = names.iter();
    let expected =
        ["scene_saved", "scene_closed", "compile_started", "compiled", "reloaded", "scene_opened", "play_mode"];
    assert!(expected.iter().all(|name| later.any(|found| found == name)), "{names:?}");
    assert_eq!(read(&scratch, "unity_editor", "events", json!({"after": events["last"]}))["total"], 0);

    apply(&scratch, vec![step("unity_game", "run_editor_tool", json!({"name": "bake"}))], 0);
    assert_eq!(read(&scratch, "unity_game", "call_tool", json!({"name": "runs"}))["value"], 1);
    let call = r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "mcp.refresh_tools"}}"#;
    let served = crate::serve::Served::start(&scratch, &["--surface", "vrchat"]);
    assert!(served.post("/mcp", &[], &serde_json::from_str(call).unwrap()).json(200).to_string().contains("bake"));

    // The log outlasts a reload, and a static does not.
    editor.order(&["reload"]);
    wait_until_ready(&scratch);
    let console = read(&scratch, "unity_editor", "console", json!({"types": ["error"]}));
    assert_eq!(console["entries"], json!([{"type": "error", "message": "baked 1"}]));
    assert_eq!(read(&scratch, "unity_game", "call_tool", json!({"name": "runs"}))["value"], 0);

    let state = editor.blocked(|| read(&scratch, "unity_editor", "state", json!({})));
    assert_eq!(state["status"], "blocked");
    reply(&scratch, &["link", "stop"], "", 0);
    wait_until_ready(&scratch);
    expect_no_harm(&editor);
    drop(editor);
    assert_eq!(read(&scratch, "unity_editor", "state", json!({}))["status"], "gone");
}

#[test]
fn the_package_can_remove_itself() {
    let scratch = project(true);
    let _editor = open(&scratch);
    let outcome = reply(&scratch, &["setup", "--unity-package", "--remove", "--yes"], "", 0);
    assert!(outcome["text"].as_str().unwrap().contains("the import is not measured"), "{outcome}");
}

/// Each half has a state of its own here, which shows where a command went.
#[test]
fn with_both_packages_there_is_one_editor_and_each_gets_its_commands() {
    let scratch = project(true);
    let editor = open(&scratch);
    let mock = MockEditor::start(Options::new(&scratch.project, scratch.status_folder()).scene(MAIN));
    let listed = read(&scratch, "unity_editor", "editors", json!({}));
    assert_eq!((&listed["total"], &listed["editors"][0]["id"]), (&json!(1), &json!(mock.id())));

    editor.order(&["add", "Unsaved"]);
    assert_eq!(read(&scratch, "unity_scene", "hierarchy", json!({}))["objects"][1]["name"], "Unsaved");
    apply(&scratch, vec![step("unity_object", "create", json!({"name": "Live", "live": true}))], 0);
    assert_eq!([mock.runs("manage_gameobject.create"), mock.runs("execute_code")], [1, 0]);

    drop(editor);
    assert_eq!(read(&scratch, "unity_scene", "hierarchy", json!({}))["objects"][1]["name"], "Live");
    assert_eq!(mock.runs("piece.copy_unsaved_scenes"), 1);
}
