//! Joining, leaving, and whose client the test is.

use super::delivery::Lane;
use super::{Player, PlayerId, World};
use crate::stop::{Reason, Result, Stop, limit, stop};
use crate::store::Id;
use crate::types::Type;
use crate::{Machine, Note, Value};

/// The first player, who is there also in a test with no network.
const PLAYER: Value = Value::Ref(Type::PLAYER, Id::NOTHING);

const MOST_PLAYERS: usize = 100;

fn misuse(message: impl Into<String>) -> Box<Stop> {
    stop(Reason::Unsupported, message.into())
}

/// Whether a symbol belongs to the calls in progress, where the others are the behaviour's state.
fn is_of_a_call(name: &str) -> bool {
    let Some(rest) = name.strip_prefix("__") else { return false };
    match rest.split_once('_') {
        Some(("lcl" | "intnl", _)) => true,
        Some(("gintnl", kind)) => ["frame_", "busy_", "nested_"].iter().any(|start| kind.starts_with(start)),
        _ => name.ends_with("__param") || name.ends_with("__ret"),
    }
}

impl Machine<'_> {
    pub(crate) fn player_ids(&self) -> Vec<PlayerId> {
        if self.network.is_on() { self.network.players.keys().copied().collect() } else { vec![1] }
    }

    /// Null for one who is not in the instance.
    pub(crate) fn player(&self, id: PlayerId) -> Value {
        match self.network.players.get(&id) {
            Some(player) => player.value,
            None if id == 1 && !self.network.is_on() => PLAYER,
            None => Value::Null,
        }
    }

    /// None for null, and for a player who has left.
    pub(crate) fn player_id(&self, value: Value) -> Option<PlayerId> {
        let Value::Ref(Type::PLAYER, object) = value else { return None };
        let id = self.store.items(object).first().map_or(1, |id| id.bits() as PlayerId);
        (!self.player(id).is_null()).then_some(id)
    }

    /// Refuses a call of `Mimic` from where it would pull the world from under other code.
    pub(crate) fn expect_test_code(&self, call: &str) -> Result<()> {
        if self.host.handler.is_some() {
            return Err(misuse("A network test cannot run as plain C#. Run it without `fast`."));
        }
        match self.depth {
            1 => Ok(()),
            _ => {
                Err(misuse(format!("Mimic.{call} was called from an event or another behaviour. Call it in the test.")))
            }
        }
    }

    pub(crate) fn expect_player(&self, value: Value, call: &str) -> Result<PlayerId> {
        let id = self.player_id(value).filter(|_| self.network.is_on());
        id.ok_or_else(|| misuse(format!("Mimic.{call} needs a player whom Mimic.Join gave, and who has not left.")))
    }

    pub(crate) fn expect_network(&self, call: &str) -> Result<()> {
        if self.network.is_on() { Ok(()) } else { Err(misuse(format!("Call Mimic.Join before Mimic.{call}."))) }
    }

    pub(crate) fn expect_no_network(&self) -> Result<()> {
        let message =
            "Every player loads the scene as it is at the first Mimic.Join. Create and add things before that.";
        if self.network.is_on() { Err(misuse(message)) } else { Ok(()) }
    }

    pub(crate) fn join(&mut self) -> Result<Value> {
        if self.network.players.len() == MOST_PLAYERS {
            return Err(limit("players", MOST_PLAYERS));
        }
        let id = self.network.joined + 1;
        let (value, world) = if id == 1 {
            self.open_instance()?;
            (PLAYER, World::default())
        } else {
            self.deliver_early()?;
            let mut world = self.separate(self.network.scene.clone())?;
            world.clock.joined_at = self.clock.joined_at + self.clock.frame;
            (self.store.add_items(Type::PLAYER, vec![Value::U32(id)])?, world)
        };
        self.network.joined = id;
        self.network.players.insert(id, Player { value, world, owners: self.network.owners.clone() });
        self.network.log(format!("player {id} joins"));
        self.on(id, Self::load_instance)?;
        for other in self.player_ids().into_iter().filter(|other| *other != id) {
            self.on(other, |m| m.announce("_onPlayerJoined", "onPlayerJoinedPlayer", value))?;
        }
        Ok(value)
    }

    fn open_instance(&mut self) -> Result<()> {
        if self.clock.frame > 0 {
            return Err(misuse("Call Mimic.Join before time advances, so that each player runs Start."));
        }
        let (slots, behaviours) = (self.slots.clone(), self.behaviours.clone());
        let world = World { slots, behaviours, scene: self.scene.clone(), clock: self.clock.clone() };
        self.network.scene = self.separate(world)?;
        self.network.owners = vec![1; self.scene.nodes.len()];
        self.trace.player = Some(1);
        self.trace.note(Note::Network);
        Ok(())
    }

    fn load_instance(&mut self) -> Result<()> {
        self.start_behaviours(&self.update_order())?;
        for player in self.player_ids() {
            self.announce("_onPlayerJoined", "onPlayerJoinedPlayer", self.player(player))?;
        }
        if self.network.local == 1 {
            self.announce("_onMasterTransferred", "onMasterTransferredNewMaster", PLAYER)?;
        }
        let latest: Vec<_> = self.network.latest.values().cloned().collect();
        latest.iter().try_for_each(|snapshot| self.deserialize(snapshot))
    }

    fn announce(&mut self, entry: &str, symbol: &str, player: Value) -> Result<()> {
        for behaviour in self.update_order() {
            if self.behaviours[behaviour].live {
                self.raise(behaviour, entry, &[(symbol, player)])?;
            }
        }
        Ok(())
    }

    /// The test goes on in another player's world, and takes its local variables along.
    pub(crate) fn become_player(&mut self, player: PlayerId) {
        let before = self.network.local;
        self.switch_to(player);
        let Some(left) = self.network.players.get_mut(&before).filter(|_| before != player) else { return };
        let test = &self.behaviours[self.network.tester];
        for (slot, symbol) in (test.base..).zip(&self.programs[test.program].heap) {
            if is_of_a_call(&symbol.name) {
                std::mem::swap(&mut self.slots[slot], &mut left.world.slots[slot]);
            }
        }
    }

    pub(crate) fn leave(&mut self, leaver: PlayerId) -> Result<()> {
        let others: Vec<_> = self.player_ids().into_iter().filter(|id| *id != leaver).collect();
        if others.is_empty() {
            return Err(misuse("The last player cannot leave: the test would have no world to go on in."));
        }
        self.deliver_early()?;
        // What has reached the server arrives before the news of the leaving.
        self.drain(&|lane| lane.node().is_some() || matches!(lane, Lane::Events { from, .. } if from == leaver))?;
        self.network.log(format!("player {leaver} leaves"));
        let was_master = self.network.master == leaver;
        if was_master {
            self.network.master = others[self.network.order.choose(others.len())];
            self.network.log(format!("player {} is the master now", self.network.master));
        }
        let master = self.network.master;
        if self.network.local == leaver {
            self.become_player(master);
        }
        let orphans: Vec<_> = (0..self.network.owners.len()).filter(|at| self.network.owners[*at] == leaver).collect();
        let network = &mut self.network;
        for owners in network.players.values_mut().map(|player| &mut player.owners).chain([&mut network.owners]) {
            orphans.iter().for_each(|node| owners[*node] = master);
        }
        self.network.leaver = Some(leaver);
        for player in others {
            self.on(player, |m| {
                if was_master {
                    m.announce("_onMasterTransferred", "onMasterTransferredNewMaster", m.player(master))?;
                }
                orphans.iter().try_for_each(|node| m.raise_transferred(*node, master))?;
                m.announce("_onPlayerLeft", "onPlayerLeftPlayer", m.player(leaver))
            })?;
        }
        self.network.players.remove(&leaver);
        self.network.post.discard(&|lane, _| lane.sender() == Some(leaver) || lane.receiver() == Some(leaver));
        Ok(())
    }
}
