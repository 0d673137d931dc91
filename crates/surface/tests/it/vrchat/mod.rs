//! The 49 tools of `--surface vrchat`.

mod assets;
mod avatar_edits;
mod avatars;
mod editor;
mod objects;
mod project;

use serde_json::Value as Json;

use crate::rig::Rig;

const FOX: &str = "Assets/Fox.prefab";
const PLUS: &str = "Assets/Fox Plus.prefab";
const MENU: &str = "Assets/Menu.asset";
const PARAMETERS: &str = "Assets/Parameters.asset";

/// Saved prompts and scripts depend on every word of it.
#[test]
fn the_names_and_arguments_are_the_products_own() {
    let lines = Rig::nowhere("vrchat").listing().into_iter().map(|tool| {
        let argument = |(name, schema): (&String, &Json)| {
            let is_required = tool.schema["required"].as_array().unwrap().contains(&name.as_str().into());
            let default = schema.get("default").map(|value| format!(" = {value}")).unwrap_or_default();
            format!(
                "{name}{}: {}{default}",
                if is_required { "" } else { "?" },
                schema["type"].as_str().unwrap_or("any")
            )
        };
        let arguments: Vec<_> = tool.schema["properties"].as_object().unwrap().iter().map(argument).collect();
        format!("{} {}({})", tool.meta["access"].as_str().unwrap(), tool.name, arguments.join(", "))
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    assert_eq!(lines, include_str!("../../fixtures/vrchat.txt").lines().collect::<Vec<_>>());
}
