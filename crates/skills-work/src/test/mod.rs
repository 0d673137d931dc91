//! The `Test` skills.

mod discover;
mod smoke;

use std::collections::{BTreeSet, HashMap};

use scenewright_csharp::is_identifier;
use scenewright_skills::Kind::{Analyze, Create, Execute, Query};
use scenewright_skills::{
    Call, Code, Error, Host, Job, JobStatus, Module, Result, Skill, extended, items, skill, text,
};
use serde_json::{Value as Json, json};

use crate::{jobs, now};

pub const MODULE: Module = Module { name: "Test", skills: SKILLS };

const RUN: &str = "test";
const DISCOVERY: &str = "test_discovery";
const FROM_SOURCE: &str = "source";
/// Each count's key in a run's result, in `test_get_last_result` and in `test_get_summary`.
const COUNTS: [(&str, &str, &str); 6] = [
    ("totalTests", "total", "totalTests"),
    ("passedTests", "passed", "totalPassed"),
    ("failedTests", "failed", "totalFailed"),
    ("skippedTests", "skipped", "totalSkipped"),
    ("inconclusiveTests", "inconclusive", "totalInconclusive"),
    ("otherTests", "other", "totalOther"),
];

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("test_run", Execute, "Run tests as a job, in the open editor or else in Unity's batch mode. filter: a test, class or namespace.",
        "testMode=EditMode filter", |call| run(call, "filter")).gives("status jobId testMode").tags("unit nunit all playmode editmode").plays(),
    skill("test_run_by_name", Execute, "Run one test or one class of tests as a job.", "testName! testMode=EditMode",
        |call| call.args.need("testName").map(drop).and_then(|()| run(call, "testName"))).gives("status jobId testName").tags("single specific").plays(),
    skill("test_get_result", Query, "Read a test job's counts and failed tests.", "jobId!", result)
        .gives("jobId status totalTests passedTests failedTests failedTestNames").tags("outcome"),
    skill("test_get_last_result", Query, "Read the counts of the newest test job.", "", last_result)
        .gives("jobId status total passed failed failedNames").tags("latest outcome"),
    skill("test_get_summary", Query, "Add up all of this server's test jobs.", "", summary)
        .gives("totalRuns completedRuns totalPassed totalFailed allFailedTests").tags("overall report"),
    skill("test_list", Query, "List the test methods that the scripts declare. Inherited ones are not seen.", "testMode=EditMode limit:int=100", list)
        .gives("testMode count tests").tags("available find"),
    skill("test_list_categories", Query, "List the categories that tests are marked with.", "testMode=EditMode", categories)
        .gives("count categories").tags("groups"),
    skill("test_discover_start", Execute, "Find the declared test methods, as a job.", "testMode=EditMode", discover).gives("status jobId").tags("scan"),
    skill("test_discover_get_result", Query, "Read the tests that a discovery job found.", "jobId! limit:int=100", discovered)
        .gives("jobId status count tests").tags("scan"),
    skill("test_create_editmode", Create, "Write a script with one EditMode test to fill in.", "testName! folder=Assets/Tests/Editor",
        |call| create(call, true)).gives("path testName jobId").tags("new unit template").on_assets().reloads().risky(),
    skill("test_create_playmode", Create, "Write a script with one PlayMode test to fill in, and an assembly definition if it needs one.",
        "testName! folder=Assets/Tests/Runtime", |call| create(call, false)).gives("path testName jobId").tags("new integration template").on_assets().reloads(),
    skill("test_smoke_skills", Analyze, "Try this server's skills with no arguments: reads are run, and the others only planned.",
        "category nameContains excludeNamesCsv executeReadOnly:bool=true includeMutating:bool=true limit:int=0 runAsync:bool=true chunkSize:int=25 \
        failureItemLimit:int=50", smoke::smoke).gives("totalSkills filters").tags("self check health"),
];

/// A job that failed has no result, so the counts of such runs are kept here, by job.
#[derive(Default)]
struct FailedRuns(HashMap<String, Json>);

/// A job's result, or what its run found before it failed.
pub fn findings(host: &Host, job: &Job) -> Json {
    host.state(|runs: &mut FailedRuns| runs.0.get(&job.id).cloned()).unwrap_or_else(|| job.result.clone())
}

