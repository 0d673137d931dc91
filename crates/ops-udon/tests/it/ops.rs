//! What each op adds to the crate that does its work.

use std::path::Path;

use scenewright_files::Code;
use serde_json::{Value as Json, json};

use crate::rig::{DOOR, Rig, behaviour, run};

#[test]
fn what_is_built_decompiles_with_its_values() {
    let rig = Rig::project();
    rig.put("Assets/Lamp.cs", behaviour("Lamp", r#"void Start() { Debug.Log("灯"); }"#));
    let project = &mut rig.open();
    for _ in 0..2 {
        let built = run(project, "build", json!({"out": "Assets/Built"})).unwrap();
        let lamp = json!({"name": "Lamp", "assembly": "Assets/Built/Lamp.uasm", "heap": "Assets/Built/Lamp.heap.json"});
        assert_eq!(built["programs"], json!([lamp]));
    }
    let report = run(project, "decompile", json!({"file": "Assets/Built/Lamp.uasm"})).unwrap();
    assert!(report["source"].as_str().unwrap().contains("Debug.Log(\"灯\");"), "{report:#}");
    assert!(!rig.root.join("Assets/Built").exists(), "only an apply writes");
}

#[test]
fn a_build_that_cannot_be_whole_is_refused() {
    let refusal =
        |source: String| Rig::project().call("build", json!({"source": source, "out": "Assets"})).unwrap_err();
    let broken = refusal(behaviour("Lamp", "void Start() { try { } finally { } }"));
    assert!(broken.code == Code::Compile && broken.message.starts_with("<inline>:5: "), "{broken}");
    assert_eq!(refusal("class Plain { }".into()).code, Code::NotFound);
    assert_eq!(refusal(behaviour("Lamp", "} public class LAMP : UdonSharpBehaviour {")).code, Code::Ambiguous);
}

#[test]
fn a_program_asset_is_read_from_its_serialized_program() {
    let (rig, guid) = (Rig::project(), "0123456789abcdef0123456789abcdef");
    let asset = |name: &str, text: &str| {
        format!("%YAML 1.1\n--- !u!114 &1\nMonoBehaviour:\n  m_Name: {name}\n  udonAssembly: {text:?}\n")
    };
    rig.put("Assets/Door.asset", asset("Door", ""));
    rig.put("Assets/Door.asset.meta", format!("fileFormatVersion: 2\nguid: {guid}\n"));
    let decompiled = || rig.call("decompile", json!({"file": "Assets/Door.asset"}));
    assert_eq!(decompiled().unwrap_err().code, Code::NotFound);
    rig.put(&format!("Assets/SerializedUdonPrograms/{guid}.asset"), asset(guid, DOOR));
    assert_eq!(decompiled().unwrap()["source"], "public class Door\n{\n    public float speed;\n}\n");
}

#[test]
fn only_a_long_reply_has_pages() {
    let rig = Rig::folder();
    let page = |limit: Json, cursor: &Json| {
        rig.call("decompile", json!({"uasm": DOOR, "limit": limit, "cursor": cursor})).unwrap()
    };
    let (whole, first) = (page(Json::Null, &Json::Null), page(3.into(), &Json::Null));
    let rest = page(3.into(), &first["next_cursor"]);
    assert_eq!((whole.get("total"), &first["total"], &rest["next_cursor"]), (None, &json!(4), &Json::Null));
    assert_eq!([&first, &rest].map(|page| page["source"].as_str().unwrap()).concat(), whole["source"]);

    let errors: String = (0..200).map(|at| format!("int a{at} = missing{at};\n")).collect();
    let report =
        rig.call("inspect", json!({"source": behaviour("Lamp", &format!("void Start() {{ {errors} }}"))})).unwrap();
    assert!(report.to_string().len() < 25_000 && report["next_cursor"].is_string());
    assert_eq!((&report["total"], &report["summary"]["total"]), (&json!(200), &json!(200)));
}

#[test]
fn results_are_kept_with_the_project_and_not_in_it() {
    let rig = Rig::project();
    rig.put("Assets/Counter.cs", behaviour("Counter", "int count; public void Bump() { count++; }"));
    rig.put(
        "Assets/Counter.Tests.cs",
        "#if UDON_TEST\npartial class Counter { [UdonTest] public void Bumps() { Bump(); Assert.AreEqual(1, count); } }\n#endif",
    );
    let last = || rig.call("test", json!({"last": true}));
    assert_eq!(rig.call("test", json!({"paths": ["Assets/Counter.cs"]})).unwrap()["passed"], 1);
    assert_eq!(last().unwrap_err().code, Code::NotFound);
    let report = rig.call("test", json!({"paths": ["Assets/Counter.Tests.cs"], "projectPath": rig.root})).unwrap();
    assert_eq!((&report["allPassed"], &last().unwrap()), (&json!(true), &report));
    assert_eq!(std::fs::read_dir(&rig.root).unwrap().count(), 2);
    assert_eq!(rig.call("test", json!({"projectPath": rig.around.path()})).unwrap_err().code, Code::NotFound);
}

#[test]
fn tables_resolve_the_database() {
    let (rig, tables) =
        (Rig::project(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../udon-api/tests/fixtures/tables"));
    for name in ["types.tsv", "extern_params.tsv"] {
        rig.put(&format!("Assets/Tables/{name}"), std::fs::read(tables.join(name)).unwrap());
    }
    let database = |externs: Json| {
        rig.call("decompile", json!({"uasm": DOOR, "externs": externs})).map(|it| it["externDb"].clone())
    };
    assert_eq!(database("Assets/Tables".into()).unwrap(), json!({"resolved": true, "externCount": 3}));
    assert_eq!(database(Json::Null).unwrap()["resolved"], false);
    assert!(database("Assets".into()).unwrap_err().message.ends_with("has no types.tsv."));
    assert!(rig.call("externs", json!({"out": "Assets/Tables"})).unwrap_err().message.contains("no VRChat Worlds SDK"));
}

#[test]
fn a_profile_is_bounded_in_a_reply_and_kept_whole() {
    let rig = Rig::project();
    let tests: String = (0..400).map(|at| format!("[UdonTest] void Test{at}() {{ name += \"{at}\"; }}\n")).collect();
    rig.put("Assets/Many.cs", behaviour("Many", &tests));
    let rows = |reply: &Json| reply["profile"]["lines"].as_array().map(Vec::len);
    let first = rig.call("test", json!({"profile": true, "projectPath": "."})).unwrap();
    assert_eq!((rows(&first), &first["profile"]["lineCount"]), (Some(10), &json!(400)));
    assert!(first["profile"]["lines"][0]["text"].as_str().unwrap().contains("name +="));
    assert!(first.to_string().len() < 21_000);
    let rest = rig.call("test", json!({"last": true, "cursor": first["next_cursor"]})).unwrap();
    assert_eq!(rows(&rest), None);
    assert_eq!(rows(&rig.call("test", json!({"last": true, "top": 200})).unwrap()), Some(200));

    let refused = [
        json!({"profile": true, "fast": true}),
        json!({"top": 201}),
        json!({"explore": 0}),
        json!({"explore": 5, "seed": 1}),
    ];
    assert!(refused.into_iter().all(|args| rig.call("test", args).unwrap_err().code == Code::Invalid));
}
