//! The MCP server, on stdio and over HTTP. No other crate knows the protocol.

mod approval;
mod arguments;
mod changes;
mod conversation;
mod http;
mod one_call;
mod questions;
mod resources;
mod server;
mod stdio;
mod surface;
mod tools;
mod wire;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use http::{Limits, Options, Rest, ServedProject, default_port, serve, serve_panel};
pub use scenewright_rest::{PORTS as REST_PORTS, Settings as RestSettings};
pub use scenewright_surface::{Offer, SURFACES};
pub use stdio::serve_stdio;

/// Every table here is whole between two statements, so a panic elsewhere leaves it usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
