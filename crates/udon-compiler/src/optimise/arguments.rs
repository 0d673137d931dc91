//! A parameter that is given the same constant by every call, and is never written, becomes that constant.

use foldhash::{HashMap, HashSet};

use crate::ir::{Action, Exit, Module, Passing, Value, VariableId, VariableKind};

pub(super) fn use_constants(module: &mut Module) {
    let (mut given, mut written) = (HashMap::<VariableId, Option<VariableId>>::default(), HashSet::default());
    for action in module.functions.iter().flat_map(|it| it.operations()).map(|it| &it.action) {
        written.extend(action.writes(module).filter(|it| module[*it].kind == VariableKind::Parameter));
        let Action::Call { function, arguments, .. } = action else { continue };
        for (parameter, &argument) in module[*function].parameters.iter().zip(arguments) {
            let (wanted, found) = (&module[parameter.variable], &module[argument]);
            let fits = found.ty == wanted.ty || found.ty == "SystemObject" && found.value == Value::Null;
            let is_closed = module[*function].entry.is_none() && parameter.passing == Passing::Value;
            let constant = (is_closed && fits && found.kind == VariableKind::Constant).then_some(argument);
            let known = given.entry(parameter.variable).or_insert(constant);
            *known = known.filter(|_| *known == constant);
        }
    }
    given.retain(|parameter, constant| constant.is_some() && !written.contains(parameter));
    if given.is_empty() {
        return;
    }
    let replace = |read: &mut VariableId| *read = given.get(read).copied().flatten().unwrap_or(*read);
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for operation in &mut block.operations {
            match &mut operation.action {
                Action::Copy { from, .. } => replace(from),
                Action::Extern(call) => call.inputs.iter_mut().for_each(replace),
                Action::Call { arguments, .. } => arguments.iter_mut().for_each(replace),
            }
        }
        if let Exit::Branch { condition: read, .. } | Exit::Table { index: read, .. } = &mut block.exit {
            replace(read);
        }
    }
}
