//! The `Scene` skills. With no editor, the server remembers which scenes are loaded.

use scenewright_files::AssetPath;
use scenewright_skills::Kind::{Create, Execute, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, Target, skill};
use serde_json::{Value as Json, json};

use crate::search::{self, Filter, children_of, rows};

pub const MODULE: Module = Module { name: "Scene", skills: SKILLS };

/// Deeper than this, most JSON readers give up.
const MAX_DEPTH: usize = 50;
const SUPER_SIZE_STEP: usize = 1920;

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("scene_create", Create, "Make an empty scene, and open it.", "scenePath!", create).gives("scenePath sceneName").tags("new level").on_assets(),
    skill("scene_load", Execute, "Open a scene, in place of the loaded ones or beside them.", "scenePath! additive:bool=false", load)
        .gives("sceneName scenePath").tags("switch level"),
    skill("scene_save", Execute, "Save the active scene, or save it under a new path. A skill's own edits are saved already.", "scenePath", save)
        .gives("scenePath").tags("write store").on_assets().risky(),
    skill("scene_get_info", Query, "Read the active scene's name, path and root objects.", "", info)
        .gives("sceneName scenePath isDirty rootObjectCount rootObjects").tags("current"),
    skill("scene_get_hierarchy", Query, "Read the active scene's tree of objects, with their components.", "maxDepth:int=3", hierarchy)
        .gives("sceneName hierarchy").tags("structure children"),
    skill("scene_get_loaded", Query, "List the loaded scenes.", "", loaded).gives("count scenes").tags("open"),
    skill("scene_unload", Execute, "Close one of several loaded scenes.", "sceneName!", unload).gives("unloaded"),
    skill("scene_set_active", Modify, "Make a loaded scene the one in which new objects are made.", "sceneName!", activate).gives("activeScene"),
    skill("scene_find_objects", Query, "Find objects by a part of their name, tag or component.", "namePattern tag componentType limit:int=50", find)
        .gives("count objects").tags("search"),
    skill("scene_screenshot", Execute, "Save a picture of the Game view in Assets/Screenshots. It has the view's shape, and a width over \
        1920 enlarges it.", "filename=screenshot.png width:int=1920 height:int=1080", screenshot)
        .gives("path isPlaying").tags("capture image photo").in_editor().on_assets(),
];

/// With no editor, these become the loaded scenes, the active one first.
fn remember(call: &mut Call, scenes: Vec<AssetPath>) {
    call.afterwards(move |then, result| {
        then.session.look(|project| {
            then.host.memory.open(project.files(), &scenes[0]);
            Ok(())
        })?;
        *then.host.added_scenes.lock().unwrap_or_else(std::sync::PoisonError::into_inner) =
            scenes[1..].iter().map(ToString::to_string).collect();
        Ok(result)
    });
}

/// Has the editor do `op` on a scene, or else remembers the scenes that it would leave loaded.
fn change_loaded(call: &mut Call, op: &str, args: Json, loaded: Vec<AssetPath>) -> Result<()> {
    if call.editor()?.is_some() {
        return call.op("unity_scene", op, args).map(drop);
    }
    remember(call, loaded);
    Ok(())
}

fn create(call: &mut Call) -> Result<Json> {
    let path = call.files().writable(call.args.need("scenePath")?)?;
    call.op("unity_scene", "create", json!({"file": path}))?;
    change_loaded(call, "open", json!({"file": path}), vec![path.clone()])?;
    Ok(json!({"success": true, "scenePath": path, "sceneName": path.stem()}))
}

fn load(call: &mut Call) -> Result<Json> {
    let (file, is_additive) = (call.project().objects_at(call.args.need("scenePath")?)?, call.args.flag("additive"));
    let path = Some(file.path().clone()).filter(|_| file.is_scene());
    let path =
        path.ok_or_else(|| Error::invalid(format!("{} is no scene.", file.path())).next_step("Name a .unity file."))?;
    let mut loaded = if is_additive && call.editor()?.is_none() { call.scenes()? } else { Vec::new() };
    loaded.extend((!loaded.contains(&path)).then(|| path.clone()));
    change_loaded(call, "open", json!({"file": path, "additive": is_additive}), loaded)?;
    Ok(json!({"success": true, "sceneName": path.stem(), "scenePath": path}))
}

fn save(call: &mut Call) -> Result<Json> {
    let (typed, active) =
        (call.args.text("scenePath").map(|typed| call.files().writable(typed)).transpose()?, call.scene());
    let new = typed.filter(|path| active.as_ref().ok() != Some(path));
    let path = new.clone().map_or_else(|| active.clone(), Ok)?;
    let (has_editor, is_dirty) = (call.editor()?.is_some(), is_dirty(call, &path)?);
    if has_editor && (new.is_some() || is_dirty) {
        call.op("unity_scene", "save", json!({"to": new}))?;
    } else if new.is_some() {
        let mut loaded = call.scenes()?;
        call.op("unity_scene", "copy", json!({"file": active?, "to": path}))?;
        loaded[0] = path.clone();
        remember(call, loaded);
    }
    Ok(json!({"success": true, "scenePath": path}))
}

