//! Instructions, the places that they jump to, and where in the sources they come from.

use foldhash::HashMap;
use scenewright_udon_asm::{END, Instruction, Label, Position, SourceMap, Value};

use super::heap::{Heap, Slot};
use crate::diagnostic::Locator;
use crate::ir::{FunctionId, FunctionKind, Inlining, InliningId, Module, Site};

const LIBRARY_FILE: &str = "<library>";
const TABLE_ROW: &str = "SystemUInt32Array.__Get__SystemInt32__SystemUInt32";

/// A place in the code whose address may not be known yet.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Target(u32);

impl Target {
    /// Jumping here ends the event.
    pub const END: Self = Self(0);
}

pub(super) struct Code {
    /// Until they are linked, jumps hold targets and not addresses.
    pub instructions: Vec<Instruction>,
    pub entries: Vec<Label>,
    size: u32,
    addresses: Vec<u32>,
    return_slots: Vec<(Slot, Target)>,
    return_address: Option<Slot>,
    tables: Vec<(Slot, Vec<Target>)>,
    sites: Option<Vec<(u32, Mark)>>,
}

/// Where instructions come from.
#[derive(Clone, Copy)]
struct Mark {
    /// The one that holds them.
    function: FunctionId,
    site: Site,
    inlining: Option<InliningId>,
}

impl Code {
    pub fn new(keeps_sites: bool) -> Self {
        Self {
            instructions: Vec::new(),
            entries: Vec::new(),
            size: 0,
            addresses: vec![END],
            return_slots: Vec::new(),
            return_address: None,
            tables: Vec::new(),
            sites: keeps_sites.then(Vec::new),
        }
    }

    pub fn add(&mut self, instruction: Instruction) {
        self.size += instruction.size();
        self.instructions.push(instruction);
    }

    pub fn copy(&mut self, from: Slot, to: Slot) {
        if from != to {
            [Instruction::Push(from), Instruction::Push(to), Instruction::Copy].into_iter().for_each(|it| self.add(it));
        }
    }

    pub fn call_extern(&mut self, signature: Slot, slots: &[Slot]) {
        slots.iter().for_each(|slot| self.add(Instruction::Push(*slot)));
        self.add(Instruction::Extern(signature));
    }

    /// Leaves the return address on the stack, for the function to take.
    pub fn call(&mut self, heap: &mut Heap, function: Target) {
        let (slot, after) = (heap.add(&["__gintnl_"], "SystemUInt32", Value::Null), self.target());
        self.return_slots.push((slot, after));
        self.add(Instruction::Push(slot));
        self.jump(function);
        self.place(after);
    }

    /// To the address that the call left on the stack.
    pub fn go_back(&mut self, heap: &mut Heap) {
        let add = || heap.add(&["__intnl_returnJump_"], "SystemUInt32", Value::Null);
        let address = *self.return_address.get_or_insert_with(add);
        self.add(Instruction::Push(address));
        self.add(Instruction::Copy);
        self.add(Instruction::JumpIndirect(address));
    }

    pub fn jump(&mut self, target: Target) {
        self.add(Instruction::Jump(target.0));
    }

    pub fn jump_unless(&mut self, condition: Slot, target: Target) {
        self.add(Instruction::Push(condition));
        self.add(Instruction::JumpIfFalse(target.0));
    }

    pub fn jump_by_table(&mut self, heap: &mut Heap, index: Slot, targets: Vec<Target>) {
        let table = heap.add(&["__gintnl_"], "SystemUInt32Array", Value::Null);
        let address = heap.add(&["__intnl_"], "SystemUInt32", Value::Null);
        self.tables.push((table, targets));
        self.call_extern(heap.signature(TABLE_ROW), &[table, index, address]);
        self.add(Instruction::JumpIndirect(address));
    }

    pub fn target(&mut self) -> Target {
        self.addresses.push(END);
        Target(self.addresses.len() as u32 - 1)
    }

    pub fn place(&mut self, target: Target) {
        self.addresses[target.0 as usize] = self.size;
    }

    pub fn export(&mut self, name: &str) {
        self.entries.push(Label { name: name.to_owned(), address: self.size, exported: true });
    }

    /// Says where the next instructions come from.
    pub fn mark(&mut self, function: FunctionId, site: Site, inlining: Option<InliningId>) {
        if let Some(sites) = &mut self.sites {
            sites.pop_if(|last| last.0 == self.size);
            sites.push((self.size, Mark { function, site, inlining }));
        }
    }

    pub fn link(&mut self, heap: &mut Heap) {
        for instruction in &mut self.instructions {
            if let Instruction::Jump(target) | Instruction::JumpIfFalse(target) = instruction {
                *target = self.addresses[*target as usize];
            }
        }
        for (slot, target) in &self.return_slots {
            heap.symbols[*slot as usize].value = Value::UInt32(self.addresses[target.0 as usize]);
        }
        for (slot, targets) in &self.tables {
            let items = targets.iter().map(|target| Value::UInt32(self.addresses[target.0 as usize])).collect();
            heap.symbols[*slot as usize].value = Value::Array { ty: "SystemUInt32Array".to_owned(), items };
        }
    }

    pub fn site(&self, address: u32) -> Option<Site> {
        self.sites.as_ref()?.iter().take_while(|mark| mark.0 <= address).last().map(|mark| mark.1.site)
    }

    pub fn source_map(&self, module: &Module, locator: &Locator) -> SourceMap {
        let methods = module.functions.iter().map(|function| format!("{}.{}", function.class, function.name));
        let mut map = SourceMap { methods: methods.collect(), ..SourceMap::default() };
        let (mut files, mut calls) = (HashMap::default(), HashMap::default());
        let mut position = |Mark { function, site, inlining }, call| {
            let function = inlining.map_or(function, |id| module.inlinings[id.0 as usize].function);
            let source = (module[function].kind != FunctionKind::Library).then_some(site.file);
            let file = *files.entry(source).or_insert_with(|| {
                map.files.push(source.map_or_else(|| LIBRARY_FILE.to_owned(), |_| locator.locate(site).file));
                map.files.len() as u32 - 1
            });
            let (line, column) = source.map_or((1, 1), |file| locator.position(file, site.span.start));
            Position { address: 0, file, method: function.0, line, column, call }
        };
        for &(address, mark) in self.sites.iter().flatten() {
            let chain = std::iter::successors(mark.inlining, |id| module.inlinings[id.0 as usize].within);
            for id in Vec::from_iter(chain.take_while(|id| !calls.contains_key(id))).into_iter().rev() {
                let Inlining { site, within, .. } = module.inlinings[id.0 as usize];
                map.inlined_calls.push(position(Mark { site, inlining: within, ..mark }, within.map(|id| calls[&id])));
                calls.insert(id, map.inlined_calls.len() as u32 - 1);
            }
            let next = position(mark, mark.inlining.map(|id| calls[&id]));
            if map.positions.last().is_none_or(|last| Position { address: 0, ..*last } != next) {
                map.positions.push(Position { address, ..next });
            }
        }
        map
    }
}
