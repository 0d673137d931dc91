//! Follows the editor, for `/health`, `/compile/status` and `/events`. The editor keeps the times of its last compile and
//! reload, so one that falls between two looks is still seen.

use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use scenewright_engine::{ConsoleEntry, Diagnostic, EditorState, Error, Lookout, Result};
use scenewright_skills::extended;
use serde_json::{Value as Json, json};

use crate::failure::{ErrorCode, Failure};
use crate::{Server, lock};

const CLOSE_LOOKS: Duration = Duration::from_millis(250);
const LOOKS: Duration = Duration::from_secs(1);
/// The editor is left alone once no client has called for this long.
const INTEREST: Duration = Duration::from_secs(300);
const MAX_ERRORS: usize = 200;
const MAX_WARNINGS: usize = 50;
const FIRST_ERRORS: usize = 5;
const MAX_CONSOLE_EVENTS: usize = 20;

#[derive(Default)]
pub struct Watch {
    /// Held during a look.
    seen: Mutex<Seen>,
    status: Mutex<Status>,
    last_request: Mutex<Option<Instant>>,
    last_poll: Mutex<Option<Instant>>,
}

#[derive(Default)]
struct Seen {
    time: Option<Instant>,
    /// `None` until an editor has answered.
    state: Option<EditorState>,
    is_compile_open: bool,
    is_reload_open: bool,
    /// The number of our package's last event.
    event: Option<u64>,
    console: Option<(Vec<ConsoleEntry>, Instant)>,
}

#[derive(Default, Clone)]
struct Status {
    is_linked: bool,
    is_compiling: bool,
    is_importing: bool,
    is_reloading: bool,
    /// Why the editor did not answer the last look.
    trouble: Option<String>,
    last_compilation: Json,
}

fn is_within(time: Option<Instant>, span: Duration) -> bool {
    time.is_some_and(|time| time.elapsed() < span)
}

/// Its code is that of every busy editor.
fn tells_of_reload(error: &Error) -> bool {
    error.message.contains("reloading")
}

fn utc(milliseconds: i64) -> Option<String> {
    Timestamp::from_millisecond(milliseconds).ok().map(|time| format!("{time:.3}"))
}

impl Watch {
    pub fn note_request(&self) {
        *lock(&self.last_request) = Some(Instant::now());
    }

    /// As of the last look.
    pub fn flags(&self) -> Json {
        let status = lock(&self.status);
        json!({
            "isCompiling": status.is_compiling, "isUpdating": status.is_importing,
            "domainReloadPending": status.is_reloading, "editorLinked": status.is_linked,
        })
    }
}

impl Server {
    pub(crate) fn busy(&self, error: &Error) -> Failure {
        let is_reloading = lock(&self.watch.status).is_reloading || tells_of_reload(error);
        Failure::of(ErrorCode::Compiling, error).with("retryAfterSeconds", if is_reloading { 8 } else { 5 })
    }

    pub(crate) fn compile_status(&self) -> Json {
        self.look(&mut lock(&self.watch.seen));
        let Status { last_compilation, trouble, .. } = lock(&self.watch.status).clone();
        let head = extended(json!({"status": "ok"}), self.watch.flags());
        extended(head, json!({"lastCompilation": last_compilation, "editorTrouble": trouble}))
    }

    pub(crate) fn follow(&self) {
        let is_wanted = is_within(*lock(&self.watch.last_request), INTEREST);
        if is_wanted {
            self.look_after(LOOKS);
        }
    }

    pub(crate) fn follow_closely(&self) {
        *lock(&self.watch.last_poll) = Some(Instant::now());
        self.look_after(CLOSE_LOOKS);
    }

    fn look_after(&self, pause: Duration) {
        if let Ok(mut seen) = self.watch.seen.try_lock()
            && !is_within(seen.time, pause)
        {
            self.look(&mut seen);
        }
    }

    fn look(&self, seen: &mut Seen) {
        let looked =
            self.session.lookout().and_then(|editor| editor.map(|editor| self.read(&editor, seen)).transpose());
        seen.time = Some(Instant::now());
        let mut status = lock(&self.watch.status);
        match looked {
            Ok(Some(())) => status.trouble = None,
            Ok(None) => *status = Status { last_compilation: status.last_compilation.take(), ..Status::default() },
            Err(error) => {
                status.is_reloading |= tells_of_reload(&error);
                status.trouble = Some(error.message.clone());
            }
        }
    }

