//! Games and editors that run Scenewright's own Unity package, and dial the link process.

mod channel;
mod devices;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use scenewright_files::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use self::channel::{Channel, Fault, Heard, Outcome, Reply, Request, Response};
pub use self::devices::Devices;
use crate::client::Client;
use crate::protocol::{self, Ask};
use crate::{Settings, project};

/// Of the protocol in `docs/game-wire.md`.
pub const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Game,
    Editor,
}

/// One end that has joined.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Peer {
    /// A game's is `product@run`. An editor's stays the same across reloads.
    pub id: String,
    pub role: Role,
    /// Changes with each play of a game, and each reload of an editor.
    pub run: String,
    pub product: String,
    pub platform: String,
    pub device: String,
    pub unity: String,
    pub package: String,
    /// The project's root, if it runs in an editor on this machine.
    pub project: Option<PathBuf>,
    /// It came through the listener for other devices.
    pub is_remote: bool,
}

impl Peer {
    pub fn is_of(&self, root: &Path) -> bool {
        self.project.as_ref().is_some_and(|own| project::is_same(own, root))
    }
}

/// Somebody who was turned away in the last half minute.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub from: String,
    /// `token`, `version` or `role`.
    pub reason: String,
    pub message: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Roster {
    /// In order of arrival.
    pub peers: Vec<Peer>,
    pub refusals: Vec<Refusal>,
    /// Where other devices may join, or why the listener that the person allowed is not open.
    pub devices: Option<Result<SocketAddr, String>>,
    /// For how long the link process has been listening.
    pub age: Duration,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// From 1, for each peer, for as long as the link process lives.
    pub number: u64,
    pub name: String,
    pub data: Json,
}

/// The way to all of them. Cheap to clone.
#[derive(Clone)]
pub struct Peers {
    client: Arc<Client>,
}

impl Peers {
    /// Touches nothing.
    pub fn new(settings: Settings) -> Self {
        Self { client: Arc::new(Client::new(settings)) }
    }

    pub(crate) fn sharing(client: Arc<Client>) -> Self {
        Self { client }
    }

    pub fn settings(&self) -> &Settings {
        &self.client.settings
    }

    /// Empty if no link process runs. It starts none.
    pub fn list(&self) -> Result<Roster> {
        Ok(self.roster()?.unwrap_or_default())
    }

    /// Starts the link process if need be. Those who are dialling join within a second of that: see [`Roster::age`].
    pub fn start(&self) -> Result<Roster> {
        if let Some(roster) = self.roster()? {
            return Ok(roster);
        }
        let report = self.client.start()?;
        if let Some(roster) = self.roster()? {
            return Ok(roster);
        }
        // A release from before the package hangs up at the question.
        if report.clients <= 1 && report.hub_editors.is_empty() {
            self.client.stop()?;
            self.client.start()?;
        }
        self.roster()?.ok_or_else(|| {
            let message = format!("The link process, pid {}, is of a release that knows no Unity package.", report.pid);
            Error::new(Code::NeedsEditor, message).next_step("End it with `scenewright link stop`, and try again.")
        })
    }

    /// The editor that has this project open, if it is connected now. It starts nothing.
    pub fn editor_of(&self, root: &Path) -> Result<Option<Peer>> {
        Ok(self.list()?.peers.into_iter().find(|peer| peer.role == Role::Editor && peer.is_of(root)))
    }

    pub fn open(&self, peer: &Peer) -> Channel {
        Channel::new(Arc::clone(&self.client), peer.id.clone())
    }

    /// Those with a number above `after`. With none yet, it waits up to `wait` for one, also while the peer is away.
    pub fn events(&self, peer: &Peer, after: u64, wait: Duration) -> Result<Vec<Event>> {
        let ask = protocol::Request::Package(Ask::Events { peer: peer.id.clone(), after, wait });
        Ok(self.client.ask_slowly(&ask, wait)?.unwrap_or_default())
    }

    fn roster(&self) -> Result<Option<Roster>> {
        self.client.ask(&protocol::Request::Package(Ask::Roster))
    }
}
