use std::sync::Arc;

use scenewright_skills::Host;
use scenewright_skills_rig::{Case, Rig, assert_holds, case, check_all, column};
use serde_json::json;

use crate::{FAMILIES, PATHS, batch, ended, first_path, fixture, is_selected, mark, select};

fn open_task(rig: &Rig) {
    rig.call("workflow_task_start", json!({"tag": "Tidy", "description": "Names"}));
    mark(rig, "A");
    mark(rig, "B");
}

fn task(rig: &Rig) {
    open_task(rig);
    rig.call("workflow_task_end", json!({}));
}

fn undone_task(rig: &Rig) {
    task(rig);
    let id = rig.call("workflow_list", json!({}))["history"][0]["id"].clone();
    rig.call("workflow_undo_task", json!({"taskId": id}));
}

fn open_session(rig: &Rig) {
    mark(rig, "0");
    rig.call("workflow_session_start", json!({"tag": "Chat"}));
    task(rig);
    mark(rig, "C");
}

fn bookmark(rig: &Rig) {
    select(rig, "Level/Coin 2");
    rig.call("bookmark_set", json!({"bookmarkName": "Here", "note": "Look"}));
    select(rig, "Level");
}

fn job(rig: &Rig) {
    ended(rig, "test_discover_start", json!({}));
}

fn tasks() -> Vec<Case> {
    vec![
        case("workflow_task_start", json!({"tag": "One"}), |rig, result| {
            assert_eq!(rig.call("workflow_session_status", json!({}))["currentTaskId"], result["taskId"]);
        }),
        case("workflow_task_end", json!({}), |rig, result| {
            assert_eq!(result["snapshotCount"], 2);
            rig.refuses("workflow_task_end", json!({}), "No task is open");
        })
        .after(open_task),
        case("workflow_snapshot_object", json!({"name": "coin 1"}), |rig, result| {
            assert_eq!(result["objectName"], "Coin 1");
            rig.refuses("workflow_snapshot_object", json!({"name": "Ghost"}), "not found");
        })
        .after(open_task),
        case("workflow_snapshot_created", json!({"name": "LevelAB"}), |_, it| assert_eq!(it["objectName"], "LevelAB"))
            .after(open_task),
        case("workflow_list", json!({}), |_, result| {
            assert_holds(
                &result["history"],
                json!([{"tag": "Tidy", "changes": 2}, {"tag": "batch_execute", "changes": 1}]),
            );
        })
        .after(|rig| {
            task(rig);
            mark(rig, "C");
        }),
        case("workflow_undo_task", json!({"taskId": "$taskId"}), |rig, result| {
            assert_eq!(rig.paths(), json!(PATHS));
            rig.refuses("workflow_undo_task", json!({"taskId": result["taskId"]}), "nothing to undo");
            rig.refuses("workflow_undo_task", json!({"taskId": "none"}), "no ended task");
        })
        .after(task),
        case("workflow_revert_task", json!({"taskId": "$workflowId"}), |rig, _| assert_eq!(rig.paths(), json!(PATHS)))
            .after(|rig| drop(mark(rig, "A"))),
        case("workflow_redo_task", json!({}), |rig, result| {
            assert_eq!(first_path(rig), "/LevelAB");
            rig.refuses("workflow_redo_task", json!({"taskId": result["taskId"]}), "no undone task");
            rig.call("workflow_undo_task", json!({"taskId": result["taskId"]}));
            assert_eq!(first_path(rig), "/Level");
        })
        .after(undone_task),
        case("workflow_undone_list", json!({}), |rig, result| {
            assert_eq!(column(&result["undoneStack"], "tag"), json!(["Tidy"]));
            assert_eq!(rig.call("workflow_list", json!({}))["count"], 0);
        })
        .after(undone_task),
        case("workflow_delete_task", json!({"taskId": "$taskId"}), |rig, _| {
            assert_eq!(rig.call("workflow_list", json!({}))["count"], 0);
            assert_eq!(first_path(rig), "/LevelAB");
        })
        .after(task),
        case("workflow_session_start", json!({}), |rig, result| {
            assert_eq!(rig.call("workflow_session_status", json!({}))["currentSessionId"], result["sessionId"]);
        }),
        case("workflow_session_end", json!({}), |rig, _| rig.refuses("workflow_session_end", json!({}), "No session"))
            .after(open_session),
        case("workflow_session_undo", json!({}), |rig, _| assert_eq!(first_path(rig), "/Level0")).after(open_session),
        case("workflow_session_list", json!({}), |_, result| {
            assert_holds(&result["sessions"], json!([{"totalChanges": 3, "tags": ["Chat", "Tidy", "Session"]}]));
        })
        .after(open_session),
        case("workflow_session_status", json!({}), |_, result| {
            assert_holds(result, json!({"isRecording": true, "currentTaskDescription": "Names", "snapshotCount": 2}));
        })
        .after(open_task),
        case(
            "workflow_plan",
            json!({"skillsJson": [
                {"name": "debug_set_defines", "params": {"defines": "A"}}, {"name": "nothing"}, {"name": "debug_get_defines"},
            ]}),
            |_, result| {
                let steps = json!([{"plan": {"valid": true}}, {"plan": {"valid": false}}, {"plan": {"result": {"defines": "A"}}}]);
                assert_holds(
                    result,
                    json!({"steps": steps, "files": [{"path": "ProjectSettings/ProjectSettings.asset"}]}),
                );
            },
        ),
        case("history_undo", json!({"steps": 2}), |rig, _| {
            assert_eq!(rig.paths(), json!(PATHS));
            rig.refuses("history_undo", json!({}), "0 changes");
            rig.refuses("history_undo", json!({"steps": 0}), "at least 1");
        })
        .after(open_task),
        case("history_redo", json!({}), |rig, _| {
            assert_eq!(first_path(rig), "/LevelA");
            rig.call("history_redo", json!({}));
            assert_eq!(first_path(rig), "/LevelAB");
            rig.call("history_undo", json!({}));
            mark(rig, "C");
            rig.refuses("history_redo", json!({}), "0 changes");
        })
        .after(undone_task),
        case("history_get_current", json!({}), |_, it| {
            assert_holds(it, json!({"currentGroup": "batch_execute", "groupIndex": 2}))
        })
        .after(open_task),
    ]
}

