//! What can be read and written: variables, elements, properties and the fields of other behaviours.

use scenewright_udon_api::{Member as ApiMember, TypeId};

use super::dispatch::{Callee, Object};
use super::{Lowerer, NOTHING};
use crate::bind::{Call, Effects, Kind, Node};
use crate::ir::{Reentry, VariableId};
use crate::symbols::{MemberId, Symbol, Type};
use crate::syntax::{BinaryOperator, Passing};

/// Its object and indexes have been evaluated.
pub(super) enum Place<'a> {
    Variable(VariableId),
    /// A local that a delegate has captured.
    Cell {
        cell: VariableId,
        ty: Type,
    },
    /// An element of a multidimensional array.
    Grid {
        grid: VariableId,
        indexes: Vec<VariableId>,
        ty: Type,
    },
    Element {
        ty: Type,
        array: VariableId,
        index: VariableId,
    },
    Remote {
        behaviour: VariableId,
        field: MemberId,
        ty: Type,
    },
    /// The inputs are any receiver, then any indexes.
    Api {
        member: &'a ApiMember,
        inputs: Vec<VariableId>,
        ty: Type,
    },
    /// A part of a struct, which must be written back whole.
    Part {
        whole: Box<Place<'a>>,
        member: &'a ApiMember,
        indexes: Vec<VariableId>,
        ty: Type,
    },
    /// A field of a plain class, or of a struct that is not stored anywhere.
    Slot {
        object: VariableId,
        slot: usize,
        ty: Type,
    },
    /// A field of a plain struct, which is replaced whole.
    Piece {
        whole: Box<Place<'a>>,
        slot: usize,
        ty: Type,
    },
    Property {
        object: Object<'a>,
        property: Callee,
        indexes: Vec<VariableId>,
        ty: Type,
    },
}

