//! The `Material` skills that read and change one material.

use scenewright_files::AssetPath;
use scenewright_skills::{Call, Error, Result, extended, items, text};
use serde_json::{Value as Json, json};

use crate::material::{renderer, shader_name};
use crate::settings::{choice_name, chosen};
use crate::{ASSET, search};

const EMISSION: &str = "_EMISSION";
const EMISSION_COLORS: [&str; 3] = ["_EmissiveColor", "_EmissionColor", "_Emission"];
const GI_FLAGS: &str = "None=0 RealtimeEmissive=1 BakedEmissive=2 AnyEmissive=3 EmissiveIsBlack=4";
const REALTIME: i64 = 1;
const IS_BLACK: i64 = 4;
const COMMON_KEYWORDS: &str = "_ALPHABLEND_ON _ALPHAPREMULTIPLY_ON _ALPHATEST_ON _DETAIL_MULX2 _EMISSION \
    _ENVIRONMENTREFLECTIONS_OFF _METALLICGLOSSMAP _NORMALMAP _PARALLAXMAP _RECEIVE_SHADOWS_OFF \
    _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A _SPECGLOSSMAP _SPECULARHIGHLIGHTS_OFF _SURFACE_TYPE_TRANSPARENT";

struct Material {
    path: AssetPath,
    /// What the call named: the object, or else the file.
    target: String,
}

impl Material {
    /// `path` may be the material's own. An object stands for its renderer's first material, which others may share.
    fn given(call: &mut Call) -> Result<Self> {
        let typed = call.args.text("path").unwrap_or_default().replace('\\', "/").to_lowercase();
        if typed.starts_with("assets/") || typed.ends_with(".mat") {
            let path = search::given(call, "path", "Material")?;
            return Ok(Self { target: path.to_string(), path });
        }
        let object = call.target()?;
        let (renderer, target) = (renderer(call, &object)?, call.name_of(&object)?);
        let first = call.values(&object, &renderer)?["m_Materials"][0].take();
        match first["asset"].as_str().filter(|path| path.to_lowercase().ends_with(".mat")) {
            Some(path) => Ok(Self { path: call.files().existing(path)?, target }),
            None => {
                Err(Error::invalid(format!("The first material of {target} is {first}, which is not a .mat file."))
                    .next_step("Give it one with `material_create` and `material_assign`."))
            }
        }
    }

    fn info(&self, call: &mut Call) -> Result<Json> {
        call.op(ASSET, "material_info", json!({"asset": self.path, "limit": i32::MAX}))
    }

    fn change(&self, call: &mut Call, change: Json) -> Result<()> {
        call.op(ASSET, "set_material", extended(json!({"asset": self.path}), change)).map(drop)
    }

    /// The shader's name for the call's `propertyName`, or else for the first of `usual` that it has, and its value.
    fn property(&self, call: &mut Call, typed: Option<&str>, usual: &[&str]) -> Result<(String, Json)> {
        let mut absent = Error::invalid("`propertyName` is missing or empty.").next_step("Give it.");
        for (at, name) in typed.as_ref().map_or(usual, std::slice::from_ref).iter().enumerate() {
            match call.op(ASSET, "material_info", json!({"asset": self.path, "properties": [name]})) {
                Ok(info) => {
                    if let Some((name, value)) = info["values"].as_object().and_then(|values| values.iter().next()) {
                        return Ok((name.clone(), value.clone()));
                    }
                }
                Err(error) if at == 0 => absent = error,
                Err(_) => {}
            }
        }
        Err(absent)
    }

    /// Gives the shader's name for the property.
    fn set(&self, call: &mut Call, usual: &[&str], value: Json) -> Result<String> {
        let typed = call.args.text("propertyName").map(str::to_owned);
        let (name, _) = self.property(call, typed.as_deref(), usual)?;
        self.change(call, json!({"values": {&name: value}}))?;
        Ok(name)
    }

    fn set_flags(&self, call: &mut Call, flags: i64) -> Result<()> {
        call.op(ASSET, "set", json!({"asset": self.path, "values": {"m_LightmapFlags": flags}})).map(drop)
    }

