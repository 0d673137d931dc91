//! Which editors are open, and which of them a project's commands go to.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use scenewright_files::Result;

use crate::choice::{self, Choice};
use crate::client::Client;
use crate::package::Peers;
use crate::project::{self, Hold};
use crate::protocol::Report;
use crate::status::{self, Listed, Reading};
use crate::{Editor, EditorInfo, Settings, Transport, lock, missing, own_package};

/// An editor that replied this recently is not looked for again.
const RECENT: Duration = Duration::from_secs(1);
/// A reload deletes the status file, and writes it again within this.
const REWRITE_GAP: Duration = Duration::from_millis(150);
const WATCH_INTERVAL: Duration = Duration::from_secs(1);

/// One project's way to its editor. Cheap to clone.
#[derive(Clone)]
pub struct Editors {
    shared: Arc<Shared>,
}

struct Shared {
    root: PathBuf,
    client: Arc<Client>,
    choice: OnceLock<Choice>,
    /// The last answer of `active`, with the choice that led to it.
    active: Mutex<Option<(Option<String>, Editor)>>,
    keeps_hub_open: AtomicBool,
}

impl Editors {
    /// Touches nothing.
    pub fn new(settings: Settings, project_root: PathBuf) -> Self {
        let (choice, active, keeps_hub_open) = Default::default();
        let client = Arc::new(Client::new(settings));
        Self { shared: Arc::new(Shared { root: project_root, client, choice, active, keeps_hub_open }) }
    }

    /// The editor that has this very project open. With no sign of one it costs a few system calls and starts nothing.
    /// A status file that a crash left behind is no editor.
    pub fn own(&self) -> Result<Option<Editor>> {
        let mut found = self.own_info();
        if found.is_none() && self.expects_dialler() {
            // A link process that cannot start must not stop work on files. `active` says what is wrong with it.
            let link = self.shared.client.start().ok().filter(|link| self.can_be_dialled(link));
            let (started, clock) = (Instant::now(), self.settings().clock());
            // An editor that is redialling has had its chance at an older hub.
            let to_dial = link.map_or(Duration::ZERO, |link| clock.patience().saturating_sub(link.hub_age));
            let is_rewriting = || {
                started.elapsed() < REWRITE_GAP && status::changed_within(&self.settings().status_folder, REWRITE_GAP)
            };
            found = self.own_info();
            while found.is_none() && (started.elapsed() < to_dial || is_rewriting()) {
                thread::sleep(clock.tick());
                found = self.own_info();
            }
        }
        Ok(found.map(|info| self.editor(self.with_bridge(info))))
    }

    /// The editor that commands go to: the chosen one, else [`Self::own`]. The error lists the others.
    pub fn active(&self) -> Result<Editor> {
        let chosen = self.choice().load()?;
        if let Some((_, editor)) =
            lock(&self.shared.active).as_ref().filter(|(then, editor)| *then == chosen && editor.replied_within(RECENT))
        {
            return Ok(editor.clone());
        }
        let found = self.find(|| match &chosen {
            Some(id) => self.connected().into_iter().find(|editor| editor.id == *id),
            None => self.own_info(),
        })?;
        let info = found.map_err(|link| {
            let refusals = self.peers().list().unwrap_or_default().refusals;
            missing::no_editor(&self.shared.root, chosen.as_deref(), &self.connected(), &link, &refusals)
        })?;
        let editor = self.editor(if chosen.is_none() { self.with_bridge(info) } else { info });
        *lock(&self.shared.active) = Some((chosen, editor.clone()));
        Ok(editor)
    }

    /// Those who run Scenewright's own package, over the same connections.
    pub fn peers(&self) -> Peers {
        Peers::sharing(Arc::clone(&self.shared.client))
    }

    /// How many writes have reached an editor, or may have.
    pub fn writes_sent(&self) -> u64 {
        self.shared.client.writes_sent.load(Ordering::Relaxed)
    }

    pub fn list(&self) -> Result<Vec<EditorInfo>> {
        Ok(self.find(|| Some(self.connected()).filter(|editors| !editors.is_empty()))?.unwrap_or_default())
    }

    /// Lasts for this project until it is called again. `None` goes back to the project's own editor.
    pub fn choose(&self, editor: Option<&str>) -> Result<Option<EditorInfo>> {
        let port_of = |info: &EditorInfo| match status::read(&status::path(&self.settings().status_folder, info.hash()))
        {
            Reading::Whole(status) => Some(status.port),
            _ => None,
        };
        let picked = editor.map(|typed| choice::pick(typed, &self.list()?, port_of)).transpose()?;
        self.choice().store(picked.as_ref())?;
        Ok(picked.or_else(|| self.own_info()))
    }

    /// For a server: if an editor may want to dial the hub, keeps the link process up for as long as this lives.
    pub fn keep_hub_open(&self) {
        if self.shared.keeps_hub_open.swap(true, Ordering::Relaxed) {
            return;
        }
        let (shared, interval) = (Arc::downgrade(&self.shared), self.settings().clock().pause(WATCH_INTERVAL));
        // Unity takes its lock long before it loads the package, so a slow watch is in time for its first dial.
        let watch = move || {
            while let Some(editors) = shared.upgrade().map(|shared| Self { shared }) {
                let may_dial = editors.expects_dialler() || project::has_bridge_package(&editors.shared.root);
                if project::has_own_package(&editors.shared.root) || (may_dial && editors.own_by_status().is_none()) {
                    // The connection that this leaves open is what keeps the process. `active` reports a failure.
                    let _ = editors.shared.client.start();
                }
                drop(editors);
                thread::sleep(interval);
            }
        };
        let is_watching = thread::Builder::new().spawn(watch).is_ok();
        self.shared.keeps_hub_open.store(is_watching, Ordering::Relaxed);
    }

