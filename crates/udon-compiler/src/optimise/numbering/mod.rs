//! Value numbering: one walk that propagates constants and copies, folds branches, reuses what was already worked out
//! and moves what does not change out of loops.
//!
//! Each variable is mapped to the value that it holds, and so is each [`Region`] of the state. An extern of the same
//! values is the same value. A value that was born before a loop started is the same in each pass.
//!
//! A field can hold a value of any type, since other behaviours write it by name, and the first extern to read it halts.
//! So an extern is idle, and free to go or move, only once each input is known to have the type that it wants.

mod arrays;
mod externs;
mod identities;
mod walk;

use foldhash::HashMap;

use super::body::{Body, Kind, Op, Origin, Var};
use super::context::Context;
use super::effects::{Region, Regions};
use super::graph::{self, Loops, NONE};
use super::types::Ty;
use crate::ir::ExternId;

/// In a larger body, results get no locals of their own, as not all of those could be joined again.
const MAX_SPLIT_SIZE: usize = 2000;

/// A constant stands for itself. Any other is an index into [`Numbering::values`].
type Val = Var;
const NO_VALUE: Val = Var(u32::MAX >> 2);

#[derive(Clone, Copy)]
struct Number {
    /// A variable that held it when last seen.
    holder: Option<Var>,
    /// The block that makes it.
    born: usize,
    /// The type that it is certain to have.
    exact: Option<Ty>,
    /// A type that an extern in this block read it as. It may still be null, which reads as zero.
    checked: Option<(Ty, usize)>,
    /// What a branch to this block found it to be.
    truth: Option<(bool, usize)>,
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    Unknown,
    Made(ExternId, [Val; 4]),
    /// A region of arrays, which differs from `before` in one element.
    Stored {
        before: Val,
        array: Val,
        index: Val,
        item: Val,
        ty: Ty,
    },
}

#[derive(Clone, Copy)]
struct Held {
    value: Val,
    /// The block in which the variable got it.
    since: usize,
    /// The value of the region that must not have changed since: see [`Numbering::guard`].
    guard: Val,
}

const UNSET: Held = Held { value: NO_VALUE, since: 0, guard: NO_VALUE };

/// Changes when the walk gives up telling which locals a join changes.
const LOCALS: Region = Region(Region::COUNT as u8);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    operation: u32,
    inputs: [Val; 4],
    state: Val,
}

enum Undo {
    Variable(Var, Held),
    Region(Region, Val),
}

struct Numbering<'c, 'm> {
    cx: &'c mut Context<'m>,
    body: &'c mut Body,
    loops: Loops,
    preheaders: Vec<usize>,
    places: Vec<walk::Place>,
    /// The block in hand, and its operations so far.
    block: usize,
    ops: Vec<Op>,
    /// Whether nothing that the block has done so far can halt or be seen.
    is_quiet: bool,
    values: Vec<Number>,
    locals: Vec<Held>,
    fields: HashMap<Var, Held>,
    regions: [Val; Region::COUNT + 1],
    undo: Vec<Undo>,
    /// An entry counts while the block that bore its value is on the way to the one in hand.
    known: HashMap<Key, Val>,
    /// By local. Those that are added later are written once.
    is_rewritten: Vec<bool>,
    splits: bool,
}

/// For a tidy body, which it leaves untidy. False if its loops are of a shape that the passes do not take.
pub(super) fn number(cx: &mut Context, body: &mut Body) -> bool {
    let mut predecessors = graph::predecessors(body);
    let Some(mut loops) = Loops::find(&predecessors) else { return false };
    let preheaders = loops.add_preheaders(body, &mut predecessors);
    let is_rewritten = body.mentions().writes.into_iter().map(|writes| writes > 1).collect();
    find_exact_locals(cx, body);
    let size = body.size();
    let mut numbering = Numbering {
        loops,
        preheaders,
        places: Vec::new(),
        block: 0,
        ops: Vec::new(),
        is_quiet: false,
        values: Vec::with_capacity(2 * size),
        locals: vec![UNSET; body.locals.len()],
        fields: HashMap::default(),
        regions: [Var(0); Region::COUNT + 1],
        undo: Vec::new(),
        known: HashMap::with_capacity_and_hasher(size, Default::default()),
        is_rewritten,
        splits: size <= MAX_SPLIT_SIZE,
        cx,
        body,
    };
    numbering.fresh(None);
    numbering.walk(&predecessors, size);
    true
}

