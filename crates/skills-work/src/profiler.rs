//! The `Profiler` skills. The editor measures one asset at a time, so the lists are of what the loaded scenes use.

use std::collections::{BTreeMap, BTreeSet};

use scenewright_skills::Kind::Query;
use scenewright_skills::{Call, Code, Error, Module, Result, Skill, extended, skill, text};
use serde_json::{Value as Json, json};

use crate::batch::query::component_names;

pub const MODULE: Module = Module { name: "Profiler", skills: SKILLS };

const MAX_MEASURED: usize = 2_000;
const BUNDLES: &str = "return UnityEngine.AssetBundle.GetAllLoadedAssetBundles().Select(bundle => \
    new { name = bundle.name, isStreamedSceneAssetBundle = bundle.isStreamedSceneAssetBundle }).ToArray();";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("profiler_get_stats", Query, "Read the editor's frame rate, draw counts and memory. Times need Frame Timing Stats in the Player settings.", "", stats)
        .gives("fps frameTime triangles batches drawCalls memory").tags("performance speed slow").in_editor(),
    skill("profiler_get_rendering_stats", Query, "Read the last frame's draw calls, batches, triangles and shadow casters.", "", rendering)
        .gives("frameTime triangles vertices batches setPassCalls drawCalls shadowCasters").tags("performance gpu").in_editor(),
    skill("profiler_get_memory", Query, "Read the editor's allocated, reserved and managed memory.", "",
        |call| Ok(extended(json!({"success": true}), memory(call)?)))
        .gives("totalAllocatedMB totalReservedMB unusedReservedMB monoHeapMB monoUsedMB").tags("ram heap usage").in_editor(),
    skill("profiler_get_runtime_memory", Query, "Measure the textures, meshes, materials and clips that the loaded scenes use, largest first.", "limit:int=20",
        |call| measure(call, &["Texture", "RenderTexture", "Mesh", "Material", "AudioClip", "AnimationClip"], "objects"))
        .gives("totalTrackedMB showing objects").tags("biggest ram usage").in_editor(),
    skill("profiler_get_texture_memory", Query, "Measure the textures that the loaded scenes use, largest first.", "limit:int=50",
        |call| measure(call, &["Texture", "RenderTexture"], "topTextures")).gives("totalCount totalMB topTextures").tags("vram images biggest").in_editor(),
    skill("profiler_get_mesh_memory", Query, "Measure the mesh assets that the loaded scenes use. Meshes inside models are counted from the file, with no size.",
        "limit:int=50", |call| measure(call, &["Mesh"], "topMeshes")).gives("totalCount totalMB topMeshes").tags("geometry vertices biggest").in_editor(),
    skill("profiler_get_material_memory", Query, "Measure the materials that the loaded scenes use, largest first.", "limit:int=50",
        |call| measure(call, &["Material"], "topMaterials")).gives("totalCount totalMB topMaterials").tags("ram usage").in_editor(),
    skill("profiler_get_audio_memory", Query, "Measure the audio clips that the loaded scenes use, largest first.", "limit:int=50",
        |call| measure(call, &["AudioClip"], "topClips")).gives("totalCount totalMB topClips").tags("sound music ram").in_editor(),
    skill("profiler_get_object_count", Query, "Count by type the objects and components that the loaded scenes' files hold.", "topN:int=20", count)
        .gives("totalObjects topTypes").tags("how many census"),
    skill("profiler_get_asset_bundle_stats", Query, "List the AssetBundles that are loaded. That runs one line of C#, so it needs a yes.", "", bundles)
        .gives("count bundles").tags("addressables memory").in_editor().risky(),
];

fn memory(call: &mut Call) -> Result<Json> {
    let said = call.op("unity_graphics", "stats_get_memory", json!({}))?;
    Ok(json!({
        "totalAllocatedMB": said["totalAllocatedMB"], "totalReservedMB": said["totalReservedMB"],
        "unusedReservedMB": said["totalUnusedReservedMB"], "monoHeapMB": said["monoHeapMB"], "monoUsedMB": said["monoUsedMB"],
    }))
}

fn rendering(call: &mut Call) -> Result<Json> {
    let said = call.op("unity_graphics", "stats_get", json!({}))?;
    // The editor refuses this unless Frame Timing Stats is on.
    let timing = call.op("unity_profiler", "get_frame_timing", json!({})).unwrap_or_default();
    Ok(json!({
        "success": true, "frameTime": timing["cpu_frame_time_ms"], "renderTime": timing["cpu_render_thread_frame_time_ms"],
        "triangles": said["triangles"], "vertices": said["vertices"], "batches": said["batches"],
        "setPassCalls": said["set_pass_calls"], "drawCalls": said["draw_calls"],
        "dynamicBatchedDrawCalls": said["dynamic_batched_draw_calls"], "staticBatchedDrawCalls": said["static_batched_draw_calls"],
        "instancedBatchedDrawCalls": said["instanced_batched_draw_calls"], "shadowCasters": said["shadow_casters"],
        "visibleSkinnedMeshes": said["visible_skinned_meshes"],
    }))
}

