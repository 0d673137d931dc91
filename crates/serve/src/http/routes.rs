//! The agents' routes, and what their handlers share for one project.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Query};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::routing::{get, post};
use rmcp::model::ProtocolVersion;
use scenewright_surface::{CUSTOM_TOOLS, Host, Offer};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::OwnedSemaphorePermit;

use super::limits::Gauge;
use super::older_sse::{self, Streams};
use super::recent::Recent;
use super::refusal::{self, Refusal};
use super::stopping::Stopping;
use super::{ServedProject, events, streamable, tool_routes};
use crate::conversation::Conversation;
use crate::server::Server;
use crate::wire::Payload;
use crate::worker::{Identity, Project};

const MAX_SESSIONS: usize = 1_000;
const MAX_SESSIONLESS_CLIENTS: usize = 256;
const MAX_CLIENT_NAME: usize = 64;

/// One project's side of the server.
pub struct Site {
    pub project: Arc<Project>,
    /// What comes before `/message`.
    pub path: String,
    pub sessions: Recent<Conversation>,
    /// They hold the questions that were put to clients with no session.
    pub sessionless: Recent<Server>,
    /// The one client that all callers of `/tools` count as.
    pub custom_tools: std::io::Result<Server>,
    pub streams: Streams,
    pub gauge: Gauge,
    pub stopping: Stopping,
}

pub fn router(
    projects: &[ServedProject],
    offer: Option<Offer>,
    bound: SocketAddr,
    gauge: &Gauge,
    stopping: &Stopping,
) -> Router {
    let (calls, stages) = (gauge.clone(), stopping.clone());
    tokio::spawn(async move {
        stages.begun.cancelled().await;
        calls.calls_ended().await;
        stages.calls_ended.cancel();
    });
    let health = health(projects, offer);
    let mut router = Router::new().route("/health", get(move || std::future::ready(events::json(health.clone()))));
    for (index, served) in projects.iter().enumerate() {
        let path = if index == 0 { String::new() } else { served.path() };
        let host = offer.map(|offer| Host::new(offer, served.root.clone(), Some((bound, path.clone()))));
        let project = Project::new(served.root.clone(), "serve", host, stopping.begun.clone());
        let custom_tools = Server::new(Arc::clone(&project), Identity::shared("tool routes"))
            .map(|server| server.offering(Host::new(Offer::of(&CUSTOM_TOOLS), served.root.clone(), None)));
        let site = Arc::new(Site {
            custom_tools,
            project,
            path,
            sessions: Recent::new(MAX_SESSIONS),
            sessionless: Recent::new(MAX_SESSIONLESS_CLIENTS),
            streams: Streams::default(),
            gauge: gauge.clone(),
            stopping: stopping.clone(),
        });
        for prefix in [served.path()].into_iter().chain((index == 0).then(String::new)) {
            let mcp = post(streamable::post).delete(streamable::delete);
            let mcp = if site.project.changes.is_some() { mcp.get(streamable::get) } else { mcp };
            let (mcp, tool) = (mcp.with_state(Arc::clone(&site)), get(tool_routes::call).post(tool_routes::call));
            router = router
                .route(&format!("{prefix}/mcp"), mcp.clone())
                .route(&format!("{prefix}/mcp/"), mcp)
                .route(&format!("{prefix}/tools"), get(tool_routes::list).with_state(Arc::clone(&site)))
                .route(&format!("{prefix}/tools/{{name}}"), tool.with_state(Arc::clone(&site)))
                .route(&format!("{prefix}/sse"), get(older_sse::open).with_state(Arc::clone(&site)))
                .route(&format!("{prefix}/message"), post(older_sse::post).with_state(Arc::clone(&site)));
        }
    }
    router
        .method_not_allowed_fallback(refusal::wrong_method)
        .fallback(refusal::not_found)
        .layer(DefaultBodyLimit::disable())
}

pub fn health(projects: &[ServedProject], offer: Option<Offer>) -> String {
    let project = |served: &ServedProject| json!({"name": served.name, "mcp": served.path() + "/mcp"});
    let mut health = json!({
        "status": "ok",
        "name": "scenewright",
        "version": env!("CARGO_PKG_VERSION"),
        "protocol_versions": ProtocolVersion::KNOWN_VERSIONS,
        "endpoints": ["/mcp", "/sse", "/message", "/health"],
        "projects": projects.iter().map(project).collect::<Vec<_>>(),
    });
    if let Some(offer) = offer {
        (health["surface"], health["toolCount"]) = (offer.surface.name.into(), offer.tool_count().into());
    }
    health.to_string()
}

impl Site {
    /// The place is for a payload that sets the server to work. An answer to a question needs none.
    pub fn admit(&self, headers: &HeaderMap, body: &[u8]) -> Result<(Payload, Option<OwnedSemaphorePermit>), Refusal> {
        expect_json(headers)?;
        let payload = Payload::parse(body).map_err(|fault| Refusal::of(StatusCode::BAD_REQUEST, fault))?;
        self.gauge.count_more(payload.messages().len() - 1);
        let place = payload.has_request().then(|| self.gauge.start_call()).transpose()?;
        Ok((payload, place))
    }

    pub fn start_conversation(&self, uri: &Uri, transport: &'static str) -> Result<Conversation, Refusal> {
        let identity = named_client(uri, transport)?.map_or_else(|| Identity::unique(transport), Ok);
        let server = identity.and_then(|identity| Server::new(Arc::clone(&self.project), identity));
        Ok(Conversation::start(server.map_err(Refusal::internal)?).0)
    }
}

pub fn expect_json(headers: &HeaderMap) -> Result<(), Refusal> {
    let given = headers.get(CONTENT_TYPE).and_then(|given| given.to_str().ok());
    match given.is_some_and(|given| events::is_type(given, events::JSON)) {
        true => Ok(()),
        false => Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "Send `Content-Type: application/json`.")),
    }
}

/// The client that the URL names with `?client=NAME`.
pub fn named_client(uri: &Uri, transport: &'static str) -> Result<Option<Identity>, Refusal> {
    // A misspelt `project=` must not quietly reach the first project.
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Parameters {
        client: Option<String>,
    }
    let is_name = |name: &String| {
        (1..=MAX_CLIENT_NAME).contains(&name.chars().count())
            && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    match Query::<Parameters>::try_from_uri(uri).map(|query| query.0.client) {
        Ok(name) if name.as_ref().is_none_or(is_name) => Ok(name.map(|name| Identity::named(&name, transport))),
        _ => Err(Refusal::new(
            StatusCode::BAD_REQUEST,
            format!(
                "The URL's only parameter is client=NAME, of up to {MAX_CLIENT_NAME} letters, digits, dots, hyphens and \
                 underscores. A project is chosen by its path, which /health lists."
            ),
        )),
    }
}

/// It cannot be guessed, so that a session is its client's alone.
pub fn session_id() -> Result<String, Refusal> {
    let half = || getrandom::u64().map_err(Refusal::internal);
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}