/// The full names that a filter means. One that no script shows is left for Unity to find.
fn names(call: &mut Call, filter: &str) -> Result<Vec<String>> {
    let parts = |name: &str| format!(".{}.", name.replace('+', ".").to_lowercase());
    let all = discover::tests(call)?;
    let all = all.iter().map(|test| text(&test["fullName"]).to_owned());
    let mut found: Vec<_> = all.filter(|name| parts(name).contains(&parts(filter))).collect();
    if found.is_empty() {
        found.push(filter.to_owned());
    }
    Ok(found)
}

fn run(call: &mut Call, key: &str) -> Result<Json> {
    let (mode, filter) = (discover::mode(call)?, call.args.text(key).map(|typed| typed.trim().to_owned()));
    let tests = filter.as_deref().map(|filter| names(call, filter)).transpose()?;
    call.op("unity_tests", "run", json!({"mode": mode, "tests": tests}))?;
    call.reads_failure();
    let job = call.as_job(RUN);
    let first =
        json!({"success": true, "status": "accepted", "jobId": job, "kind": RUN, "testMode": mode, key: filter});
    call.afterwards(move |after, result| {
        let counts = counts(after.results.iter().find(|step| step.get("ran_in").is_some()).unwrap_or(&Json::Null));
        let Some(failure) = after.failure() else {
            let summary = format!("{} tests passed.", counts["passedTests"]);
            return Ok(extended(extended(result, counts), json!({"status": "completed", "resultSummary": summary})));
        };
        let kept = after.host.jobs.list();
        after.host.state(|runs: &mut FailedRuns| {
            runs.0.retain(|id, _| kept.iter().any(|job| job.id == *id));
            runs.0.insert(job, counts);
        });
        Err(Error::new(Code::NotDone, failure.to_string()))
    });
    Ok(first)
}

/// The counts are null if the editor lost the run's summary.
fn counts(ran: &Json) -> Json {
    let (summary, rows) = (&ran["summary"], items(&ran["not_passed"]));
    let with = |outcome: &'static str| rows.iter().filter(move |row| row["outcome"] == outcome);
    let known = |count: usize| summary.is_object().then_some(count);
    json!({
        "totalTests": summary["total"], "passedTests": summary["passed"], "failedTests": summary["failed"],
        "skippedTests": summary["skipped"], "inconclusiveTests": known(with("inconclusive").count()), "otherTests": known(0),
        "failedTestNames": Vec::from_iter(with("failed").map(|row| &row["name"])), "failures": Vec::from_iter(with("failed")),
    })
}

fn of_kind(call: &Call, kind: &str) -> Result<Job> {
    let job = jobs::named(call)?;
    if job.kind != kind {
        return Err(
            Error::invalid(format!("That job is of the kind {}, not {kind}.", job.kind)).next_step("Use `job_status`.")
        );
    }
    Ok(job)
}

fn result(call: &mut Call) -> Result<Json> {
    let job = of_kind(call, RUN)?;
    let end = if job.status == JobStatus::Running { now() } else { job.updated.as_second() };
    let found = extended(counts(&Json::Null), findings(call.host, &job));
    let result = extended(found, jobs::summary(&job));
    Ok(extended(result, json!({"success": true, "elapsedSeconds": end - job.started.as_second()})))
}

/// Newest first.
fn runs(call: &Call) -> Vec<(Job, Json)> {
    let with_findings = |job: Job| {
        let found = findings(call.host, &job);
        (job, found)
    };
    call.host.jobs.list().into_iter().filter(|job| job.kind == RUN).map(with_findings).collect()
}

fn last_result(call: &mut Call) -> Result<Json> {
    let none = || Error::not_found("This server has run no tests.").next_step("Use `test_run`.");
    let (job, found) = runs(call).into_iter().next().ok_or_else(none)?;
    let head = json!({"success": true, "jobId": job.id, "status": job.status.name(), "failedNames": items(&found["failedTestNames"])});
    Ok(extended(head, COUNTS.iter().map(|(own, key, _)| (*key, found[own].clone())).collect()))
}

fn summary(call: &mut Call) -> Result<Json> {
    let runs = runs(call);
    let failed: BTreeSet<_> = runs.iter().flat_map(|(_, found)| items(&found["failedTestNames"])).map(text).collect();
    let completed = runs.iter().filter(|(job, _)| job.status == JobStatus::Completed).count();
    let head = json!({"success": true, "totalRuns": runs.len(), "completedRuns": completed, "allFailedTests": failed});
    let total = |own: &str| runs.iter().filter_map(|(_, found)| found[own].as_u64()).sum::<u64>();
    Ok(extended(head, COUNTS.iter().map(|(own, _, key)| (*key, total(own))).collect()))
}

