//! The tools that editor scripts give Scenewright's own package, and `unity_code query_custom_tool`.

use scenewright_files::{AssetPath, Code, Error, Result};
use scenewright_link::Editor;
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::{Evidence, Hazard, Info};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::events::own_package;
use crate::info;
use crate::query::items;
use crate::send::{self, ErrorWatch};

/// Empty without that package.
pub fn list(editor: &Editor, rescan: bool) -> Result<Vec<Json>> {
    let Some(package) = editor.package() else { return Ok(Vec::new()) };
    Ok(items(&package.read("tools", json!({"rescan": rescan}))?.data["tools"]).to_vec())
}

pub fn enabled<'a>(tools: &'a [Json], name: &str) -> Result<&'a Json> {
    match tools.iter().find(|tool| tool["name"] == name) {
        Some(tool) if tool["disabled"] == true => {
            Err(Error::new(Code::Forbidden, format!("The project has switched the custom tool {name} off."))
                .next_step("Only its own code can switch it on."))
        }
        Some(tool) => Ok(tool),
        None => Err(Error::not_found(format!("There is no custom tool {name}."))
            .closest(name, tools.iter().filter_map(|tool| tool["name"].as_str()))
            .next_step("`unity_code custom_tools` lists them.")),
    }
}

/// The project's scripts that declare the tool's class, each with its text.
pub fn sources(step: &mut LiveStep<'_>, tool: &Json) -> Result<Vec<(AssetPath, String)>> {
    let (files, class) = (step.project.files(), tool["class"].as_str().unwrap_or_default());
    let read = |path: AssetPath| files.read_text(&path).map(|text| (path, text));
    let found = files.own_scripts_declaring(class)?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    if found.is_empty() {
        let name = tool["name"].as_str().unwrap_or_default();
        step.risks(Hazard::RunsEditorCode, format!("It runs the custom tool {name}, whose script cannot be shown."));
    }
    Ok(found)
}

/// Sent once, whatever the tool says of itself.
pub fn call(run: &mut Run<'_>, name: &str, parameters: &Json) -> Result<Json> {
    let editor = run.editor()?;
    let (package, errors) = (own_package(&editor)?, ErrorWatch::start(&editor));
    let mut answer = send::once_to(&package, run, "call", json!({"name": name, "args": parameters}), send::LONG)??;
    let value = answer.data.get_mut("value").map(Json::take);
    Ok(json!({"data": value, "new_errors": errors.news(run, &editor)}))
}

/// Calls a custom tool that an editor script has declared read-only, with no plan. `execute_custom_tool` runs the
/// others. It needs Scenewright's own package.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct QueryCustomTool {
    /// A `name` from `custom_tools`, of a tool with `read_only`.
    name: String,
    /// The tool's own parameters.
    #[serde(default)]
    parameters: Map<String, Json>,
}

impl EditorOperation for QueryCustomTool {
    const INFO: Info = Info {
        op: "query_custom_tool",
        summary: "Call one of the project's own read-only editor tools",
        example: r#"{"name": "count_spawns", "parameters": {"level": 2}}"#,
        evidence: Evidence::StandIn,
        ..info::read("unity_code")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.works_with_own_package();
        own_package(&step.editor()?)?;
        step.does(format!("Call the read-only custom tool {}.", self.name));
        Ok(self)
    }
}

impl Task for QueryCustomTool {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        // Here and not when it is planned, since an earlier step may change the tool.
        if enabled(&list(&run.editor()?, false)?, &self.name)?["read_only"] != true {
            return Err(Error::new(Code::Forbidden, format!("The custom tool {} is not read-only.", self.name))
                .next_step("Plan it with `unity_code execute_custom_tool`."));
        }
        call(run, &self.name, &self.parameters.into())
    }
}
