//! The `Workflow` skills for tasks, sessions, undo and bookmarks. A task is a named run of plans.

mod bookmarks;
mod journal;
mod ledger;
mod plan;

use jiff::Timestamp;
use scenewright_skills::Kind::{Analyze, Create, Delete, Execute, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, skill};
use serde_json::{Value as Json, json};

use self::journal::{Journal, Task};
pub use self::ledger::Ledger;
use self::ledger::{Open, Recording};
use crate::{date, new_id, now};

pub const MODULE: Module = Module { name: "Workflow", skills: SKILLS };

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("workflow_task_start", Execute, "Begin a named task, so that the changes that follow can be undone together. It ends an open one.",
        "tag! description=", start_task).gives("taskId").tags("record group transaction checkpoint"),
    skill("workflow_task_end", Execute, "End the open task, and keep it for a later undo.", "", end_task)
        .gives("taskId snapshotCount").tags("finish save stop recording"),
    skill("workflow_snapshot_object", Execute, "Confirm that the open task covers an object. Every skill's change is recorded without this.",
        "name instanceId:int=0", snapshot).gives("objectName type").tags("backup state before"),
    skill("workflow_snapshot_created", Execute, "Confirm that the open task covers a new object. One that a skill made is recorded without this.",
        "name instanceId:int=0", snapshot).gives("objectName type").tags("track"),
    skill("workflow_list", Query, "List the tasks that can be undone. A change made outside any task is a task of its own.", "", list)
        .gives("count history").tags("past changes recorded"),
    skill("workflow_undo_task", Execute, "Put back the files that a task changed. Later changes to the same files must be undone first.",
        "taskId!", undo_task).gives("taskId undonePlans").tags("rollback revert restore").risky(),
    skill("workflow_revert_task", Execute, "Another name for workflow_undo_task.", "taskId!", undo_task)
        .gives("taskId undonePlans").tags("rollback").risky(),
    skill("workflow_redo_task", Execute, "Make an undone task's calls again. By default that of the task that was undone last.",
        "taskId", redo_task).gives("taskId").tags("reapply repeat"),
    skill("workflow_undone_list", Query, "List the tasks that were undone and can be redone.", "", list_undone)
        .gives("count undoneStack").tags("reverted redo stack"),
    skill("workflow_delete_task", Delete, "Forget a task. Its changes stay in the project.", "taskId!", delete_task)
        .gives("deletedId").tags("remove record history"),
    skill("workflow_session_start", Execute, "Begin a session, which gathers all tasks and changes until it ends.", "tag", start_session)
        .gives("sessionId").tags("conversation track record"),
    skill("workflow_session_end", Execute, "End the session and its open task.", "", end_session)
        .gives("sessionId").tags("conversation finish save"),
    skill("workflow_session_undo", Execute, "Put back the files that a whole session changed. By default the newest session.",
        "sessionId", undo_session).gives("sessionId undonePlans").tags("conversation rollback revert everything").risky(),
    skill("workflow_session_list", Query, "List the recorded sessions, newest first.", "", list_sessions)
        .gives("count currentSessionId sessions").tags("conversations history"),
    skill("workflow_session_status", Query, "Say whether a session or a task is open, and how many changes the task has.", "", status)
        .gives("hasActiveSession currentSessionId isRecording currentTaskId currentTaskTag currentTaskDescription snapshotCount").tags("current recording"),
    skill("workflow_plan", Analyze, "Try several calls in a row without changing anything. skillsJson: a list of {name, params}.",
        "skillsJson!", plan::plan).gives("totalSteps totalRisk steps dependencies warnings").tags("preview dry run sequence risk"),
    skill("history_undo", Execute, "Take back the last changes that skills made to files.", "steps:int=1",
        |call| Ok(json!({"success": true, "undoneSteps": undo_last(call, steps(call)?)?})))
        .gives("undoneSteps").tags("revert back several").risky(),
    skill("history_redo", Execute, "Make the calls again that were last taken back.", "steps:int=1",
        |call| Ok(json!({"success": true, "redoneSteps": redo_last(call, steps(call)?)?})))
        .gives("redoneSteps").tags("reapply forward several"),
    skill("history_get_current", Query, "Name the change that an undo would take back.", "", current)
        .gives("currentGroup groupIndex").tags("last stack"),
    skill("bookmark_set", Create, "Save the editor's selection under a name. The Scene view's camera is not saved.", "bookmarkName! note",
        bookmarks::set).gives("bookmark selectedCount hasSceneView note").tags("remember mark").in_editor(),
    skill("bookmark_goto", Execute, "Select again what a bookmark saved.", "bookmarkName!", bookmarks::go_to)
        .gives("bookmark restoredSelection note").tags("jump return restore").in_editor(),
    skill("bookmark_list", Query, "List the saved bookmarks.", "", bookmarks::list).gives("count bookmarks").tags("selections marks"),
    skill("bookmark_delete", Delete, "Forget a bookmark.", "bookmarkName!", bookmarks::delete).gives("deleted").tags("remove mark"),
];

