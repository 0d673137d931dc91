//! `Assert` and `TestWorld`, which only this machine has.

use super::object::type_at;
use crate::call::{Call, Handler};
use crate::stop::{Reason, Result, Stop, bad_argument, out_of_range, stop, unsupported};
use crate::store::narrow;
use crate::trace::brief;
use crate::types::Type;
use crate::{Value, frames_in};

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "AreEqual" => |c| if are_equal(c) { Ok(Value::Null) } else { Err(unequal(c)) },
        "AreNotEqual" => |c| check(c, !are_equal(c), |c| format!("not {}", show(c, 0)), 1),
        "AreClose" => |c| {
            let holds = c.f64(0) == c.f64(1) || (c.f64(0) - c.f64(1)).abs() <= c.f64(2);
            check(c, holds, |c| format!("{} ± {}", show(c, 0), show(c, 2)), 1)
        },
        "IsTrue" => |c| check(c, c.bool(0), |_| "True".into(), 0),
        "IsFalse" => |c| check(c, !c.bool(0), |_| "False".into(), 0),
        "IsNull" => |c| check(c, c.m.scene.is_gone(c.arg(0)), |_| "null".into(), 0),
        "IsNotNull" => |c| check(c, !c.m.scene.is_gone(c.arg(0)), |_| "not null".into(), 0),
        "Fail" => |c| Err(stop(Reason::AssertFailed { expected: None, actual: None }, message(c))),
        "Create" => |c| c.m.expect_no_network().and_then(|()| c.m.add_object(&c.string(0)?, Value::Null)),
        "AddComponent" => |c| c.m.expect_no_network().and_then(|()| c.m.add_typed(c.arg(0), type_at(c, 1)?)),
        "AddBehaviour" => |c| {
            c.m.expect_no_network()?;
            let name = c.string(1)?;
            let program = c.m.programs.iter().position(|program| program.name == name);
            let missing = || unsupported(format!("the behaviour {name}, which is not among the compiled sources"));
            c.m.add_behaviour(c.arg(0), program.ok_or_else(missing)?)
        },
        "AdvanceFrames" => |c| c.m.advance(c.int(0).try_into().map_err(|_| out_of_range())?).map(|()| Value::Null),
        "AdvanceSeconds" => |c| match c.f32(0) {
            seconds @ 0.0.. => c.m.advance(frames_in(seconds)).map(|()| Value::Null),
            _ => Err(bad_argument("time cannot go back")),
        },
        _ => return None,
    })
}

fn items<'a>(c: &'a Call, value: Value) -> Option<&'a [Value]> {
    let Value::Ref(ty, id) = value else { return None };
    ty.element().map(|_| c.m.store.items(id))
}

/// Two arrays are equal when their items are, as in NUnit. Arrays inside them must be the same arrays.
fn are_equal(c: &Call) -> bool {
    match items(c, c.arg(0)).zip(items(c, c.arg(1))) {
        Some((a, b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(c, *a, *b)),
        None => is_same(c, c.arg(0), c.arg(1)),
    }
}

/// Numbers of different types are equal when their values are.
fn is_same(c: &Call, a: Value, b: Value) -> bool {
    match (a.integer(), b.integer()) {
        _ if a.ty() == b.ty() || !a.ty().is_number() || !b.ty().is_number() => c.m.equals(a, b) || c.m.equals(b, a),
        (Some(a), Some(b)) => a == b,
        _ => a.real() == b.real(),
    }
}

fn unequal(c: &mut Call) -> Box<Stop> {
    let mut sides = [0, 1].map(|at| show(c, at));
    if sides[0] == sides[1] {
        let pair = items(c, c.arg(0)).zip(items(c, c.arg(1)));
        let index = pair.and_then(|(a, b)| a.iter().zip(b).position(|(a, b)| !is_same(c, *a, *b)));
        for (at, side) in sides.iter_mut().enumerate() {
            let value = index.and_then(|index| items(c, c.arg(at))?.get(index).copied()).unwrap_or(c.arg(at));
            let (text, ty) = (text_of(c, value), c.m.types.short_name(value.ty()));
            *side = format!("{text} ({ty}){}", index.map(|index| format!(" at index {index}")).unwrap_or_default());
        }
    }
    let [expected, actual] = sides.map(Some);
    stop(Reason::AssertFailed { expected, actual }, message(c))
}

fn show(c: &mut Call, at: usize) -> String {
    const SHOWN: usize = 16;
    let Some(all) = items(c, c.arg(at)) else { return text_of(c, c.arg(at)) };
    let (first, count) = (all[..all.len().min(SHOWN)].to_vec(), all.len());
    let more = (count > SHOWN).then(|| format!("... {count} items"));
    format!("[{}]", Vec::from_iter(first.into_iter().map(|item| text_of(c, item)).chain(more)).join(", "))
}

fn text_of(c: &mut Call, value: Value) -> String {
    let text = match value {
        Value::Null => return "null".into(),
        // The usual two decimals would make different vectors look equal.
        Value::Floats(..) => c.m.text_of(value, "R"),
        _ => c.m.text_of(value, ""),
    };
    text.map_or_else(|_| c.m.types.full_name(value.ty()), |text| brief(&text))
}

fn message(c: &Call) -> String {
    let last = c.count() - 1;
    c.text_or_null(last)
        .filter(|_| c.callee.ty(last) == Type::STRING)
        .map(|text| narrow(&text[..text.len().min(2000)]))
        .unwrap_or_default()
}

fn check(c: &mut Call, holds: bool, expected: fn(&mut Call) -> String, actual: usize) -> Result<Value> {
    if holds {
        return Ok(Value::Null);
    }
    Err(stop(Reason::AssertFailed { expected: Some(expected(c)), actual: Some(show(c, actual)) }, message(c)))
}
