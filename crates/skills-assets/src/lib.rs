//! REST skills for assets, importers, materials, shaders and ScriptableObjects.

mod asset;
mod asset_import;
mod audio;
mod material;
mod material_values;
mod model;
mod scriptable;
mod search;
mod serialized;
mod settings;
mod shader;
mod texture;

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[
    asset::MODULE,
    asset_import::MODULE,
    audio::MODULE,
    model::MODULE,
    texture::MODULE,
    material::MODULE,
    shader::MODULE,
    scriptable::MODULE,
];

pub const LEFT_OUT: &[(&str, &str)] = &[
    (
        "shader_check_errors",
        "Only Unity compiles shaders, and its editor package has no command that gives one's messages. Use \
         `asset_reimport`, and then `console_get_logs`.",
    ),
    (
        "shader_set_global_keyword",
        "A global keyword lives only in the running editor, whose package has no command for it. Use \
         `material_set_keyword`, or call `Shader.EnableKeyword` through `unity_code execute`.",
    ),
];

/// The tool that has nearly all of this family's operations.
const ASSET: &str = "unity_asset";
const BATCH: &str = "totalItems successCount failCount results";
