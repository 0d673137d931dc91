//! The `Decal` skills.

use scenewright_ops_rendering::{DECAL_PROJECTOR, parts_of};
use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, Target, extended, skill};
use serde_json::{Value as Json, json};

use crate::shared::{
    XYZ, add_script, choice, create_at, linked, material, member, need_script, only_active, script_on,
};
use crate::urp::{PACKAGE, Renderer};

pub const MODULE: Module = Module { name: "Decal", skills: SKILLS };

const FACTS: &str = "name instanceId entityId path material drawDistance fadeScale fadeFactor startAngleFade \
    endAngleFade uvScale uvBias size pivot renderingLayerMask scaleMode";
const PROPERTIES: &str = "name instanceId:int=0 path materialPath drawDistance:float fadeScale:float fadeFactor:float \
    startAngleFade:float endAngleFade:float uvScale uvBias size pivot renderingLayerMask:int scaleMode";

const SKILLS: &[Skill] = &[
    skill(
        "decal_create",
        Kind::Create,
        "Make a URP decal projector.",
        "name=Decal~Projector materialPath x:float=0 y:float=0 z:float=0",
        |call| {
            let target = create_at(call, "name", &[])?;
            add_script(call, &target, "DecalProjector")?;
            change(call, &target)
        },
    )
    .gives(FACTS)
    .tags("add sticker stain graffiti bullet hole splat")
    .packages(PACKAGE),
    skill("decal_get_info", Kind::Query, "Read a decal projector's settings.", "name instanceId:int=0 path", |call| {
        let target = call.target()?;
        describe(call, &target)
    })
    .gives(FACTS)
    .tags("inspect properties")
    .packages(PACKAGE),
    skill(
        "decal_set_properties",
        Kind::Modify,
        "Change a decal projector's material, fading, tiling or size. A vector is text such as 1,2,1.",
        PROPERTIES,
        set_properties,
    )
    .gives(FACTS)
    .tags("opacity resize uv")
    .packages(PACKAGE),
    skill(
        "decal_set_properties_batch",
        Kind::Modify,
        "Change several decal projectors. Each of items has the parameters of decal_set_properties.",
        "items!",
        |call| call.each(PROPERTIES, set_properties),
    )
    .gives("totalItems successCount failCount results")
    .tags("many opacity resize")
    .packages(PACKAGE),
    skill("decal_find_all", Kind::Query, "List the scene's active decal projectors.", "limit:int=50", find_all)
        .gives("count decals")
        .tags("search")
        .packages(PACKAGE),
    skill("decal_delete", Kind::Delete, "Delete a decal projector's object.", "name instanceId:int=0 path", |call| {
        let target = call.target()?;
        let name = projector(call, &target).and_then(|_| call.name_of(&target))?;
        call.op("unity_object", "delete", target.with(json!({})))?;
        Ok(json!({"success": true, "deleted": name}))
    })
    .gives("deleted")
    .tags("remove destroy")
    .packages(PACKAGE),
    skill(
        "decal_ensure_renderer_feature",
        Kind::Create,
        "Give a URP renderer the feature that draws decals, unless it has it.",
        "assetPath rendererIndex:int=-1 rendererDataPath",
        |call| {
            let renderer = Renderer::chosen(call)?;
            match renderer.features.iter().find(|feature| feature["class"] == FEATURE) {
                Some(feature) => Ok(renderer.reply(json!({"alreadyExists": true, "feature": feature["name"]}))),
                None => renderer.add(call, FEATURE),
            }
        },
    )
    .gives("rendererIndex renderer feature")
    .tags("enable invisible not showing setup")
    .packages(PACKAGE)
    .on_assets(),
];

