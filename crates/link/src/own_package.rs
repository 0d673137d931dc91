//! The way to an editor through Scenewright's own package.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use serde_json::Value as Json;

use crate::package::{Heard, Peer, Peers, Request, Response, Role};
use crate::project::{self, Hold};
use crate::protocol::Kind;
use crate::reply::{self, Outcome};
use crate::trouble::Trouble;
use crate::{Answer, EditorInfo, Sent, Transport, status};

/// The package makes this file before a reload, and deletes it when it is back.
const RELOADING: &str = "Temp/ScenewrightReloading";

pub fn info(root: &Path, unity_version: &str) -> EditorInfo {
    EditorInfo::new(&project::hash_of(root), root.to_owned(), unity_version.to_owned(), Transport::Package)
}

/// Those that are connected now. A link process that cannot be asked must not stop work on files.
pub fn connected(peers: &Peers) -> Vec<EditorInfo> {
    let editors = peers.list().unwrap_or_default().peers.into_iter().filter(|peer| peer.role == Role::Editor);
    editors.filter_map(|peer| Some(info(peer.project.as_ref()?, &peer.unity))).collect()
}

pub fn is_reloading(root: &Path) -> bool {
    let Ok(since) = root.join(RELOADING).metadata().and_then(|about| about.modified()) else { return false };
    project::has_own_package(root) && status::may_return(project::hold_on(root), since.elapsed().unwrap_or_default())
}

pub struct Way {
    pub peers: Peers,
    pub root: PathBuf,
}

impl Way {
    /// Whether the package is connected, or will be after a reload. A new link process gives it time to dial.
    pub fn is_open(&self) -> bool {
        let clock = self.peers.settings().clock();
        while project::has_own_package(&self.root) {
            match self.peer() {
                Ok(Err(Trouble::Redialling)) => thread::sleep(clock.tick()),
                found => return matches!(found, Ok(Ok(_) | Err(Trouble::Reloading))),
            }
        }
        false
    }

    pub fn peer(&self) -> Result<Result<Peer, Trouble>> {
        // Looked at on both sides of the question, since the reload may begin or end meanwhile.
        let was_reloading = is_reloading(&self.root);
        let roster = self.peers.start()?;
        let is_young = roster.age < self.peers.settings().clock().patience();
        let peer = roster.peers.into_iter().find(|peer| peer.role == Role::Editor && peer.is_of(&self.root));
        Ok(peer.ok_or_else(|| match project::hold_on(&self.root) {
            _ if was_reloading || is_reloading(&self.root) => Trouble::Reloading,
            Hold::Held if is_young => Trouble::Redialling,
            Hold::Held => Trouble::PackageAbsent,
            Hold::Abandoned | Hold::NoLock => Trouble::Gone,
        }))
    }

    /// A read that has not started after `patience` is taken back, which tells a blocked editor from a slow read.
    /// A write follows a read of the state, so it gets all of `limit`. `is_slow` is called while it takes long.
    pub fn send(
        &self,
        (command, params): (&str, &Json),
        kind: Kind,
        (patience, limit): (Duration, Duration),
        mut is_slow: impl FnMut(),
    ) -> Result<Outcome> {
        let mut channel = match self.peer()? {
            Ok(peer) => self.peers.open(&peer),
            Err(trouble) => return Ok(Outcome::NotRun(trouble)),
        };
        let Some(tag) = channel.send(Request::new(command, params))? else {
            return Ok(Outcome::NotRun(Trouble::LinkEnded));
        };
        let (sent, mut may_cancel) = (Instant::now(), kind != Kind::Write);
        while sent.elapsed() < limit {
            match channel.hear(patience.min(limit)) {
                Heard::Reply(_, reply) => return Ok(understand(command, reply.read()?)),
                Heard::NotSent(_) => return Ok(Outcome::NotRun(Trouble::PackageDropped)),
                Heard::Lost if is_reloading(&self.root) => return Ok(Outcome::Lost(Trouble::Reloading)),
                Heard::Lost => return Ok(Outcome::Lost(Trouble::PackageDropped)),
                Heard::Nothing if std::mem::take(&mut may_cancel) => channel.cancel(tag),
                Heard::Nothing => is_slow(),
            }
        }
        Ok(Outcome::Lost(Trouble::TimedOut))
    }
}

fn understand(command: &str, response: Response<Json>) -> Outcome {
    match response.result {
        Ok(data) => Outcome::Replied(Sent::Answered(Answer { message: String::new(), data, pending: None })),
        Err(fault) if fault.code == "not_started" => Outcome::NotRun(Trouble::Blocked),
        Err(fault) if fault.code == "cancelled" => Outcome::Lost(Trouble::TimedOut),
        Err(fault) => {
            let error = reply::refusal(command, &fault.message).next_step("Unity's console may say more.");
            let data = fault.stack.map(|stack| serde_json::json!({"stack": stack})).unwrap_or_default();
            Outcome::Replied(Sent::Refused { error, data })
        }
    }
}

/// For what only MCP for Unity can do, in an editor that has only our package connected.
pub fn needs_bridge(root: &Path) -> Error {
    let (state, next_step) = match project::has_bridge_package(root) {
        true => ("is not connected", "In Window > MCP for Unity, choose the stdio transport or start the session."),
        false => ("this project does not have", "Run `scenewright setup --editor-package`, or work on the files."),
    };
    let message = format!(
        "This needs MCP for Unity, which {state}. Scenewright's own package does only file edits, compiles, play, the \
         log, events and its custom tools."
    );
    Error::new(Code::NeedsEditor, message).next_step(next_step)
}
