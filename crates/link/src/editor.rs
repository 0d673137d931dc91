//! One editor: reads are sent until they are answered, and writes once.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use serde_json::{Value as Json, json};

use crate::client::Client;
use crate::frame::MAX_FRAME;
use crate::own_package::{self, Way};
use crate::package::{Event, Peers};
use crate::protocol::{Delivery, Kind, Order, Target};
use crate::reply::{self, Outcome};
use crate::settings::Clock;
use crate::trouble::Trouble;
use crate::wait::{Patience, Wait};
use crate::{Answer, EditorInfo, Sent, State, Transport, lock};

const READ_LIMIT: Duration = Duration::from_secs(120);
/// A read whose reply is lost this often is what breaks the connection.
const MAX_LOSSES: u32 = 5;
/// The longest that a command may be given, which also keeps sums of times from overflowing.
const MAX_LIMIT: Duration = Duration::from_secs(24 * 3600);
/// What a transport puts around a command's name and parameters, at most.
const ENVELOPE_BYTES: usize = 128;
const SHORTEST_POLL: Duration = Duration::from_millis(10);
const LONGEST_POLL: Duration = Duration::from_millis(250);

/// Cheap to clone. It follows its editor through reloads and changes of port.
#[derive(Clone)]
pub struct Editor {
    shared: Arc<Shared>,
    patience: Option<Patience>,
    /// Its commands go to Scenewright's own package, and not to MCP for Unity.
    is_package: bool,
}

struct Shared {
    info: EditorInfo,
    target: Target,
    client: Arc<Client>,
    package: Way,
    /// When it last replied, unless there has been trouble since.
    replied: Mutex<Option<Instant>>,
}

/// As each package takes them.
enum Params {
    Bridge(Vec<u8>),
    Package(Json),
}

impl Editor {
    pub(crate) fn new(info: EditorInfo, client: Arc<Client>) -> Self {
        let target = Target {
            hash: info.hash().to_owned(),
            project: info.project.clone(),
            status_folder: client.settings.status_folder.clone(),
            transport: info.transport,
        };
        let package = Way { peers: Peers::sharing(Arc::clone(&client)), root: info.project.clone() };
        let shared = Arc::new(Shared { info, target, client, package, replied: Mutex::new(None) });
        Self { shared, patience: None, is_package: false }
    }

    /// Whether MCP for Unity is connected. Without it, [`Self::read`] and [`Self::write`] say that they need it.
    pub fn has_bridge(&self) -> bool {
        self.info().transport != Transport::Package
    }

    pub fn expect_bridge(&self) -> Result<()> {
        if self.has_bridge() { Ok(()) } else { Err(own_package::needs_bridge(&self.info().project)) }
    }

    /// The same editor, with its commands going to Scenewright's own package. `None` if that is not there.
    pub fn package(&self) -> Option<Self> {
        let is_there = self.is_package || !self.has_bridge() || self.shared.package.is_open();
        is_there.then(|| Self { is_package: true, ..self.clone() })
    }

    /// For a command that both packages have: MCP for Unity gets it if it is there.
    #[must_use]
    pub fn either(&self) -> Self {
        Self { is_package: !self.has_bridge(), ..self.clone() }
    }

    /// What our package has reported, with a number above `after`. With none yet, it waits up to `limit` for one.
    pub fn events(&self, after: u64, limit: Duration) -> Result<Vec<Event>> {
        let (mut wait, way) = (self.wait(), &self.shared.package);
        loop {
            match way.peer()? {
                Ok(peer) => return way.peers.events(&peer, after, limit),
                Err(trouble) => wait.bear(&trouble)?,
            }
        }
    }

    pub fn info(&self) -> &EditorInfo {
        &self.shared.info
    }

