//! `unity_game call_tool` and `read_resource`

use std::time::Duration;

use scenewright_files::{Code, Error, Result};
use scenewright_game::{ACTIONS, Answer, GameOperation, Play};
use scenewright_ops::{Effect, Info, Unplanned};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::listing::offered;
use crate::{Owner, source};

const DEFAULT_SECONDS: f64 = 30.0;
const MAX_SECONDS: f64 = 600.0;

/// Calls a custom tool once, and gives what it returns as `value`. A game's tool that is not read-only is an action: it
/// runs at once, is logged, and is refused in read-only mode. An editor's tool that is not read-only needs a plan, from
/// `run_editor_tool`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CallTool {
    /// A `name` from `tools`.
    name: String,
    /// The tool's own arguments.
    #[serde(default)]
    arguments: Map<String, Json>,
    /// `game` or `editor`. By default the game's, if both have the name.
    of: Option<Owner>,
    /// Seconds until the tool is cancelled. 30 by default, and 600 at most.
    timeout: Option<f64>,
}

impl GameOperation for CallTool {
    const INFO: Info = crate::info(
        "call_tool",
        Effect::Act,
        "Call a custom tool of the game, or a read-only one of the editor",
        r#"{"name": "give_gold", "arguments": {"amount": 50}}"#,
    );
    // Whether it is an action depends on the tool.
    const UNPLANNED: Option<Unplanned> = None;

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let limit = limit(self.timeout)?;
        let (catalog, editor) = offered(play, self.of, false)?;
        let tool = catalog.tool(&self.name)?;
        let call = json!({"name": tool.name, "args": tool.arguments(&self.arguments)?});
        let mut answer = match editor.filter(|_| tool.of == Owner::Editor) {
            Some(_) if !tool.read_only => {
                let message = format!("Nothing ran: {} changes things in the editor, so it needs a plan.", tool.name);
                return Err(Error::new(Code::NeedsApproval, message).next_step("Use `unity_game run_editor_tool`."));
            }
            Some(editor) => {
                let mut result = source::ask(&play.peers, &editor, Owner::Editor, "call", &call, limit)?;
                json!({"status": "done", "value": result["value"].take()}).into()
            }
            None if tool.read_only => play.game()?.perform("call", &call, limit)?,
            None => {
                play.expect_allowed(ACTIONS)?;
                play.game()?.perform("call", &call, limit)?
            }
        };
        answer.json["read_only"] = tool.read_only.into();
        Ok(answer)
    }
}

/// Reads a resource that the game or an editor script has registered.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadResource {
    /// A `uri` from `tools`.
    uri: String,
    /// `game` or `editor`. By default the game's, if both have the URI.
    of: Option<Owner>,
}

impl GameOperation for ReadResource {
    const INFO: Info = crate::info(
        "read_resource",
        Effect::Read,
        "Read a custom resource of the game or the editor",
        r#"{"uri": "game://map"}"#,
    );

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let (catalog, editor) = offered(play, self.of, false)?;
        let resource = catalog.resources.iter().find(|resource| resource.uri == self.uri).ok_or_else(|| {
            Error::not_found(format!("There is no custom resource {:.200}.", self.uri))
                .closest(&self.uri, catalog.resources.iter().map(|resource| &resource.uri))
                .next_step("`unity_game tools` lists them.")
        })?;
        let peer = match editor.filter(|_| resource.of == Owner::Editor) {
            Some(editor) => editor,
            None => play.game()?.peer.clone(),
        };
        let mut result =
            source::ask(&play.peers, &peer, resource.of, "resource", &json!({"uri": self.uri}), limit(None)?)?;
        Ok(json!({"uri": self.uri, "mime_type": resource.mime_type, "value": result["value"].take()}).into())
    }
}

pub(crate) fn limit(timeout: Option<f64>) -> Result<Duration> {
    match timeout.unwrap_or(DEFAULT_SECONDS) {
        seconds if seconds > 0.0 && seconds <= MAX_SECONDS => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(Error::invalid(format!("`timeout` is in seconds, above 0 and at most {MAX_SECONDS}."))),
    }
}
