//! Tests with several players.

use scenewright_udon_test::{Case, Options, Outcome, Report};

use crate::rig::*;

/// The sample, with one piece of it replaced.
fn planted(right: &str, wrong: &str, options: &Options) -> Report {
    let source = SCOREBOARD[0].1.replace(right, wrong);
    assert_ne!(source, SCOREBOARD[0].1);
    run(&[(SCOREBOARD[0].0, &source), SCOREBOARD[1]], options)
}

fn one(members: &str, test: &str, options: &Options) -> Case {
    let source = format!(
        "using UdonSharp; using VRC.SDKBase; using VRC.Udon.Common.Interfaces;
        [UdonBehaviourSyncMode(BehaviourSyncMode.Manual)] class A : UdonSharpBehaviour {{ {members}
        [UdonTest] void T() {{ {test} }} }}"
    );
    run(&[("A.cs", &source)], options).cases.remove(0)
}

fn exploring() -> Options<'static> {
    Options { explore: Some(60), ..Options::default() }
}

#[test]
fn each_rule_holds() {
    let report = run(&[("Players.cs", include_str!("../fixtures/Players.cs"))], &Options::default());
    assert!(report.all_passed && report.passed == 17, "{}", report.text());
}

#[test]
fn the_sample_passes_in_every_order() {
    let report = run(SCOREBOARD, &Options::default());
    assert!(report.all_passed, "{}", report.text());
    assert_eq!(Vec::from_iter(report.cases.iter().map(|case| case.orders)), [Some(1), Some(101), None]);
    assert!(run(SCOREBOARD, &exploring()).all_passed);
}

#[test]
fn a_forgotten_request_is_found_in_the_usual_order() {
    let report = planted("RequestSerialization();", "", &Options::default());
    let case = case(&report, "EveryoneSeesAPoint");
    assert_eq!((case.outcome, case.actual.as_deref(), case.player), (Outcome::AssertFailed, Some("Score: 0"), Some(2)));
}

#[test]
fn an_event_that_overtakes_its_variable_is_found_by_exploring_and_repeated_from_its_seed() {
    let right = "        Show();\n    }\n\n    public override void OnDeserialization() => Show();";
    let wrong = "SendCustomNetworkEvent(NetworkEventTarget.All, nameof(Show)); }";
    let with = |seed| planted(right, wrong, &Options { seed, filter: Some("Everyone"), ..Options::default() });
    assert!(with(Some(0)).all_passed);

    let report = with(None);
    let found = &report.cases[0];
    let steps = [
        "player 1 joins",
        "player 2 joins",
        "player 2 sends Scoreboard.Add(1)",
        "player 1 receives Scoreboard.Add(1) from player 2",
        "player 1 sends Scoreboard.Show()",
        "player 2 receives Scoreboard.Show() from player 1",
        "player 1 sends Scoreboard (score = 1)",
        "player 2 receives Scoreboard (score = 1) from player 1",
    ];
    let at = |step: &str| found.network.iter().position(|it| it == step).unwrap();
    assert!(found.network.len() == steps.len() && at(steps[5]) < at(steps[7]), "{}", report.text());
    assert!(steps.iter().all(|step| found.network.iter().any(|it| it == step)));
    assert!(report.text().contains(&format!("--seed {}", found.seed.unwrap())));
    assert_eq!(Case { orders: found.orders, ..with(found.seed).cases.remove(0) }, *found);
}

#[test]
fn exploring_ends_with_a_check_that_players_agree() {
    let test = "Mimic.Join(); Mimic.Become(Mimic.Join()); seats[1] = 7; RequestSerialization();";
    assert_eq!(one("[UdonSynced] int[] seats = new int[3];", test, &Options::default()).outcome, Outcome::Passed);
    let case = one("[UdonSynced] int[] seats = new int[3];", test, &exploring());
    assert_eq!(case.detail.as_deref(), Some("The players disagree on A.seats[1]."));
    assert_eq!([case.expected.unwrap(), case.actual.unwrap()], ["0, as player 1 has it", "7 for player 2"]);
    assert_eq!((case.seed, &*case.network[2]), (Some(0), "player 2 asks to send A, in vain: another player owns it"));
}

