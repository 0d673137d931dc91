//! Playing the stand-in game, which runs the real Unity package, through MCP on stdio.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use scenewright_stand_in::{Build, Player, Program};
use serde_json::{Value as Json, json};

use super::servers::{Desk, Reply, Server};
use super::{Cost, Row, Target, median, race};
use crate::process::read;

const FRAME_MILLISECONDS: f64 = 1000.0 / 60.0;
const CLICKS_A_RUN: usize = 100;
const LISTINGS_A_RUN: usize = 5;
const IDLE_FRAMES: u32 = 120;

/// A game with a home, a link process and a server of its own.
struct Table<'a> {
    binary: &'a Path,
    desk: Desk,
    server: Server,
    player: Player,
}

impl<'a> Table<'a> {
    fn new(binary: &'a Path, folder: &Path, program: &Program, arguments: &[&str]) -> Result<Self> {
        let desk = Desk::new(folder)?;
        let settings = "%YAML 1.1\n--- !u!129 &1\nPlayerSettings:\n  productName: Stand-in\n";
        fs::write(desk.project.join("ProjectSettings/ProjectSettings.asset"), settings)?;
        let (server, player) = (Server::start(&mut desk.ours(binary))?, program.start(&desk.home, arguments));
        let mut table = Self { binary, desk, server, player };
        table.call("wait", json!({"name": "Canvas", "timeout": 60}))?;
        Ok(table)
    }

    fn call(&mut self, op: &str, args: Json) -> Result<Reply> {
        let reply = self.server.call("unity_game", json!({"op": op, "args": args}))?;
        ensure!(reply.result["error"].is_null(), "{op} failed: {}", reply.result);
        Ok(reply)
    }

    fn click(&mut self) -> Result<Reply> {
        let reply = self.call("click", json!({"text": "Click"}))?;
        ensure!(reply.result["changes"]["changed"][0]["what"] == "text", "nothing was clicked: {}", reply.result);
        Ok(reply)
    }

    fn list(&mut self, objects: usize) -> Result<Cost> {
        let mut list = || {
            let reply = self.call("find", json!({"limit": 2 * objects}))?;
            ensure!(reply.result["objects"].as_array().is_some_and(|all| all.len() >= objects), "objects are missing");
            Ok(reply.milliseconds())
        };
        let times = (0..LISTINGS_A_RUN).map(|_| list()).collect::<Result<_>>()?;
        Ok(Cost { milliseconds: median(times), mebibytes: 0.0 })
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        // If this fails, the link process ends with its home.
        drop(read(self.desk.our_command(self.binary).args(["link", "stop"])));
    }
}

pub fn measure(binary: &Path, scratch: &Path, runs: usize) -> Result<Vec<Row>> {
    let program = Build::test_game().compile();
    let table = |name: &str, arguments: &[&str]| Table::new(binary, &scratch.join(name), &program, arguments);
    let mut rows = vec![round_trip(table("game-unthrottled", &["-scene", "Controls", "-fps", "0"])?, runs)?];
    let mut at_60_hz = table("game-60-hz", &["-scene", "Controls"])?;
    rows.extend([frames_of_a_click(&mut at_60_hz, runs)?, lateness_of_a_wait(&mut at_60_hz, runs)?, idle(at_60_hz)?]);

    // Frames are short, or the wait for the next would hide the cost of the smaller listing.
    let crowd = |objects| table(&format!("game-{objects}"), &["-scene", "Crowd", "-objects", objects, "-fps", "1000"]);
    let (mut small, mut large) = (crowd("1000")?, crowd("10000")?);
    let [small, large] = race(runs, [&mut || small.list(1_000), &mut || large.list(10_000)])?;
    rows.push(Row {
        label: "Listing 10,000 objects of a game, beside 1,000".into(),
        unit: "ms",
        measured: large.milliseconds,
        beside: small.milliseconds,
        target: Target::AtMost(12.0),
    });
    Ok(rows)
}

/// Where frames take no time, all that a click takes is its round trip.
fn round_trip(mut table: Table<'_>, runs: usize) -> Result<Row> {
    let mut clicks = || {
        let times = (0..CLICKS_A_RUN).map(|_| Ok(table.click()?.milliseconds())).collect::<Result<_>>()?;
        Ok(Cost { milliseconds: median(times), mebibytes: 0.0 })
    };
    let [cost] = race(runs, [&mut clicks])?;
    let label = "A click's round trip, beside a 60 Hz frame".into();
    Ok(Row { label, unit: "ms", measured: cost.milliseconds, beside: FRAME_MILLISECONDS, target: Target::AtMost(0.1) })
}

/// One frame has the button down, one has it up, and one shows what changed.
fn frames_of_a_click(table: &mut Table<'_>, runs: usize) -> Result<Row> {
    let ends = (0..=runs).map(|_| frame(&table.click()?.result)).collect::<Result<Vec<_>>>()?;
    let measured = median(ends.windows(2).map(|pair| pair[1] - pair[0]).collect());
    let label = "Frames from one click to the next at 60 Hz, beside those that it needs".into();
    Ok(Row { label, unit: "", measured, beside: 3.0, target: Target::AtMost(1.0) })
}

/// The game logs the frame in which it shows a label. The call after the wait tells the frame in which the client went on.
fn lateness_of_a_wait(table: &mut Table<'_>, runs: usize) -> Result<Row> {
    let mut lateness = || {
        table.call("load_scene", json!({"name": "Faults"}))?;
        table.call("click", json!({"name": "Later"}))?;
        table.call("wait", json!({"name": "Late"}))?;
        let next = frame(&table.call("state", json!({}))?.result)?;
        let log = table.call("log", json!({"limit": 1}))?.result;
        ensure!(log.to_string().contains("shown in frame"), "the label was not shown: {log}");
        Ok(next - frame(&log["entries"][0])?)
    };
    let measured = median((0..runs).map(|_| lateness()).collect::<Result<_>>()?);
    let label = "Frames from a wait's condition to the client's next call, at 60 Hz".into();
    Ok(Row { label, unit: "", measured, beside: 1.0, target: Target::Within(1.0) })
}

fn idle(mut table: Table<'_>) -> Result<Row> {
    table.call("call_tool", json!({"name": "measure_idle", "arguments": {"frames": IDLE_FRAMES}}))?;
    let line = table.player.wait_for_log("allocated");
    let bytes = line.split(' ').find_map(|word| word.parse().ok()).context("the game logged no count of bytes")?;
    let label = format!("Bytes that the game's main thread allocates in {IDLE_FRAMES} idle frames");
    Ok(Row { label, unit: "", measured: bytes, beside: IDLE_FRAMES.into(), target: Target::Within(0.0) })
}

fn frame(answer: &Json) -> Result<f64> {
    answer["frame"].as_f64().with_context(|| format!("no frame in {answer}"))
}
