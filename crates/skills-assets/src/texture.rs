//! The `Texture` skills.

use scenewright_files::AssetPath;
use scenewright_ops_imports::{platform_settings, texture_format_name};
use scenewright_skills::Kind::{Modify, Query};
use scenewright_skills::{Call, Module, Result, Skill, extended, items, skill};
use scenewright_yaml::Value;
use serde_json::{Value as Json, json};

use crate::settings::TEXTURE;
use crate::{ASSET, BATCH, search};

pub const MODULE: Module = Module { name: "Texture", skills: SKILLS };

const SHOWN: &str = "textureType textureShape sRGB alphaSource alphaIsTransparency readable mipmapEnabled filterMode \
    wrapMode maxTextureSize compression spriteMode spritePixelsPerUnit npotScale";
const SETTINGS: &str = "assetPath! textureType maxSize:int filterMode compression mipmapEnabled:bool sRGB:bool \
    readable:bool alphaIsTransparency:bool spritePixelsPerUnit:float wrapMode npotScale";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("texture_get_settings", Query, "Read all of a texture's import settings.", "assetPath!", |call| TEXTURE.get(call, SHOWN))
        .gives(SHOWN).tags("importer image inspect"),
    skill("texture_set_settings", Modify, "Set a texture's type, largest size, filter, wrapping, compression or mipmaps.", SETTINGS,
        |call| TEXTURE.set(call, "")).gives("path changesApplied changes").tags("importer image point pixel art readable srgb").on_assets(),
    skill("texture_set_settings_batch", Modify, "Set the import settings of several textures. items: the parameters of texture_set_settings.", "items!",
        |call| call.each(SETTINGS, |call| TEXTURE.set(call, ""))).gives(BATCH).tags("importer images many").on_assets(),
    skill("texture_find_assets", Query, "Search for textures, and give their sizes.", "filter= limit:int=50",
        |call| search::listed(call, "Texture", "textures", row)).gives("totalFound showing textures").tags("list images png"),
    skill("texture_get_info", Query, "Work out a texture's size, format and memory on PC from its file and import settings.", "assetPath!", info)
        .gives("name path width height format mipmapCount isReadable filterMode wrapMode memorySizeKB").tags("image dimensions resolution vram"),
    skill("texture_set_type", Modify, "Set a texture's type: Default, NormalMap, Sprite, GUI, Cursor, Cookie, Lightmap or SingleChannel.",
        "assetPath! textureType!", |call| TEXTURE.set(call, "textureType")).gives("path textureType").tags("convert image normal map").on_assets(),
    skill("texture_set_platform_settings", Modify, "Override a texture's size and format for one platform, such as Android, iOS or Standalone.",
        "assetPath! platform! maxSize:int format compressionQuality:int overridden:bool", set_platform)
        .gives("path platform maxSize format").tags("mobile astc etc2 compression").on_assets(),
    skill("texture_get_platform_settings", Query, "Read a texture's settings for one platform.", "assetPath! platform!", platform)
        .gives("path platform overridden maxTextureSize format compressionQuality").tags("override android ios mobile"),
    skill("texture_set_sprite_settings", Modify, "Set a sprite's pixels per unit and its mode: Single, Multiple or Polygon.",
        "assetPath! pixelsPerUnit:float spriteMode", |call| TEXTURE.set(call, "pixelsPerUnit spriteMode"))
        .gives("path pixelsPerUnit spriteMode").tags("2d ppu sheet").on_assets(),
    skill("texture_find_by_size", Query, "Find the textures whose longer side, as imported, is between two sizes in pixels.",
        "minSize:int=0 maxSize:int=99999 limit:int=50", find_by_size).gives("count textures").tags("large big small oversized resolution"),
];

/// The size is null if the image cannot be read.
fn row(call: &mut Call, path: &AssetPath) -> Json {
    let image = call.op(ASSET, "media_info", json!({"asset": path})).unwrap_or_default();
    json!({"path": path, "name": path.stem(), "width": image["pc"]["size"][0], "height": image["pc"]["size"][1]})
}

fn info(call: &mut Call) -> Result<Json> {
    let path = search::given(call, "assetPath", "Texture")?;
    let image = call.op(ASSET, "media_info", json!({"asset": path}))?;
    let (imported, importer) = (&image["pc"], TEXTURE.importer(call).ok());
    let setting = |name| importer.as_ref().map(|importer| TEXTURE.value(importer, name));
    let longest = items(&imported["size"]).iter().filter_map(Json::as_u64).fold(1, u64::max);
    Ok(json!({
        "success": true, "name": path.stem(), "path": path, "width": imported["size"][0], "height": imported["size"][1],
        "format": imported["format"], "mipmapCount": if image["mipmaps"] == true { longest.ilog2() + 1 } else { 1 },
        "isReadable": setting("isReadable"), "filterMode": setting("filterMode"), "wrapMode": setting("wrapMode"),
        "memorySizeKB": imported["bytes"].as_f64().map(|bytes| bytes / 1024.0),
    }))
}

fn platform(call: &mut Call) -> Result<Json> {
    let (importer, platform) = (TEXTURE.importer(call)?, call.args.need("platform")?);
    let entry = platform_settings(&importer, platform)?;
    let number = |key| entry.get(key).and_then(Value::integer);
    Ok(json!({
        "success": true, "path": importer.asset, "platform": platform, "overridden": number("overridden") == Some(1),
        "maxTextureSize": number("maxTextureSize"), "format": number("textureFormat").and_then(texture_format_name),
        "compressionQuality": number("compressionQuality"),
    }))
}

fn set_platform(call: &mut Call) -> Result<Json> {
    let args = &call.args;
    let args = json!({
        "asset": args.need("assetPath")?, "platform": args.need("platform")?, "overridden": args.get("overridden"),
        "max_size": args.get("maxSize"), "format": args.get("format"), "quality": args.get("compressionQuality"),
    });
    call.op(ASSET, "set_texture_platform", args)?;
    let now = platform(call)?;
    Ok(extended(json!({"maxSize": now["maxTextureSize"]}), now))
}

fn find_by_size(call: &mut Call) -> Result<Json> {
    let sizes = call.args.count("minSize") as u64..=call.args.count("maxSize") as u64;
    let (mut rows, mut unread) = (Vec::new(), Vec::new());
    for path in search::find(call, "t:Texture", None)? {
        if rows.len() == call.args.count("limit") {
            break;
        }
        let row = row(call, &path);
        match row["width"].as_u64().max(row["height"].as_u64()) {
            Some(side) if sizes.contains(&side) => rows.push(row),
            Some(_) => {}
            None => unread.push(path),
        }
    }
    Ok(json!({"success": true, "count": rows.len(), "textures": rows, "unreadable": unread}))
}
