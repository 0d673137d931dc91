//! `unity_graphics renderer_info`, `renderer_add_feature` and `renderer_remove_feature`

use scenewright_classes::short_name;
use scenewright_files::{AssetPath, Code, Error, Result};
use scenewright_ops::{Effect, Evidence, Hazard, Info, Operation, ReadBack, Risk, Step};
use scenewright_project::Project;
use scenewright_yaml::{FileId, Guid, Value};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::container::{Container, name_of, script, script_of};

pub struct Feature {
    pub name: &'static str,
    pub purpose: &'static str,
    guid: Guid,
    /// The first release of Unity whose URP has it.
    pub since: (u32, u32),
    is_only_one: bool,
}

/// The features that can be added with no source at hand.
pub const FEATURES: [Feature; 4] = [
    Feature {
        name: "DecalRendererFeature",
        purpose: "Draws decal projectors",
        guid: Guid(0xa1614fc8_11f8f184_697d9bee_70ab9fe5),
        since: (2021, 2),
        is_only_one: true,
    },
    // Later versions have a new script for it, and move this one's objects there as they load them.
    Feature {
        name: FULL_SCREEN,
        purpose: "Draws a material over the whole picture",
        guid: Guid(0x6d613f08_f173d4dd_895bb07b_3230baa9),
        since: (2022, 2),
        is_only_one: false,
    },
    Feature {
        name: "RenderObjects",
        purpose: "Draws chosen layers again, with other settings",
        guid: Guid(0x6b3d386b_a5cd9448_5973aee1_479b272e),
        since: (2019, 3),
        is_only_one: false,
    },
    Feature {
        name: "ScreenSpaceAmbientOcclusion",
        purpose: "Darkens creases and corners",
        guid: Guid(0xf62c9c65_cf3354c9_3be831c8_bc075510),
        since: (2020, 2),
        is_only_one: true,
    },
];

const FULL_SCREEN: &str = "FullScreenPassRendererFeature";
const OTHER_CLASSES: [(Guid, &str); 3] = [
    (Guid(0xb00045f1_2942b46c_69845909_6c89274e), FULL_SCREEN),
    (Guid(0xde640fe3_d0db1804_a85f9fc8_f5cadab6), "UniversalRendererData"),
    (Guid(0x11145981_67333664_5838492a_2d98e247), "Renderer2DData"),
];

fn open(project: &Project, typed: &str) -> Result<Container> {
    Container::open(project, typed, "m_RendererFeatures", "renderer of URP")
}

fn class_of(project: &Project, body: &Value) -> Result<Option<String>> {
    let Some(guid) = script_of(body) else { return Ok(None) };
    let mut known = FEATURES.iter().map(|feature| (feature.guid, feature.name)).chain(OTHER_CLASSES);
    match known.find(|(other, _)| *other == guid) {
        Some((_, name)) => Ok(Some(name.to_owned())),
        None => project.scripts().name_of(project.files(), script(guid)),
    }
}

fn features(project: &Project, renderer: &Container) -> Result<Vec<Json>> {
    let row = |(index, member): (usize, Option<(FileId, Value)>)| {
        let Some((id, body)) = member else { return Ok(json!({"index": index})) };
        let (class, is_active) = (class_of(project, &body)?, body.get("m_Active").and_then(Value::integer) != Some(0));
        Ok(json!({"index": index, "id": id.to_string(), "name": name_of(&body), "class": class, "active": is_active}))
    };
    renderer.members().into_iter().enumerate().map(row).collect()
}

/// URP keeps the features' ids a second time, to mend its list after a script was missing.
fn save(step: &mut Step<'_>, mut renderer: Container) -> Result<AssetPath> {
    let ids = renderer.references().into_iter().map(|reference| format!("{:016x}", reference.file_id.swap_bytes()));
    renderer.main.replace("m_RendererFeatureMap", ids.collect::<String>());
    let path = renderer.save(step.project)?;
    let args = json!({"asset": path});
    step.reads_back(ReadBack::new(format!("the features of {path}"), "unity_graphics", "renderer_info", args));
    Ok(path)
}

/// Lists the features of a URP renderer from its file. `unity_asset values` and `set` take a feature's `id` as their
/// `object`, and `m_Active` switches it. An empty entry has only its `index`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RendererInfo {
    /// The renderer's asset.
    asset: String,
}

impl Operation for RendererInfo {
    const INFO: Info = Info {
        tool: "unity_graphics",
        op: "renderer_info",
        summary: "Read a URP renderer's file",
        example: r#"{"asset": "Assets/Settings/PC_Renderer.asset"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let renderer = open(step.project, &self.asset)?;
        let (class, features) = (class_of(step.project, &renderer.main)?, features(step.project, &renderer)?);
        Ok(json!({"asset": renderer.path, "name": renderer.path.stem(), "class": class, "features": features}))
    }
}

