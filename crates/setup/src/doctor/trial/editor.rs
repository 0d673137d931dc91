//! The paths to the editor, in the order in which they build on each other.

use std::env::consts::{ARCH, OS};

use scenewright_editor::{OpenPrefab, Situation, compile, pieces};
use scenewright_engine::Outcome;
use scenewright_files::{Code, Error, Files, Result};
use serde_json::{Value as Json, json};

use super::Need::{Bridge, OwnPackage, Path};
use super::scratch::{self, FOLDER, MATERIAL, PREFAB, SCENE, TAG};
use super::{Probe, Trial, expect, game, step};

const TOOLS_SCRIPT: &str = include_str!("csharp/DoctorTools.cs");

pub const PROBES: &[Probe] = &[
    Probe { name: "link", needs: &[], run: link },
    Probe { name: "state", needs: &[Path("link")], run: state },
    Probe { name: "import", needs: &[Path("state")], run: import },
    Probe { name: "open", needs: &[Path("import")], run: open },
    Probe { name: "select", needs: &[Path("open")], run: select },
    Probe { name: "edit_scene", needs: &[Path("select")], run: edit_scene },
    Probe { name: "edit_prefab", needs: &[Path("open")], run: edit_prefab },
    Probe { name: "values", needs: &[Path("import")], run: values },
    Probe { name: "settings", needs: &[Path("import")], run: settings },
    Probe { name: "compile_error", needs: &[Path("import")], run: compile_error },
    Probe { name: "compile", needs: &[Path("import")], run: compile_scripts },
    Probe { name: "tools", needs: &[Path("compile"), OwnPackage], run: tools },
    Probe { name: "console", needs: &[Path("compile")], run: console },
    Probe { name: "unsaved_scene", needs: &[Path("open"), Path("compile")], run: unsaved_scene },
    Probe { name: "unsaved_asset", needs: &[Path("compile")], run: unsaved_asset },
    Probe { name: "events", needs: &[Path("compile"), OwnPackage], run: events },
    Probe { name: "live", needs: &[Path("open"), Bridge], run: live },
    Probe { name: "play", needs: &[Path("open"), Path("compile")], run: play },
    Probe { name: "pause", needs: &[Path("play")], run: pause },
];

fn link(trial: &mut Trial<'_>) -> Result<String> {
    let editor = trial.editor()?;
    if trial.editors.own()?.is_none_or(|own| own.info().id != editor.info().id) {
        return Err(Error::invalid("This project's commands go to another project's editor.")
            .next_step("Call `unity_editor choose_editor` with no editor."));
    }
    let files = Files::open(trial.session.root())?;
    let version_of = |package: scenewright_link::Editor| {
        let state = package.read("get_editor_state", json!({}))?.data;
        Ok::<_, Error>(state["unity"]["package"].as_str().unwrap_or("unknown").to_owned())
    };
    let own = editor.package().map(version_of).transpose()?.unwrap_or_else(|| "not connected".into());
    let bridge = match editor.has_bridge() {
        true => crate::editor_package::version(&files).unwrap_or_else(|| "connected".into()),
        false => "not connected".into(),
    };
    let (release, unity) = (env!("CARGO_PKG_VERSION"), &editor.info().unity_version);
    Ok(format!("Scenewright {release} on {OS} {ARCH}. Unity {unity}. Our package: {own}. MCP for Unity: {bridge}."))
}

