//! Each scenario runs against the mock's emulation. One more test replays all their calls as C#.

mod desk;
mod imports;
mod layout;
mod replies;
mod roslyn;
mod seeded;
mod selection;
mod unsaved;
mod world;

use scenewright_editor::pieces::Piece;
use serde_json::Value as Json;

use desk::{Call, Desk};

fn run(scenario: fn(&Desk)) -> Vec<Call> {
    let desk = Desk::new();
    scenario(&desk);
    desk.finish()
}

macro_rules! scenarios {
    ($($file:ident::$name:ident,)*) => {
        $(#[test] fn $name() { run($file::$name); })*
        const SCENARIOS: &[(&str, fn(&Desk))] = &[$((stringify!($name), $file::$name)),*];
    };
}

scenarios! {
    imports::guids_and_gone_files_are_read_back,
    imports::a_material_is_read_by_name,
    imports::a_scripts_asset_is_read_only_if_that_runs_nothing,
    imports::stale_settings_are_brought_in_line,
    imports::settings_are_set_whole_or_not_at_all,
    imports::what_cannot_be_read_is_said,
    layout::the_last_scene_closes_and_comes_back,
    layout::order_and_state_come_back,
    layout::an_untitled_scene_stays,
    layout::unsaved_work_keeps_everything_open,
    layout::play_mode_keeps_scenes_as_they_are,
    layout::prefab_mode_is_left_and_entered_again,
    layout::a_scene_that_is_gone_is_named,
    layout::work_done_after_a_crash_is_kept,
    layout::many_paths_close_all_or_none,
    layout::any_name_is_only_data,
    seeded::any_layout_comes_back_and_no_work_is_lost,
    selection::objects_are_found_again_by_name_and_place,
    selection::a_prefabs_objects_are_found_again,
    selection::a_new_selection_replaces_the_old,
    selection::a_large_selection_takes_several_calls,
    unsaved::copies_leave_scenes_unsaved,
    unsaved::commands_that_are_switched_off_hide_no_unsaved_work,
    unsaved::only_what_is_named_is_saved,
    unsaved::nothing_is_saved_where_unity_would_ask,
    unsaved::the_open_prefab_is_saved_unless_that_loses_something,
    unsaved::the_pulse_shows_play_and_a_failed_compile,
}

#[test]
fn the_csharp_does_what_the_mock_does_and_can_run_twice() {
    let calls = SCENARIOS.iter().flat_map(|(name, scenario)| run(*scenario).into_iter().map(move |call| (name, call)));
    let calls: Vec<_> = calls.collect();
    for piece in Piece::ALL {
        assert!(calls.iter().any(|(_, call)| call.piece == piece.name), "no scenario runs {}", piece.name);
    }
    let mut codes: Vec<String> = calls.iter().map(|(_, call)| call.code.clone()).collect();
    codes.sort();
    codes.dedup();
    let cases: Vec<_> = calls.iter().map(|(_, call)| (codes.binary_search(&call.code).unwrap(), &call.world)).collect();

    let outcomes = roslyn::compile_and_run(&codes, &cases);
    assert_eq!(outcomes.len(), calls.len());
    let mut differences = Vec::new();
    for ((name, call), outcomes) in calls.iter().zip(outcomes) {
        let (first, second) = (unnamed(&outcomes["first"]), unnamed(&outcomes["second"]));
        let place = format!("{name}, {} with {}", call.piece, call.world["facts"]);
        for (part, expected) in unnamed(&call.expected).as_object().unwrap() {
            if first[part] != *expected {
                differences.push(format!(
                    "{place}: {part} is {:.900}, not {:.900}",
                    first[part].to_string(),
                    expected.to_string()
                ));
            }
        }
        if first != second {
            differences.push(format!("{place}: a second run gave {second}, after {first}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// Without the random names of copies.
fn unnamed(outcome: &Json) -> Json {
    let mut outcome = outcome.clone();
    for copy in outcome.pointer_mut("/result/copies").and_then(Json::as_array_mut).into_iter().flatten() {
        copy["name"] = copy["name"].as_str().and_then(scenewright_yaml::Guid::parse).is_some().into();
    }
    outcome
}

#[test]
fn the_package_has_the_pieces_as_they_are_now() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../unity/Editor/Pieces.cs");
    if std::env::var_os("SCENEWRIGHT_WRITE_PIECES").is_some() {
        std::fs::write(file, Piece::package_source()).unwrap();
    }
    let is_current = std::fs::read_to_string(file).unwrap() == Piece::package_source();
    assert!(is_current, "run this test with SCENEWRIGHT_WRITE_PIECES=1");
}
