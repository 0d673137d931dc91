//! The `Optimization` skills.

use std::collections::BTreeMap;

use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, skill, text};
use serde_json::{Value as Json, json};

use crate::survey::Survey;
use crate::{assets, importers, rendering};

pub const MODULE: Module = Module { name: "Optimization", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill(
        "optimize_textures",
        Kind::Modify,
        "Cap the import size of all textures, and compress and crunch those of the Default type.",
        "maxTextureSize:int=2048 enableCrunch:bool=true compressionQuality:int=50 filter limit:int=0",
        importers::textures,
    )
    .gives("count message modified skipped")
    .tags("shrink reduce memory images compression")
    .on_assets(),
    skill(
        "optimize_mesh_compression",
        Kind::Modify,
        "Set the mesh compression of all models: Off, Low, Medium or High.",
        "compressionLevel=Medium filter",
        importers::meshes,
    )
    .gives("count compression modified skipped")
    .tags("fbx shrink reduce size")
    .on_assets(),
    skill(
        "optimize_audio_compression",
        Kind::Modify,
        "Set the format (PCM, Vorbis, ADPCM), load type and quality of all audio clips.",
        "compressionFormat=Vorbis loadType=CompressedInMemory quality:float=0.5 filter",
        importers::audio,
    )
    .gives("count compressionFormat loadType modified skipped")
    .tags("sound music shrink streaming")
    .on_assets(),
    skill(
        "optimize_analyze_scene",
        Kind::Analyze,
        "Count the scene's triangles and material slots, and name the renderers that have too many.",
        "polyThreshold:int=10000 materialThreshold:int=5",
        rendering::load,
    )
    .gives("totalRenderers totalTriangles totalMaterialSlots issueCount issues")
    .tags("polygons polycount performance bottleneck"),
    skill(
        "optimize_analyze_overdraw",
        Kind::Analyze,
        "List the scene's objects that have a transparent material.",
        "limit:int=50",
        rendering::overdraw,
    )
    .gives("transparentObjectCount objects")
    .tags("fill rate alpha blending"),
    skill(
        "optimize_find_large_assets",
        Kind::Analyze,
        "List the assets of at least so many kilobytes, largest first.",
        "thresholdKB:int=1024 assetType limit:int=50",
        large_assets,
    )
    .gives("threshold count assets")
    .tags("big size heavy files"),
    skill(
        "optimize_find_duplicate_materials",
        Kind::Analyze,
        "Find the materials that have the same shader, values, keywords and queue.",
        "limit:int=50",
        duplicate_materials,
    )
    .gives("duplicateGroups groups note")
    .tags("identical redundant merge"),
    skill(
        "optimize_set_static_flags",
        Kind::Modify,
        "Set an object's static flags: Everything, Nothing, or names such as BatchingStatic, parted by commas.",
        "name instanceId:int=0 path flags=Everything includeChildren:bool=false",
        set_static,
    )
    .gives("gameObject flags affectedCount")
    .tags("mark batching occlusion lightmap"),
    skill(
        "optimize_get_static_flags",
        Kind::Query,
        "Read an object's static flags.",
        "name instanceId:int=0 path",
        get_static,
    )
    .gives("gameObject flags isStatic")
    .tags("batching occlusion lightmap"),
    skill(
        "optimize_set_lod_group",
        Kind::Modify,
        "Give an object a LOD group with these falling screen heights. Its renderers all go in the first level.",
        "name instanceId:int=0 path lodDistances=0.6,0.3,0.1",
        set_lod_group,
    )
    .gives("gameObject lodLevels distances")
    .tags("level detail distance culling"),
];

const EVERYTHING: u32 = u32::MAX;
/// In the order of their bits.
const FLAGS: [&str; 7] = [
    "ContributeGI",
    "OccluderStatic",
    "BatchingStatic",
    "NavigationStatic",
    "OccludeeStatic",
    "OffMeshLinkGeneration",
    "ReflectionProbeStatic",
];
const MAX_LEVELS: usize = 8;

fn flag_names(bits: u32) -> String {
    let set =
        Vec::from_iter(FLAGS.into_iter().enumerate().filter(|(at, _)| (bits >> at) & 1 == 1).map(|(_, name)| name));
    match set.len() {
        0 => "Nothing".to_owned(),
        all if all == FLAGS.len() => "Everything".to_owned(),
        _ => set.join(", "),
    }
}

fn flag_bits(typed: &str) -> Result<u32> {
    match typed.to_ascii_lowercase().as_str() {
        "everything" | "-1" => Ok(EVERYTHING),
        "nothing" => Ok(0),
        "lightmapstatic" => Ok(1),
        word => {
            let named = FLAGS.iter().position(|name| name.eq_ignore_ascii_case(word)).map(|at| 1_u32 << at);
            named.or(word.parse().ok()).ok_or_else(|| {
                Error::invalid(format!("There is no static flag {typed:.80}."))
                    .accepted(FLAGS.into_iter().chain(["Everything", "Nothing"]))
            })
        }
    }
}

