//! Whether a value has a type, and the casts that depend on it.

use super::Lowerer;
use crate::bind::Constant;
use crate::ir::VariableId;
use crate::symbols::{MemberId, Type};
use crate::syntax::{BinaryOperator, Modifiers, UnaryOperator};

impl Lowerer<'_, '_> {
    pub(super) fn truth(&mut self, truth: bool) -> VariableId {
        self.constant(Constant::Bool(truth), Type::BOOL)
    }

    /// The verifier knows a slot by its declared type, which after an upcast is still the old one.
    pub(super) fn as_object(&mut self, value: VariableId) -> VariableId {
        if self.module[value].ty == "SystemObject" {
            return value;
        }
        let object = self.temporary(Type::OBJECT);
        self.copy(object, value);
        object
    }

    pub(super) fn is_stored_as(&mut self, value: VariableId, udon_type: &str) -> VariableId {
        let ty = self.type_constant(udon_type);
        self.external("SystemType.__IsInstanceOfType__SystemObject__SystemBoolean", &[ty, value], Type::BOOL)
    }

    /// `from` is the type that the value is known to have. Null is of no type.
    pub(super) fn is_instance(&mut self, value: VariableId, from: Type, to: Type) -> VariableId {
        let world = self.world;
        let (from, to) =
            (world.nullable_value(from).map_or(from, |_| Type::OBJECT), world.nullable_value(to).unwrap_or(to));
        if world.is_value_type(from) || from == Type::NULL {
            return self.truth(from != Type::NULL && world.is_subtype(from, to));
        }
        if world.is_subtype(from, to) {
            let null = self.zero(Type::OBJECT);
            return self.arithmetic(BinaryOperator::NotEqual, Type::OBJECT, value, null);
        }
        let is_open = from == Type::OBJECT || world.is_interface(from);
        let (may_be_plain, may_be_behaviour) =
            (is_open || world.is_plain(from), is_open || world.is_behaviour(from) || from.id().is_some());
        let is_of_api = world.declaration(to).is_none() && !world.is_plain(from);
        // Nothing of the API implements `IComparable<Mine>`.
        let is_only_ours =
            world.instance(to).is_some_and(|(_, arguments)| arguments.iter().any(|it| world.is_plain(*it)));
        let is_tagged = world.is_plain(to)
            || world.is_plain(from)
            || world.is_interface(to) && (!is_of_api || is_only_ours || self.plain.is_used);
        let value = self.as_object(value);
        if !is_tagged && !world.is_behaviour(to) {
            return self.is_api_instance(value, from, to);
        }
        let mut tests = Vec::new();
        if is_tagged && may_be_plain {
            let receivers = if world.is_variant(to) { self.receivers(to) } else { Vec::new() };
            let name = if is_open { "IsMarked" } else { "HasMark" };
            tests.extend(
                self.forms(to, receivers)
                    .into_iter()
                    .map(|form| (name, Constant::from(world.mark(form).as_str()), Type::STRING)),
            );
        }
        if may_be_behaviour && !world.is_plain(to) && !is_of_api {
            let behaviours = Vec::from_iter(world.concrete_behaviours().filter(|_| world.is_variant(to)));
            let is_any = to.class().is_some_and(|class| world[class].is_builtin && world[class].is_behaviour);
            let id = |form| Constant::Integer(if is_any { 0 } else { world.type_id_of(form).into() });
            tests.extend(self.forms(to, behaviours).into_iter().map(|form| ("IsBehaviour", id(form), Type::LONG)));
        }
        let (result, end) = (self.temporary(Type::BOOL), self.label());
        let first = if is_of_api && !is_only_ours { self.is_api_instance(value, from, to) } else { self.truth(false) };
        self.copy(result, first);
        if is_of_api && !is_only_ours {
            let next = self.label();
            self.branch(result, end, next);
            self.place(next);
        }
        for (name, constant, ty) in tests {
            let (constant, next) = (self.constant(constant, ty), self.label());
            let holds = self.objects(name, &[], &[value, constant]);
            self.copy(result, holds);
            self.branch(result, end, next);
            self.place(next);
        }
        self.place(end);
        result
    }

