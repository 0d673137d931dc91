//! HTTP with SSE, from MCP 2024-11-05: replies flow on `/sse`, and messages are posted to `/message`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Response;
use futures_util::stream::{self, StreamExt};
use serde::Deserialize;
use tokio::sync::{OwnedSemaphorePermit, mpsc};

use super::events;
use super::refusal::Refusal;
use super::routes::{self, Site};
use super::streamable::no_session;
use crate::conversation::{Conversation, Said};
use crate::lock;

/// Requests under way, and messages that the client has not read.
const MAX_UNSENT: usize = 256;

pub type Streams = Mutex<HashMap<String, (Conversation, mpsc::Sender<Said>)>>;

/// The session lasts as long as its stream.
struct Open {
    site: Arc<Site>,
    id: String,
    _place: OwnedSemaphorePermit,
}

pub async fn open(State(site): State<Arc<Site>>, uri: Uri) -> Result<Response, Refusal> {
    let (place, id) = (site.gauge.start_stream()?, routes::session_id()?);
    let (outlet, said) = mpsc::channel(MAX_UNSENT);
    let conversation = site.start_conversation(&uri, "sse")?;
    let news = conversation.news().map(|notification| events::message(notification.as_bytes()));
    lock(&site.streams).insert(id.clone(), (conversation, outlet));
    let endpoint = events::event("endpoint", format!("{}/message?sessionId={id}", site.path).as_bytes());
    let open = Open { site, id, _place: place };
    // At a stop, closing the session ends the stream once its last replies are out.
    let closing = stream::once(async move {
        open.site.stopping.calls_ended.cancelled().await;
        drop(open);
    });
    let messages = stream::select(stream::select(events::messages(said), news), closing.flat_map(|()| stream::empty()));
    Ok(events::respond(stream::iter([endpoint]).chain(messages).boxed()))
}

pub async fn post(
    State(site): State<Arc<Site>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Result<StatusCode, Refusal> {
    #[derive(Deserialize)]
    struct Parameters {
        #[serde(rename = "sessionId")]
        id: String,
    }
    let Query(Parameters { id }) = Query::try_from_uri(&uri).map_err(|_| {
        Refusal::new(StatusCode::BAD_REQUEST, "Open /sse first, and post to the address in its `endpoint` event.")
    })?;
    let (conversation, outlet) = lock(&site.streams).get(&id).cloned().ok_or_else(no_session)?;
    let (payload, place) = site.admit(&headers, &body)?;
    let slot = outlet.clone().try_reserve_owned().ok();
    if slot.is_none() && payload.has_request() {
        let message = format!("{MAX_UNSENT} replies on this stream are due or unread. Nothing ran. Read them first.");
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    conversation.post(payload, slot, Some(outlet), place);
    Ok(StatusCode::ACCEPTED)
}

impl Drop for Open {
    fn drop(&mut self) {
        lock(&self.site.streams).remove(&self.id);
    }
}
