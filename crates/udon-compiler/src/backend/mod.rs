//! From the intermediate form to an Udon program, in UdonSharp's layout.
//!
//! The back end translates a [`Module`] as it is given and keeps nothing from the binder, so a pass that improves the
//! module can go before it. What it adds is what Udon lacks: calls, and variables that belong to one call.

mod calls;
mod code;
mod frames;
mod function;
mod heap;
mod layout;
mod link;
mod liveness;
mod named_frames;
mod tails;

use scenewright_udon_api::Api;
use scenewright_udon_asm::{HEAP_LIMIT, Program, Test, verify};

pub(crate) use calls::mark_recursion;

use crate::diagnostic::{Locator, Problem};
use crate::ir::{Module, Site};
use crate::rules;

/// The verified program of the behaviour that is declared at `class`.
pub(crate) fn assemble(
    module: &Module,
    class: Site,
    api: &Api,
    locator: &Locator,
    source_map: bool,
) -> Result<Program, Problem> {
    let (heap, code) = emit(module, source_map);
    let program = Program {
        name: module.name.clone(),
        source_map: source_map.then(|| code.source_map(module, locator)),
        heap: heap.symbols,
        code: code.instructions,
        labels: code.entries,
        update_order: module.update_order,
        sync_mode: module.sync_mode,
        network_calls: module.network_calls.clone(),
        tests: tests(module, locator),
    };
    if program.heap.len() > HEAP_LIMIT {
        let message = format!("`{}` needs {} heap slots, and Udon has {HEAP_LIMIT}", module.name, program.heap.len());
        return Err(Problem::new(&rules::TOO_LARGE, class, message));
    }
    let Some(fault) = verify(&program, api).into_iter().next() else { return Ok(program) };
    // Sites are kept only on request, so the program is made again to find this one.
    let site = fault.address.and_then(|address| emit(module, true).1.site(address));
    let message = format!("The program that was made for `{}` is not sound: {}", module.name, fault.message);
    Err(Problem::new(&rules::INTERNAL, site.unwrap_or(class), message).witness(fault.to_string()))
}

fn emit(module: &Module, keeps_sites: bool) -> (heap::Heap<'_>, link::Linked) {
    let (mut heap, mut code) = function::emit_all(module);
    if module.is_optimised {
        let repeats = layout::repeats(&code);
        tails::share_returns(&mut code);
        layout::skip_jumps(&mut code);
        tails::share_copies(&mut code, &heap, &repeats);
        layout::skip_jumps(&mut code);
        tails::share_pushes(&mut code, &heap, &repeats);
        layout::arrange(&mut code);
    }
    let linked = link::link(&code, &mut heap, keeps_sites);
    (heap, linked)
}

fn tests(module: &Module, locator: &Locator) -> Vec<Test> {
    let tests = module.functions.iter().filter_map(|function| {
        let (limits, entry) = (function.test?, function.entry.clone()?);
        let location = locator.locate(function.site);
        Some(Test {
            name: function.name.clone(),
            entry,
            file: location.file,
            line: location.start_line,
            column: location.start_col,
            max_steps: limits.max_steps,
            cost_limit: limits.cost,
        })
    });
    tests.collect()
}
