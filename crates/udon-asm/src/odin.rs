//! Reads Odin Serializer's binary format into a graph of nodes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::Value;

pub(crate) const MAX_DEPTH: usize = 128;
/// A heap of the greatest size takes about 16 entries a slot.
const MAX_ENTRIES: usize = 1 << 24;

pub(crate) enum Item<'a> {
    Value(Value),
    Node(usize),
    /// The bytes of an array of primitives, and the size of one.
    Primitives(Cow<'a, [u8]>, u32),
    /// A Unity object, by its place in the list that the asset holds beside the stream. Other uses of Odin name it
    /// otherwise.
    External(Option<u32>),
}

#[derive(Default)]
pub(crate) struct Node<'a> {
    /// Assembly-qualified.
    pub ty: Rc<str>,
    /// With their names, if any. An array's items are among its node's.
    pub items: Vec<(String, Item<'a>)>,
    /// The runs of items that are an array, each with its stated length.
    pub arrays: Vec<(Range<usize>, u64)>,
    pub is_struct: bool,
}

struct Reader<'a> {
    rest: &'a [u8],
    types: HashMap<u32, Rc<str>>,
}

impl<'a> Reader<'a> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        Some(*bytes)
    }

    fn word(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn bytes(&mut self, count: u32, size: u32) -> Option<&'a [u8]> {
        self.rest.split_off(..(count as usize).checked_mul(size as usize)?)
    }

    fn units(&mut self) -> Option<Vec<u16>> {
        let ([is_wide], count) = (self.take()?, self.word()?);
        Some(if is_wide == 0 {
            self.bytes(count, 1)?.iter().map(|byte| u16::from(*byte)).collect()
        } else {
            self.bytes(count, 2)?.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect()
        })
    }

    fn text(&mut self) -> Option<String> {
        self.units().map(|units| String::from_utf16_lossy(&units))
    }

    fn ty(&mut self) -> Option<Rc<str>> {
        match self.take()? {
            [0x2e] => Some(Rc::default()),
            [0x2f] => {
                let (id, name) = (self.word()?, Rc::<str>::from(self.text()?));
                self.types.insert(id, name.clone());
                (name.len() <= 4096).then_some(name)
            }
            [0x30] => self.word().and_then(|id| self.types.get(&id).cloned()),
            _ => None,
        }
    }

    /// `code` is that of the named form.
    fn primitive(&mut self, code: u8) -> Option<Value> {
        Some(match code {
            0x0f => Value::SByte(i8::from_le_bytes(self.take()?)),
            0x11 => Value::Byte(u8::from_le_bytes(self.take()?)),
            0x13 => Value::Int16(i16::from_le_bytes(self.take()?)),
            0x15 => Value::UInt16(u16::from_le_bytes(self.take()?)),
            0x17 => Value::Int32(i32::from_le_bytes(self.take()?)),
            0x19 => Value::UInt32(self.word()?),
            0x1b => Value::Int64(i64::from_le_bytes(self.take()?)),
            0x1d => Value::UInt64(u64::from_le_bytes(self.take()?)),
            0x1f => Value::Single(f32::from_le_bytes(self.take()?)),
            0x21 => Value::Double(f64::from_le_bytes(self.take()?)),
            0x23 => {
                let [flags, high, low, middle] = [self.word()?, self.word()?, self.word()?, self.word()?];
                let size = i128::from(high) << 64 | i128::from(middle) << 32 | i128::from(low);
                let scale = Some(flags.to_le_bytes()[2]).filter(|scale| *scale <= 28)?;
                Value::Decimal { mantissa: if flags >> 31 == 1 { -size } else { size }, scale }
            }
            0x25 => Value::Char(u16::from_le_bytes(self.take()?)),
            0x27 => Value::from_utf16(&self.units()?),
            0x29 => self.take::<16>().map(|_| Value::Opaque { ty: "SystemGuid".to_owned() })?,
            0x2b => Value::Boolean(self.take()? != [0]),
            0x2d => Value::Null,
            _ => return None,
        })
    }

    fn graph(&mut self) -> Option<Vec<Node<'a>>> {
        let (mut nodes, mut open, mut by_id) = (Vec::<Node>::new(), Vec::<usize>::new(), HashMap::new());
        for _ in 0..MAX_ENTRIES {
            // Most entries have a named form, and an unnamed one with the next code.
            let (code, is_named) = match self.take()? {
                [code @ 5..=8] => (code, false),
                [code @ 0x32..=0x33] => (0x32, code == 0x32),
                [code] => (code.checked_sub(1)? | 1, code % 2 == 1),
            };
            let name = if is_named { self.text()? } else { String::new() };
            let parent = open.last().copied();
            let item = match code {
                1 | 3 if open.len() < MAX_DEPTH => {
                    nodes.push(Node { ty: self.ty()?, is_struct: code == 3, ..Node::default() });
                    if code == 1 {
                        by_id.insert(self.word()?, nodes.len() - 1);
                    }
                    open.push(nodes.len() - 1);
                    Item::Node(nodes.len() - 1)
                }
                5 if open.pop()? == 0 => return Some(nodes),
                5 => continue,
                6 | 7 => {
                    let Node { items, arrays, .. } = &mut nodes[parent?];
                    match code {
                        6 => arrays.push((items.len()..items.len(), u64::from_le_bytes(self.take()?))),
                        _ => arrays.last_mut()?.0.end = items.len(),
                    }
                    continue;
                }
                8 => {
                    let (count, size) = (self.word()?, self.word()?);
                    Item::Primitives(self.bytes(count, size)?.into(), size)
                }
                9 => Item::Node(*by_id.get(&self.word()?)?),
                0x0b => Item::External(Some(self.word()?)),
                0x0d => self.take::<16>().map(|_| Item::External(None))?,
                0x32 => self.units().map(|_| Item::External(None))?,
                _ => Item::Value(self.primitive(code)?),
            };
            match parent {
                Some(parent) => nodes[parent].items.push((name, item)),
                None if open.is_empty() => return None,
                None => {}
            }
        }
        None
    }
}

/// The root is the first node. An error gives the offset at which reading stopped.
pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Node<'_>>, usize> {
    let mut reader = Reader { rest: bytes, types: HashMap::new() };
    reader.graph().ok_or(bytes.len() - reader.rest.len())
}

/// The items of an array of primitives, by the Udon name of their type.
pub(crate) fn primitives(element: &str, bytes: &[u8]) -> Option<Vec<Value>> {
    let names = [
        "SByte", "Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal",
        "Char", "String", "Guid", "Boolean",
    ];
    let code = 0x0f + 2 * names.iter().position(|name| element.strip_prefix("System") == Some(name))? as u8;
    let mut reader = Reader { rest: bytes, types: HashMap::new() };
    std::iter::from_fn(|| (!reader.rest.is_empty()).then(|| reader.primitive(code))).collect()
}
