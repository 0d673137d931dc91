//! A call's arguments, held against the tool's schema before any of the project's code runs.

use scenewright_files::{Error, Result};
use serde_json::{Map, Value as Json};

use crate::CustomTool;

impl CustomTool {
    /// Names match in any letter case, null means left out, and any value may come as text, as it does in a URL.
    pub fn arguments(&self, given: &Map<String, Json>) -> Result<Map<String, Json>> {
        let (tool, none) = (&self.name, Map::new());
        let declared = self.schema.get("properties").and_then(Json::as_object).unwrap_or(&none);
        let takes_others = self.schema.get("additionalProperties").is_some_and(|others| *others != false);
        let mut values = Map::new();
        for (typed, value) in given.iter().filter(|(_, value)| !value.is_null()) {
            let found = declared.get_key_value(typed);
            let (name, schema) = match found.or_else(|| declared.iter().find(|it| it.0.eq_ignore_ascii_case(typed))) {
                Some(found) => found,
                None if takes_others => (typed, &Json::Null),
                None => {
                    return Err(Error::invalid(format!("{tool} does not take `{typed:.80}`."))
                        .closest(typed, declared.keys())
                        .next_step("Use the names in the tool's schema."));
                }
            };
            let value = taken(schema, value).ok_or_else(|| refusal(&format!("`{name}` of {tool}"), schema, value))?;
            if values.insert(name.clone(), value).is_some() {
                let message = format!("{tool} was given `{name}` in two spellings.");
                return Err(Error::invalid(message).next_step("Send it once."));
            }
        }
        let required = self.schema.get("required").and_then(Json::as_array).into_iter().flatten();
        match required.filter_map(Json::as_str).find(|name| !values.contains_key(*name)) {
            Some(name) => {
                Err(Error::invalid(format!("{tool} needs `{name}`.")).next_step("Call it again with that argument."))
            }
            None => Ok(values),
        }
    }
}

/// `None` if it cannot have been meant for this schema. What lies deeper is the package's to convert.
fn taken(schema: &Json, value: &Json) -> Option<Json> {
    if let Some(choices) = schema["enum"].as_array() {
        let is_it = |choice: &&Json| *choice == value || words(choice).eq_ignore_ascii_case(&words(value));
        return choices.iter().find(|choice| *choice == value).or_else(|| choices.iter().find(is_it)).cloned();
    }
    let parsed = value.as_str().and_then(|text| serde_json::from_str::<Json>(text).ok());
    let meant = parsed.as_ref().unwrap_or(value);
    match schema["type"].as_str() {
        Some("string") => (!value.is_array() && !value.is_object()).then(|| words(value).into()),
        Some("integer") if meant.is_f64() => {
            meant.as_f64().filter(|it| (*it as i64) as f64 == *it).map(|whole| (whole as i64).into())
        }
        Some("integer" | "number") => meant.is_number().then(|| meant.clone()),
        Some("boolean") => meant.is_boolean().then(|| meant.clone()),
        Some("array") => meant.is_array().then(|| meant.clone()),
        // A vector is also taken as a list.
        Some("object") => (meant.is_object() || meant.is_array()).then(|| meant.clone()),
        _ => Some(value.clone()),
    }
}

fn words(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn refusal(place: &str, schema: &Json, value: &Json) -> Error {
    let wanted = match schema["type"].as_str() {
        _ if schema["enum"].is_array() => "one of a few values",
        Some("integer") => "a whole number",
        Some("number") => "a number",
        Some("boolean") => "true or false",
        Some("array") => "a list",
        Some("object") => "a JSON object",
        _ => "a string",
    };
    Error::invalid(format!("{place} takes {wanted}, not {:.80}.", value.to_string()))
        .accepted(schema["enum"].as_array().into_iter().flatten().map(words))
        .next_step("Send it as the tool's schema says.")
}
