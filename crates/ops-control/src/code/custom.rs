//! `unity_code custom_tools` and `execute_custom_tool`

use std::time::Duration;

use scenewright_editor::play::Preflight;
use scenewright_files::{Code, Error, Result};
use scenewright_link::{Answer, Editor};
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::{Hazard, Info, Risk};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::tool_source;
use crate::info;
use crate::query::{items, paged};
use crate::send::{self, ErrorWatch};

const LONGEST_INTERVAL: Duration = Duration::from_secs(5);
const DEFAULT_JOB_SECONDS: u64 = 600;
const MAX_JOB_SECONDS: u64 = 7200;

/// Lists the commands that the project and its packages add to the editor with `[McpForUnityTool]`, and their parameters.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomTools {
    /// The most tools to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl EditorOperation for CustomTools {
    const INFO: Info = Info {
        op: "custom_tools",
        summary: "The project's own editor commands",
        upstream: &["mcpforunity://custom-tools"],
        ..info::read("unity_code")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.editor()?;
        step.does("List the custom tools.");
        Ok(self)
    }
}

impl Task for CustomTools {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        paged(&list(&run.editor()?)?, "tools", self.limit, self.cursor.as_deref())
    }
}

fn list(editor: &Editor) -> Result<Vec<Json>> {
    let states = editor.read("get_tool_states", json!({}))?.data;
    Ok(items(&states["tools"]).iter().filter(|tool| tool["is_built_in"] != true).cloned().collect())
}

/// Runs a custom tool, and awaits its job if it has one. The plan shows the tool's script in full and is risky. A tool
/// whose script is not in the project is refused. Changed scripts are compiled first, so that what is shown is what
/// runs. What the tool changed is not read back.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExecuteCustomTool {
    /// A `name` from `custom_tools`.
    name: String,
    /// The tool's own parameters.
    #[serde(default)]
    parameters: Map<String, Json>,
}

#[derive(Serialize, Deserialize)]
pub struct CustomCall {
    name: String,
    parameters: Json,
    preflight: Preflight,
}

impl EditorOperation for ExecuteCustomTool {
    const INFO: Info = Info {
        op: "execute_custom_tool",
        summary: "Run one of the project's own editor commands",
        example: r#"{"name": "bake_paths", "parameters": {"level": 2}}"#,
        upstream: &["execute_custom_tool"],
        ..info::edit("unity_code")
    };
    const RISK: Risk = Risk::Risky;
    type Task = CustomCall;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<CustomCall> {
        let (editor, name, parameters) = (step.editor()?, self.name, Json::Object(self.parameters));
        let sources = tool_source::find(step.project.files(), &name)?;
        if sources.is_empty() {
            let tools = list(&editor)?;
            let names = tools.iter().filter_map(|tool| tool["name"].as_str());
            return Err(match names.clone().any(|own| own == name) {
                true => Error::new(
                    Code::Forbidden,
                    format!(
                        "No script in the project declares the custom tool {name}, so the plan cannot show what runs."
                    ),
                )
                .next_step("Embed its package, and give the name in its attribute as text."),
                false => Error::not_found(format!("There is no custom tool {name}."))
                    .closest(&name, names)
                    .next_step("`unity_code custom_tools` lists them."),
            });
        }
        let has_compiled = step.outlook()?.has_compiled;
        let preflight = Preflight::plan(step, &editor, has_compiled)?;
        step.outlook()?.has_compiled |= preflight.compiles;
        step.does(format!("Run the custom tool {name}."));
        step.lists("Its parameters in full", format!("{parameters:#}"));
        for (path, text) in sources {
            step.lists(format!("{path} in full"), text);
            step.risks(Hazard::RunsEditorCode, format!("It runs the custom tool {name} of {path}."));
        }
        Ok(CustomCall { name, parameters, preflight })
    }
}

impl Task for CustomCall {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let editor = run.editor()?;
        // A measurement of the compile would pass for one of the tool.
        if self.preflight.perform(&editor)?.is_some() {
            run.notes("The scripts were compiled first, with no errors.");
        }
        let tool = list(&editor)?.into_iter().find(|tool| tool["name"] == self.name).unwrap_or_default();
        let errors = ErrorWatch::start(&editor);
        let mut answer = send::once(run, &self.name, self.parameters.clone(), send::LONG)??;
        if answer.pending.is_some() {
            run.progress(&format!("Waiting for {}", self.name));
            run.findings = answer.data.clone();
            answer = self.finish(&editor, &tool, answer)?;
        }
        Ok(json!({"message": answer.message, "data": answer.data, "new_errors": errors.news(run, &editor)}))
    }
}

impl CustomCall {
    fn finish(&self, editor: &Editor, tool: &Json, mut answer: Answer) -> Result<Answer> {
        let unfinished = |why: &str| {
            Error::new(Code::Unknown, format!("{} began a job, and {why}.", self.name))
                .next_step("It may still be running. Look in the editor before you run it again.")
        };
        // A tool that knows no such action would start over at each question.
        if tool["requires_polling"] != true {
            return Err(unfinished("declares no way to ask how it is going"));
        }
        let mut question = self.parameters.clone();
        question["action"] = tool["poll_action"].as_str().unwrap_or("status").into();
        if let Some(job) = answer.data.get("job_id") {
            question["job_id"] = job.clone();
        }
        let seconds = tool["max_poll_seconds"].as_u64().filter(|seconds| *seconds > 0).unwrap_or(DEFAULT_JOB_SECONDS);
        let ended = editor.poll(Duration::from_secs(seconds.min(MAX_JOB_SECONDS)), || {
            std::thread::sleep(answer.pending.unwrap_or_default().min(LONGEST_INTERVAL));
            answer = editor.read(&self.name, question.clone())?;
            Ok(answer.pending.is_none().then(|| answer.clone()))
        });
        let ended = ended.map_err(|error| if error.code == Code::EditorRefused { error } else { send::unseen(error) });
        ended?.ok_or_else(|| unfinished("did not end it in time"))
    }
}
