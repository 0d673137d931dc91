//! An UdonBehaviour's public variables: the values that its Inspector gives the program.

use std::rc::Rc;

use crate::odin::{self, Item, Node};
use crate::serialized::{item, text, udon_name};
use crate::{Value, odin_writer};

const TABLE: &str = "VRC.Udon.Common.UdonVariableTable, VRC.Udon.Common";
const LIST: &str =
    "System.Collections.Generic.List`1[[VRC.Udon.Common.Interfaces.IUdonVariable, VRC.Udon.Common]], mscorlib";
const MAX_DEPTH: usize = 16;

/// A variable's value. Its types are .NET's full names, with or without their assembly.
#[derive(Debug, Clone, PartialEq)]
pub enum Stored {
    /// A number, a character, a string, a Boolean or null. An enum is a `UInt64`.
    Plain(Value),
    /// An index into the behaviour's `publicVariablesUnityEngineObjects`.
    Object(u32),
    Array {
        ty: String,
        items: Vec<Stored>,
    },
    /// Unity's vectors and colours have fields with no names.
    Fields {
        ty: String,
        is_struct: bool,
        fields: Vec<(String, Stored)>,
    },
}

/// Variables that are not set keep their bytes, whatever their type.
pub struct Variables<'a> {
    nodes: Vec<Node<'a>>,
    list: usize,
    /// A value may name one node many times, so the items that it unfolds to are limited.
    budget: usize,
}

