//! Scalar replacement: an `object[]` that never leaves its function becomes a local for each element.
//!
//! Tuples, structs and objects are such arrays, and are copied with `Clone`.

use super::body::{Body, Kind, Local, Op, Var};
use super::context::Context;
use super::effects::Operator;
use super::types::Ty;
use crate::ir::Value;

const MAX_LENGTH: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Length(usize),
    Escapes,
}

/// Whether it changed anything.
pub(super) fn replace_arrays(cx: &mut Context, body: &mut Body) -> bool {
    if !body.ops().any(|op| made_length(cx, op).is_some()) {
        return false;
    }
    let (states, mut elements) = (survey(cx, body), vec![None; body.locals.len()]);
    for (local, state) in states.into_iter().enumerate() {
        if let State::Length(length) = state {
            elements[local] = Some((body.locals.len() as u32, length as u32));
            (0..length).for_each(|_| _ = body.add_local(Ty::OBJECT));
        }
    }
    let of = |variable: Option<Var>| *elements.get(variable?.0 as usize)?;
    if elements.iter().all(Option::is_none) {
        return false;
    }
    for block in &mut body.blocks {
        for op in std::mem::take(&mut block.ops) {
            let (read, made, origin) = (of(op.inputs.first().copied()), of(op.result), op.origin);
            let index = op.inputs.get(1).and_then(|index| cx.whole(*index, Ty::INT)).unwrap_or_default() as u32;
            match (cx.operator_of(&op), read, made) {
                (Operator::Set, Some((first, _)), _) => {
                    block.ops.push(Op::copy(Var(first + index), op.inputs[2], origin))
                }
                (Operator::Get, Some((first, _)), _) => {
                    block.ops.extend(op.result.map(|result| Op::copy(result, Var(first + index), origin)))
                }
                (Operator::Length, Some((_, length)), _) => {
                    block.ops.extend(op.result.map(|result| Op::copy(result, cx.int(length.into()), origin)))
                }
                (_, _, Some((first, length))) => {
                    for at in 0..length {
                        let item = read.map_or_else(|| first_item(cx, &op, at as usize), |(from, _)| Var(from + at));
                        block.ops.push(Op::copy(Var(first + at), item, origin));
                    }
                }
                _ => block.ops.push(op),
            }
        }
    }
    true
}

/// Gives an `object` temporary the type that all of its values have, so that it can be joined with their locals.
pub(super) fn narrow_types(cx: &Context, body: &mut Body) {
    let (mut types, mut is_mixed) = (vec![None; body.locals.len()], vec![false; body.locals.len()]);
    let is_open = |variable: Var| {
        matches!(body.locals.get(variable.0 as usize), Some(Local { ty: Ty::OBJECT, source: None, .. }))
    };
    body.passed().for_each(|passed| is_mixed[passed.index()] = true);
    for op in body.ops() {
        let mut meet = |variable: Var, ty: Ty| {
            is_mixed[variable.index()] |= op.modifies != 0 || *types[variable.index()].get_or_insert(ty) != ty;
        };
        if let Some(result) = op.result.filter(|result| is_open(*result)) {
            meet(result, cx.result_ty(body, op));
        }
        // It must suit its readers too, since a cast may be wrong.
        for (at, input) in op.inputs.iter().enumerate().filter(|(_, input)| is_open(**input)) {
            match (op.kind, op.result) {
                (Kind::Extern(id, _), _) if cx.callee(id).inputs[at] != Ty::OBJECT => {
                    meet(*input, cx.callee(id).inputs[at])
                }
                (Kind::Copy, Some(to)) if !is_open(to) && cx.ty(body, to) != Ty::OBJECT => {
                    meet(*input, cx.ty(body, to))
                }
                (Kind::Extern(..), _) if op.modifies == 0 => {}
                (Kind::Copy, Some(to)) if !is_open(to) => {}
                _ => meet(*input, Ty::OBJECT),
            }
        }
    }
    let conditions = body.blocks.iter().filter_map(|block| block.exit.condition()).filter(|it| is_open(*it));
    conditions.for_each(|it| is_mixed[it.index()] |= types[it.index()] != Some(Ty::BOOL));
    for ((local, ty), is_mixed) in body.locals.iter_mut().zip(types).zip(is_mixed) {
        if let Some(ty) = ty.filter(|_| !is_mixed) {
            (local.ty, local.is_exact) = (ty, false);
        }
    }
}

