//! Carries states along a module's branches and calls.

use scenewright_udon_compiler::Severity;
use scenewright_udon_compiler::ir::{Exit, ExternId, FunctionId, Module, Passing, Variable, VariableId, VariableKind};

use super::Subject;
use super::effects::Effect;
use super::fields::{is_reference, starting_values};
use super::state::{Cause, Doubt, Source, State, Trouble, Value};
use super::step::Step;
use super::wording::Hazard;

/// Over a function's blocks. A value goes one turn further round the loops with each.
const MAX_PASSES: usize = 8;

/// What a function means to its callers.
#[derive(Clone, Default)]
pub(super) struct Summary {
    /// What it can return.
    pub result: Option<(Trouble, Severity)>,
    /// The parameters that it uses with no test, each with the extern that would halt.
    pub dereferenced: Vec<(usize, ExternId)>,
    /// The reference fields that it tests or assigns, and which its callers are taken to have seen to.
    pub tended: Vec<VariableId>,
}

/// What one pass over a function found.
#[derive(Default)]
pub(super) struct Findings {
    pub summary: Summary,
    pub hazards: Vec<Hazard>,
    /// The lookups that it leaves in fields, untested.
    pub stored: Vec<(VariableId, Doubt)>,
    /// What is trusted at each call.
    pub calls: Vec<(FunctionId, Vec<Source>)>,
}

pub(super) struct Analysis<'a> {
    pub subject: Subject<'a>,
    pub effects: Vec<Effect>,
    pub summaries: Vec<Summary>,
    /// The rest are for each variable.
    pub is_reference_field: Vec<bool>,
    pub starting_values: Vec<Value>,
    pub writes: Vec<u32>,
    /// The last block in which it matters, and the last operation there.
    last_reads: Vec<(usize, usize)>,
}

pub(super) fn hazards(subject: Subject) -> Vec<Hazard> {
    let module = subject.module;
    let (mut analysis, order) = (Analysis::new(subject), callees_first(module));
    let mut stored = Vec::new();
    for &id in &order {
        let findings = analysis.run(id, Vec::new());
        analysis.summaries[id.0 as usize] = findings.summary;
        stored.extend(findings.stored);
    }
    for (field, doubt) in stored {
        analysis.starting_values[field.0 as usize].doubt.get_or_insert(Doubt { cause: Cause::Stored(field), ..doubt });
    }
    // A private method starts with what all of its callers have tested.
    let mut trusted: Vec<Option<Vec<Source>>> =
        module.functions.iter().map(|it| it.entry.as_ref().map(|_| Vec::new())).collect();
    let mut hazards = Vec::new();
    for &id in order.iter().rev() {
        let findings = analysis.run(id, trusted[id.0 as usize].clone().unwrap_or_default());
        for (callee, sources) in findings.calls {
            trusted[callee.0 as usize].get_or_insert_with(|| sources.clone()).retain(|it| sources.contains(it));
        }
        hazards.extend(findings.hazards);
    }
    hazards
}

/// Every function, after those that it calls but for recursion.
fn callees_first(module: &Module) -> Vec<FunctionId> {
    let mut pending: Vec<_> = (0..module.functions.len() as u32).rev().map(|id| (FunctionId(id), false)).collect();
    let (mut order, mut is_seen) = (Vec::new(), vec![false; pending.len()]);
    while let Some((id, is_ready)) = pending.pop() {
        if is_ready {
            order.push(id);
        } else if !std::mem::replace(&mut is_seen[id.0 as usize], true) {
            pending.push((id, true));
            pending.extend(module[id].callees().map(|callee| (callee, false)));
        }
    }
    order
}

