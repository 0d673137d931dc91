//! `unity_editor select`

use std::collections::BTreeSet;

use scenewright_editor::pieces::{self, Selected};
use scenewright_files::{Code, Error, Result};
use scenewright_live::{EditorOperation, LiveStep, Run, Task};
use scenewright_ops::{Evidence, Info, some_of};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::info;

/// Selects these in the editor and nothing else, and reads the selection back. With no arguments, it selects nothing.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Select {
    /// Objects of the active scene: paths such as `/Level/Coin`, or ids from `hierarchy`.
    objects: Option<Vec<String>>,
    /// Files and folders.
    assets: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Selecting(Vec<Selected>);

impl EditorOperation for Select {
    const INFO: Info = Info {
        op: "select",
        summary: "Select objects and assets in the editor",
        example: r#"{"objects": ["/Player"]}"#,
        evidence: Evidence::StandIn,
        ..info::edit("unity_editor")
    };
    type Task = Selecting;

    fn plan(self, step: &mut LiveStep<'_>) -> Result<Selecting> {
        step.works_with_own_package();
        let scene = step.outlook()?.situation.active_scene().map(|scene| scene.path.clone());
        let (project, mut chosen) = (&*step.step.project, Vec::new());
        for typed in self.objects.iter().flatten() {
            let scene = scene.as_deref().filter(|path| !path.is_empty()).ok_or_else(|| {
                Error::invalid("The editor's open scene has never been saved.").next_step("Save it first.")
            })?;
            let file = project.objects_at(scene)?;
            let levels = file.ancestry(file.find_game_object(typed)?);
            let mut levels: Vec<_> = levels.map(|it| (file.name(it), file.index_of(it).unwrap_or_default())).collect();
            levels.reverse();
            let (names, indexes) = levels.into_iter().unzip();
            chosen.push(Selected { file: scene.to_owned(), names, indexes, instance_id: 0 });
        }
        for typed in self.assets.iter().flatten() {
            let file = project.files().existing(typed)?.to_string();
            chosen.push(Selected { file, names: Vec::new(), indexes: Vec::new(), instance_id: 0 });
        }
        step.does(match &labels(&chosen)[..] {
            [] => "Select nothing.".to_owned(),
            labels => format!("Select {}.", some_of(labels)),
        });
        Ok(Selecting(chosen))
    }
}

impl Task for Selecting {
    fn perform(self, run: &mut Run<'_>) -> Result<Json> {
        let editor = run.editor()?;
        pieces::select(&editor, &self.0)?;
        let (wanted, found) = (labels(&self.0), labels(&pieces::selection(&editor)?));
        if BTreeSet::from_iter(&wanted) != BTreeSet::from_iter(&found) {
            let message = format!("The selection reads back as {}, not {}.", json!(found), json!(wanted));
            return Err(Error::new(Code::NotDone, message).next_step("Select them in Unity."));
        }
        run.measured("The selection", "the editor", json!(found));
        Ok(json!({"selected": found}))
    }
}

fn labels(selection: &[Selected]) -> Vec<String> {
    let label = |it: &Selected| if it.names.is_empty() { it.file.clone() } else { format!("/{}", it.names.join("/")) };
    selection.iter().map(label).collect()
}
