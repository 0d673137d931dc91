//! What each kind of batch would do to one object.

use scenewright_project::{ObjectFile, ObjectId};
use scenewright_scripts::lacks_package_files;
use scenewright_skills::{Call, Error, Result, Target};
use serde_json::{Value as Json, json};

use super::query::{class_name, expect_layer, layer_name, pattern};
use super::{Edit, Fate, preview};

const MONO_BEHAVIOUR: u32 = 114;
const TEMPORARY: &str = "temp,tmp,preview,_copy,(clone)";
const COLOURS: [(&str, &str); 9] = [
    ("red", "#FF0000"),
    ("green", "#00FF00"),
    ("blue", "#0000FF"),
    ("white", "#FFFFFF"),
    ("black", "#000000"),
    ("yellow", "#FFEB04"),
    ("cyan", "#00FFFF"),
    ("magenta", "#FF00FF"),
    ("clear", "#00000000"),
];

fn renaming(call: &mut Call, kind: &'static str, rule: &dyn Fn(&str) -> String) -> Result<Json> {
    preview(call, kind, &|call, target| {
        let before = call.name_of(target)?;
        Ok(match rule(&before) {
            after if after.trim().is_empty() => Fate::Skip("rename_rule_produced_empty_name"),
            after => Fate::change(Edit::Rename, before, after),
        })
    })
}

pub fn rename(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    let optional = |name: &str| args.text(name).unwrap_or_default();
    match args.need("mode")?.to_lowercase().as_str() {
        "prefix" => args.need("prefix").and_then(|prefix| renaming(call, "rename", &|name| format!("{prefix}{name}"))),
        "suffix" => args.need("suffix").and_then(|suffix| renaming(call, "rename", &|name| format!("{name}{suffix}"))),
        "replace" => {
            let search = args.need("search")?;
            renaming(call, "rename", &|name| name.replace(search, optional("replacement")))
        }
        "regex_replace" => {
            let regex = pattern(args.need("regexPattern")?, false)?;
            // In .NET `$1_a` is the first group and `_a`, where our library would look for a group called `1_a`.
            let with = pattern(r"(\$\$)|\$(\d+)|\$(&)", false)?;
            let with =
                with.replace_all(optional("regexReplacement"), |found: &regex::Captures<'_>| match found.get(1) {
                    Some(_) => "$$".to_owned(),
                    None => format!("${{{}}}", found.get(2).map_or("0", |group| group.as_str())),
                });
            renaming(call, "rename", &|name| regex.replace_all(name, &*with).into_owned())
        }
        other => Err(Error::invalid(format!("There is no mode {other:.40}.")).accepted([
            "prefix",
            "suffix",
            "replace",
            "regex_replace",
        ])),
    }
}

pub fn standardize(call: &mut Call) -> Result<Json> {
    let separator = call.args.text("separator").filter(|it| !it.trim().is_empty()).unwrap_or("_").to_owned();
    renaming(call, "standardize_naming", &|name| {
        let words = name.split(|letter: char| letter.is_whitespace() || "-/_".contains(letter));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(&separator)
    })
}

fn component(call: &Call, file: &ObjectFile, object: ObjectId, class: &str) -> Option<ObjectId> {
    let is_one = |id: &ObjectId| call.project().class_of(file, *id).ok().flatten().is_some_and(|own| own.is_a(class));
    file.components(object).into_iter().find(is_one)
}

fn value_of(call: &Call, file: &ObjectFile, component: ObjectId, property: &str) -> Result<Json> {
    Ok(call.project().values(file, component)?.json(file, property, "The component")?.1)
}

fn shown(value: &Json) -> String {
    let plain = value.get("asset").or(value.get("object")).unwrap_or(value);
    match plain.as_object().filter(|parts| parts.values().all(Json::is_number)) {
        Some(parts) => Json::from_iter(parts.values().cloned()).to_string(),
        None => plain.as_str().map_or_else(|| plain.to_string(), str::to_owned),
    }
}

/// The present value shows what the text means.
fn value_of_text(text: &str, present: &Json) -> Json {
    let word = text.trim().to_lowercase();
    let colour = COLOURS.iter().find(|(name, _)| *name == word && present.get("r").is_some());
    let numbers = serde_json::from_str::<Vec<serde_json::Number>>(&format!("[{}]", word.trim_matches(['(', ')'])));
    match (colour, serde_json::from_str(text), numbers) {
        _ if present.is_string() => text.into(),
        _ if present.is_boolean() && ["true", "1", "false", "0"].contains(&&*word) => {
            (word == "true" || word == "1").into()
        }
        (Some((_, hex)), ..) => json!(hex),
        (_, Ok(json), _) => json,
        (.., Ok(numbers)) => json!(numbers),
        _ => text.into(),
    }
}

