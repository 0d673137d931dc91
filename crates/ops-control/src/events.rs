//! `unity_editor events`

use std::time::Duration;

use scenewright_files::{Error, Result};
use scenewright_link::Editor;
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::{Evidence, Info, page};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::info;

const MAX_SECONDS: f64 = 60.0;

/// Lists what happened in the editor lately, oldest first: `compile_started`, `compiled`, `reloaded`, `play_mode`,
/// `scene_opened`, `scene_saved`, `scene_closed`, `scene_changed`, `selection_changed`, `undo` and `tools_changed`.
/// The last 256 are kept. It needs Scenewright's own package.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Events {
    /// Only those after this one: `last` from an earlier answer.
    #[serde(default)]
    after: u64,
    /// If there is none yet, wait this many seconds for one, up to 60.
    seconds: Option<f64>,
    /// The most events to give.
    limit: Option<usize>,
}

impl EditorOperation for Events {
    const INFO: Info = Info {
        op: "events",
        summary: "What happened lately in the editor, or the next thing",
        example: r#"{"after": 12, "seconds": 5}"#,
        evidence: Evidence::StandIn,
        ..info::read("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        if !(0.0..=MAX_SECONDS).contains(&self.seconds.unwrap_or_default()) {
            return Err(Error::invalid("`seconds` is from 0 to 60.").next_step("Ask again to wait longer."));
        }
        step.works_with_own_package();
        own_package(&step.editor()?)?;
        step.does("Read the editor's events.");
        Ok(self)
    }
}

impl Task for Events {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let events = run.editor()?.events(self.after, Duration::from_secs_f64(self.seconds.unwrap_or_default()))?;
        let given = page(&events, self.limit, None, |event| Ok(json!(event)))?.items;
        let last = given.last().map_or(json!(self.after), |event| event["number"].clone());
        Ok(json!({"total": events.len(), "events": given, "last": last}))
    }
}

fn own_package(editor: &Editor) -> Result<Editor> {
    editor.package().ok_or_else(|| {
        Error::needs_editor("This needs Scenewright's own Unity package, which is not connected.")
            .next_step("Install it with `scenewright setup --unity-package`. Window > Scenewright shows its state.")
    })
}
