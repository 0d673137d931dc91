//! REST skills for the editor, jobs and workflows.

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[];
