//! The routes under `/jobs`.

use jiff::Timestamp;
use scenewright_skills::{Job, JobStatus, extended};
use serde_json::{Value as Json, json};

use crate::Server;
use crate::failure::{ErrorCode, Failure};
use crate::wire::{Answer, Query};

pub fn has_ended(job: &Job) -> bool {
    job.status != JobStatus::Running
}

pub fn summary(job: &Job) -> Json {
    let last = job.events.last();
    let said = last.map(|(.., message)| message.as_str());
    let result_summary = ["resultSummary", "summary", "message"].iter().find_map(|key| job.result[key].as_str());
    json!({
        "jobId": job.id, "kind": job.kind, "status": job.status.name(), "progress": last.map(|(_, percent, _)| percent),
        "currentStage": if has_ended(job) { Some(job.status.name()) } else { said },
        "startedAt": job.started.as_second(), "updatedAt": job.updated.as_second(),
        "resultSummary": result_summary.or(said).filter(|_| has_ended(job)),
        "error": job.error.as_ref().map(ToString::to_string),
    })
}

fn progress(events: &[(Timestamp, u8, String)]) -> Json {
    let event = |(time, percent, message): &(Timestamp, u8, String)| json!({"timestamp": time.as_second(), "progress": percent, "stage": stage(*percent), "description": message});
    events.iter().map(event).collect()
}

fn stage(percent: u8) -> &'static str {
    if percent == 100 { "ended" } else { "running" }
}

impl Server {
    pub(crate) fn jobs(&self, query: &Query) -> Answer {
        let limit = query.count("limit", 50, 1..=100)?;
        let jobs: Vec<_> = self.host.jobs.list().iter().take(limit).map(summary).collect();
        Ok(json!({"count": jobs.len(), "jobs": jobs}))
    }

    /// `path` is what follows `/jobs/`.
    pub(crate) fn job(&self, path: &str, query: &Query) -> Answer {
        let (id, part) = path.split_once('/').unwrap_or((path, ""));
        let job = self.host.jobs.get(id).map_err(|error| Failure::new(ErrorCode::NotFound, error.to_string()))?;
        let total = job.events.len();
        let last = |count: usize| &job.events[total.saturating_sub(count)..];
        match part {
            "" => {
                let warnings =
                    ["warnings", "planWarnings"].iter().filter_map(|key| job.result[key].as_array()).flatten();
                let more = json!({
                    "warnings": Vec::from_iter(warnings), "reportId": job.result["reportId"], "canCancel": false,
                    "recentProgress": progress(last(query.count("recentCount", 10, 0..=500)?)),
                    "resultData": job.result, "terminal": has_ended(&job),
                });
                Ok(extended(summary(&job), more))
            }
            "progress" => {
                let offset = query.count("offset", 0, 0..=total)?;
                Ok(json!({
                    "jobId": id, "status": job.status.name(), "totalCount": total, "offset": offset,
                    "events": progress(&job.events[offset..]), "terminal": has_ended(&job),
                }))
            }
            "logs" => {
                let line = |(time, percent, message): &(Timestamp, u8, String)| {
                    let code = job.error.as_ref().filter(|_| *percent == 100).map(|error| error.code);
                    let level = if code.is_some() { "error" } else { "info" };
                    json!({"timestamp": time.as_second(), "level": level, "stage": stage(*percent), "message": message, "code": code})
                };
                let logs: Vec<_> = last(query.count("limit", 100, 1..=500)?).iter().map(line).collect();
                Ok(json!({"jobId": id, "count": logs.len(), "totalCount": total, "logs": logs}))
            }
            _ => Err(Failure::new(ErrorCode::NotFound, "A job has only /progress and /logs.")),
        }
    }
}
