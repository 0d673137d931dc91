//! The `Editor` skills.

mod changes;
mod play;

use scenewright_project::ObjectId;
use scenewright_skills::Kind::{Execute, Query};
use scenewright_skills::{Call, Code, Error, Module, Result, Skill, Target, extended, items, skill, text};
use serde_json::{Value as Json, json};

pub use self::play::PLAY_CAPTURE;
use crate::batch::query::{component_names, is_active, layer_name};
use crate::workflow::{redo_last, undo_last};

pub const MODULE: Module = Module { name: "Editor", skills: SKILLS };

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("editor_play", Execute, "Enter play mode. The job ends once frames are seen to advance.", "", play::enter)
        .gives("mode jobId").tags("run start game").in_editor().plays(),
    skill("editor_play_capture", Execute, "Play for some seconds, gather the errors, and stop. The job's result has them.",
        "durationSeconds:int=10 captureScreenshot:bool=false screenshotFilename maxErrors:int=50", play::capture)
        .gives("status jobId").tags("run game smoke observe runtime exceptions").in_editor().plays(),
    skill("editor_stop", Execute, "Leave play mode.", "", play::stop).gives("mode").tags("exit end game").in_editor(),
    skill("editor_pause", Execute, "Pause the running game, or resume it.", "", play::pause).gives("paused").tags("toggle freeze unpause").in_editor(),
    skill("editor_select", Execute, "Select one object of the active scene in the editor.", "name instanceId:int=0 path", select)
        .gives("selected").tags("highlight pick focus").in_editor(),
    skill("editor_get_selection", Query, "List the objects that are selected in the editor.", "", selection)
        .gives("count objects").tags("current highlighted").in_editor(),
    skill("editor_undo", Execute, "Take back the last change that a skill made to files.", "",
        |call| undo_last(call, 1).map(|_| json!({"success": true, "message": "The last change is undone."})))
        .gives("message").tags("revert back ctrl z").risky(),
    skill("editor_redo", Execute, "Make the call again that was last taken back.", "",
        |call| redo_last(call, 1).map(|_| json!({"success": true, "message": "The last undone change is made again."})))
        .gives("message").tags("reapply forward"),
    skill("editor_get_state", Query, "Say whether an editor is linked, and whether it plays, is paused or compiles.", "", state)
        .gives("isPlaying isPaused isCompiling unityVersion platform editorLinked").tags("status mode busy"),
    skill("editor_get_changes", Query, "List what changed since a cursor: applied plans, undos, and the scene events of Scenewright's Unity package.",
        "since:int=0 types source=all limit:int=100", changes::list).gives("hasChanges cursor truncated changes").tags("recent journal modified activity"),
    skill("editor_execute_menu", Execute, "Run a menu item by its path.", "menuPath!", menu).gives("executed").tags("command click tools").in_editor().risky(),
    skill("editor_get_tags", Query, "List the project's tags.", "", |call| Ok(json!({"tags": call.files().tags()?}))).gives("tags").tags("available"),
    skill("editor_get_layers", Query, "List the project's named layers with their numbers.", "",
        |call| Ok(json!({"layers": call.op("unity_editor", "tags_and_layers", json!({}))?["layers"]}))).gives("layers").tags("available index"),
    skill("editor_get_context", Query, "Give what the person has before them: selected objects and assets, the active scene and the focused window.",
        "includeComponents:bool=false includeChildren:bool=false", context)
        .gives("selectedGameObjects selectedAssets activeScene focusedWindow isPlaying isCompiling").tags("current working this selection"),
];

/// It answers even while the editor is blocked. With none linked, nothing plays or compiles.
pub fn state(call: &mut Call) -> Result<Json> {
    let said = match call.op("unity_editor", "state", json!({})) {
        Err(error) if error.code == Code::NeedsEditor => json!({"status": "gone"}),
        said => said?,
    };
    let (status, unity) = (text(&said["status"]), &said["state"]["unity"]);
    let version = unity["unity_version"].as_str().map(str::to_owned).or(call.files().editor_version()?);
    Ok(json!({
        "isPlaying": said["playing"] == true, "isPaused": said["state"]["editor"]["play_mode"]["is_paused"] == true,
        "isCompiling": matches!(status, "compiling" | "reloading"),
        "isUpdating": status == "importing" || said["state"]["assets"]["is_updating"] == true, "timeSinceStartup": null,
        "unityVersion": version, "platform": unity["platform"], "editorLinked": status != "gone", "editorStatus": status,
    }))
}

