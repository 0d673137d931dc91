//! A line of a fixture ends with `// KIND` where a risk is due. Every other line must have none.

use crate::inspect;

#[track_caller]
fn check(members: &str) -> Vec<String> {
    let text = format!(
        "using UdonSharp; using UnityEngine; using VRC.SDKBase; public class Subject : UdonSharpBehaviour {{{members}\n}}"
    );
    let files = [("Subject.cs", text.as_str())];
    let report = inspect(&files, false);
    let shown = report.text(&crate::sources(&files), false);
    let facts = report.facts.as_ref().unwrap_or_else(|| panic!("{shown}"));
    let risks = || facts.null_deref_risks.iter().chain(&facts.runtime_risk);
    let mut found: Vec<_> = risks().map(|risk| (risk.location.start_line, risk.kind.name())).collect();
    found.sort_unstable();
    let wanted: Vec<_> =
        (1..).zip(text.lines()).filter_map(|(at, line)| Some((at, line.split_once("// ")?.1))).collect();
    assert_eq!(found, wanted, "{shown}");
    risks().map(|risk| risk.message.clone()).collect()
}

#[test]
fn a_lookup_is_followed_through_locals_and_branches() {
    let messages = check(
        r#"
        public bool flag;
        public void Chained() { GetComponent<Light>().enabled = true; } // nullableCallDeref
        public void Copied() {
            var first = GetComponent<Light>();
            var second = first;
            second.enabled = true; // nullableCallDeref
            first.intensity = 1;
        }
        public void OneWay() {
            Transform place = transform;
            if (flag) place = transform.Find("Arm");
            place.position = Vector3.zero; // nullableCallDeref
        }
        public void NextTurn() {
            Transform place = transform;
            for (int i = 0; i < 3; i++) {
                place.position = Vector3.zero; // nullableCallDeref
                place = transform.Find("Arm");
            }
        }
        public void Chosen() { (flag ? gameObject : GameObject.Find("Door")).SetActive(true); } // nullableCallDeref
        public void OnlyLogged() {
            var lamp = GetComponent<Light>();
            if (lamp == null) Debug.Log("none");
            lamp.enabled = true; // nullableCallDeref
        }
        public void WrongOne() {
            var lamp = GetComponent<Light>();
            var body = GetComponent<Rigidbody>();
            if (lamp != null) body.mass = 1; // nullableCallDeref
        }
        public void Replaced() { var place = transform.Find("Arm"); place = transform; place.position = Vector3.zero; }"#,
    );
    assert!(messages[1].starts_with("`GetComponent<Light>()` (line 5) can give null."), "{}", messages[1]);
}

#[test]
fn every_way_of_testing_settles_it() {
    check(
        r#"
        public Light lamp, spare;
        public bool flag;
        public void A() { if (lamp != null) lamp.enabled = true; }
        public void B() { if (null == lamp) return; lamp.enabled = true; }
        public void C() { if (lamp) lamp.enabled = true; }
        public void D() { if (!lamp || !spare) return; lamp.enabled = spare.enabled; }
        public void E() { if (Utilities.IsValid(lamp) && lamp.enabled) lamp.intensity = 0; }
        public void F() { bool missing = lamp == null; if (!missing) lamp.enabled = true; }
        public void G() { bool both = lamp != null && spare != null; if (both) lamp.enabled = spare.enabled; }
        public void H() { var copy = lamp; if (copy != null) lamp.enabled = true; }
        public void I() { flag = lamp != null ? lamp.enabled : false; }
        public void J() { (transform.Find("Arm") ?? transform).position = Vector3.zero; }
        public void K() { if (transform.parent != null) transform.parent.position = Vector3.zero; }
        public void L() { for (var up = transform.parent; up != null; up = up.parent) up.position = Vector3.zero; }
        public void M() { if (Utilities.IsValid(lamp) == false) return; lamp.enabled = true; }
        public void N() { if (IsReady()) lamp.enabled = true; }
        public void O() { if (spare != null) Dim(); }
        public void P() { if (lamp == null && flag) return; lamp.enabled = true; } // unassignedFieldDeref
        public void Q() { if (lamp != null || lamp.enabled) flag = true; } // unassignedFieldDeref
        bool IsReady() => lamp != null;
        void Dim() { spare.intensity = 0; }"#,
    );
}

#[test]
fn fields_are_judged_by_who_can_set_them() {
    let messages = check(
        r#"
        public Light shown;
        public string title;
        public int[] numbers;
        [System.NonSerialized] public Light given;
        Light forgotten, found, tested;
        Transform own;
        void Start() {
            own = transform;
            found = GetComponent<Light>();
            tested = GetComponent<Light>();
            if (tested == null) enabled = false;
        }
        public void A() { shown.enabled = true; shown.intensity = 1; } // unassignedFieldDeref
        public void B() { forgotten.enabled = true; } // unassignedFieldDeref
        public void C() { found.enabled = true; } // nullableCallDeref
        public void D() { given.enabled = tested.enabled; own.position = Vector3.one * (title.Length + numbers.Length); }"#,
    );
    assert!(messages[1].contains("is not shown in the Unity Inspector"), "{}", messages[1]);
    assert!(
        messages[2].starts_with("The field 'found' is set from `GetComponent<Light>()` (line 10)"),
        "{}",
        messages[2]
    );
}

