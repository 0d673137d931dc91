//! What every value has, enums' members, and `System.Type`.

use scenewright_udon_api::TypeKind;

use crate::Value::{self, Bool, I32};
use crate::call::{Call, Extern, Handler};
use crate::stop::{Result, null_argument, unsupported};
use crate::types::{Type, Types};

pub(super) fn find(callee: &Extern, types: &Types) -> Option<Handler> {
    let is_enum = types.kind(callee.owner) == TypeKind::Enum;
    let takes_only_format = (1..callee.inputs).all(|at| matches!(callee.ty(at), Type::STRING | Type::PROVIDER));
    Some(match (callee.name, callee.inputs, callee.has_receiver) {
        ("GetType", 1, true) => |c| Ok(Value::Type(c.arg(0).ty())),
        ("ToString", _, true) if takes_only_format => to_string,
        ("Equals", 2, _) => |c| Ok(Bool(c.m.equals(c.arg(0), c.arg(1)))),
        ("CompareTo", 2, true) => compare_to,
        ("GetHashCode", 1, true) => hash_code,
        ("ctor", 0, _) if callee.owner == Type::OBJECT => |c| c.new_items(Vec::new()),
        ("op_Equality" | "ReferenceEquals", 2, _) if callee.owner == Type::OBJECT => |c| is_same(c).map(Bool),
        ("op_Inequality", 2, _) if callee.owner == Type::OBJECT => |c| is_same(c).map(|same| Bool(!same)),
        (name, 0, _) if is_enum && name.starts_with("get_") => |c| {
            let members = c.m.types.members(c.callee.owner);
            let member = members.iter().find(|(name, _)| *name == &c.callee.name[4..]);
            Ok(Value::Enum(c.callee.owner, member.ok_or_else(|| c.unsupported())?.1 as i64))
        },
        _ => return None,
    })
}

fn to_string(c: &mut Call) -> Result<Value> {
    if let text @ Value::Str(_) = c.arg(0) {
        return Ok(text);
    }
    let format = c.text_or_null(1).map(|format| crate::store::narrow(&format)).unwrap_or_default();
    let text = c.m.text_of(c.arg(0), &format)?;
    c.new_text(&text)
}

fn compare_to(c: &mut Call) -> Result<Value> {
    let (a, b) = (c.arg(0), c.arg(1));
    let order = c.m.compare(a, b)? as i32;
    // The types that are narrower than an int give their difference.
    let is_narrow = a.ty().is_integer() && a.ty().size() < Some(4) && !b.is_null();
    Ok(I32(if is_narrow { (c.int(0) - c.int(1)) as i32 } else { order }))
}

/// Runtimes agree on the codes of most numbers. For other values all that holds is that equal ones have one code.
fn hash_code(c: &mut Call) -> Result<Value> {
    let (value, bits) = (c.arg(0), c.arg(0).bits());
    Ok(I32(match value {
        Value::Bool(_) | Value::U8(_) | Value::U16(_) | Value::I32(_) | Value::U32(_) => bits as i32,
        Value::Char(_) => (bits | bits << 16) as i32,
        Value::F32(it) if !it.is_nan() => (it + 0.).to_bits() as i32,
        Value::F64(0.) => 0,
        Value::F64(it) if !it.is_nan() => (bits ^ bits >> 32) as i32,
        Value::I64(_) | Value::U64(_) => (bits ^ bits >> 32) as i32,
        Value::Enum(ty, number) if c.m.types.underlying(ty) == Type::I32 => number as i32,
        Value::F32(_) => 0x7F80_0000,
        Value::F64(_) => 0x7FF0_0000,
        Value::I8(it) => it.into(),
        Value::I16(it) => it.into(),
        Value::Enum(_, number) | Value::Ticks(_, number) => (number ^ number >> 32) as i32,
        Value::Str(id) => mixed(c.m.store.text(id).iter().map(|unit| u32::from(*unit))),
        Value::Floats(_, parts) => mixed(parts.iter().filter(|it| !it.is_nan()).map(|it| (it + 0.).to_bits())),
        Value::Ints(_, parts) => mixed(parts.iter().map(|it| *it as u32)),
        Value::Decimal(number) => {
            let words = number.normalize().serialize();
            words.as_chunks().0.iter().fold(0, |code, word| code ^ i32::from_le_bytes(*word))
        }
        Value::Unity(_, index) => index as i32,
        Value::Ref(ty, id) if ty != Type::URL && !c.m.types.is_value_type(ty) => id.0 as i32,
        _ => 0,
    }))
}

