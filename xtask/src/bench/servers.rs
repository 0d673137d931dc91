//! Scenewright's MCP server and MCP for Unity's, each kept to a scratch home, behind the least client that will do.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use scenewright_mock_editor::{MockEditor, Options, sample};
use serde_json::{Value as Json, json};

use super::finish;
use crate::process::line;
use crate::python::Venv;

/// A small project, and a home from which only its editor can be found.
pub struct Desk {
    pub project: PathBuf,
    pub home: PathBuf,
}

impl Desk {
    pub fn new(folder: &Path) -> Result<Self> {
        let desk = Self { project: folder.join("Game"), home: folder.join("home") };
        [&desk.project, &desk.status_folder()].into_iter().try_for_each(fs::create_dir_all)?;
        sample::write(&desk.project)?;
        Ok(desk)
    }

    pub fn open_editor(&self) -> Result<MockEditor> {
        let editor = MockEditor::start(Options::new(&self.project, self.status_folder()).scene(sample::SCENE));
        // With this file, a probe of MCP for Unity's that times out falls back on the mock and never on a real editor.
        fs::write(self.status_folder().join("unity-mcp-port.json"), json!({"unity_port": editor.port()}).to_string())?;
        Ok(editor)
    }

    /// An editor that has reached the hub on this port.
    pub fn dial(&self, port: u16) -> MockEditor {
        let editor =
            MockEditor::start(Options::new(&self.project, self.status_folder()).scene(sample::SCENE).hub(port));
        editor.wait_for_hub();
        editor
    }

    pub fn ours(&self, binary: &Path) -> Command {
        let mut command = self.our_command(binary);
        command.arg("mcp");
        command
    }

    pub fn our_command(&self, binary: &Path) -> Command {
        let mut command = self.isolated(binary);
        command.env("SCENEWRIGHT_HUB_PORT", "0").env("SCENEWRIGHT_COMPILER", "syntax");
        command
    }

    pub fn theirs(&self) -> Result<Command> {
        let mut command = self.their_command()?;
        command.args(["--transport", "stdio"]);
        Ok(command)
    }

    pub fn their_command(&self) -> Result<Command> {
        let mut command = self.isolated(&Venv::with("peer", &["peer.txt"])?.program("mcp-for-unity"));
        command.env("FASTMCP_CHECK_FOR_UPDATES", "off");
        command.envs(["DISABLE_TELEMETRY", "UNITY_MCP_DISABLE_FOCUS_NUDGE"].map(|name| (name, "1")));
        Ok(command)
    }

    fn status_folder(&self) -> PathBuf {
        self.home.join(".unity-mcp")
    }

    /// A command that sees none of the user's settings.
    fn isolated(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project).env_clear().env("UNITY_MCP_STATUS_DIR", self.status_folder());
        command.envs(["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        let homes = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "SCENEWRIGHT_HOME"];
        command.envs(homes.map(|name| (name, &self.home)));
        command
    }
}

pub struct Server {
    pub began: Instant,
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    log: tempfile::NamedTempFile,
    last_id: u64,
}

pub struct Reply {
    pub result: Json,
    /// Of the whole message, as it was sent.
    pub bytes: usize,
    pub asked: Instant,
    pub arrived: Instant,
}

impl Reply {
    pub fn milliseconds(&self) -> f64 {
        milliseconds(self.asked, self.arrived)
    }
}

pub fn milliseconds(from: Instant, to: Instant) -> f64 {
    to.saturating_duration_since(from).as_secs_f64() * 1e3
}

impl Server {
    /// With the 2025-06-18 handshake done.
    pub fn start(command: &mut Command) -> Result<Self> {
        let log = tempfile::NamedTempFile::new()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.reopen()?);
        let began = Instant::now();
        let mut child = command.spawn().with_context(|| format!("could not start `{}`", line(command)))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let mut server = Self { began, child, input, output: BufReader::new(output), log, last_id: 0 };
        let client = json!({"name": "bench", "version": "1"});
        server.ask("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}))?;
        server.input.write_all(b"{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
        Ok(server)
    }

    pub fn ask(&mut self, method: &str, params: Json) -> Result<Reply> {
        self.last_id += 1;
        let request =
            format!("{}\n", json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        let asked = Instant::now();
        self.input.write_all(request.as_bytes())?;
        loop {
            let mut line = String::new();
            let bytes = self.output.read_line(&mut line)?;
            let arrived = Instant::now();
            ensure!(bytes > 0, "the server closed its output: {}", fs::read_to_string(self.log.path())?);
            let mut message: Json = serde_json::from_str(&line)?;
            if message["id"] == self.last_id && message["method"].is_null() {
                ensure!(message["error"].is_null(), "{request} failed: {line}");
                return Ok(Reply { result: message["result"].take(), bytes: line.trim_end().len(), asked, arrived });
            }
        }
    }

    /// A tool call that must succeed. The result is its structured content.
    pub fn call(&mut self, tool: &str, arguments: Json) -> Result<Reply> {
        let mut reply = self.ask("tools/call", json!({"name": tool, "arguments": arguments}))?;
        let has_failed = reply.result["isError"] == true || reply.result["structuredContent"]["success"] == false;
        ensure!(!has_failed, "{tool} failed: {}", reply.result);
        reply.result = reply.result["structuredContent"].take();
        Ok(reply)
    }

    /// Gives its peak resident memory in MiB.
    pub fn stop(self) -> Result<f64> {
        drop(self.input);
        Ok(finish(self.child)?.1)
    }
}