fn bookmarks_and_jobs() -> Vec<Case> {
    let id = || json!({"jobId": "$jobId"});
    vec![
        case("bookmark_set", json!({"bookmarkName": "Here"}), |rig, _| {
            assert_holds(
                &rig.call("bookmark_list", json!({}))["bookmarks"],
                json!([{"selectedCount": 1, "note": null}]),
            );
        })
        .after(bookmark),
        case("bookmark_goto", json!({"bookmarkName": "Here"}), |rig, _| assert!(is_selected(rig, "Level/Coin 2")))
            .after(bookmark),
        case("bookmark_list", json!({}), |_, it| {
            assert_holds(&it["bookmarks"], json!([{"name": "Here", "note": "Look"}]))
        })
        .after(bookmark)
        .with_editor(),
        case("bookmark_delete", json!({"bookmarkName": "Here"}), |rig, _| {
            rig.refuses("bookmark_goto", json!({"bookmarkName": "Here"}), "no bookmark");
        })
        .after(bookmark)
        .with_editor(),
        case("job_status", id(), |rig, result| {
            assert_holds(result, json!({"status": "completed", "progress": 100, "details": {"count": 0}}));
            rig.refuses("job_status", json!({"jobId": "none"}), "no job");
        })
        .after(job),
        case("job_progress", json!({"jobId": "$jobId", "offset": 1}), |_, result| {
            assert_holds(result, json!({"terminal": true, "totalCount": 2, "events": [{"progress": 100}]}));
        })
        .after(job),
        case("job_logs", id(), |_, it| assert_eq!(column(&it["logs"], "message"), json!(["Started", "Completed"])))
            .after(job),
        case("job_list", json!({}), |_, it| assert_eq!(column(&it["jobs"], "kind"), json!(["test_discovery"])))
            .after(job),
        case("job_wait", json!({"jobId": "$jobId", "timeoutMs": 300_000}), |_, it| {
            assert_eq!(it["status"], "completed")
        })
        .after(|rig| drop(rig.call("test_discover_start", json!({})))),
        case("job_cancel", id(), |_, it| assert_holds(it, json!({"cancelled": false, "status": "completed"})))
            .after(job),
        case("job_cancel", id(), |rig, result| {
            assert_eq!(result["cancelled"], true);
            assert!(!rig.mock().unity().play.is_playing);
        })
        .after(|rig| {
            let started = rig.call("editor_play_capture", json!({"durationSeconds": 300}));
            let job = || {
                rig.host.jobs.wait(started["jobId"].as_str().unwrap(), std::time::Duration::from_millis(10)).unwrap()
            };
            while job().events.iter().all(|(_, percent, said)| *percent < 100 && !said.contains("Playing")) {}
        })
        .with_editor(),
    ]
}

#[test]
fn workflow_skills() {
    let cases: Vec<_> = [tasks(), bookmarks_and_jobs(), batch::cases()].into_iter().flatten().collect();
    check_all(FAMILIES, "Workflow", &fixture(), &cases);
}

#[test]
fn a_task_outlasts_its_server_and_waits_for_later_changes() {
    let mut rig = fixture();
    task(&rig);
    let later = mark(&rig, "C");
    let id = rig.call("workflow_list", json!({}))["history"][0]["id"].clone();
    rig.refuses("workflow_undo_task", json!({"taskId": id}), "Main.unity");
    rig.call("workflow_undo_task", json!({"taskId": later["workflowId"]}));
    rig.host = Arc::new(Host::new(FAMILIES));
    rig.call("workflow_undo_task", json!({"taskId": id}));
    assert_eq!(rig.paths(), json!(PATHS));
}

#[test]
fn the_journal_of_version_1_opens_and_others_are_refused() {
    let rig = Rig::new(FAMILIES);
    let store = |text: &str| std::fs::write(rig.session.own_folder().unwrap().join("workflows.json"), text).unwrap();
    store(
        r#"{"version": 1, "bookmarks": [{"name": "Here", "note": null, "created": 0, "selected": []}], "tasks": [{"id": "a",
        "tag": "Old", "description": "", "started": 0, "ended": 1, "session": null,
        "changes": [{"plan": "0123456789ab", "calls": [["debug_set_defines", {"defines": "A"}]]}]}]}"#,
    );
    assert_holds(&rig.call("workflow_list", json!({}))["history"], json!([{"tag": "Old", "changes": 1}]));
    rig.refuses("workflow_undo_task", json!({"taskId": "a"}), "no longer in the history");
    store(r#"{"version": 2}"#);
    rig.refuses("workflow_list", json!({}), "newer");
    store("{");
    rig.refuses("bookmark_list", json!({}), "damaged");
}
