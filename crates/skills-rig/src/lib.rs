//! Runs skills on a scratch project, for tests. A table of [`Case`]s calls each skill and checks its effect.

mod cases;
mod rig;

pub use cases::{Case, assert_holds, case, check_all, column};
pub use rig::{Rig, SCENE};
