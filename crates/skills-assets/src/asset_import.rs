//! The `AssetImport` skills.

use scenewright_skills::Kind::{Execute, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, skill};
use serde_json::{Value as Json, json};

use crate::settings::{AUDIO, MODEL, TEXTURE};
use crate::{ASSET, asset, search};

pub const MODULE: Module = Module { name: "AssetImport", skills: SKILLS };

const OF_TEXTURE: &str = "textureType maxSize compression readable mipmaps spriteMode pixelsPerUnit";
const OF_MODEL: &str = "globalScale importAnimation importMaterials meshCompression readable generateColliders";
const OF_AUDIO: &str = "forceToMono loadInBackground loadType compressionFormat quality";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("asset_reimport", Execute, "Have the editor import an asset again.", "assetPath!", reimport)
        .gives("reimported").tags("force refresh update").on_assets().in_editor().reloads(),
    skill("asset_reimport_batch", Execute, "Have the editor import again the assets of a folder that pass a search filter.",
        "searchFilter=* folder=Assets limit:int=100", reimport_found).gives("count assets").tags("force refresh many all").on_assets().in_editor().reloads(),
    skill("asset_get_labels", Query, "Read an asset's labels.", "assetPath!", labels).gives("assetPath labels").tags("tags"),
    skill("asset_set_labels", Modify, "Replace an asset's labels with a list parted by commas.", "assetPath! labels!", set_labels)
        .gives("assetPath labels").tags("tag mark categorize").on_assets(),
    skill("texture_get_import_settings", Query, "Read a texture's main import settings.", "assetPath!", |call| TEXTURE.get(call, OF_TEXTURE))
        .gives(OF_TEXTURE).tags("importer image"),
    skill("texture_set_import_settings", Modify, "Set a texture's largest size, type, mipmaps and compression: None, LowQuality, NormalQuality or HighQuality.",
        "assetPath! maxSize:int compression readable:bool generateMipMaps:bool textureType", |call| TEXTURE.set(call, OF_TEXTURE))
        .gives(OF_TEXTURE).tags("importer image resolution").on_assets(),
    skill("sprite_set_import_settings", Modify, "Make an image a sprite, and set its mode, pixels per unit and pivot.",
        "assetPath! spriteMode pixelsPerUnit:float packingTag pivotX pivotY",
        |call| TEXTURE.set_with(call, json!({"textureType": "Sprite"}), "spriteMode pixelsPerUnit"))
        .gives("assetPath spriteMode pixelsPerUnit").tags("2d importer ppu sheet").on_assets(),
    skill("model_get_import_settings", Query, "Read a model's main import settings.", "assetPath!", |call| MODEL.get(call, OF_MODEL))
        .gives(OF_MODEL).tags("importer fbx"),
    skill("model_set_import_settings", Modify, "Set a model's scale and mesh compression, and whether it gets materials, animation and colliders.",
        "assetPath! globalScale:float importMaterials:bool importAnimation:bool generateColliders:bool readable:bool meshCompression",
        |call| MODEL.set(call, OF_MODEL)).gives(OF_MODEL).tags("importer fbx").on_assets(),
    skill("audio_get_import_settings", Query, "Read a sound's main import settings.", "assetPath!", |call| AUDIO.get(call, OF_AUDIO))
        .gives(OF_AUDIO).tags("importer clip"),
    skill("audio_set_import_settings", Modify, "Set how a sound is loaded and compressed. The quality runs from 0 to 100.",
        "assetPath! forceToMono:bool loadInBackground:bool loadType compressionFormat quality:int", set_audio)
        .gives(OF_AUDIO).tags("importer clip streaming vorbis").on_assets(),
];

fn reimport(call: &mut Call) -> Result<Json> {
    let path = call.files().existing(call.args.need("assetPath")?)?;
    call.op(ASSET, "import", json!({"asset": path}))?;
    Ok(json!({"success": true, "reimported": path}))
}

fn reimport_found(call: &mut Call) -> Result<Json> {
    let (args, limit) = (call.args.clone(), call.args.count("limit"));
    let mut found = search::find(call, args.text("searchFilter").unwrap_or_default(), Some(args.need("folder")?))?;
    found.truncate(limit);
    found.iter().try_for_each(|path| call.op(ASSET, "import", json!({"asset": path})).map(drop))?;
    Ok(json!({"success": true, "count": found.len(), "assets": found}))
}

fn labels(call: &mut Call) -> Result<Json> {
    let info = asset::info(call)?;
    Ok(json!({"success": true, "assetPath": info["path"], "labels": info["labels"]}))
}

fn set_labels(call: &mut Call) -> Result<Json> {
    let listed = call.args.parsed("labels").ok().filter(Json::is_array);
    let typed = call.args.text("labels").unwrap_or_default().split(',').map(str::trim);
    let labels = listed.unwrap_or_else(|| typed.filter(|label| !label.is_empty()).collect());
    let path = call.files().known(call.args.need("assetPath")?)?;
    let set = call.op(ASSET, "set_labels", json!({"asset": path, "labels": labels}))?;
    Ok(json!({"success": true, "assetPath": path, "labels": set.get("labels").unwrap_or(&labels)}))
}

fn set_audio(call: &mut Call) -> Result<Json> {
    let percent = call.args.number("quality");
    if percent.is_some_and(|percent| !(0.0..=100.0).contains(&percent)) {
        return Err(Error::invalid("`quality` runs from 0 to 100.").next_step("Give such a number."));
    }
    AUDIO.set_with(call, json!({"quality": percent.map(|percent| percent / 100.0)}), OF_AUDIO)
}
