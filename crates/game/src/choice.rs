//! Which of the running games a project's calls go to.

use std::cell::LazyCell;
use std::io::{self, Write};
use std::path::Path;
use std::{fs, slice};

use scenewright_files::{Code, Error, Result, fold};
use scenewright_link::package::{Peer, Role, Roster};
use serde::{Deserialize, Serialize};

const FILE: &str = "chosen-game.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Chosen {
    version: u32,
    /// As it was typed, so that a device or a platform outlasts a restart of the game.
    game: String,
}

pub fn load(folder: &Path) -> Result<Option<String>> {
    let path = folder.join(FILE);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| Error::io(format_args!("read {}", path.display()), &error))?,
    };
    match serde_json::from_slice(&bytes) {
        Ok(Chosen { version: FORMAT, game }) => Ok(Some(game)),
        _ => Err(Error::new(Code::Unreadable, format!("{} is damaged, or of a newer release.", path.display()))
            .next_step("Choose again with `unity_game choose`.")),
    }
}

pub fn store(folder: &Path, game: Option<String>) -> Result<()> {
    let path = folder.join(FILE);
    let write = || match game {
        None => fs::remove_file(&path).or_else(|error| if path.exists() { Err(error) } else { Ok(()) }),
        Some(game) => {
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(&Chosen { version: FORMAT, game })?)?;
            file.persist(&path).map(drop).map_err(|failure| failure.error)
        }
    };
    write().map_err(|error| Error::io(format_args!("write {}", path.display()), &error))
}

/// With nothing typed, a game is the project's if it plays in its editor, or is a build with its product name.
/// One in another project's editor cannot be had, since that project's mode decides about it.
pub fn pick(roster: &Roster, root: &Path, typed: Option<&str>) -> Result<Peer> {
    let games: Vec<_> = roster.peers.iter().filter(|peer| peer.role == Role::Game).collect();
    let product = LazyCell::new(|| product_name(root));
    let fits = |peer: &&Peer| match typed {
        _ if peer.project.is_some() && !peer.is_of(root) => false,
        Some(typed) => is_named(peer, typed),
        None => peer.project.is_some() || product.as_ref().is_none_or(|product| *product == peer.product),
    };
    match &games.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
        [only] => Ok((*only).clone()),
        [] => Err(missing(roster, &games, typed)),
        several => Err(Error::new(Code::Ambiguous, format!("Several games are running: {}.", listed(several)))
            .accepted(several.iter().map(|peer| &peer.id))
            .next_step("Name one as `game`, or for all calls with `unity_game choose`.")),
    }
}

fn is_named(peer: &Peer, typed: &str) -> bool {
    let typed = fold(typed.trim());
    let run = peer.id.rsplit_once('@').map_or("", |(_, run)| run);
    [&peer.id, run, &peer.product, &peer.device, &peer.platform].iter().any(|name| fold(name) == typed)
        || (typed == "editor" && peer.project.is_some())
}

/// Every call asks, so this does without opening the project.
fn product_name(root: &Path) -> Option<String> {
    let bytes = fs::read(root.join("ProjectSettings/ProjectSettings.asset")).ok()?;
    let settings = scenewright_yaml::File::from_bytes(bytes).ok()?;
    let name = settings.documents().find_map(|document| document.get("productName"))?.text()?.into_owned();
    Some(name).filter(|name| !name.is_empty())
}

fn listed(games: &[&Peer]) -> String {
    let described = games.iter().map(|peer| match &peer.project {
        Some(project) => format!("{} (in the editor of {})", peer.id, project.display()),
        None => format!("{} ({} on {})", peer.id, peer.platform, peer.device),
    });
    described.collect::<Vec<_>>().join(", ")
}

fn missing(roster: &Roster, games: &[&Peer], typed: Option<&str>) -> Error {
    let mut message = match typed {
        Some(typed) => format!("No game `{typed:.80}` is connected."),
        None => "No game of this project is connected.".to_owned(),
    };
    for refusal in &roster.refusals {
        message += &format!(" One at {} was turned away. {}", refusal.from, refusal.message);
    }
    for other in games {
        message += &format!(" There is {}.", listed(slice::from_ref(other)));
    }
    let next_step = match (typed, games) {
        (Some(_), _) => "Name one that `unity_game games` lists. `unity_game choose` with no game drops a choice.",
        (None, []) => {
            "Install the Unity package with `scenewright setup --unity-package`, then press Play or start a development build. A \
             player on another device needs `scenewright game allow`."
        }
        (None, _) => "Start this project's game, or name a build that has another product name as `game`.",
    };
    Error::new(Code::NeedsGame, message).next_step(next_step)
}
