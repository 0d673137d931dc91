//! Import settings: the names that skills give them, and where a `.meta` file keeps each.

use scenewright_ops_imports::{Importer, platform_settings};
use scenewright_skills::{Call, Error, Result, extended};
use scenewright_yaml::Value;
use serde_json::{Map, Value as Json, json};

use self::Form::{Bit, Choice, Flag, Number, Switch, Text};
use crate::ASSET;

pub const SPRITE: i64 = 8;
const HUMAN: i64 = 3;
const CUSTOM_PIVOT: i64 = 9;

pub struct Table {
    importer: &'static str,
    /// Each setting's names, parted by spaces; its path in the file; and its form.
    rows: &'static [(&'static str, &'static str, Form)],
}

enum Form {
    Flag,
    /// With its least and greatest value.
    Number(f64, f64),
    Text,
    /// `Name=number` pairs. The first that fits counts, so aliases come last.
    Choice(&'static str),
    /// One bit of a mask.
    Bit(i64),
    /// A choice as a flag, which is this number when it is on.
    Switch(i64),
}

const POSITIVE: Form = Number(1e-6, 1e9);
const COMPRESSIONS: &str =
    "Uncompressed=0 Compressed=1 CompressedHQ=2 CompressedLQ=3 None=0 NormalQuality=1 HighQuality=2 LowQuality=3";
const TEXTURE_TYPES: &str = "Default=0 NormalMap=1 GUI=2 Cookie=4 Lightmap=6 Cursor=7 Sprite=8 SingleChannel=10 \
    Shadowmask=11 DirectionalLightmap=12 EditorGUI=2";

pub const TEXTURE: Table = Table {
    importer: "TextureImporter",
    rows: &[
        ("textureType", "textureType", Choice(TEXTURE_TYPES)),
        ("textureShape", "textureShape", Choice("Texture2D=1 TextureCube=2 Texture2DArray=4 Texture3D=8")),
        ("sRGB", "mipmaps.sRGBTexture", Flag),
        ("alphaSource", "alphaUsage", Choice("None=0 FromInput=1 FromGrayScale=2")),
        ("alphaIsTransparency", "alphaIsTransparency", Flag),
        ("readable isReadable", "isReadable", Flag),
        ("mipmapEnabled generateMipMaps mipmaps", "mipmaps.enableMipMap", Flag),
        // Older editors write -1 for a default.
        ("filterMode", "textureSettings.filterMode", Choice("Point=0 Bilinear=1 Trilinear=2 Bilinear=-1")),
        ("wrapMode", "textureSettings.wrapMode", Choice("Repeat=0 Clamp=1 Mirror=2 MirrorOnce=3 Repeat=-1")),
        ("maxSize maxTextureSize", "maxTextureSize", Number(32.0, 16_384.0)),
        ("compression", "textureCompression", Choice(COMPRESSIONS)),
        ("spriteMode", "spriteMode", Choice("None=0 Single=1 Multiple=2 Polygon=3")),
        ("spritePixelsPerUnit pixelsPerUnit", "spritePixelsToUnits", POSITIVE),
        ("npotScale", "nPOTScale", Choice("None=0 ToNearest=1 ToLarger=2 ToSmaller=3")),
        ("packingTag", "spritePackingTag", Text),
        ("pivotX", "spritePivot.x", Number(-1e6, 1e6)),
        ("pivotY", "spritePivot.y", Number(-1e6, 1e6)),
    ],
};

const TANGENTS: &str = "Import=0 CalculateLegacy=1 None=2 CalculateMikk=3 CalculateLegacyWithSplitTangents=4";
const MATERIAL_MODES: &str = "None=0 ImportStandard=1 ImportViaMaterialDescription=2 LegacyImport=1 Import=2";

pub const MODEL: Table = Table {
    importer: "ModelImporter",
    rows: &[
        ("globalScale", "meshes.globalScale", POSITIVE),
        ("useFileScale", "meshes.useFileScale", Flag),
        ("importBlendShapes", "meshes.importBlendShapes", Flag),
        ("importVisibility", "meshes.importVisibility", Flag),
        ("importCameras", "meshes.importCameras", Flag),
        ("importLights", "meshes.importLights", Flag),
        ("meshCompression", "meshes.meshCompression", Choice("Off=0 Low=1 Medium=2 High=3")),
        ("isReadable readable", "animations.isReadable", Flag),
        ("optimizeMeshPolygons", "meshes.meshOptimizationFlags", Bit(1)),
        ("optimizeMeshVertices", "meshes.meshOptimizationFlags", Bit(2)),
        ("generateSecondaryUV", "meshes.generateSecondaryUV", Flag),
        ("generateColliders", "meshes.addColliders", Flag),
        ("keepQuads", "meshes.keepQuads", Flag),
        ("weldVertices", "meshes.weldVertices", Flag),
        ("importNormals", "tangentSpace.normalImportMode", Choice("Import=0 Calculate=1 None=2")),
        ("importTangents", "tangentSpace.tangentImportMode", Choice(TANGENTS)),
        ("animationType", "animationType", Choice("None=0 Legacy=1 Generic=2 Human=3 Humanoid=3")),
        ("avatarSetup", "avatarSetup", Choice("NoAvatar=0 CreateFromThisModel=1 CopyFromOther=2")),
        ("optimizeGameObjects", "animations.optimizeGameObjects", Flag),
        ("importAnimation", "importAnimation", Flag),
        ("materialImportMode", "materials.materialImportMode", Choice(MATERIAL_MODES)),
        ("importMaterials", "materials.materialImportMode", Switch(2)),
    ],
};

const SAMPLE_RATES: &str = "PreserveSampleRate=0 OptimizeSampleRate=1 OverrideSampleRate=2";

pub const AUDIO: Table = Table {
    importer: "AudioImporter",
    rows: &[
        ("forceToMono", "forceToMono", Flag),
        ("loadInBackground", "loadInBackground", Flag),
        ("ambisonic", "ambisonic", Flag),
        ("loadType", "defaultSettings.loadType", Choice("DecompressOnLoad=0 CompressedInMemory=1 Streaming=2")),
        ("compressionFormat", "defaultSettings.compressionFormat", Choice("PCM=0 Vorbis=1 ADPCM=2 MP3=3 AAC=7")),
        ("quality", "defaultSettings.quality", Number(0.0, 1.0)),
        ("sampleRateSetting", "defaultSettings.sampleRateSetting", Choice(SAMPLE_RATES)),
    ],
};

fn pairs(choices: &'static str) -> impl Iterator<Item = (&'static str, i64)> {
    choices.split(' ').filter_map(|pair| pair.split_once('=')).filter_map(|(name, id)| Some((name, id.parse().ok()?)))
}

/// The number of a name in `Name=number` pairs. Letter case and spaces do not count.
pub fn chosen(choices: &'static str, parameter: &str, typed: &str) -> Result<i64> {
    let plain = typed.replace(' ', "");
    let found = pairs(choices).find(|(name, number)| name.eq_ignore_ascii_case(&plain) || number.to_string() == plain);
    found.map(|(_, number)| number).ok_or_else(|| {
        Error::invalid(format!("`{parameter}` cannot be {typed:.80}."))
            .accepted(pairs(choices).filter(|(_, number)| *number >= 0).map(|(name, _)| name))
            .next_step("Give one of these.")
    })
}

pub fn choice_name(choices: &'static str, number: i64) -> Option<&'static str> {
    pairs(choices).find(|(_, own)| *own == number).map(|(name, _)| name)
}

/// Where a setting is that moved between Unity's versions.
fn stored<'a>(importer: &'a Importer, path: &str) -> Option<&'a Value> {
    let moved = match path {
        "maxTextureSize" | "textureCompression" => {
            platform_settings(importer, "Default").ok().and_then(|it| it.get(path))
        }
        "textureSettings.wrapMode" => importer.at("textureSettings.wrapU"),
        "materials.materialImportMode" => importer.at(OLD_MATERIAL_MODE),
        _ => None,
    };
    moved.or_else(|| importer.at(path))
}

