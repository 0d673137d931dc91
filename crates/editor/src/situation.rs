//! What the editor has open. Without our package, our C# is sent only where MCP for Unity's commands do not tell.

use scenewright_files::{Code, Result};
use scenewright_link::{Editor, State};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::pieces::Piece;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Situation {
    pub playing: bool,
    pub testing: bool,
    #[serde(default)]
    pub importing: bool,
    /// In the Hierarchy window's order.
    pub scenes: Vec<OpenScene>,
    pub prefab: Option<OpenPrefab>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenScene {
    /// Empty for a scene that was never saved.
    pub path: String,
    pub loaded: bool,
    pub active: bool,
    pub dirty: bool,
}

/// The one in prefab mode.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenPrefab {
    pub path: String,
    pub dirty: bool,
}

#[derive(Deserialize)]
struct Open {
    scenes: Vec<OpenScene>,
    prefab: Option<OpenPrefab>,
}

/// A person can switch each command off.
fn unless_refused<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if error.code == Code::EditorRefused => Ok(None),
        answer => answer.map(Some),
    }
}

impl Situation {
    pub fn of(editor: &Editor) -> Result<Self> {
        let state = editor.state()?;
        let Open { scenes, prefab } = match editor.package() {
            Some(package) => Piece::WHAT_IS_OPEN.ask(&package)?,
            None => Open::by_bridge(editor, &state)?,
        };
        Ok(Self { playing: state.playing, testing: state.testing, importing: state.importing, scenes, prefab })
    }

    pub fn active_scene(&self) -> Option<&OpenScene> {
        self.scenes.iter().find(|scene| scene.active)
    }
}

impl Open {
    fn by_bridge(editor: &Editor, state: &State) -> Result<Self> {
        let listed = unless_refused(editor.read("manage_scene", json!({"action": "get_loaded_scenes"})))?;
        // An editor always has a scene open, so an empty list tells nothing.
        let scenes = listed.as_ref().and_then(|answer| answer.data["scenes"].as_array()).filter(|all| !all.is_empty());
        let scenes = scenes.map(|scenes| scenes.iter().map(OpenScene::listed).collect());
        let staged = unless_refused(editor.read("get_prefab_stage", json!({})))?;
        let prefab = staged.map(|answer| OpenPrefab::staged(&answer.data));
        Ok(match (scenes, prefab) {
            (Some(scenes), Some(prefab)) => Open { scenes, prefab },
            (scenes, prefab) => unless_refused(Piece::WHAT_IS_OPEN.ask(editor))?.unwrap_or_else(|| {
                // The state names only the active scene, and does not say whether it is saved. Nothing shows a prefab.
                let named = OpenScene::listed(&state.whole["editor"]["active_scene"]);
                let scenes = scenes.unwrap_or_else(|| vec![OpenScene { active: true, dirty: true, ..named }]);
                Open { scenes, prefab: prefab.flatten() }
            }),
        })
    }
}

impl OpenScene {
    fn listed(scene: &Json) -> Self {
        Self {
            path: scene["path"].as_str().unwrap_or_default().to_owned(),
            loaded: scene["isLoaded"] != false,
            active: scene["isActive"] == true,
            dirty: scene["isDirty"] == true,
        }
    }
}

impl OpenPrefab {
    fn staged(stage: &Json) -> Option<Self> {
        let path = stage["assetPath"].as_str().filter(|path| !path.is_empty() && stage["isOpen"] != false)?;
        Some(Self { path: path.to_owned(), dirty: stage["isDirty"] == true })
    }
}
