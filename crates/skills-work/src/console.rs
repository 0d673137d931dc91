//! The `Console` skills.

use scenewright_skills::Kind::{Execute, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, skill, text};
use serde_json::{Value as Json, json};

pub const MODULE: Module = Module { name: "Console", skills: SKILLS };

const MAX_MESSAGE_CHARS: usize = 8_000;

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("console_start_capture", Execute, "From now on, make the console skills give only what is logged after this call.", "", start)
        .gives("message").tags("record listen begin").in_editor(),
    skill("console_stop_capture", Execute, "End the capture. Its entries stay for console_export and console_get_stats.", "", stop)
        .gives("capturedCount").tags("record end").in_editor(),
    skill("console_get_logs", Query, "Read the console's last entries. type: All, Error, Warning or Log.", "type=All filter limit:int=100", logs)
        .gives("count logs source").tags("messages output warnings show").in_editor(),
    skill("console_clear", Execute, "Empty the console.", "", clear).gives("message").tags("wipe delete messages").in_editor().risky(),
    skill("console_log", Execute, "Write a log, a warning or an error to the console. That runs one line of C#, so it needs a yes.",
        "message! type=log", log).gives("logged").tags("print debug").in_editor().risky(),
    skill("console_export", Execute, "Save the console's entries as a text file.", "savePath=Assets/console_log.txt", export)
        .gives("path count source").tags("write dump logs").in_editor().on_assets(),
    skill("console_get_stats", Query, "Count the console's logs, warnings and errors.", "", stats)
        .gives("total source logs warnings errors").tags("how many summary").in_editor(),
];

#[derive(Clone, Default)]
enum Capture {
    #[default]
    None,
    /// How many entries the console had, and the last of them.
    Running(usize, Option<Json>),
    Ended(Vec<Json>),
}

/// Oldest first.
pub fn entries(call: &mut Call, stack_traces: bool) -> Result<Vec<Json>> {
    let mut all = call.all("unity_editor", "console", json!({"stack_traces": stack_traces}), "entries")?;
    all.reverse();
    Ok(all)
}

pub fn level(entry: &Json) -> &'static str {
    match text(&entry["type"]) {
        "log" => "Log",
        "warning" => "Warning",
        _ => "Error",
    }
}

/// The last of `entries` that fit, newest first. `entryIndex` is the place in `entries`.
pub fn chosen(entries: &[Json], types: &str, filter: Option<&str>, limit: usize) -> Result<Vec<Json>> {
    let types = types.to_lowercase().replace("exception", "error");
    let is_wanted = |level: &str| types.contains("all") || types.contains(&level.to_lowercase());
    if !["Error", "Warning", "Log"].into_iter().any(is_wanted) {
        return Err(
            Error::invalid(format!("There is no type {types:.40}.")).accepted(["All", "Error", "Warning", "Log"])
        );
    }
    let fits =
        |entry: &Json| is_wanted(level(entry)) && filter.is_none_or(|part| text(&entry["message"]).contains(part));
    let row = |(index, entry): (usize, &Json)| json!({"type": level(entry), "message": entry["message"], "file": entry["file"], "line": entry["line"], "entryIndex": index});
    Ok(entries.iter().enumerate().rev().filter(|(_, entry)| fits(entry)).take(limit).map(row).collect())
}

/// The entries that count now, and their source.
fn current(call: &mut Call, even_if_ended: bool) -> Result<(Vec<Json>, &'static str)> {
    match call.host.state(|capture: &mut Capture| capture.clone()) {
        Capture::Ended(entries) if even_if_ended && !entries.is_empty() => Ok((entries, "capture")),
        Capture::Running(count, last) => {
            let mut all = entries(call, false)?;
            let was_cleared = all.get(count.wrapping_sub(1)) != last.as_ref();
            Ok((all.split_off(if was_cleared { 0 } else { count }), "capture"))
        }
        _ => Ok((entries(call, false)?, "console")),
    }
}

fn switch(call: &mut Call, next: Capture) {
    call.afterwards(move |after, result| {
        after.host.state(|capture: &mut Capture| *capture = next);
        Ok(result)
    });
}

fn start(call: &mut Call) -> Result<Json> {
    let mut all = entries(call, false)?;
    switch(call, Capture::Running(all.len(), all.pop()));
    Ok(json!({"success": true, "message": "The capture has begun."}))
}

fn stop(call: &mut Call) -> Result<Json> {
    let (all, source) = current(call, true)?;
    let captured = if source == "capture" { all } else { Vec::new() };
    let result = json!({"success": true, "message": "The capture has ended.", "capturedCount": captured.len()});
    switch(call, Capture::Ended(captured));
    Ok(result)
}

fn logs(call: &mut Call) -> Result<Json> {
    let (all, source) = current(call, false)?;
    let mut rows = chosen(&all, call.args.need("type")?, call.args.text("filter"), call.args.count("limit"))?;
    if source == "capture" {
        rows.reverse();
        rows = rows.iter().map(|row| json!({"type": row["type"], "message": row["message"], "time": null})).collect();
    }
    Ok(json!({"count": rows.len(), "logs": rows, "source": source}))
}

fn clear(call: &mut Call) -> Result<Json> {
    call.op("unity_editor", "clear_console", json!({}))?;
    let is_running = call.host.state(|capture: &mut Capture| matches!(capture, Capture::Running(..)));
    switch(call, if is_running { Capture::Running(0, None) } else { Capture::None });
    Ok(json!({"success": true, "message": "The console is cleared."}))
}

/// Only letters, digits and spaces stay as they are, so no message can end the literal.
fn literal(message: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() || byte == b' ' => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", message.encode_utf16().map(unit).collect::<String>())
}

fn log(call: &mut Call) -> Result<Json> {
    let message = call.args.need("message")?.to_owned();
    if message.encode_utf16().count() > MAX_MESSAGE_CHARS {
        return Err(
            Error::invalid(format!("A message has at most {MAX_MESSAGE_CHARS} characters.")).next_step("Split it.")
        );
    }
    let method = match call.args.need("type")?.to_lowercase().as_str() {
        "log" | "info" => "Log",
        "warning" => "LogWarning",
        "error" => "LogError",
        other => {
            return Err(Error::invalid(format!("There is no type {other:.40}.")).accepted(["log", "warning", "error"]));
        }
    };
    let code = format!("UnityEngine.Debug.{method}({}); return true;", literal(&message));
    call.op("unity_code", "execute", json!({"code": code}))?;
    Ok(json!({"success": true, "logged": message}))
}

fn export(call: &mut Call) -> Result<Json> {
    let (all, source) = current(call, true)?;
    let lines: Vec<_> = all.iter().map(|it| format!("[{}] {}", level(it), text(&it["message"]))).collect();
    let written = call.op("unity_asset", "write_log", json!({"path": call.args.need("savePath")?, "lines": lines}))?;
    Ok(json!({"success": true, "path": written["path"], "count": all.len(), "source": source}))
}

fn stats(call: &mut Call) -> Result<Json> {
    let (all, source) = current(call, true)?;
    let [logs, warnings, errors] =
        ["Log", "Warning", "Error"].map(|it| all.iter().filter(|entry| level(entry) == it).count());
    let [exceptions, asserts] =
        ["exception", "assert"].map(|it| all.iter().filter(|entry| entry["type"] == it).count());
    Ok(json!({
        "success": true, "total": all.len(), "source": source, "logs": logs, "warnings": warnings, "errors": errors,
        "exceptions": exceptions, "asserts": asserts,
    }))
}
