//! `setup`.

use std::fs;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::harness::{Run, Scratch};

/// With a scratch folder for all of the user's own files, and an empty PATH.
pub fn as_user(scratch: &Scratch, args: &[&str]) -> Command {
    let (mut command, user) = (scratch.command(args), scratch.home().with_file_name("user"));
    for name in ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "PATH"] {
        command.env(name, &user);
    }
    command.env("HERMES_HOME", user.join(".hermes")).env_remove("CLAUDE_PROJECT_DIR");
    command.env_remove("SCENEWRIGHT_UNITY").env_remove("UNITY_PATH");
    command
}

pub fn json(scratch: &Scratch, args: &[&str], status: i32) -> Json {
    let run = Run::of(&mut as_user(scratch, &[&["--json"], args].concat()), b"").expect(status);
    serde_json::from_str(&run.stdout).unwrap()
}

pub fn edit(scratch: &Scratch, file: &str, change: impl FnOnce(String) -> String) {
    let path = scratch.project.join(file);
    fs::write(&path, change(fs::read_to_string(&path).unwrap_or_default())).unwrap();
}

#[test]
fn with_no_name_it_sets_up_the_clients_in_use_and_removes_them_again() {
    let scratch = Scratch::coin_game();
    let before = scratch.snapshot();
    assert_eq!(json(&scratch, &["setup"], 2)["error"]["accepted"].as_array().unwrap().len(), 10);
    assert_eq!(json(&scratch, &["setup", "curser"], 2)["error"]["accepted"][0], "cursor");
    let printed = Run::of(&mut as_user(&scratch, &["setup", "VS-Code", "--print"]), b"").expect(0);
    assert_eq!(
        serde_json::from_str::<Json>(&printed.stdout).unwrap()["servers"]["scenewright"]["args"],
        json!(["mcp"])
    );
    assert!(scratch.snapshot() == before);

    fs::create_dir(scratch.project.join(".cursor")).unwrap();
    let text = Run::of(&mut as_user(&scratch, &["setup"]), b"").expect(0).stdout;
    let said = ["Set up for Cursor.", ".cursor/mcp.json", "not on the PATH", "Next:", "--editor-package"];
    assert!(said.iter().all(|words| text.contains(words)), "{text}");
    assert_eq!(json(&scratch, &["setup"], 0)["changed"], false);
    assert_eq!(
        json(&scratch, &["--project", "${workspaceFolder}", "setup", "--list"], 0)["clients"][4]["hook"],
        "current"
    );
    json(&scratch, &["setup", "--remove"], 0);
    assert!(scratch.snapshot() == before);

    edit(&scratch, ".mcp.json", |_| "{".into());
    assert_eq!(json(&scratch, &["setup", "claude-code"], 2)["error"]["code"], "unreadable");
    assert_eq!(json(&scratch, &["setup", "claude-code", "roo"], 1)["clients"], json!(["roo"]));
}

#[test]
fn the_editor_package_is_a_risky_plan_that_can_be_undone() {
    let scratch = Scratch::coin_game();
    let manifest = || fs::read_to_string(scratch.project.join("Packages/manifest.json")).unwrap();
    let before = manifest();
    json(&scratch, &["setup", "roo", "--yes"], 0);
    assert_eq!(json(&scratch, &["setup", "--editor-package"], 2)["error"]["code"], "needs_approval");
    assert_eq!(manifest(), before);
    assert_eq!(json(&scratch, &["setup", "roo", "--editor-package", "--yes"], 0)["editor_package"]["status"], "done");
    assert!(manifest().contains("unity-mcp.git?path=/MCPForUnity#v10.3.0"));
    assert!(!json(&scratch, &["setup", "roo"], 0)["text"].as_str().unwrap().contains("--editor-package"));
    assert_eq!(json(&scratch, &["setup", "--editor-package"], 0)["status"], "done");
    json(&scratch, &["undo", "--yes"], 0);
    assert_eq!(manifest(), before);
}

#[test]
fn a_surface_is_chosen_kept_and_given_up() {
    let scratch = Scratch::coin_game();
    let arguments = |flags: &[&str]| {
        json(&scratch, &[&["setup", "claude-code"], flags].concat(), 0);
        let file: Json = serde_json::from_slice(&fs::read(scratch.project.join(".mcp.json")).unwrap()).unwrap();
        file["mcpServers"]["scenewright"]["args"].clone()
    };
    let chosen = json!(["mcp", "--surface", "vrchat", "--underscore-names"]);
    assert_eq!(arguments(&["--surface", "VRChat", "--underscore-names"]), chosen);
    assert!(!scratch.project.join("AGENTS.md").exists());
    assert_eq!(arguments(&[]), chosen);
    assert_eq!(arguments(&["--surface", "tsukimi"]), json!(["mcp", "--surface", "tsukimi"]));
    assert_eq!(arguments(&["--surface", "none"]), json!(["mcp"]));
}

#[test]
fn our_package_is_previewed_installed_and_removed_and_the_project_stays_clean() {
    let scratch = Scratch::coin_game();
    let (before, findings) = (scratch.snapshot(), json(&scratch, &["check"], 0)["findings"].clone());
    let package = |flags: &[&str], status| json(&scratch, &[&["setup", "--unity-package"], flags].concat(), status);
    let diagnosis = || json(&scratch, &["doctor"], 0)["text"].as_str().unwrap().to_owned();
    assert_eq!(package(&["--print"], 0)["risk"], "risky");
    assert_eq!(package(&[], 2)["error"]["code"], "needs_approval");
    assert!(scratch.snapshot() == before);

    package(&["--yes"], 0);
    let installed = scratch.snapshot();
    assert_eq!(json(&scratch, &["check"], 0)["findings"], findings);
    json(&scratch, &["compile"], 0);
    assert!(diagnosis().contains(concat!("Scenewright's package is ", env!("CARGO_PKG_VERSION"), ".")));
    package(&[], 0);
    assert!(scratch.snapshot() == installed);

    edit(&scratch, "Packages/com.scenewright.link/Editor/EditorLink.cs", |text| text + "// mine");
    assert!(diagnosis().contains("has changes"));
    assert_eq!(package(&["--yes"], 2)["error"]["code"], "already_exists");
    package(&["--yes", "--discard-changes"], 0);
    assert!(scratch.snapshot() == installed);

    package(&["--remove", "--yes"], 0);
    assert!(scratch.snapshot() == before && !scratch.project.join("Packages/com.scenewright.link").exists());
    json(&scratch, &["undo", "--yes"], 0);
    assert!(scratch.snapshot() == installed);
}
