//! `unity_project duplicates` and `empty_folders`

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use scenewright_files::{AssetPath, EntryKind, Error, Files, Hash, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step, page};
use scenewright_ops_assets::asset_type;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

fn folder_at(files: &Files, typed: Option<&str>) -> Result<AssetPath> {
    let path = files.existing(typed.unwrap_or("Assets"))?;
    match files.kind(&path)? {
        Some(EntryKind::Folder) => Ok(path),
        _ => Err(Error::invalid(format!("{path} is not a folder.")).next_step("Name a folder, such as Assets.")),
    }
}

/// Lists the groups of files that have the same bytes, most wasted space first. Their import settings may differ.
/// Empty files are left out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Duplicates {
    /// Only what lies below this folder. By default `Assets`.
    folder: Option<String>,
    /// Only this type: Texture, Model, AudioClip, Material, ...
    #[serde(rename = "type")]
    asset_type: Option<String>,
    /// The most groups to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl Operation for Duplicates {
    const INFO: Info = Info {
        tool: "unity_project",
        op: "duplicates",
        summary: "Find files with the same bytes",
        example: r#"{"type": "Texture"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let folder = folder_at(files, self.folder.as_deref())?;
        let unknown = |typed| Error::invalid(format!("There is no type {typed:.80}.")).accepted(asset_type::names());
        let wanted = self.asset_type.as_deref().map(|typed| asset_type::named(typed).ok_or_else(|| unknown(typed)));
        let (wanted, assets) = (wanted.transpose()?, files.assets()?);
        let mut by_size = BTreeMap::<u64, Vec<&AssetPath>>::new();
        for path in assets.iter().filter(|path| path.is_within(&folder) && !path.is_private()) {
            if wanted.is_none_or(|wanted| asset_type::of(path, EntryKind::File) == wanted) {
                by_size.entry(files.size(path)?).or_default().push(path);
            }
        }
        let mut groups = Vec::new();
        for (size, paths) in by_size.into_iter().filter(|(size, paths)| *size > 0 && paths.len() > 1) {
            let mut by_hash = BTreeMap::<Hash, Vec<&AssetPath>>::new();
            for path in paths {
                by_hash.entry(Hash::of(&files.read_owned(path)?)).or_default().push(path);
            }
            let repeated = by_hash.into_values().filter(|paths| paths.len() > 1);
            groups.extend(repeated.map(|paths| (Reverse(size * (paths.len() as u64 - 1)), paths, size)));
        }
        groups.sort();
        let page = page(&groups, self.limit, self.cursor.as_deref(), |(wasted, paths, size)| {
            Ok(json!({"files": paths, "bytes": size, "wasted_bytes": wasted.0}))
        })?;
        Ok(page.into_json("groups"))
    }
}

/// Lists the folders that hold nothing but other such folders. One with a hidden file such as `.gitkeep`, or with the
/// `.meta` file of an absent asset, is not empty.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EmptyFolders {
    /// Only what lies below this folder. By default `Assets`.
    folder: Option<String>,
    /// The most folders to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl Operation for EmptyFolders {
    const INFO: Info = Info {
        tool: "unity_project",
        op: "empty_folders",
        summary: "Find folders with no files",
        example: "{}",
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let root = folder_at(files, self.folder.as_deref())?;
        let mut filled = BTreeSet::new();
        for path in files.assets()?.iter().chain(&files.unentered()?) {
            let mut above = path.parent();
            while let Some(folder) = above.filter(|folder| !filled.contains(folder)) {
                above = folder.parent();
                filled.insert(folder);
            }
        }
        let mut empty = Vec::new();
        for folder in files.folders()? {
            if folder != root && folder.is_within(&root) && !filled.contains(&folder) {
                let inside = files.contents(&folder)?;
                if inside.ignored.is_empty() && inside.assets.iter().all(|(_, kind)| *kind == EntryKind::Folder) {
                    empty.push(folder);
                }
            }
        }
        Ok(page(&empty, self.limit, self.cursor.as_deref(), |folder| Ok(json!(folder)))?.into_json("folders"))
    }
}