fn is_dirty(call: &Call, scene: &AssetPath) -> Result<bool> {
    Ok(call.editor()?.is_some_and(|editor| editor.scenes.iter().any(|it| it.dirty && it.path == scene.as_str())))
}

pub fn roots(call: &Call, scene: &AssetPath) -> Result<Vec<Target>> {
    Ok(call.project().objects(scene)?.children(None).into_iter().map(|id| Target { file: scene.clone(), id }).collect())
}

fn info(call: &mut Call) -> Result<Json> {
    let scene = call.scene()?;
    let roots = rows(&roots(call, &scene)?, usize::MAX, |it| {
        call.about(it, json!({"childCount": children_of(call, it)?.len()}))
    })?;
    Ok(json!({
        "sceneName": scene.stem(), "scenePath": scene, "isDirty": is_dirty(call, &scene)?, "rootObjectCount": roots.len(),
        "rootObjects": roots,
    }))
}

fn hierarchy(call: &mut Call) -> Result<Json> {
    fn nodes(call: &Call, targets: &[Target], levels: usize) -> Result<Vec<Json>> {
        rows(targets, usize::MAX, |target| {
            let children = Some(children_of(call, target)?).filter(|children| levels > 0 && !children.is_empty());
            let children = children.map(|children| nodes(call, &children, levels - 1)).transpose()?;
            let mut node = call.about(target, json!({"components": search::component_names(call, target)?}))?;
            node["children"] = children.into();
            Ok(node)
        })
    }
    let scene = call.scene()?;
    Ok(
        json!({"sceneName": scene.stem(), "hierarchy": nodes(call, &roots(call, &scene)?, call.args.count("maxDepth").min(MAX_DEPTH))?}),
    )
}

fn loaded(call: &mut Call) -> Result<Json> {
    let row = |(at, scene): (usize, &AssetPath)| {
        Ok(json!({
            "name": scene.stem(), "path": scene, "isLoaded": true, "isDirty": is_dirty(call, scene)?, "isActive": at == 0,
            "rootCount": roots(call, scene)?.len(),
        }))
    };
    let scenes = call.scenes()?.iter().enumerate().map(row).collect::<Result<Vec<_>>>()?;
    Ok(json!({"success": true, "count": scenes.len(), "scenes": scenes}))
}

/// The loaded scene that `sceneName` names, and the others.
fn named(call: &Call) -> Result<(AssetPath, Vec<AssetPath>)> {
    let (typed, mut scenes) = (call.args.need("sceneName")?.replace('\\', "/").to_lowercase(), call.scenes()?);
    let is_named = |scene: &AssetPath| [scene.stem(), scene.as_str()].iter().any(|name| name.to_lowercase() == typed);
    let at = scenes.iter().position(is_named).ok_or_else(|| {
        Error::not_found(format!("No scene called {typed:.200} is loaded."))
            .accepted(scenes.iter().map(|it| it.stem().to_owned()))
    })?;
    Ok((scenes.remove(at), scenes))
}

fn unload(call: &mut Call) -> Result<Json> {
    let (scene, others) = named(call)?;
    if others.is_empty() {
        return Err(
            Error::invalid(format!("{scene} is the only loaded scene.")).next_step("Load another in its place.")
        );
    }
    change_loaded(call, "close", json!({"file": scene}), others)?;
    Ok(json!({"success": true, "unloaded": scene.stem()}))
}

fn activate(call: &mut Call) -> Result<Json> {
    let (scene, others) = named(call)?;
    change_loaded(call, "set_active_scene", json!({"file": scene}), [vec![scene.clone()], others].concat())?;
    Ok(json!({"success": true, "activeScene": scene.stem()}))
}

fn find(call: &mut Call) -> Result<Json> {
    let (args, name) = (&call.args, search::pattern(call.args.text("namePattern"), false)?);
    let found = Filter { name, tag: args.text("tag"), component: args.text("componentType"), ..Filter::default() }
        .find(call)?;
    let row =
        |it: &Target| call.about(it, json!({"active": search::is_active(call, it)?, "tag": search::tag_of(call, it)?}));
    let objects = rows(&found, args.count("limit"), row)?;
    Ok(json!({"success": true, "count": objects.len(), "total": found.len(), "objects": objects}))
}

fn screenshot(call: &mut Call) -> Result<Json> {
    let name = call.args.text("filename").and_then(|typed| typed.rsplit(['/', '\\']).next()).unwrap_or("screenshot");
    let size = (call.args.count("width") / SUPER_SIZE_STEP).clamp(1, 4);
    let args = json!({"name": name, "folder": "Assets/Screenshots", "super_size": size, "include_image": false});
    call.op("unity_look", "screenshot", args)?;
    call.afterwards(|then, mut result| {
        result["path"] = then.results.last().map_or(Json::Null, |taken| taken["path"].clone());
        Ok(result)
    });
    // The editor does not say how large the picture is.
    Ok(
        json!({"success": true, "path": null, "width": null, "height": null, "isPlaying": call.editor()?.is_some_and(|it| it.playing)}),
    )
}
