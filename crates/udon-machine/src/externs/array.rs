//! `System.Array`, and the module that each array type has.

use std::ops::Range;

use super::convert::convert;
use super::grid;
use super::object::type_at;
use super::search::{backwards, index};
use super::sort::{binary_search, sort};
use crate::Value::{self, Bool, I32};
use crate::call::{Call, Extern, Handler, range};
use crate::stop::{Result, bad_argument, bad_index, halt, out_of_range, overflow};
use crate::types::Type;

pub(super) fn find(callee: &Extern) -> Option<Handler> {
    let last = callee.ty(callee.inputs.saturating_sub(1));
    let has_one_index = last.is_integer();
    Some(match (callee.name, callee.inputs) {
        ("ctor", _) => |c| new(c, c.callee.result(), usize::try_from(c.int(0)).map_err(|_| overflow())?),
        ("CreateInstance", 2) if has_one_index => {
            |c| new(c, type_at(c, 0)?.array(), usize::try_from(c.int(1)).map_err(|_| out_of_range())?)
        }
        ("CreateInstance", _) if has_one_index || callee.inputs == 2 => grid::create,
        ("Get", _) => |c| Ok(c.items(0)?[position(c, 1)?]),
        ("GetValue", _) => |c| Ok(c.items(0)?[grid::position(c, 1)?]),
        ("Set", _) => |c| {
            let (at, value) = (position(c, 1)?, c.arg(2));
            if !value.is_null() && !c.m.types.is(value.ty(), element(c, 0)) {
                return Err(mismatch());
            }
            put(c, 0, at..at + 1, &[value])
        },
        ("SetValue", _) => |c| {
            let (at, ty) = (grid::position(c, 2)?, element(c, 0));
            let value = if c.arg(1).is_null() { c.m.types.zero(ty) } else { adapt(c, c.arg(1), ty, true)? };
            put(c, 0, at..at + 1, &[value])
        },
        ("get_Length" | "get_LongLength", _) => |c| Ok(Value::wrap(c.callee.result(), c.items(0)?.len() as i128)),
        ("GetLength" | "GetLongLength", _) => |c| Ok(Value::wrap(c.callee.result(), dimension(c)?.into())),
        ("GetUpperBound", _) => |c| Ok(I32(dimension(c)? - 1)),
        ("GetLowerBound", _) => |c| dimension(c).map(|_| I32(0)),
        ("get_Rank", _) => |c| Ok(I32(grid::lengths(c, 0)?.len() as i32)),
        ("get_IsFixedSize", _) => |_| Ok(Bool(true)),
        ("get_IsReadOnly" | "get_IsSynchronized", _) => |_| Ok(Bool(false)),
        ("Clone", _) => |c| {
            let (ty, items) = (c.flat(0).ty(), c.items(0)?.to_vec());
            let items = c.m.store.add_items(ty, items)?;
            grid::shaped(c, items, &grid::lengths(c, 0)?)
        },
        ("CopyTo", _) => |c| grid::refuse(c).and_then(|()| copy(c, 0, 1, c.int(2), c.items(0)?.len() as i64)),
        ("Copy", 3) => |c| copy(c, 0, 1, 0, c.int(2)),
        ("Copy", 5) => |c| copy(c, c.int(1), 2, c.int(3), c.int(4)),
        ("Clear", 3) => |c| {
            let (within, id, zero) = (c.range(1, c.items(0)?.len())?, c.id(0)?, c.m.types.zero(element(c, 0)));
            c.m.store.items_mut(id)[within].fill(zero);
            Ok(Value::Null)
        },
        ("IndexOf", _) => index_of,
        ("LastIndexOf", _) => last_index_of,
        ("Reverse", _) => reverse,
        ("BinarySearch", _) => search,
        ("Sort", _) if callee.ty(1) != Type::ARRAY => sort_items,
        ("Sort", _) => sort_by_keys,
        _ => return None,
    })
}

pub(super) fn new(c: &mut Call, ty: Type, length: usize) -> Result<Value> {
    c.m.store.check_items(length)?;
    let zero = c.m.types.zero(ty.element().unwrap_or(Type::OBJECT));
    c.m.store.add_items(ty, vec![zero; length])
}

fn element(c: &Call, at: usize) -> Type {
    c.flat(at).ty().element().unwrap_or(Type::OBJECT)
}

fn position(c: &Call, at: usize) -> Result<usize> {
    let (index, length) = (c.int(at), c.items(0)?.len());
    usize::try_from(index).ok().filter(|index| *index < length).ok_or_else(|| bad_index(index, length))
}

fn dimension(c: &Call) -> Result<i32> {
    let lengths = grid::lengths(c, 0)?;
    let length = usize::try_from(c.int(1)).ok().and_then(|at| lengths.get(at));
    length.map(|it| *it as i32).ok_or_else(|| bad_index(c.int(1), lengths.len()))
}

fn put(c: &mut Call, array: usize, within: Range<usize>, values: &[Value]) -> Result<Value> {
    let id = c.id(array)?;
    c.m.store.items_mut(id)[within].copy_from_slice(values);
    Ok(Value::Null)
}

fn mismatch() -> Box<crate::Stop> {
    halt("ArrayTypeMismatchException: the array cannot hold a value of that type.")
}

