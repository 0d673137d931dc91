//! The ops of `udon`, in a project and in a plain folder.

mod ops;
mod places;
mod rig;
mod sources;
mod world;
