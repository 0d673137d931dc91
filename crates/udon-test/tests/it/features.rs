//! Patterns, closures, collections and their kin: each case of the fixtures runs as bytecode and under .NET.

use scenewright_compile::Assembly;
use scenewright_udon_api::Api;
use scenewright_udon_asm::Program;
use scenewright_udon_compiler::{Options, Source, compile};
use scenewright_udon_machine::{Limits, Machine, Reason, Value};

use crate::{oracle, rig};

/// Each declares `Features.{name}`. A line that starts with `public void` is a case, which halts if its name says so.
const FIXTURES: [&str; 5] = ["Patterns", "Nulls", "Closures", "Arrays", "Collections"];

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/features/{name}.cs", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn sources() -> Vec<String> {
    FIXTURES.into_iter().chain(["Logged"]).map(fixture).collect()
}

fn cases(source: &str) -> Vec<&str> {
    source
        .lines()
        .skip_while(|line| !line.ends_with(": Logged"))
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
    let (fixtures, base) = (FIXTURES.map(|name| (name, fixture(name))), fixture("Logged"));
    let all = fixtures
        .iter()
        .flat_map(|(name, source)| cases(source).into_iter().map(move |it| format!("Features.{name}:{it}")));
    let (mut logs, mut faults) = (oracle::ask(&Vec::from_iter(all), &[]).into_iter(), Vec::new());
    for (name, source) in &fixtures {
        let programs = rig::compile(&[(name, source), ("Logged", &base)]);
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

#[test]
fn what_roslyn_refuses_gets_one_error_on_its_line() {
    let source = &*fixture("Refused");
    let marked = (1..).zip(source.lines()).filter_map(|(number, line)| Some((number, line.split_once(" // ")?.1)));
    let (marked, folder) = (Vec::from_iter(marked), tempfile::tempdir().unwrap());
    let sources = [source, "namespace UdonSharp { public class UdonSharpBehaviour { } }"];
    let assembly = Assembly { name: "refused", sources: &sources, options: "-target:library -langversion:9 -warn:0" };
    let theirs = oracle::DOTNET.build(&assembly, folder.path(), None).unwrap();
    let accepted = marked.iter().filter(|(line, _)| !theirs.iter().any(|it| it.starts_with(&format!("0.cs({line},"))));
    assert_eq!(Vec::from_iter(accepted), [&(0, ""); 0], "{theirs:#?}");

    let ours = compile(&[Source::new("Refused.cs", source)], Api::core(), &Options::default()).diagnostics;
    let odd = ours.iter().filter(|it| !marked.contains(&(it.location.start_line, it.rule.code)));
    let odd = Vec::from_iter(odd.map(|it| (it.location.start_line, it.rule.code, &it.message)));
    assert!(odd.is_empty(), "{odd:#?}");
    let lines = Vec::from_iter(ours.iter().map(|it| it.location.start_line));
    assert_eq!(lines, Vec::from_iter(marked.iter().map(|(line, _)| *line)));
}
