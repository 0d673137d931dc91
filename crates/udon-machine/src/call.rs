//! An extern, resolved once, and one call of it.

use std::ops::Range;

use scenewright_udon_api::{Direction, Role, Signature};

use crate::quick::{self, Quick};
use crate::stop::{Result, halt, null_argument, null_reference, out_of_range, unsupported};
use crate::store::{Id, Text, narrow, wide};
use crate::types::{Type, Types};
use crate::{Machine, Stop, Value, externs};

/// Gives the result, which is dropped if the extern has none. Every input already has its declared type.
pub(crate) type Handler = fn(&mut Call) -> Result<Value>;

pub(crate) struct Slot {
    pub ty: Type,
    zero: Value,
    is_read: bool,
}

pub(crate) struct Extern<'a> {
    pub signature: &'a str,
    pub module: &'a str,
    pub name: &'a str,
    /// The type that the module stands for.
    pub owner: Type,
    pub slots: Vec<Slot>,
    /// How many slots there are besides the result.
    pub inputs: usize,
    pub has_receiver: bool,
    pub quick: Option<Quick>,
    pub handler: Option<Handler>,
    is_known: bool,
}

impl<'a> Extern<'a> {
    pub fn resolve(signature: &'a str, types: &mut Types) -> Self {
        let found = scenewright_udon_asm::find_extern(types.api, signature);
        let (module, name) = Signature::parse(signature).map(|parts| (parts.module, parts.name)).unwrap_or_default();
        let declared = found.map_or(&[][..], |found| &found.slots);
        let mut slot = |slot: &scenewright_udon_api::Slot| {
            let ty = types.find(&slot.udon_type);
            Slot { ty, zero: types.zero(ty), is_read: slot.direction != Direction::Out }
        };
        let slots: Vec<Slot> = declared.iter().map(&mut slot).collect();
        let mut callee = Self {
            signature,
            module,
            name,
            owner: found.map_or(Type::OBJECT, |_| types.find(module)),
            inputs: declared.iter().filter(|slot| slot.role != Role::Result).count(),
            has_receiver: found.is_some_and(|found| found.has(Role::Receiver)),
            quick: quick::find(module, name, &slots.iter().map(|slot| slot.ty).collect::<Vec<_>>()),
            slots,
            handler: None,
            // Without an SDK's tables, an extern outside the core may well exist.
            is_known: found.is_some() || !types.api.is_resolved(),
        };
        callee.handler = found.and_then(|_| externs::find(&callee, types));
        callee
    }

    /// The declared type of a slot; `System.Object` past the last.
    #[inline]
    pub fn ty(&self, slot: usize) -> Type {
        self.slots.get(slot).map_or(Type::OBJECT, |slot| slot.ty)
    }

    #[inline]
    pub fn result(&self) -> Type {
        self.ty(self.inputs)
    }

    /// The input that has this declared type.
    pub fn position(&self, ty: Type) -> Option<usize> {
        self.slots[..self.inputs].iter().position(|slot| slot.ty == ty)
    }
}

/// Arguments are counted in push order, so a receiver is 0.
pub(crate) struct Call<'c, 'a> {
    pub m: &'c mut Machine<'a>,
    pub callee: &'c Extern<'a>,
    pub base: usize,
    pub slots: &'c [u32],
}

impl Call<'_, '_> {
    pub fn run(&mut self) -> Result<()> {
        let callee = self.callee;
        if !callee.is_known {
            return Err(halt(format!("NotSupportedException: Udon has no extern {:?}.", callee.signature)));
        }
        for (slot, declared) in self.slots.iter().zip(&callee.slots).filter(|(_, declared)| declared.is_read) {
            let value = &self.m.slots[self.base + *slot as usize];
            if value.ty() != declared.ty {
                self.m.read(*value, declared.ty)?;
            }
        }
        if callee.has_receiver && self.arg(0).is_null() {
            return Err(halt(format!("{} The call was {}.", null_reference().message, callee.signature)));
        }
        let result = callee.handler.ok_or_else(|| self.unsupported())?(self)?;
        if callee.inputs < self.slots.len() {
            self.set(callee.inputs, result);
        }
        Ok(())
    }

    pub fn unsupported(&self) -> Box<Stop> {
        unsupported(self.callee.signature)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.callee.inputs
    }

