//! REST skills for assets, importers, materials, shaders and scripts.

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[];
