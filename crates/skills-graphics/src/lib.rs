//! REST skills for lights, cameras, volumes and rendering.

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[];
