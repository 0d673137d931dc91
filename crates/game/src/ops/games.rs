//! The games that run, and what each says of itself.

use scenewright_files::Result;
use scenewright_link::package::{Request, Role};
use scenewright_ops::{Effect, Info, page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::log::Log;
use crate::operation::info;
use crate::{Answer, GameOperation, Play, choice};

/// Lists the games that are connected, of every project, and those that were turned away in the last 30 seconds.
/// `active` marks the one that this project's calls go to. `devices` is the address at which players on other devices
/// may join, if the person has allowed that.
#[derive(Deserialize, JsonSchema)]
pub struct Games {}

impl GameOperation for Games {
    const INFO: Info = info("games", Effect::Read, "List the running games", "{}");

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let roster = play.roster()?;
        let active = play.pick(&roster).ok();
        let games = roster.peers.iter().filter(|peer| peer.role == Role::Game).map(|peer| {
            json!({
                "id": peer.id, "product": peer.product, "platform": peer.platform, "device": peer.device,
                "unity": peer.unity, "package": peer.package, "remote": peer.is_remote,
                "project": peer.project.as_ref().map(|project| project.to_string_lossy()),
                "active": Some(peer) == active.as_ref(),
            })
        });
        let mut answer = json!({"games": games.collect::<Json>(), "refused": roster.refusals});
        match roster.devices {
            Some(Ok(address)) => answer["devices"] = address.to_string().into(),
            Some(Err(error)) => answer["warnings"] = json!([format!("Other devices cannot join: {error}.")]),
            None => {}
        }
        Ok(answer.into())
    }
}

/// Sends this project's calls to `game` from now on, for all your clients. A device, a platform or `editor` outlasts a
/// restart of the game, and an id does not. With no `game`, calls go to the project's only game again.
#[derive(Deserialize, JsonSchema)]
pub struct Choose {}

impl GameOperation for Choose {
    const INFO: Info = info("choose", Effect::Read, "Choose among several running games", r#"{"game": "Android"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let typed = play.wanted.clone();
        let id = if typed.is_some() { Some(play.game()?.peer.id.clone()) } else { None };
        choice::store(&play.folder, typed)?;
        Ok(json!({"game": id}).into())
    }
}

/// Gives the loaded scenes, the screen's size, the frame, the time and its scale. `devices` says whether `input` works,
/// and `operators` names the game's own.
#[derive(Deserialize, JsonSchema)]
pub struct State {}

impl GameOperation for State {
    const INFO: Info = info("state", Effect::Read, "The running game's loaded scenes, frame and clock", "{}");

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let game = play.game()?;
        let seen = game.read::<serde_json::Map<_, _>>(Request::new("state", &json!({})))?;
        let mut state = json!({"game": game.peer.id, "frame": seen.frame, "paused": false, "devices": false});
        seen.value.into_iter().for_each(|(key, value)| state[key] = value);
        for scene in state["scenes"].as_array_mut().into_iter().flatten().filter(|scene| scene.is_object()) {
            scene["active"] = (scene["active"] == true).into();
        }
        Ok(state.into())
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Level {
    Info,
    Warning,
    Error,
}

/// Reads the player's log, oldest first. The game keeps its last 1,000 entries. Pass `last` as the next call's `after`
/// to get only what is new.
#[derive(Deserialize, JsonSchema)]
pub struct ReadLog {
    /// Only entries with a higher number. Default: the newest entries.
    after: Option<u64>,
    /// Only this level and worse.
    level: Option<Level>,
    /// At most this many entries.
    limit: Option<usize>,
}

impl GameOperation for ReadLog {
    const INFO: Info = info("log", Effect::Read, "Read the running player's log", r#"{"level": "warning"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let seen = play.game()?.read::<Log>(Request::new("log", &json!({"after": self.after.unwrap_or(0)})))?;
        let mut entries = seen.value.entries;
        let newest = entries.last().map_or(seen.logged, |entry| entry.number);
        entries.retain(|entry| match self.level {
            None | Some(Level::Info) => true,
            Some(Level::Warning) => entry.level != "info",
            Some(Level::Error) => entry.level == "error",
        });
        if self.after.is_none() {
            entries.reverse();
        }
        let mut page = page(&entries, self.limit, None, |entry| Ok(entry.describe()))?;
        let last = match self.after {
            Some(_) if page.next_cursor.is_some() => entries[page.items.len() - 1].number,
            Some(_) => newest,
            None => {
                page.items.reverse();
                newest
            }
        };
        Ok(json!({"total": page.total, "entries": page.items, "last": last}).into())
    }
}