impl<'a> Analysis<'a> {
    fn new(subject: Subject<'a>) -> Self {
        let module = subject.module;
        let mut writes = vec![0; module.variables.len()];
        let lifetime = |kind: VariableKind| if kind.is_in_frame() { (0, 0) } else { (usize::MAX, 0) };
        let mut last_reads: Vec<_> = module.variables.iter().map(|variable| lifetime(variable.kind)).collect();
        for function in &module.functions {
            // Backwards, so that the end of the loops around each block is known.
            let (mut loop_start, mut loop_end) = (usize::MAX, 0);
            for (index, block) in function.blocks.iter().enumerate().rev() {
                for start in block.exit.successors().map(|it| it.0 as usize).filter(|start| *start <= index) {
                    loop_end = if loop_start <= index { loop_end } else { index };
                    loop_start = loop_start.min(start);
                }
                let actions = block.operations.iter().map(|operation| &operation.action);
                actions.clone().flat_map(|action| action.writes(module)).for_each(|it| writes[it.0 as usize] += 1);
                let reads = actions.enumerate().flat_map(|(at, action)| action.reads().iter().map(move |it| (at, *it)));
                for (at, variable) in reads.chain(block.exit.reads().map(|it| (block.operations.len(), it))) {
                    let is_looped = loop_start <= index && module[variable].kind != VariableKind::Temporary;
                    let last = &mut last_reads[variable.0 as usize];
                    *last = (*last).max(if is_looped { (loop_end, usize::MAX) } else { (index, at) });
                }
            }
        }
        let is_reference_field = |it: &Variable| it.kind == VariableKind::Field && is_reference(subject.api, &it.ty);
        Self {
            subject,
            effects: module.externs.iter().map(|signature| Effect::of(signature)).collect(),
            summaries: vec![Summary::default(); module.functions.len()],
            is_reference_field: module.variables.iter().map(is_reference_field).collect(),
            starting_values: starting_values(subject, &writes),
            writes,
            last_reads,
        }
    }

    fn run(&self, id: FunctionId, trusted: Vec<Source>) -> Findings {
        let Subject { module, api, .. } = self.subject;
        let mut first = State { trusted, ..State::default() };
        for (index, parameter) in module[id].parameters.iter().enumerate() {
            if parameter.passing != Passing::Out && is_reference(api, &module[parameter.variable].ty) {
                let (cause, site) = (Cause::Parameter(index), module[id].site);
                let doubt = Some(Doubt { value: Trouble::Null, cause, site, severity: Severity::Warning });
                first.assign(parameter.variable, Value { doubt, ..Value::default() });
            }
        }
        let mut states: Vec<Option<State>> = vec![None; module[id].blocks.len()];
        states[0] = Some(first);
        let mut is_stale = vec![true; states.len()];
        for block in (0..MAX_PASSES).flat_map(|_| 0..module[id].blocks.len()) {
            let Some(start) = states[block].as_ref().filter(|_| std::mem::take(&mut is_stale[block])) else { continue };
            for (next, mut state) in self.block(id, block, start.clone(), &mut Findings::default()) {
                self.drop_dead(&mut state, (next, 0));
                match &mut states[next] {
                    Some(known) => is_stale[next] |= known.join(&state),
                    unreached => *unreached = Some(state),
                }
            }
        }
        let mut findings = Findings::default();
        for (block, state) in states.into_iter().enumerate().filter_map(|(block, state)| Some((block, state?))) {
            self.block(id, block, state, &mut findings);
        }
        findings
    }

    /// The state in which each successor is reached.
    fn block(&self, function: FunctionId, index: usize, state: State, findings: &mut Findings) -> Vec<(usize, State)> {
        let block = &self.subject.module[function].blocks[index];
        let mut step = Step { analysis: self, function, site: block.site, state, findings };
        for (at, operation) in block.operations.iter().enumerate() {
            step.site = operation.site;
            step.act(&operation.action);
            self.drop_dead(&mut step.state, (index, at + 1));
        }
        step.site = block.site;
        match block.exit {
            Exit::Jump(next) => vec![(next.0 as usize, step.state)],
            Exit::Table { .. } => block.exit.successors().map(|next| (next.0 as usize, step.state.clone())).collect(),
            Exit::Branch { condition, then, otherwise } => {
                let comparison = step.state.comparison(condition);
                let mut ways = [(then, true, step.state.clone()), (otherwise, false, step.state)];
                for (comparison, (_, outcome, state)) in comparison.iter().cycle().zip(&mut ways) {
                    state.assume(*comparison, *outcome);
                }
                ways.into_iter().map(|(next, _, state)| (next.0 as usize, state)).collect()
            }
            Exit::Return(value) => {
                step.leave(value);
                Vec::new()
            }
        }
    }

    fn drop_dead(&self, state: &mut State, now: (usize, usize)) {
        state.values.retain(|(variable, _)| self.last_reads[variable.0 as usize] >= now);
        state.comparisons.retain(|(variable, _)| self.last_reads[variable.0 as usize] >= now);
    }
}
