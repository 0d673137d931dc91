//! Replaces calls by the code of their functions.
//!
//! A call costs about as much as one extern. Code that runs once per event is inlined only where that makes the
//! program smaller; code in a loop or a frame event also where it does not.

use foldhash::HashMap;

use super::body::{Block, Body, Exit, Kind, Op, Origin, Var};
use super::context::Context;
use super::effects::{Operator, Region};
use super::formats::is_format;
use super::graph::{self, Loops, NONE};
use super::types::Ty;
use crate::ir::{FunctionId, FunctionKind, Inlining, InliningId, Passing};

/// Of a function that is called in a loop, and of one that is called in each frame or recursively.
const MAX_HOT_SIZE: usize = 160;
const MAX_WARM_SIZE: usize = 16;
const MAX_WRAPPER_SIZE: usize = 4;
/// A caller grows no further, so that a long chain of calls is not optimised over and over.
const MAX_CALLER_SIZE: usize = 1500;
/// How many inlined calls may lie inside one another.
const MAX_NESTING: u32 = 12;

/// How often a function is likely to run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heat {
    Cold,
    Warm,
    Hot,
}

pub(super) struct Plan {
    /// The functions that can run, each after those that it calls unless they call it too.
    pub order: Vec<usize>,
    heat: Vec<Heat>,
    /// The calls of each that the program has so far.
    calls: Vec<u32>,
    nesting: Vec<u32>,
    /// How many operations inlining and unrolling may still add to the module.
    pub room: usize,
}

/// Whether each block lies in a loop.
fn repeats(body: &Body) -> Vec<bool> {
    match graph::has_loops(body).then(|| Loops::find(&graph::predecessors(body))).flatten() {
        Some(loops) => loops.of.into_iter().map(|id| id != NONE).collect(),
        None => vec![false; body.blocks.len()],
    }
}

impl Plan {
    pub fn new(cx: &Context, bodies: &[Body]) -> Self {
        let functions = &cx.module.functions;
        let sites = |body: &Body| {
            let blocks = body.blocks.iter().zip(repeats(body));
            let sites = blocks
                .flat_map(|(block, repeats)| block.ops.iter().filter_map(Op::function).map(move |it| (it, repeats)));
            sites.collect::<Vec<_>>()
        };
        let sites: Vec<_> = bodies.iter().map(sites).collect();
        let (mut order, mut is_seen, mut path) = (Vec::new(), vec![false; bodies.len()], Vec::new());
        for root in (0..bodies.len()).filter(|at| is_root(cx, *at)) {
            if !std::mem::replace(&mut is_seen[root], true) {
                path.push((root, sites[root].iter()));
            }
            while let Some((function, callees)) = path.last_mut() {
                match callees.find(|(callee, _)| !is_seen[*callee]) {
                    Some(&(next, _)) => {
                        is_seen[next] = true;
                        path.push((next, sites[next].iter()));
                    }
                    None => order.extend(Some(*function).filter(|_| path.pop().is_some())),
                }
            }
        }
        let own_heat = |it: &crate::ir::Function| {
            if it.name.ends_with("Update") || it.is_recursive { Heat::Warm } else { Heat::Cold }
        };
        let (mut heat, mut calls) = (Vec::from_iter(functions.iter().map(own_heat)), vec![0; bodies.len()]);
        for &caller in order.iter().rev() {
            for &(callee, repeats) in &sites[caller] {
                heat[callee] = heat[callee].max(if repeats { Heat::Hot } else { heat[caller] });
                calls[callee] += 1;
            }
        }
        let room = 2 * bodies.iter().map(Body::size).sum::<usize>() + 3000;
        Self { order, heat, calls, nesting: vec![0; bodies.len()], room }
    }

    /// Whether its one call will take its code, so that it need not be optimised by itself first.
    pub fn is_used_once(&self, cx: &Context, function: usize) -> bool {
        self.calls[function] == 1 && !is_root(cx, function) && !cx.module.functions[function].is_recursive
    }

    /// Inlines what is worth it into one function.
    pub fn inline(&mut self, cx: &mut Context, bodies: &mut [Body], caller: usize) {
        if !bodies[caller].ops().any(|op| op.function().is_some()) {
            return;
        }
        let mut body = std::mem::take(&mut bodies[caller]);
        let mut size = body.size();
        for (index, repeats) in repeats(&body).into_iter().enumerate() {
            let heat = if repeats { Heat::Hot } else { self.heat[caller] };
            let mut at = index;
            for op in std::mem::take(&mut body.blocks[index].ops) {
                match op.function().filter(|it| self.accepts(cx, *it, &bodies[*it], heat, &mut size)) {
                    Some(function) => {
                        self.nesting[caller] = self.nesting[caller].max(self.nesting[function] + 1);
                        at = splice(cx, &mut body, at, &op, &bodies[function], FunctionId(function as u32));
                    }
                    None => body.blocks[at].ops.push(op),
                }
            }
        }
        graph::tidy(&mut body);
        bodies[caller] = body;
    }

