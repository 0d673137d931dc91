//! Chooses externs that do the same for less.

use super::body::{Body, Exit, Kind, Op};
use super::context::{Context, Scalar};
use super::effects::{CHARACTER, Operator};
use super::graph;
use super::types::Ty;
use crate::ir::FunctionKind;

const ONE_CHARACTER: &str = "SystemString.__ToCharArray__SystemInt32_SystemInt32__SystemCharArray";
pub(super) const CHARACTER_AT: &str = "SystemCharArray.__Get__SystemInt32__SystemChar";

/// Recognises what lowering spelt out: a string's indexer, and the cast of a `float` to an `int`.
pub(super) fn recognise(cx: &mut Context, body: &mut Body) {
    let is_start = |cx: &Context, op: &Op| {
        op.callee().map(|id| cx.callee(id)).is_some_and(|callee| {
            callee.result == Ty::DOUBLE && callee.operator == Operator::Convert || callee.signature == ONE_CHARACTER
        })
    };
    if !body.ops().any(|op| is_start(cx, op)) {
        return;
    }
    let reads = body.mentions().reads;
    for index in 0..body.blocks.len() {
        let mut at = index;
        for op in std::mem::take(&mut body.blocks[index].ops) {
            let feeds = |first: &&Op| {
                let between = first.result.filter(|it| it.is_local() && reads[it.0 as usize] == 1);
                between.is_some() && between == op.inputs.first().copied() && is_start(cx, first)
            };
            match body.blocks[at].ops.last().filter(feeds).cloned() {
                Some(first) if character(cx, body, at, &first, &op).is_some() => {}
                Some(first) => match truncate(cx, body, at, &first, &op) {
                    Some(after) => at = after,
                    None => body.blocks[at].ops.push(op),
                },
                None => body.blocks[at].ops.push(op),
            }
        }
    }
    super::graph::tidy(body);
}

fn character(cx: &mut Context, body: &mut Body, block: usize, first: &Op, second: &Op) -> Option<()> {
    let constant = |op: &Op, at| cx.whole(*op.inputs.get(at)?, Ty::INT);
    let is_indexer = cx.callee(second.callee()?).signature == CHARACTER_AT
        && (constant(first, 2), constant(second, 1)) == (Some(1), Some(0));
    let id = is_indexer.then(|| cx.extern_named(CHARACTER))??;
    *body.blocks[block].ops.last_mut()? = Op::call(id, &first.inputs[..2], second.result, first.origin);
    Some(())
}

/// Spells out each string's indexer again.
pub(super) fn expand_characters(cx: &mut Context, body: &mut Body) {
    if !body.ops().any(|op| cx.operator_of(op) == Operator::Character) {
        return;
    }
    let (Some(cut), Some(get)) = (cx.extern_named(ONE_CHARACTER), cx.extern_named(CHARACTER_AT)) else { return };
    let (zero, one) = (cx.int(0), cx.int(1));
    for index in 0..body.blocks.len() {
        for op in std::mem::take(&mut body.blocks[index].ops) {
            if cx.operator_of(&op) != Operator::Character {
                body.blocks[index].ops.push(op);
                continue;
            }
            let array = body.add_local(cx.callee(cut).result);
            let first = Op::call(cut, &[op.inputs[0], op.inputs[1], one], Some(array), op.origin);
            body.blocks[index].ops.extend([first, Op::call(get, &[array, zero], op.result, op.origin)]);
        }
    }
}

/// `(int)x` is `x < 0 ? CeilToInt(x) : FloorToInt(x)`: two externs, where the way through `double` takes five.
fn truncate(cx: &mut Context, body: &mut Body, block: usize, widen: &Op, call: &Op) -> Option<usize> {
    let Kind::Call(function) = call.kind else { return None };
    let function = &cx.module[function];
    let is_cast = function.kind == FunctionKind::Library && function.name == "DoubleToInt";
    let number = (is_cast && cx.callee(widen.callee()?).inputs[0] == Ty::FLOAT).then_some(widen.inputs[0])?;
    let up = cx.extern_named("UnityEngineMathf.__CeilToInt__SystemSingle__SystemInt32")?;
    let down = cx.extern_named("UnityEngineMathf.__FloorToInt__SystemSingle__SystemInt32")?;
    let (at_least, zero) = (cx.operator(Operator::AtLeast, Ty::FLOAT)?, cx.scalar(Ty::FLOAT, Scalar::Real(0.0)));
    let (is_positive, origin) = (body.add_local(Ty::BOOL), widen.origin);
    let after = body.add_block(Vec::new(), body.blocks[block].exit, body.blocks[block].origin);
    let [then, otherwise] = [down, up]
        .map(|id| body.add_block(vec![Op::call(id, &[number], call.result, origin)], Exit::Jump(after), origin));
    let block = &mut body.blocks[block];
    *block.ops.last_mut()? = Op::call(at_least, &[number, zero], Some(is_positive), origin);
    (block.exit, block.origin) = (Exit::branch(is_positive, then, otherwise), origin);
    Some(after)
}

