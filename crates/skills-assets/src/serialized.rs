//! An asset's serialized values, to and from the text that UnitySkills' clients send and expect.

use scenewright_classes::{Type, short_name};
use scenewright_skills::{Error, Result, items};
use serde_json::{Value as Json, json};

const COLORS: [(&str, &str); 11] = [
    ("black", "#000000FF"),
    ("blue", "#0000FFFF"),
    ("clear", "#00000000"),
    ("cyan", "#00FFFFFF"),
    ("gray", "#808080FF"),
    ("green", "#00FF00FF"),
    ("grey", "#808080FF"),
    ("magenta", "#FF00FFFF"),
    ("red", "#FF0000FF"),
    ("white", "#FFFFFFFF"),
    ("yellow", "#FFEB04FF"),
];

/// The type of a struct's field, or of a list's items.
pub fn inner<'a>(ty: &'a Type, key: &str) -> &'a Type {
    match ty {
        Type::Struct(own) => own.fields.iter().find(|it| it.name == key).map_or(&Type::Unknown, |it| &it.ty),
        Type::List(item) => item,
        _ => &Type::Unknown,
    }
}

/// `path` is spelled as the file does: `waves[0].count` or `waves.Array.data[0].count`.
pub fn type_at<'a>(root: &'a Type, path: &str) -> &'a Type {
    path.replace(".Array.data[", "[").split(['.', '[']).fold(root, inner)
}

/// What `unity_asset set` takes for the text.
pub fn parsed(text: &str, ty: &Type) -> Json {
    let (trimmed, word) = (text.trim(), text.trim().to_lowercase());
    let numbers = trimmed.trim_matches(['(', ')']).split([',', ';', ' ']).filter(|part| !part.is_empty());
    let numbers = numbers.map(|part| part.parse().ok()).collect::<Option<Vec<f64>>>().filter(|all| all.len() > 1);
    let color = COLORS.iter().find(|(name, _)| *name == word && type_name(ty).starts_with("Color"));
    match (ty, serde_json::from_str(trimmed)) {
        (Type::Text, _) => text.into(),
        (Type::Bool, _) if ["true", "1", "yes", "on"].contains(&&*word) => true.into(),
        (Type::Bool, _) if ["false", "0", "no", "off"].contains(&&*word) => false.into(),
        (Type::Reference(_), _) if word.is_empty() => Json::Null,
        (Type::Reference(_), Err(_)) => json!({"asset": trimmed}),
        (_, Ok(json)) => json,
        (Type::Enum(own), _) if own.is_flags => trimmed.split([',', '|']).map(str::trim).collect(),
        _ => numbers.map_or_else(|| color.map_or(trimmed, |(_, hex)| *hex).into(), Json::from),
    }
}

/// A list of this length. As in Unity, new items are copies of the last.
pub fn resized(list: &Json, ty: &Type, length: &str) -> Result<Json> {
    const MAX_LENGTH: usize = 100_000;
    let length = length.trim().parse().ok().filter(|length| *length <= MAX_LENGTH && list.is_array());
    let length = length.ok_or_else(|| Error::invalid(format!("A list's size is a number from 0 to {MAX_LENGTH}.")))?;
    let blank = match inner(ty, "") {
        Type::Bool => json!(false),
        Type::Text => json!(""),
        Type::Integer(_) | Type::Float | Type::Double => json!(0),
        Type::Enum(own) => json!(own.members.first().map_or(0, |(_, number)| *number)),
        Type::Struct(_) => json!({}),
        _ => Json::Null,
    };
    let mut all = items(list).to_vec();
    all.resize(length, all.last().cloned().unwrap_or(blank));
    Ok(all.into())
}

/// With each enum as its number, as Unity's JSON has it.
pub fn numbered(value: &Json, ty: &Type) -> Json {
    match (value, ty) {
        (Json::String(_) | Json::Array(_), Type::Enum(own)) => {
            let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let number = |name: &Json| own.members.iter().find(|(own, _)| name == own).map(|(_, number)| *number);
            names.iter().try_fold(0, |all, name| Some(all | number(name)?)).map_or_else(|| value.clone(), Json::from)
        }
        (Json::Array(all), _) => all.iter().map(|item| numbered(item, inner(ty, ""))).collect(),
        (Json::Object(all), _) => all.iter().map(|(key, part)| (key, numbered(part, inner(ty, key)))).collect(),
        _ => value.clone(),
    }
}

/// As C# would show it.
pub fn shown(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Bool(true) => "True".to_owned(),
        Json::Bool(false) => "False".to_owned(),
        Json::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Json::Object(parts) if parts.values().all(Json::is_number) => {
            format!("({})", parts.values().map(shown).collect::<Vec<_>>().join(", "))
        }
        _ => value.get("asset").map_or_else(|| value.to_string(), shown),
    }
}

/// .NET's. Empty if it is not known.
pub fn type_name(ty: &Type) -> String {
    match ty {
        Type::Bool => "Boolean".to_owned(),
        Type::Integer(it) if it.bytes == 1 => if it.signed { "SByte" } else { "Byte" }.to_owned(),
        Type::Integer(it) => format!("{}Int{}", if it.signed { "" } else { "U" }, it.bytes * 8),
        Type::Float => "Single".to_owned(),
        Type::Double => "Double".to_owned(),
        Type::Text => "String".to_owned(),
        Type::Enum(own) => short_name(&own.name).to_owned(),
        Type::Struct(own) => short_name(&own.name).to_owned(),
        Type::Reference(name) | Type::Managed(name) => short_name(name).to_owned(),
        Type::List(item) => format!("{}[]", type_name(item)),
        Type::Unknown => String::new(),
    }
}

/// `SerializedPropertyType`
pub fn property_type(ty: &Type) -> Option<&'static str> {
    const OWN: &str = "AnimationCurve Bounds BoundsInt Color Gradient LayerMask Quaternion Rect RectInt Vector2 \
        Vector2Int Vector3 Vector3Int Vector4";
    Some(match ty {
        Type::Bool => "Boolean",
        Type::Integer(_) => "Integer",
        Type::Float | Type::Double => "Float",
        Type::Text => "String",
        Type::Enum(_) => "Enum",
        Type::Reference(_) => "ObjectReference",
        Type::Managed(_) => "ManagedReference",
        Type::List(_) => "Generic",
        Type::Struct(own) => {
            OWN.split(' ').find(|it| own.name.strip_prefix("UnityEngine.") == Some(*it)).unwrap_or("Generic")
        }
        Type::Unknown => return None,
    })
}

/// `m_maxSpeed` is Max Speed.
pub fn display_name(key: &str) -> String {
    let (mut name, mut last) = (String::new(), ' ');
    for letter in key.strip_prefix("m_").unwrap_or(key).trim_start_matches('_').chars() {
        if letter.is_uppercase() && last.is_lowercase() {
            name.push(' ');
        }
        name.push(if name.is_empty() { letter.to_ascii_uppercase() } else { letter });
        last = letter;
    }
    name
}
