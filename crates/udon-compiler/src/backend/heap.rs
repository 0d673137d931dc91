//! Gives variables their slots, and slots their names.

use std::fmt::Write;

use foldhash::HashMap;
use scenewright_udon_asm::{END, LAST_CALL, Symbol, Value};

use crate::ir::{ExternId, Module, VariableId, VariableKind};

/// An index into the heap.
pub(super) type Slot = u32;

pub(super) const ADDRESS: &str = "SystemUInt32";

pub(super) struct Heap<'m> {
    module: &'m Module,
    pub symbols: Vec<Symbol>,
    variables: Vec<Option<Slot>>,
    externs: Vec<Option<Slot>>,
    signatures: HashMap<&'m str, Slot>,
    /// The symbols whose names other programs or the runtime know.
    known: HashMap<&'m str, Slot>,
    /// How many made-up names there are of each stem.
    counts: HashMap<String, u32>,
    constants: Vec<Slot>,
    indexes: Vec<Slot>,
    new_frame: Option<Slot>,
    stem: String,
}

impl<'m> Heap<'m> {
    /// Starts with every known name, so that no made-up one takes it.
    pub fn new(module: &'m Module) -> Self {
        let mut heap = Self {
            module,
            symbols: Vec::with_capacity(module.variables.len() + module.externs.len()),
            variables: vec![None; module.variables.len()],
            externs: vec![None; module.externs.len()],
            signatures: HashMap::default(),
            known: HashMap::default(),
            counts: HashMap::default(),
            constants: Vec::new(),
            indexes: Vec::new(),
            new_frame: None,
            stem: String::new(),
        };
        for field in &module.fields {
            let slot = heap.declare(field.variable) as usize;
            (heap.symbols[slot].exported, heap.symbols[slot].sync) = (field.is_exported, field.sync);
        }
        let all = (0..module.variables.len() as u32).map(VariableId);
        let shared = all.filter(|id| matches!(module[*id].kind, VariableKind::Field | VariableKind::Shared));
        let entries = module.functions.iter().filter(|function| function.entry.is_some());
        let passed = entries.flat_map(|it| it.parameters.iter().map(|parameter| parameter.variable).chain(it.result));
        for id in shared.chain(passed).filter(|id| !module[*id].name.is_empty()) {
            heap.declare(id);
        }
        heap
    }

    fn declare(&mut self, id: VariableId) -> Slot {
        let variable = &self.module[id];
        let slot = *self.known.entry(&variable.name).or_insert_with(|| {
            self.symbols.push(Symbol::new(&variable.name, &variable.ty, variable.value.clone()));
            self.symbols.len() as Slot - 1
        });
        *self.variables[id.0 as usize].insert(slot)
    }

    /// Whether it could pass for a return address on the stack.
    pub fn is_address(&self, slot: Slot) -> bool {
        self.symbols[slot as usize].ty == ADDRESS
    }

    pub fn slot_if_any(&self, id: VariableId) -> Option<Slot> {
        self.variables[id.0 as usize]
    }

    pub fn slot(&mut self, id: VariableId) -> Slot {
        if let Some(slot) = self.variables[id.0 as usize] {
            return slot;
        }
        let variable = &self.module[id];
        let stem: &[&str] = match variable.kind {
            VariableKind::Constant => &["__const_"],
            VariableKind::This => &["__this_"],
            VariableKind::Field | VariableKind::Shared => &["__gintnl_"],
            VariableKind::Result => &["__intnl_returnValSymbol_"],
            _ if variable.name.is_empty() => &["__intnl_"],
            _ => &["__lcl_", &variable.name, "_"],
        };
        let slot = self.add(stem, &variable.ty, variable.value.clone());
        *self.variables[id.0 as usize].insert(slot)
    }

    /// Gives a variable a new slot, which no other program knows, and returns the slot that it had.
    pub fn relocate(&mut self, id: VariableId) -> Slot {
        let (earlier, variable) = (self.slot(id), &self.module[id]);
        let numbered = variable.name.strip_suffix("__param").and_then(|it| it.strip_prefix("__")?.split_once('_'));
        let name = numbered.map_or(variable.name.as_str(), |(_, name)| name);
        let stem: &[&str] = if name.is_empty() { &["__intnl_"] } else { &["__lcl_", name, "_"] };
        self.variables[id.0 as usize] = Some(self.add(stem, &variable.ty, Value::Null));
        earlier
    }

    /// A new slot, named by the parts of `stem`, its type and a number.
    pub fn add(&mut self, stem: &[&str], ty: &str, value: Value) -> Slot {
        let name = self.made_up_name(stem, ty);
        self.symbols.push(Symbol::new(name, ty, value));
        self.symbols.len() as Slot - 1
    }

    /// For the return address of an event's last call. Its name says so, since assembly text has no values.
    pub fn hold_end(&mut self, slot: Slot) {
        let name = self.made_up_name(&[LAST_CALL], "SystemUInt32");
        self.symbols[slot as usize] = Symbol::new(name, "SystemUInt32", Value::UInt32(END));
    }

    fn made_up_name(&mut self, stem: &[&str], ty: &str) -> String {
        self.stem.clear();
        self.stem.extend(stem.iter().copied().chain([ty, "_"]));
        let count = match self.counts.get_mut(&self.stem) {
            Some(count) => count,
            None => self.counts.entry(self.stem.clone()).or_default(),
        };
        let mut name = String::with_capacity(self.stem.len() + 4);
        while name.is_empty() || self.known.contains_key(name.as_str()) {
            name.clone_from(&self.stem);
            _ = write!(name, "{count}");
            *count += 1;
        }
        name
    }

    /// One of the back end's own few constants. `Null` is an `object`.
    pub fn constant(&mut self, value: Value) -> Slot {
        if let Some(slot) = self.constants.iter().find(|slot| self.symbols[**slot as usize].value == value) {
            return *slot;
        }
        let slot = self.add(&["__const_"], value.ty().unwrap_or("SystemObject"), value.clone());
        self.constants.push(slot);
        slot
    }

    /// Where a frame is while it is filled.
    pub fn new_frame(&mut self) -> Slot {
        let slot = self.new_frame.unwrap_or_else(|| self.add(&["__gintnl_frame_"], "SystemObjectArray", Value::Null));
        *self.new_frame.insert(slot)
    }

    /// A constant that indexes a frame.
    pub fn index(&mut self, index: usize) -> Slot {
        while self.indexes.len() <= index {
            let slot = self.add(&["__const_"], "SystemInt32", Value::Int32(self.indexes.len() as i32));
            self.indexes.push(slot);
        }
        self.indexes[index]
    }

    pub fn extern_slot(&mut self, id: ExternId) -> Slot {
        let module = self.module;
        let slot = self.externs[id.0 as usize].unwrap_or_else(|| self.signature(&module[id]));
        *self.externs[id.0 as usize].insert(slot)
    }

    pub fn signature(&mut self, signature: &'m str) -> Slot {
        *self.signatures.entry(signature).or_insert_with(|| {
            self.symbols.push(Symbol::hidden(signature));
            self.symbols.len() as Slot - 1
        })
    }
}
