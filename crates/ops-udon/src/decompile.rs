//! `udon decompile`

use std::path::Path;

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step};
use scenewright_udon_decompiler::{Companions, decompile};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::place::Found;
use crate::reply::{Paging, with_notes};
use crate::{Database, Place, TOOL};

/// Renders a compiled Udon program as C#, to see what a program in a world does. It is not the original source: read
/// `fidelity` and `warnings` first. Assembly text has lost its constants, so prefer an asset, whose serialized program
/// has them.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Decompile {
    /// Assembly text.
    uasm: Option<String>,
    /// A `.uasm` file, a program asset or a serialized program. With `uasm`, only the name.
    file: Option<String>,
    /// A folder of API tables, in place of the project's SDK.
    externs: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Operation for Decompile {
    const INFO: Info = Info {
        tool: TOOL,
        op: "decompile",
        summary: "Read a compiled program as C#",
        example: r#"{"file": "Assets/Udon/Door.asset"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let place = Place::of(step);
        let database = Database::open(&place, self.externs.as_deref())?;
        let report = match (&self.uasm, &self.file) {
            (Some(text), file) => {
                let (file, api) = (file.as_deref().unwrap_or("<inline>"), database.api());
                with_notes(&decompile(file, text.as_bytes(), &Companions::default(), api)?, api)?
            }
            (None, Some(typed)) => {
                let found = place.find(typed)?;
                place.expect_kind(&found, &["uasm", "asset", "txt", "bytes"])?;
                of_file(&place, &found, &database)?
            }
            (None, None) => return Err(Error::invalid("No program was given.").next_step("Pass `uasm` or `file`.")),
        };
        self.paging.cut(report, "source")
    }
}

/// The report of each file. A folder stands for the programs below it.
pub fn decompile_all(place: &Place, paths: &[String], externs: Option<&str>) -> Result<Vec<Json>> {
    let (database, mut reports) = (Database::open(place, externs)?, Vec::new());
    for typed in paths {
        let found = place.find(typed)?;
        let files = if place.is_folder(&found)? { programs_in(place, &found)? } else { vec![found] };
        for file in files {
            reports.push(of_file(place, &file, &database)?);
        }
    }
    Ok(reports)
}

fn programs_in(place: &Place, folder: &Found) -> Result<Vec<Found>> {
    let holds_program = |bytes: &[u8]| {
        ["  udonAssembly:", "  heap:", "  serializedProgram"]
            .iter()
            .any(|key| memchr::memmem::find(bytes, key.as_bytes()).is_some())
    };
    let mut programs = Vec::new();
    for file in place.files_in(folder, &["uasm", "asset"])? {
        if place.expect_kind(&file, &["uasm"]).is_ok() || holds_program(&place.read(&file)?) {
            programs.push(file);
        }
    }
    Some(programs).filter(|programs| !programs.is_empty()).ok_or_else(|| {
        Error::not_found(format!("{} holds no Udon program.", folder.name())).next_step("Name a .uasm or .asset file.")
    })
}

fn of_file(place: &Place, file: &Found, database: &Database) -> Result<Json> {
    let (name, bytes) = (file.name(), place.read(file)?);
    let heap = place.read_if_there(&Path::new(name).with_extension("heap.json").to_string_lossy())?;
    // The SDK names a serialized program after the GUID of its program asset.
    let guid = if let Found::Asset(path) = file { place.files.guid_of(path)? } else { None };
    let serialized =
        guid.and_then(|guid| place.files.existing(&format!("Assets/SerializedUdonPrograms/{guid}.asset")).ok());
    let serialized = serialized.map(|path| place.files.read_owned(&path)).transpose()?;
    with_notes(&decompile(name, &bytes, &Companions { heap, serialized }, database.api())?, database.api())
}
