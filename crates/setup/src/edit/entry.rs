//! What a server's entry must say, and what of the user's in it stays.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::NAME;
use crate::machine::is_same;

pub(super) const PROJECT: &str = "--project";
const SURFACE: &str = "--surface";
const UNDERSCORES: &str = "--underscore-names";

/// Which tools an entry's server offers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Tools {
    /// What the entry says now, and in a new one Scenewright's own.
    #[default]
    AsTheyAre,
    Own,
    Surface {
        name: String,
        has_underscores: bool,
    },
}

/// A map in a settings file.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    pub at: Vec<String>,
    pub launch: Option<Launch>,
    /// Keys that it gets if it lacks them.
    pub defaults: Json,
    /// The same for the top of the file. A file with nothing else is ours.
    pub frame: Json,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Launch {
    pub command: String,
    /// `None` where the client starts it in the project.
    pub project: Option<String>,
    pub root: PathBuf,
    /// For a client that takes only a bare command: a PATH that starts with the program's folder.
    pub path: Option<String>,
    pub tools: Tools,
}

impl Entry {
    pub fn keys(&self) -> Vec<&str> {
        self.at.iter().map(String::as_str).collect()
    }

    /// The keys to set in an entry that is now like this.
    pub fn changes(&self, now: &Json) -> Vec<(String, Json)> {
        if self.is_users_own(now) {
            return Vec::new();
        }
        let defaults = self.defaults.as_object().into_iter().flatten().filter(|(key, _)| now.get(key).is_none());
        let mut changes: Vec<_> = defaults.map(|(key, value)| (key.clone(), value.clone())).collect();
        let launch = self.launch.iter().flat_map(|launch| launch.keys(now));
        changes.extend(launch.filter(|(key, value)| now[key] != *value).map(|(key, value)| (key.to_owned(), value)));
        // As people write an entry.
        changes.sort_by_key(|(key, _)| key.contains("timeout"));
        changes
    }

    /// One that reaches the server over HTTP, or through another program such as `wsl`, `docker` or a script.
    pub fn is_users_own(&self, now: &Json) -> bool {
        let Some(launch) = &self.launch else { return false };
        let Some(command) = now["command"].as_str().filter(|command| !command.trim().is_empty()) else {
            return now.get("url").or(now.get("httpUrl")).is_some();
        };
        // People also type the whole command line there.
        let has_our_name = file_name(command).split(' ').next().is_some_and(|it| it.trim_end_matches(".exe") == NAME);
        !(command == launch.command || has_our_name || (is_a_copy(command) && words(now).contains(&"mcp")))
    }
}

impl Launch {
    fn keys(&self, now: &Json) -> Vec<(&'static str, Json)> {
        let mut keys = vec![("command", json!(self.command)), ("args", json!(self.arguments(now)))];
        if let Some(path) = &self.path {
            let has_folder = |own: &str| env::split_paths(own).any(|it| Some(it) == env::split_paths(path).next());
            if !now["env"]["PATH"].as_str().is_some_and(has_folder) {
                let mut variables = now["env"].as_object().cloned().unwrap_or_default();
                variables.insert("PATH".into(), json!(path));
                keys.push(("env", variables.into()));
            }
        }
        keys
    }

    /// Flags that the user added stay.
    fn arguments(&self, now: &Json) -> Vec<String> {
        let own = words(now);
        let mut kept = if own.contains(&"mcp") { own } else { vec!["mcp"] };
        let is_right = match named_project(now) {
            Some(named) => self.project.as_deref() == Some(named) || is_same(Path::new(named), &self.root),
            None => self.project.is_none(),
        };
        if !is_right || !words(now).contains(&"mcp") {
            take_out(&mut kept, PROJECT);
            kept.splice(..0, self.project.iter().flat_map(|project| [PROJECT, project.as_str()]));
        }
        if self.tools != Tools::AsTheyAre {
            take_out(&mut kept, SURFACE);
            kept.retain(|word| *word != UNDERSCORES);
        }
        if let Tools::Surface { name, has_underscores } = &self.tools {
            kept.extend([SURFACE, name].into_iter().chain(has_underscores.then_some(UNDERSCORES)));
        }
        kept.into_iter().map(str::to_owned).collect()
    }
}

/// With its value.
fn take_out(words: &mut Vec<&str>, flag: &str) {
    if let Some(at) = words.iter().position(|word| word.split('=').next() == Some(flag)) {
        words.drain(at..words.len().min(at + if words[at] == flag { 2 } else { 1 }));
    }
}

pub(crate) fn named_project(entry: &Json) -> Option<&str> {
    let words = words(entry);
    let apart = words.windows(2).find(|pair| pair[0] == PROJECT).map(|pair| pair[1]);
    apart.or_else(|| words.iter().find_map(|word| word.strip_prefix("--project=")))
}

fn words(entry: &Json) -> Vec<&str> {
    entry["args"].as_array().into_iter().flatten().filter_map(Json::as_str).collect()
}

/// Whether the path is of this program, perhaps under a longer name, and not of a script around it.
pub(super) fn is_a_copy(program: &str) -> bool {
    let name = file_name(program);
    name.starts_with(NAME) && ![".sh", ".cmd", ".bat", ".ps1", ".py", ".js"].iter().any(|end| name.ends_with(end))
}

fn file_name(program: &str) -> String {
    program.rsplit(['/', '\\']).next().unwrap_or(program).to_lowercase()
}
