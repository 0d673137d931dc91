//! What Udon cannot do with enums: make one of the SDK's from a number, and name one of the user's.

use super::Lowerer;
use crate::bind::Constant;
use crate::ir::{Value, VariableId};
use crate::symbols::{MemberId, Type};
use crate::syntax::BinaryOperator;

/// An SDK enum whose members lie within this many numbers gets a table of them all.
const DENSE_VALUES: i128 = 1024;

impl<'a> Lowerer<'_, 'a> {
    /// `number` has the enum's integer type.
    pub(super) fn sdk_enum(&mut self, number: VariableId, underlying: Type, ty: Type) -> VariableId {
        let mut values: Vec<i128> =
            ty.id().into_iter().flat_map(|id| self.world.api.enum_members(id)).map(|it| it.1).chain([0]).collect();
        values.sort_unstable();
        values.dedup();
        // Up to the next power of two, so that every combination of flags is there.
        let (least, end) = (values[0], (values[values.len() - 1] as u128 + 1).next_power_of_two() as i128);
        let name = self.stored(ty);
        let index = if end - least <= DENSE_VALUES {
            values = (least..end).collect();
            let (index, offset) = (self.checked(number, underlying, Type::INT), self.integer(least, Type::INT));
            if least == 0 { index } else { self.arithmetic(BinaryOperator::Subtract, Type::INT, index, offset) }
        } else {
            values = with_combinations(values);
            let keys = self.table(format!("keys {name}"), "SystemInt64Array", |_| {
                values.iter().map(|it| Value::Int64(*it as i64)).collect()
            });
            let key = self.cast(number, underlying, Type::LONG);
            self.external("SystemArray.__IndexOf__SystemArray_SystemObject__SystemInt32", &[keys, key], Type::INT)
        };
        let members = |it: &Self| values.iter().map(|value| it.heap_value(&Constant::Integer(*value), ty)).collect();
        let members = self.table(format!("members {name}"), "SystemObjectArray", members);
        self.external("SystemObjectArray.__Get__SystemInt32__SystemObject", &[members, index], ty)
    }

    /// One name for each value, in the order that `EnumName` needs.
    fn ordered_members(&mut self, ids: &[MemberId]) -> Vec<(i64, &'a str)> {
        let mut members = Vec::new();
        for &id in ids {
            match self.world.constant(id) {
                Ok(value) => members.extend(value.integer().map(|value| (value as i64, self.world[id].name))),
                Err(problem) => self.problems.extend(problem),
            }
        }
        members.sort_by_key(|(value, _)| *value as u64);
        members.dedup_by_key(|(value, _)| *value);
        members
    }

    /// What `ToString()` gives for a user's enum or a plain object. A value of any other type stays as it is.
    pub(super) fn named(&mut self, value: VariableId, ty: Type) -> VariableId {
        let world = self.world;
        if let Some(inner) = world.nullable_value(ty).filter(|inner| world.declaration(*inner).is_some()) {
            let (result, is_null, then, end) = (self.snapshot(value), self.is_null(value), self.label(), self.label());
            self.branch(is_null, end, then);
            self.place(then);
            let value = self.narrow(value, Type::OBJECT, inner);
            let (text, result_type) = (self.named(value, inner), &mut self.module.variables[result.0 as usize].ty);
            "SystemObject".clone_into(result_type);
            self.copy(result, text);
            self.place(end);
            return result;
        }
        let Some(class) = ty.class().filter(|_| world.is_user_enum(ty)).map(|class| &world[class]) else {
            return self.shown(value, ty);
        };
        let keys = ["values", "names"].map(|table| format!("{table} {}", class.full_name));
        let members =
            if self.singles.contains_key(&keys[0]) { Vec::new() } else { self.ordered_members(&class.members) };
        let [values, names] = keys;
        let values = self.table(values, "SystemInt64Array", |_| members.iter().map(|it| Value::Int64(it.0)).collect());
        let names =
            self.table(names, "SystemStringArray", |_| members.iter().map(|it| Value::String(it.1.into())).collect());
        let is_flags = self.constant(Constant::Bool(class.attribute("Flags").is_some()), Type::BOOL);
        let wide = self.cast(value, class.base, Type::LONG);
        self.library("EnumName", &[], &[value, wide, values, names, is_flags])
    }
}

/// Adds the unions of the members that are single bits, unless there are too many.
fn with_combinations(mut values: Vec<i128>) -> Vec<i128> {
    let bits: Vec<i128> = values.iter().copied().filter(|value| value.count_ones() == 1).collect();
    if bits.len() * 2 > values.len() && bits.len() <= DENSE_VALUES.ilog2() as usize {
        let unions =
            bits.iter().fold(vec![0], |unions, bit| unions.iter().flat_map(|union| [*union, union | bit]).collect());
        values.extend(unions);
        values.sort_unstable();
        values.dedup();
    }
    values
}
