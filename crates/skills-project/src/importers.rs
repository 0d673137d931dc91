//! Import settings for many assets at once.

use scenewright_files::AssetPath;
use scenewright_skills::{Call, Error, Result};
use scenewright_yaml::Value;
use serde_json::{Map, Value as Json, json};

use crate::assets::filtered;

type Changes = Map<String, Json>;

pub fn settings(call: &Call, path: &AssetPath, importer: &str) -> Option<Value> {
    Some(call.files().read_yaml(&path.meta()).ok()?.get(0)?.get(importer)?.to_value())
}

/// The place and the values of a texture's settings for the platforms that have no override.
pub fn default_platform(settings: &Value) -> Option<(usize, &Value)> {
    let is_default =
        |(_, it): &(usize, &Value)| it.get("buildTarget").and_then(Value::text) == Some("DefaultTexturePlatform");
    settings.get("platformSettings")?.items().iter().enumerate().find(is_default)
}

/// `plan` gives the changes to one asset, or `None` if its `.meta` lacks the settings.
fn change_all(call: &mut Call, kind: &str, importer: &str, plan: impl Fn(&Value) -> Option<Changes>) -> Result<Json> {
    let (mut modified, mut skipped, limit) = (Vec::new(), Vec::new(), call.args.count("limit"));
    for path in filtered(call, kind)? {
        match settings(call, &path, importer).as_ref().and_then(&plan) {
            _ if limit > 0 && modified.len() == limit => break,
            None => skipped
                .push(json!({"path": path, "reason": format!("Its .meta file lacks these {importer} settings.")})),
            Some(values) if values.is_empty() => {}
            Some(values) => {
                call.op("unity_asset", "set_importer_settings", json!({"asset": path, "values": values}))?;
                modified.push(json!({"path": path, "name": path.name()}));
            }
        }
    }
    let message = format!("Assets whose import settings changed: {}.", modified.len());
    Ok(json!({"success": true, "count": modified.len(), "message": message, "modified": modified, "skipped": skipped}))
}

fn choice(call: &Call, parameter: &str, names: &[&'static str]) -> Result<(i64, &'static str)> {
    let typed = call.args.need(parameter)?;
    (0..)
        .zip(names.iter().copied())
        .find(|(_, name)| name.eq_ignore_ascii_case(typed.trim()))
        .ok_or_else(|| Error::invalid(format!("`{parameter}` cannot be {typed:.80}.")).accepted(names.iter().copied()))
}

fn number(map: &Value, key: &str) -> Option<i64> {
    map.get(key)?.integer()
}

pub fn textures(call: &mut Call) -> Result<Json> {
    let (size, crunches) = (call.args.count("maxTextureSize"), call.args.flag("enableCrunch"));
    let quality = call.args.integer("compressionQuality").unwrap_or_default();
    if !size.is_power_of_two() || !(32..=16_384).contains(&size) || !(0..=100).contains(&quality) {
        return Err(Error::invalid(
            "`maxTextureSize` is a power of two from 32 to 16384, and `compressionQuality` from 0 to 100.",
        )
        .next_step("Correct the arguments."));
    }
    change_all(call, "Texture", "TextureImporter", |settings| {
        let ((at, platform), mut changes) = (default_platform(settings)?, Changes::new());
        let mut set =
            |key: &str, value: i64| drop(changes.insert(format!("platformSettings[{at}].{key}"), value.into()));
        if number(platform, "maxTextureSize")? > size as i64 {
            set("maxTextureSize", size as i64);
        }
        // Sprites, normal maps and the like suffer from compression, so they keep their own.
        if number(settings, "textureType")? == 0 {
            if number(platform, "textureCompression")? != 1 {
                set("textureCompression", 1);
            }
            if crunches
                && (number(platform, "crunchedCompression")?, number(platform, "compressionQuality")?) != (1, quality)
            {
                set("crunchedCompression", 1);
                set("compressionQuality", quality);
            }
        }
        Some(changes)
    })
}

pub fn meshes(call: &mut Call) -> Result<Json> {
    let (level, name) = choice(call, "compressionLevel", &["Off", "Low", "Medium", "High"])?;
    let mut result = change_all(call, "Model", "ModelImporter", |settings| {
        let differs = number(settings.get("meshes")?, "meshCompression")? != level;
        Some(differs.then(|| ("meshes.meshCompression".to_owned(), Json::from(level))).into_iter().collect())
    })?;
    result["compression"] = name.into();
    Ok(result)
}

pub fn audio(call: &mut Call) -> Result<Json> {
    let (format, format_name) = choice(call, "compressionFormat", &["PCM", "Vorbis", "ADPCM"])?;
    let (load, load_name) = choice(call, "loadType", &["DecompressOnLoad", "CompressedInMemory", "Streaming"])?;
    let quality = call.args.number("quality").unwrap_or_default().clamp(0.0, 1.0);
    let mut result = change_all(call, "AudioClip", "AudioImporter", |settings| {
        let (own, mut changes) = (settings.get("defaultSettings")?, Changes::new());
        for (key, wanted) in
            [("compressionFormat", json!(format)), ("loadType", json!(load)), ("quality", json!(quality))]
        {
            if (own.get(key)?.float()? - wanted.as_f64()?).abs() > 1e-6 {
                changes.insert(format!("defaultSettings.{key}"), wanted);
            }
        }
        Some(changes)
    })?;
    result["compressionFormat"] = format_name.into();
    result["loadType"] = load_name.into();
    Ok(result)
}