/// Sets each local's `is_exact`.
fn find_exact_locals(cx: &Context, body: &mut Body) {
    let (mut is_exact, mut copies) = (vec![true; body.locals.len()], Vec::new());
    body.parameters.iter().for_each(|(parameter, _)| is_exact[parameter.0 as usize] = false);
    for block in &body.blocks {
        for op in &block.ops {
            op.each_write(|written| {
                if !written.is_local() {
                    return;
                }
                let ty = body.locals[written.0 as usize].ty;
                is_exact[written.0 as usize] &= match op.kind {
                    Kind::Copy if op.inputs[0].is_local() => {
                        copies.push((op.inputs[0], written));
                        cx.ty(body, op.inputs[0]) == ty
                    }
                    Kind::Copy => op.inputs[0].is_constant() && cx.exact_ty(op.inputs[0]) == Some(ty),
                    _ => op.modifies == 0 && exact_result(cx, op) == Some(ty),
                };
            });
        }
    }
    copies.sort_unstable();
    let mut pending: Vec<Var> = copies.iter().map(|it| it.0).filter(|from| !is_exact[from.0 as usize]).collect();
    pending.dedup();
    while let Some(from) = pending.pop() {
        for (_, to) in copies[copies.partition_point(|it| it.0 < from)..].iter().take_while(|it| it.0 == from) {
            if std::mem::take(&mut is_exact[to.0 as usize]) {
                pending.push(*to);
            }
        }
    }
    body.locals.iter_mut().zip(is_exact).for_each(|(local, is_exact)| local.is_exact = is_exact);
}

fn exact_result(cx: &Context, op: &Op) -> Option<Ty> {
    match op.kind {
        Kind::Copy => None,
        Kind::Extern(id, _) => Some(cx.callee(id).result),
        Kind::Call(id) => Some(&cx.summaries[id.0 as usize]).filter(|it| it.is_result_exact).map(|it| it.result),
    }
}

impl Numbering<'_, '_> {
    fn fresh(&mut self, exact: Option<Ty>) -> Val {
        let number =
            Number { holder: None, born: self.block, exact, checked: None, truth: None, shape: Shape::Unknown };
        self.values.push(number);
        Var(self.values.len() as u32 - 1)
    }

    fn number(&self, value: Val) -> Option<&Number> {
        self.values.get(value.0 as usize)
    }

    fn born(&self, value: Val) -> usize {
        self.number(value).map_or(0, |number| number.born)
    }

    /// Whether every path to the block in hand goes through this one.
    fn is_behind(&self, block: usize) -> bool {
        self.places[block].is_open
    }

    fn is_rewritten(&self, local: Var) -> bool {
        (local.0 as usize) < self.is_rewritten.len() && self.is_rewritten[local.0 as usize]
    }

    /// The value of the region whose change makes a variable's value unknown.
    fn guard(&self, variable: Var) -> Val {
        match variable {
            _ if variable.is_field() => self.regions[Region::FIELDS.0 as usize],
            _ if self.is_rewritten(variable) => self.regions[LOCALS.0 as usize],
            _ => Var(0),
        }
    }

    fn held(&self, variable: Var) -> Option<Held> {
        let held = match variable {
            _ if variable.is_local() => self.locals[variable.0 as usize],
            _ if variable.is_field() => *self.fields.get(&variable)?,
            _ => return Some(Held { value: variable, ..UNSET }),
        };
        (held.guard.0 == self.guard(variable).0 && self.is_behind(held.since)).then_some(held)
    }

    fn holds(&self, variable: Var, value: Val) -> bool {
        matches!(self.held(variable), Some(held) if held.value.0 == value.0)
    }

    fn read(&mut self, variable: Var) -> Val {
        if variable.is_constant() {
            return variable;
        }
        let value = match self.held(variable) {
            Some(held) => held.value,
            None if variable.is_field() => self.first_read(variable),
            // Its one write may lie on some paths and not on others, so nothing is kept.
            None if !self.is_rewritten(variable) => return self.fresh(self.exact_local(variable)),
            None => self.forget(variable),
        };
        self.offer(value, variable);
        match self.number(value) {
            Some(&Number { truth: Some((truth, block)), exact: Some(Ty::BOOL), .. }) if self.is_behind(block) => {
                self.cx.truth(truth)
            }
            _ => value,
        }
    }

    /// A field has had its value since the last thing that could change them all.
    fn first_read(&mut self, field: Var) -> Val {
        let guard = self.guard(field);
        let (key, since) = (Key { operation: u32::MAX, inputs: [field; 4], state: guard }, self.born(guard));
        let value = self.known.get(&key).copied().unwrap_or_else(|| {
            let value = self.fresh(None);
            self.values[value.0 as usize].born = since;
            self.known.insert(key, value);
            value
        });
        self.hold(field, Held { value, since, guard });
        value
    }

    fn exact_local(&self, variable: Var) -> Option<Ty> {
        self.body.locals.get(variable.0 as usize).filter(|local| local.is_exact).map(|local| local.ty)
    }

    fn hold(&mut self, variable: Var, held: Held) {
        if variable.is_field() {
            self.undo.push(Undo::Variable(variable, self.fields.insert(variable, held).unwrap_or(UNSET)));
        } else if variable.is_local() {
            let earlier = std::mem::replace(&mut self.locals[variable.0 as usize], held);
            if self.is_rewritten(variable) {
                self.undo.push(Undo::Variable(variable, earlier));
            }
        }
    }

