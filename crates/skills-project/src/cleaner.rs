//! The `Cleaner` skills.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use scenewright_files::{AssetPath, EntryKind};
use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, extended, skill, text};
use serde_json::{Value as Json, json};

use crate::assets::{self, megabytes};
use crate::losses::{self, Scriptless};
use crate::survey::Survey;

pub const MODULE: Module = Module { name: "Cleaner", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill(
        "cleaner_find_unused_assets",
        Kind::Analyze,
        "List the assets of a type in a folder that nothing in the project uses, largest first.",
        "assetType=Material searchPath=Assets limit:int=100",
        assets::unused,
    )
    .gives("assetType searchPath potentiallyUnusedCount note assets")
    .tags("unreferenced orphan dead"),
    skill(
        "cleaner_find_duplicates",
        Kind::Analyze,
        "Find the files of a type that have the same bytes.",
        "assetType=Texture2D searchPath=Assets limit:int=50",
        duplicates,
    )
    .gives("duplicateGroupCount totalWastedBytes totalWastedMB groups")
    .tags("identical copies redundant assets textures"),
    skill(
        "cleaner_find_missing_references",
        Kind::Analyze,
        "Find the scene's missing scripts, and its fields that refer to something which is gone.",
        "includeInactive:bool=true",
        missing,
    )
    .gives("issueCount missingScripts missingReferences issues")
    .tags("broken dangling null"),
    skill(
        "cleaner_delete_assets",
        Kind::Delete,
        "Delete assets in two calls: paths gives a preview and a confirmToken, and the token deletes them.",
        "paths:array confirmToken",
        delete,
    )
    .gives("action totalMB message")
    .tags("remove files")
    .on_assets(),
    skill(
        "cleaner_get_asset_usage",
        Kind::Query,
        "List the files that refer to an asset.",
        "assetPath! limit:int=50",
        usage,
    )
    .gives("asset usedByCount usedBy")
    .tags("where used references who uses"),
    skill(
        "cleaner_find_empty_folders",
        Kind::Analyze,
        "List the folders that hold no file.",
        "searchPath=Assets",
        find_empty_folders,
    )
    .gives("count folders")
    .tags("directories tidy"),
    skill(
        "cleaner_delete_empty_folders",
        Kind::Delete,
        "Delete the folders that hold no file.",
        "searchPath=Assets",
        delete_empty_folders,
    )
    .gives("deleted total")
    .tags("directories tidy remove")
    .on_assets(),
    skill(
        "cleaner_find_large_assets",
        Kind::Analyze,
        "List the largest files in a folder.",
        "searchPath=Assets limit:int=20 minSizeBytes:int=0",
        largest,
    )
    .gives("count assets")
    .tags("biggest size heavy disk space"),
    skill(
        "cleaner_fix_missing_scripts",
        Kind::Modify,
        "Remove the scene's components whose script is gone for certain.",
        "includeInactive:bool=true",
        fix_missing_scripts,
    )
    .gives("removedComponents skipped")
    .tags("broken repair strip")
    .risky(),
    skill(
        "cleaner_get_dependency_tree",
        Kind::Query,
        "List the assets that an asset needs, directly or through others.",
        "assetPath! recursive:bool=true",
        dependencies,
    )
    .gives("assetPath dependencyCount dependencies")
    .tags("uses requires depends"),
];

const TOKEN_LIFE: Duration = Duration::from_secs(300);

/// By token.
#[derive(Default)]
struct Previews(HashMap<String, Preview>);

#[derive(Clone)]
struct Preview {
    made: Instant,
    paths: Vec<AssetPath>,
    files: BTreeSet<(AssetPath, u64)>,
}

fn duplicates(call: &mut Call) -> Result<Json> {
    let args = json!({"type": call.args.get("assetType"), "folder": call.args.get("searchPath")});
    let mut groups = call.all("unity_project", "duplicates", args, "groups")?;
    groups.truncate(call.args.count("limit"));
    let wasted: u64 = groups.iter().filter_map(|group| group["wasted_bytes"].as_u64()).sum();
    let rows = groups.iter().map(|group| {
        let count = group["files"].as_array().map(Vec::len);
        json!({"count": count, "sizeBytes": group["bytes"], "wastedBytes": group["wasted_bytes"], "files": group["files"]})
    });
    Ok(json!({
        "success": true, "assetType": call.args.get("assetType"), "duplicateGroupCount": groups.len(),
        "totalWastedBytes": wasted, "totalWastedMB": megabytes(wasted), "groups": Json::from_iter(rows),
    }))
}

fn missing(call: &mut Call) -> Result<Json> {
    let (survey, with_inactive) = (Survey::loaded(call)?, call.args.flag("includeInactive"));
    let (scriptless, mut issues) = (Scriptless::of(call, &survey)?, Vec::new());
    for node in survey.nodes.iter().filter(|node| with_inactive || node.is_active) {
        issues.extend(
            scriptless.on(node).iter().map(|(at, ..)| node.row(json!({"type": "MissingScript", "componentIndex": at}))),
        );
    }
    let scripts = issues.len();
    let references = losses::missing_references(call, &survey, with_inactive)?;
    issues.extend(references.into_iter().map(|row| extended(json!({"type": "MissingReference"}), row)));
    Ok(json!({
        "success": true, "issueCount": issues.len(), "missingScripts": scripts,
        "missingReferences": issues.len() - scripts, "issues": issues,
    }))
}

fn fix_missing_scripts(call: &mut Call) -> Result<Json> {
    let with_inactive = call.args.flag("includeInactive");
    let removal = losses::remove_scriptless(call, with_inactive, false)?;
    Ok(json!({"success": true, "removedComponents": removal.components, "skipped": removal.skipped}))
}

