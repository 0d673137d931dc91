use scenewright_udon_api::Api;
use serde_json::{Value as Json, json};

use crate::{inspect, sources};

const LAMP: &str = "using UnityEngine;
using Tsukimi;

public class Lamp : TsukimiBehaviour
{
    [SerializeField] private Light target;
    [UdonSynced] private bool on;

    public override void Interact()
    {
        on = !on;
        target.enabled = on;
        RequestSerialization();
    }
}
";

const RANKS: &str = "using System.Collections.Generic;
using UnityEngine;
using Tsukimi;

public class Ranks : TsukimiBehaviour
{
    private SortedSet<int> items;

    public override void Interact()
    {
        items = new SortedSet<int>();
        items.Add(1);
        Debug.Log(items.Count);
    }
}
";

fn report(files: &[(&str, &str)], cost: bool) -> Json {
    serde_json::to_value(inspect(files, cost)).unwrap()
}

fn keys(object: &Json) -> String {
    object.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_lamp_gives_its_facts_in_order() {
    let found = report(&[("Lamp.cs", LAMP)], true);
    let slots = found["facts"]["heap"]["slots"].as_u64().unwrap();
    assert!((6..16).contains(&slots), "{slots}");
    let wanted = json!({
        "schemaVersion": 1,
        "compiles": true,
        "diagnostics": [],
        "facts": {
            "heap": { "slots": slots, "limit": 1048576, "remaining": 1048576 - slots },
            "cost": { "instructionCount": 8, "staticExternCount": 3, "nsPerExtern": 77, "nsPerNonExtern": 5.4, "isStraightLine": true },
            "entries": ["Interact"],
            "recursiveMethods": [],
            "loopCount": 0,
            "methods": [{
                "name": "Interact", "isEntry": true, "isRecursive": false,
                "params": 0, "locals": 0, "loops": 0, "externs": 3, "entryName": "_interact"
            }],
            "runtimeRisk": [],
            "contract": {
                "synced": [{ "name": "on", "type": "SystemBoolean", "sync": "none" }],
                "exportedFields": [],
                "syncMode": "any"
            },
            "nullDerefRisks": [{
                "kind": "unassignedFieldDeref",
                "severity": "warning",
                "origin": "runtime",
                "message": "The reference field 'target' (type UnityEngineLight) is shown in the Unity Inspector and \
                    is never assigned in code, so its value comes only from there. When it is null, its use here \
                    halts the behaviour. Test it first.",
                "method": "Interact",
                "field": "target",
                "type": "UnityEngineLight",
                "deref": "UnityEngineLight.__set_enabled__SystemBoolean__SystemVoid",
                "location": { "file": "Lamp.cs", "startLine": 12, "startCol": 9, "endLine": 12, "endCol": 28 }
            }]
        },
        "summary": { "total": 0, "bySeverity": {}, "byOrigin": {} },
        "externDb": { "resolved": false, "unknownApiChecks": false, "externCount": Api::core().extern_count() }
    });
    assert_eq!(format!("{found:#}"), format!("{wanted:#}"));
}

#[test]
fn heap_and_cost_are_absent_unless_asked_for() {
    let facts = &report(&[("Lamp.cs", LAMP)], false)["facts"];
    assert_eq!(keys(facts), "entries recursiveMethods loopCount methods runtimeRisk contract nullDerefRisks");
}

#[test]
fn a_sorted_set_gives_its_errors_and_no_facts() {
    let found = report(&[("Ranks.cs", RANKS)], true);
    assert_eq!(keys(&found), "schemaVersion compiles diagnostics facts summary externDb");
    assert_eq!((&found["compiles"], &found["facts"]), (&json!(false), &Json::Null));
    assert_eq!(found["summary"], json!({ "total": 4, "bySeverity": { "error": 4 }, "byOrigin": { "subset": 4 } }));
    let wanted = [
        ("TUKI0102", 7, 28, "SystemCollectionsGenericSortedSet"),
        ("TUKI0101", 11, 17, "SystemCollectionsGenericSortedSet.__ctor____SystemCollectionsGenericSortedSet"),
    ];
    for (it, wanted) in found["diagnostics"].as_array().unwrap().iter().zip(wanted) {
        assert_eq!(keys(it), "code severity message explain location fix witness origin path");
        assert_eq!(
            json!([it["code"], it["location"]["startLine"], it["location"]["startCol"], it["witness"]]),
            json!(wanted)
        );
    }
}

#[test]
fn several_behaviours_each_get_their_own_result() {
    let found = report(&[("Lamp.cs", LAMP), ("Ranks.cs", RANKS)], false);
    assert_eq!(json!([found["compiles"], found["facts"], found["summary"]["total"]]), json!([false, null, 4]));
    let brief =
        |it: &Json| json!([it["name"], it["file"], it["compiles"], it["summary"]["total"], it["facts"]["entries"]]);
    let programs: Json = found["programs"].as_array().unwrap().iter().map(brief).collect();
    assert_eq!(programs, json!([["Lamp", "Lamp.cs", true, 0, ["Interact"]], ["Ranks", "Ranks.cs", false, 4, null]]));
}

#[test]
fn an_error_in_shared_code_is_listed_under_the_behaviours_that_use_it() {
    let user = "public class User : UdonSharp.UdonSharpBehaviour { void Start() { Tools.Broken(); } }";
    let tools = "public static class Tools { public static void Broken() { int x = \"\"; } }";
    let found = report(&[("Lamp.cs", LAMP), ("User.cs", user), ("Tools.cs", tools)], false);
    assert_eq!(found["programs"][0]["diagnostics"], json!([]));
    assert_eq!(found["programs"][1]["diagnostics"][0]["location"]["file"], "Tools.cs");
}

#[test]
fn sources_with_no_behaviour_do_not_count_as_compiled() {
    let found = report(&[("Tools.cs", "public static class Tools { }")], false);
    assert_eq!(json!([found["compiles"], found["diagnostics"][0]["code"]]), json!([false, "UDON0100"]));
}

#[test]
fn facts_count_loops_recursion_and_the_contract() {
    let text = "using UdonSharp;
        [UdonBehaviourSyncMode(BehaviourSyncMode.Continuous)]
        public class Sums : UdonSharpBehaviour {
            [UdonSynced(UdonSyncMode.Linear)] public float level;
            [System.NonSerialized] public int hidden;
            public int Total(int count) { int sum = 0; for (int i = 0; i < count; i++) while (sum < i) sum++; return sum; }
            void Start() { hidden = Even(4) ? 1 : 0; }
            bool Even(int n) => n == 0 || Odd(n - 1);
            bool Odd(int n) => n != 0 && Even(n - 1);
        }";
    let facts = &report(&[("Sums.cs", text)], true)["facts"];
    assert_eq!(facts["entries"], json!(["Total", "Start"]));
    assert_eq!(facts["recursiveMethods"], json!(["Even", "Odd"]));
    assert_eq!(json!([facts["loopCount"], facts["cost"]["isStraightLine"]]), json!([2, false]));
    let total = &facts["methods"][0];
    assert_eq!(json!([total["entryName"], total["params"], total["locals"]]), json!(["__0_Total", 1, 2]));
    assert_eq!(json!([facts["methods"][2]["isEntry"], facts["methods"][2]["entryName"]]), json!([false, null]));
    let contract = json!({
        "synced": [{ "name": "level", "type": "SystemSingle", "sync": "linear" }],
        "exportedFields": [{ "name": "level", "type": "SystemSingle" }],
        "syncMode": "continuous"
    });
    assert_eq!(facts["contract"], contract);
}

fn text(source: &str) -> String {
    let files = [("Lamp.cs", source)];
    inspect(&files, false).text(&sources(&files), false)
}

#[test]
fn the_terminal_shows_the_line_however_the_file_is_saved() {
    let shown = text(LAMP);
    let snippet = "  --> Lamp.cs:12:9\n   |\n12 |         target.enabled = on;\n   |         ^^^^^^^^^^^^^^^^^^^\n";
    assert!(shown.starts_with("warning[unassignedFieldDeref]: ") && shown.contains(snippet), "{shown}");
    assert!(
        shown.ends_with("Lamp compiles: 1 entry point, 1 synced field.\n0 errors, 0 warnings, 1 risk.\n"),
        "{shown}"
    );
    assert_eq!(text(&format!("\u{feff}{}", LAMP.replace('\n', "\r\n"))), shown);
    let one_line = "class Lampé : UdonSharp.UdonSharpBehaviour { int 数 = \"\"; }";
    assert!(text(one_line).contains("Lamp.cs:1:54") && text(one_line).contains("help: Add a cast"));
    assert_eq!(text(&format!("\u{feff}{one_line}")), text(one_line));
}

#[test]
fn a_source_that_is_cut_anywhere_is_shown_without_a_panic() {
    let source = LAMP.replace("on = !on;", "Debug.Log(\"é\u{1b}[2J\");");
    for (end, _) in source.char_indices().skip(60).step_by(3) {
        let shown = text(&source[..end]);
        assert!(shown.contains("error[") && !shown.contains('\u{1b}'), "{shown}");
    }
}

#[test]
fn past_a_hundred_findings_each_takes_one_line() {
    let shown = text(&LAMP.replace("on = !on;", &"on = 1;\n".repeat(103)));
    assert_eq!((shown.matches("-->").count(), shown.matches(": error[UDON0008]: ").count()), (100, 3));
}
