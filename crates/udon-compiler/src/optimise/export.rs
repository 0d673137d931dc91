//! From bodies back to the intermediate form.

use foldhash::HashMap;

use super::body::{self, Body, Kind, Mentions, Op, Origin, Var};
use super::context::{ConstantValue, Context};
use super::switches::Tables;
use super::types::Ty;
use super::{cheaper, slots};
use crate::ir::{
    Action, Block, BlockId, Exit, ExternCall, Field, Function, Module, Operation, Parameter, Value, Variable,
    VariableId, VariableKind,
};

struct Exporter<'m> {
    cx: Context<'m>,
    variables: Vec<Variable>,
    /// By the source's variable, for the fields and shared symbols.
    kept: Vec<Option<VariableId>>,
    constants: HashMap<Var, VariableId>,
    shared: HashMap<(Ty, u32), VariableId>,
    /// By function: its parameters, and then any result.
    passed: Vec<Vec<VariableId>>,
    /// By local of the body in hand.
    locals: Vec<Option<VariableId>>,
    slots: Vec<Option<u32>>,
}

pub(super) fn export(cx: Context, bodies: Vec<Option<(Body, Tables)>>) -> Module {
    let module = cx.module;
    let (mut variables, mut kept) = (Vec::new(), vec![None; module.variables.len()]);
    for (variable, kept) in module.variables.iter().zip(&mut kept) {
        if matches!(variable.kind, VariableKind::Field | VariableKind::Shared) {
            *kept = Some(VariableId(variables.len() as u32));
            variables.push(variable.clone());
        }
    }
    let field = |it: &Field| Some(Field { variable: kept[it.variable.0 as usize]?, ..it.clone() });
    let fields = module.fields.iter().filter_map(field).collect();
    let (constants, shared, passed, locals, slots) = Default::default();
    let mut exporter = Exporter { cx, variables, kept, constants, shared, passed, locals, slots };
    for (function, body) in module.functions.iter().zip(&bodies) {
        let sources =
            function.parameters.iter().map(|it| it.variable).chain(function.result).filter(|_| body.is_some());
        let own = sources.map(|source| exporter.add(module[source].clone())).collect();
        exporter.passed.push(own);
    }
    let all = module.functions.iter().zip(bodies).enumerate();
    let functions = all.map(|(number, (function, body))| exporter.function(number, function, body)).collect();
    Module {
        name: module.name.clone(),
        sync_mode: module.sync_mode,
        update_order: module.update_order,
        fields,
        functions,
        variables: exporter.variables,
        externs: exporter.cx.externs.iter().map(|it| it.signature.to_owned()).collect(),
        network_calls: module.network_calls.clone(),
        is_optimised: true,
        inlinings: exporter.cx.inlinings,
    }
}

