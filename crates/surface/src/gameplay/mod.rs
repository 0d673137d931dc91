//! The five tools of Gameplay MCP.

mod members;
mod operators;

use scenewright_engine::Image;
use scenewright_engine::custom_tools::Owner;
use scenewright_files::{Code, Error, Result};
use serde_json::{Map, Value as Json, json};

use crate::Surface;
use crate::arguments::{Argument, Kind};
use crate::call::{Call, extended, items};
use crate::table::{Run, Tool};

pub const SURFACE: Surface = Surface {
    name: "gameplay",
    instructions: "These tools play a Unity game that is running, in the editor or as a development build. \
        list_available_actions gives targets and operators, and invoke_action performs one. A target must match exactly one \
        object. Inspect a label with reachable=false. Any further tools are the game's own, and come and go with it.",
    port: Some(8010),
    families: &[TOOLS],
    resources: &[],
    terms: &[("`unity_game tools` lists them, and with `rescan` looks for new ones", "List the tools again")],
    custom: &[Owner::Game],
    has_namespace: true,
};

const SELECTOR: [&str; 4] = ["path", "name", "text", "texture"];
const PATH: Argument =
    Argument::optional("path", Kind::Text, "Its path, such as /Canvas/Ok, or a glob with ?, * and **.");
const NAME: Argument = Argument::optional("name", Kind::Text, "Its name.");
const TEXT: Argument = Argument::optional("text", Kind::Text, "The label of a button.");
const TEXTURE: Argument = Argument::optional("texture", Kind::Text, "The name of a button's sprite.");
const REACHABLE: Argument = Argument::preset("reachable", Kind::Flag, "true", "Only what a pointer can reach.");

const TOOLS: &[Tool] = &[
    Tool::query("list_scenes", "Lists the loaded scenes, and says which is active.", &[], scenes),
    Tool::query(
        "list_available_actions",
        "Lists each object that takes input, once with each operator that fits it.",
        &[REACHABLE],
        actions,
    ),
    Tool::query(
        "inspect_game_object",
        "Gives an object's components and their values. It waits a second for the object.",
        &[PATH, NAME, TEXT, TEXTURE, REACHABLE],
        inspect,
    ),
    Tool::new(
        "invoke_action",
        "Finds one reachable object, and runs an operator on it.",
        &[
            Argument::required("operatorName", Kind::Text, "An operator from the list, such as UguiClickOperator."),
            PATH,
            NAME,
            TEXT,
            TEXTURE,
            Argument::optional("operatorArgs", Kind::JsonText, operators::ARGUMENTS),
        ],
        Run::Action(operators::invoke),
    ),
    Tool::new(
        "take_screenshot",
        "Gives a picture of the game's screen.",
        &[
            Argument::preset("format", Kind::Text, r#""jpeg""#, "jpeg or png."),
            Argument::preset("maxPixels", Kind::Integer, "1568", "The picture is scaled down to this long side."),
            Argument::preset("quality", Kind::Integer, "75", "Of a JPEG, from 1 to 100."),
        ],
        Run::Picture(screenshot),
    ),
];

fn scenes(call: &Call<'_>) -> Result<Json> {
    let state = call.play("state", json!({}))?.json;
    Ok(items(&state["scenes"])
        .iter()
        .map(|scene| json!({"name": scene["name"], "active": scene["active"] == true}))
        .collect())
}

fn actions(call: &Call<'_>) -> Result<Json> {
    let offered = call.play("actions", json!({"reachable": call.args.flag("reachable"), "limit": usize::MAX}))?.json;
    let mut rows = Vec::new();
    for object in items(&offered["actions"]).iter().filter(|it| it["disabled"].is_null()) {
        let keys = ["name", "path", "text", "texture"].into_iter();
        let target: Json = keys.filter_map(|key| Some((key, object.get(key)?.clone()))).collect();
        rows.extend(operators::fitting(object).map(|operator| json!({"target": target, "operator": operator})));
    }
    Ok(if rows.is_empty() { "No operable GameObjects found on the current scene.".into() } else { rows.into() })
}

fn selector(call: &Call<'_>) -> Json {
    SELECTOR.into_iter().map(|key| (key, call.args.json(key).clone())).collect()
}

fn inspect(call: &Call<'_>) -> Result<Json> {
    let object =
        call.play("inspect", extended(selector(call), json!({"reachable": call.args.flag("reachable")})))?.json;
    let component = |component: &Json| {
        let mut row = Map::from_iter([("type".to_owned(), component["type"].clone())]);
        for (member, value) in component["values"].as_object().into_iter().flatten() {
            row.insert(if member == "type" { "@type" } else { member }.into(), members::text(value).into());
        }
        Json::from(row)
    };
    let components: Json = items(&object["components"]).iter().map(component).collect();
    Ok(json!({"name": object["name"], "path": object["path"], "components": components}))
}

fn screenshot(call: &Call<'_>) -> Result<Image> {
    let format = if call.args.text("format").trim().eq_ignore_ascii_case("png") { "png" } else { "jpeg" };
    let args =
        json!({"format": format, "max_pixels": call.args.json("maxPixels"), "quality": call.args.json("quality")});
    call.play("screenshot", args)?.images.pop().ok_or_else(|| Error::new(Code::NotDone, "The game gave no picture."))
}
