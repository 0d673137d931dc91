//! One project's server, and its routes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use scenewright_engine::Session;
use scenewright_skills::{Host, extended};
use serde_json::{Value as Json, json};

use crate::admission::{Places, Rate};
use crate::analytics::Records;
use crate::discovery::Instance;
use crate::events::Events;
use crate::failure::{ErrorCode, Failure};
use crate::grants::{Confirmations, Grants};
use crate::manifest::{Manifests, Row};
use crate::permissions::allowed_skills;
use crate::recommend::Index;
use crate::resends::Resends;
use crate::visit::Visit;
use crate::watch::Watch;
use crate::wire::{Answer, Query};
use crate::{Catalogue, Request, Response};

pub const REQUEST_TIME: Duration = Duration::from_secs(15 * 60);
const MAX_BODY_BYTES: usize = 10 << 20;
const MAX_QUEUED: usize = 200;
const MAX_POLLS: usize = 48;
const MAX_AGENT_CHARS: usize = 64;
/// A script that an editor's pace kept under the rate is slowed down here, and not refused.
const CALL_PATIENCE: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Settings {
    pub catalogue: Catalogue,
    /// Requests a second, for POSTs and again for the others.
    pub rate: u32,
    /// A risky call that no person is asked about needs a confirmation token.
    pub confirms: bool,
    pub token_life: Duration,
}

impl Settings {
    pub const DEFAULT: Self =
        Self { catalogue: Catalogue::OURS, rate: 100, confirms: false, token_life: Duration::from_secs(300) };
}

pub struct Server {
    pub(crate) settings: Settings,
    pub(crate) session: Session,
    pub(crate) host: Arc<Host>,
    pub(crate) instance: Instance,
    pub(crate) port: AtomicU16,
    pub(crate) rows: Vec<Row>,
    pub(crate) manifests: Manifests,
    pub(crate) index: OnceLock<Index>,
    pub(crate) records: Mutex<Records>,
    pub(crate) grants: Grants,
    pub(crate) confirmations: Confirmations,
    pub(crate) events: Events,
    pub(crate) watch: Watch,
    pub(crate) writing: Mutex<()>,
    pub(crate) seats: AtomicU64,
    /// What else `/health` says.
    health: OnceLock<Json>,
    resends: Resends,
    posts: Rate,
    gets: Rate,
    queue: Places,
    polls: Places,
    requests: AtomicU64,
    is_stopping: AtomicBool,
}

impl Server {
    pub fn new(session: Session, settings: Settings) -> Self {
        let (port, manifests, index, records, grants, confirmations, events, watch, writing) = Default::default();
        let (health, resends, requests, is_stopping) = Default::default();
        Self {
            host: Arc::new(Host::new(settings.catalogue.families)),
            instance: Instance::of(session.root()),
            rows: settings.catalogue.rows(),
            // Another server of the project must not take the same seats.
            seats: AtomicU64::new(getrandom::u32().unwrap_or_default().into()),
            posts: Rate::new(settings.rate, CALL_PATIENCE),
            gets: Rate::new(settings.rate, Duration::ZERO),
            queue: Places::new("requests", MAX_QUEUED),
            polls: Places::new("polls of /events", MAX_POLLS),
            settings,
            session,
            port,
            manifests,
            index,
            records,
            grants,
            confirmations,
            events,
            watch,
            writing,
            health,
            resends,
            requests,
            is_stopping,
        }
    }

    /// `health` has the keys that `/health` gives for the server's other protocols.
    pub fn listens(&self, port: u16, health: Json) {
        self.port.store(port, Ordering::Relaxed);
        self.health.get_or_init(|| health);
    }

    /// What is done between requests. Call it a few times a second.
    pub fn tend(&self) {
        self.grants.open();
        self.follow();
    }

