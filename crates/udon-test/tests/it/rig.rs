use scenewright_udon_api::Api;
use scenewright_udon_asm::{Program, verify};
use scenewright_udon_compiler::{self as compiler, Source};
use scenewright_udon_test::{Case, Options, Report};
use serde_json::{Value as Json, json};

/// The name and text of each file.
pub type Sources<'a> = &'a [(&'a str, &'a str)];

pub const COUNTER: Sources = &[
    ("Counter.cs", include_str!("../fixtures/Counter.cs")),
    ("Counter.Tests.cs", include_str!("../fixtures/Counter.Tests.cs")),
];
pub const SCOREBOARD: Sources = &[
    ("Scoreboard.cs", include_str!("../../../../examples/udon/Scoreboard.cs")),
    ("Scoreboard.Tests.cs", include_str!("../../../../examples/udon/Scoreboard.Tests.cs")),
];
pub const ENDINGS: Sources = &[("Endings.cs", include_str!("../fixtures/Endings.cs"))];
pub const WORLD: Sources = &[("World.cs", include_str!("../fixtures/World.cs"))];

/// Programs that have passed the verifier, or else the first fault.
pub fn compile(sources: Sources) -> Result<Vec<Program>, String> {
    compile_as(sources, false)
}

pub fn compile_as(sources: Sources, unoptimised: bool) -> Result<Vec<Program>, String> {
    let sources = Vec::from_iter(sources.iter().map(|(name, text)| Source::new(*name, *text)));
    let defines = vec!["UDON_TEST".to_owned()];
    let options =
        compiler::Options { tests: true, source_map: true, unoptimised, defines, ..compiler::Options::default() };
    let compilation = compiler::compile(&sources, Api::core(), &options);
    if let Some(error) = compilation.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        let at = &error.location;
        return Err(format!("{}:{}:{}: {}", at.file, at.start_line, at.start_col, error.message));
    }
    let programs = Vec::from_iter(compilation.behaviours.into_iter().map(|it| it.output.unwrap().program));
    let fault = programs.iter().flat_map(|program| verify(program, Api::core())).next();
    fault.map_or(Ok(programs), |fault| Err(format!("{fault:?}")))
}

pub fn run(sources: Sources, options: &Options) -> Report {
    scenewright_udon_test::run(&Vec::from_iter(&compile(sources).unwrap()), Api::core(), options)
}

pub fn case<'a>(report: &'a Report, name: &str) -> &'a Case {
    report.cases.iter().find(|case| case.name == name).unwrap()
}

pub fn counters_cases() -> Json {
    json!([
        {"name": "OneBumpAddsOne", "source": "Counter.Tests.cs", "outcome": "passed"},
        {"name": "TwoBumpsMakeTwo", "source": "Counter.Tests.cs", "outcome": "passed"},
        {
            "name": "DeliberatelyWrong", "source": "Counter.Tests.cs",
            "expected": "99", "actual": "1", "location": "32:9", "outcome": "assertFailed",
        },
    ])
}
