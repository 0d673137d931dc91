//! Broken and unsupported C# gets a located diagnostic.

use scenewright_udon_api::Api;
use scenewright_udon_compiler::{Options, RULES, Source, compile};

use crate::faulty_types::OF_TYPES;
use crate::harness::{USINGS, codes, compile_text, subject};

/// Each code with members that break its rule once. `»` marks where the diagnostic starts.
const CASES: &[(&str, &[&str])] = &[
    (
        "TUKI0101",
        &[
            "void F() => »gameObject.SendMessage(\"a\");",
            "void F() => transform.»Fly();",
            "void F() => »Time.time = 1;",
            "void F() { var u = »new VRCUrl(name); }",
        ],
    ),
    (
        "TUKI0102",
        &[
            "»Missing field;",
            "void F() => »OnImageLoadError(null);",
            "void F() { System.Collections.Generic.SortedSet<int> »items; }",
        ],
    ),
    ("UDON0001", &["void F() { int a = »; }", "string s = »\"\\q\";", "char c = »'ab';"]),
    (
        "UDON0002",
        &[
            "void F() { »try { } finally { } }",
            "void F() { »throw null; }",
            "static int count; int F() => »count;",
            "public »Subject() { }",
            "object F() => »typeof(Subject);",
            "void G([CallerLineNumber] int line = »0) { } void F() => G();",
        ],
    ),
    (
        "UDON0003",
        &[
            "int F() => »missing;",
            "void F(Subject other) => other.»Missing();",
            "»DataList list;",
            "string s = nameof(»missing);",
        ],
    ),
    (
        "UDON0004",
        &[
            "void G(int a, long b) { } void G(long a, int b) { } void F() => »G(1, 1);",
            "float F() => »Object.Equals(1, 2) ? 1 : 2;",
        ],
    ),
    (
        "UDON0005",
        &[
            "int a; void »a() { }",
            "void F(int a) { int »a; }",
            "void F() { { int »a; } int a; }",
            "void F(int n) { switch (n) { case 1: case »2 - 1: break; } }",
            "void Start() { } public void »_start() { }",
        ],
    ),
    ("UDON0006", &["static class Box { const int Size = 1; } int F() => Box.»Size;"]),
    (
        "UDON0007",
        &[
            "int n; static int F() => »n;",
            "int n; int m = »n;",
            "object F() => »F;",
            "void F() { »1 + 2; }",
            "object F() => »Vector3;",
            "object F(Vector3 v) => v.»zero;",
        ],
    ),
    (
        "UDON0008",
        &[
            "int n = »1.5f;",
            "byte b = »256;",
            "class Box<T> { } Box<int> F(Box<long> box) => »box;",
            "int F() { »return; }",
            "void F() { var v = »null; }",
            "void G() { } object F() => »G();",
            "void F(byte b, int n) { »b += n; }",
        ],
    ),
    (
        "UDON0009",
        &[
            "float F() => Mathf.»Sqrt(\"4\");",
            "void G(ref int n) { } void F(int n) => »G(n);",
            "static void G<T>(T t) where T : Component { } void F() => »G(1);",
        ],
    ),
    (
        "UDON0010",
        &[
            "object F(ulong a, int b) => »a + b;",
            "object F(bool b) => »-b;",
            "bool F(Transform t) => »t == name;",
            "void F() { »name++; }",
        ],
    ),
    (
        "UDON0011",
        &[
            "void F() { »transform.position.x = 1; }",
            "readonly int n; void F() { »n++; }",
            "int P => 1; void F() { »P = 2; }",
            "void F() { foreach (int n in new int[1]) »n = 1; }",
            "int P { get; set; } void F() => int.TryParse(name, out »P);",
        ],
    ),
    (
        "UDON0012",
        &[
            "int F(bool b) { int n; if (b) n = 1; return »n; }",
            "int F(bool b) => b && int.TryParse(name, out int n) ? 0 : »n;",
            "void »F(out int n) { }",
            "int n; void F() { »n = 1; int n; }",
        ],
    ),
    (
        "UDON0013",
        &[
            "int »F(bool b) { while (b) return 1; }",
            "void F() { »break; }",
            "void F(int n) { switch (n) { case »1: n++; case 2: break; } }",
        ],
    ),
    (
        "UDON0014",
        &[
            "int n = »int.MaxValue + 1;",
            "int F() => »1 / 0;",
            "const int »A = A;",
            "const float T = »Time.time;",
            "byte b = (byte)»300;",
            "enum E : byte { A = 255, »B } E e = E.B;",
        ],
    ),
    ("UDON0015", &["public override void »Start() { }", "void »F();", "public override int »Interact() => 1;"]),
    ("UDON0016", &["void »OnTriggerEnter(int other) { }"]),
    ("UDON0017", &["[UdonSynced] Transform »t;", "[UdonSynced(UdonSyncMode.Linear)] bool »b;"]),
    ("UDON0018", &["[NetworkCallable] public int »F() => 1;", "[NetworkCallable] public void »F(Transform t) { }"]),
    (
        "UDON0019",
        &[
            "[FieldChangeCallback(\"P\")] int »n; float P { get; set; }",
            "[FieldChangeCallback(\"P\")] public int n; int P { get; set; } void F(Subject other) => »other.n = 1;",
        ],
    ),
    ("UDON0020", &["[UdonTest] void »T(int n) { }", "public void F() => »Assert.Fail();"]),
    (
        "UDON0021",
        &[
            "static void G<T>() => »G<T[]>(); public void F() => G<int>();",
            "class Two<A, B> { } static void G<T>() => »G<Two<T, T>>(); public void F() => G<int>();",
        ],
    ),
    ("UDON0101", &["void G() { } void F() => SendCustomEvent(»nameof(G));"]),
    ("UDON0102", &["public float »start = Time.time;"]),
];

