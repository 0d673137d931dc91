//! One client's work on one project: reading, planning, applying and undoing.

mod answers;
mod apply;
mod audit;
mod clearance;
mod compile_gate;
mod composer;
mod consent;
mod contact;
mod defaults;
mod drafting;
mod editor_apply;
mod editor_steps;
mod editor_write;
mod escape;
mod file_changes;
mod file_diffs;
mod file_list;
mod forecast;
mod glance;
mod hazards;
mod housekeeping;
mod import;
mod log;
mod look;
mod lookout;
mod memory;
mod outcome;
mod outside;
mod overseer;
mod pause;
mod plan_objects;
mod plan_picture;
mod plan_text;
mod planner;
mod playing;
mod read_back;
mod reading;
mod refs;
mod request;
mod requests;
mod schedule;
mod settings;
mod standing;
mod strays;
mod tally;
mod undo;
mod way_back;
mod writing;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use scenewright_files::{Code, Error, Files, Result};
use scenewright_game::Interrupt;
use scenewright_link::{Editors, Settings};
use scenewright_live::Image;
use scenewright_ops::{CompilerChoice, Report, Step};
use scenewright_oversight::Caller;
use scenewright_plan::{Environment, Workspace};
use scenewright_project::Progress;
use serde::Serialize;
use serde_json::Value as Json;

pub use apply::ApplyOptions;
pub use audit::Note;
pub use clearance::{Act, Prospect};
pub use composer::{Composer, SKILL_PREFIX};
pub use escape::escape_hidden;
pub use file_changes::{FileChange, Verb};
pub use file_diffs::FileDiff;
pub use lookout::Lookout;
pub use outcome::{Gated, Outcome, Question, Status, StepResult, StepStatus};
pub use outside::{call_anywhere, files_for_reading};
pub use overseer::Overseer;
pub use planner::Planned;
pub use read_back::Measured;
pub use request::{MAX_NESTING, MAX_REQUEST_BYTES, MAX_STEPS};
pub use settings::{allowable, known_projects};
pub use standing::Standing;

use crate::entry::Form;
use crate::registry;
use audit::Witness;
use glance::Glance;
use memory::Memory;
use request::Request;

const MAX_CAUSE_BYTES: usize = 1_500;

pub struct Session {
    workspace: Workspace,
    client: String,
    /// `None` if the user has no home, where the link would live.
    editors: Option<Editors>,
    compiler: CompilerChoice,
    /// `None` where one command is all, and looking for changes would only cost time.
    memory: Option<Arc<Memory>>,
    witness: Witness,
    interrupt: Interrupt,
}

#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Called {
    Answer(Json),
    /// A read whose answer is a failure.
    Negative(Json),
    Pictured(Json, Vec<Image>),
    /// A call on a running game that ran and failed, or whose end is unknown.
    Failed(Json, Vec<Image>),
    Plan(Planned),
}

impl Session {
    /// Touches no disk. `client` says whose plan an apply or undo with no id takes.
    pub fn new(project_root: PathBuf, client: &str) -> Result<Self> {
        let home = Environment::default_home();
        let settings = home.as_deref().map(Settings::of_machine).transpose()?;
        let session = Self::with_environment(project_root, client, Environment::new(home))?;
        let session = session.with_compiler(CompilerChoice::of_machine());
        Ok(match settings {
            Some(settings) => session.linked(settings),
            None => session,
        })
    }

    /// It knows of no editor until it is [`Self::linked`], and of no compiler but by [`Self::with_compiler`].
    pub fn with_environment(project_root: PathBuf, client: &str, environment: Environment) -> Result<Self> {
        let root = std::path::absolute(&project_root);
        let root = root.map_err(|error| Error::io(format!("find the project {}", project_root.display()), &error))?;
        let (workspace, compiler) = (Workspace::new(root, environment), CompilerChoice::NONE.clone());
        Ok(Self {
            workspace,
            compiler,
            client: client.into(),
            editors: None,
            memory: None,
            witness: Witness::new(client),
            interrupt: Interrupt::default(),
        })
    }

    /// Another client's session, with the same link to the editor and the same memory.
    pub fn for_client(&self, client: &str) -> Self {
        self.for_caller(Caller::new(client, client, "unknown"))
    }

    /// For one of several clients that cannot be told apart: the same caller, whose plans replace only this seat's.
    pub fn for_seat(&self, seat: impl std::fmt::Display) -> Self {
        Self { client: format!("{}/{seat}", self.client), ..self.for_caller(self.witness.caller().clone()) }
    }

    /// For one call, whose wait or action in a running game ends when this holds. A plan is never cut short by it.
    pub fn interrupted_when(&self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let same = self.for_caller(self.witness.caller().clone());
        Self { client: self.client.clone(), interrupt: Interrupt::when(is_cancelled), ..same }
    }

    fn for_caller(&self, caller: Caller) -> Self {
        Self {
            workspace: self.workspace.clone(),
            client: caller.client.clone(),
            editors: self.editors.clone(),
            compiler: self.compiler.clone(),
            memory: self.memory.clone(),
            witness: self.witness.for_caller(caller),
            interrupt: self.interrupt.clone(),
        }
    }

