//! Calls, re-entry and the layout of programs.

mod random_calls;

use scenewright_udon_api::Api;
use scenewright_udon_asm::{Instruction, Program, Value, parse, print, read_heap, write_heap};
use scenewright_udon_compiler::{Options, Source, compile};
use scenewright_udon_machine::{self as machine, Limits, Machine};

fn program(members: &str) -> Program {
    let text = format!("using UdonSharp; using UnityEngine; public class Subject : UdonSharpBehaviour {{{members}\n}}");
    let options = Options { source_map: true, ..Options::default() };
    let mut compilation = compile(&[Source::new("Subject.cs", &text)], Api::core(), &options);
    assert!(!compilation.has_errors(), "{:?}\n{text}", compilation.diagnostics);
    compilation.behaviours.remove(0).output.unwrap().program
}

/// Sends the events to a behaviour whose field `self` is itself. Gives its `result`, and the externs that ran.
fn run(program: &Program, events: &[&str]) -> (String, u64) {
    let programs = [program];
    let mut machine = Machine::new(Api::core(), &programs, Limits::default());
    let object = machine.add_object("Holder", machine::Value::Null).unwrap();
    let behaviour = machine.add_behaviour(object, 0).unwrap();
    machine.set(behaviour, "self", behaviour);
    for event in events {
        assert!(machine.send(behaviour, event).unwrap(), "{event}");
    }
    let result = machine.get(behaviour, "result").unwrap();
    (machine.show(result).unwrap(), machine.cost().externs)
}

fn result(members: &str) -> String {
    run(&program(&format!("public Subject self; public int result; {members}")), &["Go"]).0
}

#[test]
fn each_call_of_a_recursive_method_has_its_own_variables() {
    assert_eq!(
        result("public void Go() { result = Fib(15); } int Fib(int n) => n < 2 ? n : Fib(n - 1) + Fib(n - 2);"),
        "610"
    );
    let deep = "public void Go() { result = Sum(20000) + Sum(3); } int Sum(int n) => n == 0 ? 0 : Sum(n - 1) + n;";
    assert_eq!(result(deep), "200010006");
    let walk = "public void Go() { result = (int)Walk(3, Vector3.one).y; }
        Vector3 Walk(int n, Vector3 at) { at.y += n; if (n > 0) Walk(n - 1, at); at.y *= 2; return at; }";
    assert_eq!(result(walk), "8");
}

#[test]
fn a_variable_is_kept_however_far_its_use_lies_from_the_call() {
    let filler = "if (result < 0) result = 0;".repeat(200);
    let members = format!(
        "public void Go() {{ result = Sum(4); }}
        int Sum(int n) {{ int own = n; if (n == 0) return 0; int rest = Sum(n - 1); {filler} return own + rest; }}"
    );
    assert_eq!(result(&members), "10");
}

#[test]
fn a_method_can_pass_itself_its_parameters_in_another_order() {
    for receiver in ["", "self."] {
        let members = format!(
            "public void Go() {{ result = Turn(2, 1, 2, 3); }}
            public int Turn(int n, int a, int b, int c) => n == 0 ? a * 100 + b * 10 + c : {receiver}Turn(n - 1, c, a, b);"
        );
        assert_eq!(result(&members), "231", "{receiver}");
    }
}

#[test]
fn an_event_that_comes_back_leaves_the_loop_that_sent_it_alone() {
    let members = "int depth;
        public void Go() { if (++depth < 3) Notify(); result++; depth--; }
        void Notify() { for (int i = 0; i < 3; i++) self.SendCustomEvent(\"Go\"); }";
    assert_eq!(result(members), "13");
}

#[test]
fn nothing_is_saved_unless_a_method_is_entered_again() {
    let members = "public Subject self; public int result;
        public void Go() { int kept = result + 7; self.SendCustomEvent(\"Other\"); result = kept; }
        public void Other() { }";
    let program = program(members);
    assert!(program.heap.iter().any(|symbol| symbol.name.starts_with("__gintnl_busy_")));
    assert_eq!(run(&program, &["Go", "Go"]), ("14".to_owned(), 4));
}

#[test]
fn initialisers_run_once_before_whichever_event_is_first() {
    let program = program(
        "int result = Sum(4); public void Go() { result++; }
        static int Sum(int n) { int sum = 0; while (n > 0) sum += n--; return sum; }",
    );
    assert_eq!(run(&program, &["_onEnable"]).0, "10");
    assert_eq!(run(&program, &["Go", "_onEnable", "Go"]).0, "12");
}

#[test]
fn a_made_up_name_never_takes_a_fields() {
    let members = "int __const_SystemInt32_0 = 5, __intnl_SystemInt32_0 = 6, __lcl_x_SystemInt32_0 = 7;
        public void Go() { int x = result + 1; result = (x + 1) * __const_SystemInt32_0 + __intnl_SystemInt32_0 + __lcl_x_SystemInt32_0; }";
    assert_eq!(result(members), "23");
}

#[test]
fn a_caller_that_knows_only_udonsharps_names_can_call_it() {
    let program = program("public int Add(int a, int b) => a + b; public int Twice(int a) => Add(a, a);");
    let programs = [&program];
    let mut machine = Machine::new(Api::core(), &programs, Limits::default());
    let object = machine.add_object("Holder", machine::Value::Null).unwrap();
    let behaviour = machine.add_behaviour(object, 0).unwrap();
    for (name, value) in [("__0_a__param", 2), ("__0_b__param", 3), ("__1_a__param", 21)] {
        assert!(machine.set(behaviour, name, machine::Value::I32(value)), "{name}");
    }
    for (entry, wanted) in [("__0_Add", 5), ("__0_Twice", 42)] {
        assert!(machine.send(behaviour, entry).unwrap());
        assert_eq!(machine.get(behaviour, &format!("__0_{entry}__ret")), Some(machine::Value::I32(wanted)));
    }
    assert_eq!(program.heap[program.slot("__refl_typename").unwrap() as usize].value, Value::String("Subject".into()));
}

#[test]
fn the_text_and_the_heap_file_make_the_same_program() {
    let program = program(
        "long result; public void Go() { result = Power(40); } long Power(int n) => n == 0 ? 1 : Power(n - 1) * 2 + n - n;",
    );
    let mut parsed = parse(&print(&program)).unwrap();
    read_heap(&mut parsed, &write_heap(&program)).unwrap();
    assert_eq!((run(&parsed, &["Go"]).0, parsed.heap.len()), ("1099511627776".to_owned(), program.heap.len()));
}

#[test]
fn each_extern_maps_to_the_start_of_its_expression() {
    let program = program("\npublic void Go() {\n  Debug.Log(Half(four));\n}\nint Half(int n) => n / 2; int four = 4;");
    let map = program.source_map.as_ref().unwrap();
    let externs = program.instructions().filter(|(_, instruction)| matches!(instruction, Instruction::Extern(_)));
    let places = externs.map(|(address, _)| map.position(address).unwrap());
    let places: Vec<_> = places.map(|it| (map.methods[it.method as usize].as_str(), it.line, it.column)).collect();
    assert_eq!(places, [("Subject.Half", 5, 20), ("Subject.Go", 3, 3)]);
    assert_eq!(map.files, ["Subject.cs"]);
}