/// Saves the open task, and goes on in `session` with `next`, or else with a task that gathers the session's changes.
fn switch(call: &mut Call, ledger: Ledger, session: Option<String>, next: Option<Task>) {
    let is_explicit = ledger.recording.open.is_some_and(|open| !open.is_implicit);
    let ended = ledger.open.filter(|task| is_explicit || !task.changes.is_empty());
    call.afterwards(move |after, result| {
        if let Some(task) = ended {
            Journal::change(after, |journal| journal.tasks.push(task))?;
        }
        let is_implicit = next.is_none();
        let task = next.or_else(|| session.is_some().then(|| new_task("Session", "")));
        let open = task.map(|task| Task { session: session.clone(), ..task });
        let open = open.map(|task| Open { task, since: Timestamp::now(), is_implicit });
        after.host.state(|recording: &mut Recording| (recording.open, recording.session) = (open, session));
        Ok(result)
    });
}

fn new_task(tag: &str, description: &str) -> Task {
    Task { id: new_id(), tag: tag.to_owned(), description: description.to_owned(), started: now(), ..Task::default() }
}

fn open_task(ledger: &Ledger) -> Result<&Task> {
    let is_explicit = ledger.recording.open.as_ref().is_some_and(|open| !open.is_implicit);
    let none = || Error::invalid("No task is open.").next_step("Begin one with `workflow_task_start`.");
    ledger.open.as_ref().filter(|_| is_explicit).ok_or_else(none)
}

fn start_task(call: &mut Call) -> Result<Json> {
    let task = new_task(call.args.need("tag")?, call.args.text("description").unwrap_or_default());
    let result = json!({"success": true, "taskId": task.id, "message": format!("The task {} has begun.", task.tag)});
    let ledger = Ledger::of(call)?;
    let session = ledger.recording.session.clone();
    switch(call, ledger, session, Some(task));
    Ok(result)
}

fn end_task(call: &mut Call) -> Result<Json> {
    let ledger = Ledger::of(call)?;
    let (task, session) = (open_task(&ledger)?, ledger.recording.session.clone());
    let result = json!({"success": true, "taskId": task.id, "snapshotCount": task.call_count(), "message": "The task is saved."});
    switch(call, ledger, session, None);
    Ok(result)
}

fn snapshot(call: &mut Call) -> Result<Json> {
    open_task(&Ledger::of(call)?)?;
    Ok(json!({
        "success": true, "objectName": call.name_of(&call.target()?)?, "type": "GameObject",
        "note": "The task's undo takes back what skills do to it. What a person does in Unity is not recorded.",
    }))
}

fn list(call: &mut Call) -> Result<Json> {
    let ledger = Ledger::of(call)?;
    let rows: Vec<_> = ledger.tasks.iter().filter(|task| !ledger.is_all_undone(task)).map(Task::row).collect();
    Ok(json!({"success": true, "count": rows.len(), "history": rows}))
}

fn list_undone(call: &mut Call) -> Result<Json> {
    let rows: Vec<_> = Ledger::of(call)?.undone_tasks().into_iter().map(Task::row).collect();
    Ok(json!({"success": true, "count": rows.len(), "undoneStack": rows}))
}

fn undo_task(call: &mut Call) -> Result<Json> {
    let ledger = Ledger::of(call)?;
    let task = ledger.task(call.args.need("taskId")?)?;
    let count = ledger.undo(call, &Vec::from_iter(&task.changes))?;
    Ok(json!({"success": true, "taskId": task.id, "undonePlans": count}))
}

fn redo_task(call: &mut Call) -> Result<Json> {
    let ledger = Ledger::of(call)?;
    let none = || Error::invalid("There is no undone task to redo.").next_step("`workflow_undone_list` gives them.");
    let task =
        call.args.text("taskId").map_or_else(|| ledger.undone_tasks().pop().ok_or_else(none), |id| ledger.task(id))?;
    let undone: Vec<_> = task.changes.iter().filter(|change| ledger.is_undone(change)).cloned().collect();
    if undone.is_empty() {
        return Err(none());
    }
    ledger.redo(call, undone, Some(task))?;
    Ok(json!({"success": true, "taskId": task.id}))
}

fn delete_task(call: &mut Call) -> Result<Json> {
    let Task { id, changes, .. } = Ledger::of(call)?.task(call.args.need("taskId")?)?.clone();
    let result = json!({"success": true, "deletedId": id});
    call.afterwards(move |after, result| {
        Journal::change(after, |journal| journal.tasks.retain(|task| task.id != id))?;
        after.host.state(|recording: &mut Recording| recording.forgotten.extend(changes.into_iter().map(|it| it.plan)));
        Ok(result)
    });
    Ok(result)
}