#[test]
fn each_fault_gives_one_diagnostic_at_its_place() {
    let mut wrong = Vec::new();
    for (code, members) in
        CASES.iter().chain(OF_TYPES).flat_map(|(code, cases)| cases.iter().map(move |members| (*code, members)))
    {
        let compilation = compile_text(&subject(&members.replace('»', "")));
        let found: Vec<_> = compilation
            .diagnostics
            .iter()
            .map(|it| (it.rule.code, it.location.start_line, it.location.start_col as usize))
            .collect();
        if found != [(code, 2, members.find('»').unwrap() + 1)]
            || compilation.has_errors() == compilation.behaviours[0].output.is_some()
        {
            wrong.push(format!(
                "{members}: {found:?} {:?}",
                compilation.diagnostics.iter().map(|it| &it.message).collect::<Vec<_>>()
            ));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_rule_that_a_member_can_break_has_a_case() {
    let left: Vec<_> = RULES
        .iter()
        .map(|rule| rule.code)
        .filter(|code| CASES.iter().chain(OF_TYPES).all(|case| case.0 != *code))
        .collect();
    assert_eq!(left, ["UDON0022", "UDON0100", "UDON0103", "UDON0104", "UDON0105"]);
}

#[test]
fn faults_of_a_whole_class() {
    let manual = "[UdonBehaviourSyncMode(BehaviourSyncMode.Manual)] class A : UdonSharpBehaviour";
    for (text, code) in [
        ("class A { }", "UDON0100"),
        ("class A : UdonSharpBehavior { } class B : UdonSharpBehaviour { }", "TUKI0102"),
        (
            "class A : Gone { public int n; } class B : UdonSharpBehaviour { A a; bool F() => !a || a.n > 0; }",
            "TUKI0102",
        ),
        ("abstract class A : UdonSharpBehaviour { public abstract void F(); } class B : A { }", "UDON0015"),
        ("class A : UdonSharpBehaviour { public void F() { } } class B : A { public new void F() { } }", "UDON0002"),
        ("class A<T> : UdonSharpBehaviour { [UdonSynced] T item; } class B : A<B> { }", "UDON0017"),
        (&format!("{manual} {{ [UdonSynced(UdonSyncMode.Linear)] float f; }}"), "UDON0103"),
        (&format!("{} {{ [UdonSynced] float f; }}", manual.replace("Manual", "None")), "UDON0017"),
    ] {
        assert_eq!(codes(&compile_text(&format!("{USINGS} {text}"))), [code], "{text}");
    }
}

#[test]
fn editor_scripts_beside_a_behaviour_do_no_harm() {
    let editor = "using UdonSharp; using UnityEditor; class Tool : EditorWindow { void F() { try { } catch { } } }";
    let state = "class State : UnityEngine.StateMachineBehaviour { }";
    let sources = [subject(""), editor.into(), state.into()].map(|text| Source::new("A.cs", text));
    assert_eq!(codes(&compile(&sources, Api::core(), &Options::default())), [""; 0]);
}

#[test]
fn one_run_reports_every_error() {
    let text = subject("int a = \"\"; void F() { G(1 +); missing(); int n; n++; } int H() { } void I() { goto x; }");
    assert_eq!(codes(&compile_text(&text)), ["UDON0008", "UDON0001", "UDON0003", "UDON0013", "UDON0002"]);
}

#[test]
fn a_sorted_set_names_the_type_and_the_externs_that_udon_lacks() {
    let compilation = compile_text(
        "using System.Collections.Generic;\nusing UnityEngine;\nusing Tsukimi;\n\npublic class Ranks : TsukimiBehaviour\n{
    private SortedSet<int> items;\n\n    public override void Interact()\n    {
        items = new SortedSet<int>();\n        items.Add(1);\n        Debug.Log(items.Count);\n    }\n}",
    );
    assert_eq!(codes(&compilation), ["TUKI0102", "TUKI0101", "TUKI0101", "TUKI0101"]);
    let facts = |index: usize| {
        let diagnostic = &compilation.diagnostics[index];
        (diagnostic.location.start_line, diagnostic.location.start_col, diagnostic.witness.as_deref().unwrap())
    };
    assert_eq!(facts(0), (7, 28, "SystemCollectionsGenericSortedSet"));
    assert_eq!(facts(1), (11, 17, "SystemCollectionsGenericSortedSet.__ctor____SystemCollectionsGenericSortedSet"));
}

#[test]
fn a_slip_is_named_with_what_was_meant() {
    let send = "SendCustomNetworkEvent(VRC.Udon.Common.Interfaces.NetworkEventTarget.All, nameof(Hit)";
    for (members, said) in [
        ("[UdonSync] int n;", &["`[UdonSync]` is passed over. Did you mean `[UdonSynced]`?"][..]),
        ("[SerializedField] int n;", &["`[SerializedField]` is passed over. Did you mean `[SerializeField]`?"]),
        ("void update() { }", &["`update` never runs. Did you mean the event `Update`?"]),
        ("void Awake() { }", &["`Awake` never runs, as Udon has no such event. Use `Start`"]),
        ("void Awake() { } void update() { } void Start() { Awake(); update(); }", &[]),
        ("void Start() { Debug.log(1); }", &["`Debug` has no member `log`. Did you mean `Log`?"]),
        ("int F(int[] all) => all.length;", &["`int[]` has no member `length`. Did you mean `Length`?"]),
        (&format!("[NetworkCallable] public void Hit(int by) => {send}, 1);"), &[]),
        (
            &format!("[NetworkCallable] public void Hit(int by) => {send});"),
            &["The number of arguments is 0, and `Hit` takes 1"],
        ),
    ] {
        let diagnostics = compile_text(&subject(members)).diagnostics;
        assert_eq!(Vec::from_iter(diagnostics.iter().map(|it| &*it.message)), said, "{members}");
    }
}
