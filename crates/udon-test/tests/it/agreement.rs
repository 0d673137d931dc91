//! Generated programs, run by .NET and by us, with the optimiser and without.

use scenewright_udon_api::Api;
use scenewright_udon_asm::{self as asm, Program};
use scenewright_udon_machine::{Limits, Machine, Reason, Stop, Value};

use crate::{generated, oracle, rig};

/// All that can be seen of a run.
#[derive(PartialEq)]
struct Ending {
    log: String,
    /// The calls that led to a halt, as `method line:column`.
    halt: Option<Vec<String>>,
    /// Of the behaviour and of its peer.
    fields: Vec<String>,
}

/// A field that another behaviour has set by name to a null, or to a value of the wrong type.
type Sabotage = (&'static str, asm::Value);

fn program(source: &str, unoptimised: bool) -> Result<Program, String> {
    let programs = rig::compile_as(&[("Program.cs", source)], unoptimised)?;
    Ok(programs.into_iter().find(|program| program.name.ends_with(".Program")).unwrap())
}

fn calls(program: &Program, stop: &Stop) -> Vec<String> {
    let map = program.source_map.as_ref().unwrap();
    let frames = stop.places.iter().flat_map(|place| map.frames(place.address));
    let own = frames.filter(|it| !map.files[it.file as usize].starts_with('<'));
    own.take(8).map(|it| format!("{} {}:{}", map.methods[it.method as usize], it.line, it.column)).collect()
}

/// As the oracle runs it: with a second one as its `peer`.
fn run(program: &Program, sabotage: Option<&Sabotage>) -> Result<Ending, String> {
    let programs = [program];
    let mut machine = Machine::new(Api::core(), &programs, Limits::default());
    let both @ [own, peer] = [(); 2].map(|()| {
        let object = machine.add_object("Program", Value::Null).unwrap();
        machine.add_behaviour(object, 0).unwrap()
    });
    assert!(machine.set(own, "peer", peer));
    if let Some((field, value)) = sabotage {
        let value = machine.value(value).unwrap();
        assert!(machine.set(own, field, value));
    }
    let halt = match machine.send(own, "Run") {
        Ok(_) => None,
        Err(stop) if stop.reason == Reason::Halted && (sabotage.is_some() || !stop.message.starts_with("HeapType")) => {
            Some(calls(program, &stop))
        }
        Err(stop) => return Err(format!("{} {:?}", stop.message, calls(program, &stop))),
    };
    let mut show = |behaviour, name: &str| {
        let value = machine.get(behaviour, name).unwrap();
        oracle::show(&mut machine, value)
    };
    let names =
        program.heap.iter().map(|it| it.name.as_str()).filter(|name| !name.is_empty() && !name.starts_with("__"));
    let fields = names.flat_map(|name| both.map(|behaviour| format!("{name} = {}", show(behaviour, name)))).collect();
    Ok(Ending { log: show(own, "log") + if halt.is_some() { " halted" } else { "" }, halt, fields })
}

fn first_difference(ours: &str, theirs: &str) -> Option<String> {
    let entries = |log| str::split(log, '|').chain(["the end"]);
    let (ours, theirs) = entries(ours).zip(entries(theirs)).find(|(ours, theirs)| ours != theirs)?;
    Some(format!("`{ours}` for `{theirs}`"))
}

fn compare(optimised: &Ending, plain: &Ending) -> Option<String> {
    let halts = (optimised.halt != plain.halt).then(|| format!("a halt at {:?} for {:?}", optimised.halt, plain.halt));
    let fields = || first_difference(&optimised.fields.join("|"), &plain.fields.join("|"));
    first_difference(&optimised.log, &plain.log).or(halts).or_else(fields)
}

/// Gives how many of the sabotaged runs halted.
fn check(seed: u64, source: &str, dotnets_log: &str) -> Result<usize, String> {
    let (plain, optimised) = (program(source, true)?, program(source, false)?);
    let expected = run(&plain, None)?;
    let fail = |who: &str, difference: Option<String>| difference.map_or(Ok(()), |it| Err(format!("{who} gives {it}")));
    fail("-O0, beside .NET,", first_difference(&expected.log, dotnets_log))?;
    fail("The optimised program", compare(&run(&optimised, None)?, &expected))?;

    let mut random = fastrand::Rng::with_seed(seed);
    let mut halts = 0;
    for value in [asm::Value::Null, asm::Value::Single(2.5)] {
        let field = random.choice(["f_int", "f_bool", "f_string", "few", "many", "word", "wide", "other"]).unwrap();
        let sabotage = (field, value);
        let expected = run(&plain, Some(&sabotage))?;
        fail(&format!("With {sabotage:?} it"), compare(&run(&optimised, Some(&sabotage))?, &expected))?;
        halts += usize::from(expected.halt.is_some());
    }
    Ok(halts)
}

#[test]
fn generated_programs_do_the_same_on_dotnet_unoptimised_and_optimised() {
    let logs = oracle::ask(&Vec::from_iter(generated::seeds().map(|seed| format!("Seed{seed}.Program"))), &[]);
    let (mut faults, mut sabotaged) = (Vec::new(), 0);
    for (seed, log) in generated::seeds().zip(&logs) {
        let source = generated::program(seed);
        match check(seed, &source, log) {
            Ok(halts) => sabotaged += halts,
            Err(fault) => {
                let path = format!("{}/Seed{seed}.cs", env!("CARGO_TARGET_TMPDIR"));
                std::fs::write(&path, source).unwrap();
                faults.push(format!("{path}: {fault}"));
            }
        }
    }
    assert!(faults.is_empty(), "{} of {} differ:\n{}", faults.len(), logs.len(), faults.join("\n"));

    let halted = logs.iter().filter(|log| log.ends_with(" halted")).count();
    let values: usize = logs.iter().map(|log| log.matches('|').count()).sum();
    println!("{} programs logged {values} values; {halted} halted, and {sabotaged} sabotaged runs", logs.len());
    assert!(halted > 0 && halted * 2 < logs.len() && sabotaged > halted && values > 50 * logs.len());
}
