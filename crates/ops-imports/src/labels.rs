//! `unity_asset set_labels`

use std::collections::BTreeSet;

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step, some_of};
use scenewright_yaml::Value;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::meta::{edit_meta, shows_info};

const MAX_LABELS: usize = 1_000;

/// Replaces an asset's labels, which `asset_find` and Unity's search go by.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetLabels {
    /// A file or a folder.
    asset: String,
    /// All of its labels. An empty list takes them away.
    labels: Vec<String>,
}

impl Operation for SetLabels {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "set_labels",
        summary: "Set an asset's labels",
        example: r#"{"asset": "Assets/Art/Coin.png", "labels": ["Pickup"]}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let asset = step.project.files().known(&self.asset)?;
        let mut seen = BTreeSet::new();
        let labels: Vec<_> = self.labels.iter().map(|label| label.trim()).filter(|label| seen.insert(*label)).collect();
        if labels.len() > MAX_LABELS || labels.iter().any(|label| label.is_empty() || label.contains(char::is_control))
        {
            return Err(Error::invalid(format!("An asset takes up to {MAX_LABELS} labels, each one line of text."))
                .next_step("Correct `labels`."));
        }
        // Unity loads a library with this label into its compiler.
        if asset.extension() == "dll" && labels.contains(&"RoslynAnalyzer") {
            step.risks(scenewright_ops::Hazard::RunsEditorCode, format!("Unity's compiler will run {asset}."));
        }
        edit_meta(step, &asset, |body| {
            body.remove("labels");
            if let Some(entries) = body.entries_mut().filter(|_| !labels.is_empty()) {
                let place = entries.iter().position(|(key, _)| key == "guid").map_or(0, |at| at + 1);
                let list = Value::List(labels.iter().map(|label| Value::from(*label)).collect());
                entries.insert(place, ("labels".to_owned(), list));
            }
        })?;
        step.does(match labels.is_empty() {
            true => format!("Take away the labels of {asset}."),
            false => format!("Set the labels of {asset} to {}.", some_of(&labels)),
        });
        shows_info(step, &asset);
        Ok(json!({"path": asset, "labels": labels}))
    }
}
