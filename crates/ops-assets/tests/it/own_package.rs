//! Scenewright's own package, with a small one in its place.

use scenewright_files::{Code, Hash};
use scenewright_ops_assets::ship_own_package;
use serde_json::json;

use crate::rig::{Rig, SPELLINGS};

const FOLDER: &str = "Packages/com.scenewright.link";
const INSTALL: &str = "unity_packages install_scenewright";
const REMOVE: &str = "unity_packages remove_scenewright";
const SHIPPED: &[(&str, &str)] = &[
    ("Editor.meta", "fileFormatVersion: 2\nguid: 11111111111111111111111111111111\n"),
    ("Editor/Link.cs", "class Link {}\n"),
    ("Editor/Link.cs.meta", "fileFormatVersion: 2\nguid: 22222222222222222222222222222222\n"),
    ("package.json", "{\"name\": \"com.scenewright.link\", \"version\": \"2.0.0\"}\n"),
    ("package.json.meta", "fileFormatVersion: 2\nguid: 33333333333333333333333333333333\n"),
];

fn rig() -> Rig {
    ship_own_package(SHIPPED);
    let mut rig = Rig::new();
    rig.write("Packages/manifest.json", "{\"dependencies\": {}}");
    rig
}

/// As an older release left it, with a script that this one lacks.
fn older(spell: fn(&str) -> String) -> Rig {
    let mut rig = rig();
    let files = [("Editor/Link.cs", "class Old {}\n"), ("Editor/Gone.cs", "class Gone {}\n")];
    SHIPPED.iter().chain(&files).for_each(|(name, text)| rig.write(&format!("{FOLDER}/{name}"), spell(text)));
    let hashes: serde_json::Map<_, _> =
        files.iter().map(|(name, text)| ((*name).to_owned(), json!(Hash::of(text.as_bytes())))).collect();
    rig.write(&format!("{FOLDER}/installed.json"), spell(&json!({"version": 1, "files": hashes}).to_string()));
    rig
}

fn text(rig: &Rig, name: &str) -> Option<String> {
    let files = rig.project.files();
    files.read_text(&files.path(&format!("{FOLDER}/{name}")).unwrap()).ok()
}

#[test]
fn it_is_installed_with_its_own_guids_and_only_once() {
    let mut rig = rig();
    assert_eq!(rig.run(INSTALL, json!({}))["changed"], true);
    assert!(SHIPPED.iter().all(|(name, own)| text(&rig, name).as_deref() == Some(own)));
    assert!(text(&rig, "installed.json.meta").is_some() && rig.said.contains("RunsEditorCode"));
    assert_eq!(rig.run(INSTALL, json!({}))["changed"], false);
}

#[test]
fn an_update_replaces_what_a_release_wrote_and_keeps_what_was_added() {
    for spell in &SPELLINGS[..3] {
        let mut rig = older(*spell);
        rig.write(&format!("{FOLDER}/Editor/Mine.cs"), "class Mine {}");
        rig.run(INSTALL, json!({}));
        let found = ["Editor/Link.cs", "Editor/Gone.cs", "Editor/Mine.cs"].map(|name| text(&rig, name));
        assert_eq!(found, [Some("class Link {}\n".into()), None, Some("class Mine {}".into())]);
    }
}

#[test]
fn a_persons_changes_go_only_when_asked() {
    for (op, name) in [(INSTALL, "Link.cs"), (INSTALL, "Gone.cs"), (REMOVE, "Link.cs"), (REMOVE, "Mine.cs")] {
        let (mut rig, name) = (older(SPELLINGS[0]), format!("Editor/{name}"));
        rig.write(&format!("{FOLDER}/{name}"), "// mine");
        let error = rig.try_run(op, json!({})).unwrap_err();
        assert!(error.code == Code::AlreadyExists && error.message.contains(&name), "{error}");
        rig.run(op, json!({"discard_changes": true}));
        assert!(rig.said.contains(&format!("Loses: The changes in {FOLDER}/{name}")), "{}", rig.said);
        assert_ne!(text(&rig, &name).as_deref(), Some("// mine"));
    }
}

#[test]
fn a_copy_from_the_manifest_is_left_to_the_package_manager() {
    let mut rig = rig();
    assert_eq!(rig.try_run(REMOVE, json!({})).unwrap_err().code, Code::NotFound);
    rig.write("Packages/manifest.json", r#"{"dependencies": {"com.scenewright.link": "file:../../unity"}}"#);
    assert!(rig.try_run(INSTALL, json!({})).unwrap_err().message.contains("comes from Packages/manifest.json"));
}
