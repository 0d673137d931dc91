//! Operators, parsing and constants of the primitive types.

use std::cmp::Ordering;

use crate::Value::{self, Bool};
use crate::call::{Call, Extern, Handler};
use crate::parse::parse;
use crate::stop::{Result, bad_format, division_by_zero, null_argument, overflow};
use crate::store::narrow;
use crate::types::Type;

pub(super) fn find(callee: &Extern) -> Option<Handler> {
    Some(match callee.name {
        "op_UnaryNegation" if callee.owner == Type::BOOL => |c| Ok(Bool(!c.bool(0))),
        "op_LogicalAnd" | "op_ConditionalAnd" => |c| bitwise(c, |a, b| a & b),
        "op_LogicalOr" | "op_ConditionalOr" => |c| bitwise(c, |a, b| a | b),
        "op_LogicalXor" | "op_ConditionalXor" => |c| bitwise(c, |a, b| a ^ b),
        "op_LeftShift" => |c| shift(c, |a, b| a << b),
        "op_RightShift" => |c| shift(c, |a, b| a >> b),
        "op_Addition" => |c| arithmetic(c, i128::wrapping_add, |a, b| a + b),
        "op_Subtraction" => |c| arithmetic(c, i128::wrapping_sub, |a, b| a - b),
        "op_Multiplication" => |c| arithmetic(c, i128::wrapping_mul, |a, b| a * b),
        "op_Division" => |c| check_division(c).and_then(|()| arithmetic(c, |a, b| a / b, |a, b| a / b)),
        "op_Remainder" => |c| check_division(c).and_then(|()| arithmetic(c, |a, b| a % b, |a, b| a % b)),
        "op_UnaryMinus" => |c| arithmetic(c, |a, _| -a, |a, _| -a),
        "IsNaN" => |c| Ok(Bool(c.f64(0).is_nan())),
        "IsInfinity" => |c| Ok(Bool(c.f64(0).is_infinite())),
        "IsPositiveInfinity" => |c| Ok(Bool(c.f64(0) == f64::INFINITY)),
        "IsNegativeInfinity" => |c| Ok(Bool(c.f64(0) == f64::NEG_INFINITY)),
        "Parse" => |c| parse_argument(c, c.callee.owner)?.map_err(|stop| deliberate_halt(c).unwrap_or(stop)),
        "TryParse" => |c| match parse_argument(c, c.callee.owner)? {
            Ok(value) => c.answer(true, value),
            Err(_) => c.answer(false, c.m.types.zero(c.callee.owner)),
        },
        "get_TrueString" => |c| c.new_string("True"),
        "get_FalseString" => |c| c.new_string("False"),
        "get_NaN" => |c| Ok(real(c, f64::NAN)),
        "get_PositiveInfinity" => |c| Ok(real(c, f64::INFINITY)),
        "get_NegativeInfinity" => |c| Ok(real(c, f64::NEG_INFINITY)),
        "get_Epsilon" => |c| Ok(Value::from_bits(c.callee.owner, 1)),
        "get_MaxValue" => |c| Ok(extreme(c.callee.owner, 1.)),
        "get_MinValue" => |c| Ok(extreme(c.callee.owner, -1.)),
        name => return comparison(name),
    })
}

pub(super) fn comparison(name: &str) -> Option<Handler> {
    Some(match name {
        "op_Equality" => |c| Ok(Bool(order(c)? == Some(Ordering::Equal))),
        "op_Inequality" => |c| Ok(Bool(order(c)? != Some(Ordering::Equal))),
        "op_LessThan" => |c| Ok(Bool(order(c)?.is_some_and(Ordering::is_lt))),
        "op_LessThanOrEqual" => |c| Ok(Bool(order(c)?.is_some_and(Ordering::is_le))),
        "op_GreaterThan" => |c| Ok(Bool(order(c)?.is_some_and(Ordering::is_gt))),
        "op_GreaterThanOrEqual" => |c| Ok(Bool(order(c)?.is_some_and(Ordering::is_ge))),
        _ => return None,
    })
}

fn order(c: &Call) -> Result<Option<Ordering>> {
    match c.arg(0) {
        Value::F32(_) | Value::F64(_) => Ok(c.f64(0).partial_cmp(&c.f64(1))),
        first => c.m.compare(first, c.arg(1)).map(Some),
    }
}

/// A double holds the exact result of one operation on floats closely enough that rounding it again is right.
pub(super) fn real(c: &Call, number: f64) -> Value {
    if c.callee.result() == Type::F32 { Value::F32(number as f32) } else { Value::F64(number) }
}

fn arithmetic(c: &Call, integers: fn(i128, i128) -> i128, reals: fn(f64, f64) -> f64) -> Result<Value> {
    Ok(match c.arg(0).integer() {
        Some(a) => Value::wrap(c.callee.result(), integers(a, c.arg(1).integer().unwrap_or(0))),
        None => real(c, reals(c.f64(0), c.f64(1))),
    })
}

pub(super) fn check_division(c: &Call) -> Result<()> {
    match (c.arg(0), c.arg(1).integer()) {
        (_, Some(0)) => Err(division_by_zero()),
        (Value::I32(i32::MIN) | Value::I64(i64::MIN), Some(-1)) => Err(overflow()),
        _ => Ok(()),
    }
}

fn bitwise(c: &Call, combine: fn(i128, i128) -> i128) -> Result<Value> {
    let number = |at| c.arg(at).integer().unwrap_or(c.bool(at).into());
    Ok(Value::from_bits(c.callee.result(), combine(number(0), number(1)) as u64))
}

fn shift(c: &Call, apply: fn(i128, i64) -> i128) -> Result<Value> {
    let mask = if c.callee.result().size() == Some(8) { 63 } else { 31 };
    Ok(Value::wrap(c.callee.result(), apply(c.arg(0).integer().unwrap_or(0), c.int(1) & mask)))
}

fn extreme(ty: Type, sign: f32) -> Value {
    let bits = 8 * ty.size().unwrap_or(8) - usize::from(Value::fit(ty, -1).is_some());
    match ty {
        Type::F32 => Value::F32(f32::MAX * sign),
        Type::F64 => Value::F64(f64::MAX * f64::from(sign)),
        _ => Value::wrap(ty, (1 << bits) - i128::from(sign > 0.)),
    }
}

/// The first argument as a `ty`. The outer error is one that `TryParse` has too.
pub(super) fn parse_argument(c: &Call, ty: Type) -> Result<Result<Value>> {
    let Some(units) = c.text_or_null(0) else { return Ok(Err(null_argument())) };
    let text = narrow(&units);
    let word = || text.trim_matches(|it: char| it.is_whitespace() || it == '\0').to_ascii_lowercase();
    Ok(match (ty, &units[..]) {
        (Type::BOOL, _) => word().parse().map(Bool).map_err(|_| bad_format()),
        (Type::CHAR, [unit]) => Ok(Value::Char(*unit)),
        (Type::CHAR, _) => Err(bad_format()),
        _ => parse(ty, &text, c.callee.position(Type::NUMBER_STYLES).map(|at| c.int(at)))?,
    })
}

/// A compiled program halts by parsing `Halt: ` and its reason.
fn deliberate_halt(c: &Call) -> Option<Box<crate::Stop>> {
    crate::store::narrow(&c.text_or_null(0)?).strip_prefix("Halt: ").map(crate::stop::halt)
}
