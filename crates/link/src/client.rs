//! This process's connections to the link process, which is started when it is needed.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};
use std::{io, thread};

use scenewright_files::{Code, Error, Result};
use serde::de::DeserializeOwned;

use crate::frame::Framed;
use crate::launch::launch;
use crate::place::Place;
use crate::protocol::{Delivery, Hello, Kind, MAX_MESSAGE, Order, Report, Request, Target, VERSION, Welcome};
use crate::trouble::Trouble;
use crate::{Settings, lock};

/// For a process to start or end. A virus scanner can make that slow.
const START_LIMIT: Duration = Duration::from_secs(15);
const RELAUNCH_AFTER: Duration = Duration::from_millis(500);
/// For what the link process answers by itself.
const ANSWER_LIMIT: Duration = Duration::from_secs(5);
/// On top of an order's own limits, for a queue that moves and for a large message.
const ORDER_MARGIN: Duration = Duration::from_secs(30);
const SLICE: Duration = Duration::from_millis(100);

pub struct Client {
    pub settings: Settings,
    /// A write was lost, and no read has been answered since.
    pub has_lost_write: AtomicBool,
    pub writes_sent: AtomicU64,
    place: Place,
    /// Connections with no request in flight. While one is open, the link process stays.
    idle: Mutex<Vec<Framed>>,
}

impl Client {
    pub fn new(settings: Settings) -> Self {
        let settings = settings.absolute();
        Self {
            place: Place::of(&settings.home),
            settings,
            has_lost_write: AtomicBool::new(false),
            writes_sent: AtomicU64::new(0),
            idle: Mutex::default(),
        }
    }

    /// `None` if no link process runs. It starts none.
    pub fn report(&self) -> Result<Option<Report>> {
        self.ask(&Request::Report)
    }

    pub fn start(&self) -> Result<Report> {
        self.until_started(|| self.report())
    }

    /// Whether one was running.
    pub fn stop(&self) -> Result<bool> {
        let (started, address) = (Instant::now(), self.place.address());
        if self.greet(true).is_none() {
            return if self.place.is_taken() { Err(self.unresponsive()) } else { Ok(false) };
        }
        // Another client may start the next one at once.
        while self.place.is_taken() && self.place.address().is_none_or(|now| Some(now) == address) {
            if started.elapsed() > START_LIMIT {
                return Err(self.unresponsive());
            }
            thread::sleep(Duration::from_millis(5));
        }
        Ok(true)
    }

    pub fn is_away(&self, target: &Target) -> bool {
        !matches!(self.ask(&Request::IsAway(target.clone())), Ok(Some(false)))
    }

    /// An `Err` means that nothing was sent. `is_slow` is called while the command takes long.
    pub fn send(&self, order: Order, params: &[u8], mut is_slow: impl FnMut()) -> Result<(Delivery, Vec<u8>)> {
        let mut link = self.until_started(|| self.connection(order.kind == Kind::Write))?;
        let (slow, limit) = (order.patience + 2 * SLICE, order.patience + order.limit + ORDER_MARGIN);
        if let Err(error) = link.tell(&Request::Send(order), params) {
            return match error.kind() {
                io::ErrorKind::InvalidData => Err(Error::io("name the project to the link process", &error)),
                _ => Ok((Delivery::NotSent(Trouble::LinkEnded), Vec::new())),
            };
        }
        let sent = Instant::now();
        while sent.elapsed() < limit {
            match link.hear() {
                Ok(Some(heard)) => {
                    lock(&self.idle).push(link);
                    return Ok(heard);
                }
                Ok(None) if sent.elapsed() >= slow => is_slow(),
                Ok(None) => {}
                Err(_) => {
                    lock(&self.idle).clear();
                    return Ok((Delivery::Lost(Trouble::LinkEnded), Vec::new()));
                }
            }
        }
        Ok((Delivery::Lost(Trouble::TimedOut), Vec::new()))
    }

    /// `None` if no link process runs, or it does not answer.
    pub fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<Option<T>> {
        self.ask_slowly(request, Duration::ZERO)
    }

    /// Takes back a connection on which no reply is due.
    pub fn keep(&self, link: Framed) {
        if link.wait_at_most(Some(SLICE)).is_ok() {
            lock(&self.idle).push(link);
        }
    }

    pub fn ask_slowly<T: DeserializeOwned>(&self, request: &Request, wait: Duration) -> Result<Option<T>> {
        let Some(mut link) = self.connection(true)? else { return Ok(None) };
        let answer = exchange(&mut link, request, wait);
        if answer.is_some() {
            lock(&self.idle).push(link);
        }
        Ok(answer)
    }

    /// Checking a kept connection costs system calls, which a request that can be sent again does without.
    pub fn connection(&self, checked: bool) -> Result<Option<Framed>> {
        while let Some(mut link) = { lock(&self.idle).pop() } {
            if !checked || link.is_quiet() {
                return Ok(Some(link));
            }
        }
        match self.greet(false) {
            Some((link, welcome)) if !welcome.leaving && welcome.version == VERSION => Ok(Some(link)),
            Some((_, welcome)) if !welcome.leaving => {
                let (theirs, ours) = (welcome.release, env!("CARGO_PKG_VERSION"));
                let message =
                    format!("The link process of Scenewright {theirs} is in use, and {ours} cannot share it.");
                Err(Error::new(Code::NeedsEditor, message)
                    .next_step("Use one release in all your clients, or end it with `scenewright link stop`."))
            }
            _ => Ok(None),
        }
    }

    fn greet(&self, stop: bool) -> Option<(Framed, Welcome)> {
        let address = self.place.is_taken().then(|| self.place.address())??;
        let mut link = Framed::connect(address.port, MAX_MESSAGE).ok()?;
        link.wait_at_most(Some(SLICE)).ok()?;
        let welcome = exchange(&mut link, &Hello { version: VERSION, token: address.token, stop }, Duration::ZERO)?;
        Some((link, welcome))
    }

    fn until_started<T>(&self, attempt: impl Fn() -> Result<Option<T>>) -> Result<T> {
        let started = Instant::now();
        let (mut next_launch, mut launches) = (started, 0);
        loop {
            if let Some(value) = attempt()? {
                return Ok(value);
            }
            if started.elapsed() > START_LIMIT {
                return Err(self.unresponsive());
            }
            if Instant::now() >= next_launch && !self.place.is_taken() {
                launch(&self.settings).map_err(|error| {
                    Error::io(format_args!("start the link process in {}", self.place.folder.display()), &error)
                })?;
                launches += 1;
                next_launch = Instant::now() + RELAUNCH_AFTER * launches;
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    fn unresponsive(&self) -> Error {
        match self.place.address().filter(|_| self.place.is_taken()) {
            Some(address) => Error::new(Code::Io, format!("The link process, pid {}, does not answer.", address.pid))
                .next_step("End that process. Another starts when it is needed."),
            None => Error::new(Code::Io, "The link process did not start.")
                .next_step("Run `scenewright link run` in a terminal to see why."),
        }
    }
}

fn exchange<T: DeserializeOwned>(link: &mut Framed, request: &impl serde::Serialize, wait: Duration) -> Option<T> {
    link.tell(request, b"").ok()?;
    let sent = Instant::now();
    while sent.elapsed() < ANSWER_LIMIT + wait {
        if let Some((answer, _)) = link.hear().ok()? {
            return Some(answer);
        }
    }
    None
}
