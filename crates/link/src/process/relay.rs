//! Carries clients' requests to one connection of the Unity package, and each reply back to whoever asked.

use std::collections::HashMap;
use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::lobby::Lobby;
use crate::frame::Framed;
use crate::lock;
use crate::protocol::{Ask, Relayed};

/// A second handle of a client's connection, for the threads that read the peers.
type Back = Arc<Mutex<Framed>>;

pub struct Relay {
    stream: TcpStream,
    writing: Mutex<()>,
    last_id: AtomicU64,
    /// Who asked, and under which tag, by the request's id. `None` once the connection has ended.
    open: Mutex<Option<HashMap<u64, (Back, u64)>>>,
}

impl Relay {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, writing: Mutex::default(), last_id: AtomicU64::new(0), open: Mutex::new(Some(HashMap::new())) }
    }

    pub fn is_open(&self) -> bool {
        lock(&self.open).is_some()
    }

    pub fn ping(&self) {
        self.write(self.next_id(), br#"{"op":"ping"}"#);
    }

    pub fn pass_on(&self, id: u64, more: bool, line: &[u8]) {
        let asker =
            lock(&self.open).as_mut().and_then(|open| if more { open.get(&id).cloned() } else { open.remove(&id) });
        if let Some((back, tag)) = asker {
            tell(&back, &Relayed::Reply { tag, more }, line);
        }
    }

    /// The thread that reads it then closes it.
    pub fn hang_up(&self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    pub fn close(&self) {
        self.hang_up();
        let open = lock(&self.open).take();
        for (back, _) in open.unwrap_or_default().values() {
            tell(back, &Relayed::Lost, b"");
        }
    }

    /// The request's id, or `None` if the connection has ended.
    fn send(&self, back: &Back, tag: u64, request: &[u8]) -> Option<u64> {
        let id = self.next_id();
        lock(&self.open).as_mut()?.insert(id, (Arc::clone(back), tag));
        self.write(id, request);
        Some(id)
    }

    fn awaits(&self, id: u64) -> bool {
        lock(&self.open).as_ref().is_some_and(|open| open.contains_key(&id))
    }

    fn cancel(&self, id: u64) {
        if self.awaits(id) {
            self.write_line(format!("{{\"cancel\":{id}}}\n").as_bytes());
        }
    }

    fn next_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// `request` is a JSON object, which gets the id as its first key.
    fn write(&self, id: u64, request: &[u8]) {
        self.write_line(&[format!("{{\"id\":{id},").as_bytes(), request.get(1..).unwrap_or_default(), b"\n"].concat());
    }

    fn write_line(&self, line: &[u8]) {
        let _writing = lock(&self.writing);
        // The rest of a line that was not sent must not follow later.
        if (&self.stream).write_all(line).is_err() {
            self.hang_up();
        }
    }
}

fn tell(back: &Back, head: &Relayed, body: &[u8]) {
    let mut back = lock(back);
    if back.tell(head, body).is_err() {
        back.hang_up();
    }
}

/// One client's requests. They are cancelled when it goes, so that nothing stays held.
#[derive(Default)]
pub struct Asker {
    back: Option<Back>,
    /// Each with its id and its tag.
    sent: Vec<(Arc<Relay>, u64, u64)>,
}

impl Asker {
    pub fn serve(&mut self, lobby: &Arc<Lobby>, client: &mut Framed, ask: Ask, body: &[u8]) -> io::Result<()> {
        match ask {
            Ask::Roster => client.tell(&lobby.roster(), b"")?,
            Ask::Events { peer, after, wait } => client.tell(&lobby.events(&peer, after, wait), b"")?,
            Ask::Cancel { tag } => self.sent.iter().filter(|sent| sent.2 == tag).for_each(|sent| sent.0.cancel(sent.1)),
            Ask::Send { peer, tag } => {
                let back = match &mut self.back {
                    Some(back) => back,
                    none => none.insert(Arc::new(Mutex::new(client.try_clone()?))),
                };
                self.sent.retain(|(relay, id, _)| relay.awaits(*id));
                match lobby.relay(&peer).and_then(|relay| Some((relay.send(back, tag, body)?, relay))) {
                    Some((id, relay)) => self.sent.push((relay, id, tag)),
                    None => tell(back, &Relayed::NotSent { tag }, b""),
                }
            }
        }
        Ok(())
    }
}

impl Drop for Asker {
    fn drop(&mut self) {
        self.sent.iter().for_each(|(relay, id, _)| relay.cancel(*id));
    }
}
