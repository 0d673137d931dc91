use scenewright_udon_api::Api;
use scenewright_udon_asm::Program;
use scenewright_udon_compiler::{Compilation, Options, Source, compile};
use scenewright_udon_machine::{Limits, Machine, Value};

/// Each is C# whose `[UdonTest]` methods state what C# gives.
pub const FIXTURES: [(&str, &str); 13] = [
    ("Corners.cs", include_str!("../fixtures/Corners.cs")),
    ("Tuples.cs", include_str!("../fixtures/Tuples.cs")),
    ("Classes.cs", include_str!("../fixtures/Classes.cs")),
    ("Structs.cs", include_str!("../fixtures/Structs.cs")),
    ("Records.cs", include_str!("../fixtures/Records.cs")),
    ("Sharing.cs", include_str!("../fixtures/Sharing.cs")),
    ("Generics.cs", include_str!("../fixtures/Generics.cs")),
    ("Numbers.cs", include_str!("../fixtures/Numbers.cs")),
    ("Order.cs", include_str!("../fixtures/Order.cs")),
    ("Statements.cs", include_str!("../fixtures/Statements.cs")),
    ("Calls.cs", include_str!("../fixtures/Calls.cs")),
    ("Enums.cs", include_str!("../fixtures/Enums.cs")),
    ("Zoo.cs", include_str!("../fixtures/Zoo.cs")),
];

pub const USINGS: &str = "using System; using UdonSharp; using UnityEngine; using VRC.SDKBase;";

/// A behaviour named `Subject`, whose members start on line 2.
pub fn subject(members: &str) -> String {
    format!("{USINGS} public class Subject : UdonSharpBehaviour {{\n{members}\n}}")
}

pub fn compile_text(text: &str) -> Compilation {
    compile(&[Source::new("Subject.cs", text)], Api::core(), &Options::default())
}

pub fn codes(compilation: &Compilation) -> Vec<&'static str> {
    compilation.diagnostics.iter().map(|diagnostic| diagnostic.rule.code).collect()
}

pub fn programs(compilation: &Compilation) -> Vec<&Program> {
    assert!(!compilation.has_errors(), "{:#?}", compilation.diagnostics);
    compilation.behaviours.iter().map(|behaviour| &behaviour.output.as_ref().unwrap().program).collect()
}

/// Runs every test in the source, and gives their number.
pub fn run_tests(api: &Api, text: &str) -> usize {
    let options = Options { tests: true, source_map: true, ..Options::default() };
    let compilation = compile(&[Source::new("Subject.cs", text)], api, &options);
    let (programs, mut failures, mut count) = (programs(&compilation), Vec::new(), 0);
    for (index, program) in programs.iter().enumerate() {
        for test in &program.tests {
            let mut machine = Machine::new(api, &programs, Limits::default());
            let object = machine.add_object("Holder", Value::Null).unwrap();
            let behaviour = machine.add_behaviour(object, index).unwrap();
            match machine.send(behaviour, &test.entry) {
                Ok(ran) => count += usize::from(ran),
                Err(stop) => {
                    let map = programs[stop.places[0].program].source_map.as_ref().unwrap();
                    let line = map.position(stop.places[0].address).unwrap().line;
                    failures.push(format!("{}, line {line}: {} {:?}", test.name, stop.message, stop.reason));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    count
}
