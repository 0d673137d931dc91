//! The function in hand, and its control-flow graph. Code that control cannot reach is dropped as it is written.

use super::Lowerer;
use crate::ir::{Action, Block, BlockId, Exit, Operation, Site, VariableId};
use crate::symbols::Type;
use crate::syntax::Span;

/// A block that may have no place yet.
#[derive(Clone, Copy)]
pub(super) struct Label(u32);

#[derive(Default)]
pub(super) struct Frame {
    /// Of the expression in hand.
    pub site: Site,
    /// Whether `site` stays as it is, because the code is not the user's.
    pub is_library: bool,
    pub type_arguments: Vec<Type>,
    pub locals: Vec<VariableId>,
    pub local_types: Vec<Type>,
    /// The object, in a member of a plain type or an interface.
    pub this: Option<VariableId>,
    /// Whether `this` is a struct's array that nothing else holds yet.
    pub owns_this: bool,
    /// What each open `Kind::Current` or `Kind::Created` stands for.
    pub current: Vec<VariableId>,
    pub breaks: Vec<Label>,
    pub continues: Vec<Label>,
    /// Where an event's answer also goes.
    pub answer: Option<VariableId>,
    /// Their exits hold labels until the function is finished.
    blocks: Vec<Block>,
    /// `None` where control cannot be.
    open: Option<Vec<Operation>>,
    labels: Vec<Target>,
}

#[derive(Clone, Copy, Default)]
struct Target {
    is_reached: bool,
    block: u32,
}

impl Frame {
    pub fn new(site: Site) -> Self {
        Self { site, open: Some(Vec::new()), ..Self::default() }
    }

    pub fn is_reachable(&self) -> bool {
        self.open.is_some()
    }

    pub fn last_action(&mut self) -> Option<&mut Action> {
        Some(&mut self.open.as_mut()?.last_mut()?.action)
    }

    pub fn into_blocks(mut self) -> Vec<Block> {
        let place = |label: BlockId| BlockId(self.labels[label.0 as usize].block);
        for block in &mut self.blocks {
            block.exit = match block.exit {
                Exit::Jump(target) => Exit::Jump(place(target)),
                Exit::Branch { condition, then, otherwise } => {
                    Exit::Branch { condition, then: place(then), otherwise: place(otherwise) }
                }
                exit @ (Exit::Return(_) | Exit::Table { .. }) => exit,
            };
        }
        self.blocks
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn at<T>(&mut self, span: Span, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.site.span;
        if !self.frame.is_library {
            self.frame.site.span = span;
        }
        let result = write(self);
        self.frame.site.span = outer;
        result
    }

    pub(super) fn emit(&mut self, action: Action) {
        let site = self.site();
        if let Some(operations) = &mut self.frame.open {
            operations.push(Operation { action, site, inlining: None });
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.frame.labels.push(Target::default());
        Label(self.frame.labels.len() as u32 - 1)
    }

    pub(super) fn exit(&mut self, exit: Exit) {
        let Some(operations) = self.frame.open.take() else { return };
        exit.successors().for_each(|label| self.frame.labels[label.0 as usize].is_reached = true);
        self.frame.blocks.push(Block { operations, exit, site: self.frame.site, inlining: None });
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.exit(Exit::Jump(BlockId(label.0)));
    }

    pub(super) fn branch(&mut self, condition: VariableId, then: Label, otherwise: Label) {
        self.exit(Exit::Branch { condition, then: BlockId(then.0), otherwise: BlockId(otherwise.0) });
    }

    /// Control that is still here falls into it.
    pub(super) fn place(&mut self, label: Label) {
        self.jump(label);
        let target = &mut self.frame.labels[label.0 as usize];
        target.block = self.frame.blocks.len() as u32;
        self.frame.open = target.is_reached.then(Vec::new);
    }

    /// Goes on when the condition holds.
    pub(super) fn unless(&mut self, condition: VariableId, otherwise: Label) {
        let then = self.label();
        self.branch(condition, then, otherwise);
        self.place(then);
    }
}
