//! Constant values, and C#'s arithmetic on them.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Rem, Sub};
use std::sync::Arc;

use rust_decimal::Decimal;

use crate::limits::MAX_CONSTANT_LENGTH;
use crate::symbols::Type;
use crate::syntax::{BinaryOperator, UnaryOperator};

/// The node that holds it has its type. Equal constants have the same bits, so `0.0` is not `-0.0`, nor `1m` `1.0m`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Null,
    Bool(bool),
    /// Also a `char` or an enum.
    Integer(i128),
    Float(u32),
    Double(u64),
    Decimal {
        mantissa: i128,
        scale: u32,
    },
    String(Arc<[u16]>),
}

/// Why there is no value.
pub(super) type Folded = Result<Constant, &'static str>;

const OVERFLOW: &str = "The value is out of its type's range";
const BY_ZERO: &str = "This divides by zero";
const UNDEFINED: &str = "This has no constant value";

impl From<f32> for Constant {
    fn from(value: f32) -> Self {
        Self::Float(value.to_bits())
    }
}

impl From<f64> for Constant {
    fn from(value: f64) -> Self {
        Self::Double(value.to_bits())
    }
}

impl From<Decimal> for Constant {
    fn from(value: Decimal) -> Self {
        Self::Decimal { mantissa: value.mantissa(), scale: value.scale() }
    }
}

impl From<&str> for Constant {
    fn from(text: &str) -> Self {
        Self::String(text.encode_utf16().collect())
    }
}

impl Constant {
    pub fn integer(&self) -> Option<i128> {
        if let Self::Integer(value) = self { Some(*value) } else { None }
    }

    pub fn text(&self) -> Option<String> {
        if let Self::String(units) = self { Some(String::from_utf16_lossy(units)) } else { None }
    }

    fn real(&self) -> Option<f64> {
        match *self {
            Self::Float(bits) => Some(f32::from_bits(bits).into()),
            Self::Double(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    fn decimal(&self) -> Option<Decimal> {
        let Self::Decimal { mantissa, scale } = *self else { return None };
        Decimal::try_from_i128_with_scale(mantissa, scale).ok()
    }

    /// From one numeric type to another.
    pub fn convert(&self, to: Type, is_checked: bool) -> Folded {
        if let Some(value) = self.integer() {
            return match to {
                Type::FLOAT => Ok((value as f32).into()),
                Type::DOUBLE => Ok((value as f64).into()),
                Type::DECIMAL => Ok(Self::Decimal { mantissa: value, scale: 0 }),
                _ => fit(value, to, is_checked),
            };
        }
        if let Some(value) = self.decimal() {
            let real = || value.to_string().parse::<f64>().map_err(|_| OVERFLOW);
            return match to {
                Type::FLOAT => Ok((real()? as f32).into()),
                Type::DOUBLE => Ok(real()?.into()),
                Type::DECIMAL => Ok(self.clone()),
                _ => fit(value.mantissa() / 10i128.pow(value.scale()), to, true),
            };
        }
        let value = self.real().ok_or(UNDEFINED)?;
        match to {
            Type::FLOAT => Ok((value as f32).into()),
            Type::DOUBLE => Ok(value.into()),
            Type::DECIMAL => {
                // .NET keeps 7 digits of a float and 15 of a double.
                let digits = if matches!(self, Self::Float(_)) { 6 } else { 14 };
                let rounded: f64 = format!("{value:.digits$e}").parse().map_err(|_| OVERFLOW)?;
                rounded.to_string().parse::<Decimal>().map(|it| it.normalize().into()).map_err(|_| OVERFLOW)
            }
            _ if value.is_finite() && to.holds(value as i128) => Ok(Self::Integer(value as i128)),
            _ if is_checked => Err(OVERFLOW),
            _ => Ok(Self::Integer(0)),
        }
    }

    pub(super) fn unary(&self, operator: UnaryOperator, ty: Type, is_checked: bool) -> Folded {
        Ok(match (operator, self) {
            (UnaryOperator::Plus, _) => self.clone(),
            (UnaryOperator::Not, Self::Bool(value)) => Self::Bool(!value),
            (UnaryOperator::Complement, Self::Integer(value)) => Self::Integer(ty.wrap(!value)),
            (UnaryOperator::Minus, Self::Integer(value)) => fit(-value, ty, is_checked)?,
            (UnaryOperator::Minus, Self::Float(bits)) => (-f32::from_bits(*bits)).into(),
            (UnaryOperator::Minus, Self::Double(bits)) => (-f64::from_bits(*bits)).into(),
            (UnaryOperator::Minus, &Self::Decimal { mantissa, scale }) => Self::Decimal { mantissa: -mantissa, scale },
            _ => return Err(UNDEFINED),
        })
    }

    /// `ty` is that of the left operand.
    pub(super) fn binary(&self, operator: BinaryOperator, right: &Self, ty: Type, is_checked: bool) -> Folded {
        use BinaryOperator as Op;
        if operator.is_comparison() {
            let order = self.compare(right);
            return Ok(Self::Bool(match operator {
                Op::Equal => order == Some(Ordering::Equal),
                Op::NotEqual => order != Some(Ordering::Equal),
                Op::Less => order.is_some_and(Ordering::is_lt),
                Op::Greater => order.is_some_and(Ordering::is_gt),
                Op::LessOrEqual => order.is_some_and(Ordering::is_le),
                _ => order.is_some_and(Ordering::is_ge),
            }));
        }
        match (self, right) {
            (&Self::Bool(a), &Self::Bool(b)) => Ok(Self::Bool(match operator {
                Op::And | Op::AndAlso => a && b,
                Op::Or | Op::OrElse => a || b,
                _ => a != b,
            })),
            (&Self::Integer(a), &Self::Integer(b)) => integers(operator, a, b, ty, is_checked),
            (&Self::Float(a), &Self::Float(b)) => Ok(reals(operator, f32::from_bits(a), f32::from_bits(b)).into()),
            (&Self::Double(a), &Self::Double(b)) => Ok(reals(operator, f64::from_bits(a), f64::from_bits(b)).into()),
            (Self::String(a), Self::String(b)) if a.len() + b.len() > MAX_CONSTANT_LENGTH => {
                Err("The string is longer than the limit of 4,194,304 characters")
            }
            (Self::String(a), Self::String(b)) => Ok(Self::String([&a[..], &b[..]].concat().into())),
            (Self::Null, Self::Null) => Ok("".into()),
            (text, Self::Null) | (Self::Null, text) => Ok(text.clone()),
            _ => decimals(operator, self.decimal().ok_or(UNDEFINED)?, right.decimal().ok_or(UNDEFINED)?),
        }
    }

    fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a.cmp(b)),
            (Self::Float(_) | Self::Double(_), _) => self.real()?.partial_cmp(&other.real()?),
            (Self::Decimal { .. }, _) => Some(self.decimal()?.cmp(&other.decimal()?)),
            _ => (self == other).then_some(Ordering::Equal),
        }
    }
}

