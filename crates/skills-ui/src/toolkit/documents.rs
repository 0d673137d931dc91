//! UIDocument components.

use scenewright_ops_toolkit::{DIRECTIVES, is_document};
use scenewright_skills::{Call, Error, Result, Target, items, text};
use serde_json::{Value as Json, json};

use super::panels::{UXML_ID, imported, panel};
use crate::common::{done, file_of_kind, is_active};

fn document(call: &Call, target: &Target) -> Result<Option<String>> {
    let file = call.file_of(target)?;
    Ok(file.components(target.id).into_iter().find(|id| is_document(&file, *id)).map(|id| id.to_string()))
}

fn row(call: &mut Call, target: &Target) -> Result<Json> {
    let name = call.name_of(target)?;
    let id = document(call, target)?.ok_or_else(|| Error::not_found(format!("{name} has no UIDocument.")))?;
    let values = call.values(target, &id)?;
    let more = json!({
        "visualTreeAsset": values["sourceAsset"]["asset"], "panelSettings": values["m_PanelSettings"]["asset"],
        "sortingOrder": values["m_SortingOrder"], "active": is_active(call, target)?,
    });
    call.about(target, more)
}

fn fill(call: &mut Call, target: &Target) -> Result<Json> {
    let source =
        call.args.text("uxmlPath").map(|typed| imported(call, &file_of_kind(call, typed, &["uxml"])?, UXML_ID));
    let settings = call.args.text("panelSettingsPath").map(|typed| panel(call, typed));
    let values = json!({
        "sourceAsset": source.transpose()?, "m_SortingOrder": call.args.get("sortOrder"),
        "m_PanelSettings": settings.transpose()?.map(|path| json!({"asset": path})),
    });
    let id = match document(call, target)? {
        Some(id) => id,
        None => text(&call.op("unity_ui", "add_document", target.with(json!({})))?["id"]).to_owned(),
    };
    call.set(target, &id, values)?;
    done(row(call, target)?)
}

pub fn create(call: &mut Call) -> Result<Json> {
    let (parent, args) = (call.target_by("parent")?, json!({"name": call.args.need("name")?}));
    let made = call.create(parent.as_ref(), args)?;
    let mut result = fill(call, &made)?;
    result["hasUxml"] = call.args.has("uxmlPath").into();
    result["hasPanelSettings"] = call.args.has("panelSettingsPath").into();
    result["sortOrder"] = call.args.get("sortOrder").clone();
    Ok(result)
}

pub fn set(call: &mut Call) -> Result<Json> {
    fill(call, &call.target()?)
}

pub fn list(call: &mut Call) -> Result<Json> {
    let found =
        call.objects_where(|file, object| file.components(object).into_iter().any(|id| is_document(file, id)))?;
    let documents = found.iter().map(|target| row(call, target)).collect::<Result<Vec<_>>>()?;
    Ok(json!({"count": documents.len(), "documents": documents}))
}

fn element(node: &Json, depth: usize) -> Json {
    let inner: Vec<_> = items(&node["children"]).iter().filter(|it| !DIRECTIVES.contains(&text(&it["tag"]))).collect();
    let class = match text(&node["tag"]) {
        "UXML" | "Instance" => "TemplateContainer",
        tag => tag.rsplit('.').next().unwrap_or(tag),
    };
    let classes: Vec<_> = text(&node["attributes"]["class"]).split_whitespace().collect();
    let mut row = json!({"type": class, "name": text(&node["attributes"]["name"]), "classes": classes});
    if depth == 0 && !inner.is_empty() {
        row["childCount"] = inner.len().into();
        row["note"] = format!("{} more below this depth", inner.len()).into();
    } else {
        row["children"] = inner.into_iter().map(|child| element(child, depth - 1)).collect();
    }
    row
}

pub fn inspect(call: &mut Call) -> Result<Json> {
    let (target, depth) = (call.target()?, call.args.count("depth"));
    let source = row(call, &target)?["visualTreeAsset"].take();
    if source.is_null() {
        return Err(Error::not_found("Its UIDocument has no UXML file.").next_step("`uitk_set_document` gives it one."));
    }
    let outline = call.op("unity_ui", "outline", json!({"path": source, "depth": depth + 1}))?;
    let hierarchy = element(&outline["hierarchy"], depth);
    call.about(&target, json!({"gameObject": call.name_of(&target)?, "source": source, "hierarchy": hierarchy}))
}
