//! Several players, each with a copy of the world, and the messages between them.
//!
//! The machine's own scene and heaps are those of one player, and the others' wait in [`Network::players`]. All share
//! one store, so a value means the same in every world.

mod agreement;
mod copy;
mod delivery;
mod events;
mod order;
mod ownership;
mod payload;
mod players;
mod sync;

use std::collections::{BTreeMap, VecDeque};

use self::delivery::Post;
pub use self::order::Order;
use self::payload::Meter;
use self::sync::Snapshot;
use crate::clock::Clock;
use crate::machine::Behaviour;
use crate::scene::Scene;
use crate::stop::Result;
use crate::store::narrow;
use crate::{Machine, Value};

/// As `playerId`: from 1, in the order of joining.
pub(crate) type PlayerId = u32;

const LOG_LINES: usize = 40;

/// What one player's client holds.
#[derive(Clone, Default)]
struct World {
    slots: Vec<Value>,
    behaviours: Vec<Behaviour>,
    scene: Scene,
    clock: Clock,
}

impl World {
    fn held(&self) -> impl Iterator<Item = &Value> {
        self.slots.iter().chain(self.scene.held())
    }
}

struct Player {
    value: Value,
    /// Empty while it is in the machine.
    world: World,
    /// Who this player takes to own each object of the scene.
    owners: Vec<PlayerId>,
}

pub(crate) struct Network {
    /// Those in the instance. Empty until the first `Mimic.Join`.
    players: BTreeMap<PlayerId, Player>,
    joined: PlayerId,
    /// Whose world is in the machine.
    pub local: PlayerId,
    pub master: PlayerId,
    /// The last to leave, who is still listed while the others hear of it.
    leaver: Option<PlayerId>,
    /// The sender of the network event that is running.
    pub caller: Option<PlayerId>,
    /// The world as every player loads it. Its objects and behaviours have the same index for everyone.
    scene: World,
    /// The server's word on who owns each object.
    owners: Vec<PlayerId>,
    /// What the server gives late joiners, by behaviour.
    latest: BTreeMap<usize, Snapshot>,
    post: Post,
    meter: Meter,
    order: Order,
    log: VecDeque<String>,
    stopped_on: Option<PlayerId>,
    pub orders_wanted: Option<u32>,
    /// The behaviour that was last sent an event from outside, and so runs the test.
    pub tester: usize,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            players: BTreeMap::new(),
            joined: 0,
            local: 1,
            master: 1,
            leaver: None,
            caller: None,
            scene: World::default(),
            owners: Vec::new(),
            latest: BTreeMap::new(),
            post: Post::default(),
            meter: Meter::default(),
            order: Order::default(),
            log: VecDeque::new(),
            stopped_on: None,
            orders_wanted: None,
            tester: 0,
        }
    }
}

impl Network {
    /// Without it there is one player, and nothing is sent.
    pub fn is_on(&self) -> bool {
        self.joined > 0
    }

    /// The values that the collector must keep.
    pub fn held(&self) -> impl Iterator<Item = &Value> {
        let players = self.players.values().flat_map(|player| player.world.held().chain([&player.value]));
        players.chain(self.scene.held())
    }

    fn log(&mut self, line: String) {
        if self.log.len() > LOG_LINES {
            self.log.pop_front();
            self.log[0] = "(earlier steps are left out)".to_owned();
        }
        self.log.push_back(line);
    }
}

/// What the players of a run did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Traffic {
    /// The last steps, oldest first.
    pub log: Vec<String>,
    /// The player whose code was running last, or when the run stopped.
    pub player: u32,
    /// What the test gave `Mimic.Explore`.
    pub orders_wanted: Option<u32>,
    /// The run's choices, for [`Order::repeating`]. Zero is what the usual order does.
    pub choices: Vec<u32>,
}

impl Machine<'_> {
    /// Holds until the next [`Self::reset`].
    pub fn deliver_in(&mut self, order: Order) {
        self.network.order = order;
    }

    /// None if no player joined.
    pub fn traffic(&self) -> Option<Traffic> {
        let network = &self.network;
        network.is_on().then(|| Traffic {
            log: network.log.iter().cloned().collect(),
            player: network.stopped_on.unwrap_or(network.local),
            orders_wanted: network.orders_wanted,
            choices: network.order.made().to_vec(),
        })
    }

    fn swap_world(&mut self, player: PlayerId) {
        let Some(Player { world, .. }) = self.network.players.get_mut(&player) else { return };
        std::mem::swap(&mut self.slots, &mut world.slots);
        std::mem::swap(&mut self.behaviours, &mut world.behaviours);
        std::mem::swap(&mut self.scene, &mut world.scene);
        std::mem::swap(&mut self.clock, &mut world.clock);
    }

    fn switch_to(&mut self, player: PlayerId) {
        let made = self.scene.things.len();
        self.swap_world(self.network.local);
        self.swap_world(player);
        self.scene.reserve(made);
        (self.network.local, self.trace.player) = (player, Some(player));
    }

    /// Does some work in a player's world.
    fn on<T>(&mut self, player: PlayerId, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (before, caller) = (self.network.local, self.network.caller.take());
        self.switch_to(player);
        let result = work(self);
        if result.is_err() {
            self.network.stopped_on.get_or_insert(player);
        }
        self.switch_to(before);
        self.network.caller = caller;
        result
    }

    pub(crate) fn on_everyone(&mut self, work: &mut dyn FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.player_ids().into_iter().try_for_each(|player| self.on(player, &mut *work))
    }

    /// Raises one of VRChat's events. `arguments` are the symbols in which they arrive.
    fn raise(&mut self, behaviour: usize, entry: &str, arguments: &[(&str, Value)]) -> Result<bool> {
        for (symbol, value) in arguments {
            self.slot(behaviour, symbol).into_iter().for_each(|slot| self.slots[slot] = *value);
        }
        self.event(behaviour, entry)
    }

    /// Whether every player has this behaviour. One that was instantiated is its maker's alone.
    fn is_shared(&self, behaviour: usize) -> bool {
        behaviour < self.network.scene.behaviours.len()
    }

    fn node_under(&self, behaviour: usize) -> usize {
        self.scene.things[self.behaviours[behaviour].thing as usize].node
    }

    fn behaviours_on(&self, node: usize) -> Vec<usize> {
        self.scene.nodes[node].things.iter().filter_map(|thing| self.scene.things[*thing as usize].behaviour).collect()
    }

    fn object_name(&self, node: usize) -> String {
        crate::trace::brief(&self.scene.nodes[node].name)
    }

    /// Its class, and its object if that has another name.
    fn behaviour_name(&self, behaviour: usize) -> String {
        let class = self.programs[self.behaviours[behaviour].program].name.rsplit('.').next().unwrap_or_default();
        let node = self.node_under(behaviour);
        match narrow(&self.scene.nodes[node].name) == class {
            true => class.to_owned(),
            false => format!("{}/{class}", self.object_name(node)),
        }
    }
}