fn set_static(call: &mut Call) -> Result<Json> {
    let (target, mut bits) = (call.target()?, 0);
    for word in call.args.need("flags")?.split([',', '|']) {
        bits |= flag_bits(word.trim())?;
    }
    let levels = if call.args.flag("includeChildren") { usize::MAX } else { 1 };
    let visits = call.file_of(&target)?.walk(vec![target.id], levels);
    for visit in &visits {
        call.op(
            "unity_object",
            "set",
            target.sibling(visit.object).with(json!({"values": {"m_StaticEditorFlags": bits}})),
        )?;
    }
    Ok(
        json!({"success": true, "gameObject": call.name_of(&target)?, "flags": flag_names(bits), "affectedCount": visits.len()}),
    )
}

fn get_static(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let bits =
        call.file_of(&target)?.scalar(target.id, "m_StaticEditorFlags").and_then(|text| text.parse::<i64>().ok());
    Ok(json!({
        "success": true, "gameObject": call.name_of(&target)?, "flags": bits.map(|bits| flag_names(bits as u32)),
        "isStatic": bits.map(|bits| bits != 0),
    }))
}

fn set_lod_group(call: &mut Call) -> Result<Json> {
    let (target, typed) = (call.target()?, call.args.need("lodDistances")?.to_owned());
    let parsed: Option<Vec<f64>> = typed.split(',').map(|word| word.trim().parse().ok()).chain([Some(0.0)]).collect();
    let is_sound =
        |all: &Vec<f64>| all.len() <= MAX_LEVELS && all[0] <= 1.0 && all.windows(2).all(|pair| pair[0] > pair[1]);
    let heights = parsed.filter(is_sound).ok_or_else(|| {
        Error::invalid("`lodDistances` must be up to 7 falling numbers, above 0 and at most 1.")
            .next_step("Write it as 0.6,0.3,0.1.")
    })?;
    let (survey, file) = (Survey::file(call, target.file.clone())?, call.file_of(&target)?);
    let nodes = &survey.nodes[survey.subtree(&target)];
    let has_group = nodes.first().is_some_and(|node| node.part("LODGroup").is_some());
    let mut renderers = Vec::new();
    for part in nodes.iter().flat_map(|node| &node.parts).filter(|part| part.is("Renderer")) {
        renderers.push(json!({"renderer": call.project().link_json(&file, Some(part.id).into())?}));
    }
    let level = |height: &f64| json!({"screenRelativeHeight": height, "renderers": std::mem::take(&mut renderers)});
    let mut values = json!({"m_LODs": Json::from_iter(heights.iter().map(level))});
    if let Some(bounds) = call.project().bounds(&file, target.id).bounds {
        let pose = call.project().world_pose(&file, Some(target.id))?;
        let scale = pose.lossy_scale().into_iter().map(f64::abs).fold(0.0, f64::max);
        if let Some(center) = pose.local_position(bounds.center().to_array().map(f64::from)) {
            values["m_LocalReferencePoint"] = json!(center);
            values["m_Size"] = json!(f64::from(bounds.size().max_element()) / scale);
        }
    }
    drop((survey, file));
    if !has_group {
        call.op("unity_object", "add_component", target.with(json!({"component": "LODGroup"})))?;
    }
    call.set(&target, "LODGroup", values)?;
    Ok(json!({"success": true, "gameObject": call.name_of(&target)?, "lodLevels": heights.len(), "distances": typed}))
}

fn large_assets(call: &mut Call) -> Result<Json> {
    let (least, args) =
        (call.args.count("thresholdKB"), json!({"folder": "Assets", "type": call.args.get("assetType")}));
    let large = assets::by_size(call, args)?.into_iter().filter(|(_, size)| size / 1024 >= least as u64);
    let rows = large
        .take(call.args.count("limit"))
        .map(|(path, size)| json!({"path": path, "sizeKB": size / 1024, "name": path.name()}));
    let rows: Vec<_> = rows.collect();
    Ok(json!({"success": true, "threshold": format!("{least}KB"), "count": rows.len(), "assets": rows}))
}

fn duplicate_materials(call: &mut Call) -> Result<Json> {
    let (shaders, mut groups, mut unread) =
        (rendering::declared_shaders(call)?, BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for path in assets::find(call, json!({"type": "Material"}))? {
        match call.op("unity_asset", "material_info", json!({"asset": path, "limit": i32::MAX})) {
            Ok(info) => {
                let look = ["shader_guid", "values", "keywords", "render_queue"].map(|key| info[key].to_string());
                groups.entry((text(&info["shader"]).to_owned(), look)).or_default().push(path);
            }
            Err(_) => unread.push(path),
        }
    }
    let repeated = groups.iter().filter(|(_, paths)| paths.len() > 1).take(call.args.count("limit"));
    let rows = repeated.map(|((shader, _), paths)| json!({"shader": shaders.get(shader).unwrap_or(shader), "count": paths.len(), "paths": paths}));
    let rows: Vec<_> = rows.collect();
    Ok(json!({
        "success": true, "duplicateGroups": rows.len(), "groups": rows, "notCompared": unread,
        "note": "Shaders, values, keywords and render queues were compared. Instancing and GI flags were not.",
    }))
}