/// Whether .NET widens one primitive to the other when it stores it in an array.
pub(super) fn widens(from: Type, to: Type) -> bool {
    let holds = |number| Value::fit(from, number).is_none() || Value::fit(to, number).is_some();
    match (from.is_integer(), to) {
        (true, Type::F32 | Type::F64) => true,
        (true, _) => {
            to.is_integer()
                && [-1, 0xFF, 0xFFFF, 1 << 15, 1 << 16, 1 << 31, 1 << 32, 1 << 63].into_iter().all(holds)
                && from.size() <= to.size()
        }
        (false, _) => (from, to) == (Type::F32, Type::F64),
    }
}

fn adapt(c: &Call, value: Value, ty: Type, may_widen: bool) -> Result<Value> {
    match value {
        Value::Null if !c.m.types.is_value_type(ty) => Ok(value),
        _ if !value.is_null() && c.m.types.is(value.ty(), ty) => Ok(value),
        Value::Char(unit) if may_widen && widens(Type::CHAR, ty) => convert(Value::U16(unit), ty),
        _ if may_widen && widens(value.ty(), ty) => convert(value, ty),
        Value::Enum(..) => Err(c.unsupported()),
        _ if matches!(c.m.types.zero(ty), Value::Enum(..)) => Err(c.unsupported()),
        _ => Err(halt("InvalidCastException: the array cannot hold a value of that type.")),
    }
}

fn copy(c: &mut Call, start: i64, target: usize, target_start: i64, count: i64) -> Result<Value> {
    if [0, target].iter().any(|at| c.arg(*at).ty() == Type::ARRAY)
        && grid::lengths(c, 0)?.len() != grid::lengths(c, target)?.len()
    {
        return Err(halt("RankException: the arrays differ in their number of dimensions."));
    }
    let (source, from, to) = (c.items(0)?, element(c, 0), element(c, target));
    let (within, place) = (range(start, count, source.len())?, range(target_start, count, c.items(target)?.len())?);
    let is_enum = |ty| matches!(c.m.types.zero(ty), Value::Enum(..));
    if !(c.m.types.is(from, to) || c.m.types.is(to, from) || widens(from, to)) {
        // Runtimes differ on enums, and on integers of one size.
        let is_doubtful = is_enum(from) || is_enum(to) || from.is_integer() && from.size() == to.size();
        return Err(if is_doubtful { c.unsupported() } else { mismatch() });
    }
    let values =
        source[within].iter().map(|it| if from == to { Ok(*it) } else { adapt(c, *it, to, from.size().is_some()) });
    let values = values.collect::<Result<Vec<_>>>()?;
    put(c, target, place, &values)
}

pub(super) fn index_of(c: &mut Call) -> Result<Value> {
    grid::refuse(c)?;
    let (items, wanted) = (c.items(0)?, c.arg(1));
    Ok(index(c.range(2, items.len())?.find(|at| is_match(c, items[*at], wanted))))
}

pub(super) fn last_index_of(c: &mut Call) -> Result<Value> {
    grid::refuse(c)?;
    let (items, wanted) = (c.items(0)?, c.arg(1));
    // An empty array takes any range, and an empty list does not.
    if c.callee.owner == Type::LIST && items.is_empty() && (!(-1..=0).contains(&c.int_or(2, 0)) || c.int_or(3, 0) != 0)
    {
        return Err(out_of_range());
    }
    Ok(index(backwards(c, items.len())?.rfind(|at| is_match(c, items[*at], wanted))))
}

fn is_match(c: &Call, item: Value, wanted: Value) -> bool {
    if wanted.is_null() { item.is_null() } else { c.m.equals(item, wanted) }
}

pub(super) fn reverse(c: &mut Call) -> Result<Value> {
    grid::refuse(c)?;
    let (within, id) = (c.range(1, c.items(0)?.len())?, c.id(0)?);
    c.m.store.items_mut(id)[within].reverse();
    Ok(Value::Null)
}

pub(super) fn search(c: &mut Call) -> Result<Value> {
    grid::refuse(c)?;
    let (items, wanted) = (c.items(0)?, c.arg(c.count() - 1));
    let within = c.range(1, items.len())?;
    binary_search(within, &|at| c.m.compare(items[at], wanted)).map(I32)
}

pub(super) fn sort_items(c: &mut Call) -> Result<Value> {
    sort_arrays(c, 1, false)
}

fn sort_by_keys(c: &mut Call) -> Result<Value> {
    sort_arrays(c, 2, !c.arg(1).is_null())
}

fn sort_arrays(c: &mut Call, range_at: usize, has_items: bool) -> Result<Value> {
    grid::refuse(c)?;
    let within = c.range(range_at, c.items(0)?.len())?;
    if has_items && c.items(1)?.len() < within.end {
        return Err(bad_argument("there are fewer items than keys"));
    }
    let mut order: Vec<usize> = within.clone().collect();
    let id = c.id(0)?;
    sort(&mut order, &mut |a, b| {
        c.m.tick()?;
        c.m.compare(c.m.store.items(id)[a], c.m.store.items(id)[b])
    })?;
    for array in 0..=usize::from(has_items && c.arg(0) != c.arg(1)) {
        let items = c.items(array)?;
        let sorted: Vec<Value> = order.iter().map(|at| items[*at]).collect();
        put(c, array, within.clone(), &sorted)?;
    }
    Ok(Value::Null)
}
