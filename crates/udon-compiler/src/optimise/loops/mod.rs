//! Reshapes loops. Counting and testing cost two externs a pass, which is often as much as the rest.

mod bulk;
mod counted;
mod unroll;

use self::counted::Counted;
use super::body::{Body, Exit, Mentions, Op, Var};
use super::context::Context;
use super::effects::{Effect, Operator, Region};
use super::graph::{self, Loops, Predecessors};
use super::types::Ty;

/// Of a loop that is copied at all, and of a body that may still grow.
const MAX_LOOP_SIZE: usize = 250;
const MAX_BODY_SIZE: usize = 1500;
/// Peeling must spare at least one extern in so many.
const MAX_EXTERNS_PER_STUCK: usize = 24;

/// One small loop with a single way in.
struct Subject {
    header: usize,
    /// The block that leads into it.
    entry: usize,
    /// Ascending, so the header is first.
    blocks: Vec<usize>,
    size: usize,
    is_innermost: bool,
}

struct Shaper<'c, 'm> {
    cx: &'c mut Context<'m>,
    body: &'c mut Body,
    mentions: Mentions,
    /// How many operations the copies may still add.
    room: usize,
}

/// For a tidy body. Whether it changed anything.
pub(super) fn reshape(cx: &mut Context, body: &mut Body, room: &mut usize) -> bool {
    if !graph::has_loops(body) {
        return false;
    }
    let predecessors = graph::predecessors(body);
    let Some(loops) = Loops::find(&predecessors) else { return false };
    let allowed = MAX_BODY_SIZE.saturating_sub(body.size()).min(*room);
    let subjects: Vec<Subject> = (0..loops.all.len())
        .take_while(|_| allowed > 0)
        .filter_map(|id| Subject::new(body, &predecessors, &loops, id))
        .collect();
    let mut is_taken = vec![false; body.blocks.len()];
    let mut shaper = Shaper { mentions: body.mentions(), cx, body, room: allowed };
    // An outer loop that goes altogether may give an inner one constant bounds, so that is tried on all first.
    for change in [Shaper::unroll_fully, Shaper::improve] {
        for subject in &subjects {
            let touched = || subject.blocks.iter().chain([&subject.entry]);
            if !touched().any(|block| is_taken[*block]) && change(&mut shaper, subject).is_some() {
                touched().for_each(|block| is_taken[*block] = true);
            }
        }
    }
    *room -= allowed - shaper.room;
    is_taken.contains(&true)
}

impl Subject {
    fn new(body: &Body, predecessors: &Predecessors, loops: &Loops, id: usize) -> Option<Self> {
        let header = loops.all[id].header;
        let mut entries = predecessors[header].iter().filter(|from| **from < header);
        let entry = *entries.next().filter(|_| entries.next().is_none())?;
        let (mut blocks, mut size, mut at) = (vec![header], 0, 0);
        while let Some(&block) = blocks.get(at) {
            (size, at) = (size + body.blocks[block].ops.len() + 1, at + 1);
            if size > MAX_LOOP_SIZE {
                return None;
            }
            for next in body.blocks[block].exit.targets() {
                if loops.holds(id, next) && !blocks.contains(&next) {
                    blocks.push(next);
                }
            }
        }
        blocks.sort_unstable();
        Some(Self { header, entry, blocks, size, is_innermost: loops.all[id].is_innermost })
    }

    fn has(&self, block: usize) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }

    fn ops<'b>(&self, body: &'b Body) -> impl Iterator<Item = &'b Op> {
        self.blocks.iter().flat_map(|block| &body.blocks[*block].ops)
    }
}

impl Shaper<'_, '_> {
    fn improve(&mut self, subject: &Subject) -> Option<()> {
        let counted = Counted::find(self, subject);
        if counted.as_ref().and_then(|counted| self.read_characters(subject, counted)).is_some() {
            return Some(());
        }
        if !subject.is_innermost || self.runs_events(subject) {
            return None;
        }
        let history = self.body.blocks[subject.header].history;
        if let Some(counted) = counted.as_ref().filter(|_| !history.is_unrolled)
            && self.in_bulk(subject, counted).is_some()
        {
            return Some(());
        }
        let externs = subject.ops(self.body).filter(|op| op.callee().is_some()).count();
        if !history.is_peeled && history.stuck as usize * MAX_EXTERNS_PER_STUCK >= externs.max(1) {
            return self.peel(subject).map(drop);
        }
        self.unroll_partly(subject, &counted.filter(|_| !history.is_unrolled)?, externs)
    }

