//! `serve` beside MCP for Unity's server over HTTP, and by itself under load.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use scenewright_mock_editor::{Level, MockEditor, sample};
use serde_json::{Value as Json, json};

use super::http_client::Client;
use super::servers::Desk;
use super::{Row, Target, median};
use crate::process::{command, read};

const CROWD: usize = 32;
const ENTRY: &str = "One entry to read";
const RUN: Duration = Duration::from_secs(1);
const PLANS: usize = 40;
const CALLS: usize = 100_000;

/// A server that ends with this value.
pub struct Listening {
    child: Child,
    pub port: u16,
}

pub fn measure(binary: &Path, scratch: &Path, runs: usize) -> Result<Vec<Row>> {
    let mut rows = reads(binary, scratch, runs)?;
    rows.push(reading_during_plans(binary, scratch)?);
    rows.push(memory(binary, scratch)?);
    Ok(rows)
}

/// Over HTTP their editor dials a WebSocket hub, so ours does too.
fn reads(binary: &Path, scratch: &Path, runs: usize) -> Result<Vec<Row>> {
    let [our_desk, their_desk] = ["http-ours", "http-theirs"].map(|name| Desk::new(&scratch.join(name)));
    let (our_desk, their_desk) = (our_desk?, their_desk?);
    let link = |action| read(our_desk.our_command(binary).args(["--json", "link", action]));
    let our_editor = our_desk.dial(port(&link("start")?, "hub_port")?);
    let (ours, theirs) = (Listening::ours(&our_desk, binary)?, Listening::theirs(&their_desk)?);
    let their_editor = their_desk.dial(theirs.port);
    let contenders = [
        (&ours, &our_editor, "unity_editor", json!({"op": "console"})),
        (&theirs, &their_editor, "read_console", json!({"action": "get"})),
    ];
    [&our_editor, &their_editor].iter().for_each(|editor| editor.unity().log(Level::Error, ENTRY));

    let mut rows = Vec::new();
    for (clients, who) in [(1, "one client"), (CROWD, "32 clients")] {
        let mut rates = [Vec::new(), Vec::new()];
        for _ in 0..=runs {
            for ((server, editor, tool, arguments), rates) in contenders.iter().zip(&mut rates) {
                rates.push(calls_a_second(server.port, editor, clients, tool, arguments)?);
            }
        }
        let [measured, beside] = rates.map(|rates| median(rates[1..].to_vec()));
        let label = format!("Reads from the editor over HTTP, {who}, beside MCP for Unity");
        rows.push(Row { label, unit: "calls/s", measured, beside, target: Target::AtLeast(10.0) });
    }
    drop(ours);
    link("stop")?;
    Ok(rows)
}

fn calls_a_second(port: u16, editor: &MockEditor, clients: usize, tool: &str, arguments: &Json) -> Result<f64> {
    let clients = (0..clients).map(|_| Client::in_session(port)).collect::<Result<Vec<_>>>()?;
    editor.forget();
    let (start, calls) = (Instant::now(), AtomicUsize::new(0));
    each(clients, |client| {
        while start.elapsed() < RUN {
            let console = client.call(tool, arguments)?;
            ensure!(console.to_string().contains(ENTRY), "not the console: {console}");
            calls.fetch_add(1, Ordering::Relaxed);
        }
        Ok(())
    })?;
    let (seconds, calls) = (start.elapsed().as_secs_f64(), calls.into_inner());
    ensure!(editor.runs("read_console") >= calls, "not every read reached the editor");
    Ok(calls as f64 / seconds)
}

/// Each plan adds an object to a scene and one to a prefab in it, so half a plan shows as an even count.
fn reading_during_plans(binary: &Path, scratch: &Path) -> Result<Row> {
    let server = Listening::ours(&Desk::new(&scratch.join("http-crowd"))?, binary)?;
    let mut writer = Client::in_session(server.port)?;
    let mut apply = |steps: &Json| {
        let plan = writer.call("plan_batch", &json!({"steps": steps}))?;
        let outcome = writer.call("apply_plan", &json!({"plan_id": plan["plan_id"]}))?;
        ensure!(outcome["status"] == "done", "the plan was not applied: {plan} {outcome}");
        Ok(())
    };
    let step = |tool, op, args| json!({"tool": tool, "op": op, "args": args});
    let (scene, prefab) = ("Assets/Pair.unity", "Assets/Half.prefab");
    apply(&json!([
        step("unity_scene", "create", json!({"file": scene})),
        step("unity_object", "create", json!({"file": scene, "name": "Half"})),
        step("unity_asset", "create_prefab", json!({"file": scene, "object": "/Half", "path": prefab})),
    ]))?;
    let pair = json!([
        step("unity_object", "create", json!({"file": scene, "name": "Outer"})),
        step("unity_object", "create", json!({"file": prefab, "name": "Inner", "parent": "/Half"})),
    ]);

    let (is_writing, calls, bad) = (AtomicBool::new(true), AtomicUsize::new(0), AtomicUsize::new(0));
    let (readers, hierarchy) = (crowd(server.port)?, json!({"op": "hierarchy", "args": {"file": scene, "limit": 1}}));
    thread::scope(|scope| {
        let writing = scope.spawn(|| {
            let written = (0..PLANS).try_for_each(|_| apply(&pair));
            is_writing.store(false, Ordering::Relaxed);
            written
        });
        each(readers, |client| {
            while is_writing.load(Ordering::Relaxed) {
                let total = client.call("unity_scene", &hierarchy).ok().and_then(|tree| tree["total"].as_u64());
                bad.fetch_add(usize::from(total.is_none_or(|total| total % 2 == 0)), Ordering::Relaxed);
                calls.fetch_add(1, Ordering::Relaxed);
            }
            Ok(())
        })?;
        writing.join().map_err(|_| anyhow!("the writer panicked"))?
    })?;
    let label = format!("Reads that fail or see half a plan, of all by 32 clients while {PLANS} plans apply");
    let (measured, beside) = (bad.into_inner() as f64, calls.into_inner() as f64);
    Ok(Row { label, unit: "", measured, beside, target: Target::Within(0.0) })
}