fn stats(call: &mut Call) -> Result<Json> {
    let drawn = rendering(call)?;
    let fps = drawn["frameTime"].as_f64().filter(|time| *time > 0.0).map(|time| 1000.0 / time);
    Ok(extended(drawn, json!({"fps": fps, "visibleAnimators": null, "memory": memory(call)?})))
}

/// Each with its type.
fn used_assets(call: &mut Call) -> Result<BTreeSet<(String, String)>> {
    let mut used = BTreeSet::new();
    for scene in call.scenes()? {
        let all =
            call.all("unity_asset", "dependencies", json!({"asset": scene, "recursive": true}), "dependencies")?;
        for asset in all.iter().filter(|asset| asset["missing"] != true) {
            let (path, kind) = (text(&asset["path"]), text(&asset["type"]));
            let is_mesh = || {
                let file = call.files().existing(path).and_then(|path| call.files().read_yaml_once(&path));
                file.is_ok_and(|file| file.documents().next().is_some_and(|first| first.class_name() == "Mesh"))
            };
            let is_mesh = path.ends_with(".mesh") || path.ends_with(".asset") && is_mesh();
            used.insert((path.to_owned(), if is_mesh { "Mesh" } else { kind }.to_owned()));
        }
    }
    Ok(used)
}

fn measure(call: &mut Call, kinds: &[&str], key: &'static str) -> Result<Json> {
    let (used, limit) = (used_assets(call)?, call.args.count("limit"));
    let paths: Vec<_> =
        used.iter().filter(|(_, kind)| kinds.contains(&kind.as_str())).map(|(path, _)| path.clone()).collect();
    if paths.len() > MAX_MEASURED {
        return Err(Error::new(Code::Limit, format!("The scenes use over {MAX_MEASURED} such assets."))
            .next_step("Take a snapshot with `unity_profiler memory_take_snapshot`."));
    }
    // The editor would measure a model's root object, and not its meshes.
    let mut in_models = Vec::new();
    for (path, _) in used.iter().filter(|(_, kind)| kind == "Model" && kinds.contains(&"Mesh")) {
        let meshes = call.all("unity_asset", "model_info", json!({"asset": path}), "meshes").unwrap_or_default();
        in_models.extend(meshes.iter().map(|mesh| {
            json!({"name": mesh["name"], "path": path, "type": "Mesh", "sizeKB": null, "vertices": mesh["vertices"], "triangles": mesh["triangles"]})
        }));
    }
    for path in &paths {
        call.op("unity_profiler", "get_object_memory", json!({"asset": path}))?;
    }
    call.afterwards(move |after, result| {
        let sizes: Vec<_> = after.results.iter().filter(|step| step.get("size_bytes").is_some()).collect();
        if sizes.len() != paths.len() {
            return Err(Error::new(Code::NotDone, format!("Only {} of {} sizes came back.", sizes.len(), paths.len())));
        }
        let kilobytes = |step: &Json| step["size_bytes"].as_f64().unwrap_or_default() / 1024.0;
        let mut measured: Vec<_> = sizes.into_iter().zip(&paths).collect();
        measured.sort_by(|one, other| kilobytes(other.0).total_cmp(&kilobytes(one.0)));
        let total = measured.iter().fold(0.0, |sum, (step, _)| sum + kilobytes(step)) / 1024.0;
        let (count, unmeasured) = (measured.len() + in_models.len(), in_models.len());
        let rows = measured.into_iter().map(|(step, path)| {
            json!({"name": step["object_name"], "path": path, "type": step["object_type"], "sizeKB": kilobytes(step)})
        });
        let rows: Vec<_> = rows.chain(in_models).take(limit).collect();
        let total_key = if key == "objects" { "totalTrackedMB" } else { "totalMB" };
        Ok(extended(
            result,
            json!({"totalCount": count, total_key: total, "unmeasured": unmeasured, "showing": rows.len(), key: rows}),
        ))
    });
    Ok(json!({"success": true, "scope": "assets of the loaded scenes"}))
}

fn count(call: &mut Call) -> Result<Json> {
    let mut counts = BTreeMap::<String, usize>::new();
    for target in call.objects()? {
        let names = component_names(call, &target)?.into_iter().chain(["GameObject".to_owned()]);
        names.for_each(|name| *counts.entry(name).or_default() += 1);
    }
    let (total, mut counts) = (counts.values().sum::<usize>(), Vec::from_iter(counts));
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let top = counts.iter().take(call.args.count("topN")).map(|(name, count)| json!({"type": name, "count": count}));
    Ok(
        json!({"success": true, "scope": "files of the loaded scenes", "totalObjects": total, "topTypes": Json::from_iter(top)}),
    )
}

fn bundles(call: &mut Call) -> Result<Json> {
    call.op("unity_code", "execute", json!({"code": BUNDLES}))?;
    call.afterwards(|after, result| {
        let bundles = after.results.last().and_then(|step| step["result"].as_array());
        let bundles = bundles.ok_or_else(|| Error::new(Code::NotDone, "The editor gave no list of bundles."))?;
        Ok(extended(result, json!({"count": bundles.len(), "bundles": bundles})))
    });
    Ok(json!({"success": true}))
}
