//! Lets blocks that go to one place share their last instructions, and the two ways of a branch their first.
//!
//! Udon's stack holds the addresses of slots, and `COPY` reads its source only when it runs. So blocks that end by
//! copying different things to one slot need only push their sources, and the copies still happen in their order. A
//! copy cannot halt, so no halt loses its place in the sources. Sharing runs at most one more jump each time.

use scenewright_udon_asm::Value;

use super::code::{Block, Code, Exit, Step, Target};
use super::heap::{Heap, Slot};

/// That one block leaves on the stack.
const MAX_OPERANDS: usize = 16;

/// What some copies have in common.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Whole,
    Destination,
    Nothing,
}

/// The blocks that jump to one target, or else those that call it.
struct Meeting {
    target: Target,
    sources: Vec<Target>,
    is_call: bool,
    repeats: bool,
}

pub(super) fn share_returns(code: &mut Code) {
    let returns =
        Vec::from_iter(code.order.iter().filter(|it| matches!(code.blocks[it.0].exit, Exit::Return(_))).copied());
    if let [first, _, ..] = returns[..] {
        let shared = code.append(Block { exit: code.blocks[first.0].exit, ..Block::default() });
        returns.into_iter().for_each(|block| code.blocks[block.0].exit = Exit::Jump(shared));
    }
}

/// In a loop, blocks share only where that adds no jump: where all ways to their target end with a copy to one slot.
pub(super) fn share_copies(code: &mut Code, heap: &Heap, repeats: &[bool]) {
    let mut destinations = vec![None; code.blocks.len()];
    for block in code.order.iter().map(|it| &code.blocks[it.0]) {
        let Some(next) = block.exit.next() else { continue };
        let own = last_copy(block, heap).filter(|_| matches!(block.exit, Exit::Jump(_))).map(|copy| copy.1);
        destinations[next.0] = Some(own.filter(|_| destinations[next.0].is_none_or(|others| others == own)));
    }
    let mut edges = Vec::from_iter(code.order.iter().filter_map(|&source| match code.blocks[source.0].exit {
        Exit::Jump(target) if repeats.get(source.0) != Some(&true) || destinations[target.0].flatten().is_some() => {
            Some((target, false, source))
        }
        Exit::Call { function, .. } => Some((function, true, source)),
        _ => None,
    }));
    edges.retain(|edge| last_copy(&code.blocks[edge.2.0], heap).is_some());
    edges.sort_by_key(|&(target, is_call, _)| (target.0, is_call));
    let meetings = edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter(|edges| edges.len() > 1);
    let mut pending = Vec::from_iter(meetings.map(|edges| Meeting {
        target: edges[0].0,
        sources: edges.iter().map(|edge| edge.2).collect(),
        is_call: edges[0].1,
        repeats: edges.iter().any(|edge| repeats.get(edge.2.0) == Some(&true)),
    }));
    while let Some(mut meeting) = pending.pop() {
        // A function keeps one start.
        let is_jump = !meeting.is_call;
        let likenesses = [
            (Likeness::Whole, is_jump),
            (Likeness::Destination, true),
            (Likeness::Nothing, is_jump && !meeting.repeats),
        ];
        for (likeness, _) in likenesses.into_iter().filter(|it| it.1) {
            share(code, heap, &mut meeting, likeness, &mut pending);
        }
    }
}

/// Pushes that both ways of a branch start with are made before it.
pub(super) fn share_pushes(code: &mut Code, heap: &Heap, repeats: &[bool]) {
    let mut ways_in = vec![0; code.blocks.len()];
    code.tables.iter().flat_map(|table| &table.1).for_each(|target| ways_in[target.0] += 1);
    for block in &code.order {
        code.blocks[block.0].exit.targets().for_each(|target| ways_in[target.0] += 1);
    }
    for &block in code.order.iter().rev() {
        let Exit::Branch { then, otherwise, .. } = code.blocks[block.0].exit else { continue };
        // A table's pushes stay beside its jump, where the verifier looks for them.
        let is_own =
            |way: Target| ways_in[way.0] == 1 && way != block && !matches!(code.blocks[way.0].exit, Exit::Table { .. });
        let pairs = code.blocks[then.0].steps.iter().zip(&code.blocks[otherwise.0].steps);
        let count = pairs
            .take(MAX_OPERANDS)
            .take_while(|(a, b)| matches!((a.0, b.0), (Step::Push(a), Step::Push(b)) if a == b && !heap.is_address(a)))
            .count();
        // The test machine runs an extern faster when its pushes are beside it, which tells in a loop's arithmetic.
        let is_arithmetic = |step: &(Step, _)| matches!(step.0, Step::Extern(slot) if matches!(&heap.symbols[slot as usize].value, Value::String(name) if name.starts_with("System")));
        let is_hot = || repeats.get(block.0) != Some(&false) && code.blocks[then.0].steps.iter().any(is_arithmetic);
        if count > 0 && !is_hot() && is_own(then) && is_own(otherwise) {
            code.blocks[then.0].steps.drain(..count);
            let mark = code.blocks[block.0].mark;
            let pushes = Vec::from_iter(code.blocks[otherwise.0].steps.drain(..count).map(|step| (step.0, mark)));
            code.blocks[block.0].steps.extend(pushes);
        }
    }
}

fn last_copy(block: &Block, heap: &Heap) -> Option<(Slot, Slot)> {
    match block.steps.last()?.0 {
        Step::Copy { from, to }
            if block.operands.len() < MAX_OPERANDS && !heap.is_address(from) && !heap.is_address(to) =>
        {
            Some((from, to))
        }
        _ => None,
    }
}

/// Each group of sources whose last copies are so alike gets a block that makes the copy, and takes their place.
fn share(code: &mut Code, heap: &Heap, meeting: &mut Meeting, likeness: Likeness, pending: &mut Vec<Meeting>) {
    let Meeting { target, is_call, repeats, .. } = *meeting;
    let key = |(from, to)| match likeness {
        Likeness::Whole => (from, to),
        Likeness::Destination => (0, to),
        Likeness::Nothing => (0, 0),
    };
    let copies = meeting.sources.drain(..).filter_map(|it| Some((last_copy(&code.blocks[it.0], heap)?, it)));
    let mut copies = Vec::from_iter(copies);
    copies.sort_by_key(|it| key(it.0));
    for group in copies.chunk_by(|a, b| key(a.0) == key(b.0)) {
        let ((from, to), first) = group[0];
        if group.len() == 1 {
            meeting.sources.push(first);
            continue;
        }
        let step = match likeness {
            Likeness::Whole => Step::Copy { from, to },
            Likeness::Destination => Step::Take(to),
            Likeness::Nothing => Step::Move,
        };
        let next = &code.blocks[target.0];
        let mark = next.steps.first().map_or(next.mark, |step| step.1);
        let shared =
            code.append(Block { steps: vec![(step, mark)], exit: Exit::Jump(target), mark, ..Block::default() });
        for &((from, to), source) in group {
            let block = &mut code.blocks[source.0];
            block.steps.pop();
            block.operands.extend((likeness != Likeness::Whole).then_some(from));
            block.operands.extend((likeness == Likeness::Nothing).then_some(to));
            if let Exit::Jump(next) | Exit::Call { function: next, .. } = &mut block.exit {
                *next = shared;
            }
        }
        meeting.sources.push(shared);
        pending.push(Meeting { target: shared, sources: group.iter().map(|it| it.1).collect(), is_call, repeats });
    }
}
