//! Entries of the player's log.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::world::cut_at;

pub const MAX_MESSAGE_CHARS: usize = 1_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Log {
    pub entries: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub number: u64,
    frame: u64,
    pub level: String,
    message: String,
    stack: String,
}

impl Entry {
    /// Only an error is worth its stack.
    pub fn describe(&self) -> Json {
        let Self { number, frame, level, message, stack } = self;
        let message = cut_at(message, MAX_MESSAGE_CHARS);
        let mut entry = json!({"number": number, "frame": frame, "level": level, "message": message});
        if level == "error" && !stack.is_empty() {
            entry["stack"] = cut_at(stack.trim_end(), MAX_MESSAGE_CHARS).into();
        }
        entry
    }
}
