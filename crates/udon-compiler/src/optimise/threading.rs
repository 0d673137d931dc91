//! Jump threading: a path that already knows how the next branch goes gets its own copy of that branch.

use super::body::{Body, Exit, Kind, Var};
use super::context::Context;
use super::graph::predecessors;

/// Of a block that is copied.
const MAX_OPS: usize = 2;
/// How far back in the path's last block its constant may be.
const MAX_DISTANCE: usize = 4;

/// For a tidy body. Whether it changed, and so has branches to fold.
pub(super) fn thread_jumps(cx: &Context, body: &mut Body) -> bool {
    let (mut has_changed, mut all) = (false, None);
    for index in 0..body.blocks.len() {
        let Exit::Jump(next) = body.blocks[index].exit else { continue };
        let (from, to) = (&body.blocks[index], &body.blocks[next]);
        let Some(condition) = to.exit.condition().filter(|_| next > index && to.ops.len() <= MAX_OPS) else { continue };
        let last_write = |variable: Var| from.ops.iter().rev().take(MAX_DISTANCE).find(|op| op.writes(variable));
        let is_given = |variable: Var| {
            variable.is_constant()
                || variable.is_local()
                    && last_write(variable).is_some_and(|op| op.kind == Kind::Copy && op.inputs[0].is_constant())
        };
        let is_decided = match to.ops.iter().rposition(|op| op.writes(condition)) {
            Some(at) => {
                let test = &to.ops[at];
                cx.operator_of(test).opposite(super::types::Ty::INT).is_some()
                    && test
                        .inputs
                        .iter()
                        .all(|input| is_given(*input) && !to.ops[..at].iter().any(|it| it.writes(*input)))
            }
            None => is_given(condition),
        };
        // Copying the start of a loop would make a second way into it.
        if is_decided && all.get_or_insert_with(|| predecessors(body))[next].iter().all(|earlier| *earlier < next) {
            let to = body.blocks[next].clone();
            let from = &mut body.blocks[index];
            from.ops.extend(to.ops);
            (from.exit, from.origin, has_changed) = (to.exit, to.origin, true);
        }
    }
    has_changed
}
