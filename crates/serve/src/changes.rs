//! Notices that the custom tools or resources changed, as when a game joins or leaves.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::stream::{self, BoxStream, StreamExt};
use scenewright_surface::{Digests, Host, Roster};
use tokio::sync::watch;

use crate::lock;
use crate::worker::Project;

const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum List {
    Tools,
    Resources,
}

/// One project's. Those who listen share each look, and with none of them there is no looking.
pub struct Changes {
    latest: watch::Sender<Digests>,
    looked: Mutex<Instant>,
}

impl List {
    pub fn notification(self) -> String {
        let list = if matches!(self, Self::Tools) { "tools" } else { "resources" };
        format!(r#"{{"jsonrpc":"2.0","method":"notifications/{list}/list_changed"}}"#)
    }
}

impl Changes {
    /// `None` for a surface whose lists are fixed.
    pub fn of(host: &Host) -> Option<Self> {
        let latest = watch::Sender::new(Roster::bare(host).digests());
        host.offer.surface.has_custom_tools().then(|| Self { latest, looked: Mutex::new(Instant::now()) })
    }

    /// Also for each list that a client is given, so that a change right after it is one.
    pub fn saw(&self, roster: &Roster<'_>) {
        let digests = roster.digests();
        self.latest.send_if_modified(|latest| std::mem::replace(latest, digests) != digests);
    }

    fn take_turn(&self) -> bool {
        let mut looked = lock(&self.looked);
        let is_due = looked.elapsed() >= INTERVAL / 2;
        if is_due {
            *looked = Instant::now();
        }
        is_due
    }
}

/// The lists that change from now on, until the server stops.
pub fn watch(project: &Arc<Project>) -> BoxStream<'static, List> {
    let Some(changes) = &project.changes else { return stream::empty().boxed() };
    let mut latest = changes.latest.subscribe();
    let known = *latest.borrow_and_update();
    let changed = stream::unfold((Arc::clone(project), latest, known), |(project, mut latest, known)| async move {
        while tokio::time::timeout(INTERVAL, latest.changed()).await.is_err() {
            look(Arc::clone(&project)).await;
        }
        let now = *latest.borrow_and_update();
        let lists = [(List::Tools, now.tools != known.tools), (List::Resources, now.resources != known.resources)];
        let lists = lists.into_iter().filter(|(_, has_changed)| *has_changed).map(|(list, _)| list);
        Some((stream::iter(lists), (project, latest, now)))
    });
    changed.flatten().take_until(project.stopping.clone().cancelled_owned()).boxed()
}

async fn look(project: Arc<Project>) {
    if project.changes.as_ref().is_some_and(Changes::take_turn) {
        let looking = tokio::task::spawn_blocking(move || {
            if let Some((host, changes)) = project.host.as_ref().zip(project.changes.as_ref()) {
                changes.saw(&host.roster(project.session()));
            }
        });
        drop(looking.await);
    }
}
