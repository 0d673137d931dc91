//! What each client gets, and in which files.

use std::path::{Path, PathBuf};
use std::{env, fs, iter};

use scenewright_files::{Error, Result};
use serde_json::{Value as Json, json};

use crate::client::{Client, Server, Start};
use crate::edit::{Edit, Entry, GENERATED, Launch, named_project, parse_json};
use crate::machine::{is_same, join};
use crate::piece::{Part, Piece};
use crate::text_file::{self, plain};
use crate::{NAME, Setup, WORKSPACE_VARIABLE, hook, skill};

const AGENTS: &str = "AGENTS.md";
const SERVERS: &str = "mcpServers";
const PLUGIN_SCHEMAS: &str = "https://agent-plugins.org/schemas/1.0.0";
/// Clients put the server's name in each tool's, which they limit to about 64 characters.
const MAX_SUFFIX: usize = 16;

impl Setup {
    /// The first is the server's entry.
    pub(crate) fn pieces(&self, client: &Client) -> Result<Vec<Piece>> {
        let in_project = |part, file, edit| piece(part, &self.root, file, edit);
        let mut pieces = match client.server {
            Server::Project { file, key, start, defaults } => {
                let project = match start {
                    Start::InProject => None,
                    Start::ByVariable => Some(WORKSPACE_VARIABLE.to_owned()),
                    Start::ByPath => Some(text_of(&self.root)?),
                };
                let defaults = serde_json::from_str(defaults).unwrap_or_default();
                let entry = Entry { defaults, ..self.server_entry([key, NAME], self.command()?, project) };
                let edit = if file.ends_with(".toml") { Edit::Toml(entry) } else { Edit::Json(entry) };
                vec![in_project(Part::Server, file, edit)]
            }
            Server::Desktop => return self.desktop(),
            Server::Plugin => self.plugin()?,
        };
        if let Some(folder) = client.skills {
            pieces.extend(skill_pieces(&self.root, folder));
        }
        pieces.push(in_project(Part::Skill, AGENTS, Edit::Block(skill::block())));
        // Teams often make the one a link to the other.
        let memory = client.memory.filter(|file| !is_same(&self.root.join(file), &self.root.join(AGENTS)));
        pieces.extend(memory.map(|file| in_project(Part::Skill, file, Edit::Import)));
        if let Some(dialect) = client.hook {
            let (file, hooks) = hook::settings(dialect, &self.command()?);
            pieces.push(in_project(Part::Hook, file, Edit::Hooks(hooks)));
        }
        Ok(pieces)
    }

    /// For a file in the project, which a team may commit: the bare name wherever that works.
    fn command(&self) -> Result<String> {
        if self.machine.program_on_path().is_some() { Ok(NAME.to_owned()) } else { text_of(&self.machine.program) }
    }

    fn server_entry(&self, at: [&str; 2], command: String, project: Option<String>) -> Entry {
        let launch = Launch { command, project, root: self.root.clone(), path: None, tools: self.tools.clone() };
        Entry { at: at.map(str::to_owned).into(), launch: Some(launch), defaults: json!({}), frame: json!({}) }
    }

    /// A desktop program has neither the shell's PATH nor a working folder of use.
    fn desktop(&self) -> Result<Vec<Piece>> {
        const FILE: &str = "claude_desktop_config.json";
        let folder = self.machine.claude_desktop.as_ref().ok_or_else(no_user_folder)?;
        let program = text_of(&self.machine.program_on_path().unwrap_or_else(|| self.machine.program.clone()))?;
        let name = self.name_among(&servers_in(&folder.join(FILE)));
        let entry = self.server_entry([SERVERS, &name], program, Some(text_of(&self.root)?));
        Ok(vec![piece(Part::Server, folder, FILE, Edit::Json(entry))])
    }