fn mixed(parts: impl Iterator<Item = u32>) -> i32 {
    let code = parts.fold(17, |code: u32, part| (code.rotate_left(5) ^ part).wrapping_mul(0x9E37_79B1));
    (code ^ code >> 16) as i32
}

fn is_same(c: &mut Call) -> Result<bool> {
    let (a, b) = (c.arg(0), c.arg(1));
    if c.m.types.is_value_type(a.ty()) && c.m.equals(a, b) {
        return Err(unsupported("comparing two boxed values by reference; use Equals"));
    }
    Ok(a == b)
}

pub(super) fn type_at(c: &Call, at: usize) -> Result<Type> {
    if let Value::Type(ty) = c.arg(at) { Ok(ty) } else { Err(null_argument()) }
}

pub(super) fn of_type(callee: &Extern) -> Option<Handler> {
    Some(match (callee.name, callee.inputs) {
        ("op_Equality" | "IsEquivalentTo", _) => |c| Ok(Bool(c.arg(0) == c.arg(1))),
        ("op_Inequality", _) => |c| Ok(Bool(c.arg(0) != c.arg(1))),
        ("get_Name", _) => |c| c.new_string(&c.m.types.short_name(type_at(c, 0)?)),
        ("get_FullName", _) => |c| c.new_string(&c.m.types.full_name(type_at(c, 0)?)),
        ("get_Namespace", _) => |c| match c.m.types.full_name(type_at(c, 0)?).rsplit_once('.') {
            Some((namespace, _)) => c.new_string(namespace),
            None => Ok(Value::Null),
        },
        ("get_IsArray" | "get_IsSZArray" | "get_HasElementType", _) => |c| Ok(Bool(type_at(c, 0)?.element().is_some())),
        ("get_IsPrimitive", _) => |c| Ok(Bool(type_at(c, 0)?.size().is_some())),
        ("get_IsValueType", _) => |c| Ok(Bool(c.m.types.is_value_type(type_at(c, 0)?))),
        ("get_IsEnum", _) => |c| Ok(Bool(c.m.types.kind(type_at(c, 0)?) == TypeKind::Enum)),
        ("get_IsClass", _) => |c| Ok(Bool(c.m.types.kind(type_at(c, 0)?) == TypeKind::Class)),
        ("get_IsInterface", _) => |c| Ok(Bool(c.m.types.kind(type_at(c, 0)?) == TypeKind::Interface)),
        ("GetElementType", _) => |c| Ok(type_at(c, 0)?.element().map_or(Value::Null, Value::Type)),
        ("MakeArrayType", 1) => |c| Ok(Value::Type(type_at(c, 0)?.array())),
        ("IsAssignableFrom", _) => |c| {
            let wanted = type_at(c, 0)?;
            Ok(Bool(type_at(c, 1).is_ok_and(|ty| c.m.types.is(ty, wanted))))
        },
        ("IsInstanceOfType", _) => |c| Ok(Bool(!c.arg(1).is_null() && c.m.types.is(c.arg(1).ty(), type_at(c, 0)?))),
        ("IsSubclassOf", _) => |c| {
            let (ty, base) = (type_at(c, 0)?, type_at(c, 1)?);
            let is_class = base.element().is_none() && c.m.types.kind(base) == TypeKind::Class;
            Ok(Bool(ty != base && is_class && c.m.types.is(ty, base)))
        },
        _ => return None,
    })
}
