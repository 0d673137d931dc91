//! A client that stays: on stdio, on an SSE stream or in an HTTP session. It adds batches, which `rmcp` lacks.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::stream::{BoxStream, StreamExt};
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, GetExtensions, GetMeta, JsonRpcMessage, ProgressToken, RequestId,
    ServerJsonRpcMessage, ServerNotification,
};
use rmcp::service::{OriginatingRequestId, ServerInitializeError};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde_json::Value as Json;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::server::Server;
use crate::wire::{self, Fault, Payload};
use crate::worker::Project;
use crate::{changes, lock};

/// A message for the client, as one line of JSON.
pub enum Said {
    /// Progress or a question, during a request.
    Aside(String),
    Reply(String),
}

/// It ends when the last clone is dropped.
#[derive(Clone)]
pub struct Conversation {
    inbox: mpsc::UnboundedSender<ClientJsonRpcMessage>,
    open: Arc<Mutex<HashMap<RequestId, Open>>>,
    project: Arc<Project>,
    greeted: CancellationToken,
    ended: Arc<DropGuard>,
}

/// A request that has no reply yet.
struct Open {
    reply: oneshot::Sender<String>,
    progress_token: Option<ProgressToken>,
    /// The last one that was put to the client for it.
    question: Option<RequestId>,
    asides: Option<mpsc::Sender<Said>>,
}

/// The end that `rmcp` holds.
struct Pipe {
    inbox: mpsc::UnboundedReceiver<ClientJsonRpcMessage>,
    open: Arc<Mutex<HashMap<RequestId, Open>>>,
}

impl Said {
    pub fn into_text(self) -> String {
        let (Self::Aside(text) | Self::Reply(text)) = self;
        text
    }
}

impl Conversation {
    /// The task ends with the conversation.
    pub fn start(server: Server) -> (Self, JoinHandle<io::Result<()>>) {
        let ((sender, receiver), open) = (mpsc::unbounded_channel(), Arc::default());
        let pipe = Pipe { inbox: receiver, open: Arc::clone(&open) };
        let ((project, greeted), ended) = (server.audience(), Arc::new(CancellationToken::new().drop_guard()));
        let task = tokio::spawn(async move {
            match server.serve(pipe).await {
                Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(io::Error::other(error)),
            }
        });
        (Self { inbox: sender, open, project, greeted, ended }, task)
    }

    /// The notifications of changed lists, from the handshake to the conversation's end.
    pub fn news(&self) -> BoxStream<'static, String> {
        let changed = changes::watch(&self.project).map(changes::List::notification);
        let changed = self.greeted.clone().cancelled_owned().map(|()| changed).flatten_stream();
        changed.take_until(self.ended.token().clone().cancelled_owned()).boxed()
    }

    /// Takes a message at once, so that they keep their order. A batch runs in turn, since a plan must come before its
    /// apply. The reply goes into `slot`, and `kept` lives until then.
    pub fn post(
        &self,
        payload: Payload,
        slot: Option<mpsc::OwnedPermit<Said>>,
        asides: Option<mpsc::Sender<Said>>,
        kept: impl Send + 'static,
    ) {
        let (first, rest) = match payload {
            Payload::One(message) => (message, None),
            Payload::Batch(mut batch) => (batch.remove(0), Some((batch, self.clone()))),
        };
        let first = self.take(first, asides.clone());
        tokio::spawn(async move {
            let mut reply = first.await.ok();
            if let Some((rest, conversation)) = rest {
                let mut replies = Vec::from_iter(reply);
                for message in rest {
                    replies.extend(conversation.take(message, asides.clone()).await);
                }
                reply = wire::batch_reply(&replies);
            }
            if let Some((slot, reply)) = slot.zip(reply) {
                slot.send(Said::Reply(reply));
            }
            drop(kept);
        });
    }

    /// The receiver gets nothing for a notification, an answer, or a request that is cancelled.
    fn take(&self, json: Json, asides: Option<mpsc::Sender<Said>>) -> oneshot::Receiver<String> {
        let (reply, receiver) = oneshot::channel();
        let (id, is_request, is_notification) =
            (json["id"].clone(), wire::is_request(&json), wire::is_notification(&json));
        let mut open = lock(&self.open);
        let problem = match serde_json::from_value::<ClientJsonRpcMessage>(json) {
            Ok(JsonRpcMessage::Request(request)) if open.contains_key(&request.id) => {
                "A request with this id is still under way. Give each request its own id."
            }
            Ok(JsonRpcMessage::Request(request)) => {
                let (id, progress_token) = (request.id.clone(), request.request.get_meta().get_progress_token());
                if self.inbox.send(JsonRpcMessage::Request(request)).is_ok() {
                    open.insert(id, Open { reply, progress_token, question: None, asides });
                    return receiver;
                }
                "This session has ended. Start a new one."
            }
            Ok(message) if !is_request => {
                if let Some(cancelled) = cancelled_by(&message) {
                    open.remove(cancelled);
                }
                drop(self.inbox.send(message));
                return receiver;
            }
            Err(_) if is_notification => return receiver,
            _ => "This is not a JSON-RPC 2.0 message of MCP. Check its jsonrpc, id, method and params.",
        };
        drop(reply.send(Fault::invalid(problem).reply(if is_request { &id } else { &Json::Null })));
        receiver
    }
}

fn cancelled_by(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    let JsonRpcMessage::Notification(sent) = message else { return None };
    let ClientNotification::CancelledNotification(cancelled) = &sent.notification else { return None };
    cancelled.params.request_id.as_ref()
}

impl Pipe {
    fn deliver(&self, message: &ServerJsonRpcMessage) -> io::Result<()> {
        let text = serde_json::to_string(message)?;
        let mut open = lock(&self.open);
        let mut reply_to = |id: Option<&RequestId>, text| {
            // The client may have left.
            drop(id.and_then(|id| open.remove(id)).map(|request| request.reply.send(text)));
            Ok(())
        };
        let cause = match message {
            JsonRpcMessage::Response(response) => return reply_to(Some(&response.id), text),
            JsonRpcMessage::Error(error) => return reply_to(error.id.as_ref(), text),
            JsonRpcMessage::Request(question) => {
                let origin = question.request.extensions().get::<OriginatingRequestId>();
                origin.and_then(|origin| open.get_mut(&origin.0)).map(|request| {
                    request.question = Some(question.id.clone());
                    &*request
                })
            }
            JsonRpcMessage::Notification(sent) => open.values().find(|request| match &sent.notification {
                ServerNotification::ProgressNotification(progress) => {
                    request.progress_token.as_ref() == Some(&progress.params.progress_token)
                }
                ServerNotification::CancelledNotification(withdrawn) => request.question == withdrawn.params.request_id,
                _ => request.asides.is_some(),
            }),
        };
        let asides = cause.and_then(|request| request.asides.as_ref()).ok_or(io::ErrorKind::NotConnected)?;
        asides.try_send(Said::Aside(text)).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

impl Transport<RoleServer> for Pipe {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(self.deliver(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.inbox.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        self.inbox.close();
        lock(&self.open).clear();
    }
}
