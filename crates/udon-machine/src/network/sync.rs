//! Synced variables: sending them from the owner, and writing them for everyone else.

use std::rc::Rc;

use scenewright_udon_asm::{Symbol, SyncMode};

use super::PlayerId;
use super::delivery::{Lane, Message, Stamp};
use super::payload::{Payload, Sent};
use crate::stop::Result;
use crate::{Machine, Note, Value};

const MANUAL_BYTES: usize = 280_496;
const CONTINUOUS_BYTES: usize = 200;
const VARIABLES_SHOWN: usize = 4;

/// All synced variables of a behaviour, in the order of its heap.
#[derive(Clone)]
pub(super) struct Snapshot {
    behaviour: usize,
    from: PlayerId,
    /// On the server's clock.
    seconds: f64,
    payload: Rc<Payload>,
}

impl<'a> Machine<'a> {
    /// Each with its slot.
    pub(super) fn synced(&self, behaviour: usize) -> Vec<(usize, &'a Symbol)> {
        let behaviour = &self.behaviours[behaviour];
        let symbols = (behaviour.base..).zip(&self.programs[behaviour.program].heap);
        symbols.filter(|(_, symbol)| symbol.sync.is_some()).collect()
    }

    pub(super) fn declared_mode(&self, behaviour: usize) -> SyncMode {
        self.programs[self.behaviours[behaviour].program].sync_mode
    }

    /// Manual or continuous. None if it has nothing to send.
    fn sync_mode(&self, behaviour: usize) -> Option<SyncMode> {
        let is_off = matches!(self.declared_mode(behaviour), SyncMode::None | SyncMode::NoVariableSync);
        if is_off || !self.is_shared(behaviour) || self.synced(behaviour).is_empty() {
            return None;
        }
        let mut neighbours = self.behaviours_on(self.node_under(behaviour)).into_iter();
        let is_manual = neighbours.any(|other| self.declared_mode(other) == SyncMode::Manual);
        Some(if is_manual { SyncMode::Manual } else { SyncMode::Continuous })
    }

    fn is_own(&self, behaviour: usize) -> bool {
        self.owner_of(self.node_under(behaviour)) == self.network.local
    }

    fn is_destroyed(&self, behaviour: usize) -> bool {
        self.scene.things[self.behaviours[behaviour].thing as usize].destroyed
    }

    pub(crate) fn request_serialization(&mut self, behaviour: usize) -> Result<()> {
        let why_not = match self.sync_mode(behaviour) {
            Some(SyncMode::Manual) if self.is_own(behaviour) => return self.queue_serialization(behaviour),
            Some(SyncMode::Manual) => "another player owns it",
            Some(_) => return Ok(()),
            None if self.is_shared(behaviour) => "it has no synced variable",
            None => "it was instantiated",
        };
        let (local, name) = (self.network.local, self.behaviour_name(behaviour));
        self.network.log(format!("player {local} asks to send {name}, in vain: {why_not}"));
        Ok(())
    }

    fn queue_serialization(&mut self, behaviour: usize) -> Result<()> {
        let (lane, post) = (Lane::Unsent { from: self.network.local, behaviour }, &mut self.network.post);
        let stamp = post.stamp();
        if post.count(lane) == 0 { post.send(lane, stamp, Message::Serialize { behaviour }) } else { Ok(()) }
    }

    fn continuous(&self) -> Vec<usize> {
        let shared = 0..self.network.scene.behaviours.len();
        shared.filter(|behaviour| self.sync_mode(*behaviour) == Some(SyncMode::Continuous)).collect()
    }

    pub(super) fn has_continuous(&self) -> bool {
        !self.continuous().is_empty()
    }

    /// Lets owners send their continuous behaviours: all, or those that have changed. False if there is none.
    pub(super) fn queue_continuous(&mut self, unchanged_too: bool) -> Result<bool> {
        let (behaviours, mut is_due) = (self.continuous(), false);
        self.on_everyone(&mut |m| {
            for &behaviour in &behaviours {
                if m.is_own(behaviour) && (unchanged_too || m.has_changed(behaviour)) {
                    is_due = true;
                    m.queue_serialization(behaviour)?;
                }
            }
            Ok(())
        })?;
        Ok(is_due)
    }

    /// False also for what cannot be sent, so that a failure is not repeated.
    fn has_changed(&self, behaviour: usize) -> bool {
        let sent = self.network.latest.get(&behaviour).map(|latest| &latest.payload.values);
        self.sendable(behaviour, CONTINUOUS_BYTES).is_ok_and(|(values, _)| Some(&values) != sent)
    }

    /// The variables with their size, or why VRChat would not send them.
    fn sendable(&self, behaviour: usize, most: usize) -> std::result::Result<(Vec<Sent>, usize), String> {
        let mut values = Vec::new();
        for (slot, symbol) in self.synced(behaviour) {
            if self.slots[slot].is_null() && symbol.ty.ends_with("Array") {
                return Err(format!("the array {} is null", symbol.name));
            }
            values.push(self.pack(self.slots[slot]).map_err(|_| format!("{} cannot be synced", symbol.name))?);
        }
        match values.iter().map(Sent::bytes_as_variable).sum() {
            bytes if bytes > most => Err(format!("it has {bytes} bytes, and the limit is {most}")),
            bytes => Ok((values, bytes)),
        }
    }

