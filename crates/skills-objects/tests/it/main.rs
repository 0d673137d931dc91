//! Calls each skill, and checks its effect.

mod game_object;
