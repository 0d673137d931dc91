//! Listing, printing, installing and removing, for one project.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use scenewright_engine::{CompilerChoice, Session};
use scenewright_files::{Error, Result};
use scenewright_plan::Environment;
use serde::{Deserialize, Serialize};

use crate::client::{CLIENTS, Client, Server, Start};
use crate::piece::{Action, Part, Piece, State};
use crate::report::{Report, Written};
use crate::store::Store;
use crate::{Machine, NAME, Tools};

const CHOSEN: &str = "setup/clients.json";

pub struct Setup {
    pub(crate) root: PathBuf,
    pub(crate) machine: Machine,
    pub(crate) store: Store,
    pub(crate) tools: Tools,
}

#[derive(Debug, Serialize)]
pub struct ClientState {
    #[serde(rename = "name")]
    pub client: &'static Client,
    pub title: &'static str,
    /// The project or the machine shows that it is in use.
    pub detected: bool,
    /// The file with the server's entry.
    pub file: String,
    pub server: State,
    /// `None` where the client has no such thing.
    pub skill: Option<State>,
    pub hook: Option<State>,
    /// Why a part is unreadable.
    pub problems: Vec<Error>,
}

/// What set-up would put in a file, without what the file has now.
#[derive(Debug, Serialize)]
pub struct Printed {
    pub file: String,
    pub text: String,
}

/// The clients that this user set up. Files cannot tell, as several clients share some.
#[derive(Default, Serialize, Deserialize)]
struct Chosen {
    clients: BTreeSet<String>,
}

impl Setup {
    /// `root` is as `Files::find_root` gives it.
    pub fn new(root: PathBuf) -> Result<Self> {
        Ok(Self::on(root, Machine::of_process()?))
    }

    pub fn on(root: PathBuf, machine: Machine) -> Self {
        Self { store: Store::of(&root, machine.home.as_deref()), root, machine, tools: Tools::default() }
    }

    #[must_use]
    pub fn offering(self, tools: Tools) -> Self {
        Self { tools, ..self }
    }

    pub fn clients(&self) -> Vec<ClientState> {
        CLIENTS.iter().map(|client| self.state(client)).collect()
    }

