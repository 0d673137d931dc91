//! What clients and the link process say to each other.
//!
//! A frame is a line of JSON and then a body, which the link process passes on unread.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::frame::{Framed, MAX_FRAME};
use crate::trouble::Trouble;
use crate::{EditorInfo, Transport};

/// Raise it with any change below but a new request, at which an older link process hangs up.
/// [`Hello`] and [`Welcome`] never change, so any two releases can tell.
pub const VERSION: u32 = 1;
pub const MAX_MESSAGE: usize = MAX_FRAME + (1 << 20);

#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
    pub token: String,
    pub stop: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Welcome {
    pub version: u32,
    pub release: String,
    /// It was asked to stop, or it makes way for another release.
    pub leaving: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Answered with a [`Report`].
    Report,
    /// Answered with whether the editor is away, without a word to it.
    IsAway(Target),
    /// The body is the command's parameters. Answered with a [`Delivery`].
    Send(Order),
    Package(Ask),
}

/// About those who run Scenewright's own package.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    /// Answered with a roster.
    Roster,
    /// Answered with a list of events.
    Events {
        peer: String,
        after: u64,
        wait: Duration,
    },
    /// The body is the request without its id. Answered with [`Relayed`], while the client may go on asking.
    Send {
        peer: String,
        tag: u64,
    },
    Cancel {
        tag: u64,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relayed {
    /// The body is the peer's line.
    Reply {
        tag: u64,
        more: bool,
    },
    NotSent {
        tag: u64,
    },
    Lost,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    pub hash: String,
    pub project: PathBuf,
    pub status_folder: PathBuf,
    /// How it was first found.
    pub transport: Transport,
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub target: Target,
    pub command: String,
    pub kind: Kind,
    /// How long a main thread that is not working for this order may be silent.
    pub patience: Duration,
    /// How long the command itself may take.
    pub limit: Duration,
}

/// From outside, a dialog and a slow command look alike. These are the ways to tell them apart.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It takes no time, so silence means a blocked editor.
    QuickRead,
    /// A ping goes first. Silence after the pong is the command at work.
    SlowRead,
    /// The sender has just read the editor's state, which serves as that ping.
    Write,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    /// The body is the editor's message, as that transport words it.
    Replied(Transport),
    NotSent(Trouble),
    Lost(Trouble),
}

/// The state of the link process.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub pid: u32,
    pub release: String,
    /// Counting the one that asks.
    pub clients: usize,
    pub hub_port: u16,
    /// Why the hub is not listening on that port.
    pub hub_error: Option<String>,
    /// For how long it has been listening.
    pub hub_age: Duration,
    /// Those on the hub, and those expected back on it after a reload.
    pub hub_editors: Vec<EditorInfo>,
}

impl Framed {
    pub fn tell(&mut self, head: &impl Serialize, body: &[u8]) -> io::Result<()> {
        self.send(&[&serde_json::to_vec(head)?, b"\n", body])
    }

    /// `None` if nothing came in time.
    pub fn hear<T: DeserializeOwned>(&mut self) -> io::Result<Option<(T, Vec<u8>)>> {
        let Some(mut frame) = self.receive()? else { return Ok(None) };
        let end = frame.iter().position(|&byte| byte == b'\n').ok_or(io::ErrorKind::InvalidData)?;
        let head = serde_json::from_slice(&frame[..end])?;
        frame.drain(..=end);
        Ok(Some((head, frame)))
    }
}