fn state(trial: &mut Trial<'_>) -> Result<String> {
    let editor = trial.editor()?;
    compile::until_ready(&editor)?;
    let (situation, files) = (trial.situation()?, Files::open(trial.session.root())?);
    let is_unsaved = situation.scenes.iter().any(|it| it.dirty) || situation.prefab.as_ref().is_some_and(|it| it.dirty);
    let is_left = files.kind(&files.path(FOLDER)?)?.is_some() || files.tags()?.iter().any(|tag| tag == TAG);
    let hindrances = [
        (situation.playing || situation.testing, "The editor is playing or testing.", "Stop that"),
        (is_unsaved, "An open scene or prefab has unsaved changes.", "Save them"),
        (is_left, "An earlier run was cut short.", "Delete the folder and the tag ScenewrightDoctor"),
        (!compile::errors(&editor)?.is_empty(), "The project's scripts do not compile.", "Mend them"),
        // Changing the tags would save these.
        (
            pieces::unsaved_assets(&editor)?.iter().any(|path| path.ends_with("/TagManager.asset")),
            "The tags and layers have unsaved changes.",
            "Save the project",
        ),
    ];
    if let Some((_, cause, work)) = hindrances.into_iter().find(|(holds, ..)| *holds) {
        return Err(Error::new(Code::EditorBusy, cause).next_step(format!("{work}, and run this again.")));
    }
    let scenes = situation.scenes.len();
    trial.before = Some((situation, pieces::selection(&editor)?));
    Ok(format!("The editor is idle, and its open scenes ({scenes}) are saved."))
}

/// A read-back that could not run fails no plan, but here it is what is being tried.
fn expect_read_back(outcome: &Outcome, label: &str) -> Result<()> {
    let is_read = outcome.read_back.iter().any(|it| it.by == "the editor" && it.label.contains(label) && it.agrees);
    expect(is_read, format!("The editor gave no value for {label}. {}", outcome.text.replace('\n', " ")))
}

fn import(trial: &mut Trial<'_>) -> Result<String> {
    trial.apply(vec![
        step("unity_scene", "create", json!({"file": SCENE})),
        step("unity_object", "create", json!({"file": SCENE, "name": "Camera", "components": ["Camera"]})),
        step("unity_object", "create", json!({"file": SCENE, "name": "Probe"})),
        step("unity_object", "create", json!({"file": SCENE, "name": "Part"})),
        step("unity_asset", "create_prefab", json!({"file": SCENE, "object": "/Part", "path": PREFAB})),
    ])?;
    expect_read_back(&trial.change("unity_asset", "create_material", json!({"path": MATERIAL}))?, MATERIAL)?;
    Ok("A scene, a prefab and a material were imported, and a GUID was read back.".into())
}

fn show(trial: &Trial<'_>, layout: &Situation) -> Result<()> {
    let missing = pieces::reopen(&trial.editor()?, layout, &[])?;
    expect(missing.is_empty(), format!("The editor did not open {}.", missing.join(", ")))?;
    expect_shown(trial, layout)
}

fn expect_shown(trial: &Trial<'_>, layout: &Situation) -> Result<()> {
    let now = trial.situation()?;
    expect(now.scenes == layout.scenes && now.prefab == layout.prefab, format!("The editor has open: {}", json!(now)))
}

fn scratch_layout(trial: &Trial<'_>) -> Situation {
    trial.before.as_ref().map(|(before, _)| scratch::layout(before)).unwrap_or_default()
}

fn open(trial: &mut Trial<'_>) -> Result<String> {
    let before = trial.situation()?;
    let paths = before.scenes.into_iter().map(|it| it.path).chain(before.prefab.map(|it| it.path));
    pieces::close(&trial.editor()?, &paths.filter(|path| !path.is_empty()).collect::<Vec<_>>())?;
    show(trial, &scratch_layout(trial))?;
    Ok("Your scenes were closed, and the scratch scene was opened.".into())
}

fn select(trial: &mut Trial<'_>) -> Result<String> {
    trial.change("unity_editor", "select", json!({"objects": ["/Probe"]}))?;
    Ok("An object was selected, and read back.".into())
}

fn edit_scene(trial: &mut Trial<'_>) -> Result<String> {
    trial.change("unity_object", "create", json!({"name": "Child", "parent": "@selection"}))?;
    expect_shown(trial, &scratch_layout(trial))?;
    let selected: Vec<_> = pieces::selection(&trial.editor()?)?.into_iter().map(|it| it.names).collect();
    expect(selected == [["Probe"]], format!("After the scene was reopened, the selection is {selected:?}."))?;
    // Only an editor that loaded the new file has this object.
    trial.change("unity_editor", "select", json!({"objects": ["/Probe/Child"]}))?;
    Ok("The open scene was closed, written and reopened with its selection, and has the new object.".into())
}