    /// If `look` finds nothing, opens the hub and gives an editor that may be on its way a moment.
    fn find<T>(&self, look: impl Fn() -> Option<T>) -> Result<Result<T, Report>> {
        let (started, clock) = (Instant::now(), self.settings().clock());
        loop {
            if let Some(found) = look() {
                return Ok(Ok(found));
            }
            let link = self.shared.client.start()?;
            let is_young = self.can_be_dialled(&link) && link.hub_age < clock.patience();
            if !(is_young || self.is_open_in_unity()) || started.elapsed() >= clock.patience() {
                return Ok(look().ok_or(link));
            }
            thread::sleep(clock.tick());
        }
    }

    /// Unlike [`Self::own`], it starts nothing and does not wait.
    pub fn own_info(&self) -> Option<EditorInfo> {
        let by_hub = || self.on_hub().into_iter().find(|editor| project::is_same(&editor.project, &self.shared.root));
        match self.own_by_status() {
            Some((info, true)) => Some(info),
            // A file that has stopped changing may be from before a switch to HTTP.
            Some((info, false)) => by_hub().or(Some(info)),
            None => by_hub().or_else(|| self.own_by_package()),
        }
    }

    fn own_by_package(&self) -> Option<EditorInfo> {
        let root = &self.shared.root;
        if !project::has_own_package(root) {
            return None;
        }
        let reloading = || own_package::is_reloading(root).then(|| own_package::info(root, ""));
        // The reload may begin or end while the link process is asked.
        let before = reloading();
        let mut connected = own_package::connected(&self.peers()).into_iter();
        connected.find(|editor| project::is_same(&editor.project, root)).or(before).or_else(reloading)
    }

    /// Our package can be quicker than MCP for Unity to reach a new link process, and to show a reload.
    fn with_bridge(&self, mut info: EditorInfo) -> EditorInfo {
        if info.transport != Transport::Package || !project::has_bridge_package(&self.shared.root) {
            return info;
        }
        let (started, clock) = (Instant::now(), self.settings().clock());
        let link = self.shared.client.report().ok().flatten();
        let to_dial = link.map_or(Duration::ZERO, |link| clock.patience().saturating_sub(link.hub_age));
        let is_rewriting = || started.elapsed() < REWRITE_GAP && own_package::is_reloading(&self.shared.root);
        while info.transport == Transport::Package && (started.elapsed() < to_dial || is_rewriting()) {
            thread::sleep(clock.tick());
            info = self.own_info().unwrap_or(info);
        }
        info
    }

    /// Our own package dials another port than the hub's.
    fn can_be_dialled(&self, link: &Report) -> bool {
        link.hub_error.is_none() || project::has_own_package(&self.shared.root)
    }

    /// With whether it says that it is listening.
    fn own_by_status(&self) -> Option<(EditorInfo, bool)> {
        let (root, folder) = (&self.shared.root, &self.settings().status_folder);
        let scan = status::scan(folder);
        let is_own = |listed: &Listed| project::is_same(&listed.info.project, root) && listed.is_alive();
        if let Some(listed) = scan.listed.into_iter().find(is_own) {
            return Some((listed.info, listed.status.phase == status::Phase::Listening));
        }
        let hash = scan.cut_off.into_iter().find(|hash| *hash == project::hash_of(root))?;
        status::is_being_written(folder, &hash, root)
            .then(|| (EditorInfo::new(&hash, root.clone(), String::new(), Transport::Tcp), false))
    }

    fn connected(&self) -> Vec<EditorInfo> {
        let listed = status::scan(&self.settings().status_folder).listed;
        let mut editors: Vec<_> = listed.into_iter().filter(Listed::is_alive).map(|listed| listed.info).collect();
        editors.extend(self.on_hub());
        // An editor with both packages counts once.
        let mut others = own_package::connected(&self.peers());
        others.retain(|other| editors.iter().all(|editor| !project::is_same(&editor.project, &other.project)));
        editors.extend(others);
        editors.sort_by(|one, other| one.id.cmp(&other.id));
        editors.dedup_by(|one, other| one.id == other.id);
        editors
    }

    /// A link process that cannot be asked must not stop work on files. `find` says what is wrong with it.
    fn on_hub(&self) -> Vec<EditorInfo> {
        self.shared.client.report().ok().flatten().map(|link| link.hub_editors).unwrap_or_default()
    }

    /// Whether an editor may be open now, and waiting for a hub. An open Unity always has a lock file, but under WSL or
    /// in a container nobody seems to hold it.
    fn expects_dialler(&self) -> bool {
        self.settings().has_own_hub_port()
            || match project::hold_on(&self.shared.root) {
                Hold::Held => true,
                Hold::Abandoned => {
                    project::has_bridge_package(&self.shared.root) || project::has_own_package(&self.shared.root)
                }
                Hold::NoLock => false,
            }
    }

    fn is_open_in_unity(&self) -> bool {
        project::hold_on(&self.shared.root) == Hold::Held
    }

    fn editor(&self, info: EditorInfo) -> Editor {
        Editor::new(info, Arc::clone(&self.shared.client))
    }

    fn choice(&self) -> &Choice {
        self.shared.choice.get_or_init(|| Choice::of(&self.settings().home, &self.shared.root))
    }

    fn settings(&self) -> &Settings {
        &self.shared.client.settings
    }
}
