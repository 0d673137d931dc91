//! `udon build`

use foldhash::HashMap;
use scenewright_files::{AssetPath, Code, Error, Result, fold};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step, count};
use scenewright_project::scan;
use scenewright_udon_asm::{print, write_heap};
use scenewright_udon_compiler::{Diagnostic, Location};
use scenewright_udon_inspect::render_diagnostics;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::reply::with_notes;
use crate::{Job, Place, Sources, TOOL};

/// Compiles behaviours, and writes `CLASS.uasm` and `CLASS.heap.json` for each: its assembly, and the initial values
/// that assembly text cannot hold. These are for your own tools and for `decompile`. `attach` puts a behaviour
/// in a world.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Build {
    #[serde(flatten)]
    sources: Sources,
    /// The folder to write in. Files of the same names are replaced.
    out: String,
}

impl Operation for Build {
    const INFO: Info = Info {
        tool: TOOL,
        op: "build",
        summary: "Write assembly and heap values",
        example: r#"{"paths": ["Assets/Scripts"], "out": "Assets/Built"}"#,
        effect: Effect::Edit,
        evidence: Evidence::StandIn,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let out = step.project.files().writable(&self.out)?;
        let built = Built::new(self.sources.job(&Place::of(step))?)?;
        expect_compiled(&built.diagnostics)?;
        step.does(format!(
            "Write the Udon assembly and heap values of {} in {out}.",
            count(built.programs.len(), "behaviour")
        ));
        step.warns("The SDK imports a .uasm file without its heap values, so do not put that program on an object.");
        built.files().try_for_each(|(name, text)| save(step, &out, &name, text))?;
        built.json(out.as_str())
    }
}

pub(crate) fn expect_compiled(diagnostics: &[Diagnostic]) -> Result<()> {
    let Some(error) = diagnostics.iter().find(|each| each.is_error()) else { return Ok(()) };
    let Location { file, start_line, .. } = &error.location;
    Err(Error::new(Code::Compile, format!("{file}:{start_line}: {} {}", error.rule.code, error.message))
        .next_step("`udon inspect` gives every error, with its fix.")
        .at(file, Some(*start_line as usize), None))
}

/// Writes a file that can be made again, so replacing it is no risk.
pub(crate) fn save(step: &mut Step<'_>, folder: &AssetPath, name: &str, text: &str) -> Result<()> {
    let files = step.project.files_mut();
    let path = files.writable(&format!("{folder}/{name}"))?;
    match files.kind(&path)? {
        Some(_) => files.write(&path, text.into()),
        None => files.create_asset(&path, text.into()).map(drop),
    }
}

pub struct Built {
    job: Job,
    diagnostics: Vec<Diagnostic>,
    /// Each class, with its assembly and its heap values. There is none after any error.
    programs: Vec<(String, String, String)>,
}

fn file_names(class: &str) -> [String; 2] {
    ["uasm", "heap.json"].map(|extension| format!("{class}.{extension}"))
}

impl Built {
    pub fn new(job: Job) -> Result<Self> {
        let compilation = job.compile();
        let behaviours = if compilation.has_errors() { &[][..] } else { &compilation.behaviours };
        if behaviours.is_empty() && !compilation.has_errors() {
            return Err(Error::not_found("The sources have no behaviour to build.")
                .next_step("Derive a class that is not abstract from UdonSharpBehaviour."));
        }
        let mut by_file = HashMap::default();
        for name in behaviours.iter().map(|behaviour| &behaviour.name) {
            if let Some(other) = by_file.insert(fold(name), name) {
                let message = format!("{name} and {other} would have one file on Windows and macOS.");
                return Err(Error::new(Code::Ambiguous, message).next_step("Rename one, or build them apart."));
            }
        }
        let programs: Vec<_> =
            behaviours.iter().filter_map(|it| Some((&it.name, &it.output.as_ref()?.program))).collect();
        let programs =
            scan(&programs, "Writing", &|_, _, _| (), |(name, it)| ((*name).clone(), print(it), write_heap(it)));
        Ok(Self { job, diagnostics: compilation.diagnostics, programs })
    }

    pub fn compiles(&self) -> bool {
        !self.programs.is_empty()
    }

    /// Each file's name and text.
    pub fn files(&self) -> impl Iterator<Item = (String, &str)> {
        self.programs
            .iter()
            .flat_map(|(class, assembly, heap)| file_names(class).into_iter().zip([&**assembly, &**heap]))
    }

    pub fn json(&self, folder: &str) -> Result<Json> {
        let programs = self.programs.iter().map(|(class, ..)| {
            let [assembly, heap] = file_names(class).map(|name| format!("{folder}/{name}"));
            json!({"name": class, "assembly": assembly, "heap": heap})
        });
        let api = self.job.database.api();
        let json = json!({
            "schemaVersion": 1,
            "compiles": self.compiles(),
            "diagnostics": self.diagnostics,
            "programs": programs.collect::<Json>(),
            "externDb": {"resolved": api.is_resolved(), "externCount": api.extern_count()},
        });
        with_notes(&json, api)
    }

    /// The diagnostics, with snippets of source.
    pub fn text(&self, colour: bool) -> String {
        render_diagnostics(&self.diagnostics, &self.job.sources, colour)
    }
}