    #[must_use]
    pub fn with_compiler(self, compiler: CompilerChoice) -> Self {
        Self { compiler, ..self }
    }

    #[must_use]
    pub fn linked(self, settings: Settings) -> Self {
        Self { editors: Some(Editors::new(settings, self.root().to_owned())), ..self }
    }

    /// For a server: a read of the whole project is answered again at once while no file has changed.
    #[must_use]
    pub fn remembering(self) -> Self {
        Self { memory: Some(Arc::default()), ..self }
    }

    /// For a server, so that an editor can dial in before the first call.
    pub fn keep_hub_open(&self) {
        self.editors.iter().for_each(Editors::keep_hub_open);
    }

    fn editors(&self) -> Result<&Editors> {
        self.editors.as_ref().ok_or_else(|| {
            Error::new(Code::NeedsEditor, "This user has no folder in which to keep the link to the editor.")
                .next_step("Set SCENEWRIGHT_HOME to a folder that you can write, outside the project.")
        })
    }

    fn files(&self, glance: &Arc<Glance>) -> Result<Files> {
        let files = Files::open(self.root())?.with_cache_folder(self.workspace.cache_folder());
        Ok(glance.lay_over(files, Vec::new()))
    }

    pub fn root(&self) -> &Path {
        self.workspace.root()
    }

    /// A read answers, and a change becomes a plan of one step.
    pub fn call(&self, tool: &str, op: &str, args: Json, progress: Progress<'_>) -> Result<Called> {
        let (visit, is_read) = (self.visit(format!("{tool}.{op}"), &args), !registry::may_change(tool, op));
        let unplanned = || registry::lookup(tool, op).ok()?.main.unplanned();
        let acts = is_read && unplanned().is_some_and(|unplanned| unplanned.applies_to(&args));
        let called = self.answer(tool, op, args, is_read, progress);
        visit.end_call(is_read && !acts, &called);
        called
    }

    fn answer(&self, tool: &str, op: &str, args: Json, is_read: bool, progress: Progress<'_>) -> Result<Called> {
        self.follow_way_back();
        let request = registry::lookup(tool, op).and_then(|entry| Request::of_one(entry, args));
        match request {
            Ok(request) if is_read && request.answers_at_once() => self.read(&request.steps[0], progress),
            Err(error) if is_read => Err(error),
            request => {
                let planned = request.and_then(|it| self.plan_request(&it.routed(self.editors.as_ref()), progress));
                planned.map(Called::Plan).map_err(|error| self.bar_older_plan(error))
            }
        }
    }

    /// Plans `{steps, keep?, strict?}`. Nothing in the project changes.
    pub fn plan(&self, request: Json, progress: Progress<'_>) -> Result<Planned> {
        let visit = self.visit("plan".into(), &request);
        self.follow_way_back();
        let planned = Request::parse(request).map_err(|error| self.bar_older_plan(error)).and_then(|request| {
            let request = request.routed(self.editors.as_ref());
            let planned = self.plan_request(&request, progress);
            planned.map_err(|error| if request.only_reads() { error } else { self.bar_older_plan(error) })
        });
        visit.end(false, planned.as_ref().map(|plan| ("planned", Some(plan.plan_id.clone()))));
        planned
    }

    /// Records that an attempt to plan a change was refused, so that an apply with no id does not take the plan before.
    /// `call` and `plan` do this themselves; a front end does it for a request that never reaches them.
    pub fn refuse_change(&self, error: Error) -> Error {
        self.visit("plan".into(), &Json::Null).end(false, Err(&error));
        self.bar_older_plan(error)
    }

    fn bar_older_plan(&self, error: Error) -> Error {
        let cause = escape::shorten(&error.message, MAX_CAUSE_BYTES);
        // A store that is forbidden holds no plan that could be applied by mistake.
        match self.workspace.store().and_then(|store| store.save_refusal(&self.client, cause)) {
            Err(unsaved) if unsaved.code != Code::Forbidden => {
                let warning = "This refusal could not be recorded, so do not apply without a plan's id.";
                let next_step = error.next_step.as_ref().map_or(warning.into(), |step| format!("{step} {warning}"));
                error.next_step(next_step)
            }
            _ => error,
        }
    }
}

fn run_on_files(form: &Form, args: Json, mut step: Step<'_>) -> Result<(Json, Report)> {
    let answer = without_panic(|| form.run(args, &mut step))?;
    Ok((answer, step.report))
}

/// A bug in one operation must not end a server, nor leave a write undecided.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("Scenewright hit a bug of its own: {}.", cause.unwrap_or("no message"));
        Err(Error::new(Code::Internal, message).next_step("Please report it, with the request."))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let error = without_panic::<()>(|| panic!("index {} is out of range", 7)).unwrap_err();
        assert_eq!(error.code, Code::Internal);
        assert!(error.message.contains("index 7 is out of range"), "{error}");
    }
}
