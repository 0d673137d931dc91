//! Looks at an installation, and says what would mend each fault. It changes nothing.

mod clients;
mod packages;
mod project;
mod tools;
pub mod trial;

use std::path::Path;

use scenewright_engine::{Reply, Verdict, escape_hidden};
use scenewright_files::{Error, Files};
use serde::Serialize;
use serde_json::json;

use crate::{Machine, Setup};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    /// Something optional is not there.
    Info,
    /// Some features will not work.
    Warning,
    /// Something that was set up is broken.
    Error,
    NotRun,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: Status,
    pub message: String,
    /// `None` only if all is well.
    pub fix: Option<String>,
}

pub struct Diagnosis(pub Vec<Check>);

type Look = fn(&Setup, &Files) -> Vec<Note>;

const IN_PROJECT: &[(&str, Look)] = &[
    ("serialization", project::serialization),
    ("unity", tools::unity),
    ("compiler", tools::compiler),
    ("editor", tools::editor),
    ("packages", packages::versions),
    ("clients", clients::entries),
    ("paths", clients::paths),
    ("skill", clients::skill),
    ("hook", clients::hook),
    ("settings", project::settings),
];

/// A check without its name.
struct Note(Status, String, Option<String>);

impl Note {
    fn ok(message: impl Into<String>) -> Self {
        Self(Status::Ok, message.into(), None)
    }

    fn new(status: Status, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self(status, message.into(), Some(fix.into()))
    }

    fn of(status: Status, error: &Error) -> Self {
        let choices = (!error.accepted.is_empty()).then(|| format!("Use one of: {}.", error.accepted.join(", ")));
        let fix: Vec<_> = error.next_step.iter().cloned().chain(choices).collect();
        Self::new(
            status,
            &error.message,
            if fix.is_empty() { "Mend it, and look again.".into() } else { fix.join(" ") },
        )
    }
}

fn or_ok(notes: Vec<Note>, message: impl Into<String>) -> Vec<Note> {
    if notes.is_empty() { vec![Note::ok(message)] } else { notes }
}

/// `start` is where the search for the project starts.
pub fn examine(start: &Path, machine: Machine) -> Diagnosis {
    let mut checks = Vec::new();
    let mut add = |name, notes: Vec<Note>| {
        checks.extend(notes.into_iter().map(|Note(status, message, fix)| Check { name, status, message, fix }));
    };
    add("program", vec![tools::program(&machine)]);
    add("home", vec![tools::home(&machine)]);
    match Files::find_root(start).and_then(|root| Ok((Files::open(&root)?, Setup::on(root, machine)))) {
        Ok((files, setup)) => {
            add("project", vec![project::project(&files)]);
            IN_PROJECT.iter().for_each(|(name, look)| add(name, look(&setup, &files)));
        }
        Err(error) => {
            add("project", vec![Note::of(Status::Error, &error)]);
            let not_run = || vec![Note::new(Status::NotRun, "It needs a project.", "Run this in a project.")];
            IN_PROJECT.iter().for_each(|(name, _)| add(name, not_run()));
        }
    }
    Diagnosis(checks)
}

impl From<Diagnosis> for Reply {
    fn from(Diagnosis(checks): Diagnosis) -> Self {
        let count = |status| checks.iter().filter(|check| check.status == status).count();
        let mut lines = Vec::new();
        for Check { name, status, message, fix } in &checks {
            let word = match status {
                Status::Ok => "ok",
                Status::Info => "info",
                Status::Warning => "WARNING",
                Status::Error => "ERROR",
                Status::NotRun => "not run",
            };
            lines.push(format!("{word:<9}{name:<15}{}", escape_hidden(message)));
            let fix = fix.as_ref().filter(|_| *status != Status::NotRun);
            lines.extend(fix.map(|fix| format!("{:24}Fix: {}", "", escape_hidden(fix))));
        }
        let [errors, warnings, not_run] = [Status::Error, Status::Warning, Status::NotRun].map(count);
        lines.push(format!("\nErrors: {errors}. Warnings: {warnings}. Not run: {not_run}."));
        let (text, counts) = (lines.join("\n"), json!({"error": errors, "warning": warnings, "not_run": not_run}));
        let json = json!({"checks": checks, "counts": counts, "text": text});
        Self { verdict: if errors > 0 { Verdict::Negative } else { Verdict::Done }, text: Some(text), ..json.into() }
    }
}
