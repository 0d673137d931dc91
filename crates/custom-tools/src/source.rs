//! Asking a game or an editor what it offers.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use scenewright_game::Play;
use scenewright_link::package::{Outcome, Peer, Peers};
use serde_json::{Value as Json, json};

use crate::{Catalog, Owner};

/// A change while the link was down sends no event, so a list is also asked for again after this long.
const MAX_AGE: Duration = Duration::from_secs(10);
/// A client that asks for the list must not wait long for a frozen game.
const LISTING_LIMIT: Duration = Duration::from_secs(2);
const ASKING_LIMIT: Duration = Duration::from_secs(15);
const MAX_REMEMBERED: usize = 16;

static REMEMBERED: Mutex<Vec<Remembered>> = Mutex::new(Vec::new());

#[derive(Clone)]
struct Remembered {
    peer: Peer,
    last_event: u64,
    asked: Instant,
    catalog: Catalog,
}

/// The one that is connected now. It starts and awaits nothing.
pub fn linked(play: &Play<'_>, owner: Owner) -> Result<Option<Peer>> {
    match owner {
        Owner::Game => play.connected(),
        Owner::Editor => play.peers.editor_of(play.root),
    }
}

/// For lists: empty with nobody linked, and the last one seen for a peer that does not answer. No call relies on it.
pub fn known_catalog(play: &Play<'_>, owner: Owner) -> Catalog {
    let Ok(Some(peer)) = linked(play, owner) else { return Catalog::default() };
    let known = remembered(|all| all.iter().find(|known| known.peer == peer).cloned());
    let fresh = known.as_ref().filter(|known| known.asked.elapsed() < MAX_AGE);
    let after = fresh.map_or(0, |known| known.last_event);
    let events = play.peers.events(&peer, after, Duration::ZERO).unwrap_or_default();
    let has_changed = fresh.is_none() || events.iter().any(|event| event.name == "tools_changed");
    let asked = fresh.filter(|_| !has_changed).map_or_else(Instant::now, |known| known.asked);
    let answer = has_changed.then(|| ask(&play.peers, &peer, owner, "tools", &json!({}), LISTING_LIMIT).ok()).flatten();
    let catalog = answer.map(|answer| Catalog::read(owner, &answer)).or(known.map(|known| known.catalog));
    let (catalog, last_event) = (catalog.unwrap_or_default(), events.last().map_or(after, |event| event.number));
    remember(Remembered { peer, last_event, asked, catalog: catalog.clone() });
    catalog
}

pub fn fresh_catalog(peers: &Peers, peer: &Peer, owner: Owner, rescan: bool) -> Result<Catalog> {
    let catalog = Catalog::read(owner, &ask(peers, peer, owner, "tools", &json!({"rescan": rescan}), ASKING_LIMIT)?);
    remembered(|all| all.iter_mut().filter(|it| it.peer == *peer).for_each(|it| it.catalog = catalog.clone()));
    Ok(catalog)
}

pub fn editor(peers: &Peers, root: &Path) -> Result<Peer> {
    peers.editor_of(root)?.ok_or_else(|| {
        Error::new(Code::NeedsEditor, "No editor of this project is linked through Scenewright's Unity package.")
            .next_step(
                "Open the project in Unity, with the package installed. `scenewright doctor` shows what is missing.",
            )
    })
}

/// Sent once. The error's code is `Unknown` if it may have run.
pub fn ask(peers: &Peers, peer: &Peer, owner: Owner, op: &str, args: &Json, limit: Duration) -> Result<Json> {
    let who = owner.word();
    let unknown = || {
        Error::new(
            Code::Unknown,
            format!("The {who} left or did not finish in {} s. It may have run.", limit.as_secs()),
        )
        .next_step("Look at its state before you call again.")
    };
    match peers.open(peer).call(op, args, limit)? {
        Outcome::Replied(response) => response.result.map_err(|fault| match fault.code.as_str() {
            "cancelled" => unknown(),
            "invalid" => Error::invalid(fault.message).next_step("Send the arguments as the tool's schema says."),
            _ => Error::new(Code::NotDone, format!("The {who}'s code failed. {}", fault.message))
                .next_step(format!("{:.2000}", fault.stack.as_deref().unwrap_or("Look at its log."))),
        }),
        Outcome::NotSent | Outcome::NotStarted => {
            let code = if owner == Owner::Game { Code::GameBusy } else { Code::EditorBusy };
            Err(Error::new(code, format!("The {who} is frozen, busy or reloading. Nothing ran."))
                .next_step("Try again when it runs."))
        }
        Outcome::Lost => Err(unknown()),
    }
}

fn remembered<T>(work: impl FnOnce(&mut Vec<Remembered>) -> T) -> T {
    work(&mut REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner))
}

fn remember(newest: Remembered) {
    remembered(|all| {
        all.retain(|known| known.peer.id != newest.peer.id);
        all.insert(0, newest);
        all.truncate(MAX_REMEMBERED);
    });
}