    /// Such a loop spends its time elsewhere.
    fn runs_events(&self, subject: &Subject) -> bool {
        subject.ops(self.body).any(|op| self.cx.changes(op) & Region::FIELDS.bit() != 0)
    }

    /// Whether it only works out values and moves them between arrays. Data containers are the SDK's work.
    fn only_computes(&self, subject: &Subject) -> bool {
        subject.ops(self.body).all(|op| match op.callee().map(|id| self.cx.callee(id)) {
            Some(callee) if callee.signature.starts_with("VRCSDK3Data") => false,
            Some(callee) => {
                matches!(callee.effect, Effect::Pure | Effect::Reads(_)) || callee.operator == Operator::Set
            }
            None => op.function().is_none(),
        })
    }

    fn is_steady(&self, subject: &Subject, variable: Var) -> bool {
        variable.is_constant() || !subject.ops(self.body).any(|op| self.cx.overwrites(op, variable))
    }

    fn spend(&mut self, size: usize) -> Option<()> {
        self.room = self.room.checked_sub(size)?;
        Some(())
    }

    /// Adds a copy of one pass that then goes on to `next`. Gives the copy of the header.
    fn copy_pass(&mut self, subject: &Subject, next: usize) -> usize {
        let first = self.body.blocks.len();
        for &block in &subject.blocks {
            let mut copy = self.body.blocks[block].clone();
            copy.exit.retarget(|target| match subject.blocks.binary_search(&target) {
                Ok(0) => next,
                Ok(at) => first + at,
                Err(_) => target,
            });
            self.body.blocks.push(copy);
        }
        first
    }

    fn enter_at(&mut self, subject: &Subject, block: usize) {
        self.body.blocks[subject.entry].exit.retarget(|target| if target == subject.header { block } else { target });
    }

    /// Runs the first pass before the loop. What halts, halts there; and the later passes reuse what does not change.
    /// Gives the empty block between the two.
    fn peel(&mut self, subject: &Subject) -> Option<usize> {
        self.spend(subject.size)?;
        let between =
            self.body.add_block(Vec::new(), Exit::Jump(subject.header), self.body.blocks[subject.header].origin);
        let first = self.copy_pass(subject, between);
        self.enter_at(subject, first);
        self.body.blocks[subject.header].history.is_peeled = true;
        Some(between)
    }

    /// A loop over a whole string takes its characters as one array: `text[i]` is two externs and an allocation.
    fn read_characters(&mut self, subject: &Subject, counted: &Counted) -> Option<()> {
        let before = &self.body.blocks[subject.entry];
        let at = before.ops.iter().rposition(|op| self.cx.overwrites(op, counted.bound))?;
        let (length, later) = (&before.ops[at], &before.ops[at..]);
        let callee = self.cx.callee(length.callee()?);
        let (text, origin) = (*length.inputs.first()?, length.origin);
        let is_read = |cx: &Context, op: &Op| cx.operator_of(op) == Operator::Character && op.inputs[0] == text;
        let is_whole = callee.operator == Operator::Length && callee.inputs[0] == Ty::STRING && counted.start.is_some();
        if !is_whole
            || !subject.ops(self.body).any(|op| is_read(self.cx, op))
            || later.iter().any(|op| self.cx.overwrites(op, text))
            || !self.is_steady(subject, text)
        {
            return None;
        }
        let all = self.cx.extern_named("SystemString.__ToCharArray__SystemCharArray")?;
        let get = self.cx.extern_named(super::cheaper::CHARACTER_AT)?;
        let array = self.body.add_local(self.cx.callee(all).result);
        let ops = vec![Op::call(all, &[text], Some(array), origin)];
        let preheader = self.body.add_block(ops, Exit::Jump(subject.header), origin);
        self.enter_at(subject, preheader);
        for &block in &subject.blocks {
            for op in self.body.blocks[block].ops.iter_mut().filter(|op| is_read(self.cx, op)) {
                *op = Op::call(get, &[array, op.inputs[1]], op.result, op.origin);
            }
        }
        Some(())
    }
}
