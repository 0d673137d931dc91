//! Asking a game or an editor what it offers.

use std::path::Path;
use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, OWN_PACKAGE, Result};
use scenewright_game::{Game, Play};
use scenewright_link::package::{Outcome, Peer, Peers};
use serde_json::{Value as Json, json};

use crate::{Catalog, Owner};

/// A change while the link was down sends no event, so a list is also asked for again after this long.
const MAX_AGE: Duration = Duration::from_secs(10);
/// A client that asks for the list must not wait long for a busy editor.
const LISTING_LIMIT: Duration = Duration::from_secs(2);
const ASKING_LIMIT: Duration = Duration::from_secs(15);
const MAX_REMEMBERED: usize = 16;

static FIRST_LIST: Once = Once::new();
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

/// For lists: empty with nobody linked, and the last one seen for a peer that does not answer.
pub fn known_catalog(play: &mut Play<'_>, owner: Owner) -> Catalog {
    // A client asks at once, and may never ask again, so the first list waits for those who are dialling.
    if owner == Owner::Game || play.root.join("Packages").join(OWN_PACKAGE).is_dir() {
        FIRST_LIST.call_once(|| drop(play.call("games", json!({}))));
    }
    let Ok(Some(peer)) = linked(play, owner) else { return Catalog::default() };
    let known = remembered(|all| all.iter().find(|known| known.peer == peer).cloned());
    let fresh = known.clone().filter(|known| known.asked.elapsed() < MAX_AGE);
    let after = fresh.as_ref().map_or(0, |known| known.last_event);
    let events = play.peers.events(&peer, after, Duration::ZERO).unwrap_or_default();
    let last_event = events.last().map_or(after, |event| event.number);
    let newest = match fresh.filter(|_| events.iter().all(|event| event.name != "tools_changed")) {
        Some(fresh) => Remembered { last_event, ..fresh },
        None => {
            let answer = match owner {
                Owner::Game => play.game().and_then(|game| game.ask("tools", &json!({}))),
                Owner::Editor => ask(&play.peers, &peer, owner, "tools", &json!({}), LISTING_LIMIT),
            };
            match answer {
                Ok(answer) => {
                    Remembered { peer, last_event, asked: Instant::now(), catalog: Catalog::read(owner, &answer) }
                }
                Err(error) => return Catalog { doubt: Some(error), ..known.map(|it| it.catalog).unwrap_or_default() },
            }
        }
    };
    remember(newest.clone());
    newest.catalog
}

pub fn game_catalog(game: &mut Game, rescan: bool) -> Result<Catalog> {
    let answer = game.ask("tools", &json!({"rescan": rescan}))?;
    Ok(renewed(&game.peer, Catalog::read(Owner::Game, &answer)))
}

pub fn editor_catalog(peers: &Peers, editor: &Peer, rescan: bool) -> Result<Catalog> {
    let answer = ask(peers, editor, Owner::Editor, "tools", &json!({"rescan": rescan}), ASKING_LIMIT)?;
    Ok(renewed(editor, Catalog::read(Owner::Editor, &answer)))
}

/// A scan finds tools with no event.
fn renewed(peer: &Peer, catalog: Catalog) -> Catalog {
    remembered(|all| all.iter_mut().filter(|it| it.peer == *peer).for_each(|it| it.catalog = catalog.clone()));
    catalog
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