fn fit(value: i128, ty: Type, is_checked: bool) -> Folded {
    if is_checked && !ty.holds(value) { Err(OVERFLOW) } else { Ok(Constant::Integer(ty.wrap(value))) }
}

fn integers(operator: BinaryOperator, a: i128, b: i128, ty: Type, is_checked: bool) -> Folded {
    use BinaryOperator as Op;
    let shift = b & if matches!(ty, Type::LONG | Type::ULONG) { 63 } else { 31 };
    let value = match operator {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply if is_checked => a.checked_mul(b).ok_or(OVERFLOW)?,
        Op::Multiply => a.wrapping_mul(b),
        Op::Divide => a.checked_div(b).ok_or(BY_ZERO)?,
        Op::Remainder => a.checked_rem(b).ok_or(BY_ZERO)?,
        Op::ShiftLeft => ty.wrap(a << shift),
        Op::ShiftRight => a >> shift,
        Op::And => a & b,
        Op::Or => a | b,
        _ => a ^ b,
    };
    fit(value, ty, is_checked)
}

fn reals<T>(operator: BinaryOperator, a: T, b: T) -> T
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T> + Rem<Output = T>,
{
    match operator {
        BinaryOperator::Add => a + b,
        BinaryOperator::Subtract => a - b,
        BinaryOperator::Multiply => a * b,
        BinaryOperator::Divide => a / b,
        _ => a % b,
    }
}

fn decimals(operator: BinaryOperator, a: Decimal, b: Decimal) -> Folded {
    let value = match operator {
        BinaryOperator::Add => a.checked_add(b),
        BinaryOperator::Subtract => a.checked_sub(b),
        BinaryOperator::Multiply => a.checked_mul(b),
        _ if b.is_zero() => return Err(BY_ZERO),
        // .NET keeps no more trailing zeros than the operands' scales call for.
        BinaryOperator::Divide => a.checked_div(b).map(|quotient| {
            let mut quotient = quotient.normalize();
            quotient.rescale(quotient.scale().max(a.scale().saturating_sub(b.scale())));
            quotient
        }),
        _ => a.checked_rem(b),
    };
    value.map(Constant::from).ok_or(OVERFLOW)
}
