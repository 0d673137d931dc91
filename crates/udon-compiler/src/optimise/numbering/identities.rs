//! Algebra. Sums of `int`s wrap, so they can be regrouped at will. Real numbers are never regrouped, and `x + 0` is
//! not `x` for the negative zero.

use super::super::body::Op;
use super::super::context::Scalar;
use super::super::effects::{Operator, Region};
use super::super::fold::compare;
use super::super::types::Ty;
use super::externs::{Use, operator_key};
use super::{NO_VALUE, Numbering, Shape, Val};

impl Numbering<'_, '_> {
    /// The operator that made a value, the type of its first input, and its inputs.
    pub(super) fn made(&self, value: Val) -> Option<(Operator, Ty, [Val; 4])> {
        let Shape::Made(id, inputs) = self.number(value)?.shape else { return None };
        let callee = self.cx.callee(id);
        Some((callee.operator, *callee.inputs.first()?, inputs))
    }

    /// An `int` as another value, if any, plus a constant.
    pub(super) fn offset(&self, value: Val) -> (Option<Val>, i128) {
        if let Some(number) = self.cx.whole(value, Ty::INT) {
            return (None, number);
        }
        let split = match self.made(value) {
            Some((operator, Ty::INT, [left, right, ..])) => self.as_offset(operator, left, right),
            _ => None,
        };
        split.map_or((Some(value), 0), |(base, number)| (Some(base), number))
    }

    fn as_offset(&self, operator: Operator, left: Val, right: Val) -> Option<(Val, i128)> {
        match (operator, self.cx.whole(left, Ty::INT), self.cx.whole(right, Ty::INT)) {
            (Operator::Add, _, Some(number)) => Some((left, number)),
            (Operator::Add, Some(number), _) => Some((right, number)),
            (Operator::Subtract, _, Some(number)) => Some((left, Ty::INT.wrap(-number))),
            _ => None,
        }
    }

    /// Gives the result if it is known, or else may turn the call into a cheaper one.
    pub(super) fn apply_identities(&mut self, call: &mut Use) -> Option<Val> {
        let callee = self.cx.callee(call.id);
        let (operator, ty, [left, right, ..]) = (callee.operator, *callee.inputs.first()?, call.values);
        match (operator, self.made(left)) {
            (Operator::Part(at), Some((Operator::Construct, _, numbers))) if self.exact(left) == Some(ty) => {
                return self.if_exact(numbers[at as usize], Ty::FLOAT);
            }
            (Operator::Length, Some((Operator::NewArray, _, [length, ..]))) if ty == Ty::ARRAY => {
                return self.if_exact(length, Ty::INT);
            }
            (Operator::Not | Operator::Negate, Some((inner, inner_ty, [operand, ..])))
                if inner == operator && inner_ty == ty =>
            {
                return self.if_exact(operand, ty).filter(|_| !ty.is_narrow());
            }
            (Operator::Same | Operator::Distinct, _) => {
                let is_there = |value, other| self.cx.is_null(other) && self.array_since(value).is_some();
                let differs = is_there(left, right) || is_there(right, left);
                return differs.then(|| self.cx.truth(operator == Operator::Distinct));
            }
            _ => {}
        }
        if call.op.inputs.len() != 2 || !ty.is_primitive() {
            return None;
        }
        if let Some(opposite) = operator.opposite(ty)
            && let Some(known) =
                self.find(operator_key(opposite, ty, call.values, self.regions[Region::FRAME.0 as usize]))
            && let Some(truth) = self.truth(known)
        {
            return Some(self.cx.truth(!truth));
        }
        // Rewriting may read the inputs in another order, or not at all.
        self.typed_since(call)?;
        let known = self.with_constant(operator, ty, left, right, false);
        let known = known.or_else(|| self.with_constant(operator, ty, right, left, true));
        if known.is_some() {
            return known;
        }
        match operator {
            _ if ty.is_integer() && left == right => match operator {
                Operator::Subtract | Operator::Xor if !ty.is_narrow() => Some(self.cx.zero(ty)),
                _ => compare(operator, 0, 0).map(|truth| self.cx.truth(truth)),
            },
            _ if ty != Ty::INT => None,
            _ if self.narrow(call, operator).is_some() => None,
            Operator::Add | Operator::Subtract => self.regroup(call, operator),
            _ => None,
        }
    }

    fn if_exact(&self, value: Val, ty: Ty) -> Option<Val> {
        (self.exact(value) == Some(ty)).then_some(value)
    }

    fn with_constant(&mut self, operator: Operator, ty: Ty, value: Val, constant: Val, is_first: bool) -> Option<Val> {
        use Operator::*;
        if is_first && operator.mirrored() != Some(operator) || ty.is_narrow() {
            return None;
        }
        match (self.cx.scalar_as(constant, ty)?, operator) {
            (Scalar::Whole(1), Equal | And) | (Scalar::Whole(0), Unequal) if ty == Ty::BOOL => self.if_exact(value, ty),
            (Scalar::Whole(1), Or) if ty == Ty::BOOL => Some(constant),
            (Scalar::Whole(0), Add | Subtract | Or | Xor | ShiftLeft | ShiftRight)
            | (Scalar::Whole(1) | Scalar::Real(1.0), Multiply | Divide)
            | (Scalar::Whole(-1), And) => self.if_exact(value, ty),
            (Scalar::Whole(0), Multiply | And) => Some(constant),
            _ => None,
        }
    }

