//! The pieces that widgets are made of.

use scenewright_skills::{Call, Result, Target, extended};
use serde_json::{Value as Json, json};

use crate::common::component;

pub const CANVAS: &str = "UnityEngine.Canvas";
pub const RECT: &str = "UnityEngine.RectTransform";
pub const IMAGE: &str = "UnityEngine.UI.Image";
pub const TEXT: &str = "UnityEngine.UI.Text";
pub const TMP_TEXT: &str = "TMPro.TextMeshProUGUI";
pub const WHITE: [f64; 4] = [1.0; 4];
pub const BLACK: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

pub fn sized(size: [f64; 2]) -> Json {
    json!({"m_SizeDelta": size})
}

pub fn anchored(min: [f64; 2], max: [f64; 2], size: [f64; 2]) -> Json {
    json!({"m_AnchorMin": min, "m_AnchorMax": max, "m_SizeDelta": size})
}

/// It fills its parent but for these margins.
pub fn inset(left: f64, right: f64, upright: f64) -> Json {
    let rect = anchored([0.0; 2], [1.0; 2], [0.0 - left - right, 0.0 - 2.0 * upright]);
    extended(rect, json!({"m_AnchoredPosition": [(left - right) / 2.0, 0.0]}))
}

pub fn filling() -> Json {
    inset(0.0, 0.0, 0.0)
}

/// It hangs from its parent's top (1) or bottom (0) edge.
pub fn hanging(edge: f64, height: f64) -> Json {
    extended(anchored([0.0, edge], [1.0, edge], [0.0, height]), json!({"m_Pivot": [0.5, 1.0]}))
}

/// The field's type picks the component.
pub fn link(target: &Target) -> Json {
    json!({"object": target.id.to_string()})
}

pub fn add(call: &mut Call, target: &Target, class: &str, mut values: Json) -> Result<()> {
    values.as_object_mut().into_iter().for_each(|values| values.retain(|_, value| !value.is_null()));
    let values = values.as_object().filter(|values| !values.is_empty());
    call.op("unity_object", "add_component", target.with(json!({"component": class, "values": values}))).map(drop)
}

pub fn part(call: &mut Call, parent: &Target, name: &str, rect: Json) -> Result<Target> {
    // Under another RectTransform an object gets its own unasked.
    let asked = component(call, parent, RECT)?.is_none().then_some([RECT]);
    let made = call.create(Some(parent), json!({"name": name, "components": asked}))?;
    call.set(&made, "RectTransform", rect)?;
    Ok(made)
}

pub fn tinted(call: &mut Call, parent: &Target, name: &str, rect: Json, color: [f64; 4]) -> Result<Target> {
    let made = part(call, parent, name, rect)?;
    add(call, &made, IMAGE, json!({"m_Color": color}))?;
    Ok(made)
}

/// Without its imported resources TextMeshPro has no font, and shows nothing.
pub fn uses_tmp(call: &Call) -> Result<bool> {
    Ok(call.files().assets()?.iter().any(|path| path.as_str().ends_with("/Resources/TMP Settings.asset")))
}

pub struct Words<'a> {
    pub text: &'a str,
    pub size: i64,
    pub color: [f64; 4],
    pub is_centred: bool,
}

impl<'a> Words<'a> {
    pub fn plain(text: &'a str) -> Self {
        Self { text, size: 14, color: BLACK, is_centred: false }
    }
}

pub fn label(call: &mut Call, parent: &Target, name: &str, rect: Json, words: Words) -> Result<Target> {
    let made = part(call, parent, name, rect)?;
    write(call, &made, words)?;
    Ok(made)
}

pub fn write(call: &mut Call, made: &Target, words: Words) -> Result<()> {
    let Words { text, size, color, is_centred } = words;
    let side = if is_centred { "Center" } else { "Left" };
    if uses_tmp(call)? {
        let values = json!({
            "m_text": text, "m_fontSize": size, "m_fontColor": color,
            "m_HorizontalAlignment": side, "m_VerticalAlignment": "Middle",
        });
        add(call, made, TMP_TEXT, values)
    } else {
        let values = json!({"m_Text": text, "fontSize": size, "m_Color": color, "alignment": format!("Middle{side}")});
        add(call, made, TEXT, values)
    }
}
