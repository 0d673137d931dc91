//! The real package in the stand-in player, with the link on threads of this process.

mod arguments;
mod devices;
mod faults;
mod joining;
mod looking;
mod operators;
mod rig;
mod waiting;
