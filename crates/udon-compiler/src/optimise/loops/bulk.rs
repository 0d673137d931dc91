//! Loops that fill, copy or search an array, as `Array.Clear`, `Array.Copy` and `Array.IndexOf`.
//!
//! The first pass runs as written, which proves the arrays' types and one end of the range. If the other end is inside
//! the arrays too, the rest is done at once. If not, the loop goes on as written, and halts where it would have.

use foldhash::HashMap;

use super::super::body::{Block, Exit, Kind, Op, Origin, Var};
use super::super::context::Scalar;
use super::super::effects::Operator;
use super::super::types::Ty;
use super::counted::offset;
use super::{Counted, Shaper, Subject};
use crate::ir::ExternId;

const LENGTH: &str = "SystemArray.__get_Length__SystemInt32";
const CLEAR: &str = "SystemArray.__Clear__SystemArray_SystemInt32_SystemInt32__SystemVoid";
const COPY: &str = "SystemArray.__Copy__SystemArray_SystemInt32_SystemArray_SystemInt32_SystemInt32__SystemVoid";
const INDEX_OF: &str = "SystemArray.__IndexOf__SystemArray_SystemObject_SystemInt32_SystemInt32__SystemInt32";

/// An array, at the counter plus a constant.
#[derive(Clone, Copy)]
struct Element {
    array: Var,
    offset: i128,
}

#[derive(Clone, Copy)]
enum Idiom {
    Clear(Element),
    Fill(Element),
    Copy { to: Element, from: Element },
    Search { among: Element, wanted: Var, ty: Ty },
}

/// Writes straight code, which leaves for the loop's header as soon as a test fails.
struct Writer<'s, 'c, 'm> {
    shaper: &'s mut Shaper<'c, 'm>,
    block: usize,
    header: usize,
    origin: Origin,
}

impl Shaper<'_, '_> {
    pub(super) fn in_bulk(&mut self, subject: &Subject, counted: &Counted) -> Option<()> {
        let rises = match (counted.test, counted.step) {
            (Operator::Less, 1) => true,
            (Operator::Greater | Operator::AtLeast, -1) => false,
            _ => return None,
        };
        let idiom = self.search(subject, counted).or_else(|| self.transfer(subject, counted))?;
        let is_possible = match idiom {
            Idiom::Clear(_) => true,
            // Within one array, an element must not be read after it was written.
            Idiom::Copy { to, from } => from.offset == to.offset || (from.offset > to.offset) == rises,
            Idiom::Fill(_) | Idiom::Search { .. } => rises,
        };
        let externs = [LENGTH, CLEAR, COPY, INDEX_OF].map(|name| self.cx.extern_named(name));
        let ([Some(length), Some(clear), Some(copy), Some(index_of)], true) = (externs, is_possible) else {
            return None;
        };
        self.cx.operator(Operator::Min, Ty::INT)?;
        let (block, header) = (self.peel(subject)?, subject.header);
        self.body.blocks[header].history.is_unrolled = true;
        let origin = self.body.blocks[header].ops[0].origin;
        let mut writer = Writer { shaper: self, block, header, origin };
        writer.write(idiom, counted, [length, clear, copy, index_of]);
        Some(())
    }

    /// Whether nothing after the loop reads what it writes, but for its counter.
    fn keeps_to_itself(&self, subject: &Subject, counter: Var) -> bool {
        let conditions = || subject.blocks.iter().filter_map(|block| self.body.blocks[*block].exit.condition());
        let reads = || subject.ops(self.body).flat_map(|op| op.inputs.iter().copied()).chain(conditions());
        subject.ops(self.body).filter_map(|op| op.result).filter(|written| *written != counter).all(|written| {
            self.mentions.reads.get(written.0 as usize) == Some(&(reads().filter(|it| *it == written).count() as u32))
        })
    }

