//! The `Asset` skills.

use scenewright_files::{AssetPath, EntryKind};
use scenewright_skills::Kind::{Create, Delete, Execute, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, skill};
use serde_json::{Value as Json, json};

use crate::{ASSET, BATCH, search};

pub const MODULE: Module = Module { name: "Asset", skills: SKILLS };

const TRANSFER: &str = "sourcePath! destinationPath!";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("asset_import", Create, "Copy a file from the disk into Assets. A file that is there is replaced, and keeps its GUID.", TRANSFER, import)
        .gives("imported").tags("add external bring image model sound").on_assets().risky(),
    skill("asset_import_batch", Create, "Copy several files into Assets. items: [{sourcePath, destinationPath}].", "items!",
        |call| call.each(TRANSFER, import)).gives(BATCH).tags("add external many").on_assets().risky(),
    skill("asset_delete", Delete, "Delete an asset or a folder.", "assetPath!", |call| delete(call, "assetPath"))
        .gives("deleted").tags("remove file trash").on_assets(),
    skill("asset_delete_batch", Delete, "Delete several assets. items: [{path}].", "items!",
        |call| call.each("path!", |call| delete(call, "path"))).gives(BATCH).tags("remove files many").on_assets(),
    skill("asset_move", Modify, "Move or rename an asset or a folder. References to it still hold.", TRANSFER, relocate)
        .gives("from to").tags("file relocate organize").on_assets(),
    skill("asset_move_batch", Modify, "Move or rename several assets. items: [{sourcePath, destinationPath}].", "items!",
        |call| call.each(TRANSFER, relocate)).gives(BATCH).tags("files organize many").on_assets(),
    skill("asset_duplicate", Create, "Copy an asset beside itself, under a numbered name.", "assetPath!", duplicate)
        .gives("original copy").tags("clone file").on_assets(),
    skill("asset_find", Query, "Search the project's assets with words of their name, t:Type and l:Label.", "searchFilter! limit:int=50", find)
        .gives("count totalFound assets").tags("list files locate prefabs"),
    skill("asset_create_folder", Create, "Make a folder, and any missing folder above it.", "folderPath!", create_folder)
        .gives("path guid").tags("new directory mkdir").on_assets(),
    skill("asset_refresh", Execute, "Have the editor import the files that other programs changed.", "", refresh)
        .gives("message").tags("database reload rescan").on_assets().in_editor().reloads(),
    skill("asset_get_info", Query, "Read an asset's name, type, GUID and labels.", "assetPath!", info)
        .gives("path name type guid labels").tags("inspect file details"),
];

fn import(call: &mut Call) -> Result<Json> {
    let path = call.files().writable(call.args.need("destinationPath")?)?;
    call.op(ASSET, "add_file", json!({"source": call.args.need("sourcePath")?, "path": path, "overwrite": true}))?;
    Ok(json!({"success": true, "imported": path, "target": path}))
}

pub fn delete(call: &mut Call, parameter: &str) -> Result<Json> {
    let path = call.files().known(call.args.need(parameter)?)?;
    call.op(ASSET, "delete", json!({"asset": path}))?;
    Ok(json!({"success": true, "deleted": path, "target": path}))
}

fn relocate(call: &mut Call) -> Result<Json> {
    let from = call.files().known(call.args.need("sourcePath")?)?;
    let moved = call.op(ASSET, "move", json!({"asset": from, "to": call.args.need("destinationPath")?}))?;
    let to = moved.get("path").unwrap_or(call.args.get("destinationPath"));
    Ok(json!({"success": true, "from": from, "to": to, "target": from}))
}

/// As in Unity, the copy of `Coin` is `Coin 1`, and that of `Coin 1` is `Coin 2`.
pub fn duplicate(call: &mut Call) -> Result<Json> {
    let files = call.files();
    let original = files.existing(call.args.need("assetPath")?)?;
    let name = name(call, &original)?;
    let (folder, ending) = original.as_str().split_at(original.as_str().len() - original.name().len());
    let ending = &ending[name.len()..];
    let numbered = name.rsplit_once(' ').and_then(|(base, number)| Some((base, number.parse::<u32>().ok()?)));
    let (base, mut number) = numbered.map_or((name, 0), |(base, number)| (base, u64::from(number)));
    let copy = loop {
        number += 1;
        let copy = files.writable(&format!("{folder}{base} {number}{ending}"))?;
        if files.kind(&copy)?.is_none() && files.kind(&copy.meta())?.is_none() {
            break copy;
        }
    };
    call.op(ASSET, "copy", json!({"asset": original, "to": copy}))?;
    Ok(json!({"success": true, "original": original, "copy": copy}))
}

fn name<'a>(call: &Call, path: &'a AssetPath) -> Result<&'a str> {
    Ok(if call.files().kind(path)? == Some(EntryKind::Folder) { path.name() } else { path.stem() })
}

fn row(call: &Call, path: &AssetPath) -> Result<Json> {
    Ok(json!({"path": path, "name": name(call, path)?, "type": search::type_name(call, path)}))
}

fn find(call: &mut Call) -> Result<Json> {
    let filter = call.args.text("searchFilter").unwrap_or_default().to_owned();
    let found = search::find(call, &filter, None)?;
    let rows = found.iter().take(call.args.count("limit")).map(|path| row(call, path)).collect::<Result<Vec<_>>>()?;
    Ok(json!({"count": rows.len(), "totalFound": found.len(), "assets": rows}))
}

fn create_folder(call: &mut Call) -> Result<Json> {
    let path = call.files().writable(call.args.need("folderPath")?)?;
    if call.files().kind(&path)?.is_some() {
        return Err(Error::invalid(format!("{path} already exists.")).next_step("Use it, or choose another name."));
    }
    let made = call.op(ASSET, "create_folder", json!({"path": path}))?;
    Ok(json!({"success": true, "path": path, "guid": made["guid"]}))
}

fn refresh(call: &mut Call) -> Result<Json> {
    call.op("unity_editor", "refresh", json!({}))?;
    Ok(json!({"success": true, "message": "The editor has imported what changed."}))
}

pub fn info(call: &mut Call) -> Result<Json> {
    let path = call.files().known(call.args.need("assetPath")?)?;
    let (facts, mut row) = (call.op(ASSET, "info", json!({"asset": path}))?, row(call, &path)?);
    (row["guid"], row["labels"]) = (facts["guid"].clone(), facts.get("labels").cloned().unwrap_or(json!([])));
    Ok(row)
}
