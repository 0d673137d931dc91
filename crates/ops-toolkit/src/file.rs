//! `unity_ui outline` and `write_file`

use scenewright_files::{AssetPath, Code, Error, Files, Result};
use scenewright_ops::{Effect, Hazard, Info, Operation, ReadBack, Step};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::{edit, uss, uxml};

const MAX_BYTES: u64 = 8 << 20;
const MARK: char = '\u{feff}';
const EITHER: &[&str] = &["uxml", "uss", "tss"];

pub fn of_kind(path: AssetPath, extensions: &[&str]) -> Result<AssetPath> {
    if extensions.contains(&path.extension().as_str()) {
        return Ok(path);
    }
    Err(Error::invalid(format!("{path} is not a .{} file.", extensions.join(" or ."))).next_step("Name such a file."))
}

fn expect_small(path: &AssetPath, bytes: u64) -> Result<()> {
    let too_large = || Error::new(Code::Limit, format!("{path} may have at most 8 MiB.")).next_step("Split it.");
    if bytes > MAX_BYTES { Err(too_large()) } else { Ok(()) }
}

pub struct Source {
    pub path: AssetPath,
    /// Without a byte-order mark.
    pub text: String,
    has_mark: bool,
}

impl Source {
    pub fn open(files: &Files, typed: &str, extensions: &[&str]) -> Result<Self> {
        let path = of_kind(files.existing(typed)?, extensions)?;
        expect_small(&path, files.size(&path)?)?;
        let text = String::from_utf8(files.read_owned(&path)?)
            .map_err(|_| Error::invalid(format!("{path} is not UTF-8.")).next_step("Save it as UTF-8."))?;
        Ok(Self { has_mark: text.starts_with(MARK), text: text.trim_start_matches(MARK).to_owned(), path })
    }

    pub fn line_break(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    pub fn save(&self, step: &mut Step<'_>, text: &str) -> Result<()> {
        check(&self.path, text)?;
        let marked: String = self.has_mark.then_some(MARK).into_iter().chain(text.chars()).collect();
        step.project.files_mut().write(&self.path, marked.into_bytes())?;
        read_back(step, &self.path);
        Ok(())
    }
}

fn check(path: &AssetPath, text: &str) -> Result<()> {
    expect_small(path, text.len() as u64)?;
    if path.extension() == "uxml" { uxml::parse(path, text).map(drop) } else { uss::rules(path, text).map(drop) }
}

pub fn read_back(step: &mut Step<'_>, path: &AssetPath) {
    step.reads_back(ReadBack::new(path.as_str(), "unity_asset", "info", json!({"asset": path})));
}

/// Reads a UXML file as a `hierarchy` of tags and attributes, or a style sheet's `selectors`, the `variables` that it
/// defines and the `referenced` ones that it uses.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    /// A `.uxml`, `.uss` or `.tss` file.
    path: String,
    /// How many levels of elements to give. 5 by default.
    depth: Option<usize>,
}

impl Operation for Outline {
    const INFO: Info = Info {
        effect: Effect::Read,
        ..edit("outline", "Read UXML elements or USS variables", r#"{"path": "Assets/UI/Menu.uxml"}"#)
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let Source { path, text, .. } = Source::open(step.project.files(), &self.path, EITHER)?;
        if path.extension() != "uxml" {
            return uss::outline(&path, &text);
        }
        let hierarchy = uxml::outline(uxml::parse(&path, &text)?.root_element(), self.depth.unwrap_or(5));
        Ok(json!({"path": path, "hierarchy": hierarchy}))
    }
}

/// Writes a UXML file or a style sheet, with no editor. UXML that is not well formed is refused, and so is a sheet
/// with a brace, string or comment left open. Names of elements and properties are not checked.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WriteFile {
    /// A `.uxml`, `.uss` or `.tss` file.
    path: String,
    /// Its whole text.
    text: String,
    /// Replace a file that is there, which is risky. Its GUID and line endings stay.
    #[serde(default)]
    overwrite: bool,
}

impl Operation for WriteFile {
    const INFO: Info =
        edit("write_file", "Write a UXML or USS file", r#"{"path": "Assets/UI/Hud.uss", "text": ".a { top: 0; }"}"#);

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let path = of_kind(step.project.files().writable(&self.path)?, EITHER)?;
        let text = self.text.trim_start_matches(MARK);
        if step.project.files().kind(&path)?.is_none() {
            check(&path, text)?;
            step.project.files_mut().create_asset(&path, text.into())?;
            step.does(format!("Create {path}."));
            read_back(step, &path);
        } else if self.overwrite {
            let old = Source::open(step.project.files(), path.as_str(), EITHER)?;
            step.does(format!("Overwrite {path}. Its GUID stays."));
            step.loses(format!("The text that {path} has until now."));
            step.risks(Hazard::Deletes, format!("It replaces all the text of {path}."));
            old.save(step, &text.replace("\r\n", "\n").replace('\n', old.line_break()))?;
        } else {
            return Err(Error::new(Code::AlreadyExists, format!("{path} already exists."))
                .next_step("Choose another path, or overwrite it."));
        }
        Ok(json!({"path": path}))
    }
}