    fn transfer(&self, subject: &Subject, counted: &Counted) -> Option<Idiom> {
        let ops = &self.body.blocks[counted.inside].ops;
        if subject.blocks.len() != 2 || ops.len() > 6 || !self.keeps_to_itself(subject, counted.counter) {
            return None;
        }
        let mut offsets = HashMap::from_iter([(counted.counter, 0)]);
        let (mut read, mut idiom) = (None::<(Var, Element, Ty)>, None);
        for op in ops {
            let element = || {
                let (array, offset) = (op.inputs[0], *offsets.get(&op.inputs[1])?);
                self.is_steady(subject, array).then_some(Element { array, offset })
            };
            let array_ty = || op.callee().map(|id| self.cx.callee(id).inputs[0]);
            match self.cx.operator_of(op) {
                Operator::Get if read.is_none() && idiom.is_none() => {
                    // An array of other objects may refuse some of them.
                    let item = self.cx.callee(op.callee()?).result;
                    let is_plain = item == Ty::STRING || self.cx.types.is_value(item);
                    read = Some((op.result.filter(|_| is_plain)?, element()?, array_ty()?));
                    offsets.remove(&op.result?);
                }
                Operator::Set if idiom.is_none() => {
                    let (to, item) = (element()?, op.inputs[2]);
                    idiom = Some(match read {
                        Some((got, from, ty)) => {
                            (got == item && Some(ty) == array_ty()).then_some(Idiom::Copy { to, from })?
                        }
                        None if self.is_zero(item, self.cx.callee(op.callee()?).inputs[2]) => Idiom::Clear(to),
                        None => self.is_steady(subject, item).then_some(Idiom::Fill(to))?,
                    });
                }
                _ => {
                    let (base, number) = if op.kind == Kind::Copy { (op.inputs[0], 0) } else { offset(self.cx, op)? };
                    let result = op.result.filter(|it| idiom.is_some() || read.is_none_or(|read| read.0 != *it))?;
                    offsets.insert(result, Some(offsets.get(&base)? + number).filter(|sum| sum.abs() < 1 << 16)?);
                }
            }
        }
        idiom
    }

    fn is_zero(&self, item: Var, ty: Ty) -> bool {
        match self.cx.scalar_as(item, ty) {
            Some(Scalar::Real(number)) => number.to_bits() == 0,
            Some(Scalar::Whole(number)) => number == 0,
            None => self.cx.is_null(item),
        }
    }

    /// `if (array[i] == wanted) break;`
    fn search(&self, subject: &Subject, counted: &Counted) -> Option<Idiom> {
        let ([_, _, latch], first) = (&subject.blocks[..], &self.body.blocks[counted.inside]) else { return None };
        let ([get, test], Exit::Branch { condition, then, otherwise, .. }) = (&first.ops[..], first.exit) else {
            return None;
        };
        let (ty, item) = (*self.cx.callee(test.callee()?).inputs.first()?, get.result?);
        let (found, missed) = match self.cx.operator_of(test) {
            Operator::Equal => (then, otherwise),
            Operator::Unequal => (otherwise, then),
            _ => return None,
        };
        let wanted = test.inputs[usize::from(test.inputs[0] == item)];
        let is_search = self.cx.operator_of(get) == Operator::Get
            && matches!(ty, Ty::INT | Ty::STRING)
            && self.cx.callee(get.callee()?).result == ty
            && (get.inputs[1], test.result) == (counted.counter, Some(condition))
            && test.inputs.contains(&item)
            && !subject.has(found)
            && missed == *latch
            && matches!(self.body.blocks[missed], Block { ref ops, exit: Exit::Jump(_), .. } if ops.len() == 1)
            && [get.inputs[0], wanted].iter().all(|it| self.is_steady(subject, *it))
            && self.keeps_to_itself(subject, counted.counter);
        is_search.then_some(Idiom::Search { among: Element { array: get.inputs[0], offset: 0 }, wanted, ty })
    }
}

