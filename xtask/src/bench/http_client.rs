//! The least HTTP client that will do, on one kept connection, so that its own cost hides neither server's.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};

const STATELESS: &str = "2026-07-28";
const WITH_SESSION: &str = "2025-06-18";

pub struct Client {
    stream: BufReader<TcpStream>,
    port: u16,
    session: Option<String>,
    last_id: u64,
}

pub struct Reply {
    pub status: String,
    pub etag: Option<String>,
    pub body: String,
}

impl Client {
    pub fn stateless(port: u16) -> Result<Self> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        Ok(Self { stream: BufReader::new(stream), port, session: None, last_id: 0 })
    }

    pub fn in_session(port: u16) -> Result<Self> {
        let mut client = Self::stateless(port)?;
        let params = json!({"protocolVersion": WITH_SESSION, "capabilities": {}, "clientInfo": info()});
        client.post("", &json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params}))?;
        ensure!(client.session.is_some(), "the server started no session");
        client.post("", &json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(client)
    }

    /// The structured content of a call that must not be an error.
    pub fn call(&mut self, tool: &str, arguments: &Json) -> Result<Json> {
        self.last_id += 1;
        let (mut params, mut headers) = (json!({"name": tool, "arguments": arguments}), String::new());
        if self.session.is_none() {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS,
                "io.modelcontextprotocol/clientInfo": info(),
                "io.modelcontextprotocol/clientCapabilities": {},
            });
            headers = format!("mcp-protocol-version: {STATELESS}\r\nmcp-method: tools/call\r\nmcp-name: {tool}\r\n");
        }
        let request = json!({"jsonrpc": "2.0", "id": self.last_id, "method": "tools/call", "params": params});
        let body = self.post(&headers, &request)?;
        let last_event = body.lines().rev().find_map(|line| line.strip_prefix("data: "));
        let mut reply: Json = serde_json::from_str(last_event.unwrap_or(&body))?;
        ensure!(reply["result"].is_object() && reply["result"]["isError"] != true, "{tool} failed: {reply}");
        Ok(reply["result"]["structuredContent"].take())
    }

    fn post(&mut self, headers: &str, message: &Json) -> Result<String> {
        let in_session = |id| format!("mcp-session-id: {id}\r\nmcp-protocol-version: {WITH_SESSION}\r\n");
        let (session, body) = (self.session.as_ref().map(in_session).unwrap_or_default(), message.to_string());
        let headers = format!("accept: application/json, text/event-stream\r\n{session}{headers}");
        let Reply { status, body, .. } = self.send("POST /mcp", &headers, &body)?;
        ensure!(status.starts_with('2'), "{status}: {body}");
        Ok(body)
    }

    /// `line` is a method and a path, and each of `headers` ends with its line break.
    pub fn send(&mut self, line: &str, headers: &str, body: &str) -> Result<Reply> {
        let request = format!(
            "{line} HTTP/1.1\r\nhost: 127.0.0.1:{}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n{headers}\r\n{body}",
            self.port,
            body.len()
        );
        self.stream.get_mut().write_all(request.as_bytes())?;

        let status = self.line()?.split(' ').nth(1).context("no status")?.to_owned();
        let (mut length, mut etag) = ((status == "304").then_some(0), None);
        while let Some((name, value)) = self.line()?.split_once(": ") {
            match &*name.to_lowercase() {
                "content-length" => length = Some(value.parse()?),
                "etag" => etag = Some(value.to_owned()),
                "mcp-session-id" => self.session = Some(value.to_owned()),
                _ => (),
            }
        }
        let mut body = Vec::new();
        loop {
            let piece = length.map_or_else(|| u64::from_str_radix(&self.line()?, 16).context("not a chunk"), Ok)?;
            (&mut self.stream).take(piece).read_to_end(&mut body)?;
            if length.is_some() || (self.line()?.is_empty() && piece == 0) {
                break;
            }
        }
        Ok(Reply { status, etag, body: String::from_utf8(body)? })
    }

    fn line(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.stream.read_line(&mut line)? > 0, "the server closed the connection");
        Ok(line.trim_end().to_owned())
    }
}

fn info() -> Json {
    json!({"name": "bench", "version": "1"})
}
