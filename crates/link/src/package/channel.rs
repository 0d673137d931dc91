//! Requests to one peer, each sent at most once. Dropping the channel cancels those that are still open.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::client::Client;
use crate::frame::{Framed, MAX_FRAME};
use crate::protocol::{self, Ask, Relayed};

/// The package answers a cancellation off its main thread, or in its next frame.
const CANCEL_LIMIT: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Request<'a> {
    pub op: &'a str,
    pub args: &'a Json,
    /// For how many milliseconds the peer's main thread waits for the next request.
    pub linger: u32,
    pub watch: bool,
}

impl<'a> Request<'a> {
    pub fn new(op: &'a str, args: &'a Json) -> Self {
        Self { op, args, linger: 0, watch: false }
    }
}

/// A line from the peer, not yet parsed.
#[derive(Debug)]
pub struct Reply {
    /// A watched request goes on.
    pub more: bool,
    line: Vec<u8>,
}

#[derive(Debug)]
pub struct Response<T> {
    pub frame: u64,
    /// The number of the newest log entry.
    pub logged: u64,
    pub result: Result<T, Fault>,
}

/// An error as the package words it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Fault {
    pub code: String,
    pub message: String,
    pub stack: Option<String>,
    pub step: Option<usize>,
}

impl Reply {
    pub fn read<T: DeserializeOwned>(&self) -> Result<Response<T>> {
        #[derive(Deserialize)]
        struct Line<T> {
            #[serde(default)]
            frame: u64,
            #[serde(default)]
            logged: u64,
            result: Option<T>,
            error: Option<Fault>,
        }
        let unreadable = |error| {
            Error::new(Code::Unreadable, format!("The Unity package sent a reply that cannot be read: {error}."))
                .next_step("Run `scenewright setup --unity-package` to update it, and build the game again.")
        };
        let line: Line<T> = serde_json::from_slice(&self.line).map_err(unreadable)?;
        let result = match (line.error, line.result) {
            (Some(fault), _) => Err(fault),
            (None, Some(result)) => Ok(result),
            (None, None) => Ok(serde_json::from_str("{}").map_err(unreadable)?),
        };
        Ok(Response { frame: line.frame, logged: line.logged, result })
    }
}

#[derive(Debug)]
pub enum Heard {
    /// To the request with this tag.
    Reply(u64, Reply),
    /// The peer is not connected, so the request with this tag never left.
    NotSent(u64),
    /// The connection or the link process ended. What was open may have run.
    Lost,
    Nothing,
}

#[derive(Debug)]
pub enum Outcome {
    Replied(Response<Json>),
    /// The peer is not connected. It never ran.
    NotSent,
    /// The peer's main thread did not get to it in time. It never will.
    NotStarted,
    /// It may have run, or still be running.
    Lost,
}

pub struct Channel {
    client: Arc<Client>,
    peer: String,
    link: Option<Framed>,
    last_tag: u64,
    open: HashSet<u64>,
}

impl Channel {
    pub(super) fn new(client: Arc<Client>, peer: String) -> Self {
        Self { client, peer, link: None, last_tag: 0, open: HashSet::new() }
    }

    /// One request from start to end. After `limit` it is cancelled.
    pub fn call(&mut self, op: &str, args: &Json, limit: Duration) -> Result<Outcome> {
        let Some(tag) = self.send(Request::new(op, args))? else { return Ok(Outcome::NotSent) };
        let (mut deadline, mut is_cancelled) = (Instant::now() + limit, false);
        loop {
            match self.hear(deadline.saturating_duration_since(Instant::now())) {
                Heard::Reply(of, reply) if of == tag => {
                    let response = reply.read()?;
                    let never_ran = response.result.as_ref().is_err_and(|fault| fault.code == "not_started");
                    return Ok(if never_ran { Outcome::NotStarted } else { Outcome::Replied(response) });
                }
                Heard::NotSent(of) if of == tag => return Ok(Outcome::NotSent),
                Heard::Reply(..) | Heard::NotSent(_) => {}
                Heard::Nothing if !is_cancelled => {
                    self.cancel(tag);
                    (deadline, is_cancelled) = (Instant::now() + CANCEL_LIMIT, true);
                }
                Heard::Nothing | Heard::Lost => return Ok(Outcome::Lost),
            }
        }
    }

    /// The tag that its replies carry. `None` if no link process took it, so that it was not sent.
    pub fn send(&mut self, request: Request<'_>) -> Result<Option<u64>> {
        let body = serde_json::to_vec(&request).map_err(|error| Error::invalid(error.to_string()))?;
        if body.len() > MAX_FRAME - 64 {
            return Err(Error::new(Code::Limit, "A request to the Unity package may have 64 MiB at most."));
        }
        if self.link.is_none() {
            self.link = self.client.connection(true)?;
        }
        self.last_tag += 1;
        let (tag, peer) = (self.last_tag, self.peer.clone());
        let is_sent = self.tell(Ask::Send { peer, tag }, &body);
        self.open.extend(is_sent.then_some(tag));
        Ok(is_sent.then_some(tag))
    }

    /// Its last reply says whether it had started.
    pub fn cancel(&mut self, tag: u64) {
        self.tell(Ask::Cancel { tag }, b"");
    }

    /// Waits up to `limit` for the next reply to any open request.
    pub fn hear(&mut self, limit: Duration) -> Heard {
        let deadline = Instant::now() + limit;
        while let Some(link) = &mut self.link {
            let left = deadline.saturating_duration_since(Instant::now()).max(Duration::from_millis(1));
            match link.wait_at_most(Some(left)).and_then(|()| link.hear()) {
                Ok(Some((Relayed::Reply { tag, more }, line))) => {
                    if !more {
                        self.open.remove(&tag);
                    }
                    return Heard::Reply(tag, Reply { more, line });
                }
                Ok(Some((Relayed::NotSent { tag }, _))) => {
                    self.open.remove(&tag);
                    return Heard::NotSent(tag);
                }
                Ok(None) if Instant::now() >= deadline => return Heard::Nothing,
                Ok(None) => {}
                Ok(Some((Relayed::Lost, _))) | Err(_) => self.hang_up(),
            }
        }
        Heard::Lost
    }

    /// Cancels all that is open, and hears no more of it. The next request gets another connection.
    pub fn hang_up(&mut self) {
        self.link = None;
        self.open.clear();
    }

    fn tell(&mut self, ask: Ask, body: &[u8]) -> bool {
        let is_told = self.link.as_mut().is_some_and(|link| link.tell(&protocol::Request::Package(ask), body).is_ok());
        if !is_told {
            self.hang_up();
        }
        is_told
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        if let Some(link) = self.link.take().filter(|_| self.open.is_empty()) {
            self.client.keep(link);
        }
    }
}
