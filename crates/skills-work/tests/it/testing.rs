use scenewright_skills::JobStatus;
use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::json;

use crate::{FAMILIES, ended, sent};

const TESTS: &str = r#"using NUnit.Framework;
namespace Game {
    [Category("Fast")]
    public class Coins {
        [Test] public void Counts() {}
        [TestCase(1), Ignore("Later"), Category("Slow")] public void CountsTwice(int times) {}
        public void Helps() {}
#if NEVER
        [Test] public void Hidden() {}
#endif
    }
}
"#;

fn passes_then_fails(rig: &Rig) {
    ended(rig, "test_run", json!({}));
    rig.mock().unity().tests().cases.push(("EditMode", "Game.Coins.Breaks".into(), "Failed"));
    assert_eq!(ended(rig, "test_run", json!({})).status, JobStatus::Failed);
}

#[test]
fn test_skills() {
    let rig = Rig::new(FAMILIES);
    rig.put("Assets/Editor/Coins.cs", TESTS);
    let cases = [
        case("test_run", json!({"filter": "coins"}), |rig, result| {
            assert_holds(&rig.job(result).result, json!({"passedTests": 1, "failedTests": 0}));
            assert_eq!(sent(rig, "run_tests")[0]["testNames"], json!(["Game.Coins.Counts", "Game.Coins.CountsTwice"]));
            rig.refuses("test_run", json!({"testMode": "Both"}), "no test mode");
        })
        .with_editor(),
        case("test_run_by_name", json!({"testName": "Counts"}), |rig, result| {
            assert_eq!(rig.job(result).status, JobStatus::Completed);
            assert_eq!(sent(rig, "run_tests")[0]["testNames"], json!(["Game.Coins.Counts"]));
            assert_eq!(ended(rig, "test_run_by_name", json!({"testName": "None"})).status, JobStatus::Failed);
        })
        .with_editor(),
        case("test_get_result", json!({"jobId": "$jobId"}), |_, result| {
            assert_holds(
                result,
                json!({"status": "failed", "totalTests": 2, "failedTestNames": ["Game.Coins.Breaks"]}),
            );
        })
        .after(passes_then_fails)
        .with_editor(),
        case("test_get_last_result", json!({}), |_, it| assert_holds(it, json!({"passed": 1, "failed": 1})))
            .after(passes_then_fails)
            .with_editor(),
        case("test_get_summary", json!({}), |_, it| {
            assert_holds(it, json!({"totalRuns": 2, "totalPassed": 2, "totalFailed": 1}))
        })
        .after(passes_then_fails)
        .with_editor(),
        case("test_list", json!({}), |rig, result| {
            assert_holds(
                &result["tests"],
                json!([{"fullName": "Game.Coins.Counts", "runState": "Runnable"}, {"runState": "Ignored"}]),
            );
            assert_eq!(rig.call("test_list", json!({"testMode": "playmode"}))["count"], 0);
        }),
        case("test_list_categories", json!({}), |_, result| assert_eq!(result["categories"], json!(["Fast", "Slow"]))),
        case("test_discover_start", json!({}), |rig, result| assert_eq!(rig.job(result).result["count"], 2)),
        case("test_discover_get_result", json!({"jobId": "$jobId", "limit": 1}), |rig, result| {
            assert_holds(result, json!({"count": 2, "tests": [{"name": "Counts", "categories": ["Fast"]}]}));
            rig.refuses("test_get_result", json!({"jobId": result["jobId"]}), "of the kind");
        })
        .after(|rig| drop(ended(rig, "test_discover_start", json!({})))),
        case("test_create_editmode", json!({"testName": "Doors"}), |rig, result| {
            assert_eq!(rig.job(result).error, None);
            assert_eq!(rig.call("test_list", json!({}))["tests"][2]["fullName"], "Doors.Runs");
            rig.refuses("test_create_editmode", json!({"testName": "../Doors"}), "cannot be the name");
            rig.refuses("test_create_editmode", json!({"testName": "Doors"}), "already exists");
        }),
        case("test_create_playmode", json!({"testName": "Doors"}), |rig, result| {
            assert_eq!(rig.job(result).error, None);
            assert!(rig.has("Assets/Tests/Runtime/Doors.asmdef"));
            ended(rig, "test_create_playmode", json!({"testName": "Keys"}));
            let tests = rig.call("test_list", json!({"testMode": "PlayMode"}));
            assert_eq!(column(&tests["tests"], "fullName"), json!(["Doors.Runs", "Keys.Runs"]));
            rig.refuses("test_create_playmode", json!({"testName": "All", "folder": "Assets"}), "new folder");
        }),
        case("test_smoke_skills", json!({"runAsync": false}), |rig, result| {
            assert_eq!(result["failureItems"], json!([]));
            let defines =
                ended(rig, "test_smoke_skills", json!({"category": "debug", "nameContains": "defines"})).result;
            assert_holds(
                &defines["results"],
                json!([{"status": "success"}, {"status": "skipped", "missingParams": ["defines"]}]),
            );
        }),
    ];
    check_all(FAMILIES, "Test", &rig, &cases);
}
