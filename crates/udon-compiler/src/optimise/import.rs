//! From the intermediate form to bodies.

use super::body::{Block, Body, Exit, Kind, Local, Op, Origin, Var};
use super::context::Context;
use super::graph::tidy;
use crate::ir::{self, Action, Function, Passing, VariableId, VariableKind};

struct Importer<'c, 'm> {
    cx: &'c mut Context<'m>,
    variables: Vec<Option<Var>>,
    /// The variables of the function in hand.
    own: Vec<VariableId>,
    body: Body,
}

/// A tidy body for each function.
pub(super) fn import(cx: &mut Context) -> Vec<Body> {
    let module = cx.module;
    let variables = vec![None; module.variables.len()];
    let mut importer = Importer { cx, variables, own: Vec::new(), body: Body::default() };
    module.functions.iter().map(|function| importer.function(function)).collect()
}

impl Importer<'_, '_> {
    fn function(&mut self, function: &Function) -> Body {
        self.body.parameters = function.parameters.iter().map(|it| (self.variable(it.variable), it.passing)).collect();
        self.body.result = function.result.map(|result| self.variable(result));
        self.body.is_entry = function.entry.is_some();
        self.body.blocks.reserve(function.blocks.len() + 1);
        self.body.add_block(Vec::new(), Exit::Jump(1), Origin { site: function.site, inlining: None });
        for block in &function.blocks {
            let block = self.block(block);
            self.body.blocks.push(block);
        }
        self.own.drain(..).for_each(|id| self.variables[id.0 as usize] = None);
        tidy(&mut self.body);
        std::mem::take(&mut self.body)
    }

    fn block(&mut self, block: &ir::Block) -> Block {
        let mut ops: Vec<Op> = block.operations.iter().map(|operation| self.operation(operation)).collect();
        let (origin, place) = (Origin { site: block.site, inlining: None }, |id: ir::BlockId| id.0 as usize + 1);
        let exit = match block.exit {
            ir::Exit::Jump(next) => Exit::Jump(place(next)),
            ir::Exit::Branch { condition, then, otherwise } => {
                let condition = self.variable(condition);
                Exit::Branch { condition, then: place(then), otherwise: place(otherwise), is_checked: false }
            }
            ir::Exit::Return(value) => {
                if let Some((result, value)) = self.body.result.zip(value) {
                    ops.push(Op::copy(result, self.variable(value), origin));
                }
                Exit::Return
            }
            ir::Exit::Table { .. } => unreachable!("only the optimiser makes a table"),
        };
        Block::new(ops, exit, origin)
    }

    fn operation(&mut self, operation: &ir::Operation) -> Op {
        let (kind, modifies) = match &operation.action {
            Action::Copy { .. } => (Kind::Copy, 0),
            Action::Extern(call) => (Kind::Extern(call.signature, call.reentry), call.modifies.into()),
            Action::Call { function, .. } => {
                let parameters = self.cx.module[*function].parameters.iter().enumerate();
                let returned = parameters.filter(|(_, parameter)| parameter.passing != Passing::Value);
                (Kind::Call(*function), returned.fold(0, |bits, (at, _)| bits | 1 << at.min(63)))
            }
        };
        let mut inputs = smallvec::SmallVec::new();
        for input in operation.action.reads() {
            inputs.push(self.variable(*input));
        }
        let result = operation.action.result().map(|result| self.variable(result));
        let origin = Origin { site: operation.site, inlining: None };
        Op { kind, inputs, result, modifies, is_idle: matches!(kind, Kind::Copy), origin }
    }

    fn variable(&mut self, id: VariableId) -> Var {
        if let Some(known) = self.variables[id.0 as usize] {
            return known;
        }
        let variable = &self.cx.module[id];
        let new = match variable.kind {
            VariableKind::Constant | VariableKind::This => self.cx.written_constant(id),
            VariableKind::Field | VariableKind::Shared => {
                self.cx.fields.push((id, self.cx.types.named(&variable.ty)));
                Var::field(self.cx.fields.len() - 1)
            }
            kind => {
                let (ty, source) = (self.cx.types.named(&variable.ty), (kind != VariableKind::Temporary).then_some(id));
                self.body.locals.push(Local { ty, source, is_exact: false });
                self.own.push(id);
                Var(self.body.locals.len() as u32 - 1)
            }
        };
        *self.variables[id.0 as usize].insert(new)
    }
}
