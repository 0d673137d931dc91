//! `DataDictionary`.

use foldhash::HashMap;

use super::list::deep_clone;
use super::token::{self, DataError, Key};
use crate::Machine;
use crate::Value::{self, Bool};
use crate::call::{Call, Extern, Handler};
use crate::stop::{Result, bad_argument, halt};
use crate::store::{Id, Object, Store};
use crate::types::Type;

/// Entries come in .NET's order: as added, with a new one taking the place of the last removed.
#[derive(Default)]
pub(crate) struct Dictionary {
    entries: Vec<Option<(Value, Value)>>,
    free: Vec<usize>,
    places: HashMap<Key, usize>,
    /// The list that `GetKeys` gives until a key is added or removed.
    keys: Option<Value>,
}

impl Dictionary {
    pub const ENTRY_BYTES: usize = 128;

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    pub fn held(&self) -> impl Iterator<Item = Value> {
        self.entries.iter().flatten().flat_map(|(key, value)| [*key, *value]).chain(self.keys)
    }
}

pub(super) fn find(callee: &Extern) -> Option<Handler> {
    Some(match callee.name {
        "ctor" => |c| Ok(Value::Ref(Type::DICTIONARY, new(c.m, Vec::new())?)),
        "ShallowClone" => |c| {
            let pairs = pairs(&c.m.store, c.id(0)?);
            Ok(Value::Ref(Type::DICTIONARY, new(c.m, pairs)?))
        },
        "DeepClone" => |c| Ok(Value::Ref(Type::DICTIONARY, deep_clone(c, c.id(0)?, 0)?)),
        "get_Count" => |c| Ok(Value::I32(count(&c.m.store, c.id(0)?) as i32)),
        "ContainsKey" => |c| Ok(Bool(get(c)?.is_some())),
        "ContainsValue" => |c| Ok(Bool(pairs(&c.m.store, c.id(0)?).iter().any(|pair| c.m.equals(pair.1, c.arg(1))))),
        "get_Item" => |c| get(c)?.ok_or_else(|| halt("KeyNotFoundException: the dictionary has no such key.")),
        "TryGetValue" => |c| get(c).and_then(|found| token::answer(c, found.ok_or(DataError::KeyDoesNotExist))),
        "set_Item" | "SetValue" | "Add" => |c| {
            if c.callee.name == "Add" && get(c)?.is_some() {
                return Err(bad_argument("the dictionary has that key already"));
            }
            let (id, key, value) = (c.id(0)?, c.arg(1), c.arg(2));
            insert(c.m, id, key, value).map(|()| Value::Null)
        },
        "Remove" => |c| {
            let (key, dictionary) = (key_of(c.m, c.arg(1)), receiver(c)?);
            let removed = dictionary.places.remove(&key).and_then(|place| {
                dictionary.free.push(place);
                dictionary.keys = None;
                dictionary.entries[place].take()
            });
            if c.count() == 2 {
                return Ok(Bool(removed.is_some()));
            }
            token::answer(c, removed.map(|pair| pair.1).ok_or(DataError::KeyDoesNotExist))
        },
        "Clear" => |c| {
            *receiver(c)? = Dictionary::default();
            Ok(Value::Null)
        },
        "GetKeys" => |c| {
            if let Some(keys) = receiver(c)?.keys {
                return Ok(keys);
            }
            let keys = c.new_items(pairs(&c.m.store, c.id(0)?).iter().map(|pair| pair.0).collect())?;
            Ok(*receiver(c)?.keys.insert(keys))
        },
        "GetValues" => |c| c.new_items(pairs(&c.m.store, c.id(0)?).iter().map(|pair| pair.1).collect()),
        _ => return None,
    })
}

fn open(store: &mut Store, id: Id) -> Result<&mut Dictionary> {
    match store.get_mut(id) {
        Object::Dictionary(dictionary) => Ok(dictionary),
        _ => Err(crate::stop::null_reference()),
    }
}

fn receiver<'c>(c: &'c mut Call) -> Result<&'c mut Dictionary> {
    let id = c.id(0)?;
    open(&mut c.m.store, id)
}

fn key_of(machine: &Machine, token: Value) -> Key {
    if let Value::Token(token) = token { machine.key(token) } else { Key::Bits(0, 0, None) }
}

fn get(c: &mut Call) -> Result<Option<Value>> {
    let (key, dictionary) = (key_of(c.m, c.arg(1)), receiver(c)?);
    Ok(dictionary.places.get(&key).and_then(|place| dictionary.entries[*place]).map(|pair| pair.1))
}

pub(super) fn count(store: &Store, id: Id) -> usize {
    if let Object::Dictionary(dictionary) = store.get(id) { dictionary.places.len() } else { 0 }
}

pub(crate) fn pairs(store: &Store, id: Id) -> Vec<(Value, Value)> {
    if let Object::Dictionary(it) = store.get(id) { it.entries.iter().flatten().copied().collect() } else { Vec::new() }
}

pub(crate) fn new(machine: &mut Machine, pairs: Vec<(Value, Value)>) -> Result<Id> {
    let id = machine.store.add(Object::Dictionary(Box::default()))?;
    fill(machine, id, pairs).map(|()| id)
}

pub(crate) fn fill(machine: &mut Machine, id: Id, pairs: Vec<(Value, Value)>) -> Result<()> {
    pairs.into_iter().try_for_each(|(key, value)| insert(machine, id, key, value))
}

fn insert(machine: &mut Machine, id: Id, key: Value, value: Value) -> Result<()> {
    machine.store.charge(Dictionary::ENTRY_BYTES)?;
    let (lookup, dictionary) = (key_of(machine, key), open(&mut machine.store, id)?);
    let place = *dictionary.places.entry(lookup).or_insert_with(|| {
        dictionary.keys = None;
        dictionary.free.pop().unwrap_or_else(|| {
            dictionary.entries.push(None);
            dictionary.entries.len() - 1
        })
    });
    // The first key stays, since the lookup table may refer to it.
    dictionary.entries[place].get_or_insert((key, value)).1 = value;
    Ok(())
}
