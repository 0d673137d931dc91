//! The paths to the running game. Its objects are made by `DoctorGame.cs`, which notes what reaches them.

use scenewright_files::Result;
use serde_json::{Value as Json, json};

use super::Need::{self, InputSystem, OwnPackage, Package, Path};
use super::scratch::SCENE;
use super::{Probe, Trial, expect};

const UGUI: &str = "com.unity.ugui";
const ELEMENTS: &str = "com.unity.modules.uielements";
const IN_GAME: &[Need] = &[Path("game")];
const ON_CANVAS: &[Need] = &[Path("game"), Package(UGUI)];
/// A game in an editor that has just reloaded can be slow.
const SECONDS: u32 = 10;

pub const PROBES: &[Probe] = &[
    Probe { name: "game", needs: &[Path("play"), OwnPackage], run: game },
    Probe { name: "game_log", needs: IN_GAME, run: log },
    Probe { name: "game_tools", needs: IN_GAME, run: tools },
    Probe { name: "game_time", needs: IN_GAME, run: time },
    Probe { name: "screenshot", needs: &[Path("game"), Package("com.unity.modules.imageconversion")], run: screenshot },
    Probe { name: "actions", needs: ON_CANVAS, run: actions },
    Probe {
        name: "click",
        needs: ON_CANVAS,
        run: |trial| act(trial, "click", json!({"name": "DoctorButton"}), "button"),
    },
    Probe {
        name: "double_click",
        needs: ON_CANVAS,
        run: |trial| act(trial, "double_click", pad(json!({})), "click 2"),
    },
    Probe { name: "hold", needs: ON_CANVAS, run: |trial| act(trial, "hold", pad(json!({"seconds": 0.6})), "held") },
    Probe {
        name: "swipe",
        needs: ON_CANVAS,
        run: |trial| act(trial, "swipe", pad(json!({"direction": [0, 1], "distance": 40})), "dragged"),
    },
    Probe {
        name: "drag",
        needs: ON_CANVAS,
        run: |trial| act(trial, "drag", pad(json!({"to": {"name": "DoctorSlot"}})), "dropped on DoctorSlot"),
    },
    Probe {
        name: "scroll",
        needs: ON_CANVAS,
        run: |trial| act(trial, "scroll", pad(json!({"direction": [0, 1]})), "scrolled"),
    },
    Probe {
        name: "toggle",
        needs: ON_CANVAS,
        run: |trial| act(trial, "toggle", json!({"name": "DoctorToggle", "on": true}), "toggled"),
    },
    Probe {
        name: "enter_text",
        needs: ON_CANVAS,
        run: |trial| act(trial, "enter_text", json!({"name": "DoctorField", "value": "hi"}), "typed hi"),
    },
    Probe {
        name: "ui_toolkit",
        needs: &[Path("game"), Package(ELEMENTS)],
        run: |trial| act(trial, "click", json!({"name": "DoctorElement"}), "element"),
    },
    Probe { name: "devices", needs: &[Path("game"), InputSystem], run: devices },
    Probe { name: "load_scene", needs: IN_GAME, run: load_scene },
    Probe { name: "stop", needs: &[Path("play")], run: stop },
];

/// A script among the assets cannot ask which packages there are.
pub fn script(trial: &Trial<'_>) -> String {
    let defines = [
        (UGUI, "#define DOCTOR_UGUI\n"),
        (ELEMENTS, "#define DOCTOR_ELEMENTS\n"),
        ("com.unity.inputsystem", "#define DOCTOR_INPUT\n"),
    ];
    let defines = defines.into_iter().filter(|(package, _)| trial.has_package(package)).map(|(_, define)| define);
    defines.chain([include_str!("csharp/DoctorGame.cs")]).collect()
}

fn pad(mut args: Json) -> Json {
    args["name"] = "DoctorPad".into();
    args
}

/// Of the game in this editor, whichever other the person has chosen.
fn ask(trial: &Trial<'_>, op: &str, args: Json) -> Result<Json> {
    trial.read("unity_game", op, in_editor(trial, args)?)
}

