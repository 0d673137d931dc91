//! `editor_get_changes`: the history and the editor's events in one numbered row.

use std::collections::{HashSet, VecDeque};

use scenewright_skills::{Call, Error, Result, items, text};
use serde_json::{Value as Json, json};

const RETENTION: usize = 500;
const GROUPS: [(&str, &[&str]); 5] = [
    ("all", &["scene_changes", "scene_opened", "scene_saved", "file_changes", "undo_redo"]),
    ("scene", &["scene_changes", "scene_opened", "scene_saved"]),
    ("lifecycle", &["scene_opened", "scene_saved"]),
    ("file", &["file_changes"]),
    ("undo", &["undo_redo"]),
];

/// A change gets its number when it is first seen.
#[derive(Default)]
struct Seen {
    changes: VecDeque<Json>,
    count: usize,
    records: HashSet<String>,
    last_event: u64,
}

impl Seen {
    fn add(&mut self, kind: &str, source: &str, time: &Json, payload: &Json) {
        self.count += 1;
        self.changes
            .push_back(json!({"seq": self.count, "type": kind, "source": source, "tsUtc": time, "payload": payload}));
        self.changes.drain(..self.changes.len().saturating_sub(RETENTION));
    }

    fn add_record(&mut self, row: &Json, is_own: bool) {
        if row["files_total"] == 0 || !self.records.insert(format!("{} {}", row["plan_id"], row["action"])) {
            return;
        }
        let is_scene = |file: &Json| file["change"] == "changed" && text(&file["path"]).ends_with(".unity");
        let kind = match items(&row["files"]).iter().all(is_scene) {
            _ if row["action"] == "undo" => "undo_redo",
            true => "scene_changes",
            false => "file_changes",
        };
        let payload = json!({
            "planId": row["plan_id"], "client": row["client"], "summary": row["summary"], "files": row["files"],
            "count": row["files_total"],
        });
        self.add(kind, if is_own { "rest" } else { "editor" }, &row["time"], &payload);
    }

    fn add_event(&mut self, event: &Json) {
        let number = event["number"].as_u64().unwrap_or_default();
        let kind = match text(&event["name"]) {
            _ if number <= self.last_event => return,
            "scene_changed" => Some("scene_changes"),
            "undo" => Some("undo_redo"),
            name => Some(name).filter(|name| ["scene_opened", "scene_saved"].contains(name)),
        };
        self.last_event = number;
        if let Some(kind) = kind {
            self.add(kind, "editor", &Json::Null, &event["data"]);
        }
    }
}

fn wanted_types(typed: &str) -> Result<Vec<&'static str>> {
    let mut wanted = Vec::new();
    for word in typed.to_lowercase().split(',').map(str::trim).filter(|word| !word.is_empty()) {
        match (GROUPS.iter().find(|(name, _)| *name == word), GROUPS[0].1.iter().find(|name| **name == word)) {
            (Some((_, members)), _) => wanted.extend_from_slice(members),
            (_, Some(name)) => wanted.push(name),
            _ => return Err(Error::invalid(format!("There is no type {word:.40}.")).accepted(GROUPS.map(|it| it.0))),
        }
    }
    Ok(wanted)
}

pub fn list(call: &mut Call) -> Result<Json> {
    let (since, limit) = (call.args.count("since"), call.args.count("limit"));
    if call.args.integer("since") < Some(0) || !(1..=RETENTION).contains(&limit) {
        return Err(Error::invalid(format!("`since` cannot be negative, and `limit` is from 1 to {RETENTION}.")));
    }
    let types = wanted_types(call.args.text("types").unwrap_or("all"))?;
    let source = match call.args.text("source").unwrap_or("all").trim().to_lowercase().as_str() {
        "all" => None,
        "rest" => Some("rest"),
        "editor" | "manual" => Some("editor"),
        other => {
            return Err(Error::invalid(format!("There is no source {other:.40}.")).accepted(["all", "editor", "rest"]));
        }
    };
    let (history, last_event) = (call.history()?, call.host.state(|seen: &mut Seen| seen.last_event));
    let events = call.all("unity_editor", "events", json!({"after": last_event}), "events").ok();
    call.afterwards(move |after, _| {
        let own: HashSet<_> = after.host.applied().into_iter().map(|applied| applied.plan_id).collect();
        Ok(after.host.state(|seen: &mut Seen| {
            history.iter().rev().for_each(|row| seen.add_record(row, own.contains(text(&row["plan_id"]))));
            events.iter().flatten().for_each(|event| seen.add_event(event));
            let oldest = seen.count + 1 - seen.changes.len();
            // A cursor from before a restart of the server is ahead of the count.
            let (is_lost, from) = if since > seen.count { (true, 0) } else { (since + 1 < oldest, since) };
            let fits = |it: &&Json| types.contains(&text(&it["type"])) && source.is_none_or(|source| it["source"] == source);
            let found: Vec<_> = seen.changes.iter().skip((from + 1).saturating_sub(oldest)).filter(fits).collect();
            let given = &found[found.len().saturating_sub(limit)..];
            json!({
                "success": true, "hasChanges": !given.is_empty(), "since": since, "cursor": seen.count, "oldestSeq": oldest,
                "dropped": is_lost, "truncated": given.len() < found.len(), "returned": given.len(), "retention": RETENTION,
                "watchesEditor": events.is_some(), "changes": given,
            })
        }))
    });
    Ok(json!({"success": true, "since": since}))
}
