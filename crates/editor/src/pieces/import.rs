//! Reading back what the editor holds of the files that a plan wrote.

use std::collections::HashSet;

use scenewright_files::Result;
use scenewright_link::Editor;
use scenewright_yaml::File;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::changes::{Change, Changes, Leaf};
use super::held::{Held, OTHER_TYPE};
use super::send::Done;
use super::source::{Piece, Row};

/// How many changed properties are read of one asset, and of all of them.
const MAX_PER_ASSET: usize = 100;
const MAX_IN_ASSETS: usize = 1000;
/// A settings file with more changes than this is left to Unity's own reload.
const MAX_SETTINGS: usize = 5000;
/// The same for one whose changes have a longer value than this.
const MAX_VALUE_BYTES: usize = 16_000;
/// How many properties a sentence names.
const MAX_NAMED: usize = 5;

/// Unity imports such a folder as one plug-in, and nothing in it.
const PLUGIN_FOLDERS: [&str; 5] = [".androidlib", ".bundle", ".framework", ".plugin", ".xcframework"];

/// A file that Scenewright wrote, and that Unity has been told to import.
pub struct Written {
    pub path: String,
    pub guid: Option<String>,
    /// The text before and after, of a YAML asset or settings file that was there before. Not given for scenes and
    /// prefabs.
    pub edit: Option<(Vec<u8>, Vec<u8>)>,
    pub is_gone: bool,
}

#[derive(Debug)]
pub struct Observed {
    pub path: String,
    /// Such as `its GUID`, or a property's path.
    pub label: String,
    pub value: Json,
    /// Only if it does not agree.
    pub expected: Option<Json>,
}

#[derive(Debug, Default)]
pub struct Imported {
    pub observed: Vec<Observed>,
    /// A sentence for each thing that could not be read back.
    pub not_read: Vec<String>,
}

/// Reads back what the editor now holds of these files. Unity keeps its settings in memory, so it first sets there
/// what changed in a settings file. After such a file is put back, call it again with the edit reversed.
pub fn check_import(editor: &Editor, written: &[Written]) -> Result<Imported> {
    #[derive(Deserialize)]
    struct Read {
        held: Vec<Held>,
    }
    let mut imported = Imported::default();
    let (identities, edits) = (identities(written), edits(written, &mut imported.not_read));

    let settings: Vec<Row> = edits.iter().flat_map(Edit::rows_to_set).collect();
    for data in Piece::SET_SETTINGS.calls(&[""], &settings)? {
        Piece::SET_SETTINGS.change::<Done>(editor, &data)?;
    }

    let guids = identities.iter().map(|file| vec!["guid".to_owned(), file.path.clone()]);
    let rows: Vec<Row> = guids.chain(edits.iter().flat_map(Edit::rows_to_read)).collect();
    let mut held = Vec::new();
    for data in Piece::CHECK_IMPORT.calls(&[""], &rows)? {
        held.extend(Piece::CHECK_IMPORT.run::<Read>(editor, &data)?.held);
    }
    if held.len() != rows.len() {
        return Err(Piece::CHECK_IMPORT.misshapen(format!("it has {} values, not {}", held.len(), rows.len())));
    }
    let mut held = held.into_iter();
    for (file, held) in identities.iter().zip(&mut held) {
        let Held::Text(guid) = held else { return Err(Piece::CHECK_IMPORT.misshapen("a GUID is not text")) };
        judge_guid(file, &guid, &mut imported);
    }
    for edit in &edits {
        edit.judge(&mut held, &mut imported);
    }
    Ok(imported)
}

/// The files that the asset database should have, or no longer have.
fn identities(written: &[Written]) -> Vec<&Written> {
    let is_asset =
        |path: &str| path.starts_with("Assets/") || path.starts_with("Packages/") && path.split('/').count() > 2;
    let assets = || written.iter().filter(|file| is_asset(&file.path) && !file.path.ends_with(".meta"));
    // Unity's look-up ignores letter case, so a file that changed only in that is still found by its old name.
    let present: HashSet<String> = assets().filter(|file| !file.is_gone).map(|file| file.path.to_lowercase()).collect();
    assets().filter(|file| !file.is_gone || !present.contains(&file.path.to_lowercase())).collect()
}

fn judge_guid(file: &Written, held: &str, imported: &mut Imported) {
    let path = file.path.clone();
    // A package's folder need not have the name that Unity knows it by.
    let must_be_known = file.guid.is_some() && path.starts_with("Assets/") && !is_skipped_by_unity(&path);
    let expected = match (file.is_gone, held) {
        (true, "") => None,
        (true, _) => Some(Json::Null),
        (false, "") if !must_be_known => {
            return imported.not_read.push(format!("{path} was not read back: the editor has no asset at that path."));
        }
        (false, _) => file.guid.as_ref().filter(|guid| !guid.eq_ignore_ascii_case(held)).map(|guid| json!(guid)),
    };
    let value = if held.is_empty() { Json::Null } else { json!(held) };
    imported.observed.push(Observed { path, label: "its GUID".to_owned(), value, expected });
}

