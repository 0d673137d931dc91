//! The `Debug` skills.

use scenewright_skills::Kind::{Analyze, Execute, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, extended, items, skill, text};
use serde_json::{Value as Json, json};

use crate::console::{chosen, entries, level};
use crate::editor::state;
use crate::jobs;
use crate::workflow::Ledger;

pub const MODULE: Module = Module { name: "Debug", skills: SKILLS };

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("debug_get_errors", Query, "Read the console's errors and exceptions, newest first.", "limit:int=50", logs)
        .gives("count logs").tags("failures broken problems").in_editor(),
    skill("debug_get_logs", Query, "Read the console's entries of some types, newest first.", "type=Error filter limit:int=50", logs)
        .gives("count logs").tags("messages warnings search").in_editor(),
    skill("debug_get_stack_trace", Query, "Read the stack trace of one console entry. The oldest has the index 0.", "entryIndex:int!", stack_trace)
        .gives("index message stackTrace").tags("exception callstack where").in_editor(),
    skill("debug_check_compilation", Query, "Say whether a linked editor is compiling or importing.", "", |call| Ok(activity(&state(call)?)))
        .gives("isCompiling isUpdating editorLinked").tags("busy scripts status"),
    skill("debug_force_recompile", Execute, "Have the editor import and compile, and wait for the verdict.", "",
        |call| call.op("unity_editor", "compile", json!({})).map(|_| json!({"success": true, "message": "The scripts compiled with no error."})))
        .gives("message").tags("rebuild scripts reload").in_editor().reloads(),
    skill("debug_get_system_info", Query, "Give the Unity version, the editor's platform, and this machine's system and processor count.", "", system)
        .gives("unityVersion platform operatingSystem processorCount").tags("computer environment"),
    skill("debug_get_assembly_info", Query, "List the assemblies that go into a player, with their counts of scripts and symbols.", "", assemblies)
        .gives("count assemblies").tags("asmdef dll"),
    skill("debug_get_defines", Query, "Read the scripting define symbols of the editor's platform, or with no editor of Standalone.", "",
        |call| defines(call, "defines", Json::Null)).gives("buildTargetGroup defines").tags("preprocessor conditional flags"),
    skill("debug_set_defines", Modify, "Replace the scripting define symbols of the editor's platform, or with no editor of Standalone.", "defines!", set_defines)
        .gives("buildTargetGroup defines").tags("preprocessor conditional flags add").on_assets().reloads(),
    skill("debug_get_memory_info", Query, "Read the editor's memory totals.", "", memory)
        .gives("totalAllocatedMB totalReservedMB totalUnusedReservedMB monoUsedSizeMB monoHeapSizeMB").tags("ram heap usage").in_editor(),
    skill("unity_diagnose", Analyze, "Sum up the editor's state, the console's errors, and the last tasks and jobs.",
        "errorLimit:int=20 includeWarnings:bool=true includeRecentJobs:bool=true", diagnose)
        .gives("summary compile console workflow server recentJobs").tags("health triage wrong troubleshoot"),
];

fn logs(call: &mut Call) -> Result<Json> {
    let all = entries(call, false)?;
    let rows =
        chosen(&all, call.args.text("type").unwrap_or("Error"), call.args.text("filter"), call.args.count("limit"))?;
    Ok(json!({"count": rows.len(), "logs": rows}))
}

fn stack_trace(call: &mut Call) -> Result<Json> {
    let (all, index) = (entries(call, true)?, call.args.integer("entryIndex").unwrap_or(-1));
    let entry = usize::try_from(index).ok().and_then(|index| all.get(index)).ok_or_else(|| {
        Error::not_found(format!("The console has {} entries, and none with the index {index}.", all.len()))
            .next_step("`debug_get_logs` gives each one's `entryIndex`.")
    })?;
    Ok(json!({"index": index, "message": entry["message"], "stackTrace": text(&entry["stack_trace"])}))
}

fn activity(state: &Json) -> Json {
    json!({"isCompiling": state["isCompiling"], "isUpdating": state["isUpdating"], "editorLinked": state["editorLinked"]})
}

fn system(call: &mut Call) -> Result<Json> {
    let state = state(call)?;
    Ok(json!({
        "unityVersion": state["unityVersion"], "platform": state["platform"], "operatingSystem": std::env::consts::OS,
        "processorCount": std::thread::available_parallelism().ok(), "deviceModel": null, "processorType": null,
        "systemMemorySize": null, "graphicsDeviceName": null, "graphicsMemorySize": null, "editorSkin": null,
    }))
}

