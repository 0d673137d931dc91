//! Components and their properties, with values as the text that UnitySkills' clients send and expect.

use scenewright_project::ObjectId;
use scenewright_skills::{Call, Error, Result, Target};
use serde_json::{Value as Json, json};

use crate::search::class_name;

const COLOURS: [(&str, [f64; 4]); 11] = [
    ("red", [1.0, 0.0, 0.0, 1.0]),
    ("green", [0.0, 1.0, 0.0, 1.0]),
    ("blue", [0.0, 0.0, 1.0, 1.0]),
    ("white", [1.0, 1.0, 1.0, 1.0]),
    ("black", [0.0, 0.0, 0.0, 1.0]),
    ("yellow", [1.0, 235.0 / 255.0, 4.0 / 255.0, 1.0]),
    ("cyan", [0.0, 1.0, 1.0, 1.0]),
    ("magenta", [1.0, 0.0, 1.0, 1.0]),
    ("gray", [0.5, 0.5, 0.5, 1.0]),
    ("grey", [0.5, 0.5, 0.5, 1.0]),
    ("clear", [0.0; 4]),
];

pub struct Component {
    pub target: Target,
    pub id: ObjectId,
}

impl Component {
    /// Those of this class or of one that derives from it. There is at least one.
    pub fn all(call: &Call, target: &Target, typed: &str) -> Result<Vec<Self>> {
        let (project, file) = (call.project(), call.file_of(target)?);
        let class = class_name(call, typed).unwrap_or_default();
        let is_one = |id: &ObjectId| project.class_of(&file, *id).ok().flatten().is_some_and(|own| own.is_a(&class));
        let mut ids: Vec<_> = file.components(target.id).into_iter().filter(is_one).collect();
        if ids.is_empty() {
            ids.push(project.find_component(&file, target.id, typed)?);
        }
        Ok(ids.into_iter().map(|id| Self { target: target.clone(), id }).collect())
    }

    pub fn first(call: &Call, target: &Target, typed: &str) -> Result<Self> {
        Ok(Self::all(call, target, typed)?.swap_remove(0))
    }

    pub fn with(&self, more: Json) -> Json {
        scenewright_skills::extended(self.target.with(json!({"component": self.id.to_string()})), more)
    }

    pub fn name(&self, call: &Call) -> Result<String> {
        call.project().class_name(&*call.file_of(&self.target)?, self.id)
    }

    /// Null for a script whose source is absent.
    pub fn full_name(&self, call: &Call) -> Result<Json> {
        Ok(call.project().class_of(&*call.file_of(&self.target)?, self.id)?.map(|class| class.full_name.clone()).into())
    }

    pub fn values(&self, call: &mut Call) -> Result<Json> {
        call.values(&self.target, &self.id.to_string())
    }

    /// Its serialized path, and its value.
    pub fn get(&self, call: &Call, property: &str) -> Result<(String, Json)> {
        let (project, file) = (call.project(), call.file_of(&self.target)?);
        project.values(&file, self.id)?.json(&file, property, &project.label(&file, self.id)?)
    }

    pub fn set(&self, call: &mut Call, property: &str, value: Json) -> Result<()> {
        call.op("unity_object", "set", self.with(json!({"values": {property: value}}))).map(drop)
    }

    /// The present value shows what the text means.
    pub fn value_of_text(&self, call: &Call, property: &str, text: &str) -> Result<Json> {
        // One past the end of a list has no value yet.
        let (path, present) = self.get(call, property).unwrap_or_default();
        let (project, file) = (call.project(), call.file_of(&self.target)?);
        let stored = project.values(&file, self.id)?.at(&path).and_then(|value| Some(value.text()?.to_owned()));
        let is_text = present.is_string() && present.as_str() == stored.as_deref();
        Ok(if is_text { text.into() } else { parsed(text.trim(), &present) })
    }
}

fn parsed(text: &str, present: &Json) -> Json {
    let word = text.to_lowercase();
    let numbers = text.trim_matches(['(', ')']).split([',', ';', ' ']).filter(|part| !part.is_empty());
    let numbers: Option<Vec<f64>> = numbers.map(|part| part.parse().ok()).collect();
    match (serde_json::from_str::<Json>(text), COLOURS.iter().find(|(name, _)| *name == word), numbers) {
        _ if present.is_boolean() && ["true", "1", "yes", "on"].contains(&&*word) => true.into(),
        _ if present.is_boolean() && ["false", "0", "no", "off"].contains(&&*word) => false.into(),
        _ if word == "null" => Json::Null,
        (Ok(json), ..) => json,
        (_, Some((_, colour)), _) if present.get("r").is_some() => json!(colour),
        (.., Some(numbers)) if numbers.len() > 1 => json!(numbers),
        (.., Some(numbers)) if numbers.len() == 1 => numbers[0].into(),
        _ if present.is_array() => json!([text]),
        _ => text.into(),
    }
}

/// The value that the call's `assetPath`, reference or `value` gives a property.
pub fn given_value(call: &Call, component: &Component, property: &str) -> Result<Json> {
    let kind = call.args.get("objectType");
    if let Some(asset) = call.args.text("assetPath").or(call.args.text("assetReferencePath")) {
        let is_component =
            kind.as_str().is_some_and(|kind| kind != "GameObject") && asset.to_lowercase().ends_with(".prefab");
        return Ok(if is_component { json!({"asset": asset, "component": kind}) } else { json!({"asset": asset}) });
    }
    if let Some(other) = call.target_by("reference")? {
        if other.file != component.target.file {
            return Err(Error::invalid("Unity cannot save a reference to an object of another scene.")
                .next_step("Move one of them."));
        }
        let object = other.id.to_string();
        return Ok(if kind.is_null() || kind == "GameObject" {
            json!({"object": object})
        } else {
            json!({"object": object, "component": kind})
        });
    }
    let absent = || {
        Error::invalid("No value is given.")
            .next_step("Give `value`, an asset or a reference. The text null clears a reference.")
    };
    component.value_of_text(call, property, call.args.raw_text("value").ok_or_else(absent)?)
}

/// As C# would show it.
pub fn shown(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
        Json::Object(parts) if parts.values().all(Json::is_number) => {
            format!("({})", parts.values().map(shown).collect::<Vec<_>>().join(", "))
        }
        Json::Object(link) => link.get("asset").or(link.get("object")).map_or_else(|| value.to_string(), shown),
        Json::Number(number) => {
            number.as_f64().filter(|_| number.is_f64()).map_or_else(|| number.to_string(), |real| real.to_string())
        }
        _ => value.to_string(),
    }
}

/// By its look, as files do not name a value's type.
pub fn kind_of(value: &Json) -> &'static str {
    let has = |key| value.get(key).is_some();
    match value {
        Json::Bool(_) => "Boolean",
        Json::Number(_) => "Number",
        Json::String(_) => "String",
        Json::Array(_) => "Array",
        _ if value.is_null() || has("asset") || has("object") || has("guid") => "ObjectReference",
        _ if has("r") => "Color",
        _ if has("width") && has("x") => "Rect",
        _ if has("w") => "Vector4",
        _ if has("z") => "Vector3",
        _ if has("y") => "Vector2",
        _ => "Generic",
    }
}

/// `m_LocalScale` as C# spells it.
pub fn plain_name(key: &str) -> String {
    let Some(mut letters) = key.strip_prefix("m_").map(str::chars) else { return key.to_owned() };
    letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect()
}
