//! Selections that are saved under a name.

use scenewright_skills::{Call, Code, Error, Result, items, text};
use serde_json::{Value as Json, json};

use super::journal::{Bookmark, Journal};
use crate::editor::selected_object;
use crate::{date, now};

const MAX_BOOKMARKS: usize = 1_000;

fn all(call: &Call) -> Result<Vec<Bookmark>> {
    Ok(Journal::read(&call.own_folder()?)?.bookmarks)
}

fn named(call: &Call) -> Result<Bookmark> {
    let (name, mut all) = (call.args.need("bookmarkName")?, all(call)?);
    match all.iter().position(|bookmark| bookmark.name == name) {
        Some(place) => Ok(all.swap_remove(place)),
        None => Err(Error::not_found(format!("There is no bookmark {name:.80}."))
            .closest(name, all.into_iter().map(|bookmark| bookmark.name))),
    }
}

pub fn set(call: &mut Call) -> Result<Json> {
    let (name, note) = (call.args.need("bookmarkName")?.to_owned(), call.args.text("note").map(str::to_owned));
    if all(call)?.iter().filter(|other| other.name != name).count() >= MAX_BOOKMARKS {
        return Err(Error::new(Code::Limit, format!("There are {MAX_BOOKMARKS} bookmarks.")).next_step("Delete one."));
    }
    let place = |it: &Json| json!({"file": it["file"], "names": it["names"], "indexes": it["indexes"]});
    let selected: Vec<_> = call.selection()?.iter().map(place).collect();
    let result = json!({"success": true, "bookmark": name, "selectedCount": selected.len(), "hasSceneView": false, "note": note});
    call.afterwards(move |after, result| {
        Journal::change(after, |journal| {
            journal.bookmarks.retain(|other| other.name != name);
            journal.bookmarks.push(Bookmark { name, note, created: now(), selected });
        })?;
        Ok(result)
    });
    Ok(result)
}

/// What is gone, or outside the active scene, is passed over.
pub fn go_to(call: &mut Call) -> Result<Json> {
    let (Bookmark { name, note, selected, .. }, scene) = (named(call)?, call.scene().ok());
    let objects = selected.iter().filter_map(|each| selected_object(call, each));
    let objects: Vec<_> = objects.filter(|it| Some(&it.file) == scene.as_ref()).map(|it| it.id.to_string()).collect();
    let assets = selected.iter().filter(|each| items(&each["names"]).is_empty()).map(|each| text(&each["file"]));
    let assets: Vec<_> = assets.filter(|path| call.files().existing(path).is_ok()).collect();
    call.op("unity_editor", "select", json!({"objects": objects, "assets": assets}))?;
    let restored = objects.len() + assets.len();
    Ok(json!({
        "success": true, "bookmark": name, "restoredSelection": restored, "notFound": selected.len() - restored, "note": note,
    }))
}

pub fn list(call: &mut Call) -> Result<Json> {
    let row = |Bookmark { name, note, created, selected }| json!({"name": name, "selectedCount": selected.len(), "hasSceneView": false, "note": note, "createdAt": date(created)});
    let rows: Vec<_> = all(call)?.into_iter().map(row).collect();
    Ok(json!({"success": true, "count": rows.len(), "bookmarks": rows}))
}

pub fn delete(call: &mut Call) -> Result<Json> {
    let name = named(call)?.name;
    let result = json!({"success": true, "deleted": name});
    call.afterwards(move |after, result| {
        Journal::change(after, |journal| journal.bookmarks.retain(|other| other.name != name)).map(|()| result)
    });
    Ok(result)
}
