//! Unary and binary operators.

use super::conversions::is_builtin;
use super::members::Namesake;
use super::overloads::{Given, Request, Resolution};
use super::{Binder, Constant, Kind, Node};
use crate::rules;
use crate::symbols::{Symbol, Type};
use crate::syntax::{BinaryOperator, Expr, ExprForm, Name, Span, UnaryOperator};

/// The types that arithmetic is done in, the preferred first. The first four are the integers.
const NUMBERS: [Type; 7] = [Type::INT, Type::UINT, Type::LONG, Type::ULONG, Type::FLOAT, Type::DOUBLE, Type::DECIMAL];

impl<'a> Binder<'_, 'a> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &'a Expr<'a>, span: Span) -> Node<'a> {
        let node = self.value(operand);
        // The least `int` and `long` can only be written as the negation of a number that is too large.
        if let (UnaryOperator::Minus, ExprForm::Number(written)) = (operator, &*operand.form)
            && !written.contains(['u', 'U'])
        {
            match (node.ty, node.integer()) {
                (Type::UINT, Some(value @ 0x8000_0000)) => return Node::int(-value, span),
                (Type::ULONG, Some(value @ 0x8000_0000_0000_0000)) => {
                    return Node::literal(Constant::Integer(-value), Type::LONG, span);
                }
                _ => {}
            }
        }
        self.unary_of(operator, node, span)
    }

    pub(super) fn unary_of(&mut self, operator: UnaryOperator, node: Node<'a>, span: Span) -> Node<'a> {
        let (text, name, types): (_, _, &[Type]) = match operator {
            UnaryOperator::Plus => ("+", "op_UnaryPlus", &NUMBERS),
            UnaryOperator::Minus => {
                ("-", "op_UnaryNegation", &[Type::INT, Type::LONG, Type::FLOAT, Type::DOUBLE, Type::DECIMAL])
            }
            UnaryOperator::Not => ("!", "op_LogicalNot", &[Type::BOOL]),
            UnaryOperator::Complement => ("~", "op_OnesComplement", &NUMBERS[..4]),
            UnaryOperator::FromEnd => return self.index_value(node, span),
        };
        if self.is_nullable(node.ty) {
            return self.lifted_unary(operator, node, span);
        }
        let (from, node) = (node.ty, self.typed(node));
        let node = match self.declared_operator(name, [node], span) {
            Ok(result) => return result,
            Err([node]) => node,
        };
        if let Some(underlying) = self.world.underlying(from).filter(|_| operator == UnaryOperator::Complement) {
            let number = self.standard(node, underlying);
            let number = self.unary_of(operator, number, span);
            return self.unchecked(|binder| binder.standard(number, from));
        }
        let Some(ty) = self.operand_type(types, &[&node]) else {
            return self.error(&rules::OPERATOR, span, format!("`{text}` does not apply to `{}`", self.show(from)));
        };
        let node = self.implicit(node, ty);
        match node.constant().map(|value| value.unary(operator, ty, self.is_checked)) {
            Some(Ok(value)) => Node::literal(value, ty, span),
            Some(Err(reason)) => self.error(&rules::CONSTANT, span, reason),
            None => Node::new(Kind::Unary(operator, Box::new(node)), ty, span),
        }
    }

    /// Integers that no integer type holds, such as `ulong` and `int`, do not fall back to `float`.
    fn operand_type(&self, types: &[Type], operands: &[&Node<'a>]) -> Option<Type> {
        let ty = types.iter().copied().find(|ty| operands.iter().all(|node| self.converts(node, *ty)))?;
        (ty.is_integer() || !operands.iter().all(|node| node.ty.is_integer())).then_some(ty)
    }

    /// Calls an operator that an operand's type declares, or gives the operands back.
    pub(super) fn declared_operator<const N: usize>(
        &mut self,
        name: &'static str,
        operands: [Node<'a>; N],
        span: Span,
    ) -> Result<Node<'a>, [Node<'a>; N]> {
        if operands.iter().any(Node::is_error) {
            return Ok(Node::error(span));
        }
        let mut found: Vec<Namesake> = Vec::new();
        for ty in
            operands.iter().map(|node| node.ty).filter(|ty| !is_builtin(*ty) && self.world.underlying(*ty).is_none())
        {
            for next in self.lookup(ty, name) {
                let parameters = |&Namesake { symbol, owner, .. }: &Namesake<'a>| {
                    let (world, arguments) = (self.world, self.class_arguments(symbol, owner));
                    self.shape(symbol, owner).0.into_iter().map(move |it| world.substitute(it.ty, &arguments))
                };
                let is_of_object =
                    matches!(next.symbol, Symbol::Api(_)) && parameters(&next).all(|ty| ty == Type::OBJECT);
                if !is_of_object && !found.iter().any(|known| parameters(known).eq(parameters(&next))) {
                    found.push(next);
                }
            }
        }
        let given = operands.map(Given::from);
        let resolution = self
            .resolve(&found, Request { owner: Type::ERROR, type_arguments: &[], given: &given, is_extension: false });
        if matches!(resolution, Resolution::None) {
            return Err(given.map(|given| given.node));
        }
        Ok(match self.chosen(resolution, &found, Type::ERROR, Name { text: name, span }, &given) {
            Some(choice) => self.complete(self.bare_call(choice.symbol, None), choice, given.into(), span),
            None => Node::error(span),
        })
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        mut left: Node<'a>,
        mut right: Node<'a>,
        span: Span,
    ) -> Node<'a> {
        use BinaryOperator as Op;
        let is_default = |node: &Node| node.ty == Type::UNTYPED && matches!(node.kind, Kind::Default);
        match operator {
            Op::Coalesce => return self.coalesce(left, right, span),
            Op::UnsignedShiftRight => return self.unsupported(span, "`>>>`"),
            Op::AndAlso | Op::OrElse if left.ty != Type::UNTYPED && right.ty != Type::UNTYPED => {
                let (left, right) = (self.implicit(left, Type::BOOL), self.implicit(right, Type::BOOL));
                return self.builtin(operator, left, right, Type::BOOL, span);
            }
            Op::Equal | Op::NotEqual if is_default(&right) && left.ty.is_proper() => {
                right = self.implicit(right, left.ty)
            }
            Op::Equal | Op::NotEqual if is_default(&left) && right.ty.is_proper() => {
                left = self.implicit(left, right.ty)
            }
            _ => {}
        }
        if operator.is_equality() && self.are_tuples(&left, &right) {
            return self.compare_tuples(operator, [left, right], span);
        }
        if let Some(ty) = self.delegate_operands(operator, &left, &right) {
            return self.on_delegates(operator, [left, right], ty, span);
        }
        if self.is_lifted(operator, left.ty, right.ty) {
            return self.lifted_binary(operator, [left, right], span);
        }
        if operator.is_equality() {
            left = self.as_own_type(left, right.ty);
            right = self.as_own_type(right, left.ty);
        }
        let [left, right] = [left, right].map(|node| if node.ty == Type::UNTYPED { self.typed(node) } else { node });
        let [left, right] = match self.declared_operator(operator.method_name(), [left, right], span) {
            Ok(result) => return result,
            Err(operands) => operands,
        };
        if operator == Op::Add && (left.ty == Type::STRING || right.ty == Type::STRING) {
            let [left, right] =
                [left, right].map(|node| if node.ty == Type::NULL { self.standard(node, Type::STRING) } else { node });
            let joined = self.builtin(operator, left, right, Type::STRING, span);
            return self.with_text_effects(joined);
        }
        if let Some(result) = self.enum_result(operator, &left, &right) {
            return self.on_enums(operator, left, right, result, span);
        }
        let Some(ty) = self.builtin_operands(operator, &left, &right) else {
            let message = format!(
                "`{}` does not apply to `{}` and `{}`",
                operator.text(),
                self.show(left.ty),
                self.show(right.ty)
            );
            return self.error(&rules::OPERATOR, span, message);
        };
        // Comparing references lets no object out as an `object`.
        let boxed = self.uses.boxed.len();
        let (left, right) =
            (self.implicit(left, ty), self.implicit(right, if operator.is_shift() { Type::INT } else { ty }));
        self.uses.boxed.truncate(boxed);
        self.builtin(operator, left, right, if operator.is_comparison() { Type::BOOL } else { ty }, span)
    }

    /// The type in which an operator of the language takes these operands.
    fn builtin_operands(&self, operator: BinaryOperator, left: &Node<'a>, right: &Node<'a>) -> Option<Type> {
        let both = [left, right];
        if operator.is_shift() {
            return self.operand_type(&NUMBERS[..4], &[left]).filter(|_| self.converts(right, Type::INT));
        }
        // Widening changes no comparison, and in Udon it costs an extern.
        let is_wide_enough = |ty: &Type| {
            ty.is_integer() && both.iter().all(|it| it.ty == *ty || it.constant().is_some() && self.converts(it, *ty))
        };
        if let Some(ty) = [left.ty, right.ty].into_iter().find(is_wide_enough).filter(|_| operator.is_comparison()) {
            return Some(ty);
        }
        let number = self.operand_type(if operator.is_bitwise() { &NUMBERS[..4] } else { &NUMBERS }, &both);
        if number.is_some() || !operator.is_bitwise() && !operator.is_equality() {
            return number;
        }
        let plain =
            self.operand_type(if operator.is_bitwise() { &[Type::BOOL] } else { &[Type::BOOL, Type::STRING] }, &both);
        let has_null =
            both.iter().any(|node| node.ty == Type::NULL) && !both.iter().any(|it| self.world.is_own_struct(it.ty));
        let are_references = both.iter().all(|node| self.is_reference(node.ty)) && self.is_castable(left.ty, right.ty);
        plain.or((operator.is_equality() && (has_null || are_references)).then_some(Type::OBJECT))
    }

    fn builtin(&mut self, operator: BinaryOperator, left: Node<'a>, right: Node<'a>, ty: Type, span: Span) -> Node<'a> {
        if left.is_error() || right.is_error() {
            return Node::error(span);
        }
        let is_foldable = left.ty == right.ty || operator.is_shift();
        let folded = match left.constant().zip(right.constant()) {
            Some((a, b)) if is_foldable => a.binary(operator, b, left.ty, self.is_checked),
            _ => return Node::new(Kind::Binary(operator, Box::new([left, right])), ty, span),
        };
        match folded {
            Ok(value) => Node::literal(value, ty, span),
            Err(reason) => self.error(&rules::CONSTANT, span, reason),
        }
    }

    /// The enum and the result's type, if this is one of an enum's operators.
    fn enum_result(&self, operator: BinaryOperator, left: &Node<'a>, right: &Node<'a>) -> Option<(Type, Type)> {
        let (ty, underlying) = [left.ty, right.ty].into_iter().find_map(|ty| Some((ty, self.world.underlying(ty)?)))?;
        let are_enums = self.converts(left, ty) && self.converts(right, ty);
        let has_number = self.converts(left, underlying) || self.converts(right, underlying);
        let result = match operator {
            BinaryOperator::Add | BinaryOperator::Subtract if has_number => ty,
            _ if !are_enums => return None,
            BinaryOperator::Subtract => underlying,
            _ if operator.is_comparison() => Type::BOOL,
            _ if operator.is_bitwise() => ty,
            _ => return None,
        };
        Some((ty, result))
    }

    fn on_enums(
        &mut self,
        operator: BinaryOperator,
        left: Node<'a>,
        right: Node<'a>,
        (ty, result): (Type, Type),
        span: Span,
    ) -> Node<'a> {
        if operator.is_equality() {
            let (left, right) = (self.standard(left, ty), self.standard(right, ty));
            return self.builtin(operator, left, right, result, span);
        }
        let underlying = self.world.underlying(ty).unwrap_or(Type::INT);
        let (left, right) = (self.standard(left, underlying), self.standard(right, underlying));
        let number = self.binary(operator, left, right, span);
        self.standard(number, result)
    }

    fn coalesce(&mut self, left: Node<'a>, right: Node<'a>, span: Span) -> Node<'a> {
        if let Some(value) = self.world.nullable_value(left.ty).filter(|_| !right.is_error()) {
            let is_wider =
                !self.converts(&right, left.ty) && right.ty.is_proper() && self.type_converts(value, right.ty);
            if let Some(ty) = self.converts(&right, value).then_some(value).or(is_wider.then_some(right.ty)) {
                return self.unwrapping_coalesce(left, right, ty, span);
            }
        }
        let ty = match left.ty {
            _ if left.is_error() || right.is_error() => return Node::error(span),
            ty if self.world.is_value_type(ty) => None,
            ty if ty.is_proper() && self.converts(&right, ty) => Some(ty),
            ty => Some(right.ty).filter(|to| {
                to.is_proper() && self.is_reference(*to) && (ty == Type::NULL || self.is_subtype(ty, *to))
            }),
        };
        let Some(ty) = ty else {
            return self.error(
                &rules::OPERATOR,
                span,
                format!("`??` does not apply to `{}` and `{}`", self.show(left.ty), self.show(right.ty)),
            );
        };
        let parts = [self.implicit(left, ty), self.implicit(right, ty)];
        Node::new(Kind::Binary(BinaryOperator::Coalesce, Box::new(parts)), ty, span)
    }
}