/// Udon branches only on false, so a test whose other side comes next is turned round.
pub(super) fn invert_tests(cx: &mut Context, body: &mut Body, is_absorbed: &[bool]) {
    let (mut reads, mut ways_in, mut next) = (None, None, body.blocks.len());
    for index in (0..body.blocks.len()).rev().filter(|index| !is_absorbed[*index]) {
        // The back end puts no code where a block only returns.
        if body.blocks[index].ops.is_empty() && body.blocks[index].exit == Exit::Return {
            continue;
        }
        let next = std::mem::replace(&mut next, index);
        let Exit::Branch { condition, then, otherwise, .. } = body.blocks[index].exit else { continue };
        // `a != null` and `a != 0` are the shorter, and a block that nothing else leads to can be put next.
        let has_shorter = body.blocks[index].ops.last().is_some_and(|op| {
            let is_of_objects =
                op.callee().is_some_and(|id| cx.callee(id).signature.starts_with("UnityEngineObject.__op_Equality__"));
            let is_zero = || op.inputs[1].is_constant() && cx.whole(op.inputs[1], Ty::INT) == Some(0);
            is_of_objects && cx.is_null(op.inputs[1]) || cx.int_operator_of(op) == Some(Operator::Equal) && is_zero()
        });
        let is_free = (has_shorter || then != next && then > index)
            && ways_in.get_or_insert_with(|| graph::predecessors(body))[otherwise].len() == 1;
        let is_wanted = then != otherwise && (otherwise == next || is_free);
        if is_wanted
            && condition.is_local()
            && reads.get_or_insert_with(|| body.mentions().reads)[condition.0 as usize] == 1
        {
            invert(cx, body, index);
        }
    }
}

/// `a.Length - 1 >= b` as `a.Length > b`, and likewise for the other comparisons. A length less one cannot wrap.
pub(super) fn compare_lengths(cx: &mut Context, body: &mut Body) {
    let mut reads = None;
    for index in 0..body.blocks.len() {
        for at in (2..body.blocks[index].ops.len()).rev() {
            let Some([length, less, test]) = body.blocks[index].ops.get(at - 2..=at) else { continue };
            let Some(last) = less.result.filter(|it| it.is_local() && cx.operator_of(length) == Operator::Length)
            else {
                continue;
            };
            let (operator, step) = (
                cx.int_operator_of(less),
                less.inputs.get(1).filter(|it| it.is_constant()).and_then(|it| cx.whole(*it, Ty::INT)),
            );
            let is_one_less =
                matches!((operator, step), (Some(Operator::Subtract), Some(1)) | (Some(Operator::Add), Some(-1)));
            if !is_one_less
                || length.result != Some(less.inputs[0])
                || reads.get_or_insert_with(|| body.mentions().reads)[last.index()] != 1
            {
                continue;
            }
            let (operator, other) = match (cx.int_operator_of(test), &test.inputs[..]) {
                (Some(Operator::AtLeast), &[a, b]) | (Some(Operator::AtMost), &[b, a]) if a == last => {
                    (Operator::Greater, b)
                }
                (Some(Operator::Less), &[a, b]) | (Some(Operator::Greater), &[b, a]) if a == last => {
                    (Operator::AtMost, b)
                }
                _ => continue,
            };
            if let Some(op) =
                test.result.and_then(|result| cx.on_ints(operator, [less.inputs[0], other], result, test.origin))
            {
                body.blocks[index].ops.splice(at - 1..=at, [op]);
            }
        }
    }
}

/// `a != null` of a Unity object and `a != 0` have externs that take only `a`.
pub(super) fn shorten_tests(cx: &mut Context, body: &mut Body) {
    for block in &mut body.blocks {
        let mut length = None;
        for op in &mut block.ops {
            let is_length = |it| length == Some(it);
            let shorter = match (op.callee().map(|id| cx.callee(id)), &op.inputs[..]) {
                (Some(callee), &[_, b])
                    if cx.is_null(b) && callee.signature.starts_with("UnityEngineObject.__op_Inequality__") =>
                {
                    Some("UnityEngineObject.__op_Implicit__UnityEngineObject__SystemBoolean")
                }
                (Some(_), &[a, b]) if b.is_constant() && cx.whole(b, Ty::INT) == Some(0) => {
                    let operator = cx.int_operator_of(op);
                    let is_same =
                        operator == Some(Operator::Unequal) || operator == Some(Operator::Greater) && is_length(a);
                    is_same.then_some("SystemConvert.__ToBoolean__SystemInt32__SystemBoolean")
                }
                _ => None,
            };
            length = op.result.filter(|_| cx.operator_of(op) == Operator::Length);
            if let Some(id) = shorter.and_then(|signature| cx.extern_named(signature)) {
                op.kind = Kind::Extern(id, crate::ir::Reentry::Never);
                op.inputs.pop();
            }
        }
    }
}

/// For a block whose condition nothing else reads.
fn invert(cx: &mut Context, body: &mut Body, index: usize) -> Option<()> {
    let block = &mut body.blocks[index];
    let Exit::Branch { condition, then, otherwise, .. } = block.exit else { return None };
    let test = block.ops.iter_mut().rev().find(|op| op.writes(condition))?;
    let callee = cx.callee(test.callee()?);
    let (operator, ty) = (callee.operator, *callee.inputs.first()?);
    let id = match callee.signature.strip_prefix("UnityEngineObject.__op_").and_then(|it| it.split_once("__")) {
        Some(("Equality", rest)) => cx.extern_named(&format!("UnityEngineObject.__op_Inequality__{rest}")),
        Some(("Inequality", rest)) => cx.extern_named(&format!("UnityEngineObject.__op_Equality__{rest}")),
        _ => cx.operator(operator.opposite(ty)?, ty),
    }?;
    test.kind = Kind::Extern(id, crate::ir::Reentry::Never);
    block.exit = Exit::branch(condition, otherwise, then);
    Some(())
}