fn assemblies(call: &mut Call) -> Result<Json> {
    let mut rows = Vec::new();
    for assembly in call.all("unity_project", "assemblies", json!({"packages": true}), "assemblies")? {
        if assembly["editor_only"] != true && assembly["left_out"].is_null() {
            let whole = call.op("unity_project", "assemblies", json!({"name": assembly["name"], "limit": 1}))?;
            let defines = items(&whole["assembly"]["symbols"]).len();
            rows.push(json!({"name": assembly["name"], "sourceFiles": assembly["scripts"], "defines": defines}));
        }
    }
    Ok(json!({"success": true, "count": rows.len(), "assemblies": rows}))
}

fn defines(call: &mut Call, op: &str, symbols: Json) -> Result<Json> {
    let info = if call.editor()?.is_some() { call.op("unity_editor", "project_info", json!({}))? } else { Json::Null };
    let now = call.op("unity_script", op, json!({"platform": info["platform"], "symbols": symbols}))?;
    let list = items(&now["symbols"]).iter().map(text).collect::<Vec<_>>().join(";");
    Ok(json!({"success": true, "buildTargetGroup": now["platform"], "defines": list}))
}

fn set_defines(call: &mut Call) -> Result<Json> {
    let typed = call.args.raw_text("defines").unwrap_or_default();
    let symbols = typed.split([';', ',', ' ']).filter(|symbol| !symbol.is_empty()).collect();
    defines(call, "set_defines", symbols)
}

fn memory(call: &mut Call) -> Result<Json> {
    let said = call.op("unity_graphics", "stats_get_memory", json!({}))?;
    Ok(json!({
        "success": true, "totalAllocatedMB": said["totalAllocatedMB"], "totalReservedMB": said["totalReservedMB"],
        "totalUnusedReservedMB": said["totalUnusedReservedMB"], "monoUsedSizeMB": said["monoUsedMB"],
        "monoHeapSizeMB": said["monoHeapMB"],
    }))
}

fn diagnose(call: &mut Call) -> Result<Json> {
    let state = state(call)?;
    let (all, status) = (entries(call, false), text(&state["editorStatus"]));
    let count = |wanted| all.as_ref().ok().map(|all| all.iter().filter(|entry| level(entry) == wanted).count());
    let (errors, warnings) = (count("Error"), count("Warning"));
    let types = if call.args.flag("includeWarnings") { "Error,Warning" } else { "Error" };
    let console = match all.and_then(|all| chosen(&all, types, None, call.args.count("errorLimit").clamp(1, 200))) {
        Ok(rows) => json!({"count": rows.len(), "logs": rows, "source": "console"}),
        Err(error) => json!({"error": error.to_string()}),
    };
    let (healthy, hint) = match (status, errors) {
        ("gone", _) => (None, "No editor is linked, so its console is not known. Skills on files work.".to_owned()),
        ("compiling" | "reloading" | "blocked", _) => (Some(false), format!("The editor is {status}.")),
        (_, None) => (None, "The console could not be read.".to_owned()),
        (_, Some(errors)) => (Some(errors == 0), format!("The console has {errors} errors.")),
    };
    let ledger = Ledger::of(call)?;
    let (standing, undone): (Vec<_>, Vec<_>) = ledger.tasks.iter().partition(|task| !ledger.is_all_undone(task));
    let recent = standing.iter().rev().take(5).map(|task| {
        let row = task.row();
        let more = json!({"timestamp": task.started, "formattedTime": row["time"], "snapshotCount": row["changes"]});
        extended(row, more)
    });
    let jobs = call
        .args
        .flag("includeRecentJobs")
        .then(|| Json::from_iter(call.host.jobs.list().iter().take(10).map(jobs::summary)));
    Ok(json!({
        "summary": {
            "healthy": healthy, "consoleErrorCount": errors, "consoleWarningCount": warnings,
            "isCompiling": state["isCompiling"], "serverRunning": true, "hint": hint,
        },
        "compile": activity(&state), "console": console,
        "workflow": {"activeTaskCount": standing.len(), "undoneTaskCount": undone.len(), "recentTasks": Json::from_iter(recent)},
        "server": {"running": true, "version": env!("CARGO_PKG_VERSION"), "unityVersion": state["unityVersion"]},
        "recentJobs": jobs,
    }))
}