    /// Makes the call another operator, if the operands are still to be had.
    fn rewrite(&mut self, call: &mut Use, operator: Operator, ty: Ty, values: [Val; 2]) -> Option<()> {
        let inputs = [self.holder_as(values[0], ty)?, self.holder_as(values[1], ty)?];
        let id = self.cx.operator(operator, ty)?;
        let op = Op::call(id, &inputs, call.op.result, call.op.origin);
        *call = Use { id, op, values: [values[0], values[1], NO_VALUE, NO_VALUE] };
        Some(())
    }

    /// Udon has operators on `char` and the small integers, which spare converting them to `int`.
    fn narrow(&mut self, call: &mut Use, operator: Operator) -> Option<()> {
        let source = |value| match self.made(value)? {
            (Operator::Convert, ty, [source, ..]) if ty.is_narrow() => Some((ty, source)),
            _ => None,
        };
        let (operands, sources) = (call.values, [source(call.values[0]), source(call.values[1])]);
        let is_known = operator.is_comparison() || matches!(operator, Operator::Add | Operator::Subtract);
        let ty = sources[0].or(sources[1]).filter(|_| is_known)?.0;
        let mut operand = |at: usize| match sources[at] {
            Some((own, source)) => (own == ty).then_some(source),
            None => {
                let number = self.cx.whole(operands[at], Ty::INT).filter(|number| ty.wrap(*number) == *number)?;
                Some(self.cx.scalar(ty, Scalar::Whole(number)))
            }
        };
        let values = [operand(0)?, operand(1)?];
        self.rewrite(call, operator, ty, values)
    }

    fn regroup(&mut self, call: &mut Use, operator: Operator) -> Option<Val> {
        let [left, right, ..] = call.values;
        let sign = if operator == Operator::Add { 1 } else { -1 };
        if let Some((inner, outer)) = self.as_offset(operator, left, right) {
            let (Some(base), number) = self.offset(inner) else { return None };
            if base != inner && Ty::INT.wrap(number + outer) == 0 && self.exact(base) == Some(Ty::INT) {
                return Some(base);
            }
            let sum = self.cx.int(number + outer);
            if base != inner && self.rewrite(call, Operator::Add, Ty::INT, [base, sum]).is_some() {
                return None;
            }
        }
        let negated =
            |value| self.made(value).filter(|it| (it.0, it.1) == (Operator::Negate, Ty::INT)).map(|it| it.2[0]);
        let flipped = if sign == 1 { Operator::Subtract } else { Operator::Add };
        match (negated(left), negated(right)) {
            (_, Some(right)) => _ = self.rewrite(call, flipped, Ty::INT, [left, right]),
            (Some(left), _) if sign == 1 => _ = self.rewrite(call, flipped, Ty::INT, [right, left]),
            _ if self.is_steady(right) => _ = self.gather(call, left, right, sign),
            _ if self.is_steady(left) && sign == 1 => _ = self.gather(call, right, left, sign),
            _ => {}
        }
        None
    }

    /// Whether it can be read, as an `int`, before the innermost loop.
    fn is_steady(&self, value: Val) -> bool {
        let held = self.current_loop().and_then(|_| self.held(self.holder(value)?));
        held.is_some_and(|held| self.is_before_loop(held.since))
            && self.checked_since(value, Ty::INT).is_some_and(|block| self.is_before_loop(block))
    }

    /// Turns `(x + a) + b` into `x + (a + b)` in a loop that changes only `x`, so that one sum can leave it.
    fn gather(&mut self, call: &mut Use, sum: Val, steady: Val, sign: i32) -> Option<()> {
        let (operator @ (Operator::Add | Operator::Subtract), Ty::INT, [left, right, ..]) = self.made(sum)? else {
            return None;
        };
        let (changing, other, other_sign) = match (operator, self.is_steady(left), self.is_steady(right)) {
            (Operator::Add, false, true) => (left, right, 1),
            (Operator::Add, true, false) => (right, left, 1),
            (Operator::Subtract, false, true) => (left, right, -1),
            _ => return None,
        };
        let state = self.regions[Region::FRAME.0 as usize];
        let is_known = self.find(self.key(call.id, call.values, state)).is_some();
        self.holder_as(changing, Ty::INT).filter(|_| !is_known && self.places[self.block].doubt == 0)?;
        let (inner, operands, outer) = match (other_sign, sign) {
            (1, 1) => (Operator::Add, [other, steady], Operator::Add),
            (1, _) => (Operator::Subtract, [other, steady], Operator::Add),
            (_, 1) => (Operator::Subtract, [steady, other], Operator::Add),
            _ => (Operator::Add, [other, steady], Operator::Subtract),
        };
        let gathered = self.compute(inner, operands, call.op.origin)?;
        self.rewrite(call, outer, Ty::INT, [changing, gathered])
    }
}
