//! What an operation works with: one project's way to its games, and the game once it is needed.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use scenewright_files::{Code, Result};
use scenewright_link::package::{Peer, Peers, Roster};
use scenewright_ops::Unplanned;
use scenewright_plan::Policy;
use scenewright_project::Progress;
use serde_json::Value as Json;

use crate::{Answer, Game, Interrupt, choice, ops};

/// A few of the package's attempts to dial a link process that is new.
const TIME_TO_DIAL: Duration = Duration::from_secs(1);
const LOOK_INTERVAL: Duration = Duration::from_millis(20);

pub struct Play<'a> {
    pub root: &'a Path,
    /// This user's folder for the project.
    pub folder: PathBuf,
    pub peers: Peers,
    pub policy: Policy,
    pub progress: Progress<'a>,
    pub interrupt: Interrupt,
    /// As the call names it.
    pub(crate) wanted: Option<String>,
    game: Option<Game>,
}

impl<'a> Play<'a> {
    /// Touches nothing.
    pub fn new(root: &'a Path, folder: PathBuf, peers: Peers, policy: Policy, progress: Progress<'a>) -> Self {
        Self { root, folder, peers, policy, progress, interrupt: Interrupt::default(), wanted: None, game: None }
    }

    /// Runs one of this crate's operations. Whoever calls it has passed the gate.
    pub fn call(&mut self, op: &str, args: Json) -> Result<Answer> {
        self.interrupt.check()?;
        ops::lookup(op)?.run(args, self)
    }

    /// The gate, for what turns out to act only once the game has been asked.
    pub fn expect_allowed(&self, unplanned: Unplanned) -> Result<()> {
        unplanned.expect_allowed(&self.policy)
    }

    /// The game that calls go to. The error says why there is none, or lists several.
    pub fn game(&mut self) -> Result<&mut Game> {
        self.game_within(Duration::ZERO)
    }

    /// As [`Self::game`], for one that may still be starting.
    pub fn game_within(&mut self, limit: Duration) -> Result<&mut Game> {
        let game = match self.game.take() {
            Some(game) => game,
            None => Game::new(self.peers.clone(), self.find(limit)?, self.interrupt.clone()),
        };
        Ok(self.game.insert(game))
    }

    /// The game that calls would go to. It starts nothing and waits for nothing.
    pub fn connected(&self) -> Result<Option<Peer>> {
        Ok(self.pick(&self.peers.list()?).ok())
    }

    pub(crate) fn want(&mut self, game: String) {
        if self.wanted.as_ref() != Some(&game) {
            (self.wanted, self.game) = (Some(game), None);
        }
    }

    /// Once all who are dialling have had their chance, so that the quickest of several is not taken for the only one.
    pub(crate) fn roster(&self) -> Result<Roster> {
        let roster = self.peers.start()?;
        match (TIME_TO_DIAL / self.peers.settings().speed.max(1)).checked_sub(roster.age) {
            Some(left) => {
                thread::sleep(left);
                self.peers.start()
            }
            None => Ok(roster),
        }
    }

    pub(crate) fn pick(&self, roster: &Roster) -> Result<Peer> {
        let chosen = if self.wanted.is_some() { self.wanted.clone() } else { choice::load(&self.folder)? };
        choice::pick(roster, self.root, chosen.as_deref())
    }

    fn find(&self, limit: Duration) -> Result<Peer> {
        let started = Instant::now();
        loop {
            self.interrupt.check()?;
            match self.pick(&self.roster()?) {
                Err(error) if error.code == Code::NeedsGame && started.elapsed() < limit => {
                    thread::sleep(LOOK_INTERVAL)
                }
                picked => return picked,
            }
        }
    }
}
