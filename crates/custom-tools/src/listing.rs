//! `unity_game tools`

use scenewright_files::{Code, Result};
use scenewright_game::{Answer, GameOperation, Play};
use scenewright_link::package::Peer;
use scenewright_ops::{Effect, Info, page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::source::{self, editor_catalog, game_catalog};
use crate::{Catalog, Owner};

/// Lists the custom tools and resources of the running game and of the editor, each tool with the schema of its
/// arguments. A disabled tool is only named. `call_tool`, `run_editor_tool` and `read_resource` use them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tools {
    /// Only those of the `game`, or of the `editor`.
    of: Option<Owner>,
    /// Look through the loaded assemblies again.
    #[serde(default)]
    rescan: bool,
    /// The most tools to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl GameOperation for Tools {
    const INFO: Info =
        crate::info("tools", Effect::Read, "List the game's and the editor's custom tools and resources", "{}");

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let (catalog, _) = offered(play, self.of, self.rescan)?;
        let tools = page(&catalog.tools, self.limit, self.cursor.as_deref(), |tool| Ok(json!(tool)))?;
        let mut answer = tools.into_json("tools");
        (answer["resources"], answer["disabled"]) = (json!(catalog.resources), json!(catalog.disabled));
        answer["warnings"] = catalog.warnings.into();
        Ok(answer.into())
    }
}

/// What is offered now, the game's first, and the editor if it was asked.
pub(crate) fn offered(play: &mut Play<'_>, of: Option<Owner>, rescan: bool) -> Result<(Catalog, Option<Peer>)> {
    // Asking for the game starts the link, so that an editor can have joined by the time it fails.
    let game = (of != Some(Owner::Editor)).then(|| play.game().and_then(|game| game_catalog(game, rescan)));
    let editor = match of {
        Some(Owner::Game) => None,
        Some(Owner::Editor) => Some(source::editor(&play.peers, play.root)?),
        None => play.peers.editor_of(play.root)?,
    };
    let game = match game {
        Some(Err(absent)) if editor.is_some() && absent.code == Code::NeedsGame => None,
        game => game.transpose()?,
    };
    let editors = editor.as_ref().map(|editor| editor_catalog(&play.peers, editor, rescan)).transpose()?;
    Ok((game.unwrap_or_default().and(editors.unwrap_or_default()), editor))
}
