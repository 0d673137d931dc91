//! An operation's manual and arguments, in the subset of JSON Schema that every MCP client accepts:
//! no `$ref`, no `anyOf`, no bare `true`, one `type`, and `items` on every array.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value as Json, json};

use crate::entry::{Entry, Form, LIVE, Runner};

const KEPT_KEYWORDS: [&str; 8] =
    ["description", "enum", "default", "required", "minimum", "maximum", "minItems", "maxItems"];

pub(crate) struct Signature {
    pub manual: String,
    pub schema: Json,
}

pub(crate) struct Argument<'a> {
    pub name: &'a str,
    pub required: bool,
    pub schema: &'a Json,
}

impl Signature {
    /// All that a caller may pass: the arguments of both forms, and `live`.
    pub fn of(entry: &Entry) -> Self {
        let mut signature = Self::of_form(&entry.main);
        if entry.main.defaults_to_open_scene() {
            let description = format!(
                "{} With the editor open it may be left out, for the open scene.",
                signature.description("file")
            );
            signature.schema["properties"]["file"]["description"] = description.into();
        }
        let Some(live) = entry.live.as_ref().map(Self::of_form) else { return signature };
        let on_files_only =
            signature.arguments().filter(|argument| live.schema["properties"].get(argument.name).is_none());
        let on_files_only: Vec<_> = on_files_only.map(|argument| format!("`{}`", argument.name)).collect();
        signature.manual += &format!("\n\nWith `{LIVE}`: {}", live.manual);
        if !on_files_only.is_empty() {
            signature.manual += &format!(" It does not take {}.", on_files_only.join(", "));
        }
        let properties = &mut signature.schema["properties"];
        let description = match entry.is_editor_first() {
            true => "By default it goes to a linked editor, and else to the files. False keeps it on files.",
            false => "Send it to the open editor, and not to the files.",
        };
        properties[LIVE] = json!({"type": "boolean", "description": description});
        for argument in live.arguments() {
            if properties.get(argument.name).is_none() {
                properties[argument.name] = argument.schema.clone();
                properties[argument.name]["description"] =
                    format!("Only with `{LIVE}`. {}", argument.description()).into();
            }
        }
        signature
    }

    fn description(&self, argument: &str) -> &str {
        self.schema["properties"][argument]["description"].as_str().unwrap_or_default()
    }

    pub fn of_form(form: &Form) -> Self {
        let mut generator =
            SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
        let declared = match form.runner {
            Runner::Files(entry) => (entry.schema)(&mut generator),
            Runner::Editor(handler) => handler.schema(&mut generator),
            Runner::Game(row) => row.schema(&mut generator),
        };
        let mut schema = flatten(declared.as_value());
        let manual = schema.shift_remove("description").as_ref().and_then(Json::as_str).unwrap_or_default().to_owned();
        schema.entry("properties").or_insert_with(|| json!({}));
        Self { manual, schema: Json::Object(schema) }
    }

    pub fn arguments(&self) -> impl Iterator<Item = Argument<'_>> {
        self.schema["properties"].as_object().into_iter().flatten().map(|(name, schema)| Argument {
            name,
            required: list(&self.schema["required"]).iter().any(|required| required == name),
            schema,
        })
    }
}

impl Argument<'_> {
    pub fn description(&self) -> &str {
        self.schema["description"].as_str().unwrap_or_default()
    }
}

fn list(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// What cannot be said in the subset is left open; the description and the operation's own check cover it.
fn flatten(schema: &Json) -> Map<String, Json> {
    let alternatives = list(&schema["anyOf"]).iter().chain(list(&schema["oneOf"]));
    let mut flat = merge(alternatives.filter(|alternative| alternative["type"] != "null").map(flatten).collect());

    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    if let [only] = types.iter().filter(|name| name.is_string() && *name != "null").collect::<Vec<_>>()[..] {
        flat.insert("type".into(), only.clone());
    }
    for keyword in KEPT_KEYWORDS.into_iter().filter(|keyword| !schema[keyword].is_null()) {
        flat.insert(keyword.into(), schema[keyword].clone());
    }
    if let Some(only) = schema.get("const") {
        flat.insert("enum".into(), json!([only]));
    }
    if let Some(Json::Array(names)) = flat.get_mut("enum") {
        names.retain(|name| !name.is_null());
    }
    if let Some(properties) = schema["properties"].as_object() {
        let properties = properties.iter().map(|(name, property)| (name.clone(), Json::Object(flatten(property))));
        flat.insert("properties".into(), Json::Object(properties.collect()));
    }
    if schema["additionalProperties"].is_object() {
        flat.insert("additionalProperties".into(), flatten(&schema["additionalProperties"]).into());
    }
    if flat.get("type").is_some_and(|name| name == "array") && !flat.contains_key("items") {
        let items = list(&schema["prefixItems"]).iter().chain(schema.get("items"));
        flat.insert("items".into(), merge(items.map(flatten).collect()).into());
    }
    flat
}

/// One schema that allows all that the alternatives do.
fn merge(mut alternatives: Vec<Map<String, Json>>) -> Map<String, Json> {
    if alternatives.len() < 2 {
        return alternatives.pop().unwrap_or_default();
    }
    let mut merged = Map::new();
    let shared_type =
        alternatives[0].get("type").filter(|name| alternatives.iter().all(|a| a.get("type") == Some(name)));
    merged.extend(shared_type.map(|name| ("type".into(), name.clone())));
    let names: Option<Vec<_>> = alternatives.iter().map(|alternative| alternative.get("enum").map(list)).collect();
    merged.extend(names.map(|names| ("enum".into(), names.concat().into())));
    merged
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;

    use super::*;

    fn flat<T: JsonSchema>() -> Json {
        let mut generator =
            SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
        flatten(T::json_schema(&mut generator).as_value()).into()
    }

    #[derive(JsonSchema)]
    #[expect(dead_code)]
    enum Kind {
        /// Documented variants become `oneOf`.
        Game,
        Test,
    }

    #[derive(JsonSchema)]
    #[serde(untagged)]
    #[expect(dead_code)]
    enum NameOrIndex {
        Name(String),
        Index(u8),
    }

    #[test]
    fn what_breaks_clients_is_rewritten() {
        assert_eq!(flat::<Option<String>>(), json!({"type": "string"}));
        assert_eq!(flat::<Json>(), json!({}));
        assert_eq!(flat::<Vec<Json>>(), json!({"type": "array", "items": {}}));
        assert_eq!(flat::<(f32, f32)>()["items"], json!({"type": "number"}));
        assert_eq!(flat::<Option<Kind>>(), json!({"type": "string", "enum": ["Test", "Game"]}));
        assert_eq!(flat::<NameOrIndex>(), json!({}));
    }
}
