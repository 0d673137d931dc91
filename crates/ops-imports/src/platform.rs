//! `unity_asset set_texture_platform`

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step};
use scenewright_yaml::Value;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::Importer;

const DEFAULT: &str = "DefaultTexturePlatform";
const LIST: &str = "platformSettings";
/// Each platform's names: in a `.meta` file up to Unity 2022, there from Unity 6, and any others that people use.
const PLATFORMS: &[&[&str]] = &[
    &[DEFAULT, DEFAULT, "Default"],
    &["Standalone", "Standalone", "PC", "Windows", "Mac", "Linux"],
    &["Android", "Android"],
    &["iPhone", "iOS"],
    &["WebGL", "WebGL", "Web"],
    &["Server", "Server"],
    &["tvOS", "tvOS"],
    &["VisionOS", "VisionOS"],
    &["Windows Store Apps", "WindowsStoreApps"],
    &["PS4", "PS4"],
    &["PS5", "PS5"],
    &["XboxOne", "XboxOne"],
    &["Nintendo Switch", "Nintendo Switch", "Switch"],
];
/// `TextureImporterFormat`
const FORMATS: &str = "Automatic=-1 Alpha8=1 ARGB16=2 RGB24=3 RGBA32=4 ARGB32=5 RGB16=7 R16=9 DXT1=10 DXT5=12 RGBA16=13 \
    RHalf=15 RGHalf=16 RGBAHalf=17 RFloat=18 RGFloat=19 RGBAFloat=20 RGB9E5=22 BC6H=24 BC7=25 BC4=26 BC5=27 \
    DXT1Crunched=28 DXT5Crunched=29 PVRTC_RGB2=30 PVRTC_RGBA2=31 PVRTC_RGB4=32 PVRTC_RGBA4=33 ETC_RGB4=34 EAC_R=41 \
    EAC_R_SIGNED=42 EAC_RG=43 EAC_RG_SIGNED=44 ETC2_RGB4=45 ETC2_RGB4_PUNCHTHROUGH_ALPHA=46 ETC2_RGBA8=47 ASTC_4x4=48 \
    ASTC_5x5=49 ASTC_6x6=50 ASTC_8x8=51 ASTC_10x10=52 ASTC_12x12=53 RG16=62 R8=63 ETC_RGB4Crunched=64 \
    ETC2_RGBA8Crunched=65 ASTC_HDR_4x4=66 ASTC_HDR_5x5=67 ASTC_HDR_6x6=68 ASTC_HDR_8x8=69 ASTC_HDR_10x10=70 \
    ASTC_HDR_12x12=71 RG32=72 RGB48=73 RGBA64=74";

fn formats() -> impl Iterator<Item = (&'static str, i64)> {
    FORMATS.split(' ').filter_map(|pair| pair.split_once('=')).filter_map(|(name, id)| Some((name, id.parse().ok()?)))
}

pub fn texture_format_name(number: i64) -> Option<&'static str> {
    formats().find(|(_, own)| *own == number).map(|(name, _)| name)
}

fn entries(importer: &Importer) -> &[Value] {
    importer.at(LIST).map_or(&[], Value::items)
}

/// The names of a platform, and where the texture has its entry. One that we do not know must have an entry.
fn find(importer: &Importer, typed: &str) -> Result<(&'static [&'static str], Option<usize>)> {
    let is_typed = |name: &str| name.eq_ignore_ascii_case(typed);
    let names = PLATFORMS.iter().copied().find(|names| names.iter().any(|name| is_typed(name))).unwrap_or_default();
    let is_own = |entry: &Value| {
        entry.get("buildTarget").and_then(Value::text).is_some_and(|name| is_typed(name) || names.contains(&name))
    };
    match entries(importer).iter().position(is_own) {
        None if names.is_empty() => Err(Error::not_found(format!("There is no platform {typed:.80}."))
            .accepted(PLATFORMS.iter().map(|names| names[1]))
            .next_step("Give one of these.")),
        index => Ok((names, index)),
    }
}

/// A platform's entry, or else the default one, which it then follows.
pub fn platform_settings<'a>(importer: &'a Importer, platform: &str) -> Result<&'a Value> {
    let index = find(importer, platform)?.1.or(find(importer, DEFAULT)?.1);
    index.map(|index| &entries(importer)[index]).ok_or_else(|| {
        Error::needs_editor(format!("{} has no settings for platforms yet.", importer.asset))
            .next_step("Apply its import settings once in Unity, which writes them.")
    })
}

/// Gives a texture settings of its own on one platform, or takes them back. A platform that it has none for starts from
/// the default ones. Whether the platform has the format is not checked.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetTexturePlatform {
    /// The texture.
    asset: String,
    /// Standalone, Android, iOS, WebGL and so on.
    platform: String,
    /// False makes the platform follow the default settings again. True by default.
    overridden: Option<bool>,
    /// A power of two from 32 to 16384.
    max_size: Option<u32>,
    /// Such as `ASTC_6x6`, `DXT5` or `Automatic`.
    format: Option<String>,
    /// The compressor's quality, from 0 to 100.
    quality: Option<u32>,
}

impl Operation for SetTexturePlatform {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "set_texture_platform",
        summary: "Override a texture for one platform",
        example: r#"{"asset": "Assets/Art/Coin.png", "platform": "Android", "max_size": 512, "format": "ASTC_6x6"}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let mut importer = Importer::read(files, &self.asset, "TextureImporter")?;
        let (names, index) = find(&importer, &self.platform)?;
        let mut entry = platform_settings(&importer, &self.platform)?.clone();
        if index.is_none() {
            entry.set("buildTarget", names[usize::from(files.editor_release().is_none_or(|(year, _)| year >= 6000))]);
        }
        if self.max_size.is_some_and(|size| !size.is_power_of_two() || !(32..=16_384).contains(&size)) {
            return Err(Error::invalid("The largest size is a power of two from 32 to 16384.").next_step("Give one."));
        }
        if self.quality.is_some_and(|quality| quality > 100) {
            return Err(Error::invalid("The quality runs from 0 to 100.").next_step("Give such a number."));
        }
        let format = self.format.as_deref().map(|typed| {
            formats().find(|(name, _)| name.eq_ignore_ascii_case(typed)).map(|(_, number)| number).ok_or_else(|| {
                Error::invalid(format!("There is no texture format {typed:.80}."))
                    .closest(typed, formats().map(|(name, _)| name))
            })
        });
        let values = [
            ("overridden", (!names.contains(&DEFAULT)).then(|| self.overridden.unwrap_or(true).into())),
            ("maxTextureSize", self.max_size.map(i64::from)),
            ("textureFormat", format.transpose()?),
            ("compressionQuality", self.quality.map(i64::from)),
        ];
        let asset = importer.asset.clone();
        for (key, value) in values.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            entry.set(key, value);
            step.does(format!("Set {key} of {asset} on {} to {value}.", self.platform));
        }
        let place = index.unwrap_or(entries(&importer).len());
        if let Some(list) = importer.settings.get_mut(LIST).and_then(Value::items_mut) {
            match list.get_mut(place) {
                Some(present) => *present = entry,
                None => list.push(entry),
            }
        }
        importer.write(step, &format!("{LIST}[{place}]"))?;
        Ok(json!({"path": asset}))
    }
}
