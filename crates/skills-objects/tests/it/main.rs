//! Calls each skill, and checks its effect.

mod components;
mod objects;
mod physics;
mod scenes;
mod smart;

use std::sync::{LazyLock, Mutex};

use scenewright_skills::Module;
use scenewright_skills_rig::{Case, Rig, SCENE, assert_holds, check_all};
use serde_json::{Value as Json, json};

const FAMILIES: &[&[Module]] = &[scenewright_skills_objects::MODULES];
const COIN: &str = "Assets/Coin.prefab";
const SCRIPT: &str = "using UnityEngine; public class Route : MonoBehaviour
    { public string label; public int laps; public Color tint; public Transform[] stops; public Light lamp; public LayerMask mask; }";

/// `/Level` stands at x = 10 with `Box`, `Lamp` and an instance of the coin in it. `/Panel` is a UI element.
static FIXTURE: LazyLock<Mutex<Rig>> = LazyLock::new(|| {
    let rig = Rig::new(FAMILIES);
    let object = |op: &str, mut args: Json| {
        args["file"] = SCENE.into();
        json!({"tool": if op == "create_prefab" { "unity_asset" } else { "unity_object" }, "op": op, "args": args})
    };
    rig.plan(json!([
        {"tool": "unity_script", "op": "create", "args": {"path": "Assets/Route.cs", "text": SCRIPT}},
        {"tool": "unity_scene", "op": "create", "args": {"file": "Assets/Other.unity"}},
        object("create", json!({"name": "Level", "position": [10, 0, 0], "components": ["Route"]})),
        object("create", json!({"name": "Box", "parent": "/Level", "primitive": "Cube", "position": [0.4, 3, 0], "tag": "Finish"})),
        object("create", json!({"name": "Lamp", "parent": "/Level", "position": [1, 0, 0], "components": ["Light"]})),
        object("create", json!({"name": "Coin", "parent": "/Level", "primitive": "Sphere", "position": [6.4, 0, 0]})),
        object("create", json!({"name": "Shine", "parent": "/Level/Coin"})),
        object("create_prefab", json!({"object": "/Level/Coin", "path": COIN})),
        object("create", json!({"name": "Panel", "components": ["RectTransform"], "active": false})),
    ]));
    Mutex::new(rig)
});

fn fixture() -> Rig {
    FIXTURE.lock().unwrap().copy(FAMILIES)
}

fn check(module: &str, cases: &[Case]) {
    check_all(FAMILIES, module, &fixture(), cases);
}

#[track_caller]
fn has(rig: &Rig, object: &str, component: &str, values: Json) {
    assert_holds(&rig.values(object, component), values);
}

#[track_caller]
fn is_at(rig: &Rig, object: &str, [x, y, z]: [f64; 3]) {
    has(rig, object, "Transform", json!({"m_LocalPosition": {"x": x, "y": y, "z": z}}));
}

fn lists(rig: &Rig, path: &str) -> bool {
    rig.paths().as_array().unwrap().contains(&path.into())
}

fn components(rig: &Rig, object: &str) -> Json {
    rig.read("unity_object", "info", json!({"file": SCENE, "object": object}))["components"].take()
}
