//! The messages that are on their way, and their arrival.

use std::collections::{BTreeMap, VecDeque};

use super::PlayerId;
use super::events::{Event, Rates};
use super::sync::Snapshot;
use crate::Machine;
use crate::stop::{Result, limit};

const MOST_WAITING: usize = 100_000;
const MOST_IN_A_ROW: usize = 100_000;
/// How often one `Deliver` sends continuous variables that go on changing.
const CONTINUOUS_ROUNDS: usize = 8;

/// Messages keep their order within a lane, and have none between lanes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    /// A serialization that has been asked for.
    Unsent {
        from: PlayerId,
        behaviour: usize,
    },
    /// Events over their rate. `kind` stands for the behaviour and the event.
    Held {
        from: PlayerId,
        kind: usize,
    },
    /// An object's variables and ownership go through the server, which gives them one order for all.
    Up {
        from: PlayerId,
        node: usize,
    },
    Down {
        to: PlayerId,
        node: usize,
    },
    Events {
        from: PlayerId,
        to: PlayerId,
    },
}

impl Lane {
    pub fn receiver(self) -> Option<PlayerId> {
        match self {
            Self::Down { to, .. } | Self::Events { to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn sender(self) -> Option<PlayerId> {
        match self {
            Self::Unsent { from, .. } | Self::Held { from, .. } => Some(from),
            Self::Up { from, .. } | Self::Events { from, .. } => Some(from),
            Self::Down { .. } => None,
        }
    }

    pub fn node(self) -> Option<usize> {
        match self {
            Self::Up { node, .. } | Self::Down { node, .. } => Some(node),
            _ => None,
        }
    }
}

pub(super) enum Message {
    Serialize { behaviour: usize },
    Upload(Snapshot),
    Download(Snapshot),
    Request { node: usize, owner: PlayerId },
    Owner { node: usize, owner: PlayerId },
    Held(Event, Vec<PlayerId>),
    Event(Event),
}

/// The place in the usual order. What a message turns into on its way keeps its stamp.
pub(super) type Stamp = u64;

#[derive(Default)]
pub(super) struct Post {
    /// None is empty.
    lanes: BTreeMap<Lane, VecDeque<(Stamp, Message)>>,
    waiting: usize,
    stamps: Stamp,
    pub rates: Rates,
}

impl Post {
    pub fn stamp(&mut self) -> Stamp {
        self.stamps += 1;
        self.stamps
    }

    pub fn send(&mut self, lane: Lane, stamp: Stamp, message: Message) -> Result<()> {
        if self.waiting == MOST_WAITING {
            return Err(limit("messages on their way", MOST_WAITING));
        }
        self.waiting += 1;
        self.lanes.entry(lane).or_default().push_back((stamp, message));
        Ok(())
    }

    pub fn messages(&self, lane: Lane) -> impl Iterator<Item = &Message> {
        self.lanes.get(&lane).into_iter().flatten().map(|(_, message)| message)
    }

    pub fn count(&self, lane: Lane) -> usize {
        self.lanes.get(&lane).map_or(0, VecDeque::len)
    }

    pub fn discard(&mut self, is_lost: &dyn Fn(Lane, &Message) -> bool) {
        self.lanes.retain(|lane, messages| {
            let before = messages.len();
            messages.retain(|(_, message)| !is_lost(*lane, message));
            self.waiting -= before - messages.len();
            !messages.is_empty()
        });
    }

    fn take(&mut self, lane: Lane) -> Option<(Stamp, Message)> {
        let messages = self.lanes.get_mut(&lane)?;
        let first = messages.pop_front();
        if messages.is_empty() {
            self.lanes.remove(&lane);
        }
        self.waiting -= 1;
        first
    }
}

impl Machine<'_> {
    /// Moves on one message of the lanes that are open. False if they hold none.
    fn deliver_one(&mut self, is_open: &dyn Fn(Lane) -> bool) -> Result<bool> {
        let network = &mut self.network;
        let open = network.post.lanes.iter().filter(|(lane, _)| is_open(**lane));
        let mut firsts: Vec<_> =
            open.map(|(lane, messages)| (matches!(lane, Lane::Held { .. }), messages[0].0, *lane)).collect();
        if firsts.is_empty() {
            return Ok(false);
        }
        let choice = network.order.choose(firsts.len());
        let lane = firsts.select_nth_unstable(choice).1.2;
        let Some((stamp, message)) = network.post.take(lane) else { return Ok(false) };
        let (from, to) = (lane.sender().unwrap_or_default(), lane.receiver().unwrap_or_default());
        match message {
            Message::Serialize { behaviour } => self.on(from, |m| m.serialize(behaviour, stamp))?,
            Message::Upload(snapshot) => self.relay(snapshot, stamp)?,
            Message::Download(snapshot) => self.on(to, |m| m.deserialize(&snapshot))?,
            Message::Request { node, owner } => self.decide_ownership(node, from, owner, stamp)?,
            Message::Owner { node, owner } => self.on(to, |m| m.hear_of_owner(node, owner))?,
            Message::Held(event, receivers) => self.post_event(&event, &receivers)?,
            Message::Event(event) => self.on(to, |m| m.receive_event(&event))?,
        }
        self.after_call().map(|()| true)
    }

    /// Until the open lanes are empty, of answers too.
    pub(super) fn drain(&mut self, is_open: &dyn Fn(Lane) -> bool) -> Result<()> {
        for _ in 0..MOST_IN_A_ROW + self.network.post.waiting {
            if !self.deliver_one(is_open)? {
                return Ok(());
            }
        }
        Err(limit("messages that answer each other", MOST_IN_A_ROW))
    }

    /// `Mimic.Deliver`, to one player or to all.
    pub(crate) fn deliver(&mut self, only: Option<PlayerId>) -> Result<()> {
        let is_open = |lane: Lane| only.is_none() || lane.receiver().is_none() || lane.receiver() == only;
        for round in 0..CONTINUOUS_ROUNDS {
            let is_due = self.queue_continuous(round == 0)?;
            if round > 0 && !is_due {
                break;
            }
            self.drain(&is_open)?;
        }
        self.network.post.rates.rest();
        Ok(())
    }

    /// A real network does not wait for `Mimic.Deliver`. The usual order does.
    pub(crate) fn deliver_early(&mut self) -> Result<()> {
        if !self.network.post.lanes.is_empty() || self.has_continuous() {
            let steps = [0, 0, 1, 2, 3, 5, 8, 30][self.network.order.choose(8)];
            if steps > 0 {
                self.queue_continuous(false)?;
            }
            (0..steps).try_for_each(|_| self.deliver_one(&|_| true).map(drop))?;
        }
        Ok(())
    }
}
