//! The `Graphics` skills.

use scenewright_classes::builtin_asset;
use scenewright_ops_assets::shader_names;
use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, extended, items, skill, text};
use serde_json::{Map, Value as Json, json};

use crate::settings::{
    DEFAULT_PIPELINE, GRAPHICS, LEVEL_PIPELINE, QUALITY, Quality, current_pipeline, default_pipeline,
    describe_pipeline, pipeline_asset,
};
use crate::shared::{Asset, choice, linked, list, member, scalar, set_asset};

pub const MODULE: Module = Module { name: "Graphics", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill(
        "graphics_get_overview",
        Kind::Query,
        "Sum up the quality level, the render pipeline and shader stripping.",
        "",
        overview,
    )
    .gives(
        "currentQuality defaultRenderPipeline currentRenderPipeline qualityOverrideRenderPipeline \
         alwaysIncludedShaderCount shaderStripping",
    )
    .tags("rendering settings summary"),
    skill("graphics_get_quality_settings", Kind::Query, "List the quality levels, and read the current one.", "", quality)
        .gives("currentLevel currentName antiAliasing vSyncCount shadowResolution shadows levels")
        .tags("presets tiers vsync msaa"),
    skill(
        "graphics_set_quality_level",
        Kind::Modify,
        "Make a quality level the current one, by its name or index.",
        "level:int=-1 levelName",
        |call| {
            let index = Quality::read(call)?.chosen(call)?;
            set_asset(call, QUALITY, json!({"m_CurrentQuality": index}))?;
            changed_level(call, index)
        },
    )
    .gives("level name renderPipeline")
    .tags("switch preset tier low high ultra")
    .on_assets(),
    skill(
        "graphics_get_render_pipeline_assets",
        Kind::Query,
        "List the render pipeline assets: the default, the current one and each quality level's.",
        "",
        |call| {
            let levels = levels(call, &Quality::read(call)?)?;
            Ok(extended(pipelines(call)?, json!({"qualityLevels": levels})))
        },
    )
    .gives("defaultRenderPipeline currentRenderPipeline qualityLevels")
    .tags("urp hdrp srp which"),
    skill(
        "graphics_set_default_render_pipeline",
        Kind::Modify,
        "Set the project's default render pipeline asset, or clear it for the built-in pipeline.",
        "assetPath clear:bool=false",
        |call| {
            let link = chosen_pipeline(call)?;
            set_asset(call, GRAPHICS, json!({DEFAULT_PIPELINE: link}))?;
            pipelines(call)
        },
    )
    .gives("defaultRenderPipeline")
    .tags("switch assign urp hdrp srp")
    .on_assets(),
    skill(
        "graphics_set_quality_render_pipeline",
        Kind::Modify,
        "Give one quality level its own render pipeline asset, or clear it.",
        "level:int=-1 levelName assetPath clear:bool=false",
        |call| {
            let (index, link) = (Quality::read(call)?.chosen(call)?, chosen_pipeline(call)?);
            set_asset(call, QUALITY, json!({format!("m_QualitySettings[{index}].{LEVEL_PIPELINE}"): link}))?;
            changed_level(call, index)
        },
    )
    .gives("level name renderPipeline")
    .tags("override assign urp hdrp srp tier")
    .on_assets(),
    skill(
        "graphics_list_always_included_shaders",
        Kind::Query,
        "List the shaders that every build includes.",
        "",
        |call| {
            let row = |(index, shader): (usize, Json)| json!({"index": index, "shader": shader});
            let shaders: Vec<_> = included(call)?.into_iter().map(|(_, shader)| shader).enumerate().map(row).collect();
            Ok(json!({"success": true, "count": shaders.len(), "shaders": shaders}))
        },
    )
    .gives("count shaders")
    .tags("player stripped"),
    skill(
        "graphics_add_always_included_shader",
        Kind::Modify,
        "Have every build include a shader, given by name or path.",
        "shaderNameOrPath!",
        include_shader,
    )
    .gives("shader count")
    .tags("pink missing stripped keep player")
    .on_assets(),
    skill(
        "graphics_remove_always_included_shader",
        Kind::Modify,
        "Take a shader off the list that every build includes.",
        "shaderNameOrPath!",
        exclude_shader,
    )
    .gives("removedShader count")
    .tags("exclude size")
    .on_assets(),
    skill(
        "graphics_get_shader_stripping",
        Kind::Query,
        "Read how builds strip the lightmap, fog and instancing variants of shaders.",
        "",
        stripping,
    )
    .gives("lightmap fog instancing")
    .tags("keywords settings"),
    skill(
        "graphics_set_shader_stripping",
        Kind::Modify,
        "Set how builds strip shader variants: Automatic or Custom, and for instancing StripUnused, StripAll or KeepAll.",
        "lightmapMode fogMode instancingMode lightmapValue:int fogValue:int instancingValue:int",
        set_stripping,
    )
    .gives("lightmap fog instancing")
    .tags("keywords size keep")
    .on_assets(),
];

