//! A tool's arguments: how they are declared, their schema, and their values as models really send them.

use scenewright_files::{Error, Result};
use serde_json::{Map, Value as Json, json};

pub struct Argument {
    name: &'static str,
    kind: Kind,
    description: &'static str,
    is_required: bool,
    /// As JSON.
    default: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// One of these words, in any letter case.
    Choice(&'static [&'static str]),
    Integer,
    Flag,
    Texts,
    /// Three numbers.
    Vector,
    Map,
    /// A map that the schema asks for as JSON in a string.
    JsonText,
    /// A list of `{name, text}`.
    Sources,
    /// Null too.
    Any,
}

/// Each has its declared name and kind, and the defaults are filled in.
#[derive(Clone)]
pub struct Arguments(Map<String, Json>);

impl Argument {
    pub const fn optional(name: &'static str, kind: Kind, description: &'static str) -> Self {
        Self { name, kind, description, is_required: false, default: None }
    }

    pub const fn required(name: &'static str, kind: Kind, description: &'static str) -> Self {
        Self { is_required: true, ..Self::optional(name, kind, description) }
    }

    /// `default` is JSON.
    pub const fn preset(name: &'static str, kind: Kind, default: &'static str, description: &'static str) -> Self {
        Self { default: Some(default), ..Self::optional(name, kind, description) }
    }

    fn default(&self) -> Option<Json> {
        serde_json::from_str(self.default?).ok()
    }

    fn schema(&self) -> Json {
        let of = |kind: &str| json!({"type": kind});
        let mut schema = match self.kind {
            Kind::Text | Kind::JsonText => of("string"),
            Kind::Choice(words) => json!({"type": "string", "enum": words}),
            Kind::Integer => of("integer"),
            Kind::Flag => of("boolean"),
            Kind::Texts => json!({"type": "array", "items": of("string")}),
            Kind::Vector => json!({"type": "array", "items": of("number")}),
            Kind::Map => of("object"),
            Kind::Sources => {
                let properties = json!({"name": of("string"), "text": of("string")});
                json!({"type": "array", "items": {"type": "object", "properties": properties, "required": ["name", "text"]}})
            }
            // Some clients refuse a schema with no type, a list of types, or an array with no `items`.
            Kind::Any => {
                let item = json!({"anyOf": [of("number"), of("string"), of("boolean"), of("object")]});
                let list = json!({"type": "array", "items": item});
                json!({"anyOf": [of("string"), of("number"), of("boolean"), of("object"), list, of("null")]})
            }
        };
        schema["description"] = self.description.into();
        if let Some(default) = self.default() {
            schema["default"] = default;
        }
        schema
    }
}

pub fn schema(declared: &[Argument]) -> Map<String, Json> {
    let properties: Json = declared.iter().map(|argument| (argument.name, argument.schema())).collect();
    let required: Json = declared.iter().filter(|argument| argument.is_required).map(|it| it.name).collect();
    Map::from_iter([("type".into(), "object".into()), ("properties".into(), properties), ("required".into(), required)])
}

impl Kind {
    /// `None` if the value cannot have been meant as this kind.
    pub fn take(self, value: &Json) -> Option<Json> {
        let parsed = || serde_json::from_str::<Json>(value.as_str()?).ok();
        match (self, value) {
            (Self::Any, _) | (Self::Text, Json::String(_)) | (Self::Map | Self::JsonText, Json::Object(_)) => {
                Some(value.clone())
            }
            (Self::Text, Json::Number(number)) => Some(number.to_string().into()),
            (Self::Choice(words), Json::String(text)) => {
                words.iter().find(|word| word.eq_ignore_ascii_case(text.trim())).map(|word| (*word).into())
            }
            (Self::Integer, _) => number(value).filter(|it| it.fract() == 0.0).map(|it| (it as i64).into()),
            (Self::Flag, _) => flag(value).map(Json::from),
            (Self::Texts, Json::Array(items)) => items.iter().map(|item| Self::Text.take(item)).collect(),
            (Self::Texts, Json::String(_)) => self.take(&parsed().filter(Json::is_array).unwrap_or(json!([value]))),
            (Self::Vector, _) => numbers(value).filter(|parts| parts.len() == 3).map(Json::from),
            (Self::Map | Self::JsonText, _) => parsed().filter(Json::is_object),
            (Self::Sources, _) => parsed().or_else(|| Some(value.clone())).filter(Json::is_array),
            _ => None,
        }
    }