    /// An editor that is blocked, importing, reloading or gone is reported within 2 seconds. The one that this
    /// returns waits up to `limit` for it instead, and tells `notice` within 2 seconds what it waits for.
    /// For an editor that is gone it waits 5 seconds at most.
    #[must_use]
    pub fn patient(&self, limit: Duration, notice: Arc<dyn Fn(&str) + Send + Sync>) -> Self {
        Self { patience: Some(Patience { limit, notice }), ..self.clone() }
    }

    /// For a command that changes nothing, or that is safe to run twice. It is sent again if its reply is lost.
    pub fn read(&self, command: &str, params: Json) -> Result<Answer> {
        self.read_within(command, &self.checked(command, params)?, &mut self.wait())
    }

    /// Holds the command during a compile, sends it once, and waits up to `limit` for the reply.
    /// An `Err` means that it was not sent, or that the editor turned it away unrun because tests are running.
    pub fn write(&self, command: &str, params: Json, limit: Duration) -> Result<Sent> {
        let params = self.checked(command, params)?;
        let (mut wait, client) = (self.wait(), &self.shared.client);
        loop {
            let trouble = match self.state_within(&mut wait)?.hindrance() {
                Some(trouble) => trouble,
                None => match self.send(command, &params, Kind::Write, limit, &mut wait)? {
                    Outcome::Replied(sent) => {
                        client.writes_sent.fetch_add(1, Ordering::Relaxed);
                        return Ok(sent);
                    }
                    Outcome::Lost(trouble) => {
                        client.writes_sent.fetch_add(1, Ordering::Relaxed);
                        client.has_lost_write.store(true, Ordering::Relaxed);
                        return Ok(Sent::Lost(trouble.lost(self.info().name(), command)));
                    }
                    Outcome::NotRun(Trouble::Testing) => return Err(Trouble::Testing.error(self.info().name())),
                    Outcome::NotRun(trouble) => trouble,
                },
            };
            if trouble == Trouble::Compiling {
                wait.allow(self.clock().limit(limit));
            }
            wait.bear(&trouble)?;
        }
    }

    pub fn state(&self) -> Result<State> {
        self.state_within(&mut self.wait())
    }

    /// Asks `check` until it gives a value, or `limit` has passed. It asks again at once when the editor comes back.
    /// A busy editor does not end it. If the editor is still busy at the limit, that is the error.
    pub fn poll<T>(&self, limit: Duration, mut check: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
        let (started, clock) = (Instant::now(), self.clock());
        loop {
            let checked = check();
            let left = clock.limit(limit).saturating_sub(started.elapsed());
            match checked {
                Ok(None) if !left.is_zero() => {
                    let pause = (started.elapsed() / 8).clamp(clock.pause(SHORTEST_POLL), clock.pause(LONGEST_POLL));
                    self.pause_while_present(pause.min(left));
                }
                Err(error) if error.code == Code::EditorBusy && !left.is_zero() => thread::sleep(clock.tick()),
                checked => return checked,
            }
        }
    }

    pub(crate) fn replied_within(&self, time: Duration) -> bool {
        lock(&self.shared.replied).is_some_and(|at| at.elapsed() < time)
    }

    /// Ends early if the editor leaves, so that the next read is already waiting when it returns.
    fn pause_while_present(&self, pause: Duration) {
        let end = Instant::now() + pause;
        loop {
            thread::sleep(end.saturating_duration_since(Instant::now()).min(self.clock().tick()));
            if Instant::now() >= end || self.is_away() {
                return;
            }
        }
    }

    fn is_away(&self) -> bool {
        match self.has_bridge() {
            true => self.shared.client.is_away(&self.shared.target),
            false => own_package::is_reloading(&self.info().project),
        }
    }

    fn checked(&self, command: &str, params: Json) -> Result<Params> {
        if self.is_package {
            return Ok(Params::Package(params));
        }
        self.expect_bridge().and_then(|()| encode(command, &params)).map(Params::Bridge)
    }