const SHADERS: &str = "m_AlwaysIncludedShaders";
const SHADER_CLASS: u32 = 48;
const SHADER_ID: &str = "4800000";
/// The same in every shader graph.
const GRAPH_ID: &str = "-6465566751694194690";
const SHADOWS: &[&str] = &["Disable", "HardOnly", "All"];
const STRIPPING: [(&str, &str, &[&str]); 3] = [
    ("lightmap", "m_LightmapStripping", &["Automatic", "Custom"]),
    ("fog", "m_FogStripping", &["Automatic", "Custom"]),
    ("instancing", "m_InstancingStripping", &["StripUnused", "StripAll", "KeepAll"]),
];

fn pipelines(call: &Call) -> Result<Json> {
    Ok(json!({
        "success": true,
        "defaultRenderPipeline": describe_pipeline(call, default_pipeline(call)?)?,
        "currentRenderPipeline": describe_pipeline(call, current_pipeline(call)?)?,
    }))
}

fn levels(call: &Call, quality: &Quality) -> Result<Vec<Json>> {
    let row = |index| {
        let pipeline = describe_pipeline(call, quality.pipeline(index))?;
        Ok(json!({"index": index, "name": quality.name(index), "renderPipeline": pipeline}))
    };
    (0..quality.levels.len()).map(row).collect()
}

fn changed_level(call: &Call, index: usize) -> Result<Json> {
    let quality = Quality::read(call)?;
    let pipeline = describe_pipeline(call, quality.pipeline(index))?;
    Ok(json!({"success": true, "level": index, "name": quality.name(index), "renderPipeline": pipeline}))
}

fn overview(call: &mut Call) -> Result<Json> {
    let (quality, graphics) = (Quality::read(call)?, Asset::open(call, GRAPHICS)?.body);
    let (index, level) = (quality.current, &quality.levels[quality.current]);
    let modes = STRIPPING.map(|(name, key, names)| (name, member(&scalar(&graphics, key), names)));
    let facts = json!({
        "currentQuality": {
            "index": index, "name": quality.name(index), "antiAliasing": scalar(level, "antiAliasing"),
            "shadows": member(&scalar(level, "shadows"), SHADOWS), "lodBias": scalar(level, "lodBias"),
        },
        "qualityOverrideRenderPipeline": describe_pipeline(call, quality.pipeline(index))?,
        "alwaysIncludedShaderCount": list(&graphics, SHADERS).len(),
        "shaderStripping": Json::from_iter(modes),
    });
    Ok(extended(pipelines(call)?, facts))
}

fn quality(call: &mut Call) -> Result<Json> {
    let quality = Quality::read(call)?;
    let level = &quality.levels[quality.current];
    Ok(json!({
        "success": true, "currentLevel": quality.current, "currentName": quality.name(quality.current),
        "antiAliasing": scalar(level, "antiAliasing"), "vSyncCount": scalar(level, "vSyncCount"),
        "shadowResolution": member(&scalar(level, "shadowResolution"), &["Low", "Medium", "High", "VeryHigh"]),
        "shadows": member(&scalar(level, "shadows"), SHADOWS), "levels": levels(call, &quality)?,
    }))
}

fn chosen_pipeline(call: &Call) -> Result<Json> {
    match (call.args.flag("clear"), call.args.text("assetPath")) {
        (true, None) => Ok(Json::Null),
        (false, Some(typed)) => Ok(json!({"asset": pipeline_asset(call, typed)?})),
        _ => Err(Error::invalid("It takes either `assetPath` or `clear`.").next_step("Give one of them.")),
    }
}