    pub fn detected(&self) -> Vec<&'static Client> {
        CLIENTS.iter().filter(|client| client.is_in_use(&self.root, &self.machine)).collect()
    }

    /// Those with anything of ours in a file, or with a file that names us and cannot be read.
    pub fn removable(&self) -> Vec<&'static Client> {
        let names_us =
            |piece: &Piece| fs::read(&piece.file).is_ok_and(|it| String::from_utf8_lossy(&it).contains(NAME));
        CLIENTS.iter().filter(|client| self.pieces(client).is_ok_and(|all| all.iter().any(names_us))).collect()
    }

    pub fn print(&self, clients: &[&'static Client], parts: &[Part]) -> Result<Vec<Printed>> {
        let mut files: Vec<Printed> = Vec::new();
        for client in clients {
            for piece in self.pieces(client)?.into_iter().filter(|piece| parts.contains(&piece.part)) {
                let file = self.shown(&piece.file);
                match files.iter_mut().find(|printed| printed.file == file) {
                    Some(printed) => printed.text = piece.edit.add(&printed.text)?,
                    None => files.push(Printed { file, text: piece.edit.add("")? }),
                }
            }
        }
        files.retain(|printed| !printed.text.is_empty());
        Ok(files)
    }

    /// A file that cannot be edited is left alone and reported. If it is a client's server file, so is all the rest.
    pub fn install(&self, clients: &[&'static Client], parts: &[Part]) -> Result<Report> {
        let turn = self.store.take_turn(self.machine.home.as_deref())?;
        let (mut report, mut done) = (Report::default(), Vec::<(Piece, bool)>::new());
        for (client, pieces) in self.with_pieces(clients, parts)? {
            let mut has_server = true;
            for piece in pieces {
                let earlier = done.iter().find(|(other, _)| *other == piece).map(|(_, is_done)| *is_done);
                let is_done = earlier.unwrap_or_else(|| {
                    let action = piece.install(&self.store);
                    let is_done = action.is_ok();
                    report.files.push(self.written(&piece, action));
                    is_done
                });
                has_server = is_done || piece.part != Part::Server;
                done.push((piece, is_done));
                if !has_server {
                    break;
                }
            }
            report.clients.extend(has_server.then_some(client));
        }
        if parts.contains(&Part::Server) {
            self.choose(|chosen| chosen.extend(report.clients.iter().map(|client| client.name.to_owned())));
        }
        drop(turn);
        if report.files.iter().any(|file| file.part == Part::Hook && file.has_changed()) {
            self.note_errors();
        }
        report.notes = self.notes(&report.clients, parts);
        let servers = done.iter().map(|(piece, _)| piece).filter(|piece| piece.part == Part::Server);
        self.note_users_own(&mut report, servers, "To get the usual entry, delete it and run setup again.");
        let served = report.clients.iter().filter(|client| client.hook.is_some() || parts != [Part::Hook]);
        report.next_steps = served.map(|it| format!("{}: {}", it.title, it.next_step)).collect();
        Ok(report)
    }

    /// What another client that is set up also uses stays.
    pub fn remove(&self, clients: &[&'static Client], parts: &[Part]) -> Result<Report> {
        let _turn = self.store.take_turn(self.machine.home.as_deref())?;
        let staying = self.set_up().into_iter().filter(|client| !clients.contains(client));
        let staying = self.with_pieces(&staying.collect::<Vec<_>>(), parts)?;
        let (mut report, mut done) = (Report { is_removal: true, ..Report::default() }, Vec::new());
        // Last in, first out: each piece then meets its file as it left it, and can give the old bytes back.
        for (client, pieces) in self.with_pieces(clients, parts)?.into_iter().rev() {
            report.clients.push(client);
            for piece in pieces.into_iter().rev().filter(|piece| !self.is_of_another_project(client, piece)) {
                if done.contains(&piece) {
                    continue;
                }
                let user = staying.iter().find(|(_, needed)| needed.iter().any(|it| it.is_same(&piece)));
                let user = user.map(|(other, _)| other.title);
                let user = user.or(self.serves_another_project(&piece).then_some("another project"));
                let action = match user {
                    Some(_) if piece.is_there() => Ok(Action::Kept),
                    _ => piece.remove(&self.store),
                };
                if action != Ok(Action::Unchanged) {
                    let kept_for = user.filter(|_| action == Ok(Action::Kept));
                    report.files.push(Written { kept_for, ..self.written(&piece, action) });
                }
                done.push(piece);
            }
        }
        report.clients.reverse();
        report.files.reverse();
        self.note_users_own(&mut report, done.iter().rev(), "If you no longer want it, take it out by hand.");
        if parts.contains(&Part::Server) {
            self.choose(|chosen| chosen.retain(|name| clients.iter().all(|client| client.name != name)));
        }
        Ok(report)
    }

    /// Tells the window in Unity where this program is. Without the note, it looks on the PATH.
    pub fn note_program(&self) {
        let note = serde_json::json!({"version": 1, "program": self.machine.program.to_str()});
        if let Some(home) = &self.machine.home {
            drop(crate::text_file::write(&home.join("program.json"), &note.to_string()));
        }
    }

    /// On the files alone, with no editor.
    pub(crate) fn session(&self) -> Result<Session> {
        let session =
            Session::with_environment(self.root.clone(), "setup", Environment::new(self.machine.home.clone()))?;
        Ok(session.with_compiler(self.machine.compiler.clone().unwrap_or_else(|| CompilerChoice::NONE.clone())))
    }

    /// The clients whose entry is there. One that shares its entry counts only if it was chosen or is in use.
    pub(crate) fn set_up(&self) -> Vec<&'static Client> {
        let chosen = self.store.read::<Chosen>(CHOSEN).map(|chosen| chosen.clients);
        let is_meant = |client: &&Client| {
            let shares = CLIENTS.iter().any(|other| other != *client && other.server == client.server);
            let is_in_use = || client.is_in_use(&self.root, &self.machine);
            !shares || chosen.as_ref().map_or_else(is_in_use, |chosen| chosen.contains(client.name))
        };
        let has_entry = |client: &&Client| {
            self.pieces(client).is_ok_and(|all| all[0].is_there() && !self.is_of_another_project(client, &all[0]))
        };
        CLIENTS.iter().filter(has_entry).filter(is_meant).collect()
    }

    /// In a file for all of a user's projects, an entry whose project is gone may be taken over, but is not ours yet.
    fn is_of_another_project(&self, client: &Client, piece: &Piece) -> bool {
        if matches!(client.server, Server::Project { .. }) || piece.part != Part::Server {
            return false;
        }
        let entry = |first: &Piece| first.edit.server_in(&first.text().ok()?);
        self.pieces(client).is_ok_and(|all| entry(&all[0]).is_some_and(|entry| !self.is_served_by(&entry)))
    }

    fn state(&self, client: &'static Client) -> ClientState {
        let mut problems = Vec::new();
        let pieces = self.pieces(client).map_err(|error| problems.push(error)).unwrap_or_default();
        let [server, skill, hook] = [Part::Server, Part::Skill, Part::Hook].map(|part| {
            let own = pieces.iter().filter(|piece| piece.part == part);
            let states: Vec<_> = own
                .map(|piece| {
                    let state = piece.state().map_err(|error| problems.push(self.about(piece, error)));
                    state.unwrap_or(State::Unreadable)
                })
                .collect();
            let first = *states.first()?;
            Some(match first {
                _ if states.contains(&State::Unreadable) => State::Unreadable,
                State::Current if states.iter().any(|state| *state != first) => State::Outdated,
                _ => first,
            })
        });
        let file = pieces.first().map(|piece| self.shown(&piece.file)).unwrap_or_default();
        let (detected, server) = (client.is_in_use(&self.root, &self.machine), server.unwrap_or(State::Unreadable));
        ClientState { client, title: client.title, detected, file, server, skill, hook, problems }
    }

    fn with_pieces(&self, clients: &[&'static Client], parts: &[Part]) -> Result<Vec<(&'static Client, Vec<Piece>)>> {
        let meant = CLIENTS.iter().filter(|client| clients.contains(client));
        let chosen = |all: Vec<Piece>| all.into_iter().filter(|piece| parts.contains(&piece.part)).collect();
        meant.map(|client| Ok((client, chosen(self.pieces(client)?)))).collect()
    }

    fn notes(&self, clients: &[&Client], parts: &[Part]) -> Vec<String> {
        let start = |client: &&Client| match client.server {
            Server::Project { start, .. } => Some(start),
            _ => None,
        };
        let starts: Vec<_> = clients.iter().filter_map(start).filter(|_| parts != [Part::Skill]).collect();
        let mut notes = Vec::new();
        if !starts.is_empty() && self.machine.program_on_path().is_none() {
            notes.push(format!(
                "This program is not on the PATH, so the project's files name it as {}. Before you commit them, put \
                 it on the PATH and run setup again.",
                self.machine.program.display()
            ));
        }
        if starts.contains(&Start::ByPath) && parts.contains(&Part::Server) {
            notes.push(
                "Visual Studio's entry in .mcp.json names this folder. Do not commit it, and run setup again in a copy \
                 of the project, or the agent there would edit this one."
                    .into(),
            );
        }
        notes
    }

    fn note_users_own<'a>(&self, report: &mut Report, pieces: impl Iterator<Item = &'a Piece>, advice: &str) {
        for file in pieces.filter(|piece| piece.has_users_own()).map(|piece| self.shown(&piece.file)) {
            let note = format!("{file} reaches Scenewright by a command or URL of your own, which stays. {advice}");
            if !report.notes.contains(&note) {
                report.notes.push(note);
            }
        }
    }

    fn choose(&self, change: impl FnOnce(&mut BTreeSet<String>)) {
        let mut chosen: Chosen = self.store.read(CHOSEN).unwrap_or_default();
        let before = chosen.clients.clone();
        change(&mut chosen.clients);
        if chosen.clients != before {
            // Without it, clients that share an entry are told apart by whether they are in use.
            drop(self.store.write(CHOSEN, &chosen));
        }
    }

    fn written(&self, piece: &Piece, action: Result<Action>) -> Written {
        let entry = piece.edit.server_name().filter(|name| *name != NAME).map(str::to_owned);
        let (action, error) = match action {
            Ok(action) => (action, None),
            Err(error) => (Action::LeftAlone, Some(self.about(piece, error))),
        };
        Written { file: self.shown(&piece.file), part: piece.part, action, entry, kept_for: None, error }
    }

    /// Makes a whole sentence of a piece's error.
    fn about(&self, piece: &Piece, mut error: Error) -> Error {
        let file = self.shown(&piece.file);
        error.message = format!("{file} {}.", error.message.trim_end_matches('.'));
        error.file = Some(file);
        error
    }

    /// From the project's root if it lies there.
    pub(crate) fn shown(&self, file: &Path) -> String {
        match file.strip_prefix(&self.root) {
            Ok(inside) => inside.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/"),
            Err(_) => file.display().to_string(),
        }
    }
}
