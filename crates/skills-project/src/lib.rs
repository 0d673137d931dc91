//! REST skills for analysis, validation, clean-up and project settings.

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[];
