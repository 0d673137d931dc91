//! Follows every path through a program with a model of the stack, for the verifier.

use std::collections::{HashMap, HashSet};

use scenewright_udon_api::Role;

use crate::verify::Verifier;
use crate::{Instruction, Value};

/// Heap indices; `None` where paths push different ones.
type Stack = Vec<Option<u32>>;

const DEPTH_LIMIT: usize = 1024;

struct Walk<'v, 'a> {
    verifier: &'v mut Verifier<'a>,
    /// The stack at the start of each block that has been reached.
    states: HashMap<usize, Stack>,
    pending: Vec<usize>,
}

pub(crate) fn walk(verifier: &mut Verifier) {
    let program = verifier.program;
    let entries: Vec<usize> = program.entries().filter_map(|label| verifier.index(label.address)).collect();
    let mut starts: HashSet<usize> = entries.iter().copied().collect();
    for instruction in &program.code {
        if let Instruction::Jump(target) | Instruction::JumpIfFalse(target) = instruction {
            starts.extend(verifier.index(*target));
        }
    }
    let mut constants = Vec::new();
    for symbol in &program.heap {
        match &symbol.value {
            Value::UInt32(address) => constants.extend(verifier.index(*address)),
            table => starts.extend(addresses(table).filter_map(|address| verifier.index(address))),
        }
    }
    let mut walk = Walk { verifier, states: HashMap::new(), pending: Vec::new() };
    entries.into_iter().for_each(|entry| walk.reach(entry, entry, Vec::new()));
    walk.finish(&starts);
    // A call that copies its return address to a slot comes back just after its jump.
    for index in constants.into_iter().filter(|index| (1..program.code.len()).contains(index)) {
        let is_after_jump = matches!(program.code[index - 1], Instruction::Jump(_));
        if is_after_jump && !starts.contains(&index) && !walk.states.contains_key(&index) {
            walk.reach(index, index, Vec::new());
        }
    }
    walk.finish(&starts);
}

fn addresses(table: &Value) -> impl Iterator<Item = u32> {
    let items = if let Value::Array { items, .. } = table { &items[..] } else { &[] };
    items.iter().filter_map(|item| if let Value::UInt32(address) = item { Some(*address) } else { None })
}

impl Walk<'_, '_> {
    fn finish(&mut self, starts: &HashSet<usize>) {
        while let Some(start) = self.pending.pop() {
            let (mut at, mut stack) = (start, self.states[&start].clone());
            while self.step(at, &mut stack).is_some() {
                at += 1;
                if at == self.verifier.addresses.len() || starts.contains(&at) {
                    self.reach(at - 1, at, stack);
                    break;
                }
            }
        }
    }

    fn reach(&mut self, from: usize, target: usize, stack: Stack) {
        if target == self.verifier.addresses.len() {
            return self.expect_empty(from, &stack);
        }
        let Some(known) = self.states.get_mut(&target) else {
            self.states.insert(target, stack);
            return self.pending.push(target);
        };
        if known.len() != stack.len() {
            let message = format!("the stack holds {} entries on one path and {} on another", known.len(), stack.len());
            return self.verifier.fault(Some(target), message);
        }
        let merged: Stack = known.iter().zip(stack).map(|(a, b)| a.filter(|_| *a == b)).collect();
        if merged != *known {
            *known = merged;
            self.pending.push(target);
        }
    }

    fn expect_empty(&mut self, at: usize, stack: &Stack) {
        if !stack.is_empty() {
            self.verifier.fault(Some(at), format!("{} entries are left on the stack", stack.len()));
        }
    }

    fn pop(&mut self, at: usize, stack: &mut Stack, count: usize) -> Option<Stack> {
        if stack.len() < count {
            self.verifier.fault(Some(at), format!("it pops {count} entries, and the stack holds {}", stack.len()));
            return None;
        }
        Some(stack.split_off(stack.len() - count))
    }

    fn expect_type(&mut self, at: usize, slot: Option<u32>, wanted: &str) {
        let Some(symbol) = slot.map(|slot| &self.verifier.program.heap[slot as usize]) else { return };
        if !self.verifier.overlap(&symbol.ty, wanted) {
            self.verifier.fault(Some(at), format!("{:?} is a {} where a {wanted} is needed", symbol.name, symbol.ty));
        }
    }

    /// `None` when control does not go on to the next instruction.
    fn step(&mut self, at: usize, stack: &mut Stack) -> Option<()> {
        let program = self.verifier.program;
        match program.code[at] {
            Instruction::Nop | Instruction::Annotation(_) => {}
            Instruction::Push(_) if stack.len() == DEPTH_LIMIT => {
                self.verifier.fault(Some(at), format!("the stack grows past {DEPTH_LIMIT} entries"));
                return None;
            }
            Instruction::Push(slot) => stack.push(Some(slot)),
            Instruction::Pop => _ = self.pop(at, stack, 1)?,
            Instruction::Copy => {
                if let [from, Some(to)] = self.pop(at, stack, 2)?[..] {
                    self.expect_type(at, from, &program.heap[to as usize].ty);
                }
            }
            Instruction::Extern(slot) => {
                let callee = crate::find_extern(self.verifier.api, program.signature(slot)?)?;
                let is_generic = callee.has(Role::TypeArgument);
                for (slot, wanted) in self.pop(at, stack, callee.slots.len())?.into_iter().zip(&callee.slots) {
                    if !(is_generic && wanted.role == Role::Result) {
                        self.expect_type(at, slot, &wanted.udon_type);
                    }
                }
            }
            Instruction::JumpIfFalse(target) => {
                let condition = self.pop(at, stack, 1)?[0];
                self.expect_type(at, condition, "SystemBoolean");
                self.reach(at, self.verifier.index(target)?, stack.clone());
            }
            Instruction::Jump(target) => {
                let target = self.verifier.index(target)?;
                // Arguments may lie above the return address.
                if let Some(base) = stack.iter().rposition(|it| it.is_some_and(|it| self.is_return_address(it, at))) {
                    let mut passed = stack.split_off(base);
                    passed[0] = None;
                    self.reach(at, target, passed);
                    self.reach(at, at + 1, stack.clone());
                } else {
                    self.reach(at, target, stack.clone());
                }
                return None;
            }
            Instruction::JumpIndirect(slot) => {
                self.expect_type(at, Some(slot), "SystemUInt32");
                self.jump_indirect(at, slot, stack);
                return None;
            }
        }
        Some(())
    }

    /// Assembly text has lost its constants, so there UdonSharp's names for them must do.
    fn is_return_address(&self, slot: u32, jump: usize) -> bool {
        let symbol = &self.verifier.program.heap[slot as usize];
        match symbol.value {
            Value::UInt32(address) => address == self.verifier.addresses[jump] + 8,
            Value::Null if symbol.ty == "SystemUInt32" => {
                symbol.name.starts_with("__gintnl_") || symbol.name.contains("exitJumpLoc")
            }
            _ => false,
        }
    }

    /// A `switch` reads its target from a table just before; any other indirect jump is a return.
    fn jump_indirect(&mut self, at: usize, slot: u32, stack: &Stack) {
        use Instruction::{Extern, Push};
        let program = self.verifier.program;
        let table = match program.code[..at] {
            [.., Push(table), Push(_), Push(result), Extern(_)] if result == slot => &program.heap[table as usize],
            _ => return self.expect_empty(at, stack),
        };
        for address in addresses(&table.value) {
            match self.verifier.index(address) {
                Some(target) => self.reach(at, target, stack.clone()),
                None => self.verifier.fault(Some(at), format!("the table's 0x{address:08X} is inside an instruction")),
            }
        }
    }
}
