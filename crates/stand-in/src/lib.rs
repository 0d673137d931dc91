//! Compiles the real sources of `unity/` against our stand-in for Unity's API, in `csharp/`, and runs the result.
//!
//! Only tests and benchmarks use it, so it panics with the cause where it cannot go on.

mod csc;
mod editor;
mod player;
mod program;
mod worlds;

pub use editor::Editor;
pub use player::Player;
pub use program::{Build, Program, package_folder};
