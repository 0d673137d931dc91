//! Compiles. A script fails by a syntax error, or by a line such as `#error CS0103 text` or `#error text`.
//! It knows no types, but `NoSuchType` is never one.

use std::fs;

use scenewright_csharp::{Symbols, Syntax};
use scenewright_yaml::Guid;

use super::{Entry, Level, Unity, now_ms};

/// A class with its file's name, which is taken to be a component.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    pub path: String,
    pub guid: Guid,
    /// With its namespace.
    pub class: String,
    pub fields: Vec<String>,
}

/// Times are Unix milliseconds.
#[derive(Debug, Clone, Default)]
pub struct Compiler {
    pub is_compiling: bool,
    /// `EditorUtility.scriptCompilationFailed`
    pub has_failed: bool,
    pub started: Option<i64>,
    pub finished: Option<i64>,
    pub reload_began: Option<i64>,
    pub reload_ended: Option<i64>,
    /// Set it, and no compile starts.
    pub never_starts: bool,
    /// Set it, and the reload after a compile moves the port.
    pub moves_port: bool,
    /// It began by itself, and no client has been told yet.
    pub(crate) is_unannounced: bool,
    is_requested: bool,
}

impl Compiler {
    pub fn is_busy(&self) -> bool {
        self.is_compiling || self.is_requested
    }
}

impl Unity {
    /// Compiles the imported scripts. Requests that come before it starts are one; one during a compile follows it.
    pub fn request_compile(&mut self) {
        if self.compiler.never_starts || std::mem::replace(&mut self.compiler.is_requested, true) {
            return;
        }
        if !self.compiler.is_compiling {
            self.later(self.delays.before_compile, Self::start_compile);
        }
    }

    /// Starts one at once, unless one is running. It takes `delays.compile`.
    pub fn start_compile(&mut self) {
        if self.compiler.is_compiling {
            return;
        }
        self.record.compiles += 1;
        let started = now_ms().max(self.compiler.finished.map_or(0, |time| time + 1));
        (self.compiler.is_requested, self.compiler.is_compiling) = (false, true);
        self.compiler.started = Some(started);
        self.later(self.delays.compile, move |unity| {
            if unity.compiler.started == Some(started) {
                unity.finish_compile();
            }
        });
    }

    pub(crate) fn compile_unasked(&mut self) {
        self.compiler.is_unannounced |= !self.compiler.is_busy();
        self.start_compile();
    }

    /// Ends a compile that is running, however long it was to take.
    pub fn finish_compile(&mut self) {
        if !std::mem::take(&mut self.compiler.is_compiling) {
            return;
        }
        self.compiler.is_unannounced = false;
        self.compiler.finished = Some(now_ms()).max(self.compiler.started);
        self.check_scripts();
        if self.compiler.is_requested {
            self.start_compile();
        } else if !self.compiler.has_failed {
            self.reload(self.compiler.moves_port);
        }
    }

    pub(crate) fn check_scripts(&mut self) {
        let (mut scripts, mut errors) = (Vec::new(), Vec::new());
        for (path, asset) in self.assets.iter().filter(|(path, _)| path.ends_with(".cs")) {
            let bytes = fs::read(self.root.join(path)).unwrap_or_default();
            match compile(path, asset.guid, String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}')) {
                Ok(script) => scripts.extend(script),
                Err(found) => errors.extend(found),
            }
        }
        self.compiler.has_failed = !errors.is_empty();
        if errors.is_empty() {
            self.scripts = scripts;
        }
        self.console.retain(|entry| !entry.is_from_compiler);
        self.console.extend(errors);
    }
}

fn compile(path: &str, guid: Guid, source: &str) -> Result<Option<Script>, Vec<Entry>> {
    let error = |line: usize, column: usize, text: String| Entry {
        file: path.to_owned(),
        line,
        is_from_compiler: true,
        ..Entry::new(Level::Error, format!("{path}({line},{column}): error {text}"))
    };
    let marked = source.lines().zip(1..).filter_map(|(line, number)| {
        if let Some(at) = line.find(": NoSuchType") {
            return Some(error(number, at + 3, "CS0246: The type 'NoSuchType' could not be found".into()));
        }
        let text = line.trim().strip_prefix("#error")?.trim();
        let coded = text.split_once(' ').filter(|(code, _)| code.starts_with("CS") || code.starts_with("UNT"));
        let text = coded.map_or_else(|| format!("CS1029: #error: '{text}'"), |(code, text)| format!("{code}: {text}"));
        Some(error(number, line.find('#')? + "#error ".len() + 1, text))
    });
    let marked: Vec<_> = marked.collect();
    if !marked.is_empty() {
        return Err(marked);
    }
    let broken = |it: scenewright_csharp::Diagnostic| {
        error(it.position.line, it.position.column, format!("CS1003: Syntax error, {}", it.message))
    };
    let syntax = Syntax::parse(source, &Symbols::from(["UNITY_EDITOR".to_owned()])).map_err(|it| vec![broken(it)])?;
    let errors = syntax.check().errors;
    if !errors.is_empty() {
        return Err(errors.into_iter().map(broken).collect());
    }
    let class = syntax.declarations().types.into_iter().find(|class| path.ends_with(&format!("/{}.cs", class.name)));
    Ok(class.map(|class| Script {
        path: path.to_owned(),
        guid,
        class: class.full_name,
        fields: class.fields.into_iter().map(|field| field.name).collect(),
    }))
}