/// The object of the files that an entry of [`Call::selection`] means.
pub fn selected_object(call: &Call, selected: &Json) -> Option<Target> {
    let (file, mut found) = (call.project().objects_at(text(&selected["file"])).ok()?, None);
    for (name, index) in items(&selected["names"]).iter().zip(items(&selected["indexes"])) {
        let children = file.children(found);
        let is_named = |id: &&ObjectId| *name == file.name(**id);
        let named: Vec<_> = children.iter().filter(is_named).collect();
        let in_place = children.get(index.as_u64()? as usize).filter(is_named);
        found = Some(*in_place.or(named.first().copied().filter(|_| named.len() == 1))?);
    }
    Some(Target { file: file.path().clone(), id: found? })
}

/// One that no file has, as a running game makes them, has only its name and path.
fn selected_objects(call: &Call, all: &[Json], more: &dyn Fn(&Target) -> Result<Json>) -> Result<Json> {
    let row = |selected: &Json| match selected_object(call, selected) {
        Some(target) => call.about(&target, more(&target)?),
        None => {
            let names: Vec<_> = items(&selected["names"]).iter().map(text).collect();
            Ok(json!({"name": names.last(), "entityId": null, "instanceId": null, "path": names.join("/")}))
        }
    };
    let rows = all.iter().filter(|it| !items(&it["names"]).is_empty()).map(row).collect::<Result<Vec<_>>>()?;
    Ok(json!({"count": rows.len(), "objects": rows}))
}

fn selection(call: &mut Call) -> Result<Json> {
    selected_objects(call, &call.selection()?, &|_| Ok(Json::Null))
}

fn select(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    if target.file != call.scene()? {
        return Err(Error::invalid(format!("The object is in {}, which is not the active scene.", target.file))
            .next_step("Use `scene_set_active` first."));
    }
    call.op("unity_editor", "select", json!({"objects": [target.id.to_string()]}))?;
    Ok(json!({"success": true, "selected": call.name_of(&target)?}))
}

fn menu(call: &mut Call) -> Result<Json> {
    let path = call.args.need("menuPath")?.to_owned();
    call.op("unity_editor", "execute_menu_item", json!({"menu_path": path}))?;
    call.afterwards(|after, result| {
        Ok(extended(result, json!({"newErrors": after.results.last().map(|step| &step["new_errors"]["errors"])})))
    });
    Ok(json!({"success": true, "executed": path}))
}

fn context(call: &mut Call) -> Result<Json> {
    let (state, selected, layers) = (state(call)?, call.selection()?, call.files().layers()?);
    let objects = selected_objects(call, &selected, &|target| {
        let (file, id) = (call.file_of(target)?, target.id);
        let mut row = json!({
            "tag": file.scalar(id, "m_TagString"), "layer": layer_name(&file, id, &layers), "isActive": is_active(&file, id),
        });
        if call.args.flag("includeComponents") {
            row["components"] = component_names(call, target)?.into();
        }
        if call.args.flag("includeChildren") {
            let children = file.children(Some(id)).into_iter();
            row["children"] =
                children.map(|it| call.about(&target.sibling(it), Json::Null)).collect::<Result<Json>>()?;
        }
        Ok(row)
    })?;
    let mut assets = Vec::new();
    for asset in selected.iter().filter(|it| items(&it["names"]).is_empty()) {
        let info = call.op("unity_asset", "info", json!({"asset": asset["file"]})).unwrap_or_default();
        assets.push(json!({"guid": info["guid"], "path": asset["file"], "type": info["type"], "isFolder": info["kind"] == "folder"}));
    }
    let is_dirty = call.editor()?.map(|editor| editor.scenes.iter().any(|scene| scene.active && scene.dirty));
    let windows =
        if is_dirty.is_some() { call.all("unity_editor", "windows", json!({}), "windows")? } else { Vec::new() };
    let focused =
        windows.iter().find(|it| it["isFocused"] == true).and_then(|it| text(&it["typeName"]).rsplit('.').next());
    let scene = call.scene().ok();
    Ok(json!({
        "success": true, "selectedGameObjects": objects, "selectedAssets": {"count": assets.len(), "assets": assets},
        "activeScene": {"name": scene.as_ref().map(|it| it.stem()), "path": scene, "isDirty": is_dirty == Some(true)},
        "focusedWindow": focused.unwrap_or("None"), "isPlaying": state["isPlaying"], "isCompiling": state["isCompiling"],
        "editorLinked": state["editorLinked"],
    }))
}
