//! Runs the engine off the thread that serves the protocol, and passes its progress on.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, OnceLock};

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use scenewright_engine::{Files, Progress, Reply, Result, Session};
use scenewright_surface::Host;
use serde_json::Value as Json;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_util::sync::CancellationToken;

use crate::changes::Changes;

const NUDGE: f64 = 1.0 / 1024.0;
const MAX_PRODUCT_NAME: usize = 64;

/// What the clients of one project share: its link to the editor, and its memory.
pub struct Project {
    pub start: PathBuf,
    /// The command that serves it.
    command: &'static str,
    session: OnceLock<Session>,
    /// The surface that stands in for our tools, if one was chosen.
    pub host: Option<Arc<Host>>,
    pub changes: Option<Changes>,
    writing: Arc<Mutex<()>>,
    /// Tells calls that wait for a person to give up.
    pub stopping: CancellationToken,
}

/// Whose plan an apply or undo with no id takes.
pub struct Identity {
    pub id: String,
    transport: &'static str,
    /// Several clients may be behind it, so no plan is its own.
    pub is_shared: bool,
}

/// One client's way to a project.
pub struct Worker {
    pub project: Arc<Project>,
    pub identity: Identity,
    session: OnceLock<Session>,
    /// A client's plan replaces its last, so the plans of a shared identity take turns among this many owners.
    next_seat: AtomicU8,
}

/// One tool call, which may run the engine more than once.
pub struct Call {
    pub context: RequestContext<RoleServer>,
    worker: Arc<Worker>,
    seat: Option<u8>,
    /// The last progress that was sent, and its message.
    reported: Option<(f64, String)>,
}

impl Project {
    pub fn new(start: PathBuf, command: &'static str, host: Option<Host>, stopping: CancellationToken) -> Arc<Self> {
        let project = Self {
            start,
            command,
            session: OnceLock::new(),
            changes: host.as_ref().and_then(Changes::of),
            host: host.map(Arc::new),
            writing: Arc::default(),
            stopping,
        };
        // Now, so that an editor can dial in before the first call.
        let _ = project.session();
        Arc::new(project)
    }

    /// A failure is not remembered, because the project may be made while the server runs.
    pub fn session(&self) -> Result<&Session> {
        if let Some(session) = self.session.get() {
            return Ok(session);
        }
        let root = Files::find_root(&self.start).map_err(|error| {
            error.next_step(format!(
                "Ask the user to start this server as `scenewright --project DIR {}`, \
                 where DIR holds Assets and ProjectSettings.",
                self.command
            ))
        })?;
        let session = Session::new(root, self.command)?.remembering();
        let session = self.session.get_or_init(|| session);
        session.keep_hub_open();
        Ok(session)
    }
}

impl Identity {
    /// Random, because process ids come round again and repeat across containers.
    pub fn unique(transport: &'static str) -> io::Result<Self> {
        let id = format!("mcp-{:016x}", getrandom::u64().map_err(io::Error::other)?);
        Ok(Self { id, transport, is_shared: false })
    }

    /// The same on every connection, and after a restart.
    pub fn named(name: &str, transport: &'static str) -> Self {
        Self { id: format!("mcp-named-{name}"), transport, is_shared: false }
    }

    /// With no session, all that tells clients apart is their product's name, and two windows of it have the same.
    pub fn shared(product: &str) -> Self {
        let product = product.chars().take(MAX_PRODUCT_NAME).map(|c| if c.is_alphanumeric() { c } else { '-' });
        Self { id: "mcp-any-".chars().chain(product).collect(), transport: "http", is_shared: true }
    }
}

impl Worker {
    pub fn new(project: Arc<Project>, identity: Identity) -> Self {
        Self { project, identity, session: OnceLock::new(), next_seat: AtomicU8::new(0) }
    }

    /// Lists the client, before its first call.
    pub fn greet(&self, client_name: &str) {
        let _ = self.session(client_name);
    }

    fn session(&self, client_name: &str) -> Result<&Session> {
        let shared = self.project.session()?;
        let session = self.session.get_or_init(|| shared.for_client(&self.identity.id));
        session.introduce(if client_name.is_empty() { "unnamed" } else { client_name }, self.identity.transport);
        Ok(session)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.session.get().inspect(|session| session.leave());
    }
}

impl Call {
    pub fn new(worker: &Arc<Worker>, context: RequestContext<RoleServer>) -> Self {
        Self { context, worker: Arc::clone(worker), seat: None, reported: None }
    }

    pub fn project(&self) -> Arc<Project> {
        Arc::clone(&self.worker.project)
    }

    /// Keeps a plan that this call makes from replacing another client's.
    pub fn may_plan(&mut self) {
        self.plan_apart(self.worker.identity.is_shared);
    }

    /// While this is on, a plan that the call makes replaces none of the client's recent ones.
    pub fn plan_apart(&mut self, is_on: bool) {
        self.seat = is_on.then(|| self.worker.next_seat.fetch_add(1, Ordering::Relaxed));
    }

    /// Calls that plan and apply in one go take turns, in the order in which they came.
    pub async fn turn_to_write(&self) -> OwnedMutexGuard<()> {
        Arc::clone(&self.worker.project.writing).lock_owned().await
    }

    /// Puts a call that never reaches the engine in the audit log. Outside a project there is none.
    pub async fn note(&mut self, tool: &str, args: Json, answer: Result<Json>) -> Reply {
        let (tool, error) = (tool.to_owned(), answer.as_ref().err().cloned());
        let noted = self.run(move |session, _| {
            session.note_call(&tool, &args, error.as_ref());
            Ok(())
        });
        drop(noted.await);
        answer.into()
    }

    /// The `Err` is the reply to a refusal or a crash.
    pub async fn run<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&Session, Progress<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T, Reply> {
        self.run_anywhere(|session, progress| job(session?, progress)).await
    }

    /// For a job that can do without a project.
    pub async fn run_anywhere<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(Result<&Session>, Progress<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T, Reply> {
        let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
        let (worker, seat) = (Arc::clone(&self.worker), self.seat);
        let name = self.context.client_info().map(|client| client.name).unwrap_or_default();
        let ends = [self.context.ct.clone(), worker.project.stopping.clone()];
        let task = tokio::task::spawn_blocking(move || {
            let is_cancelled = move || ends.iter().any(CancellationToken::is_cancelled);
            let session = worker.session(&name).map(|session| session.interrupted_when(is_cancelled));
            let session = session.as_ref().map_err(Clone::clone);
            let seated = seat.zip(session.as_ref().ok()).map(|(seat, session)| session.for_seat(seat));
            let progress = |done, total, message: &str| drop(sender.send((done, total, message.to_owned())));
            job(seated.as_ref().map_or(session, Ok), &progress)
        });
        while let Some((done, total, message)) = updates.recv().await {
            let Some(token) = self.context.meta.get_progress_token() else { continue };
            let progress = match &self.reported {
                Some((last, said)) if done as f64 <= *last && *said == message => continue,
                // The protocol asks that progress only rise, and a long step has news while it stands still.
                Some((last, _)) if done as f64 <= *last => last + NUDGE,
                _ => done as f64,
            };
            self.reported = Some((progress, message.clone()));
            let update = ProgressNotificationParam::new(token, progress).with_total(progress.max(total as f64));
            // The work goes on whether or not the client still listens.
            drop(self.context.peer.notify_progress(update.with_message(message)).await);
        }
        Ok(task.await.map_err(|_panic| Reply::crashed())??)
    }
}
