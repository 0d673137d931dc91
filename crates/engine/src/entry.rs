//! One operation of the registry, in the forms that it has: on files, in the editor, or both.

use std::sync::OnceLock;

use scenewright_files::{Error, Result};
use scenewright_live::Handler;
use scenewright_ops::{Effect, Evidence, Info, Risk, Step, Unplanned};
use serde_json::{Map, Value as Json};

use crate::schema::Signature;

/// The argument that sends an operation on files to the editor instead.
pub(crate) const LIVE: &str = "live";

pub struct Entry {
    /// Of the form on files, if there is one.
    pub info: Info,
    pub(crate) main: Form,
    pub(crate) live: Option<Form>,
}

pub(crate) struct Form {
    pub info: Info,
    pub risk: Risk,
    pub runner: Runner,
    /// Each argument's name, and whether it is required. A schema is too slow to build for every call.
    arguments: OnceLock<Vec<(String, bool)>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Runner {
    Files(&'static scenewright_ops::Entry),
    Editor(&'static dyn Handler),
    Game(&'static scenewright_game::Row),
}

impl Entry {
    pub(crate) fn new(runner: Runner) -> Self {
        let main = Form::new(runner);
        Self { info: main.info, main, live: None }
    }

    /// The least that a call can have.
    pub fn risk(&self) -> Risk {
        self.main.risk
    }

    /// Of both forms.
    pub fn upstream(&self) -> Vec<&'static str> {
        let live =
            self.live.iter().flat_map(|live| live.info.upstream).filter(|name| !self.info.upstream.contains(name));
        self.info.upstream.iter().chain(live).copied().collect()
    }

    pub fn live_evidence(&self) -> Option<Evidence> {
        self.live.as_ref().map(|live| live.info.evidence)
    }

    /// Whether it can do its job on files alone.
    pub fn is_on_files(&self) -> bool {
        matches!(self.main.runner, Runner::Files(_))
    }

    /// Whether a call with no `live` goes to a linked editor, as it did before the operation also worked on files.
    pub(crate) fn is_editor_first(&self) -> bool {
        self.live.is_some() && self.info.tool == scenewright_ops_animator::TOOL
    }

    /// The form in the editor, if these arguments leave the choice open and that form takes them all.
    pub(crate) fn preferred(&self, args: &Json) -> Option<&Form> {
        let live = self.live.as_ref().filter(|_| self.is_editor_first() && args[LIVE].is_null())?;
        let takes = |given: &String| given == LIVE || live.arguments().iter().any(|(name, _)| name == given);
        args.as_object().is_none_or(|args| args.keys().all(takes)).then_some(live)
    }

    /// The form that these arguments ask for. It takes `live` out of them.
    pub(crate) fn form(&self, args: &mut Json) -> Result<&Form> {
        let Info { tool, op, .. } = self.info;
        match args.as_object_mut().and_then(|args| args.shift_remove(LIVE)) {
            None | Some(Json::Null | Json::Bool(false)) => Ok(&self.main),
            Some(Json::Bool(true)) if !self.is_on_files() => Ok(&self.main),
            Some(Json::Bool(true)) => self.live.as_ref().ok_or_else(|| {
                Error::invalid(format!("{tool} {op} works only on files, so it does not take `{LIVE}`."))
                    .next_step("Leave it out. With the editor open, the edit is imported there.")
            }),
            Some(_) => Err(Error::invalid(format!("`{LIVE}` is true or false."))),
        }
    }
}

impl Form {
    /// Whether it reads much of the project.
    pub fn scans(&self) -> bool {
        matches!(self.runner, Runner::Files(entry) if entry.scans)
    }

    pub fn new(runner: Runner) -> Self {
        let (info, risk) = match runner {
            Runner::Files(entry) => (entry.info, entry.risk),
            Runner::Editor(handler) => (handler.info(), handler.risk()),
            Runner::Game(row) => (row.info, row.info.effect.least_risk()),
        };
        Self { info, risk, runner, arguments: OnceLock::new() }
    }

    pub fn unplanned(&self) -> Option<Unplanned> {
        match self.runner {
            Runner::Files(entry) => entry.unplanned,
            Runner::Editor(_) => None,
            Runner::Game(row) => row.unplanned,
        }
    }

    /// For an operation on a running game, which answers at once.
    pub fn not_a_step(&self) -> Error {
        Error::invalid(format!("{} {} cannot be a step of a plan.", self.info.tool, self.info.op))
            .next_step("Call it by itself: it runs at once.")
    }

    pub fn only_reads(&self) -> bool {
        self.info.effect == Effect::Read
    }

    /// Whether its `file` is a scene or prefab that is already there.
    pub fn defaults_to_open_scene(&self) -> bool {
        let makes_it = (self.info.tool, self.info.op) == ("unity_scene", "create");
        matches!(self.runner, Runner::Files(_)) && !makes_it && self.requires("file")
    }

    fn requires(&self, argument: &str) -> bool {
        self.arguments().iter().any(|(name, is_required)| *is_required && name == argument)
    }

    /// Runs a form on files on the step's project.
    pub fn run(&self, args: Json, step: &mut Step<'_>) -> Result<Json> {
        match self.runner {
            Runner::Files(entry) => (entry.run)(self.checked(args)?, step),
            Runner::Game(_) => Err(self.not_a_step()),
            Runner::Editor(_) => {
                Err(Error::needs_editor(format!("{} {} does not work on files.", self.info.tool, self.info.op)))
            }
        }
    }

    /// Refuses an unknown or a missing name.
    pub fn checked(&self, args: Json) -> Result<Json> {
        let Info { tool, op, example, .. } = self.info;
        let refuse = |problem: String| {
            Error::invalid(format!("{tool} {op} {problem}.")).next_step(format!("For example: {example}"))
        };
        let mut args = match args {
            Json::Object(args) => args,
            Json::Null => Map::new(),
            _ => return Err(refuse("takes its arguments as a JSON object".into())),
        };
        // Models send an empty cursor for the first page.
        args.retain(|name, value| name != "cursor" || value != "");
        let names = || self.arguments().iter().map(|(name, _)| name);
        if let Some(unknown) = args.keys().find(|given| names().all(|name| name != *given)) {
            return Err(refuse(format!("does not take {}", quoted(unknown))).closest(unknown, names()));
        }
        let missing = names().filter(|name| self.requires(name) && !args.contains_key(*name));
        let missing: Vec<_> = missing.map(|name| quoted(name)).collect();
        if !missing.is_empty() {
            return Err(refuse(format!("needs {}", missing.join(" and "))).accepted(names()));
        }
        Ok(args.into())
    }

    fn arguments(&self) -> &[(String, bool)] {
        self.arguments.get_or_init(|| {
            Signature::of_form(self).arguments().map(|argument| (argument.name.to_owned(), argument.required)).collect()
        })
    }
}

/// A name as the user typed it, cut so that a refusal stays short.
pub(crate) fn quoted(name: &str) -> String {
    const MAX_SHOWN_CHARS: usize = 80;
    match name.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("`{}...`", &name[..end]),
        None => format!("`{name}`"),
    }
}
