//! Values on their way between players. They lie outside the store, so no one's later change reaches them.

use std::cell::Cell;
use std::rc::Rc;

use crate::stop::{Result, limit, unsupported};
use crate::store::{Text, narrow};
use crate::types::Type;
use crate::{Machine, Value};

const MOST_MIB: usize = 256;

#[derive(PartialEq)]
pub(super) enum Sent {
    Plain(Value),
    Text(Text),
    /// An array, or a `VRCUrl` with its text.
    Items(Type, Vec<Sent>),
}

impl Sent {
    /// With `text` for the size of a string.
    fn bytes(&self, text: fn(&[u16]) -> usize) -> usize {
        match self {
            Self::Plain(Value::Null) => 0,
            Self::Plain(Value::Floats(ty, _)) => 4 * ty.width(),
            Self::Plain(value) => value.ty().size().unwrap_or(4),
            Self::Text(units) => text(units),
            Self::Items(_, items) => items.iter().map(|item| item.bytes(text)).sum(),
        }
    }

    /// By the table of synced types in VRChat's documentation.
    pub fn bytes_as_variable(&self) -> usize {
        self.bytes(|units| 2 * units.len())
    }

    /// An event has its text in UTF-8, and a length for each text of an array.
    pub fn bytes_as_parameter(&self) -> usize {
        let lengths = match self {
            Self::Items(ty, items) if matches!(ty.element(), Some(Type::STRING | Type::URL)) => 4 * items.len(),
            _ => 0,
        };
        lengths + self.bytes(|units| narrow(units).len())
    }

    fn memory(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Plain(_) => 0,
                Self::Text(units) => 2 * units.len(),
                Self::Items(_, items) => items.iter().map(Self::memory).sum(),
            }
    }
}

/// The memory of all payloads that exist.
pub(super) type Meter = Rc<Cell<usize>>;

pub(super) struct Payload {
    pub values: Vec<Sent>,
    /// For the log.
    pub text: String,
    memory: usize,
    meter: Meter,
}

impl Drop for Payload {
    fn drop(&mut self) {
        self.meter.set(self.meter.get() - self.memory);
    }
}

impl Machine<'_> {
    pub(super) fn payload(&self, values: Vec<Sent>, text: String) -> Result<Rc<Payload>> {
        let (memory, meter) = (values.iter().map(Sent::memory).sum::<usize>(), self.network.meter.clone());
        if meter.get() + memory > MOST_MIB << 20 {
            return Err(limit("MiB of messages on their way", MOST_MIB));
        }
        meter.set(meter.get() + memory);
        Ok(Rc::new(Payload { values, text, memory, meter }))
    }

    pub(super) fn pack(&self, value: Value) -> Result<Sent> {
        let is_flat = |ty: Type| !self.types.is(Type::OBJECTS, ty) && ty.element().is_none();
        Ok(match value {
            Value::Str(id) => Sent::Text(self.store.text(id)),
            Value::Ref(ty, id) if ty == Type::URL || ty.element().is_some_and(is_flat) => {
                Sent::Items(ty, self.store.items(id).iter().map(|item| self.pack(*item)).collect::<Result<_>>()?)
            }
            Value::Ref(..) | Value::Token(_) | Value::Unity(..) => {
                return Err(unsupported(format!("sending a {}", self.types.full_name(value.ty()))));
            }
            _ => Sent::Plain(value),
        })
    }

    pub(super) fn unpack(&mut self, sent: &Sent) -> Result<Value> {
        match sent {
            Sent::Plain(value) => Ok(*value),
            Sent::Text(units) => self.store.add_text(units),
            Sent::Items(ty, items) => {
                let items = items.iter().map(|item| self.unpack(item)).collect::<Result<_>>()?;
                self.store.add_items(*ty, items)
            }
        }
    }
}