/// For a new array whose elements are known.
fn made_length(cx: &Context, op: &Op) -> Option<usize> {
    let length = match cx.operator_of(op) {
        Operator::NewArray if cx.callee(op.callee()?).result == Ty::OBJECTS => {
            cx.whole(op.inputs[0], Ty::INT)?.try_into().ok()?
        }
        Operator::CloneArray => match cx.value(op.inputs[0])? {
            // An array inside it would lose its identity.
            Value::Array { ty, items } if ty == cx.types.name(Ty::OBJECTS) && items.len() <= MAX_LENGTH => {
                items.iter().all(|item| !matches!(item, Value::Array { .. } | Value::This)).then_some(items.len())?
            }
            _ => return None,
        },
        _ => return None,
    };
    (length <= MAX_LENGTH).then_some(length)
}

fn first_item(cx: &mut Context, op: &Op, at: usize) -> Var {
    let module = cx.module;
    let item = match cx.constants[op.inputs[0].index()].value {
        super::context::ConstantValue::Written(id) => match &module[id].value {
            Value::Array { items, .. } => &items[at],
            _ => &Value::Null,
        },
        _ => &Value::Null,
    };
    match item.ty().map(|ty| cx.types.named(ty)) {
        Some(ty) => cx.made(ty, item.clone()),
        None => cx.zero(Ty::OBJECT),
    }
}

/// A local that is never copied is the only reference to its arrays. Those that are cloned from each other are
/// replaced together or not at all.
fn survey(cx: &Context, body: &Body) -> Vec<State> {
    let (mut states, mut reach) = (vec![State::Unseen; body.locals.len()], vec![0; body.locals.len()]);
    let mut groups: Vec<usize> = (0..body.locals.len()).collect();
    let root = |groups: &mut [usize], mut at: usize| {
        while groups[at] != at {
            groups[at] = groups[groups[at]];
            at = groups[at];
        }
        at
    };
    let note = |states: &mut [State], variable: Var, new: State| {
        if let Some(state) = states.get_mut(variable.0 as usize).filter(|_| new != State::Unseen) {
            *state = if *state == State::Unseen || *state == new { new } else { State::Escapes };
        }
    };
    body.passed().for_each(|passed| note(&mut states, passed, State::Escapes));
    for op in body.ops() {
        let (operator, first) = (cx.operator_of(op), op.inputs.first().copied().filter(|first| first.is_local()));
        let is_own =
            op.callee().is_some_and(|id| matches!(cx.callee(id).inputs.first(), Some(&(Ty::OBJECTS | Ty::ARRAY))));
        let index = op.inputs.get(1).and_then(|index| usize::try_from(cx.whole(*index, Ty::INT)?).ok());
        let (mut skipped, mut result) = (1, made_length(cx, op).map_or(State::Escapes, State::Length));
        match (operator, first.filter(|_| is_own), index, op.result) {
            (Operator::Get | Operator::Set, Some(array), Some(index), _) => {
                reach[array.0 as usize] = reach[array.0 as usize].max(index + 1);
            }
            (Operator::Length, Some(_), ..) => {}
            (Operator::CloneArray, Some(array), _, Some(copy)) if copy.is_local() => {
                let (a, b) = (root(&mut groups, array.0 as usize), root(&mut groups, copy.0 as usize));
                (groups[a], result) = (b, State::Unseen);
            }
            _ => skipped = 0,
        }
        op.inputs.iter().skip(skipped).for_each(|input| note(&mut states, *input, State::Escapes));
        op.result.into_iter().for_each(|written| note(&mut states, written, result));
    }
    body.blocks.iter().filter_map(|it| it.exit.condition()).for_each(|it| note(&mut states, it, State::Escapes));
    for local in 0..states.len() {
        let (group, own) = (root(&mut groups, local), states[local]);
        note(&mut states, Var(group as u32), own);
    }
    for (local, reach) in reach.into_iter().enumerate() {
        let group = root(&mut groups, local);
        if matches!(states[group], State::Length(length) if reach > length) {
            states[group] = State::Escapes;
        }
    }
    (0..states.len()).map(|local| states[root(&mut groups, local)]).collect()
}
