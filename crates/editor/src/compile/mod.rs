//! Importing, and the proof of a compile.

mod changed;
mod diagnostic;
mod verdict;
pub(crate) mod wait;

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use scenewright_files::{Code, Error, Result};
use scenewright_link::{Editor, Sent, State};
use serde::Serialize;
use serde_json::json;

pub use changed::changed_since_compile;
pub use diagnostic::Diagnostic;
use verdict::Verdict;
pub use wait::until_ready;

/// The import happens before the reply, and a large one takes minutes.
const IMPORT_LIMIT: Duration = Duration::from_secs(300);
/// Unity starts a compile on its next tick, which is slow in the background.
const START_LIMIT: Duration = Duration::from_secs(15);
const FOLLOW_LIMIT: Duration = Duration::from_secs(1);
const RELOAD_LIMIT: Duration = Duration::from_secs(60);
/// A clean compile is followed by its reload at once, so errors that outlast this are its own.
const RELOAD_START_LIMIT: Duration = Duration::from_secs(5);

/// The editor's state before scripts change, so that an older compile is not taken for theirs.
pub struct Watch {
    /// The scripts did not compile before, either.
    pub had_errors: bool,
    before: Verdict,
}

/// A compile that started and finished after its [`Watch`] began.
#[derive(Debug, Clone, Serialize)]
pub struct Compiled {
    pub milliseconds: i64,
    pub errors: Vec<Diagnostic>,
}

impl Watch {
    pub fn start(editor: &Editor) -> Result<Self> {
        until_ready(editor)?;
        let before = Verdict::read(editor)?;
        Ok(Self { had_errors: before.has_failed(), before })
    }

    /// Imports what changed on disk, causes one compile, and waits for it and, if it is clean, for the reload.
    /// An `Err` means that no compile was measured.
    pub fn compile(self, editor: &Editor) -> Result<Compiled> {
        // A compile that Unity began by itself may have seen only some of the files, so it is waited out.
        let baseline = until_ready(editor)?;
        let lost = refresh(editor, "request")?;
        let answered = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let has_begun = |state: &State| state.compile_started.is_some_and(|at| Some(at) != baseline.compile_started);
        let Some(seen) = wait::until(editor, START_LIMIT, |state| Ok(has_begun(state).then(|| state.clone())))? else {
            return Err(self.not_begun(editor, lost)?);
        };
        // One that ended before the reply may be Unity's own, for which the request was held, with ours yet to start.
        if lost.is_none() && finished_span(&seen).is_some_and(|(_, end)| u128::from(end.unsigned_abs()) < answered) {
            editor
                .poll(FOLLOW_LIMIT, || Ok((editor.state()?.compile_started != seen.compile_started).then_some(())))?;
        }
        self.outcome(editor, &baseline)
    }

    /// Follows the newest compile: editor code that generates scripts starts another.
    fn outcome(&self, editor: &Editor, baseline: &State) -> Result<Compiled> {
        let mut judged = None;
        let look = |state: &State, judged: &mut Option<((i64, i64), Verdict)>| {
            let Some(span) = finished_span(state) else { return Ok(None) };
            let mut state = state.clone();
            if judged.as_ref().is_none_or(|(known, _)| *known != span) {
                *judged = None;
                let verdict = Verdict::read(editor)?;
                state = editor.state()?;
                *judged = (finished_span(&state) == Some(span)).then_some((span, verdict));
            }
            let Some((_, verdict)) = judged else { return Ok(None) };
            let has_reloaded = state.reload_finished != baseline.reload_finished
                && state.reload_finished.is_some_and(|at| at >= span.1);
            let errors = match verdict.failed {
                Some(true) => verdict.errors_since(editor, &self.before)?,
                // With no word from Unity, only a reload tells a clean compile from one that failed as before.
                None if !has_reloaded && verdict.has_news(&self.before) => {
                    verdict.errors_since(editor, &self.before)?
                }
                _ if has_reloaded => Vec::new(),
                _ => return Ok(None),
            };
            Ok(Some(Compiled { milliseconds: span.1 - span.0, errors }))
        };
        let mut settled = wait::until(editor, RELOAD_START_LIMIT, |state| look(state, &mut judged))?;
        if settled.is_none() && !judged.as_ref().is_some_and(|(_, verdict)| verdict.has_failed()) {
            settled = wait::until(editor, RELOAD_LIMIT - RELOAD_START_LIMIT, |state| look(state, &mut judged))?;
        }
        match (settled, judged) {
            (Some(compiled), _) => Ok(compiled),
            (None, Some((span, verdict))) if verdict.has_failed() => {
                Ok(Compiled { milliseconds: span.1 - span.0, errors: verdict.errors_since(editor, &self.before)? })
            }
            (None, Some(_)) => {
                Err(Error::new(Code::Unknown, "The compile ended, but Unity has not loaded its result.")
                    .next_step("Stop play mode, bring Unity to the front and read its console. Then compile again."))
            }
            (None, None) => {
                Err(Error::new(Code::Unknown, "A compile started, and the editor never said that it ended.")
                    .next_step("Look at the editor, then compile again."))
            }
        }
    }

