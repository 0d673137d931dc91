//! Whether an answer holds what a step expects.

use serde_json::Value as Json;

/// A `float` reaches us with about seven digits.
const TOLERANCE: f64 = 1e-6;

/// The first difference, in words. A map may have further keys, and a list must be as long.
pub fn mismatch(expected: &Json, found: &Json) -> Option<String> {
    difference(String::new(), expected, found)
}

fn difference(place: String, expected: &Json, found: &Json) -> Option<String> {
    let is_same = match (expected, found) {
        (Json::Object(keys), Json::Object(_)) => {
            let dot = if place.is_empty() { "" } else { "." };
            return keys.iter().find_map(|(key, value)| difference(format!("{place}{dot}{key}"), value, &found[key]));
        }
        (Json::Array(items), Json::Array(all)) if items.len() == all.len() => {
            let mut pairs = items.iter().zip(all).enumerate();
            return pairs.find_map(|(index, (item, found))| difference(format!("{place}[{index}]"), item, found));
        }
        _ => match expected.as_f64().zip(found.as_f64()) {
            Some((a, b)) if a.fract() == 0.0 && b.fract() == 0.0 => a == b,
            Some((a, b)) => (a - b).abs() <= TOLERANCE * a.abs().max(1.0),
            None => expected == found,
        },
    };
    (!is_same).then(|| format!("`{place}` is {:.200}, not {:.200}.", found.to_string(), expected.to_string()))
}
