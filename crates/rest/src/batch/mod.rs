//! `POST /skills/batch`.

mod references;
mod rehearsal;
mod run;
mod steps;

use scenewright_engine::{Code, Error};
use serde_json::{Value as Json, json};

use self::run::Run;
use self::steps::Body;
use crate::failure::{ErrorCode, Failure};
use crate::visit::Visit;
use crate::wire::{Answer, Mode, Query};

pub fn row(index: usize, skill: &str, answer: &Answer) -> Json {
    match answer {
        Ok(result) => json!({"index": index, "skill": skill, "status": "success", "result": result}),
        Err(failure) => json!({"index": index, "skill": skill, "status": "error", "error": failure.envelope}),
    }
}

impl Visit<'_> {
    pub fn batch(&self, query: &Query, body: &[u8]) -> Answer {
        let ((mode, wants_diff), body) = (query.mode(Mode::Transactional)?, Body::parse(body)?);
        if mode == Mode::DryRun {
            return self.rehearse_batch(&body.steps);
        }
        if mode == Mode::Transactional {
            self.expect_reversible(&body).map_err(|failure| failure.status(400))?;
        }
        let writes = body.steps.iter().filter_map(|step| self.server.host.skill(&step.skill)).any(|it| !it.is_read());
        let _turn = writes.then(|| self.turn()).transpose()?;
        Ok(Run::new(self, &body, mode == Mode::Transactional, wants_diff).run())
    }

    fn expect_reversible(&self, body: &Body) -> Answer<()> {
        let refuse = |cause: String| Err(Failure::new(ErrorCode::SemanticInvalid, format!("Nothing ran: {cause}")));
        if body.goes_on {
            return refuse("a transactional batch cannot have `continueOnError`.".into());
        }
        for step in &body.steps {
            if self.server.row(&step.skill)?.1.may_reload {
                return refuse(format!("{} may reload scripts, so it cannot be in a transactional batch.", step.skill));
            }
        }
        Ok(())
    }

    /// For an error of the project as a whole.
    fn failure_of_batch(&self, error: &Error) -> Failure {
        match error.code {
            Code::EditorBusy => self.server.busy(error),
            Code::Internal => Failure::of(ErrorCode::Internal, error),
            _ => Failure::of(ErrorCode::SkillError, error),
        }
    }
}
