//! A volume parameter's value, between JSON and the file.

use scenewright_classes::Type;
use scenewright_files::{Error, Result};
use scenewright_project::{Link, ObjectFile, ObjectId, Project};
use scenewright_yaml::{Reference, Value};
use serde_json::{Value as Json, json};

const COLOR: [&str; 4] = ["r", "g", "b", "a"];
const VECTOR: [&str; 4] = ["x", "y", "z", "w"];
const COLOR_NAMES: [(&str, &str); 8] = [
    ("white", "ffffff"),
    ("black", "000000"),
    ("red", "ff0000"),
    ("green", "008000"),
    ("blue", "0000ff"),
    ("yellow", "ffff00"),
    ("cyan", "00ffff"),
    ("magenta", "ff00ff"),
];

#[derive(Clone)]
pub struct Parameter<'a> {
    pub name: &'a str,
    /// Its name in C#, or nothing for a value whose form does not tell.
    pub ty: &'a str,
    pub default: &'a str,
    /// A range such as `0..1`, or an enum's members.
    pub limits: Vec<&'a str>,
}

/// Where a parameter stands, for its references.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub project: &'a Project,
    pub file: &'a ObjectFile,
}

/// A number if it is one, else the text.
pub fn scalar_json(value: &Value) -> Json {
    value.integer().map(Json::from).or(value.float().map(Json::from)).unwrap_or_else(|| value.text().into())
}

/// The numbers of a vector or colour that is given as `"1,2"`, as a list, or as a map with these keys.
pub fn parts_of(given: &Json, keys: &[&str]) -> Option<Vec<f64>> {
    let parsed = given.as_str().and_then(|text| serde_json::from_str::<Json>(text).ok());
    let mut parts: Vec<f64> = match parsed.as_ref().unwrap_or(given) {
        Json::String(text) => text.split(',').map(|part| part.trim().parse().ok()).collect::<Option<_>>()?,
        Json::Array(parts) => parts.iter().map(Json::as_f64).collect::<Option<_>>()?,
        Json::Object(map) => keys.iter().take(map.len()).map(|key| map.get(*key)?.as_f64()).collect::<Option<_>>()?,
        _ => return None,
    };
    parts.extend((keys == COLOR && parts.len() == 3).then_some(1.0));
    (parts.len() == keys.len() && parts.iter().all(|part| (*part as f32).is_finite())).then_some(parts)
}

fn html_color(text: &str) -> Option<Vec<f64>> {
    let named = COLOR_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, hex)| *hex);
    let digits: Vec<u32> =
        text.strip_prefix('#').or(named)?.chars().map(|it| it.to_digit(16)).collect::<Option<_>>()?;
    let bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    Some(bytes.into_iter().chain([255]).take(4).map(|byte| f64::from(byte) / 255.0).collect())
}

pub fn flow(keys: &[&str], parts: &[f64]) -> Value {
    Value::flow(keys.iter().zip(parts).map(|(key, part)| (*key, Value::from(*part as f32))))
}

fn plain(value: &Value) -> Json {
    match value {
        Value::Scalar(_) => scalar_json(value),
        Value::List(items) => items.iter().map(plain).collect(),
        Value::Map(map) => map.entries.iter().map(|(key, value)| (key.as_str(), plain(value))).collect(),
    }
}

fn texture_curve(shape: &str) -> Value {
    let key = |at: &str| {
        let (slopes, rest) = (["inSlope", "outSlope"], ["tangentMode", "weightedMode", "inWeight", "outWeight"]);
        let place = [("serializedVersion", "3"), ("time", at), ("value", at)];
        let all = place.into_iter().chain(slopes.map(|key| (key, "1"))).chain(rest.map(|key| (key, "0")));
        Value::map(all.map(|(key, text)| (key, Value::from(text))))
    };
    let keys = if shape == "diagonal" { vec![key("0"), key("1")] } else { Vec::new() };
    Value::map([
        ("<length>k__BackingField", Value::from(keys.len() as i64)),
        ("m_Loop", (shape == "looped").into()),
        ("m_ZeroValue", if keys.is_empty() { "0.5" } else { "0" }.into()),
        ("m_Range", "1".into()),
        (
            "m_Curve",
            Value::map([
                ("serializedVersion", Value::from("2")),
                ("m_Curve", keys.into()),
                ("m_PreInfinity", "2".into()),
                ("m_PostInfinity", "2".into()),
                ("m_RotationOrder", "4".into()),
            ]),
        ),
    ])
}

impl<'a> Parameter<'a> {
    /// One that only the file knows.
    pub fn inferred(name: &'a str, value: &Value) -> Self {
        let keys: Vec<_> = value.entries().iter().map(|(key, _)| key.as_str()).collect();
        let ty = match keys[..] {
            ["r", "g", "b", "a"] => "Color",
            ["x", "y"] => "Vector2",
            ["x", "y", "z"] => "Vector3",
            ["x", "y", "z", "w"] => "Vector4",
            _ => "",
        };
        Self { name, ty, default: "", limits: Vec::new() }
    }

