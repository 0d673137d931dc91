//! Tests, lints and the generated docs.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use anyhow::{Context, Result, ensure};

use crate::lanes::{lane, together};
use crate::node::Node;
use crate::process::{binary, cargo, command, parse_bench, run};
use crate::python::Venv;
use crate::{browser, conda, dotnet};

const VENV: &str = "venv";
const CLIENT_TESTS: &str = "crates/cli/tests/client";

/// What the tests run besides our own programs.
struct Tools {
    venv: Venv,
    /// MCP for Unity's server needs other versions of the packages that the tests use.
    peer: Venv,
    dotnet: PathBuf,
    node: Node,
}

impl Tools {
    fn install() -> Result<Self> {
        Ok(Self {
            venv: Venv::with(VENV, &["test.txt"])?,
            peer: Venv::with("peer", &["peer.txt"])?,
            dotnet: dotnet::program()?,
            node: Node::install()?,
        })
    }
}

pub fn test(corpus: Option<&Path>, verifier: Option<PathBuf>) -> Result<()> {
    let browser = browser::program()?;
    let installing = thread::spawn(Tools::install);
    // This also builds the programs of the crates that have tests, the mock editor among them.
    let built = run(&mut cargo("test --workspace --no-run"));
    let tools = installing.join().ok().context("installing the tools panicked")??;
    built?;
    // A test that forgets its own scratch home still leaves the user's alone.
    let home = tempfile::tempdir()?;
    let mut environment = vec![
        ("SCENEWRIGHT_HOME", home.path().to_owned()),
        ("UNITY_MCP_STATUS_DIR", home.path().join("status")),
        ("SCENEWRIGHT_HUB_PORT", "0".into()),
        ("SCENEWRIGHT_PYTHON", tools.venv.program("python")),
        // Only the tests of the compile gate start Roslyn, and they say so.
        ("SCENEWRIGHT_COMPILER", "syntax".into()),
        ("SCENEWRIGHT_DOTNET", tools.dotnet),
        ("SCENEWRIGHT_BROWSER", browser),
        ("SCENEWRIGHT_BINARY", binary("debug")?),
        ("SCENEWRIGHT_MOCK_EDITOR", binary("debug")?.with_file_name(format!("mock-editor{EXE_SUFFIX}"))),
        ("SCENEWRIGHT_PEER", tools.peer.program("mcp-for-unity")),
    ];
    let mut rust = [cargo("test --workspace --no-fail-fast")];
    let mut clients = vec![tools.venv.module(&format!("pytest {CLIENT_TESTS} --ignore {CLIENT_TESTS}/test_corpus.py"))];
    clients.push(tools.node.tests());
    if let Some(corpus) = corpus {
        let verifier = verifier.unwrap_or_else(|| corpus.join("../tools/verify-unity-files"));
        ensure!(verifier.is_file(), "there is no checker at {}; name it with --verifier", verifier.display());
        environment.extend([("SCENEWRIGHT_CORPUS", corpus.to_owned()), ("SCENEWRIGHT_VERIFIER", verifier)]);
        run(&mut cargo("test --workspace --no-run --test corpus"))?;
        // The clients' lane is the shorter one.
        clients.push(cargo("test --workspace --no-fail-fast --test corpus"));
        clients.push(tools.venv.module(&format!("pytest {CLIENT_TESTS}/test_corpus.py")));
    }
    for suite in rust.iter_mut().chain(&mut clients) {
        suite.envs(environment.clone());
    }
    together(vec![lane(rust), lane(clients)])?;
    if corpus.is_none() {
        eprintln!("The tests on real Unity projects did not run. They need --corpus DIR.");
    }
    Ok(())
}

pub fn lint(while_building: bool) -> Result<()> {
    let mut clippy_parse_bench = parse_bench("clippy")?;
    clippy_parse_bench.args(["--", "-D", "warnings"]);
    let formats = [cargo("fmt --all --check"), cargo("fmt --check --manifest-path xtask/parse-bench/Cargo.toml")];
    // The corpus tests do not run by default, so they have to be named.
    let clippy = if while_building {
        ensure_clippy_compiles()?;
        [cargo("test --workspace --no-run"), cargo("test --workspace --no-run --test corpus")]
    } else {
        [
            cargo("clippy --workspace --all-targets --features xtask/bench -- -D warnings"),
            cargo("clippy --workspace --test corpus --features xtask/bench -- -D warnings"),
        ]
    };
    let rust = formats.into_iter().chain(clippy).chain([clippy_parse_bench]);
    together(vec![lane(rust), Box::new(|| lane(lints_of_other_languages()?)())])
}

/// The caller sets these, because `cargo xtask` and the tests would build everything again if they differed.
fn ensure_clippy_compiles() -> Result<()> {
    for (name, value) in [("RUSTC_WORKSPACE_WRAPPER", "clippy-driver"), ("CLIPPY_ARGS", "-Dwarnings")] {
        ensure!(std::env::var(name).is_ok_and(|set| set == value), "--while-building needs {name}={value}");
    }
    Ok(())
}

fn lints_of_other_languages() -> Result<Vec<Command>> {
    let venv = Venv::with(VENV, &["test.txt", "lint.txt"])?;
    // The tests of these crates compile their C#, with warnings as errors.
    let dotnet = dotnet::program()?;
    let format_csharp = |folder| {
        let mut format = command(&dotnet);
        format.args(["format", "whitespace", folder, "--folder", "--verify-no-changes"]);
        format.envs([("DOTNET_CLI_TELEMETRY_OPTOUT", "1"), ("DOTNET_NOLOGO", "1")]);
        format
    };
    let mut lints = vec![
        format_csharp("crates/editor"),
        format_csharp("crates/compile"),
        format_csharp("crates/udon-test/src"),
        format_csharp("crates/stand-in"),
        format_csharp("unity"),
        venv.module("ruff format --check"),
        venv.module("ruff check"),
        venv.module("mypy"),
        actionlint()?,
    ];
    lints.extend(Node::install()?.lints());
    Ok(lints)
}

fn actionlint() -> Result<Command> {
    let installed = conda::prefix("actionlint").join("bin/actionlint");
    let is_on_path = command("actionlint").arg("-version").output().is_ok();
    if !is_on_path && !installed.is_file() {
        conda::install("actionlint", "actionlint").context("this needs actionlint or micromamba on the PATH")?;
    }
    let mut actionlint = if is_on_path { command("actionlint") } else { command(installed) };
    actionlint.args([".github/workflows/release.yml", "examples/github-workflow.yml"]);
    Ok(actionlint)
}

pub fn docs() -> Result<()> {
    let writers = "test --workspace --lib --test it -- the_reference_is_current the_rules_page_is_current";
    run(cargo(writers).env("SCENEWRIGHT_WRITE_DOCS", "1"))
}
