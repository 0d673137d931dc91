//! The registry of operations, and the session that plans, applies and undoes. Front ends use nothing below it.

mod batch;
mod describe;
mod entry;
mod reference;
pub mod registry;
#[cfg(test)]
mod registry_tests;
mod reply;
mod resources;
mod rules;
mod schema;
mod search;
mod session;

pub use describe::{describe, describe_call, operations};
pub use entry::Entry;
pub use reference::manual;
pub use reply::{Reply, Verdict};
pub use resources::{resource_call, resources};
pub use rules::rules;
pub use scenewright_compile::Level;
pub use scenewright_custom_tools as custom_tools;
pub use scenewright_editor::Situation;
pub use scenewright_editor::{compile::Diagnostic, console::Entry as ConsoleEntry};
pub use scenewright_files::{Code, Error, Files, OWN_PACKAGE, Result};
pub use scenewright_link::EditorInfo;
pub use scenewright_link::State as EditorState;
pub use scenewright_ops::{CompilerChoice, Effect, Image};
pub use scenewright_ops_assets::{OwnPackage, new_project_files, ship_own_package};
pub use scenewright_ops_diff::{LooseFile, LooseOptions, diff_loose_files, diff_unmerged_file};
pub use scenewright_ops_udon as udon;
pub use scenewright_oversight::{
    AuditEntry, AuditKind, AuditPage, AuditQuery, Caller, Client, KnownProject, MAX_AUDIT_ENTRIES, Waiting,
};
pub use scenewright_plan::{AccessMode, Action, Hazard, Policy, Reason, Risk};
pub use scenewright_project::{Progress, STACK_BYTES};
pub use scenewright_scenario as scenario;
pub use search::find_operation;
pub use session::{Act, FileDiff, Overseer, Prospect, allowable, call_anywhere, files_for_reading, known_projects};
pub use session::{
    ApplyOptions, Called, FileChange, Gated, MAX_NESTING, MAX_REQUEST_BYTES, MAX_STEPS, Measured, Outcome, Planned,
    Question, Session, Status, StepResult, StepStatus, Verb, escape_hidden,
};
pub use session::{Composer, Lookout, Note, SKILL_PREFIX, Standing};