    /// An Agent Plugins folder. Its commands are bare names, and run in that folder.
    fn plugin(&self) -> Result<Vec<Piece>> {
        let top = self.machine.hermes.as_ref().ok_or_else(no_user_folder)?;
        let name = self.name_among(&servers_in(&plugin_servers(top)));
        let program = &self.machine.program;
        let (command, path) = match (self.machine.program_on_path(), program.file_name(), program.parent()) {
            (None, Some(command), Some(folder)) => {
                let folders = iter::once(folder.to_owned()).chain(env::split_paths(&self.machine.path));
                let path = env::join_paths(folders).map(|path| path.to_string_lossy().into_owned());
                (text_of(Path::new(command))?, path.ok())
            }
            _ => (NAME.to_owned(), None),
        };
        let entry = self.server_entry([SERVERS, &name], command, Some(text_of(&self.root)?));
        let server = Entry {
            launch: entry.launch.map(|launch| Launch { path, ..launch }),
            defaults: json!({"type": "stdio"}),
            frame: json!({"$schema": format!("{PLUGIN_SCHEMAS}/mcp.schema.json")}),
            at: entry.at,
        };
        let manifest = Entry {
            at: ["extensions", "com.nousresearch.hermes", "servers", &name].map(str::to_owned).into(),
            launch: None,
            // Hermes asks before `apply_plan` and `confirm_risky_plan` only for an untrusted server.
            defaults: json!({"trust": "untrusted", "timeout": 900}),
            frame: json!({
                "$schema": format!("{PLUGIN_SCHEMAS}/plugin.schema.json"),
                "name": NAME,
                "description": "Reads a Unity project and changes it through previewed, undoable plans",
            }),
        };
        let mut pieces = vec![
            piece(Part::Server, top, "plugins/scenewright/mcp.json", Edit::Json(server)),
            piece(Part::Server, top, "plugins/scenewright/plugin.json", Edit::Json(manifest)),
        ];
        pieces.extend(skill_pieces(top, "plugins/scenewright/skills"));
        Ok(pieces)
    }

    /// Whether this is the skill of a plugin that also serves another project.
    pub(crate) fn serves_another_project(&self, piece: &Piece) -> bool {
        let is_plugin_skill = piece.part == Part::Skill && self.machine.hermes.as_ref() == Some(&piece.top);
        let is_other = |(_, entry): &(String, Json)| !self.is_served_by(entry);
        is_plugin_skill && servers_in(&plugin_servers(&piece.top)).iter().any(is_other)
    }

    /// One file serves all of a user's projects. The first gets the plain name, and so does one whose folder has moved.
    fn name_among(&self, servers: &[(String, Json)]) -> String {
        if let Some((name, _)) = servers.iter().find(|(_, entry)| self.is_served_by(entry)) {
            return name.clone();
        }
        let folder = self.root.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let words: Vec<_> = folder.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let suffix: String = words.join("-").chars().take(MAX_SUFFIX).collect();
        let own = format!("{NAME}-{suffix}").trim_end_matches('-').to_owned();
        let is_taken = |name: &String| {
            let has_project = |entry| named_project(entry).is_some_and(|project| Path::new(project).exists());
            servers.iter().any(|(other, entry)| other == name && has_project(entry))
        };
        let mut names = [NAME.to_owned(), own.clone()].into_iter().chain((2..).map(|number| format!("{own}-{number}")));
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }

    pub(crate) fn is_served_by(&self, entry: &Json) -> bool {
        named_project(entry).is_some_and(|project| is_same(Path::new(project), &self.root))
    }
}

fn plugin_servers(hermes: &Path) -> PathBuf {
    join(hermes, "plugins/scenewright/mcp.json")
}

/// Our entries in a file of the user's. If it cannot be read, the piece says why.
pub(crate) fn servers_in(file: &Path) -> Vec<(String, Json)> {
    let text = text_file::read(file).ok().flatten().unwrap_or_default();
    let all = parse_json(&plain(&text)).ok().and_then(|top| top[SERVERS].as_object().cloned()).unwrap_or_default();
    all.into_iter().filter(|(name, _)| name.split('-').next() == Some(NAME)).collect()
}

fn skill_pieces(top: &Path, skills: &str) -> Vec<Piece> {
    let page = |name: &str, text: &str| {
        piece(Part::Skill, top, &format!("{skills}/{NAME}/{name}"), Edit::Whole(text.to_owned()))
    };
    let mut pieces: Vec<_> = skill::files().iter().map(|(name, text)| page(name, text)).collect();
    let found = fs::read_dir(join(top, skills).join(NAME).join(skill::REFERENCES)).into_iter().flatten().flatten();
    for name in found.filter_map(|entry| entry.file_name().into_string().ok()) {
        let other = page(&format!("{}/{name}", skill::REFERENCES), "");
        if pieces.iter().all(|own| own.file != other.file) && other.text().is_ok_and(|text| text.contains(GENERATED)) {
            pieces.push(other);
        }
    }
    pieces
}

fn piece(part: Part, top: &Path, file: &str, edit: Edit) -> Piece {
    Piece { part, top: top.to_owned(), file: join(top, file), edit }
}

fn text_of(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).ok_or_else(|| {
        Error::invalid(format!("{} is not Unicode, so no settings file can name it.", path.display()))
            .next_step("Rename that folder.")
    })
}

fn no_user_folder() -> Error {
    Error::not_found("This user has no home folder, where that client keeps its settings.").next_step("Set HOME.")
}
