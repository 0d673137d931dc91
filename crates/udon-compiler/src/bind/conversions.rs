//! Which conversions exist, and the nodes that perform them.

use super::members::Namesake;
use super::{Argument, Binder, Call, Constant, Kind, Node};
use crate::rules;
use crate::symbols::{Base, Parameter, Symbol, Type};
use crate::syntax::{Passing, Span};

/// An `op_Implicit` or `op_Explicit`.
#[derive(Clone, Copy)]
struct Operator<'a> {
    symbol: Symbol<'a>,
    owner: Type,
    from: Type,
    to: Type,
}

fn widens(from: Type, to: Type) -> bool {
    match to {
        Type::DOUBLE => from.is_integer() || from == Type::FLOAT,
        Type::FLOAT | Type::DECIMAL => from.is_integer(),
        _ => to != Type::CHAR && to.covers(from),
    }
}

/// The types whose operators the language defines.
pub(super) fn is_builtin(ty: Type) -> bool {
    ty.is_numeric() || matches!(ty, Type::BOOL | Type::STRING | Type::OBJECT) || !ty.is_proper() || ty.rank > 0
}

impl<'a> Binder<'_, 'a> {
    /// The types, other than type parameters, that a type parameter is known to derive from.
    pub(super) fn bounds(&self, parameter: Type) -> Vec<Type> {
        let (mut reached, mut next) = (vec![parameter], 0);
        while let Some(&ty) = reached.get(next) {
            for bound in self.constraints(ty).into_iter().flat_map(|it| it.types) {
                reached.extend((!reached.contains(&bound)).then_some(bound));
            }
            next += 1;
        }
        reached.retain(|ty| ty.parameter().is_none());
        reached
    }

    /// Whether it is surely a reference type.
    pub(super) fn is_reference(&self, ty: Type) -> bool {
        if ty.parameter().is_none() {
            return !self.world.is_value_type(ty);
        }
        let is_class =
            |bound: &Type| !self.world.is_interface(*bound) && bound.id() != Some(scenewright_udon_api::TypeId::ENUM);
        self.constraints(ty).is_some_and(|it| it.is_class) || self.bounds(ty).iter().any(is_class)
    }

    pub(super) fn is_subtype(&self, from: Type, to: Type) -> bool {
        match (from.base, from.element().zip(to.element())) {
            _ if from == to || to == Type::OBJECT => true,
            (Base::Parameter(_), Some((from, to))) => self.is_reference(from) && self.is_subtype(from, to),
            (Base::Parameter(_), None) if from.rank == 0 => {
                self.constraints(from).is_some_and(|it| it.types.contains(&to))
                    || self.bounds(from).into_iter().any(|bound| self.world.is_subtype(bound, to))
            }
            _ => !matches!(to.base, Base::Parameter(_)) && self.world.is_subtype(from, to),
        }
    }

    fn is_standard(&self, from: Type, to: Type) -> bool {
        match from {
            _ if from == to || from.is_error() || to.is_error() => true,
            Type::NULL => self.is_reference(to),
            _ if from.is_numeric() && to.is_numeric() => widens(from, to),
            _ => from.is_proper() && self.is_subtype(from, to),
        }
    }

    fn is_standard_for(&self, node: &Node, to: Type) -> bool {
        let narrows = |value| match node.ty {
            Type::INT => to != Type::CHAR && to.holds(value),
            Type::LONG => to == Type::ULONG && value >= 0,
            _ => false,
        };
        self.is_standard(node.ty, to) || node.integer().is_some_and(narrows)
    }

    fn is_zero_for_enum(&self, node: &Node, to: Type) -> bool {
        node.integer() == Some(0)
            && node.ty.is_integer()
            && node.ty != Type::CHAR
            && self.world.underlying(to).is_some()
    }

    /// Whether it converts with no cast.
    pub(super) fn converts(&self, node: &Node<'a>, to: Type) -> bool {
        match &node.kind {
            Kind::Conditional(parts) if node.ty == Type::UNTYPED => {
                parts[1..].iter().all(|part| self.converts(part, to))
            }
            Kind::Choose(arms) if !self.type_converts(node.ty, to) || node.ty == Type::UNTYPED => {
                arms.iter().all(|[_, value]| self.converts(value, to))
            }
            Kind::Lambda(lambda) => to.is_error() || self.lambda_converts(lambda, to),
            Kind::Methods(methods) => to.is_error() || self.methods_convert(methods, to),
            _ if let Some(converts) = self.tuple_converts(node, to) => converts,
            _ if node.ty == Type::UNTYPED => true,
            _ => {
                self.is_standard_for(node, to)
                    || self.converts_to_nullable(node, to)
                    || self.is_viewable(node.ty, to)
                    || self.is_zero_for_enum(node, to)
                    || self.operator(node, to, false).is_some()
            }
        }
    }

    pub(super) fn type_converts(&self, from: Type, to: Type) -> bool {
        self.converts(&Node::new(Kind::Current, from, Span::default()), to)
    }

    /// Whether the language defines a cast.
    pub(super) fn is_castable(&self, from: Type, to: Type) -> bool {
        let world = self.world;
        let is_number = |ty| world.underlying(ty).unwrap_or(ty).is_numeric();
        let is_open = |ty: Type| ty.rank == 0 && ty != Type::STRING && !world.is_sealed(ty);
        if let Some((from, to)) = from.element().zip(to.element()) {
            return from == to || self.is_reference(from) && self.is_reference(to) && self.is_castable(from, to);
        }
        from.is_proper()
            && (is_number(from) && is_number(to)
                || self.is_subtype(from, to)
                || self.is_subtype(to, from)
                || world.is_interface(from) && is_open(to)
                || world.is_interface(to) && is_open(from))
    }

    /// The most specific conversion that one of the two types declares.
    fn operator(&self, node: &Node<'a>, to: Type, is_cast: bool) -> Option<Operator<'a>> {
        let from = node.ty;
        if self.world.is_interface(from) || self.world.is_interface(to) {
            return None;
        }
        let mut operators = Vec::new();
        for owner in [from, to].into_iter().filter(|ty| !is_builtin(*ty)) {
            for name in ["op_Implicit", "op_Explicit"].into_iter().take(1 + usize::from(is_cast)) {
                for Namesake { symbol, owner, .. } in self.lookup(owner, name) {
                    let (parameters, result, _) = self.shape(symbol, owner);
                    let closed = |ty| self.world.substitute(ty, &self.class_arguments(symbol, owner));
                    let operator =
                        |first: &Parameter| Operator { symbol, owner, from: closed(first.ty), to: closed(result) };
                    operators.extend(parameters.first().map(operator));
                }
            }
        }
        operators.retain(|it| {
            (self.is_standard_for(node, it.from) || is_cast && from.is_proper() && self.is_standard(it.from, from))
                && (self.is_standard(it.to, to) || is_cast && self.is_standard(to, it.to))
        });
        let narrowest = |types: &[Type]| types.iter().copied().find(|a| types.iter().all(|b| self.is_standard(*a, *b)));
        let widest = |types: &[Type]| types.iter().copied().find(|a| types.iter().all(|b| self.is_standard(*b, *a)));
        let (above, below): (Vec<_>, Vec<_>) =
            operators.iter().map(|it| it.from).partition(|ty| self.is_standard_for(node, *ty));
        let source = if above.contains(&from) {
            from
        } else if above.is_empty() {
            widest(&below)?
        } else {
            narrowest(&above)?
        };
        let (below, above): (Vec<_>, Vec<_>) =
            operators.iter().map(|it| it.to).partition(|ty| self.is_standard(*ty, to));
        let target = if below.is_empty() { narrowest(&above)? } else { widest(&below)? };
        operators.into_iter().find(|it| it.from == source && it.to == target)
    }

    fn through(&mut self, operator: Operator<'a>, node: Node<'a>, to: Type, span: Span) -> Node<'a> {
        let node = self.standard(node, operator.from);
        let arguments = vec![Argument { parameter: 0, passing: Passing::Value, node }];
        let type_arguments = self.class_arguments(operator.symbol, operator.owner);
        let call = Call { arguments, type_arguments, ..self.bare_call(operator.symbol, None) };
        match operator.symbol {
            Symbol::User(id) => self.note_call(id, &call, span),
            Symbol::Api(member) => member.call.iter().for_each(|it| self.check_exposed(it, span)),
        }
        self.standard(Node::new(Kind::Call(Box::new(call)), operator.to, span), to)
    }

    /// Applies a conversion that the language defines.
    pub(super) fn standard(&mut self, node: Node<'a>, to: Type) -> Node<'a> {
        let (span, number) = (node.span, self.world.underlying(to).unwrap_or(to));
        match node.constant() {
            // Tuple types that are equal can still name their items differently.
            _ if node.ty == to => Node { ty: to, ..node },
            _ if node.is_error() || to.is_error() => Node::error(span),
            Some(Constant::Null) if !self.world.is_value_type(to) => Node::literal(Constant::Null, to, span),
            Some(value) if number.is_numeric() && *value != Constant::Null => {
                match value.convert(number, self.is_checked) {
                    Ok(value) => Node::literal(value, to, span),
                    Err(reason) => self.error(&rules::CONSTANT, span, reason),
                }
            }
            _ => {
                self.note_conversion(node.ty, to);
                Node::new(Kind::Convert(Box::new(node)), to, span)
            }
        }
    }

    pub(super) fn implicit(&mut self, node: Node<'a>, to: Type) -> Node<'a> {
        let span = node.span;
        let node = match self.convert_tuple(node, to, false) {
            Ok(converted) => return converted,
            Err(node) => node,
        };
        if node.ty == Type::UNTYPED || matches!(node.kind, Kind::Choose(_)) && !self.type_converts(node.ty, to) {
            return match node.kind {
                Kind::New(arguments, initializer) => {
                    let made = self.new_object(self.stripped(to), arguments, initializer, span);
                    self.implicit(made, to)
                }
                Kind::Choose(arms) => self.arms_as(arms, to, span),
                Kind::Lambda(lambda) => self.convert_lambda(&lambda, to),
                Kind::Methods(methods) => self.convert_methods(*methods, to, span),
                Kind::Conditional(parts) => self.choose(*parts, to, span),
                _ => self.default_of(to, span),
            };
        }
        if self.is_standard_for(&node, to) || self.is_zero_for_enum(&node, to) {
            return self.standard(node, to);
        }
        if self.is_viewable(node.ty, to) {
            return self.view(node, to);
        }
        if self.converts_to_nullable(&node, to) {
            return self.nullable_conversion(node, to);
        }
        if let Some(operator) = self.operator(&node, to, false) {
            return self.through(operator, node, to, span);
        }
        let has_cast = self.is_castable(node.ty, to)
            || self.is_castable(self.stripped(node.ty), self.stripped(to))
            || self.operator(&node, to, true).is_some();
        let hint = if has_cast { " without a cast" } else { "" };
        self.error(
            &rules::CONVERSION,
            span,
            format!("`{}` does not convert to `{}`{hint}", self.show(node.ty), self.show(to)),
        )
    }

    pub(super) fn explicit(&mut self, node: Node<'a>, to: Type, span: Span) -> Node<'a> {
        let node = match self.convert_tuple(node, to, true) {
            Ok(converted) => return converted,
            Err(node) => node,
        };
        let converted = if node.ty == to && node.constant().is_none() {
            // The result of a cast is never a variable.
            Node::new(Kind::Convert(Box::new(node)), to, span)
        } else if self.casts_nullable(node.ty, to) {
            self.nullable_conversion(node, to)
        } else if self.is_castable(node.ty, to) {
            self.standard(node, to)
        } else if let Some(operator) =
            self.operator(&node, to, true).filter(|_| node.ty.is_proper() && !node.is_error())
        {
            self.through(operator, node, to, span)
        } else {
            self.implicit(node, to)
        };
        Node { span, ..converted }
    }
}
