//! Calls each skill, and checks its effect.

mod clean_up;
mod fixture;
mod optimization;
mod perception;
mod project;
