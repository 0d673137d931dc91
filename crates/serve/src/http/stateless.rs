//! Requests with no session: all of 2026-07-28, and callers that skip the handshake. `rmcp` checks and serves each.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Request, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use futures_util::stream::{self, BoxStream, StreamExt};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value as Json;
use tokio::sync::OwnedSemaphorePermit;

use super::events::{self, Accepts, EVENTS, MAX_SILENCE};
use super::refusal::Refusal;
use super::routes::{self, Site};
use crate::server::Server;
use crate::wire::{self, Fault, Payload};
use crate::worker::Identity;

const CLIENT_INFO: &str = "io.modelcontextprotocol/clientInfo";

pub async fn post(
    site: &Site,
    mut parts: Parts,
    payload: Payload,
    accepts: Accepts,
    place: Option<OwnedSemaphorePermit>,
) -> Result<Response, Refusal> {
    let server = server(site, &parts, &payload.messages()[0])?;
    prepare(&mut parts, place);
    let mut answering = match payload {
        Payload::One(message) => answer(server, parts, message, accepts.events).boxed(),
        Payload::Batch(batch) => answer_batch(server, parts, batch).boxed(),
    };
    if !accepts.events {
        return Ok(answering.await);
    }
    Ok(match tokio::time::timeout(MAX_SILENCE, &mut answering).await {
        Ok(response) if accepts.json || response.status() != StatusCode::OK => response,
        Ok(response) => events::respond(as_events(response)),
        Err(_) => events::respond(answering.map(as_events).flatten_stream().boxed()),
    })
}

/// For a route that is no MCP. Null if the answer is no JSON.
pub async fn reply_to(server: Server, mut parts: Parts, message: Json, place: OwnedSemaphorePermit) -> Json {
    prepare(&mut parts, Some(place));
    serde_json::from_str(&text(answer(server, parts, message, false).await).await).unwrap_or_default()
}

fn prepare(parts: &mut Parts, place: Option<OwnedSemaphorePermit>) {
    parts.headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    // The handler holds these, so a call keeps its place even if its client hangs up.
    parts.extensions.clear();
    parts.extensions.insert(Arc::new(place));
}

fn server(site: &Site, parts: &Parts, message: &Json) -> Result<Server, Refusal> {
    let product = message["params"]["_meta"][CLIENT_INFO]["name"].as_str().unwrap_or_default();
    let identity = routes::named_client(&parts.uri, "http")?.unwrap_or_else(|| Identity::shared(product));
    if let Some(server) = site.sessionless.get(&identity.id) {
        return Ok(server);
    }
    let id = identity.id.clone();
    Ok(site.sessionless.insert(id, Server::new(Arc::clone(&site.project), identity).map_err(Refusal::internal)?))
}

async fn answer(server: Server, parts: Parts, mut message: Json, with_progress: bool) -> Response {
    if !with_progress && let Some(Json::Object(meta)) = message.pointer_mut("/params/_meta") {
        meta.remove("progressToken");
    }
    // Our own guards have seen to the host and the size.
    let config = StreamableHttpServerConfig::default().disable_allowed_hosts().with_max_request_body_bytes(usize::MAX);
    let config = config.with_legacy_session_mode(false).with_json_response(true).with_sse_retry(None);
    let service =
        StreamableHttpService::new(move || Ok(server.clone()), Arc::new(NeverSessionManager::default()), config);
    let response = service.handle(Request::from_parts(parts, Body::from(message.to_string()))).await.map(Body::new);
    if response.status().is_success() || has_type(&response, events::JSON) {
        return response;
    }
    // `rmcp` words some refusals as plain text, which neither a client nor a batch can take.
    let status = Some(response.status()).filter(|status| *status != StatusCode::UNSUPPORTED_MEDIA_TYPE);
    let fault = Fault::invalid(text(response).await);
    (status.unwrap_or(StatusCode::BAD_REQUEST), events::json(fault.reply(&message["id"]))).into_response()
}

async fn answer_batch(server: Server, parts: Parts, batch: Vec<Json>) -> Response {
    let mut replies = Vec::new();
    for message in batch {
        let is_notification = wire::is_notification(&message);
        let reply = text(answer(server.clone(), parts.clone(), message, false).await).await;
        replies.extend((!is_notification && !reply.is_empty()).then_some(reply));
    }
    wire::batch_reply(&replies).map_or_else(|| StatusCode::ACCEPTED.into_response(), events::json)
}

fn as_events(response: Response) -> BoxStream<'static, axum::body::Bytes> {
    if has_type(&response, EVENTS) {
        return response.into_body().into_data_stream().flat_map(stream::iter).boxed();
    }
    text(response)
        .map(|reply| stream::iter((!reply.is_empty()).then(|| events::message(reply.as_bytes()))))
        .flatten_stream()
        .boxed()
}

fn has_type(response: &Response, wanted: &str) -> bool {
    response.headers().get(CONTENT_TYPE).is_some_and(|given| given == wanted)
}

async fn text(response: Response) -> String {
    String::from_utf8_lossy(&to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default()).into_owned()
}
