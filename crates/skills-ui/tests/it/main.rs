//! Calls each skill, and checks its effect.

mod animator;
mod event;
mod script;
mod toolkit;
mod ui;

use scenewright_skills::Module;
use scenewright_skills_rig::{Rig, SCENE, assert_holds};
use serde_json::{Value as Json, json};

const FAMILIES: &[&[Module]] = &[scenewright_skills_ui::MODULES];

#[track_caller]
fn has(rig: &Rig, object: &str, component: &str, wanted: Json) {
    assert_holds(&rig.values(object, component), wanted);
}

#[track_caller]
fn says(rig: &Rig, path: &str, words: &str) {
    let text = rig.text(path);
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

fn create(rig: &Rig, name: &str, components: &[&str]) {
    let args = json!({"file": SCENE, "name": name, "components": components});
    rig.plan(json!([{"tool": "unity_object", "op": "create", "args": args}]));
}

/// An image that is imported as one sprite.
fn put_sprite(rig: &Rig) {
    rig.put("Assets/Icon.png", "pixels");
    let importer = "TextureImporter:\n  spriteMode: 1\n  textureType: 8\n";
    rig.put("Assets/Icon.png.meta", format!("fileFormatVersion: 2\nguid: {}\n{importer}", "1a".repeat(16)));
}
