//! Running a piece, and reading its reply.

use scenewright_files::{Code, Error, Result};
use scenewright_link::Editor;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::source::{Piece, Row};
use crate::compile::until_ready;

const UPDATE: &str = "Run `scenewright setup --unity-package` to get this release's package.";

impl Piece {
    /// For a piece that takes no data and changes nothing.
    pub(crate) fn ask<T: DeserializeOwned>(self, editor: &Editor) -> Result<T> {
        self.run(editor, "")
    }

    /// `data` is that of one of this piece's calls. Our package has the piece compiled in, and else it goes as code.
    pub(crate) fn run<T: DeserializeOwned>(self, editor: &Editor, data: &str) -> Result<T> {
        if let Some(package) = editor.package() {
            let answer = package.read("piece", json!({"name": self.name, "data": data}))?;
            return T::deserialize(&answer.data["value"]).map_err(|error| self.misshapen(error).next_step(UPDATE));
        }
        let code = self.code_with(data);
        let answer = editor.read("execute_code", json!({"action": "execute", "code": code})).map_err(|mut error| {
            if error.code == Code::EditorRefused {
                error.message = format!("The editor did not run Scenewright's `{}`. {}", self.name, error.message);
                error = error.next_step("Switch on `execute_code` in Window > MCP for Unity, or close Unity.");
            }
            error
        })?;
        T::deserialize(&answer.data["result"]).map_err(|_| {
            let message = format!(
                "The editor did not run Scenewright's C# (`{}`), or gave no result for it. Without that, unsaved work \
                 cannot be seen, and open files cannot be changed safely.",
                self.name
            );
            Error::new(Code::EditorRefused, message)
                .next_step("Check that the project has MCP for Unity 10.3 with `execute_code` on, or close Unity.")
        })
    }

    /// Runs it once the editor neither compiles nor imports.
    pub(crate) fn change<T: DeserializeOwned>(self, editor: &Editor, data: &str) -> Result<T> {
        until_ready(editor)?;
        self.run(editor, data)
    }

    /// For a piece that looks for obstacles before it acts. If the paths take several calls, all of them look first.
    pub(crate) fn change_all_or_none(self, editor: &Editor, paths: &[String]) -> Result<()> {
        let rows: Vec<Row> = paths.iter().map(|path| vec![path.clone()]).collect();
        let acts = self.calls(&["act"], &rows)?;
        let looks = if acts.len() > 1 { self.calls(&["look"], &rows)? } else { Vec::new() };
        looks.iter().chain(&acts).try_for_each(|data| self.change::<Obstacles>(editor, data)?.none())
    }

    pub(crate) fn misshapen(self, problem: impl std::fmt::Display) -> Error {
        let message = format!("The editor's reply to Scenewright's `{}` cannot be read: {problem}.", self.name);
        Error::new(Code::EditorRefused, message).next_step("Check that the project has MCP for Unity 10.3.")
    }
}

/// The reply of a piece that has nothing to tell but that it came to its end.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Done {
    Done,
}

/// What kept a piece from its work.
#[derive(Deserialize)]
pub(crate) struct Obstacles {
    obstacles: Vec<Obstacle>,
}

#[derive(Deserialize)]
struct Obstacle {
    path: String,
    why: Why,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Why {
    Playing,
    Baking,
    Unsaved,
    ReadOnly,
    AsksFirst,
    RenamedRoot,
    MissingParent,
    ChangedTwice,
    NotSaved,
    NotCopied,
    NotClosed,
}

impl Obstacles {
    pub(crate) fn none(&self) -> Result<()> {
        const SAVE: &str = "Save it in Unity, and plan again.";
        const CONSOLE: &str = "Unity's console may say why.";
        let Some(Obstacle { path, why }) = self.obstacles.first() else { return Ok(()) };
        let (code, what, next_step) = match why {
            Why::Playing => (Code::Stale, "must wait, because the editor is playing", "Stop play mode, and try again."),
            Why::Baking => (Code::Stale, "stays open, because its lighting is being baked", "Try again afterwards."),
            Why::Unsaved => (Code::Stale, "has unsaved changes in the editor", "Save or discard them, and try again."),
            Why::ReadOnly => (Code::NotDone, "was not saved: it is read-only or not checked out", SAVE),
            Why::AsksFirst => (Code::NotDone, "was not saved: with Verify Saving Assets on, Unity would ask", SAVE),
            Why::RenamedRoot => (Code::NotDone, "was not saved: its root's new name would be lost", SAVE),
            Why::MissingParent => (Code::NotDone, "was not saved: the prefab that it is a variant of is missing", SAVE),
            Why::ChangedTwice => (Code::NotDone, "was not saved: it changed in prefab mode and as an asset", SAVE),
            Why::NotSaved => (Code::NotDone, "is still unsaved after Unity was told to save it", CONSOLE),
            Why::NotCopied => (Code::NotDone, "has unsaved changes, and Unity could not copy them to Temp", SAVE),
            Why::NotClosed => (Code::NotDone, "is still open after Unity was told to close it", CONSOLE),
        };
        let name = if path.is_empty() { "What the Scene view shows" } else { path };
        let others = match self.obstacles.iter().filter(|other| other.why == *why).count() - 1 {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        };
        Err(Error::new(code, format!("{name}{others} {what}.")).next_step(next_step).at(path, None, None))
    }
}
