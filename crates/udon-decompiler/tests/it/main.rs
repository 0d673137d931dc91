//! Programs of ours, as C#.

mod generator;
mod inputs;
mod meaning;
mod optimised;
mod rendering;
