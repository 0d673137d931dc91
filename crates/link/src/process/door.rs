//! A port that gives each connection a thread, and ends them all when it is dropped.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::frame::CONNECT_LIMIT;
use crate::lock;

/// `None` once the door is closed.
type Guests = Arc<Mutex<Option<HashMap<u64, TcpStream>>>>;

pub struct Door {
    pub port: u16,
    /// Where this process can reach it.
    own: IpAddr,
    guests: Guests,
    accepting: Option<JoinHandle<()>>,
}

/// Gives its place back, also after a panic.
struct Guest(Guests, u64);

impl Drop for Guest {
    fn drop(&mut self) {
        if let Some(stream) = lock(&self.0).as_mut().and_then(|guests| guests.remove(&self.1)) {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}

impl Door {
    /// On loopback.
    pub fn open(
        port: u16,
        max_guests: usize,
        serve: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        Self::open_at((Ipv4Addr::LOCALHOST, port).into(), max_guests, serve)
    }

    pub fn open_at(
        at: SocketAddr,
        max_guests: usize,
        serve: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind(at)?;
        let own = match at.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            named => named,
        };
        let port = listener.local_addr()?.port();
        let guests: Guests = Arc::new(Mutex::new(Some(HashMap::new())));
        let (serve, shared) = (Arc::new(serve), Arc::clone(&guests));
        let accepting = thread::Builder::new().spawn(move || {
            for number in 0.. {
                let accepted = listener.accept().and_then(|(stream, _)| Ok((stream.try_clone()?, stream)));
                let stream = match (lock(&shared).as_mut(), accepted) {
                    (None, _) => return,
                    (Some(guests), Ok((handle, stream))) if guests.len() < max_guests => {
                        guests.insert(number, handle);
                        Some(stream)
                    }
                    _ => None,
                };
                let Some(stream) = stream else {
                    // Full, or out of file descriptors: neither should make this spin.
                    thread::sleep(Duration::from_millis(5));
                    continue;
                };
                let (serve, guest) = (Arc::clone(&serve), Guest(Arc::clone(&shared), number));
                // An error ends that connection alone, which its other side sees.
                let _ = thread::Builder::new().spawn(move || {
                    let _guest = guest;
                    serve(stream)
                });
            }
        })?;
        Ok(Self { port, own, guests, accepting: Some(accepting) })
    }
}

impl Drop for Door {
    fn drop(&mut self) {
        for stream in lock(&self.guests).take().iter().flat_map(HashMap::values) {
            let _ = stream.shutdown(Shutdown::Both);
        }
        // Only a connection wakes a thread that is accepting. The port is free once that thread has ended.
        let waker = TcpStream::connect_timeout(&(self.own, self.port).into(), CONNECT_LIMIT);
        if let (Ok(_waker), Some(accepting)) = (waker, self.accepting.take()) {
            let _ = accepting.join();
        }
    }
}