#[test]
fn exploring_finds_each_kind_of_race() {
    let three = "var a = Mimic.Join(); var b = Mimic.Join(); var c = Mimic.Join();";
    let races = [
        // A change callback reads a variable that has not been written yet.
        (
            "[UdonSynced] int x; [UdonSynced, FieldChangeCallback(nameof(Y))] int y; int seen;
             int Y { set { y = value; seen = x; } }",
            "x = 1; Y = 1; RequestSerialization(); Mimic.Deliver(); Mimic.AssertAgree(nameof(seen));",
        ),
        // Two senders have no common order.
        (
            "int last; public void One() => last = 1; public void Two() => last = 2;",
            "SendCustomNetworkEvent(NetworkEventTarget.Others, \"One\"); Mimic.Become(b);
             SendCustomNetworkEvent(NetworkEventTarget.Others, \"Two\"); Mimic.Deliver();
             Mimic.Become(c); Assert.AreEqual(2, last);",
        ),
        ("", "Mimic.Leave(a); Assert.IsTrue(b.isMaster);"),
        ("", "Networking.SetOwner(b, gameObject); Mimic.Become(c); Assert.IsTrue(b.IsOwner(gameObject));"),
    ];
    for (members, test) in races {
        let case = one(members, &format!("{three} {test}"), &exploring());
        assert!(case.outcome == Outcome::AssertFailed && case.seed > Some(0), "{test}: {case:?}");
    }
}

#[test]
fn one_senders_events_keep_their_order() {
    let members = "string log; public void X() => log += \"x\"; public void Y() => log += \"y\";";
    let test = "Mimic.Join(); Mimic.Join(); Mimic.Join();
        foreach (var name in new[] { \"X\", \"Y\", \"X\" }) SendCustomNetworkEvent(NetworkEventTarget.All, name);
        Mimic.Deliver(); Mimic.AssertAgree(nameof(log));";
    let case = one(members, test, &exploring());
    assert_eq!((case.outcome, case.orders), (Outcome::Passed, Some(61)));
}

#[test]
fn a_halt_names_the_player_it_happened_to() {
    let members = "int[] none; public void Boom() => none[0]++;";
    let test =
        "Mimic.Join(); Mimic.Join(); SendCustomNetworkEvent(NetworkEventTarget.Others, \"Boom\"); Mimic.Deliver();";
    let case = one(members, test, &Options::default());
    assert_eq!((case.outcome, case.player, case.stack.len()), (Outcome::Halted, Some(2), 2));
}

#[test]
fn misuse_is_named() {
    let members = "public void Inner() => Mimic.Join();
        public void Echo() { if (log++ > 0) SendCustomNetworkEvent(NetworkEventTarget.Others, \"Echo\"); } int log = 1;";
    let rows = [
        ("Mimic.Deliver();", "Call Mimic.Join before Mimic.Deliver"),
        ("Mimic.Join(); Mimic.Become(null);", "needs a player"),
        ("Mimic.Join(); var b = Mimic.Join(); Mimic.Leave(b); Mimic.Deliver(b);", "who has not left"),
        ("Mimic.Join(); var b = Mimic.Join(); Mimic.Leave(b); log = b.playerId;", "a player who has left"),
        ("Mimic.Leave(Mimic.Join());", "The last player cannot leave"),
        ("Mimic.Join(); TestWorld.Create(\"late\");", "Create and add things before"),
        ("TestWorld.AdvanceFrames(1); Mimic.Join();", "before time advances"),
        ("SendCustomEvent(\"Inner\");", "Call it in the test"),
        ("Mimic.Join(); Mimic.AssertAgree(\"lgo\");", "no behaviour has a field"),
        ("Mimic.Explore(0);", "takes 1 to"),
        ("while (true) Mimic.Join();", "limit of 100 players"),
        ("Mimic.Join(); Mimic.Join(); Echo(); Mimic.Deliver();", "messages that answer each other"),
    ];
    for (test, message) in rows {
        let case = one(members, test, &Options::default());
        assert!(case.outcome != Outcome::Passed && case.detail.as_ref().unwrap().contains(message), "{case:?}");
        assert!(case.network.len() <= 41);
    }
}