    fn keys(&self) -> Option<&'static [&'static str]> {
        match self.ty {
            "Color" => Some(&COLOR),
            "Vector2" => Some(&VECTOR[..2]),
            "Vector3" => Some(&VECTOR[..3]),
            "Vector4" => Some(&VECTOR),
            _ => None,
        }
    }

    fn members(&self) -> Vec<(&'a str, i64)> {
        let member = |(index, word): (i64, &&'a str)| match word.split_once('=') {
            Some((name, number)) => (name, number.parse().unwrap_or(index)),
            None => (*word, index),
        };
        (0..).zip(&self.limits).filter(|(_, word)| !word.contains("..")).map(member).collect()
    }

    pub fn initial(&self) -> Value {
        match (self.keys(), self.ty) {
            (Some(keys), _) => flow(keys, &parts_of(&self.default.into(), keys).unwrap_or_default()),
            (_, "TextureCurve") => texture_curve(self.default),
            (_, "Texture" | "Texture3D") => Reference::NULL.into(),
            _ => self.default.into(),
        }
    }

    pub fn json(&self, place: Place<'_>, value: &Value) -> Result<Json> {
        let member = self.members().into_iter().find(|(_, number)| value.integer() == Some(*number));
        Ok(match (value.reference(), member) {
            (Some(reference), _) if reference.guid.is_none() => Json::Null,
            (Some(reference), _) => place.project.link_json(place.file, Link::Asset(reference))?,
            (_, Some((name, _))) => name.into(),
            _ if self.ty == "Boolean" => (value.integer() != Some(0)).into(),
            _ => plain(value),
        })
    }

    /// A number outside the range is brought into it, as Unity does, with a warning.
    pub fn value(&self, place: Place<'_>, old: &Value, given: &Json, warnings: &mut Vec<String>) -> Result<Value> {
        let wrong = |form: &str| {
            Error::invalid(format!("{} takes {form}, not {:.80}.", self.name, given.to_string()))
                .next_step("`unity_graphics profile_info` shows each value in the form that it takes.")
        };
        let word = given.as_str().map_or_else(|| given.to_string(), |text| text.trim().to_owned());
        let flag = word.to_ascii_lowercase().parse::<bool>().ok();
        let number = word.parse::<f64>().ok().filter(|number| (*number as f32).is_finite());
        let members = self.members();
        if let Some(keys) = self.keys() {
            let parts = parts_of(given, keys).or_else(|| html_color(&word).filter(|_| keys == COLOR));
            return Ok(flow(keys, &parts.ok_or_else(|| wrong(&format!("the numbers {}", keys.join(","))))?));
        }
        if !members.is_empty() {
            let is_it = |(name, value): &&(&str, i64)| name.eq_ignore_ascii_case(&word) || value.to_string() == word;
            let unknown = || wrong(&format!("a {}", self.ty)).accepted(members.iter().map(|(name, _)| *name));
            return members.iter().find(is_it).map(|(_, value)| Value::from(*value)).ok_or_else(unknown);
        }
        match self.ty {
            _ if old.reference().is_some() => self.reference(place, given, warnings),
            _ if old.text().is_none() => Err(Error::needs_editor(format!("{} cannot be set on files.", self.name))),
            "Boolean" => {
                let digit = ["0", "1"].contains(&word.as_str()).then(|| word == "1");
                flag.or(digit).map(Value::from).ok_or_else(|| wrong("true or false"))
            }
            "Int32" => {
                let whole = number.filter(|number| number.fract() == 0.0).ok_or_else(|| wrong("a whole number"))?;
                Ok((self.clamped(whole, warnings) as i64).into())
            }
            _ => match (flag, number) {
                (Some(flag), _) if self.ty.is_empty() => Ok(flag.into()),
                (_, Some(number)) => Ok((self.clamped(number, warnings) as f32).into()),
                _ => Err(wrong("a number")),
            },
        }
    }

    fn reference(&self, place: Place<'_>, given: &Json, warnings: &mut Vec<String>) -> Result<Value> {
        let link = given.as_str().map_or_else(|| given.clone(), |path| json!({"asset": path}));
        if !link.is_null() && link.get("asset").is_none() {
            return Err(Error::invalid(format!("{} takes an asset's path, or null.", self.name)));
        }
        let class = if self.ty.is_empty() { "Object" } else { self.ty };
        let ty = Type::Reference(format!("UnityEngine.{class}"));
        let main = ObjectId::local(scenewright_files::main_id(place.file.yaml()).unwrap_or_default());
        let (value, more) =
            place.project.typed_value(place.file, main, self.name, Reference::NULL.into(), &ty, &link)?;
        warnings.extend(more);
        Ok(match Link::of(&value) {
            Some(Link::Asset(reference)) => reference.into(),
            _ => Reference::NULL.into(),
        })
    }

    fn clamped(&self, number: f64, warnings: &mut Vec<String>) -> f64 {
        let Some((least, most)) = self.limits.first().and_then(|range| range.split_once("..")) else { return number };
        let clamped = number.clamp(least.parse().unwrap_or(f64::MIN), most.parse().unwrap_or(f64::MAX));
        if clamped != number {
            warnings.push(format!("{number} is outside the range of {}, so it is {clamped}.", self.name));
        }
        clamped
    }
}
