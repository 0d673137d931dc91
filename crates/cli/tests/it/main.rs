//! The real binary, in scratch folders.

mod adopt;
mod avatar;
mod avatar_edits;
mod compile;
mod demo;
mod diff;
mod doctor;
mod game;
mod harness;
mod hook;
mod in_editor;
mod input;
mod link;
mod mcp;
mod picture;
mod plans;
mod reads;
mod refactor;
mod replies;
mod search;
mod serve;
mod setup;
mod shell;
mod udon;
#[cfg(windows)]
mod windows;
mod world;
