//! REST skills for objects, components, prefabs and scenes.

mod component;
mod game_object;
mod nav_mesh;
mod physics;
mod pose;
mod prefab;
mod properties;
mod sample;
mod scene;
mod search;
mod smart;

use scenewright_skills::Module;

pub const MODULES: &[Module] = &[
    game_object::MODULE,
    component::MODULE,
    prefab::MODULE,
    scene::MODULE,
    sample::MODULE,
    smart::MODULE,
    physics::MODULE,
    nav_mesh::MODULE,
];

const NO_BAKE: &str = "Only Unity builds a navigation mesh, and its editor package has no command for that. Bake a \
    NavMeshSurface in the Inspector, or through `unity_code execute`.";
const NO_QUERY: &str = "Only Unity reads a baked navigation mesh, and its editor package has no command for that. Ask \
    `NavMesh` through `unity_code execute`, or use `physics_raycast`.";

pub const LEFT_OUT: &[(&str, &str)] = &[
    ("navmesh_bake", NO_BAKE),
    ("navmesh_clear", NO_BAKE),
    ("navmesh_calculate_path", NO_QUERY),
    ("navmesh_sample_position", NO_QUERY),
];
