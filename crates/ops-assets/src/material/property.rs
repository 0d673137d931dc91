//! A shader's property, and the value that a material saves for it.

use std::fmt::Display;

use scenewright_files::{Code, Error, Result};
use scenewright_yaml::{Reference, Value};

/// For a shader and for a material. The largest avatar shaders have a few thousand.
pub const MAX_PROPERTIES: usize = 10_000;

pub fn check_count(count: usize, owner: impl Display) -> Result<()> {
    if count <= MAX_PROPERTIES {
        return Ok(());
    }
    Err(Error::new(Code::Limit, format!("{owner} has {count} shader properties, and the limit is {MAX_PROPERTIES}."))
        .next_step("Edit this material in the Unity editor."))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// With the full name of the class that it takes.
    Texture(&'static str),
    Integer,
    Float,
    Color,
    Vector,
}

impl Kind {
    pub const ANY_TEXTURE: Self = Self::Texture("UnityEngine.Texture");
    pub const CUBEMAP: Self = Self::Texture("UnityEngine.Cubemap");

    /// The list of `m_SavedProperties` that holds such values.
    pub fn table(self) -> &'static str {
        match self {
            Self::Texture(_) => "m_TexEnvs",
            Self::Integer => "m_Ints",
            Self::Float => "m_Floats",
            Self::Color | Self::Vector => "m_Colors",
        }
    }

    /// A saved value made of these numbers. A colour or a vector that lacks its fourth has 1.
    pub fn value_of(self, numbers: &[f32]) -> Value {
        let number = |index: usize| numbers.get(index).copied().unwrap_or(if index == 3 { 1.0 } else { 0.0 });
        let pair = |both: &str| Value::flow([("x", both.into()), ("y", both.into())]);
        match self {
            Self::Texture(_) => {
                Value::map([("m_Texture", Reference::NULL.into()), ("m_Scale", pair("1")), ("m_Offset", pair("0"))])
            }
            Self::Integer | Self::Float => number(0).into(),
            Self::Color | Self::Vector => {
                Value::flow(["r", "g", "b", "a"].into_iter().zip((0..4).map(|at| number(at).into())))
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Property {
    pub name: String,
    pub kind: Kind,
    /// What the Inspector calls it, where that is known.
    pub label: Option<String>,
    /// The ends of its slider.
    pub range: Option<[f32; 2]>,
    pub default: Value,
    /// As in `[Toggle(FOG_ON)]`: a name and its arguments.
    pub attributes: Vec<(String, Vec<String>)>,
}

impl Property {
    pub fn attribute(&self, name: &str) -> Option<&[String]> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, arguments)| arguments.as_slice())
    }

    /// Whether this is a colour that is not HDR, and the value has a number above 1.
    pub fn is_too_bright(&self, value: &Value) -> bool {
        let mut numbers = value.entries().iter().filter_map(|(_, number)| number.float());
        self.kind == Kind::Color && self.attribute("HDR").is_none() && numbers.any(|number| number > 1.0)
    }

    /// The numbers that have names, where the property is a choice.
    pub fn choices(&self) -> Vec<(&str, f32)> {
        if let Some(names) = self.attribute("KeywordEnum") {
            return names.iter().zip(0_u8..).map(|(name, index)| (name.as_str(), index.into())).collect();
        }
        let (pairs, _) = self.attribute("Enum").unwrap_or_default().as_chunks();
        pairs.iter().filter_map(|[name, number]| Some((name.as_str(), number.parse().ok()?))).collect()
    }

    /// The keywords that Unity's own drawers switch for this value.
    pub fn keywords(&self, number: f64) -> Vec<(String, bool)> {
        let keyword = |suffix: &str| format!("{}_{suffix}", self.name).replace(' ', "_").to_uppercase();
        let toggle = |attribute: &str, suffix: &str, is_on: bool| {
            Some((self.attribute(attribute)?.first().cloned().unwrap_or_else(|| keyword(suffix)), is_on))
        };
        let choices = self.attribute("KeywordEnum").unwrap_or_default().iter().zip(0_u8..);
        let choices = choices.map(|(name, index)| (keyword(name), number == f64::from(index)));
        choices.chain(toggle("Toggle", "ON", number != 0.0)).chain(toggle("ToggleOff", "OFF", number == 0.0)).collect()
    }
}
