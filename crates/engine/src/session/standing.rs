//! For a front end that keeps a question open between requests. Nothing here runs a plan.

use scenewright_files::{Files, Result};
use scenewright_plan::{Action, Id};

use super::Session;
use super::glance::Glance;
use super::outcome::Question;
use super::planner::Details;

/// What the panel has made of a question so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Waiting,
    /// It was approved, and has not ended.
    Running,
    Ran,
    /// It was denied, had gone stale, or failed.
    Closed,
}

impl Session {
    /// It leaves the panel's answer in place.
    pub fn standing(&self, question: &Question) -> Result<Standing> {
        let (folder, id, action) = (self.folder()?, Id::parse(&question.plan_id)?, question.act.action());
        let slot = folder.slot(&id, action);
        if slot.is_claimed() {
            return Ok(Standing::Running);
        }
        if slot.is_asked() || question.listed_under.is_none() {
            return Ok(Standing::Waiting);
        }
        let has_run = self.workspace.read(|| Ok(self.workspace.store()?.find_record(&id, action)?.is_some()))?;
        Ok(if has_run { Standing::Ran } else { Standing::Closed })
    }

    /// Whether an apply would be refused because the project has changed since the plan was made.
    pub fn is_outdated(&self, plan_id: &str) -> bool {
        let check = || {
            let (job, details): (_, Details) = self.workspace.store()?.load_plan(&Id::parse(plan_id)?)?;
            let glance = Glance::new(self.editors.as_ref());
            let files = glance.lay_over(Files::open(self.root())?, Vec::new());
            let unchanged = self.expect_unchanged(&job, &details, &files, &glance);
            Ok(unchanged.is_err_and(|error| error.code == scenewright_files::Code::Stale))
        };
        self.workspace.read(check).unwrap_or(false)
    }

    /// Takes a plan that nobody has turned down, or the question about its undo, out of the panel.
    pub fn withdraw(&self, plan_id: &str, action: Action) -> Result<()> {
        let id = Id::parse(plan_id)?;
        if action == Action::Apply {
            self.workspace.read(|| self.workspace.store()?.decline_plan(&id))?;
        }
        self.folder().map(|folder| folder.slot(&id, action).withdraw())
    }
}
