//! Other products' tools, as tables onto our operations.
//!
//! A tool reads through the engine and words the answer as its product does. A write is only ever steps for a plan.

mod arguments;
mod call;
mod failure;
mod host;
mod invocation;
mod open_scene;
mod table;
mod tsukimi;
mod vrchat;

pub use failure::Failure;
pub use host::{Host, Listed, Offer};
pub use invocation::{Invocation, Start};
pub use open_scene::{Ids, Memory, OpenScene, settings};
pub use table::Surface;

pub const SURFACES: &[&Surface] = &[&vrchat::SURFACE, &tsukimi::SURFACE];
