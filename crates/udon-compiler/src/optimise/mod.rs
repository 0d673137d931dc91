//! Makes a module cheaper to run. An extern costs fourteen times any other instruction, so most passes remove externs.
//!
//! The result does the same things in the same order, and halts at the same places with the same fields. Every field
//! is stored when the source stores it, since other behaviours read and write fields by name. Each pass has limits
//! that keep its time linear, and past them it leaves the code as it is.

mod arguments;
mod body;
mod cheaper;
mod coalesce;
mod concat;
mod context;
mod effects;
mod emptiness;
mod export;
mod extremes;
mod fold;
mod formats;
mod graph;
mod import;
mod inline;
mod liveness;
mod loops;
mod numbering;
mod scalars;
mod slots;
mod switches;
mod threading;
mod types;

use scenewright_udon_api::Api;

use self::body::{Body, Kind};
use self::context::Context;
use self::effects::Region;
use self::inline::{Plan, is_root};
use crate::ir::Module;

/// How often one body is simplified again because a pass changed its shape.
const MAX_ROUNDS: usize = 5;
/// A function that writes more fields counts as writing them all.
const MAX_LISTED_FIELDS: usize = 16;

/// The functions keep their numbers. One that is no longer called has no blocks.
pub(crate) fn optimise(module: &Module, api: &Api) -> Module {
    let mut cx = Context::new(module, api);
    let mut bodies = import::import(&mut cx);
    bodies.iter_mut().for_each(|body| cheaper::recognise(&mut cx, body));
    let mut plan = Plan::new(&cx, &bodies);
    let mut is_improved = vec![false; bodies.len()];
    for function in plan.order.clone() {
        plan.inline(&mut cx, &mut bodies, function);
        if !plan.is_used_once(&cx, function) {
            improve(&mut cx, &mut bodies[function], &mut plan.room);
            is_improved[function] = true;
        }
        summarise(&mut cx, &bodies[function], function, is_improved[function]);
    }
    let mut pending: Vec<usize> = (0..bodies.len()).filter(|function| is_root(&cx, *function)).collect();
    let mut finished = vec![None; bodies.len()];
    while let Some(function) = pending.pop() {
        if finished[function].is_none() {
            let mut body = std::mem::take(&mut bodies[function]);
            if !is_improved[function] {
                improve(&mut cx, &mut body, &mut plan.room);
            }
            finish(&mut cx, &mut body);
            let tables = switches::make_tables(&mut cx, &mut body);
            pending.extend(body.ops().filter_map(|op| op.function()));
            finished[function] = Some((body, tables));
        }
    }
    let mut optimised = export::export(cx, finished);
    arguments::use_constants(&mut optimised);
    optimised
}

fn improve(cx: &mut Context, body: &mut Body, room: &mut usize) {
    let mut has_scalars = false;
    for round in 1..=MAX_ROUNDS {
        if !numbering::number(cx, body) {
            return;
        }
        graph::tidy(body);
        let mut liveness = liveness::remove_dead(body);
        if has_scalars {
            scalars::narrow_types(cx, body);
        }
        coalesce::coalesce(cx, body, &mut liveness);
        coalesce::redirect_results(cx, body);
        graph::tidy(body);
        if extremes::choose_extremes(cx, body) {
            graph::tidy(body);
            extremes::join_clamps(cx, body);
        }
        if round == MAX_ROUNDS {
            return;
        }
        has_scalars = scalars::replace_arrays(cx, body);
        let has_changed = has_scalars | formats::merge(cx, body) | threading::thread_jumps(cx, body);
        if !has_changed && !loops::reshape(cx, body, room) {
            return;
        }
        graph::tidy(body);
    }
}

/// What would only hinder the other passes, were the body inlined afterwards.
fn finish(cx: &mut Context, body: &mut Body) {
    emptiness::drop_tests(cx, body);
    cheaper::compare_lengths(cx, body);
    concat::join_concatenations(cx, body);
    cheaper::expand_characters(cx, body);
    slots::reuse(cx, body);
}

fn summarise(cx: &mut Context, body: &Body, function: usize, is_improved: bool) {
    if cx.module.functions[function].is_recursive {
        return;
    }
    let (mut regions, mut fields) = (0, Vec::new());
    for op in body.ops() {
        regions |= cx.changes(op);
        op.each_write(|written| fields.extend(written.is_field().then_some(written)));
        if let Kind::Call(callee) = op.kind {
            fields.extend(&cx.summaries[callee.0 as usize].fields);
        }
    }
    fields.sort_unstable();
    fields.dedup();
    if fields.len() > MAX_LISTED_FIELDS || regions & Region::FIELDS.bit() != 0 {
        (regions, fields) = (regions | Region::FIELDS.bit(), Vec::new());
    }
    let summary = &mut cx.summaries[function];
    // Even its parameters can be read by name.
    summary.regions = regions & !Region::FRAME.bit() | Region::VARIABLES.bit();
    summary.fields = fields;
    summary.is_result_exact = is_improved && body.result.is_some_and(|result| body.locals[result.index()].is_exact);
}