    fn read(&self, editor: &Lookout, seen: &mut Seen) -> Result<()> {
        let now = editor.state()?;
        {
            let mut status = lock(&self.watch.status);
            (status.is_linked, status.is_compiling) = (true, now.compiling);
            (status.is_importing, status.is_reloading) = (now.importing, now.reload_pending);
        }
        if seen.state.is_none() {
            if let Some(end) = now.compile_finished.filter(|_| !now.compiling) {
                self.judge(editor, now.compile_started, end)?;
            }
            seen.is_compile_open = now.compiling;
        }
        let before = seen.state.get_or_insert_with(|| now.clone()).clone();
        let is_news = |now: Option<i64>, before: Option<i64>| now.filter(|_| now != before);
        if let Some(start) = is_news(now.compile_started, before.compile_started) {
            self.events.publish("compilation_started", json!({"startedAtUtc": utc(start)}));
            // Noted at once, as the verdict may not be had until a later look.
            seen.state.iter_mut().for_each(|state| state.compile_started = Some(start));
            seen.is_compile_open = true;
        }
        let reloaded = is_news(now.reload_finished, before.reload_finished);
        // A reload shows that a compile has ended, also where the editor has forgotten it.
        let has_failed = lock(&self.watch.status).last_compilation["success"] == false;
        let end = is_news(now.compile_finished, before.compile_finished);
        match end.or(reloaded.filter(|_| seen.is_compile_open || has_failed)) {
            Some(_) if now.compiling => return Ok(()),
            Some(end) => {
                let verdict = self.judge(editor, now.compile_started, end)?;
                self.events.publish("compilation_finished", verdict);
                seen.is_compile_open = false;
            }
            None => {}
        }
        if (reloaded.is_some() || now.reload_pending) && !std::mem::replace(&mut seen.is_reload_open, true) {
            self.events.publish("before_domain_reload", json!({}));
        }
        if reloaded.is_some() {
            seen.is_reload_open = false;
            self.events.publish("after_domain_reload", json!({}));
            let (port, last) = (self.port.load(Ordering::Relaxed), brief(&lock(&self.watch.status).last_compilation));
            self.events.publish("server_restored", json!({"port": port, "lastCompilation": last}));
        }
        let toggled = (now.playing != before.playing).then_some(now.playing);
        seen.state = Some(now);
        self.read_play_mode(editor, seen, toggled)?;
        self.read_console(editor, seen)
    }

    /// Keeps the verdict on the last compile, and gives it in brief.
    fn judge(&self, editor: &Lookout, start: Option<i64>, end: i64) -> Result<Json> {
        let [errors, warnings] = editor.diagnostics()?;
        let listed = |all: &[Diagnostic], most: usize| -> Json {
            let row = |it: &Diagnostic| {
                let message =
                    if it.code.is_empty() { it.message.clone() } else { format!("{}: {}", it.code, it.message) };
                json!({"file": it.file, "line": it.line, "column": it.column, "message": message, "assembly": null})
            };
            all.iter().take(most).map(row).collect()
        };
        let verdict = json!({
            "finishedAtUtc": utc(end), "durationMs": start.map(|start| end.saturating_sub(start).max(0)),
            "success": errors.is_empty(), "errorCount": errors.len(), "warningCount": warnings.len(),
            "errors": listed(&errors, MAX_ERRORS), "warnings": listed(&warnings, MAX_WARNINGS),
            "truncated": errors.len() > MAX_ERRORS || warnings.len() > MAX_WARNINGS,
        });
        let short = brief(&verdict);
        lock(&self.watch.status).last_compilation = verdict;
        Ok(short)
    }

    /// Our package reports every change. Without it, only the state at each look is known.
    fn read_play_mode(&self, editor: &Lookout, seen: &mut Seen, toggled: Option<bool>) -> Result<()> {
        let Some(events) = editor.events()? else {
            let state = toggled.map(|is_playing| if is_playing { "EnteredPlayMode" } else { "EnteredEditMode" });
            state.into_iter().for_each(|state| self.events.publish("playmode_changed", json!({"state": state})));
            return Ok(());
        };
        let newest = events.last().map_or(0, |event| event.number);
        // A new link process counts from 1 again.
        let known = seen.event.replace(newest).map_or(newest, |known| if known > newest { 0 } else { known });
        let changes = events.into_iter().filter(|event| event.number > known && event.name == "play_mode");
        changes.for_each(|event| self.events.publish("playmode_changed", event.data));
        Ok(())
    }

    fn read_console(&self, editor: &Lookout, seen: &mut Seen) -> Result<()> {
        let is_wanted = is_within(*lock(&self.watch.last_poll), INTEREST);
        seen.console.take_if(|_| !is_wanted);
        if !is_wanted || is_within(seen.console.as_ref().map(|(_, time)| *time), LOOKS) {
            return Ok(());
        }
        let mut known = seen.console.as_ref().map(|(known, _)| known.clone()).unwrap_or_default();
        let new = editor.new_errors(&mut known)?;
        if seen.console.replace((known, Instant::now())).is_none() {
            return Ok(());
        }
        let mut dropped = new.len().saturating_sub(MAX_CONSOLE_EVENTS);
        for ConsoleEntry { kind, message, stack_trace, .. } in &new[dropped..] {
            let trace = stack_trace.as_ref().map(|trace| Vec::from_iter(trace.lines().take(3)).join("\n"));
            let payload = json!({
                "logType": if kind == "exception" { "Exception" } else { "Error" }, "message": format!("{message:.500}"),
                "stackTrace": trace, "droppedSinceLast": std::mem::take(&mut dropped),
            });
            self.events.publish("console_error", payload);
        }
        Ok(())
    }
}

fn brief(verdict: &Json) -> Json {
    let Some(errors) = verdict["errors"].as_array() else { return Json::Null };
    let keys = ["finishedAtUtc", "success", "errorCount", "warningCount", "durationMs"];
    let first = &errors[..errors.len().min(FIRST_ERRORS)];
    extended(keys.iter().map(|key| (*key, verdict[key].clone())).collect(), json!({"firstErrors": first}))
}
