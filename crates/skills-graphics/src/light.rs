//! The `Light` skills.

use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, Target, extended, items, skill, text};
use serde_json::{Value as Json, json};

use crate::shared::{XYZ, choice, create_at, is_on, mask, only_active, rgb_of, triple, xyz};

pub const MODULE: Module = Module { name: "Light", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill(
        "light_create",
        Kind::Create,
        "Make a light: Directional, Point, Spot or Area. shadows is none, hard or soft.",
        "name=New~Light lightType=Point x:float=0 y:float=3 z:float=0 r:float=1 g:float=1 b:float=1 intensity:float=1 \
         range:float=10 spotAngle:float=30 shadows=soft",
        create,
    )
    .gives("name instanceId entityId lightType position color intensity shadows")
    .tags("add new lamp sun torch spotlight illuminate"),
    skill(
        "light_set_properties",
        Kind::Modify,
        "Change a light's color, intensity, range, spot angle or shadows.",
        PROPERTIES,
        set_properties,
    )
    .gives("name lightType color intensity range spotAngle shadows")
    .tags("lamp brighter dimmer brightness colour tint warm"),
    skill(
        "light_set_properties_batch",
        Kind::Modify,
        "Change several lights. items: [{name, r, g, b, intensity, range, spotAngle, shadows}].",
        "items!",
        |call| call.each(PROPERTIES, |call| set_properties(call).map(as_item)),
    )
    .gives("totalItems successCount failCount results")
    .tags("many lamps brightness color"),
    skill("light_get_info", Kind::Query, "Read a light's settings.", "name instanceId:int=0 path", |call| {
        let target = call.target()?;
        describe(call, &target)
    })
    .gives("name instanceId path lightType color intensity range spotAngle shadows enabled cullingMask bounceIntensity")
    .tags("inspect lamp properties"),
    skill(
        "light_find_all",
        Kind::Query,
        "List the scene's active lights, or those of one type.",
        "lightType limit:int=50",
        find_all,
    )
    .gives("count lights")
    .tags("search lamps lighting"),
    skill(
        "light_set_enabled",
        Kind::Modify,
        "Turn a light on or off.",
        "name instanceId:int=0 path enabled:bool=true",
        set_enabled,
    )
    .gives("name enabled")
    .tags("toggle switch disable lamp"),
    skill(
        "light_set_enabled_batch",
        Kind::Modify,
        "Turn several lights on or off. items: [{name, enabled}].",
        "items!",
        |call| call.each("name instanceId:int path enabled:bool=false", |call| set_enabled(call).map(as_item)),
    )
    .gives("totalItems successCount failCount results")
    .tags("many toggle switch disable lamps"),
    skill(
        "light_add_probe_group",
        Kind::Create,
        "Give an object a light probe group, with a grid of probes if all three counts are given.",
        "name instanceId:int=0 path gridX:int=0 gridY:int=0 gridZ:int=0 spacingX:float=2 spacingY:float=1.5 \
         spacingZ:float=2",
        add_probe_group,
    )
    .gives("gameObject probeCount existed hasGrid")
    .tags("gi indirect baked lighting"),
    skill(
        "light_add_reflection_probe",
        Kind::Create,
        "Make a reflection probe with a box of this size.",
        "probeName=ReflectionProbe x:float=0 y:float=1 z:float=0 sizeX:float=10 sizeY:float=10 sizeZ:float=10 \
         resolution:int=256",
        add_reflection_probe,
    )
    .gives("name instanceId entityId resolution size")
    .tags("cubemap mirror shiny environment"),
    skill(
        "light_get_lightmap_settings",
        Kind::Query,
        "Read how the scene's lightmaps are baked. Only an editor knows whether a bake runs, and counts baked maps.",
        "",
        lightmap_settings,
    )
    .gives("bakedGI realtimeGI lightmapSize lightmapPadding isRunning lightmapCount")
    .tags("global illumination baking lighting"),
];

const PROPERTIES: &str =
    "name instanceId:int=0 path r:float g:float b:float intensity:float range:float spotAngle:float shadows";
const TYPES: [&str; 9] = ["Spot", "Directional", "Point", "Area", "Rectangle", "Disc", "Pyramid", "Box", "Tube"];
const MAX_PROBES: i64 = 10_000;

fn as_item(result: Json) -> Json {
    extended(json!({"target": result["name"]}), result)
}

fn light_type(call: &Call) -> Result<Option<&'static str>> {
    let index = call.args.text("lightType").map(|typed| choice("lightType", typed, &TYPES)).transpose()?;
    Ok(index.map(|index| if TYPES[index] == "Area" { "Rectangle" } else { TYPES[index] }))
}

fn describe(call: &mut Call, target: &Target) -> Result<Json> {
    let light = call.values(target, "Light")?;
    let [r, g, b] = rgb_of(&light["m_Color"]);
    let facts = json!({
        "success": true, "lightType": light["m_Type"], "color": {"r": r, "g": g, "b": b},
        "intensity": light["m_Intensity"], "range": light["m_Range"], "spotAngle": light["m_SpotAngle"],
        "shadows": light["m_Shadows"]["m_Type"], "enabled": light["m_Enabled"],
        "cullingMask": mask(&light["m_CullingMask"]), "bounceIntensity": light["m_BounceIntensity"],
    });
    call.about(target, facts)
}

fn change(call: &mut Call, target: &Target) -> Result<Json> {
    let (old, args) = (call.values(target, "Light")?, &call.args);
    let values = json!({
        "m_Type": light_type(call)?, "m_Color": args.numbers(["r", "g", "b"], rgb_of(&old["m_Color"])),
        "m_Intensity": args.get("intensity"), "m_Range": args.get("range"), "m_SpotAngle": args.get("spotAngle"),
        "m_Shadows.m_Type": args.get("shadows"),
    });
    call.set(target, "Light", values)?;
    describe(call, target)
}

