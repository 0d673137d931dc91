//! The code of functions: entering, passing values, the body, and returning.

use foldhash::HashSet;
use scenewright_udon_asm::Value;

use super::calls::{Cycles, expects_reentry};
use super::code::{Code, Step, Target};
use super::frames::Frames;
use super::heap::{ADDRESS, Heap, Slot};
use super::liveness::{is_copied_back, live_across};
use super::named_frames::NamedFrames;
use crate::ir::{
    Action, Block, Exit, Function, FunctionId, FunctionKind, Module, Parameter, Passing, Reentry, VariableId,
};

/// The first event that the runtime sends.
const FIRST_EVENT: &str = "_onEnable";

/// How an argument reaches its function.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Slot,
    /// It waits there until the guard has saved the parameter.
    Stack,
    /// The function never reads it.
    None,
}

/// How a function is called.
struct Linkage {
    start: Target,
    /// Where callers put the arguments, and find those that are copied back. The body may work in other slots.
    parameters: Vec<Slot>,
    /// By parameter.
    routes: Vec<Route>,
    result: Option<Slot>,
    frames: Option<Frames>,
}

struct Emitter<'a, 'm> {
    module: &'m Module,
    cycles: &'a Cycles,
    linkages: &'a [Linkage],
    /// By variable, for each parameter and result: its function, and the slot in which it is passed.
    passed: Vec<Option<(FunctionId, Slot)>>,
    /// The function in hand.
    current: FunctionId,
    heap: Heap<'m>,
    code: Code,
    /// The function that runs the field initialisers, and the slot that says it has yet to.
    initializer: Option<(FunctionId, Slot)>,
}

/// The heap and the code of a module, not yet linked.
pub(super) fn emit_all(module: &Module) -> (Heap<'_>, Code) {
    let (mut heap, mut code, cycles) = (Heap::new(module), Code::new(), Cycles::of(module));
    let ids = || (0..module.functions.len() as u32).map(FunctionId);
    let saved = |id| live_across(module, &module[id], |action| cycles.reenters(id, action));
    let saved: Vec<Vec<VariableId>> = ids().map(saved).collect();
    let may_share = |id: &FunctionId| {
        module.is_optimised && !saved[id.0 as usize].is_empty() && !expects_reentry(module, &module[*id])
    };
    let sizes = ids().filter(may_share).map(|id| saved[id.0 as usize].len());
    let named = NamedFrames::if_smaller(sizes.collect(), &mut heap, &mut code);
    let linkage = |id: FunctionId| {
        linkage(module, id, &saved[id.0 as usize], named.filter(|_| may_share(&id)), &mut heap, code.target())
    };
    let linkages: Vec<Linkage> = ids().map(linkage).collect();
    let initializer = ids().find(|id| module[*id].kind == FunctionKind::Initializer);
    let initializer = initializer.map(|id| (id, heap.add(&["__gintnl_fresh_"], "SystemBoolean", Value::Boolean(true))));
    let mut passed = vec![None; module.variables.len()];
    for (id, linkage) in ids().zip(&linkages) {
        let parameters = module[id].parameters.iter().map(|it| it.variable).zip(linkage.parameters.iter().copied());
        let all = parameters.chain(module[id].result.zip(linkage.result));
        all.for_each(|(variable, slot)| passed[variable.0 as usize] = Some((id, slot)));
    }
    let (cycles, linkages, current) = (&cycles, &linkages[..], FunctionId(0));
    let mut emitter = Emitter { module, cycles, linkages, passed, current, heap, code, initializer };
    ids().for_each(|id| emitter.function(id));
    emitter.first_event();
    if let Some(named) = named {
        named.emit(&mut emitter.heap, &mut emitter.code);
    }
    (emitter.heap, emitter.code)
}

fn linkage(
    module: &Module,
    id: FunctionId,
    saved: &[VariableId],
    named: Option<NamedFrames>,
    heap: &mut Heap,
    start: Target,
) -> Linkage {
    let function = &module[id];
    // A call on another behaviour may be a call of this very function.
    let is_open = function.entry.is_some() && !function.parameters.is_empty();
    let overwritten = live_across(module, function, |action| {
        is_open && matches!(action, Action::Extern(call) if call.reentry == Reentry::Parameters)
    });
    // Its arguments may be its own parameters, in another order.
    let calls_itself = function.callees().any(|callee| callee == id);
    let mut passing_slot = |variable: VariableId| {
        let is_at_risk = [saved, &overwritten].iter().any(|variables| variables.binary_search(&variable).is_ok());
        let needs_own = is_at_risk || calls_itself && Some(variable) != function.result;
        if needs_own { heap.relocate(variable) } else { heap.slot(variable) }
    };
    let parameters = function.parameters.iter().map(|parameter| passing_slot(parameter.variable)).collect();
    let routes = routes(module, function, saved);
    let result = function.result.map(passing_slot);
    let saved: Vec<Slot> = saved.iter().map(|variable| heap.slot(*variable)).collect();
    Linkage { start, parameters, routes, result, frames: (!saved.is_empty()).then(|| Frames::new(heap, saved, named)) }
}

