//! Which functions can be entered again while they run.

use crate::ir::{Action, Function, FunctionId, Module, Reentry, Value, VariableId};

/// The cycles of a module's calls. Everything outside the behaviour counts as one more function, which some externs
/// call, and which calls the entry points.
pub(super) struct Cycles {
    /// Of each function, and then of the outside.
    component: Vec<u32>,
    is_called: Vec<bool>,
}

impl Cycles {
    pub fn of(module: &Module) -> Self {
        let mut graph = local_calls(module);
        let mut is_called = vec![false; graph.len()];
        graph.iter().flatten().for_each(|callee| is_called[*callee as usize] = true);
        let (outside, mut entries) = (graph.len() as u32, Vec::new());
        for ((index, function), callees) in (0..).zip(&module.functions).zip(&mut graph) {
            callees.extend(function.operations().any(|it| runs_entries(&it.action)).then_some(outside));
            entries.extend((function.entry.is_some() && !function.is_frame_event).then_some(index));
        }
        graph.push(entries);
        Self { component: components(&graph), is_called }
    }

    /// Whether `function` can start again during one of its own actions.
    pub fn reenters(&self, function: FunctionId, action: &Action) -> bool {
        let target = match action {
            Action::Call { function, .. } => function.0 as usize,
            _ if runs_entries(action) => self.component.len() - 1,
            _ => return false,
        };
        self.component[target] == self.component[function.0 as usize]
    }

    /// Whether a function of the module calls it.
    pub fn is_called(&self, function: FunctionId) -> bool {
        self.is_called[function.0 as usize]
    }
}

/// Sets each function's `is_recursive`.
pub(crate) fn mark_recursion(module: &mut Module) {
    let graph = local_calls(module);
    let component = components(&graph);
    for (index, function) in module.functions.iter_mut().enumerate() {
        function.is_recursive = graph[index].iter().any(|callee| component[*callee as usize] == component[index]);
    }
}

/// Whether it calls itself, or sends the event that it is.
pub(super) fn expects_reentry(module: &Module, function: &Function) -> bool {
    let is_own_name = |input: &VariableId| matches!(&module[*input].value, Value::String(name) if function.entry.as_ref() == Some(name));
    function.is_recursive
        || function.operations().any(|it| runs_entries(&it.action) && it.action.reads().iter().any(is_own_name))
}

fn runs_entries(action: &Action) -> bool {
    matches!(action, Action::Extern(call) if call.reentry == Reentry::Entries)
}

fn local_calls(module: &Module) -> Vec<Vec<u32>> {
    module.functions.iter().map(|function| function.callees().map(|callee| callee.0).collect()).collect()
}

/// Names each node's strongly connected component, by Kosaraju's method. A chain of calls may be of any length, so
/// nothing here recurses.
fn components(graph: &[Vec<u32>]) -> Vec<u32> {
    let (mut finished, mut is_seen) = (Vec::new(), vec![false; graph.len()]);
    let mut path = Vec::new();
    for root in 0..graph.len() {
        if !std::mem::replace(&mut is_seen[root], true) {
            path.push((root, graph[root].iter()));
        }
        while let Some((node, edges)) = path.last_mut() {
            if let Some(next) = edges.map(|next| *next as usize).find(|next| !is_seen[*next]) {
                is_seen[next] = true;
                path.push((next, graph[next].iter()));
            } else {
                finished.push(*node);
                path.pop();
            }
        }
    }
    let mut callers = vec![Vec::new(); graph.len()];
    for (caller, callees) in graph.iter().enumerate() {
        callees.iter().for_each(|callee| callers[*callee as usize].push(caller));
    }
    let (mut component, mut pending) = (vec![u32::MAX; graph.len()], Vec::new());
    for root in finished.into_iter().rev() {
        pending.push(root);
        while let Some(node) = pending.pop() {
            if component[node] == u32::MAX {
                component[node] = root as u32;
                pending.extend(&callers[node]);
            }
        }
    }
    component
}
