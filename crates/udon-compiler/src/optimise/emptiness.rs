//! Drops `if (n > 0)` around a loop from 0 to `n`, whose first test decides the same.

use super::body::{Body, Exit, Kind, Op, Var};
use super::context::Context;
use super::effects::Operator;
use super::graph;
use super::liveness::remove_dead;
use super::types::Ty;

/// That may run in vain when the loop is empty.
const MAX_COPIES: usize = 2;

pub(super) fn drop_tests(cx: &Context, body: &mut Body) {
    let found = |body: &Body| Vec::from_iter((0..body.blocks.len()).filter_map(|at| Some((at, way_in(cx, body, at)?))));
    if !graph::has_loops(body) || found(body).is_empty() {
        return;
    }
    let mut liveness = remove_dead(body);
    let mut found = found(body);
    // What the way in and the first test write must not be wanted after the loop.
    found.retain(|&(test, entry)| {
        let blocks = body.blocks[entry].exit.targets().into_iter().chain([entry]);
        let written = Vec::from_iter(blocks.flat_map(|it| &body.blocks[it].ops).filter_map(|op| op.result));
        let mut is_harmless = written.iter().all(|it| liveness.is_known(*it));
        liveness.each_after(body, test, |local| is_harmless &= !written.contains(&local));
        is_harmless
    });
    found.into_iter().for_each(|(test, entry)| body.blocks[test].exit = Exit::Jump(entry));
    graph::tidy(body);
    remove_dead(body);
}

/// For a block that ends with such a test: the block that sets the counter.
fn way_in(cx: &Context, body: &Body, at: usize) -> Option<usize> {
    let is_zero = |it: Var| it.is_constant() && cx.whole(it, Ty::INT) == Some(0);
    let Exit::Branch { condition, then, otherwise, .. } = body.blocks[at].exit else { return None };
    let test = body.blocks[at].ops.last()?;
    let (entry, after) = match cx.int_operator_of(test).filter(|_| test.is_idle && test.result == Some(condition))? {
        Operator::Greater | Operator::Unequal => (then, otherwise),
        Operator::Equal | Operator::AtMost => (otherwise, then),
        _ => return None,
    };
    let (count, setup) = (test.inputs[0], &body.blocks[entry].ops);
    let Exit::Jump(header) = body.blocks[entry].exit else { return None };
    let Exit::Branch { condition: goes_on, otherwise: exit, .. } = body.blocks[header].exit else { return None };
    let [limit] = &body.blocks[header].ops[..] else { return None };
    cx.int_operator_of(limit).filter(|it| *it == Operator::Less && limit.result == Some(goes_on))?;

    let is_local_copy = |op: &Op| matches!(op.kind, Kind::Copy) && op.result.is_some_and(Var::is_local);
    let is_set = |variable: Var| setup.iter().any(|op| op.writes(variable));
    let starts_at_zero = setup
        .iter()
        .rfind(|op| op.writes(limit.inputs[0]))
        .is_some_and(|op| op.inputs.first().is_some_and(|it| is_zero(*it)));
    let is_same_count = limit.inputs[1] == count;
    let only_returns = |block: usize| body.blocks[block].ops.is_empty() && body.blocks[block].exit == Exit::Return;
    let is_alike = is_zero(test.inputs[1]) && starts_at_zero && is_same_count && !is_set(count) && count != condition;
    let ends_alike = exit == after || only_returns(exit) && only_returns(after);
    let is_cheap = setup.len() <= MAX_COPIES && setup.iter().all(is_local_copy);
    (is_alike && ends_alike && is_cheap && goes_on.is_local()).then_some(entry)
}