fn routes(module: &Module, function: &Function, saved: &[VariableId]) -> Vec<Route> {
    if !module.is_optimised || function.entry.is_some() || function.parameters.is_empty() {
        return vec![Route::Slot; function.parameters.len()];
    }
    let exits = function.blocks.iter().filter_map(|block| block.exit.reads());
    let read: HashSet<VariableId> =
        function.operations().flat_map(|it| it.action.reads()).copied().chain(exits).collect();
    // Its own variables could be the arguments, and the guard may clear those.
    let can_wait = |variable: VariableId| !function.is_recursive && module[variable].ty != ADDRESS;
    let route = |&Parameter { variable, passing }: &Parameter| match passing {
        Passing::Value if !read.contains(&variable) => Route::None,
        Passing::Value if saved.binary_search(&variable).is_ok() && can_wait(variable) => Route::Stack,
        _ => Route::Slot,
    };
    function.parameters.iter().map(route).collect()
}

impl Emitter<'_, '_> {
    /// Whether it has a return address on the stack. An entry point that nothing here calls needs none.
    fn is_called(&self, id: FunctionId) -> bool {
        self.cycles.is_called(id) || self.module[id].kind == FunctionKind::Initializer
    }

    fn slot(&mut self, variable: VariableId) -> Slot {
        match self.passed[variable.0 as usize] {
            Some((owner, slot)) if owner != self.current => slot,
            _ => self.heap.slot(variable),
        }
    }

    fn function(&mut self, id: FunctionId) {
        let (function, linkage) = (&self.module[id], &self.linkages[id.0 as usize]);
        if function.entry.is_none() && !self.is_called(id) {
            return;
        }
        self.current = id;
        self.enter(id);
        let has_epilogue = linkage.frames.is_some() || function.parameters.iter().any(|it| is_copied_back(it.passing));
        let is_in_place = function.result.map(|result| self.heap.slot_if_any(result)) == linkage.result.map(Some);
        let only_returns = |block: &Block| {
            let gives_nothing =
                matches!(block.exit, Exit::Return(value) if value.is_none() || value == function.result);
            block.operations.is_empty() && gives_nothing && is_in_place
        };
        // The blocks that only return are all one, which comes last. In an event, a jump to it ends the event at once.
        let is_event = !has_epilogue && !self.is_called(id);
        let end = if is_event { Target::END } else { self.code.target() };
        let mut is_skipped: Vec<bool> = function.blocks.iter().map(only_returns).collect();
        is_skipped[0] = false;
        let blocks: Vec<Target> = is_skipped.iter().map(|ends| if *ends { end } else { self.code.target() }).collect();
        let returns = function.blocks.iter().any(|block| matches!(block.exit, Exit::Return(_)));
        let needs_end = has_epilogue && returns || !is_event && is_skipped.contains(&true);
        for block in &function.blocks {
            if let Exit::Table { .. } = block.exit {
                block.exit.successors().for_each(|row| is_skipped[row.0 as usize] = true);
            }
        }
        let mut written = (0..blocks.len()).filter(|index| !is_skipped[*index]).peekable();
        while let Some(index) = written.next() {
            let block = &function.blocks[index];
            self.code.place(blocks[index]);
            for operation in &block.operations {
                self.code.mark(id, operation.site, operation.inlining);
                self.action(&operation.action);
            }
            self.code.mark(id, block.site, block.inlining);
            let following = written.peek().map(|next| blocks[*next]).or(needs_end.then_some(end));
            let next = match block.exit {
                Exit::Jump(next) => blocks[next.0 as usize],
                Exit::Branch { condition, then, otherwise } => {
                    let condition = self.slot(condition);
                    self.code.jump_unless(condition, blocks[otherwise.0 as usize]);
                    blocks[then.0 as usize]
                }
                Exit::Table { index, .. } => {
                    let targets = block.exit.successors().flat_map(|row| function[row].exit.successors());
                    let (index, targets) = (self.slot(index), targets.map(|it| blocks[it.0 as usize]).collect());
                    self.code.jump_by_table(&mut self.heap, index, targets);
                    continue;
                }
                Exit::Return(value) => {
                    if let Some((value, result)) = value.zip(linkage.result) {
                        self.code.copy(self.heap.slot(value), result);
                    }
                    if !has_epilogue && following != Some(end) {
                        self.leave(id);
                        continue;
                    }
                    end
                }
            };
            if following != Some(next) {
                self.code.jump(next);
            }
        }
        if needs_end {
            self.code.place(end);
            self.leave(id);
        }
    }

