//! `unity_project save_report`

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Evidence, Hazard, Info, Operation, ReadBack, Step};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// Saves text as a `.md` or `.txt` asset, with any missing folder above it. Replacing a file's text is risky, and keeps
/// its GUID.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveReport {
    /// The `.md` or `.txt` file.
    path: String,
    /// The whole report.
    text: String,
}

impl Operation for SaveReport {
    const INFO: Info = Info {
        tool: "unity_project",
        op: "save_report",
        summary: "Save a report as a text asset",
        example: r#"{"path": "Assets/Docs/Review.md", "text": "No faults.\n"}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let path = step.project.files().writable(&self.path)?;
        if !matches!(path.extension().as_str(), "md" | "txt") || !path.is_importable() {
            return Err(Error::invalid(format!("{path} is not a .md or .txt asset."))
                .next_step("Give a path such as Assets/Docs/Report.md."));
        }
        if step.project.files().kind(&path)?.is_none() {
            step.project.files_mut().create_asset(&path, self.text.into_bytes())?;
            step.does(format!("Create the report {path}."));
        } else if *step.project.files().read(&path)? == *self.text.as_bytes() {
            step.does(format!("{path} already has this text."));
        } else {
            step.project.files_mut().write(&path, self.text.into_bytes())?;
            step.does(format!("Overwrite {path}. Its GUID stays."));
            step.loses(format!("The text that {path} has until now."));
            step.risks(Hazard::Deletes, format!("It replaces all the text of {path}."));
        }
        step.reads_back(ReadBack::new(path.as_str(), "unity_asset", "info", json!({"asset": path})));
        Ok(json!({"path": path}))
    }
}
