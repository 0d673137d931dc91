//! Where the time of a run goes.

use scenewright_udon_test::{Options, Report, Row, Spent, keep, kept};

use crate::rig::*;

const SORTER: Sources = &[(
    "Sorter.cs",
    "class Sorter : UdonSharp.UdonSharpBehaviour {\r
    public string text = \"a\";\r
    void Grow() {\r
        text = text.Trim();\r
    }\r
    [UdonTest] void Runs() {\r
        for (int i = 0; i < 50; i++) Grow();\r
        text = text.ToUpper();\r
    }\r
}",
)];

fn profiled(sources: Sources) -> Report {
    run(sources, &Options { profile: true, cost: true, ..Options::default() })
}

fn sum(costs: impl Iterator<Item = Spent>) -> (u64, u64) {
    costs.fold((0, 0), |sum, cost| (sum.0 + cost.steps, sum.1 + cost.externs))
}

/// `Grow` is small enough to be inlined.
#[test]
fn cost_falls_to_the_method_and_line_that_were_written() {
    let mut report = profiled(SORTER);
    let profile = report.profile.as_mut().unwrap();
    profile.quote(SORTER);
    let line = |number| profile.lines.iter().find(|row| row.line == Some(number)).unwrap();
    let Row { method, text, cost, .. } = line(4);
    assert_eq!((&**method, text.as_deref(), cost.externs), ("Sorter.Grow", Some("text = text.Trim();"), 50));
    assert_eq!((&*line(8).method, line(8).cost.externs), ("Sorter.Runs", 1));
    assert_eq!(profile.methods.iter().find(|row| row.method == "Sorter.Grow").unwrap().cost.externs, 50);
    assert_eq!(profile.externs.iter().find(|row| row.signature.contains("Trim")).unwrap().calls, 50);
    assert!(profile.lines.is_sorted_by(|a, b| a.cost.nanoseconds >= b.cost.nanoseconds));

    profile.keep(1);
    assert!(report.text().contains("Method (1 of 2)"), "{}", report.text());
    let folder = tempfile::tempdir().unwrap();
    keep(&report, folder.path()).unwrap();
    assert_eq!(kept(folder.path()).unwrap(), report);
}

#[test]
fn a_profile_changes_no_result_and_accounts_for_every_step() {
    for sources in [WORLD, COUNTER, SCOREBOARD] {
        let (plain, report) = (run(sources, &Options { cost: true, ..Options::default() }), profiled(sources));
        assert_eq!((&plain.cases, &plain.profile), (&report.cases, &None));
        let (profile, spent) = (report.profile.unwrap(), sum(report.cases.iter().filter_map(|case| case.cost)));
        assert_eq!((profile.total.steps, profile.total.externs), spent);
        assert_eq!(sum(profile.methods.iter().map(|row| row.cost)), spent);
    }
}

#[test]
fn a_budget_counts_every_player_and_cannot_be_misspelt() {
    let source = |limit: &str, joins: usize| {
        let joins = "Mimic.Join();".repeat(joins);
        format!(
            "class A : UdonSharp.UdonSharpBehaviour {{ void Start() {{ for (int i = 0; i < 20; i++) name += i; }}
            [UdonTest, CostLimit({limit})] void T() {{ {joins} }} }}"
        )
    };
    let alone = profiled(&[("A.cs", &source("externs: 9999", 1))]).cases[0].cost.unwrap().externs;
    let passes = |joins| profiled(&[("A.cs", &source(&format!("externs: {}", alone + 1), joins))]).all_passed;
    assert_eq!([passes(1), passes(2)], [true, false]);
    assert!(compile(&[("A.cs", &source("step: 5", 1))]).unwrap_err().contains("`steps` and `externs`"));
}
