//! `unity_game run_editor_tool`

use scenewright_files::{Code, Error, Result};
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::{Effect, Hazard, Info, Risk};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::calls::limit;
use crate::{Owner, source};

/// Plans a call to a custom tool of an editor script. It runs the project's editor code, so it is risky. The apply is
/// refused if the editor has reloaded its scripts since. What the tool changes is neither read back nor undone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunEditorTool {
    /// A `name` from `tools`.
    name: String,
    /// The tool's own arguments.
    #[serde(default)]
    arguments: Map<String, Json>,
    /// Seconds until the tool is cancelled. 30 by default, and 600 at most.
    timeout: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct EditorCall {
    name: String,
    arguments: Json,
    timeout: Option<f64>,
    /// The editor's domain when it was planned. In another, the name may stand for other code.
    run: String,
}

impl EditorOperation for RunEditorTool {
    const INFO: Info = crate::info(
        "run_editor_tool",
        Effect::Edit,
        "Run a custom tool of an editor script",
        r#"{"name": "bake_paths", "arguments": {"level": 2}}"#,
    );
    const RISK: Risk = Risk::Risky;
    type Task = EditorCall;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<EditorCall> {
        limit(self.timeout)?;
        let peers = step.editors.peers();
        let editor = source::editor(&peers, step.project.files().root())?;
        let catalog = source::editor_catalog(&peers, &editor, false)?;
        let tool = catalog.tool(&self.name)?;
        let (name, arguments) = (tool.name.clone(), Json::from(tool.arguments(&self.arguments)?));
        step.does(format!("Run the editor's custom tool {name}."));
        if !tool.description.is_empty() {
            step.lists("What it says of itself", &tool.description);
        }
        step.lists("Its arguments in full", format!("{arguments:#}"));
        step.risks(Hazard::RunsEditorCode, format!("It runs the custom tool {name} in the editor."));
        Ok(EditorCall { name, arguments, timeout: self.timeout, run: editor.run })
    }
}

impl Task for EditorCall {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let peers = run.editors.peers();
        let editor = source::editor(&peers, run.root)?;
        if editor.run != self.run {
            let message = format!("{} did not run: the editor has reloaded its scripts since the plan.", self.name);
            return Err(Error::new(Code::Stale, message).next_step("Plan it again, by itself."));
        }
        let call = json!({"name": self.name, "args": self.arguments});
        let mut result = source::ask(&peers, &editor, Owner::Editor, "call", &call, limit(self.timeout)?)?;
        Ok(json!({"value": result["value"].take()}))
    }
}
