//! `/tools`: each custom tool as a plain HTTP route. A call takes the way of one over MCP, and so meets the same gate.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use scenewright_engine::Code;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::refusal::Refusal;
use super::routes::{self, Site};
use super::{events, stateless};

pub async fn list(State(site): State<Arc<Site>>, parts: Parts) -> Result<Response, Refusal> {
    let row = |tool: &Json| {
        let (name, read_only) = (&tool["name"], &tool["annotations"]["readOnlyHint"]);
        let path = format!("{}/tools/{}", site.path, name.as_str().unwrap_or_default());
        json!({"name": name, "path": path, "description": tool["description"], "read_only": read_only, "schema": tool["inputSchema"]})
    };
    Ok(events::json(json!({"tools": tools(&site, &parts).await?.iter().map(row).collect::<Json>()}).to_string()))
}

pub async fn call(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    parts: Parts,
    body: Bytes,
) -> Result<Response, Refusal> {
    let arguments =
        if parts.method == Method::POST { in_body(&parts, &body)? } else { in_query(&site, &parts, &name).await? };
    let result = ask(&site, &parts, "tools/call", json!({"name": name, "arguments": arguments})).await?;
    let (structured, text) = (&result["structuredContent"], &result["content"][0]["text"]);
    if result["isError"] == true {
        return Ok((status(&structured["error"]), events::json(structured.to_string())).into_response());
    }
    let value =
        result["_meta"].get(crate::surface::VALUE).unwrap_or(if structured.is_null() { text } else { structured });
    Ok(events::json(json!({"value": value}).to_string()))
}

fn in_body(parts: &Parts, body: &[u8]) -> Result<Map<String, Json>, Refusal> {
    // Even with no body: a form on a web page cannot send this type.
    routes::expect_json(&parts.headers)?;
    if parts.uri.query().is_some() {
        return Err(Refusal::new(StatusCode::BAD_REQUEST, "A POST has its arguments in the body, not in the URL."));
    }
    match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii() {
        [] => Ok(Map::new()),
        body => serde_json::from_slice(body).map_err(|error| {
            Refusal::new(StatusCode::BAD_REQUEST, format!("Send the arguments as one JSON object: {error}."))
        }),
    }
}

async fn in_query(site: &Site, parts: &Parts, name: &str) -> Result<Map<String, Json>, Refusal> {
    let plain = scenewright_engine::custom_tools::plain_name;
    let is_it = |tool: &&Json| tool["name"].as_str().is_some_and(|own| plain(own) == plain(name));
    match tools(site, parts).await?.iter().find(is_it) {
        Some(tool) if tool["annotations"]["readOnlyHint"] == true => Query::try_from_uri(&parts.uri)
            .map(|Query(arguments)| arguments)
            .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "Give the arguments as ?name=value&name=value.")),
        Some(_) => Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "This tool is not read-only, so it takes a POST.")),
        None => Err(Refusal::new(StatusCode::NOT_FOUND, "No such tool is offered. GET /tools lists those that are.")),
    }
}

async fn tools(site: &Site, parts: &Parts) -> Result<Vec<Json>, Refusal> {
    serde_json::from_value(ask(site, parts, "tools/list", json!({})).await?["tools"].take()).map_err(Refusal::internal)
}

async fn ask(site: &Site, parts: &Parts, method: &str, params: Json) -> Result<Json, Refusal> {
    let server = site.custom_tools.as_ref().map_err(Refusal::internal)?.clone();
    let headers = [(HOST, "localhost"), (CONTENT_TYPE, events::JSON)];
    let mut parts = parts.clone();
    parts.method = Method::POST;
    parts.headers = headers.into_iter().map(|(name, value)| (name, HeaderValue::from_static(value))).collect();
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let mut reply = stateless::reply_to(server, parts, message, site.gauge.start_call()?).await;
    reply.get_mut("result").map(Json::take).ok_or_else(|| Refusal::internal(&reply["error"]["message"]))
}

fn status(error: &Json) -> StatusCode {
    match Code::deserialize(&error["reason"]) {
        _ if error["code"] == "tool_not_found" => StatusCode::NOT_FOUND,
        Ok(Code::Invalid | Code::Limit) => StatusCode::BAD_REQUEST,
        Ok(Code::Forbidden | Code::NeedsApproval) => StatusCode::FORBIDDEN,
        // Not 503 or 504, on which clients and proxies send the call again.
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
