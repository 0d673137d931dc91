//! Whether a value has a type.

use super::Lowerer;
use crate::diagnostic::Problem;
use crate::ir::VariableId;
use crate::symbols::Type;

impl Lowerer<'_, '_> {
    /// False for null.
    pub(super) fn is_instance(&mut self, value: VariableId, _from: Type, to: Type) -> VariableId {
        if to.id().is_none() {
            return self.refuse(Problem::unsupported(self.site(), "a test for this type"), Type::BOOL);
        }
        let ty = self.type_constant(self.stored(to));
        self.external("SystemType.__IsInstanceOfType__SystemObject__SystemBoolean", &[ty, value], Type::BOOL)
    }

    /// For a value that is known to have the type.
    pub(super) fn narrow(&mut self, value: VariableId, _from: Type, to: Type) -> VariableId {
        if to == Type::OBJECT || self.module[value].ty == self.stored(to) {
            return value;
        }
        let (between, result) = (self.temporary(Type::OBJECT), self.temporary(to));
        self.copy(between, value);
        self.copy(result, between);
        result
    }
}
