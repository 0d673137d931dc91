//! Reads a program as a `SerializedUdonProgramAsset` holds it: Odin's binary format, usually under gzip.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::io::Read;

use crate::odin::{self, Item, Node};
use crate::{HEAP_LIMIT, Instruction, Interpolation, Label, Program, Symbol, Value};

/// The most bytes that a serialized program may unpack to.
pub const SERIALIZED_LIMIT: usize = 256 << 20;
const MAX_VALUE_DEPTH: usize = 32;

/// An error reads on from "The serialized program".
pub fn read_serialized(bytes: &[u8]) -> Result<Program, String> {
    let mut unpacked = Vec::new();
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let mut decoder = flate2::read::GzDecoder::new(bytes).take(SERIALIZED_LIMIT as u64 + 1);
        decoder.read_to_end(&mut unpacked).map_err(|error| format!("cannot be unpacked ({error})"))?;
    }
    let bytes = if unpacked.is_empty() { bytes } else { &unpacked };
    if bytes.len() > SERIALIZED_LIMIT {
        return Err(format!("is over {} MiB", SERIALIZED_LIMIT >> 20));
    }
    let nodes = odin::read(bytes).map_err(|offset| format!("is damaged or cut off at byte {offset}"))?;
    let graph = Graph { nodes, budget: Cell::new(bytes.len().saturating_mul(4)) };
    let root = &graph.nodes[0];
    if text(root, "InstructionSetIdentifier") != Some("UDON") {
        return Err("is not Udon's".to_owned());
    }
    let Some([(_, Item::Primitives(code, _))]) = graph.child(root, "ByteCode").map(|node| &node.items[..]) else {
        return Err("has no code".to_owned());
    };
    let mut program = Program { code: decode(code)?, ..Program::default() };
    graph.fill(root, &mut program).ok_or("has a damaged heap or symbol table")?;
    Ok(program)
}

fn decode(bytes: &[u8]) -> Result<Vec<Instruction>, String> {
    let (words, rest) = bytes.as_chunks();
    let mut words = words.iter().map(|word| u32::from_be_bytes(*word)).enumerate();
    let mut code = Vec::new();
    while let Some((at, opcode)) = words.next() {
        let mut operand = || words.next().map(|(_, word)| word).ok_or("ends inside an instruction");
        code.push(match opcode {
            0 => Instruction::Nop,
            1 => Instruction::Push(operand()?),
            2 => Instruction::Pop,
            4 => Instruction::JumpIfFalse(operand()?),
            5 => Instruction::Jump(operand()?),
            6 => Instruction::Extern(operand()?),
            7 => Instruction::Annotation(operand()?),
            8 => Instruction::JumpIndirect(operand()?),
            9 => Instruction::Copy,
            _ => return Err(format!("has the unknown opcode {opcode} at 0x{:08X}", at * 4)),
        });
    }
    if rest.is_empty() { Ok(code) } else { Err("ends inside an instruction".to_owned()) }
}

/// From an assembly-qualified name.
pub(crate) fn udon_name(qualified: &str) -> String {
    let names = qualified.split_inclusive(']').map(|part| part.split(", ").next().unwrap_or(part));
    let names = names.collect::<String>().replace("[]", "Array");
    let words = names.split(['.', '+', '[', ']', ',']);
    words.map(|word| word.split('`').next().unwrap_or(word)).collect()
}

pub(crate) fn item<'n, 'a>(node: &'n Node<'a>, name: &str) -> Option<&'n Item<'a>> {
    node.items.iter().find(|(each, _)| each == name).map(|(_, item)| item)
}

fn plain<'n>(node: &'n Node, name: &str) -> Option<&'n Value> {
    if let Item::Value(value) = item(node, name)? { Some(value) } else { None }
}

pub(crate) fn text<'n>(node: &'n Node, name: &str) -> Option<&'n str> {
    if let Value::String(text) = plain(node, name)? { Some(text) } else { None }
}

fn address(node: &Node, name: &str) -> Option<u32> {
    if let Value::UInt32(address) = plain(node, name)? { Some(*address) } else { None }
}

/// A symbol's name, address, whether it is exported, and type.
type Listed<'a> = (&'a str, u32, bool, Option<String>);

struct Graph<'a> {
    nodes: Vec<Node<'a>>,
    /// Shared nodes are copied into each value that names them, so their total size is limited.
    budget: Cell<usize>,
}

