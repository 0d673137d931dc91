//! Takes each tool call to the engine, and words the reply for MCP.

use std::io;
use std::pin::pin;
use std::sync::Arc;

use futures_util::StreamExt;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use scenewright_engine::registry::{self, DESCRIBE};
use scenewright_engine::{Error, Reply, Verdict, call_anywhere, describe_call, find_operation};
use scenewright_surface::Host;
use serde_json::{Value as Json, json};
use tokio_util::sync::CancellationToken;

use crate::approval::{Approval, Retry};
use crate::arguments::Arguments;
use crate::changes::{self, List};
use crate::questions::{Action, Questions};
use crate::tools::{self, APPLY_PLAN, CONFIRM_RISKY_PLAN, FIND_OPERATION, PLAN_BATCH, UNDO_PLAN};
use crate::worker::{Call, Identity, Project, Worker};
use crate::{resources, surface};

/// An `Err` ends the call early, and is a normal reply too.
pub type Response = Result<CallToolResponse, Reply>;

/// One client's tools and resources, whatever the transport.
#[derive(Clone)]
pub struct Server {
    worker: Arc<Worker>,
    questions: Arc<Questions>,
    host: Option<Arc<Host>>,
    /// Set once the client has finished a handshake.
    greeted: CancellationToken,
}

impl Server {
    pub fn new(project: Arc<Project>, identity: Identity) -> io::Result<Self> {
        let (host, questions) = (project.host.clone(), Arc::new(Questions::new()?));
        Ok(Self {
            worker: Arc::new(Worker::new(project, identity)),
            questions,
            host,
            greeted: CancellationToken::new(),
        })
    }

    /// With this surface's tools, whatever the project's other clients get.
    pub fn offering(self, host: Host) -> Self {
        Self { host: Some(Arc::new(host)), ..self }
    }

    /// The project, and what is set when a client of a revision with a handshake may be told of its changes.
    pub fn audience(&self) -> (Arc<Project>, CancellationToken) {
        (Arc::clone(&self.worker.project), self.greeted.clone())
    }

    fn host(&self) -> Option<&Arc<Host>> {
        self.host.as_ref()
    }

    async fn dispatch(&self, request: CallToolRequestParams, mut call: Call) -> Response {
        if let Some(host) = self.host() {
            return Ok(surface::call_tool(host, &self.questions, request, call).await);
        }
        let (name, given) = (request.name.as_ref(), request.arguments.unwrap_or_default());
        let op = given.get("op").and_then(Json::as_str).unwrap_or_default();
        let plans_a_change = match tools::single(name) {
            Some(single) if op == DESCRIBE => {
                return Ok(respond(call.note(name, given.into(), Ok(single.describe())).await));
            }
            Some(_) => name == PLAN_BATCH,
            None => registry::may_change(name, op),
        };
        if plans_a_change {
            call.may_plan();
        }
        let mut arguments = match checked(name, given) {
            Ok(arguments) => arguments,
            Err(error) if plans_a_change => {
                // Outside a project there is no plan to guard, and the mistake in the call is the better answer.
                let reply = respond(error.clone());
                return Ok(call.run(|session, _| Ok(session.refuse_change(error))).await.map_or(reply, respond));
            }
            Err(error) => return Err(call.note(name, Json::Null, Err(error)).await),
        };
        match name {
            FIND_OPERATION => {
                let (query, cursor) = (arguments.text("query").unwrap_or_default(), arguments.text("cursor"));
                let found = find_operation(&query, arguments.count("limit"), cursor.as_deref());
                Ok(respond(call.note(name, json!({"query": query}), found).await))
            }
            PLAN_BATCH => {
                let wants_picture = arguments.take("picture") == true;
                let planned = call.run(move |session, progress| {
                    let plan = session.plan(arguments.into_json(), progress)?;
                    Ok(if wants_picture { session.with_picture(plan, progress) } else { plan.into() })
                });
                planned.await.map(respond)
            }
            APPLY_PLAN | UNDO_PLAN | CONFIRM_RISKY_PLAN => {
                let plan_id = arguments.text("plan_id");
                if plan_id.is_none() && self.worker.identity.is_shared {
                    return Err(call.note(name, Json::Null, Err(needs_plan_id(name))).await);
                }
                let mut approval = Approval::new(&self.questions, call, format!("{name} {plan_id:?}"));
                let apply = Action::Apply { keep: arguments.is_on("keep"), strict: arguments.is_on("strict") };
                let decision = match (request.request_state, name) {
                    (Some(state), _) => approval.resume(Retry { state, responses: request.input_responses }).await,
                    (None, APPLY_PLAN) => approval.attempt(apply, plan_id).await,
                    (None, UNDO_PLAN) => approval.attempt(Action::Undo, plan_id).await,
                    (None, _) => approval.confirm(plan_id.unwrap_or_default()).await,
                };
                decision.map(Into::into)
            }
            _ => {
                let (op, args) = (arguments.text("op").unwrap_or_default(), arguments.take("args"));
                if op == DESCRIBE {
                    let described = describe_call(name, &args);
                    return Ok(respond(call.note(&format!("{name}.{op}"), args, described).await));
                }
                let (tool, folder) = (name.to_owned(), self.worker.project.start.clone());
                let called = call.run_anywhere(move |session, progress| {
                    call_anywhere(session, &folder, (&tool, &op), args, progress)
                });
                called.await.map(respond)
            }
        }
    }
}