fn start_session(call: &mut Call) -> Result<Json> {
    let (id, ledger, task) = (new_id(), Ledger::of(call)?, new_task(call.args.text("tag").unwrap_or("Session"), ""));
    switch(call, ledger, Some(id.clone()), Some(task));
    Ok(json!({"success": true, "sessionId": id, "message": "The session has begun."}))
}

fn end_session(call: &mut Call) -> Result<Json> {
    let ledger = Ledger::of(call)?;
    let none = || Error::invalid("No session is open.").next_step("Begin one with `workflow_session_start`.");
    let id = ledger.recording.session.clone().ok_or_else(none)?;
    switch(call, ledger, None, None);
    Ok(json!({"success": true, "sessionId": id, "message": "The session is saved."}))
}

/// Newest first, each with its tasks from the oldest.
fn sessions(ledger: &Ledger) -> Vec<(&str, Vec<&Task>)> {
    let mut sessions: Vec<(&str, Vec<&Task>)> = Vec::new();
    for task in ledger.tasks.iter().chain(&ledger.open) {
        let Some(id) = task.session.as_deref() else { continue };
        match sessions.iter_mut().find(|(known, _)| *known == id) {
            Some((_, tasks)) => tasks.push(task),
            None => sessions.insert(0, (id, vec![task])),
        }
    }
    sessions
}

fn undo_session(call: &mut Call) -> Result<Json> {
    let (ledger, wanted) = (Ledger::of(call)?, call.args.text("sessionId"));
    let found = sessions(&ledger).into_iter().find(|(id, _)| wanted.is_none_or(|wanted| wanted == *id));
    let (id, tasks) = found.ok_or_else(|| {
        Error::not_found("There is no such session.").next_step("`workflow_session_list` gives them.")
    })?;
    let count = ledger.undo(call, &Vec::from_iter(tasks.iter().flat_map(|task| &task.changes)))?;
    Ok(json!({"success": true, "sessionId": id, "undonePlans": count, "message": "The session's changes are undone."}))
}

fn list_sessions(call: &mut Call) -> Result<Json> {
    let ledger = Ledger::of(call)?;
    let row = |(id, tasks): (&str, Vec<&Task>)| {
        json!({
            "sessionId": id, "taskCount": tasks.len(), "totalChanges": tasks.iter().map(|it| it.call_count()).sum::<usize>(),
            "startTime": tasks.first().map(|it| date(it.started)), "endTime": tasks.last().map(|it| date(it.ended)),
            "tags": Vec::from_iter(tasks.iter().map(|it| &it.tag)),
        })
    };
    let rows: Vec<_> = sessions(&ledger).into_iter().map(row).collect();
    Ok(json!({"success": true, "count": rows.len(), "currentSessionId": ledger.recording.session, "sessions": rows}))
}

fn status(call: &mut Call) -> Result<Json> {
    let ledger = Ledger::of(call)?;
    let (task, session) = (open_task(&ledger).ok(), &ledger.recording.session);
    Ok(json!({
        "success": true, "hasActiveSession": session.is_some(), "currentSessionId": session, "isRecording": task.is_some(),
        "currentTaskId": task.map(|it| &it.id), "currentTaskTag": task.map(|it| &it.tag),
        "currentTaskDescription": task.map(|it| &it.description), "snapshotCount": task.map_or(0, Task::call_count),
    }))
}

fn steps(call: &Call) -> Result<usize> {
    Some(call.args.count("steps"))
        .filter(|steps| *steps > 0)
        .ok_or_else(|| Error::invalid("`steps` must be at least 1."))
}

fn too_few(verb: &str, present: usize, wanted: usize) -> Error {
    Error::invalid(format!("There are {present} changes to {verb}, and not {wanted}."))
        .next_step("Only what this server's skills did to files counts. `workflow_list` has the saved tasks.")
}

pub fn undo_last(call: &mut Call, steps: usize) -> Result<usize> {
    let ledger = Ledger::of(call)?;
    let standing = ledger.standing();
    ledger.undo(call, standing.get(..steps).ok_or_else(|| too_few("undo", standing.len(), steps))?)
}

pub fn redo_last(call: &mut Call, steps: usize) -> Result<usize> {
    let ledger = Ledger::of(call)?;
    let undone = ledger.redoable();
    ledger.redo(call, undone.get(..steps).ok_or_else(|| too_few("redo", undone.len(), steps))?.to_vec(), None)?;
    Ok(steps)
}

fn current(call: &mut Call) -> Result<Json> {
    let ledger = Ledger::of(call)?;
    let standing = ledger.standing();
    Ok(
        json!({"success": true, "currentGroup": standing.first().map_or("", |it| it.label()), "groupIndex": standing.len()}),
    )
}