const OLD_MATERIAL_MODE: &str = "materials.importMaterials";

impl Table {
    /// Of the call's `assetPath`.
    pub fn importer(&self, call: &Call) -> Result<Importer> {
        Importer::read(call.files(), call.args.need("assetPath")?, self.importer)
    }

    fn row(&self, name: &str) -> Option<(&'static str, &'static Form)> {
        let found = self.rows.iter().find(|(names, ..)| names.split(' ').any(|own| own == name));
        found.map(|(_, path, form)| (*path, form))
    }

    /// Null if the file does not have it.
    pub fn value(&self, importer: &Importer, name: &str) -> Json {
        let read = |(path, form): (&str, &Form)| {
            let value = stored(importer, path)?;
            Some(match form {
                Flag | Switch(_) => (value.integer()? != 0).into(),
                Number(..) => value.integer().map_or_else(|| value.float().into(), Json::from),
                Text => value.text().into(),
                Choice(choices) => choice_name(choices, value.integer()?).into(),
                Bit(bit) => (value.integer()? & bit != 0).into(),
            })
        };
        self.row(name).and_then(read).unwrap_or_default()
    }

    /// A result with the settings of these names, which spaces part.
    pub fn get(&self, call: &Call, names: &str) -> Result<Json> {
        let importer = self.importer(call)?;
        let values = names.split_whitespace().map(|name| (name, self.value(&importer, name))).collect();
        Ok(extended(json!({"success": true, "path": importer.asset, "assetPath": importer.asset}), values))
    }