/// Adds a feature to the end of a URP renderer's list, on files. Unity gives its settings their defaults when it loads it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RendererAddFeature {
    /// The renderer's asset.
    asset: String,
    /// DecalRendererFeature, FullScreenPassRendererFeature, RenderObjects, ScreenSpaceAmbientOcclusion, or another
    /// ScriptableRendererFeature whose source, and URP's, is in the project.
    class: String,
    /// By default the class's name.
    name: Option<String>,
    /// Whether it starts on. True by default.
    active: Option<bool>,
}

impl RendererAddFeature {
    /// Its script and its name.
    fn class(&self, project: &Project, known: Option<&Feature>) -> Result<(Guid, String)> {
        let (files, scripts) = (project.files(), project.scripts());
        if let Some(Feature { name, guid, since: (year, number), .. }) = known {
            if files.editor_release().is_some_and(|release| release < (*year, *number)) {
                return Err(Error::invalid(format!(
                    "{name} came with Unity {year}.{number}, and this project is older."
                )));
            }
            let installed = scripts.class_named(files, &format!("UnityEngine.Rendering.Universal.{name}"))?;
            return Ok((installed.and_then(|class| class.script?.guid).unwrap_or(*guid), (*name).to_owned()));
        }
        let class = match scripts.find(files, &self.class) {
            Err(error) if error.code == Code::NotFound => None,
            found => Some(found?),
        };
        let is_feature = |bases: &[String]| bases.iter().any(|base| short_name(base) == "ScriptableRendererFeature");
        let class = class.filter(|class| !class.is_abstract && is_feature(&class.bases));
        class.and_then(|class| Some((class.script?.guid?, class.name().to_owned()))).ok_or_else(|| {
            Error::not_found(format!("{:.80} is not known to be a renderer feature.", self.class))
                .accepted(FEATURES.iter().map(|feature| feature.name))
                .next_step("Give one of these. With an editor, `unity_graphics feature_add` adds any other.")
        })
    }
}

impl Operation for RendererAddFeature {
    const INFO: Info = Info {
        op: "renderer_add_feature",
        summary: "Add a feature to a renderer's file",
        example: r#"{"asset": "Assets/Settings/PC_Renderer.asset", "class": "DecalRendererFeature"}"#,
        effect: Effect::Edit,
        ..RendererInfo::INFO
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let mut renderer = open(step.project, &self.asset)?;
        let known = FEATURES.iter().find(|feature| feature.name.eq_ignore_ascii_case(&self.class));
        let ((guid, class), present) = (self.class(step.project, known)?, features(step.project, &renderer)?);
        if known.is_some_and(|known| known.is_only_one) && present.iter().any(|feature| feature["class"] == class) {
            let message = format!("{} already has a {class}, and URP allows only one.", renderer.path);
            return Err(Error::new(Code::AlreadyExists, message).next_step("Change the one that is there."));
        }
        let (name, is_active) = (self.name.as_deref().unwrap_or(&class), self.active != Some(false));
        let mut body = renderer.new_member(step.project, guid, name)?;
        body.set("m_Active", is_active);
        let id = renderer.push(&body)?.to_string();
        let path = save(step, renderer)?;
        step.does(format!(
            "In {path}, add the feature {name}, a {class}{}.",
            if is_active { "" } else { " that is off" }
        ));
        Ok(json!({"index": present.len(), "id": id, "name": name, "class": class, "active": is_active}))
    }
}

/// Removes a feature from a URP renderer's file. This is risky, because it deletes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RendererRemoveFeature {
    /// The renderer's asset.
    asset: String,
    /// The feature's `index`, as `renderer_info` gives it.
    index: usize,
}

impl Operation for RendererRemoveFeature {
    const INFO: Info = Info {
        op: "renderer_remove_feature",
        summary: "Remove a feature from a renderer's file",
        example: r#"{"asset": "Assets/Settings/PC_Renderer.asset", "index": 0}"#,
        ..RendererAddFeature::INFO
    };
    const RISK: Risk = Risk::Risky;

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let mut renderer = open(step.project, &self.asset)?;
        let feature = features(step.project, &renderer)?.into_iter().nth(self.index).ok_or_else(|| {
            Error::not_found(format!("{} has no feature at {}.", renderer.path, self.index))
                .next_step("`unity_graphics renderer_info` lists them.")
        })?;
        renderer.remove(self.index);
        let (path, name) = (save(step, renderer)?, feature["name"].as_str().unwrap_or("an empty entry"));
        step.does(format!("In {path}, remove {name} from the features."));
        step.loses(format!("{name}, with its settings. What refers to it then refers to nothing."));
        step.risks(Hazard::Deletes, format!("It removes {name} from {path}."));
        Ok(feature)
    }
}
