//! Development tasks, run as `cargo xtask TASK`.

#[cfg(feature = "bench")]
mod bench;
mod browser;
mod checks;
mod conda;
mod dist;
mod dotnet;
mod lanes;
mod node;
mod process;
mod python;
mod windows;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Development tasks")]
enum Task {
    /// Set up what the tests need in .tools, and run them
    Test {
        /// Also run the tests on this folder of real Unity projects
        #[arg(long, value_name = "DIR", value_parser = existing)]
        corpus: Option<PathBuf>,
        /// The outside checker of scenes and prefabs [default: DIR/../tools/verify-unity-files]
        #[arg(long, value_name = "PATH", requires = "corpus", value_parser = existing)]
        verifier: Option<PathBuf>,
    },
    /// Check formatting, lints and types, in every language that is used here
    Lint {
        /// Let clippy compile the tests, which saves a pass over the workspace. See .ci/run
        #[arg(long)]
        while_building: bool,
    },
    /// Run clippy for Windows, from Linux
    LintWindows,
    /// Pack the binary, shell completions and the manual in target/dist, and try the archive
    Dist {
        /// Pack this scenewright binary, and build none
        #[arg(long, value_name = "PATH", value_parser = existing)]
        binary: Option<PathBuf>,
    },
    /// Write docs/reference from the registry
    Docs,
    /// Measure the release build beside its peers
    #[cfg(feature = "bench")]
    Bench(bench::Options),
    /// Measure the release build beside its peers
    #[cfg(not(feature = "bench"))]
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        options: Vec<std::ffi::OsString>,
    },
}

/// Canonical, because tests run in other folders, and a project refuses `..` and links.
fn existing(typed: &str) -> io::Result<PathBuf> {
    dunce::canonicalize(typed)
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test { corpus, verifier } => checks::test(corpus.as_deref(), verifier),
        Task::Lint { while_building } => checks::lint(while_building),
        Task::LintWindows => windows::lint(),
        Task::Dist { binary } => dist::build(binary),
        Task::Docs => checks::docs(),
        #[cfg(feature = "bench")]
        Task::Bench(options) => bench::run(options),
        // The mock editor runs in this process, and its time counts in every call.
        #[cfg(not(feature = "bench"))]
        Task::Bench { options } => process::run(
            process::cargo("run --quiet --release --package xtask --features bench -- bench").args(options),
        ),
    };
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
