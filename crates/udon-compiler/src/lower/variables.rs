//! Variables and constants.

use scenewright_udon_api::TypeId;

use super::Lowerer;
use crate::bind::{Constant, Effects};
use crate::ir::{Action, Value, Variable, VariableId, VariableKind};
use crate::symbols::Type;

impl<'a> Lowerer<'_, 'a> {
    /// A value that is only passed on needs no slot of its own type.
    pub(super) fn stored(&self, ty: Type) -> &'a str {
        self.world.udon_type(ty).unwrap_or(if ty.rank > 0 { "SystemObjectArray" } else { "SystemObject" })
    }

    pub(super) fn variable(&mut self, kind: VariableKind, name: &str, ty: &str, value: Value) -> VariableId {
        self.module.variables.push(Variable { kind, name: name.to_owned(), ty: ty.to_owned(), value });
        VariableId(self.module.variables.len() as u32 - 1)
    }

    pub(super) fn temporary(&mut self, ty: Type) -> VariableId {
        self.variable(VariableKind::Temporary, "", self.stored(ty), Value::Null)
    }

    pub(super) fn single(&mut self, key: String, make: impl FnOnce(&mut Self) -> VariableId) -> VariableId {
        self.singles.get(&key).copied().unwrap_or_else(|| {
            let variable = make(self);
            self.singles.insert(key, variable);
            variable
        })
    }

    /// The behaviour, its GameObject or its Transform.
    pub(super) fn this(&mut self, ty: &str) -> VariableId {
        self.single(format!("this {ty}"), |it| it.variable(VariableKind::This, "", ty, Value::This))
    }

    pub(super) fn table(&mut self, key: String, ty: &str, items: impl FnOnce(&Self) -> Vec<Value>) -> VariableId {
        self.single(key, |it| {
            it.variable(VariableKind::Constant, "", ty, Value::Array { ty: ty.to_owned(), items: items(it) })
        })
    }

    pub(super) fn type_constant(&mut self, name: &str) -> VariableId {
        self.single(format!("typeof {name}"), |it| {
            it.variable(VariableKind::Constant, "", "SystemType", Value::Type(name.to_owned()))
        })
    }

    pub(super) fn constant(&mut self, constant: Constant, ty: Type) -> VariableId {
        let key = (constant, ty);
        self.constants.get(&key).copied().unwrap_or_else(|| {
            let variable = self.variable(VariableKind::Constant, "", self.stored(ty), self.heap_value(&key.0, ty));
            self.constants.insert(key, variable);
            variable
        })
    }

    pub(super) fn integer(&mut self, value: i128, ty: Type) -> VariableId {
        self.constant(Constant::Integer(value), ty)
    }

    pub(super) fn text(&mut self, text: &str) -> VariableId {
        self.constant(text.into(), Type::STRING)
    }

    pub(super) fn zero(&mut self, ty: Type) -> VariableId {
        if self.world.is_own_struct(ty) {
            return self.template(ty);
        }
        let is_integer = self.world.underlying(ty).unwrap_or(ty).is_integer();
        self.constant(if is_integer { Constant::Integer(0) } else { Constant::Null }, ty)
    }

    pub(super) fn heap_value(&self, constant: &Constant, ty: Type) -> Value {
        match *constant {
            Constant::Null => Value::Null,
            Constant::Bool(value) => Value::Boolean(value),
            Constant::Float(bits) => Value::Single(f32::from_bits(bits)),
            Constant::Double(bits) => Value::Double(f64::from_bits(bits)),
            Constant::Decimal { mantissa, scale } => Value::Decimal { mantissa, scale: scale as u8 },
            Constant::String(ref units) => Value::from_utf16(units),
            Constant::Integer(value) => match self.number_behind(ty).id() {
                Some(TypeId::CHAR) => Value::Char(value as u16),
                Some(TypeId::SBYTE) => Value::SByte(value as i8),
                Some(TypeId::BYTE) => Value::Byte(value as u8),
                Some(TypeId::SHORT) => Value::Int16(value as i16),
                Some(TypeId::USHORT) => Value::UInt16(value as u16),
                Some(TypeId::INT) => Value::Int32(value as i32),
                Some(TypeId::UINT) => Value::UInt32(value as u32),
                Some(TypeId::LONG) => Value::Int64(value as i64),
                Some(TypeId::ULONG) => Value::UInt64(value as u64),
                _ => Value::Enum { ty: self.world.api.udon_name(&self.world.export(ty)), value: value as i64 },
            },
        }
    }

    /// The integer type of a user's enum, which is stored as that. Any other type is itself.
    pub(super) fn number_behind(&self, ty: Type) -> Type {
        self.world.underlying(ty).filter(|_| self.world.is_user_enum(ty)).unwrap_or(ty)
    }

    pub(super) fn copy(&mut self, to: VariableId, from: VariableId) {
        if to != from {
            self.emit(Action::Copy { to, from });
        }
    }

    pub(super) fn snapshot(&mut self, from: VariableId) -> VariableId {
        let ty = self.module[from].ty.clone();
        let to = self.variable(VariableKind::Temporary, "", &ty, Value::Null);
        self.copy(to, from);
        to
    }

    /// Keeps a variable's value from code with these effects that runs before it is used.
    pub(super) fn guard(&mut self, variable: VariableId, later: Effects) -> VariableId {
        let is_at_risk = match self.module[variable].kind {
            VariableKind::Field => later >= Effects::Fields,
            VariableKind::Local | VariableKind::Parameter => later == Effects::Any,
            _ => false,
        };
        if is_at_risk { self.snapshot(variable) } else { variable }
    }
}
