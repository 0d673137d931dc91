//! What is special to plain types: who may write a field, what changes a struct, `with`, and their `Type`.

use scenewright_udon_api::Member as ApiMember;

use super::{Argument, Binder, Call, Effects, Kind, Node};
use crate::rules;
use crate::symbols::{Form, MemberId, Symbol, Type, World};
use crate::syntax::{Expr, Modifiers, Passing, Span};

impl World<'_> {
    /// Whether a struct's member can change the struct that it is called on.
    pub fn changes_this(&self, id: MemberId) -> bool {
        let (mut reached, mut next) = (vec![id], 0);
        while let Some(&member) = reached.get(next) {
            let (class, uses) = (self.own_type(self[member].class), || &self.body(member).uses);
            // An interface's member, on a field whose type is a type parameter, could do anything.
            if self.is_interface(class) && member != id
                || self.is_own_struct(class) && (self[member].is_constructor() || uses().changes_this)
            {
                return true;
            }
            for called in self.is_own_struct(class).then(uses).into_iter().flat_map(|uses| &uses.called_on_this) {
                reached.extend((!reached.contains(called)).then_some(*called));
            }
            next += 1;
        }
        false
    }
}

impl<'a> Binder<'_, 'a> {
    /// A method of `Objects` in objects.cs. The arguments have the types of its parameters.
    pub(super) fn call_objects(&mut self, name: &str, types: &[Type], nodes: Vec<Node<'a>>, span: Span) -> Node<'a> {
        let Some(&id) = self.world[self.world.objects].named(name).first() else { return Node::error(span) };
        let arguments = (0..).zip(nodes).map(|(parameter, node)| Argument { parameter, passing: Passing::Value, node });
        let call = Call {
            type_arguments: types.to_vec(),
            arguments: arguments.collect(),
            ..self.bare_call(Symbol::User(id), None)
        };
        self.note_call(id, &call, span);
        Node::new(Kind::Call(Box::new(call)), self.world.substitute(self.world.signature(id).result, types), span)
    }

    fn is_init_accessor(&self, id: MemberId) -> bool {
        matches!(self.world[id].form, Form::Accessor { syntax, .. } if syntax.name.text == "init")
    }

    /// Whether this is `this`, in code that is still building it.
    fn is_unfinished(&self, receiver: &Node) -> bool {
        matches!(receiver.kind, Kind::This)
            && self.member.is_some_and(|id| self.world[id].is_constructor() || self.is_init_accessor(id))
    }

    pub(super) fn can_change_this(&self, this: &Node) -> bool {
        let is_readonly = |id: MemberId| {
            (self.world[id].modifiers | self.world[self.world[id].class].modifiers).has(Modifiers::READONLY)
        };
        self.world.is_value_type(this.ty) && (self.is_unfinished(this) || !self.member.is_some_and(is_readonly))
    }

    pub(super) fn can_change_field(&self, receiver: &Node, field: MemberId) -> bool {
        let member = &self.world[field];
        let is_being_set = self.is_unfinished(receiver) && self.context.class == Some(member.class);
        (is_being_set || !member.modifiers.has(Modifiers::READONLY))
            && (!self.world.is_value_type(receiver.ty) || self.is_variable(receiver))
    }

    pub(super) fn can_use_accessor(&self, accessor: MemberId, call: &Call) -> bool {
        !self.is_init_accessor(accessor)
            || call.receiver.as_ref().is_some_and(|it| matches!(it.kind, Kind::Created) || self.is_unfinished(it))
    }

    /// In a constructor, a property with no setter stands for its field.
    pub(super) fn settable_field(&self, call: &Call) -> Option<MemberId> {
        let Symbol::User(property) = call.target else { return None };
        let is_allowed = call.receiver.as_ref().is_some_and(|it| self.is_unfinished(it))
            && self.context.class == Some(self.world[property].class)
            && self.world.accessor(property, false).is_none();
        self.world.backing_field(property).filter(|_| is_allowed)
    }

    /// Whether it is a struct's `this`, or is stored inside that.
    fn is_within_this(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::This => self.world.is_value_type(node.ty),
            Kind::Field(receiver, _) => self.world.is_value_type(receiver.ty) && self.is_within_this(receiver),
            Kind::Property(call) => matches!(call.target, Symbol::Api(_)) && self.works_on_this(call),
            _ => false,
        }
    }

    fn works_on_this(&self, call: &Call) -> bool {
        call.is_in_place && call.receiver.as_ref().is_some_and(|receiver| self.is_within_this(receiver))
    }

    pub(super) fn note_write(&mut self, node: &Node) {
        self.uses.changes_this |= self.is_within_this(node);
        let world = self.world;
        match &node.kind {
            Kind::This => self.uses.written.extend(self.context.class.into_iter().flat_map(|class| world.slots(class))),
            Kind::Field(receiver, field) if matches!(receiver.kind, Kind::This) => self.uses.written.push(*field),
            Kind::Field(receiver, _) if world.is_value_type(receiver.ty) => self.note_write(receiver),
            Kind::Property(call) if self.works_on_this(call) => match call.target {
                Symbol::User(property) => self.uses.written.extend(world.backing_field(property)),
                Symbol::Api(_) => call.receiver.iter().for_each(|receiver| self.note_write(receiver)),
            },
            _ => {}
        }
    }

    pub(super) fn note_call_on_this(&mut self, call: &Call, accessor: Option<MemberId>) {
        if matches!(call.target, Symbol::User(_)) && call.is_in_place {
            call.receiver.iter().for_each(|receiver| self.note_change(receiver));
        }
        match call.target {
            _ if !self.works_on_this(call) => {}
            Symbol::User(id) => self.uses.called_on_this.push(accessor.unwrap_or(id)),
            Symbol::Api(member) => self.uses.changes_this |= super::changes_struct(member),
        }
    }

    pub(super) fn note_conversion(&mut self, from: Type, to: Type) {
        let world = self.world;
        if (to == Type::OBJECT || world.is_interface(to)) && (world.is_plain(from) || from.parameter().is_some()) {
            self.uses.made.extend((!self.is_reference(from)).then_some(from));
            self.uses.boxed.extend(self.member.is_some_and(|id| !world.is_builtin(id)).then_some(from));
        }
    }

    /// Turning a plain object into text runs the user's code.
    pub(super) fn with_text_effects(&self, node: Node<'a>) -> Node<'a> {
        let may_run =
            |part: &Node| part.ty == Type::OBJECT || part.ty.parameter().is_some() || self.world.holds_objects(part.ty);
        let runs = match &node.kind {
            Kind::Binary(_, parts) => node.ty == Type::STRING && parts.iter().any(may_run),
            Kind::Format(_, items) => items.iter().any(may_run),
            _ => false,
        };
        Node { effects: if runs { node.effects.max(Effects::Fields) } else { node.effects }, ..node }
    }

    pub(super) fn with(&mut self, value: &'a Expr<'a>, initializer: &'a Expr<'a>, span: Span) -> Node<'a> {
        let (world, node) = (self.world, self.typed_value(value));
        let (ty, class) = (node.ty, self.world.declaration(node.ty).filter(|class| world[*class].is_record));
        let copies_itself = |class| {
            let takes_own_type = |id: &MemberId| matches!(&world.signature(*id).parameters[..], [only] if only.ty == world.own_type(class));
            world[class].named(ApiMember::CONSTRUCTOR).iter().any(takes_own_type)
        };
        let copy = match class {
            _ if node.is_error() => return node,
            _ if world.is_value_type(ty) => {
                self.error(
                    &rules::NEWER_CSHARP,
                    span,
                    "In C# 9 `with` needs a record. Copy the struct, and set its fields",
                );
                node
            }
            Some(class) => {
                let is_related =
                    |id: &_| world.chain(class).any(|it| it == *id) || world.chain(*id).any(|it| it == class);
                if world.class_ids().filter(|id| world[*id].is_record).filter(is_related).any(copies_itself) {
                    return self.unsupported(span, "`with` on a record that has its own copy constructor");
                }
                self.call_objects("Copy", &[ty], vec![node], span)
            }
            None => {
                return self.error(
                    &rules::OPERATOR,
                    span,
                    format!("`with` needs a record, and `{}` is none", self.show(ty)),
                );
            }
        };
        self.initialized(copy, Some(initializer), span)
    }

    /// `value.GetType()` that is compared with a plain type's must look at the tag too.
    pub(super) fn as_own_type(&mut self, node: Node<'a>, other: Type) -> Node<'a> {
        let is_wanted = other.class() == Some(self.world.internal("OwnType"));
        match node.kind {
            Kind::Call(mut call) if is_wanted && matches!(call.target, Symbol::Api(it) if it.name == "GetType") => {
                let value = call.receiver.take().unwrap_or(Node::error(node.span));
                let value = self.standard(value, Type::OBJECT);
                self.call_objects("TypeOfValue", &[], vec![value], node.span)
            }
            Kind::TypeOf(ty) if is_wanted => self.call_objects("TypeOf", &[ty], Vec::new(), node.span),
            _ => node,
        }
    }
}
