//! The pieces from which patterns, `?.` and their kin are built: values that are worked out once and read many times.

use super::members::{Group, Receiver};
use super::overloads::Given;
use super::{Binder, Constant, Kind, LocalId, Node};
use crate::symbols::Type;
use crate::syntax::{BinaryOperator, Name, Span, UnaryOperator};

#[derive(Clone)]
pub(super) struct Held {
    pub source: Source,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone)]
pub(super) enum Source {
    Local(LocalId),
    Constant(Constant),
    This,
    Error,
}

impl Held {
    pub fn node<'a>(&self) -> Node<'a> {
        let kind = match &self.source {
            Source::Local(local) => Kind::Local(*local),
            Source::Constant(value) => Kind::Constant(value.clone()),
            Source::This => Kind::This,
            Source::Error => Kind::Error,
        };
        Node::new(kind, self.ty, self.span)
    }
}

impl<'a> Node<'a> {
    pub(super) fn bool(truth: bool, span: Span) -> Self {
        Self::literal(Constant::Bool(truth), Type::BOOL, span)
    }

    pub(super) fn null(ty: Type, span: Span) -> Self {
        Self::literal(Constant::Null, ty, span)
    }

    pub(super) fn after(self, steps: Vec<Self>) -> Self {
        let (ty, span) = (self.ty, self.span);
        if steps.is_empty() { self } else { Self::new(Kind::Sequence(steps, Box::new(self)), ty, span) }
    }

    pub(super) fn negated(self) -> Self {
        let span = self.span;
        Self::new(Kind::Unary(UnaryOperator::Not, Box::new(self)), Type::BOOL, span)
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self::joined(BinaryOperator::AndAlso, vec![self, other], Span::default())
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self::joined(BinaryOperator::OrElse, vec![self, other], Span::default())
    }

    /// By `&&` or `||`. The tree is balanced, so that a long list is not deep.
    pub(super) fn joined(operator: BinaryOperator, mut parts: Vec<Self>, span: Span) -> Self {
        if parts.len() < 2 {
            return parts.pop().unwrap_or_else(|| Self::bool(operator == BinaryOperator::AndAlso, span));
        }
        let (later, span) = (parts.split_off(parts.len() / 2), parts[0].span);
        let halves = [parts, later].map(|half| Self::joined(operator, half, span));
        Self::new(Kind::Binary(operator, Box::new(halves)), Type::BOOL, span)
    }

    /// Both of the others have one type.
    pub(super) fn selects(self, then: Self, otherwise: Self) -> Self {
        let (ty, span) = (then.ty, then.span);
        Self::new(Kind::Conditional(Box::new([self, then, otherwise])), ty, span)
    }

    /// The same stored value under another type, which it is known to have.
    pub(super) fn retyped(self, ty: Type) -> Self {
        let span = self.span;
        if self.ty == ty || self.is_error() { self } else { Self::new(Kind::Narrow(Box::new(self)), ty, span) }
    }

    /// By reference, so a Unity object that was destroyed is not null.
    pub(super) fn not_null(self) -> Self {
        let span = self.span;
        let parts = [self.retyped(Type::OBJECT), Self::null(Type::OBJECT, span)];
        Self::new(Kind::Binary(BinaryOperator::NotEqual, Box::new(parts)), Type::BOOL, span)
    }
}

impl<'a> Binder<'_, 'a> {
    /// Adds the step that evaluates it, if it needs one.
    pub(super) fn hold(&mut self, node: Node<'a>, steps: &mut Vec<Node<'a>>) -> Held {
        let (ty, span) = (node.ty, node.span);
        let source = match node.kind {
            _ if node.is_error() => {
                steps.push(Node::error(span));
                Source::Error
            }
            Kind::Constant(value) => Source::Constant(value),
            Kind::This if !self.world.is_value_type(ty) => Source::This,
            _ => {
                let local = self.hidden_local(ty, span);
                steps.push(Node::new(Kind::Bind(local, Box::new(node)), Type::VOID, span));
                Source::Local(local)
            }
        };
        Held { source, ty, span }
    }

    /// `node.name`, for a field or a property.
    pub(super) fn property_of(&mut self, node: Node<'a>, name: Name<'a>) -> Node<'a> {
        if let Some(member) = self.nullable_member(node.ty, name.text) {
            return member(self, node);
        }
        let group = self.members_of(node, name);
        if group.found.is_empty() {
            return self.missing_member(group.owner, name);
        }
        let meaning = self.member(group, name.span);
        let value = self.expect_value(meaning, name.span);
        let value = self.read(value);
        self.typed(value)
    }

    /// `node.name(arguments)`.
    pub(super) fn call_on(&mut self, node: Node<'a>, name: &'a str, arguments: Vec<Node<'a>>) -> Node<'a> {
        let span = node.span;
        let group = self.members_of(node, Name { text: name, span });
        self.invoke(group, arguments.into_iter().map(Given::from).collect(), span)
    }

    pub(super) fn members_of(&self, node: Node<'a>, name: Name<'a>) -> Group<'a> {
        let (owner, found) = (node.ty, self.lookup(node.ty, name.text));
        Group { name, receiver: Receiver::Value(node), owner, found, type_arguments: Vec::new(), is_base: false }
    }

    /// The static methods of this name in a class of the compiler's library.
    pub(super) fn helpers(&self, class: &str, name: Name<'a>) -> Group<'a> {
        let owner = self.world.internal_class(class);
        let found = self.lookup(owner, name.text);
        Group { name, receiver: Receiver::Static, owner, found, type_arguments: Vec::new(), is_base: false }
    }

    pub(super) fn call_helper(&mut self, class: &str, name: &'a str, arguments: Vec<Node<'a>>, span: Span) -> Node<'a> {
        let group = self.helpers(class, Name { text: name, span });
        self.invoke(group, arguments.into_iter().map(Given::from).collect(), span)
    }
}
