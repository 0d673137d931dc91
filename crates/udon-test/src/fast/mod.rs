//! Runs tests as plain C#. .NET runs the user's code, and the machine plays Unity for it: each call to the engine
//! goes through a pipe to the same externs that bytecode uses.

mod allowed;
mod members;
mod process;
mod session;
mod stubs;
mod wire;

use std::path::Path;
use std::rc::Rc;

use scenewright_compile::{Assembly, Dotnet};
use scenewright_files::{Code, Error, Result};
use scenewright_udon_api::Api;
use scenewright_udon_asm::{CostLimit, Program};
use scenewright_udon_machine::Machine;

use self::process::Process;
use self::session::Session;
use crate::suite::Suite;
use crate::{Case, Options, Origin, Report, ending};

const HOST: [&str; 6] = [
    include_str!("host/Attributes.cs"),
    include_str!("host/Assert.cs"),
    include_str!("host/Bridge.cs"),
    include_str!("host/Guard.cs"),
    include_str!("host/Program.cs"),
    include_str!("host/Wire.cs"),
];
const ENGINE: &str = include_str!("Engine.cs");
const MIMIC: &str = "public class Mimic : Scenewright.Mimic { }";
const DEFINES: &str = "COMPILER_UDONSHARP;UDONSHARP";
const ERRORS_SHOWN: usize = 5;
const UNCOUNTED: &str = "Plain C# has no steps, so maxSteps and [CostLimit] were not checked.";

pub struct Fast<'a> {
    /// The name and text of each source from which the programs were compiled.
    pub sources: &'a [(&'a str, &'a str)],
    /// The `#if` symbols besides the compiler's own.
    pub defines: &'a [String],
    pub dotnet: &'a Dotnet,
    /// Where built assemblies may be kept.
    pub cache: Option<&'a Path>,
}

/// Of `programs`, only the names, entry points and tests are used.
pub fn run_fast(programs: &[&Program], api: &Api, options: &Options, fast: &Fast) -> Result<Report> {
    let suite = Suite::new(programs, options);
    let none_can_run = |detail: Option<String>| {
        suite.report(Origin::PlainCSharp, vec![Case { detail, ..Case::default() }; suite.chosen.len()])
    };
    if suite.chosen.is_empty() {
        return Ok(none_can_run(None));
    }
    let scratch = tempfile::tempdir().map_err(|error| Error::io("make a temporary folder", &error))?;
    if let Some(errors) = build(api, fast, scratch.path())? {
        return Ok(none_can_run(Some(format!("The sources do not build as plain C#: {errors}"))));
    }
    let (mut machine, mut cases, mut running) = (Machine::new(api, programs, options.limits), Vec::new(), None);
    for chosen in &suite.chosen {
        let process = match running.take() {
            Some(process) => process,
            None => match Process::start(fast.dotnet, scratch.path(), &options.limits)? {
                Ok(process) => process,
                Err(refusal) => return Ok(none_can_run(Some(refusal))),
            },
        };
        let session = Rc::new(Session::new(process, api, fast.sources, options.limits.time));
        let handler = Rc::downgrade(&session);
        machine.reset(options.limits);
        machine.handle_events(Rc::new(move |machine, behaviour, entry| {
            handler.upgrade().map_or(Ok(()), |session| session.event(machine, behaviour, entry))
        }));
        let stop = chosen.run(&mut machine).err();
        let mut case = ending::case(chosen.test, &machine, stop, &session.take_frames());
        if chosen.test.max_steps.is_some() || chosen.test.cost_limit != CostLimit::default() {
            case.notes.push(UNCOUNTED.to_owned());
        }
        cases.push(case);
        running = Rc::into_inner(session).and_then(Session::finish);
    }
    Ok(suite.report(Origin::PlainCSharp, cases))
}

fn declares_mimic(text: &str) -> bool {
    let words = || text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty());
    words().zip(words().skip(1)).any(|pair| matches!(pair, ("class" | "struct" | "enum" | "record", "Mimic")))
}

/// Builds `host.dll` and `tests.dll`. Gives the first errors of the user's sources, if they have any.
fn build(api: &Api, fast: &Fast, folder: &Path) -> Result<Option<String>> {
    let host = Assembly { name: "host", sources: &HOST, options: "-target:exe -optimize+ -warnaserror" };
    if let Some(error) = fast.dotnet.build(&host, folder, fast.cache)?.first() {
        let message = format!("This .NET cannot build the program that runs tests: {error}");
        return Err(Error::new(Code::NotDone, message).next_step("Install the .NET 8 SDK, or leave out `fast`."));
    }
    // TsukimiCode's namespace has UdonSharp's attributes too.
    let texts = fast.sources.iter().map(|(_, text)| text.replace("using Tsukimi;", "using Tsukimi; using UdonSharp;"));
    let texts: Vec<String> = texts.collect();
    let mut sources: Vec<&str> = texts.iter().map(String::as_str).chain([ENGINE]).collect();
    // A world may have a Mimic of its own, which the short name must not hide.
    sources.extend((!texts.iter().any(|text| declares_mimic(text))).then_some(MIMIC));
    let stubs = stubs::write(api, &sources);
    sources.push(&stubs);
    let defines = fast.defines.iter().filter(|name| stubs::is_identifier(name)).map(|name| format!(";{name}"));
    let defines: String = defines.collect();
    let options = format!("-target:library -debug:embedded -warn:0 -r:host.dll -define:{DEFINES}{defines}");
    let errors =
        fast.dotnet.build(&Assembly { name: "tests", sources: &sources, options: &options }, folder, fast.cache)?;
    let named = errors.iter().take(ERRORS_SHOWN).map(|error| {
        let source = error.split_once(".cs(").and_then(|(index, rest)| Some((index.parse::<usize>().ok()?, rest)));
        source.map_or(error.clone(), |(index, rest)| {
            format!("{}({rest}", fast.sources.get(index).map_or("<engine>", |(name, _)| name))
        })
    });
    Ok((!errors.is_empty()).then(|| named.collect::<Vec<_>>().join("; ")))
}
