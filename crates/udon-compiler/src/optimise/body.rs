//! A function as the passes work on it: small operations, and locals that are numbered from zero.

use smallvec::SmallVec;

use super::types::Ty;
use crate::ir::{ExternId, FunctionId, InliningId, Passing, Reentry, Site, VariableId};

/// A local of one body, a field, or a constant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Var(pub u32);

impl Var {
    const FIELD: u32 = 1 << 30;
    const CONSTANT: u32 = 1 << 31;

    pub fn field(index: usize) -> Self {
        Self(Self::FIELD | index as u32)
    }

    pub fn constant(index: usize) -> Self {
        Self(Self::CONSTANT | index as u32)
    }

    pub fn is_local(self) -> bool {
        self.0 < Self::FIELD
    }

    pub fn is_field(self) -> bool {
        self.0 >> 30 == 1
    }

    pub fn is_constant(self) -> bool {
        self.0 >= Self::CONSTANT
    }

    /// Among those of its kind.
    pub fn index(self) -> usize {
        (self.0 & (Self::FIELD - 1)) as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Local {
    pub ty: Ty,
    /// The parameter, result or declared local that gives it its name.
    pub source: Option<VariableId>,
    /// Whether it only ever holds a value of its own type.
    pub is_exact: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Origin {
    pub site: Site,
    pub inlining: Option<InliningId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Copy,
    Extern(ExternId, Reentry),
    Call(FunctionId),
}

#[derive(Debug, Clone)]
pub(super) struct Op {
    pub kind: Kind,
    pub inputs: SmallVec<[Var; 4]>,
    pub result: Option<Var>,
    /// A bit for each input that it also writes. The last bit stands for all later inputs too.
    pub modifies: u64,
    /// Whether it does nothing but give its result: it has no effect, and cannot halt where it stands.
    pub is_idle: bool,
    pub origin: Origin,
}

impl Op {
    pub fn copy(to: Var, from: Var, origin: Origin) -> Self {
        Self { kind: Kind::Copy, ..Self::call(ExternId(0), &[from], Some(to), origin).idle() }
    }

    /// Of an extern that changes no input and runs no event.
    pub fn call(id: ExternId, inputs: &[Var], result: Option<Var>, origin: Origin) -> Self {
        let (kind, inputs) = (Kind::Extern(id, Reentry::Never), SmallVec::from_slice(inputs));
        Self { kind, inputs, result, modifies: 0, is_idle: false, origin }
    }

    pub fn idle(self) -> Self {
        Self { is_idle: true, ..self }
    }

    pub fn callee(&self) -> Option<ExternId> {
        if let Kind::Extern(id, _) = self.kind { Some(id) } else { None }
    }

    /// The number of the function that it calls.
    pub fn function(&self) -> Option<usize> {
        if let Kind::Call(id) = self.kind { Some(id.0 as usize) } else { None }
    }

    pub fn is_modified(&self, input: usize) -> bool {
        self.modifies >> input.min(63) & 1 == 1
    }

    pub fn each_write(&self, mut visit: impl FnMut(Var)) {
        if self.modifies != 0 {
            (0..self.inputs.len()).filter(|at| self.is_modified(*at)).for_each(|at| visit(self.inputs[at]));
        }
        if let Some(result) = self.result {
            visit(result);
        }
    }

    pub fn writes(&self, variable: Var) -> bool {
        let mut found = false;
        self.each_write(|written| found |= written == variable);
        found
    }

    pub fn rename(&mut self, mut new: impl FnMut(Var) -> Var) {
        for input in self.inputs.as_mut_slice() {
            *input = new(*input);
        }
        if let Some(result) = &mut self.result {
            *result = new(*result);
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Jump(usize),
    /// It can halt unless `is_checked`, because the condition may be no `bool`.
    Branch {
        condition: Var,
        then: usize,
        otherwise: usize,
        is_checked: bool,
    },
    /// Any value is in [`Body::result`].
    Return,
}

impl Exit {
    pub fn branch(condition: Var, then: usize, otherwise: usize) -> Self {
        Self::Branch { condition, then, otherwise, is_checked: true }
    }

    pub fn targets(self) -> Targets {
        match self {
            Self::Jump(next) => Targets { blocks: [next, 0], count: 1 },
            Self::Branch { then, otherwise, .. } => Targets { blocks: [then, otherwise], count: 2 },
            Self::Return => Targets { blocks: [0, 0], count: 0 },
        }
    }

    pub fn condition(self) -> Option<Var> {
        if let Self::Branch { condition, .. } = self { Some(condition) } else { None }
    }

    pub fn retarget(&mut self, mut new: impl FnMut(usize) -> usize) {
        match self {
            Self::Jump(next) => *next = new(*next),
            Self::Branch { then, otherwise, .. } => (*then, *otherwise) = (new(*then), new(*otherwise)),
            Self::Return => {}
        }
    }
}

/// The blocks that an exit can go to. `then` is the first.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    blocks: [usize; 2],
    count: usize,
}

impl Iterator for Targets {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.count == 0 {
            return None;
        }
        let first = self.blocks[0];
        (self.blocks[0], self.count) = (self.blocks[1], self.count - 1);
        Some(first)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Block {
    pub ops: Vec<Op>,
    pub exit: Exit,
    /// Of the exit.
    pub origin: Origin,
    /// For the header of a loop.
    pub history: LoopHistory,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct LoopHistory {
    /// The externs that give the same in each pass, and stay in the loop only because they might halt.
    pub stuck: u32,
    pub is_peeled: bool,
    pub is_unrolled: bool,
}

impl Block {
    pub fn new(ops: Vec<Op>, exit: Exit, origin: Origin) -> Self {
        Self { ops, exit, origin, history: LoopHistory::default() }
    }

    pub fn rename(&mut self, mut new: impl FnMut(Var) -> Var) {
        for op in &mut self.ops {
            op.rename(&mut new);
        }
        if let Exit::Branch { condition, .. } = &mut self.exit {
            *condition = new(*condition);
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Body {
    /// Nothing jumps to the first.
    pub blocks: Vec<Block>,
    pub locals: Vec<Local>,
    pub parameters: Vec<(Var, Passing)>,
    pub result: Option<Var>,
    pub is_entry: bool,
}

/// How often each local is read and written. Passing a value in or out counts.
pub(super) struct Mentions {
    pub reads: Vec<u32>,
    pub writes: Vec<u32>,
}

impl Body {
    pub fn add_local(&mut self, ty: Ty) -> Var {
        self.locals.push(Local { ty, source: None, is_exact: false });
        Var(self.locals.len() as u32 - 1)
    }

    pub fn add_block(&mut self, ops: Vec<Op>, exit: Exit, origin: Origin) -> usize {
        self.blocks.push(Block::new(ops, exit, origin));
        self.blocks.len() - 1
    }

    /// Operations and exits.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.ops.len() + 1).sum()
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.blocks.iter().flat_map(|block| &block.ops)
    }

    /// What the caller reads after a return.
    pub fn outputs(&self) -> impl Iterator<Item = Var> {
        let returned = self.parameters.iter().filter(|(_, passing)| *passing != Passing::Value);
        returned.map(|(variable, _)| *variable).chain(self.result)
    }

    /// The parameters and the result.
    pub fn passed(&self) -> impl Iterator<Item = Var> {
        self.parameters.iter().map(|(variable, _)| *variable).chain(self.result)
    }

    pub fn mentions(&self) -> Mentions {
        let (mut reads, mut writes) = (vec![0; self.locals.len()], vec![0; self.locals.len()]);
        let count = |counts: &mut [u32], variable: Var| {
            if variable.is_local() {
                counts[variable.0 as usize] += 1;
            }
        };
        for block in &self.blocks {
            for op in &block.ops {
                for input in op.inputs.as_slice() {
                    count(&mut reads, *input);
                }
                op.each_write(|written| count(&mut writes, written));
            }
            if let Some(condition) = block.exit.condition() {
                count(&mut reads, condition);
            }
        }
        self.outputs().for_each(|output| count(&mut reads, output));
        self.parameters.iter().for_each(|(parameter, _)| count(&mut writes, *parameter));
        Mentions { reads, writes }
    }
}
