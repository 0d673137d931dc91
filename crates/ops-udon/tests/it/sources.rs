//! Which C# a call compiles.

use scenewright_files::Code;
use serde_json::json;

use crate::rig::{Rig, behaviour, run};

const LAMP: &str = "public Door door; public override void Interact() { door.Open(2.Twice()); }";

fn world() -> Rig {
    let rig = Rig::project();
    rig.put("Assets/Lamp.cs", behaviour("Lamp", LAMP));
    rig.put(
        "Assets/Udon/Doors.cs",
        "public class Door : // It swings.\n    Hall.Thing { public void Open(int by) { side = Side.Left; } }",
    );
    rig.put(
        "Assets/Udon/Thing.cs",
        "namespace Hall { public abstract class Thing : UdonSharp.UdonSharpBehaviour { public Side side; } }",
    );
    rig.put("Assets/Udon/Side.cs", "public enum Side { Left, Right }");
    rig.put("Assets/Udon/Sums.cs", "public static class Sums { public static int Twice(this int it) => it * 2; }");
    for foreign in ["Assets/Broken.cs", "Assets/Editor/Side.cs", "Packages/com.vrchat.clientsim/Side.cs"] {
        rig.put(foreign, format!("class {} {{ not C# ", foreign.rsplit('/').next().unwrap().trim_end_matches(".cs")));
    }
    rig.put("Packages/com.vrchat.clientsim/package.json", r#"{"name": "com.vrchat.clientsim"}"#);
    rig
}

#[test]
fn the_scripts_that_a_behaviour_uses_are_found() {
    let rig = world();
    assert_eq!(rig.compiled(json!({"paths": ["Assets/Lamp.cs", "assets\\lamp.cs"]})), ["Lamp"]);
    assert_eq!(rig.compiled(json!({"paths": ["Assets/Udon"]})), ["Door"]);
    assert_eq!(rig.compiled(json!({})), ["Lamp", "Door"]);
}

#[test]
fn a_program_also_gets_the_subclasses_and_type_arguments_of_other_scripts() {
    let rig = world();
    rig.put(
        "Assets/Bank.cs",
        behaviour("Bank", "public int Take(Prize prize) => prize.Worth(); public T Back<T>(T it) => it;"),
    );
    rig.put("Assets/Prize.cs", "public class Prize { public virtual int Worth() => 1; }");
    rig.put("Assets/Medal.cs", "public sealed class Medal : Prize { public override int Worth() => 20; }");
    rig.put("Assets/Bundle.cs", "public class Bundle<T> : Prize { public override int Worth() => 300; }");
    rig.put("Assets/Shop.cs", "public static class Shop { public static Prize Of<T>() => new Bundle<T>(); }");
    rig.put("Assets/Buyer.cs", behaviour("Buyer", "public object Buy() => Shop.Of<char>();"));
    rig.put("Assets/Asker.cs", behaviour("Asker", "public Bank bank; public long Ask() => bank.Back(5L);"));
    let project = &mut rig.open();
    let built = run(project, "build", json!({"paths": ["Assets/Bank.cs"], "out": "Assets/Built"})).unwrap();
    assert_eq!(built["programs"].as_array().unwrap().len(), 1);
    let program = run(project, "decompile", json!({"file": "Assets/Built/Bank.uasm"})).unwrap()["source"].to_string();
    for part in ["Medal", "Bundle`1[System.Char]", "__Bank_Back_"] {
        assert!(program.contains(part), "{part}");
    }
}

#[test]
fn inline_text_stands_in_for_its_file() {
    let rig = world();
    let (partial, whole) = (behaviour("Lamp", LAMP), behaviour("Lamp", LAMP).replace("partial ", ""));
    for args in [
        json!({"source": whole, "file": "New.cs"}),
        json!({"source": partial}),
        json!({"sources": [{"name": "Lamp.cs", "text": partial}]}),
    ] {
        assert_eq!(rig.compiled(args), ["Lamp"]);
    }
    let tests = json!({"source": "partial class Lamp { [UdonTest] void HasNoDoor() => Assert.IsNull(door); }"});
    assert_eq!(rig.call("test", tests).unwrap()["allPassed"], true);
    let twice = json!({"sources": [{"name": "A.cs", "text": ""}, {"name": "A.cs", "text": ""}]});
    assert_eq!(rig.call("inspect", twice).unwrap_err().message, "Two sources are named A.cs.");
}

#[test]
fn installed_packages_are_compiled_only_when_named() {
    let rig = Rig::project();
    rig.put("Packages/vpm-manifest.json", r#"{"locked": {"com.a.bell": {"version": "1.0.0"}}}"#);
    rig.put("Packages/com.a.bell/package.json", r#"{"name": "com.a.bell"}"#);
    rig.put("Packages/com.a.bell/Bell.cs", behaviour("Bell", ""));
    assert_eq!(rig.call("inspect", json!({})).unwrap_err().message, "The project has no Udon behaviour.");
    assert_eq!(rig.compiled(json!({"paths": ["Packages/com.a.bell"]})), ["Bell"]);
}

#[test]
fn files_compile_however_they_were_saved() {
    let (rig, text) = (Rig::folder(), behaviour("Café", "void Start() { int a = missing; }"));
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let clean = rig.call("inspect", json!({"source": text, "file": "Sub/A.CS"})).unwrap();
    assert_eq!(clean["diagnostics"][0]["location"]["startLine"], 5);
    for ignored in ["Editor/B.cs", "Samples~/B.cs", ".git/B.cs"] {
        rig.put(ignored, "not C#");
    }
    for saved in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16] {
        rig.put("Sub/A.CS", saved);
        assert_eq!(rig.call("inspect", json!({"paths": ["."]})).unwrap(), clean);
    }
    assert_eq!(rig.call("inspect", json!({})).unwrap_err().code, Code::Invalid);
}

#[test]
fn symbols_are_those_of_an_upload() {
    let text = format!(
        "#if UDON && UNITY_2022_3_OR_NEWER && !UNITY_EDITOR && MINE\n{}#else\nnot C#\n#endif\n",
        behaviour("Lamp", "")
    );
    for rig in [Rig::project(), Rig::folder()] {
        let compiles =
            |defines| rig.call("inspect", json!({"source": text, "defines": defines})).unwrap()["compiles"] == true;
        assert!(compiles(json!(["MINE"])) && compiles(json!(["A;MINE"])) && !compiles(json!([])));
    }
}

#[test]
fn the_optimiser_runs_unless_it_is_turned_off() {
    let text = behaviour("Lamp", "public int count; public void Go() { int two = 2; count = two * two; }");
    let externs = |optimise| {
        let report =
            Rig::folder().call("inspect", json!({"source": text, "cost": true, "optimise": optimise})).unwrap();
        report["facts"]["cost"]["staticExternCount"].clone()
    };
    assert_eq!([json!(null), json!(true), json!(false)].map(externs), [0, 0, 1]);
}

#[test]
fn any_other_script_in_the_project_does_no_harm() {
    let rig = Rig::project();
    rig.put("Assets/Lamp.cs", behaviour("Lamp", "").replace("partial ", ""));
    let pieces = ["class ", "partial ", "enum ", "(", "this ", "<", ">", ":", "é", "@", "{", "//", "\n", ".", "A", " "];
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        rig.put(
            &format!("Assets/Noise{seed}.cs"),
            (0..200).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>(),
        );
    }
    assert_eq!(rig.compiled(json!({})), ["Lamp"]);
}

fn messages(report: &serde_json::Value) -> Vec<&str> {
    report["diagnostics"].as_array().unwrap().iter().map(|it| it["message"].as_str().unwrap()).collect()
}

#[test]
fn a_behaviour_is_found_however_its_head_is_written() {
    let rig = Rig::project();
    let heads = [
        "using U = UdonSharp.UdonSharpBehaviour;\nclass A : U",
        "[HelpURL(\"https://example.com\")] class B : UdonSharpBehaviour",
        "class C /* a: b */ : /* c */ UdonSharpBehaviour",
        "class D :\n#if !UDONSHARP\n MonoBehaviour\n#else\n UdonSharpBehaviour\n#endif\n",
        "class E // Old Macs.\r: UdonSharpBehaviour",
    ];
    for (index, head) in heads.iter().enumerate() {
        rig.put(&format!("Assets/{index}.cs"), format!("using UdonSharp;\n{head} {{ }}"));
    }
    assert_eq!(rig.compiled(json!({})), ["A", "B", "C", "D", "E"]);
    rig.put("Assets/F.cs", "using UdonSharp;\nclass F : UdonSharpBehavior { }");
    assert!(messages(&rig.call("inspect", json!({})).unwrap())[0].contains("`UdonSharpBehavior`"));
}

#[test]
fn assemblies_that_no_upload_holds_are_left_out() {
    let rig = Rig::project();
    for (name, keys, members) in [
        ("Tools", r#""includePlatforms": ["Editor"]"#, "Absent it;"),
        ("Addon", r#""defineConstraints": ["HAS_ADDON"]"#, "Absent it;"),
        ("Trials", r#""defineConstraints": ["UNITY_INCLUDE_TESTS"]"#, ""),
        ("World", r#""defineConstraints": ["UDONSHARP", "!HAS_ADDON"]"#, ""),
    ] {
        rig.put(&format!("Assets/{name}/{name}.asmdef"), format!(r#"{{"name": "{name}", {keys}}}"#));
        rig.put(&format!("Assets/{name}/{name}.cs"), behaviour(name, members));
    }
    // Under an assembly definition, this name means nothing.
    rig.put("Assets/World/Editor/Pen.cs", behaviour("Pen", ""));
    assert_eq!(rig.compiled(json!({})), ["Pen", "World"]);
    assert_eq!(rig.compiled(json!({"paths": ["Assets"]})), ["Pen", "World"]);
    assert_eq!(rig.compiled(json!({"paths": ["Assets/Trials"]})), ["Trials"]);
}

#[test]
fn a_downloaded_package_is_used_and_a_foreign_namesake_is_not() {
    let rig = Rig::project();
    rig.put("Packages/manifest.json", r#"{"dependencies": {"com.a.bell": "1.0.0"}}"#);
    rig.put("Library/PackageCache/com.a.bell@1.0.0/package.json", r#"{"name": "com.a.bell", "version": "1.0.0"}"#);
    rig.put("Library/PackageCache/com.a.bell@1.0.0/Bell.cs", behaviour("Bell", "public void Ring() { }"));
    rig.put("Assets/Bakery/Bakery.asmdef", r#"{"name": "Bakery"}"#);
    rig.put("Assets/Bakery/Utils.cs", "static class Utils { }");
    rig.put("Assets/Utils.cs", "static class Utils { public static void Log() { } }");
    rig.put("Assets/Lamp.cs", behaviour("Lamp", "public Bell bell; void Start() { bell.Ring(); Utils.Log(); }"));
    assert_eq!(rig.compiled(json!({})), ["Lamp"]);
}

#[test]
fn a_code_page_is_named_where_it_matters() {
    let rig = Rig::folder();
    let inspect = |members: &str| {
        // In Shift-JIS, the second byte of the character that stands for `~` is a backslash.
        let bytes = behaviour("Lamp", members).replace('~', "~\\").into_bytes();
        rig.put("Lamp.cs", Vec::from_iter(bytes.into_iter().map(|byte| if byte == b'~' { 0x95 } else { byte })));
        rig.call("inspect", json!({"paths": ["Lamp.cs"]})).unwrap()
    };
    assert_eq!(inspect("// ~\n#region ~\n#endregion\n/* ~ */")["diagnostics"], json!([]));
    let garbled = inspect("string label = \"~n\";");
    assert!(garbled["compiles"] == true && garbled["diagnostics"][0]["code"] == "UDON0104", "{garbled}");
    let broken = inspect("string label = \"~\";");
    assert!(broken["compiles"] == false && messages(&broken).iter().all(|it| it.contains("UTF-8")), "{broken}");
}

#[test]
fn a_test_that_would_not_run_fails_the_run() {
    let rig = Rig::project();
    rig.put("Assets/Lamp.cs", behaviour("Lamp", "[UdonTest] void Works() { }"));
    assert_eq!(rig.call("test", json!({})).unwrap()["allPassed"], true);
    for (text, cause) in [
        ("class LampTests { [UdonTest] void T() { } }", "`LampTests` is no behaviour"),
        ("namespace Hall { partial class Lamp { [TsukimiTest] void T() { } } }", "`Hall.Lamp` is no behaviour"),
        ("abstract class Base : UdonSharp.UdonSharpBehaviour { [UdonTest] void T() { } }", "`Base` is abstract"),
        ("partial class Lamp { [Test] void T() { } }", "marked [Test]"),
        ("partial class Lamp { [udonTest] void T() { } }", "marked [udonTest]"),
    ] {
        rig.put("Assets/More.cs", text);
        let report = rig.call("test", json!({})).unwrap();
        assert!(report["allPassed"] == false && messages(&report)[0].contains(cause), "{report}");
        assert_eq!(rig.compiled(json!({})), ["Lamp"]);
    }
}
