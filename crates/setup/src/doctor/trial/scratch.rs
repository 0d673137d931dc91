//! The scratch folder, and putting the editor back as it was.

use scenewright_editor::{OpenScene, Situation, pieces, play};
use scenewright_files::{Files, Result};
use serde_json::json;

use super::{Probe, Trial, expect};

pub const FOLDER: &str = "Assets/ScenewrightDoctor";
pub const SCENE: &str = "Assets/ScenewrightDoctor/ScenewrightDoctor.unity";
pub const MATERIAL: &str = "Assets/ScenewrightDoctor/Probe.mat";
pub const PREFAB: &str = "Assets/ScenewrightDoctor/Part.prefab";
pub const TAG: &str = "ScenewrightDoctor";

pub const CLEAN_UP: &[Probe] = &[Probe { name: "clean_up", needs: &[], run: clean_up }];

/// The scratch scene, beside an untitled one if the person has that, since it cannot be closed and brought back.
pub fn layout(before: &Situation) -> Situation {
    let untitled = before.scenes.iter().filter(|scene| scene.path.is_empty());
    let mut scenes: Vec<_> = untitled.map(|scene| OpenScene { active: false, ..scene.clone() }).collect();
    scenes.push(OpenScene { path: SCENE.into(), loaded: true, active: true, dirty: false });
    Situation { scenes, ..Situation::default() }
}

/// Each part is tried whatever became of those before it, and only the end state counts.
fn clean_up(trial: &mut Trial<'_>) -> Result<String> {
    let Some((layout, selection)) = trial.before.take() else { return Ok("Nothing had been changed.".into()) };
    let folder = trial.session.root().join(FOLDER);
    let mut causes = Vec::new();
    let mut attempt = |result: Result<()>| causes.extend(result.err().map(|error| error.message.clone()));
    match trial.editor() {
        Ok(editor) => {
            attempt(play::stop(&editor).map(drop));
            // What has unsaved changes would not close.
            attempt(pieces::save(&editor, &[SCENE, MATERIAL, PREFAB].map(str::to_owned)));
            attempt(pieces::close(&editor, &[FOLDER.into()]));
            attempt(pieces::reopen(&editor, &layout, &selection).map(drop));
        }
        Err(error) => attempt(Err(error)),
    }
    if let Some(plan) = &trial.tagging {
        attempt(trial.undo(plan).map(drop));
    }
    if folder.exists() {
        attempt(trial.change("unity_asset", "delete", json!({"asset": FOLDER})).map(drop));
    }
    let open = |it: &Situation| (it.scenes.clone(), it.prefab.clone(), it.playing);
    let is_back = trial.situation().is_ok_and(|now| open(&now) == open(&layout));
    let has_tag = Files::open(trial.session.root())?.tags()?.iter().any(|tag| tag == TAG);
    let left = [
        (folder.exists(), format!("delete {FOLDER}")),
        (has_tag, format!("remove the tag {TAG}")),
        (!is_back, "stop play and open your scenes again".to_owned()),
    ];
    let left: Vec<_> = left.into_iter().filter(|(is_left, _)| *is_left).map(|(_, work)| work).collect();
    causes.dedup();
    expect(left.is_empty(), format!("Not all was put back. {}", causes.join(" ")))
        .map_err(|error| error.next_step(format!("In Unity, {}.", left.join(", and "))))?;
    Ok("The scratch folder and the tag are gone, and your scenes are open again.".into())
}
