//! `udon test`

use std::path::{Path, PathBuf};

use scenewright_compile::Dotnet;
use scenewright_files::{Code, Error, Files, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step, Unplanned};
use scenewright_plan::{Environment, Workspace};
use scenewright_udon_inspect::render_diagnostics;
use scenewright_udon_test::{Fast, MOST_ORDERS, MOST_ROWS, Options, Origin, Report, keep, kept, run, run_fast};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::reply::{Paging, to_json};
use crate::{Place, Sources, TOOL};

const USUAL_ROWS: usize = 10;

/// Compiles behaviours, and runs their `[UdonTest]` and `[TsukimiTest]` methods on the bytecode, in Scenewright's own
/// Udon machine. A case is `passed`, `assertFailed`, `halted` (as it would be in VRChat) or `notRunnable` (it needs
/// what the machine lacks: read `detail`). `allPassed` is false too when there is no test, or one could not run.
/// Put tests in a `partial` part of the class, inside `#if UDON_TEST`. `Mimic.Join`, `Become`, `Deliver` and `Leave`
/// play several players: see `spec builtins`.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Test {
    #[serde(flatten)]
    pub sources: Sources,
    /// Run the tests as plain C# on .NET. That checks the rules that you wrote, and not the compiled form.
    #[serde(default)]
    pub fast: bool,
    /// Only the tests with this in their `Class.Method`.
    pub filter: Option<String>,
    /// Also give each test's steps and externs.
    #[serde(default)]
    pub cost: bool,
    /// Also give the run's modelled cost by method, source line and extern.
    #[serde(default)]
    pub profile: bool,
    /// The rows of each list of the profile: 10 unless given, and at most 200.
    pub top: Option<usize>,
    /// Also run each network test in this many seeded delivery orders. After each, the players must agree.
    pub explore: Option<u32>,
    /// Repeat the delivery order that a case gave as its `seed`.
    pub seed: Option<u32>,
    /// The folder of a Unity project, with which the results are kept. Nothing is written inside it.
    #[serde(rename = "projectPath")]
    pub project_path: Option<String>,
    /// Run nothing, and give the results that were last kept with the project.
    #[serde(default)]
    pub last: bool,
    /// Only the command line sets it, for the window in Unity.
    #[serde(skip)]
    pub from_editor: bool,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for Test {
    const INFO: Info = Info {
        tool: TOOL,
        op: "test",
        summary: "Run [UdonTest] methods",
        example: r#"{"paths": ["Assets/Scripts/Counter.cs"]}"#,
        effect: Effect::Read,
        evidence: Evidence::StandIn,
        upstream: &[],
    };
    const UNPLANNED: Option<Unplanned> =
        Some(Unplanned { name: "udon.test", does: "`fast` runs C# on this machine", only_with: Some("fast") });

    fn run(mut self, step: &mut Step<'_>) -> Result<Json> {
        let paging = std::mem::take(&mut self.paging);
        let tested = self.report(&Place::of(step), false)?;
        step.report.is_negative = !tested.report.all_passed;
        let json = tested.json()?;
        let key =
            if json["diagnostics"].as_array().is_some_and(|all| !all.is_empty()) { "diagnostics" } else { "cases" };
        paging.cut_beside(json, key, "profile")
    }
}

pub struct Tested {
    pub report: Report,
    /// For a terminal, if the sources do not compile.
    errors: Option<String>,
    /// Why the results could not be kept, which is no reason to lose them.
    warning: Option<String>,
}

impl Tested {
    pub fn json(&self) -> Result<Json> {
        let mut json = to_json(&self.report)?;
        self.warning.iter().for_each(|warning| json["warnings"] = json!([warning]));
        Ok(json)
    }

    pub fn text(&self) -> String {
        let text = self.errors.clone().unwrap_or_else(|| self.report.text());
        format!("{}\n{}", text.trim_end(), self.warning.as_deref().unwrap_or_default())
    }
}

impl Test {
    pub fn report(self, place: &Place, colour: bool) -> Result<Tested> {
        self.check()?;
        let rows = self.top.unwrap_or(USUAL_ROWS);
        let mut tested = self.whole_report(place, colour)?;
        tested.report.profile.iter_mut().for_each(|profile| profile.keep(rows));
        Ok(tested)
    }

