//! `unity_asset write_log`

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Evidence, Hazard, Info, Operation, Step, count};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// Saves lines of text, such as the console's, with a `.meta` file and any folder above it. Replacing a file is risky.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WriteLog {
    /// A `.txt` or `.log` file.
    path: String,
    /// Each is ended with a line break.
    lines: Vec<String>,
}

impl Operation for WriteLog {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "write_log",
        summary: "Save lines as a .txt or .log file",
        example: r#"{"path": "Assets/console.txt", "lines": ["[Log] Ready"]}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let path = step.project.files().writable(&self.path)?;
        if path.is_in_settings() || !["txt", "log"].contains(&path.extension().as_str()) {
            return Err(Error::invalid(format!("{path} is no place for a log."))
                .next_step("Name a .txt or .log file in Assets."));
        }
        let bytes: Vec<u8> = self.lines.iter().flat_map(|line| line.bytes().chain([b'\n'])).collect();
        if step.project.files().kind(&path)?.is_some() {
            step.loses(format!("The text that {path} has until now."));
            step.risks(Hazard::Deletes, format!("It replaces all the text of {path}."));
            step.project.files_mut().write(&path, bytes)?;
        } else {
            step.project.files_mut().create_asset(&path, bytes)?;
        }
        step.does(format!("Write {} to {path}.", count(self.lines.len(), "line")));
        Ok(json!({"path": path}))
    }
}
