//! From the arguments that name C# to what the compiler is given.

use foldhash::HashSet;
use scenewright_compile::{decode, has_code_page};
use scenewright_files::{AssetPath, Code, Error, Files, Result};
use scenewright_scripts::{Assembly, Side, symbols};
use scenewright_udon_compiler::{Compilation, Options, Source, compile};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::database::Database;
use crate::place::{Found, Place};
use crate::reach::SDK_SYMBOLS;
use crate::scripts::Scripts;

const MAX_FILES: usize = 20_000;
const MAX_BYTES: usize = 128 << 20;

#[derive(Default, Deserialize, JsonSchema)]
pub struct Sources {
    /// Files and folders of C#. With no sources at all, every behaviour of the project.
    #[serde(default)]
    pub paths: Vec<String>,
    /// The whole text of one file.
    pub source: Option<String>,
    /// What diagnostics call `source`. Default: `<inline>`.
    pub file: Option<String>,
    /// The names and texts of several files, in place of `source`.
    #[serde(default)]
    pub sources: Vec<Inline>,
    /// More symbols for `#if`.
    #[serde(default)]
    pub defines: Vec<String>,
    /// A folder of API tables, in place of the project's SDK.
    pub externs: Option<String>,
    /// `false` is `-O0`: the program does each operation as it is written. Default: `true`.
    pub optimise: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inline {
    name: String,
    text: String,
}

/// All that one compilation needs.
pub struct Job {
    /// Those that were asked for, and then the project's scripts that they may use.
    pub(crate) sources: Vec<Source>,
    pub(crate) options: Options,
    pub database: Database,
}

impl Sources {
    pub fn job(self, place: &Place) -> Result<Job> {
        let Self { mut paths, source, file, mut sources, defines, externs, optimise } = self;
        match (source, file) {
            _ if !sources.is_empty() => {}
            (Some(text), name) => sources.push(Inline { name: name.unwrap_or_else(|| "<inline>".into()), text }),
            (None, name) => paths.extend(name),
        }
        let scripts = place.project().map(Scripts::of);
        let mut found = Vec::new();
        for typed in &paths {
            found.extend(scripts_at(place, scripts.as_ref(), place.find(typed)?)?);
        }
        if paths.is_empty() && sources.is_empty() {
            let nothing = || Error::invalid("No C# was given.").next_step("Name files or folders, or pass `source`.");
            found = behaviours_in(scripts.as_ref().ok_or_else(nothing)?, None)?;
        }
        let inline =
            sources.into_iter().map(|Inline { name, text }| Source::new(name, text.trim_start_matches('\u{feff}')));
        let sources = read(place, inline.collect(), found)?;
        let mut job = Job::new(place, sources, scripts.as_ref(), defines, externs.as_deref())?;
        job.options.unoptimised = optimise == Some(false);
        Ok(job)
    }
}

impl Job {
    /// `None` for a project with no behaviour.
    pub fn of_project(place: &Place) -> Result<Option<Self>> {
        let scripts = Scripts::of(place.files);
        let sources = read(place, Vec::new(), scripts.behaviours(None).into_iter().map(Found::Asset).collect())?;
        (!sources.is_empty()).then(|| Self::new(place, sources, Some(&scripts), Vec::new(), None)).transpose()
    }

    fn new(
        place: &Place,
        mut sources: Vec<Source>,
        scripts: Option<&Scripts>,
        defines: Vec<String>,
        externs: Option<&str>,
    ) -> Result<Self> {
        let roots = Some(sources.len());
        if let Some(scripts) = scripts {
            scripts.add_used(&mut sources);
        }
        // Unity's settings and csc hold several in one text.
        let defines = defines.iter().flat_map(|list| list.split([';', ',', ' '])).filter(|name| !name.is_empty());
        let mut defines: Vec<_> = defines.chain(SDK_SYMBOLS).map(str::to_owned).collect();
        defines.extend(place.project().and_then(symbols_of_upload).unwrap_or_else(symbols_of_vrchats_unity));
        let options = Options { defines, roots, ..Options::default() };
        Ok(Self { sources, options, database: Database::open(place, externs)? })
    }

    pub fn compile(&self) -> Compilation {
        compile(&self.sources, self.database.api(), &self.options)
    }
}

fn symbols_of_upload(files: &Files) -> Option<Vec<String>> {
    let assembly = Assembly::predefined(&files.path("Assets/Any.cs").ok()?);
    symbols(files, &assembly, Side::Player).ok().map(Vec::from_iter)
}

fn symbols_of_vrchats_unity() -> Vec<String> {
    let releases = (2017..=2022).flat_map(|year| (1..=if year < 2020 { 4 } else { 3 }).map(move |minor| (year, minor)));
    let newer = releases.map(|(year, minor)| format!("UNITY_{year}_{minor}_OR_NEWER"));
    newer.chain(["UNITY_2022", "UNITY_2022_3", "UNITY_STANDALONE"].map(str::to_owned)).collect()
}

fn scripts_at(place: &Place, scripts: Option<&Scripts>, found: Found) -> Result<Vec<Found>> {
    if !place.is_folder(&found)? {
        return place.expect_kind(&found, &["cs"]).map(|()| vec![found]);
    }
    match (&found, scripts) {
        (Found::Asset(folder), Some(scripts)) => behaviours_in(scripts, Some(folder)),
        (Found::Loose(_, folder), Some(scripts)) if folder == place.files.root() => behaviours_in(scripts, None),
        _ => Some(place.files_in(&found, &["cs"])?).filter(|all| !all.is_empty()).ok_or_else(|| {
            Error::not_found(format!("{} holds no .cs file.", found.name()))
                .next_step("Name the folder of your scripts.")
        }),
    }
}

fn behaviours_in(scripts: &Scripts, folder: Option<&AssetPath>) -> Result<Vec<Found>> {
    let name = folder.map_or("The project", AssetPath::as_str);
    Some(scripts.behaviours(folder).into_iter().map(Found::Asset).collect::<Vec<_>>())
        .filter(|found| !found.is_empty())
        .ok_or_else(|| {
            Error::not_found(format!("{name} has no Udon behaviour."))
                .next_step("Derive a class from UdonSharpBehaviour, in a script outside Editor folders.")
        })
}

pub(crate) fn source(name: &str, bytes: &[u8]) -> Source {
    Source { has_code_page: has_code_page(bytes), ..Source::new(name, decode(bytes)) }
}

fn read(place: &Place, mut sources: Vec<Source>, mut found: Vec<Found>) -> Result<Vec<Source>> {
    let mut names = HashSet::default();
    if let Some(Source { name, .. }) = sources.iter().find(|source| !names.insert(source.name.clone())) {
        return Err(Error::invalid(format!("Two sources are named {name}.")).next_step("Give each its own name."));
    }
    let mut places = HashSet::default();
    found.retain(|found| {
        let is_new = if let Found::Loose(_, path) = found { places.insert(path.clone()) } else { true };
        is_new && names.insert(found.name().to_owned())
    });
    let mut bytes: usize = sources.iter().map(|source| source.text.len()).sum();
    for found in found {
        let source = source(found.name(), &place.read(&found)?);
        bytes += source.text.len();
        if bytes > MAX_BYTES || sources.len() >= MAX_FILES {
            let message = format!("The sources are over the limit of {MAX_FILES} files or {} MiB.", MAX_BYTES >> 20);
            return Err(Error::new(Code::Limit, message).next_step("Name only the folders that hold Udon scripts."));
        }
        sources.push(source);
    }
    Ok(sources)
}
