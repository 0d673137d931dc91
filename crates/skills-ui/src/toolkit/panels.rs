//! PanelSettings assets.

use scenewright_files::AssetPath;
use scenewright_ops_toolkit::is_panel;
use scenewright_skills::{Call, Error, Result, extended};
use serde_json::{Value as Json, json};

use crate::common::{at, done, file_of_kind, mapped, position, shown, within};

/// The ids that Unity's importers give the main object of every such file.
pub const UXML_ID: &str = "9197481963319205126";
const THEME_ID: &str = "-4733365628477956816";
const FILTERS: [&str; 5] = ["Readability", "Size", "Format", "ColorSpace", "FilterMode"];
const FILTERS_KEY: &str = "m_DynamicAtlasSettings.m_ActiveFilters";
const NUMBERS: [(&str, &str); 8] = [
    ("targetDisplay", "m_TargetDisplay"),
    ("scale", "m_Scale"),
    ("match", "m_Match"),
    ("referenceDpi", "m_ReferenceDpi"),
    ("fallbackDpi", "m_FallbackDpi"),
    ("referenceSpritePixelsPerUnit", "m_ReferenceSpritePixelsPerUnit"),
    ("vertexBudget", "m_VertexBudget"),
    ("textureSlotCount", "m_TextureSlotCount"),
];
/// Those that a read gives under another name.
const PARTS: [(&str, &str); 10] = [
    ("sortOrder", "m_SortingOrder"),
    ("referenceResolutionX", "m_ReferenceResolution.x"),
    ("referenceResolutionY", "m_ReferenceResolution.y"),
    ("dynamicAtlasMinSize", "m_DynamicAtlasSettings.m_MinAtlasSize"),
    ("dynamicAtlasMaxSize", "m_DynamicAtlasSettings.m_MaxAtlasSize"),
    ("dynamicAtlasMaxSubTextureSize", "m_DynamicAtlasSettings.m_MaxSubTextureSize"),
    ("colorClearR", "m_ColorClearValue.r"),
    ("colorClearG", "m_ColorClearValue.g"),
    ("colorClearB", "m_ColorClearValue.b"),
    ("colorClearA", "m_ColorClearValue.a"),
];
const FLAGS: [(&str, &str); 4] = [
    ("clearColor", "m_ClearColor"),
    ("clearDepthStencil", "m_ClearDepthStencil"),
    ("forceGammaRendering", "forceGammaRendering"),
    ("colliderIsTrigger", "m_ColliderIsTrigger"),
];
/// The members are in the order of their numbers in Unity.
const ENUMS: [(&str, &str, &[&str]); 5] = [
    ("scaleMode", "m_ScaleMode", &["ConstantPixelSize", "ConstantPhysicalSize", "ScaleWithScreenSize"]),
    ("screenMatchMode", "m_ScreenMatchMode", &["MatchWidthOrHeight", "Shrink", "Expand"]),
    ("renderMode", "m_RenderMode", &["ScreenSpaceOverlay", "WorldSpace"]),
    ("bindingLogLevel", "m_BindingLogLevel", &["None", "Once", "All"]),
    (
        "colliderUpdateMode",
        "m_ColliderUpdateMode",
        &["Match3DBoundingBox", "KeepExistingCollider", "Match2DDocumentRect"],
    ),
];

pub fn imported(call: &Call, path: &AssetPath, id: &str) -> Result<Json> {
    let unseen = || Error::not_found(format!("{path} has no .meta file.")).next_step("Let Unity import it.");
    Ok(json!({"guid": call.files().guid_of(path)?.ok_or_else(unseen)?, "id": id, "type": 3}))
}

pub fn panel(call: &Call, typed: &str) -> Result<AssetPath> {
    let path = file_of_kind(call, typed, &["asset"])?;
    if !is_panel(&*call.project().objects(&path)?) {
        let message = format!("{path} is not a PanelSettings asset.");
        return Err(Error::invalid(message).next_step("`uitk_create_panel_settings` makes one."));
    }
    Ok(path)
}

fn values(call: &mut Call, path: &AssetPath) -> Result<Json> {
    Ok(call.op("unity_asset", "values", json!({"asset": path, "limit": i32::MAX}))?["values"].take())
}

fn filter_bits(typed: &str) -> Result<i64> {
    typed.split(',').map(str::trim).try_fold(0, |bits, name| {
        let all = FILTERS.into_iter().zip([1, 2, 4, 8, 16]).chain([("None", 0), ("Everything", -1)]);
        let found = all.clone().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let unknown = || Error::invalid(format!("There is no atlas filter {name:.60}.")).accepted(all.map(|it| it.0));
        Ok(bits | found.ok_or_else(unknown)?.1)
    })
}