/// Each reference, with the shader's name and path.
fn included(call: &mut Call) -> Result<Vec<(Json, Json)>> {
    let reply = call.op("unity_asset", "values", json!({"asset": GRAPHICS, "properties": [SHADERS]}))?;
    let links = items(&reply["values"][SHADERS]);
    let has_files = links.iter().any(|link| link["asset"].as_str().is_some_and(|it| !it.starts_with("builtin:")));
    let declared = if has_files { shader_names(call.files())? } else { Vec::new() };
    let described = |link: &Json| match declared.iter().find(|(_, path)| link["asset"] == path.as_str()) {
        Some((name, path)) => json!({"name": name, "path": path}),
        None => linked(link),
    };
    Ok(links.iter().map(|link| (link.clone(), described(link))).collect())
}

fn position(shaders: &[(Json, Json)], typed: &str) -> Option<usize> {
    let is_it = |shader: &Json| ["name", "path"].iter().any(|key| text(&shader[*key]).eq_ignore_ascii_case(typed));
    shaders.iter().position(|(_, shader)| is_it(shader))
}

/// Its name, and a reference to it.
fn find_shader(call: &Call, typed: &str) -> Result<(String, Json)> {
    if builtin_asset(typed).is_some_and(|(_, class)| class == SHADER_CLASS) {
        return Ok((typed.to_owned(), json!({"asset": format!("builtin:{typed}")})));
    }
    let declared = shader_names(call.files())?;
    let mut found = declared
        .iter()
        .filter(|(name, path)| name.eq_ignore_ascii_case(typed) || path.as_str().eq_ignore_ascii_case(typed));
    match (found.next(), found.next()) {
        (Some((name, path)), None) => {
            let id = if path.extension() == "shadergraph" { GRAPH_ID } else { SHADER_ID };
            Ok((name.clone(), json!({"asset": path, "id": id})))
        }
        (Some(_), _) => Err(Error::invalid(format!("Several shaders are named {typed}.")).next_step("Give a path.")),
        _ => Err(Error::not_found(format!("There is no shader {typed:.200} on this machine."))
            .closest(typed, declared.iter().map(|(name, _)| name.as_str()))
            .next_step("Give the path of a .shader or .shadergraph file.")),
    }
}

fn include_shader(call: &mut Call) -> Result<Json> {
    let (typed, shaders) = (call.args.need("shaderNameOrPath")?.replace('\\', "/"), included(call)?);
    let count = shaders.len();
    if let Some(index) = position(&shaders, &typed) {
        let name = &shaders[index].1["name"];
        return Ok(json!({"success": true, "alreadyIncluded": true, "shader": name, "count": count}));
    }
    let (name, link) = find_shader(call, &typed)?;
    set_asset(call, GRAPHICS, json!({format!("{SHADERS}[{count}]"): link}))?;
    Ok(json!({"success": true, "shader": name, "count": count + 1}))
}

fn exclude_shader(call: &mut Call) -> Result<Json> {
    let (typed, mut shaders) = (call.args.need("shaderNameOrPath")?.replace('\\', "/"), included(call)?);
    let index = position(&shaders, &typed).ok_or_else(|| {
        Error::not_found(format!("{typed:.200} is not among the shaders that are always included."))
            .next_step("`graphics_list_always_included_shaders` lists them.")
    })?;
    let (_, removed) = shaders.remove(index);
    let links: Vec<_> = shaders.into_iter().map(|(link, _)| link).collect();
    set_asset(call, GRAPHICS, json!({SHADERS: links}))?;
    Ok(json!({"success": true, "removedShader": removed["name"], "count": links.len()}))
}

fn stripping(call: &mut Call) -> Result<Json> {
    let graphics = Asset::open(call, GRAPHICS)?.body;
    let mode = |key, names| json!({"value": member(&scalar(&graphics, key), names), "options": names});
    Ok(extended(
        json!({"success": true}),
        Json::from_iter(STRIPPING.map(|(name, key, names)| (name, mode(key, names)))),
    ))
}

fn set_stripping(call: &mut Call) -> Result<Json> {
    let mut values = Map::new();
    for (name, key, names) in STRIPPING {
        let (mode, value) = (format!("{name}Mode"), format!("{name}Value"));
        let number = call.args.integer(&value).map(|number| number.to_string());
        let Some(typed) = number.as_deref().or(call.args.text(&mode)) else { continue };
        let index = typed.parse().ok().filter(|index: &usize| *index < names.len());
        let parameter = if number.is_some() { &value } else { &mode };
        values.insert(key.to_owned(), index.map_or_else(|| choice(parameter, typed, names), Ok)?.into());
    }
    if !values.is_empty() {
        set_asset(call, GRAPHICS, values.into())?;
    }
    stripping(call)
}
