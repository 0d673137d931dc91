//! Putting one thing of ours in a text, and taking it out. Texts have line feeds, and an absent file is empty.
//!
//! An error's message reads on from the file's name.

mod entry;
mod hooks;
mod json;
mod markdown;
mod splice;
mod toml;

use scenewright_files::Result;
use serde_json::Value as Json;

pub use entry::Tools;
pub(crate) use entry::{Entry, Launch, named_project};
pub(crate) use hooks::Hooks;
pub(crate) use json::parse as parse_json;

use crate::text_file::unreadable;

/// In every file that is ours alone.
pub(crate) const GENERATED: &str = "<!-- Written by `scenewright setup`, which replaces this file. -->";

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Edit {
    Json(Entry),
    Toml(Entry),
    Hooks(Hooks),
    /// A marked block of Markdown.
    Block(String),
    /// A marked block that imports AGENTS.md, unless the file does so itself.
    Import,
    /// Empty for a page that only another release has.
    Whole(String),
}

impl Edit {
    pub fn add(&self, text: &str) -> Result<String> {
        match self {
            Self::Json(entry) => json::add_entry(text, entry),
            Self::Toml(entry) => toml::add_entry(text, entry),
            Self::Hooks(hooks) => json::add_hooks(text, hooks),
            Self::Block(block) => markdown::add_block(text, block),
            Self::Import => markdown::add_import(text),
            Self::Whole(own) if text.trim().is_empty() || text.contains(GENERATED) => Ok(own.clone()),
            Self::Whole(_) => Err(unreadable("was not written by Scenewright")
                .next_step("Move it away to get the generated one, or pass `--skip skill`.")),
        }
    }

    /// Empty if nothing but ours was in it.
    pub fn take_out(&self, text: &str) -> Result<String> {
        match self {
            Self::Json(_) | Self::Toml(_) if self.has_users_own(text) => Ok(text.to_owned()),
            Self::Json(entry) => json::remove_entry(text, entry),
            Self::Toml(entry) => toml::remove_entry(text, entry),
            Self::Hooks(hooks) => json::remove_hooks(text, hooks),
            Self::Block(_) | Self::Import => markdown::remove_block(text),
            Self::Whole(_) => Ok(if text.contains(GENERATED) { "" } else { text }.to_owned()),
        }
    }

    /// Whether the text starts Scenewright in a way that the user wrote, which set-up must not take out.
    pub fn has_users_own(&self, text: &str) -> bool {
        match self {
            Self::Json(entry) | Self::Toml(entry) => self.server_in(text).is_some_and(|now| entry.is_users_own(&now)),
            Self::Hooks(hooks) => {
                hooks.commands_in(&parse_json(text).unwrap_or_default()).iter().any(|command| command.is_users_own)
            }
            _ => false,
        }
    }

    pub fn server_name(&self) -> Option<&str> {
        match self {
            Self::Json(entry) | Self::Toml(entry) => entry.at.last().map(String::as_str),
            _ => None,
        }
    }

    /// The server's entry as the text has it.
    pub fn server_in(&self, text: &str) -> Option<Json> {
        match self {
            Self::Json(entry) if entry.launch.is_some() => {
                entry.at.iter().try_fold(&parse_json(text).ok()?, |map, key| map.get(key)).cloned()
            }
            Self::Toml(entry) => toml::entry_in(text, entry),
            _ => None,
        }
    }
}
