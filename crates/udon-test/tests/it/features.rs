//! Patterns, closures, collections and their kin: each case of the fixtures runs as bytecode and under .NET.

use scenewright_udon_api::Api;
use scenewright_udon_asm::Program;
use scenewright_udon_machine::{Limits, Machine, Reason, Value};

use crate::{oracle, rig};

const BASE: &str = include_str!("../fixtures/features/Logged.cs");

/// Each declares `Features.{name}`. A line that starts with `public void` is a case, which halts if its name says so.
const FIXTURES: &[(&str, &str)] = &[
    ("Patterns", include_str!("../fixtures/features/Patterns.cs")),
    ("Nulls", include_str!("../fixtures/features/Nulls.cs")),
    ("Closures", include_str!("../fixtures/features/Closures.cs")),
    ("Arrays", include_str!("../fixtures/features/Arrays.cs")),
];

pub fn sources() -> Vec<&'static str> {
    FIXTURES.iter().map(|(_, source)| *source).chain([BASE]).collect()
}

fn cases(source: &str) -> Vec<&str> {
    source
        .lines()
        .filter_map(|line| line.strip_prefix("        public void ")?.split_once("()"))
        .map(|it| it.0)
        .collect()
}

fn log_of(programs: &[Program], name: &str, case: &str) -> String {
    let programs = Vec::from_iter(programs);
    let index = programs.iter().position(|program| program.name == format!("Features.{name}")).unwrap();
    let mut machine = Machine::new(Api::core(), &programs, Limits::default());
    let [own, peer] = [(); 2].map(|()| {
        let object = machine.add_object(name, Value::Null).unwrap();
        machine.add_behaviour(object, index).unwrap()
    });
    assert!(machine.set(own, "peer", peer));
    let ending = match machine.send(own, case) {
        Ok(_) => String::new(),
        Err(stop) if stop.reason == Reason::Halted && case.starts_with("Halts") => " halted".to_owned(),
        Err(stop) => format!(" {}", stop.message),
    };
    let log = machine.get(own, "log").unwrap();
    oracle::show(&mut machine, log) + &ending
}

#[test]
fn every_case_logs_what_dotnet_logs() {
    let all = FIXTURES
        .iter()
        .flat_map(|(name, source)| cases(source).into_iter().map(move |it| format!("Features.{name}:{it}")));
    let (mut logs, mut faults) = (oracle::ask(&Vec::from_iter(all), &[]).into_iter(), Vec::new());
    for (name, source) in FIXTURES {
        let programs = rig::compile(&[(name, source), ("Logged", BASE)]);
        for (case, theirs) in cases(source).into_iter().zip(&mut logs) {
            assert_eq!(theirs.ends_with(" halted"), case.starts_with("Halts"), "{name}.{case}: {theirs}");
            let Ok(programs) = &programs else { continue };
            let ours = log_of(programs, name, case);
            faults.extend((ours != theirs).then(|| format!("{name}.{case}\n  we:   {ours}\n  .NET: {theirs}")));
        }
        faults.extend(programs.err());
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
