//! Runs tests on the compiled bytecode.

use scenewright_udon_api::Api;
use scenewright_udon_asm::{CostLimit, Program};
use scenewright_udon_machine::{Cost, Limits, Machine, Order, Place, Reason, Stop};

use crate::ending::{self, Frame};
use crate::explore::{explore, seeds};
use crate::profile::Tally;
use crate::suite::{Chosen, Suite, stop};
use crate::{Case, Options, Origin, Report};

/// `programs` are all the behaviours of the sources, compiled with their tests and source maps.
pub fn run(programs: &[&Program], api: &Api, options: &Options) -> Report {
    let suite = Suite::new(programs, options);
    let (mut machine, mut cases, mut tally) =
        (Machine::new(api, programs, options.limits), Vec::new(), Tally::default());
    for &chosen in &suite.chosen {
        let limits = Limits { steps: chosen.test.max_steps.unwrap_or(options.limits.steps), ..options.limits };
        machine.reset(limits);
        if options.profile {
            machine.start_profile();
        }
        // Only the test's own run in the usual order has a cost.
        let mut stop = chosen.run(&mut machine).err().or_else(|| overspent(machine.cost(), chosen.test.cost_limit));
        let cost = options.cost.then(|| machine.cost().into());
        tally.add(machine.executed());
        let seeds = machine.traffic().filter(|_| stop.is_none()).and_then(|it| seeds(options, it.orders_wanted));
        if seeds.is_some() {
            stop = machine.settle().err();
        }
        let mut runner = Runner { machine: &mut machine, programs, chosen, limits };
        let usual = runner.ended(stop);
        let case = match seeds {
            Some(seeds) => explore(&mut runner, usual, seeds),
            None => usual.case,
        };
        cases.push(Case { cost, ..case });
    }
    let profile = (options.profile && !cases.is_empty()).then(|| tally.profile(programs));
    Report { profile, ..suite.report(Origin::Bytecode, cases) }
}

/// Runs one test as often as it is asked to.
pub(crate) struct Runner<'m, 'a> {
    machine: &'m mut Machine<'a>,
    programs: &'a [&'a Program],
    chosen: Chosen<'m>,
    pub limits: Limits,
}

pub(crate) struct Run {
    pub case: Case,
    /// What its network chose.
    pub choices: Vec<u32>,
    pub is_limit: bool,
}

impl Runner<'_, '_> {
    /// Runs the test, and then lets all messages arrive. The players must agree.
    pub fn settled(&mut self, order: Order) -> Run {
        self.machine.reset(self.limits);
        self.machine.deliver_in(order);
        let stop = self.chosen.run(self.machine).and_then(|()| self.machine.settle()).err();
        self.ended(stop)
    }

    /// A failure that lies in no single run.
    pub fn without_run(&mut self, stop: Box<Stop>) -> Case {
        self.machine.reset(self.limits);
        self.ended(Some(stop)).case
    }

    fn ended(&self, stop: Option<Box<Stop>>) -> Run {
        let places = stop.iter().flat_map(|stop| &stop.places);
        let frames: Vec<Frame> = places.flat_map(|place| frames(self.programs, *place)).collect();
        Run {
            is_limit: stop.as_ref().is_some_and(|stop| stop.reason == Reason::Limit),
            choices: self.machine.traffic().map(|traffic| traffic.choices).unwrap_or_default(),
            case: ending::case(self.chosen.test, self.machine, stop, &frames),
        }
    }
}

fn overspent(cost: Cost, limit: CostLimit) -> Option<Box<Stop>> {
    let measures = [("steps", cost.steps, limit.steps), ("externs", cost.externs, limit.externs)];
    let (unit, used, most) = measures.into_iter().find(|(_, used, most)| most.is_some_and(|most| *used > most))?;
    let (expected, actual) = (Some(format!("at most {} {unit}", most?)), Some(format!("{used} {unit}")));
    Some(stop(Reason::AssertFailed { expected, actual }, "The test went over its [CostLimit]. A profile shows where."))
}

/// The compiler's own files have names such as `<builtins>`.
pub(crate) fn is_ours(file: &str) -> bool {
    file.starts_with('<') && file != "<inline>"
}

/// Several in inlined code, and none for the compiler's own.
fn frames(programs: &[&Program], place: Place) -> Vec<Frame> {
    let Some(map) = &programs[place.program].source_map else { return Vec::new() };
    let frames = map.frames(place.address).filter_map(|position| {
        let (method, file) = (map.methods.get(position.method as usize)?, map.files.get(position.file as usize)?);
        let (line, column) = (position.line, position.column);
        (!is_ours(file)).then(|| Frame { method: method.clone(), file: file.clone(), line, column })
    });
    frames.collect()
}
