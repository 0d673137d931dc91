//! Operations that survey a project. The tests of `skills-project` cover them.

mod class_uses;
mod classes;
mod clutter;
mod report;

use scenewright_ops::{Entry, entry};

/// This family's rows of the registry.
pub const OPERATIONS: &[Entry] = &[
    entry::<clutter::Duplicates>(),
    entry::<clutter::EmptyFolders>(),
    entry::<report::SaveReport>(),
    entry::<classes::Classes>(),
];
