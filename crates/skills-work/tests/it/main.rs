//! Calls each skill, and checks its effect.

mod batch;
mod console;
mod editor;
mod profiler;
mod testing;
mod workflow;

use scenewright_skills::{Job, Module};
use scenewright_skills_rig::{Rig, SCENE};
use serde_json::{Value as Json, json};

const FAMILIES: &[&[Module]] = &[scenewright_skills_work::MODULES];
const PATHS: [&str; 4] = ["/Level", "/Level/Coin 1", "/Level/Coin 2", "/Temp box"];

fn step(op: &str, args: Json) -> Json {
    json!({"tool": "unity_object", "op": op, "args": scenewright_skills::extended(json!({"file": SCENE}), args)})
}

fn fixture() -> Rig {
    let rig = Rig::new(FAMILIES);
    rig.plan(json!([
        step("create", json!({"name": "Level"})),
        step("create", json!({"name": "Coin 1", "parent": "/Level", "primitive": "Cube"})),
        step("create", json!({"name": "Coin 2", "parent": "/Level", "components": ["Rigidbody"]})),
        step("create", json!({"name": "Temp box"})),
        {"tool": "unity_asset", "op": "create_material", "args": {"path": "Assets/Gold.mat"}},
    ]));
    rig
}

/// Carries out the preview that a result is.
fn execute(rig: &Rig, preview: &Json) -> Json {
    rig.call("batch_execute", json!({"confirmToken": preview["confirmToken"], "runAsync": false}))
}

/// A change by a skill: the first object gets a suffix.
fn mark(rig: &Rig, suffix: &str) -> Json {
    execute(
        rig,
        &rig.call("batch_preview_rename", json!({"queryJson": {"limit": 1}, "mode": "suffix", "suffix": suffix})),
    )
}

fn first_path(rig: &Rig) -> Json {
    rig.paths()[0].clone()
}

fn ended(rig: &Rig, skill: &str, args: Json) -> Job {
    rig.job(&rig.call(skill, args))
}

fn sent(rig: &Rig, command: &str) -> Vec<Json> {
    rig.mock().ran().into_iter().filter(|it| it.is(command) && it.piece().is_none()).map(|it| it.params).collect()
}

fn select(rig: &Rig, path: &str) {
    let mut unity = rig.mock().unity();
    unity.selection = vec![unity.id_of(path).unwrap()];
}

fn is_selected(rig: &Rig, path: &str) -> bool {
    let unity = rig.mock().unity();
    unity.selection == [unity.id_of(path).unwrap()]
}
