//! Every operation, by tool and name.

use std::sync::LazyLock;

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Step};
use serde_json::Value as Json;

use crate::batch;
use crate::entry::{Entry, Form, Runner, quoted};

/// The op that every tool has. Front ends answer it with [`crate::describe`], so it needs no project.
pub const DESCRIBE: &str = "describe";

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let on_files = [
        scenewright_ops_assets::OPERATIONS,
        scenewright_ops_imports::OPERATIONS,
        scenewright_ops_objects::OPERATIONS,
        scenewright_ops_scripts::OPERATIONS,
        scenewright_ops_work::OPERATIONS,
        scenewright_ops_search::OPERATIONS,
        scenewright_ops_check::OPERATIONS,
        scenewright_ops_analysis::OPERATIONS,
        scenewright_ops_diff::OPERATIONS,
        scenewright_ops_picture::OPERATIONS,
        scenewright_ops_refactor::OPERATIONS,
        scenewright_ops_rendering::OPERATIONS,
        scenewright_ops_avatar::OPERATIONS,
        scenewright_ops_avatar_edit::OPERATIONS,
        scenewright_ops_animator::OPERATIONS,
        scenewright_ops_toolkit::OPERATIONS,
        scenewright_ops_udon::OPERATIONS,
        scenewright_scenario::FILE_OPERATIONS,
    ];
    let in_editor = [
        scenewright_ops_content::operations(),
        scenewright_ops_control::operations(),
        scenewright_ops_jobs::operations(),
        scenewright_ops_tables::operations(),
        vec![batch::HANDLER, scenewright_custom_tools::RUN_EDITOR_TOOL],
    ];
    let mut entries: Vec<_> = on_files.into_iter().flatten().map(|entry| Entry::new(Runner::Files(entry))).collect();
    let file_operations = entries.len();
    for runner in in_editor.into_iter().flatten().map(Runner::Editor) {
        let form = Form::new(runner);
        let is_twin = |entry: &&mut Entry| entry.info.op == form.info.op && entry.info.tool == form.info.tool;
        match entries[..file_operations].iter_mut().find(is_twin).filter(|twin| twin.live.is_none()) {
            Some(twin) => twin.live = Some(form),
            None => entries.push(Entry::new(runner)),
        }
    }
    let in_game =
        [scenewright_game::OPERATIONS, scenewright_scenario::OPERATIONS, scenewright_custom_tools::OPERATIONS];
    entries.extend(in_game.into_iter().flatten().map(|row| Entry::new(Runner::Game(row))));
    entries
});

/// A group of operations.
#[derive(Debug, Clone, Copy)]
pub struct Tool {
    pub name: &'static str,
    /// One short line, with no full stop.
    pub summary: &'static str,
}

/// In the order in which they are listed.
const TOOLS: &[Tool] = &[
    Tool { name: "unity_scene", summary: "Scenes, the build list, and the hierarchy of a scene or prefab" },
    Tool { name: "unity_object", summary: "GameObjects and their components, in a scene or prefab" },
    Tool { name: "unity_script", summary: "C# scripts and assembly definitions" },
    Tool { name: "unity_asset", summary: "Assets: files, folders, prefabs, materials, ScriptableObjects, importers" },
    Tool { name: "unity_project", summary: "The whole project, with no editor: overview, search, check and diff" },
    Tool { name: "unity_editor", summary: "The editor's state, console, compile and play mode; tags and layers" },
    Tool { name: "unity_packages", summary: "Packages and their registries" },
    Tool { name: "unity_tests", summary: "EditMode and PlayMode tests, in the editor or in batch mode" },
    Tool { name: "unity_build", summary: "Player builds, in the editor or in batch mode, and their settings" },
    Tool { name: "unity_look", summary: "Pictures, screenshots, cameras, renderers' materials, textures and shaders" },
    Tool { name: "unity_ui", summary: "UI Toolkit documents, style sheets and panels" },
    Tool { name: "unity_vfx", summary: "Particle systems, VFX Graph, lines and trails" },
    Tool { name: "unity_animation", summary: "Animators, controllers and clips" },
    Tool { name: "unity_graphics", summary: "Volumes, light baking, the render pipeline, sky and fog" },
    Tool { name: "unity_physics", summary: "Physics settings, joints, forces and queries" },
    Tool { name: "unity_probuilder", summary: "ProBuilder meshes" },
    Tool { name: "unity_profiler", summary: "The profiler, memory snapshots and the frame debugger" },
    Tool { name: "unity_code", summary: "C# and custom tools that run in the editor, and its loaded types" },
    Tool { name: "unity_docs", summary: "Unity's online documentation" },
    Tool { name: "unity_generate", summary: "Generated and imported images, audio and models, and Blender" },
    Tool { name: "unity_game", summary: "Play the running game" },
    Tool { name: "vrc_avatar", summary: "VRChat avatars, with no editor or SDK: ranks, menus, parameters, plugins" },
    Tool { name: "udon", summary: "VRChat world scripts, with no editor or project" },
];

impl Tool {
    pub fn entries(&self) -> impl Iterator<Item = &'static Entry> + use<> {
        let name = self.name;
        entries().filter(move |entry| entry.info.tool == name)
    }
}

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter()
}

/// The tools that have operations.
pub fn tools() -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().filter(|tool| tool.entries().next().is_some())
}

pub fn tool(name: &str) -> Result<&'static Tool> {
    tools().find(|tool| tool.name == name).ok_or_else(|| {
        Error::not_found(format!("There is no tool {}.", quoted(name)))
            .closest(name, tools().map(|tool| tool.name))
            .next_step("Use one of the accepted names.")
    })
}

pub fn lookup(tool_name: &str, op: &str) -> Result<&'static Entry> {
    match entries().find(|entry| entry.info.op == op && entry.info.tool == tool_name) {
        Some(entry) => Ok(entry),
        None => Err(unknown_op(tool(tool_name)?, op)),
    }
}

/// Whether a call may make a plan. False only for what is known not to: a misspelt name may have meant a change.
pub fn may_change(tool: &str, op: &str) -> bool {
    let is_it = |entry: &&Entry| entry.info.tool == tool && entry.info.op == op;
    op != DESCRIBE && entries().find(is_it).is_none_or(|entry| entry.info.effect == Effect::Edit)
}

/// Runs one operation on the step's project, after checking the names of its arguments.
pub fn run(entry: &Entry, args: Json, step: &mut Step<'_>) -> Result<Json> {
    entry.main.run(args, step)
}

fn unknown_op(tool: &Tool, op: &str) -> Error {
    if op == DESCRIBE {
        return Error::invalid("`describe` cannot be a step of a plan.").next_step("Call it by itself.");
    }
    let elsewhere: Vec<_> = entries().filter(|entry| entry.info.op == op).map(|entry| entry.info.tool).collect();
    let next_step = if elsewhere.is_empty() {
        format!("The op `{DESCRIBE}` lists all that this tool does.")
    } else {
        format!("That is an op of {}.", elsewhere.join(" and "))
    };
    Error::not_found(format!("{} has no op {}.", tool.name, quoted(op)))
        .closest(op, tool.entries().map(|entry| entry.info.op))
        .next_step(next_step)
}