    /// Null past the last input.
    #[inline]
    pub fn arg(&self, at: usize) -> Value {
        if at >= self.callee.inputs {
            return Value::Null;
        }
        match self.m.slots[self.base + self.slots[at] as usize] {
            Value::Null => self.callee.slots[at].zero,
            value => value,
        }
    }

    #[inline]
    pub fn set(&mut self, at: usize, value: Value) {
        self.m.slots[self.base + self.slots[at] as usize] = value;
    }

    /// Writes a call's last parameter, which is `out`, and gives whether it succeeded.
    pub fn answer(&mut self, succeeded: bool, value: Value) -> Result<Value> {
        self.set(self.count() - 1, value);
        Ok(Value::Bool(succeeded))
    }

    /// An integer, a character or an enum.
    #[inline]
    pub fn int(&self, at: usize) -> i64 {
        self.arg(at).integer().unwrap_or(0) as i64
    }

    /// The same, where an overload may leave it out.
    pub fn int_or(&self, at: usize, default: i64) -> i64 {
        if at < self.count() && matches!(self.callee.ty(at), Type::I32 | Type::I64) { self.int(at) } else { default }
    }

    #[inline]
    pub fn bool(&self, at: usize) -> bool {
        matches!(self.arg(at), Value::Bool(true))
    }

    #[inline]
    pub fn f32(&self, at: usize) -> f32 {
        if let Value::F32(number) = self.arg(at) { number } else { 0. }
    }

    #[inline]
    pub fn f64(&self, at: usize) -> f64 {
        self.arg(at).real().unwrap_or(0.)
    }

    /// A vector, a quaternion or a colour; a lone float fills every place.
    #[inline]
    pub fn floats(&self, at: usize) -> [f32; 4] {
        match self.arg(at) {
            Value::Floats(_, numbers) => numbers,
            Value::F32(number) => [number; 4],
            Value::Ints(_, numbers) => numbers.map(|it| it as f32),
            _ => [0.; 4],
        }
    }

    pub fn text_or_null(&self, at: usize) -> Option<Text> {
        self.arg(at).object().map(|id| self.m.store.text(id))
    }

    pub fn text(&self, at: usize) -> Result<Text> {
        self.text_or_null(at).ok_or_else(null_argument)
    }

    pub fn string(&self, at: usize) -> Result<String> {
        Ok(narrow(&self.text(at)?))
    }

    pub fn id(&self, at: usize) -> Result<Id> {
        self.flat(at).object().ok_or_else(null_argument)
    }

    /// The argument, or for a multidimensional array the plain one that holds its items.
    pub fn flat(&self, at: usize) -> Value {
        match self.arg(at) {
            Value::Ref(Type::ARRAY, id) => self.m.store.items(id).first().copied().unwrap_or(Value::Null),
            other => other,
        }
    }

    pub fn items(&self, at: usize) -> Result<&[Value]> {
        Ok(self.m.store.items(self.id(at)?))
    }

    /// A string, a character or an array of characters.
    pub fn chars(&self, at: usize) -> Result<Text> {
        match self.arg(at) {
            Value::Char(unit) => Ok([unit].into()),
            Value::Ref(Type::CHARS, id) => Ok(self.m.store.items(id).iter().map(|it| it.bits() as u16).collect()),
            _ => self.text(at),
        }
    }

    /// The start and count at `at` and after it; what an overload leaves out reaches the ends.
    pub fn range(&self, at: usize, length: usize) -> Result<Range<usize>> {
        let start = self.int_or(at, 0);
        range(start, self.int_or(at + 1, (length as i64).saturating_sub(start)), length)
    }

    pub fn new_text(&mut self, text: &[u16]) -> Result<Value> {
        self.m.store.add_text(text)
    }

    pub fn new_string(&mut self, text: &str) -> Result<Value> {
        self.new_text(&wide(text))
    }

    /// An object or an array of the result's type.
    pub fn new_items(&mut self, items: Vec<Value>) -> Result<Value> {
        self.m.store.add_items(self.callee.result(), items)
    }
}

pub(crate) fn range(start: i64, count: i64, length: usize) -> Result<Range<usize>> {
    if start < 0 || count < 0 || start.saturating_add(count) > length as i64 {
        return Err(out_of_range());
    }
    Ok(start as usize..(start + count) as usize)
}
