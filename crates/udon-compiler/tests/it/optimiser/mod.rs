//! The optimiser, always beside `-O0`. Generated programs test it further, in `udon-test`.

mod passes;
mod promises;
mod size;
mod workloads;

use scenewright_udon_api::Api;
use scenewright_udon_asm::{self as asm, Program};
use scenewright_udon_compiler::{Options, Source, compile};
use scenewright_udon_machine::{Cost, Limits, Machine, Value};

use crate::harness::{programs, subject};

/// The programs of a text, with `-O0` and then optimised.
fn both(text: &str) -> [Vec<Program>; 2] {
    [true, false].map(|unoptimised| {
        let options = Options { tests: true, source_map: true, unoptimised, ..Options::default() };
        programs(&compile(&[Source::new("Subject.cs", text)], Api::core(), &options)).into_iter().cloned().collect()
    })
}

#[derive(Debug, PartialEq)]
struct Seen {
    result: String,
    trace: Vec<String>,
    /// The calls that led to a halt, as `method:line`.
    halt: Vec<String>,
}

/// Sends `Go` to a behaviour with these members, a `result` and a `self`, once `fields` are set by name. Gives what
/// both programs did, which must be the same, and the cost with `-O0` and then optimised.
fn run(members: &str, fields: &[(&str, asm::Value)]) -> (Seen, [Cost; 2]) {
    let text = subject(&format!("public object result; public Subject self; {members}"));
    let [plain, optimised] = both(&text).map(|programs| {
        let programs = [&programs[0]];
        let mut machine = Machine::new(Api::core(), &programs, Limits::default());
        let object = machine.add_object("Holder", Value::Null).unwrap();
        let behaviour = machine.add_behaviour(object, 0).unwrap();
        machine.set(behaviour, "self", behaviour);
        for (name, value) in fields {
            let value = machine.value(value).unwrap();
            assert!(machine.set(behaviour, name, value), "{name}");
        }
        let places = machine.send(behaviour, "Go").err().map_or(Vec::new(), |stop| stop.places);
        let map = programs[0].source_map.as_ref().unwrap();
        let frames = places.iter().flat_map(|place| map.frames(place.address));
        let halt = frames.map(|at| format!("{}:{}", map.methods[at.method as usize], at.line)).collect();
        let result = machine.get(behaviour, "result").unwrap();
        (Seen { result: machine.show(result).unwrap(), trace: machine.trace(100), halt }, machine.cost())
    });
    assert_eq!(optimised.0, plain.0, "{members}");
    (optimised.0, [plain.1, optimised.1])
}