fn needs_plan_id(tool: &str) -> Error {
    Error::invalid(
        "Nothing ran: this request has no session, so the server cannot tell your plans from another client's.",
    )
    .next_step(format!("Call {tool} again with the plan's plan_id."))
}

/// Refuses an unknown tool or op, and arguments that do not fit the tool.
fn checked(name: &str, given: JsonObject) -> Result<Arguments, Error> {
    let tools = &*tools::ALL;
    let tool = tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
        Error::not_found(format!("There is no tool `{name:.80}`."))
            .closest(name, tools.iter().map(|tool| tool.name.as_ref()))
            .next_step("Use one of the accepted names.")
    })?;
    let arguments = Arguments::check(tool, given)?;
    if let Some(single) = tools::single(name) {
        return arguments.flatten(single);
    }
    if let Some(op) = arguments.text("op").filter(|op| op != DESCRIBE) {
        registry::lookup(name, &op)?;
    }
    Ok(arguments)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        // There are no prompts or completions, but clients that ask regardless take an empty list better than an error.
        let capabilities = ServerCapabilities::builder().enable_completions().enable_prompts();
        let capabilities = match capabilities.enable_resources().enable_tools() {
            fixed if self.worker.project.changes.is_none() => fixed,
            changing => changing.enable_tool_list_changed().enable_resources_list_changed(),
        };
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("scenewright", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.host().map_or_else(|| tools::INSTRUCTIONS.into(), |host| host.instructions()))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.worker.greet(&context.peer.peer_info().map(|info| info.client_info.name.clone()).unwrap_or_default());
        self.greeted.cancel();
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.worker.project.changes.is_some().then(|| requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changed = pin!(changes::watch(&self.worker.project).take_until(context.cancelled()));
        while let Some(list) = changed.next().await {
            // It is refused for a list that the client did not ask about.
            drop(match list {
                List::Tools => context.sink().notify_tool_list_changed().await,
                List::Resources => context.sink().notify_resource_list_changed().await,
            });
        }
        Ok(())
    }

    /// No log messages are sent, which suits every level.
    #[expect(deprecated, reason = "clients of the revisions before 2026-07-28 still send it")]
    async fn set_level(
        &self,
        _: rmcp::model::SetLevelRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(match self.host() {
            Some(host) => surface::tools(host, &mut Call::new(&self.worker, context)).await,
            None => tools::ALL.clone(),
        }))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(match self.host() {
            Some(host) => surface::resources(host, &mut Call::new(&self.worker, context)).await,
            None => resources::fixed(),
        }))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(if self.host().is_some() {
            Vec::new()
        } else {
            resources::templates()
        }))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let call = Call::new(&self.worker, context);
        match self.host() {
            Some(host) => surface::read_resource(host, request.uri, call).await.map(Into::into),
            None => resources::read(request.uri, call).await.map(Into::into),
        }
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let cancelled = context.ct.clone();
        let mut dispatch = pin!(self.dispatch(request, Call::new(&self.worker, context)));
        // When the server stops, work goes on to its end, but a wait for a person does not.
        let response = tokio::select! {
            response = &mut dispatch => response,
            () = self.worker.project.stopping.cancelled() => {
                cancelled.cancel();
                dispatch.await
            }
        };
        Ok(response.unwrap_or_else(respond))
    }
}

/// Some clients show the model only the structured content and others only the text, so each is whole.
/// A refusal is not an error, because a few errors in a row make some clients pause the server.
pub fn respond(reply: impl Into<Reply>) -> CallToolResponse {
    let Reply { verdict, json, text, images } = reply.into();
    let mut content = vec![ContentBlock::text(text.unwrap_or_else(|| json.to_string()))];
    content.extend(images.into_iter().map(|image| ContentBlock::image(image.data, image.mime_type)));
    let mut result =
        if verdict == Verdict::Failed { CallToolResult::error(content) } else { CallToolResult::success(content) };
    result.structured_content = Some(json);
    result.into()
}
