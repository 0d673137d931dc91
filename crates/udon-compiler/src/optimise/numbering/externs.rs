//! An extern in the walk: it is folded, found to be known, moved out of its loop, or kept.

use super::super::body::{Kind, Op, Origin, Var};
use super::super::effects::{Effect, Operator, Region};
use super::super::fold::fold;
use super::super::graph::NONE;
use super::super::types::Ty;
use super::{Held, Key, NO_VALUE, Numbering, Shape, Val};
use crate::ir::{ExternId, Reentry, Value};

/// An operation behind more branches than this runs too seldom to be worth moving out of its loop.
const MAX_DOUBT: u32 = 1;

/// An extern with the values of its inputs.
pub(super) struct Use {
    pub id: ExternId,
    pub op: Op,
    pub values: [Val; 4],
}

impl Numbering<'_, '_> {
    pub(super) fn visit_extern(&mut self, id: ExternId, mut op: Op) {
        let (mut values, count) = ([NO_VALUE; 4], op.inputs.len());
        let inputs = op.inputs.as_mut_slice();
        for at in 0..count {
            if op.modifies >> at & 1 == 0 {
                let value = self.read(inputs[at]);
                inputs[at] = self.best(inputs[at], value, self.cx.callee(id).inputs[at]);
                if at < values.len() {
                    values[at] = value;
                }
            }
        }
        let is_plain = op.modifies == 0 && count <= values.len() && op.kind == Kind::Extern(id, Reentry::Never);
        op.is_idle = false;
        let (callee, call) = (self.cx.callee(id), Use { id, op, values });
        match callee.effect {
            _ if callee.operator == Operator::SendEvent => {
                self.check(values[0], callee.inputs[0], self.block);
                self.keep(call.op);
            }
            _ if !is_plain => self.keep(call.op),
            _ if callee.operator == Operator::Set => self.store(call),
            Effect::Changes(_) => {
                self.note_success(&call, self.block);
                self.keep(call.op);
            }
            _ => _ = self.evaluate(call),
        }
    }

    /// Gives the result of an extern that changes nothing.
    fn evaluate(&mut self, mut call: Use) -> Val {
        let (origin, result) = (call.op.origin, call.op.result);
        let wanted = result.map_or(Ty::OBJECT, |result| self.cx.ty(self.body, result));
        let mut found = self.simplify(&mut call);
        let state = match self.cx.callee(call.id).effect {
            Effect::Reads(region) if found.is_none() => self.state_for(&call, region, &mut found),
            _ => self.regions[Region::FRAME.0 as usize],
        };
        let key = (self.cx.callee(call.id).effect != Effect::Fresh).then(|| self.key(call.id, call.values, state));
        let found = found.or_else(|| self.find(key?)).map(|value| match self.truth(value) {
            Some(truth) if self.exact(value) == Some(Ty::BOOL) => self.cx.truth(truth),
            _ => value,
        });
        if let Some(value) = found
            && let Some(holder) = self.holder_as(value, wanted)
        {
            result.into_iter().for_each(|result| self.assign(result, holder, value, origin));
            return value;
        }

        let safe_since = self.safe_since(&call);
        call.op.is_idle = safe_since.is_some() || found.is_some();
        let place =
            if key.is_some() && found.is_none() { self.place_for(&call, state, safe_since) } else { self.block };
        self.note_success(&call, place);
        let value = found.unwrap_or_else(|| {
            let value = self.fresh(Some(self.cx.callee(call.id).result));
            let number = &mut self.values[value.0 as usize];
            (number.born, number.shape) = (place, Shape::Made(call.id, call.values));
            key.into_iter().for_each(|key| _ = self.known.insert(key, value));
            value
        });
        self.emit(call.op, value, place);
        value
    }

    /// A result gets a local of its own, in which it outlives the next write of the variable that wanted it.
    fn emit(&mut self, mut op: Op, value: Val, place: usize) {
        let (origin, is_here) = (op.origin, place == self.block);
        self.is_quiet &= op.is_idle || !is_here;
        let Some(result) = op.result else {
            return if is_here { self.ops.push(op) } else { self.body.blocks[place].ops.push(op) };
        };
        let keeps_it = result.is_local() && !self.is_rewritten(result) && Some(result) != self.body.result;
        if is_here && (keeps_it || !result.is_local() || !self.splits) {
            self.ops.push(op);
            return self.write(result, value);
        }
        let own = self.temporary(self.cx.ty(self.body, result));
        let local = &mut self.body.locals[own.0 as usize];
        local.is_exact = op.callee().is_some_and(|id| self.cx.callee(id).result == local.ty);
        if keeps_it {
            self.body.locals[own.0 as usize].source = self.body.locals[result.0 as usize].source;
        }
        op.result = Some(own);
        if is_here {
            self.ops.push(op)
        } else {
            self.body.blocks[place].ops.push(op)
        }
        self.hold(own, Held { value, since: place, guard: Var(0) });
        self.offer(value, own);
        self.assign(result, own, value, origin);
    }

    /// An operator on two `int`s that cannot halt, as a step of a rewritten expression.
    pub(super) fn compute(&mut self, operator: Operator, values: [Val; 2], origin: Origin) -> Option<Val> {
        let inputs = [self.holder_as(values[0], Ty::INT)?, self.holder_as(values[1], Ty::INT)?];
        let result = self.temporary(Ty::INT);
        let op = self.cx.on_ints(operator, inputs, result, origin)?;
        Some(self.evaluate(Use { id: op.callee()?, op, values: [values[0], values[1], NO_VALUE, NO_VALUE] }))
    }

