//! What a skill has to work with.

use std::collections::HashMap;

use scenewright_engine::{Composer, Progress, Reply, Session, Situation};
use scenewright_files::{Code, Error, Files, Result};
use scenewright_project::Project;
use serde_json::{Value as Json, json};

use crate::{Args, Host, Skill};

const MAX_NESTING: usize = 4;

pub(crate) type Finish = Box<dyn FnOnce(&mut Afterwards<'_>, Json) -> Result<Json> + Send>;

/// One skill's turn on a plan's overlay. It may be run again from its start, so it must change nothing but through
/// [`Self::op`] and [`Self::afterwards`].
pub struct Call<'a, 'c> {
    pub host: &'a Host,
    pub args: Args,
    pub(crate) skill: &'static Skill,
    pub(crate) composer: &'a mut Composer<'c>,
    pub(crate) sequel: Sequel,
    /// The items that spoiled an earlier run, by their number among all items of the call.
    pub(crate) failed_items: &'a mut HashMap<usize, Error>,
    pub(crate) items_seen: usize,
    pub(crate) nesting: usize,
    /// An item failed after it had made an edit.
    pub(crate) must_restart: bool,
}

/// What is left to do once the plan has been applied.
#[derive(Default)]
pub(crate) struct Sequel {
    /// In order. One with a result of its own is a nested skill's.
    pub finishes: Vec<(Finish, Args, Option<Json>)>,
    /// Its id and kind.
    pub job: Option<(String, &'static str)>,
    pub reads_failure: bool,
}

/// A skill's second part. It holds no lock, so it may wait, read the history and change the server's state.
pub struct Afterwards<'a> {
    pub host: &'a Host,
    pub session: &'a Session,
    pub args: Args,
    /// What the steps that waited for the apply gave, in order.
    pub results: &'a [Json],
    /// `None` if the call changed nothing.
    pub plan_id: Option<&'a str>,
    pub progress: Progress<'a>,
    pub(crate) undos: Vec<String>,
}

impl Call<'_, '_> {
    /// With the edits so far. Hold nothing of it across an edit, or the edit copies the file.
    pub fn project(&self) -> &Project {
        self.composer.project()
    }

    pub fn files(&self) -> &Files {
        self.project().files()
    }

    /// `None` if no editor is linked.
    pub fn editor(&self) -> Result<Option<&Situation>> {
        self.composer.editor()
    }

    /// Runs an operation, leaving out the arguments that are null. A read or an edit on files gives its result now.
    /// A command for the editor, and every change after one, gives null: [`Self::afterwards`] has their results.
    /// After a failed edit the skill must fail too.
    pub fn op(&mut self, tool: &str, op: &str, args: Json) -> Result<Json> {
        self.composer.run(self.skill.name, tool, op, without_nulls(args))
    }

    /// Every page of a read's list.
    pub fn all(&mut self, tool: &str, op: &str, mut args: Json, key: &str) -> Result<Vec<Json>> {
        args["limit"] = i32::MAX.into();
        Ok(match self.op(tool, op, args)?[key].take() {
            Json::Array(items) => items,
            _ => Vec::new(),
        })
    }

    /// Runs another skill as part of this one.
    pub fn skill(&mut self, name: &str, args: Json) -> Result<Json> {
        let skill = self.host.skill(name).ok_or_else(|| Error::not_found(format!("There is no skill {name:.80}.")))?;
        let args = skill.check(args.as_object().unwrap_or(&serde_json::Map::new()))?;
        if self.nesting == MAX_NESTING {
            return Err(Error::new(Code::Limit, format!("Skills call one another over {MAX_NESTING} levels deep.")));
        }
        let (own, first) = (std::mem::replace(&mut self.args, args), self.sequel.finishes.len());
        self.nesting += 1;
        let result = self.run(skill);
        (self.args, self.nesting) = (own, self.nesting - 1);
        let result = result?;
        self.sequel.finishes[first..].iter_mut().for_each(|(.., own)| _ = own.get_or_insert_with(|| result.clone()));
        Ok(result)
    }

    pub(crate) fn run(&mut self, skill: &Skill) -> Result<Json> {
        if skill.needs_editor && self.editor()?.is_none() {
            return Err(Error::needs_editor(format!("{} needs an open editor, and none is linked.", skill.name)));
        }
        (skill.run)(self)
    }

    /// Does `work` for each entry of the parameter `items`, with that entry as [`Self::args`]. `spec` has its keys.
    /// An item that fails leaves no trace but its error.
    pub fn each(&mut self, spec: &'static str, work: impl Fn(&mut Self) -> Result<Json>) -> Result<Json> {
        let items = self.args.list("items")?;
        self.each_of(&items, |call, item| {
            let own = std::mem::replace(&mut call.args, Args::of_item(spec, item)?);
            let result = work(call);
            call.args = own;
            result
        })
    }

    /// As [`Self::each`], for items of any form.
    pub fn each_of(&mut self, items: &[Json], work: impl Fn(&mut Self, &Json) -> Result<Json>) -> Result<Json> {
        let (mut results, mut failures) = (Vec::new(), 0);
        for item in items {
            let (number, steps, finishes) = (self.items_seen, self.composer.steps(), self.sequel.finishes.len());
            self.items_seen += 1;
            let result = self.failed_items.get(&number).cloned().map_or_else(|| work(self, item), Err);
            results.push(match result {
                Ok(result) => extended(json!({"success": true}), result),
                Err(error) if self.must_restart => return Err(error),
                Err(error) if self.composer.is_spoiled() || self.composer.steps() > steps => {
                    self.failed_items.insert(number, error.clone());
                    self.must_restart = true;
                    return Err(error);
                }
                Err(error) => {
                    failures += 1;
                    self.sequel.finishes.truncate(finishes);
                    let named = ["name", "path", "assetPath", "sourcePath"].iter().find_map(|key| item.get(key));
                    json!({"target": named.unwrap_or(item), "success": false, "error": error.to_string()})
                }
            });
        }
        Ok(json!({
            "success": failures == 0, "totalItems": items.len(), "successCount": items.len() - failures,
            "failCount": failures, "results": results,
        }))
    }

    /// `finish` runs once the plan has been applied, and never in a dry run. It gets what the skill returned, and gives
    /// the call's result.
    pub fn afterwards(&mut self, finish: impl FnOnce(&mut Afterwards<'_>, Json) -> Result<Json> + Send + 'static) {
        self.sequel.finishes.push((Box::new(finish), self.args.clone(), None));
    }

    /// Makes the call answer at once with what the skill returns, and go on as the job with this id. What
    /// [`Self::afterwards`] gives is then the job's result.
    pub fn as_job(&mut self, kind: &'static str) -> String {
        let id = format!("{:08x}", fastrand::u32(..));
        self.sequel.job = Some((id.clone(), kind));
        id
    }
}

impl Afterwards<'_> {
    /// The answer of one of our reads.
    pub fn read(&self, tool: &str, op: &str, args: Json) -> Result<Json> {
        Ok(Reply::from(self.session.call(tool, op, without_nulls(args), self.progress)?).json)
    }

    /// The result of a skill that only reads.
    pub fn ask(&self, name: &str, args: Json) -> Result<Json> {
        self.host.ask(self.session, name, &args)
    }

    /// Takes a plan back, through the gate, before the result is given. Name the newest first.
    pub fn undo(&mut self, plan_id: &str) {
        self.undos.push(plan_id.to_owned());
    }
}

fn without_nulls(mut args: Json) -> Json {
    args.as_object_mut().into_iter().for_each(|args| args.retain(|_, value| !value.is_null()));
    args
}

pub fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

/// Adds the keys of `more`.
pub fn extended(mut json: Json, more: Json) -> Json {
    if let (Json::Object(keys), Json::Object(more)) = (&mut json, more) {
        keys.extend(more);
    }
    json
}
