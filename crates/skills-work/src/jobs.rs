//! The `Workflow` skills that follow jobs.

use std::time::Duration;

use jiff::Timestamp;
use scenewright_skills::Kind::{Execute, Query};
use scenewright_skills::{Call, Error, Host, Job, JobStatus, Module, Result, Skill, extended, skill};
use serde_json::{Value as Json, json};

use crate::editor::PLAY_CAPTURE;
use crate::test::findings;

pub const MODULE: Module = Module { name: "Workflow", skills: SKILLS };

const MAX_WAIT: Duration = Duration::from_secs(600);
const RECENT_EVENTS: usize = 5;

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("job_status", Query, "Read a job's state, and its result once it has ended.", "jobId!", |call| Ok(status(call.host, &named(call)?)))
        .gives("jobId kind status progress resultSummary reportId error details").tags("background async poll done"),
    skill("job_progress", Query, "Read a job's progress reports from an offset on.", "jobId! offset:int=0", progress)
        .gives("jobId status totalCount offset events terminal").tags("background percent"),
    skill("job_logs", Query, "Read what a job has said, oldest first.", "jobId! limit:int=100", logs)
        .gives("jobId status logs").tags("background messages output"),
    skill("job_list", Query, "List this server's jobs, newest first.", "limit:int=20", list).gives("count jobs").tags("background running recent"),
    skill("job_wait", Execute, "Wait until a job ends or the time passes, ten minutes at most, and give its state.", "jobId! timeoutMs:int=10000", wait)
        .gives("jobId status progress reportId resultSummary error details").tags("block await finish"),
    skill("job_cancel", Execute, "End a running play capture early. Other jobs cannot be stopped half way.", "jobId!", cancel)
        .gives("jobId status cancelled resultSummary warnings").tags("abort stop background"),
];

pub fn named(call: &Call) -> Result<Job> {
    call.host.jobs.get(call.args.need("jobId")?)
}

pub fn summary(job: &Job) -> Json {
    let (last, has_ended) = (job.events.last(), job.status != JobStatus::Running);
    let said = last.map(|(.., message)| message.as_str());
    let ending = ["resultSummary", "summary", "message"].iter().find_map(|key| job.result[key].as_str());
    json!({
        "jobId": job.id, "kind": job.kind, "status": job.status.name(), "progress": last.map(|(_, percent, _)| percent),
        "currentStage": if has_ended { Some(job.status.name()) } else { said }, "startedAt": job.started.as_second(),
        "updatedAt": job.updated.as_second(), "resultSummary": ending.or(said).filter(|_| has_ended),
        "workflowId": job.result["workflowId"], "reportId": job.result["reportId"],
        "canCancel": !has_ended && job.kind == PLAY_CAPTURE, "error": job.error.as_ref().map(ToString::to_string),
    })
}

fn stage(percent: u8) -> &'static str {
    if percent == 100 { "ended" } else { "running" }
}

fn events(events: &[(Timestamp, u8, String)]) -> Json {
    let event = |(time, percent, message): &(Timestamp, u8, String)| json!({"timestamp": time.as_second(), "progress": percent, "stage": stage(*percent), "description": message});
    events.iter().map(event).collect()
}

fn status(host: &Host, job: &Job) -> Json {
    let warnings = ["warnings", "planWarnings"].iter().filter_map(|key| job.result[key].as_array()).flatten();
    let more = json!({
        "success": true, "progressStage": job.events.last().map(|(_, percent, _)| stage(*percent)),
        "recentProgress": events(&job.events[job.events.len().saturating_sub(RECENT_EVENTS)..]),
        "warnings": Vec::from_iter(warnings), "details": findings(host, job),
    });
    extended(summary(job), more)
}

fn progress(call: &mut Call) -> Result<Json> {
    let job = named(call)?;
    let offset = call.args.count("offset").min(job.events.len());
    Ok(json!({
        "success": true, "jobId": job.id, "status": job.status.name(), "totalCount": job.events.len(), "offset": offset,
        "events": events(&job.events[offset..]), "terminal": job.status != JobStatus::Running,
    }))
}

fn logs(call: &mut Call) -> Result<Json> {
    let job = named(call)?;
    let line = |(time, percent, message): &(Timestamp, u8, String)| {
        let code = job.error.as_ref().filter(|_| *percent == 100).map(|error| error.code);
        let level = if code.is_some() { "error" } else { "info" };
        json!({"timestamp": time.as_second(), "level": level, "stage": stage(*percent), "message": message, "code": code})
    };
    let logs: Vec<_> = job.events.iter().take(call.args.count("limit").max(1)).map(line).collect();
    Ok(json!({"success": true, "jobId": job.id, "status": job.status.name(), "logs": logs}))
}

fn list(call: &mut Call) -> Result<Json> {
    let jobs: Vec<_> = call.host.jobs.list().iter().take(call.args.count("limit").max(1)).map(summary).collect();
    Ok(json!({"success": true, "count": jobs.len(), "jobs": jobs}))
}

fn wait(call: &mut Call) -> Result<Json> {
    let time = Duration::from_millis(call.args.count("timeoutMs") as u64).min(MAX_WAIT);
    let job = named(call)?;
    let so_far = status(call.host, &job);
    call.afterwards(move |after, _| Ok(status(after.host, &after.host.jobs.wait(&job.id, time)?)));
    Ok(so_far)
}

fn cancel(call: &mut Call) -> Result<Json> {
    let job = named(call)?;
    if job.status != JobStatus::Running {
        return Ok(extended(
            status(call.host, &job),
            json!({"cancelled": false, "warnings": ["It had already ended."]}),
        ));
    }
    if job.kind != PLAY_CAPTURE {
        return Err(Error::invalid(format!("A job of the kind {} cannot be stopped half way.", job.kind))
            .next_step("Wait with `job_wait`. `history_undo` then takes back what it did to files."));
    }
    call.op("unity_editor", "stop", json!({}))?;
    let so_far = status(call.host, &job);
    call.afterwards(move |after, _| {
        let job = after.host.jobs.wait(&job.id, MAX_WAIT)?;
        Ok(extended(status(after.host, &job), json!({"cancelled": job.result["stoppedEarly"] == true})))
    });
    Ok(so_far)
}
