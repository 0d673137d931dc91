//! A project's settings, and the rest of what is kept for it in the user's home.

use std::collections::BTreeSet;
use std::path::PathBuf;

use scenewright_files::{Code, Error, Result};
use scenewright_link::EditorInfo;
use scenewright_ops::Effect;
use scenewright_oversight::{AuditEntry, AuditKind, Folder, KnownProject};
use scenewright_plan::{AccessMode, Environment, Policy};
use serde_json::{Value as Json, json};

use super::Session;
use crate::entry::{Form, quoted};
use crate::registry;

/// Every undo's name in the allowlist.
pub(super) const UNDO: &str = "undo_plan";

/// The names that an allowlist can hold. A batch is not one, since its steps stand for it.
pub fn allowable() -> Vec<String> {
    let edits = |form: &Form| form.info.effect == Effect::Edit;
    let changing = registry::entries().filter(|entry| edits(&entry.main) || entry.live.as_ref().is_some_and(edits));
    let unplanned: BTreeSet<_> = registry::entries().filter_map(|entry| Some(entry.main.unplanned()?.name)).collect();
    let names = changing.map(|entry| format!("{}.{}", entry.info.tool, entry.info.op));
    names
        .filter(|name| name != "unity_editor.batch")
        .chain(unplanned.into_iter().chain([UNDO]).map(str::to_owned))
        .collect()
}

/// The projects that this user has worked on, and that are still there.
pub fn known_projects() -> Vec<KnownProject> {
    Environment::default_home().map(|home| scenewright_oversight::known_projects(&home)).unwrap_or_default()
}

impl Session {
    pub fn policy(&self) -> Result<Policy> {
        self.folder()?.policy()
    }

    /// For the person's own command. No MCP or REST call may reach this.
    pub fn change_policy(&self, change: impl FnOnce(Policy) -> Result<Policy>) -> Result<Policy> {
        self.store_policy(|present| {
            let present = present?;
            let changed = change(present.clone())?;
            if present.panel_only && changed.is_looser_than(&present) {
                let message = "Nothing was changed: only the panel may loosen this project's settings.";
                return Err(Error::new(Code::Forbidden, message).next_step("Do it in `scenewright panel`."));
            }
            Ok(changed)
        })
    }

    pub(super) fn store_policy(&self, change: impl FnOnce(Result<Policy>) -> Result<Policy>) -> Result<Policy> {
        let stored = self.folder()?.change_policy(|present| {
            // A name that a release has dropped may stay.
            let kept = present.as_ref().map(|present| present.allowlist.clone()).unwrap_or_default();
            let changed = change(present)?;
            changed.allowlist.difference(&kept).try_for_each(|name| expect_allowable(name))?;
            Ok(changed)
        });
        let entry = self.entry(AuditKind::Settings, "mode", if stored.is_ok() { "changed" } else { "refused" });
        let entry = match &stored {
            Ok(policy) => AuditEntry { args: json!(policy), ..entry },
            Err(error) => AuditEntry { detail: Some(error.message.clone()), ..entry },
        };
        self.record(&entry, false);
        stored
    }

    /// For what changes something without a plan. `what` names it in the log.
    pub fn expect_changes_allowed(&self, what: &str) -> Result<()> {
        let allowed =
            self.policy().and_then(|it| if it.mode == AccessMode::ReadOnly { Err(read_only()) } else { Ok(()) });
        allowed.inspect_err(|error| {
            let entry = self.entry(AuditKind::Decision, what, "refused");
            self.record(&AuditEntry { detail: Some(error.message.clone()), ..entry }, false);
        })
    }

    /// The gate for what an operation declares that it does with no plan.
    pub(super) fn expect_unplanned_allowed(&self, form: &Form, args: &Json) -> Result<()> {
        let unplanned = form.unplanned().filter(|unplanned| unplanned.applies_to(args));
        unplanned.map_or(Ok(()), |unplanned| unplanned.expect_allowed(&self.policy()?))
    }

    /// This user's folder for the project, made if need be.
    pub fn own_folder(&self) -> Result<PathBuf> {
        self.folder()?.created()
    }

    /// Of every project. It may start the link process, and wait a moment for an editor to dial in.
    pub fn list_editors(&self) -> Result<Vec<EditorInfo>> {
        self.editors()?.list()
    }

    pub(super) fn folder(&self) -> Result<Folder> {
        Folder::of(&self.workspace)
    }
}

pub(super) fn read_only() -> Error {
    Error::new(Code::Forbidden, "Nothing ran: the project is in read-only mode.")
        .next_step("Only the person can change that, in `scenewright panel` or with `scenewright mode`.")
}

pub(super) fn expect_allowable(name: &str) -> Result<()> {
    let names = allowable();
    // Only the REST front end knows its skills.
    let is_word =
        |skill: &str| !skill.is_empty() && skill.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    if names.iter().any(|known| known == name) || name.strip_prefix(super::SKILL_PREFIX).is_some_and(is_word) {
        return Ok(());
    }
    Err(Error::not_found(format!("{} is not an operation that changes anything.", quoted(name)))
        .closest(name, names)
        .next_step("Name it as TOOL.OP. Reads always run unasked."))
}
