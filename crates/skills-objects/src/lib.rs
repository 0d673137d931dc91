//! REST skills for objects, components, prefabs and scenes.

mod game_object;

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[game_object::MODULE];
