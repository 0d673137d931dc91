//! Filters on the objects of the loaded scenes, and the facts that they go by.

use regex::{Regex, RegexBuilder};
use scenewright_skills::{Call, Error, Result, Target};
use serde_json::Value as Json;

const MAX_PATTERN_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Filter<'a> {
    pub name: Option<Regex>,
    pub tag: Option<&'a str>,
    pub layer: Option<&'a str>,
    pub component: Option<&'a str>,
    pub only_active: bool,
}

pub fn pattern(text: Option<&str>, is_regex: bool) -> Result<Option<Regex>> {
    let Some(text) = text else { return Ok(None) };
    let source = if is_regex { text.to_owned() } else { regex::escape(text) };
    let built = RegexBuilder::new(&source).case_insensitive(!is_regex).size_limit(MAX_PATTERN_BYTES).build();
    built
        .map(Some)
        .map_err(|error| Error::invalid(format!("The pattern cannot be used: {error}")).next_step("Correct it."))
}

impl Filter<'_> {
    pub fn find(&self, call: &Call) -> Result<Vec<Target>> {
        let known = |what: &str, typed: &str, names: Vec<String>| {
            names.iter().position(|name| name == typed).ok_or_else(|| {
                Error::not_found(format!("The project has no {what} {typed:.80}."))
                    .closest(typed, names.iter().cloned())
            })
        };
        self.tag.map(|tag| known("tag", tag, call.files().tags()?)).transpose()?;
        let layer = self.layer.map(|layer| known("layer", layer, call.files().layers()?)).transpose()?;
        let all = match self.component {
            Some(typed) => call.objects_with(&class_name(call, typed)?)?,
            None => call.objects()?,
        };
        let mut found = Vec::new();
        for target in all {
            let (file, id) = (call.file_of(&target)?, target.id);
            let fits = self.name.as_ref().is_none_or(|name| name.is_match(&file.name(id)))
                && self.tag.is_none_or(|tag| file.scalar(id, "m_TagString").as_deref() == Some(tag))
                && layer.is_none_or(|layer| file.scalar(id, "m_Layer") == Some(layer.to_string()))
                && (!self.only_active || is_active(call, &target)?);
            found.extend(fits.then_some(target));
        }
        Ok(found)
    }
}

/// The full name of the class that a user means.
pub fn class_name(call: &Call, typed: &str) -> Result<String> {
    Ok(call.project().scripts().find(call.files(), typed)?.full_name.clone())
}

/// It and all above it.
pub fn is_active(call: &Call, target: &Target) -> Result<bool> {
    let file = call.file_of(target)?;
    let mut chain = std::iter::once(target.id).chain(file.ancestry(target.id));
    Ok(chain.all(|id| file.scalar(id, "m_IsActive").is_none_or(|active| active != "0")))
}

pub fn tag_of(call: &Call, target: &Target) -> Result<Json> {
    Ok(call.file_of(target)?.scalar(target.id, "m_TagString").into())
}

/// `layers` are the project's.
pub fn layer_of(call: &Call, target: &Target, layers: &[String]) -> Result<Json> {
    let number = call.file_of(target)?.scalar(target.id, "m_Layer").and_then(|layer| layer.parse::<usize>().ok());
    Ok(number.and_then(|number| layers.get(number)).cloned().into())
}

pub fn component_names(call: &Call, target: &Target) -> Result<Vec<String>> {
    let file = call.file_of(target)?;
    file.components(target.id).into_iter().map(|component| call.project().class_name(&file, component)).collect()
}

pub fn children_of(call: &Call, target: &Target) -> Result<Vec<Target>> {
    Ok(call.file_of(target)?.children(Some(target.id)).into_iter().map(|child| target.sibling(child)).collect())
}

/// One row for each of the first `limit`.
pub fn rows(targets: &[Target], limit: usize, row: impl FnMut(&Target) -> Result<Json>) -> Result<Vec<Json>> {
    targets.iter().take(limit).map(row).collect()
}
