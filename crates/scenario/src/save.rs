//! `unity_game save_scenario`

use std::path::{Path, PathBuf};

use scenewright_files::{Code, Error, Files, Result};
use scenewright_ops::{Effect, Hazard, Info, Operation, ReadBack, Step, count};
use scenewright_plan::{Environment, Workspace};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::{SUFFIX, Scenario, is_scenario_file, recorder};

/// Writes the recording, or a scenario that you give, as a file for `run`. Every step is checked first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveScenario {
    /// It ends in `.scenario.json`.
    path: String,
    /// `{scene, steps: [{op, args, pause, expect, note}], allow_errors}`. By default, what `record` has.
    scenario: Option<Map<String, Json>>,
    /// Replace the file if it exists. That is risky.
    #[serde(default)]
    overwrite: bool,
}

impl Operation for SaveScenario {
    const INFO: Info = crate::info(
        "save_scenario",
        Effect::Edit,
        "Save the recording, or given steps, as a scenario file",
        r#"{"path": "Assets/Scenarios/Menu.scenario.json", "scenario": {"steps": [{"op": "click", "args": {"text": "Start"}}]}}"#,
    );

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let path = step.project.files().writable(&self.path)?;
        if !is_scenario_file(path.name()) {
            return Err(Error::invalid(format!("{path} does not end in {SUFFIX}, so `run` would not find it."))
                .next_step(format!("Name it like Assets/Scenarios/Win{SUFFIX}.")));
        }
        let scenario = match self.scenario {
            Some(scenario) => Scenario::from_argument(scenario)?,
            None => {
                let recording = recorder::read(&own_folder(step.project.files())?)?;
                recording.warnings.into_iter().take(10).for_each(|warning| step.warns(warning));
                Scenario::read(recording.scenario.text().as_bytes(), "The recording")?
            }
        };
        let (text, files) = (scenario.text(), step.project.files_mut());
        if files.kind(&path)?.is_none() {
            files.create_asset(&path, text.clone().into())?;
        } else if self.overwrite {
            files.write(&path, text.clone().into())?;
            step.risks(Hazard::Deletes, format!("It replaces all of {path}."));
        } else {
            return Err(Error::new(Code::AlreadyExists, format!("{path} exists."))
                .next_step("Choose another name, or set `overwrite`."));
        }
        step.does(format!("Write a scenario of {} to {path}.", count(scenario.steps.len(), "step")));
        step.lists(format!("{path} in full"), text);
        let question = json!({"path": path, "limit": 1});
        step.reads_back(
            ReadBack::new(format!("SHA-256 of {path}"), "unity_asset", "read_text", question).pointer("/sha256"),
        );
        Ok(json!({"path": path, "steps": scenario.steps.len()}))
    }
}

/// The user's folder for the project, in the home that also holds the cache.
fn own_folder(files: &Files) -> Result<PathBuf> {
    let home = files.cache_folder().and_then(Path::parent).map(Path::to_owned);
    Ok(Workspace::new(files.root().to_owned(), Environment::new(home)).own_folder()?.folder.clone())
}