    fn glow(&self, call: &mut Call, property: &str, color: [f64; 4], is_on: bool) -> Result<()> {
        self.change(call, json!({"values": {property: color}, "keywords": {EMISSION: is_on}}))?;
        self.set_flags(call, if is_on { REALTIME } else { IS_BLACK })
    }

    fn result(&self, more: Json) -> Result<Json> {
        Ok(extended(json!({"success": true, "target": self.target, "materialPath": self.path}), more))
    }
}

fn numbers<const N: usize>(call: &Call, names: [&str; N]) -> [f64; N] {
    names.map(|name| call.args.number(name).unwrap_or(1.0))
}

fn paint(call: &mut Call, typed: Option<&str>) -> Result<Json> {
    let (material, [r, g, b, a, intensity]) =
        (Material::given(call)?, numbers(call, ["r", "g", "b", "a", "intensity"]));
    let (property, _) = material.property(call, typed, &["color", "_TintColor"])?;
    let (color, glows) =
        ([r * intensity, g * intensity, b * intensity, a], property == "_EmissionColor" && intensity > 0.0);
    match glows {
        true => material.glow(call, &property, color, true)?,
        false => material.change(call, json!({"values": {&property: color}}))?,
    }
    material.result(json!({
        "color": {"r": r, "g": g, "b": b, "a": a}, "intensity": intensity, "propertyUsed": property, "hdrEnabled": glows,
    }))
}

pub fn set_color(call: &mut Call) -> Result<Json> {
    let typed = call.args.text("propertyName").map(str::to_owned);
    paint(call, typed.as_deref())
}

pub fn set_colors(call: &mut Call) -> Result<Json> {
    let typed = call.args.text("propertyName").map(str::to_owned);
    call.each("name instanceId:int=0 path r:float g:float b:float a:float", |call| paint(call, typed.as_deref()))
}

pub fn set_emission(call: &mut Call) -> Result<Json> {
    let (material, [r, g, b, intensity]) = (Material::given(call)?, numbers(call, ["r", "g", "b", "intensity"]));
    let values = material.info(call)?["values"].take();
    let property = EMISSION_COLORS.into_iter().find(|name| values[name].get("r").is_some()).ok_or_else(|| {
        Error::invalid(format!("The shader of {} has no emission colour.", material.path))
            .next_step("`material_set_shader` can give it a lit one.")
    })?;
    let (bright, is_on) = ([r, g, b].map(|it| it * intensity), call.args.flag("enableEmission") && intensity > 0.0);
    material.glow(call, property, [bright[0], bright[1], bright[2], 1.0], is_on)?;
    material.result(json!({
        "emissionColor": {"r": r, "g": g, "b": b}, "intensity": intensity,
        "hdrColor": {"r": bright[0], "g": bright[1], "b": bright[2]}, "emissionEnabled": is_on,
    }))
}

pub fn set_texture(call: &mut Call) -> Result<Json> {
    let (material, texture) = (Material::given(call)?, call.files().known(call.args.need("texturePath")?)?);
    let property = material.set(call, &["texture"], json!({"asset": texture}))?;
    material.result(json!({"texture": texture, "propertyUsed": property}))
}

pub fn set_number(call: &mut Call) -> Result<Json> {
    let (material, value) = (Material::given(call)?, call.args.get("value").clone());
    let property = material.set(call, &[], value.clone())?;
    material.result(json!({"property": property, "value": value}))
}

pub fn set_vector(call: &mut Call) -> Result<Json> {
    let (material, [x, y, z, w]) = (Material::given(call)?, numbers(call, ["x", "y", "z", "w"]));
    let property = material.set(call, &[], json!([x, y, z, w]))?;
    material.result(json!({"property": property, "value": {"x": x, "y": y, "z": z, "w": w}}))
}

/// `part` is `scale` or `offset`.
pub fn place_texture(call: &mut Call, part: &str) -> Result<Json> {
    let (material, [x, y]) = (Material::given(call)?, numbers(call, ["x", "y"]));
    let property = material.set(call, &["texture"], json!({part: [x, y]}))?;
    material.result(json!({"property": property, part: {"x": x, "y": y}}))
}

fn enabled(info: &Json) -> Vec<&String> {
    info["keywords"].as_object().into_iter().flat_map(|keywords| keywords.keys()).collect()
}

