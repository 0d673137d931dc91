//! What needs no game. The tests with the official MCP client record, replay and explore a stand-in player.

mod format;
mod reports;
