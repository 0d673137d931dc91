//! The modelled cost of optimised programs beside `-O0`, and the time that optimising takes.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use super::{Row, Target, median, udon};
use crate::process::read;

const WORKLOADS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/udon-compiler/tests/workloads");

pub fn measure(binary: &Path, externs: &Path, scratch: &Path, runs: usize) -> Result<Vec<Row>> {
    let mut sources = fs::read_dir(WORKLOADS)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    sources.sort();
    let mut rows = Vec::new();
    for source in &sources {
        let (measured, beside) = (cost(binary, source, "-O1", scratch)?, cost(binary, source, "-O0", scratch)?);
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        let label = format!("Modelled cost of `{name}`, beside `-O0`");
        rows.push(Row { label, unit: "µs", measured, beside, target: Target::AtMost(1.0) });
    }
    let measured = 100.0 * median(rows.iter().map(|row| row.measured / row.beside).collect());
    let label = format!("Median modelled cost of the {} workloads, beside `-O0`", rows.len());
    rows.push(Row { label, unit: "%", measured, beside: 100.0, target: Target::AtMost(0.7) });
    rows.extend(udon::optimising(binary, externs, scratch, runs)?);
    Ok(rows)
}

/// In microseconds. It is the same in every run.
fn cost(binary: &Path, source: &Path, level: &str, scratch: &Path) -> Result<f64> {
    let mut command = Command::new(binary);
    command.args(["--json", "udon", "test", "--cost", level]).arg(source);
    command.current_dir(scratch).env("SCENEWRIGHT_HOME", scratch.join("udon-home"));
    let report: Json = serde_json::from_str(&read(&mut command)?)?;
    ensure!(report["allPassed"] == true, "{} did not pass with {level}: {report}", source.display());
    Ok(report["cases"][0]["cost"]["nanoseconds"].as_f64().context("the report has no cost")? / 1e3)
}
