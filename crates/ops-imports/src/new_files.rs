//! `unity_asset add_file` and `write_text`

use std::fs;
use std::path::Path;

use scenewright_files::{AssetPath, Code, EntryKind, Error, Files, Result};
use scenewright_ops::{Effect, Evidence, Hazard, Info, Operation, Step, count};
use scenewright_ops_assets::asset_type;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::meta::shows_info;

const MAX_BYTES: u64 = 512 << 20;
const SHADER_SOURCES: [&str; 4] = ["cginc", "compute", "hlsl", "shader"];
/// A plan shows the text that it would write before anyone has approved it, so no text or code comes from outside.
const MEDIA: [&str; 5] = ["AudioClip", "Font", "Model", "Texture", "VideoClip"];

/// Copies a file of this machine into Assets, up to 512 MiB. Unity writes its import settings when it first imports it.
/// A source outside the project makes the plan risky. It must be an image, sound, video, model or font, and not hidden.
/// Other files may hold passwords.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddFile {
    /// The file: its whole path, or its path in the project.
    source: String,
    /// Its new path below Assets, with the same extension.
    path: String,
    /// Replace a file that is there, which is risky. Its GUID and import settings stay.
    #[serde(default)]
    overwrite: bool,
}

impl Operation for AddFile {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "add_file",
        summary: "Copy a file from the disk into Assets",
        example: r#"{"source": "C:/Art/Coin.png", "path": "Assets/Art/Coin.png"}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let path = in_assets(files, &self.path)?;
        let bytes = match files.path(&self.source) {
            Ok(_) => {
                let source = files.existing(&self.source)?;
                expect_extension(&source, &path)?;
                if source.is_in_settings() || source.package_name() == Some(source.name()) {
                    return Err(Error::invalid(format!("{source} holds settings, and is not an asset.")));
                }
                expect_size(source.as_str(), files.size(&source)?)?;
                files.read_owned(&source)?
            }
            Err(_) => {
                let bytes = read_outside(&files.root().join(self.source.trim_matches('"').replace('\\', "/")), &path)?;
                let text = format!("It copies {} into the project, from outside its assets.", self.source);
                step.risks(Hazard::SendsOutsideProject, text);
                bytes
            }
        };
        step.does(format!("Copy {} to {path} ({}).", self.source, count(bytes.len(), "byte")));
        put(step, &path, bytes, self.overwrite)
    }
}

/// The rules go by where links lead, not by the name that was typed.
fn read_outside(typed: &Path, to: &AssetPath) -> Result<Vec<u8>> {
    let absent = |error| {
        Error::not_found(format!("{} cannot be read: {error}.", typed.display())).next_step("Give a file's whole path.")
    };
    // On Windows, even a look at such a path signs in to that machine.
    if typed.to_string_lossy().replace('\\', "/").starts_with("//") {
        return Err(Error::new(Code::Forbidden, format!("{} is a network path.", typed.display()))
            .next_step("Copy the file to this machine first."));
    }
    let source = dunce::canonicalize(typed).map_err(absent)?;
    let (shown, facts) = (source.display().to_string(), fs::metadata(&source).map_err(absent)?);
    if !facts.is_file() {
        return Err(Error::invalid(format!("{shown} is not a file.")).next_step("Add a folder's files one by one."));
    }
    let listed = AssetPath::listed(shown.replace('\\', "/").trim_start_matches('/'));
    if listed.is_private() || !MEDIA.contains(&asset_type::of(&listed, EntryKind::File)) {
        return Err(Error::new(
            Code::Forbidden,
            format!("{shown} is hidden, or of a type that is not taken from outside."),
        )
        .next_step("Copy it into Assets yourself."));
    }
    expect_extension(&listed, to)?;
    expect_size(&shown, facts.len())?;
    fs::read(&source).map_err(absent)
}

fn expect_extension(source: &AssetPath, to: &AssetPath) -> Result<()> {
    let [from, into] = [source, to].map(|path| path.extension().replace("jpeg", "jpg").replace("tiff", "tif"));
    if from == into {
        return Ok(());
    }
    Err(Error::invalid(format!("{to} has another extension than {}.", source.name()))
        .next_step(format!("End the path with .{from}.")))
}

fn expect_size(source: &str, size: u64) -> Result<()> {
    if size <= MAX_BYTES {
        return Ok(());
    }
    Err(Error::new(Code::Limit, format!("{source} is over the limit of {} MiB.", MAX_BYTES >> 20))
        .next_step("Copy it into Assets yourself."))
}

/// Writes a shader's source or a TextAsset, such as a `.json` or `.csv` file, with its `.meta` file and any folder
/// above it. The text is not checked or compiled.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WriteText {
    /// The file, below Assets.
    path: String,
    /// All of its text.
    text: String,
    /// Replace a file that is there, which is risky. Its GUID stays.
    #[serde(default)]
    overwrite: bool,
}

impl Operation for WriteText {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "write_text",
        summary: "Write a shader or a TextAsset",
        example: r#"{"path": "Assets/Data/Prices.csv", "text": "item,price\n"}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let path = in_assets(step.project.files(), &self.path)?;
        let is_text = asset_type::of(&path, EntryKind::File) == asset_type::TEXT;
        if !is_text && !SHADER_SOURCES.contains(&path.extension().as_str()) {
            return Err(Error::invalid(format!("{path} is neither a shader's source nor a TextAsset."))
                .next_step("End the path with .shader, .hlsl, .json, .txt or the like. `unity_script` writes C#."));
        }
        step.does(format!("Write {path} ({}).", count(self.text.lines().count(), "line")));
        put(step, &path, self.text.into_bytes(), self.overwrite)
    }
}

fn in_assets(files: &Files, typed: &str) -> Result<AssetPath> {
    let path = files.writable(typed)?;
    if path.as_str().starts_with("Assets/") && !path.is_meta() {
        return Ok(path);
    }
    Err(Error::invalid(format!("{path} is not the path of an asset below Assets.")).next_step("Give such a path."))
}

fn put(step: &mut Step<'_>, path: &AssetPath, bytes: Vec<u8>, overwrite: bool) -> Result<Json> {
    if overwrite && step.project.files().kind(path)? == Some(EntryKind::File) {
        step.risks(Hazard::Deletes, format!("It replaces all that {path} holds."));
        step.project.files_mut().write(path, bytes)?;
    } else {
        step.project.files_mut().create_asset(path, bytes)?;
    }
    shows_info(step, path);
    Ok(json!({"path": path, "guid": step.project.files().guid_of(path)?}))
}
