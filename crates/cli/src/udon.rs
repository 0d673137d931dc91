//! `udon`. It needs no project, and reads whatever files the person names.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use scenewright_engine::udon::{self, Built, Database, Place, Sources, Test, project_above};
use scenewright_engine::{CompilerChoice, Error, Reply, Result, Verdict, escape_hidden, files_for_reading};
use serde_json::{Value as Json, json};

use crate::commands::{Commands, worded};
use crate::results::{self, write};
use crate::words::{list, text};

#[derive(Subcommand)]
pub enum Command {
    /// Compile, test and decompile VRChat world scripts, with no Unity
    #[command(subcommand)]
    Udon(Action),
}

#[derive(Subcommand)]
pub enum Action {
    /// Compile behaviours, and show their errors and facts
    Inspect {
        #[command(flatten)]
        input: Input,
        /// Also measure the heap and the instructions
        #[arg(long)]
        cost: bool,
    },
    /// Run the [UdonTest] and [TsukimiTest] methods
    Test {
        #[command(flatten)]
        input: Input,
        /// Run them as plain C# on .NET, which does not check the compiled form
        #[arg(long)]
        fast: bool,
        /// Only those with this in their Class.Method
        #[arg(long, value_name = "TEXT")]
        filter: Option<String>,
        /// Also show each test's steps and externs
        #[arg(long)]
        cost: bool,
        /// Also show the modelled cost by method, line and extern
        #[arg(long)]
        profile: bool,
        /// The rows of each list of the profile [default: 10]
        #[arg(long, value_name = "ROWS")]
        top: Option<usize>,
        /// Also run each network test in this many seeded delivery orders
        #[arg(long, value_name = "ORDERS")]
        explore: Option<u32>,
        /// Repeat the delivery order that a failure named
        #[arg(long)]
        seed: Option<u32>,
        /// Also write the results as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
        /// Keep the results as those of the window in Unity
        #[arg(long, hide = true, conflicts_with_all = ["fast", "last"])]
        from_editor: bool,
        /// Run nothing, and show the project's last results
        #[arg(long, conflicts_with_all = ["paths", "fast", "filter", "cost", "profile", "explore", "seed"])]
        last: bool,
    },
    /// Write each behaviour's assembly and initial heap values
    Build {
        #[command(flatten)]
        input: Input,
        /// A folder outside Assets and Packages [default: Build/Udon]
        #[arg(long, short, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Show compiled programs as C#
    Decompile {
        /// Assembly text, program assets, serialized programs, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<String>,
        #[command(flatten)]
        api: Externs,
    },
    /// List the error codes
    Diagnostics,
    /// Describe the language
    Spec {
        /// subset, api, pitfalls or builtins [default: a map of these]
        topic: Option<String>,
        #[command(flatten)]
        api: Externs,
    },
    /// Write tables of Udon's API from the project's SDK, for --externs
    Externs {
        /// A folder outside Assets and Packages
        dir: PathBuf,
    },
    /// Check that the command runs
    Ping,
}

#[derive(Args)]
pub struct Input {
    /// C# files and folders [default: every behaviour of the project]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// One more symbol for #if
    #[arg(long = "define", value_name = "SYMBOL")]
    defines: Vec<String>,
    /// -O0 turns the optimiser off
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=1))]
    optimisation: u8,
    #[command(flatten)]
    api: Externs,
}

#[derive(Args)]
pub struct Externs {
    /// A folder of API tables [default: SCENEWRIGHT_EXTERNS, or the project's SDK]
    #[arg(long, value_name = "DIR")]
    externs: Option<String>,
}

impl Input {
    fn sources(self) -> Sources {
        let Self { paths, defines, optimisation, api } = self;
        Sources { paths, defines, externs: api.externs, optimise: Some(optimisation > 0), ..Sources::default() }
    }
}

