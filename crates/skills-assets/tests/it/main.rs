//! Calls each skill, and checks its effect.

mod asset;
mod audio;
mod fixture;
mod material;
mod model;
mod scriptable;
mod shader;
mod texture;
