//! UnitySkills' REST protocol, as a function from a [`Request`] to a [`Response`]. It knows no HTTP library.

mod admission;
mod analytics;
mod ask;
mod batch;
mod call;
mod catalogue;
mod diff;
mod discovery;
mod events;
mod failure;
mod grants;
mod jobs;
mod manifest;
mod permissions;
mod preview;
mod recommend;
mod resends;
mod server;
mod strict_json;
mod visit;
mod watch;
mod wire;
mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use catalogue::Catalogue;
pub use discovery::{PORTS, Registry};
pub use failure::refusal;
pub use server::{REQUEST_TIME, Server, Settings};
pub use wire::{Request, Response};

/// Every table here is whole between two statements, so a panic elsewhere leaves it usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
