//! Assignments, `++` and `--`, and what can be written to.

use scenewright_udon_api::MemberKind;

use super::{Binder, Kind, Node};
use crate::rules;
use crate::symbols::Symbol;
use crate::syntax::{BinaryOperator, Expr, ExprForm, Span};

impl<'a> Binder<'_, 'a> {
    /// Whether it names storage that may be changed, as a property does not.
    pub(super) fn is_variable(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Local(local) => !self.locals.all[*local].is_readonly,
            Kind::Field(receiver, field) => self.can_change_field(receiver, *field),
            Kind::This => self.can_change_this(node),
            Kind::Element(_) | Kind::Created => true,
            Kind::Property(call) => {
                let is_field =
                    matches!(call.target, Symbol::Api(it) if it.kind == MemberKind::Field && it.setter.is_some());
                is_field
                    && (call.is_in_place || !call.receiver.as_ref().is_some_and(|it| self.world.is_value_type(it.ty)))
            }
            _ => false,
        }
    }

    pub(super) fn is_discard(&self, expr: &'a Expr<'a>) -> bool {
        let is_member =
            || self.context.class.is_some_and(|class| !self.lookup(self.world.own_type(class), "_").is_empty());
        matches!(&*expr.form, ExprForm::Name(segment) if segment.name.text == "_")
            && !self.locals.has("_")
            && !is_member()
    }

    /// A `ref` or `out` argument.
    pub(super) fn referenced(&mut self, node: Node<'a>) -> Node<'a> {
        if !node.is_error() && !self.is_variable(&node) {
            return self.error(
                &rules::NOT_ASSIGNABLE,
                node.span,
                "`ref` and `out` need a variable that can be changed",
            );
        }
        self.writable(node)
    }

    pub(super) fn writable(&mut self, node: Node<'a>) -> Node<'a> {
        self.note_change(&node);
        self.note_write(&node);
        let message = match &node.kind {
            _ if node.is_error() => return node,
            Kind::Property(call) if let Some(field) = self.settable_field(call) => {
                return Node::new(Kind::Field(Box::new(self.this(node.span)), field), node.ty, node.span);
            }
            Kind::Property(call)
                if !call.is_in_place && call.receiver.as_ref().is_some_and(|it| self.world.is_value_type(it.ty)) =>
            {
                "This would change a copy of the struct, and not the struct"
            }
            Kind::Property(_) => {
                self.check_accessor(&node, false);
                return node;
            }
            Kind::Field(receiver, field)
                if !matches!(receiver.kind, Kind::This)
                    && self.world[*field].attribute("FieldChangeCallback").is_some() =>
            {
                let message = format!(
                    "`{}` has a change callback, so another behaviour must set its property",
                    self.world[*field].name
                );
                return self.error(&rules::FIELD_CALLBACK, node.span, message);
            }
            _ if self.is_variable(&node) => return node,
            Kind::Field(receiver, _)
                if matches!(receiver.kind, Kind::Property(_) | Kind::Call(_))
                    && self.world.is_value_type(receiver.ty) =>
            {
                "This would change a copy of the struct, and not the struct"
            }
            Kind::Local(_) | Kind::Field(..) => "This variable is read-only",
            _ => "This is not a variable or a property",
        };
        self.error(&rules::NOT_ASSIGNABLE, node.span, message)
    }

    pub(super) fn assignment(
        &mut self,
        operator: Option<BinaryOperator>,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        span: Span,
    ) -> Node<'a> {
        if operator.is_none() && super::tuples::is_deconstruction(target) {
            return self.deconstruct(target, |binder| binder.value(value), false, span);
        }
        if operator.is_none() && self.is_discard(target) {
            let value = self.typed_value(value);
            let (ty, target) = (value.ty, Node::new(Kind::Discard, value.ty, target.span));
            return Node::new(Kind::Assign(Box::new([target, value])), ty, span);
        }
        if matches!(operator, Some(BinaryOperator::Add | BinaryOperator::Subtract)) {
            self.subscribed = Some(target.span.end);
        }
        let target = match (self.unread(target), operator) {
            (event, Some(operator)) if self.has_own_accessors(&event) => {
                return self.subscribe(event, operator, value, span);
            }
            (target, Some(_)) => self.read(target),
            (target, None) => target,
        };
        let (target, value) = (self.writable(target), self.value(value));
        let ty = target.ty;
        let Some(operator) = operator else {
            let value = self.implicit(value, ty);
            return Node::new(Kind::Assign(Box::new([target, value])), ty, span);
        };
        if operator == BinaryOperator::Coalesce && self.is_nullable(ty) {
            // The result of `count ??= 0` is no nullable.
            let result = if self.converts(&value, self.stripped(ty)) { self.stripped(ty) } else { ty };
            let parts = [Node::new(Kind::Current, ty, target.span), self.implicit(value, ty)];
            let value = Node::new(Kind::Binary(operator, Box::new(parts)), ty, span);
            return Node::new(Kind::Update { parts: Box::new([target, value]), gives_old: false }, ty, span)
                .retyped(result);
        }
        let may_narrow = operator.is_shift() || self.converts(&value, ty);
        let result = self.binary(operator, Node::new(Kind::Current, ty, target.span), value, span);
        let is_narrowed = may_narrow && result.ty.is_numeric() && self.world.underlying(ty).unwrap_or(ty).is_numeric();
        let result = match is_narrowed {
            true => self.standard(result, ty),
            false if may_narrow && self.is_nullable(ty) && self.casts_nullable(result.ty, ty) => {
                self.explicit(result, ty, span)
            }
            false => self.implicit(result, ty),
        };
        Node::new(Kind::Update { parts: Box::new([target, result]), gives_old: false }, ty, span)
    }

    pub(super) fn step(
        &mut self,
        operator: BinaryOperator,
        is_prefix: bool,
        target: &'a Expr<'a>,
        span: Span,
    ) -> Node<'a> {
        let target = self.value(target);
        let target = self.writable(target);
        let (ty, current) = (target.ty, Node::new(Kind::Current, target.ty, target.span));
        let name = if operator == BinaryOperator::Add { "op_Increment" } else { "op_Decrement" };
        let result = match self.declared_operator(name, [current], span) {
            Ok(result) => self.implicit(result, ty),
            Err([current]) if self.world.underlying(ty).unwrap_or(ty).is_numeric() => {
                let result = self.binary(operator, current, Node::int(1, span), span);
                self.standard(result, ty)
            }
            Err([current]) if self.is_nullable(ty) => {
                let result = self.binary(operator, current, Node::int(1, span), span);
                self.explicit(result, ty, span)
            }
            Err(_) => self.error(
                &rules::OPERATOR,
                span,
                format!("`{0}{0}` does not apply to `{1}`", operator.text(), self.show(ty)),
            ),
        };
        Node::new(Kind::Update { parts: Box::new([target, result]), gives_old: !is_prefix }, ty, span)
    }
}