pub fn set_keyword(call: &mut Call) -> Result<Json> {
    let (material, keyword) = (Material::given(call)?, call.args.need("keyword")?.to_owned());
    let is_on = call.args.flag("enable");
    material.change(call, json!({"keywords": {&keyword: is_on}}))?;
    let info = material.info(call)?;
    material.result(json!({"keyword": keyword, "enabled": is_on, "allKeywords": enabled(&info)}))
}

pub fn set_queue(call: &mut Call) -> Result<Json> {
    let (material, queue) = (Material::given(call)?, call.args.integer("renderQueue").unwrap_or(-1));
    material.change(call, json!({"render_queue": queue}))?;
    let category = match queue {
        ..0 => "ShaderDefault",
        0..2000 => "Background",
        2000..2450 => "Geometry",
        2450..2500 => "AlphaTest",
        2500..3000 => "GeometryLast",
        3000..4000 => "Transparent",
        _ => "Overlay",
    };
    material.result(json!({"renderQueue": queue, "queueCategory": category}))
}

pub fn set_shader(call: &mut Call) -> Result<Json> {
    let (material, shader) = (Material::given(call)?, call.args.need("shaderName")?.to_owned());
    material.change(call, json!({"shader": shader}))?;
    material.result(json!({"shader": shader}))
}

pub fn set_gi_flags(call: &mut Call) -> Result<Json> {
    let (material, typed) = (Material::given(call)?, call.args.need("flags")?.to_owned());
    let flags = typed.split(',').try_fold(0, |all, name| chosen(GI_FLAGS, "flags", name).map(|flag| all | flag))?;
    material.set_flags(call, flags)?;
    material.result(json!({"giFlags": typed}))
}

fn flag_names(flags: i64) -> String {
    let parts = choice_name(GI_FLAGS, flags).map_or(vec![flags & !IS_BLACK, IS_BLACK], |_| vec![flags]);
    parts.into_iter().filter_map(|part| choice_name(GI_FLAGS, part)).collect::<Vec<_>>().join(", ")
}

pub fn properties(call: &mut Call) -> Result<Json> {
    let material = Material::given(call)?;
    let info = material.info(call)?;
    let shader =
        call.op(ASSET, "shader_info", json!({"shader": info["shader"], "limit": i32::MAX})).unwrap_or_default();
    let declared: serde_json::Map<_, _> =
        items(&shader["properties"]).iter().map(|it| (text(&it["name"]).to_owned(), it.clone())).collect();
    let mut groups = json!({"colors": [], "floats": [], "vectors": [], "textures": [], "integers": []});
    for (name, value) in info["values"].as_object().into_iter().flatten() {
        let property = declared.get(name).unwrap_or(&Json::Null);
        let value = property["choices"].get(text(value)).unwrap_or(value);
        let mut row = json!({"name": name, "description": property["label"], "value": value});
        let group = match value {
            _ if property["type"] == "Int" => "integers",
            Json::Number(_) | Json::String(_) => {
                (row["min"], row["max"]) = (property["range"][0].clone(), property["range"][1].clone());
                "floats"
            }
            _ if value.get("r").is_some() => "colors",
            _ if value.get("x").is_some() => "vectors",
            _ => {
                row["value"] = search::name_of(value);
                "textures"
            }
        };
        if let Some(rows) = groups[group].as_array_mut() {
            rows.push(row);
        }
    }
    let saved = call.op(ASSET, "values", json!({"asset": material.path, "properties": ["m_LightmapFlags"]}))?;
    material.result(json!({
        "shader": shader.get("name").unwrap_or(&info["shader"]), "renderQueue": info["render_queue"],
        "keywords": enabled(&info), "giFlags": saved["values"]["m_LightmapFlags"].as_i64().map(flag_names),
        "properties": groups,
    }))
}

pub fn keywords(call: &mut Call) -> Result<Json> {
    let material = Material::given(call)?;
    let (info, shader) = (material.info(call)?, shader_name(call, &material.path)?);
    let status = |keyword: &str| json!({"keyword": keyword, "enabled": info["keywords"][keyword] == true});
    let common: Vec<_> = COMMON_KEYWORDS.split(' ').map(status).collect();
    material.result(json!({"shader": shader, "enabledKeywords": enabled(&info), "commonKeywordStatus": common}))
}
