//! What no pass may change. `run` also holds each program to what `-O0` does.

use scenewright_udon_asm::Value;

use super::run;

#[track_caller]
fn halts(members: &str, fields: &[(&str, Value)], result: &str, calls: &[&str]) {
    let seen = run(members, fields).0;
    assert_eq!((&*seen.result, Vec::from_iter(seen.halt.iter().map(String::as_str))), (result, calls.to_vec()));
}

fn result(members: &str) -> String {
    run(members, &[]).0.result
}

#[test]
fn an_unused_result_still_halts() {
    let members = "public int a; public int[] data;";
    for unused in
        ["7 / a", "data.Length", "data[0]", "new int[a - 1]", "Mathf.Abs(int.MinValue + a)", "int.MinValue / (a - 1)"]
    {
        halts(
            &format!("{members} public void Go() {{ result = 1; var x = {unused}; result = 2; }}"),
            &[],
            "1",
            &["Subject.Go:2"],
        );
    }
}

#[test]
fn a_field_of_the_wrong_type_halts_where_it_is_first_read_and_nowhere_else() {
    let wrong = [("a", Value::String("text".into()))];
    for read in [
        "int x = a * 0;",
        "int x = a + 0;",
        "int x = a - a;",
        "if (a > 1) { }",
        "switch (a) { case 1: case 2: case 3: case 4: break; }",
    ] {
        halts(
            &format!("public int a; public void Go() {{ result = 1; {read} result = 2; }}"),
            &wrong,
            "1",
            &["Subject.Go:2"],
        );
    }
    let repeat = |times| {
        format!(
            "public int a, n = {times}; public void Go() {{ for (int i = 0; i < n; i++) {{ result = i;\nresult = a * a; }} }}"
        )
    };
    halts(&repeat(0), &wrong, "null", &[]);
    halts(&repeat(9), &wrong, "0", &["Subject.Go:3"]);
    halts("public bool a; public void Go() { result = 1; if (a) { } result = 2; }", &wrong, "1", &["Subject.Go:2"]);
}

#[test]
fn a_null_in_a_number_becomes_zero_only_by_arithmetic() {
    halts("public int a; public void Go() { if (a < 1) result = a + 0; }", &[("a", Value::Null)], "0", &[]);
    halts(
        "public int a; int[] d = { 1 }; public void Go() { d[0] = a; result = d[0]; }",
        &[("a", Value::Null)],
        "0",
        &[],
    );
}

#[test]
fn a_halt_in_inlined_code_names_every_call() {
    let members =
        "public int a; public void Go() { result = Outer(); }\nint Outer() => Inner() + 1;\nint Inner() => 1 / a;";
    halts(members, &[], "null", &["Subject.Inner:4", "Subject.Outer:3", "Subject.Go:2"]);
}

#[test]
fn a_loop_that_runs_off_its_array_does_all_that_comes_before() {
    let members = "public int n = 30; public void Go() {
        int[] data = new int[20]; result = data; self.data = data; for (int i = 0; i < n; i++) data[i] = 5; }
        public int[] data;";
    assert_eq!(run(members, &[]).0.halt, ["Subject.Go:3"]);
}

#[test]
fn a_field_is_read_again_after_anything_that_can_write_it() {
    for change in
        ["self.a = 5;", "self.SetProgramVariable(\"a\", 5);", "SendCustomEvent(\"Set\");", "Set();", "Deep(3);"]
    {
        let members = format!(
            "int a; public void Set() {{ a = 5; }} void Deep(int n) {{ if (n > 0) Deep(n - 1); else a = 5; }}
            public void Go() {{ a = 2; int before = a * a; {change} result = before + a * a; }}"
        );
        assert_eq!(result(&members), "29", "{change}");
    }
    assert_eq!(result("public int a; public void Go() { int before = self.a; a = 4; result = before + self.a; }"), "4");
}

