//! What the page shows of a project, and of those who work on it.

use axum::Json;
use axum::extract::Query;
use axum::response::Response;
use scenewright_engine::{AuditQuery, Error, Image, Overseer, Reply, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::projects::Project;

/// The operations that views may run. None of them plans anything.
const READS: [(&str, &str); 10] = [
    ("udon", "test"),
    ("unity_asset", "asset_find"),
    ("unity_look", "picture"),
    ("unity_object", "component_values"),
    ("unity_project", "check"),
    ("unity_scene", "hierarchy"),
    ("vrc_avatar", "list"),
    ("vrc_avatar", "menu"),
    ("vrc_avatar", "parameters"),
    ("vrc_avatar", "performance"),
];
const LOG_ENTRIES: usize = 1_000;

#[derive(Deserialize)]
pub struct Read {
    tool: String,
    op: String,
    args: Value,
}

pub async fn read(project: Project, Json(Read { tool, op, args }): Json<Read>) -> Response {
    project
        .answer(move |person| match READS.contains(&(&tool, &op)) {
            true => call(person, &tool, &op, args),
            false => Err(Error::invalid(format!("The panel does not run {tool} {op}."))),
        })
        .await
}

/// An image comes along as a `data:` URL, since an `<img>` could not send the secret.
fn call(person: &Overseer, tool: &str, op: &str, args: Value) -> Result<Value> {
    let Reply { mut json, images, .. } = person.session().call(tool, op, args, &|_, _, _| ())?.into();
    if let Some(Image { mime_type, data }) = images.first() {
        json["image"] = format!("data:{mime_type};base64,{data}").into();
    }
    Ok(json)
}

#[derive(Deserialize)]
pub struct Since {
    /// Empty for the newest entries.
    cursor: String,
    changes_only: bool,
}

pub async fn log(project: Project, Query(Since { cursor, changes_only }): Query<Since>) -> Response {
    let query = AuditQuery { cursor: (!cursor.is_empty()).then_some(cursor), limit: LOG_ENTRIES, changes_only };
    project.answer(move |person| Ok(json!(person.session().audit(&query)?))).await
}

pub async fn clients(project: Project) -> Response {
    project.answer(|person| Ok(json!({"clients": person.session().clients()?}))).await
}

pub async fn editors(project: Project) -> Response {
    project
        .answer(|person| {
            let editors = person.session().list_editors()?;
            Ok(json!({"editors": editors, "state": call(person, "unity_editor", "state", json!({}))?}))
        })
        .await
}
