//! Scenewright beside its peers, in one run. `docs/benchmarks.md` gives the method.

mod avatar;
mod edit;
mod enlarge;
mod game;
mod http;
mod http_client;
mod live;
mod mrtk;
mod project;
mod rest;
mod servers;
mod start;
mod udon;
mod udon_machine;
mod udon_optimiser;

use std::path::{Path, PathBuf};
use std::process::Child;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::process::{binary, cargo, parse_bench, read, run as run_command, target};

#[derive(clap::Args)]
pub struct Options {
    /// A folder of real Unity projects, with MRTK in unity/mrtk
    #[arg(long, value_name = "DIR", value_parser = crate::existing, default_value = "../shared/corpus")]
    corpus: PathBuf,
    /// Timed runs of each contender
    #[arg(long, default_value = "9")]
    runs: std::num::NonZeroUsize,
    /// Run only these groups
    #[arg(long, value_delimiter = ',')]
    only: Vec<Group>,
    /// Measure this scenewright binary, and build none
    #[arg(long, value_name = "PATH", value_parser = crate::existing)]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Group {
    Parse,
    Start,
    Edit,
    Project,
    Live,
    Http,
    Rest,
    Avatar,
    Udon,
    UdonMachine,
    UdonOptimiser,
    Game,
}

#[derive(Clone, Copy)]
enum Target {
    AtLeast(f64),
    AtMost(f64),
    /// For the figure itself, not the ratio.
    Within(f64),
    /// For the figure itself too.
    Reaches(f64),
    None,
}

/// The ratio is `measured / beside`.
struct Row {
    label: String,
    unit: &'static str,
    measured: f64,
    beside: f64,
    target: Target,
}

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    mebibytes: f64,
}

pub fn run(Options { corpus, runs, only, binary: given }: Options) -> Result<()> {
    let (corpus, runs) = (corpus.as_path(), runs.get());
    let wanted = |group| only.is_empty() || only.contains(&group);
    if given.is_none() && (only.is_empty() || only.iter().any(|group| *group != Group::Parse)) {
        run_command(&mut cargo("build --release --package scenewright"))?;
    }
    let binary = given.map_or_else(|| binary("release"), Ok)?;
    // Not the system's temporary folder, which may be in memory and make syncs free.
    let scratch = tempfile::Builder::new().prefix("bench").tempdir_in(target()?)?;
    let mut rows = Vec::new();
    if wanted(Group::Parse) {
        rows.extend(parse(corpus, runs)?);
    }
    if wanted(Group::Start) {
        rows.extend(start::measure(&binary, scratch.path(), runs)?);
    }
    if wanted(Group::Edit) {
        rows.extend(edit::measure(&binary, &corpus.join("unity/mrtk"), scratch.path(), runs)?);
    }
    if wanted(Group::Project) {
        rows.extend(project::measure(&binary, &corpus.join("unity/mrtk"), scratch.path(), runs)?);
    }
    if wanted(Group::Live) {
        rows.extend(live::measure(&binary, scratch.path(), runs)?);
    }
    if wanted(Group::Http) {
        rows.extend(http::measure(&binary, scratch.path(), runs)?);
    }
    if wanted(Group::Rest) {
        rows.extend(rest::measure(&binary, scratch.path(), runs)?);
    }
    if wanted(Group::Avatar) {
        rows.extend(avatar::measure(&binary, &corpus.join("vrchat/modular-avatar"), scratch.path(), runs)?);
    }
    if wanted(Group::Udon) {
        rows.extend(udon::measure(&binary, &corpus.join("udon"), scratch.path(), runs)?);
    }
    if wanted(Group::UdonMachine) {
        rows.extend(udon_machine::measure(&binary, scratch.path(), runs)?);
    }
    if wanted(Group::UdonOptimiser) {
        rows.extend(udon_optimiser::measure(&binary, &corpus.join("udon"), scratch.path(), runs)?);
    }
    if wanted(Group::Game) {
        rows.extend(game::measure(&binary, scratch.path(), runs)?);
    }
    println!("\n| Measure | Scenewright | Beside | Ratio | Target | Met |\n| --- | --- | --- | --- | --- | --- |");
    let missed = rows.iter().filter(|row| !print(row)).count();
    ensure!(missed == 0, "{missed} of {} targets were missed", rows.len());
    Ok(())
}

fn parse(corpus: &Path, runs: usize) -> Result<Vec<Row>> {
    let printed = read(parse_bench("run --release")?.arg("--").arg(corpus).arg(runs.to_string()))?;
    let row = |line: &str| {
        let [label, ours, theirs] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        let (measured, beside) = (ours.parse().ok()?, theirs.parse().ok()?);
        Some(Row { label: label.to_owned(), unit: "MB/s", measured, beside, target: Target::AtLeast(10.0) })
    };
    printed.lines().map(|line| row(line).with_context(|| format!("parse-bench printed `{line}`"))).collect()
}

/// Returns whether the target was met.
fn print(Row { label, unit, measured, beside, target }: &Row) -> bool {
    let ratio = measured / beside;
    let (target, met) = match *target {
        Target::AtLeast(bound) => (format!("at least {bound}"), ratio >= bound),
        Target::AtMost(bound) => (format!("at most {bound}"), ratio <= bound),
        Target::Within(bound) => (format!("{bound} {unit}").trim_end().to_owned() + " at most", *measured <= bound),
        Target::Reaches(bound) => (format!("{bound} or more"), *measured >= bound),
        Target::None => ("none".to_owned(), true),
    };
    let (digits, verdict) = (if ratio < 0.1 { 4 } else { 2 }, if met { "yes" } else { "NO" });
    let [measured, beside] = [measured, beside].map(|figure| match *unit {
        "" => figure.to_string(),
        _ if *figure < 10.0 => format!("{figure:.2} {unit}"),
        _ => format!("{figure:.1} {unit}"),
    });
    println!("| {label} | {measured} | {beside} | {ratio:.digits$} | {target} | {verdict} |");
    met
}

/// The median cost of each contender. They take turns, so that a busy moment slows them all, after one round to warm up.
fn race<const N: usize>(runs: usize, mut contenders: [&mut dyn FnMut() -> Result<Cost>; N]) -> Result<[Cost; N]> {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..=runs {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            samples.push(contender()?);
        }
    }
    Ok(samples.map(|samples| {
        let median = |figure: fn(&Cost) -> f64| median(samples[1..].iter().map(figure).collect());
        Cost { milliseconds: median(|cost| cost.milliseconds), mebibytes: median(|cost| cost.mebibytes) }
    }))
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// Waits for the child, and gives its success and its peak resident memory in MiB.
/// Linux counts this process's own peak as the child's floor, so nothing here holds large files.
fn finish(child: Child) -> Result<(bool, f64)> {
    let usage = child.wait4()?;
    Ok((usage.status.success(), usage.rusage.maxrss as f64 / f64::from(1 << 20)))
}
