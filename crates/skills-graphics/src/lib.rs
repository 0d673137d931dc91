//! REST skills for lights, cameras, volumes and rendering.

mod camera;
mod decal;
mod graphics;
mod light;
mod post_process;
mod probuilder;
mod settings;
mod shared;
mod urp;
mod volume;

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[
    camera::MODULE,
    decal::MODULE,
    graphics::MODULE,
    light::MODULE,
    post_process::MODULE,
    probuilder::MODULE,
    urp::MODULE,
    volume::MODULE,
];

/// The skills of these modules that are not offered, each with its cause and the nearest alternative.
pub const LEFT_OUT: &[(&str, &str)] = &[
    (
        "camera_get_info",
        "No editor command tells where the Scene view stands. `camera_sceneview_screenshot` shows what it sees, and \
         `camera_get_properties` reads a camera of the scene.",
    ),
    (
        "camera_look_at",
        "No editor command aims the Scene view at a point. `camera_align_view_to_object` moves it to an object.",
    ),
    (
        "camera_set_transform",
        "No editor command gives the Scene view a pose. Put an object there, and use `camera_align_view_to_object`.",
    ),
    (
        "probuilder_project_uv",
        "No editor command projects a box of UVs. The operation `unity_probuilder set_face_uvs` tiles, shifts and turns \
         a texture on faces.",
    ),
];
