//! `unity_graphics add_volume_or_decal`

use std::sync::Arc;

use scenewright_classes::{Class, Field, Type};
use scenewright_files::{Error, Files, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, ReadBack, Step};
use scenewright_project::Added;
use scenewright_yaml::{Guid, Reference, Value};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::container::script;
use crate::effects::family;
use crate::parameter::flow;

pub const VOLUME: Guid = Guid(0x17251560_2e62fb74_6b5d573b_38a5fe58);
pub const DECAL_PROJECTOR: Guid = Guid(0x0777d029_ed3dffa4_692f417d_4aba19ca);

fn class(full_name: &str, guid: Guid, fields: Vec<(&str, Value)>) -> Arc<Class> {
    let field = |(name, value): (&str, Value)| Field { initial: Some(value), ..Field::new(name, Type::Unknown) };
    Arc::new(Class {
        full_name: full_name.to_owned(),
        class_id: 114,
        script: Some(script(guid)),
        bases: ["MonoBehaviour", "Behaviour", "Component", "Object"].map(|base| format!("UnityEngine.{base}")).into(),
        fields: fields.into_iter().map(field).collect(),
        gaps: Vec::new(),
        requires: Vec::new(),
        only_one: None,
        is_abstract: false,
    })
}

fn volume(files: &Files) -> Result<Arc<Class>> {
    family(files)?;
    let is_old = files.editor_release().is_some_and(|release| release < (2022, 1));
    let fields = vec![
        (if is_old { "isGlobal" } else { "m_IsGlobal" }, "1".into()),
        ("priority", "0".into()),
        ("blendDistance", "0".into()),
        ("weight", "1".into()),
        ("sharedProfile", Reference::NULL.into()),
    ];
    Ok(class("UnityEngine.Rendering.Volume", VOLUME, fields))
}

/// With no `version`, later versions of URP take their layer mask from `m_DecalLayerMask`.
fn decal_projector(files: &Files) -> Result<Arc<Class>> {
    if family(files)? != "URP" || files.editor_release().is_some_and(|release| release < (2021, 2)) {
        return Err(Error::invalid("This decal projector needs URP, and Unity 2021.2 or later.")
            .next_step("`unity_object add_component` adds HDRP's, where that package's source is in the project."));
    }
    let vector = |parts: &[f64]| flow(&["x", "y", "z"], parts);
    let fields = vec![
        ("m_Material", Reference::NULL.into()),
        ("m_DrawDistance", "1000".into()),
        ("m_FadeScale", "0.9".into()),
        ("m_StartAngleFade", "180".into()),
        ("m_EndAngleFade", "180".into()),
        ("m_UVScale", vector(&[1.0, 1.0])),
        ("m_UVBias", vector(&[0.0, 0.0])),
        ("m_DecalLayerMask", "1".into()),
        ("m_ScaleMode", "0".into()),
        ("m_Offset", vector(&[0.0, 0.0, 0.5])),
        ("m_Size", vector(&[1.0, 1.0, 1.0])),
        ("m_FadeFactor", "1".into()),
    ];
    Ok(class("UnityEngine.Rendering.Universal.DecalProjector", DECAL_PROJECTOR, fields))
}

/// Adds a Volume, or URP's DecalProjector, with its defaults. Unlike `unity_object add_component`, it works in a clone
/// that has no package cache. `unity_object set` takes the result's `id` as its `component`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddComponent {
    /// A scene or a prefab.
    file: String,
    /// A path such as `/Level/Fog`, or an id.
    object: String,
    /// `Volume` or `DecalProjector`.
    component: String,
}

impl Operation for AddComponent {
    const INFO: Info = Info {
        tool: "unity_graphics",
        op: "add_volume_or_decal",
        summary: "Add a Volume or a DecalProjector",
        example: r#"{"file": "Assets/Scenes/Main.unity", "object": "/Fog", "component": "Volume"}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let class = match self.component.to_ascii_lowercase().as_str() {
            "volume" => volume(step.project.files())?,
            "decalprojector" => decal_projector(step.project.files())?,
            _ => {
                return Err(Error::invalid(format!("It cannot add a {:.80}.", self.component))
                    .accepted(["Volume", "DecalProjector"])
                    .next_step("`unity_object add_component` adds other components."));
            }
        };
        let file = step.project.objects_at(&self.file)?;
        let (path, object) = (file.path().clone(), file.find_game_object(&self.object)?);
        let place = file.path_of(object);
        drop(file);
        let mut added = Added::default();
        let id = step.project.edit(&path, |editor| editor.add_component(object, &class, &mut added))?.to_string();
        step.does(format!("In {path}, add {} to {place}.", class.full_name));
        added.warnings.into_iter().for_each(|warning| step.warns(warning));
        let args = |object: String| json!({"file": path, "object": object, "components": true});
        let read_back =
            ReadBack::new(format!("components of {place}"), "unity_object", "info", args(object.to_string()));
        step.reads_back(read_back.or_with(args(place)).pointer("/components"));
        Ok(json!({"file": path, "id": id}))
    }
}
