//! Other products' tools, as tables onto our operations.
//!
//! A tool reads through the engine and words the answer as its product does. A write is only ever steps for a plan.

mod arguments;
mod call;
mod custom;
mod failure;
mod gameplay;
mod host;
mod invocation;
mod open_scene;
mod roster;
mod table;
mod tsukimi;
mod vrchat;

pub use custom::{SURFACE as CUSTOM_TOOLS, read_resource};
pub use failure::Failure;
pub use host::{Host, Offer};
pub use invocation::{Invocation, Start};
pub use open_scene::{Ids, Memory, OpenScene, settings};
pub use roster::{Digests, Listed, Roster};
pub use table::Surface;

pub const SURFACES: &[&Surface] = &[&vrchat::SURFACE, &tsukimi::SURFACE, &gameplay::SURFACE];
