//! What each pass spares, in externs that run.

use super::{both, run};
use crate::harness::subject;

/// `a` is 7, `b` is 3, and `data` holds 1 to 20.
#[track_caller]
fn spends(members: &str, result: &str, most_externs: u64) {
    let data = Vec::from_iter((1..=20).map(|number| number.to_string())).join(",");
    let (seen, costs) = run(&format!("public int a = 7, b = 3; public int[] data = {{ {data} }}; {members}"), &[]);
    assert_eq!((&*seen.result, seen.halt.len()), (result, 0));
    assert!(costs[1].externs <= most_externs && most_externs < costs[0].externs, "{costs:?}");
}

#[test]
fn constants_fold_through_calls_and_branches() {
    let members = "int Weight(int x) { if (x * x == 4) return 5; return 0; }
        public void Go() { int w = Weight(-2); result = w > 3 ? w * 2 : a; }";
    spends(members, "10", 0);
    spends("public void Go() { result = (Vector3.up + new Vector3(1, 2, 3)).y + Color.red.r; }", "4", 3);
}

#[test]
fn what_is_known_is_not_worked_out_again() {
    spends("public void Go() { result = data[a * b - 20] + data[b * a - 20]; }", "4", 4);
    spends("public void Go() { data[1] = a + 1; data[2] = 0; result = data[1]; }", "8", 3);
    spends("public void Go() { if (a < b) return; if (a >= b) result = 1; }", "1", 1);
    spends("public void Go() { result = Time.deltaTime - Time.deltaTime; }", "0", 2);
}

#[test]
fn unused_results_go() {
    spends("public void Go() { int x = a + 1, unused = x * x / 3; result = x; }", "8", 1);
}

#[test]
fn what_does_not_change_leaves_the_loop() {
    let members = "public void Go() { int sum = 0, i = 0; while (i * i < data.Length) sum += data[i++] * (a / b); result = sum; }";
    spends(members, "30", 31);
}

#[test]
fn loops_are_unrolled() {
    spends("public void Go() { int sum = 0; for (int i = 0; i < 4; i++) sum += data[i]; result = sum; }", "10", 7);
    spends("public void Go() { int sum = 0; foreach (int each in data) sum += each; result = sum; }", "210", 69);
}

#[test]
fn arrays_are_filled_shifted_and_searched_at_once() {
    spends("public void Go() { for (int i = 0; i < data.Length; i++) data[i] = 0; result = data[19]; }", "0", 8);
    spends("public void Go() { for (int i = 0; i < data.Length; i++) data[i] = a; result = data[19]; }", "7", 36);
    spends(
        "public void Go() { for (int i = data.Length - 1; i > 0; i--) data[i] = data[i - 1]; result = data[19]; }",
        "19",
        12,
    );
    spends("public void Go() { int i = 0; while (i < data.Length && data[i] != 18) i++; result = i; }", "17", 15);
}

#[test]
fn a_long_switch_jumps_through_a_table() {
    let cases = |label: fn(i32) -> String| {
        String::from_iter((1..9).map(|at| format!("case {}: result = {at}; break;", label(at))))
    };
    spends(&format!("public void Go() {{ switch (a) {{ {} }} }}", cases(|at| at.to_string())), "7", 2);
    spends(&format!("public void Go() {{ switch (a * 999) {{ {} }} }}", cases(|at| (at * 999).to_string())), "7", 4);
    spends(&format!("public void Go() {{ switch (\"k\" + a) {{ {} }} }}", cases(|at| format!("\"k{at}\""))), "7", 4);
}

#[test]
fn a_known_outcome_skips_its_test() {
    let members =
        "int Sign() { if (a < 0) return -1; return a; } public void Go() { a = -a; result = Sign() < 0 ? 1 : 2; }";
    spends(members, "1", 2);
}

#[test]
fn cheaper_externs_are_chosen() {
    spends("public string s = \"x\"; public void Go() { result = s + \"-\" + s + \"!\"; }", "x-x!", 1);
    spends("public float f = -2.7f; public void Go() { result = (int)f; }", "-2", 2);
    spends("public void Go() { int x = a * a; if (x < 0) x = 0; if (x > 9) x = 9; result = x; }", "9", 2);
    let members = "public string s = \"a1b2\";
        public void Go() { int n = 0; for (int i = 0; i < s.Length; i++) if (s[i] < 'a') n++; result = n; }";
    spends(members, "2", 20);
}

#[test]
fn an_array_that_stays_in_its_method_is_never_made() {
    let members = "object[] Pair(int x, int y) => new object[] { x, y };
        public void Go() { object[] p = Pair(a, b); if (a > b) p = Pair((int)p[1], (int)p[0]); result = (int)p[0] - (int)p[1]; }";
    spends(members, "-4", 2);
}

#[test]
fn temporaries_share_slots() {
    let methods = String::from_iter((0..20).map(|at| format!("public void M{at}() {{ a = (a * b + a) * (b - a); }}")));
    let [plain, optimised] = both(&subject(&format!("public int a, b; {methods}"))).map(|it| it[0].heap.len());
    assert_eq!((plain, optimised), (67, 9));
}

#[test]
fn the_lamp_is_small() {
    let [_, optimised] = both(&subject(
        "[SerializeField] private Light target; [UdonSynced] private bool on;
        public override void Interact() { on = !on; target.enabled = on; RequestSerialization(); }",
    ));
    let externs = optimised[0].code.iter().filter(|it| it.mnemonic() == "EXTERN").count();
    assert_eq!((optimised[0].code.len(), externs, optimised[0].heap.len()), (8, 3, 8));
}