    fn state_within(&self, wait: &mut Wait) -> Result<State> {
        let (editor, command) = (self.either(), "get_editor_state");
        editor.read_within(command, &editor.checked(command, json!({}))?, wait).map(|answer| State::of(answer.data))
    }

    fn read_within(&self, command: &str, params: &Params, wait: &mut Wait) -> Result<Answer> {
        // A lost write may still be queued, and the editor takes its queue in no fixed order. A ping waits that out.
        let has_lost_write = &self.shared.client.has_lost_write;
        let kind =
            if is_quick(command) && !has_lost_write.load(Ordering::Relaxed) { Kind::QuickRead } else { Kind::SlowRead };
        let mut losses = 0;
        loop {
            let trouble = match self.send(command, params, kind, READ_LIMIT, wait)? {
                Outcome::Replied(sent) => {
                    has_lost_write.fetch_and(kind == Kind::QuickRead, Ordering::Relaxed);
                    return sent.answer();
                }
                Outcome::NotRun(trouble) | Outcome::Lost(trouble @ Trouble::Blocked) => trouble,
                Outcome::Lost(trouble) => {
                    losses += 1;
                    if losses == MAX_LOSSES || trouble == Trouble::TooLarge {
                        return Err(trouble.error(self.info().name()));
                    }
                    if trouble != Trouble::TimedOut {
                        wait.renew();
                    }
                    trouble
                }
            };
            wait.bear(&trouble)?;
        }
    }

    fn send(&self, command: &str, params: &Params, kind: Kind, limit: Duration, wait: &mut Wait) -> Result<Outcome> {
        let (patience, limit) = (wait.silence(), self.clock().limit(limit.min(MAX_LIMIT)));
        let is_slow = || wait.tell_running(command);
        let params = match params {
            Params::Bridge(params) => params,
            Params::Package(params) => {
                return self.shared.package.send((command, params), kind, (patience, limit), is_slow);
            }
        };
        let order = Order { target: self.shared.target.clone(), command: command.to_owned(), kind, patience, limit };
        let (delivery, message) = self.shared.client.send(order, params, is_slow)?;
        *lock(&self.shared.replied) = matches!(delivery, Delivery::Replied(_)).then(Instant::now);
        Ok(match delivery {
            Delivery::Replied(transport) => reply::understand(command, &message, transport, self.clock()),
            Delivery::NotSent(trouble) => Outcome::NotRun(trouble),
            Delivery::Lost(trouble) => Outcome::Lost(trouble),
        })
    }

    fn wait(&self) -> Wait<'_> {
        Wait::new(self.info().name(), self.clock(), self.patience.as_ref())
    }

    fn clock(&self) -> Clock {
        self.shared.client.settings.clock()
    }
}

/// Reads that the editor answers within one tick, from memory or a page at a time.
fn is_quick(command: &str) -> bool {
    let lists_tests = command.starts_with("get_tests");
    (command.starts_with("get_") && !lists_tests)
        || matches!(command, "ping" | "read_console" | "find_gameobjects" | "manage_scene" | "manage_editor")
}

fn encode(command: &str, params: &Json) -> Result<Vec<u8>> {
    // The hub's editor ignores a command with no name, and drops the connection over parameters that are no object.
    if command.trim().is_empty() || command.len() > 256 || !(params.is_object() || params.is_null()) {
        return Err(Error::invalid(
            "An editor command needs a name of at most 256 bytes, and an object of parameters.",
        )
        .next_step("Give both, as in `read_console` with {\"action\": \"get\"}."));
    }
    let bytes = if params.is_null() { b"{}".to_vec() } else { params.to_string().into_bytes() };
    if bytes.len() + Json::from(command).to_string().len() + ENVELOPE_BYTES > MAX_FRAME {
        return Err(Error::new(Code::Limit, format!("`{command}` is larger than the 64 MiB that an editor takes."))
            .next_step("Send less at a time, or write the data to a file in the project."));
    }
    Ok(bytes)
}
