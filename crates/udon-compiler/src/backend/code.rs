//! The program as blocks of instructions, which have no addresses yet.

use scenewright_udon_asm::Value;

use super::heap::{Heap, Slot};
use crate::ir::{FunctionId, InliningId, Site};

const TABLE_ROW: &str = "SystemUInt32Array.__Get__SystemInt32__SystemUInt32";

/// An index into [`Code::blocks`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Target(pub usize);

impl Target {
    /// Jumping here ends the event.
    pub const END: Self = Self(0);
}

/// Where instructions come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mark {
    /// The one that holds them.
    pub function: FunctionId,
    pub site: Site,
    pub inlining: Option<InliningId>,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Push(Slot),
    Extern(Slot),
    Copy {
        from: Slot,
        to: Slot,
    },
    /// A copy whose source is on the stack.
    Take(Slot),
    /// A copy whose source and destination are both on the stack.
    Move,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Exit {
    #[default]
    None,
    Jump(Target),
    Branch {
        condition: Slot,
        then: Target,
        otherwise: Target,
    },
    /// `back` holds the return address, which stays on the stack for the function to take.
    Call {
        function: Target,
        back: Slot,
        then: Target,
    },
    /// Through this slot.
    Return(Slot),
    /// `table` is an index into [`Code::tables`].
    Table {
        address: Slot,
        table: usize,
    },
}

impl Exit {
    /// The block that needs no jump if it comes next.
    pub fn next(self) -> Option<Target> {
        match self {
            Self::Jump(then) | Self::Branch { then, .. } | Self::Call { then, .. } => Some(then),
            _ => None,
        }
    }

    /// All but those of a table.
    pub fn targets(&mut self) -> impl Iterator<Item = &mut Target> {
        let targets = match self {
            Self::Jump(then) => [Some(then), None],
            Self::Branch { then, otherwise: other, .. } | Self::Call { then, function: other, .. } => {
                [Some(then), Some(other)]
            }
            _ => [None, None],
        };
        targets.into_iter().flatten()
    }
}

/// What has no mark is shared by several functions.
#[derive(Default)]
pub(super) struct Block {
    pub entry: Option<String>,
    pub steps: Vec<(Step, Option<Mark>)>,
    /// What it leaves on the stack for the block that it jumps to or calls.
    pub operands: Vec<Slot>,
    pub exit: Exit,
    /// Of the exit.
    pub mark: Option<Mark>,
}

pub(super) struct Code {
    pub blocks: Vec<Block>,
    pub order: Vec<Target>,
    pub tables: Vec<(Slot, Vec<Target>)>,
    /// Whether the last block ends its event with no jump.
    pub runs_off: bool,
    /// The block that is being written.
    open: Option<Target>,
    mark: Option<Mark>,
    return_address: Option<Slot>,
}

impl Code {
    pub fn new() -> Self {
        let (order, tables, open, mark, return_address) = Default::default();
        Self { blocks: vec![Block::default()], order, tables, runs_off: false, open, mark, return_address }
    }

    fn open_block(&mut self) -> &mut Block {
        if self.open.is_none() {
            let target = self.target();
            self.place(target);
        }
        &mut self.blocks[self.order[self.order.len() - 1].0]
    }

    pub fn add(&mut self, step: Step) {
        let mark = self.mark;
        self.open_block().steps.push((step, mark));
    }

    fn close(&mut self, exit: Exit) {
        let mark = self.mark;
        let block = self.open_block();
        (block.exit, block.mark) = (exit, mark);
        self.open = None;
    }

    pub fn copy(&mut self, from: Slot, to: Slot) {
        if from != to {
            self.add(Step::Copy { from, to });
        }
    }

    pub fn call_extern(&mut self, signature: Slot, slots: &[Slot]) {
        slots.iter().for_each(|slot| self.add(Step::Push(*slot)));
        self.add(Step::Extern(signature));
    }

    pub fn call(&mut self, heap: &mut Heap, function: Target) {
        self.call_with(heap, function, Vec::new());
    }

    /// The operands lie above the return address.
    pub fn call_with(&mut self, heap: &mut Heap, function: Target, operands: Vec<Slot>) {
        self.open_block().operands = operands;
        let (back, then) = (heap.add(&["__gintnl_"], "SystemUInt32", Value::Null), self.target());
        self.close(Exit::Call { function, back, then });
        self.place(then);
    }

    /// To the address that the call left on the stack.
    pub fn go_back(&mut self, heap: &mut Heap) {
        let add = || heap.add(&["__intnl_returnJump_"], "SystemUInt32", Value::Null);
        let address = *self.return_address.get_or_insert_with(add);
        self.close(Exit::Return(address));
    }

    pub fn jump(&mut self, target: Target) {
        self.close(Exit::Jump(target));
    }

    pub fn jump_unless(&mut self, condition: Slot, otherwise: Target) {
        let then = self.target();
        self.close(Exit::Branch { condition, then, otherwise });
        self.place(then);
    }

    pub fn jump_by_table(&mut self, heap: &mut Heap, index: Slot, targets: Vec<Target>) {
        let table = heap.add(&["__gintnl_"], "SystemUInt32Array", Value::Null);
        let address = heap.add(&["__intnl_"], "SystemUInt32", Value::Null);
        self.call_extern(heap.signature(TABLE_ROW), &[table, index, address]);
        self.close(Exit::Table { address, table: self.tables.len() });
        self.tables.push((table, targets));
    }

    pub fn target(&mut self) -> Target {
        self.blocks.push(Block::default());
        Target(self.blocks.len() - 1)
    }

    pub fn place(&mut self, target: Target) {
        if self.open.is_some() {
            self.jump(target);
        }
        self.open = Some(target);
        self.order.push(target);
    }

    /// Adds a finished block, after all others.
    pub fn append(&mut self, block: Block) -> Target {
        let target = self.target();
        self.blocks[target.0] = block;
        self.order.push(target);
        target
    }

    pub fn export(&mut self, name: &str) {
        self.open_block().entry = Some(name.to_owned());
    }

    pub fn exports(&self, name: &str) -> bool {
        self.blocks.iter().any(|block| block.entry.as_deref() == Some(name))
    }

    /// Says where the next instructions come from.
    pub fn mark(&mut self, function: FunctionId, site: Site, inlining: Option<InliningId>) {
        self.mark = Some(Mark { function, site, inlining });
    }

    /// Says that the next instructions belong to no one function.
    pub fn unmark(&mut self) {
        self.mark = None;
    }
}