impl<'a> Variables<'a> {
    /// No bytes are an empty table. An error reads on from "The public variables".
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let budget = bytes.len().saturating_mul(4);
        if bytes.is_empty() {
            let items = vec![typed(LIST), ("Variables".to_owned(), Item::Node(1))];
            let root = Node { ty: TABLE.into(), items, arrays: vec![(0..2, 1)], is_struct: false };
            return Ok(Self { nodes: vec![root, Node { ty: LIST.into(), ..Node::default() }], list: 1, budget });
        }
        let nodes = odin::read(bytes).map_err(|offset| format!("are damaged or cut off at byte {offset}"))?;
        match item(&nodes[0], "Variables") {
            Some(&Item::Node(list)) if list != 0 => Ok(Self { nodes, list, budget }),
            _ => Err("are no table of variables".to_owned()),
        }
    }

    /// Each variable's name, the Udon name of its declared type, and its value if that has a form here.
    pub fn all(&self) -> Vec<(&str, String, Option<Stored>)> {
        let mut budget = self.budget;
        let listed = self.nodes[self.list].items.iter().filter_map(|(_, listed)| {
            let node = self.node(listed)?;
            let ty = udon_name(&node.ty).strip_prefix("VRCUdonCommonUdonVariable")?.to_owned();
            Some((text(node, "SymbolName")?, ty, self.stored(item(node, "Value")?, 0, &mut budget)))
        });
        listed.collect()
    }

    /// `ty` is the declared type's .NET name.
    pub fn set(&mut self, name: &str, ty: &str, value: &Stored) {
        let value = self.item_of(value);
        let value_type = match &value {
            Item::Value(Value::Null) => "System.Object, mscorlib",
            _ => ty,
        };
        let symbol = ("SymbolName".to_owned(), Item::Value(Value::String(name.to_owned())));
        let items = vec![typed("System.String, mscorlib"), symbol, typed(value_type), ("Value".to_owned(), value)];
        let ty = format!("VRC.Udon.Common.UdonVariable`1[[{ty}]], VRC.Udon.Common").into();
        let variable = (String::new(), self.add(Node { ty, items, arrays: vec![(0..4, 2)], is_struct: false }));
        match self.position(name) {
            Some(at) => self.nodes[self.list].items[at] = variable,
            None => self.nodes[self.list].items.push(variable),
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(at) = self.position(name) {
            self.nodes[self.list].items.remove(at);
        }
    }

    /// Also gives the former index of each Unity object that is still in use, in their new order.
    pub fn write(mut self) -> Result<(Vec<u8>, Vec<u32>), String> {
        let list = &mut self.nodes[self.list];
        list.arrays = whole(list.items.len());
        odin_writer::write(&self.nodes).ok_or_else(|| "hold a value that cannot be written back".to_owned())
    }

    fn node(&self, item: &Item) -> Option<&Node<'a>> {
        if let Item::Node(at) = item { Some(&self.nodes[*at]) } else { None }
    }

    fn position(&self, name: &str) -> Option<usize> {
        let is_named = |listed| self.node(listed).is_some_and(|node| text(node, "SymbolName") == Some(name));
        self.nodes[self.list].items.iter().position(|(_, listed)| is_named(listed))
    }

    fn add(&mut self, node: Node<'a>) -> Item<'a> {
        self.nodes.push(node);
        Item::Node(self.nodes.len() - 1)
    }

    fn stored(&self, item: &Item, depth: usize, budget: &mut usize) -> Option<Stored> {
        let size = if let Item::Value(Value::String(text)) = item { text.len() } else { 0 };
        *budget = budget.checked_sub(size + 1)?;
        let node = match item {
            Item::Value(value) => return Some(Stored::Plain(value.clone())),
            Item::External(index) => return index.map(Stored::Object),
            _ => self.node(item).filter(|_| depth < MAX_DEPTH)?,
        };
        let ty = node.ty.to_string();
        if let [(_, Item::Primitives(bytes, _))] = &node.items[..] {
            *budget = budget.checked_sub(bytes.len())?;
            let items = odin::primitives(udon_name(&ty).strip_suffix("Array")?, bytes)?;
            return Some(Stored::Array { ty, items: items.into_iter().map(Stored::Plain).collect() });
        }
        let fields = node.items.iter().map(|(name, item)| Some((name.clone(), self.stored(item, depth + 1, budget)?)));
        let fields: Vec<_> = fields.collect::<Option<_>>()?;
        Some(match is_array(&ty) {
            true => Stored::Array { ty, items: fields.into_iter().map(|(_, item)| item).collect() },
            false => Stored::Fields { ty, is_struct: node.is_struct, fields },
        })
    }

    fn item_of(&mut self, value: &Stored) -> Item<'a> {
        let node = match value {
            Stored::Plain(value) => return Item::Value(value.clone()),
            Stored::Object(index) => return Item::External(Some(*index)),
            Stored::Array { ty, items } => match primitive_size(ty) {
                Some(size) => {
                    let bytes = |item: &Stored| match item {
                        Stored::Plain(value) => odin_writer::primitive(value).unwrap_or_default().1,
                        _ => Vec::new(),
                    };
                    let all = Item::Primitives(items.iter().flat_map(bytes).collect(), size);
                    Node { ty: Rc::from(&**ty), items: vec![(String::new(), all)], ..Node::default() }
                }
                None => {
                    let items: Vec<_> = items.iter().map(|item| (String::new(), self.item_of(item))).collect();
                    Node { ty: Rc::from(&**ty), arrays: whole(items.len()), items, is_struct: false }
                }
            },
            Stored::Fields { ty, is_struct, fields } => {
                let items = fields.iter().map(|(name, field)| (name.clone(), self.item_of(field))).collect();
                Node { ty: Rc::from(&**ty), items, arrays: Vec::new(), is_struct: *is_struct }
            }
        };
        self.add(node)
    }
}

/// Odin writes each member of an `ISerializable` after its type.
fn typed<'a>(ty: &str) -> (String, Item<'a>) {
    ("type".to_owned(), Item::Value(Value::String(ty.to_owned())))
}

fn whole(length: usize) -> Vec<(std::ops::Range<usize>, u64)> {
    vec![(0..length, length as u64)]
}

fn is_array(ty: &str) -> bool {
    ty.split(", ").next().is_some_and(|name| name.ends_with("[]"))
}

/// Of an item, if Odin writes this array as one block.
fn primitive_size(array: &str) -> Option<u32> {
    Some(match udon_name(array).strip_prefix("System")?.strip_suffix("Array")? {
        "Boolean" | "Byte" | "SByte" => 1,
        "Char" | "Int16" | "UInt16" => 2,
        "Int32" | "UInt32" | "Single" => 4,
        "Int64" | "UInt64" | "Double" => 8,
        "Decimal" => 16,
        _ => return None,
    })
}
