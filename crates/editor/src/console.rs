//! The editor's console. It gives entries oldest first, with no time or id, so all that match are read.

use std::collections::HashMap;
use std::hash::Hash;

use scenewright_files::{Code, Error, Result};
use scenewright_link::Editor;
use serde::Serialize;
use serde_json::{Value as Json, json};

pub struct Query<'a> {
    /// Of `error`, `warning`, `log` and `all`.
    pub types: &'a [&'a str],
    /// In any letter case, in the message or its stack trace.
    pub text: Option<&'a str>,
    pub stack_traces: bool,
}

impl Query<'_> {
    /// With exceptions and failed assertions.
    pub const ERRORS: Query<'static> = Query { types: &["error"], text: None, stack_traces: false };
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Entry {
    /// The editor package guesses it partly from the text.
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack_trace: Option<String>,
}

/// Oldest first.
pub fn read(editor: &Editor, query: &Query<'_>) -> Result<Vec<Entry>> {
    let mut params =
        json!({"action": "get", "types": query.types, "format": "json", "includeStacktrace": query.stack_traces});
    if let Some(text) = query.text {
        params["filterText"] = text.into();
    }
    let data = editor.either().read("read_console", params)?.data;
    let rows = data.get("entries").unwrap_or(&data).as_array().ok_or_else(|| {
        Error::new(Code::EditorRefused, "The editor's console did not come as a list.")
            .next_step("Check that the project has MCP for Unity 10.3.")
    })?;
    let text = |value: &Json| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let entry = |row: &Json| Entry {
        kind: text(&row["type"]).unwrap_or_default().to_lowercase(),
        message: text(&row["message"]).unwrap_or_default(),
        file: text(&row["file"]),
        line: row["line"].as_u64().filter(|line| *line > 0),
        stack_trace: text(&row["stackTrace"]),
    };
    Ok(rows.iter().map(entry).collect())
}

/// The items that `before` lacks, and the others. An item that was there twice and is there three times is new once.
pub fn split_new<T: Eq + Hash>(before: &[T], after: Vec<T>) -> (Vec<T>, Vec<T>) {
    let mut left: HashMap<&T, usize> = HashMap::new();
    before.iter().for_each(|item| *left.entry(item).or_default() += 1);
    let is_new: Vec<bool> = after
        .iter()
        .map(|item| left.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_none())
        .collect();
    let mut is_new = is_new.into_iter();
    after.into_iter().partition(|_| is_new.next().unwrap_or(true))
}