impl<'a> Lowerer<'_, 'a> {
    /// `later` are the effects of what runs before the place is last used.
    pub(super) fn place_of(&mut self, node: &Node<'a>, later: Effects) -> Place<'a> {
        let ty = self.concrete(node.ty);
        match &node.kind {
            Kind::Local(local) => self.local_place(*local),
            Kind::Created => Place::Variable(self.value(node)),
            Kind::Discard => Place::Variable(self.temporary(ty)),
            Kind::This if self.frame.this.is_some() => Place::Variable(self.value(node)),
            Kind::Field(receiver, field) if self.world[self.world[*field].class].is_plain => {
                self.field_place(receiver, *field, ty, later)
            }
            Kind::Field(receiver, field) if matches!(receiver.kind, Kind::This) => Place::Variable(self.field(*field)),
            Kind::Field(receiver, field) => {
                Place::Remote { behaviour: self.guarded(receiver, later), field: *field, ty }
            }
            Kind::Element(parts) if let Kind::Indexes(indexes) = &parts[1].kind => {
                let grid = self.guarded(&parts[0], later.max(parts[1].effects));
                Place::Grid { grid, indexes: self.grid_indexes(indexes, later), ty }
            }
            Kind::Element(parts) => {
                let array = self.guarded(&parts[0], later.max(parts[1].effects));
                Place::Element { ty: self.concrete(parts[0].ty), array, index: self.index(&parts[1], later) }
            }
            Kind::Property(call) => self.property(call, ty, later),
            _ => Place::Variable(self.impossible(ty)),
        }
    }

    fn field(&mut self, field: MemberId) -> VariableId {
        self.fields.get(&field).copied().unwrap_or_else(|| self.impossible(Type::OBJECT))
    }

    fn property(&mut self, call: &Call<'a>, ty: Type, later: Effects) -> Place<'a> {
        let before_use = later.max(call.argument_effects());
        match (call.target, &call.receiver) {
            (Symbol::Api(member), Some(Node { kind: Kind::This, .. }))
                if matches!(member.name.as_str(), "gameObject" | "transform") =>
            {
                Place::Variable(self.this(self.stored(ty)))
            }
            (Symbol::Api(member), Some(receiver)) if call.is_in_place => {
                let whole = Box::new(self.place_of(receiver, before_use));
                Place::Part { whole, member, indexes: self.indexes(call, later), ty }
            }
            (Symbol::Api(member), receiver) => {
                let mut inputs: Vec<_> = receiver.iter().map(|receiver| self.guarded(receiver, before_use)).collect();
                inputs.extend(self.indexes(call, later));
                Place::Api { member, inputs, ty }
            }
            (Symbol::User(property), receiver) => {
                let property = self.callee(property, call);
                match receiver.as_ref().and_then(|receiver| Some((receiver, self.backing_field(receiver, &property)?)))
                {
                    Some((_, field)) if self.world[self.world[field].class].is_behaviour => {
                        Place::Variable(self.field(field))
                    }
                    Some((receiver, field))
                        if call.is_in_place || !self.world.is_value_type(self.concrete(receiver.ty)) =>
                    {
                        self.field_place(receiver, field, ty, later)
                    }
                    _ => {
                        let object = self.object_of(receiver.as_ref(), call.is_in_place, before_use);
                        Place::Property { object, property, indexes: self.indexes(call, later), ty }
                    }
                }
            }
        }
    }

    /// The field behind an automatic property, if this program can use that in its place.
    fn backing_field(&self, receiver: &Node, property: &Callee) -> Option<MemberId> {
        let ty = match receiver.kind {
            Kind::This if self.frame.this.is_none() => self.world.own_type(self.class),
            _ => Some(self.concrete(receiver.ty))
                .filter(|ty| self.world.is_plain(*ty) && !self.is_open(*ty, property))?,
        };
        self.world.backing_field(self.target(ty, property)?.method)
    }

    fn indexes(&mut self, call: &Call<'a>, later: Effects) -> Vec<VariableId> {
        self.arguments(call, later).variables
    }

    pub(super) fn load(&mut self, place: &Place<'a>) -> VariableId {
        match place {
            Place::Variable(variable) => *variable,
            &Place::Cell { cell, ty } => self.item(cell, 0, ty),
            Place::Grid { grid, indexes, ty } => self.grid_item(*grid, indexes, *ty),
            &Place::Element { ty, array, index } => self.get_element(ty, array, index),
            &Place::Remote { behaviour, field, ty } => self.get_field(behaviour, field, ty),
            &Place::Slot { object, slot, ty } => self.get_slot(object, slot, ty),
            &Place::Piece { ref whole, slot, ty } => {
                let object = self.load(whole);
                self.get_slot(object, slot, ty)
            }
            Place::Api { member, inputs, .. } if member.owner == TypeId::STRING.into() && inputs.len() == 2 => {
                self.character(inputs[0], inputs[1])
            }
            Place::Api { member, inputs, ty } => self.external(signature(&member.call), inputs, *ty),
            Place::Part { whole, member, indexes, ty } => {
                let inputs = [&[self.load(whole)], &indexes[..]].concat();
                self.external(signature(&member.call), &inputs, *ty)
            }
            Place::Property { object, property, indexes, ty } => {
                self.call_accessor(object, property, true, indexes, *ty)
            }
        }
    }

    /// Udon does not expose a string's indexer.
    fn character(&mut self, text: VariableId, index: VariableId) -> VariableId {
        let (zero, one, ty) = (self.integer(0, Type::INT), self.integer(1, Type::INT), Type::CHAR.array());
        let characters = self.external(
            "SystemString.__ToCharArray__SystemInt32_SystemInt32__SystemCharArray",
            &[text, index, one],
            ty,
        );
        self.get_element(ty, characters, zero)
    }

    pub(super) fn store(&mut self, place: &Place<'a>, value: VariableId) {
        match place {
            Place::Variable(variable) => self.copy(*variable, value),
            Place::Cell { cell, .. } => self.set_item(*cell, 0, value),
            Place::Grid { grid, indexes, .. } => self.set_grid_item(*grid, indexes, value),
            &Place::Element { ty, array, index } => self.set_element(ty, array, index, value),
            &Place::Remote { behaviour, field, .. } => {
                self.set_variable(behaviour, &self.world.field_symbol(field), value, Reentry::Entries)
            }
            &Place::Slot { object, slot, .. } => self.set_item(object, slot, value),
            Place::Piece { whole, slot, .. } => self.store_piece(whole, *slot, value),
            Place::Api { member, inputs, .. } => {
                _ = self.external(signature(&member.setter), &[&inputs[..], &[value]].concat(), Type::VOID)
            }
            Place::Part { whole, member, indexes, .. } => {
                let holder = self.load(whole);
                self.modifying(signature(&member.setter), [&[holder], &indexes[..], &[value]].concat(), Type::VOID, 1);
                self.store(whole, holder);
            }
            Place::Property { object, property, indexes, ty } => {
                _ = self.call_accessor(object, property, false, &[&indexes[..], &[value]].concat(), *ty)
            }
        }
    }

    fn call_accessor(
        &mut self,
        object: &Object<'a>,
        property: &Callee,
        is_getter: bool,
        arguments: &[VariableId],
        ty: Type,
    ) -> VariableId {
        let Some(method) = self.world.accessor(property.method, is_getter) else { return self.impossible(ty) };
        // An override can leave one accessor to its base, whose type parameters are others.
        let seen = self.world.seen_from(property.method, method).into_iter();
        let type_arguments = seen.map(|ty| self.world.substitute(ty, &property.type_arguments)).collect();
        let accessor = Callee { method, type_arguments, is_base: property.is_base };
        self.invoke(object, &accessor, arguments, &vec![Passing::Value; arguments.len()])
    }

    /// Stores the node's value, and gives it if it is wanted.
    pub(super) fn store_node(&mut self, place: &Place<'a>, node: &Node<'a>, is_used: bool) -> VariableId {
        if let Place::Variable(variable) = *place {
            self.value_into(node, variable);
            return variable;
        }
        let value = self.guarded(node, if is_used { Effects::Any } else { Effects::None });
        self.store(place, value);
        value
    }

    pub(super) fn assign(&mut self, target: &Node<'a>, value: &Node<'a>, is_used: bool) -> VariableId {
        let place = self.place_of(target, value.effects);
        self.store_node(&place, value, is_used)
    }

    /// `gives_old` is `None` where nothing uses the result.
    pub(super) fn update(&mut self, target: &Node<'a>, value: &Node<'a>, gives_old: Option<bool>) -> VariableId {
        let place = self.place_of(target, value.effects.max(target.effects));
        let old = self.load(&place);
        if let Kind::Binary(BinaryOperator::Coalesce, parts) = &value.kind {
            let (result, end) = (self.temporary(self.concrete(target.ty)), self.label());
            self.copy(result, old);
            let is_null = self.is_null(result);
            self.unless(is_null, end);
            self.value_into(&parts[1], result);
            self.store(&place, result);
            self.place(end);
            return result;
        }
        let old = if gives_old == Some(true) { self.guard(old, Effects::Any) } else { old };
        self.frame.current.push(old);
        let new = self.store_node(&place, value, gives_old == Some(false));
        self.frame.current.pop();
        gives_old.map_or(NOTHING, |gives_old| if gives_old { old } else { new })
    }
}

pub(super) fn signature(call: &Option<scenewright_udon_api::Call>) -> &str {
    call.as_ref().map_or("", |call| &call.signature)
}
