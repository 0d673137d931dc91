//! Plays a running game through Scenewright's Unity package. The package reports and acts; every judgement is made here.
//!
//! An `Err` means that nothing ran in the game. What ran and failed is an [`Answer`] that is negative.

mod aim;
mod changes;
mod choice;
mod condition;
mod controls;
mod game;
mod glob;
mod interrupt;
mod log;
mod operation;
mod ops;
mod perform;
mod play;
mod pulse;
mod selector;
mod verdict;
mod world;

pub use game::Game;
pub use interrupt::Interrupt;
pub use operation::{ACTIONS, Answer, GameOperation, Row, TOOL, row};
pub use ops::{OPERATIONS, check, is_action};
pub use play::Play;
