//! What a program shows to Unity, the network and UdonSharp's programs.

use scenewright_udon_api::Api;
use scenewright_udon_asm::{Interpolation, Program, SyncMode, Value};
use scenewright_udon_compiler::{Options, Source, compile};

use crate::harness::{USINGS, codes, compile_text, programs, subject};

fn program(text: &str) -> Program {
    programs(&compile_text(text)).pop().unwrap().clone()
}

fn entries(program: &Program) -> Vec<&str> {
    program.entries().map(|label| label.name.as_str()).collect()
}

fn value<'p>(program: &'p Program, name: &str) -> &'p Value {
    &program.heap[program.slot(name).unwrap_or_else(|| panic!("no {name}")) as usize].value
}

#[test]
fn entry_points_have_udonsharps_names() {
    let program = program(&subject(
        "void Start() {} public override void OnPlayerJoined(VRCPlayerApi who) {} void Unused() {}
        public int Add(int a) => a; public int Add(int a, int b) => a + b; public static void Shared() {}
        public int Size { get; private set; } void Whisper() {} public void Tell(Subject other) => other.Whisper();
        [UdonTest] public void Check() => Assert.IsTrue(true);",
    ));
    let mut names = entries(&program);
    names.sort_unstable();
    assert_eq!(names, ["Whisper", "__0_Add", "__0_Tell", "__1_Add", "_onPlayerJoined", "_start", "get_Size"]);
    for symbol in [
        "onPlayerJoinedPlayer",
        "__0_a__param",
        "__1_a__param",
        "__0_b__param",
        "__0___1_Add__ret",
        "_Size_k__BackingField",
    ] {
        assert!(program.slot(symbol).is_some(), "{symbol}");
    }
}

#[test]
fn the_lowest_class_gets_a_private_message() {
    let text =
        format!("{USINGS} class A : UdonSharpBehaviour {{ void Start() {{}} }} class B : A {{ void Start() {{}} }}");
    let compilation = compile_text(&text);
    let functions = &compilation.behaviours[1].output.as_ref().unwrap().module.functions;
    assert_eq!(
        functions.iter().map(|it| (&it.class[..], it.entry.as_deref())).collect::<Vec<_>>(),
        [("B", Some("_start"))]
    );
}

#[test]
fn fields_are_exported_and_synced_by_their_attributes() {
    let program = program(&format!(
        "{USINGS} [UdonBehaviourSyncMode(BehaviourSyncMode.Continuous), DefaultExecutionOrder(-Early)]
        abstract class Base : UdonSharpBehaviour {{ const int Early = 7; [SerializeField] int a; }}
        class Subject : Base {{ public int b; [NonSerialized] public int c; public readonly int d; int e;
            [field: SerializeField] int F {{ get; set; }} [UdonSynced(UdonSyncMode.Smooth)] float g; }}"
    ));
    let exported: Vec<_> = program.heap.iter().filter(|it| it.exported).map(|it| it.name.as_str()).collect();
    assert_eq!(exported, ["a", "b", "_F_k__BackingField"]);
    let synced: Vec<_> = program.heap.iter().filter_map(|it| Some((it.name.as_str(), it.sync?))).collect();
    assert_eq!(synced, [("g", Interpolation::Smooth)]);
    assert_eq!((program.sync_mode, program.update_order), (SyncMode::Continuous, -7));
}

#[test]
fn plain_initialisers_are_stored() {
    let text = subject(
        "public Color tint = new Color(1, 0.5f, 0); public long[] sizes = new long[2]; public Space space = Space.Self;
        public VRCUrl address = new VRCUrl(\"https://example.com\"); public Vector2 way = -Vector2.up * 2;",
    );
    assert_eq!(codes(&compile_text(&text)), [""; 0]);
    let program = program(&text);
    let of = |ty: &str, fields: &[f32]| Value::Struct {
        ty: ty.into(),
        fields: fields.iter().map(|it| Value::Single(*it)).collect(),
    };
    assert_eq!(*value(&program, "tint"), of("UnityEngineColor", &[1.0, 0.5, 0.0, 1.0]));
    assert_eq!(*value(&program, "way"), of("UnityEngineVector2", &[0.0, -2.0]));
    assert_eq!(*value(&program, "sizes"), Value::Array { ty: "SystemInt64Array".into(), items: vec![Value::Null; 2] });
    assert_eq!(*value(&program, "space"), Value::Enum { ty: "UnityEngineSpace".into(), value: 1 });
    assert!(
        matches!(value(&program, "address"), Value::Struct { fields, .. } if fields[0] == Value::String("https://example.com".into()))
    );
    assert_eq!(entries(&program), [""; 0]);
}

#[test]
fn a_synced_string_starts_empty() {
    let program = program(&subject("[UdonSynced] string synced; string plain;"));
    assert_eq!([value(&program, "synced"), value(&program, "plain")], [&Value::String(String::new()), &Value::Null]);
}

#[test]
fn a_network_call_keeps_its_name_and_lists_its_parameters() {
    let program =
        program(&subject("[NetworkCallable(maxEventsPerSecond: 20)] public void Hit(int damage, string by) {}"));
    let [call] = &program.network_calls[..] else { panic!() };
    assert_eq!((call.entry.as_str(), call.max_events_per_second), ("Hit", 20));
    let parameters: Vec<_> = call.parameters.iter().map(|it| (it.symbol.as_str(), it.ty.as_str())).collect();
    assert_eq!(parameters, [("__0_damage__param", "SystemInt32"), ("__0_by__param", "SystemString")]);
}

#[test]
fn a_callback_whose_property_has_no_setter_is_no_entry_point() {
    let program = program(&subject("[FieldChangeCallback(nameof(Size))] int size; int Size => size;"));
    assert_eq!(entries(&program), [""; 0]);
}

#[test]
fn tests_carry_their_limits() {
    let text = subject("[TsukimiTest(maxSteps: 900), CostLimit(externs: 4)] void Quick() {}");
    let compilation =
        compile(&[Source::new("A.cs", text)], Api::core(), &Options { tests: true, ..Options::default() });
    let test = &programs(&compilation)[0].tests[0];
    assert_eq!((test.max_steps, test.cost_limit.steps, test.cost_limit.externs), (Some(900), None, Some(4)));
}

#[test]
fn symbols_choose_the_code() {
    let text = subject(
        "#if COMPILER_UDONSHARP && MINE\npublic void Yes() {}\n#else\npublic void No() { throw null; }\n#endif",
    );
    let options = Options { defines: vec!["MINE".into()], ..Options::default() };
    assert_eq!(entries(programs(&compile(&[Source::new("A.cs", text)], Api::core(), &options))[0]), ["Yes"]);
}

#[test]
fn later_sources_are_judged_only_where_they_are_needed() {
    let others = [
        "static class Tools { public static int Good() => 1; public static int Bad() => missing; }",
        "class Other : UdonSharp.UdonSharpBehaviour { void F() { missing(); } }",
        "class Broken { void",
    ];
    let run = |call: &str| {
        let own = subject(&format!("public int F() => Tools.{call}();"));
        let sources: Vec<_> =
            std::iter::once(own.as_str()).chain(others).map(|text| Source::new("A.cs", text)).collect();
        compile(&sources, Api::core(), &Options { roots: Some(1), ..Options::default() })
    };
    assert_eq!((codes(&run("Good")).len(), run("Good").behaviours.len()), (0, 1));
    assert_eq!(codes(&run("Bad")), ["UDON0003"]);
    assert_eq!(run("Bad").behaviours[0].diagnostics, [0]);
}
