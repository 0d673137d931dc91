//! Multidimensional arrays. One has the type `System.Array`, and holds a plain array of all its items, then its lengths.

use super::array;
use super::object::type_at;
use crate::Value::{self, I32};
use crate::call::Call;
use crate::stop::{Result, bad_argument, bad_index, halt, out_of_range};
use crate::types::Type;

/// Of any array.
pub(super) fn lengths(c: &Call, at: usize) -> Result<Vec<i64>> {
    Ok(match c.arg(at) {
        Value::Ref(Type::ARRAY, id) => c.m.store.items(id)[1..].iter().map(|it| it.bits() as i64).collect(),
        _ => vec![c.items(at)?.len() as i64],
    })
}

/// For what works on one dimension only.
pub(super) fn refuse(c: &Call) -> Result<()> {
    match c.arg(0) {
        Value::Ref(Type::ARRAY, _) => Err(halt("RankException: the array has more than one dimension.")),
        _ => Ok(()),
    }
}

/// The last arguments, which may be one array.
fn numbers(c: &Call, from: usize) -> Result<Vec<i64>> {
    match c.callee.ty(from).is_integer() {
        true => Ok((from..c.count()).map(|at| c.int(at)).collect()),
        false => Ok(c.items(from)?.iter().map(|it| it.integer().unwrap_or(0) as i64).collect()),
    }
}

pub(super) fn create(c: &mut Call) -> Result<Value> {
    let (ty, lengths) = (type_at(c, 0)?.array(), numbers(c, 1)?);
    let count = lengths.iter().try_fold(1, |count: usize, it| Some(count.saturating_mul(usize::try_from(*it).ok()?)));
    let items = array::new(c, ty, count.filter(|_| !lengths.is_empty()).ok_or_else(out_of_range)?)?;
    shaped(c, items, &lengths)
}

pub(super) fn shaped(c: &mut Call, items: Value, lengths: &[i64]) -> Result<Value> {
    if lengths.len() == 1 {
        return Ok(items);
    }
    c.m.store.add_items(Type::ARRAY, std::iter::once(items).chain(lengths.iter().map(|it| I32(*it as i32))).collect())
}

/// Among all the items.
pub(super) fn position(c: &Call, from: usize) -> Result<usize> {
    let (indexes, lengths) = (numbers(c, from)?, lengths(c, 0)?);
    if indexes.len() != lengths.len() {
        return Err(bad_argument("the array has another number of dimensions"));
    }
    indexes.into_iter().zip(lengths).try_fold(0, |position, (index, length)| match (0..length).contains(&index) {
        true => Ok(position * length as usize + index as usize),
        false => Err(bad_index(index, length as usize)),
    })
}
