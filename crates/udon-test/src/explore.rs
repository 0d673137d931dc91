//! Runs a network test in other delivery orders, and makes one that fails as plain as it can be.

use std::time::Instant;

use scenewright_udon_machine::{Order, Reason};

use crate::bytecode::{Run, Runner};
use crate::suite::stop;
use crate::{Case, Options, Outcome};

/// The most runs that go into simplifying a failure.
const SHRINKING_RUNS: usize = 300;

/// The seeds to try after the usual order, if the test is to be explored.
pub(crate) fn seeds(options: &Options, wanted: Option<u32>) -> Option<std::ops::RangeInclusive<u32>> {
    options.seed.map(|seed| seed..=seed).or(options.explore.or(wanted).map(|orders| 1..=orders))
}

/// `usual` is the run in the usual order, already settled.
pub(crate) fn explore(runner: &mut Runner, usual: Run, seeds: std::ops::RangeInclusive<u32>) -> Case {
    if usual.case.outcome != Outcome::Passed {
        return Case { seed: Some(0), orders: Some(1), ..usual.case };
    }
    let (started, mut passed, mut orders) = (Instant::now(), usual.case, 1);
    // With nothing to choose, there is one order.
    for seed in seeds.filter(|seed| *seed != 0 && !usual.choices.is_empty()) {
        if started.elapsed() > runner.limits.time {
            let seconds = runner.limits.time.as_secs_f32();
            let message =
                format!("Exploring went over its limit of {seconds} seconds. Ask for at most {orders} orders.");
            return Case { orders: Some(orders), ..runner.without_run(stop(Reason::Limit, message)) };
        }
        let run = runner.settled(Order::seeded(seed));
        orders += 1;
        if run.case.outcome != Outcome::Passed {
            return Case { seed: Some(seed), orders: Some(orders), ..shrink(runner, run) };
        }
        let new: Vec<_> = run.case.notes.into_iter().filter(|note| !passed.notes.contains(note)).collect();
        passed.notes.extend(new);
    }
    Case { orders: Some(orders), ..passed }
}

/// Puts choices back to the usual for as long as the test fails at the same place. It uses no clock and no chance, so
/// a seed always gives the same report.
fn shrink(runner: &mut Runner, mut worst: Run) -> Case {
    // Each run up to a limit would take as long as the first.
    let mut runs = if worst.is_limit { 0 } else { SHRINKING_RUNS };
    let mut width = worst.choices.len();
    while width > 0 && runs > 0 {
        let mut is_simpler = false;
        for start in (0..worst.choices.len()).step_by(width).rev() {
            let mut choices = worst.choices.clone();
            let end = choices.len().min(start + width);
            let Some(part) = choices.get_mut(start..end).filter(|part| runs > 0 && unusual(part) > 0) else { continue };
            part.fill(0);
            let run = runner.settled(Order::repeating(choices));
            runs = if run.is_limit { 0 } else { runs - 1 };
            let is_alike = run.case.outcome == worst.case.outcome && run.case.location == worst.case.location;
            if is_alike && !run.is_limit && unusual(&run.choices) < unusual(&worst.choices) {
                (worst, is_simpler) = (run, true);
            }
        }
        if width > 1 || !is_simpler {
            width /= 2;
        }
    }
    worst.case
}

fn unusual(choices: &[u32]) -> usize {
    choices.iter().filter(|choice| **choice != 0).count()
}
