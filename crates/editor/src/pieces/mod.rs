//! Our fixed pieces of C#, run by our own package or through `execute_code`.
//! Each is safe to run twice, so a lost reply is asked for again.
//! An editor that will not run C# gives an error with the code `EditorRefused`.

mod changes;
mod held;
mod import;
mod layout;
mod send;
mod source;
mod unsaved;

use scenewright_files::Result;
use scenewright_link::Editor;
use serde::Deserialize;

pub use import::{Imported, Observed, Written, check_import};
pub use layout::{Selected, close, reopen, select, selection};
pub use source::Piece;
pub use unsaved::{SceneCopy, copy_unsaved_scenes, save, unsaved_assets};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub struct Pulse {
    pub playing: bool,
    pub frame: i64,
    /// `EditorUtility.scriptCompilationFailed`
    pub scripts_failed: bool,
}

pub fn pulse(editor: &Editor) -> Result<Pulse> {
    Piece::PULSE.ask(editor)
}
