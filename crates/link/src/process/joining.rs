//! One connection of the Unity package: its hello, and then the reading of its lines.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::lobby::Lobby;
use super::relay::Relay;
use crate::frame::{self, MAX_FRAME, WRITE_LIMIT};
use crate::package::{Peer, Refusal, Role, VERSION};
use crate::place::is_secret;
use crate::project;

const JOIN_LIMIT: Duration = Duration::from_secs(5);
const MAX_HELLO: usize = 16 << 10;
const MAX_EVENT: usize = 1 << 20;
const MAX_NAME_CHARS: usize = 100;
const PING_INTERVAL: Duration = Duration::from_secs(10);
const SILENCE_LIMIT: Duration = Duration::from_secs(50);

/// What a listener asks of those who come through it.
pub struct Entrance {
    pub token: String,
    pub proof: Option<String>,
    pub is_remote: bool,
}

/// The part of a line that the link process reads. A result is passed over.
#[derive(Deserialize)]
struct Head {
    id: Option<u64>,
    #[serde(default)]
    more: bool,
    event: Option<String>,
    #[serde(default)]
    data: Json,
}

struct Incoming {
    stream: TcpStream,
    /// Until it has joined, sending a byte at a time does not keep a connection.
    join_by: Option<Instant>,
    heard: Instant,
}

impl Read for Incoming {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.join_by.is_some_and(|deadline| Instant::now() > deadline) || self.heard.elapsed() > SILENCE_LIMIT {
            return Err(ErrorKind::ConnectionAborted.into());
        }
        frame::read_timed(&self.stream, buffer).inspect(|_| self.heard = Instant::now())
    }
}

/// Whether `line` is now whole. If not, a later call goes on with it.
fn read_line(reader: &mut BufReader<Incoming>, line: &mut Vec<u8>, max_bytes: usize) -> io::Result<bool> {
    match reader.take((max_bytes - line.len()) as u64).read_until(b'\n', line) {
        Ok(_) if line.ends_with(b"\n") => Ok(true),
        Ok(_) => Err(ErrorKind::UnexpectedEof.into()),
        Err(error) if frame::is_timeout(&error) => Ok(false),
        Err(error) => Err(error),
    }
}

pub fn serve(lobby: &Lobby, entrance: &Entrance, mut stream: TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(Duration::from_secs(1)))?;
    stream.set_write_timeout(Some(WRITE_LIMIT))?;
    let now = Instant::now();
    let incoming = Incoming { stream: stream.try_clone()?, join_by: Some(now + JOIN_LIMIT), heard: now };
    let (mut reader, mut line) = (BufReader::with_capacity(64 << 10, incoming), Vec::new());
    while !read_line(&mut reader, &mut line, MAX_HELLO)? {}
    reader.get_mut().join_by = None;
    // What is not JSON, such as a web page's request, gets no answer.
    let peer = match admit(&serde_json::from_slice(&line)?, entrance) {
        Ok(peer) => peer,
        Err((reason, message)) => {
            let answer = format!("{}\n", json!({"refused": reason, "message": message}));
            lobby.note_refusal(Refusal { from: stream.peer_addr()?.ip().to_string(), reason: reason.into(), message });
            return stream.write_all(answer.as_bytes());
        }
    };
    stream.write_all(format!("{}\n", json!({"welcome": VERSION, "proof": entrance.proof})).as_bytes())?;
    let (id, relay) = (peer.id.clone(), Arc::new(Relay::new(stream)));
    lobby.join(peer, Arc::clone(&relay));
    let ended = read_lines(lobby, &id, &relay, &mut reader);
    relay.close();
    ended
}

fn read_lines(lobby: &Lobby, peer: &str, relay: &Relay, reader: &mut BufReader<Incoming>) -> io::Result<()> {
    let (mut line, mut pinged) = (Vec::new(), Instant::now());
    loop {
        if read_line(reader, &mut line, MAX_FRAME)? {
            let line = std::mem::take(&mut line);
            match serde_json::from_slice(&line)? {
                Head { id: Some(id), more, .. } => relay.pass_on(id, more, &line),
                Head { event: Some(name), data, .. } => {
                    lobby.note_event(peer, name, if line.len() > MAX_EVENT { Json::Null } else { data });
                }
                _ => {}
            }
        }
        if pinged.elapsed() >= PING_INTERVAL {
            pinged = Instant::now();
            relay.ping();
        }
    }
}

/// Nothing that a stranger wrote is repeated, as it would reach the person and their agent.
fn admit(hello: &Json, entrance: &Entrance) -> Result<Peer, (&'static str, String)> {
    let whole = |key: &str| hello[key].as_str().unwrap_or_default();
    let text = |key| whole(key).chars().filter(|it| !it.is_control()).take(MAX_NAME_CHARS).collect::<String>();
    if !is_secret(whole("token"), &entrance.token) {
        let message = "Its token is wrong. A player on another device needs the one that `scenewright game allow` \
                       shows, and one on this machine needs no address or token.";
        return Err(("token", message.to_owned()));
    }
    if hello["hello"] != VERSION {
        let is_newer = hello["hello"].as_u64().is_some_and(|theirs| theirs > VERSION.into());
        let remedy = if is_newer { "Update Scenewright" } else { "Run `scenewright setup`, and build the game again" };
        let (package, theirs, ours) =
            (text("package"), hello["hello"].as_u64().unwrap_or(0), env!("CARGO_PKG_VERSION"));
        let message = format!(
            "Its package, {package}, speaks version {theirs} of the protocol, and Scenewright {ours} speaks \
             {VERSION}. {remedy}."
        );
        return Err(("version", message));
    }
    let (run, product) = (text("run"), text("product"));
    let project = Some(whole("project")).filter(|path| !path.is_empty() && !entrance.is_remote).map(project::root_of);
    let (role, id) = match (whole("role"), &project) {
        ("game", _) => (Role::Game, format!("{product}@{}", run.chars().take(8).collect::<String>())),
        ("editor", Some(root)) => (Role::Editor, format!("editor of {}", root.display())),
        _ => return Err(("role", "Only a game, or an editor on this machine, may join.".to_owned())),
    };
    let (platform, device, unity, package) = (text("platform"), text("device"), text("unity"), text("package"));
    Ok(Peer { id, role, run, product, platform, device, unity, package, project, is_remote: entrance.is_remote })
}
