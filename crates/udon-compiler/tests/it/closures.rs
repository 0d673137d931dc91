//! What patterns, closures and collections cost, and where they stop. udon-test compares their results with .NET's.

use scenewright_udon_api::Api;
use scenewright_udon_machine::{Limits, Machine, Reason, Value};

use crate::harness::{codes, compile_text, programs, subject};

/// What the program logs on `Interact`, and its halt.
fn interact(text: &str) -> (Vec<String>, Option<String>) {
    let compilation = compile_text(text);
    let programs = programs(&compilation);
    let mut machine = Machine::new(Api::core(), &programs, Limits::default());
    let object = machine.add_object("Holder", Value::Null).unwrap();
    let behaviour = machine.add_behaviour(object, 0).unwrap();
    let stop = machine.send(behaviour, "_interact").err().inspect(|stop| assert_eq!(stop.reason, Reason::Halted));
    (machine.trace(10).into_iter().filter(|line| line.starts_with("log")).collect(), stop.map(|stop| stop.message))
}

fn externs(members: &str) -> Vec<String> {
    let compilation = compile_text(&subject(members));
    programs(&compilation);
    compilation.behaviours[0].output.as_ref().unwrap().module.externs.clone()
}

#[test]
fn a_bag_keeps_its_list() {
    let bag = "using System.Collections.Generic; using UnityEngine; using Tsukimi;
        public class Bag : TsukimiBehaviour
        {
            private List<int> items;
            public override void Interact() { items = new List<int>(); items.Add(1); Debug.Log(items.Count); }
        }";
    assert_eq!(interact(bag), (vec!["log: 1".to_owned()], None));
}

#[test]
fn a_halt_names_the_exception_that_dotnet_throws() {
    let (_, halt) = interact(&subject(
        "public override void Interact() => Debug.Log(new System.Collections.Generic.Dictionary<int, int>()[1]);",
    ));
    assert!(halt.as_ref().unwrap().starts_with("KeyNotFoundException"), "{halt:?}");
}

#[test]
fn what_needs_no_object_makes_none() {
    for members in [
        "public int F(int n) { int sum = 0; Add(n); Add(2); return sum; void Add(int more) => sum += more; }",
        "public int F(int[] all) => all?[^1] ?? 0;",
        "public string F(string text, int n) => n switch { < 0 => text[1..], 0 or 1 => null, _ => text };",
    ] {
        let externs = externs(members);
        assert!(!externs.is_empty() && !externs.iter().any(|it| it.starts_with("SystemObjectArray")), "{externs:?}");
    }
    let walk =
        externs("public void F(System.Collections.Generic.List<int> all) { foreach (int n in all) Debug.Log(n); }");
    assert!(!walk.iter().any(|it| it.contains("Array.__ctor") || it.contains("Clone")), "{walk:?}");
}

#[test]
fn lambdas_inside_lambdas_are_not_tried_exponentially_often() {
    let nested =
        |depth, callee: &str| (0..depth).fold("1".to_owned(), |inner, at| format!("{callee}(x{at} => {inner})"));
    let generic = format!("R G<R>(Func<int, R> f) => f(1); public int F() => {};", nested(24, "G"));
    assert_eq!(codes(&compile_text(&subject(&generic))), [""; 0]);
    // Here each of the 2^40 choices of overloads has its own types.
    let overloads = "int G(Func<int, int> f) => 1; int G(Func<long, int> f) => 2;";
    let overloaded = format!("{overloads} int F() => {};", nested(40, "G"));
    assert!(codes(&compile_text(&subject(&overloaded))).contains(&"UDON0021"));
}

#[test]
fn limits_and_what_is_left_out_have_diagnostics() {
    let many = "a = () => { }; ".repeat(1001);
    for (members, code) in [
        (&*format!("void F(Action a) {{ {many} }}"), "UDON0021"),
        ("int[,,,,,,,,] grid;", "UDON0002"),
        ("event Action Rang { add { } }", "UDON0001"),
        ("event Action Rang { add { } remove { } } void F() => Rang();", "UDON0006"),
        ("void F<T>() { void G<U>() { } }", "UDON0002"),
        ("public void F() { G<int>(); void G<T>() => G<T[]>(); }", "UDON0021"),
        ("Action F() => async () => { };", "UDON0002"),
        ("public bool F(object o) => o is Action;", "UDON0002"),
        ("[UdonSynced] int? score;", "UDON0017"),
        ("[UdonSynced] System.Collections.Generic.List<int> scores;", "UDON0017"),
        ("[NetworkCallable] public void F(Action a) { }", "UDON0018"),
        ("public int[,] grid;", "UDON0110"),
    ] {
        assert_eq!(codes(&compile_text(&subject(members))), [code], "{members:.80}");
    }
}
