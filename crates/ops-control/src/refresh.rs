//! `unity_editor refresh` and `compile`

use scenewright_editor::compile::{self, Compiled, Watch};
use scenewright_editor::play::Preflight;
use scenewright_files::Result;
use scenewright_link::Editor;
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::{Info, some_of};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::info;

const MAX_ERRORS_GIVEN: usize = 50;

/// Makes Unity import the files that other programs changed. If scripts are among them, their compile is awaited and
/// its errors stop the plan. Scenewright's own edits need no refresh.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Refresh {}

impl EditorOperation for Refresh {
    const INFO: Info = Info {
        op: "refresh",
        summary: "Import the files that changed on disk",
        upstream: &["refresh_unity"],
        ..info::edit("unity_editor")
    };
    type Task = Self;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Self> {
        step.works_with_own_package();
        step.does("Import the files that changed on disk.");
        let has_changes = name_changes(step)?;
        step.outlook()?.has_compiled |= has_changes;
        Ok(self)
    }
}

impl Task for Refresh {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let editor = run.editor()?;
        if !compile::changed_since_compile(&editor)?.is_empty() {
            return prove(run, &editor);
        }
        run.progress("Importing");
        compile::import(&editor)?;
        Ok(json!({"compiled": false}))
    }
}

/// Imports what changed on disk and compiles the scripts. It is done when a compile has started and finished with no
/// error, and Unity has loaded the result. Errors stop the plan, each with its file and line. A plan that edits
/// scripts compiles by itself, and this step then causes no second compile.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Compile {}

#[derive(Serialize, Deserialize)]
pub struct Compiling {
    follows_compile: bool,
}

impl EditorOperation for Compile {
    const INFO: Info = Info {
        op: "compile",
        summary: "Compile the scripts, and give the errors with file and line",
        upstream: &["refresh_unity"],
        ..info::edit("unity_editor")
    };
    type Task = Compiling;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Compiling> {
        step.works_with_own_package();
        let follows_compile = step.outlook()?.has_compiled;
        step.does(match follows_compile {
            true => "Check the compile of the earlier steps, and compile only if a script has changed since.",
            false => "Import the files that changed on disk, and compile the scripts.",
        });
        name_changes(step)?;
        let outlook = step.outlook()?;
        outlook.has_compiled = true;
        if outlook.situation.playing && !follows_compile {
            step.warns(
                "The editor is playing. A reload clears the game's static fields, and Unity may wait for a stop.",
            );
        }
        Ok(Compiling { follows_compile })
    }
}

impl Task for Compiling {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let editor = run.editor()?;
        let state = compile::until_ready(&editor)?;
        match state.compile_started.zip(state.compile_finished) {
            Some((start, end)) if self.follows_compile && compile::changed_since_compile(&editor)?.is_empty() => {
                record(run, &Compiled { milliseconds: end - start, errors: compile::errors(&editor)? })
            }
            _ => prove(run, &editor),
        }
    }
}

/// Whether scripts changed on disk that no earlier step compiles.
fn name_changes(step: &mut LiveStep<'_>) -> Result<bool> {
    if step.outlook()?.has_compiled {
        return Ok(false);
    }
    let changed = compile::changed_since_compile(&step.editor()?)?;
    if !changed.is_empty() {
        step.does(format!("Compile the changes to {}.", some_of(&changed)));
        Preflight::name_changed_editor_code(step, &changed);
    }
    Ok(!changed.is_empty())
}

fn prove(run: &mut Run<'_>, editor: &Editor) -> Result<Json> {
    run.progress("Compiling");
    record(run, &Watch::start(editor)?.compile(editor)?)
}

pub fn record(run: &mut Run<'_>, compiled: &Compiled) -> Result<Json> {
    let errors: Vec<_> = compiled.errors.iter().take(MAX_ERRORS_GIVEN).collect();
    let result = json!({
        "compiled": errors.is_empty(), "milliseconds": compiled.milliseconds, "total": compiled.errors.len(), "errors": errors,
        "level": "editor",
    });
    if let Some(failure) = compiled.failure() {
        run.findings = result;
        return Err(failure);
    }
    run.measured(
        "The compile",
        "get_editor_state and the console",
        json!({"milliseconds": compiled.milliseconds, "errors": 0}),
    );
    Ok(result)
}
