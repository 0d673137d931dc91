//! Closing what a plan will write, and putting the scenes and the selection back.

use scenewright_files::Result;
use scenewright_link::Editor;
use serde::{Deserialize, Serialize};

use super::send::{Done, Obstacles};
use super::source::{Piece, Row};
use crate::Situation;

/// An object whose names take more bytes than this is not selected again.
const MAX_SELECTED_BYTES: usize = 16_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selected {
    /// The scene or prefab that holds it, or the asset itself.
    pub file: String,
    /// From the top level down. Empty for an asset.
    pub names: Vec<String>,
    /// The place among its siblings of each of `names`.
    pub indexes: Vec<usize>,
    pub instance_id: i64,
}

/// The active one comes first.
pub fn selection(editor: &Editor) -> Result<Vec<Selected>> {
    #[derive(Deserialize)]
    struct Reply {
        selected: Vec<Selected>,
    }
    Ok(Piece::SELECTION.ask::<Reply>(editor)?.selected)
}

/// Closes the open scenes that are among these files or in these folders, with no dialog. It leaves prefab mode if the
/// prefab is among them, or a scene is closed. It closes nothing, and gives the code `Stale`, if any of that or an
/// asset among them has unsaved changes, or if there is something to close and the editor is playing.
/// A project's callbacks can change a scene as another closes, so call [`reopen`] after any error.
pub fn close(editor: &Editor, paths: &[String]) -> Result<()> {
    Piece::CLOSE.change_all_or_none(editor, paths)
}

/// Opens what `layout` has and the editor lacks, in that order and state, and selects what it can of `selection`.
/// It closes nothing but the empty scene that [`close`] put there, and that only if nobody has changed it.
/// Returns the paths that could not be opened. The code `Stale` means that play mode or an unsaved prefab is in the
/// way, and that a later call can work.
pub fn reopen(editor: &Editor, layout: &Situation, selection: &[Selected]) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Reply {
        missing: Vec<String>,
        #[serde(flatten)]
        obstacles: Obstacles,
    }
    let row = |state: &str, path: &str| vec![state.to_owned(), path.to_owned()];
    let scenes = layout.scenes.iter().map(|scene| row(if scene.loaded { "loaded" } else { "unloaded" }, &scene.path));
    let rows: Vec<Row> = scenes.chain(layout.prefab.iter().map(|prefab| row("prefab", &prefab.path))).collect();
    let active = layout.active_scene().map_or("", |scene| &scene.path);
    let untitled = if layout.scenes.iter().any(|scene| scene.path.is_empty()) { "untitled" } else { "" };
    let mut missing = Vec::new();
    for data in Piece::REOPEN.calls(&[active, untitled], &rows)? {
        let reply: Reply = Piece::REOPEN.change(editor, &data)?;
        reply.obstacles.none()?;
        missing.extend(reply.missing);
    }
    send_selection(editor, "set", selection)?;
    Ok(missing)
}

/// Selects what it can of these, and nothing else. One that is not yet selected needs no `instance_id`.
pub fn select(editor: &Editor, selection: &[Selected]) -> Result<()> {
    // With no rows there would be no call, and this one matches nothing.
    let nothing = [Selected { file: String::new(), names: Vec::new(), indexes: Vec::new(), instance_id: 0 }];
    send_selection(editor, "put", if selection.is_empty() { &nothing } else { selection })
}

/// Unlike `put`, `set` leaves alone a selection that has them all.
fn send_selection(editor: &Editor, head: &str, selection: &[Selected]) -> Result<()> {
    let row = |selected: &Selected| -> Row {
        let levels = selected.indexes.iter().zip(&selected.names);
        let levels = levels.flat_map(|(index, name)| [index.to_string(), name.clone()]);
        [selected.instance_id.to_string(), selected.file.clone()].into_iter().chain(levels).collect()
    };
    let fits = |row: &Row| row.iter().map(|field| field.len() + 3).sum::<usize>() <= MAX_SELECTED_BYTES;
    let rows: Vec<Row> = selection.iter().map(row).filter(fits).collect();
    // The two heads are as long as each other, so the rows fall into the same shares.
    let (sets, adds) = (Piece::SELECT.calls(&[head], &rows)?, Piece::SELECT.calls(&["add"], &rows)?);
    let mut calls = sets.iter().take(1).chain(adds.iter().skip(1));
    calls.try_for_each(|data| Piece::SELECT.change::<Done>(editor, data).map(drop))
}
