//! The exposed properties of a `.shadergraph` file, which from Unity 2020.2 is a run of JSON objects.

use serde_json::{Deserializer, Value as Json};

use super::property::{Kind, Property};

pub fn properties(text: &str) -> Vec<Property> {
    Deserializer::from_str(text).into_iter::<Json>().map_while(Result::ok).filter_map(|node| property(&node)).collect()
}

fn property(node: &Json) -> Option<Property> {
    let type_name = node["m_Type"].as_str()?.rsplit('.').next()?.strip_suffix("ShaderProperty")?;
    let (kind, parts): (_, &[&str]) = match type_name {
        "Vector1" | "Boolean" => (Kind::Float, &[]),
        "Color" => (Kind::Color, &["r", "g", "b", "a"]),
        "Vector2" | "Vector3" | "Vector4" => (Kind::Vector, &["x", "y", "z", "w"]),
        "Cubemap" => (Kind::CUBEMAP, &[]),
        "Texture2D" | "Texture2DArray" | "Texture3D" => (Kind::ANY_TEXTURE, &[]),
        _ => return None,
    };
    let names = ["m_OverrideReferenceName", "m_DefaultReferenceName"].map(|key| node[key].as_str().unwrap_or_default());
    let name = names.into_iter().find(|name| !name.is_empty()).filter(|_| node["m_GeneratePropertyBlock"] == true)?;
    let number = |json: &Json| json.as_f64().unwrap_or_else(|| u8::from(*json == true).into()) as f32;
    let numbers = match parts {
        [] => vec![number(&node["m_Value"])],
        _ => parts.iter().map(|part| number(&node["m_Value"][part])).collect(),
    };
    let marks = [
        (node["isMainColor"] == true, "MainColor"),
        (node["isMainTexture"] == true, "MainTexture"),
        (node["m_ColorMode"] == 1, "HDR"),
    ];
    let attributes = marks.into_iter().filter(|row| row.0).map(|(_, mark)| (mark.to_owned(), Vec::new())).collect();
    let label = node["m_Name"].as_str().map(str::to_owned);
    Some(Property { name: name.to_owned(), kind, label, range: None, default: kind.value_of(&numbers), attributes })
}
