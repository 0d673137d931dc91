//! Has the editor import and compile a write, and reads back what it then holds.

use std::path::Path;

use scenewright_editor::compile::{self, Watch};
use scenewright_editor::pieces::{self, Observed, Written};
use scenewright_files::{AssetPath, Change, Code, Error, Files, OWN_PACKAGE, Result, State, fold};
use scenewright_link::Editor;
use scenewright_live::{Measurement, PATIENCE};
use scenewright_ops::count;
use serde_json::json;

use super::hazards;
use super::read_back::Measured;
use super::tally::Tally;

/// The means by which a written file is read back.
pub(super) const BY_THE_EDITOR: &str = "the editor";
/// How many of a write's files the editor is asked about.
const MAX_READ_BACK_FILES: usize = 200;
/// A larger asset's properties are not compared.
const MAX_COMPARED_BYTES: u64 = 1 << 20;

/// Begun before a write, and finished after it.
#[must_use]
pub(super) struct Import<'a> {
    root: &'a Path,
    editor: Editor,
    watch: Option<Watch>,
    /// Each with its bytes from before, if they will be compared.
    files: Vec<(Change, Option<Vec<u8>>)>,
    files_total: usize,
    changes_packages: bool,
    /// It removes our own package, and with it the only way to the editor.
    ends_link: bool,
    /// Somebody else has changed scripts that Unity has not yet compiled.
    has_pending_code: bool,
}

impl<'a> Import<'a> {
    pub fn begin(root: &'a Path, editor: &Editor, entries: &[Change]) -> Result<Self> {
        let own_manifest = format!("Packages/{OWN_PACKAGE}/package.json");
        let ends_link =
            !editor.has_bridge() && entries.iter().any(|it| it.path == own_manifest && it.after == State::Absent);
        let compiles = !ends_link && entries.iter().any(hazards::causes_compile);
        let watch = compiles.then(|| Watch::start(editor)).transpose()?;
        let view = Files::open(root)?;
        let is_file =
            |entry: &&Change| [&entry.before, &entry.after].iter().any(|state| matches!(state, State::File(_)));
        let assets = entries.iter().filter(is_file).filter(|entry| !entry.path.ends_with(".meta"));
        // Settings come first, because they reach the editor only by way of this list.
        let (settings, others): (Vec<_>, Vec<_>) = assets.partition(|entry| entry.path.starts_with("ProjectSettings/"));
        let with_bytes = |entry: &&Change| {
            let path = view.existing(&entry.path).ok().filter(|_| entry.after != State::Absent);
            ((*entry).clone(), path.and_then(|path| comparable(&view, &path)))
        };
        let files = settings.iter().chain(&others).take(MAX_READ_BACK_FILES).map(with_bytes).collect();
        let changes_packages = entries.iter().any(changes_packages);
        let has_pending_code = !compile::changed_since_compile(editor)?.is_empty();
        let files_total = settings.len() + others.len();
        Ok(Self {
            root,
            editor: editor.clone(),
            watch,
            files,
            files_total,
            changes_packages,
            ends_link,
            has_pending_code,
        })
    }

    /// Whether a compile error need not be the write's.
    pub fn may_have_had_errors(&self) -> bool {
        self.has_pending_code || self.watch.as_ref().is_some_and(|watch| watch.had_errors)
    }

    /// `step_of` gives the step that wrote a path. The codes `Compile` and `Internal` put the fault in what was written.
    pub fn finish(mut self, tally: &mut Tally, step_of: &dyn Fn(&str) -> usize) -> Result<()> {
        tally.has_unity_run = true;
        if self.changes_packages {
            self.editor.either().write("manage_packages", json!({"action": "resolve_packages"}), PATIENCE)?;
            tally.checked.push(
                "That Unity has fetched the packages is not measured: `unity_packages list` with `live` shows it."
                    .into(),
            );
        }
        if self.ends_link {
            tally.checked.push("The link ends with this package, so the import is not measured.".into());
            return Ok(());
        }
        let imported = match self.watch.take() {
            Some(watch) => {
                return match compile_once(watch, &self.editor, step_of(""), tally) {
                    Ok(()) => self.read_back(tally, step_of).map(drop),
                    // The files may stay, so their settings must reach the editor all the same.
                    Err(error) if matches!(error.code, Code::Compile | Code::NotDone) => {
                        let _ = self.read_back(tally, step_of);
                        Err(error)
                    }
                    Err(error) => Err(error),
                };
            }
            None => compile::import(&self.editor),
        };
        if imported.is_ok() && self.has_pending_code {
            let failure = compile::failure(&compile::errors(&self.editor)?);
            tally
                .checked
                .extend(failure.map(|error| format!("The import also took in other changes. {}", error.message)));
        }
        match imported {
            // After a lost reply, only a file that the editor could not have known before shows that it imported.
            Err(lost) if lost.code == Code::Unknown => match self.read_back(tally, step_of) {
                Ok(true) => Ok(()),
                _ => Err(lost.next_step("The files are written. `unity_editor refresh` imports them.")),
            },
            imported => imported.and_then(|()| self.read_back(tally, step_of).map(drop)),
        }
    }