pub fn set_property(call: &mut Call) -> Result<Json> {
    let (class, property) =
        (class_name(call, call.args.need("componentType")?)?, call.args.need("propertyName")?.to_owned());
    let asset = call.args.text("assetPath").map(|typed| call.files().existing(typed)).transpose()?;
    let (other, typed) = (call.target_by("reference")?, call.args.raw_text("value").map(str::to_owned));
    if asset.is_none() && other.is_none() && typed.is_none() {
        return Err(Error::invalid("No value is given.").next_step("Give `value`, `assetPath` or a reference."));
    }
    preview(call, "set_property", &|call, target| {
        let file = call.file_of(target)?;
        let Some(id) = component(call, &file, target.id, &class) else { return Ok(Fate::Skip("component_missing")) };
        let Ok(present) = value_of(call, &file, id, &property) else { return Ok(Fate::Skip("property_missing")) };
        let value = match (&asset, &other) {
            (Some(asset), _) => json!({"asset": asset}),
            (_, Some(other)) if other.file != target.file => return Ok(Fate::Skip("reference_in_another_scene")),
            (_, Some(other)) => json!({"object": other.id.to_string()}),
            _ => value_of_text(typed.as_deref().unwrap_or_default(), &present),
        };
        let after = other.as_ref().filter(|_| asset.is_none()).map_or_else(|| shown(&value), |it| file.path_of(it.id));
        Ok(Fate::change(Edit::Set(id, json!({&property: value})), shown(&present), after))
    })
}

pub fn replace_material(call: &mut Call) -> Result<Json> {
    let material = call.files().existing(call.args.need("materialPath")?)?;
    if material.extension() != "mat" {
        return Err(Error::invalid(format!("{material} is no material.")).next_step("Name a .mat file."));
    }
    preview(call, "replace_material", &|call, target| {
        let file = call.file_of(target)?;
        let Some(id) = component(call, &file, target.id, "UnityEngine.Renderer") else {
            return Ok(Fate::Skip("renderer_missing"));
        };
        let before = shown(&value_of(call, &file, id, "m_Materials")?[0]);
        Ok(Fate::change(Edit::Set(id, json!({"m_Materials[0]": {"asset": material}})), before, material.to_string()))
    })
}

pub fn set_layer(call: &mut Call) -> Result<Json> {
    let (layers, layer) = (call.files().layers()?, call.args.need("layer")?.to_owned());
    expect_layer(&layers, &layer)?;
    preview(call, "set_render_layer", &|call, target| {
        let file = call.file_of(target)?;
        let levels = if call.args.flag("recursive") { file.walk(vec![target.id], usize::MAX) } else { Vec::new() };
        let mut objects: Vec<_> = [target.id].into_iter().chain(levels.iter().map(|visit| visit.object)).collect();
        objects.dedup();
        objects.retain(|id| layer_name(&file, *id, &layers) != Some(&layer));
        let before = layer_name(&file, target.id, &layers).unwrap_or_default().to_owned();
        Ok(match objects.is_empty() {
            true => Fate::Skip(super::UNCHANGED),
            false => Fate::Change { edit: Edit::Layer(objects), before, after: layer.clone() },
        })
    })
}

pub fn missing_scripts(call: &mut Call) -> Result<Json> {
    let is_unsure = lacks_package_files(call.files())?;
    preview(call, "fix_missing_scripts", &|call, target| {
        let (file, mut missing) = (call.file_of(target)?, Vec::new());
        for id in file.components(target.id) {
            let Some(kind) = file.kind(id).filter(|kind| kind.class_id == MONO_BEHAVIOUR) else { continue };
            match kind.script.and_then(|script| script.guid) {
                None => missing.push(id),
                Some(guid) if call.files().path_of(guid)?.is_some() => {}
                // Unity's own DLLs have GUIDs that start with zeros, and no file in the project.
                Some(guid) if guid.0 >> 64 == 0 || call.project().class_of(&file, id)?.is_some() => {}
                Some(_) if is_unsure => return Ok(Fate::Skip("script_may_be_in_a_package_that_is_not_downloaded")),
                Some(_) => missing.push(id),
            }
        }
        let count = missing.len().to_string();
        Ok(if missing.is_empty() { Fate::Unconcerned } else { Fate::change(Edit::Remove(missing), count, "0".into()) })
    })
}

pub fn clean_up(call: &mut Call) -> Result<Json> {
    let typed = call.args.text("patternsCsv").unwrap_or(TEMPORARY).to_lowercase();
    let parts: Vec<_> = typed.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()).collect();
    preview(call, "cleanup_temp_objects", &|call, target: &Target| {
        let name = call.name_of(target)?;
        let is_temporary = parts.iter().any(|part| name.to_lowercase().contains(part));
        Ok(if is_temporary { Fate::change(Edit::Delete, name, String::new()) } else { Fate::Unconcerned })
    })
}
