//! Another product's tools, in place of ours.

use std::sync::Arc;

use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, JsonObject, MetaObject, ReadResourceResult,
    Resource, ResourceContents, Tool, ToolAnnotations,
};
use scenewright_engine::custom_tools::CustomResource;
use scenewright_engine::{Code, Error, Reply};
use scenewright_surface::{CUSTOM_TOOLS, Failure, Host, Invocation, Listed, Roster, Start};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::approval::{Approval, Retry};
use crate::one_call::Written;
use crate::questions::Questions;
use crate::worker::Call;

const JSON: &str = "application/json";

/// The key in a result's `_meta` of a value that is no object, for the routes of custom tools.
pub const VALUE: &str = "scenewright/value";

pub async fn tools(host: &Arc<Host>, call: &mut Call) -> Vec<Tool> {
    let tool = |Listed { name, description, schema, is_write, is_destructive, meta }| {
        let hints = ToolAnnotations::new().read_only(!is_write).destructive(is_destructive).open_world(false);
        Tool::new(name, description, schema).with_annotations(hints).with_meta(MetaObject(meta))
    };
    from_roster(host, call, |roster| roster.listing()).await.into_iter().map(tool).collect()
}

pub async fn resources(host: &Arc<Host>, call: &mut Call) -> Vec<Resource> {
    let own = |(uri, tool): &(&str, &str)| Resource::new(*uri, host.spelled(tool)).with_mime_type(JSON);
    let custom = |CustomResource { uri, name, description, mime_type, .. }| {
        Resource::new(uri, name).with_description(description).with_mime_type(mime_type)
    };
    let customs = from_roster(host, call, |roster| roster.resources().cloned().collect::<Vec<_>>()).await;
    host.offer.surface.resources.iter().map(own).chain(customs.into_iter().map(custom)).collect()
}

async fn from_roster<T: Send + 'static>(host: &Arc<Host>, call: &mut Call, read: fn(&Roster<'_>) -> T) -> T {
    let (shared, project) = (Arc::clone(host), call.project());
    let answer = call.run_anywhere(move |session, _| {
        let roster = shared.roster(session);
        let is_watched = project.host.as_ref().is_some_and(|watched| Arc::ptr_eq(watched, &shared));
        project.changes.iter().filter(|_| is_watched).for_each(|changes| changes.saw(&roster));
        Ok(read(&roster))
    });
    answer.await.unwrap_or_else(|_| read(&Roster::bare(host)))
}

/// `None` if there is no such custom resource.
async fn read_custom(host: &Arc<Host>, uri: &str, call: &mut Call) -> Result<Option<ResourceContents>, Failure> {
    let (host, uri) = (Arc::clone(host), uri.to_owned());
    let read = call.run_anywhere(move |session, progress| {
        let roster = host.roster(session.clone());
        let Some(resource) = roster.resources().find(|resource| resource.uri == uri) else { return Ok(None) };
        let value = scenewright_surface::read_resource(session?, resource, progress)?;
        Ok(Some(ResourceContents::text(text_of(&value), uri).with_mime_type(&resource.mime_type)))
    });
    read.await.map_err(failure_of)
}

pub async fn read_resource(host: &Arc<Host>, uri: String, mut call: Call) -> Result<ReadResourceResult, ErrorData> {
    let unknown = || ErrorData::resource_not_found("There is no such resource.", Some(json!({"uri": uri})));
    let failed = |failure: Failure| {
        let (text, json) = failure.worded(host);
        ErrorData::internal_error(text, Some(json))
    };
    let Some((_, tool)) = host.offer.surface.resources.iter().find(|(known, _)| *known == uri) else {
        let contents = read_custom(host, &uri, &mut call).await.map_err(failed)?.ok_or_else(unknown)?;
        return Ok(ReadResourceResult::new(vec![contents]));
    };
    match start(host, &mut call, (*tool).to_owned(), JsonObject::new()).await {
        Ok(Start::Answered(json)) => {
            Ok(ReadResourceResult::new(vec![ResourceContents::text(json.to_string(), uri).with_mime_type(JSON)]))
        }
        Ok(_) => Err(unknown()),
        Err(failure) => Err(failed(failure)),
    }
}

/// Unlike our own, these products' clients take every result that is no error for a success.
pub async fn call_tool(
    host: &Arc<Host>,
    questions: &Questions,
    request: CallToolRequestParams,
    call: Call,
) -> CallToolResponse {
    run(host, questions, request, call).await.unwrap_or_else(|failure| {
        let (text, json) = failure.worded(host);
        let mut result = CallToolResult::error(vec![ContentBlock::text(text)]);
        result.structured_content = Some(json);
        result.into()
    })
}

async fn run(
    host: &Arc<Host>,
    questions: &Questions,
    request: CallToolRequestParams,
    mut call: Call,
) -> Result<CallToolResponse, Failure> {
    let write = match start(host, &mut call, request.name.into(), request.arguments.unwrap_or_default()).await? {
        Start::Answered(json) => return Ok(success(host, json)),
        Start::Pictured(image) => {
            return Ok(CallToolResult::success(vec![ContentBlock::image(image.data, image.mime_type)]).into());
        }
        Start::Write(write) => write,
    };
    let retry = request.request_state.map(|state| Retry { state, responses: request.input_responses });
    let (mut approval, planner) = (Approval::new(questions, call, write.identity()), write.clone());
    let written = approval.write(retry, move |session, progress| planner.plan(session, progress)).await;
    let mut call = approval.call;
    let finished = match written {
        Ok(Written::Asking(question)) => return Ok(question.into()),
        Ok(Written::Ran(ran)) => {
            call.run(move |session, progress| Ok(write.finish(session, progress, (&ran.plan, &ran.note), &ran.outcome)))
                .await
        }
        Err(reply) => {
            call.run(move |session, _| Ok(Err(with_question(write.refused(session, error_of(&reply)), &reply)))).await
        }
    };
    finished.map_err(failure_of)?.map(|json| success(host, json))
}

async fn start(host: &Arc<Host>, call: &mut Call, name: String, given: JsonObject) -> Result<Start, Failure> {
    let host = Arc::clone(host);
    let started =
        call.run_anywhere(move |session, progress| Ok(Invocation::start(&host, &name, given, session, progress)));
    started.await.map_err(failure_of)?
}

fn success(host: &Host, json: Json) -> CallToolResponse {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text_of(&json))]);
    if json.is_object() {
        result.structured_content = Some(json);
    } else if host.offer.surface.name == CUSTOM_TOOLS.name {
        result.meta = Some(MetaObject(JsonObject::from_iter([(VALUE.into(), json)])));
    }
    result.into()
}

fn text_of(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned)
}

fn failure_of(reply: Reply) -> Failure {
    error_of(&reply).into()
}

/// A refusal for want of a yes has the question after its error.
fn with_question(failure: Failure, reply: &Reply) -> Failure {
    match reply.json["plan_id"].as_str().zip(reply.text.as_deref().and_then(|text| text.split_once("\n\n"))) {
        Some((plan_id, (_, question))) => failure.of_plan(plan_id, question),
        None => failure,
    }
}

fn error_of(reply: &Reply) -> Error {
    Error::deserialize(&reply.json["error"]).unwrap_or_else(|_| Error::new(Code::Internal, reply.json.to_string()))
}
