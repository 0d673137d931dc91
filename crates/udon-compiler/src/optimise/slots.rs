//! Lets locals share heap slots.
//!
//! A temporary that lives inside one block, while no other function can run, may use a slot that every function uses.
//! A slot keeps one type, since the heap makes a new box whenever a slot's type changes.

use foldhash::HashMap;

use super::body::{Body, Local, Var};
use super::coalesce::{MAX_CANDIDATES, clashes};
use super::context::Context;
use super::effects::{Effect, Operator};
use super::graph::NONE;
use super::liveness::remove_dead;
use super::types::Ty;

/// Of one type. It bounds the search for a free one.
const MAX_SHARED: usize = 64;

#[derive(Clone, Copy)]
struct Life {
    block: usize,
    /// Positions in the block.
    first: usize,
    last: usize,
    is_brief: bool,
}

/// Joins the longer-lived locals of one body that are never needed together, unless they have different names. A
/// function that is entered again then has fewer to save.
pub(super) fn reuse(cx: &Context, body: &mut Body) {
    let (brief, mut writes) = (share(cx, body), body.mentions().writes);
    body.passed().for_each(|passed| writes[passed.index()] = 0);
    let lasting = (0..body.locals.len()).filter(|at| writes[*at] > 0 && brief[*at].is_none());
    let mut candidates: Vec<Var> = lasting.take(MAX_CANDIDATES).map(|at| Var(at as u32)).collect();
    candidates.sort_by_key(|local| body.locals[local.index()].ty.0);
    if candidates.windows(2).all(|pair| cx.ty(body, pair[0]) != cx.ty(body, pair[1])) {
        return;
    }
    let mut liveness = remove_dead(body);
    candidates.retain(|local| liveness.is_known(*local));
    let mut numbers = vec![NONE; body.locals.len()];
    candidates.iter().enumerate().for_each(|(number, local)| numbers[local.index()] = number);
    let mut clashes = clashes(body, &mut liveness, &numbers, candidates.len());
    let (mut names, mut leaders) = (candidates.clone(), Vec::<usize>::new());
    for (number, local) in candidates.iter().enumerate() {
        let own = body.locals[local.index()];
        let name = |local: Local| local.source.map(|source| &cx.module[source].name);
        let of_type = leaders.iter().rev().map(|it| (*it, body.locals[candidates[*it].index()]));
        let mut of_type = of_type.take_while(|(_, other)| other.ty == own.ty).take(MAX_SHARED);
        let fits = |other: Local| own.source.is_none() || other.source.is_none() || name(own) == name(other);
        match of_type.find(|(leader, other)| !clashes[*leader].has(number) && fits(*other)) {
            Some((leader, other)) => {
                let more = clashes[number].clone();
                clashes[leader].add_all(&more);
                names[number] = candidates[leader];
                let (source, is_exact) = (other.source.or(own.source), other.is_exact && own.is_exact);
                body.locals[candidates[leader].index()] = Local { source, is_exact, ..own };
            }
            None => leaders.push(number),
        }
    }
    for block in &mut body.blocks {
        block.rename(|it| numbers.get(it.0 as usize).and_then(|number| names.get(*number)).copied().unwrap_or(it));
    }
}

/// For each local that can share with other functions: its number among the shared slots of its type.
pub(super) fn share(cx: &Context, body: &Body) -> Vec<Option<u32>> {
    let unseen = |local: &Local| Life { block: NONE, first: 0, last: 0, is_brief: local.source.is_none() };
    let mut lives: Vec<Life> = body.locals.iter().map(unseen).collect();
    body.passed().for_each(|passed| lives[passed.index()].is_brief = false);
    let mut order = Vec::new();
    for (index, block) in body.blocks.iter().enumerate() {
        // The position of the last operation during which other code may have run.
        let mut pause = 0;
        let mut mention = |variable: Var, at: usize, is_write: bool, pause: usize| {
            let Some(life) = lives.get_mut(variable.0 as usize) else { return };
            if life.block == NONE {
                (life.block, life.first, life.is_brief) = (index, at, life.is_brief && is_write);
                order.push(variable);
            }
            (life.last, life.is_brief) = (at, life.is_brief && life.block == index && pause <= life.first);
        };
        for (at, op) in (1..).zip(&block.ops) {
            let callee = op.callee().map(|id| cx.callee(id));
            let pauses = callee.map_or(op.function().is_some(), |it| matches!(it.effect, Effect::Changes(_)))
                && cx.operator_of(op) != Operator::Set;
            // One that writes its inputs may do so at any time.
            let earlier = if op.modifies != 0 { NONE } else { pause };
            for input in op.inputs.as_slice() {
                mention(*input, at, false, earlier);
            }
            pause = if pauses { at } else { pause };
            if let Some(result) = op.result {
                mention(result, at, true, pause);
            }
        }
        if let Some(condition) = block.exit.condition() {
            mention(condition, block.ops.len() + 1, false, pause);
        }
    }
    // For each type, the end of each slot's last use.
    let (mut ends, mut slots) = (HashMap::<Ty, Vec<(usize, usize)>>::default(), vec![None; lives.len()]);
    for local in order.into_iter().filter(|local| lives[local.index()].is_brief) {
        let (life, ends) = (lives[local.index()], ends.entry(body.locals[local.index()].ty).or_default());
        let free = ends.iter().position(|end| *end <= (life.block, life.first));
        if free.is_none() && ends.len() == MAX_SHARED {
            continue;
        }
        let slot = free.unwrap_or(ends.len());
        ends.resize(ends.len().max(slot + 1), (0, 0));
        (ends[slot], slots[local.index()]) = ((life.block, life.last), Some(slot as u32));
    }
    slots
}