fn edit_prefab(trial: &mut Trial<'_>) -> Result<String> {
    let layout = Situation { prefab: Some(OpenPrefab { path: PREFAB.into(), dirty: false }), ..scratch_layout(trial) };
    let edited = show(trial, &layout)
        .and_then(|()| trial.change("unity_object", "create", json!({"file": PREFAB, "name": "Inner"})))
        .and_then(|_| expect_shown(trial, &layout));
    edited.and(pieces::close(&trial.editor()?, &[PREFAB.into()]))?;
    Ok("Prefab mode was left for a write, and entered again.".into())
}

fn values(trial: &mut Trial<'_>) -> Result<String> {
    let outcome =
        trial.change("unity_asset", "set_material", json!({"asset": MATERIAL, "values": {"metallic": 0.25}}))?;
    expect_read_back(&outcome, "Metallic")?;
    Ok("A material's new value was read back from the editor's memory.".into())
}

fn settings(trial: &mut Trial<'_>) -> Result<String> {
    let outcome = trial.change("unity_editor", "add_tag", json!({"name": TAG}))?;
    trial.tagging = Some(outcome.plan_id.clone());
    expect_read_back(&outcome, "tags")?;
    let undone = trial.undo(&outcome.plan_id)?;
    trial.tagging = None;
    expect_read_back(&undone, "tags")?;
    Ok("A tag reached the editor's memory, and an undo took it out.".into())
}

fn compile_error(trial: &mut Trial<'_>) -> Result<String> {
    let path = format!("{FOLDER}/DoctorFault.cs");
    let text = "namespace ScenewrightDoctor\n{\n    class DoctorFault : NoSuchType { }\n}\n";
    match trial.change("unity_script", "create", json!({"path": path, "text": text})) {
        Err(error)
            if error.code == Code::Compile
                && error.message.contains("CS0246")
                && error.file.as_ref() == Some(&path)
                && error.line.is_some() => {}
        Err(error) => return Err(error),
        Ok(_) => expect(false, "A script with an error was reported as compiled.")?,
    }
    expect(!trial.session.root().join(&path).exists(), "The faulty script was not rolled back.")?;
    Ok("A faulty script was reported with its file and line, and rolled back.".into())
}

fn compile_scripts(trial: &mut Trial<'_>) -> Result<String> {
    let script = |name: &str, text: String| {
        step("unity_script", "create", json!({"path": format!("{FOLDER}/{name}"), "text": text}))
    };
    let defines = if trial.has_own_package() { "#define DOCTOR_PACKAGE\n" } else { "" };
    let mut steps = vec![script("Editor/DoctorTools.cs", format!("{defines}{TOOLS_SCRIPT}"))];
    steps.extend(trial.has_own_package().then(|| script("DoctorGame.cs", game::script(trial))));
    trial.apply(steps)?;
    Ok("Scripts were compiled, and the link came back after the reload.".into())
}

fn tools(trial: &mut Trial<'_>) -> Result<String> {
    let listed = trial.read("unity_game", "tools", json!({"of": "editor", "rescan": true, "limit": 1000}))?;
    expect(listed["tools"].to_string().contains("scenewright_doctor_sum"), "An editor script's tool is not listed.")?;
    let args = json!({"name": "scenewright_doctor_sum", "of": "editor", "arguments": {"first": 2, "second": 3}});
    let sum = trial.read("unity_game", "call_tool", args)?["value"].take();
    expect(sum.as_f64() == Some(5.0), format!("An async tool gave {sum} for 2 + 3."))?;
    Ok("An editor script's async tool was found and called.".into())
}