    fn simplify(&mut self, call: &mut Use) -> Option<Val> {
        let (values, count) = (call.values, call.op.inputs.len());
        if self.cx.callee(call.id).operator == Operator::Other {
            return None;
        }
        if values[..count].iter().all(|value| value.is_constant())
            && let Some(constant) = fold(self.cx, call.id, &values[..count])
        {
            return Some(constant);
        }
        self.apply_identities(call)
    }

    /// The operators of primitives go by their meaning, so that `a < b` is `b > a`.
    pub(super) fn key(&self, id: ExternId, inputs: [Val; 4], state: Val) -> Key {
        let callee = self.cx.callee(id);
        match callee.operator.mirrored() {
            Some(_) => operator_key(callee.operator, callee.inputs[0], inputs, state),
            None => Key { operation: id.0, inputs, state },
        }
    }

    pub(super) fn find(&self, key: Key) -> Option<Val> {
        self.known.get(&key).copied().filter(|value| self.is_behind(self.born(*value)))
    }

    /// The block from which on it cannot halt.
    pub(super) fn safe_since(&self, call: &Use) -> Option<usize> {
        let callee = self.cx.callee(call.id);
        let whole = |at: usize| self.cx.whole(call.values[at], callee.inputs[at]);
        let cannot_halt = match callee.operator {
            _ if !callee.halts => true,
            Operator::Divide | Operator::Remainder => whole(1).is_some_and(|divisor| divisor != 0 && divisor != -1),
            Operator::NewArray => whole(0).is_some_and(|length| (0..1 << 16).contains(&length)),
            // Only a behaviour that took an event has passed as a receiver.
            Operator::GetVariable => {
                !call.values[0].is_constant()
                    && self.exact(call.values[0]) != Some(callee.inputs[0])
                    && matches!(self.cx.value(call.values[1]), Some(Value::String(_)))
            }
            Operator::Length | Operator::CloneArray if callee.inputs[0] == Ty::ARRAY => {
                return self.array_since(call.values[0]);
            }
            _ => false,
        };
        if cannot_halt { self.typed_since(call) } else { None }
    }

    /// The block from which on each input is known to have its type.
    pub(super) fn typed_since(&self, call: &Use) -> Option<usize> {
        let mut latest = 0;
        for (value, ty) in call.values.iter().zip(self.cx.callee(call.id).inputs.as_slice()) {
            latest = self.later(latest, self.checked_since(*value, *ty)?);
        }
        Some(latest)
    }

    fn later(&self, a: usize, b: usize) -> usize {
        if self.places[a].depth >= self.places[b].depth { a } else { b }
    }

    /// What is known of the inputs once it has not halted.
    pub(super) fn note_success(&mut self, call: &Use, block: usize) {
        for at in 0..call.op.inputs.len() {
            let callee = self.cx.callee(call.id);
            let (ty, operator) = (callee.inputs[at], callee.operator);
            if at == 0 && ty != Ty::STRING && matches!(operator, Operator::Get | Operator::Set | Operator::Length) {
                self.check_array(call.values[0], block);
            } else if ty == Ty::STRING || self.cx.types.is_value(ty) {
                self.check(call.values[at], ty, block);
            }
        }
    }

    /// Whether a block is before the innermost loop.
    pub(super) fn is_before_loop(&self, block: usize) -> bool {
        self.current_loop().is_some_and(|id| self.is_before(id, block))
    }

    fn is_before(&self, id: usize, block: usize) -> bool {
        let preheader = self.preheaders[id];
        self.is_behind(preheader) && self.places[block].depth <= self.places[preheader].depth
    }

    /// The block in hand, or the one before the outermost loop that it can leave.
    fn place_for(&mut self, call: &Use, state: Val, safe_since: Option<usize>) -> usize {
        let (Some(innermost), doubt) = (self.current_loop(), self.places[self.block].doubt) else { return self.block };
        let mut ready = self.later(self.born(state), self.born(self.regions[Region::FRAME.0 as usize]));
        for input in call.op.inputs.as_slice() {
            ready = self.later(ready, self.held(*input).map_or(self.block, |held| held.since));
        }
        if doubt > MAX_DOUBT || !self.is_before(innermost, ready) {
            return self.block;
        }
        let (mut place, mut id) = (self.block, innermost);
        while let Some(safe) = safe_since
            && id != NONE
            && self.is_before(id, self.later(ready, safe))
        {
            (place, id) = (self.preheaders[id], self.loops.all[id].parent);
            if self.places[place].doubt > MAX_DOUBT {
                break;
            }
        }
        match place {
            _ if place != self.block => place,
            // It is the first thing in the loop that can halt, so it halts at the same point from just before the loop.
            _ if self.is_quiet => self.preheaders[innermost],
            _ => {
                self.body.blocks[self.loops.all[innermost].header].history.stuck += u32::from(doubt == 0);
                place
            }
        }
    }
}

pub(super) fn operator_key(mut operator: Operator, ty: Ty, mut inputs: [Val; 4], state: Val) -> Key {
    if inputs[0].0 > inputs[1].0
        && let Some(mirrored) = operator.mirrored()
    {
        (operator, inputs[0], inputs[1]) = (mirrored, inputs[1], inputs[0]);
    }
    let code = super::super::effects::OPERATORS.iter().position(|it| it.1 == operator).unwrap_or_default() as u32;
    Key { operation: 1 << 31 | code << 8 | ty.0, inputs, state }
}
