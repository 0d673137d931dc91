//! The `PostProcess` skills.

use scenewright_ops_rendering::family;
use scenewright_skills::{Call, Kind, Module, Result, Skill, skill};
use serde_json::{Map, Value as Json, json};

use crate::volume::{Effect, PACKAGE, add, get, kinds, remove};

pub const MODULE: Module = Module { name: "PostProcess", skills: SKILLS };

const TYPE: &str = "effectType";
const EFFECT: &str = "profilePath effectType component";

const SKILLS: &[Skill] = &[
    skill("postprocess_list_effects", Kind::Query, "List the post-processing effects of URP or HDRP.", "", |call| {
        let (pipeline, effects) = kinds(call)?;
        Ok(json!({"success": true, "pipeline": pipeline, "count": effects.len(), "effects": effects}))
    })
    .gives("pipeline count effects")
    .tags("available supported filters")
    .packages(PACKAGE),
    skill(
        "postprocess_add_effect",
        Kind::Create,
        "Add a post-processing effect to a volume profile.",
        "profilePath! effectType! overrides:bool=true",
        |call| add(call, TYPE),
    )
    .gives(EFFECT)
    .tags("filter motion blur film grain chromatic aberration lens distortion")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "postprocess_remove_effect",
        Kind::Delete,
        "Remove a post-processing effect from a volume profile.",
        "profilePath! effectType!",
        |call| remove(call, TYPE),
    )
    .gives("profilePath effectType")
    .tags("delete filter")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "postprocess_get_effect",
        Kind::Query,
        "Read the parameters of a post-processing effect.",
        "profilePath! effectType!",
        |call| get(call, TYPE),
    )
    .gives(EFFECT)
    .tags("inspect filter values")
    .packages(PACKAGE),
    skill(
        "postprocess_set_parameter",
        Kind::Modify,
        "Set one parameter of a post-processing effect, which is added if the profile lacks it.",
        "profilePath! effectType! parameterName! value:json overrideState:bool=true",
        |call| Effect::named_by(call, TYPE)?.set_parameter(call),
    )
    .gives("profilePath effectType parameterName value component")
    .tags("change filter value")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "postprocess_set_bloom",
        Kind::Modify,
        "Set up bloom in a volume profile.",
        "profilePath! intensity:float threshold:float scatter:float tint",
        |call| set(call, "Bloom"),
    )
    .gives(EFFECT)
    .tags("glow halo bright neon")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "postprocess_set_depth_of_field",
        Kind::Modify,
        "Set up depth of field in a volume profile. In URP, mode is Off, Gaussian or Bokeh.",
        "profilePath! mode focusDistance:float gaussianStart:float gaussianEnd:float",
        |call| set(call, "DepthOfField"),
    )
    .gives(EFFECT)
    .tags("dof blur background focus")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "postprocess_set_tonemapping",
        Kind::Modify,
        "Set a volume profile's tonemapping: None, Neutral or ACES.",
        "profilePath! mode",
        |call| set(call, "Tonemapping"),
    )
    .gives(EFFECT)
    .tags("tone mapping hdr filmic cinematic")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "postprocess_set_vignette",
        Kind::Modify,
        "Set up a vignette in a volume profile.",
        "profilePath! intensity:float smoothness:float color center rounded:bool",
        |call| set(call, "Vignette"),
    )
    .gives(EFFECT)
    .tags("darken edges corners screen border")
    .packages(PACKAGE)
    .on_assets(),
    skill(
        "postprocess_set_color_adjustments",
        Kind::Modify,
        "Set exposure, contrast, color filter, hue and saturation in a volume profile.",
        "profilePath! postExposure:float contrast:float colorFilter hueShift:float saturation:float",
        |call| set(call, "ColorAdjustments"),
    )
    .gives(EFFECT)
    .tags("grading colour correction desaturate grayscale brightness")
    .packages(PACKAGE)
    .on_assets(),
];

/// What HDRP's depth of field calls these parameters.
const IN_HDRP: [(&str, &str); 3] =
    [("mode", "focusMode"), ("gaussianStart", "nearFocusStart"), ("gaussianEnd", "farFocusStart")];

/// Each parameter of the skill is the effect's of that name.
fn set(call: &mut Call, class: &str) -> Result<Json> {
    let has_other_names = class == "DepthOfField" && family(call.files())? == "HDRP";
    let mut values = Map::new();
    for (name, value) in call.args.all().iter().filter(|(name, _)| *name != "profilePath" && call.args.has(name)) {
        let other = IN_HDRP.iter().find(|(own, _)| has_other_names && own == name);
        values.insert(other.map_or(name.as_str(), |(_, other)| other).to_owned(), value.clone());
    }
    Effect::new(call, TYPE, class)?.set(call, values.into(), true)
}