    fn check(&self) -> Result<()> {
        let (message, next_step) = if self.profile && self.fast {
            ("Plain C# has no steps, so it has no profile.".to_owned(), "Leave out `fast` or `profile`.")
        } else if self.top.is_some_and(|rows| !(1..=MOST_ROWS).contains(&rows)) {
            (format!("`top` is from 1 to {MOST_ROWS}."), "Use `filter` to profile fewer tests.")
        } else if self.explore.is_some_and(|orders| !(1..=MOST_ORDERS).contains(&orders)) {
            (format!("`explore` is from 1 to {MOST_ORDERS}."), "Start with 100 orders.")
        } else if self.explore.is_some() && self.seed.is_some() {
            ("`seed` repeats one order, and `explore` tries many.".to_owned(), "Give one of them.")
        } else {
            return Ok(());
        };
        Err(Error::invalid(message).next_step(next_step))
    }

    fn whole_report(self, place: &Place, colour: bool) -> Result<Tested> {
        let named = self.project_path.as_deref().map(|typed| project_at(place, typed)).transpose()?;
        if self.last {
            let own = || place.expect_project("results are kept with one").map(|files| files.root().to_owned());
            let report = kept(&folder_of(place, named.map_or_else(own, Ok)?)?)?;
            return Ok(Tested { report, errors: None, warning: None });
        }
        let mut job = self.sources.job(place)?;
        (job.options.tests, job.options.source_map) = (true, true);
        // Unity does not know the attributes and assertions, so tests hide from it behind this.
        job.options.defines.push("UDON_TEST".to_owned());
        let (compilation, api) = (job.compile(), job.database.api());
        let programs: Vec<_> =
            compilation.behaviours.iter().filter_map(|it| Some(&it.output.as_ref()?.program)).collect();
        let Self { cost, profile, explore, seed, .. } = self;
        let options = Options { filter: self.filter.as_deref(), cost, profile, explore, seed, ..Options::default() };
        let sources: Vec<_> = job.sources.iter().map(|source| (&*source.name, &*source.text)).collect();
        let mut report = if compilation.has_errors() {
            Report::not_compiled(self.fast, compilation.diagnostics.iter().map(to_json).collect::<Result<_>>()?)
        } else if self.fast {
            let (dotnet, cache) = (&Dotnet::find(place.compiler, place.project())?, place.files.cache_folder());
            run_fast(
                &programs,
                api,
                &options,
                &Fast { sources: &sources, defines: &job.options.defines, dotnet, cache },
            )?
        } else {
            run(&programs, api, &options)
        };
        report.profile.iter_mut().for_each(|profile| profile.quote(&sources));
        if self.from_editor {
            report.origin = Origin::Editor;
        }
        let failure = named.and_then(|root| folder_of(place, root).and_then(|folder| keep(&report, &folder)).err());
        let warning = failure.map(|error| format!("The results were not kept. {}", error.message));
        let errors =
            compilation.has_errors().then(|| render_diagnostics(&compilation.diagnostics, &job.sources, colour));
        Ok(Tested { report, errors, warning })
    }
}

fn project_at(place: &Place, typed: &str) -> Result<PathBuf> {
    let (own, spelled) = (place.files.root(), typed.replace('\\', "/"));
    // Only looking at a network path would make Windows sign in to that host.
    if spelled.starts_with("//") && Path::new(&spelled) != own {
        return Err(Error::new(Code::Forbidden, "`projectPath` is a network path, and not this server's project.")
            .next_step("Leave it out."));
    }
    Files::find_root(&own.join(spelled)).map_err(|_| {
        Error::not_found(format!("`projectPath` is {typed}, and no Unity project is there."))
            .next_step("Name the folder that holds Assets and ProjectSettings, or leave it out.")
    })
}

/// The user's folder for a project. It lies in the home that also holds the cache.
fn folder_of(place: &Place, root: PathBuf) -> Result<PathBuf> {
    let home = place.files.cache_folder().and_then(Path::parent).map(Path::to_owned);
    Ok(Workspace::new(root, Environment::new(home)).own_folder()?.folder.clone())
}
