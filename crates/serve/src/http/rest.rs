//! Mounts the REST protocol on every path that is not MCP's or the panel's.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use scenewright_engine::{Error, Result, STACK_BYTES, Session};
use scenewright_rest::{REQUEST_TIME, Registry, Server, Settings, refusal};
use serde_json::Value as Json;

use super::limits::Gauge;
use super::stopping::Stopping;
use super::{ServedProject, events};

const TICK: Duration = Duration::from_millis(250);
const REQUEST_ID: &str = "x-request-id";

pub struct Rest {
    pub settings: Settings,
    /// Whether the next ports are tried when the first is taken.
    pub seeks_port: bool,
    /// The user's own folder, which has the registry of servers.
    pub home: Option<PathBuf>,
    /// For what goes wrong while the server goes on.
    pub warn: fn(&Error),
}

/// The REST side of a running server.
pub struct Service<'a> {
    options: &'a Rest,
    server: Arc<Server>,
    keeper: Option<std::thread::JoinHandle<()>>,
}

#[derive(Clone)]
pub struct Mount {
    server: Arc<Server>,
    gauge: Gauge,
}

impl<'a> Service<'a> {
    pub fn new(options: &'a Rest, project: &ServedProject) -> Result<Self> {
        let session = Session::new(project.root.clone(), "serve")?.remembering();
        Ok(Self { options, server: Arc::new(Server::new(session, options.settings.clone())), keeper: None })
    }

    /// The server is in the registry when this returns.
    pub fn start(&mut self, bound: SocketAddr, health: &str, gauge: &Gauge, stopping: &Stopping) -> Mount {
        let (server, warn, begun) = (Arc::clone(&self.server), self.options.warn, stopping.begun.clone());
        server.listens(bound.port(), serde_json::from_str(health).unwrap_or_default());
        let registry = self.options.home.as_ref().map(|home| server.registry(home, bound.port()));
        registry.iter().filter_map(|registry| registry.renew().err()).for_each(|error| warn(&error));
        let keep = move || {
            let mut renewed = Instant::now();
            while !begun.is_cancelled() {
                if renewed.elapsed() >= Registry::RENEWAL {
                    renewed = Instant::now();
                    registry.iter().for_each(|registry| drop(registry.renew()));
                }
                server.tend();
                std::thread::sleep(TICK);
            }
            server.stop();
            registry.iter().for_each(|registry| drop(registry.leave()));
        };
        let keeper = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(keep);
        self.keeper = keeper.inspect_err(|error| warn(&Error::io("keep the server in the registry", error))).ok();
        Mount { server: Arc::clone(&self.server), gauge: gauge.clone() }
    }

    /// After the server has stopped.
    pub fn end(self) {
        drop(self.keeper.map(std::thread::JoinHandle::join));
        self.server.await_jobs();
    }
}

fn is_ours(request: &Request) -> bool {
    let first = request.uri().path().split('/').nth(1);
    !matches!(first, Some("mcp" | "sse" | "message" | "projects"))
}

/// Tells the protocol that a client has gone, which drops its request's future.
struct Waiter(Option<Arc<AtomicBool>>);

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.iter().for_each(|is_abandoned| is_abandoned.store(true, Ordering::Relaxed));
    }
}

/// Behind the guards.
pub async fn answer(State(Mount { server, gauge }): State<Mount>, request: Request, next: Next) -> Response {
    if !is_ours(&request) {
        return next.run(request).await;
    }
    let Ok(place) = gauge.start_call() else {
        return respond(refusal(503, "Nothing ran: the server is full, or is stopping."));
    };
    let (parts, body) = request.into_parts();
    let header =
        |name: &str| parts.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
    let Ok(body) = to_bytes(body, usize::MAX).await else {
        return respond(refusal(400, "The request's body is cut off."));
    };
    let request = scenewright_rest::Request {
        method: parts.method.to_string(),
        target: parts.uri.path_and_query().map(ToString::to_string).unwrap_or_default(),
        agent: header("x-agent-id"),
        if_none_match: header("if-none-match"),
        idempotency_key: header("idempotency-key"),
        body: body.into(),
        is_abandoned: Arc::default(),
    };
    let mut waiter = Waiter(Some(Arc::clone(&request.is_abandoned)));
    let work = tokio::task::spawn_blocking(move || {
        let _place = place;
        server.answer(&request)
    });
    respond(match tokio::time::timeout(REQUEST_TIME, work).await {
        Ok(answered) => {
            waiter.0 = None;
            answered.unwrap_or_else(|_panic| refusal(500, "Scenewright hit a bug of its own. Please report it."))
        }
        Err(_) => refusal(504, "The call has not ended, and goes on. Send the same request again to wait for it."),
    })
}

/// In front of the guards: gives their refusals the envelope that this protocol's clients read.
pub async fn reword(request: Request, next: Next) -> Response {
    let is_ours = is_ours(&request);
    let response = next.run(request).await;
    if !is_ours || response.status().as_u16() < 400 || response.headers().contains_key(REQUEST_ID) {
        return response;
    }
    let (parts, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let fault: Json = serde_json::from_slice(&body).unwrap_or_default();
    let Some(message) = fault["error"]["message"].as_str() else { return Response::from_parts(parts, body.into()) };
    let mut response = respond(refusal(parts.status.as_u16(), message));
    response.headers_mut().extend(parts.headers.get(WWW_AUTHENTICATE).map(|value| (WWW_AUTHENTICATE, value.clone())));
    response
}

/// A manifest is large, and is not copied for each request.
struct Shared(Arc<str>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

fn respond(scenewright_rest::Response { status, headers, body }: scenewright_rest::Response) -> Response {
    let kind = (!body.is_empty()).then(|| (CONTENT_TYPE, HeaderValue::from_static(events::JSON)));
    let mut response = Response::new(Body::from(Bytes::from_owner(Shared(body))));
    *response.status_mut() = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    response.headers_mut().extend(kind);
    for (name, value) in
        headers.into_iter().filter_map(|(name, value)| Some((name, HeaderValue::try_from(value).ok()?)))
    {
        response.headers_mut().insert(name, value);
    }
    response
}
