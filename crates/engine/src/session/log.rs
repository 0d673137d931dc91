//! The history, newest first.

use scenewright_files::Result;
use scenewright_ops::page;
use scenewright_plan::{Event, Record};
use serde_json::{Value as Json, json};

use super::Session;
use super::outcome::{Outcome, fitting};

const FILES_BYTES: usize = 400;

impl Session {
    /// `{total, history: [{plan_id, action, status, undone, client, time, summary, files, files_total}], next_cursor}`
    pub fn log(&self, limit: Option<usize>, cursor: Option<&str>) -> Result<Json> {
        let visit = self.visit("log".into(), &Json::Null);
        let log = self.workspace.read(|| {
            let cursor = cursor.filter(|cursor| !cursor.is_empty());
            let store = self.workspace.store()?;
            Ok(page(&store.events()?, limit, cursor, |event| Ok(row(event)))?.into_json("history"))
        });
        visit.end(true, log.as_ref().map(|_| ("done", None)));
        log
    }
}

/// A record that cannot be read says so, and does not hide the others.
pub(super) fn row(event: &Event) -> Json {
    let Event { plan, action, undone, .. } = event;
    match event.read::<Outcome>() {
        Ok(Record { client, time, summary, result, .. }) => {
            let time = i64::try_from(time).ok().and_then(|time| jiff::Timestamp::from_second(time).ok());
            json!({
                "plan_id": plan, "action": action, "status": result.status, "undone": undone, "client": client,
                "time": time.map(|time| time.to_string()), "summary": summary,
                "files": fitting(&result.files, FILES_BYTES), "files_total": result.files_total,
            })
        }
        Err(error) => {
            json!({"plan_id": plan, "action": action, "undone": undone, "summary": error.message, "error": error})
        }
    }
}