    /// The type, and the others of its interface that these types implement and that convert to it.
    fn forms(&self, to: Type, types: Vec<Type>) -> Vec<Type> {
        let (world, mut forms) = (self.world, vec![to]);
        for form in types.into_iter().flat_map(|ty| world.supertypes(ty)) {
            let is_form = world.declaration(form) == world.declaration(to) && world.is_subtype(form, to);
            forms.extend((is_form && !forms.contains(&form)).then_some(form));
        }
        forms
    }

    fn is_api_instance(&mut self, value: VariableId, from: Type, to: Type) -> VariableId {
        let world = self.world;
        let name = self.stored(self.number_behind(to));
        let is_exact = match to.element() {
            Some(element) => element == Type::OBJECT || element.id().is_some() && name != "SystemObjectArray",
            None => {
                world.udon_type(to).is_some_and(|name| name != "SystemObject")
                    && (to.id().is_some() || world.is_user_enum(to))
            }
        };
        if !is_exact {
            return self.refuse_here(
                &format!("testing for a `{}`, which Udon stores as another type", world.display(to, &[])),
                Type::BOOL,
            );
        }
        let holds = self.is_stored_as(value, name);
        let could_be_object = name == "SystemObjectArray" || to == Type::ARRAY;
        if !could_be_object || from.rank > 0 || !self.plain.is_used {
            return holds;
        }
        let is_tagged = self.objects("IsTagged", &[], &[value]);
        let is_array = self.unary(UnaryOperator::Not, Type::BOOL, is_tagged);
        self.arithmetic(BinaryOperator::And, Type::BOOL, holds, is_array)
    }

    /// A cast to a type that the value is known to have.
    pub(super) fn narrow(&mut self, value: VariableId, from: Type, to: Type) -> VariableId {
        let world = self.world;
        if from == to {
            return value;
        }
        if self.changes_in_box(from) || self.changes_in_box(to) {
            let value = self.as_object(value);
            return self.clone_of(value);
        }
        if world.is_subtype(from, to) || self.module[value].ty == self.stored(to) {
            return value;
        }
        let (between, result) = (self.as_object(value), self.temporary(to));
        self.copy(result, between);
        result
    }

    /// Whether a struct can be changed through an interface or as an `object`. Then its box is an array of its own.
    pub(super) fn changes_in_box(&self, ty: Type) -> bool {
        let world = self.world;
        let Some(class) = world.declaration(ty).filter(|_| world.is_own_struct(ty)).map(|class| &world[class]) else {
            return false;
        };
        let has_interface = class.interfaces.iter().any(|it| world.is_own_interface(*it));
        let is_reachable = |id: &&MemberId| {
            let member = &world[**id];
            member.is_callable()
                && !member.is_static()
                && !member.is_constructor()
                && (has_interface || member.modifiers.has(Modifiers::OVERRIDE))
        };
        class.members.iter().filter(is_reachable).any(|id| world.changes_this(*id))
    }

    /// A conversion from or to a plain type or an interface of the sources. A field of the wrong class would be read
    /// without a halt, so a cast that can fail is checked.
    pub(super) fn convert_object(&mut self, value: VariableId, from: Type, to: Type) -> Option<VariableId> {
        let world = self.world;
        let is_own = |ty| world.is_plain(ty) || world.is_own_interface(ty);
        if !is_own(from) && !is_own(to) {
            return None;
        }
        if is_own(to) && !world.is_subtype(from, to) && !(from == Type::OBJECT && world.is_label(to)) {
            let holds = self.is_instance(value, from, to);
            let message = self.text(&format!("InvalidCastException: the value is no {}.", world.display(to, &[])));
            match world.is_value_type(to) {
                true => self.objects("CheckUnboxing", &[], &[holds, message]),
                false => self.objects("CheckCast", &[], &[holds, value, message]),
            };
        }
        Some(self.narrow(value, from, to))
    }
}
