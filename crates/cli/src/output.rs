//! Prints a reply, and turns it into an exit status.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

use scenewright_engine::{Reply, Verdict, escape_hidden};

/// From `--reply-to`. Unlike a pipe, a file outlasts a reload of the Unity that started this.
pub static REPLY_FILE: OnceLock<PathBuf> = OnceLock::new();

pub fn print(reply: &Reply, json: bool) -> ExitCode {
    let text = match &reply.text {
        _ if json => terminal_safe(&reply.json.to_string()),
        Some(text) => text.trim_end().to_owned(),
        None => terminal_safe(&format!("{:#}", reply.json)),
    };
    let is_complaint = reply.verdict == Verdict::Refused && !json;
    let written = match REPLY_FILE.get() {
        Some(path) => File::create_new(path).and_then(|mut file| writeln!(file, "{text}")),
        None if is_complaint => writeln!(io::stderr(), "{text}"),
        None => writeln!(io::stdout(), "{text}"),
    };
    let status = match reply.verdict {
        Verdict::Done => 0,
        Verdict::Negative | Verdict::Failed => 1,
        Verdict::Refused => 2,
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            drop(writeln!(io::stderr(), "The command ran, but its reply could not be printed: {error}."));
            status.max(1).into()
        }
        _ => status.into(),
    }
}

/// The same JSON value, with the hidden characters that JSON allows raw written as escapes.
fn terminal_safe(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        let mut buffer = [0; 4];
        let alone = &*c.encode_utf8(&mut buffer);
        if matches!(c, ' '..='~' | '\n') || escape_hidden(alone) == alone {
            safe.push(c);
        } else {
            safe.extend(alone.encode_utf16().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    safe
}
