//! `/mcp`, and its sessions for the revisions that have a handshake.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, StreamExt};
use rmcp::model::{InitializeRequestParams, ProtocolVersion};
use serde::Deserialize;
use serde_json::Value as Json;
use tokio::sync::{OwnedSemaphorePermit, mpsc};

use super::events::{self, Accepts, MAX_SILENCE};
use super::refusal::Refusal;
use super::routes::{self, Site};
use super::stateless;
use crate::conversation::{Conversation, Said};
use crate::wire::{self, Payload};

pub const SESSION_ID: HeaderName = HeaderName::from_static("mcp-session-id");
const PROTOCOL_VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
/// Progress past this is dropped, for a client that does not read.
const MAX_UNSENT: usize = 256;

pub async fn post(State(site): State<Arc<Site>>, parts: Parts, body: Bytes) -> Result<Response, Refusal> {
    let (payload, place) = site.admit(&parts.headers, &body)?;
    let accepts = Accepts::of(&parts.headers)?;
    if is_handshake(&payload.messages()[0]) {
        let (id, conversation) = (routes::session_id()?, site.start_conversation(&parts.uri, "http")?);
        let response = converse(&site.sessions.insert(id.clone(), conversation), payload, accepts, place).await;
        return Ok(([(SESSION_ID, id)], response).into_response());
    }
    if is_sessionless_revision(&parts.headers) {
        if matches!(payload, Payload::Batch(_)) {
            return Err(Refusal::new(
                StatusCode::BAD_REQUEST,
                "This revision of MCP has no batches. Send each message alone.",
            ));
        }
    } else if parts.headers.contains_key(SESSION_ID) {
        let conversation = site.sessions.get(session_id(&parts.headers)?).ok_or_else(no_session)?;
        return Ok(converse(&conversation, payload, accepts, place).await);
    }
    stateless::post(&site, parts, payload, accepts, place).await
}

/// A session's stream of what the server says unasked, which is only that a list has changed.
pub async fn get(State(site): State<Arc<Site>>, headers: HeaderMap) -> Result<Response, Refusal> {
    let has_session = headers.contains_key(SESSION_ID) && !is_sessionless_revision(&headers);
    if !has_session || !Accepts::of(&headers)?.events {
        return Err(super::refusal::wrong_method().await);
    }
    let conversation = site.sessions.get(session_id(&headers)?).ok_or_else(no_session)?;
    let place = site.gauge.start_stream()?;
    let news = conversation.news().take_until(site.stopping.begun.clone().cancelled_owned()).map(move |notification| {
        let _kept = &place;
        events::message(notification.as_bytes())
    });
    // The comment sends the headers on their way.
    Ok(events::respond(stream::iter([Bytes::from_static(b":\n\n")]).chain(news).boxed()))
}

pub async fn delete(State(site): State<Arc<Site>>, headers: HeaderMap) -> Result<Response, Refusal> {
    if is_sessionless_revision(&headers) {
        return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "This revision of MCP has no sessions."));
    }
    // A caller with no session has nothing to end.
    if headers.contains_key(SESSION_ID) {
        site.sessions.remove(session_id(&headers)?).ok_or_else(no_session)?;
    }
    Ok(StatusCode::OK.into_response())
}

fn is_handshake(message: &Json) -> bool {
    wire::is_request(message)
        && message["method"] == "initialize"
        && InitializeRequestParams::deserialize(&message["params"]).is_ok()
}

fn is_sessionless_revision(headers: &HeaderMap) -> bool {
    let named = headers.get(PROTOCOL_VERSION);
    ProtocolVersion::KNOWN_VERSIONS
        .iter()
        .any(|known| !known.has_initialize() && named.is_some_and(|named| named == known.as_str()))
}

fn session_id(headers: &HeaderMap) -> Result<&str, Refusal> {
    let known = || ProtocolVersion::KNOWN_VERSIONS.iter().map(ProtocolVersion::as_str);
    if headers.get(PROTOCOL_VERSION).is_some_and(|named| known().all(|known| named != known)) {
        let message = format!("MCP-Protocol-Version must be one of {}.", known().collect::<Vec<_>>().join(", "));
        return Err(Refusal::new(StatusCode::BAD_REQUEST, message));
    }
    headers.get(SESSION_ID).and_then(|id| id.to_str().ok()).ok_or_else(no_session)
}

pub fn no_session() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "This session has ended, or is another project's. Start a new one.")
}

/// The reply is plain JSON, unless something has to be said before it.
async fn converse(
    conversation: &Conversation,
    payload: Payload,
    accepts: Accepts,
    place: Option<OwnedSemaphorePermit>,
) -> Response {
    let (outlet, mut said) = mpsc::channel(MAX_UNSENT);
    let (asides, has_request) = (accepts.events.then(|| outlet.clone()), payload.has_request());
    conversation.post(payload, outlet.try_reserve_owned().ok(), asides, place);
    let first = match tokio::time::timeout(MAX_SILENCE, said.recv()).await {
        Err(_) if !accepts.events => Ok(said.recv().await),
        first => first,
    };
    let aside = match first {
        Ok(None) => return accepts.reply(None),
        // With no request, a reply can only be a complaint.
        Ok(Some(Said::Reply(reply))) if !has_request => {
            return (StatusCode::BAD_REQUEST, events::json(reply)).into_response();
        }
        Ok(Some(Said::Reply(reply))) => return accepts.reply(Some(reply)),
        Ok(Some(Said::Aside(aside))) => Some(events::message(aside.as_bytes())),
        Err(_) => None,
    };
    events::respond(stream::iter(aside).chain(events::messages(said)).boxed())
}
