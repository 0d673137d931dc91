//! What makes programs smaller. `run` also holds each to what `-O0` does.

use scenewright_udon_api::Api;
use scenewright_udon_asm::{Instruction, Program, Value, parse, print, verify};

use super::{both, run};
use crate::harness::subject;

fn optimised(members: &str) -> Program {
    let [_, mut programs] = both(&subject(&format!("public object result; public Subject self; {members}")));
    let program = programs.remove(0);
    assert_eq!(verify(&parse(&print(&program)).unwrap(), Api::core()), [], "without its values");
    program
}

fn copies(members: &str) -> usize {
    optimised(members).code.iter().filter(|it| **it == Instruction::Copy).count()
}

fn externs(members: &str) -> Vec<String> {
    let program = optimised(members);
    let slots =
        program.code.iter().filter_map(|it| if let Instruction::Extern(slot) = it { Some(*slot) } else { None });
    slots.map(|slot| program.signature(slot).unwrap().split("__").nth(1).unwrap().to_owned()).collect()
}

/// Too large to inline.
const SHOW: &str =
    "void Show(int x, int y) { Debug.Log(x); Debug.Log(y); Debug.Log(x - y); Debug.Log(x * y); result = x / y; }";

#[test]
fn callers_share_the_copies_of_their_arguments() {
    let members = format!("public int a = 8, b = 2; {SHOW} public void Go() {{ Show(a, b); Show(b, a); Show(9, 3); }}");
    assert_eq!(run(&members, &[]).0.result, "3");
    assert_eq!(copies(&members), 3, "two parameters and a return address");
}

#[test]
fn shared_copies_keep_their_order() {
    let members = "public bool c; public int a = 1, b = 2, d = 3;
        public void Go() { if (c) { a = d; b = a; } else { a = b; b = d; } result = a * 10 + b; }";
    assert_eq!(run(members, &[]).0.result, "23");
    assert_eq!(run(members, &[("c", Value::Boolean(true))]).0.result, "33");
    assert_eq!(copies(members), 2);
}

#[test]
fn methods_share_one_return() {
    let members = "int Down(int n) { if (n == 0) return 1; return Up(n - 1); } int Up(int n) { if (n == 0) return 2; return Down(n - 1); }
        public void Go() { result = Down(5); }";
    assert_eq!(run(members, &[]).0.result, "2");
    assert_eq!(optimised(members).code.iter().filter(|it| matches!(it, Instruction::JumpIndirect(_))).count(), 1);
}

#[test]
fn a_last_call_ends_its_event_and_is_still_named_by_a_halt() {
    let members = format!(
        "{SHOW}\npublic void Other() {{ Show(1, 1); Show(2, 1); }}\npublic void Go() {{ Show(3, 1);\nShow(3, 0); }}"
    );
    assert_eq!(run(&members, &[]).0.halt, ["Subject.Show:2", "Subject.Go:5"]);
    let program = optimised(&members);
    assert_eq!(program.code.iter().filter(|it| matches!(it, Instruction::Jump(_))).count(), 4);
}

#[test]
fn formats_merge_unless_a_brace_could_change_its_meaning() {
    let with = |inner: &str| {
        format!(
            "public int a = 4; string Tag(object text) => string.Format(\"{{0}} {{1}}\", \"[x]\", text); public void Go() {{ result = Tag({inner}); }}"
        )
    };
    for (inner, formats) in
        [("\"plain\"", 0), ("$\"{a} and {a}\"", 1), ("\"{0}\"", 1), ("$\"{{{a}}}\"", 2), ("$\"{a:D3}\"", 2)]
    {
        assert!(run(&with(inner), &[]).0.result.contains("[x] "), "{inner}");
        assert_eq!(externs(&with(inner)).len(), formats, "{inner}");
    }
    assert_eq!(run(&with("\nstring.Format(\"{1}\", a)"), &[]).0.halt, ["Subject.Go:3"]);
}

#[test]
fn tests_for_null_and_zero_take_one_operand() {
    let members = "public GameObject other; public int a = -1; public void Go() { result = 0; if (other != null) result = 1; if (a != 0) result = 2; }";
    assert_eq!(externs(members), ["op_Implicit", "ToBoolean"]);
    assert_eq!(run(members, &[]).0.result, "2");
    assert_eq!(run(members, &[("a", Value::Null)]).0.result, "0");
    for field in ["a", "other"] {
        assert_eq!(run(members, &[(field, Value::String("text".into()))]).0.halt, ["Subject.Go:2"]);
    }
}

