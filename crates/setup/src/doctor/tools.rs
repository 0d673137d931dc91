//! This program, Unity, the compiler and the link.

use scenewright_batch::install::Places;
use scenewright_compile::{Found, Toolchain};
use scenewright_engine::CompilerChoice;
use scenewright_files::{Files, OWN_PACKAGE};
use scenewright_link::{Editors, Settings, process};

use super::{Note, Status};
use crate::machine::find_program;
use crate::{Machine, NAME, Setup, editor_package};

const RELEASE: &str = env!("CARGO_PKG_VERSION");
const MOVE_HOME: &str = "Set SCENEWRIGHT_HOME to a folder that you can write, outside the project.";

pub(super) fn program(machine: &Machine) -> Note {
    let this = format!("Release {RELEASE}, at {}.", machine.program.display());
    match find_program(NAME, &machine.path) {
        _ if machine.program_on_path().is_some() => Note::ok(this),
        Some(other) => Note::new(
            Status::Warning,
            format!("{this} The PATH leads to another copy, {}.", other.display()),
            "Replace that copy with this one, or run that one.",
        ),
        None => Note::new(
            Status::Info,
            format!("{this} It is not on the PATH, so clients' files must name this place."),
            "Add its folder to the PATH, and run `scenewright setup` again.",
        ),
    }
}

pub(super) fn home(machine: &Machine) -> Note {
    let Some(home) = &machine.home else {
        return Note::new(Status::Error, "This user has no folder for plans and history.", MOVE_HOME);
    };
    // Windows uses that mark on a folder for something else.
    let is_barred = |about: std::fs::Metadata| !about.is_dir() || (about.permissions().readonly() && !cfg!(windows));
    match home.ancestors().find_map(|folder| folder.metadata().ok()).is_some_and(is_barred) {
        true => Note::new(Status::Error, format!("{} cannot be written.", home.display()), MOVE_HOME),
        false if home.is_relative() => Note::new(
            Status::Warning,
            format!("SCENEWRIGHT_HOME is {}, so each working folder has its own mode and history.", home.display()),
            "Set it to a full path. A `~` is not filled in.",
        ),
        false => Note::ok(format!("Plans and history are kept in {}.", home.display())),
    }
}

pub(super) fn unity(_: &Setup, files: &Files) -> Vec<Note> {
    let places = Places::of_machine();
    vec![match places.for_project(files) {
        Ok(install) => Note::ok(format!("{}, at {}.", install.version, install.program.display())),
        Err(error) if places.chosen.is_some() => Note::of(Status::Error, &error),
        Err(mut error) => {
            error.message += " Work on files needs none; tests and builds do.";
            Note::of(Status::Warning, &error)
        }
    }]
}

pub(super) fn compiler(setup: &Setup, files: &Files) -> Vec<Note> {
    vec![match Toolchain::find(setup.machine.compiler.as_ref().unwrap_or(CompilerChoice::NONE), files) {
        Ok(Found::Toolchain(toolchain)) => Note::ok(format!("Roslyn, from {}.", toolchain.name)),
        Ok(Found::Nothing(cause)) => Note::new(
            Status::Warning,
            format!("Only the syntax of scripts is checked. {cause}"),
            "Install the project's Unity or a .NET SDK, and leave SCENEWRIGHT_COMPILER unset.",
        ),
        Err(error) => Note::of(Status::Error, &error),
    }]
}

pub(super) fn editor(setup: &Setup, files: &Files) -> Vec<Note> {
    let settings = match setup.machine.home.as_deref().map(Settings::of_machine) {
        Some(Ok(settings)) => settings,
        Some(Err(error)) => return vec![Note::of(Status::Error, &error)],
        None => return vec![Note::new(Status::NotRun, "The link needs a home folder.", MOVE_HOME)],
    };
    let has_own = files.packages().any(|package| package.name == OWN_PACKAGE);
    let connect = match has_own && editor_package::version(files).is_none() {
        true => "It connects when a command needs it, and `scenewright doctor --editor` tries that.",
        false => "In Window > MCP for Unity, choose the stdio transport.",
    };
    let link = process::report(&settings);
    let mut notes = vec![match Editors::new(settings, setup.root.clone()).own_info() {
        Some(editor) => Note::ok(format!("{} has this project open, and offers a link.", editor.id)),
        None if !has_own && editor_package::version(files).is_none() => Note::new(
            Status::Info,
            "The editor package is not in the project. Work on files needs none; play mode and the console do.",
            "Run `scenewright setup --editor-package`.",
        ),
        None if files.is_open_in_unity() && has_own && matches!(link, Ok(None)) => {
            Note::new(Status::Info, "Unity has this project open, and no link process runs.", connect)
        }
        None if files.is_open_in_unity() => {
            Note::new(Status::Warning, "Unity has this project open, but is not connected.", connect)
        }
        None => Note::new(Status::Info, "No editor has this project open.", format!("Open it in Unity. {connect}")),
    }];
    let restart = "Run `scenewright link stop`. It starts again when it is needed.";
    notes.extend(match link {
        Err(error) => Some(Note::new(Status::Warning, &error.message, restart)),
        Ok(Some(link)) if link.release != RELEASE => {
            Some(Note::new(Status::Warning, format!("The link process is of release {}.", link.release), restart))
        }
        Ok(link) => link.and_then(|link| {
            let message = format!("The hub cannot use port {}: {}.", link.hub_port, link.hub_error?);
            let fix = "End the program that has it, often MCP for Unity's own server, or set SCENEWRIGHT_HUB_PORT.";
            Some(Note::new(Status::Warning, message, fix))
        }),
    });
    notes
}
