//! Whether the last compile failed, and why. The console has no times and anyone can write to it, so Unity's own flag
//! decides, and the console explains.

use std::collections::HashSet;

use scenewright_files::{Code, Result};
use scenewright_link::Editor;
use serde_json::{Value as Json, json};

use super::Diagnostic;
use crate::console::{self, Entry, Query};
use crate::pieces;

const NO_REASON: &str = "Unity says that the compile failed, and its console does not say why. See Editor.log.";

pub(super) struct Verdict {
    /// `None` if the editor will not run our C#.
    pub failed: Option<bool>,
    /// The console's lines that read like the C# compiler's errors or, where only they can tell, an analyzer's.
    lines: Vec<Diagnostic>,
}

impl Verdict {
    pub fn read(editor: &Editor) -> Result<Self> {
        let failed = match pieces::pulse(editor) {
            Ok(pulse) => Some(pulse.scripts_failed),
            Err(error) if error.code == Code::EditorRefused => None,
            Err(error) => return Err(error),
        };
        let mut lines = match reported(editor)? {
            Some(lines) => lines,
            None => compiler_lines(editor, "error CS")?,
        };
        if failed.is_none() && lines.is_empty() {
            lines = analyzer_lines(editor)?;
        }
        Ok(Self { failed, lines })
    }

    pub fn has_failed(&self) -> bool {
        self.failed.unwrap_or(!self.lines.is_empty())
    }

    pub fn has_news(&self, before: &Self) -> bool {
        !console::split_new(&before.lines, self.lines.clone()).0.is_empty()
    }

    /// Of a failed compile. Never empty.
    pub fn errors(&self, editor: &Editor) -> Result<Vec<Diagnostic>> {
        explained(editor, self.lines.clone())
    }

    /// As [`Self::errors`], the new ones first. Unity takes away a failed compile's errors when the next one runs, so
    /// an old line was written again if that compile failed, and is somebody else's if it did not.
    pub fn errors_since(&self, editor: &Editor, before: &Self) -> Result<Vec<Diagnostic>> {
        let (mut errors, old) = console::split_new(&before.lines, self.lines.clone());
        errors.extend(old.into_iter().filter(|_| before.has_failed()));
        explained(editor, errors)
    }
}

/// With no error of the C# compiler, an analyzer or the assemblies' setup is the cause.
fn explained(editor: &Editor, mut errors: Vec<Diagnostic>) -> Result<Vec<Diagnostic>> {
    if errors.is_empty() {
        errors = analyzer_lines(editor)?;
    }
    if errors.is_empty() {
        let entries = console::read(editor, &Query::ERRORS)?;
        let root = &editor.info().project;
        let others = entries.iter().rev().filter(|entry| Diagnostic::parse(&entry.message, root).is_none());
        errors = others.filter_map(|entry| Diagnostic::of_setup(entry, root)).collect();
    }
    if errors.is_empty() {
        errors.push(Diagnostic::without_place(NO_REASON));
    }
    let mut seen = HashSet::new();
    errors.retain(|error| seen.insert(error.clone()));
    Ok(errors)
}

/// The errors that the compiler gave our package. `None` without it, or if it has seen no compile.
fn reported(editor: &Editor) -> Result<Option<Vec<Diagnostic>>> {
    let Some(package) = editor.package() else { return Ok(None) };
    let data = package.read("compile_errors", json!({}))?.data;
    let root = &editor.info().project;
    let parse = |line: &str| Diagnostic::parse(line, root).unwrap_or_else(|| Diagnostic::without_place(line));
    Ok(data["errors"].as_array().map(|lines| lines.iter().filter_map(Json::as_str).map(parse).collect()))
}

fn analyzer_lines(editor: &Editor) -> Result<Vec<Diagnostic>> {
    Ok(compiler_lines(editor, "): error ")?.into_iter().filter(|error| !error.code.starts_with("CS")).collect())
}

/// Of every type: the editor package calls an error a warning if its text mentions `LogWarning`.
fn compiler_lines(editor: &Editor, text: &str) -> Result<Vec<Diagnostic>> {
    let entries = console::read(editor, &Query { types: &["all"], text: Some(text), stack_traces: true })?;
    let unlogged = entries.iter().filter(|entry| !was_logged_by_a_script(entry));
    Ok(unlogged.filter_map(|entry| Diagnostic::parse(&entry.message, &editor.info().project)).collect())
}

fn was_logged_by_a_script(entry: &Entry) -> bool {
    entry.stack_trace.as_ref().is_some_and(|trace| trace.contains("UnityEngine.Debug") || trace.contains("(at "))
}