fn memory(binary: &Path, scratch: &Path) -> Result<Row> {
    let server = Listening::ours(&Desk::new(&scratch.join("http-memory"))?, binary)?;
    let hierarchy = json!({"op": "hierarchy", "args": {"file": sample::SCENE}});
    let call = |calls: usize| {
        each(crowd(server.port)?, |client| {
            (0..calls.div_ceil(CROWD)).try_for_each(|_| {
                let tree = client.call("unity_scene", &hierarchy)?;
                ensure!(tree["total"].is_u64(), "not a hierarchy: {tree}");
                Ok(())
            })
        })
    };
    // Threads come and go, so one reading says little.
    let resident_during = |calls: usize| {
        thread::scope(|scope| {
            let (calling, mut readings) = (scope.spawn(move || call(calls)), Vec::new());
            while !calling.is_finished() {
                let kibibytes = read(command("ps").args(["-o", "rss=", "-p", &server.child.id().to_string()]))?;
                readings.push(kibibytes.trim().parse::<f64>()? / 1024.0);
                thread::sleep(Duration::from_millis(100));
            }
            calling.join().map_err(|_| anyhow!("the callers panicked"))??;
            anyhow::Ok(median(readings))
        })
    };
    let beside = resident_during(CALLS / 5)?;
    call(CALLS / 5 * 3)?;
    let measured = resident_during(CALLS / 5)?;
    let label = "Memory during the last fifth of 100,000 calls by 32 clients, beside the first".into();
    Ok(Row { label, unit: "MiB", measured, beside, target: Target::AtMost(1.1) })
}

/// Half in each era.
fn crowd(port: u16) -> Result<Vec<Client>> {
    (0..CROWD).map(|number| if number % 2 == 0 { Client::in_session(port) } else { Client::stateless(port) }).collect()
}

fn each(mut clients: Vec<Client>, work: impl Fn(&mut Client) -> Result<()> + Sync) -> Result<()> {
    thread::scope(|scope| {
        let threads: Vec<_> = clients.iter_mut().map(|client| scope.spawn(|| work(client))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| anyhow!("a client panicked"))?)
    })
}

fn port(printed: &str, key: &str) -> Result<u16> {
    let port = serde_json::from_str::<Json>(printed)?[key].as_u64().and_then(|port| port.try_into().ok());
    port.with_context(|| format!("no {key} in {printed}"))
}

impl Listening {
    fn start(command: &mut Command, port: u16) -> Result<Self> {
        Ok(Self { child: command.spawn()?, port })
    }

    fn ours(desk: &Desk, binary: &Path) -> Result<Self> {
        Self::ours_with(desk, binary, &[])
    }

    pub fn ours_with(desk: &Desk, binary: &Path, flags: &[&str]) -> Result<Self> {
        // A fast machine would reach the default rate limit.
        let serve = "--json serve --port 0 --max-rate 1000000".split(' ');
        let mut server = Self::start(desk.our_command(binary).args(serve).args(flags).stdout(Stdio::piped()), 0)?;
        let mut ready = String::new();
        BufReader::new(server.child.stdout.as_mut().context("no pipe")?).read_line(&mut ready)?;
        server.port = port(&ready, "port")?;
        Ok(server)
    }

    fn theirs(desk: &Desk) -> Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let (mut command, log) = (desk.their_command()?, tempfile::NamedTempFile::new()?);
        let address =
            format!("--transport http --http-url http://127.0.0.1:{port} --http-host 127.0.0.1 --http-port {port}");
        command.args(address.split(' ')).env("UNITY_MCP_SKIP_STARTUP_CONNECT", "1");
        let mut server = Self::start(command.stdout(Stdio::null()).stderr(log.reopen()?), port)?;
        let (start, printed) = (Instant::now(), || fs::read_to_string(log.path()));
        while !printed()?.contains("Uvicorn running") {
            ensure!(server.child.try_wait()?.is_none() && start.elapsed().as_secs() < 120, "{}", printed()?);
            thread::sleep(Duration::from_millis(50));
        }
        Ok(server)
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}
