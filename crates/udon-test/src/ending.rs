//! Turns the way that a test ended into its case.

use scenewright_udon_asm::Test;
use scenewright_udon_machine::{Machine, Reason, Stop};

use crate::{Case, Outcome};

const TRACE_LINES: usize = 50;
const STACK_LINES: usize = 16;

/// A place in the user's sources.
pub(crate) struct Frame {
    /// Such as `Counter.Bump`.
    pub method: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// `frames` are innermost first.
pub(crate) fn case(test: &Test, machine: &Machine, stop: Option<Box<Stop>>, frames: &[Frame]) -> Case {
    let notes = machine.notes().iter().map(|note| note.text().to_owned()).collect();
    let Some(stop) = stop else { return Case { outcome: Outcome::Passed, notes, ..Case::default() } };
    let (outcome, expected, actual) = match stop.reason {
        Reason::AssertFailed { expected, actual } => (Outcome::AssertFailed, expected, actual),
        Reason::Halted | Reason::Limit => (Outcome::Halted, None, None),
        Reason::Unsupported => (Outcome::NotRunnable, None, None),
    };
    let location = match frames.first() {
        Some(Frame { file, line, column, .. }) if *file != test.file => format!("{file}:{line}:{column}"),
        Some(Frame { line, column, .. }) => format!("{line}:{column}"),
        None => format!("{}:{}", test.line, test.column),
    };
    let stack = frames.iter().take(if frames.len() > 1 { STACK_LINES } else { 0 });
    let (player, network) = machine.traffic().map(|traffic| (traffic.player, traffic.log)).unzip();
    Case {
        player,
        network: network.unwrap_or_default(),
        expected,
        actual,
        location: Some(location),
        outcome,
        detail: Some(stop.message).filter(|message| !message.is_empty()),
        stack: stack.map(|Frame { method, file, line, column }| format!("{method} ({file}:{line}:{column})")).collect(),
        trace: machine.trace(TRACE_LINES),
        notes,
        ..Case::default()
    }
}
