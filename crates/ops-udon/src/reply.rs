//! Replies keep the keys of TsukimiCode's, so `total` and `next_cursor` appear only in one that is cut.

use scenewright_files::{Code, Error, Result};
use scenewright_ops::{REPLY_BYTES, page};
use scenewright_udon_api::Api;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Default, Deserialize, JsonSchema)]
pub struct Paging {
    /// The most entries, or lines of text, to give.
    pub(crate) limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl Paging {
    /// As [`Self::cut`], where `beside` is a large part that only the first page carries.
    pub(crate) fn cut_beside(mut self, mut reply: Json, key: &str, beside: &str) -> Result<Json> {
        if self.cursor.is_some() {
            reply.as_object_mut().map(|reply| reply.shift_remove(beside));
        } else if let (None, Some(part), Some(items)) = (self.limit, reply.get(beside), reply[key].as_array()) {
            let mut bytes = part.to_string().len();
            let fitting = items.iter().take_while(|item| {
                bytes += item.to_string().len();
                bytes <= REPLY_BYTES
            });
            self.limit = Some(fitting.count().max(1));
        }
        self.cut(reply, key)
    }

    /// Cuts the list or the text under `key` to one page.
    pub(crate) fn cut(&self, mut reply: Json, key: &str) -> Result<Json> {
        let (items, is_text) = match reply.get_mut(key).map(Json::take) {
            Some(Json::Array(items)) => (items, false),
            Some(Json::String(text)) => (text.split_inclusive('\n').map(Json::from).collect(), true),
            _ => return Ok(reply),
        };
        let page = page(&items, self.limit, self.cursor.as_deref(), |item| Ok(item.clone()))?;
        if page.items.len() < page.total {
            (reply["total"], reply["next_cursor"]) = (page.total.into(), page.next_cursor.into());
        }
        reply[key] = if is_text {
            page.items.iter().filter_map(Json::as_str).collect::<String>().into()
        } else {
            page.items.into()
        };
        Ok(reply)
    }
}

pub(crate) fn to_json(report: &impl Serialize) -> Result<Json> {
    serde_json::to_value(report).map_err(|error| Error::new(Code::Internal, format!("The reply is not JSON: {error}.")))
}

/// Adds what the database could not read to the report's `externDb`.
pub(crate) fn with_notes(report: &impl Serialize, api: &Api) -> Result<Json> {
    let mut json = to_json(report)?;
    if !api.notes().is_empty() {
        json["externDb"]["notes"] = api.notes().into();
    }
    Ok(json)
}