    /// Calls under way go on. Nothing new starts, and what waits for a yes is withdrawn.
    pub fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        self.grants.withdraw_all();
    }

    /// For the end of the process, which must not cut an apply short.
    pub fn await_jobs(&self) {
        self.host.jobs.list().iter().for_each(|job| drop(self.host.jobs.wait(&job.id, REQUEST_TIME)));
    }

    pub(crate) fn expect_running(&self) -> Answer<()> {
        let stopped = || Failure::new(ErrorCode::ServerStopped, "Nothing ran: the server is stopping.");
        (!self.is_stopping.load(Ordering::Relaxed)).then_some(()).ok_or_else(stopped)
    }

    /// It blocks for as long as the request takes.
    pub fn answer(&self, request: &Request) -> Response {
        let number = self.requests.fetch_add(1, Ordering::Relaxed) + 1;
        self.admit(request).unwrap_or_else(Response::from).header("x-request-id", format!("req_{number:08x}"))
    }

    fn admit(&self, request: &Request) -> Answer<Response> {
        self.expect_running()?;
        if request.body.len() > MAX_BODY_BYTES {
            let message = format!("Nothing ran: a body may have {} MB. Split the call.", MAX_BODY_BYTES >> 20);
            return Err(Failure::new(ErrorCode::BodyTooLarge, message));
        }
        let is_post = request.method == "POST";
        if is_post { &self.posts } else { &self.gets }.pass()?;
        self.watch.note_request();
        let agent = request.agent.as_deref().map(str::trim).filter(|agent| !agent.is_empty()).unwrap_or("unnamed");
        let agent: String = agent.chars().filter(|letter| !letter.is_control()).take(MAX_AGENT_CHARS).collect();
        let run = || {
            let message = "Scenewright hit a bug of its own. `scenewright log` shows what ran. Please report it.";
            let crashed = |_| Err(Failure::new(ErrorCode::Internal, message).status(500));
            let routed = catch_unwind(AssertUnwindSafe(|| self.route(request, &agent)));
            routed.unwrap_or_else(crashed).unwrap_or_else(Response::from)
        };
        if !is_post {
            return Ok(run());
        }
        let _place = self.queue.take()?;
        Ok(self.resends.once(request, &agent, run))
    }

    fn route(&self, request: &Request, agent: &str) -> Answer<Response> {
        let (typed, raw_query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let typed = percent_decode_str(typed).decode_utf8_lossy();
        let path = typed.strip_suffix('/').unwrap_or(&typed).to_ascii_lowercase();
        let (query, body, known) = (&Query::parse(raw_query), &request.body, request.if_none_match.as_deref());
        let visit = || Visit::new(self, agent);
        let json = match (&*request.method, &*path) {
            ("OPTIONS", _) => return Ok(Response::new(204, "")),
            ("GET" | "HEAD", "" | "/health") => Ok(self.health()),
            ("GET", "/skills") => return self.manifest("manifest", raw_query, known),
            ("GET", "/skills/schema") => return self.manifest("schema", raw_query, known),
            ("GET", "/skills/recommend") => self.recommend(query),
            ("GET", "/skills/chain") => self.chain(query),
            ("POST", "/skills/batch") => visit().batch(query, body),
            ("POST", "/skill") => visit().call("", query, body),
            ("POST", path) if path.starts_with("/skill/") => visit().call(&path["/skill/".len()..], query, body),
            ("GET", "/compile/status") => self.queue.take().map(|_place| self.compile_status()),
            ("GET", "/events") => self.polls.take().and_then(|_place| self.poll_events(request, query)),
            ("GET", "/analytics") => self.analytics(query),
            ("GET", "/jobs") => self.jobs(query),
            ("GET", path) if path.starts_with("/jobs/") => self.job(&path["/jobs/".len()..], query),
            ("GET", "/permission/status") => visit().permission_status(query),
            ("GET", "/permission/allowlist") => visit().allowlist(),
            ("GET", "/permission/audit") => visit().audit(query),
            ("POST", "/permission/grant") => visit().permission_grant(body),
            ("POST", "/permission/approve") => visit().permission_answer(body, true),
            ("POST", "/permission/deny") => visit().permission_answer(body, false),
            ("POST", "/permission/allowlist/add") => visit().allowlist_add(body),
            ("POST", "/permission/allowlist/remove" | "/permission/revoke") => visit().allowlist_remove(body),
            (method, _) => {
                let message = format!(
                    "There is no route {method:.10} {typed:.80}. GET /skills?brief=1 lists the skills, and POST /skill/NAME calls one."
                );
                Err(Failure::new(ErrorCode::NotFound, message))
            }
        };
        json.map(Response::from)
    }

    /// It never waits for the editor. Settings that cannot be read give nulls.
    fn health(&self) -> Json {
        let (policy, instance) = (self.session.policy().ok(), &self.instance);
        let allowed = policy.as_ref().map(|policy| allowed_skills(policy).len());
        let own = json!({
            "status": "ok", "service": "UnitySkills", "version": env!("CARGO_PKG_VERSION"), "compatibleWith": "2.2.0",
            "unityVersion": instance.unity_version, "instanceId": instance.id, "projectName": instance.name,
            "serverRunning": true, "queuedRequests": self.queue.taken(),
            "totalProcessed": self.requests.load(Ordering::Relaxed), "requestTimeoutMinutes": REQUEST_TIME.as_secs() / 60,
            "currentMode": policy.as_ref().map(|policy| policy.mode),
            "panelApprovalRequired": policy.as_ref().map(|policy| policy.panel_only),
            "pendingCount": self.grants.open().len(), "allowlistCount": allowed, "grantedCount": allowed,
            "compilation": self.watch.flags(),
        });
        extended(own, self.health.get().cloned().unwrap_or_default())
    }
}
