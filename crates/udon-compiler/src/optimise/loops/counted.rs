//! Loops that step an `int` towards a bound.

use super::super::body::{Exit, Kind, Op, Var};
use super::super::context::Context;
use super::super::effects::Operator;
use super::super::types::Ty;
use super::{Shaper, Subject};

/// The header only tests `counter test bound`, and each pass adds `step` once.
pub(super) struct Counted {
    pub counter: Var,
    pub test: Operator,
    pub bound: Var,
    pub step: i128,
    pub start: Option<i128>,
    /// Where the header goes while the test holds, and afterwards.
    pub inside: usize,
    pub after: usize,
}

impl Counted {
    pub fn find(shaper: &Shaper, subject: &Subject) -> Option<Self> {
        let (cx, body) = (&*shaper.cx, &*shaper.body);
        let header = &body.blocks[subject.header];
        let ([test], Exit::Branch { condition, then, otherwise, .. }) = (&header.ops[..], header.exit) else {
            return None;
        };
        let operator = cx.int_operator_of(test).filter(|it| it.is_comparison() && test.result == Some(condition))?;
        let (operator, inside, after) = match (subject.has(then), subject.has(otherwise)) {
            _ if shaper.mentions.reads.get(condition.0 as usize) != Some(&1) => return None,
            (true, false) => (operator, then, otherwise),
            (false, true) => (operator.opposite(Ty::INT)?, otherwise, then),
            _ => return None,
        };
        let (counter, test, bound) = match [test.inputs[0], test.inputs[1]] {
            [counter, bound] if shaper.is_steady(subject, bound) => (counter, operator, bound),
            [bound, counter] if shaper.is_steady(subject, bound) => (counter, operator.mirrored()?, bound),
            _ => return None,
        };
        let mut latches =
            subject.blocks.iter().filter(|it| body.blocks[**it].exit.targets().any(|to| to == subject.header));
        let latch = &body.blocks[*latches.next().filter(|_| latches.next().is_none())?];
        let is_once = |local: Var| subject.ops(body).filter(|op| op.writes(local)).count() == 1;
        let at =
            latch.ops.iter().position(|op| op.writes(counter)).filter(|_| counter.is_local() && is_once(counter))?;
        // An inner loop could run the latch more than once in a pass.
        if !subject.is_innermost && !matches!(latch.exit, Exit::Jump(_)) {
            return None;
        }
        let sum = match latch.ops[at] {
            // The sum was wanted earlier in the pass, too.
            Op { kind: Kind::Copy, ref inputs, .. } => {
                latch.ops[..at].iter().rfind(|op| op.writes(inputs[0])).filter(|_| inputs[0].is_local())?
            }
            ref sum => sum,
        };
        let (_, step) = offset(cx, sum).filter(|(base, step)| *base == counter && *step != 0)?;
        let first = body.blocks[subject.entry].ops.iter().rfind(|op| op.writes(counter));
        let start = first.filter(|op| op.kind == Kind::Copy).and_then(|op| cx.whole(op.inputs[0], Ty::INT));
        Some(Self { counter, test, bound, step, start, inside, after })
    }
}

/// An `int` variable plus a constant.
pub(super) fn offset(cx: &Context, op: &Op) -> Option<(Var, i128)> {
    let (operator, whole) = (cx.int_operator_of(op)?, |at: usize| cx.whole(op.inputs[at], Ty::INT));
    match (operator, whole(0), whole(1)) {
        (Operator::Add, _, Some(number)) => Some((op.inputs[0], number)),
        (Operator::Add, Some(number), _) => Some((op.inputs[1], number)),
        (Operator::Subtract, _, Some(number)) => Some((op.inputs[0], -number)),
        _ => None,
    }
}
