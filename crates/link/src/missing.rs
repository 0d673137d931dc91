//! What to say when a command needs an editor and none fits.

use std::path::Path;

use scenewright_files::{Code, Error};

use crate::EditorInfo;
use crate::choice::HOW_TO_UNDO;
use crate::package::Refusal;
use crate::project::{self, Hold};
use crate::protocol::Report;

const MANIFEST_LINE: &str =
    r#""com.coplaydev.unity-mcp": "https://github.com/CoplayDev/unity-mcp.git?path=/MCPForUnity#v10.3.0""#;

pub fn no_editor(
    root: &Path,
    chosen: Option<&str>,
    others: &[EditorInfo],
    link: &Report,
    refusals: &[Refusal],
) -> Error {
    let is_open = project::hold_on(root) == Hold::Held;
    let mut message = match chosen {
        Some(id) => format!("The editor chosen for this project, {id}, is not connected."),
        None if is_open => format!("Unity has {} open, but is not connected.", root.display()),
        None => format!("No Unity editor has {} open.", root.display()),
    };
    let mut next_step = match chosen {
        Some(_) => format!("Open it again, or {HOW_TO_UNDO} to go back to this project's own editor."),
        None if project::has_own_package(root) && !project::has_bridge_package(root) => match is_open {
            true => "Bring Unity to the front, so that it loads Scenewright's package. Window > Scenewright says why it is not connected.".to_owned(),
            false => "Open the project in Unity.".to_owned(),
        },
        None => how_to_connect(is_open, project::has_bridge_package(root), link),
    };
    if let Some(refusal) = refusals.last() {
        message += &format!(" A copy of Scenewright's package was turned away: {}", refusal.message);
    }
    if !others.is_empty() {
        let list: Vec<_> = others.iter().map(|other| format!("{} ({})", other.id, other.project.display())).collect();
        message += &format!(" Connected to other projects: {}.", list.join(", "));
        next_step += " To use one of the others, name it to `unity_editor choose_editor`.";
    }
    if let Some(error) = &link.hub_error {
        message +=
            &format!(" No editor can connect by HTTP, because the hub cannot use port {}: {error}.", link.hub_port);
    }
    Error::new(Code::NeedsEditor, message).accepted(others.iter().map(|other| &other.id)).next_step(next_step)
}

fn how_to_connect(is_open: bool, has_package: bool, link: &Report) -> String {
    let install = format!("Add {MANIFEST_LINE} to the dependencies in Packages/manifest.json. ");
    let install = if has_package { "" } else { &install };
    let open = if is_open { "" } else { "Open the project in Unity. " };
    let http = match link.hub_error {
        None => format!(
            "or keep HTTP with the URL http://127.0.0.1:{} and start the session. An editor that was connected by HTTP \
             before comes back within 30 seconds",
            link.hub_port
        ),
        Some(_) => "or, for HTTP, end the program that has the port (often MCP for Unity's own server) or set \
                    SCENEWRIGHT_HUB_PORT and the URL in that window to a free one"
            .to_owned(),
    };
    format!("{install}{open}In Window > MCP for Unity choose the stdio transport, {http}.")
}
