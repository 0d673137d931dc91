//! The 49 tools of VRChat Project MCP.

mod asset_edits;
mod assets;
mod avatar_report;
mod avatars;
mod editor;
mod entries;
mod fitting;
mod menus;
mod modular;
mod object_edits;
mod objects;
mod parameters;
mod performance;
mod project;
mod properties;
mod scenes;
mod serialized;
mod status;
mod view;

use scenewright_engine::custom_tools::Owner;

use crate::Surface;
use crate::arguments::{Argument, Kind};

pub const SURFACE: Surface = Surface {
    name: "vrchat",
    instructions: "These tools read and edit a Unity project and its VRChat avatars, with or without the editor. With no \
        editor, the open scene is the one that unity.open_scene last named: see unity.get_scene_info. A target is #instanceId, \
        a path in the open scene such as Avatar/Body, a unique name, or a prefab's path. A write is saved at once and read back. \
        Its result has a planId, and the user can take it back with `scenewright undo PLAN_ID` or in `scenewright panel`. \
        Deleting and running menu items need the user's yes. A figure that is null is unknown, not zero.",
    port: Some(8765),
    families: &[
        status::TOOLS,
        project::TOOLS,
        scenes::TOOLS,
        objects::TOOLS,
        object_edits::TOOLS,
        properties::TOOLS,
        editor::TOOLS,
        assets::TOOLS,
        asset_edits::TOOLS,
        avatars::TOOLS,
        avatar_report::TOOLS,
        performance::TOOLS,
        menus::TOOLS,
        parameters::TOOLS,
        modular::TOOLS,
    ],
    resources: &[
        ("mcp://status", "mcp.get_status"),
        ("mcp://project", "unity.get_project_info"),
        ("mcp://console-log", "unity.get_console_logs"),
    ],
    terms: &[
        ("`unity_scene hierarchy`", "unity.list_gameobjects"),
        ("`unity_scene open`", "unity.open_scene"),
        ("`unity_scene save`", "unity.save_scene"),
        (
            "`unity_object component_values` shows each value in the form that `set` takes",
            "vrc.get_component_info shows it",
        ),
        ("`unity_editor console`", "unity.get_console_logs"),
        ("`create_menu`", "vrc.create_expressions_menu"),
        ("`add_control` with `sub_menu`", "vrc.set_menu_control with `subMenu`"),
        ("`sub_menu`", "`subMenu`"),
        ("as the `default`", "as the `defaultValue`"),
        ("`describe` lists", "The tool's description lists"),
        ("`rename_parameter`", "`scenewright call vrc_avatar rename_parameter`"),
        ("`check`", "`scenewright check`"),
        ("`vrc_avatar list` finds", "vrc.list_expressions_menus and vrc.list_expression_parameters find"),
        ("`unity_game tools` lists them, and with `rescan`", "mcp.refresh_tools lists them, and"),
    ],
    custom: &[Owner::Editor],
    has_namespace: false,
};

const OBJECT: &str = "#instanceId, a path in the open scene, a unique name, or a prefab's path.";
const TARGET: Argument = Argument::required("target", Kind::Text, OBJECT);
const COMPONENT_INDEX: Argument =
    Argument::preset("componentIndex", Kind::Integer, "0", "Which of the components that match, depth first from 0.");
const LIMIT: Argument = Argument::preset("limit", Kind::Integer, "100", "The most to list.");
const SEARCH: Argument = Argument::optional("search", Kind::Text, "Only those whose name holds this.");
const COPY: &[Argument] = &[
    Argument::required("sourcePath", Kind::Text, "The asset to copy."),
    Argument::required("targetPath", Kind::Text, "The copy's path. If that is taken, it gets a number."),
];
