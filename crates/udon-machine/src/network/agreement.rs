//! Whether the players see the same.

use foldhash::HashSet;

use super::PlayerId;
use crate::externs::pairs_of;
use crate::stop::{Reason, Result, Stop, stop};
use crate::store::{Object, narrow};
use crate::types::Type;
use crate::{Machine, Value};

const ITEMS_SHOWN: usize = 6;
const LETTERS_SHOWN: usize = 40;

fn disagreement(what: &str, first: (PlayerId, String), other: (PlayerId, String)) -> Box<Stop> {
    let expected = Some(format!("{}, as player {} has it", first.1, first.0));
    let actual = Some(format!("{} for player {}", other.1, other.0));
    stop(Reason::AssertFailed { expected, actual }, format!("The players disagree on {what}."))
}

impl Machine<'_> {
    /// Delivers all that is on its way, and stops unless the players then agree on owners and synced variables.
    pub fn settle(&mut self) -> Result<()> {
        if !self.network.is_on() {
            return Ok(());
        }
        self.deliver(None)?;
        self.assert_agreement(None)
    }

    /// On one field of whichever behaviours have it, or else on every owner and synced variable.
    pub(crate) fn assert_agreement(&mut self, field: Option<&str>) -> Result<()> {
        if field.is_none() {
            self.assert_same_owners()?;
        }
        let mut is_known = field.is_none();
        for behaviour in 0..self.network.scene.behaviours.len() {
            let variables: Vec<(usize, &str)> = match field {
                Some(name) => self.slot(behaviour, name).map(|slot| (slot, name)).into_iter().collect(),
                None => self.synced(behaviour).into_iter().map(|(slot, symbol)| (slot, &*symbol.name)).collect(),
            };
            for (slot, name) in variables {
                is_known = true;
                self.assert_same_value(behaviour, slot, name)?;
            }
        }
        let unknown = || format!("Mimic.AssertAgree: no behaviour has a field {:?}.", field.unwrap_or_default());
        if is_known { Ok(()) } else { Err(stop(Reason::Unsupported, unknown())) }
    }

    fn assert_same_owners(&self) -> Result<()> {
        let mut players = self.network.players.iter();
        let Some((first, reference)) = players.next() else { return Ok(()) };
        for (id, player) in players {
            if let Some(node) = (0..player.owners.len()).find(|at| player.owners[*at] != reference.owners[*at]) {
                let [expected, actual] = [reference, player].map(|it| format!("player {}", it.owners[node]));
                let what = format!("the owner of {}", self.object_name(node));
                return Err(disagreement(&what, (*first, expected), (*id, actual)));
            }
        }
        Ok(())
    }

    fn assert_same_value(&mut self, behaviour: usize, slot: usize, name: &str) -> Result<()> {
        let of = |id: PlayerId| match self.network.players.get(&id).filter(|_| id != self.network.local) {
            Some(player) => player.world.slots[slot],
            None => self.slots[slot],
        };
        let owner = self.network.owners[self.node_under(behaviour)];
        let Some(other) = self.player_ids().into_iter().find(|id| !self.is_alike(of(owner), of(*id))) else {
            return Ok(());
        };
        let (mut values, mut what) = ([of(owner), of(other)], format!("{}.{name}", self.behaviour_name(behaviour)));
        if let [Value::Ref(ty, a), Value::Ref(_, b)] = values
            && let (a, b) = (self.store.items(a), self.store.items(b))
            && ty.element().is_some()
            && let Some(at) = a.iter().zip(b).position(|(a, b)| !self.is_alike(*a, *b))
        {
            (values, what) = ([a[at], b[at]], format!("{what}[{at}]"));
        }
        let expected = self.on(owner, |m| Ok(m.glimpse(values[0])))?;
        let actual = self.on(other, |m| Ok(m.glimpse(values[1])))?;
        self.network.stopped_on = Some(other);
        Err(disagreement(&what, (owner, expected), (other, actual)))
    }

    /// Equal to any depth, cycles included.
    fn is_alike(&self, a: Value, b: Value) -> bool {
        let (mut pending, mut seen) = (vec![(a, b)], HashSet::default());
        while let Some((a, b)) = pending.pop() {
            let objects = a.object().zip(b.object()).filter(|_| a.ty() == b.ty() && a.ty() != Type::PLAYER);
            let Some((first, second)) = objects else {
                let is_same = match (a, b) {
                    (Value::Floats(ty, a), Value::Floats(other, b)) => {
                        ty == other && a.iter().zip(b).all(|(a, b)| self.equals(Value::F32(*a), Value::F32(b)))
                    }
                    (Value::Unity(..), _) => a == b,
                    _ => self.equals(a, b),
                };
                if is_same {
                    continue;
                }
                return false;
            };
            if first == second || !seen.insert((first, second)) {
                continue;
            }
            let parts = |id| match self.store.get(id) {
                Object::Dictionary(_) => pairs_of(&self.store, id).into_iter().flat_map(<[Value; 2]>::from).collect(),
                _ => self.store.items(id).to_vec(),
            };
            let (left, right) = (parts(first), parts(second));
            if left.len() != right.len() || self.store.text(first) != self.store.text(second) {
                return false;
            }
            pending.extend(left.into_iter().zip(right));
        }
        true
    }

    /// A value in a few words.
    pub(super) fn glimpse(&mut self, value: Value) -> String {
        let Value::Ref(ty, id) = value else { return self.glimpse_of_item(value) };
        if ty.element().is_none() {
            return self.glimpse_of_item(value);
        }
        let items = self.store.items(id);
        let (first, count) = (items[..items.len().min(ITEMS_SHOWN)].to_vec(), items.len());
        let more = (count > ITEMS_SHOWN).then(|| format!("... {count} items"));
        let shown: Vec<_> = first.into_iter().map(|item| self.glimpse_of_item(item)).chain(more).collect();
        format!("[{}]", shown.join(", "))
    }

    fn glimpse_of_item(&mut self, value: Value) -> String {
        let text = match value {
            Value::Null => return "null".to_owned(),
            // The script did not ask for their text, so it earns no note.
            Value::F32(number) => return number.to_string(),
            Value::F64(number) => return number.to_string(),
            Value::Ref(Type::PLAYER, _) => {
                return self.player_id(value).map_or("a player who left".to_owned(), |id| format!("player {id}"));
            }
            Value::Floats(..) => self.text_of(value, "R"),
            _ => self.text_of(value, ""),
        };
        let Ok(text) = text else { return format!("a {}", self.types.short_name(value.ty())) };
        let most = if matches!(value, Value::Floats(..)) { text.len() } else { LETTERS_SHOWN };
        let start = narrow(&text[..text.len().min(most)]) + if text.len() > most { "..." } else { "" };
        if matches!(value, Value::Str(_)) { format!("\"{start}\"") } else { start }
    }
}