    fn note_doubts(&mut self, behaviour: usize) {
        if !self.scene.is_running(self.behaviours[behaviour].thing) {
            self.trace.note(Note::InactiveSync);
        }
        if self.declared_mode(behaviour) == SyncMode::Any && self.sync_mode(behaviour) == Some(SyncMode::Continuous) {
            self.trace.note(Note::NoSyncMode);
        }
    }

    pub(super) fn serialize(&mut self, behaviour: usize, stamp: Stamp) -> Result<()> {
        let (from, name) = (self.network.local, self.behaviour_name(behaviour));
        if self.is_destroyed(behaviour) {
            return Ok(());
        }
        if !self.is_own(behaviour) {
            self.network.log(format!("player {from} does not send {name}: another player owns it now"));
            return Ok(());
        }
        self.note_doubts(behaviour);
        self.event(behaviour, "_onPreSerialization")?;
        let most = if self.sync_mode(behaviour) == Some(SyncMode::Manual) { MANUAL_BYTES } else { CONTINUOUS_BYTES };
        let bytes = match self.sendable(behaviour, most) {
            Ok((values, bytes)) => {
                let text = self.variables_text(behaviour, &values);
                self.network.log(format!("player {from} sends {text}"));
                let (seconds, payload) = (self.clock.server_seconds(), self.payload(values, text)?);
                let lane = Lane::Up { from, node: self.node_under(behaviour) };
                self.network.post.send(lane, stamp, Message::Upload(Snapshot { behaviour, from, seconds, payload }))?;
                Some(bytes)
            }
            Err(why) => {
                self.network.log(format!("player {from} fails to send {name}: {why}"));
                None
            }
        };
        let ty = self.types.find("VRCUdonCommonSerializationResult");
        let result =
            self.store.add_items(ty, vec![Value::Bool(bytes.is_some()), Value::I32(bytes.unwrap_or(0) as i32)])?;
        self.raise(behaviour, "_onPostSerialization", &[("onPostSerializationResult", result)]).map(drop)
    }

    /// Such as `Door (isOpen = True)`. Where there are many, those that changed come first.
    fn variables_text(&mut self, behaviour: usize, values: &[Sent]) -> String {
        let mut variables: Vec<_> = self.synced(behaviour).into_iter().enumerate().collect();
        if let Some(latest) = self.network.latest.get(&behaviour).filter(|_| values.len() > VARIABLES_SHOWN) {
            variables.sort_by_key(|(at, _)| latest.payload.values[*at] == values[*at]);
        }
        let shown = variables.iter().take(VARIABLES_SHOWN);
        let shown = shown.map(|(_, (slot, symbol))| format!("{} = {}", symbol.name, self.glimpse(self.slots[*slot])));
        let shown: Vec<_> = shown.chain((values.len() > VARIABLES_SHOWN).then(|| "...".to_owned())).collect();
        format!("{} ({})", self.behaviour_name(behaviour), shown.join(", "))
    }

    /// The server passes on only what the owner sent.
    pub(super) fn relay(&mut self, snapshot: Snapshot, stamp: Stamp) -> Result<()> {
        let (from, node) = (snapshot.from, self.node_under(snapshot.behaviour));
        let owner = self.network.owners[node];
        if owner != from {
            self.network.log(format!("{} from player {from} is lost: player {owner} owns it", snapshot.payload.text));
            return Ok(());
        }
        for to in self.player_ids().into_iter().filter(|to| *to != from) {
            self.network.post.send(Lane::Down { to, node }, stamp, Message::Download(snapshot.clone()))?;
        }
        self.network.latest.insert(snapshot.behaviour, snapshot);
        Ok(())
    }

    pub(super) fn deserialize(&mut self, snapshot: &Snapshot) -> Result<()> {
        let (&Snapshot { behaviour, from, seconds, ref payload }, local) = (snapshot, self.network.local);
        if self.is_destroyed(behaviour) {
            return Ok(());
        }
        if self.is_own(behaviour) {
            self.network.log(format!("player {local}, as the owner, ignores {} from player {from}", payload.text));
            return Ok(());
        }
        self.network.log(format!("player {local} receives {} from player {from}", payload.text));
        self.note_doubts(behaviour);
        let mut variables: Vec<_> = self.synced(behaviour).into_iter().zip(&payload.values).collect();
        // Only a change callback can tell in which order they are written.
        if !self.code(self.behaviours[behaviour].program).callbacks.is_empty() {
            for at in 0..variables.len() {
                let other = at + self.network.order.choose(variables.len() - at);
                variables.swap(at, other);
            }
        }
        for ((slot, symbol), sent) in variables {
            let value = self.unpack(sent)?;
            match (self.slots[slot], value) {
                // An array of the same length stays the same array, so it has not changed.
                (Value::Ref(ty, old), Value::Ref(new_ty, new))
                    if ty == new_ty
                        && ty.element().is_some()
                        && self.store.items(old).len() == self.store.items(new).len() =>
                {
                    let items = self.store.items(new).to_vec();
                    self.store.items_mut(old).copy_from_slice(&items);
                }
                _ => self.set_variable(behaviour, &symbol.name, value)?,
            }
        }
        let now = self.clock.seconds();
        let times = [now - (self.clock.server_seconds() - seconds), now].map(|time| Value::F32(time as f32));
        let ty = self.types.find("VRCUdonCommonDeserializationResult");
        let result = self.store.add_items(ty, times.to_vec())?;
        self.raise(behaviour, "_onDeserialization", &[("onDeserializationResult", result)]).map(drop)
    }
}
