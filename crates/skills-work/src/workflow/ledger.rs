//! Sorts the applied plans into tasks, and undoes and redoes them. Only the history says what is undone, since the
//! panel and other clients undo plans too.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use scenewright_skills::{Call, Code, Error, Result, items, text};
use serde_json::{Value as Json, json};

use super::journal::{Change, Journal, Task};
use crate::{batch, date, now};

/// What ends with the server.
#[derive(Clone, Default)]
pub struct Recording {
    pub open: Option<Open>,
    pub session: Option<String>,
    /// For each plan that a redo made, the calls that it repeated.
    replays: HashMap<String, Vec<(String, Json)>>,
    /// The plans that those stand for.
    redone: HashSet<String>,
    /// The plans of deleted tasks.
    pub forgotten: HashSet<String>,
}

#[derive(Clone)]
pub struct Open {
    pub task: Task,
    pub since: Timestamp,
    /// It only gathers what a session does between its tasks.
    pub is_implicit: bool,
}

pub struct Ledger {
    pub recording: Recording,
    /// Oldest first. A plan that was made outside any task is one of its own.
    pub tasks: Vec<Task>,
    /// With its changes so far.
    pub open: Option<Task>,
    saved: HashSet<String>,
    /// Of this server, oldest first.
    own: Vec<Change>,
    history: Vec<Json>,
}

impl Ledger {
    pub fn of(call: &Call) -> Result<Self> {
        let recording = call.host.state(|recording: &mut Recording| recording.clone());
        let (mut tasks, history) = (Journal::read(&call.own_folder()?)?.tasks, call.history()?);
        let saved = tasks.iter().map(|task| task.id.clone()).collect();
        let claimed: HashSet<_> = tasks.iter().flat_map(|task| &task.changes).map(|it| it.plan.clone()).collect();
        let only_commands: HashSet<_> =
            history.iter().filter(|row| row["files_total"] == 0).map(|row| text(&row["plan_id"])).collect();
        let mut open = recording.open.as_ref().map(|open| Task { ended: now(), ..open.task.clone() });
        let mut own = Vec::new();
        for applied in call.host.applied() {
            let (plan, time) = (applied.plan_id, applied.time.as_second());
            if only_commands.contains(plan.as_str()) || recording.redone.contains(&plan) {
                continue;
            }
            let made = || applied.calls.into_iter().map(|(name, args)| (name.to_owned(), args)).collect();
            let change = Change { calls: recording.replays.get(&plan).cloned().unwrap_or_else(made), plan };
            own.push(change.clone());
            match open.as_mut().filter(|_| recording.open.as_ref().is_some_and(|open| applied.time >= open.since)) {
                _ if claimed.contains(&change.plan) || recording.forgotten.contains(&change.plan) => {}
                Some(open) => open.changes.push(change),
                None => {
                    let (id, tag) = (change.plan.clone(), change.label().to_owned());
                    tasks.push(Task { id, tag, started: time, ended: time, changes: vec![change], ..Task::default() });
                }
            }
        }
        tasks.sort_by_key(|task| task.started);
        Ok(Self { recording, tasks, open, saved, own, history })
    }

    pub fn task(&self, id: &str) -> Result<&Task> {
        let has_plan = |task: &&Task| task.changes.iter().all(|change| change.plan == id) && !task.changes.is_empty();
        self.tasks.iter().find(|task| task.id == id).or(self.tasks.iter().find(has_plan)).ok_or_else(|| {
            Error::not_found(format!("There is no ended task {id:.80}."))
                .next_step("`workflow_list` gives them, and `workflow_task_end` ends the open one.")
        })
    }

    fn applied_row(&self, change: &Change) -> Option<&Json> {
        self.history.iter().find(|row| row["plan_id"] == change.plan && row["action"] == "apply")
    }

    pub fn is_undone(&self, change: &Change) -> bool {
        self.applied_row(change).is_some_and(|row| row["undone"] == true)
    }

    pub fn is_all_undone(&self, task: &Task) -> bool {
        !task.changes.is_empty() && task.changes.iter().all(|change| self.is_undone(change))
    }

    /// The tasks that are undone, the one that was undone last at the end.
    pub fn undone_tasks(&self) -> Vec<&Task> {
        let mut tasks: Vec<_> = self.tasks.iter().filter(|task| self.is_all_undone(task)).collect();
        let age =
            |task: &Task| self.history.iter().position(|row| task.changes.iter().any(|it| row["plan_id"] == it.plan));
        tasks.sort_by_cached_key(|task| std::cmp::Reverse(age(task)));
        tasks
    }

    /// This server's changes that still stand, newest first.
    pub fn standing(&self) -> Vec<&Change> {
        self.own.iter().rev().filter(|change| !self.is_undone(change)).collect()
    }

