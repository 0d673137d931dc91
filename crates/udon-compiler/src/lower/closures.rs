//! Lambdas, local functions, and the locals that they share with the code around them.
//!
//! Such a function takes what it captures as further parameters. A local that a delegate captures, and that changes,
//! lives in a cell: an `object[]` of one item. Any other is passed as it is, by reference if it changes.

use super::Lowerer;
use super::functions::Instance;
use super::places::Place;
use crate::bind::{Body, Call, Effects, Local, LocalId, Node};
use crate::ir::{Parameter, Value, VariableId, VariableKind};
use crate::symbols::{MemberId, Type};
use crate::syntax::Passing;

pub(super) const OBJECTS: Type = Type { rank: 1, ..Type::OBJECT };

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn item(&mut self, array: VariableId, index: usize, ty: Type) -> VariableId {
        let index = self.integer(index as i128, Type::INT);
        self.external("SystemObjectArray.__Get__SystemInt32__SystemObject", &[array, index], ty)
    }

    pub(super) fn set_item(&mut self, array: VariableId, index: usize, value: VariableId) {
        let index = self.integer(index as i128, Type::INT);
        self.set_element(OBJECTS, array, index, value);
    }

    pub(super) fn cell_or_local(&mut self, kind: VariableKind, local: &Local) -> VariableId {
        if !local.is_cell {
            let is_hidden = kind == VariableKind::Local && local.name.is_empty();
            return self.local(if is_hidden { VariableKind::Temporary } else { kind }, local.name, local);
        }
        let cell = self.variable(kind, local.name, "SystemObjectArray", Value::Null);
        self.cells.insert(cell, self.concrete(local.ty));
        cell
    }

    pub(super) fn local_place(&self, local: LocalId) -> Place<'a> {
        let variable = self.frame.locals[local];
        match self.cells.get(&variable) {
            Some(&ty) => Place::Cell { cell: variable, ty },
            None => Place::Variable(variable),
        }
    }

    /// Gives a local its first value.
    pub(super) fn initialize(&mut self, local: LocalId, node: &Node<'a>) {
        let place = self.local_place(local);
        self.store_node(&place, node, false);
    }

    /// Each time that its scope is entered, a local is a new variable.
    pub(super) fn renew(&mut self, local: LocalId) {
        let Place::Cell { cell, ty } = self.local_place(local) else { return };
        // A struct can be given its value field by field.
        let is_struct = self.world.is_value_type(ty) && !ty.is_numeric() && ty != Type::BOOL;
        let (size, zero) = (self.integer(1, Type::INT), is_struct.then(|| self.zero(ty)));
        let fresh = self.new_array(OBJECTS, size);
        self.copy(cell, fresh);
        zero.into_iter().for_each(|zero| self.set_item(cell, 0, zero));
    }

    /// Moves the parameters that need cells into them.
    pub(super) fn box_parameters(&mut self, body: &Body<'a>, parameters: std::ops::Range<LocalId>) {
        for local in parameters.filter(|local| body.locals[*local].is_cell) {
            let value = self.frame.locals[local];
            let cell = self.array_of(OBJECTS, &[value]);
            self.cells.insert(cell, self.concrete(body.locals[local].ty));
            self.frame.locals[local] = cell;
        }
    }

    /// The parameters that follow a nested function's own.
    pub(super) fn declare_captures(&mut self, body: &Body<'a>, index: usize, instance: &Instance) -> Vec<Parameter> {
        let (head, mut parameters) = (&body.functions[index].head, Vec::new());
        for (&id, position) in head.captures.iter().zip(head.parameters.len()..) {
            if instance.aliases.iter().all(|alias| alias.0 != position) {
                let local = &body.locals[id];
                let variable = self.cell_or_local(VariableKind::Parameter, local);
                self.frame.locals[id] = variable;
                parameters.push(Parameter { variable, passing: local.captured_as() });
            }
        }
        parameters
    }

    pub(super) fn nested_instance(&self, member: MemberId, index: usize) -> Instance {
        Instance { nested: Some(index), ..Instance::of(member, self.frame.type_arguments.clone()) }
    }

    /// What a nested function needs of the function in hand.
    pub(super) fn captures(&mut self, member: MemberId, index: usize) -> Vec<(VariableId, Passing)> {
        let body = self.world.body(member);
        let captures = body.functions[index].head.captures.iter();
        let this = self.frame.this.filter(|_| body.functions[index].head.uses_this).map(|this| (this, Passing::Value));
        captures.map(|local| (self.frame.locals[*local], body.locals[*local].captured_as())).chain(this).collect()
    }

    pub(super) fn call_nested(&mut self, member: MemberId, index: usize, call: &Call<'a>) -> VariableId {
        let mut arguments = self.arguments(call, Effects::None);
        for (variable, passing) in self.captures(member, index) {
            arguments.variables.push(variable);
            arguments.passings.push(passing);
        }
        let mut instance = self.nested_instance(member, index);
        if !self.world.body(member).functions[index].head.type_parameters().is_empty() {
            instance.type_arguments = call.type_arguments.iter().map(|ty| self.concrete(*ty)).collect();
        }
        let result = self.call_local(instance, &arguments.variables, &arguments.passings);
        arguments.returning.iter().for_each(|(place, variable)| self.store(place, *variable));
        result
    }
}