const FEATURE: &str = "DecalRendererFeature";
const SCALE_MODES: [&str; 2] = ["ScaleInvariant", "InheritFromHierarchy"];
/// Each parameter, with its key and its largest value.
const NUMBERS: [(&str, &str, f64); 5] = [
    ("drawDistance", "m_DrawDistance", f64::MAX),
    ("fadeScale", "m_FadeScale", 1.0),
    ("fadeFactor", "m_FadeFactor", 1.0),
    ("startAngleFade", "m_StartAngleFade", 180.0),
    ("endAngleFade", "m_EndAngleFade", 180.0),
];
/// Each parameter, with its key and its length.
const VECTORS: [(&str, &str, usize); 4] =
    [("uvScale", "m_UVScale", 2), ("uvBias", "m_UVBias", 2), ("size", "m_Size", 3), ("pivot", "m_Offset", 3)];

/// The component's id.
fn projector(call: &Call, target: &Target) -> Result<String> {
    Ok(need_script(call, target, DECAL_PROJECTOR, "DecalProjector")?.to_string())
}

/// Until URP has marked a projector with its version, it takes the mask from the older key.
fn has_new_mask(values: &Json) -> bool {
    values["version"] == 1 || values["version"] == "RenderingLayerMask"
}

fn describe(call: &mut Call, target: &Target) -> Result<Json> {
    let values = call.values(target, &projector(call, target)?)?;
    let mask =
        if has_new_mask(&values) { &values["m_RenderingLayerMask"]["m_Bits"] } else { &values["m_DecalLayerMask"] };
    let keys = NUMBERS.iter().map(|(name, key, _)| (name, key)).chain(VECTORS.iter().map(|(name, key, _)| (name, key)));
    let facts = json!({
        "success": true, "material": linked(&values["m_Material"]), "renderingLayerMask": mask,
        "scaleMode": member(&values["m_ScaleMode"], &SCALE_MODES),
    });
    call.about(target, extended(facts, keys.map(|(name, key)| (*name, values[*key].clone())).collect()))
}

fn change(call: &mut Call, target: &Target) -> Result<Json> {
    let component = projector(call, target)?;
    let (old, args) = (call.values(target, &component)?, &call.args);
    let material = args.text("materialPath").map(|typed| material(call, typed)).transpose()?;
    let mode = args.text("scaleMode").map(|typed| choice("scaleMode", typed, &SCALE_MODES)).transpose()?;
    let mut values = json!({"m_Material": material.map(|path| json!({"asset": path})), "m_ScaleMode": mode});
    for (name, key, most) in NUMBERS {
        let start = values["m_StartAngleFade"].as_f64().or(old["m_StartAngleFade"].as_f64());
        let least = start.filter(|_| name == "endAngleFade").unwrap_or_default();
        values[key] = json!(args.number(name).map(|number| number.max(least).min(most)));
    }
    for (name, key, length) in VECTORS.into_iter().filter(|(name, ..)| args.has(name)) {
        let wrong = || Error::invalid(format!("`{name}` takes {length} numbers.")).next_step("Part them by commas.");
        values[key] = parts_of(args.get(name), &XYZ[..length]).ok_or_else(wrong)?.into();
    }
    if let Some(mask) = args.integer("renderingLayerMask") {
        let wrong = |_| Error::invalid("`renderingLayerMask` takes 32 bits, with no sign.").next_step("Correct it.");
        let key = if has_new_mask(&old) { "m_RenderingLayerMask.m_Bits" } else { "m_DecalLayerMask" };
        values[key] = u32::try_from(mask).map_err(wrong)?.into();
    }
    call.set(target, &component, values)?;
    describe(call, target)
}

fn set_properties(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    change(call, &target)
}

fn find_all(call: &mut Call) -> Result<Json> {
    let mut targets =
        only_active(call, call.objects_where(|file, id| script_on(file, id, DECAL_PROJECTOR).is_some())?)?;
    targets.truncate(call.args.count("limit"));
    let decals = targets.iter().map(|target| describe(call, target)).collect::<Result<Vec<_>>>()?;
    Ok(json!({"success": true, "count": decals.len(), "decals": decals}))
}
