//! Works out externs whose inputs are constants. One that would halt is left to do so.

use super::body::Var;
use super::context::Context;
use super::context::Scalar::{self, Real, Whole};
use super::effects::Operator;
use super::types::Ty;
use crate::ir::{ExternId, Value};
use crate::lower::{PRESETS, STRUCTS};

/// Longer strings are joined as the program runs, so that folding cannot make a huge one.
const MAX_JOINED_BYTES: usize = 1024;

pub(super) fn fold(cx: &mut Context, id: ExternId, inputs: &[Var]) -> Option<Var> {
    let callee = cx.callee(id);
    let (operator, result) = (callee.operator, callee.result);
    let scalar = |at: usize| cx.scalar_as(*inputs.get(at)?, callee.inputs[at]);
    match operator {
        Operator::Other | Operator::GetVariable => None,
        Operator::Preset(at) => {
            let size = STRUCTS.iter().find(|it| it.0 == cx.types.name(result))?.1;
            let numbers = &PRESETS[at as usize].1[..size];
            Some(cx.shared(result, u64::from(at) + 1, |cx| structure(cx, result, numbers.iter().copied())))
        }
        Operator::Construct => {
            let number = |at| if let Some(Real(number)) = scalar(at) { Some(number as f32) } else { None };
            let numbers = (0..inputs.len()).map(number).collect::<Option<Vec<_>>>()?;
            Some(cx.made(result, structure(cx, result, numbers.into_iter())))
        }
        Operator::Part(at) => match cx.value(inputs[0])? {
            Value::Struct { ty, fields } if ty == cx.types.name(callee.inputs[0]) => {
                Some(cx.made(Ty::FLOAT, fields.get(at as usize)?.clone()))
            }
            _ => None,
        },
        Operator::Length => match (cx.value(inputs[0])?, callee.inputs[0]) {
            (Value::String(text), Ty::STRING) => Some(cx.int(text.encode_utf16().count() as i128)),
            (Value::Array { items, .. }, Ty::ARRAY) => Some(cx.int(items.len() as i128)),
            _ => None,
        },
        Operator::Character => {
            let Value::String(text) = cx.value(inputs[0])? else { return None };
            let unit = text.encode_utf16().nth(cx.whole(inputs[1], Ty::INT)?.try_into().ok()?)?;
            Some(cx.scalar(Ty::CHAR, Whole(unit.into())))
        }
        Operator::Concat => {
            let parts = inputs.iter().map(|input| Some(text(cx, *input)?.unwrap_or_default()));
            let parts = parts.collect::<Option<Vec<_>>>()?;
            let joined =
                (parts.iter().map(|it| it.len()).sum::<usize>() <= MAX_JOINED_BYTES).then(|| parts.concat())?;
            Some(cx.made(Ty::STRING, Value::String(joined)))
        }
        Operator::Same | Operator::Distinct => {
            let [left, right] = [inputs[0], inputs[1]].map(|input| cx.is_null(input));
            (left || right).then(|| cx.truth((left == right) == (operator == Operator::Same)))
        }
        Operator::Equal | Operator::Unequal if callee.inputs[0] == Ty::STRING => {
            Some(cx.truth((text(cx, inputs[0])? == text(cx, inputs[1])?) == (operator == Operator::Equal)))
        }
        _ => {
            let (left, ty) = (scalar(0)?, callee.inputs[0]);
            let folded = match (left, if inputs.len() == 1 { left } else { scalar(1)? }) {
                _ if operator == Operator::Convert => convert(left, ty, result)?,
                (Whole(left), Whole(right)) => Whole(wholes(operator, ty, left, right, result)?),
                (Real(left), Real(right)) => reals(operator, left, right, result)?,
                _ => return None,
            };
            Some(cx.scalar(result, folded))
        }
    }
}

fn structure(cx: &Context, ty: Ty, numbers: impl Iterator<Item = f32>) -> Value {
    Value::Struct { ty: cx.types.name(ty).to_owned(), fields: numbers.map(Value::Single).collect() }
}

/// The inner `None` is a null.
fn text<'c>(cx: &'c Context, constant: Var) -> Option<Option<&'c str>> {
    match cx.value(constant)? {
        Value::String(text) => Some(Some(text)),
        _ => cx.is_null(constant).then_some(None),
    }
}

pub(super) fn compare<T: PartialOrd>(operator: Operator, left: T, right: T) -> Option<bool> {
    Some(match operator {
        Operator::Equal => left == right,
        Operator::Unequal => left != right,
        Operator::Less => left < right,
        Operator::AtMost => left <= right,
        Operator::Greater => left > right,
        Operator::AtLeast => left >= right,
        _ => return None,
    })
}

fn wholes(operator: Operator, ty: Ty, left: i128, right: i128, result: Ty) -> Option<i128> {
    let shift = right & if ty == Ty::LONG || ty == Ty::ULONG { 63 } else { 31 };
    let number = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide | Operator::Remainder => {
            let quotient = left.checked_div(right).filter(|quotient| result.wrap(*quotient) == *quotient)?;
            if operator == Operator::Divide { quotient } else { left % right }
        }
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft => left << shift,
        Operator::ShiftRight => left >> shift,
        Operator::Negate => -left,
        Operator::Not if ty == Ty::BOOL => 1 - left,
        Operator::Min => left.min(right),
        Operator::Max => left.max(right),
        _ => compare(operator, left, right)?.into(),
    };
    Some(result.wrap(number))
}

fn reals(operator: Operator, left: f64, right: f64, result: Ty) -> Option<Scalar> {
    // A double holds one operation on floats closely enough that rounding it again is right.
    let number = match operator {
        _ if [left, right].iter().any(|it| *it != 0.0 && it.abs() < f32::MIN_POSITIVE.into()) => return None,
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder => left % right,
        Operator::Negate => -left,
        _ => return Some(Whole(compare(operator, left, right)?.into())),
    };
    rounded(number, result)
}

/// Processors differ in the bits of a NaN, and in whether they keep the smallest numbers.
fn rounded(number: f64, ty: Ty) -> Option<Scalar> {
    let (number, is_tiny) = match ty {
        Ty::FLOAT => ((number as f32).into(), (number as f32).is_subnormal()),
        _ => (number, number.is_subnormal()),
    };
    (!f64::is_nan(number) && !is_tiny).then_some(Real(number))
}

fn convert(value: Scalar, from: Ty, to: Ty) -> Option<Scalar> {
    match value {
        _ if from == Ty::BOOL || to == Ty::BOOL => None,
        Whole(number) if to.is_integer() => (to.wrap(number) == number).then_some(value),
        // Runtimes round the largest integers differently.
        Whole(number) if from != Ty::CHAR && number.abs() < 1 << 53 => rounded(number as f64, to),
        Real(number) if to.is_real() => rounded(number, to),
        _ => None,
    }
}
