//! REST skills for analysis, validation, clean-up and project settings.

mod assets;
mod cleaner;
mod code;
mod context;
mod health;
mod importers;
mod losses;
mod optimization;
mod package;
mod perception;
mod project;
mod rendering;
mod statistics;
mod survey;
mod validation;

use scenewright_skills::Module;

pub const MODULES: &[Module] =
    &[perception::MODULE, validation::MODULE, cleaner::MODULE, optimization::MODULE, project::MODULE, package::MODULE];

pub const LEFT_OUT: &[(&str, &str)] = &[
    (
        "validate_shader_errors",
        "Only Unity's shader compiler knows a shader's errors, and no editor command gives them. `console_get_logs` has those that Unity logged.",
    ),
    (
        "package_get_versions",
        "Neither the project's files nor an editor command list a package's versions. `package_check` gives the installed one.",
    ),
];
