//! `unity_game run`

use std::time::Instant;

use scenewright_files::{EntryKind, Error, Files, Result};
use scenewright_game::{Answer, GameOperation, Play};
use scenewright_ops::{Effect, Info};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::driver::screenshot;
use crate::replay::replay;
use crate::{SUFFIX, Scenario, Verdict, is_scenario_file};

/// Replays scenarios in the running game, as tests. One fails at the first step that fails, whose `wait` times out, whose
/// answer lacks what `expect` says, or during which the game logs an error. The first failure comes with a screenshot.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// A `.scenario.json` file, or a folder of them. By default, all under `Assets`.
    path: Option<String>,
    /// A scenario in place of a file: `{scene, steps: [{op, args, pause, expect}], allow_errors}`.
    scenario: Option<Map<String, Json>>,
}

impl GameOperation for Run {
    const INFO: Info = crate::info(
        "run",
        Effect::Act,
        "Replay scenarios as tests",
        r#"{"path": "Assets/Scenarios/Win.scenario.json"}"#,
    );

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let scenarios = match (self.path, self.scenario) {
            (Some(_), Some(_)) => return Err(Error::invalid("Give `path` or `scenario`, not both.")),
            (_, Some(scenario)) => vec![("scenario".to_owned(), Scenario::from_argument(scenario)?)],
            (path, None) => read_all(&Files::open(play.root)?.for_reading(), path.as_deref().unwrap_or("Assets"))?,
        };
        let (mut verdicts, mut images) = (Vec::new(), Vec::new());
        for (file, scenario) in scenarios {
            let began = Instant::now();
            let failure = match replay(play, &scenario) {
                Err(error) if verdicts.is_empty() => return Err(error),
                replayed => replayed.unwrap_or_else(|error| Some(error.into())),
            };
            let seconds = began.elapsed().as_millis() as f64 / 1000.0;
            if failure.is_some() && images.is_empty() {
                images.extend(screenshot(play));
            }
            let (passed, steps) = (failure.is_none(), scenario.steps.len());
            verdicts.push(Verdict { file, passed, steps, seconds, failure, screenshot: None });
        }
        let json = Verdict::summary(&verdicts);
        Ok(Answer { is_negative: json["failed"] != json!(0), json, images })
    }
}

fn read_all(files: &Files, typed: &str) -> Result<Vec<(String, Scenario)>> {
    let path = files.existing(typed)?;
    let mut paths = vec![path.clone()];
    if files.kind(&path)? == Some(EntryKind::Folder) {
        paths = files.assets()?.to_vec();
        paths.retain(|found| is_scenario_file(found.name()) && found.is_within(&path));
    }
    paths.sort();
    if paths.is_empty() {
        return Err(Error::not_found(format!("There is no {SUFFIX} file in {path}."))
            .next_step("Make one with `record` and `save_scenario`."));
    }
    let read = |path| Ok((format!("{path}"), Scenario::read(&files.read(path)?, &format!("{path}"))?));
    paths.iter().map(read).collect()
}
