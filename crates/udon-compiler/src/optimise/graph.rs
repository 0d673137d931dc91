//! The shape of a body: the order of its blocks, and its loops.

use smallvec::SmallVec;

use super::body::{Block, Body, Exit};

pub(super) const NONE: usize = usize::MAX;

/// For each block, once for each edge.
pub(super) type Predecessors = Vec<SmallVec<[usize; 2]>>;

pub(super) fn predecessors(body: &Body) -> Predecessors {
    let mut all = vec![SmallVec::new(); body.blocks.len()];
    for (index, block) in body.blocks.iter().enumerate() {
        for next in block.exit.targets() {
            all[next].push(index);
        }
    }
    all
}

/// For a tidy body.
pub(super) fn has_loops(body: &Body) -> bool {
    body.blocks.iter().enumerate().any(|(at, block)| block.exit.targets().any(|next| next <= at))
}

/// Skips empty blocks, joins blocks that always follow each other, and drops those that nothing reaches. Afterwards
/// only a loop jumps backwards, and a branch's `then` comes next wherever it can.
pub(super) fn tidy(body: &mut Body) {
    let blocks = &mut body.blocks;
    if blocks.len() == 1 {
        return;
    }
    let destinations = destinations(blocks);
    for block in blocks.iter_mut() {
        block.exit.retarget(|target| destinations[target]);
        if let Exit::Branch { then, otherwise, is_checked: true, .. } = block.exit
            && then == otherwise
        {
            block.exit = Exit::Jump(then);
        }
    }
    let (order, mut arrivals) = reverse_postorder(blocks);
    let (mut places, mut kept) = (vec![NONE; blocks.len()], Vec::with_capacity(order.len()));
    let mut take = |index: usize| {
        let block = &mut blocks[index];
        Block { ops: std::mem::take(&mut block.ops), ..*block }
    };
    for index in order {
        if index > 0 && arrivals[index] == 0 {
            continue;
        }
        let mut block = take(index);
        while let Exit::Jump(next) = block.exit
            && arrivals[next] == 1
        {
            let mut rest = take(next);
            arrivals[next] = 0;
            block.ops.append(&mut rest.ops);
            (block.exit, block.origin) = (rest.exit, rest.origin);
        }
        places[index] = kept.len();
        kept.push(block);
    }
    for block in &mut kept {
        block.exit.retarget(|target| places[target]);
    }
    *blocks = kept;
}

/// Where a jump to each block first does something.
fn destinations(blocks: &[Block]) -> Vec<usize> {
    let (mut found, mut path) = (vec![NONE; blocks.len()], Vec::new());
    for start in 0..blocks.len() {
        let mut at = start;
        while found[at] == NONE {
            found[at] = at;
            if let Exit::Jump(next) = blocks[at].exit
                && blocks[at].ops.is_empty()
            {
                path.push(at);
                at = next;
            }
        }
        while let Some(skipped) = path.pop() {
            found[skipped] = found[at];
        }
    }
    found
}

/// The blocks that can be reached, and how many edges from those lead to each block.
fn reverse_postorder(blocks: &[Block]) -> (Vec<usize>, Vec<u32>) {
    let (mut order, mut arrivals) = (Vec::with_capacity(blocks.len()), vec![0; blocks.len()]);
    let mut path = vec![(0, 0)];
    while let Some((block, step)) = path.pop() {
        let next = match (blocks[block].exit, step) {
            (Exit::Jump(next) | Exit::Branch { otherwise: next, .. }, 0) | (Exit::Branch { then: next, .. }, 1) => next,
            _ => {
                order.push(block);
                continue;
            }
        };
        path.push((block, step + 1));
        arrivals[next] += 1;
        if arrivals[next] == 1 {
            path.push((next, 0));
        }
    }
    order.reverse();
    (order, arrivals)
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub header: usize,
    /// [`NONE`] for an outermost one.
    pub parent: usize,
    pub is_innermost: bool,
}

pub(super) struct Loops {
    /// An inner loop comes before those around it.
    pub all: Vec<Loop>,
    /// For each block, the innermost loop that holds it, or [`NONE`].
    pub of: Vec<usize>,
}

impl Loops {
    /// For a tidy body. `None` if a loop can be entered other than by its header.
    pub fn find(predecessors: &Predecessors) -> Option<Self> {
        let mut loops = Self { all: Vec::new(), of: vec![NONE; predecessors.len()] };
        let (mut outermost, mut pending) = (Vec::new(), Vec::new());
        for header in (0..predecessors.len()).rev() {
            for &from in predecessors[header].as_slice() {
                if from >= header {
                    pending.push(from);
                }
            }
            if pending.is_empty() {
                continue;
            }
            let id = loops.all.len();
            loops.all.push(Loop { header, parent: NONE, is_innermost: true });
            outermost.push(id);
            loops.of[header] = id;
            while let Some(mut block) = pending.pop() {
                if block < header {
                    return None;
                }
                if loops.of[block] == NONE {
                    loops.of[block] = id;
                } else {
                    let mut inner = loops.of[block];
                    while outermost[inner] != inner {
                        inner = std::mem::replace(&mut outermost[inner], id);
                    }
                    if inner == id {
                        continue;
                    }
                    (loops.all[inner].parent, outermost[inner], loops.all[id].is_innermost) = (id, id, false);
                    block = loops.all[inner].header;
                }
                pending.extend_from_slice(&predecessors[block]);
            }
        }
        Some(loops)
    }

    pub fn holds(&self, id: usize, block: usize) -> bool {
        let mut inner = self.of[block];
        while inner < id {
            inner = self.all[inner].parent;
        }
        inner == id && id != NONE
    }

    /// The loop that starts at a block.
    pub fn headed_by(&self, block: usize) -> Option<usize> {
        let id = self.of[block];
        (id != NONE && self.all[id].header == block).then_some(id)
    }

    /// Gives each loop one block that leads into it and nowhere else. The new blocks go last.
    pub fn add_preheaders(&mut self, body: &mut Body, predecessors: &mut Predecessors) -> Vec<usize> {
        let mut preheaders = Vec::with_capacity(self.all.len());
        for &Loop { header, parent, .. } in &self.all {
            let (mut inside, outside): (SmallVec<[usize; 2]>, SmallVec<[usize; 2]>) =
                predecessors[header].iter().copied().partition(|from| *from >= header);
            if let [only] = outside[..]
                && matches!(body.blocks[only].exit, Exit::Jump(_))
            {
                preheaders.push(only);
                continue;
            }
            let new = body.add_block(Vec::new(), Exit::Jump(header), body.blocks[header].origin);
            for &from in &outside {
                body.blocks[from].exit.retarget(|target| if target == header { new } else { target });
            }
            inside.push(new);
            predecessors[header] = inside;
            predecessors.push(outside);
            self.of.push(parent);
            preheaders.push(new);
        }
        preheaders
    }
}