    /// Returns whether the editor showed a file that the write created.
    fn read_back(&self, tally: &mut Tally, step_of: &dyn Fn(&str) -> usize) -> Result<bool> {
        let view = Files::open(self.root)?;
        let written: Vec<_> =
            self.files.iter().filter_map(|(entry, before)| self.written(&view, entry, before)).collect();
        if written.is_empty() {
            return Ok(false);
        }
        let imported = match pieces::check_import(&self.editor, &written) {
            Err(error) if error.code == Code::EditorRefused => {
                tally.checked.push(format!("The import is not read back. {}", error.message));
                return Ok(false);
            }
            imported => imported?,
        };
        tally.checked.extend(imported.not_read);
        if self.files_total > self.files.len() {
            tally.checked.push(format!(
                "The editor was asked about {} of {} files.",
                self.files.len(),
                self.files_total
            ));
        }
        let is_new =
            |path: &str| self.files.iter().any(|(entry, _)| entry.path == path && entry.before == State::Absent);
        let has_new = imported.observed.iter().any(|each| is_new(&each.path));
        let failure =
            imported.observed.iter().find(|each| each.expected.is_some()).map(|Observed { path, label, .. }| {
                Error::new(
                    Code::Internal,
                    format!("Read back from the editor, {path} is not as written: {label} differs."),
                )
                .at(path, None, None)
                .next_step("Read `unity_editor console`. If it shows no cause, please report this as a bug.")
            });
        tally.measured.extend(imported.observed.into_iter().map(|Observed { path, label, value, expected }| {
            Measured::of(
                step_of(&path),
                Measurement { label: format!("{path}, {label}"), by: BY_THE_EDITOR.into(), value, expected },
            )
        }));
        failure.map_or(Ok(has_new), Err)
    }

    fn written(&self, view: &Files, entry: &Change, before: &Option<Vec<u8>>) -> Option<Written> {
        let path = view.path(&entry.path).ok().filter(|path| path.is_importable() || path.is_in_settings())?;
        if entry.after == State::Absent {
            // After a rename that changes only letter case, Unity finds the file under both names.
            let has_twin =
                self.files.iter().any(|(other, _)| other.path != entry.path && fold(&other.path) == fold(&entry.path));
            return (!has_twin).then(|| Written { path: entry.path.clone(), guid: None, edit: None, is_gone: true });
        }
        let guid = view.guid_of(&path).ok().flatten().map(|guid| guid.to_string());
        let edit = before.clone().and_then(|before| Some((before, comparable(view, &path)?)));
        Some(Written { path: entry.path.clone(), guid, edit, is_gone: false })
    }
}

/// Proves the compile that follows a change to scripts.
pub(super) fn compile_once(watch: Watch, editor: &Editor, step: usize, tally: &mut Tally) -> Result<()> {
    let compiled = watch.compile(editor)?;
    tally.note_compile();
    let value =
        format!("started and finished in {} ms, with {}", compiled.milliseconds, count(compiled.errors.len(), "error"));
    let expected = (!compiled.errors.is_empty()).then(|| "no error".into());
    let (label, by) = ("the compile".into(), "the editor's state and console".into());
    tally.measured.push(Measured::of(step, Measurement { label, by, value: value.into(), expected }));
    compiled.failure().map_or(Ok(()), Err)
}

/// The manifest, or an embedded package that comes or goes.
fn changes_packages(entry: &Change) -> bool {
    let is_package = matches!(entry.path.split('/').collect::<Vec<_>>()[..], ["Packages", _, "package.json"]);
    entry.path.eq_ignore_ascii_case(hazards::MANIFEST)
        || (is_package && [&entry.before, &entry.after].contains(&&State::Absent))
}

fn comparable(view: &Files, path: &AssetPath) -> Option<Vec<u8>> {
    let is_small = || view.size(path).is_ok_and(|size| size <= MAX_COMPARED_BYTES);
    let is_plain_asset = path.is_serialized_asset() && !matches!(&*path.extension(), "unity" | "prefab");
    (is_plain_asset && is_small()).then(|| view.read(path).ok()).flatten().map(|bytes| bytes.to_vec())
}
