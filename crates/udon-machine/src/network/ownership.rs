//! Who owns an object, in each player's view and in the server's.

use super::PlayerId;
use super::delivery::{Lane, Message, Stamp};
use crate::stop::Result;
use crate::{Machine, Value};

impl Machine<'_> {
    /// In the local player's view. An object that was instantiated is no part of the network, and counts as the master's.
    pub(crate) fn owner_of(&self, node: usize) -> PlayerId {
        let view = self.network.players.get(&self.network.local).and_then(|player| player.owners.get(node));
        view.copied().unwrap_or(self.network.master)
    }

    /// `Networking.SetOwner`. The caller sees the change at once, and the owner may still refuse it.
    pub(crate) fn set_owner(&mut self, node: usize, owner: PlayerId) -> Result<()> {
        let from = self.network.local;
        if node >= self.network.owners.len() || self.owner_of(node) == owner || self.network.leaver == Some(owner) {
            return Ok(());
        }
        let name = self.object_name(node);
        if !self.approves(node, from, owner)? {
            self.network.log(format!("player {from}'s own OnOwnershipRequest refuses {name} to player {owner}"));
            return Ok(());
        }
        self.network.log(match owner == from {
            true => format!("player {from} takes {name}"),
            false => format!("player {from} gives {name} to player {owner}"),
        });
        let stamp = self.network.post.stamp();
        self.network.post.send(Lane::Up { from, node }, stamp, Message::Request { node, owner })?;
        self.see_owner(node, owner)?;
        // TsukimiCode's tests expect everyone to know at once.
        if self.network.order.choose(3) == 0 {
            self.drain(&|lane| lane.node() == Some(node))?;
        }
        Ok(())
    }

    fn approves(&mut self, node: usize, requester: PlayerId, owner: PlayerId) -> Result<bool> {
        let arguments = [
            ("onOwnershipRequestRequester", self.player(requester)),
            ("onOwnershipRequestNewOwner", self.player(owner)),
        ];
        let mut approves = true;
        for behaviour in self.behaviours_on(node) {
            if self.raise(behaviour, "_onOwnershipRequest", &arguments)? {
                let answer = self.slot(behaviour, "__returnValue").map(|slot| self.slots[slot]);
                approves &= answer != Some(Value::Bool(false));
            }
        }
        Ok(approves)
    }

    /// A request reaches the server, which asks the owner.
    pub(super) fn decide_ownership(
        &mut self,
        node: usize,
        from: PlayerId,
        wanted: PlayerId,
        stamp: Stamp,
    ) -> Result<()> {
        let before = self.network.owners[node];
        let is_granted = before == from || before == wanted || self.on(before, |m| m.approves(node, from, wanted))?;
        if is_granted {
            self.network.owners[node] = wanted;
        } else {
            self.network.log(format!("player {before} refuses {} to player {wanted}", self.object_name(node)));
        }
        // The answer makes older news of the object's owner void.
        let own = Lane::Down { to: from, node };
        self.network.post.discard(&|lane, message| lane == own && matches!(message, Message::Owner { .. }));
        let owner = self.network.owners[node];
        for to in if is_granted { self.player_ids() } else { vec![from] } {
            self.network.post.send(Lane::Down { to, node }, stamp, Message::Owner { node, owner })?;
        }
        Ok(())
    }

    pub(super) fn hear_of_owner(&mut self, node: usize, owner: PlayerId) -> Result<()> {
        let local = self.network.local;
        let is_asking =
            self.network.post.messages(Lane::Up { from: local, node }).any(|it| matches!(it, Message::Request { .. }));
        if is_asking || self.owner_of(node) == owner {
            return Ok(());
        }
        self.network.log(format!("player {local} learns that player {owner} owns {}", self.object_name(node)));
        self.see_owner(node, owner)
    }

    fn see_owner(&mut self, node: usize, owner: PlayerId) -> Result<()> {
        self.network.players.get_mut(&self.network.local).into_iter().for_each(|player| player.owners[node] = owner);
        self.raise_transferred(node, owner)
    }

    pub(super) fn raise_transferred(&mut self, node: usize, owner: PlayerId) -> Result<()> {
        let arguments = [("onOwnershipTransferredPlayer", self.player(owner))];
        let mut behaviours = self.behaviours_on(node).into_iter();
        behaviours.try_for_each(|behaviour| self.raise(behaviour, "_onOwnershipTransferred", &arguments).map(drop))
    }
}