    fn enter(&mut self, id: FunctionId) {
        let (function, linkage) = (&self.module[id], &self.linkages[id.0 as usize]);
        self.code.mark(id, function.site, None);
        if let Some(entry) = &function.entry {
            self.code.export(entry);
            if self.is_called(id) {
                self.code.add(Step::Push(self.heap.constant(Value::UInt32(u32::MAX))));
            }
        }
        self.code.place(linkage.start);
        match self.initializer {
            Some((initializer, is_fresh)) if initializer == id => {
                self.code.copy(self.heap.constant(Value::Boolean(false)), is_fresh)
            }
            _ if function.entry.is_some() => self.initialize(),
            _ => {}
        }
        if let Some(frames) = &linkage.frames {
            frames.enter(&mut self.heap, &mut self.code);
        }
        let passed = || function.parameters.iter().zip(&linkage.parameters).zip(&linkage.routes);
        for ((parameter, _), _) in passed().filter(|it| *it.1 == Route::Stack) {
            self.code.add(Step::Take(self.heap.slot(parameter.variable)));
        }
        for ((parameter, slot), _) in passed().filter(|it| *it.1 == Route::Slot && it.0.0.passing != Passing::Out) {
            self.code.copy(*slot, self.heap.slot(parameter.variable));
        }
    }

    fn leave(&mut self, id: FunctionId) {
        let (function, linkage) = (&self.module[id], &self.linkages[id.0 as usize]);
        for (parameter, slot) in function.parameters.iter().zip(&linkage.parameters) {
            if is_copied_back(parameter.passing) {
                self.code.copy(self.heap.slot(parameter.variable), *slot);
            }
        }
        if let Some(frames) = &linkage.frames {
            let is_called = self.is_called(id);
            frames.leave(&mut self.heap, &mut self.code, is_called);
        }
        if !self.is_called(id) {
            return self.code.jump(Target::END);
        }
        self.code.go_back(&mut self.heap);
    }

    fn action(&mut self, action: &Action) {
        match action {
            Action::Copy { to, from } => {
                let (from, to) = (self.slot(*from), self.slot(*to));
                self.code.copy(from, to);
            }
            Action::Extern(call) => {
                for variable in call.inputs.iter().chain(&call.result) {
                    let slot = self.slot(*variable);
                    self.code.add(Step::Push(slot));
                }
                self.code.add(Step::Extern(self.heap.extern_slot(call.signature)));
            }
            Action::Call { function, arguments, result } => {
                let (callee, linkage) = (&self.module[*function], &self.linkages[function.0 as usize]);
                let passed = || callee.parameters.iter().zip(arguments.iter().zip(&linkage.parameters));
                let mut waiting = Vec::new();
                for ((parameter, (argument, slot)), route) in passed().zip(&linkage.routes) {
                    if parameter.passing == Passing::Out || *route == Route::None {
                        continue;
                    }
                    let mut argument = self.slot(*argument);
                    if *route == Route::Slot || self.heap.is_address(argument) {
                        self.code.copy(std::mem::replace(&mut argument, *slot), *slot);
                    }
                    waiting.extend((*route == Route::Stack).then_some(argument));
                }
                waiting.reverse();
                self.code.call_with(&mut self.heap, linkage.start, waiting);
                for (_, (argument, slot)) in passed().filter(|(it, _)| is_copied_back(it.passing)) {
                    self.code.copy(*slot, self.heap.slot(*argument));
                }
                if let Some((slot, result)) = linkage.result.zip(*result) {
                    let result = self.slot(result);
                    self.code.copy(slot, result);
                }
            }
        }
    }

    /// Any entry may be the first, because another behaviour can call this one before it is enabled.
    fn initialize(&mut self) {
        let Some((initializer, is_fresh)) = self.initializer else { return };
        let done = self.code.target();
        self.code.jump_unless(is_fresh, done);
        self.code.call(&mut self.heap, self.linkages[initializer.0 as usize].start);
        self.code.place(done);
    }

    /// Other behaviours read fields with no event, so the initialisers run as early as the runtime allows.
    fn first_event(&mut self) {
        let Some((initializer, _)) = self.initializer else { return };
        if !self.code.exports(FIRST_EVENT) {
            self.code.mark(initializer, self.module[initializer].site, None);
            self.code.export(FIRST_EVENT);
            self.initialize();
            self.code.jump(Target::END);
        }
    }
}
