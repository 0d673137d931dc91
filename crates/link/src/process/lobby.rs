//! Where Scenewright's own Unity package dials: a loopback port, another for devices if allowed, and who has joined.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

use serde_json::{Value as Json, json};

use super::door::Door;
use super::joining::{self, Entrance};
use super::relay::Relay;
use crate::package::{self, Devices, Event, Peer, Refusal, Roster};
use crate::place::{Place, secret, write_private};
use crate::{Settings, lock};

const MAX_CONNECTIONS: usize = 64;
const MAX_EVENTS: usize = 256;
/// Of those that have left, whose events can still be read.
const MAX_FORMER: usize = 16;
const MAX_REFUSALS: usize = 16;
/// Several of a refused package's retries.
const REFUSAL_LIFE: Duration = Duration::from_secs(30);

pub struct Lobby {
    home: PathBuf,
    since: Instant,
    local: Mutex<Option<Door>>,
    remote: Mutex<Option<(Devices, io::Result<Door>)>>,
    members: Mutex<Vec<Member>>,
    has_news: Condvar,
    refusals: Mutex<VecDeque<(Instant, Refusal)>>,
}

struct Member {
    peer: Peer,
    relay: Arc<Relay>,
    events: VecDeque<Event>,
}

impl Lobby {
    pub fn open(settings: &Settings) -> io::Result<Arc<Self>> {
        let (local, remote, members, has_news, refusals) = Default::default();
        let home = settings.home.clone();
        let lobby = Arc::new(Self { home, since: Instant::now(), local, remote, members, has_news, refusals });
        let (token, proof) = (secret()?, secret()?);
        let entrance = Entrance { token: token.clone(), proof: Some(proof.clone()), is_remote: false };
        let shared = Arc::clone(&lobby);
        let door = Door::open(0, MAX_CONNECTIONS, move |stream| joining::serve(&shared, &entrance, stream))?;
        let program = settings.program.as_ref().map(|program| program.to_string_lossy());
        let address =
            json!({"version": package::VERSION, "port": door.port, "token": token, "proof": proof, "program": program});
        write_private(&lobby.address_file(), &address)?;
        *lock(&lobby.local) = Some(door);
        lobby.follow_devices();
        Ok(lobby)
    }

    pub fn withdraw(&self) {
        // One that stays does no harm: whoever has the port by then lacks the proof.
        let _ = fs::remove_file(self.address_file());
    }

    pub fn close(&self) {
        lock(&self.local).take();
        lock(&self.remote).take();
    }

    /// Opens or closes the listener for other devices, as the person's file says. Closing it ends their connections.
    pub fn follow_devices(self: &Arc<Self>) {
        let (mut remote, is_open) = (lock(&self.remote), lock(&self.local).is_some());
        let allowed = Devices::allowed(&self.home).filter(|_| is_open);
        if matches!(&*remote, Some((present, Ok(_))) if Some(present) == allowed.as_ref()) {
            return;
        }
        // The port must be free before it is taken again.
        *remote = None;
        *remote = allowed.map(|devices| {
            let entrance = Entrance { token: devices.token.clone(), proof: None, is_remote: true };
            let (lobby, at) = (Arc::clone(self), SocketAddr::new(devices.address, devices.port));
            (devices, Door::open_at(at, MAX_CONNECTIONS, move |stream| joining::serve(&lobby, &entrance, stream)))
        });
    }

    /// An older connection of the same peer is one that a reload or a lost network left half open.
    pub fn join(&self, peer: Peer, relay: Arc<Relay>) {
        let mut members = lock(&self.members);
        let older = members.iter().position(|member| member.peer.id == peer.id).map(|at| members.remove(at));
        let events = older.map(|older| {
            older.relay.hang_up();
            older.events
        });
        let mut surplus = members.iter().filter(|member| !member.relay.is_open()).count().saturating_sub(MAX_FORMER);
        members.retain(|member| {
            let is_dropped = surplus > 0 && !member.relay.is_open();
            surplus -= usize::from(is_dropped);
            !is_dropped
        });
        members.push(Member { peer, relay, events: events.unwrap_or_default() });
    }

    pub fn note_refusal(&self, refusal: Refusal) {
        let mut refusals = lock(&self.refusals);
        refusals.retain(|(_, earlier)| *earlier != refusal);
        if refusals.len() == MAX_REFUSALS {
            refusals.pop_front();
        }
        refusals.push_back((Instant::now(), refusal));
    }

    pub fn note_event(&self, peer: &str, name: String, data: Json) {
        if let Some(Member { events, .. }) = lock(&self.members).iter_mut().find(|member| member.peer.id == peer) {
            let number = events.back().map_or(1, |last| last.number + 1);
            if events.len() == MAX_EVENTS {
                events.pop_front();
            }
            events.push_back(Event { number, name, data });
            self.has_news.notify_all();
        }
    }

    pub fn events(&self, peer: &str, after: u64, wait: Duration) -> Vec<Event> {
        let newer = |members: &[Member]| -> Vec<Event> {
            let events = members.iter().filter(|member| member.peer.id == peer).flat_map(|member| &member.events);
            events.filter(|event| event.number > after).cloned().collect()
        };
        let waited = self.has_news.wait_timeout_while(lock(&self.members), wait, |members| newer(members).is_empty());
        newer(&waited.unwrap_or_else(PoisonError::into_inner).0)
    }

    pub fn relay(&self, peer: &str) -> Option<Arc<Relay>> {
        lock(&self.members).iter().find(|member| member.peer.id == peer).map(|member| Arc::clone(&member.relay))
    }

    pub fn has_peers(&self) -> bool {
        lock(&self.members).iter().any(|member| member.relay.is_open())
    }

    pub fn roster(self: &Arc<Self>) -> Roster {
        self.follow_devices();
        let devices = lock(&self.remote).as_ref().map(|(devices, door)| match door {
            Ok(door) => Ok(SocketAddr::new(devices.address, door.port)),
            Err(error) => Err(error.to_string()),
        });
        let (members, refusals) = (lock(&self.members), lock(&self.refusals));
        let recent = refusals.iter().filter(|(at, _)| at.elapsed() < REFUSAL_LIFE);
        Roster {
            peers: members.iter().filter(|member| member.relay.is_open()).map(|member| member.peer.clone()).collect(),
            refusals: recent.map(|(_, refusal)| refusal.clone()).collect(),
            devices,
            age: self.since.elapsed(),
        }
    }

    fn address_file(&self) -> PathBuf {
        Place::of(&self.home).folder.join("package.json")
    }
}
