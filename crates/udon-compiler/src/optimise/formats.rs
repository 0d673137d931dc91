//! Writes into a `string.Format`'s text what is known of its arguments.

use super::body::{Body, Op, Var};
use super::context::Context;
use super::types::Ty;
use crate::ir::Value;

const MAX_TEXT: usize = 1024;

#[derive(Clone)]
enum Piece {
    /// It has no brace.
    Text(String),
    Hole(Var),
}

/// Whether one became a constant, which other passes can use.
pub(super) fn merge(cx: &mut Context, body: &mut Body) -> bool {
    if !body.ops().any(|op| is_format(cx, op)) {
        return false;
    }
    let (reads, mut has_constant) = (body.mentions().reads, false);
    for block in &mut body.blocks {
        let mut kept: Vec<Op> = Vec::with_capacity(block.ops.len());
        for mut op in std::mem::take(&mut block.ops) {
            let Some(mut own) = pieces(cx, &op) else {
                kept.push(op);
                continue;
            };
            // With one hole for a string it cannot halt, so the other call's place in the sources serves for both.
            if let [(at, part)] = holes(&own)[..]
                && let Some(inner) = kept.last().filter(|it| it.result == Some(part))
                && part.is_local()
                && reads[part.index()] == 1
                && let Some(inside) = pieces(cx, inner)
            {
                let mut both = own.clone();
                both.splice(at..=at, inside);
                if let Some(merged) = written(cx, &both, &Op { result: op.result, ..inner.clone() }) {
                    (op, own) = (merged, both);
                    kept.pop();
                }
            }
            let op = written(cx, &own, &op).unwrap_or(op);
            has_constant |= op.callee().is_none();
            kept.push(op);
        }
        block.ops = kept;
    }
    has_constant
}

/// With a constant text, and its arguments one by one.
pub(super) fn is_format(cx: &Context, op: &Op) -> bool {
    op.callee().map(|id| cx.callee(id)).is_some_and(|callee| {
        callee.inputs.len() > 1
            && callee.signature.starts_with("SystemString.__Format__SystemString_")
            && callee.inputs[1..].iter().all(|ty| *ty == Ty::OBJECT)
            && op.inputs[0].is_constant()
    })
}

/// `None` unless every brace belongs to a hole such as `{1}`.
fn pieces(cx: &Context, op: &Op) -> Option<Vec<Piece>> {
    let plain = |text: &str| (!text.contains(['{', '}'])).then(|| Piece::Text(text.to_owned()));
    let Value::String(text) = is_format(cx, op).then(|| cx.value(op.inputs[0]))?? else { return None };
    let mut parts = Some(text).filter(|text| text.len() <= MAX_TEXT)?.split('{');
    let mut pieces = vec![plain(parts.next()?)?];
    for part in parts {
        let (number, rest) = part.split_once('}').filter(|it| it.0.len() == 1)?;
        let argument = *op.inputs.get(1 + number.parse::<usize>().ok()?)?;
        let known = match cx.value(argument) {
            Some(Value::String(text)) if text.len() <= MAX_TEXT => plain(text),
            _ => None,
        };
        pieces.extend([known.unwrap_or(Piece::Hole(argument)), plain(rest)?]);
    }
    Some(pieces)
}

fn holes(pieces: &[Piece]) -> Vec<(usize, Var)> {
    let hole =
        |(at, piece): (usize, &Piece)| if let Piece::Hole(argument) = piece { Some((at, *argument)) } else { None };
    pieces.iter().enumerate().filter_map(hole).collect()
}

/// What gives the pieces in place of `op`.
fn written(cx: &mut Context, pieces: &[Piece], op: &Op) -> Option<Op> {
    let (mut text, mut inputs) = (String::new(), Vec::new());
    for piece in pieces {
        match piece {
            Piece::Text(part) => text.push_str(part),
            Piece::Hole(argument) => {
                let number = inputs.iter().position(|it| it == argument).unwrap_or(inputs.len());
                inputs.extend((number == inputs.len()).then_some(*argument));
                text.extend(['{', char::from_digit(number as u32, 10)?, '}']);
            }
        }
    }
    if matches!(cx.value(op.inputs[0]), Some(Value::String(same)) if *same == text) && inputs == op.inputs[1..] {
        return Some(op.clone());
    }
    let text = cx.made(Ty::STRING, Value::String(text));
    if inputs.is_empty() {
        return Some(Op::copy(op.result?, text, op.origin));
    }
    let id = cx.extern_named(&format!(
        "SystemString.__Format__SystemString{}__SystemString",
        "_SystemObject".repeat(inputs.len())
    ))?;
    inputs.insert(0, text);
    Some(Op::call(id, &inputs, op.result, op.origin))
}