    fn not_begun(&self, editor: &Editor, lost: Option<Error>) -> Result<Error> {
        let verdict = Verdict::read(editor)?;
        let is_playing = editor.state()?.playing;
        // A broken assembly definition stops Unity before the compiler runs.
        let was_turned_down = verdict.has_failed() && (!self.had_errors || (lost.is_none() && !is_playing));
        if was_turned_down && let Some(error) = failure(&verdict.errors_since(editor, &self.before)?) {
            return Ok(error);
        }
        let error = |text: String| Error::new(Code::NotDone, text);
        Ok(match lost {
            Some(lost) => error(format!("No compile began after the request for one. {}", lost.message))
                .next_step("The request was not sent again. Compile again with `unity_editor compile`."),
            None if is_playing => error("No compile began: Unity holds it back until play stops.".into())
                .next_step("Stop play with `unity_editor stop`, then compile again."),
            None => error("Unity took the request, but began no compile.".into())
                .next_step("Bring Unity to the front, read its console, and compile again."),
        })
    }
}

impl Compiled {
    /// With the code `Compile`, and the first error's file and line.
    pub fn failure(&self) -> Option<Error> {
        failure(&self.errors)
    }
}

pub fn failure(errors: &[Diagnostic]) -> Option<Error> {
    const SHOWN: usize = 10;
    let first = errors.first()?;
    let on_one_line = |error: &Diagnostic| error.to_string().lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let mut lines: Vec<_> = errors.iter().take(SHOWN).map(on_one_line).collect();
    lines.extend((errors.len() > SHOWN).then(|| format!("and {} more", errors.len() - SHOWN)));
    let error = Error::new(Code::Compile, format!("The scripts do not compile: {}.", lines.join("; ")))
        .next_step("Fix the first error, then compile again.");
    Some(match &first.file {
        Some(file) => error.at(file, first.line, first.column),
        None => error,
    })
}

/// Imports what changed on disk, asks for no compile, and waits until the editor is ready.
/// The code `Unknown` means that the reply was lost, and nothing shows whether the import ran.
pub fn import(editor: &Editor) -> Result<()> {
    let before = until_ready(editor)?;
    let lost = refresh(editor, "none")?;
    let after = until_ready(editor)?;
    // Only an import finds changed scripts, and the reload after their compile is what takes a reply.
    lost.filter(|_| after.compile_started == before.compile_started).map_or(Ok(()), Err)
}

/// The errors of the last compile.
pub fn errors(editor: &Editor) -> Result<Vec<Diagnostic>> {
    let verdict = Verdict::read(editor)?;
    if verdict.has_failed() { verdict.errors(editor) } else { Ok(Vec::new()) }
}

/// Sent once. Gives the reason if its reply was lost.
fn refresh(editor: &Editor, compile: &str) -> Result<Option<Error>> {
    // The editor's own wait never ends in play mode, and does not outlive a reload.
    let params = json!({"mode": "if_dirty", "scope": "all", "compile": compile, "wait_for_ready": false});
    match editor.either().write("refresh_unity", params, IMPORT_LIMIT)? {
        Sent::Answered(_) => Ok(None),
        Sent::Lost(error) => Ok(Some(error)),
        Sent::Refused { error, .. } => Err(error),
    }
}

/// When the newest compile started and ended, if it has.
fn finished_span(state: &State) -> Option<(i64, i64)> {
    state.compile_started.zip(state.compile_finished).filter(|(start, end)| end >= start && !state.compiling)
}
