//! REST skills for objects, components, prefabs and scenes.

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[];
