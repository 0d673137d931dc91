//! Programs give the values that C# gives.

use scenewright_udon_api::Api;

use crate::harness::{FIXTURES, run_tests};

fn passes(name: &str) {
    let (_, text) = FIXTURES.iter().find(|fixture| fixture.0 == name).unwrap();
    assert_eq!(run_tests(Api::core(), text), text.matches("[UdonTest]").count());
}

#[test]
fn numbers() {
    passes("Numbers.cs");
}

#[test]
fn order_of_evaluation() {
    passes("Order.cs");
}

#[test]
fn statements_and_text() {
    passes("Statements.cs");
}

#[test]
fn overloads_generics_and_properties() {
    passes("Calls.cs");
}

#[test]
fn plain_classes() {
    passes("Classes.cs");
}

#[test]
fn structs() {
    passes("Structs.cs");
}

#[test]
fn tuples() {
    passes("Tuples.cs");
}

#[test]
fn rarer_uses_of_types() {
    passes("Corners.cs");
}

#[test]
fn records() {
    passes("Records.cs");
}

#[test]
fn objects_between_behaviours() {
    passes("Sharing.cs");
}

#[test]
fn generic_classes() {
    passes("Generics.cs");
}

#[test]
fn enums() {
    passes("Enums.cs");
}

#[test]
fn several_behaviours() {
    passes("Zoo.cs");
}
