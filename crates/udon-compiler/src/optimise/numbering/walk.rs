//! The order of the walk, and what is forgotten where paths meet.
//!
//! A block is taken once every edge into it has been taken or found dead, and it starts with what was known in the last
//! block that all of the live edges come through. So a branch that folds leaves no trace at the join after it.

use super::super::body::{Exit, Kind, Var};
use super::super::effects::{Operator, Regions};
use super::super::graph::{NONE, Predecessors};
use super::super::types::Ty;
use super::{LOCALS, Numbering, Shape, Undo};

/// Joins may look at so many blocks and writes for each operation of the body. After that they forget everything.
const EFFORT: usize = 24;

#[derive(Clone)]
pub(super) struct Place {
    /// Whether it is the block in hand, or on every path to that.
    pub is_open: bool,
    /// How many such blocks are before it.
    pub depth: usize,
    /// How many branches decide whether a pass of its loop gets here.
    pub doubt: u32,
    parent: usize,
    /// The edges from before it that are not yet taken, and the live ones that are.
    waiting: u32,
    arrivals: u32,
    /// The first of the blocks that are ready to start from this one, and the next of those after this one.
    first_ready: usize,
    next_ready: usize,
    undo_length: usize,
    is_dead: bool,
    /// The last join that looked at it.
    seen_by: usize,
    /// What it changes, with its variables as a range of a shared list.
    regions: Regions,
    writes: (usize, usize),
}

impl Numbering<'_, '_> {
    pub(super) fn walk(&mut self, predecessors: &Predecessors, size: usize) {
        let writes = self.survey(predecessors);
        let (mut effort, mut at) = (EFFORT * size + 1024, 0);
        self.places[0].is_open = true;
        for index in 0..self.body.parameters.len() {
            self.forget(self.body.parameters[index].0);
        }
        self.visit_block();
        while at != NONE {
            let next = self.places[at].first_ready;
            if next == NONE {
                self.close(at);
                at = self.places[at].parent;
                continue;
            }
            self.places[at].first_ready = self.places[next].next_ready;
            let (depth, doubt) = (self.places[at].depth + 1, self.places[at].doubt);
            let place = &mut self.places[next];
            (place.is_open, place.depth, place.doubt, place.undo_length) = (true, depth, doubt, self.undo.len());
            self.block = next;
            let is_header = self.loops.headed_by(next).is_some();
            if is_header {
                (self.places[next].doubt, self.body.blocks[next].history.stuck) = (0, 0);
            }
            if !is_header && self.places[next].arrivals == 1 && self.leads_to(at, next) {
                self.follow(at);
            } else {
                self.join(predecessors, &writes, &mut effort);
            }
            self.is_quiet = is_header;
            self.visit_block();
            at = next;
        }
    }

    fn survey(&mut self, predecessors: &Predecessors) -> Vec<Var> {
        let mut writes = Vec::new();
        for (index, block) in self.body.blocks.iter().enumerate() {
            let (start, mut regions) = (writes.len(), 0);
            // The first block is behind every join.
            for op in block.ops.iter().filter(|_| index > 0) {
                regions |= self.cx.changes(op);
                op.each_write(|written| {
                    if written.is_field() || self.is_rewritten(written) {
                        writes.push(written);
                    }
                });
                if let Kind::Call(function) = op.kind {
                    writes.extend(&self.cx.summaries[function.0 as usize].fields);
                }
            }
            let waiting = if self.loops.headed_by(index).is_some() { 1 } else { predecessors[index].len() as u32 };
            self.places.push(Place {
                is_open: false,
                depth: 0,
                doubt: 0,
                parent: NONE,
                waiting,
                arrivals: 0,
                first_ready: NONE,
                next_ready: NONE,
                undo_length: 0,
                is_dead: false,
                seen_by: NONE,
                regions,
                writes: (start, writes.len()),
            });
        }
        writes
    }

    fn leads_to(&self, from: usize, to: usize) -> bool {
        !self.places[from].is_dead && self.body.blocks[from].exit.targets().any(|target| target == to)
    }

    fn close(&mut self, block: usize) {
        self.places[block].is_open = false;
        while self.undo.len() > self.places[block].undo_length {
            match self.undo.pop() {
                Some(Undo::Variable(field, held)) if field.is_field() => _ = self.fields.insert(field, held),
                Some(Undo::Variable(local, held)) => self.locals[local.0 as usize] = held,
                Some(Undo::Region(region, value)) => self.regions[region.0 as usize] = value,
                None => {}
            }
        }
    }

