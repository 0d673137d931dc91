//! Lists of assets that several modules need.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use scenewright_files::{AssetPath, EntryKind};
use scenewright_ops_assets::asset_type;
use scenewright_skills::{Call, Error, Result, text};
use serde_json::{Value as Json, json};

pub const UNUSED_NOTE: &str = "Code may still load these by a path or a name that it puts together.";

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// The files that `asset_find` gives for these arguments.
pub fn find(call: &mut Call, args: Json) -> Result<Vec<AssetPath>> {
    let rows = call.all("unity_asset", "asset_find", args, "assets")?;
    Ok(rows.iter().filter(|row| row["missing"] != true).map(|row| AssetPath::listed(text(&row["path"]))).collect())
}

/// Those of a type in `Assets` that pass `filter`, which is as in Unity's search field: words of the name, and `l:label`.
pub fn filtered(call: &mut Call, kind: &str) -> Result<Vec<AssetPath>> {
    let (mut words, mut label) = (Vec::new(), None);
    for word in call.args.text("filter").unwrap_or_default().split_whitespace() {
        match word.strip_prefix("l:") {
            Some(name) if label.is_none() => label = Some(name),
            _ if word.contains([':', '/', '\\', '*']) => {
                return Err(Error::invalid(format!("`filter` cannot hold {word:.80}."))
                    .next_step("Give words of the file's name, and at most one `l:label`."));
            }
            _ => words.push(word),
        }
    }
    let name = (!words.is_empty()).then(|| words.join(" "));
    let args = json!({"type": kind, "folder": "Assets", "name": name, "label": label});
    find(call, args)
}

/// With the class of its main object, where its extension tells that.
pub fn row(path: &AssetPath) -> Json {
    let class = match asset_type::of(path, EntryKind::File) {
        "Prefab" | "Model" => Some("GameObject"),
        "Scene" => Some("SceneAsset"),
        "Script" => Some("MonoScript"),
        "Texture" => Some("Texture2D"),
        "Asset" | "Other" | "Plugin" => None,
        same => Some(same),
    };
    json!({"path": path, "name": path.stem(), "type": class})
}

/// Largest first.
pub fn by_size(call: &mut Call, args: Json) -> Result<Vec<(AssetPath, u64)>> {
    let mut sized = Vec::new();
    for path in find(call, args)? {
        if call.files().kind(&path)? == Some(EntryKind::File) {
            let size = call.files().size(&path)?;
            sized.push((path, size));
        }
    }
    sized.sort_by_key(|(_, size)| Reverse(*size));
    Ok(sized)
}

pub fn unused(call: &mut Call) -> Result<Json> {
    let (kind, folder) =
        (call.args.need("assetType")?.to_owned(), call.args.text("searchPath").unwrap_or("Assets").to_owned());
    let wanted = BTreeSet::from_iter(find(call, json!({"type": kind, "folder": folder}))?);
    let args = json!({"folder": folder, "scenes": asset_type::named(&kind) == Some(asset_type::SCENE)});
    let all = call.all("unity_project", "unused", args, "assets")?;
    let rows = all.iter().filter_map(|found| {
        let mut row = row(wanted.get(text(&found["path"]))?);
        row["sizeBytes"] = found["bytes"].clone();
        Some(row)
    });
    let rows: Vec<_> = rows.take(call.args.count("limit")).collect();
    Ok(json!({
        "success": true, "assetType": kind, "searchPath": folder, "potentiallyUnusedCount": rows.len(),
        "note": UNUSED_NOTE, "assets": rows,
    }))
}

/// Below the folder that the parameter names.
pub fn empty_folders(call: &mut Call, parameter: &str, deletes: bool) -> Result<Vec<AssetPath>> {
    let args = json!({"folder": call.args.get(parameter)});
    let found = call.all("unity_project", "empty_folders", args, "folders")?;
    let found: Vec<_> = found.iter().map(|path| AssetPath::listed(text(path))).collect();
    if deletes {
        delete(call, &found)?;
    }
    Ok(found)
}

/// What lies in one of the folders among them goes with that folder.
pub fn delete(call: &mut Call, paths: &[AssetPath]) -> Result<()> {
    let all: BTreeSet<_> = paths.iter().collect();
    for path in &all {
        if !std::iter::successors(path.parent(), AssetPath::parent).any(|above| all.contains(&above)) {
            call.op("unity_asset", "delete", json!({"asset": path}))?;
        }
    }
    Ok(())
}
