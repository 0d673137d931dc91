//! A report as text, as JUnit and as a file. `udon-tests-1.json` is a stored format: add a fixture, and never edit it.

use std::fs;

use scenewright_files::{Code, Result};
use scenewright_udon_test::{Report, keep, kept};
use serde_json::json;

const FORMAT_1: &str = include_str!("../fixtures/udon-tests-1.json");

fn open(stored: &str) -> Result<Report> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("udon-tests.json"), stored).unwrap();
    kept(folder.path())
}

#[test]
fn format_1_opens_and_reads_well() {
    let expected = r#"passed  Opens  (120 steps, 20 externs, about 2.1 µs in VRChat)
FAILED  Locks
        Expected <a & "b">, but it was \u{1b}[2J\nß. the sign
        at Assets/Door.Tests.cs:12:9
HALTED  Hall.Door.Slams
        DivideByZeroException: attempted to divide by zero.
        at Door.Speed (Assets/Door.cs:7:16)
        at Door.Slams (Assets/Door.Tests.cs:18:9)
        log: ]]>
NOT RUN Creaks
        The test machine does not implement UnityEngineInput.__get_anyKey__SystemBoolean.
        at Assets/Door.Tests.cs:24:9
Note: Random numbers come from a fixed seed, and not in Unity's sequence.
1 passed, 2 failed, 1 not runnable, on the compiled bytecode.
"#;
    assert_eq!(open(FORMAT_1).unwrap().text(), expected);
}

#[test]
fn the_last_report_is_kept_and_a_bad_file_is_named() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, report) = (scratch.path().join("not yet/größe"), open(FORMAT_1).unwrap());
    assert_eq!(kept(&folder).unwrap_err().code, Code::NotFound);
    keep(&Report::not_compiled(false, Vec::new()), &folder).unwrap();
    keep(&report, &folder).unwrap();
    assert_eq!(kept(&folder).unwrap(), report);
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);

    assert!(open(&FORMAT_1[..200]).unwrap_err().message.contains("is damaged"));
    assert!(open(r#"{"schemaVersion": 2}"#).unwrap_err().message.contains("a later version"));
}

#[test]
fn junit_is_well_formed_whatever_a_script_says() {
    let xml = open(FORMAT_1).unwrap().junit();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert_eq!(["tests", "failures", "errors"].map(|name| suite.attribute(name).unwrap()), ["4", "1", "2"]);
    let cases = Vec::from_iter(suite.children().filter(|node| node.is_element()));
    let rows = cases.iter().map(|case| {
        let fault = case.first_element_child().map(|it| [it.tag_name().name(), it.attribute("type").unwrap()]);
        json!([case.attribute("classname"), case.attribute("name"), fault])
    });
    let expected = json!([
        ["Door.Tests", "Opens", null],
        ["Door.Tests", "Locks", ["failure", "assertFailed"]],
        ["Hall.Door", "Slams", ["error", "halted"]],
        ["Door.Tests", "Creaks", ["error", "notRunnable"]],
    ]);
    assert_eq!(json!(Vec::from_iter(rows)), expected);
    let message = cases[1].first_element_child().unwrap().attribute("message").unwrap();
    assert_eq!(message, "Expected <a & \"b\">, but it was \\u{1b}[2J\nß. the sign");
    assert!(cases[2].first_element_child().unwrap().text().unwrap().ends_with("18:9)\nlog: ]]>"));
}

#[test]
fn sources_that_do_not_compile_are_an_error_in_every_form() {
    let location = json!({"file": "Ranks.cs", "startLine": 7, "startCol": 23});
    let error = json!({"code": "TUKI0102", "severity": "error", "message": "No SortedSet<T>", "location": location});
    let report = Report::not_compiled(false, vec![error]);
    assert!(!report.all_passed);
    assert_eq!(
        report.text(),
        "Ranks.cs:7:23: error TUKI0102: No SortedSet<T>\nThe sources do not compile, so no test ran.\n"
    );
    let xml = report.junit();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let error = document.descendants().find(|node| node.has_tag_name("error")).unwrap();
    assert_eq!(error.text(), Some("Ranks.cs:7:23: error TUKI0102: No SortedSet<T>"));
}
