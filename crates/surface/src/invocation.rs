//! One call of a tool, in the stages between which a front end gets a person's yes.

use std::sync::Arc;

use scenewright_engine::{Image, Outcome, Planned, Progress, Session, Status};
use scenewright_files::{Code, Error, Result};
use serde_json::{Map, Value as Json, json};

use crate::arguments::Arguments;
use crate::call::{Applied, Call, warned};
use crate::roster::Found;
use crate::table::{Plan, Run, Word};
use crate::{Failure, Host, custom};

const MAX_DERIVATIONS: usize = 5;

pub enum Start {
    Answered(Json),
    Pictured(Image),
    Write(Invocation),
}

/// A write that has yet to be planned and applied.
#[derive(Clone)]
pub struct Invocation {
    host: Arc<Host>,
    name: String,
    args: Arguments,
    plan: Plan,
    word: Word,
}

impl Invocation {
    /// Answers all that needs no plan. A call is logged under the tool's own name when it ends.
    pub fn start(
        host: &Arc<Host>,
        name: &str,
        given: Map<String, Json>,
        session: Result<&Session>,
        progress: Progress<'_>,
    ) -> Result<Start, Failure> {
        let started = Self::checked(host, name, &given, session.clone(), progress);
        if let Some(session) = session.ok().filter(|_| !matches!(started, Ok(Start::Write(_)))) {
            session.note_call(name, &given.into(), started.as_ref().err().map(|failure| &failure.error));
        }
        started
    }

    fn checked(
        host: &Arc<Host>,
        name: &str,
        given: &Map<String, Json>,
        session: Result<&Session>,
        progress: Progress<'_>,
    ) -> Result<Start, Failure> {
        let found = host.find(name, session.clone()).map_err(Failure::of_lookup)?;
        let (own_name, is_write) = match &found {
            Found::Own(tool) => (tool.name, tool.is_write()),
            Found::Custom(tool) => (tool.name.as_str(), !tool.read_only),
        };
        if is_write {
            expect_writable(session.clone()?, own_name)?;
        }
        let (run, args) = match &found {
            Found::Own(tool) => (&tool.run, Arguments::check(name, tool.arguments, given)?),
            Found::Custom(tool) => custom::prepare(tool, given)?,
        };
        let answer = match *run {
            Run::Query(answer) | Run::Action(answer) => answer,
            Run::Picture(take) => return Ok(Start::Pictured(take(&Call { host, args: &args, progress, session })?)),
            Run::Write { without_editor: Some(answer), .. } if session.clone()?.open_in_editor()?.is_none() => answer,
            Run::Write { plan, word, .. } => {
                return Ok(Start::Write(Self { host: Arc::clone(host), name: own_name.into(), args, plan, word }));
            }
        };
        Ok(Start::Answered(answer(&Call { host, args: &args, progress, session })?))
    }

    /// The same for two calls that ask for the same.
    pub fn identity(&self) -> String {
        format!("{} {}", self.name, self.args.sorted())
    }

    /// Also gives the note for [`Self::finish`].
    pub fn plan(&self, session: &Session, progress: Progress<'_>) -> Result<(Planned, Json)> {
        let derive = || (self.plan)(&self.call(session, progress));
        let mut change = derive()?;
        for _ in 0..MAX_DERIVATIONS {
            let plan = session.plan(json!({"steps": change.steps}), progress);
            // The steps hold indexes and places from reads that are in no fingerprint, and a write may have come between.
            let again = derive()?;
            if again.steps == change.steps {
                return Ok((plan?, again.note));
            }
            change = again;
        }
        Err(Error::new(Code::Stale, "The files keep changing. Nothing was changed.").next_step("Try again later."))
    }

    /// Why the plan did not run. The mode may have changed since the call began.
    pub fn refused(&self, session: &Session, error: Error) -> Failure {
        session.note_call(&self.name, &self.args.sorted(), Some(&error));
        let denial = (error.code == Code::Forbidden).then(|| expect_writable(session, &self.name).err());
        denial.flatten().unwrap_or_else(|| error.into())
    }

    pub fn finish(
        &self,
        session: &Session,
        progress: Progress<'_>,
        (plan, note): (&Planned, &Json),
        outcome: &Outcome,
    ) -> Result<Json, Failure> {
        let failure = || outcome.failure.clone().unwrap_or_else(|| Error::new(Code::NotDone, "The change failed."));
        let error = (outcome.status != Status::Done).then(failure);
        session.note_call(&self.name, &self.args.sorted(), error.as_ref());
        if let Some(error) = error {
            return Err(Failure::from(error).of_plan(&outcome.plan_id, &outcome.text));
        }
        let worded = (self.word)(&self.call(session, progress), &Applied { plan, outcome, note });
        // An error would invite the client to make the change a second time.
        let mut result = worded.unwrap_or_else(|error| {
            json!({"warnings": [format!("The change was made, and reading it again failed. {}", error.message)]})
        });
        result["planId"] = outcome.plan_id.as_str().into();
        Ok(warned(result, plan.warnings.iter().map(|warning| self.host.in_its_terms(warning))))
    }

    fn call<'a>(&'a self, session: &'a Session, progress: Progress<'a>) -> Call<'a> {
        Call { host: &self.host, args: &self.args, progress, session: Ok(session) }
    }
}

fn expect_writable(session: &Session, tool: &str) -> Result<(), Failure> {
    // Settings that cannot be read stop a write too, but are no mode.
    session.policy()?;
    session.expect_changes_allowed(tool).map_err(Failure::read_only)
}