    fn write(&mut self, variable: Var, value: Val) {
        self.hold(variable, Held { value, since: self.block, guard: self.guard(variable) });
        self.offer(value, variable);
        if variable.is_field() {
            self.is_quiet = false;
            self.change(Region::VARIABLES.bit());
        }
    }

    /// Gives a variable a value of which nothing is known.
    fn forget(&mut self, variable: Var) -> Val {
        let value = self.fresh(self.exact_local(variable));
        self.write(variable, value);
        value
    }

    fn change(&mut self, mut regions: Regions) {
        if regions == 0 {
            return;
        }
        let value = self.fresh(None);
        while regions != 0 {
            self.set_region(Region(regions.trailing_zeros() as u8), value);
            regions &= regions - 1;
        }
    }

    fn set_region(&mut self, region: Region, value: Val) {
        self.undo.push(Undo::Region(region, std::mem::replace(&mut self.regions[region.0 as usize], value)));
    }

    /// Makes the variable the value's holder, unless it has one.
    fn offer(&mut self, value: Val, variable: Var) {
        if !value.is_constant()
            && self.values[value.0 as usize].holder != Some(variable)
            && self.holder(value).is_none()
        {
            self.values[value.0 as usize].holder = Some(variable);
        }
    }

    fn holder(&self, value: Val) -> Option<Var> {
        match self.number(value) {
            None => Some(value),
            Some(number) => number.holder.filter(|holder| self.holds(*holder, value)),
        }
    }

    /// One that may stand where a `wanted` is.
    fn holder_as(&mut self, value: Val, wanted: Ty) -> Option<Var> {
        let holder = self.holder(value)?;
        let declared = self.cx.ty(self.body, holder);
        self.cx.types.are_related(declared, wanted).then_some(holder)
    }

    /// What to read in place of a variable. A field costs nothing to read, so only a constant replaces it.
    fn best(&mut self, variable: Var, value: Val, wanted: Ty) -> Var {
        if variable.0 == value.0 && variable.is_constant() || variable.is_field() && !value.is_constant() {
            return variable;
        }
        self.holder_as(value, wanted).unwrap_or(variable)
    }

    fn exact(&self, value: Val) -> Option<Ty> {
        self.number(value).map_or_else(|| self.cx.exact_ty(value), |number| number.exact)
    }

    /// The block from which on an extern cannot halt for reading the value as a `ty`.
    fn checked_since(&self, value: Val, ty: Ty) -> Option<usize> {
        if ty == Ty::OBJECT || self.exact(value) == Some(ty) {
            return Some(0);
        }
        match self.number(value) {
            Some(number) => number.checked.filter(|it| it.0 == ty && self.is_behind(it.1)).map(|it| it.1),
            None => self.cx.is_null(value).then_some(0),
        }
    }

    fn check(&mut self, value: Val, ty: Ty, block: usize) {
        if !value.is_constant() && self.checked_since(value, ty).is_none() {
            self.values[value.0 as usize].checked = Some((ty, block));
        }
    }

    fn temporary(&mut self, ty: Ty) -> Var {
        self.locals.push(UNSET);
        self.body.add_local(ty)
    }

    fn visit(&mut self, mut op: Op) {
        match op.kind {
            Kind::Copy => {
                let (from, to) = (op.inputs[0], op.result.unwrap_or(op.inputs[0]));
                let value = self.read(from);
                let from = self.best(from, value, self.cx.ty(self.body, to));
                self.assign(to, from, value, op.origin);
            }
            Kind::Extern(id, _) => self.visit_extern(id, op),
            Kind::Call(function) => {
                let module = self.cx.module;
                for (at, parameter) in module[function].parameters.iter().enumerate() {
                    if !op.is_modified(at) {
                        let (value, wanted) = (self.read(op.inputs[at]), &module[parameter.variable].ty);
                        let wanted = self.cx.types.named(wanted);
                        op.inputs[at] = self.best(op.inputs[at], value, wanted);
                    }
                }
                for at in 0..self.cx.summaries[function.0 as usize].fields.len() {
                    self.forget(self.cx.summaries[function.0 as usize].fields[at]);
                }
                self.keep(op);
            }
        }
    }

    fn assign(&mut self, to: Var, from: Var, value: Val, origin: Origin) {
        if !self.holds(to, value) {
            self.ops.push(Op::copy(to, from, origin));
            self.write(to, value);
        }
    }

    /// For an operation of whose results nothing is known.
    fn keep(&mut self, op: Op) {
        self.is_quiet &= op.is_idle;
        self.change(self.cx.changes(&op));
        for at in (0..op.inputs.len()).filter(|at| op.modifies != 0 && op.is_modified(*at)) {
            self.forget(op.inputs[at]);
        }
        if let Some(result) = op.result {
            let value = self.fresh(exact_result(self.cx, &op));
            self.write(result, value);
        }
        self.ops.push(op);
    }

    /// The innermost loop around the block in hand.
    fn current_loop(&self) -> Option<usize> {
        Some(self.loops.of[self.block]).filter(|id| *id != NONE)
    }
}
