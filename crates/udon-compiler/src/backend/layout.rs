//! Orders blocks so that few need a jump.

use super::code::{Code, Exit, Step, Target};

/// Empty blocks can form a loop.
const MAX_HOPS: usize = 16;

/// By block: whether a jump backwards passes over it.
pub(super) fn repeats(code: &Code) -> Vec<bool> {
    let mut positions = vec![usize::MAX; code.blocks.len()];
    code.order.iter().enumerate().for_each(|(position, block)| positions[block.0] = position);
    let (mut repeats, mut earliest) = (vec![false; code.blocks.len()], usize::MAX);
    for (position, block) in code.order.iter().enumerate().rev() {
        if let Exit::Jump(target) | Exit::Branch { otherwise: target, .. } = code.blocks[block.0].exit
            && positions[target.0] <= position
        {
            earliest = earliest.min(positions[target.0]);
        }
        repeats[block.0] = earliest <= position;
    }
    repeats
}

/// Drops the blocks that only jump, and those that nothing reaches.
pub(super) fn skip_jumps(code: &mut Code) {
    let hop = |target: Target| match &code.blocks[target.0] {
        block if !block.steps.is_empty() || !block.operands.is_empty() => target,
        block => {
            if let Exit::Jump(next) = block.exit {
                next
            } else {
                target
            }
        }
    };
    let end = |mut target: Target| {
        for _ in 0..MAX_HOPS {
            let next = hop(target);
            if std::mem::replace(&mut target, next) == next {
                break;
            }
        }
        target
    };
    let ends = Vec::from_iter((0..code.blocks.len()).map(Target).map(end));
    let mut pending = Vec::from_iter(code.order.iter().filter(|it| code.blocks[it.0].entry.is_some()).copied());
    let mut is_reached = vec![false; code.blocks.len()];
    while let Some(block) = pending.pop() {
        if std::mem::replace(&mut is_reached[block.0], true) {
            continue;
        }
        let exit = &mut code.blocks[block.0].exit;
        let rows = if let Exit::Table { table, .. } = *exit { &mut code.tables[table].1[..] } else { &mut [] };
        for target in exit.targets().chain(rows) {
            *target = ends[target.0];
            pending.push(*target);
        }
    }
    code.order.retain(|block| is_reached[block.0]);
}

/// A block that follows the one before it still does. Any other comes after the last that would jump to it.
pub(super) fn arrange(code: &mut Code) {
    let count = code.blocks.len();
    let (mut following, mut is_first) = (vec![None; count], vec![true; count]);
    // For the first and the last block of each run: the other one.
    let mut far_end = Vec::from_iter(0..count);
    let next = |block: Target| code.blocks[block.0].exit.next().filter(|next| *next != Target::END);
    let neighbours = code.order.windows(2).filter(|pair| next(pair[0]) == Some(pair[1])).map(|pair| pair[0]);
    for block in neighbours.chain(code.order.iter().rev().copied()) {
        if let Some(next) = next(block).filter(|next| is_first[next.0] && far_end[block.0] != next.0) {
            let (first, last) = (far_end[block.0], far_end[next.0]);
            (following[block.0], is_first[next.0], far_end[first], far_end[last]) = (Some(next), false, last, first);
        }
    }
    let mut positions = vec![0; count];
    code.order.iter().enumerate().for_each(|(position, block)| positions[block.0] = position);
    let run = |first: &Target| std::iter::successors(Some(*first), |block| following[block.0]);
    let mut firsts = Vec::from_iter(code.order.iter().copied().filter(|block| is_first[block.0]));
    firsts.sort_by_cached_key(|first| run(first).map(|block| positions[block.0]).min());
    // An event also ends by running off the code, so one that ends with a jump goes last.
    let can_run_off = |first: &Target| {
        run(first).last().map(|last| &code.blocks[last.0]).is_some_and(|last| match last.exit {
            Exit::Jump(Target::END) => !last.steps.is_empty(),
            exit => matches!(exit, Exit::Branch { then: Target::END, .. }),
        })
    };
    // At the end of a shared copy, that makes up for the jump to it.
    let sharing = |first: &Target| {
        run(first)
            .last()
            .map(|last| &code.blocks[last.0])
            .map(|last| (last.mark.is_none(), matches!(last.steps[..], [(Step::Move, _)])))
    };
    let last = (0..firsts.len()).filter(|at| can_run_off(&firsts[*at])).max_by_key(|at| sharing(&firsts[*at]));
    let last = last.map(|at| firsts.remove(at));
    code.order = firsts.iter().chain(&last).flat_map(run).collect();
    code.runs_off = last.is_some();
}
