//! Which editor, and how it is: `unity_editor state`, `editors`, `choose_editor` and `context`.

use scenewright_files::{Code, Error, Result};
use scenewright_link::{EditorInfo, State};
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::Info;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::info;
use crate::query::paged;

/// Says within two seconds what the editor is doing, even if it cannot answer. `status` is `ready`, `playing`,
/// `paused`, `testing`, `compiling`, `importing`, `reloading`, `blocked` or `gone`. `ready` is true if a command
/// would run now, and `next_step` says what to do if not. `state` is all that the editor said.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditorState {}

impl EditorOperation for EditorState {
    const INFO: Info = Info {
        op: "state",
        summary: "What the editor is doing, even when it is blocked or gone",
        upstream: &["mcpforunity://editor/state"],
        ..info::read("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.does("Read the editor's state.");
        Ok(self)
    }
}

impl Task for EditorState {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let editor = match run.editors.active() {
            Ok(editor) => editor,
            Err(error) => return silent(None, error),
        };
        let state = match editor.state() {
            Ok(state) => state,
            Err(error) => return silent(Some(editor.info()), error),
        };
        let (status, next_step) = activity(&state);
        Ok(json!({
            "status": status, "ready": next_step.is_none(), "next_step": next_step, "playing": state.playing,
            "editor": editor.info(), "state": state.whole,
        }))
    }
}

fn activity(state: &State) -> (&'static str, Option<&'static str>) {
    const WAIT: Option<&str> = Some("Wait. An apply waits for this by itself.");
    match state {
        State { compiling: true, .. } => ("compiling", WAIT),
        State { reload_pending: true, .. } => ("reloading", WAIT),
        State { importing: true, .. } => ("importing", WAIT),
        State { testing: true, .. } => ("testing", Some("Wait for the tests to end.")),
        State { playing: true, paused: true, .. } => ("paused", None),
        State { playing: true, .. } => ("playing", None),
        _ => ("ready", None),
    }
}

fn silent(editor: Option<&EditorInfo>, error: Error) -> Result<Json> {
    let status = match error.code {
        Code::EditorBusy => {
            let is_said = |status: &&str| error.message.contains(&format!(" is {status} "));
            ["reloading", "importing", "compiling"].into_iter().find(is_said).unwrap_or("blocked")
        }
        Code::NeedsEditor => "gone",
        _ => return Err(error),
    };
    Ok(json!({
        "status": status, "ready": false, "message": error.message, "next_step": error.next_step,
        "editor": editor, "other_editors": error.accepted,
    }))
}

/// Lists the editors on this machine that run MCP for Unity's package or Scenewright's own. `active` marks the one that commands go to.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListEditors {
    /// The most editors to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl EditorOperation for ListEditors {
    const INFO: Info = Info {
        op: "editors",
        summary: "The open editors on this machine",
        upstream: &["mcpforunity://instances"],
        ..info::read("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.does("List the open editors.");
        Ok(self)
    }
}

impl Task for ListEditors {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let active = run.editors.active().ok().map(|editor| editor.info().id.clone());
        let row = |editor: EditorInfo| {
            let mut row = json!(editor);
            row["active"] = (Some(editor.id) == active).into();
            row
        };
        let rows: Vec<_> = run.editors.list()?.into_iter().map(row).collect();
        paged(&rows, "editors", self.limit, self.cursor.as_deref())
    }
}

/// Sends this project's later commands to another editor. It changes only a setting of Scenewright, so it answers at
/// once. Without it, commands go to the editor that has this project open. Files are always this project's.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChooseEditor {
    /// An `id` from `editors`, or a project's name or path, or a port. Leave it out to go back to the project's own editor.
    editor: Option<String>,
}

impl EditorOperation for ChooseEditor {
    const INFO: Info = Info {
        op: "choose_editor",
        summary: "Choose the editor that commands go to",
        example: r#"{"editor": "Coins@1a2b3c4d"}"#,
        upstream: &["set_active_instance"],
        ..info::read("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.does(format!("Send later commands to {}.", self.editor.as_deref().unwrap_or("the project's own editor")));
        Ok(self)
    }
}

impl Task for ChooseEditor {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        Ok(json!({"chosen": run.editors.choose(self.editor.as_deref())?}))
    }
}

/// Says which Scenewright answers, for which project, and which editor a command would go to. The editor is not asked.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Context {}

impl EditorOperation for Context {
    const INFO: Info = Info {
        op: "context",
        summary: "Scenewright's version, its project, and the editor that it would use",
        upstream: &["debug_request_context"],
        ..info::read("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.does("Say where commands go.");
        Ok(self)
    }
}

impl Task for Context {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let active = run.editors.active();
        Ok(json!({
            "version": env!("CARGO_PKG_VERSION"),
            "project": run.root.to_string_lossy(),
            "editor": active.as_ref().ok().map(|editor| editor.info()),
            "no_editor": active.as_ref().err().map(|error| &error.message),
            "own_editor": run.editors.own()?.map(|editor| editor.info().id.clone()),
        }))
    }
}
