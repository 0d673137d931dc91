//! The ended tasks and the bookmarks, which outlast the server.

use std::io::{ErrorKind, Write};
use std::path::Path;

use scenewright_skills::{Afterwards, Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

const FILE: &str = "workflows.json";
const VERSION: u64 = 1;
const MAX_TASKS: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct Journal {
    version: u64,
    /// Oldest first.
    pub tasks: Vec<Task>,
    pub bookmarks: Vec<Bookmark>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Task {
    pub id: String,
    pub tag: String,
    pub description: String,
    pub started: i64,
    pub ended: i64,
    pub session: Option<String>,
    pub changes: Vec<Change>,
}

/// A plan that wrote files, and the calls that would make it again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub plan: String,
    pub calls: Vec<(String, Json)>,
}

#[derive(Serialize, Deserialize)]
pub struct Bookmark {
    pub name: String,
    pub note: Option<String>,
    pub created: i64,
    /// Each as `{file, names, indexes}`.
    pub selected: Vec<Json>,
}

/// Held while the file is rewritten.
#[derive(Default)]
struct Turn;

impl Journal {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Self { version: VERSION, tasks: Vec::new(), bookmarks: Vec::new() });
            }
            read => read.map_err(|error| Error::io(format!("read {}", path.display()), &error))?,
        };
        let damaged = |error| {
            Error::new(Code::Unreadable, format!("{} is damaged: {error}.", path.display()))
                .next_step("Delete it. That loses the tasks and bookmarks, and leaves the project and its history.")
        };
        let json: Json = serde_json::from_slice(&bytes).map_err(damaged)?;
        if json["version"].as_u64().is_some_and(|version| version > VERSION) {
            return Err(Error::new(Code::Unreadable, format!("A newer Scenewright wrote {}.", path.display()))
                .next_step("Update Scenewright."));
        }
        serde_json::from_value(json).map_err(damaged)
    }

    pub fn change(after: &Afterwards<'_>, change: impl FnOnce(&mut Self)) -> Result<()> {
        let folder = after.session.own_folder()?;
        after.host.state(|_: &mut Turn| {
            let mut journal = Self::read(&folder)?;
            change(&mut journal);
            journal.tasks.drain(..journal.tasks.len().saturating_sub(MAX_TASKS));
            journal.write(&folder).map_err(|error| Error::io(format!("write {FILE} in {}", folder.display()), &error))
        })
    }

    fn write(&self, folder: &Path) -> std::io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&serde_json::to_vec(self)?)?;
        draft.as_file().sync_all()?;
        draft.persist(folder.join(FILE))?;
        Ok(())
    }
}
