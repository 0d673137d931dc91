//! The `udon` tool. Its reads also run outside a Unity project, and on any file for the person's own command line.

mod build;
mod database;
mod decompile;
mod dependents;
mod externs;
mod inspect;
mod names;
mod place;
mod reach;
mod reference;
mod reply;
mod scripts;
mod sources;
mod test;
mod world;

pub use build::Built;
pub use database::{Database, is_for_a_world};
pub use decompile::decompile_all;
pub use externs::tables;
pub use inspect::{Inspected, inspect};
pub use place::{Place, project_above};
pub use scenewright_udon_compiler::Origin;
pub use scripts::{BASE_CLASSES, Installed};
pub use sources::{Job, Sources};
pub use test::{Test, Tested};

use scenewright_ops::{Entry, entry};

pub const TOOL: &str = "udon";

/// This family's rows of the registry.
pub const OPERATIONS: &[Entry] = &[
    entry::<inspect::Inspect>(),
    entry::<test::Test>(),
    entry::<decompile::Decompile>(),
    entry::<reference::Diagnostics>(),
    entry::<reference::Spec>(),
    entry::<reference::Ping>(),
    entry::<build::Build>(),
    entry::<externs::WriteExterns>(),
    entry::<world::Attach>(),
    entry::<world::Attached>(),
];
