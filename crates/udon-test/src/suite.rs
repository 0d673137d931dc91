//! Chooses the tests, and gives each its world.

use scenewright_udon_asm::{Program, Test};
use scenewright_udon_machine::{Limits, Machine, Reason, Stop, Value};

use crate::{Case, Origin, Report};

#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// Runs only the tests whose `Class.Method` holds this text, in any letter case.
    pub filter: Option<&'a str>,
    /// Gives each case its cost.
    pub cost: bool,
    /// Gives the report a profile of all its tests.
    pub profile: bool,
    /// Runs each network test in so many seeded delivery orders too, whatever it asks of `Mimic.Explore`.
    pub explore: Option<u32>,
    /// Runs each network test in the order of this seed, in place of exploring.
    pub seed: Option<u32>,
    /// For each test. Its own `maxSteps` replaces `steps`.
    pub limits: Limits,
}

#[derive(Clone, Copy)]
pub(crate) struct Chosen<'a> {
    /// The index of `program`.
    pub index: usize,
    pub program: &'a Program,
    pub test: &'a Test,
}

pub(crate) struct Suite<'a> {
    pub chosen: Vec<Chosen<'a>>,
    programs: &'a [&'a Program],
    filter: &'a str,
}

impl<'a> Suite<'a> {
    pub fn new(programs: &'a [&'a Program], options: &Options<'a>) -> Self {
        let filter = options.filter.unwrap_or_default().trim();
        let all = programs.iter().enumerate();
        let all =
            all.flat_map(|(index, &program)| program.tests.iter().map(move |test| Chosen { index, program, test }));
        let wanted = filter.to_lowercase();
        let chosen = all.filter(|it| format!("{}.{}", it.program.name, it.test.name).to_lowercase().contains(&wanted));
        Self { chosen: chosen.collect(), programs, filter }
    }

    /// Takes a case for each chosen test.
    pub fn report(&self, origin: Origin, mut cases: Vec<Case>) -> Report {
        let counts = self.programs.iter().map(|program| program.tests.len()).filter(|count| *count > 0);
        let (behaviours, tests) = (counts.clone().count(), counts.sum::<usize>());
        for (case, Chosen { program, test, .. }) in cases.iter_mut().zip(&self.chosen) {
            (case.name, case.source) = (test.name.clone(), test.file.clone());
            case.behaviour = (behaviours > 1).then(|| program.name.clone());
        }
        let detail = cases.is_empty().then(|| match tests {
            0 => "No test was found. Mark a method of a behaviour with [TsukimiTest] or [UdonTest].".to_owned(),
            _ => format!("The filter `{}` matches no test; there are {tests}.", self.filter),
        });
        Report { detail, ..Report::new(origin, cases) }
    }
}

impl Chosen<'_> {
    /// Puts the behaviour on an object of its own, and runs the test.
    pub fn run(&self, machine: &mut Machine) -> Result<(), Box<Stop>> {
        let object = machine.add_object(self.program.name.rsplit('.').next().unwrap_or_default(), Value::Null)?;
        let behaviour = machine.add_behaviour(object, self.index)?;
        match machine.send(behaviour, &self.test.entry)? {
            true => Ok(()),
            false => Err(stop(Reason::Unsupported, format!("The program has no entry point {}.", self.test.entry))),
        }
    }
}

pub(crate) fn stop(reason: Reason, message: impl Into<String>) -> Box<Stop> {
    Box::new(Stop { reason, message: message.into(), places: Vec::new() })
}