#[test]
fn an_early_return_needs_no_jump_of_its_own() {
    let members = "public int a; public void Go() { if (a < 3) return; Debug.Log(a); }";
    assert_eq!(externs(members), ["op_GreaterThanOrEqual", "Log"]);
}

#[test]
fn an_empty_container_is_stored_with_the_program() {
    let members =
        "VRC.SDK3.Data.DataList list = new VRC.SDK3.Data.DataList(); VRC.SDK3.Data.DataDictionary table = new();
        public void Go() { list.Add(1); table[\"a\"] = 2; result = list.Count + table.Count; }";
    assert_eq!(run(members, &[]).0.result, "2");
    assert_eq!(optimised(members).entries().count(), 1);
}

#[test]
fn a_container_is_read_again_only_after_a_change() {
    let with = |between: &str| {
        format!(
            "VRC.SDK3.Data.DataList list = new(), same; public void Go() {{ self.same = list; int before = list.Count; {between} result = before + list.Count; }}"
        )
    };
    assert_eq!(externs(&with("")).iter().filter(|name| *name == "get_Count").count(), 1);
    assert_eq!(run(&with("same.Add(1);"), &[]).0.result, "1");
}

#[test]
fn a_loop_makes_its_own_test_for_emptiness() {
    let with = |first: &str| {
        format!(
            "public int[] data = {{ }}; public void Go() {{ int last = 5; if (data.Length > 0) {{ {first} foreach (int each in data) {{ self.result = each; last = each; }} }} result = last; }}"
        )
    };
    for (first, is_tested) in [("", false), ("last = 7;", true)] {
        assert_eq!(run(&with(first), &[]).0.result, "5");
        assert_eq!(externs(&with(first)).contains(&"ToBoolean".to_owned()), is_tested, "{first}");
    }
}

#[test]
fn both_ways_of_a_branch_share_their_first_pushes() {
    let members = "public bool c; public int a = 6; public void Go() { if (c) result = a / 2; else result = a / 3; }";
    assert_eq!(run(members, &[]).0.result, "2");
    let program = optimised(members);
    assert_eq!(program.code.iter().filter(|it| **it == Instruction::Push(program.slot("a").unwrap())).count(), 1);
}

#[test]
fn the_last_event_runs_off_the_end() {
    let program = optimised("public void Go() { Debug.Log(1); }");
    assert!(matches!(program.code[..], [Instruction::Push(_), Instruction::Extern(_)]));
}

#[test]
fn an_argument_waits_for_the_guard_and_an_unused_one_is_not_passed() {
    for unused in ["", ", int unused = 0"] {
        let members = format!(
            "int depth, sum; public void Go() {{ Work(++depth, \"ab\"); Work(10 * depth, \"c\"); depth--; result = sum; }}
            void Work(int n, string text{unused}) {{ Debug.Log(n); Debug.Log(text); Debug.Log(sum);
                if (depth < 3) self.SendCustomEvent(\"Go\"); sum = sum * 3 + n + text.Length; }}"
        );
        assert_eq!(run(&members, &[]).0.halt, [""; 0]);
        assert!(optimised(&members).heap.iter().any(|symbol| symbol.name.starts_with("__gintnl_busy_")));
    }
    let with = |more: &str| {
        format!("{} public void Go() {{ Show(1, 2); Show(3, 4); Show(5, 6); }}", SHOW.replace("int y", more))
    };
    assert_eq!(optimised(&with("int y, int unused = 7")).code.len(), optimised(&with("int y")).code.len());
}

#[test]
fn a_last_index_is_compared_without_a_subtraction() {
    for test in ["data.Length - 1 >= a", "a <= data.Length - 1", "data.Length - 1 < a", "a > data.Length - 1"] {
        let members = format!("public int a; public int[] data = {{ 1, 2 }}; public void Go() {{ result = {test}; }}");
        assert_eq!(externs(&members).len(), 2, "{test}");
        let results = [1, 2].map(|a| run(&members, &[("a", Value::Int32(a))]).0.result);
        assert_ne!(results[0], results[1], "{test}");
    }
}

#[test]
fn a_constant_that_every_call_gives_is_not_passed() {
    let with = |show: &str| format!("{show} public void Go() {{ Show(2, 2); Show(4, 2); Show(6, 2); }}");
    assert_eq!((run(&with(SHOW), &[]).0.result, copies(&with(SHOW))), ("3".to_owned(), 2));
    let changing = SHOW.replace("result =", "while (y < x) y++; result =");
    assert_eq!(run(&with(&changing), &[]).0.result, "1");
}