#[test]
fn methods_that_are_entered_again_keep_their_variables() {
    let method = |own: u8, next: u8| {
        format!(
            "public void M{own}() {{ int a = ++depth * {own} + 1; string b = \"b\" + a; Vector3 c = Vector3.one * a;
            for (int i = 0; i < 2 && depth < 6; i++) self.SendCustomEvent(\"M{next}\"); depth--; sum = sum * 3 + a + b.Length + (int)c.y; }}"
        )
    };
    let members =
        format!("int depth, sum; public void Go() {{ M1(); M1(); result = sum; }} {} {}", method(1, 2), method(2, 1));
    let (seen, costs) = run(&members, &[]);
    // The optimised program saves by name, which takes more externs.
    assert!(seen.halt.is_empty() && costs[1].externs > 2 * costs[0].externs, "{costs:?}");
}

#[test]
fn arrays_may_be_one_and_the_same() {
    let members = "public int[] a = { 1, 2, 3, 4, 5, 6 }, b; public int n = 5, zero;";
    assert_eq!(
        result(&format!("{members} public void Go() {{ self.b = a; int x = a[0]; b[zero] = 9; result = x + a[0]; }}")),
        "10"
    );
    let smear = "public void Go() { self.b = a; for (int i = 0; i < n; i++) b[i + 1] = a[i]; result = a[5]; }";
    assert_eq!(result(&format!("{members} {smear}")), "1");
}

#[test]
fn a_struct_that_changes_leaves_its_copies_alone() {
    let members = "public void Go() { Vector3 a = Vector3.one, b = a; b.x = 5; Vector3 c = Vector3.one; c.Set(2, 2, 2);
        result = a.x + b.x + c.x + Vector3.one.x; }";
    assert_eq!(result(members), "9");
}

#[test]
fn real_numbers_keep_their_oddities() {
    let members = "public float z; public void Go() { float minus = -z, nan = z / z; string text = \"\";
        if (1 / (minus + 0) > 0) text += \"a\"; if (1 / (minus * 1) < 0) text += \"b\"; if (nan != nan) text += \"c\";
        if (!(nan < 1)) if (!(nan >= 1)) text += \"d\"; if (!(nan * 0 == 0)) text += \"e\"; result = text; }";
    assert_eq!(result(members), "abcde");
}

#[test]
fn sums_are_regrouped_only_with_sums() {
    let members = "public int a = 3, n = 4; public void Go() { int sum = a * 2; for (int i = 0; i < n; i++) sum ^= -i - a; result = sum; }";
    assert_eq!(result(members), "6");
}

#[test]
fn no_call_is_left_where_nothing_reaches() {
    let table = "public int a = 6; int Down(int n) => n > 0 ? Down(n - 1) + 1 : 0;
        int Lost(int n) => n > 0 ? Lost(n - 1) + Down(n) : 0;
        public int Pick() { int x; switch (a & 3) { case 0: x = 4; break; case 1: x = 5; break; case 2: x = Down(a); break;
            case 3: x = 7; break; default: x = Lost(a); break; } return x == 0 ? Pick() : x; }
        public void Go() { result = Pick(); }";
    assert_eq!(result(table), "6");
    let locals = String::from_iter((0..9).map(|at| format!("int v{at} = a + {at};")));
    let sum = String::from_iter((0..9).map(|at| format!("a += v{at};")));
    let endless = format!(
        "public int a; public void Spin() {{ {locals} while (true) {{ SendCustomEvent(\"Go\"); {sum} }} }}
        public void Go() {{ if (a > 0) Spin(); result = 1; }}"
    );
    assert_eq!(result(&endless), "1");
}

#[test]
fn counters_near_the_ends_of_int_do_not_wrap() {
    for (head, passes) in [
        ("for (int i = 0; i < low; i++)", "0"),
        ("for (int i = int.MinValue; i < low; i++)", "1"),
        ("for (int i = int.MinValue; i <= low; i++)", "2"),
        ("for (int i = int.MaxValue - 6; i < high; i++)", "6"),
        ("for (int i = high; i > int.MaxValue - 2; i--)", "2"),
    ] {
        let fields = "public int low = int.MinValue + 1, high = int.MaxValue;";
        assert_eq!(
            result(&format!("{fields} public void Go() {{ int n = 0; {head} n++; result = n; }}")),
            passes,
            "{head}"
        );
    }
}

#[test]
fn what_differs_at_each_call_is_called_each_time() {
    assert_eq!(result("public void Go() { result = UnityEngine.Random.value == UnityEngine.Random.value; }"), "False");
    assert_eq!(result("public void Go() { int[] a = new int[1], b = new int[1]; a[0] = 1; result = b[0]; }"), "0");
    let moved = "public void Go() { float x = transform.position.x; transform.Translate(2, 0, 0); result = transform.position.x - x; }";
    assert_eq!(result(moved), "2");
    let later = "[UdonTest] public void Go() { int at = Time.frameCount; TestWorld.AdvanceFrames(3); result = Time.frameCount - at; }";
    assert_eq!(result(later), "3");
}

#[test]
fn a_method_past_the_limits_of_the_passes_is_still_right() {
    let locals = String::from_iter((0..1100).map(|at| format!("int v{at} = a + {at}; if (v{at} == 9) a++;")));
    let sum = String::from_iter((0..1100).map(|at| format!("sum += v{at};")));
    assert_eq!(result(&format!("int a; public void Go() {{ {locals} int sum = 0; {sum} result = sum; }}")), "605540");
}
