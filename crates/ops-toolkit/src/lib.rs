//! UI Toolkit's documents, style sheets and panels, on files. An edit leaves every other byte as it was.

mod file;
mod objects;
mod uss;
mod uxml;

pub use objects::{is_document, is_panel};
use scenewright_ops::{Effect, Entry, Evidence, Info, entry};
pub use uxml::{DIRECTIVES, escaped};

/// This family's rows of the registry.
pub const OPERATIONS: &[Entry] = &[
    entry::<file::Outline>(),
    entry::<file::WriteFile>(),
    entry::<uxml::EditElement>(),
    entry::<uss::EditRule>(),
    entry::<objects::NewPanel>(),
    entry::<objects::AddDocument>(),
];

const fn edit(op: &'static str, summary: &'static str, example: &'static str) -> Info {
    Info { tool: "unity_ui", op, summary, example, effect: Effect::Edit, evidence: Evidence::Files, upstream: &[] }
}
