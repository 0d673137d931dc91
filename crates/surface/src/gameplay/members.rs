//! A member's value as text, in the form that its `ToString` has in Unity.

use serde_json::Value as Json;

pub fn text(value: &Json) -> String {
    let parts = |digits: usize| {
        let numbers = value.as_object()?.values().map(|part| Some(format!("{:.digits$}", part.as_f64()?)));
        Some(numbers.collect::<Option<Vec<_>>>()?.join(", "))
    };
    let keys: Vec<_> = value.as_object().into_iter().flatten().take(5).map(|(key, _)| key.as_str()).collect();
    let worded = match (value, &keys[..]) {
        (Json::String(text), _) => Some(text.clone()),
        (Json::Bool(flag), _) => Some(if *flag { "True" } else { "False" }.into()),
        (Json::Number(number), _) if number.is_f64() => number.as_f64().map(|number| number.to_string()),
        (_, ["x", "y"] | ["x", "y", "z"]) => parts(2).map(|parts| format!("({parts})")),
        // More often a rotation than a Vector4.
        (_, ["x", "y", "z", "w"]) => parts(5).map(|parts| format!("({parts})")),
        (_, ["r", "g", "b", "a"]) => parts(3).map(|parts| format!("RGBA({parts})")),
        (_, ["name", "type"]) => Some(format!("{} ({})", text(&value["name"]), text(&value["type"]))),
        _ => None,
    };
    worded.unwrap_or_else(|| value.to_string())
}