    /// Sets each setting that the call names, and gives the changes and the settings `shown`.
    pub fn set(&self, call: &mut Call, shown: &str) -> Result<Json> {
        self.set_with(call, json!({}), shown)
    }

    /// `more` goes before the call's own arguments.
    pub fn set_with(&self, call: &mut Call, more: Json, shown: &str) -> Result<Json> {
        let (importer, mut values, mut names) = (self.importer(call)?, Map::new(), Vec::new());
        let given = extended(call.args.all().clone().into(), more);
        for (name, value) in
            given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null() && **value != "")
        {
            let Some((path, form)) = self.row(name) else { continue };
            let is_old = path == "materials.materialImportMode" && importer.at(OLD_MATERIAL_MODE).is_some();
            let present = values.get(path).and_then(Json::as_i64).or(importer.integer(path)).unwrap_or(-1);
            let value = form.written(name, value, present)?;
            let (path, value) = if is_old { (OLD_MATERIAL_MODE, i64::from(value != 0).into()) } else { (path, value) };
            values.insert(path.to_owned(), value);
            names.push(name);
        }
        complete(&importer, &mut values);
        if !values.is_empty() {
            call.op(ASSET, "set_importer_settings", json!({"asset": importer.asset, "values": values}))?;
        }
        let after = self.importer(call)?;
        let change = |name: &&String| format!("{name}={}", crate::serialized::shown(&self.value(&after, name)));
        let changes: Vec<_> = names.iter().map(change).collect();
        Ok(extended(self.get(call, shown)?, json!({"changesApplied": changes.len(), "changes": changes})))
    }
}

impl Form {
    fn written(&self, name: &str, given: &Json, present: i64) -> Result<Json> {
        let (is_on, typed) = (*given == true, given.as_str().unwrap_or_default());
        Ok(match *self {
            Flag => i64::from(is_on).into(),
            Switch(on) => if is_on { on } else { 0 }.into(),
            Bit(bit) => if is_on { present | bit } else { present & !bit }.into(),
            Text => given.clone(),
            Choice(choices) => chosen(choices, name, typed)?.into(),
            Number(least, most) => {
                let number = given.as_f64().or(typed.trim().parse().ok()).filter(|it| (least..=most).contains(it));
                let outside =
                    || Error::invalid(format!("`{name}` takes a number from {least} to {most}, not {given}."));
                number.ok_or_else(outside)?.into()
            }
        })
    }
}

/// Adds what Unity's Inspector changes along with these, without which they would have no effect.
fn complete(importer: &Importer, values: &mut Map<String, Json>) {
    let becomes = |key: &str, number: i64| values.get(key).is_some_and(|value| *value == number);
    let is_sprite = becomes("textureType", SPRITE);
    let implied = [
        (is_sprite && importer.integer("spriteMode") == Some(0), "spriteMode", 1),
        (is_sprite && importer.integer("nPOTScale").is_some_and(|rule| rule != 0), "nPOTScale", 0),
        (values.keys().any(|key| key.starts_with("spritePivot")), "alignment", CUSTOM_PIVOT),
        (becomes("animationType", HUMAN) && importer.integer("avatarSetup") == Some(0), "avatarSetup", 1),
    ];
    for (_, key, number) in implied.into_iter().filter(|(applies, ..)| *applies) {
        values.entry(key).or_insert(number.into());
    }
}
