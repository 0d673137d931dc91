//! Which locals are still needed where, and the removal of what nothing needs.

use super::body::{Body, Exit, Kind, Op, Var};
use super::graph::{NONE, has_loops};

/// Past so many locals that go from block to block, the rest count as always live. That keeps the work linear.
const MAX_TRACKED: usize = 1024;
/// Past so many passes over loops, every such local counts as always live.
const MAX_PASSES: usize = 10;
const ALWAYS: usize = NONE - 1;

/// A set of small numbers.
#[derive(Clone)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub fn new(count: usize) -> Self {
        Self(vec![0; count.div_ceil(64)])
    }

    pub fn has(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }

    pub fn set(&mut self, at: usize, is_in: bool) {
        let word = &mut self.0[at / 64];
        *word = *word & !(1 << (at % 64)) | (is_in as u64) << (at % 64);
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    pub fn each(&self, mut visit: impl FnMut(usize)) {
        for (at, mut word) in self.0.iter().copied().enumerate() {
            while word != 0 {
                visit(at * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

pub(super) struct Liveness {
    /// For each local: its bit, [`ALWAYS`], or [`NONE`] if each block that reads it writes it first.
    bits: Vec<usize>,
    tracked: Vec<Var>,
    words: usize,
    /// `words` for each block.
    at_starts: Vec<u64>,
    live: Bits,
    /// For the locals with no bit.
    is_live_here: Vec<bool>,
}

/// Removes the idle operations whose results are never used. Gives the liveness of what remains.
pub(super) fn remove_dead(body: &mut Body) -> Liveness {
    let mut liveness = Liveness::new(body);
    if has_loops(body) && !(0..MAX_PASSES).any(|_| !liveness.pass(body, false)) {
        liveness.tracked.drain(..).for_each(|local| liveness.bits[local.0 as usize] = ALWAYS);
        liveness.at_starts.fill(0);
    }
    liveness.pass(body, true);
    liveness
}

impl Liveness {
    fn new(body: &Body) -> Self {
        let (mut bits, mut written_in) = (vec![NONE; body.locals.len()], vec![NONE; body.locals.len()]);
        let mut tracked = Vec::new();
        let mut read = |variable: Var, written_in: &[usize], block: usize| {
            let at = variable.0 as usize;
            if variable.is_local() && written_in[at] != block && bits[at] == NONE {
                bits[at] = if tracked.len() < MAX_TRACKED { tracked.len() } else { ALWAYS };
                tracked.extend((bits[at] != ALWAYS).then_some(variable));
            }
        };
        body.outputs().for_each(|output| read(output, &written_in, 0));
        for (index, block) in body.blocks.iter().enumerate() {
            for op in &block.ops {
                for input in op.inputs.as_slice() {
                    read(*input, &written_in, index);
                }
                if let Some(result) = op.result
                    && result.is_local()
                {
                    written_in[result.0 as usize] = index;
                }
            }
            if let Some(condition) = block.exit.condition() {
                read(condition, &written_in, index);
            }
        }
        let (live, is_live_here) = (Bits::new(tracked.len()), vec![false; body.locals.len()]);
        let words = live.0.len();
        Self { bits, tracked, words, at_starts: vec![0; words * body.blocks.len()], live, is_live_here }
    }

    /// Whether the liveness at the start of a loop changed.
    fn pass(&mut self, body: &mut Body, removes: bool) -> bool {
        let (mut has_changed, mut is_header) = (false, vec![false; body.blocks.len()]);
        for index in (0..body.blocks.len()).rev() {
            self.go_to_end(body, index);
            let block = &mut body.blocks[index];
            block.exit.targets().for_each(|next| is_header[next] |= next <= index);
            if let Some(condition) = block.exit.condition() {
                self.set(condition, true);
            }
            let mut has_dead = false;
            for op in block.ops.iter_mut().rev() {
                if self.is_dead(op) {
                    if removes {
                        (op.result, has_dead) = (None, true);
                    }
                    continue;
                }
                if let Some(result) = op.result {
                    if removes && matches!(op.kind, Kind::Call(_)) && !self.is_live(result) {
                        op.result = None;
                    }
                    self.set(result, false);
                }
                for input in op.inputs.as_slice() {
                    self.set(*input, true);
                }
            }
            if has_dead {
                block.ops.retain(|op| !op.is_idle || op.result.is_some());
            }
            let known = &mut self.at_starts[index * self.words..][..self.words];
            has_changed |= is_header[index] && *known != self.live.0[..];
            known.copy_from_slice(&self.live.0);
        }
        has_changed
    }

    fn is_dead(&self, op: &Op) -> bool {
        match op.result {
            Some(result) if op.is_idle => {
                !self.is_live(result) || matches!(op.kind, Kind::Copy) && op.inputs[0].0 == result.0
            }
            _ => op.is_idle,
        }
    }

    fn go_to_end(&mut self, body: &Body, block: usize) {
        self.live.clear();
        let exit = body.blocks[block].exit;
        for next in exit.targets() {
            for word in 0..self.words {
                self.live.0[word] |= self.at_starts[next * self.words + word];
            }
        }
        if matches!(exit, Exit::Return) {
            body.outputs().for_each(|output| self.set(output, true));
        }
    }

    fn is_live(&self, variable: Var) -> bool {
        !variable.is_local()
            || match self.bits[variable.0 as usize] {
                NONE => self.is_live_here[variable.0 as usize],
                ALWAYS => true,
                bit => self.live.has(bit),
            }
    }

    fn set(&mut self, variable: Var, is_live: bool) {
        if variable.is_local() {
            match self.bits[variable.0 as usize] {
                NONE => self.is_live_here[variable.0 as usize] = is_live,
                ALWAYS => {}
                bit => self.live.set(bit, is_live),
            }
        }
    }

    pub fn is_known(&self, local: Var) -> bool {
        self.bits[local.0 as usize] != ALWAYS
    }

    /// Visits the known locals that are live after a block's exit.
    pub fn each_after(&mut self, body: &Body, block: usize, mut visit: impl FnMut(Var)) {
        self.go_to_end(body, block);
        self.live.each(|bit| visit(self.tracked[bit]));
    }
}