/// Each file at or below these paths, with its size.
fn files_in(call: &Call, paths: &[AssetPath]) -> Result<BTreeSet<(AssetPath, u64)>> {
    let mut found = BTreeSet::new();
    for path in paths {
        for (file, _) in call.files().contents(path)?.assets {
            if call.files().kind(&file)? == Some(EntryKind::File) {
                let size = call.files().size(&file)?;
                found.insert((file, size));
            }
        }
    }
    Ok(found)
}

fn bytes_of(files: &BTreeSet<(AssetPath, u64)>) -> u64 {
    files.iter().map(|(_, size)| size).sum()
}

fn preview(call: &mut Call) -> Result<Json> {
    let (mut rows, mut paths) = (Vec::new(), Vec::new());
    for typed in call.args.list("paths")? {
        let path =
            call.files().writable(typed.as_str().ok_or_else(|| Error::invalid("`paths` is a list of texts."))?)?;
        let found = call.files().existing(path.as_str()).ok();
        let size = bytes_of(&files_in(call, found.as_slice())?);
        rows.push(json!({"path": path, "exists": found.is_some(), "sizeBytes": size, "sizeMB": megabytes(size)}));
        paths.extend(found);
    }
    let (files, token) = (files_in(call, &paths)?, format!("{:016x}", fastrand::u64(..)));
    let result = json!({
        "success": true, "action": "preview", "totalAssets": rows.len(), "existingAssets": paths.len(),
        "totalBytes": bytes_of(&files), "totalMB": megabytes(bytes_of(&files)), "confirmToken": token,
        "message": "Nothing is deleted yet. Call again with this confirmToken.", "expiresIn": "5 minutes",
        "assetsToDelete": rows,
    });
    call.afterwards(move |after, result| {
        after.host.state(|Previews(all): &mut Previews| {
            all.retain(|_, preview| preview.made.elapsed() < TOKEN_LIFE);
            all.insert(token, Preview { made: Instant::now(), paths, files });
        });
        Ok(result)
    });
    Ok(result)
}

fn delete(call: &mut Call) -> Result<Json> {
    let Some(token) = call.args.text("confirmToken").map(str::to_owned) else { return preview(call) };
    let refusal = |cause: &str| Error::invalid(cause).next_step("Call with `paths` alone for a new preview.");
    let found = call.host.state(|Previews(all): &mut Previews| all.get(&token).cloned());
    let Preview { paths, files, .. } = found
        .filter(|preview| preview.made.elapsed() < TOKEN_LIFE)
        .ok_or_else(|| refusal("The confirmToken is unknown, spent or expired."))?;
    if call.args.has("paths") {
        let given = call.args.list("paths")?;
        let given: BTreeSet<_> = given.iter().filter_map(|typed| call.files().existing(text(typed)).ok()).collect();
        if given != BTreeSet::from_iter(paths.iter().cloned()) {
            return Err(refusal("`paths` are not those of the confirmToken's preview."));
        }
    }
    if files_in(call, &paths)? != files {
        return Err(refusal("The files have changed since the preview."));
    }
    assets::delete(call, &paths)?;
    call.afterwards(move |after, result| {
        after.host.state(|Previews(all): &mut Previews| all.remove(&token));
        Ok(result)
    });
    let rows: Json = paths.iter().map(|path| json!({"path": path, "deleted": true})).collect();
    Ok(json!({
        "success": true, "action": "deleted", "deletedCount": paths.len(), "totalMB": megabytes(bytes_of(&files)),
        "message": format!("Assets deleted: {}.", paths.len()), "results": rows,
    }))
}

fn usage(call: &mut Call) -> Result<Json> {
    let asset = call.files().existing(call.args.need("assetPath")?)?;
    let places = call.all("unity_asset", "references", json!({"asset": asset}), "references")?;
    let users = places.iter().map(|place| AssetPath::listed(text(&place["file"])));
    let users: BTreeSet<_> =
        users.map(|file| file.described_asset().unwrap_or(file)).filter(|file| *file != asset).collect();
    let rows: Vec<_> = users.iter().take(call.args.count("limit")).map(assets::row).collect();
    Ok(json!({"success": true, "asset": assets::row(&asset), "usedByCount": rows.len(), "usedBy": rows}))
}

fn dependencies(call: &mut Call) -> Result<Json> {
    let asset = call.files().existing(call.args.need("assetPath")?)?;
    let args = json!({"asset": asset, "recursive": call.args.flag("recursive")});
    let found = call.all("unity_asset", "dependencies", args, "dependencies")?;
    let rows: Vec<_> =
        found.iter().filter_map(|it| it["path"].as_str()).map(|path| assets::row(&AssetPath::listed(path))).collect();
    Ok(json!({"success": true, "assetPath": asset, "dependencyCount": rows.len(), "dependencies": rows}))
}

fn find_empty_folders(call: &mut Call) -> Result<Json> {
    let folders = assets::empty_folders(call, "searchPath", false)?;
    Ok(json!({"success": true, "count": folders.len(), "folders": folders}))
}

fn delete_empty_folders(call: &mut Call) -> Result<Json> {
    let count = assets::empty_folders(call, "searchPath", true)?.len();
    Ok(json!({"success": true, "deleted": count, "total": count}))
}

fn largest(call: &mut Call) -> Result<Json> {
    let args = json!({"folder": call.args.need("searchPath")?});
    let large =
        assets::by_size(call, args)?.into_iter().filter(|(_, size)| *size > call.args.count("minSizeBytes") as u64);
    let rows = large
        .take(call.args.count("limit"))
        .map(|(path, size)| json!({"path": path, "sizeBytes": size, "sizeMB": megabytes(size)}));
    let rows: Vec<_> = rows.collect();
    Ok(json!({"success": true, "count": rows.len(), "assets": rows}))
}