    fn accepts(&mut self, cx: &Context, function: usize, body: &Body, heat: Heat, caller_size: &mut usize) -> bool {
        let is_out = cx.module.functions[function].is_recursive || self.nesting[function] >= MAX_NESTING;
        if is_out || body.blocks.len() > MAX_CALLER_SIZE {
            return false;
        }
        let size = body.size();
        if self.is_used_once(cx, function) {
            *caller_size += size;
            return *caller_size <= MAX_CALLER_SIZE;
        }
        let calls_engine = cx.summaries[function].regions & (Region::SCENE.bit() | Region::FIELDS.bit()) != 0;
        let searches = graph::has_loops(body) && body.ops().any(|op| cx.operator_of(op) == Operator::GetVariable);
        let limit = match heat {
            // Beside what it does, its call costs next to nothing.
            _ if (calls_engine || searches) && size > MAX_WRAPPER_SIZE => 0,
            Heat::Hot => MAX_HOT_SIZE,
            Heat::Warm => MAX_WARM_SIZE,
            Heat::Cold => 0,
        };
        let has_room = size <= limit.min(self.room) && *caller_size + size <= MAX_CALLER_SIZE;
        if !has_room && (size > MAX_WARM_SIZE || !self.shrinks(cx, function, body)) {
            return false;
        }
        (self.room, *caller_size) = (self.room.saturating_sub(size), *caller_size + size);
        body.ops().filter_map(Op::function).for_each(|inner| self.calls[inner] += 1);
        true
    }

    /// Whether inlining all of its calls leaves fewer instructions.
    fn shrinks(&self, cx: &Context, function: usize, body: &Body) -> bool {
        let is_text_parameter = |local: &Var| {
            matches!(body.parameters[..], [(only, _)] if only == *local)
                && [Ty::STRING, Ty::OBJECT].contains(&cx.ty(body, *local))
        };
        let of_op = |op: &Op| match op.kind {
            Kind::Copy if op.result == body.result => 0,
            // It is likely to merge with the caller's text.
            _ if is_format(cx, op) && op.inputs.iter().all(|it| it.is_constant() || is_text_parameter(it)) => 0,
            Kind::Call(_) => 2 + op.inputs.len() + 3 * usize::from(op.result.is_some()),
            _ => 1 + op.inputs.len() + usize::from(op.result.is_some()),
        };
        let code = body.ops().map(of_op).sum::<usize>() + 2 * (body.blocks.len() - 1);
        // Callers push their arguments, and the function copies them.
        let (parameters, calls) = (body.parameters.len(), self.calls[function] as usize);
        let call = 2 + parameters + 3 * usize::from(body.result.is_some());
        // An entry point stays, but no longer needs a return address.
        let spared = if is_root(cx, function) { 2 } else { code + 1 } + 2 * parameters;
        code * calls <= call * calls + spared
    }
}

/// Whether it runs with no call from another function.
pub(super) fn is_root(cx: &Context, function: usize) -> bool {
    let function = &cx.module.functions[function];
    function.entry.is_some() || function.kind == FunctionKind::Initializer
}

/// Ends block `at` with the callee's code, and gives the block that goes on after it.
fn splice(cx: &mut Context, body: &mut Body, at: usize, call: &Op, callee: &Body, function: FunctionId) -> usize {
    let (first_local, first_block) = (body.locals.len() as u32, body.blocks.len());
    let own = |variable: Var| if variable.is_local() { Var(variable.0 + first_local) } else { variable };
    body.locals.extend(&callee.locals);
    // The names of an entry's parameters and result stay with the entry.
    for passed in callee.passed().filter(|it| callee.is_entry || Some(*it) == callee.result) {
        body.locals[own(passed).0 as usize].source = None;
    }
    let passed = || callee.parameters.iter().zip(&call.inputs);
    let given = passed().filter(|((_, passing), _)| *passing != Passing::Out);
    body.blocks[at].ops.extend(given.map(|((parameter, _), input)| Op::copy(own(*parameter), *input, call.origin)));

    let after = first_block + callee.blocks.len();
    let mut origins = Origins { call: call.origin, function, root: None, inner: HashMap::default() };
    for block in &callee.blocks {
        let mut block = block.clone();
        block.rename(own);
        block.ops.iter_mut().for_each(|op| op.origin = origins.translate(cx, op.origin));
        block.origin = origins.translate(cx, block.origin);
        block.exit.retarget(|target| target + first_block);
        if block.exit == Exit::Return {
            block.exit = Exit::Jump(after);
        }
        body.blocks.push(block);
    }
    let returned = passed().filter(|((_, passing), _)| *passing != Passing::Value).map(|(it, input)| (*input, it.0));
    let ops = returned.chain(call.result.zip(callee.result)).map(|(to, from)| Op::copy(to, own(from), call.origin));
    let Block { exit, origin, .. } = body.blocks[at];
    body.blocks[at].exit = Exit::Jump(first_block);
    body.add_block(ops.collect(), exit, origin)
}

/// Says of a callee's code through which call it is reached. The library's code counts as the call's own.
struct Origins {
    call: Origin,
    function: FunctionId,
    root: Option<InliningId>,
    inner: HashMap<InliningId, InliningId>,
}

impl Origins {
    fn translate(&mut self, cx: &mut Context, origin: Origin) -> Origin {
        let add = |cx: &mut Context, function, call: Origin| {
            cx.inlinings.push(Inlining { function, site: call.site, within: call.inlining });
            InliningId(cx.inlinings.len() as u32 - 1)
        };
        let inlining = match origin.inlining {
            None if cx.module[self.function].kind == FunctionKind::Library => return self.call,
            None => *self.root.get_or_insert_with(|| add(cx, self.function, self.call)),
            Some(id) => self.inner.get(&id).copied().unwrap_or_else(|| {
                let Inlining { function, site, within } = cx.inlinings[id.0 as usize];
                let call = self.translate(cx, Origin { site, inlining: within });
                *self.inner.entry(id).or_insert(add(cx, function, call))
            }),
        };
        Origin { inlining: Some(inlining), ..origin }
    }
}