/// Has the scratch editor script do what a person would.
fn act(trial: &Trial<'_>, tool: &str, menu_item: &str) -> Result<Outcome> {
    match trial.has_own_package() {
        true => trial.change("unity_game", "run_editor_tool", json!({"name": format!("scenewright_doctor_{tool}")})),
        false => trial.change(
            "unity_editor",
            "execute_menu_item",
            json!({"menu_path": format!("Tools/Scenewright Doctor/{menu_item}")}),
        ),
    }
}

fn console(trial: &mut Trial<'_>) -> Result<String> {
    let count = || {
        Ok::<_, Error>(trial.read("unity_editor", "console", json!({"filter": "doctor was here"}))?["total"].as_u64())
    };
    let before = count()?;
    act(trial, "log", "Log")?;
    expect(count()? > before, "A line that was logged is not in the console.")?;
    Ok("A line that a script logged was read.".into())
}

fn unsaved_scene(trial: &mut Trial<'_>) -> Result<String> {
    let has_object = || {
        let objects = trial.read("unity_scene", "hierarchy", json!({"file": SCENE}))?["objects"].take();
        Ok::<_, Error>(objects.as_array().into_iter().flatten().any(|object| object["name"] == "Unsaved"))
    };
    act(trial, "change_scene", "Change Scene")?;
    expect(trial.situation()?.active_scene().is_some_and(|it| it.dirty), "A changed scene does not show as unsaved.")?;
    expect(has_object()?, "A read does not show the scene's unsaved object.")?;
    trial.change("unity_object", "create", json!({"file": SCENE, "name": "After"}))?;
    expect_shown(trial, &scratch_layout(trial))?;
    expect(has_object()?, "The unsaved object was lost in a write.")?;
    Ok("Unsaved work in a scene was seen, read from a copy, and saved before a write.".into())
}

fn unsaved_asset(trial: &mut Trial<'_>) -> Result<String> {
    let is_unsaved = || Ok::<_, Error>(pieces::unsaved_assets(&trial.editor()?)?.iter().any(|path| path == MATERIAL));
    expect(!is_unsaved()?, "A material that nobody changed shows as unsaved.")?;
    act(trial, "change_material", "Change Material")?;
    expect(is_unsaved()?, "A changed material does not show as unsaved.")?;
    pieces::save(&trial.editor()?, &[MATERIAL.into()])?;
    expect(!is_unsaved()?, "A saved material still shows as unsaved.")?;
    Ok("An unsaved material was seen, and saved alone.".into())
}

fn events(trial: &mut Trial<'_>) -> Result<String> {
    let events = trial.editor()?.events(0, std::time::Duration::ZERO)?;
    let lacking =
        ["compiled", "reloaded", "scene_opened"].into_iter().find(|name| events.iter().all(|it| it.name != *name));
    expect(lacking.is_none(), format!("No `{}` event came.", lacking.unwrap_or_default()))?;
    Ok("Compiles, reloads and scenes were reported.".into())
}

fn live(trial: &mut Trial<'_>) -> Result<String> {
    trial.apply(vec![
        step("unity_object", "create", json!({"name": "Live", "live": true})),
        step("unity_object", "rename", json!({"object": "/Live", "name": "Renamed", "live": true})),
        step("unity_scene", "save", json!({})),
    ])?;
    for op in ["selection", "project_info", "windows", "tool_groups"] {
        trial.read("unity_editor", op, json!({}))?;
    }
    Ok("MCP for Unity made, renamed and saved an object, and answered reads.".into())
}

fn play(trial: &mut Trial<'_>) -> Result<String> {
    let outcome = trial.change("unity_editor", "play", json!({}))?;
    let frames = outcome.read_back.iter().map(|it| &it.value).rfind(|value| !value.is_boolean()).unwrap_or(&Json::Null);
    Ok(format!("The editor plays, and its frames advance: {frames}."))
}

fn pause(trial: &mut Trial<'_>) -> Result<String> {
    for paused in [true, false] {
        trial.change("unity_editor", "pause", json!({"paused": paused}))?;
    }
    Ok("Play was paused and resumed.".into())
}
