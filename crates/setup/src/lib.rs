//! Agent clients' files, the skill, the completion check and the doctor.
//!
//! It writes only the clients' own files, never an asset, and only when the person asks.

mod client;
pub mod doctor;
mod edit;
pub mod editor_package;
pub mod hook;
mod machine;
mod piece;
mod pieces;
mod report;
mod setup;
pub mod skill;
mod store;
mod text_file;

pub use client::{CLIENTS, Client};
pub use edit::Tools;
pub use machine::Machine;
pub use piece::{Action, Part, State};
pub use report::{Report, Written};
pub use setup::{ClientState, Printed, Setup};

/// Of the program, the server, the skill and the plugin.
const NAME: &str = "scenewright";

/// What Cursor replaces with the project's folder.
pub const WORKSPACE_VARIABLE: &str = "${workspaceFolder}";
