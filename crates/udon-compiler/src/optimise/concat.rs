//! Joins several strings with one extern.

use super::body::{Body, Op, Var};
use super::context::Context;
use super::effects::Operator;
use super::types::Ty;
use crate::ir::Value;

/// How far apart two concatenations may be, to be joined.
const MAX_DISTANCE: usize = 12;

/// `a + b + c` as one `Concat`, of up to four strings or three objects.
pub(super) fn join_concatenations(cx: &mut Context, body: &mut Body) {
    if body.ops().filter(|op| cx.operator_of(op) == Operator::Concat).nth(1).is_none() {
        return;
    }
    let reads = body.mentions().reads;
    for index in 0..body.blocks.len() {
        let mut kept: Vec<Op> = Vec::new();
        for mut op in std::mem::take(&mut body.blocks[index].ops) {
            for side in (0..op.inputs.len()).rev() {
                let part = op.inputs[side];
                let recent = kept.len().saturating_sub(MAX_DISTANCE)..kept.len();
                if cx.operator_of(&op) == Operator::Concat
                    && part.is_local()
                    && let Some(at) = recent.rev().find(|at| kept[*at].writes(part))
                    && (reads[part.0 as usize] == 1
                        || op.result == Some(part) && is_read_once(&kept[at + 1..], &op, part))
                    && let Some(joined) = joined(cx, body, &kept[at..], &op, side)
                {
                    kept.remove(at);
                    op = joined;
                    break;
                }
            }
            kept.push(op);
        }
        body.blocks[index].ops = kept;
    }
}

fn is_read_once(between: &[Op], last: &Op, local: Var) -> bool {
    between.iter().chain([last]).flat_map(|op| &op.inputs).filter(|input| **input == local).count() == 1
}

/// `earlier` starts with the concatenation that gives input `side` of `last`.
fn joined(cx: &mut Context, body: &Body, earlier: &[Op], last: &Op, side: usize) -> Option<Op> {
    let (first, between) = earlier.split_first().filter(|(first, _)| cx.operator_of(first) == Operator::Concat)?;
    let takes_objects = |op: &Op| op.callee().is_some_and(|id| cx.callee(id).inputs[0] == Ty::OBJECT);
    let of_objects = takes_objects(first) || takes_objects(last);
    // As objects, parts of the wrong type no longer halt; and only a plain value's text cannot change meanwhile.
    let is_plain = |part: &Var| cx.ty(body, *part) == Ty::STRING || cx.types.is_value(cx.ty(body, *part));
    let is_quiet = |op: &Op| op.is_idle && op.result.is_some_and(Var::is_local);
    let keeps_halts = if of_objects {
        first.is_idle && last.is_idle
    } else {
        first.is_idle || between.iter().all(is_quiet) && first.origin.site.span.start == last.origin.site.span.start
    };
    let is_changed = |part: &Var| between.iter().any(|op| cx.overwrites(op, *part) || !is_plain(part) && !op.is_idle);
    if !keeps_halts || first.inputs.iter().any(is_changed) {
        return None;
    }
    let mut parts = [&last.inputs[..side], &first.inputs[..], &last.inputs[side + 1..]].concat();
    if let [.., a, b] = parts[..]
        && let (Some(Value::String(a)), Some(Value::String(b))) = (cx.value(a), cx.value(b))
        && a.len() + b.len() <= 1024
    {
        let text = cx.made(Ty::STRING, Value::String([a.as_str(), b].concat()));
        parts.splice(parts.len() - 2.., [text]);
    }
    let (name, most) = if of_objects { ("SystemObject", 3) } else { ("SystemString", 4) };
    let signature = format!("SystemString.__Concat__{}__SystemString", vec![name; parts.len()].join("_"));
    let id = (parts.len() <= most).then(|| cx.extern_named(&signature))??;
    Some(Op { is_idle: first.is_idle && last.is_idle, ..Op::call(id, &parts, last.result, last.origin) })
}
