//! `unity_asset media_info`

use scenewright_avatar::{Asset, Imported, Variant};
use scenewright_files::{AssetPath, Code, EntryKind, Error, Files, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step};
use scenewright_ops_assets::asset_type;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{Sound, clips};

const TEXTURE_ID: i64 = 2_800_000;

/// For an image: its `size`, and on `pc` and `android` the size, format and bytes that its import settings should
/// give it. For a WAV, AIFF, FLAC, Ogg Vorbis or MP3 file: its `seconds`, `channels`, `rate` and `samples` before
/// import. For a model: its animation `clips`, whether they are `defined` in its settings or are the file's takes,
/// and whether they are `imported`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MediaInfo {
    /// An image, a sound or a model.
    asset: String,
}

impl Operation for MediaInfo {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "media_info",
        summary: "Image size, sound length or model clips",
        example: r#"{"asset": "Assets/Art/Coin.png"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let path = files.known(&self.asset)?;
        match asset_type::of(&path, EntryKind::File) {
            "Texture" => {
                let image = Imported::read(step.project, &Asset::File(path.clone(), TEXTURE_ID))?;
                let on = |it: &Variant| json!({"size": it.size, "format": it.format, "bytes": it.bytes});
                Ok(json!({
                    "path": path, "size": image.size, "mipmaps": image.has_mipmaps, "pc": on(&image.pc),
                    "android": on(&image.mobile),
                }))
            }
            "AudioClip" => sound(files, &path),
            "Model" => clips::describe(files, &path),
            _ => Err(Error::invalid(format!("{path} is not an image, a sound or a model."))
                .next_step("`unity_asset info` describes any asset.")),
        }
    }
}

fn sound(files: &Files, path: &AssetPath) -> Result<Json> {
    let sound = Sound::read(&files.read_owned(path)?).ok_or_else(|| {
        Error::new(
            Code::Unreadable,
            format!("{path} is not a WAV, AIFF, FLAC, Ogg Vorbis or MP3 file that can be read."),
        )
        .next_step("If it is a Git LFS pointer, run `git lfs pull`.")
    })?;
    let Sound { channels, rate, samples } = sound;
    Ok(json!({"path": path, "seconds": sound.seconds(), "channels": channels, "rate": rate, "samples": samples}))
}