    /// This server's changes that were undone since its last new one, the next to redo first.
    pub fn redoable(&self) -> Vec<Change> {
        let own = |row: &Json| self.own.iter().find(|change| row["plan_id"] == change.plan);
        let is_new = |row: &Json| {
            row["action"] == "apply" && own(row).is_some_and(|it| !self.recording.replays.contains_key(&it.plan))
        };
        let since = self.history.iter().take_while(|row| !is_new(row));
        since.filter(|row| row["action"] == "undo").filter_map(own).filter(|it| self.is_undone(it)).cloned().collect()
    }

    /// Those of `changes` that still stand, newest first. Gives how many they are.
    pub fn undo(&self, call: &mut Call, changes: &[&Change]) -> Result<usize> {
        if let Some(lost) = changes.iter().find(|change| self.applied_row(change).is_none()) {
            let message = format!("Nothing was undone: plan {} is no longer in the history.", lost.plan);
            return Err(
                Error::new(Code::Stale, message).next_step("Reverse it with new calls, or with version control.")
            );
        }
        let stands = |row: &&Json| row["action"] == "apply" && row["undone"] != true;
        let plans = self.history.iter().filter(stands).map(|row| text(&row["plan_id"]).to_owned());
        let mut plans: Vec<_> = plans.filter(|plan| changes.iter().any(|change| change.plan == *plan)).collect();
        plans.dedup();
        if plans.is_empty() {
            return Err(Error::invalid("There is nothing to undo: no file was changed, or that is undone already.")
                .next_step("`workflow_list` gives what can be undone."));
        }
        let count = plans.len();
        call.afterwards(move |after, result| {
            plans.iter().for_each(|plan| after.undo(plan));
            Ok(result)
        });
        Ok(count)
    }

    /// Makes the calls of `old` again, as one new plan that takes their place in their task.
    pub fn redo(&self, call: &mut Call, old: Vec<Change>, task: Option<&Task>) -> Result<()> {
        let plans: Vec<_> = old.iter().map(|change| change.plan.clone()).collect();
        let held = |task: &Task| task.changes.iter().filter(|change| plans.contains(&change.plan)).count();
        let owner = task.or(self.tasks.iter().find(|task| self.saved.contains(&task.id) && held(task) > 0)).cloned();
        if owner.as_ref().is_some_and(|task| held(task) < plans.len()) {
            return Err(Error::invalid("These steps belong to several tasks.").next_step("Redo one step at a time."));
        }
        self.expect_same_scenes(call, &old)?;
        let calls: Vec<_> = old.into_iter().flat_map(|change| change.calls).collect();
        for (name, args) in &calls {
            let made = batch::again(call, name, args).unwrap_or_else(|| call.skill(name, args.clone()).map(drop));
            made.map_err(|mut error| {
                error.message = format!("Nothing was redone: {name} cannot be repeated. {}", error.message);
                error
            })?;
        }
        call.not_as_job();
        call.afterwards(move |after, result| {
            let unchanged = || Error::new(Code::NotDone, "Nothing was redone: the same calls now change nothing.");
            let plan = after.plan_id.ok_or_else(unchanged)?.to_owned();
            after.host.state(|recording: &mut Recording| {
                recording.replays.insert(plan.clone(), calls.clone());
                recording.redone.extend(plans.iter().cloned());
            });
            let Some(mut task) = owner else { return Ok(result) };
            task.changes.retain(|change| !plans.contains(&change.plan));
            task.changes.push(Change { plan, calls });
            Journal::change(after, |journal| {
                journal.tasks.retain(|other| other.id != task.id);
                journal.tasks.push(task);
            })?;
            Ok(result)
        });
        Ok(())
    }

    /// A call goes to whatever scene is loaded when it runs.
    fn expect_same_scenes(&self, call: &Call, old: &[Change]) -> Result<()> {
        let files = old.iter().filter_map(|change| self.applied_row(change)).flat_map(|row| items(&row["files"]));
        let changed = files.filter(|file| file["change"] == "changed").map(|file| text(&file["path"]));
        for scene in changed.filter(|path| path.ends_with(".unity") && call.files().existing(path).is_ok()) {
            if call.scenes()?.iter().all(|loaded| loaded.as_str() != scene) {
                return Err(Error::invalid(format!(
                    "Nothing was redone: the change was to {scene}, which is not loaded."
                ))
                .next_step("Load it with `scene_load`."));
            }
        }
        Ok(())
    }
}

impl Change {
    pub fn label(&self) -> &str {
        self.calls.first().map_or("", |(name, _)| name)
    }
}

impl Task {
    pub fn call_count(&self) -> usize {
        self.changes.iter().map(|change| change.calls.len()).sum()
    }

    pub fn row(&self) -> Json {
        json!({
            "id": self.id, "tag": self.tag, "description": self.description, "time": date(self.started),
            "changes": self.call_count(), "sessionId": self.session,
        })
    }
}