    /// Learns from the branch that is the only way here.
    fn follow(&mut self, from: usize) {
        let Exit::Branch { condition, then, otherwise, .. } = self.body.blocks[from].exit else { return };
        let (value, id) = (self.read(condition), self.loops.of[from]);
        if !value.is_constant() {
            self.values[value.0 as usize].truth = Some((self.block == then, self.block));
        }
        self.places[self.block].doubt += u32::from(self.loops.holds(id, then) && self.loops.holds(id, otherwise));
    }

    /// Forgets what any path from the last open block may have changed.
    fn join(&mut self, predecessors: &Predecessors, writes: &[Var], effort: &mut usize) {
        let (join, start) = (self.block, self.places[self.block].parent);
        let (mut pending, mut regions, first_new) = (vec![join], 0, self.values.len());
        while let Some(block) = pending.pop() {
            for &earlier in predecessors[block].as_slice() {
                let Place { seen_by, writes: (first, end), .. } = self.places[earlier];
                if earlier == start || seen_by == join || !self.leads_to(earlier, block) {
                    continue;
                }
                let Some(rest) = effort.checked_sub(1 + end - first) else {
                    return self.change((LOCALS.bit() << 1) - 1);
                };
                (*effort, self.places[earlier].seen_by) = (rest, join);
                regions |= self.places[earlier].regions;
                for &written in &writes[first..end] {
                    let is_done = |held: super::Held| !held.value.is_constant() && held.value.index() >= first_new;
                    if !self.held(written).is_some_and(is_done) {
                        self.forget(written);
                    }
                }
                pending.push(earlier);
            }
        }
        self.change(regions);
    }

    fn visit_block(&mut self) {
        let ops = std::mem::take(&mut self.body.blocks[self.block].ops);
        self.ops = Vec::with_capacity(ops.len() + 2);
        for op in ops {
            self.visit(op);
        }
        let before = self.body.blocks[self.block].exit;
        let exit = self.visit_exit(before);
        let block = &mut self.body.blocks[self.block];
        (block.ops, block.exit) = (std::mem::take(&mut self.ops), exit);
        match (before, exit) {
            (Exit::Branch { then, otherwise, .. }, Exit::Jump(next)) => {
                self.arrive(self.block, if next == then { otherwise } else { then }, false);
                self.arrive(self.block, next, true);
            }
            _ => exit.targets().for_each(|next| self.arrive(self.block, next, true)),
        }
    }

    fn visit_exit(&mut self, exit: Exit) -> Exit {
        let Exit::Branch { condition, mut then, mut otherwise, .. } = exit else { return exit };
        let mut value = self.read(condition);
        let mut condition = self.best(condition, value, Ty::BOOL);
        if let Some(&super::Number { shape: Shape::Made(id, [operand, ..]), .. }) = self.number(value)
            && self.cx.callee(id).operator == Operator::Not
            && let Some(holder) = self.holder_as(operand, Ty::BOOL)
        {
            (value, condition, then, otherwise) = (operand, holder, otherwise, then);
        }
        if let Some(truth) = self.truth(value) {
            return Exit::Jump(if truth { then } else { otherwise });
        }
        let is_checked = self.checked_since(value, Ty::BOOL).is_some();
        self.check(value, Ty::BOOL, self.block);
        Exit::Branch { condition, then, otherwise, is_checked }
    }

    pub(super) fn truth(&self, value: Var) -> Option<bool> {
        match self.number(value) {
            Some(number) => number.truth.filter(|it| self.is_behind(it.1)).map(|it| it.0),
            None => self.cx.whole(value, Ty::BOOL).map(|truth| truth == 1),
        }
    }

    /// Takes an edge. A block that only dead edges reach is dead, and so are its own edges.
    fn arrive(&mut self, from: usize, to: usize, is_live: bool) {
        let (mut edge, mut dead_edges) = (Some((from, to, is_live)), Vec::new());
        while let Some((from, to, is_live)) = edge.take().or_else(|| dead_edges.pop()) {
            if self.loops.headed_by(to).is_some_and(|id| self.preheaders[id] != from) {
                continue;
            }
            let mut parent = if is_live && self.places[to].arrivals == 0 { from } else { self.places[to].parent };
            while parent != NONE && !self.places[parent].is_open {
                parent = self.places[parent].parent;
            }
            let place = &mut self.places[to];
            (place.parent, place.waiting, place.arrivals) =
                (parent, place.waiting - 1, place.arrivals + is_live as u32);
            if place.waiting == 0 && parent == NONE {
                place.is_dead = true;
                dead_edges.extend(self.body.blocks[to].exit.targets().map(|next| (to, next, false)));
            } else if place.waiting == 0 {
                self.places[to].next_ready = std::mem::replace(&mut self.places[parent].first_ready, to);
            }
        }
    }
}
