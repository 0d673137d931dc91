//! The graphics and quality settings, and the pipeline assets that they name.

use scenewright_classes::short_name;
use scenewright_files::AssetPath;
use scenewright_skills::{Call, Error, Result};
use scenewright_yaml::Value;
use serde_json::{Value as Json, json};

use crate::shared::{Asset, list, referred};

pub const GRAPHICS: &str = "ProjectSettings/GraphicsSettings.asset";
pub const QUALITY: &str = "ProjectSettings/QualitySettings.asset";
pub const DEFAULT_PIPELINE: &str = "m_CustomRenderPipeline";
pub const LEVEL_PIPELINE: &str = "customRenderPipeline";

pub struct Quality {
    pub levels: Vec<Value>,
    pub current: usize,
}

impl Quality {
    pub fn read(call: &Call) -> Result<Self> {
        let body = Asset::open(call, QUALITY)?.body;
        let levels = list(&body, "m_QualitySettings").to_vec();
        let last = levels.len().checked_sub(1).ok_or_else(|| Error::invalid(format!("{QUALITY} has no level.")))?;
        let current = body.get("m_CurrentQuality").and_then(Value::integer).unwrap_or_default();
        Ok(Self { levels, current: usize::try_from(current).unwrap_or_default().min(last) })
    }

    pub fn name(&self, index: usize) -> &str {
        self.levels[index].get("name").and_then(Value::text).unwrap_or_default()
    }

    pub fn pipeline(&self, index: usize) -> Option<Value> {
        set_link(&self.levels[index], LEVEL_PIPELINE)
    }

    /// The level that `levelName` or `level` gives.
    pub fn chosen(&self, call: &Call) -> Result<usize> {
        let names = || (0..self.levels.len()).map(|index| self.name(index));
        let found = match call.args.text("levelName") {
            Some(typed) => {
                names().position(|name| name == typed).or(names().position(|name| name.eq_ignore_ascii_case(typed)))
            }
            None => call.args.integer("level").and_then(|level| usize::try_from(level).ok()),
        };
        found.filter(|index| *index < self.levels.len()).ok_or_else(|| {
            Error::not_found("There is no such quality level.")
                .accepted(names())
                .next_step("Give one of these as `levelName`, or its place from 0 as `level`.")
        })
    }
}

fn set_link(map: &Value, key: &str) -> Option<Value> {
    map.get(key).filter(|link| link.reference().is_some_and(|reference| !reference.is_null())).cloned()
}

pub fn default_pipeline(call: &Call) -> Result<Option<Value>> {
    Ok(set_link(&Asset::open(call, GRAPHICS)?.body, DEFAULT_PIPELINE))
}

pub fn current_pipeline(call: &Call) -> Result<Option<Value>> {
    let quality = Quality::read(call)?;
    quality.pipeline(quality.current).map_or_else(|| default_pipeline(call), |link| Ok(Some(link)))
}

/// Its keys are null if the asset is not on this machine.
pub fn describe_pipeline(call: &Call, link: Option<Value>) -> Result<Json> {
    let Some(path) = referred(call, link.as_ref())? else {
        return Ok(link.map(|_| json!({"name": null, "assetType": null, "path": null})).into());
    };
    let id = Asset::open(call, path.as_str())?.id;
    let class = call.project().class_name(&*call.project().objects(&path)?, id)?;
    Ok(json!({"name": path.stem(), "assetType": class, "path": path}))
}

pub fn pipeline_asset(call: &Call, typed: &str) -> Result<AssetPath> {
    let Asset { path, id, .. } = Asset::open(call, typed)?;
    let class = call.project().class_of(&*call.project().objects(&path)?, id)?;
    match class.is_some_and(|class| class.bases.iter().any(|base| short_name(base).starts_with("RenderPipelineAsset")))
    {
        true => Ok(path),
        false => Err(Error::invalid(format!("{path} is not known to be a render pipeline asset."))
            .next_step("Give the pipeline's own asset, and not one of its renderers.")),
    }
}