fn create(call: &mut Call) -> Result<Json> {
    let target = create_at(call, "name", &["Light"])?;
    Ok(extended(change(call, &target)?, json!({"position": xyz(triple(&call.args, XYZ))})))
}

fn set_properties(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    change(call, &target)
}

fn set_enabled(call: &mut Call) -> Result<Json> {
    let (target, enabled) = (call.target()?, call.args.flag("enabled"));
    call.set(&target, "Light", json!({"m_Enabled": enabled}))?;
    call.about(&target, json!({"success": true, "enabled": enabled}))
}

fn find_all(call: &mut Call) -> Result<Json> {
    let (wanted, limit, mut lights) = (light_type(call)?, call.args.count("limit"), Vec::new());
    for target in only_active(call, call.objects_with("Light")?)? {
        if lights.len() == limit {
            break;
        }
        let light = describe(call, &target)?;
        lights.extend(Some(light).filter(|light| wanted.is_none_or(|wanted| light["lightType"] == wanted)));
    }
    Ok(json!({"count": lights.len(), "lights": lights}))
}

fn grid(call: &Call) -> Result<Option<Vec<[f64; 3]>>> {
    let counts = ["gridX", "gridY", "gridZ"].map(|name| call.args.integer(name).unwrap_or_default());
    if counts == [0; 3] {
        return Ok(None);
    }
    let total = counts.iter().fold(1_i64, |total, count| total.saturating_mul((*count).max(0)));
    if !(1..=MAX_PROBES).contains(&total) {
        return Err(Error::invalid(format!("A grid has 1 to {MAX_PROBES} probes."))
            .next_step("Give each of `gridX`, `gridY` and `gridZ` as 1 or more."));
    }
    let ([wide, _, deep], spacing) = (counts, triple(&call.args, ["spacingX", "spacingY", "spacingZ"]));
    let centred = |index: i64, count: i64| index as f64 - (count - 1) as f64 / 2.0;
    let probe = |index: i64| {
        let cell = [centred(index / deep % wide, wide), (index / (deep * wide)) as f64, centred(index % deep, deep)];
        std::array::from_fn(|axis| cell[axis] * spacing[axis])
    };
    Ok(Some((0..total).map(probe).collect()))
}

fn add_probe_group(call: &mut Call) -> Result<Json> {
    const GROUP: &str = "LightProbeGroup";
    let (target, grid) = (call.target()?, grid(call)?);
    let existed = call.project().find_component(&*call.file_of(&target)?, target.id, GROUP).is_ok();
    if !existed {
        call.op("unity_object", "add_component", target.with(json!({"component": GROUP})))?;
    }
    call.set(&target, GROUP, json!({"m_SourcePositions": grid}))?;
    let args = target.with(json!({"component": GROUP, "properties": ["m_SourcePositions"]}));
    let count = items(&call.op("unity_object", "component_values", args)?["values"]["m_SourcePositions"]).len();
    let name = call.name_of(&target)?;
    Ok(json!({"success": true, "gameObject": name, "probeCount": count, "existed": existed, "hasGrid": grid.is_some()}))
}

fn add_reflection_probe(call: &mut Call) -> Result<Json> {
    let (resolution, size) = (call.args.count("resolution"), triple(&call.args, ["sizeX", "sizeY", "sizeZ"]));
    if !resolution.is_power_of_two() || !(16..=2048).contains(&resolution) {
        return Err(Error::invalid("`resolution` must be a power of two from 16 to 2048.").next_step("Try 256."));
    }
    let target = create_at(call, "probeName", &["ReflectionProbe"])?;
    call.set(&target, "ReflectionProbe", json!({"m_BoxSize": size, "m_Resolution": resolution}))?;
    call.about(&target, json!({"success": true, "resolution": resolution, "size": xyz(size)}))
}

fn lightmap_settings(call: &mut Call) -> Result<Json> {
    let scene = call.scene()?;
    let values = |call: &mut Call, asset: &str, object: &Json| {
        let args = json!({"asset": asset, "object": object, "limit": u32::MAX});
        call.op("unity_asset", "values", args).map(|mut reply| reply["values"].take())
    };
    let own = values(call, scene.as_str(), &json!("LightmapSettings"))?;
    // Since Unity 2020 the settings are an object of their own, once somebody has made one.
    let (link, editor) = (&own["m_LightingSettings"], &own["m_LightmapEditorSettings"]);
    let settings = match (link["asset"].as_str(), &link["object"]) {
        _ if link.is_null() => {
            let sizes = json!({"m_LightmapMaxSize": editor["m_AtlasSize"], "m_Padding": editor["m_Padding"]});
            extended(own["m_GISettings"].clone(), sizes)
        }
        (None, Json::Null) => Json::Null,
        (asset, object) => values(call, asset.unwrap_or(scene.as_str()), object)?,
    };
    let data = &own["m_LightingDataAsset"];
    let is_unbaked = data.is_null() || text(&data["guid"]).starts_with("0000000000000000");
    let status = match call.editor()?.is_some() {
        true => call.op("unity_graphics", "bake_status", json!({}))?,
        false => json!({"lightmapCount": is_unbaked.then_some(0)}),
    };
    let flag = |key: &str| settings.get(key).map(is_on);
    Ok(json!({
        "success": true, "bakedGI": flag("m_EnableBakedLightmaps"), "realtimeGI": flag("m_EnableRealtimeLightmaps"),
        "lightmapSize": settings["m_LightmapMaxSize"], "lightmapPadding": settings["m_Padding"],
        "isRunning": status["isRunning"], "lightmapCount": status["lightmapCount"],
    }))
}