fn filter_names(bits: i64) -> String {
    let names: Vec<_> = (0..).zip(FILTERS).filter(|(bit, _)| (bits >> bit) & 1 == 1).map(|(_, name)| name).collect();
    match bits {
        -1 => "Everything".to_owned(),
        0 => "None".to_owned(),
        _ => names.join(", "),
    }
}

fn described(call: &mut Call, path: &AssetPath) -> Result<Json> {
    let values = values(call, path)?;
    let atlas = &values["m_DynamicAtlasSettings"];
    let own = json!({
        "path": path, "referenceResolution": values["m_ReferenceResolution"], "sortingOrder": values["m_SortingOrder"],
        "themeStyleSheet": values["themeUss"]["asset"], "textSettings": values["textSettings"]["asset"],
        "targetTexture": values["m_TargetTexture"]["asset"], "colorClearValue": values["m_ColorClearValue"],
        "dynamicAtlasSettings": {
            "minAtlasSize": atlas["m_MinAtlasSize"], "maxAtlasSize": atlas["m_MaxAtlasSize"],
            "maxSubTextureSize": atlas["m_MaxSubTextureSize"],
            "activeFilters": atlas["m_ActiveFilters"].as_i64().map(filter_names),
        },
    });
    let mut all = extended(own, shown(&values, &NUMBERS));
    FLAGS.iter().for_each(|(key, property)| all[key] = json!(values[property].as_i64().map(|flag| flag != 0)));
    for (key, property, names) in ENUMS {
        all[key] = json!(values[property].as_u64().and_then(|number| names.get(number as usize)));
    }
    Ok(all)
}

fn apply(call: &mut Call, path: &AssetPath, usual_theme: Option<AssetPath>) -> Result<Json> {
    let args = call.args.clone();
    within(&args, "match", 0.0, 1.0)?;
    within(&args, "targetDisplay", 0.0, 7.0)?;
    within(&args, "vertexBudget", 0.0, u32::MAX.into())?;
    within(&args, "textureSlotCount", 1.0, 8.0)?;
    ["referenceResolutionX", "referenceResolutionY"].iter().try_for_each(|key| within(&args, key, 1.0, 1e6))?;
    let mut new = extended(mapped(&args, &NUMBERS), mapped(&args, &PARTS));
    FLAGS.iter().for_each(|(key, property)| new[property] = json!(args.get(key).as_bool().map(u8::from)));
    for (key, property, names) in ENUMS {
        new[property] = json!(position(&args, key, names)?);
    }
    new[FILTERS_KEY] = json!(args.text("dynamicAtlasFilters").map(filter_bits).transpose()?);
    let file = |key, extensions: &[&str]| args.text(key).map(|typed| file_of_kind(call, typed, extensions)).transpose();
    let theme = file("themeStyleSheetPath", &["tss"])?.or(usual_theme);
    new["themeUss"] = json!(theme.map(|theme| imported(call, &theme, THEME_ID)).transpose()?);
    new["textSettings"] = json!(file("textSettingsPath", &["asset"])?.map(|it| json!({"asset": it})));
    new["m_TargetTexture"] = json!(file("targetTexturePath", &["rendertexture"])?.map(|it| json!({"asset": it})));
    let (Json::Object(mut new), old) = (new, values(call, path)?) else { return Ok(Json::Null) };
    new.retain(|_, value| !value.is_null());
    if let Some(absent) = new.keys().find(|key| old.get(key.as_str()).is_none() && at(&old, key).is_null()) {
        return Err(Error::invalid(format!("{path} has no {absent}, which a later Unity added."))
            .next_step("Leave that parameter out."));
    }
    if !new.is_empty() {
        call.op("unity_asset", "set", json!({"asset": path, "values": new}))?;
    }
    let now = described(call, path)?;
    let size = format!("{}x{}", now["referenceResolution"]["x"], now["referenceResolution"]["y"]);
    done(extended(now, json!({"referenceResolution": size})))
}

/// With no theme a panel's controls have no look, so it takes the one that Unity makes for a project.
pub fn create(call: &mut Call) -> Result<Json> {
    let path = call.files().writable(call.args.need("savePath")?)?;
    let theme = call.files().assets()?.iter().find(|it| it.name() == "UnityDefaultRuntimeTheme.tss").cloned();
    call.op("unity_ui", "new_panel", json!({"path": path}))?;
    apply(call, &path, theme)
}

pub fn get(call: &mut Call) -> Result<Json> {
    described(call, &panel(call, call.args.need("assetPath")?)?)
}

pub fn set(call: &mut Call) -> Result<Json> {
    apply(call, &panel(call, call.args.need("assetPath")?)?, None)
}
