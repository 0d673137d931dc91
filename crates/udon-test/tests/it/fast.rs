//! The same tests as plain C#.

use std::path::Path;
use std::time::Duration;

use scenewright_udon_api::Api;
use scenewright_udon_test::{Fast, Limits, Options, Origin, Outcome, Report, run_fast};
use serde_json::json;

use crate::oracle::DOTNET;
use crate::rig::*;

const TYPES: Sources = &[
    ("Corners.cs", include_str!("../../../udon-compiler/tests/fixtures/Corners.cs")),
    ("Classes.cs", include_str!("../../../udon-compiler/tests/fixtures/Classes.cs")),
    ("Structs.cs", include_str!("../../../udon-compiler/tests/fixtures/Structs.cs")),
    ("Records.cs", include_str!("../../../udon-compiler/tests/fixtures/Records.cs")),
    ("Tuples.cs", include_str!("../../../udon-compiler/tests/fixtures/Tuples.cs")),
    ("Sharing.cs", include_str!("../../../udon-compiler/tests/fixtures/Sharing.cs")),
];
const SHELF: Sources = &[("Shelf.cs", include_str!("../fixtures/Shelf.cs"))];

fn run_as_csharp(sources: Sources, options: &Options, cache: &Path) -> Report {
    let fast = Fast { sources, defines: &["UDON_TEST".to_owned()], dotnet: &DOTNET, cache: Some(cache) };
    run_fast(&Vec::from_iter(&compile(sources).unwrap()), Api::core(), options, &fast).unwrap()
}

/// One test, so that its parts share what `csc` builds.
#[test]
fn plain_csharp() {
    let cache = tempfile::tempdir().unwrap();
    let sources = [COUNTER, WORLD, ENDINGS, SCOREBOARD, SHELF].concat();
    let filtered = |filter, limits| {
        run_as_csharp(&sources, &Options { filter: Some(filter), limits, ..Options::default() }, cache.path())
    };
    let usual = |filter| filtered(filter, Limits::default());

    let network = usual("Scoreboard.");
    assert_eq!((network.passed, network.not_runnable), (0, 3));
    assert!(network.cases.iter().all(|case| case.detail.as_ref().unwrap().contains("cannot run as plain C#")));

    let mut counter = usual("Counter.");
    counter.cases.iter_mut().for_each(|case| case.behaviour = None);
    assert_eq!((counter.origin, json!(counter.cases)), (Origin::PlainCSharp, counters_cases()));

    let world = usual("World.");
    assert!(world.all_passed && world.passed == 9, "{}", world.text());

    for shelf in [usual("Shelf."), run(SHELF, &Options::default())] {
        assert!(shelf.all_passed && shelf.passed == 3, "{}", shelf.text());
    }

    every_ending_is_told(usual);
    let endless = filtered("LoopsForEver", Limits { time: Duration::from_millis(200), ..Limits::default() });
    assert_eq!(endless.cases[0].detail.as_deref(), Some("The run went over its limit of 0.2 seconds."));

    code_that_udon_never_sees_cannot_reach_the_disk(cache.path());

    // What these fixtures expect of bytecode is what .NET gives.
    let types = run_as_csharp(TYPES, &Options::default(), cache.path());
    let tests: usize = TYPES.iter().map(|(_, text)| text.matches("[UdonTest]").count()).sum();
    assert!(types.all_passed && types.passed == tests, "{}", types.text());
}

fn every_ending_is_told(run: impl Fn(&'static str) -> Report) {
    let report = run("Endings.Ends");
    let halts = case(&report, "EndsInAHalt");
    assert_eq!(halts.stack, ["Endings.At (Endings.cs:11:9)", "Endings.EndsInAHalt (Endings.cs:23:9)"]);
    assert_eq!(halts.trace, ["log: before"]);
    assert_eq!(case(&report, "EndsInADelayedEvent").location.as_deref(), Some("16:9"));
    for (name, outcome, detail) in [
        ("EndsInAHalt", Outcome::Halted, "IndexOutOfRangeException"),
        ("EndsInADelayedEvent", Outcome::AssertFailed, "too <late>"),
        ("EndsAtWhatOnlyUnityKnows", Outcome::NotRunnable, "Light.range"),
        ("EndsInRecursion", Outcome::Halted, "Stack overflow"),
        ("EndsAtAHugeArray", Outcome::Halted, "OutOfMemoryException"),
    ] {
        let case = case(&report, name);
        assert!(case.outcome == outcome && case.detail.as_ref().unwrap().contains(detail), "{case:?}");
    }
    let last = case(&report, "EndsWell");
    assert!(last.outcome == Outcome::Passed && last.notes[0].contains("not checked"), "{last:?}");
}

fn code_that_udon_never_sees_cannot_reach_the_disk(folder: &Path) {
    let file = folder.join("written");
    let helper = format!(
        r#"static class Helper {{
            [System.Runtime.CompilerServices.ModuleInitializer]
            internal static void Start() {{ System.IO.File.WriteAllText(@"{}", ""); }}
            static object Made(System.Type type) => System.Activator.CreateInstance(type);
            [System.Runtime.InteropServices.DllImport("none")] static extern void Native();
            static object ByName() => System.Delegate.CreateDelegate(typeof(System.Action), typeof(Helper), "Start");
        }}"#,
        file.display()
    );
    let report = run_as_csharp(&[COUNTER, &[("Helper.cs", &helper)]].concat(), &Options::default(), folder);
    let detail = report.cases[0].detail.as_ref().unwrap();
    assert!(detail.contains("System.IO.File") && detail.contains("extern method Native"), "{detail}");
    assert!(detail.contains("Activator.CreateInstance"), "{detail}");
    assert!(detail.contains("Delegate.CreateDelegate"), "{detail}");
    assert!(report.not_runnable == 3 && !file.exists());
}
