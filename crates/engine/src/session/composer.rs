//! A plan that a front end builds step by step, seeing each result before it chooses the next.

use std::sync::Arc;

use scenewright_editor::{Situation, pieces};
use scenewright_files::{Code, Error, Result};
use scenewright_ops::Step;
use scenewright_project::{Progress, Project};
use serde_json::{Value as Json, json};

use super::defaults::in_file;
use super::drafting::{Drafter, RanStep};
use super::glance::Glance;
use super::planner::Planned;
use super::request::{MAX_STEPS, Request};
use super::{Session, run_on_files, without_panic};
use crate::{Reply, registry};

/// What an allowlist's entry for a skill of the REST interface starts with.
pub const SKILL_PREFIX: &str = "skill.";

pub struct Composer<'a> {
    session: &'a Session,
    drafter: Drafter<'a>,
    /// The file edits at the head of `request`.
    ran: Vec<RanStep>,
    request: Request,
    /// For each step, the skill that it is part of.
    skills: Vec<&'static str>,
    progress: Progress<'a>,
    is_spoiled: bool,
}

impl Composer<'_> {
    /// With the file edits so far.
    pub fn project(&self) -> &Project {
        &self.drafter.project
    }

    /// `None` if no editor is linked.
    pub fn editor(&self) -> Result<Option<&Situation>> {
        Ok(self.drafter.glance.open()?.map(|open| &open.situation))
    }

    /// The `file` and `id` of each object that is selected in the editor, the active one first.
    pub fn selected_objects(&self) -> Result<Vec<Json>> {
        let no_editor = || Error::needs_editor("The selection is the editor's, and no editor is linked.");
        let selection = pieces::selection(&self.drafter.glance.open()?.ok_or_else(no_editor)?.editor)?;
        let objects = selection.iter().filter(|selected| !selected.names.is_empty());
        objects
            .map(|selected| {
                let mut object = json!({});
                object["id"] = in_file(selected, &mut object, self.project())?.into();
                Ok(object)
            })
            .collect()
    }

    /// What is selected in the editor, each as `{file, names, indexes}`. Nothing, if none is linked.
    pub fn selection(&self) -> Result<Vec<Json>> {
        let selected = self.drafter.glance.open()?.map(|open| pieces::selection(&open.editor)).transpose()?;
        Ok(selected.iter().flatten().map(|each| json!(each)).collect())
    }

    /// The rows of [`Session::log`].
    pub fn history(&self) -> Result<Vec<Json>> {
        Ok(self.session.workspace.store()?.events()?.iter().map(super::log::row).collect())
    }

    pub fn own_folder(&self) -> Result<std::path::PathBuf> {
        self.session.own_folder()
    }

    /// How many changes the plan has.
    pub fn steps(&self) -> usize {
        self.request.steps.len()
    }

    /// Whether some of them wait for the apply.
    pub fn has_later_steps(&self) -> bool {
        self.ran.len() < self.steps()
    }

    /// An edit failed, and may have left half of its work. Only a new composer can go on.
    pub fn is_spoiled(&self) -> bool {
        self.is_spoiled
    }

    /// A read answers, and an edit on files runs on the overlay. A command for the editor, and all that follows one,
    /// waits for the apply and gives null.
    pub fn run(&mut self, skill: &'static str, tool: &str, op: &str, args: Json) -> Result<Json> {
        let request = Request::of_one(registry::lookup(tool, op)?, args)?.routed(self.session.editors.as_ref());
        let mut result = Json::Null;
        for step in request.steps {
            let is_read = step.form.only_reads();
            result = match (is_read, step.is_on_files()) {
                (true, true) => {
                    let step = self.drafter.fill_defaults(&step)?;
                    self.session.expect_unplanned_allowed(step.form, &step.args)?;
                    let reading = Step { compiler: &self.session.compiler, ..Step::new(&mut self.drafter.project) };
                    run_on_files(step.form, step.args, reading)?.0
                }
                (true, false) => Reply::from(self.session.read(&step, self.progress)?).json,
                _ if self.steps() >= MAX_STEPS => {
                    let message = format!("This takes over {MAX_STEPS} steps, which is the limit of a plan.");
                    return Err(Error::new(Code::Limit, message).next_step("Split it into smaller calls."));
                }
                (false, true) if !self.has_later_steps() => {
                    let ran = self.drafter.fill_defaults(&step).and_then(|filled| self.drafter.run(filled));
                    self.is_spoiled |= ran.is_err();
                    self.ran.push(ran?);
                    self.drafter.results.last().cloned().unwrap_or_default()
                }
                (false, _) => Json::Null,
            };
            if !is_read {
                self.request.steps.push(step);
                self.skills.push(skill);
            }
        }
        Ok(result)
    }
}

impl Session {
    /// Gives no plan if `work` changed nothing. With `is_kept` false the plan is only shown, and has no id. `work` runs again
    /// if a write came in its way.
    pub fn compose<T>(
        &self,
        is_kept: bool,
        progress: Progress<'_>,
        mut work: impl FnMut(&mut Composer<'_>) -> Result<T>,
    ) -> Result<(T, Option<Planned>)> {
        self.follow_way_back();
        let mut draft = || {
            let glance = Glance::new(self.editors.as_ref());
            let drafter = Drafter::new(self, Arc::clone(&glance), Vec::new())?;
            let request = Request { steps: Vec::new(), keep: false, strict: false };
            let (ran, skills) = Default::default();
            let mut composer = Composer { session: self, drafter, ran, request, skills, progress, is_spoiled: false };
            let answer = work(&mut composer);
            let answer = glance.check().and(answer)?;
            let Composer { drafter, ran, request, skills, is_spoiled, .. } = composer;
            if is_spoiled {
                return Err(Error::new(Code::Internal, "A plan went on after one of its edits had failed."));
            }
            if request.steps.is_empty() {
                return Ok((answer, None));
            }
            let head = self.close_head(drafter, ran, &glance)?;
            let mut draft = self.draft_from(head, &request, &request.steps, None, &glance, progress)?;
            let allowlist = self.policy().map(|policy| policy.allowlist).unwrap_or_default();
            let name = |(skill, step): (&&str, &super::request::RequestedStep)| {
                let skill = Some(format!("{SKILL_PREFIX}{skill}")).filter(|name| allowlist.contains(name));
                skill.unwrap_or_else(|| format!("{}.{}", step.form.info.tool, step.form.info.op))
            };
            let names: std::collections::BTreeSet<_> = skills.iter().zip(&request.steps).map(name).collect();
            draft.details.operations = names.into_iter().collect();
            Ok((answer, Some(draft)))
        };
        let (answer, draft) = self.workspace.read(|| without_panic(&mut draft))?;
        let finish = |draft| if is_kept { self.keep(draft, false) } else { Ok(Self::preview(draft)) };
        Ok((answer, draft.map(finish).transpose()?))
    }
}
