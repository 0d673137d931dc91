//! What must hold before the project's code runs, in play mode or in tests.

use scenewright_files::{AssetPath, Code, Files, OWN_PACKAGE, Origin, Result};
use scenewright_link::Editor;
use scenewright_ops::{Step, count, some_of};
use scenewright_scripts::editor_code;
use serde::{Deserialize, Serialize};

use crate::compile::{self, Compiled, Watch};

/// Parsing is slow, so only this many scripts are parsed, and only those whose path or text has one of the signs.
const MAX_PARSED: usize = 200;
/// The plainest first. A class that only inherits such code may have none, and is then named through its base.
const SIGNS: &[&str] = &[
    "Initialize",
    "Execute",
    "Editor",
    "EditMode",
    "OnValidate",
    "ISerializationCallbackReceiver",
    "OnDrawGizmos",
    "ScriptableObject",
    "UnityEngine.UI",
];

/// Made when a step is planned, stored in its task, and performed just before the code runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preflight {
    /// Scripts changed on disk, so the step compiles first. The caller notes that in its outlook.
    pub compiles: bool,
    follows_compile: bool,
}

impl Preflight {
    /// Refuses while the last compile has errors and nothing has changed since. Tells the plan of a compile that
    /// comes first, and of the scripts that Unity runs by itself. `has_compiled`: an earlier step compiles.
    pub fn plan(step: &mut Step<'_>, editor: &Editor, has_compiled: bool) -> Result<Self> {
        let changed = if has_compiled { Vec::new() } else { compile::changed_since_compile(editor)? };
        if !has_compiled && changed.is_empty() {
            expect_no_errors(editor)?;
        }
        if !changed.is_empty() {
            step.does(format!("Compile first, because of changes on disk to {}.", some_of(&changed)));
            Self::name_changed_editor_code(step, &changed);
        }
        name_editor_code(step)?;
        Ok(Self { compiles: !changed.is_empty(), follows_compile: has_compiled })
    }

    /// For any step that compiles: `changed` is from [`compile::changed_since_compile`].
    pub fn name_changed_editor_code(step: &mut Step<'_>, changed: &[String]) {
        let changed: Vec<_> = changed.iter().filter_map(|path| step.project.files().existing(path).ok()).collect();
        name_among(step, &changed, "Editor code changed on disk, and Unity runs it after the compile");
    }

    /// Compiles if a script has changed, so that no old code runs, and fails on compile errors.
    pub fn perform(self, editor: &Editor) -> Result<Option<Compiled>> {
        compile::until_ready(editor)?;
        if self.follows_compile || compile::changed_since_compile(editor)?.is_empty() {
            return expect_no_errors(editor).map(|()| None);
        }
        let compiled = Watch::start(editor)?.compile(editor)?;
        compiled.failure().map_or(Ok(Some(compiled)), Err)
    }
}

fn expect_no_errors(editor: &Editor) -> Result<()> {
    let Some(mut error) = compile::failure(&compile::errors(editor)?) else { return Ok(()) };
    error.message.insert_str(0, "Unity runs nothing while the last compile has errors. ");
    Err(error.next_step("Fix them on disk or in an earlier step of the plan, then plan again."))
}

fn name_editor_code(step: &mut Step<'_>) -> Result<()> {
    let files = step.project.files();
    // Our own package would be named in every plan.
    let is_own = |name: &str| {
        name != OWN_PACKAGE && files.packages().any(|package| package.name == name && package.origin != Origin::Cache)
    };
    let scripts = files.scripts()?;
    let own: Vec<_> = scripts.iter().filter(|path| path.package_name().is_none_or(is_own)).cloned().collect();
    name_among(step, &own, "The project has scripts that Unity runs by itself");
    Ok(())
}

fn name_among(step: &mut Step<'_>, paths: &[AssetPath], sentence: &str) {
    let files = step.project.files();
    let mut suspects: Vec<_> = paths.iter().filter_map(|path| Some((first_sign(files, path)?, path))).collect();
    suspects.sort();
    // One that cannot be checked may be such code.
    let runs_by_itself = |path: &&AssetPath| editor_code(files, path).map_or(true, |reasons| !reasons.is_empty());
    let named: Vec<_> = suspects.iter().take(MAX_PARSED).map(|(_, path)| *path).filter(runs_by_itself).collect();
    if !named.is_empty() {
        step.warns(format!("{sentence}: {}.", some_of(&named)));
    }
    if suspects.len() > MAX_PARSED {
        step.checked(format!("Not checked for editor code: {}.", count(suspects.len() - MAX_PARSED, "more script")));
    }
}

fn first_sign(files: &Files, path: &AssetPath) -> Option<usize> {
    if path.extension() != "cs" {
        return Some(0);
    }
    match files.read_text(path) {
        Ok(text) => SIGNS.iter().position(|sign| text.contains(sign) || path.as_str().contains(sign)),
        Err(error) => (error.code != Code::NotFound).then_some(0),
    }
}
