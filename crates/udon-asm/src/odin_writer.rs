//! Writes a graph of nodes in Odin Serializer's binary format, numbering types and nodes as Odin does.

use std::collections::HashMap;

use crate::Value;
use crate::odin::{Item, MAX_DEPTH, Node};

struct Writer<'a> {
    nodes: &'a [Node<'a>],
    bytes: Vec<u8>,
    types: HashMap<&'a str, u32>,
    ids: HashMap<usize, u32>,
    /// The former index of each Unity object that is still in use, in their new order.
    externals: Vec<u32>,
    external_ids: HashMap<u32, u32>,
}

/// The root is the first node. Also gives the Unity objects in use. `None` if a value cannot be written back.
pub(crate) fn write(nodes: &[Node]) -> Option<(Vec<u8>, Vec<u32>)> {
    let (types, ids, external_ids) = Default::default();
    let mut writer = Writer { nodes, bytes: Vec::new(), types, ids, externals: Vec::new(), external_ids };
    writer.item("", &Item::Node(0), 0)?;
    Some((writer.bytes, writer.externals))
}

/// The code of its named form, and its bytes.
pub(crate) fn primitive(value: &Value) -> Option<(u8, Vec<u8>)> {
    Some(match value {
        Value::SByte(it) => (0x0f, it.to_le_bytes().into()),
        Value::Byte(it) => (0x11, it.to_le_bytes().into()),
        Value::Int16(it) => (0x13, it.to_le_bytes().into()),
        Value::UInt16(it) => (0x15, it.to_le_bytes().into()),
        Value::Int32(it) => (0x17, it.to_le_bytes().into()),
        Value::UInt32(it) => (0x19, it.to_le_bytes().into()),
        Value::Int64(it) => (0x1b, it.to_le_bytes().into()),
        Value::UInt64(it) => (0x1d, it.to_le_bytes().into()),
        Value::Single(it) => (0x1f, it.to_le_bytes().into()),
        Value::Double(it) => (0x21, it.to_le_bytes().into()),
        Value::Decimal { mantissa, scale } => {
            let size = mantissa.unsigned_abs();
            let flags = u32::from(*mantissa < 0) << 31 | u32::from(*scale) << 16;
            (0x23, [flags, (size >> 64) as u32, size as u32, (size >> 32) as u32].map(u32::to_le_bytes).concat())
        }
        Value::Char(it) => (0x25, it.to_le_bytes().into()),
        Value::String(text) => (0x27, wide(&text.encode_utf16().collect::<Vec<_>>())),
        Value::Utf16(units) => (0x27, wide(units)),
        Value::Boolean(it) => (0x2b, vec![u8::from(*it)]),
        Value::Null => (0x2d, Vec::new()),
        _ => return None,
    })
}

fn wide(units: &[u16]) -> Vec<u8> {
    let header = [1].into_iter().chain((units.len() as u32).to_le_bytes());
    header.chain(units.iter().flat_map(|unit| unit.to_le_bytes())).collect()
}

impl<'a> Writer<'a> {
    fn word(&mut self, word: u32) {
        self.bytes.extend(word.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.bytes.extend(wide(&text.encode_utf16().collect::<Vec<_>>()));
    }

    /// An entry with no name has the next code.
    fn start(&mut self, code: u8, name: &str) {
        self.bytes.push(code + u8::from(name.is_empty()));
        if !name.is_empty() {
            self.text(name);
        }
    }

    fn ty(&mut self, name: &'a str) {
        let next = self.types.len() as u32;
        match self.types.get(name).copied() {
            _ if name.is_empty() => self.bytes.push(0x2e),
            Some(id) => {
                self.bytes.push(0x30);
                self.word(id);
            }
            None => {
                self.types.insert(name, next);
                self.bytes.push(0x2f);
                self.word(next);
                self.text(name);
            }
        }
    }

    fn item(&mut self, name: &str, item: &Item, depth: usize) -> Option<()> {
        match item {
            Item::Value(value) => {
                let (code, bytes) = primitive(value)?;
                self.start(code, name);
                self.bytes.extend(bytes);
            }
            Item::Primitives(bytes, size) => {
                self.bytes.push(8);
                self.word((bytes.len() as u32).checked_div(*size)?);
                self.word(*size);
                self.bytes.extend(bytes.iter());
            }
            Item::External(former) => {
                let (former, next) = ((*former)?, self.externals.len() as u32);
                let id = *self.external_ids.entry(former).or_insert(next);
                self.externals.extend((id == next).then_some(former));
                self.start(0x0b, name);
                self.word(id);
            }
            Item::Node(at) => match self.ids.get(at).copied() {
                Some(id) => {
                    self.start(9, name);
                    self.word(id);
                }
                None if depth < MAX_DEPTH => self.node(name, *at, depth)?,
                None => return None,
            },
        }
        Some(())
    }

    fn node(&mut self, name: &str, at: usize, depth: usize) -> Option<()> {
        let node = &self.nodes[at];
        self.start(if node.is_struct { 3 } else { 1 }, name);
        self.ty(&node.ty);
        if !node.is_struct {
            let id = self.ids.len() as u32;
            self.ids.insert(at, id);
            self.word(id);
        }
        let mut written = 0;
        for (run, length) in &node.arrays {
            self.items(node.items.get(written..run.start)?, depth)?;
            self.bytes.push(6);
            self.bytes.extend(length.to_le_bytes());
            self.items(node.items.get(run.clone())?, depth)?;
            self.bytes.push(7);
            written = run.end;
        }
        self.items(&node.items[written..], depth)?;
        self.bytes.push(5);
        Some(())
    }

    fn items(&mut self, items: &[(String, Item)], depth: usize) -> Option<()> {
        items.iter().try_for_each(|(name, item)| self.item(name, item, depth + 1))
    }
}