fn is_skipped_by_unity(path: &str) -> bool {
    let path = path.to_lowercase();
    path.split('/').any(|part| part.starts_with('.') || part.ends_with('~') || part.ends_with(".tmp") || part == "cvs")
        || path.rsplit('/').skip(1).any(|folder| PLUGIN_FOLDERS.iter().any(|ending| folder.ends_with(ending)))
}

struct Edit<'a> {
    path: &'a str,
    is_settings: bool,
    changes: Changes,
}

fn edits<'a>(written: &'a [Written], not_read: &mut Vec<String>) -> Vec<Edit<'a>> {
    let (mut edits, mut room) = (Vec::new(), MAX_IN_ASSETS);
    for Written { path, edit, .. } in written.iter().filter(|file| !file.is_gone && !file.path.ends_with(".meta")) {
        // Unity does not read our own files there.
        let is_settings = path.starts_with("ProjectSettings/") && !path.starts_with("ProjectSettings/Scenewright");
        let parse = |bytes: &Vec<u8>| File::from_bytes(bytes.clone()).ok();
        let Some((before, after)) = edit.as_ref().and_then(|(before, after)| parse(before).zip(parse(after))) else {
            if is_settings {
                not_read
                    .push(format!("{path} was not read back, so Unity may keep its old settings until it restarts."));
            } else if edit.is_some() {
                not_read.push(format!("The values in {path} were not read back, because it is not Unity's YAML."));
            }
            continue;
        };
        let changes =
            Changes::between(&before, &after, if is_settings { MAX_SETTINGS } else { MAX_PER_ASSET.min(room) });
        if changes.left_out > 0 {
            not_read.push(format!("{} more changed values in {path} were not read back.", changes.left_out));
        }
        room -= if is_settings { 0 } else { changes.list.len() };
        edits.push(Edit { path, is_settings, changes });
    }
    edits
}

impl Edit<'_> {
    fn rows_to_set(&self) -> impl Iterator<Item = Row> {
        let fits = |change: &Change| change.new.text().len() <= MAX_VALUE_BYTES;
        let Changes { list, left_out, runs_scripts, .. } = &self.changes;
        let is_set = self.is_settings && *left_out == 0 && !runs_scripts && list.iter().all(fits);
        list.iter().filter(move |_| is_set).map(|change| {
            let start = [self.path.to_owned(), change.new.kind().to_owned(), change.new.text()];
            start.into_iter().chain(change.fields()).collect()
        })
    }

    fn rows_to_read(&self) -> impl Iterator<Item = Row> {
        let load = if self.changes.runs_scripts { "if_loaded" } else { "load" };
        self.changes.list.iter().map(move |change| {
            let start = [change.new.kind(), self.path, &change.file_id.to_string(), load].map(str::to_owned);
            start.into_iter().chain(change.fields()).collect()
        })
    }

    fn judge(&self, held: &mut impl Iterator<Item = Held>, imported: &mut Imported) {
        let mut unread: Vec<(&str, Vec<String>)> = Vec::new();
        for (change, held) in self.changes.list.iter().zip(held) {
            let mut label = change.label();
            if self.changes.has_several_objects {
                label = format!("{label} of object {}", change.file_id);
            }
            let expected = match (held.is(&change.new), &held) {
                (Some(true), _) => Ok(None),
                (Some(false), _) if self.disagrees(change, &held) => Ok(Some(held.json_like(&change.new))),
                (Some(false), _) => Err("the editor holds another value, which Unity can derive as it loads"),
                (None, Held::Unread(why)) => Err(*why),
                (None, _) => Err(OTHER_TYPE),
            };
            match expected {
                Ok(expected) => {
                    imported.observed.push(Observed {
                        path: self.path.to_owned(),
                        label,
                        value: held.json(),
                        expected,
                    });
                }
                Err(why) => match unread.iter_mut().find(|(same, _)| *same == why) {
                    Some((_, labels)) => labels.push(label),
                    None => unread.push((why, vec![label])),
                },
            }
        }
        for (why, labels) in unread {
            let mut named = labels[..labels.len().min(MAX_NAMED)].join(", ");
            if labels.len() > MAX_NAMED {
                named = format!("{named} and {} more", labels.len() - MAX_NAMED);
            }
            let risk = if self.is_settings { " Unity may keep the old setting until it restarts." } else { "" };
            imported.not_read.push(format!("In {}, {named} could not be confirmed, because {why}.{risk}", self.path));
        }
    }

    /// Of a value that differs from the file's. Unity's own classes sort their lists and derive values as they load,
    /// so there only the old value is proof that the edit did not take.
    fn disagrees(&self, change: &Change, held: &Held) -> bool {
        // An asset whose script does not compile reads as no reference.
        let is_unresolved = matches!((held, &change.new), (Held::Reference(0, _), Leaf::Reference(_)));
        let is_old = change.old.as_ref().is_some_and(|old| held.is(old) == Some(true));
        self.is_settings || !is_unresolved && (change.is_script || is_old && !change.is_in_list())
    }
}
