//! `serve`, on the wire. The official clients meet it in `tests/client` and `tests/node`.

mod clients;
mod guards;
mod limits;
mod modes;
mod protocol;
mod rest;
mod surface;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::harness::{SCENE, Scratch};

const STATELESS: &str = "2026-07-28";
/// Only so that a server that hangs fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

type Headers<'a> = &'a [(&'a str, &'a str)];

pub struct Served {
    child: Child,
    ready: Json,
    address: String,
}

pub struct Answer {
    status: u16,
    head: String,
    body: BufReader<TcpStream>,
}

/// A client at one path, with a session or with none.
struct Client<'a> {
    served: &'a Served,
    path: String,
    session: Option<String>,
}

impl Served {
    pub fn start(scratch: &Scratch, args: &[&str]) -> Self {
        Self::of(&mut serve(scratch, args))
    }

    fn of(command: &mut Command) -> Self {
        let (mut child, mut line) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let mut served = Self { child, ready: serde_json::from_str(&line).unwrap(), address: String::new() };
        served.address = format!("127.0.0.1:{}", served.ready["port"].as_u64().expect(&line));
        served
    }

    fn connect(&self, first_bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(first_bytes).unwrap();
        stream
    }

    /// `line` is a method and a path. In HTTP/1.0 a body has no chunks, and ends with its connection.
    fn begin(&self, line: &str, headers: Headers<'_>, body: &str) -> TcpStream {
        let length = body.len().to_string();
        let usual = [("host", &*self.address), ("content-type", "application/json"), ("content-length", &length)];
        let usual = usual.iter().filter(|(name, _)| headers.iter().all(|(given, _)| given != name));
        let headers: String = usual.chain(headers).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        self.connect(format!("{line} HTTP/1.0\r\n{headers}\r\n{body}").as_bytes())
    }

    fn send(&self, line: &str, headers: Headers<'_>, body: &str) -> Answer {
        Answer::on(self.begin(line, headers, body))
    }

    pub fn post(&self, path: &str, headers: Headers<'_>, message: &Json) -> Answer {
        self.send(&format!("POST {path}"), headers, &message.to_string())
    }

    fn in_session(&self, path: &str) -> Client<'_> {
        let session = self.post(path, &[], &hello("2025-11-25")).header("mcp-session-id").unwrap().to_owned();
        Client { served: self, path: path.into(), session: Some(session) }
    }

    fn stateless(&self, path: &str) -> Client<'_> {
        Client { served: self, path: path.into(), session: None }
    }

    #[track_caller]
    fn expect_healthy(&self) {
        assert_eq!(self.send("GET /health", &[], "").json(200)["status"], "ok");
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

impl Answer {
    fn on(stream: TcpStream) -> Self {
        let (mut body, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(body.read_line(&mut head).unwrap(), 0, "the connection closed after `{head}`");
        }
        Self { status: head[9..12].parse().unwrap(), head, body }
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    #[track_caller]
    pub fn json(mut self, status: u16) -> Json {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        assert_eq!((self.status, self.header("content-type")), (status, Some("application/json")), "{text}");
        serde_json::from_str(&text).unwrap()
    }

    #[track_caller]
    fn expect_refusal(self, status: u16, words: &str) {
        let refusal = self.json(status);
        assert!(refusal["error"]["message"].as_str().unwrap().contains(words), "{refusal}");
    }

    /// The data of the next server-sent event.
    fn event(&mut self) -> String {
        (&mut self.body).lines().find_map(|line| Some(line.unwrap().strip_prefix("data: ")?.to_owned())).unwrap()
    }

    fn message(&mut self) -> Json {
        serde_json::from_str(&self.event()).unwrap()
    }
}

impl Client<'_> {
    fn begin(&self, tool: &str, arguments: Json) -> TcpStream {
        let mut message = tool_call(1, tool, arguments);
        let headers = match &self.session {
            Some(session) => vec![("mcp-session-id", session.as_str())],
            None => {
                message["params"]["_meta"] = json!({
                    "io.modelcontextprotocol/protocolVersion": STATELESS,
                    "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
                    "io.modelcontextprotocol/clientCapabilities": {},
                });
                vec![("mcp-protocol-version", STATELESS), ("mcp-method", "tools/call"), ("mcp-name", tool)]
            }
        };
        self.served.begin(&format!("POST {}", self.path), &headers, &message.to_string())
    }

    fn call(&self, tool: &str, arguments: Json) -> Json {
        content(&Answer::on(self.begin(tool, arguments)).json(200))
    }

    /// Plans a new object, and gives the arguments that apply it.
    fn plan(&self, name: &str) -> Json {
        let plan = self.call("unity_object", create(name));
        json!({"plan_id": plan["plan_id"].as_str().unwrap_or_else(|| panic!("{plan}"))})
    }

    fn sees(&self, name: &str) -> bool {
        let tree = self.call("unity_scene", hierarchy());
        tree["objects"].as_array().unwrap().iter().any(|object| object["name"] == name)
    }
}

fn serve(scratch: &Scratch, args: &[&str]) -> Command {
    let mut command = scratch.command(&[&["--json", "serve", "--port", "0"], args].concat());
    command.env_remove("SCENEWRIGHT_TOKEN");
    command
}

fn request(id: u32, method: &str, params: Json) -> Json {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn hello(version: &str) -> Json {
    let client = json!({"name": "test", "version": "1"});
    request(0, "initialize", json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client}))
}

fn ping(id: u32) -> Json {
    request(id, "ping", json!({}))
}

fn tool_call(id: u32, tool: &str, arguments: Json) -> Json {
    request(id, "tools/call", json!({"name": tool, "arguments": arguments}))
}

fn hierarchy() -> Json {
    json!({"op": "hierarchy", "args": {"file": SCENE}})
}

fn create(name: &str) -> Json {
    json!({"op": "create", "args": {"file": SCENE, "name": name}})
}

#[track_caller]
fn content(reply: &Json) -> Json {
    assert!(reply["result"]["structuredContent"].is_object(), "{reply}");
    reply["result"]["structuredContent"].clone()
}
