//! `doctor --editor`.

use scenewright_mock_editor::{Level, reply::success};

use super::*;

/// The names of the paths that failed, and of those that did not run. All must be as it was afterwards.
#[track_caller]
fn examine(scratch: &Scratch, status: i32) -> [Vec<String>; 2] {
    let files = || scratch.snapshot().into_iter().filter(|(path, _)| !path.starts_with(scratch.project.join("Temp")));
    let before: Vec<_> = files().collect();
    let report = reply(scratch, &["doctor", "--editor", "--yes"], "", status);
    let text = report["text"].as_str().unwrap();
    assert!(files().eq(before) && !scratch.project.join("Assets/ScenewrightDoctor").exists(), "{text}");
    assert!(!text.contains("Gäme") && !text.contains(scratch.home().parent().unwrap().to_str().unwrap()), "{text}");
    eprintln!("{text}");
    let checks = report["checks"].as_array().unwrap();
    let name = |check: &Json| check["name"].as_str().unwrap().to_owned();
    ["error", "not_run"].map(|status| checks.iter().filter(|check| check["status"] == status).map(name).collect())
}

#[test]
fn every_path_of_our_package_works_in_the_stand_in() {
    let scratch = project(true);
    assert_eq!(reply(&scratch, &["doctor", "--editor"], "", 2)["error"]["code"], "needs_approval");
    assert_eq!(examine(&scratch, 1)[0], ["link"]);
    let editor = open(&scratch);
    apply(&scratch, vec![step("unity_editor", "select", json!({"objects": ["/Player"]}))], 0);
    assert_eq!(examine(&scratch, 0), [vec![], vec!["live"]]);
    assert_eq!(read(&scratch, "unity_object", "info", json!({"object": "@selection"}))["name"], "Player");
    expect_no_harm(&editor);

    editor.order(&["add", "Unsaved"]);
    assert_eq!(examine(&scratch, 1)[0], ["state"]);
}

#[test]
fn an_editor_that_does_not_import_fails() {
    let scratch = project(true);
    let editor = open(&scratch);
    editor.order(&["fact", "imports_fail"]);
    assert_eq!(examine(&scratch, 1)[0], ["import"]);
}

/// The mock runs no script, so it is told what the scratch menu items do.
fn bridge(scratch: &Scratch, logs: bool) -> MockEditor {
    let mock = MockEditor::start(Options::new(&scratch.project, scratch.status_folder()).scene(MAIN));
    mock.on("execute_menu_item", move |unity, request| {
        match request.text("menu_path").or(request.text("menuPath"))?.rsplit('/').next()? {
            "Log" if logs => unity.log(Level::Log, "Scenewright's doctor was here."),
            "Change Scene" => drop(unity.create("Unsaved", None)),
            "Change Material" => drop(unity.dirty_assets.insert("Assets/ScenewrightDoctor/Probe.mat".into(), None)),
            _ => {}
        }
        Some(success("Attempted.", Json::Null))
    });
    mock
}

#[test]
fn with_mcp_for_unity_alone_the_game_is_not_run() {
    let scratch = project(false);
    let mock = bridge(&scratch, true);
    let [failed, not_run] = examine(&scratch, 0);
    assert!(failed.is_empty() && not_run[..3] == ["tools", "events", "game"], "{not_run:?}");
    assert_eq!(mock.violations(), []);
}

#[test]
fn broken_paths_are_named_and_the_editor_is_put_back() {
    let scratch = project(false);
    let mock = bridge(&scratch, false);
    mock.on("manage_editor.pause", |_, _| Some(Err("It does not pause.".into())));
    mock.answer("manage_gameobject.modify", json!({}));
    assert_eq!(examine(&scratch, 1)[0], ["console", "live", "pause"]);
    assert_eq!(mock.violations(), []);
    let unity = mock.unity();
    assert!(!unity.play.is_playing && unity.scenes.iter().map(|scene| &scene.path).eq([MAIN]));
}