impl Writer<'_, '_, '_> {
    fn write(&mut self, idiom: Idiom, counted: &Counted, [length, clear, copy, index_of]: [ExternId; 4]) {
        let Counted { counter, test, bound, .. } = *counted;
        let (Idiom::Clear(main) | Idiom::Fill(main) | Idiom::Copy { to: main, .. } | Idiom::Search { among: main, .. }) =
            idiom;
        let other = if let Idiom::Copy { from, .. } = idiom { Some(from) } else { None };
        // The lowest of the counter's remaining values, their number, and its value after the loop.
        let (low, count, end) = if test == Operator::Less {
            (counter, self.apply(Operator::Subtract, bound, counter), bound)
        } else {
            let (low, end) = if test == Operator::Greater { (1, 0) } else { (0, -1) };
            let low = self.plus(bound, low);
            let least = self.shaper.cx.int(-main.offset.min(other.unwrap_or(main).offset));
            self.require(Operator::AtLeast, low, least);
            let end = self.plus(bound, end);
            (low, self.apply(Operator::Subtract, counter, end), end)
        };
        let worthwhile = self.shaper.cx.int(if matches!(idiom, Idiom::Fill(_)) { 12 } else { 1 });
        self.require(Operator::Greater, count, worthwhile);
        let [start, other_start] = [main, other.unwrap_or(main)].map(|element| {
            let start = self.plus(low, element.offset);
            if test == Operator::Less {
                let length = self.call(length, &[element.array], Some(Ty::INT));
                let room = self.apply(Operator::Subtract, length, start);
                self.require(Operator::AtMost, count, room);
            }
            start
        });
        match idiom {
            Idiom::Clear(_) => _ = self.call(clear, &[main.array, start, count], None),
            Idiom::Copy { from, .. } => _ = self.call(copy, &[from.array, other_start, main.array, start, count], None),
            Idiom::Fill(_) => return self.fill(copy, main, counted),
            Idiom::Search { wanted, ty, .. } => {
                // The sum makes a null the zero that `==` would read.
                let wanted = if ty == Ty::INT { self.plus(wanted, 0) } else { wanted };
                let at = self.call(index_of, &[main.array, wanted, start, count], Some(Ty::INT));
                self.push(Op::copy(counter, end, self.origin));
                let zero = self.shaper.cx.int(0);
                self.require(Operator::AtLeast, at, zero);
                return self.push(Op::copy(counter, at, self.origin));
            }
        }
        let end = self.plus(end, 0);
        self.push(Op::copy(counter, end, self.origin));
    }

    /// Copies what is filled to just after itself, until the end.
    fn fill(&mut self, copy: ExternId, to: Element, &Counted { counter, bound, .. }: &Counted) {
        let first = self.plus(counter, to.offset - 1);
        let again = self.go_on(Exit::Jump);
        self.shaper.body.blocks[again].history = self.shaper.body.blocks[self.header].history;
        let start = self.plus(counter, to.offset);
        let (filled, left) =
            (self.apply(Operator::Subtract, start, first), self.apply(Operator::Subtract, bound, counter));
        let count = self.apply(Operator::Min, filled, left);
        self.call(copy, &[to.array, first, to.array, start, count], None);
        let next = self.apply(Operator::Add, counter, count);
        self.push(Op::copy(counter, next, self.origin));
        self.require(Operator::Less, counter, bound);
        self.shaper.body.blocks[self.block].exit = Exit::Jump(again);
    }

    fn push(&mut self, op: Op) {
        self.shaper.body.blocks[self.block].ops.push(op);
    }

    /// With no result, what it gives means nothing.
    fn call(&mut self, id: ExternId, inputs: &[Var], result: Option<Ty>) -> Var {
        let result = result.map(|ty| self.shaper.body.add_local(ty));
        self.push(Op::call(id, inputs, result, self.origin));
        result.unwrap_or(inputs[0])
    }

    fn apply(&mut self, operator: Operator, left: Var, right: Var) -> Var {
        let id = self.shaper.cx.operator(operator, Ty::INT).expect("every SDK has the operators of `int`");
        self.call(id, &[left, right], Some(self.shaper.cx.callee(id).result))
    }

    fn plus(&mut self, value: Var, number: i128) -> Var {
        let number = self.shaper.cx.int(number);
        self.apply(Operator::Add, value, number)
    }

    fn require(&mut self, operator: Operator, left: Var, right: Var) {
        let (condition, header) = (self.apply(operator, left, right), self.header);
        self.go_on(|next| Exit::branch(condition, next, header));
    }

    /// Ends the block in hand, and starts one that leads to the loop.
    fn go_on(&mut self, exit: impl FnOnce(usize) -> Exit) -> usize {
        let next = self.shaper.body.add_block(Vec::new(), Exit::Jump(self.header), self.origin);
        self.shaper.body.blocks[std::mem::replace(&mut self.block, next)].exit = exit(next);
        next
    }
}
