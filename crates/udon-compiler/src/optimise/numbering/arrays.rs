//! Elements of arrays: a read finds the write before it, and passes writes to other elements.

use super::super::effects::{Effect, Operator, Region};
use super::super::types::Ty;
use super::externs::Use;
use super::{Numbering, Shape, Val};
use crate::ir::Value;

/// How many writes a read looks back over.
const MAX_WRITES: usize = 16;

impl Numbering<'_, '_> {
    pub(super) fn store(&mut self, call: Use) {
        let callee = self.cx.callee(call.id);
        let (Effect::Changes(regions), ty) = (callee.effect, callee.inputs[0]) else { return self.keep(call.op) };
        let (region, [array, index, item, _]) = (Region(regions.trailing_zeros() as u8), call.values);
        self.note_success(&call, self.block);
        let (before, after) = (self.regions[region.0 as usize], self.fresh(None));
        self.values[after.0 as usize].shape = Shape::Stored { before, array, index, item, ty };
        self.set_region(region, after);
        self.is_quiet = false;
        self.ops.push(call.op);
    }

    /// The earliest value of the region for which the extern gives the same. Sets `found` if that is known outright.
    pub(super) fn state_for(&self, call: &Use, region: Region, found: &mut Option<Val>) -> Val {
        let (callee, mut state) = (self.cx.callee(call.id), self.regions[region.0 as usize]);
        for _ in (0..MAX_WRITES).take_while(|_| callee.operator == Operator::Get) {
            let Shape::Stored { before, array, index, item, ty } = self.values[state.0 as usize].shape else { break };
            if [array, index] == call.values[..2] {
                // A null that is stored as a number comes back as zero.
                let is_same = !self.cx.types.is_value(callee.result) || self.exact(item) == Some(callee.result);
                *found = Some(item).filter(|_| is_same && ty == callee.inputs[0]);
                break;
            }
            let (written, wanted) = (self.offset(index), self.offset(call.values[1]));
            let is_other_index = written.0 == wanted.0 && written.1 != wanted.1;
            let is_other_array = array != call.values[0] && self.is_new(array) && self.is_new(call.values[0]);
            if !is_other_index && !is_other_array {
                break;
            }
            state = before;
        }
        state
    }

    fn is_new(&self, array: Val) -> bool {
        matches!(self.made(array), Some((Operator::NewArray | Operator::CloneArray, ..)))
    }

    /// The block from which on it is known to be an array, and not null.
    pub(super) fn array_since(&self, value: Val) -> Option<usize> {
        match self.number(value) {
            None => matches!(self.cx.value(value), Some(Value::Array { .. })).then_some(0),
            Some(_) if self.is_new(value) => Some(0),
            Some(number) => number.checked.filter(|it| it.0 == Ty::ARRAY && self.is_behind(it.1)).map(|it| it.1),
        }
    }

    pub(super) fn check_array(&mut self, value: Val, block: usize) {
        if !value.is_constant() && self.array_since(value).is_none() {
            self.values[value.0 as usize].checked = Some((Ty::ARRAY, block));
        }
    }
}
