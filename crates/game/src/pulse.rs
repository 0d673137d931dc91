//! Whether a game that is silent still runs frames. The package answers a ping off its main thread.

use std::time::{Duration, Instant};

use scenewright_files::{Code, Error};
use scenewright_link::package::{Channel, Heard, Reply, Request};
use serde::Deserialize;
use serde_json::json;

/// Of silence, before each ping.
const INTERVAL: Duration = Duration::from_millis(200);
const PONG_LIMIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Beat {
    frame: u64,
    editor_paused: bool,
    focused: bool,
    background: bool,
}

pub struct Pulse {
    ping: Option<u64>,
    pinged: Instant,
    last: Option<Beat>,
    moved: Instant,
}

pub enum News {
    Reply(Reply),
    NotSent,
    Lost,
    Nothing,
}

impl Pulse {
    pub fn new() -> Self {
        Self { ping: None, pinged: Instant::now(), last: None, moved: Instant::now() }
    }

    /// Listens for a moment, and `limit` at most, for a reply to `tag`.
    pub fn listen(&mut self, channel: &mut Channel, tag: u64, limit: Duration) -> News {
        match channel.hear(limit.min(INTERVAL)) {
            Heard::Reply(of, reply) if of == tag => {
                self.moved = Instant::now();
                return News::Reply(reply);
            }
            Heard::NotSent(of) if of == tag => return News::NotSent,
            Heard::Lost => return News::Lost,
            Heard::Reply(of, reply) if Some(of) == self.ping => {
                let beat: Option<Beat> = reply.read().ok().and_then(|response| response.result.ok());
                if self.last.zip(beat).is_some_and(|(last, beat)| last.frame != beat.frame) {
                    self.moved = Instant::now();
                }
                (self.ping, self.last) = (None, beat);
            }
            Heard::Nothing if self.ping.is_none() => {
                self.pinged = Instant::now();
                self.ping = channel.send(Request::new("ping", &json!({}))).ok().flatten();
            }
            Heard::Reply(..) | Heard::NotSent(_) | Heard::Nothing => {}
        }
        News::Nothing
    }

    /// Why no frame has passed for `patience`, if none has.
    pub fn stall(&self, patience: Duration) -> Option<Error> {
        let (state, next_step) = match self.last {
            Some(Beat { editor_paused: true, .. }) => (
                "is paused in the editor",
                "Resume it there. `unity_game time` pauses a game so that it still answers.",
            ),
            _ if self.moved.elapsed() < patience => return None,
            Some(Beat { focused: false, background: false, .. }) => (
                "runs no frames while it is in the background",
                "Bring it to the front, or turn on Run In Background in the player's settings.",
            ),
            Some(_) if self.pinged.elapsed() < PONG_LIMIT => (
                "is frozen: its main thread runs no frames",
                "Wait if it is loading. Else look for a loop or a breakpoint.",
            ),
            _ => ("does not answer: it is suspended, or its network is down", "Wake it, or start it again."),
        };
        Some(Error::new(Code::GameBusy, format!("The game {state}.")).next_step(next_step))
    }
}
