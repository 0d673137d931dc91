//! Finds editors that run MCP for Unity's package or our own, and carries their messages.
//!
//! An editor keeps one client, so every [`Editor`] talks through one link [`process`], which owns the connections.
//! That process reports what became of a message: replied, not sent, or lost. What to do next is decided here.

mod choice;
mod client;
mod editor;
mod editors;
mod frame;
mod info;
mod launch;
mod missing;
mod own_package;
pub mod package;
mod place;
pub mod process;
mod project;
mod protocol;
mod reply;
mod settings;
mod state;
mod status;
mod trouble;
mod wait;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use editor::Editor;
pub use editors::Editors;
pub use info::{EditorInfo, Transport};
pub use reply::{Answer, Sent};
pub use settings::Settings;
pub use state::State;

/// A panic on one client's thread must not stop the others.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
