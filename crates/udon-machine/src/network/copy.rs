//! Copies a world for another player, so that the two share nothing that can change.

use foldhash::HashMap;

use super::World;
use crate::externs::{fill_dictionary, pairs_of};
use crate::stop::Result;
use crate::store::{Id, Object};
use crate::types::Type;
use crate::{Machine, Value};

#[derive(Default)]
struct Copies {
    by_original: HashMap<Id, Id>,
    /// Originals whose copies are still empty. Chains may be of any length, so nothing recurses.
    unfilled: Vec<(Id, Id)>,
}

impl Machine<'_> {
    /// Gives a cloned world objects of its own.
    pub(super) fn separate(&mut self, mut world: World) -> Result<World> {
        self.store.pin(world.slots.len() * size_of::<Value>() + world.scene.bytes())?;
        let mut copies = Copies::default();
        for value in world.slots.iter_mut().chain(world.scene.held_mut()) {
            *value = self.copy_of(*value, &mut copies)?;
        }
        while let Some((original, copy)) = copies.unfilled.pop() {
            if matches!(self.store.get(original), Object::Dictionary(_)) {
                let mut pairs = pairs_of(&self.store, original);
                for (key, value) in &mut pairs {
                    (*key, *value) = (self.copy_of(*key, &mut copies)?, self.copy_of(*value, &mut copies)?);
                }
                fill_dictionary(self, copy, pairs)?;
                continue;
            }
            for at in 0..self.store.items(copy).len() {
                let item = self.copy_of(self.store.items(copy)[at], &mut copies)?;
                self.store.items_mut(copy)[at] = item;
            }
        }
        Ok(world)
    }

    fn copy_of(&mut self, value: Value, copies: &mut Copies) -> Result<Value> {
        let Some(original) = value.object().filter(|id| *id != Id::NOTHING && value.ty() != Type::PLAYER) else {
            return Ok(value);
        };
        let copy = match copies.by_original.get(&original) {
            Some(copy) => *copy,
            None => {
                let object = match self.store.get(original) {
                    Object::Free | Object::Text(_) => return Ok(value),
                    Object::Items(items) => Object::Items(items.clone()),
                    Object::Builder(text) => Object::Builder(text.clone()),
                    Object::Dictionary(_) => Object::Dictionary(Box::default()),
                };
                let copy = self.store.add(object)?;
                copies.by_original.insert(original, copy);
                copies.unfilled.push((original, copy));
                copy
            }
        };
        Ok(match value {
            Value::Token(token) => Value::Token(crate::value::Token { object: Some(copy), ..token }),
            _ => Value::Ref(value.ty(), copy),
        })
    }
}