fn in_editor(trial: &Trial<'_>, mut args: Json) -> Result<Json> {
    let peers = trial.editors.peers().list()?.peers.into_iter();
    let mut own =
        peers.filter(|peer| peer.role == scenewright_link::package::Role::Game && peer.is_of(trial.session.root()));
    if let Some(peer) = own.next_back() {
        args["game"] = peer.id.into();
    } else {
        expect(false, "The game in the editor has not connected.")?;
    }
    Ok(args)
}

fn expect_seen(trial: &Trial<'_>, words: &str) -> Result<()> {
    let args = json!({"name": "DoctorGame", "component": "DoctorGame", "member": "seen", "contains": words, "timeout": SECONDS});
    ask(trial, "wait", args).map(drop)
}

fn act(trial: &Trial<'_>, op: &str, args: Json, words: &str) -> Result<String> {
    ask(trial, op, args)?;
    expect_seen(trial, words)?;
    Ok(format!("The game's own code saw it: \"{words}\"."))
}

fn game(trial: &mut Trial<'_>) -> Result<String> {
    let limit = std::time::Duration::from_secs(SECONDS.into());
    trial.editor()?.poll(limit, || Ok(in_editor(trial, json!({})).ok()))?;
    expect_seen(trial, "started")?;
    let inspected = ask(trial, "inspect", json!({"name": "DoctorGame", "component": "DoctorGame"}))?;
    expect(inspected["components"].to_string().contains("started"), format!("Inspecting gave {inspected}"))?;
    Ok(format!(
        "The game connected, and an object was awaited and inspected. Screen: {}.",
        ask(trial, "state", json!({}))?["screen"]
    ))
}

fn log(trial: &mut Trial<'_>) -> Result<String> {
    let log = ask(trial, "log", json!({"after": 0, "limit": 1000}))?;
    expect(log["entries"].to_string().contains("doctor plays"), "A line that the game logged is not in its log.")?;
    Ok("A line that the game logged was read.".into())
}

fn tools(trial: &mut Trial<'_>) -> Result<String> {
    act(trial, "call_tool", json!({"name": "scenewright_doctor_note", "arguments": {"words": "called"}}), "called")
}

fn time(trial: &mut Trial<'_>) -> Result<String> {
    let paused = ask(trial, "time", json!({"paused": true})).and_then(|_| expect_seen(trial, "time stood"));
    let stepped = paused.and_then(|()| ask(trial, "time", json!({"step": 2})));
    stepped.and(ask(trial, "time", json!({"paused": false})))?;
    Ok("Time was stopped, stepped and let go.".into())
}

fn screenshot(trial: &mut Trial<'_>) -> Result<String> {
    let reply =
        trial.call("unity_game", "screenshot", in_editor(trial, json!({"format": "png", "max_pixels": 256}))?)?;
    // PNG's signature, in base64.
    expect(reply.images.first().is_some_and(|image| image.data.starts_with("iVBORw0KGgo")), "No PNG came.")?;
    Ok(format!("A picture of {} pixels came.", reply.json["size"]))
}

fn actions(trial: &mut Trial<'_>) -> Result<String> {
    let listed = ask(trial, "actions", json!({}))?;
    expect(listed["actions"].to_string().contains("DoctorButton"), format!("The button is not among {listed}"))?;
    Ok("A button is listed as reachable.".into())
}

fn devices(trial: &mut Trial<'_>) -> Result<String> {
    for (mut args, words) in [
        (json!({"keys": ["space"]}), "key"),
        (json!({"mouse_buttons": ["middle"]}), "mouse"),
        (json!({"gamepad": {"buttonSouth": 1}}), "gamepad"),
        (json!({"touches": [{"from": [5, 5], "to": [9, 9]}]}), "touch"),
    ] {
        args["frames"] = 5.into();
        act(trial, "input", args, words)?;
    }
    Ok("The game's own code saw a key, a mouse button, a gamepad and a touch.".into())
}

fn load_scene(trial: &mut Trial<'_>) -> Result<String> {
    ask(trial, "load_scene", json!({"name": SCENE}))?;
    ask(trial, "wait", json!({"name": "DoctorGame", "until": "gone", "timeout": SECONDS}))?;
    Ok("A scene that is not in the build was started over.".into())
}

fn stop(trial: &mut Trial<'_>) -> Result<String> {
    trial.change("unity_editor", "stop", json!({}))?;
    Ok("The editor left play mode.".into())
}
