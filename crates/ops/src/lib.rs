//! What an operation is, and what a step may report.

mod compiler;
mod operation;
mod page;
mod step;
mod unplanned;
mod wording;

pub use compiler::CompilerChoice;
pub use operation::{Effect, Entry, Evidence, Info, Operation, entry};
pub use page::{Page, REPLY_BYTES, page};
pub use scenewright_plan::{Hazard, Risk};
pub use step::{Image, Line, ReadBack, Report, Step};
pub use unplanned::Unplanned;
pub use wording::{count, some_of};
