//! One running game. A read is sent again after a reconnection; an action never is.

use std::thread;
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use scenewright_link::package::{Channel, Fault, Peer, Peers, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::Interrupt;
use crate::pulse::{News, Pulse};
use crate::world::World;

/// For how many milliseconds the game holds its frame for a request that is sure to follow.
pub(crate) const LINGER: u32 = 30;
/// Without a frame. A read that fails has cost nothing, so this is short.
const READ_PATIENCE: Duration = Duration::from_secs(2);
const READ_LIMIT: Duration = Duration::from_secs(60);
/// A few of the package's attempts to dial again.
const RETURN_LIMIT: Duration = Duration::from_secs(1);
const CANCEL_LIMIT: Duration = Duration::from_millis(500);
const MAX_ATTEMPTS: usize = 3;

pub struct Game {
    pub peer: Peer,
    peers: Peers,
    channel: Channel,
    interrupt: Interrupt,
}

pub(crate) struct Seen<T> {
    pub frame: u64,
    pub logged: u64,
    pub value: T,
}

pub(crate) enum Ending<T> {
    Replied(Response<T>),
    NotSent,
    Lost,
    /// It was cancelled for this cause, and may have started unless the game said that it had not.
    GivenUp {
        cause: Error,
        may_have_run: bool,
    },
}

pub(crate) struct Watched {
    pub is_met: bool,
    /// The one that met the condition, or else the last.
    pub world: World,
    /// Why the game had stopped when the time ran out.
    pub stall: Option<Error>,
}

impl Game {
    pub(crate) fn new(peers: Peers, peer: Peer, interrupt: Interrupt) -> Self {
        Self { channel: peers.open(&peer), peer, peers, interrupt }
    }

    /// A request of the protocol that changes nothing.
    pub fn ask(&mut self, op: &str, args: &Json) -> Result<Json> {
        Ok(self.read(Request::new(op, args))?.value)
    }

    pub(crate) fn look(&mut self, query: &Json, linger: u32) -> Result<World> {
        Ok(World::new(self.read(Request { linger, ..Request::new("objects", query) })?, query))
    }

    pub(crate) fn read<T: DeserializeOwned>(&mut self, request: Request<'_>) -> Result<Seen<T>> {
        self.read_with(request, READ_PATIENCE)
    }

    pub(crate) fn read_with<T: DeserializeOwned>(
        &mut self,
        request: Request<'_>,
        patience: Duration,
    ) -> Result<Seen<T>> {
        for _ in 0..MAX_ATTEMPTS {
            let tag = self.channel.send(request)?;
            match self.finish(tag, patience, READ_LIMIT)? {
                Ending::Replied(response) => return seen(response),
                Ending::GivenUp { cause, .. } => return Err(cause),
                Ending::NotSent | Ending::Lost => self.await_return()?,
            }
        }
        Err(self.gone())
    }

    /// `None` if it could not be sent.
    pub(crate) fn start(&mut self, request: Request<'_>) -> Result<Option<u64>> {
        self.channel.send(request)
    }

    pub(crate) fn cancel(&mut self, tag: u64) {
        self.channel.cancel(tag);
    }

    /// Another line to the same game, whose replies do not mix with this one's.
    pub(crate) fn beside(&self) -> Self {
        Self::new(self.peers.clone(), self.peer.clone(), self.interrupt.clone())
    }

    /// Waits for the last reply, for `limit` while frames pass and for `patience` while none does.
    pub(crate) fn finish<T: DeserializeOwned>(
        &mut self,
        tag: Option<u64>,
        patience: Duration,
        limit: Duration,
    ) -> Result<Ending<T>> {
        let Some(tag) = tag else { return Ok(Ending::NotSent) };
        let (mut pulse, mut deadline, mut given_up) = (Pulse::new(), Instant::now() + limit, None);
        loop {
            match pulse.listen(&mut self.channel, tag, deadline.saturating_duration_since(Instant::now())) {
                News::Reply(reply) => {
                    let response: Response<T> = reply.read()?;
                    let code = response.result.as_ref().err().map(|fault| fault.code.as_str());
                    return Ok(match (given_up, code) {
                        (Some(cause), Some("not_started")) => Ending::GivenUp { cause, may_have_run: false },
                        (Some(cause), Some("cancelled")) => Ending::GivenUp { cause, may_have_run: true },
                        _ => Ending::Replied(response),
                    });
                }
                News::NotSent => return Ok(Ending::NotSent),
                News::Lost => return Ok(Ending::Lost),
                News::Nothing => {}
            }
            let is_late = Instant::now() >= deadline;
            match given_up {
                Some(cause) if is_late => return Ok(Ending::GivenUp { cause, may_have_run: true }),
                Some(_) => {}
                None => {
                    let late = || Error::new(Code::GameBusy, format!("The game did not finish within {limit:.0?}."));
                    given_up =
                        self.interrupt.check().err().or_else(|| pulse.stall(patience)).or_else(|| is_late.then(late));
                    if given_up.is_some() {
                        self.channel.cancel(tag);
                        deadline = Instant::now() + CANCEL_LIMIT;
                    }
                }
            }
        }
    }

    /// Judges every frame in which the query's result differs, until one meets the condition. It judges one at least.
    pub(crate) fn watch(
        &mut self,
        query: &Json,
        limit: Duration,
        mut is_met: impl FnMut(&World) -> bool,
    ) -> Result<Watched> {
        let deadline = Instant::now() + limit;
        let request = Request { watch: true, ..Request::new("objects", query) };
        let (mut tag, mut pulse, mut last, mut returns) = (self.channel.send(request)?, Pulse::new(), None, 0);
        let watched = loop {
            let left = if last.is_some() { deadline.saturating_duration_since(Instant::now()) } else { READ_PATIENCE };
            match tag.map_or(News::NotSent, |tag| pulse.listen(&mut self.channel, tag, left)) {
                News::Reply(reply) => {
                    let world = World::new(seen(reply.read()?)?, query);
                    if is_met(&world) {
                        break Ok(Watched { is_met: true, world, stall: None });
                    }
                    (last, returns) = (Some(world), 0);
                }
                News::NotSent | News::Lost if returns == MAX_ATTEMPTS => return Err(self.gone()),
                News::NotSent | News::Lost => {
                    self.await_return()?;
                    (tag, pulse, last, returns) = (self.channel.send(request)?, Pulse::new(), None, returns + 1);
                }
                News::Nothing => {}
            }
            if let Err(cancelled) = self.interrupt.check() {
                break Err(cancelled);
            }
            if Instant::now() >= deadline {
                match (last.take(), pulse.stall(READ_PATIENCE)) {
                    (Some(world), stall) => break Ok(Watched { is_met: false, world, stall }),
                    (None, Some(stall)) => break Err(stall),
                    (None, None) if deadline.elapsed() > READ_LIMIT => break Err(self.gone()),
                    (None, None) => {}
                }
            }
        };
        tag.into_iter().for_each(|tag| self.channel.cancel(tag));
        watched
    }

    fn await_return(&mut self) -> Result<()> {
        self.channel.hang_up();
        let started = Instant::now();
        while !self.peers.start()?.peers.iter().any(|peer| peer.id == self.peer.id) {
            if started.elapsed() > RETURN_LIMIT {
                return Err(self.gone());
            }
            thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    pub(crate) fn gone(&self) -> Error {
        Error::new(Code::NeedsGame, format!("The game {} has disconnected.", self.peer.id))
            .next_step("If it quit or crashed, start it again.")
    }
}

fn seen<T>(response: Response<T>) -> Result<Seen<T>> {
    let Response { frame, logged, result } = response;
    result.map(|value| Seen { frame, logged, value }).map_err(|fault| worded(&fault))
}

pub(crate) fn worded(fault: &Fault) -> Error {
    let message = format!("{:.1000}", fault.message.trim_end_matches('.'));
    match fault.code.as_str() {
        "invalid" | "unsupported" => Error::invalid(format!("The game cannot do this: {message}.")),
        "gone" => Error::new(Code::NotDone, format!("The target went away: {message}.")),
        "threw" => Error::new(Code::NotDone, format!("The game's code threw {message}.")),
        code => Error::new(Code::NotDone, format!("The game answered `{code:.40}`: {message}.")),
    }
}
