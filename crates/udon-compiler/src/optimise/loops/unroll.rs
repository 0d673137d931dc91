//! Unrolling: passes that are certain to run need no test.

use super::super::body::Exit;
use super::super::effects::Operator;
use super::super::fold::compare;
use super::super::types::Ty;
use super::{Counted, Shaper, Subject};

/// Of all passes together, for a loop that goes altogether. One that calls the engine gains less by it.
const MAX_UNROLLED_SIZE: usize = 320;
const MAX_UNROLLED_CALLS_SIZE: usize = 24;
const MAX_PASSES: usize = 16;
/// Passes for each test, in a loop of at most so many externs.
const FACTOR: usize = 4;
const MAX_EXTERNS: usize = 14;

impl Shaper<'_, '_> {
    pub(super) fn unroll_fully(&mut self, subject: &Subject) -> Option<()> {
        let counted = Counted::find(self, subject)?;
        let (start, bound) = (counted.start?, self.cx.whole(counted.bound, Ty::INT)?);
        let ends = |pass: &usize| {
            compare(counted.test, Ty::INT.wrap(start + *pass as i128 * counted.step), bound) == Some(false)
        };
        let passes = (0..=MAX_PASSES).find(ends)?;
        let limit = if self.only_computes(subject) { MAX_UNROLLED_SIZE } else { MAX_UNROLLED_CALLS_SIZE };
        self.spend(Some(passes * (subject.size - 2)).filter(|size| *size <= limit)?)?;
        let first = self.copy_passes(subject, &counted, passes, counted.after);
        self.enter_at(subject, first);
        Some(())
    }

    /// A loop of [`FACTOR`] passes at a time goes first, and the loop as it was does the rest.
    pub(super) fn unroll_partly(&mut self, subject: &Subject, counted: &Counted, externs: usize) -> Option<()> {
        let Counted { counter, test, bound, step, start, .. } = *counted;
        let (reach, fixed) = (step * (FACTOR as i128 - 1), self.cx.whole(bound, Ty::INT));
        let history = self.body.blocks[subject.header].history;
        let is_towards = match test {
            Operator::Less => step > 0,
            Operator::AtMost => step > 0 && (fixed.is_some() || start.is_some_and(|start| start > i32::MIN.into())),
            Operator::Greater | Operator::AtLeast => step < 0 && fixed.is_some(),
            _ => false,
        };
        // A loop between two variables is often too short to pay for the second test.
        let seems_long = start.is_some() || fixed.is_some() || history.is_peeled;
        if !is_towards || !seems_long || step.abs() > 1 << 16 || externs > MAX_EXTERNS || !self.only_computes(subject) {
            return None;
        }
        let origin = self.body.blocks[subject.header].ops[0].origin;
        let (limit, condition) = (self.body.add_local(Ty::INT), self.body.add_local(Ty::BOOL));
        let mut setup = Vec::new();
        let is_length =
            self.body.ops().any(|op| op.result == Some(bound) && self.cx.operator_of(op) == Operator::Length)
                && self.mentions.writes.get(bound.0 as usize) == Some(&1);
        match fixed {
            Some(bound) if Ty::INT.wrap(bound - reach) != bound - reach => return None,
            // The difference must not wrap.
            None if !is_length => {
                let least = self.cx.int(i128::from(i32::MIN) + reach);
                setup.push(self.cx.on_ints(Operator::Max, [bound, least], limit, origin)?);
            }
            _ => {}
        }
        let (from, reach) = (if setup.is_empty() { bound } else { limit }, self.cx.int(reach));
        setup.push(self.cx.on_ints(Operator::Subtract, [from, reach], limit, origin)?);
        let test = self.cx.on_ints(test, [counter, limit], condition, origin)?;
        self.spend(FACTOR * subject.size)?;

        let header = self.body.add_block(vec![test], Exit::Return, origin);
        let first = self.copy_passes(subject, counted, FACTOR, header);
        self.body.blocks[header].exit = Exit::branch(condition, first, subject.header);
        for block in [header, subject.header] {
            let history = &mut self.body.blocks[block].history;
            (history.is_peeled, history.is_unrolled) = (true, true);
        }
        let preheader = self.body.add_block(setup, Exit::Jump(header), origin);
        self.enter_at(subject, preheader);
        Some(())
    }

    /// Adds passes with no test that then go on to `next`, and gives the start of the first.
    fn copy_passes(&mut self, subject: &Subject, counted: &Counted, count: usize, mut next: usize) -> usize {
        let inside = subject.blocks.partition_point(|block| *block < counted.inside);
        for _ in 0..count {
            next = self.copy_pass(subject, next) + inside;
        }
        next
    }
}
