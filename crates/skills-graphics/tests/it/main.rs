//! Calls each skill, and checks its effect.

mod camera;
mod decal;
mod fixture;
mod graphics;
mod light;
mod probuilder;
mod urp;
mod volume;
