//! Programs that were compiled apart, from different sets of sources, and what plain types cost.

use scenewright_udon_api::Api;
use scenewright_udon_asm::Program;
use scenewright_udon_compiler::{Options, Source, compile};
use scenewright_udon_machine::{Limits, Machine, Value};

use crate::harness::{USINGS, compile_text, programs, subject};

const SHARED: &str = "
    public interface IScored { int Score(Coin coin); }
    public struct Coin { public int worth; }
    public class Prize { public Coin coin; public virtual int Worth() => coin.worth; }
    public class Doubled : Prize { public override int Worth() => 2 * base.Worth(); }
    public class Bank : UdonSharpBehaviour {
        public int total;
        public void Take(Prize prize, IScored scorer) { total += prize.coin.worth; total += 10 * scorer.Score(prize.coin); total += 100 * prize.Worth(); }
    }";

fn last_program(texts: &[&str]) -> Program {
    let sources = Vec::from_iter(texts.iter().map(|text| Source::new("A.cs", format!("{USINGS} {text}"))));
    (*programs(&compile(&sources, Api::core(), &Options::default())).last().unwrap()).clone()
}

/// The bank's total, and whether all went well.
fn paid_with(prize: &str) -> (Value, bool) {
    let player = format!(
        "public class Secret : Prize {{ public override int Worth() => 9; }}
        public class Player : UdonSharpBehaviour, IScored {{
            public Bank bank;
            public int Score(Coin coin) => coin.worth + 1;
            public void Pay() => bank.Take(new {prize} {{ coin = new Coin {{ worth = 3 }} }}, this);
        }}"
    );
    let (bank, player) = (last_program(&[SHARED]), last_program(&[SHARED, &player]));
    let programs = [&bank, &player];
    let mut machine = Machine::new(Api::core(), &programs, Limits::default());
    let object = machine.add_object("Holder", Value::Null).unwrap();
    let [bank, player] = [0, 1].map(|index| machine.add_behaviour(object, index).unwrap());
    assert!(machine.set(player, "bank", bank));
    let is_fine = machine.send(player, "Pay").is_ok();
    (machine.get(bank, "total").unwrap(), is_fine)
}

#[test]
fn objects_and_interfaces_mean_the_same_in_both() {
    assert_eq!(paid_with("Doubled"), (Value::I32(643), true));
}

#[test]
fn a_virtual_call_halts_on_a_class_that_its_program_never_saw() {
    assert_eq!(paid_with("Secret"), (Value::I32(43), false));
}

#[test]
fn a_behaviour_pays_nothing_for_the_objects_of_others() {
    let own = subject("public object held; public string F(object other) => $\"{held}\" + held.Equals(other) + other;");
    let other = "record R(int N); class Other : UdonSharpBehaviour { public object F() => new R(1); }";
    let [alone, beside] = [own.clone(), own + other].map(|text| programs(&compile_text(&text))[0].clone());
    assert_eq!((alone.code, alone.heap), (beside.code, beside.heap));
}

#[test]
fn a_class_that_only_labels_an_array_or_is_only_named_still_compiles() {
    let text = subject(
        "class Label { } class ForEditor { ~ForEditor() { } Missing field; } ForEditor unused;
        [UdonTest] void T() { var label = (Label)(object)new object[] { 1 }; Assert.AreEqual(\"System.Object[]\", label.ToString()); }",
    );
    assert_eq!(crate::harness::run_tests(Api::core(), &text), 1);
}

#[test]
fn types_that_grow_without_end_are_refused() {
    let doubled = |step: &str| {
        String::from_iter((0..70).map(|n| format!("var v{} = {};", n + 1, step.replace('#', &format!("v{n}")))))
    };
    let pair = "class Two<A, B> { public A a; } static Two<T, T> Both<T>(T it) => new Two<T, T>();";
    for members in [
        format!("public void F(int v0) {{ {} }}", doubled("(#, #)")),
        format!("{pair} void G<T>(T v0) {{ {} }} public void F() => G(1);", doubled("Both(#)")),
        "class A<T> { public virtual object G() => new B<A<T>>().G(); } class B<T> : A<T> { } public object F() => new A<int>().G();".into(),
        "interface I<T> : I<I<T>> { } class A : I<int> { } public object F() => new A();".into(),
    ] {
        let found = crate::harness::codes(&compile_text(&subject(&members)));
        assert!(found.contains(&"UDON0021") && !found.contains(&"UDON0022"), "{found:?} {members}");
    }
}
