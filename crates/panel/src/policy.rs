//! The mode, the allowlist, and who may say yes.

use axum::Json;
use axum::response::Response;
use scenewright_engine::{AccessMode, Policy, allowable};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::projects::Project;

pub async fn choices() -> Json<Value> {
    let modes = AccessMode::ALL.map(|mode| json!({"name": mode.name(), "meaning": mode.meaning()}));
    Json(json!({"modes": modes, "allowable": allowable()}))
}

pub async fn set(project: Project, Json(policy): Json<Policy>) -> Response {
    project.answer(|person| Ok(json!(person.set_policy(policy)?))).await
}

#[derive(Deserialize)]
pub struct Answer {
    name: String,
    allow: bool,
}

/// A client has asked for an entry in the allowlist.
pub async fn answer_request(project: Project, Json(Answer { name, allow }): Json<Answer>) -> Response {
    project.answer(move |person| person.answer_request(&name, allow).map(|()| json!({}))).await
}
