//! The real package, run in the stand-in, against a hub that only speaks the protocol.

mod builds;
mod connection;
mod devices;
mod elements;
mod faults;
mod hub;
mod layout;
mod objects;
mod operators;
mod screenshots;
mod tools;
