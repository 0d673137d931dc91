//! The mock editor's state, as `cases/Case.cs` reads it and as it writes its own.

use std::fs;

use scenewright_mock_editor::{InstanceId, Memory, Scene, Unity};
use serde_json::{Map, Value as Json, json};

pub fn world(unity: &mut Unity) -> Json {
    let assets = unity.assets.iter().filter(|(path, _)| unity.root.join(path).is_file()).map(|(path, _)| path.clone());
    let paths: Vec<String> = assets.chain(settings(unity)).collect();
    let files: Vec<Json> = paths.iter().map(|path| file(unity, path)).collect();
    let facts = [
        ("playing", unity.play.is_playing),
        ("scripts_failed", unity.compiler.has_failed),
        ("verify_saving", unity.kept::<Memory>().verifies_saving),
    ];
    let open = |scene: &Scene| {
        let mut open = listed(scene);
        open["roots"] = tree(scene, None, true);
        open
    };
    let assets = unity.selected_assets.iter().filter_map(|path| unity.asset_id(path));
    json!({
        "facts": facts.iter().filter(|(_, holds)| *holds).map(|(fact, _)| *fact).collect::<Json>(),
        "frame": unity.frame_count(),
        "files": files,
        "unsaved": unity.dirty_assets.keys().collect::<Vec<_>>(),
        "scenes": unity.scenes.iter().map(open).collect::<Json>(),
        "prefab": unity.stage.as_ref().map(open),
        "selection": unity.selection.iter().copied().chain(assets).collect::<Json>(),
    })
}

fn file(unity: &mut Unity, path: &str) -> Json {
    let text = fs::read_to_string(unity.root.join(path)).unwrap();
    let has_objects = path.ends_with(".unity") || path.ends_with(".prefab");
    let roots = has_objects.then(|| unity.read_scene(path).ok()).flatten().map(|scene| tree(&scene, None, false));
    let objects =
        if path.ends_with(".mat") || path.ends_with(".asset") { unity.held(path) } else { vec![(1, json!({}))] };
    json!({
        "path": path,
        "guid": unity.guid_of(path).map(String::from).unwrap_or_default(),
        "id": unity.asset_id(path).unwrap_or_default(),
        "read_only": fs::metadata(unity.root.join(path)).unwrap().permissions().readonly(),
        "has_script": text.contains("MonoBehaviour:"),
        "loaded": !unity.kept::<Memory>().unloaded.contains(path),
        "roots": roots,
        "objects": objects.iter().map(|(id, fields)| json!({"file_id": id.to_string(), "fields": fields})).collect::<Json>(),
    })
}

fn settings(unity: &Unity) -> Vec<String> {
    let names = fs::read_dir(unity.root.join("ProjectSettings")).unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("ProjectSettings/{}", name.display()));
    paths.filter(|path| path.ends_with(".asset")).collect()
}

fn tree(scene: &Scene, parent: Option<InstanceId>, has_ids: bool) -> Json {
    let children = scene.children(parent).map(|object| {
        let children = tree(scene, Some(object.id), has_ids);
        json!({"name": object.name, "id": has_ids.then_some(object.id), "children": children})
    });
    children.collect()
}

fn listed(scene: &Scene) -> Json {
    json!({"path": scene.path, "loaded": scene.loaded, "active": scene.active, "dirty": scene.dirty})
}

/// Every file with unsaved changes.
pub fn unsaved(unity: &Unity) -> Vec<String> {
    let scenes = unity.all_scenes().filter(|scene| scene.dirty).map(|scene| scene.path.clone());
    let mut paths: Vec<String> = scenes.chain(unity.dirty_assets.keys().cloned()).collect();
    paths.sort();
    paths
}

/// `was_unsaved` is [`unsaved`] before the piece ran. What is gone from it must have been saved.
pub fn outcome(unity: &mut Unity, was_unsaved: &[String]) -> Json {
    let place = |id: &InstanceId| {
        let indexes = unity.indexes_of(*id).unwrap().into_iter().map(|index| format!("/{index}"));
        format!("{}{}", unity.scene_of(*id).unwrap().path, indexes.collect::<String>())
    };
    let selection: Json = unity.selection.iter().map(place).chain(unity.selected_assets.clone()).collect();
    let held = settings(unity).into_iter().filter_map(|path| Some((path.clone(), unity.held(&path).pop()?.1)));
    let held: Map<String, Json> = held.collect();
    let left = unsaved(unity);
    json!({
        "scenes": unity.scenes.iter().map(listed).collect::<Json>(),
        "prefab": unity.stage.as_ref().map(|stage| json!({"path": stage.path, "dirty": stage.dirty})),
        "selection": selection,
        "unsaved": unity.dirty_assets.keys().collect::<Vec<_>>(),
        "settings": held,
        "saved": was_unsaved.iter().filter(|path| !left.contains(path)).collect::<Vec<_>>(),
        "harms": [],
    })
}
