//! One client's connection. Its thread also does the editor's I/O, so a call crosses no other thread over TCP.

use std::io;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use super::line::Errand;
use super::relay::Asker;
use super::{Link, wire};
use crate::frame::Framed;
use crate::lock;
use crate::place::is_secret;
use crate::protocol::{Hello, MAX_MESSAGE, Report, Request, VERSION, Welcome};

const HELLO_LIMIT: Duration = Duration::from_secs(5);
const MAX_HELLO: usize = 4096;
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Counts as a client while it lives.
struct Counted<'a>(&'a Link);

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        let mut clients = lock(&self.0.clients);
        clients.count -= 1;
        clients.last_left = Instant::now();
    }
}

pub fn serve(link: &Link, stream: TcpStream) -> io::Result<()> {
    let mut client = Framed::new(stream, MAX_HELLO)?;
    let Some(_counted) = welcome(link, &mut client)? else { return Ok(()) };
    client.max_frame = MAX_MESSAGE;
    client.wait_at_most(None)?;
    let mut asker = Asker::default();
    loop {
        match client.hear()? {
            None => {}
            Some((Request::Report, _)) => client.tell(&report(link), b"")?,
            Some((Request::IsAway(target), _)) => client.tell(&wire::is_away(&target, &link.hub), b"")?,
            Some((Request::Package(ask), body)) => asker.serve(&link.lobby, &mut client, ask, &body)?,
            Some((Request::Send(order), params)) => {
                let errand = Errand::new(&order, &params, &mut client, &link.hub, link.clock);
                let (delivery, message) = link.line(&order.target.hash).carry(errand);
                client.tell(&delivery, &message)?;
            }
        }
    }
}

fn welcome<'a>(link: &'a Link, client: &mut Framed) -> io::Result<Option<Counted<'a>>> {
    client.wait_at_most(Some(HELLO_LIMIT))?;
    let Some((hello, _)) = client.hear::<Hello>()? else { return Ok(None) };
    if !is_secret(&hello.token, &link.token) {
        return Ok(None);
    }
    let (leaving, counted) = {
        let mut clients = lock(&link.clients);
        // Another release gets its own link process, unless that would cut off somebody else.
        let leaving = clients.is_leaving || hello.stop || (hello.version != VERSION && clients.count == 0);
        let is_client = !leaving && hello.version == VERSION;
        clients.count += usize::from(is_client);
        (leaving, is_client.then(|| Counted(link)))
    };
    let told = client.tell(&Welcome { version: VERSION, release: RELEASE.to_owned(), leaving }, b"");
    if leaving {
        lock(&link.clients).is_leaving = true;
        let _ = link.stop.send(());
    }
    told.map(|()| counted)
}

fn report(link: &Link) -> Report {
    let (hub, hub_editors) = (link.hub.report(), link.hub.editors());
    Report {
        pid: std::process::id(),
        release: RELEASE.to_owned(),
        clients: lock(&link.clients).count,
        hub_port: hub.port,
        hub_error: hub.error,
        hub_age: hub.since.elapsed(),
        hub_editors,
    }
}