    pub fn refusal(self, place: &str, value: &Json) -> Error {
        let wanted = match self {
            Self::Text | Self::Any => "a string",
            Self::Choice(_) => "one of a few words",
            Self::Integer => "a whole number",
            Self::Flag => "true or false",
            Self::Texts => "a list of strings",
            Self::Vector => "three numbers",
            Self::Map | Self::JsonText => "a JSON object",
            Self::Sources => "a list of {name, text}",
        };
        let words = if let Self::Choice(words) = self { words } else { &[] };
        Error::invalid(format!("{place} takes {wanted}, not {:.80}.", value.to_string()))
            .accepted(words.iter().copied())
            .next_step("Send it as the tool's schema says.")
    }
}

pub fn number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

pub fn flag(value: &Json) -> Option<bool> {
    match value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase()).as_str() {
        "true" | "1" | "1.0" | "yes" | "on" => Some(true),
        "false" | "0" | "0.0" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// From a list, or from text such as `1, 2, 3`.
pub fn numbers(value: &Json) -> Option<Vec<f64>> {
    match value {
        Json::Array(items) => items.iter().map(number).collect(),
        Json::String(text) => text.trim().trim_matches(['[', ']']).split(',').map(|it| number(&it.into())).collect(),
        _ => None,
    }
}

impl Arguments {
    /// Names match in any letter case. Null, and "" for what is optional, mean that it was left out.
    pub fn check(tool: &str, declared: &[Argument], given: &Map<String, Json>) -> Result<Self> {
        let mut values = Map::new();
        for (name, value) in given {
            let argument = declared.iter().find(|argument| argument.name.eq_ignore_ascii_case(name));
            let is_any = argument.is_some_and(|argument| argument.kind == Kind::Any);
            let is_blank = value.is_null() || (value == "" && argument.is_none_or(|argument| !argument.is_required));
            if is_blank && !is_any {
                continue;
            }
            let argument = argument.ok_or_else(|| {
                Error::invalid(format!("{tool} does not take `{name:.80}`."))
                    .closest(name, declared.iter().map(|argument| argument.name))
                    .next_step("Use the names in the tool's schema.")
            })?;
            let refusal = || argument.kind.refusal(&format!("`{}` of {tool}", argument.name), value);
            if values.insert(argument.name.into(), argument.kind.take(value).ok_or_else(refusal)?).is_some() {
                let message = format!("{tool} was given `{}` in two spellings.", argument.name);
                return Err(Error::invalid(message).next_step("Send it once."));
            }
        }
        for argument in declared {
            if argument.is_required && !values.contains_key(argument.name) {
                let error = Error::invalid(format!("{tool} needs `{}`.", argument.name));
                return Err(error.next_step("Call it again with that argument."));
            }
            if let Some(default) = argument.default() {
                values.entry(argument.name).or_insert(default);
            }
        }
        Ok(Self(values))
    }

    pub fn unchecked<const N: usize>(values: [(&str, Json); N]) -> Self {
        Self(values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    pub fn sorted(&self) -> Json {
        let mut json = Json::from(self.0.clone());
        json.sort_all_objects();
        json
    }

    /// Null if it was left out.
    pub fn json(&self, name: &str) -> &Json {
        self.0.get(name).unwrap_or(&Json::Null)
    }

    pub fn given(&self, name: &str) -> Option<&str> {
        self.json(name).as_str()
    }

    /// Empty if it was left out.
    pub fn text(&self, name: &str) -> &str {
        self.given(name).unwrap_or_default()
    }

    pub fn texts(&self, name: &str) -> Vec<&str> {
        self.json(name).as_array().into_iter().flatten().filter_map(Json::as_str).collect()
    }

    pub fn flag(&self, name: &str) -> bool {
        *self.json(name) == true
    }

    /// `None` if it is negative.
    pub fn index(&self, name: &str) -> Option<usize> {
        self.json(name).as_u64().map(|index| index.try_into().unwrap_or(usize::MAX))
    }

    pub fn count(&self, name: &str) -> usize {
        self.index(name).unwrap_or_default()
    }

    pub fn vector(&self, name: &str) -> Option<[f64; 3]> {
        numbers(self.json(name))?.try_into().ok()
    }
}
