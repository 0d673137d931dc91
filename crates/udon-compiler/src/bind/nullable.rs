//! Nullable value types and `?.`. A `T?` is stored as an `object`: the `T`, or null.

use super::held::Held;
use super::{Binder, Constant, Kind, Node};
use crate::rules;
use crate::symbols::Type;
use crate::syntax::{BinaryOperator, Expr, Span, UnaryOperator};

type Member<'w, 'a> = fn(&mut Binder<'w, 'a>, Node<'a>) -> Node<'a>;

impl<'w, 'a> Binder<'w, 'a> {
    pub(super) fn is_nullable(&self, ty: Type) -> bool {
        self.world.nullable_value(ty).is_some()
    }

    /// The `T` of a `T?`. Any other type is itself.
    pub(super) fn stripped(&self, ty: Type) -> Type {
        self.world.nullable_value(ty).unwrap_or(ty)
    }

    /// Whether no value of the type is null.
    pub(super) fn is_never_null(&self, ty: Type) -> bool {
        self.world.is_value_type(ty) || self.constraints(ty).is_some_and(|it| it.is_struct)
    }

    /// Gives a value type a null.
    fn wrapped(&mut self, node: Node<'a>) -> Node<'a> {
        let ty = node.ty;
        if !self.is_never_null(ty) {
            return node;
        }
        self.standard(node, Type::OBJECT).retyped(self.world.nullable(ty))
    }

    /// Where it is known to have a value.
    pub(super) fn unwrapped(&self, held: &Held) -> Node<'a> {
        held.node().retyped(self.stripped(held.ty))
    }

    pub(super) fn presence(&self, held: &Held) -> Node<'a> {
        if self.is_never_null(held.ty) { Node::bool(true, held.span) } else { held.node().not_null() }
    }

    /// Null unless the condition holds.
    fn only_if(&mut self, condition: Node<'a>, value: Node<'a>) -> Node<'a> {
        let value = self.wrapped(value);
        let null = Node::null(value.ty, value.span);
        condition.selects(value, null)
    }

    /// A whole chain such as `a?.b.c?[0]`.
    pub(super) fn guarded_chain(&mut self, chain: &'a Expr<'a>, span: Span) -> Node<'a> {
        let outer = std::mem::take(&mut self.guards);
        let value = self.value_or_void(chain);
        let condition = Node::joined(BinaryOperator::AndAlso, std::mem::replace(&mut self.guards, outer), span);
        let value = if value.ty == Type::VOID { value } else { self.typed(value) };
        // A value of a type parameter may have no null, and so can only be dropped.
        if value.ty == Type::VOID || !self.is_reference(value.ty) && !self.is_never_null(value.ty) {
            return Node::new(Kind::When(Box::new([condition, value])), Type::VOID, span);
        }
        if value.is_error() { value } else { self.only_if(condition, Node { span, ..value }) }
    }

    /// The `a?` in such a chain.
    pub(super) fn if_not_null(&mut self, expr: &'a Expr<'a>) -> Node<'a> {
        let (node, mut steps) = (self.typed_value(expr), Vec::new());
        if self.is_never_null(node.ty) {
            let message = format!("A `{}` is never null, so `?` does not apply to it", self.show(node.ty));
            return self.error(&rules::OPERATOR, expr.span, message);
        }
        let held = self.hold(node, &mut steps);
        self.guards.push(held.node().not_null().after(steps));
        self.unwrapped(&held)
    }

    pub(super) fn nullable_member(&self, ty: Type, name: &str) -> Option<Member<'w, 'a>> {
        match name {
            _ if !self.is_nullable(ty) => None,
            "HasValue" => Some(|_, node| node.not_null()),
            "Value" => Some(Self::nullable_value),
            _ => None,
        }
    }

    /// Halts if there is none.
    fn nullable_value(&mut self, node: Node<'a>) -> Node<'a> {
        let (ty, span) = (self.stripped(node.ty), node.span);
        self.call_helper("Nullables", "Present", vec![node.retyped(Type::OBJECT)], span).retyped(ty)
    }

    pub(super) fn converts_to_nullable(&self, node: &Node<'a>, to: Type) -> bool {
        self.world.nullable_value(to).is_some_and(|value| match self.world.nullable_value(node.ty) {
            Some(own) => self.type_converts(own, value),
            None => node.ty.is_proper() && self.converts(node, value),
        })
    }

    /// Whether a cast takes the null away, or converts the value inside.
    pub(super) fn casts_nullable(&self, from: Type, to: Type) -> bool {
        let is_value = |ty| self.is_never_null(self.stripped(ty));
        from != to && (self.is_nullable(from) || self.is_nullable(to)) && is_value(from) && is_value(to)
    }

    pub(super) fn nullable_conversion(&mut self, node: Node<'a>, to: Type) -> Node<'a> {
        let (value, span) = (self.stripped(to), node.span);
        if !self.is_nullable(node.ty) {
            let converted = self.explicit(node, value, span);
            return self.wrapped(converted);
        }
        if value == to {
            let inner = self.nullable_value(node);
            return self.explicit(inner, to, span);
        }
        self.lifted(node, |binder, inner| binder.explicit(inner, value, span))
    }

    /// Null for null.
    pub(super) fn lifted(&mut self, node: Node<'a>, apply: impl FnOnce(&mut Self, Node<'a>) -> Node<'a>) -> Node<'a> {
        let mut steps = Vec::new();
        let held = self.hold(node, &mut steps);
        let value = apply(self, self.unwrapped(&held));
        self.only_if(held.node().not_null().after(steps), value)
    }

    pub(super) fn lifted_unary(&mut self, operator: UnaryOperator, node: Node<'a>, span: Span) -> Node<'a> {
        self.lifted(node, |binder, inner| binder.unary_of(operator, inner, span))
    }

    /// Whether the operator works on the values inside its operands.
    pub(super) fn is_lifted(&self, operator: BinaryOperator, left: Type, right: Type) -> bool {
        let is_value = |ty| ty == Type::NULL || self.is_never_null(self.stripped(ty));
        let is_lazy = matches!(operator, BinaryOperator::AndAlso | BinaryOperator::OrElse | BinaryOperator::Coalesce);
        (self.is_nullable(left) || self.is_nullable(right)) && is_value(left) && is_value(right) && !is_lazy
    }

    pub(super) fn lifted_binary(&mut self, operator: BinaryOperator, operands: [Node<'a>; 2], span: Span) -> Node<'a> {
        use BinaryOperator as Op;
        let ([left, right], mut steps) = (operands, Vec::new());
        if operator.is_equality() && (left.ty == Type::NULL || right.ty == Type::NULL) {
            let is_present = if left.ty == Type::NULL { right } else { left }.not_null();
            return if operator == Op::Equal { is_present.negated() } else { is_present };
        }
        let nullable = if self.is_nullable(left.ty) { left.ty } else { right.ty };
        let [left, right] = [left, right].map(|node| match node.ty {
            Type::NULL => self.hold(Node::null(nullable, node.span), &mut steps),
            _ => self.hold(node, &mut steps),
        });
        let inner = self.binary(operator, self.unwrapped(&left), self.unwrapped(&right), span);
        let both = self.presence(&left).and(self.presence(&right));
        let neither = self.presence(&left).or(self.presence(&right)).negated();
        let result = match operator {
            _ if inner.is_error() => return inner,
            Op::Equal => both.selects(inner, neither),
            Op::NotEqual => both.selects(inner, neither.negated()),
            _ if operator.is_comparison() => both.and(inner),
            // `false & null` is false, and `true | null` is true.
            Op::And | Op::Or if inner.ty == Type::BOOL => {
                let [first, second] = [&left, &right].map(|held| {
                    let value = self.unwrapped(held);
                    self.presence(held).and(if operator == Op::Or { value } else { value.negated() })
                });
                let decided = self.wrapped(Node::bool(operator == Op::Or, span));
                first.or(second).selects(decided, self.only_if(both, inner))
            }
            _ => self.only_if(both, inner),
        };
        Node { span, ..result }.after(steps)
    }

    /// `left ?? right`, where `left` is a `T?` and the result is not.
    pub(super) fn unwrapping_coalesce(&mut self, left: Node<'a>, right: Node<'a>, ty: Type, span: Span) -> Node<'a> {
        let right = self.implicit(right, ty);
        let (own, mut steps) = (self.stripped(left.ty), Vec::new());
        let (condition, value) = match left.kind {
            // `a?.Length ?? 0` needs no test of the length.
            Kind::Conditional(parts) if parts[2].constant() == Some(&Constant::Null) && is_wrapped(&parts[1], own) => {
                let [condition, value, _] = *parts;
                (condition, innermost(value))
            }
            _ => {
                let held = self.hold(left, &mut steps);
                (held.node().not_null().after(steps), self.unwrapped(&held))
            }
        };
        Node { span, ..condition.selects(self.implicit(value, ty), right) }
    }
}

fn is_wrapped(node: &Node, value: Type) -> bool {
    matches!(&node.kind, Kind::Narrow(boxed) if matches!(&boxed.kind, Kind::Convert(inner) if inner.ty == value))
}

/// What `wrapped` was given.
fn innermost(node: Node) -> Node {
    match node.kind {
        Kind::Narrow(boxed) => innermost(*boxed),
        Kind::Convert(inner) => *inner,
        _ => node,
    }
}