fn list(call: &mut Call) -> Result<Json> {
    let mut tests = discover::tests(call)?;
    let total = tests.len();
    tests.truncate(call.args.count("limit").max(1));
    Ok(json!({
        "success": true, "testMode": discover::mode(call)?, "count": tests.len(), "total": total, "discoveryMode": FROM_SOURCE,
        "tests": tests,
    }))
}

fn categories(call: &mut Call) -> Result<Json> {
    let tests = discover::tests(call)?;
    let all: BTreeSet<_> = tests.iter().flat_map(|test| items(&test["categories"])).map(text).collect();
    Ok(json!({"success": true, "count": all.len(), "categories": all, "discoveryMode": FROM_SOURCE}))
}

fn discover(call: &mut Call) -> Result<Json> {
    let (mode, tests) = (discover::mode(call)?, discover::tests(call)?);
    call.afterwards(move |_, result| {
        Ok(extended(result, json!({"status": "completed", "count": tests.len(), "tests": tests})))
    });
    Ok(
        json!({"success": true, "status": "running", "jobId": call.as_job(DISCOVERY), "kind": DISCOVERY, "testMode": mode}),
    )
}

fn discovered(call: &mut Call) -> Result<Json> {
    let job = of_kind(call, DISCOVERY)?;
    let tests = items(&job.result["tests"]);
    Ok(json!({
        "success": true, "jobId": job.id, "status": job.status.name(), "testMode": job.result["testMode"],
        "discoveryMode": FROM_SOURCE, "count": tests.len(), "tests": tests[..tests.len().min(call.args.count("limit").max(1))],
        "error": job.error.as_ref().map(ToString::to_string),
    }))
}

fn create(call: &mut Call, is_edit_mode: bool) -> Result<Json> {
    let name = call.args.need("testName")?.to_owned();
    if !is_identifier(&name) {
        return Err(Error::invalid(format!("{name:.80} cannot be the name of a C# class."))
            .next_step("Use letters, digits and `_`, with no digit first."));
    }
    let path =
        call.files().writable(&format!("{}/{name}.cs", call.args.need("folder")?.trim_end_matches(['/', '\\'])))?;
    let folder = path.parent().map(|folder| folder.to_string()).unwrap_or_default();
    // The game's own assembly cannot see NUnit. That of Editor folders can.
    let assemblies = call.all("unity_project", "assemblies", json!({}), "assemblies")?;
    let covers = |assembly: &Json| {
        let home = call.files().path(text(&assembly["definition"])).ok().and_then(|definition| definition.parent());
        home.is_some_and(|home| path.is_within(&home))
    };
    let sees_nunit = assemblies.iter().any(covers) || is_edit_mode && folder.split('/').any(|part| part == "Editor");
    let definition = (!sees_nunit).then(|| format!("{folder}/{name}.asmdef"));
    if let Some(definition) = &definition {
        let scripts = call.all("unity_asset", "asset_find", json!({"type": "Script"}), "assets")?;
        if scripts.iter().any(|script| text(&script["path"]).starts_with(&format!("{folder}/"))) {
            return Err(Error::invalid(format!(
                "A test needs an assembly of its own, which would take in the scripts of {folder}."
            ))
            .next_step("Choose a new folder."));
        }
        let kind = if is_edit_mode { "edit_mode" } else { "play_mode" };
        call.op("unity_script", "create_asmdef", json!({"path": definition, "kind": kind}))?;
    }
    let (usings, head, wait) = match is_edit_mode {
        true => ("using NUnit.Framework;\n", "[Test]\n    public void", ""),
        false => (
            "using System.Collections;\nusing NUnit.Framework;\nusing UnityEngine.TestTools;\n",
            "[UnityTest]\n    public IEnumerator",
            "yield return null;\n        ",
        ),
    };
    let source = format!(
        "{usings}\npublic class {name}\n{{\n    {head} Runs()\n    {{\n        {wait}Assert.Pass();\n    }}\n}}\n"
    );
    call.op("unity_script", "create", json!({"path": path, "text": source}))?;
    call.afterwards(|_, result| Ok(extended(result, json!({"status": "completed"}))));
    let job = call.as_job("compile");
    Ok(
        json!({"success": true, "status": "accepted", "path": path, "testName": name, "assemblyDefinition": definition, "jobId": job}),
    )
}