impl<'a> Graph<'a> {
    fn node(&self, item: &Item) -> Option<&Node<'a>> {
        if let Item::Node(at) = item { Some(&self.nodes[*at]) } else { None }
    }

    fn child(&self, node: &Node, name: &str) -> Option<&Node<'a>> {
        self.node(item(node, name)?)
    }

    fn list(&self, node: &Node, name: &str) -> Option<Vec<&Node<'a>>> {
        self.child(node, name)?.items.iter().map(|(_, item)| self.node(item)).collect()
    }

    fn symbols(&self, table: &Node) -> Option<Vec<Listed<'_>>> {
        let exported = self.child(table, "ExportedSymbols")?.items.iter();
        let exported: HashSet<&str> = exported
            .filter_map(
                |(_, item)| if let Item::Value(Value::String(name)) = item { Some(name.as_str()) } else { None },
            )
            .collect();
        let symbols = self.list(table, "Symbols")?.into_iter().map(|symbol| {
            let name = text(symbol, "Name")?;
            self.spend(name.len())?;
            Some((name, address(symbol, "Address")?, exported.contains(name), self.type_in(symbol, "Type")))
        });
        symbols.collect()
    }

    fn spend(&self, amount: usize) -> Option<()> {
        self.budget.get().checked_sub(amount + 1).map(|left| self.budget.set(left))
    }

    fn type_in(&self, node: &Node, name: &str) -> Option<String> {
        text(self.child(node, name)?, "").filter(|name| name.len() <= 4096).map(udon_name)
    }

    fn fill(&self, root: &Node, program: &mut Program) -> Option<()> {
        for slot in self.list(self.child(root, "Heap")?, "HeapDump")? {
            let (at, ty) = (address(slot, "Item1")? as usize, self.type_in(slot, "Item3")?);
            if program.heap.len() <= at {
                program.heap.resize(
                    Some(at + 1).filter(|size| *size <= HEAP_LIMIT)?,
                    Symbol::new("", "SystemObject", Value::Null),
                );
            }
            let value = self.value(item(self.child(slot, "Item2")?, "Value")?, &ty, 0)?;
            program.heap[at] = Symbol::new("", ty, value);
        }
        let mut by_name = HashMap::new();
        for (name, at, exported, ty) in self.symbols(self.child(root, "SymbolTable")?)? {
            let symbol = program.heap.get_mut(at as usize)?;
            (symbol.name, symbol.exported) = (name.to_owned(), exported);
            symbol.ty = ty.unwrap_or_else(|| symbol.ty.clone());
            by_name.insert(name, at as usize);
            if let ("__refl_typename", Value::String(class)) = (name, &symbol.value) {
                program.name.clone_from(class);
            }
        }
        for (name, address, exported, _) in self.symbols(self.child(root, "EntryPoints")?)? {
            program.labels.push(Label { name: name.to_owned(), address, exported });
        }
        for synced in self.list(self.child(root, "SyncMetadataTable")?, "SyncMetadata")? {
            let property = self.list(synced, "Properties")?.into_iter().next();
            let interpolation = match property.and_then(|property| plain(property, "InterpolationAlgorithm")) {
                Some(Value::UInt64(1)) => Interpolation::Linear,
                Some(Value::UInt64(2)) => Interpolation::Smooth,
                _ => Interpolation::None,
            };
            program.heap[*by_name.get(text(synced, "Name")?)?].sync = Some(interpolation);
        }
        if let Some(Value::Int32(order)) = plain(root, "UpdateOrder") {
            program.update_order = *order;
        }
        Some(())
    }

    /// `declared` is the Udon name of its box's or its array's element type.
    fn value(&self, item: &Item, declared: &str, depth: usize) -> Option<Value> {
        self.spend(if let Item::Value(Value::String(text)) = item { text.len() } else { 0 })?;
        let node = match item {
            // Odin writes every enum as 64 bits.
            Item::Value(Value::UInt64(value)) if !["SystemUInt64", "SystemObject"].contains(&declared) => {
                return Some(Value::Enum { ty: declared.to_owned(), value: value.cast_signed() });
            }
            Item::Value(value) => return Some(value.clone()),
            Item::Node(at) if depth < MAX_VALUE_DEPTH => &self.nodes[*at],
            _ => return Some(Value::Opaque { ty: declared.to_owned() }),
        };
        let ty = udon_name(&node.ty);
        let items = |element: &str| -> Option<Vec<Value>> {
            node.items.iter().map(|(_, item)| self.value(item, element, depth + 1)).collect()
        };
        let is_array = node.ty.split(", ").next().is_some_and(|name| name.ends_with("[]"));
        Some(match (ty.strip_suffix("Array").filter(|_| is_array), &node.items[..]) {
            (Some(element), [(_, Item::Primitives(bytes, _))]) => {
                self.spend(bytes.len())?;
                Value::Array { items: odin::primitives(element, bytes)?, ty }
            }
            (Some(element), _) => Value::Array { items: items(element)?, ty },
            _ if ty == "SystemRuntimeType" => Value::Type(udon_name(text(node, "")?)),
            _ if ty == "VRCUdonCommonUdonGameObjectComponentHeapReference" => Value::This,
            // A boxed primitive or enum.
            (_, [(name, Item::Value(value))])
                if name.is_empty() && (value.ty() == Some(&ty) || matches!(value, Value::UInt64(_))) =>
            {
                items(&ty)?.pop()?
            }
            _ => Value::Struct { fields: items("SystemObject")?, ty },
        })
    }
}
