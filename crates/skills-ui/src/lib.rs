//! REST skills for uGUI, UI Toolkit, events and animators.

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[];
