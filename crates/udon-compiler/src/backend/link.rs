//! Gives instructions their addresses, and says where in the sources they come from.

use foldhash::HashMap;
use scenewright_udon_asm::{END, Instruction, Label, Position, SourceMap, Value};

use super::code::{Code, Exit, Mark, Step, Target};
use super::heap::Heap;
use crate::diagnostic::Locator;
use crate::ir::{FunctionKind, Inlining, Module, Site};

const LIBRARY_FILE: &str = "<library>";

#[derive(Default)]
pub(super) struct Linked {
    pub instructions: Vec<Instruction>,
    pub entries: Vec<Label>,
    size: u32,
    sites: Option<Vec<(u32, Option<Mark>)>>,
}

pub(super) fn link(code: &Code, heap: &mut Heap, keeps_sites: bool) -> Linked {
    use Instruction::{Copy, Extern, Jump, JumpIfFalse, JumpIndirect, Push};
    let mut linked = Linked { sites: keeps_sites.then(Vec::new), ..Linked::default() };
    let mut addresses = vec![END; code.blocks.len()];
    for (position, target) in code.order.iter().enumerate() {
        let (block, address) = (&code.blocks[target.0], linked.size);
        addresses[target.0] = address;
        linked.entries.extend(block.entry.clone().map(|name| Label { name, address, exported: true }));
        for &(step, mark) in &block.steps {
            match step {
                Step::Push(slot) => linked.add(&[Push(slot)], mark),
                Step::Extern(slot) => linked.add(&[Extern(slot)], mark),
                Step::Copy { from, to } => linked.add(&[Push(from), Push(to), Copy], mark),
                Step::Take(to) => linked.add(&[Push(to), Copy], mark),
                Step::Move => linked.add(&[Copy], mark),
            }
        }
        let mark = block.mark;
        if let Exit::Call { back, .. } = block.exit {
            linked.add(&[Push(back)], mark);
        }
        block.operands.iter().for_each(|slot| linked.add(&[Push(*slot)], mark));
        // Jumps hold blocks until all have their addresses.
        match block.exit {
            Exit::None | Exit::Jump(_) => {}
            Exit::Branch { condition, otherwise, .. } => {
                linked.add(&[Push(condition), JumpIfFalse(otherwise.0 as u32)], mark)
            }
            Exit::Call { function, back, then: Target::END } => {
                linked.add(&[Jump(function.0 as u32)], mark);
                heap.hold_end(back);
                continue;
            }
            Exit::Call { function, back, .. } => {
                linked.add(&[Jump(function.0 as u32)], mark);
                heap.symbols[back as usize].value = Value::UInt32(linked.size);
            }
            Exit::Return(slot) => linked.add(&[Push(slot), Copy, JumpIndirect(slot)], mark),
            Exit::Table { address, .. } => linked.add(&[JumpIndirect(address)], mark),
        }
        let following = code.order.get(position + 1).copied().or(code.runs_off.then_some(Target::END));
        if let Some(next) = block.exit.next().filter(|next| following != Some(*next)) {
            linked.add(&[Jump(next.0 as u32)], mark);
        }
    }
    for instruction in &mut linked.instructions {
        if let Jump(target) | JumpIfFalse(target) = instruction {
            *target = addresses[*target as usize];
        }
    }
    for (slot, targets) in &code.tables {
        let items = targets.iter().map(|target| Value::UInt32(addresses[target.0])).collect();
        heap.symbols[*slot as usize].value = Value::Array { ty: "SystemUInt32Array".to_owned(), items };
    }
    linked
}

impl Linked {
    fn add(&mut self, instructions: &[Instruction], mark: Option<Mark>) {
        if let Some(sites) = &mut self.sites
            && sites.last().is_none_or(|last| last.1 != mark)
        {
            sites.push((self.size, mark));
        }
        for instruction in instructions {
            self.size += instruction.size();
            self.instructions.push(*instruction);
        }
    }

    pub fn site(&self, address: u32) -> Option<Site> {
        Some(self.sites.as_ref()?.iter().take_while(|mark| mark.0 <= address).last()?.1?.site)
    }

    pub fn source_map(&self, module: &Module, locator: &Locator) -> SourceMap {
        let methods = module.functions.iter().map(|function| format!("{}.{}", function.class, function.name));
        let mut map = SourceMap { methods: methods.collect(), ..SourceMap::default() };
        let (mut files, mut calls) = (HashMap::default(), HashMap::default());
        let mut shared = Vec::new();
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
            let Some(mark) = mark else {
                shared.push(map.positions.len());
                map.positions.push(Position { address, file: 0, method: u32::MAX, line: 1, column: 1, call: None });
                continue;
            };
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
        if !shared.is_empty() {
            let (file, method) =
                (files.get(&None).copied().unwrap_or(map.files.len() as u32), map.methods.len() as u32);
            map.files.extend((!files.contains_key(&None)).then(|| LIBRARY_FILE.to_owned()));
            map.methods.push(format!("{}.<shared>", module.name.rsplit('.').next().unwrap_or_default()));
            shared.into_iter().for_each(|at| (map.positions[at].file, map.positions[at].method) = (file, method));
        }
        map
    }
}
