//! Calls on a running game. They answer at once, and take no lock, since they write nothing in the project.

use std::net::SocketAddr;

use scenewright_custom_tools::{Catalog, Owner, known_catalog, linked};
use scenewright_files::{Code, Error, Result};
use scenewright_game::{ACTIONS, Answer, Interrupt, Play, Row};
use scenewright_link::package::Devices;
use scenewright_oversight::{AuditEntry, AuditKind};
use scenewright_project::Progress;
use scenewright_scenario::{LONG_PLAYS, Take};
use serde_json::{Value as Json, json};

use super::{Called, Session};

impl Session {
    /// What is called on it passes no gate.
    pub(super) fn play<'a>(&'a self, progress: Progress<'a>) -> Result<Play<'a>> {
        let folder = self.folder()?;
        let mut play = Play::new(self.root(), folder.created()?, self.editors()?.peers(), folder.policy()?, progress);
        play.interrupt = self.interrupt.clone();
        Ok(play)
    }

    pub(super) fn play_one(&self, row: &Row, args: Json, progress: Progress<'_>) -> Result<Called> {
        let mut play = self.play(progress)?;
        if LONG_PLAYS.contains(&row.info.op) {
            // The person may tighten the mode while it runs.
            let (folder, interrupt) = (self.folder()?, play.interrupt.clone());
            let is_barred = move || folder.policy().and_then(|policy| ACTIONS.expect_allowed(&policy)).is_err();
            play.interrupt = Interrupt::when(move || interrupt.check().is_err() || is_barred());
        }
        let take = Take::begin(&mut play, row.info.op, &args);
        let mut answer = row.run(args, &mut play);
        take.into_iter().for_each(|take| take.end(&mut answer));
        Ok(match answer? {
            Answer { json, images, is_negative: true } => Called::Failed(json, images),
            Answer { json, images, .. } if images.is_empty() => Called::Answer(json),
            Answer { json, images, .. } => Called::Pictured(json, images),
        })
    }

    /// For a front end's lists, so it is not logged and does not fail. Empty with no such game or editor linked.
    pub fn custom_tools(&self, owner: Owner) -> Catalog {
        self.play(&|_, _, _| ()).map(|mut play| known_catalog(&mut play, owner)).unwrap_or_default()
    }

    /// Whether one is connected through our own package now.
    pub fn links(&self, owner: Owner) -> bool {
        self.play(&|_, _, _| ()).is_ok_and(|play| linked(&play, owner).is_ok_and(|peer| peer.is_some()))
    }

    /// Lets players on other devices join, and gives where and with which token.
    /// For the person's own command. No MCP or REST call may reach this.
    pub fn allow_devices(&self, at: SocketAddr) -> Result<(SocketAddr, String)> {
        let peers = self.editors()?.peers();
        let home = &peers.settings().home;
        let allow = || {
            if self.policy()?.panel_only {
                let message = "Nothing was changed: only the panel may loosen this project's settings.";
                return Err(
                    Error::new(Code::Forbidden, message).next_step("Turn that off in `scenewright panel` first.")
                );
            }
            let earlier = Devices::allowed(home);
            let token = Devices::allow(home, at)?.token;
            let listening = peers.start().and_then(|roster| {
                roster.devices.unwrap_or_else(|| Err("the setting was not read".into())).map_err(|cause| {
                    Error::new(Code::Io, format!("Could not listen on {at}: {cause}."))
                        .next_step("Give another --port, or an --address that this machine has.")
                })
            });
            match (&listening, earlier) {
                (Ok(_), _) => {}
                (Err(_), Some(earlier)) => drop(Devices::allow(home, SocketAddr::new(earlier.address, earlier.port))?),
                (Err(_), None) => drop(Devices::deny(home)?),
            }
            Ok((listening?, token))
        };
        let allowed = allow();
        self.note_devices(json!({"allowed": at}), allowed.as_ref().err());
        allowed
    }

    /// Ends their connections, and forgets the token. Whether they were allowed.
    pub fn deny_devices(&self) -> Result<bool> {
        let peers = self.editors()?.peers();
        // The link process looks at the setting before it answers.
        let denied = Devices::deny(&peers.settings().home).inspect(|_| drop(peers.list()));
        self.note_devices(json!({"allowed": false}), denied.as_ref().err());
        denied
    }

    fn note_devices(&self, args: Json, refusal: Option<&Error>) {
        let entry = self.entry(AuditKind::Settings, "devices", if refusal.is_some() { "refused" } else { "changed" });
        self.record(&AuditEntry { args, detail: refusal.map(|error| error.message.clone()), ..entry }, false);
    }
}
