//! The link process: one for each home, owning every connection to an editor. It only carries messages.

mod admission;
mod clients;
mod door;
mod hub;
mod joining;
mod line;
mod lobby;
mod queue;
mod relay;
mod session;
mod socket;
mod tcp;
mod wire;

use std::collections::HashMap;
use std::fs::File;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use scenewright_files::{Error, Result};

use self::door::Door;
use self::hub::Hub;
use self::line::Line;
use self::lobby::Lobby;
use crate::client::Client;
use crate::place::{Address, Place, release, secret};
pub use crate::protocol::Report;
use crate::settings::Clock;
use crate::{Settings, lock, protocol};

/// Several of an editor's 30-second retries, and time for a person to press its button.
const IDLE_LIMIT: Duration = Duration::from_secs(120);
const ROUND: Duration = Duration::from_millis(200);
const MAX_CLIENTS: usize = 256;

/// Makes this process the link process, until it is idle or stopped. It returns at once if there is one already.
pub fn run(settings: &Settings) -> Result<()> {
    // Outlives the terminal and the process group of whoever started it. One started from a shell stays in them.
    #[cfg(unix)]
    let _ = rustix::process::setsid();
    let folder = Place::of(&settings.home).folder;
    // Only the last part: a home that has been removed meanwhile must stay removed.
    let _ = fs::create_dir(&folder);
    serve(settings).map_err(|error| Error::io(format_args!("run the link process in {}", folder.display()), &error))
}

/// Starts the link process, unless it is running.
pub fn start(settings: &Settings) -> Result<Report> {
    Client::new(settings.clone()).start()
}

/// `None` if it is not running.
pub fn report(settings: &Settings) -> Result<Option<Report>> {
    Client::new(settings.clone()).report()
}

/// Whether it was running. A write in flight is lost.
pub fn stop(settings: &Settings) -> Result<bool> {
    Client::new(settings.clone()).stop()
}

/// What the threads of the link process share.
struct Link {
    clock: Clock,
    token: String,
    hub: Arc<Hub>,
    lobby: Arc<Lobby>,
    /// By the editor's hash.
    lines: Mutex<HashMap<String, Arc<Line>>>,
    clients: Mutex<Clients>,
    stop: Sender<()>,
}

struct Clients {
    count: usize,
    last_left: Instant,
    is_leaving: bool,
}

pub(crate) fn serve(settings: &Settings) -> io::Result<()> {
    let place = Place::of(&settings.home);
    let Some(election) = elect(&place)? else { return Ok(()) };
    let earlier_hub_port = place.address().map(|address| address.hub_port);
    place.withdraw();

    let (stop, stopped) = mpsc::channel();
    let link = Arc::new(Link {
        clock: settings.clock(),
        token: secret()?,
        lobby: Lobby::open(settings)?,
        hub: Hub::open(settings.hub_port, earlier_hub_port, settings.clock()),
        lines: Mutex::default(),
        clients: Mutex::new(Clients { count: 0, last_left: Instant::now(), is_leaving: false }),
        stop,
    });
    let served = link.stay(&place, &stopped);
    link.hub.close();
    link.lobby.close();
    lock(&link.lines).clear();
    release(election);
    served
}

/// A client that looks whether the lock is held takes it for a moment, so one failure proves nothing.
fn elect(place: &Place) -> io::Result<Option<File>> {
    for _ in 0..20 {
        match place.try_lock()? {
            None if place.is_taken() => break,
            None => thread::sleep(Duration::from_millis(1)),
            elected => return Ok(elected),
        }
    }
    Ok(None)
}

impl Link {
    fn stay(self: &Arc<Self>, place: &Place, stopped: &Receiver<()>) -> io::Result<()> {
        let link = Arc::clone(self);
        let door = Door::open(0, MAX_CLIENTS, move |stream| clients::serve(&link, stream))?;
        let address = Address {
            version: protocol::VERSION,
            pid: std::process::id(),
            port: door.port,
            hub_port: self.hub.report().port,
            token: self.token.clone(),
        };
        place.publish(&address)?;
        let round = self.clock.pause(ROUND).max(Duration::from_millis(10));
        while stopped.recv_timeout(round) == Err(RecvTimeoutError::Timeout) && !self.leaves_idle() {
            if place.has_lost(&address) {
                return Ok(());
            }
            self.hub.listen();
            self.lobby.follow_devices();
            lock(&self.lines).values().for_each(|line| line.watch());
        }
        self.lobby.withdraw();
        place.withdraw();
        Ok(())
    }

    fn leaves_idle(&self) -> bool {
        let is_dialled = !self.hub.editors().is_empty() || self.lobby.has_peers();
        let mut clients = lock(&self.clients);
        if is_dialled {
            clients.last_left = Instant::now();
        }
        clients.is_leaving |= clients.count == 0 && clients.last_left.elapsed() > self.clock.limit(IDLE_LIMIT);
        clients.is_leaving
    }

    fn line(&self, hash: &str) -> Arc<Line> {
        Arc::clone(lock(&self.lines).entry(hash.to_owned()).or_default())
    }
}
