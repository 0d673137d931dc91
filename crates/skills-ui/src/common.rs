//! What the modules share.

use scenewright_files::{AssetPath, EntryKind};
use scenewright_project::ObjectId;
use scenewright_skills::{Args, Call, Error, Result, Target, extended};
use serde_json::{Value as Json, json};

pub fn done(more: Json) -> Result<Json> {
    Ok(extended(json!({"success": true}), more))
}

/// The place among `names` of a parameter's value, whatever its case and spaces.
pub fn position(args: &Args, key: &str, names: &[&str]) -> Result<Option<usize>> {
    let Some(typed) = args.text(key) else { return Ok(None) };
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(&typed.replace(' ', "")));
    found.map(Some).ok_or_else(|| {
        Error::invalid(format!("`{key}` cannot be {typed:.60}.")).accepted(names.iter().copied()).next_step("Give one.")
    })
}

pub fn choice(args: &Args, key: &str, names: &[&'static str]) -> Result<Option<&'static str>> {
    Ok(position(args, key, names)?.map(|at| names[at]))
}

pub fn chosen(args: &Args, key: &str, names: &[&'static str]) -> Result<&'static str> {
    args.need(key)?;
    Ok(names[position(args, key, names)?.unwrap_or_default()])
}

pub fn within(args: &Args, key: &str, least: f64, most: f64) -> Result<()> {
    match args.number(key).filter(|number| !(least..=most).contains(number)) {
        Some(number) => Err(Error::invalid(format!("`{key}` must be from {least} to {most}, and is {number}."))),
        None => Ok(()),
    }
}

/// The values of the parameters that were given, each under the property that is paired with it.
pub fn mapped(args: &Args, pairs: &[(&str, &str)]) -> Json {
    pairs.iter().filter(|(key, _)| args.has(key)).map(|(key, property)| (*property, args.get(key).clone())).collect()
}

/// The reverse of [`mapped`].
pub fn shown(values: &Json, pairs: &[(&str, &str)]) -> Json {
    pairs.iter().map(|(key, property)| (*key, at(values, property).clone())).collect()
}

pub fn at<'j>(values: &'j Json, property: &str) -> &'j Json {
    property.split('.').fold(values, |value, key| &value[key])
}

pub fn asset(args: &Args, key: &str) -> Json {
    args.text(key).map(|path| json!({"asset": path})).unwrap_or_default()
}

/// The first component of this class, given by its full name, or of one that derives from it.
pub fn component(call: &Call, target: &Target, class: &str) -> Result<Option<ObjectId>> {
    let file = call.file_of(target)?;
    let is_one = |id: &ObjectId| call.project().class_of(&file, *id).ok().flatten().is_some_and(|it| it.is_a(class));
    Ok(file.components(target.id).into_iter().find(is_one))
}

/// Its id, as operations take it.
pub fn needed(call: &Call, target: &Target, class: &str) -> Result<String> {
    let (name, short) = (call.name_of(target)?, class.rsplit('.').next().unwrap_or(class));
    let absent = || Error::not_found(format!("{name} has no {short}.")).next_step("Name an object that has one.");
    Ok(component(call, target, class)?.ok_or_else(absent)?.to_string())
}

/// Adds the component if the object lacks it, and sets these values.
pub fn ensure(call: &mut Call, target: &Target, class: &str, values: Json) -> Result<Json> {
    if component(call, target, class)?.is_none() {
        call.op("unity_object", "add_component", target.with(json!({"component": class})))?;
    }
    let id = needed(call, target, class)?;
    call.set(target, &id, values)?;
    call.values(target, &id)
}

pub fn is_active(call: &Call, target: &Target) -> Result<bool> {
    let file = call.file_of(target)?;
    let mut line = [target.id].into_iter().chain(file.ancestry(target.id));
    Ok(line.all(|id| file.scalar(id, "m_IsActive").is_none_or(|active| active != "0")))
}

pub fn plain_name(name: &str) -> Result<&str> {
    if name.contains(['/', '\\']) || name.contains("..") {
        return Err(Error::invalid(format!("{name:.80} is a path, not a name.")).next_step("Give the name alone."));
    }
    Ok(name)
}

pub fn inside(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches(['/', '\\']))
}

pub fn file_of_kind(call: &Call, typed: &str, extensions: &[&str]) -> Result<AssetPath> {
    let path = call.files().existing(typed)?;
    if !extensions.contains(&path.extension().as_str()) || call.files().kind(&path)? != Some(EntryKind::File) {
        let message = format!("{path} is not a .{} file.", extensions.join(" or ."));
        return Err(Error::invalid(message).next_step("Name such a file."));
    }
    Ok(path)
}

/// Below the parameter `folder`, sorted, and with the parameter `filter` in their paths.
pub fn files_of_kind(call: &Call, extensions: &[&str]) -> Result<Vec<AssetPath>> {
    let folder = call.files().existing(call.args.text("folder").unwrap_or("Assets"))?;
    let filter = call.args.text("filter").unwrap_or_default();
    let is_wanted = |path: &&AssetPath| {
        path.is_within(&folder)
            && extensions.contains(&path.extension().as_str())
            && path.as_str().contains(filter)
            && call.files().kind(path).is_ok_and(|kind| kind == Some(EntryKind::File))
    };
    let mut found: Vec<_> = call.files().assets()?.iter().filter(is_wanted).cloned().collect();
    found.sort();
    Ok(found)
}

pub fn line_count(text: &str) -> usize {
    text.split('\n').count()
}
