//! `unity_editor console` and `clear_console`

use scenewright_editor::compile;
use scenewright_editor::console::{self, Entry, Query};
use scenewright_files::{Code, Error, Result};
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::{Hazard, Info, Risk, count, page};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{info, send};

const MAX_TEXT_CHARS: usize = 2000;
const EVERYTHING: Query<'static> = Query { types: &["all"], text: None, stack_traces: false };

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Error,
    Warning,
    Log,
}

/// Reads the editor's console, the newest entry first. Entries that arrive meanwhile do not shift later pages.
/// A message or a stack trace is cut at 2,000 characters.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Console {
    /// The types to give, all by default. `error` includes exceptions.
    types: Option<Vec<Kind>>,
    /// Only entries that hold this text, in any letter case.
    filter: Option<String>,
    /// Give stack traces too.
    #[serde(default)]
    stack_traces: bool,
    /// The most entries to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl EditorOperation for Console {
    const INFO: Info = Info {
        op: "console",
        summary: "The console's entries, newest first",
        example: r#"{"types": ["error"], "limit": 20}"#,
        upstream: &["read_console.get"],
        ..info::read("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.works_with_own_package();
        if self.types.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::invalid("`types` is empty.").next_step("Name a type, or leave it out for all."));
        }
        step.editor()?;
        step.does("Read the console.");
        Ok(self)
    }
}

impl Task for Console {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let name = |kind: &Kind| match kind {
            Kind::Error => "error",
            Kind::Warning => "warning",
            Kind::Log => "log",
        };
        let types: Vec<_> =
            self.types.as_deref().unwrap_or(&[Kind::Error, Kind::Warning, Kind::Log]).iter().map(name).collect();
        let query = Query { types: &types, text: self.filter.as_deref(), stack_traces: self.stack_traces };
        let mut entries = console::read(&run.editor()?, &query)?;
        let total = entries.len();
        // The cursor counts from the oldest entry, which stays where it is.
        let end = self.cursor.map_or(Ok(total), |cursor| cursor.parse()).ok().filter(|end| *end <= total);
        entries.truncate(end.ok_or_else(|| {
            Error::invalid("The cursor is not valid, or the console was cleared.").next_step("Start again with none.")
        })?);
        entries.reverse();
        let mut page = page(&entries, self.limit, None, |entry| Ok(json!(shortened(entry))))?;
        page.next_cursor = page.next_cursor.map(|_| (entries.len() - page.items.len()).to_string());
        page.total = total;
        Ok(page.into_json("entries"))
    }
}

fn shortened(entry: &Entry) -> Entry {
    let cut = |text: &String| send::cut(text, MAX_TEXT_CHARS);
    Entry { message: cut(&entry.message), stack_trace: entry.stack_trace.as_ref().map(cut), ..entry.clone() }
}

/// Empties the editor's console, which a person may still want to read, so the plan is risky. Unity keeps the errors
/// of a failed compile.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClearConsole {}

impl EditorOperation for ClearConsole {
    const INFO: Info = Info {
        op: "clear_console",
        summary: "Empty the console",
        upstream: &["read_console.clear"],
        ..info::edit("unity_editor")
    };
    const RISK: Risk = Risk::Risky;
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.editor()?;
        step.does("Empty the console.");
        step.risks(Hazard::Deletes, "It deletes the console's entries. Editor.log keeps them.");
        Ok(self)
    }
}

impl Task for ClearConsole {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let editor = run.editor()?;
        let before = console::read(&editor, &EVERYTHING)?;
        let reply = send::once(run, "read_console", json!({"action": "clear"}), send::SHORT)?;
        // A running game writes on, so the sign is that the old entries are gone.
        let is_cleared = |after: &Vec<Entry>| before.is_empty() || !after.starts_with(&before);
        let after = send::settled(&editor, reply.is_err(), || console::read(&editor, &EVERYTHING), is_cleared)?;
        if !is_cleared(&after) && compile::errors(&editor).map_err(send::unseen)?.len() < before.len() {
            let is_playing = editor.state().map_err(send::unseen)?.playing;
            let message = format!("The console still starts with the same {}.", count(before.len(), "line"));
            return Err(match is_playing {
                true => Error::new(Code::Unknown, message).next_step("The game may have written them again."),
                false => Error::new(Code::NotDone, message).next_step("Plan again."),
            });
        }
        let result = json!({"before": before.len(), "left": after.len()});
        run.measured("The console's entries", "read_console", result.clone());
        Ok(result)
    }
}
