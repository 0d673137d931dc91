//! Branches that only choose the lesser or the greater of two `int`s.

use super::body::{Block, Body, Exit, Kind, Op, Var};
use super::context::Context;
use super::effects::Operator;
use super::graph::predecessors;
use super::types::Ty;

pub(super) const CLAMP: &str = "UnityEngineMathf.__Clamp__SystemInt32_SystemInt32_SystemInt32__SystemInt32";

/// `if (x < low) x = low;` as `Max`, and the like. `Min` of such a `Max` is one `Clamp`.
pub(super) fn choose_extremes(cx: &mut Context, body: &mut Body) -> bool {
    let is_test = |op: &Op| matches!(cx.int_operator_of(op), Some(it) if it.is_comparison());
    let is_choice = |block: &Block| block.ops.len() == 1 && matches!(block.exit, Exit::Jump(_));
    let might_be = |block: &Block| {
        block.ops.last().is_some_and(is_test) && block.exit.targets().any(|next| is_choice(&body.blocks[next]))
    };
    let candidates: Vec<usize> = (0..body.blocks.len()).filter(|at| might_be(&body.blocks[*at])).collect();
    if candidates.is_empty() {
        return false;
    }
    let (predecessors, reads, mut has_changed) = (predecessors(body), body.mentions().reads, false);
    for index in candidates.into_iter().rev() {
        let Exit::Branch { condition, then, otherwise, .. } = body.blocks[index].exit else { continue };
        // Each side is one operation and the block after it, or goes there at once.
        let side = |at: usize| match (&body.blocks[at].ops[..], body.blocks[at].exit) {
            ([only], Exit::Jump(next)) if predecessors[at].len() == 1 => (Some(only), next),
            _ => (None, at),
        };
        let ((yes, next), (no, other)) = (side(then), side(otherwise));
        let test = body.blocks[index].ops.last().filter(|test| test.result == Some(condition) && test.is_idle);
        if let Some(test) = test.filter(|_| next == other && condition.is_local() && reads[condition.0 as usize] == 1)
            && let Some(choice) = extreme(cx, body, test, yes, no)
        {
            let block = &mut body.blocks[index];
            block.ops.pop();
            block.ops.push(choice);
            (block.exit, has_changed) = (Exit::Jump(next), true);
        }
    }
    has_changed
}

fn extreme(cx: &mut Context, body: &Body, test: &Op, yes: Option<&Op>, no: Option<&Op>) -> Option<Op> {
    let target = yes.or(no)?.result.filter(|it| [yes, no].iter().flatten().all(|op| op.result == Some(*it)))?;
    let (lesser, greater) = match cx.int_operator_of(test)? {
        Operator::Less | Operator::AtMost => (test.inputs[0], test.inputs[1]),
        Operator::Greater | Operator::AtLeast => (test.inputs[1], test.inputs[0]),
        _ => return None,
    };
    // A null would come out as zero.
    let is_exact = |it: Var| match it.is_local() {
        true => body.locals[it.0 as usize].is_exact && cx.ty(body, it) == Ty::INT,
        false => cx.whole(it, Ty::INT).is_some(),
    };
    if !is_exact(lesser) || !is_exact(greater) || !matches!(cx.ty(body, target), Ty::INT | Ty::OBJECT) {
        return None;
    }
    let chosen = |side: Option<&Op>| side.map_or(Some(target), |op| (op.kind == Kind::Copy).then(|| op.inputs[0]));
    let operator = match (chosen(yes)?, chosen(no)) {
        (yes, Some(no)) if (yes, no) == (lesser, greater) => Operator::Min,
        (yes, Some(no)) if (yes, no) == (greater, lesser) => Operator::Max,
        // `x < low ? low : Min(x, high)`
        (yes, None) if yes == greater => {
            let first = cx.on_ints(Operator::Max, [lesser, greater], lesser, test.origin)?;
            return clamp(cx, &first, no?);
        }
        _ => return None,
    };
    cx.on_ints(operator, [lesser, greater], target, test.origin).map(Op::idle)
}

/// Of two operations in a row that both write the variable that the second reads.
fn clamp_after(cx: &mut Context, first: &Op, second: &Op) -> Option<Op> {
    (first.result == second.result && first.is_idle).then(|| clamp(cx, first, second))?
}

fn clamp(cx: &mut Context, first: &Op, second: &Op) -> Option<Op> {
    let bound = |op: &Op| {
        let operator = cx.int_operator_of(op).filter(|it| matches!(it, Operator::Min | Operator::Max))?;
        let at = op.inputs.iter().position(|input| input.is_constant())?;
        Some((operator, op.inputs[1 - at], op.inputs[at]))
    };
    let ((operator, value, a), (other, between, b)) = (bound(first)?, bound(second)?);
    let (low, high) = if operator == Operator::Max { (a, b) } else { (b, a) };
    if operator == other || first.result != Some(between) || cx.whole(low, Ty::INT)? > cx.whole(high, Ty::INT)? {
        return None;
    }
    let id = cx.extern_named(CLAMP)?;
    Some(Op { is_idle: second.is_idle, ..Op::call(id, &[value, low, high], second.result, first.origin) })
}

/// Joins each `Max` and `Min` that follow one another.
pub(super) fn join_clamps(cx: &mut Context, body: &mut Body) {
    for block in &mut body.blocks {
        block.ops.dedup_by(|second, first| clamp_after(cx, first, second).map(|clamp| *first = clamp).is_some());
    }
}