impl Exporter<'_> {
    fn function(&mut self, number: usize, source: &Function, body: Option<(Body, Tables)>) -> Function {
        let mut function = Function {
            name: source.name.clone(),
            class: source.class.clone(),
            entry: source.entry.clone(),
            parameters: Vec::new(),
            result: None,
            locals: Vec::new(),
            blocks: Vec::new(),
            ..*source
        };
        let Some((mut body, tables)) = body else { return function };
        cheaper::invert_tests(&mut self.cx, &mut body, &tables.is_absorbed);
        cheaper::shorten_tests(&mut self.cx, &mut body);
        (self.locals, self.slots) = (vec![None; body.locals.len()], slots::share(&self.cx, &body));
        let own = &self.passed[number];
        body.passed().zip(own).for_each(|(local, id)| self.locals[local.index()] = Some(*id));
        let parameters =
            body.parameters.iter().zip(own).map(|(&(_, passing), &variable)| Parameter { variable, passing });
        (function.parameters, function.result) = (parameters.collect(), body.result.and(own.last().copied()));
        self.pass_directly(number, &body);
        function.blocks = self.blocks(&body, &tables, function.result);
        function
    }

    fn blocks(&mut self, body: &Body, tables: &Tables, result: Option<VariableId>) -> Vec<Block> {
        let (mut places, mut count) = (Vec::with_capacity(body.blocks.len()), 0);
        for (index, is_absorbed) in tables.is_absorbed.iter().enumerate() {
            places.push(BlockId(count as u32));
            count += usize::from(!is_absorbed) + tables.rows.get(&index).map_or(0, Vec::len);
        }
        let mut blocks = Vec::with_capacity(count);
        for (index, block) in body.blocks.iter().enumerate().filter(|(index, _)| !tables.is_absorbed[*index]) {
            let operations = block.ops.iter().map(|op| self.operation(body, op)).collect();
            let (rows, Origin { site, inlining }) = (tables.rows.get(&index), block.origin);
            let exit = match (block.exit, rows) {
                (body::Exit::Jump(next), _) => Exit::Jump(places[next]),
                (body::Exit::Return, _) => Exit::Return(result),
                (body::Exit::Branch { condition, .. }, Some(rows)) => {
                    let (first, count) = (BlockId(places[index].0 + 1), rows.len() as u32);
                    Exit::Table { index: self.variable(body, condition), first, count }
                }
                (body::Exit::Branch { condition, then, otherwise, .. }, None) => {
                    let condition = self.variable(body, condition);
                    Exit::Branch { condition, then: places[then], otherwise: places[otherwise] }
                }
            };
            blocks.push(Block { operations, exit, site, inlining });
            let row =
                |target: &usize| Block { operations: Vec::new(), exit: Exit::Jump(places[*target]), site, inlining };
            blocks.extend(rows.into_iter().flatten().map(row));
        }
        blocks
    }

    fn operation(&mut self, body: &Body, op: &Op) -> Operation {
        let result = op.result.map(|result| self.variable(body, result));
        let mut inputs = || op.inputs.iter().map(|input| self.variable(body, *input)).collect();
        let action = match op.kind {
            Kind::Copy => {
                let from = self.variable(body, op.inputs[0]);
                Action::Copy { to: result.unwrap_or(from), from }
            }
            Kind::Extern(signature, reentry) => {
                let (inputs, has_receiver) = (inputs(), self.cx.callee(signature).has_receiver);
                let modifies = op.modifies as u32;
                Action::Extern(ExternCall { signature, inputs, result, has_receiver, modifies, reentry })
            }
            Kind::Call(function) => Action::Call { function, arguments: inputs(), result },
        };
        Operation { action, site: op.origin.site, inlining: op.origin.inlining }
    }

    fn add(&mut self, variable: Variable) -> VariableId {
        self.variables.push(variable);
        VariableId(self.variables.len() as u32 - 1)
    }

    fn add_plain(&mut self, kind: VariableKind, name: &str, ty: Ty, value: Value) -> VariableId {
        self.add(Variable { kind, name: name.to_owned(), ty: self.cx.types.name(ty).to_owned(), value })
    }

    /// A brief value that goes to a call or comes from one stays in the slot in which it is passed.
    fn pass_directly(&mut self, caller: usize, body: &Body) {
        let mut mentions = None;
        for op in body.ops() {
            let Some(callee) = op.function().filter(|callee| *callee != caller) else { continue };
            let Mentions { reads, writes } = mentions.get_or_insert_with(|| body.mentions());
            for (position, (&local, &passed)) in
                op.inputs.iter().chain(&op.result).zip(&self.passed[callee]).enumerate()
            {
                let at = local.0 as usize;
                if self.slots.get(at).is_some_and(Option::is_some)
                    && writes[at] == 1
                    && (reads[at] == 1 || position == op.inputs.len())
                    && self.variables[passed.0 as usize].ty == self.cx.types.name(body.locals[at].ty)
                {
                    self.locals[at].get_or_insert(passed);
                }
            }
        }
    }

    fn variable(&mut self, body: &Body, variable: Var) -> VariableId {
        let at = variable.index();
        if variable.is_field() {
            return self.kept[self.cx.fields[at].0.0 as usize].expect("every field is kept");
        }
        if variable.is_constant() {
            return self.constants.get(&variable).copied().unwrap_or_else(|| {
                let constant = &self.cx.constants[at];
                let id = match &constant.value {
                    ConstantValue::Written(id) => self.add(self.cx.module[*id].clone()),
                    ConstantValue::Made(value) => {
                        self.add_plain(VariableKind::Constant, "", constant.ty, value.clone())
                    }
                };
                *self.constants.entry(variable).or_insert(id)
            });
        }
        if let Some(known) = self.locals[at] {
            return known;
        }
        let (local, module) = (body.locals[at], self.cx.module);
        let key = self.slots[at].map(|slot| (local.ty, slot));
        let id = key.and_then(|key| self.shared.get(&key).copied()).unwrap_or_else(|| match local.source {
            Some(source) => self.add_plain(VariableKind::Local, &module[source].name, local.ty, Value::Null),
            None => self.add_plain(VariableKind::Temporary, "", local.ty, Value::Null),
        });
        self.shared.extend(key.map(|key| (key, id)));
        *self.locals[at].insert(id)
    }
}
