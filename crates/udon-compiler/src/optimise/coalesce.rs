//! Removes copies, by giving both sides one variable or by writing a result where it is wanted.

use super::body::{Body, Exit, Kind, Op, Var};
use super::context::Context;
use super::graph::{NONE, predecessors};
use super::liveness::{Bits, Liveness};

/// The most locals of one body that are tried, so that the work stays linear.
pub(super) const MAX_CANDIDATES: usize = 768;

/// Joins locals that are copied to each other and never hold two values that are both needed.
pub(super) fn coalesce(cx: &Context, body: &mut Body, liveness: &mut Liveness) {
    let (mut numbers, mut candidates, mut copies) = (vec![NONE; body.locals.len()], Vec::new(), Vec::new());
    let mut is_passed = vec![false; body.locals.len()];
    body.passed().for_each(|local| is_passed[local.0 as usize] = true);
    // Other behaviours know an entry's parameters and result by name, so those hold nothing else.
    let is_free =
        |local: Var| local.is_local() && liveness.is_known(local) && !(body.is_entry && is_passed[local.0 as usize]);
    for op in body.ops().filter(|op| matches!(op.kind, Kind::Copy)) {
        let pair = [op.result.unwrap_or(op.inputs[0]), op.inputs[0]];
        if pair.into_iter().all(is_free)
            && cx.ty(body, pair[0]) == cx.ty(body, pair[1])
            && candidates.len() < MAX_CANDIDATES
        {
            copies.push(pair.map(|local| {
                if numbers[local.0 as usize] == NONE {
                    numbers[local.0 as usize] = candidates.len();
                    candidates.push(local);
                }
                numbers[local.0 as usize]
            }));
        }
    }
    if copies.is_empty() {
        return;
    }
    let mut clashes = clashes(body, liveness, &numbers, candidates.len());
    let mut leaders: Vec<usize> = (0..candidates.len()).collect();
    let leader = |leaders: &[usize], mut at: usize| {
        while leaders[at] != at {
            at = leaders[at];
        }
        at
    };
    let rank =
        |at: usize| (is_passed[candidates[at].0 as usize], body.locals[candidates[at].0 as usize].source.is_some());
    // Later copies are more often those of loops.
    for pair in copies.into_iter().rev() {
        let [a, b] = pair.map(|at| leader(&leaders, at));
        if a == b || clashes[a].has(b) || rank(a).0 && rank(b).0 {
            continue;
        }
        let (kept, joined) = if rank(a) >= rank(b) { (a, b) } else { (b, a) };
        leaders[joined] = kept;
        let others = std::mem::replace(&mut clashes[joined], Bits::new(0));
        others.each(|other| {
            if leaders[other] == other {
                clashes[other].set(kept, true);
            }
        });
        clashes[kept].add_all(&others);
    }
    let names: Vec<Var> = (0..candidates.len()).map(|at| candidates[leader(&leaders, at)]).collect();
    for (local, name) in candidates.iter().zip(&names) {
        body.locals[name.0 as usize].is_exact &= body.locals[local.0 as usize].is_exact;
    }
    for block in &mut body.blocks {
        block.rename(
            |it| if it.is_local() && numbers[it.0 as usize] != NONE { names[numbers[it.0 as usize]] } else { it },
        );
        block.ops.retain(|op| !matches!(op.kind, Kind::Copy) || op.result != Some(op.inputs[0]));
    }
}

/// For each candidate, those that are live where it is written, or written where it is live.
pub(super) fn clashes(body: &Body, liveness: &mut Liveness, numbers: &[usize], count: usize) -> Vec<Bits> {
    let (mut clashes, mut live) = (vec![Bits::new(count); count], Bits::new(count));
    let number = |variable: Var| if variable.is_local() { numbers[variable.0 as usize] } else { NONE };
    let set = |live: &mut Bits, variable: Var, is_live| {
        if number(variable) != NONE {
            live.set(number(variable), is_live);
        }
    };
    let mut write = |live: &Bits, written: Var, same: usize| {
        let written = number(written);
        if written != NONE {
            live.each(|other| {
                if other != same && other != written {
                    clashes[written].set(other, true);
                    clashes[other].set(written, true);
                }
            });
        }
    };
    for (index, block) in body.blocks.iter().enumerate().rev() {
        live.clear();
        liveness.each_after(body, index, |local| set(&mut live, local, true));
        block.exit.condition().into_iter().for_each(|condition| set(&mut live, condition, true));
        for op in block.ops.iter().rev() {
            if op.modifies != 0 {
                // It may write one slot before it has read or written another.
                op.inputs.iter().chain(&op.result).for_each(|variable| set(&mut live, *variable, true));
            }
            let same = if matches!(op.kind, Kind::Copy) { number(op.inputs[0]) } else { NONE };
            op.each_write(|written| write(&live, written, same));
            if let Some(result) = op.result {
                set(&mut live, result, false);
            }
            for input in op.inputs.as_slice() {
                set(&mut live, *input, true);
            }
        }
    }
    body.parameters.iter().for_each(|(parameter, _)| write(&live, *parameter, NONE));
    clashes
}

/// Where a local is only there to be copied at once, its writers write the copy's target. This serves fields too.
pub(super) fn redirect_results(cx: &mut Context, body: &mut Body) {
    let reads = body.mentions().reads;
    let passes_on = |op: &Op| {
        let from = *op.inputs.first().filter(|_| matches!(op.kind, Kind::Copy))?;
        (from.is_local() && reads[from.0 as usize] == 1).then_some((from, op.result?))
    };
    let mut can_redirect = |body: &Body, writer: &Op, from: Var, to: Var| {
        let (given, wanted) = (cx.result_ty(body, writer), cx.ty(body, to));
        writer.result == Some(from) && writer.modifies == 0 && cx.types.are_related(given, wanted)
    };
    let mut joins = Vec::new();
    for index in 0..body.blocks.len() {
        if !body.blocks[index].ops.iter().any(|op| passes_on(op).is_some()) {
            continue;
        }
        let ops = std::mem::take(&mut body.blocks[index].ops);
        let mut kept: Vec<Op> = Vec::with_capacity(ops.len());
        for op in ops {
            match (passes_on(&op), kept.last_mut()) {
                (Some((from, to)), Some(writer)) if can_redirect(body, writer, from, to) => writer.result = Some(to),
                _ => kept.push(op),
            }
        }
        joins.extend(kept.first().and_then(passes_on).filter(|_| index > 0).map(|_| index));
        body.blocks[index].ops = kept;
    }
    let predecessors = if joins.is_empty() { Vec::new() } else { predecessors(body) };
    for index in joins {
        let Some((from, to)) = body.blocks[index].ops.first().and_then(passes_on) else { continue };
        let ends_with_it = |earlier: &usize| {
            let block = &body.blocks[*earlier];
            *earlier != index
                && matches!(block.exit, Exit::Jump(_))
                && block.ops.last().is_some_and(|it| can_redirect(body, it, from, to))
        };
        if predecessors[index].iter().all(ends_with_it) {
            for earlier in &predecessors[index] {
                body.blocks[*earlier].ops.last_mut().into_iter().for_each(|writer| writer.result = Some(to));
            }
            body.blocks[index].ops.remove(0);
        }
    }
}
