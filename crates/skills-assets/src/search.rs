//! Unity's search filters, such as `t:Texture2D l:UI coin`, and its names for the types of assets.

use std::collections::BTreeSet;
use std::sync::Arc;

use scenewright_classes::Class;
use scenewright_files::{AssetPath, EntryKind, main_id};
use scenewright_ops_assets::asset_type;
use scenewright_ops_imports::Importer;
use scenewright_project::ObjectId;
use scenewright_skills::{Call, Error, Result, text};
use serde_json::{Value as Json, json};

use crate::ASSET;
use crate::settings::SPRITE;

/// All words must match, and one of the types and one of the labels. Sorted by path.
pub fn find(call: &mut Call, filter: &str, folder: Option<&str>) -> Result<Vec<AssetPath>> {
    let (mut words, mut types, mut labels, mut glob) = (Vec::new(), Vec::new(), Vec::new(), None);
    for word in filter.split_whitespace() {
        match word.split_once(':').map(|(key, value)| (key.to_lowercase(), value.trim_matches('"'))) {
            None => words.push(word.replace(['*', '"'], " ")),
            Some((key, value)) if key == "t" => types.push(value),
            Some((key, value)) if key == "l" => labels.push(Some(value)),
            Some((key, value)) if key == "glob" => glob = Some(value),
            Some(_) => {
                return Err(Error::invalid(format!("The filter {word:.80} is not known."))
                    .next_step("Use words of the name, t:Type, l:Label and glob:Pattern."));
            }
        }
    }
    if types.is_empty() {
        types = vec!["Object", "Folder"];
    }
    if labels.is_empty() {
        labels.push(None);
    }
    let mut found = BTreeSet::new();
    for (typed, label) in types.iter().flat_map(|typed| labels.iter().map(move |label| (typed, label))) {
        let args = json!({"name": words.join(" "), "label": label, "glob": glob, "folder": folder});
        found.extend(of_type(call, typed, &args)?);
    }
    Ok(found.into_iter().collect())
}

fn of_type(call: &mut Call, typed: &str, args: &Json) -> Result<Vec<AssetPath>> {
    let lower = typed.to_lowercase();
    let class = match &*lower {
        "object" | "gameobject" | "mesh" | "sprite" | "scriptableobject" => None,
        _ if asset_type::named(typed).is_some() => None,
        _ => Some(call.project().scripts().find(call.files(), typed)?),
    };
    let kinds = match &*lower {
        "object" => vec![None],
        "gameobject" => vec![Some("Prefab"), Some("Model")],
        "mesh" => vec![Some("Model"), Some("Asset")],
        "sprite" => vec![Some("Texture")],
        _ if class.is_some() => vec![Some("Asset")],
        _ => vec![Some(typed)],
    };
    let mut found = Vec::new();
    for kind in kinds {
        let mut args = args.clone();
        args["type"] = kind.into();
        let rows = call.all(ASSET, "asset_find", args, "assets")?;
        found.extend(rows.iter().map(|row| AssetPath::listed(text(&row["path"]))));
    }
    let is_sprite = |importer: Importer| importer.integer("textureType") == Some(SPRITE);
    found.retain(|path| match (&*lower, &class) {
        (_, Some(class)) => class_of(call, path).is_some_and(|own| own.is_a(&class.full_name)),
        ("sprite", _) => Importer::read(call.files(), path.as_str(), "TextureImporter").is_ok_and(is_sprite),
        ("shader", _) => ["shader", "shadergraph"].contains(&path.extension().as_str()),
        ("mesh", _) => path.extension() != "asset" || type_name(call, path) == "Mesh",
        _ => true,
    });
    Ok(found)
}

/// The first `limit` assets of a type that pass the call's `filter`, under `key`.
pub fn listed(call: &mut Call, kind: &str, key: &str, row: fn(&mut Call, &AssetPath) -> Json) -> Result<Json> {
    let filter = format!("t:{kind} {}", call.args.text("filter").unwrap_or_default());
    let (found, limit) = (find(call, &filter, None)?, call.args.count("limit"));
    let rows: Vec<_> = found.iter().take(limit).map(|path| row(call, path)).collect();
    Ok(json!({"success": true, "totalFound": found.len(), "showing": rows.len(), key: rows}))
}

pub fn main_object(call: &Call, path: &AssetPath) -> Result<ObjectId> {
    let id = main_id(&*call.files().read_yaml(path)?);
    id.map(ObjectId::local).ok_or_else(|| Error::invalid(format!("{path} has no main object.")))
}

/// Of the main object of a file in Unity's text format.
pub fn class_of(call: &Call, path: &AssetPath) -> Option<Arc<Class>> {
    call.project().class_of(&*call.project().objects(path).ok()?, main_object(call, path).ok()?).ok()?
}

/// The class of its main object. Null where only its importer knows.
pub fn type_name(call: &Call, path: &AssetPath) -> Json {
    let project = call.project();
    let saved = || project.class_name(&*project.objects(path).ok()?, main_object(call, path).ok()?).ok();
    match asset_type::of(path, call.files().kind(path).ok().flatten().unwrap_or(EntryKind::File)) {
        "Texture" => "Texture2D".into(),
        "Prefab" | "Model" => "GameObject".into(),
        "Scene" => "SceneAsset".into(),
        "Script" => "MonoScript".into(),
        "Folder" | "Plugin" => "DefaultAsset".into(),
        "AssemblyDefinition" => "AssemblyDefinitionAsset".into(),
        "Asset" | "Other" | "AudioMixer" | "AnimatorController" | "PhysicsMaterial" | "Timeline" => saved().into(),
        name => name.into(),
    }
}

pub fn is_of_type(path: &AssetPath, kind: &str) -> bool {
    asset_type::of(path, EntryKind::File) == kind
}

/// The asset that a parameter names, which must be of one of the search's types.
pub fn given(call: &Call, parameter: &str, kind: &str) -> Result<AssetPath> {
    let path = call.files().known(call.args.need(parameter)?)?;
    if is_of_type(&path, kind) && call.files().kind(&path)? != Some(EntryKind::Folder) {
        return Ok(path);
    }
    Err(Error::invalid(format!("{path} is not of the type {kind}."))
        .next_step(format!("`asset_find` with t:{kind} lists those that are.")))
}

/// Of what a reference points at. Null if it is empty.
pub fn name_of(reference: &Json) -> Json {
    let of_path = |path: &str| {
        let name = path.strip_prefix("builtin:").map(str::to_owned);
        name.unwrap_or_else(|| AssetPath::listed(path).stem().to_owned())
    };
    reference.get("name").cloned().unwrap_or_else(|| reference["asset"].as_str().map(of_path).into())
}
