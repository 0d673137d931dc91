//! What the person chooses when starting the server.

use std::net::SocketAddr;
use std::time::Duration;

use scenewright_surface::Offer;

use super::Rest;

/// Clear of the ports of Unity, of the editor bridges and of our hub.
const OWN_PORT: u16 = 7477;

/// A surface is served where its product's clients look for it.
pub fn default_port(offer: Option<Offer>) -> u16 {
    offer.and_then(|offer| offer.surface.port).unwrap_or(OWN_PORT)
}

pub struct Options {
    pub address: SocketAddr,
    /// Asked of every caller but the panel. An address other than loopback needs one.
    pub token: Option<String>,
    /// Web pages that may call, such as `http://localhost:6274`.
    pub origins: Vec<String>,
    /// Further names by which the server is reached.
    pub hosts: Vec<String>,
    pub limits: Limits,
    /// Another product's tools, in place of ours.
    pub offer: Option<Offer>,
    pub rest: Option<Rest>,
}

#[derive(Clone)]
pub struct Limits {
    /// Messages a second, from all clients together.
    pub rate: u32,
    pub connections: u32,
    /// For a request's headers and again for its body to arrive, and for a connection to stay idle.
    pub timeout: Duration,
}

impl Limits {
    pub const DEFAULT: Self = Self { rate: 20_000, connections: 512, timeout: Duration::from_secs(30) };

    /// Calls and streams each hold a connection, so together they must leave some for `/health` and the panel.
    pub(super) fn calls(&self) -> usize {
        (self.connections as usize / 2).min(MAX_CALLS)
    }

    pub(super) fn streams(&self) -> usize {
        self.connections as usize / 4
    }
}

/// Half of Tokio's blocking threads, so that the panel always finds one.
const MAX_CALLS: usize = 256;

impl Options {
    /// A variable that is set but empty is no token.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref().map(str::trim).filter(|token| !token.is_empty())
    }

    /// The first that is free is taken.
    pub(super) fn addresses(&self) -> Vec<SocketAddr> {
        let (first, seeks) = (self.address.port(), self.rest.as_ref().is_some_and(|rest| rest.seeks_port));
        let last = if seeks { first.max(*scenewright_rest::PORTS.end()) } else { first };
        (first..=last).map(|port| SocketAddr::new(self.address.ip(), port)).collect()
    }

    pub(super) fn at(address: SocketAddr) -> Self {
        Self {
            address,
            token: None,
            origins: Vec::new(),
            hosts: Vec::new(),
            limits: Limits::DEFAULT,
            offer: None,
            rest: None,
        }
    }
}