pub fn run(commands: &Commands, Command::Udon(action): Command) -> Result<Reply> {
    let (files, compiler) = (files_for_reading(&root_for(commands, &action))?, CompilerChoice::of_machine());
    let place = &Place::shell(&files, &compiler);
    let colour = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let reply = |is_fine: bool, json: Json, words: &dyn Fn() -> String| Reply {
        verdict: if is_fine { Verdict::Done } else { Verdict::Negative },
        text: (!commands.json).then(words),
        ..json.into()
    };
    match action {
        Action::Inspect { input, cost } => {
            let inspected = udon::inspect(input.sources().job(place)?, cost);
            Ok(reply(inspected.compiles(), inspected.json()?, &|| inspected.text(colour)))
        }
        Action::Test { input, fast, filter, cost, profile, top, explore, seed, junit, from_editor, last } => {
            junit.iter().try_for_each(|file| expect_writable(commands, file, "Give --junit a file"))?;
            junit.as_deref().map_or(Ok(()), expect_report_file)?;
            let project_path = place.project().map(|_| ".".to_owned());
            let test = Test { sources: input.sources(), fast, filter, cost, project_path, last, ..Test::default() };
            let tested = Test { profile, top, explore, seed, from_editor, ..test }.report(place, colour)?;
            junit.iter().try_for_each(|file| write(file, tested.report.junit()))?;
            Ok(reply(tested.report.all_passed, tested.json()?, &|| tested.text()))
        }
        Action::Build { input, out } => {
            let start = project_above(&commands.start).unwrap_or_else(|| commands.start.clone());
            let out = out.unwrap_or_else(|| {
                start.join("Build").join("Udon").components().skip_while(|part| part.as_os_str() == ".").collect()
            });
            expect_writable(commands, &out, "Plan it with `scenewright call udon build`, or give --out a folder")?;
            let built = Built::new(input.sources().job(place)?)?;
            built.files().try_for_each(|(name, text)| write(&out.join(name), text))?;
            let json = built.json(out.to_string_lossy().trim_end_matches(['/', '\\']))?;
            Ok(reply(built.compiles(), json.clone(), &|| build_words(&built.text(colour), &json)))
        }
        Action::Decompile { paths, api } => {
            let mut reports = udon::decompile_all(place, &paths, api.externs.as_deref())?;
            let words = reports.iter().map(decompiled).collect::<Vec<_>>().join("\n");
            let json =
                if reports.len() == 1 { reports.remove(0) } else { json!({"schemaVersion": 1, "programs": reports}) };
            Ok(worded(json.into(), |_| words))
        }
        Action::Diagnostics => Ok(worded(commands.run(udon::TOOL, "diagnostics", Json::Null)?, codes)),
        Action::Spec { topic, api } => {
            let spec = Database::open(place, api.externs.as_deref())?.spec(topic.as_deref());
            Ok(worded(spec.into(), |spec| lines(&spec["text"])))
        }
        Action::Externs { dir } => {
            expect_writable(commands, &dir, "Plan it with `scenewright call udon externs`, or name a folder")?;
            let tables = udon::tables(place)?;
            let api = tables.api()?;
            tables.write(&dir)?;
            let json = json!({"out": dir.to_string_lossy(), "externCount": api.extern_count(), "notes": api.notes()});
            Ok(worded(json.into(), |json| {
                let wrote = format!("Wrote tables of {} externs in {}.", json["externCount"], text(&json["out"]));
                list(&json["notes"]).iter().fold(wrote, |all, note| all + "\n" + &text(note))
            }))
        }
        Action::Ping => Ok(worded(commands.run(udon::TOOL, "ping", Json::Null)?, |answer| text(&answer["status"]))),
    }
}

/// The project that was named, or that of the first path, or that of the working directory. Else just that folder.
fn root_for(commands: &Commands, action: &Action) -> PathBuf {
    let first = match action {
        Action::Inspect { input, .. } | Action::Test { input, .. } | Action::Build { input, .. } => input.paths.first(),
        Action::Decompile { paths, .. } => paths.first(),
        _ => None,
    };
    let of_path = first.filter(|_| commands.start == Path::new(".")).and_then(|path| project_above(path.as_ref()));
    of_path.or_else(|| project_above(&commands.start)).unwrap_or_else(|| commands.start.clone())
}

fn expect_writable(commands: &Commands, path: &Path, advice: &str) -> Result<()> {
    results::expect_writable(commands, path, advice, udon::TOOL)
}

/// With its value forgotten, `--junit` takes the first source.
fn expect_report_file(path: &Path) -> Result<()> {
    if path.is_dir() || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("cs")) {
        let message = format!("--junit would write over {}, which is a script or a folder.", path.display());
        return Err(Error::invalid(message).next_step("Give it a file for the results, such as results.xml."));
    }
    Ok(())
}

fn lines(value: &Json) -> String {
    value.as_str().unwrap_or_default().lines().map(|line| escape_hidden(line) + "\n").collect()
}

fn build_words(diagnostics: &str, answer: &Json) -> String {
    let written = list(&answer["programs"]).iter().flat_map(|program| [&program["assembly"], &program["heap"]]);
    let written: String = written.map(|file| format!("Wrote {}\n", text(file))).collect();
    let outcome = if written.is_empty() { "Nothing was written." } else { &written };
    format!("{}\n{outcome}", diagnostics.trim_end()).trim_start_matches('\n').to_owned()
}

fn decompiled(report: &Json) -> String {
    let warnings =
        list(&report["warnings"]).iter().map(|warning| format!("// Warning: {}\n", text(&warning["message"])));
    let head = format!("// A rendering of {}. It is not the original source.\n", text(&report["file"]));
    format!("{head}{}\n{}", warnings.collect::<String>(), lines(&report["source"]))
}

fn codes(answer: &Json) -> String {
    let rows = list(&answer["diagnostics"]).iter().map(|row| {
        let [code, severity, origin, meaning, fix] =
            ["code", "defaultSeverity", "origin", "en", "fixTemplate"].map(|key| text(&row[key]));
        format!("{code}  {severity}, {origin}\n  {meaning}\n  {fix}\n")
    });
    rows.collect()
}