#[test]
fn null_crosses_calls() {
    let messages = check(
        r#"
        public Subject other;
        Light Pick(int index) { if (index < 0) return null; return GetComponent<Light>(); }
        void Switch(Light lamp) { lamp.enabled = true; }
        void Careful(Light lamp) { if (lamp != null) Switch(lamp); }
        public void A() { Switch(Pick(1)); } // nullableCallDeref
        public void B() { Careful(Pick(1)); Careful(null); }
        public void C() { Pick(2).enabled = true; } // nullableCallDeref
        public void D() { other.A(); } // unassignedFieldDeref
        public void E() { GetComponent<Subject>().A(); } // nullableCallDeref
        public void F(Light lamp) { if (lamp == null) Debug.Log("none"); lamp.enabled = true; } // nullValueDeref
        public void G(Light[] lamps) {
            Light best = null;
            foreach (var lamp in lamps) if (lamp.enabled) best = lamp;
            best.intensity = 1; // nullValueDeref
        }"#,
    );
    assert!(messages[0].contains("its use in 'Switch' halts"), "{}", messages[0]);
}

#[test]
fn divisors_that_can_be_zero() {
    check(
        r#"
        public int[] items;
        public int A(int x) { return x % items.Length; } // divideByZero
        public int B(int x) { return items.Length == 0 ? 0 : x % items.Length; }
        public int C(int x) { for (int i = 0; i < items.Length; i++) x = (x + i) % items.Length; return x; }
        public int D() {
            int sum = 0, count = 0;
            foreach (int item in items) if (item > 0) { sum += item; count++; }
            return sum / count; // divideByZero
        }
        public int E(bool b) { int d = 0; if (b) d = 2; return d > 0 ? 8 / d : 0; }
        public int F(bool b) { int d = 0; if (b) d = 2; return d >= 0 ? 8 / d : 0; } // divideByZero
        public long G(long x) { return x % items.Length; } // divideByZero
        public float H(float x) { return x / items.Length; }
        public int I(int x, int y) { return x / y; }
        int seen;
        void See() { seen++; }
        public int J() { seen = 0; See(); return 8 / seen; }"#,
    );
}

#[test]
fn indexes_that_can_be_out_of_range() {
    check(
        r#"
        public int[] items;
        int[] three = new int[3];
        public void A() { for (int i = 0; i <= items.Length; i++) items[i] = 0; } // indexOutOfRange
        public void B() { for (int i = 0; i < items.Length; i++) items[i] = 0; }
        public void C() { for (int i = 1; i <= items.Length; i++) items[i - 1] = 0; }
        public int D() { return items[items.Length]; } // indexOutOfRange
        public int E() { return three[3]; } // indexOutOfRange
        public int F() { var two = new int[2]; return two[1] + three[2] + two[2]; } // indexOutOfRange
        public string G(string s) { int at = s.IndexOf(':'); return s.Substring(0, at); } // indexOutOfRange
        public string H(string s) { int at = s.IndexOf(':'); return at < 0 ? s : s.Substring(at); }
        public string I(string s) { return s.Substring(s.IndexOf(':') + 1); }
        int Find(int x) { for (int i = 0; i < items.Length; i++) if (items[i] == x) return i; return -1; }
        public void J() { items[Find(1)] = 0; } // indexOutOfRange
        public void K() { int at = Find(1); if (at != -1) items[at] = 0; }
        public int L(int i) { if (i > items.Length) return 0; return items[i]; } // indexOutOfRange"#,
    );
}

#[test]
fn parsing_and_what_never_ends() {
    check(
        r#"
        public int count;
        public int A(string s) { return int.Parse(s); } // parseFailure
        public int B(string s) { return int.TryParse(s, out int n) ? n : int.Parse("1"); }
        public void C() { while (true) count++; } // endlessLoop
        public void D() { while (true) if (count++ > 9) break; }
        public int Level { get { return Level + 1; } } // endlessRecursion
        public int E(int n) { return n < 2 ? 1 : n * E(n - 1); }"#,
    );
}

#[test]
fn a_long_method_is_followed_to_its_end() {
    let steps: String = (0..400).map(|n| format!("int v{n} = 0; if (flag) v{n} = count; count += v{n};\n")).collect();
    check(&format!(
        "public bool flag; int count;
        void Start() {{ var lamp = GetComponent<Light>(); {steps} lamp.enabled = true; }} // nullableCallDeref"
    ));
}

#[test]
fn plain_objects_are_followed_like_others_and_bring_no_risks_of_their_own() {
    check(
        r#"
        interface IPart { int Size(); }
        class Part : IPart { public int size; public virtual int Size() => size; }
        class Wheel : Part { public override int Size() => 100 / (size + 1); }
        struct Pair { public int a; public Color32 tint; }
        record Entry(Pair Pair, string Name);
        Part never;
        Part made = new Wheel();
        Pair[] pairs = new Pair[2];
        public int Sound(object any) => ((Wheel)any).size + ((IPart)made).Size() + pairs[1].a + pairs[0].tint.r;
        public string Shown() => $"{new Entry(default, null) with { Name = name }} {(1, made)}";
        public int Unset() => never.size; // unassignedFieldDeref
        public int Nulled(bool flag) {
            Part part = flag ? made : null;
            return part.Size(); // nullValueDeref
        }"#,
    );
}

#[test]
fn patterns_and_conditional_access_count_as_null_tests() {
    check(
        r#"
        public void Guarded() { transform.Find("Arm")?.SetParent(null); }
        public int Counted() => transform.Find("Arm")?.childCount ?? 0;
        public void Matched() { if (transform.Find("Arm") is { } arm) arm.SetParent(null); }
        public void Negated() { var arm = transform.Find("Arm"); if (arm is null) return; arm.SetParent(null); }
        public void Halfway() { transform.Find("Arm").gameObject?.SetActive(true); } // nullableCallDeref
        public void InALambda() {
            var all = new System.Collections.Generic.List<string> { "Arm" };
            all.ForEach(each => transform.Find(each).SetParent(null)); // nullableCallDeref
        }"#,
    );
}
