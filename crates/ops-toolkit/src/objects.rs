//! `unity_ui new_panel` and `add_document`. Both classes are scripts inside the engine, which have no source to read.

use std::sync::Arc;

use scenewright_classes::{Class, Field, Layout, Type, script_header};
use scenewright_files::{Code, Error, Files, Result};
use scenewright_ops::{Info, Operation, ReadBack, Step};
use scenewright_project::{Added, ObjectFile, ObjectId};
use scenewright_yaml::{FileId, Guid, Header, Reference, Value};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::edit;
use crate::file::{of_kind, read_back};

const MONO_BEHAVIOUR: u32 = 114;
const MAIN: FileId = 11_400_000;
const ENGINE_SCRIPTS: Guid = Guid(0xe000_0000_0000_0000);
const PANEL: Reference = Reference::external(19_101, ENGINE_SCRIPTS, 0);
const DOCUMENT: Reference = Reference::external(19_102, ENGINE_SCRIPTS, 0);
const FIRST: (u32, u32) = (2021, 2);

pub fn is_document(file: &ObjectFile, object: ObjectId) -> bool {
    file.kind(object).is_some_and(|kind| kind.script == Some(DOCUMENT))
}

pub fn is_panel(file: &ObjectFile) -> bool {
    file.kind(ObjectId::local(MAIN)).is_some_and(|kind| kind.script == Some(PANEL))
}

fn release(files: &Files) -> Result<(u32, u32)> {
    Some(files.editor_release().unwrap_or(FIRST)).filter(|release| *release >= FIRST).ok_or_else(|| {
        Error::invalid("UI Toolkit shows in a game from Unity 2021.2 on.").next_step("Use uGUI in this project.")
    })
}

/// Each with the first release that is known to have it. Unity fills in the shaders when it loads the asset.
fn panel_fields() -> Vec<((u32, u32), &'static str, Value)> {
    let none = || Value::from(Reference::NULL);
    let atlas =
        [("m_MinAtlasSize", 64), ("m_MaxAtlasSize", 4096), ("m_MaxSubTextureSize", 64), ("m_ActiveFilters", -1)];
    vec![
        (FIRST, "themeUss", none()),
        (FIRST, "m_TargetTexture", none()),
        ((6000, 0), "m_RenderMode", "0".into()),
        ((6000, 2), "m_ColliderUpdateMode", "0".into()),
        ((6000, 2), "m_ColliderIsTrigger", "1".into()),
        (FIRST, "m_ScaleMode", "1".into()),
        ((2022, 1), "m_ReferenceSpritePixelsPerUnit", "100".into()),
        (FIRST, "m_Scale", "1".into()),
        (FIRST, "m_ReferenceDpi", "96".into()),
        (FIRST, "m_FallbackDpi", "96".into()),
        (FIRST, "m_ReferenceResolution", Value::flow([("x", "1200".into()), ("y", "800".into())])),
        (FIRST, "m_ScreenMatchMode", "0".into()),
        (FIRST, "m_Match", "0".into()),
        (FIRST, "m_SortingOrder", "0".into()),
        (FIRST, "m_TargetDisplay", "0".into()),
        ((6000, 0), "m_BindingLogLevel", "0".into()),
        (FIRST, "m_ClearDepthStencil", "1".into()),
        (FIRST, "m_ClearColor", "0".into()),
        (FIRST, "m_ColorClearValue", Value::flow(["r", "g", "b", "a"].map(|key| (key, "0".into())))),
        ((6000, 0), "m_VertexBudget", "0".into()),
        ((6000, 3), "m_TextureSlotCount", "8".into()),
        (FIRST, "m_DynamicAtlasSettings", Value::map(atlas.map(|(key, number): (_, i64)| (key, number.into())))),
        ((6000, 0), "forceGammaRendering", "0".into()),
        (FIRST, "textSettings", none()),
    ]
}

/// Makes a PanelSettings asset with Unity's defaults and no theme, with no editor. `unity_asset set` changes it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewPanel {
    /// The new `.asset` file.
    path: String,
}

impl Operation for NewPanel {
    const INFO: Info = edit("new_panel", "Write a PanelSettings asset", r#"{"path": "Assets/UI/Panel.asset"}"#);

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let (path, release) = (of_kind(files.writable(&self.path)?, &["asset"])?, release(files)?);
        let mut file = files.new_yaml()?;
        let mut body = script_header(PANEL, Layout::of_file(&file, files.editor_version()?.as_deref()));
        body.set("m_Name", path.stem());
        let fields = panel_fields().into_iter().filter(|(since, ..)| *since <= release);
        fields.for_each(|(_, key, value)| body.set(key, value));
        let header = Header { class_id: MONO_BEHAVIOUR, file_id: MAIN, stripped: false };
        file.insert_sorted(header, "MonoBehaviour", &body).map_err(|error| Error::yaml(&path, &error))?;
        step.project.files_mut().create_asset(&path, file.to_text().into_bytes())?;
        step.does(format!("Create the panel settings {path}."));
        read_back(step, &path);
        Ok(json!({"path": path}))
    }
}

/// Adds an empty UIDocument to an object, with no editor. `unity_object set` takes the result's `id` as its
/// `component`, to set `sourceAsset`, `m_PanelSettings` and `m_SortingOrder`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddDocument {
    /// A scene or a prefab.
    file: String,
    /// A path such as `/Menu`, or an id.
    object: String,
}

impl Operation for AddDocument {
    const INFO: Info = edit(
        "add_document",
        "Add a UIDocument, on files",
        r#"{"file": "Assets/Scenes/Main.unity", "object": "/Menu"}"#,
    );

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        release(step.project.files())?;
        let file = step.project.objects_at(&self.file)?;
        let (path, object) = (file.path().clone(), file.find_game_object(&self.object)?);
        let place = file.path_of(object);
        if file.components(object).into_iter().any(|component| is_document(&file, component)) {
            return Err(Error::new(Code::AlreadyExists, format!("{place} has a UIDocument.")).next_step("Change it."));
        }
        drop(file);
        let field = |name, value: Value| Field { initial: Some(value), ..Field::new(name, Type::Unknown) };
        let links = ["m_PanelSettings", "m_ParentUI", "sourceAsset"].map(|name| field(name, Reference::NULL.into()));
        let bases = ["MonoBehaviour", "Behaviour", "Component", "Object"].map(|base| format!("UnityEngine.{base}"));
        let class = Arc::new(Class {
            full_name: "UnityEngine.UIElements.UIDocument".to_owned(),
            class_id: MONO_BEHAVIOUR,
            script: Some(DOCUMENT),
            bases: bases.into(),
            fields: links.into_iter().chain([field("m_SortingOrder", "0".into())]).collect(),
            gaps: Vec::new(),
            requires: Vec::new(),
            only_one: None,
            is_abstract: false,
        });
        let mut added = Added::default();
        let id = step.project.edit(&path, |editor| editor.add_component(object, &class, &mut added))?.to_string();
        step.does(format!("In {path}, add a UIDocument to {place}."));
        added.warnings.into_iter().for_each(|warning| step.warns(warning));
        let args = |object: String| json!({"file": path, "object": object, "components": true});
        let read_back =
            ReadBack::new(format!("components of {place}"), "unity_object", "info", args(object.to_string()));
        step.reads_back(read_back.or_with(args(place)).pointer("/components"));
        Ok(json!({"file": path, "id": id}))
    }
}
