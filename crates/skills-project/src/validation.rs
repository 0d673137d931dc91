//! The `Validation` skills.

use std::collections::{BTreeMap, BTreeSet};

use scenewright_avatar::{Asset, Imported};
use scenewright_files::{AssetPath, EntryKind};
use scenewright_ops_assets::asset_type;
use scenewright_skills::{Call, Kind, Module, Result, Skill, skill};
use serde_json::{Value as Json, json};

use crate::losses::{self, Scriptless};
use crate::rendering::Meshes;
use crate::survey::Survey;
use crate::{assets, health, importers};

pub const MODULE: Module = Module { name: "Validation", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill("validate_scene", Kind::Analyze, "Check the scene for missing scripts, missing prefabs, shared names and empty objects.", "checkMissingScripts:bool=true checkMissingPrefabs:bool=true checkDuplicateNames:bool=true checkEmptyGameObjects:bool=false", scene).gives("scene totalIssues summary issues").tags("problems errors broken lint"),
    skill("validate_find_missing_scripts", Kind::Analyze, "Find the objects, in the scene and in prefabs, that have a component with no script.", "searchInPrefabs:bool=true", find_missing_scripts).gives("totalFound objects").tags("broken lost monobehaviour"),
    skill("validate_fix_missing_scripts", Kind::Delete, "Remove the scene's components whose script is gone for certain. It only lists them unless dryRun is false.", "dryRun:bool=true", fix_missing_scripts).gives("dryRun fixedCount message objects skipped").tags("broken repair clean strip"),
    skill("validate_missing_references", Kind::Analyze, "Find the fields in the scene that refer to an object or asset which is gone.", "limit:int=50", missing_references).gives("count issues").tags("broken null dangling links"),
    skill("validate_cleanup_empty_folders", Kind::Delete, "List the empty folders, and delete them if dryRun is false.", "rootPath=Assets dryRun:bool=true", empty_folders).gives("dryRun emptyFolderCount folders message").tags("directories tidy remove").on_assets(),
    skill("validate_find_unused_assets", Kind::Analyze, "List the assets of a type that nothing uses.", "assetType=Material limit:int=100", assets::unused).gives("assetType potentiallyUnusedCount note assets").tags("unreferenced orphan dead"),
    skill("validate_texture_sizes", Kind::Analyze, "Find the textures that are imported larger than a size.", "maxRecommendedSize:int=2048 limit:int=50", texture_sizes).gives("maxRecommendedSize largeTextureCount textures").tags("oversized big resolution memory images"),
    skill("validate_project_structure", Kind::Query, "Give the folder tree with file counts, and the number of assets of the main types.", "rootPath=Assets maxDepth:int=2", structure).gives("rootPath assetCounts structure").tags("directories layout overview organization"),
    skill("validate_mesh_collider_convex", Kind::Analyze, "Find the mesh colliders that are not convex.", "limit:int=50", concave_colliders).gives("count nonConvexColliders").tags("concave physics performance"),
    skill("batch_validate_scene_objects", Kind::Analyze, "Check the scene for missing scripts and references, shared names and empty objects at once.", "issueLimit:int=100", everything).gives("summary scene missingReferences").tags("problems audit all"),
];

fn report(call: &mut Call, survey: &Survey, switches: [bool; 4]) -> Result<Json> {
    let issues = health::issues(call, survey, switches)?;
    Ok(
        json!({"scene": survey.scene.stem(), "totalIssues": issues.len(), "summary": health::severities(&issues), "issues": issues}),
    )
}

fn scene(call: &mut Call) -> Result<Json> {
    let names = ["checkMissingScripts", "checkMissingPrefabs", "checkDuplicateNames", "checkEmptyGameObjects"];
    let (survey, switches) = (Survey::loaded(call)?, names.map(|name| call.args.flag(name)));
    report(call, &survey, switches)
}

fn everything(call: &mut Call) -> Result<Json> {
    let (survey, limit) = (Survey::loaded(call)?, call.args.count("issueLimit"));
    let scene = report(call, &survey, [true; 4])?;
    let references = call.skill("validate_missing_references", json!({"limit": limit}))?;
    let summary = format!("Issues: {}. Missing references: {}.", scene["totalIssues"], references["count"]);
    Ok(json!({"success": true, "summary": summary, "scene": scene, "missingReferences": references}))
}

fn find_missing_scripts(call: &mut Call) -> Result<Json> {
    let rows = |survey: &Survey, scriptless: &Scriptless, source: &str, prefab: Option<&AssetPath>| {
        let counted = survey.nodes.iter().map(|node| (node, scriptless.on(node).len())).filter(|(_, count)| *count > 0);
        Vec::from_iter(
            counted
                .map(|(node, count)| node.row(json!({"source": source, "prefabPath": prefab, "missingCount": count}))),
        )
    };
    let survey = Survey::loaded(call)?;
    let mut found = rows(&survey, &Scriptless::of(call, &survey)?, "Scene", None);
    if call.args.flag("searchInPrefabs") {
        let prefabs = BTreeSet::from_iter(assets::find(call, json!({"type": "Prefab"}))?);
        let scriptless = Scriptless::in_files(call, &prefabs)?;
        for path in scriptless.files() {
            found.extend(rows(&Survey::file(call, path.clone())?, &scriptless, "Prefab", Some(&path)));
        }
    }
    Ok(json!({"totalFound": found.len(), "objects": found}))
}

fn fix_missing_scripts(call: &mut Call) -> Result<Json> {
    let is_dry_run = call.args.flag("dryRun");
    let removal = losses::remove_scriptless(call, true, is_dry_run)?;
    let verb = if is_dry_run { "that dryRun=false would remove" } else { "removed" };
    Ok(json!({
        "success": true, "dryRun": is_dry_run, "fixedCount": removal.objects.len(),
        "message": format!("Components {verb}: {}.", removal.components), "objects": removal.objects,
        "skipped": removal.skipped,
    }))
}

fn missing_references(call: &mut Call) -> Result<Json> {
    let survey = Survey::loaded(call)?;
    let mut issues = losses::missing_references(call, &survey, true)?;
    issues.truncate(call.args.count("limit"));
    Ok(json!({"success": true, "count": issues.len(), "issues": issues}))
}

fn empty_folders(call: &mut Call) -> Result<Json> {
    let is_dry_run = call.args.flag("dryRun");
    let folders = assets::empty_folders(call, "rootPath", !is_dry_run)?;
    let message = format!(
        "Folders {}: {}.",
        if is_dry_run { "that dryRun=false would delete" } else { "deleted" },
        folders.len()
    );
    Ok(
        json!({"success": true, "dryRun": is_dry_run, "emptyFolderCount": folders.len(), "folders": folders, "message": message}),
    )
}

fn texture_sizes(call: &mut Call) -> Result<Json> {
    let (most, mut large, mut unread) = (call.args.count("maxRecommendedSize"), Vec::new(), Vec::new());
    for path in assets::find(call, json!({"type": "Texture"}))? {
        if large.len() == call.args.count("limit") {
            break;
        }
        let Ok(Imported { pc, .. }) = Imported::read(call.project(), &Asset::File(path.clone(), 0)) else {
            unread.push(path);
            continue;
        };
        if pc.size.iter().any(|side| *side > most as u64) {
            let settings = importers::settings(call, &path, "TextureImporter");
            let own =
                settings.as_ref().map(|all| importers::default_platform(all).map_or(all, |(_, platform)| platform));
            large.push(json!({
                "path": path, "name": path.stem(), "width": pc.size[0], "height": pc.size[1],
                "maxTextureSize": own.and_then(|own| own.get("maxTextureSize")?.integer()), "format": pc.format,
                "recommendation": format!("Set its max size to {most} or less."),
            }));
        }
    }
    Ok(json!({"maxRecommendedSize": most, "largeTextureCount": large.len(), "textures": large, "notMeasured": unread}))
}

/// A folder's subfolders, and how many files lie right in it.
type Folders = BTreeMap<AssetPath, (Vec<AssetPath>, usize)>;

fn subfolders(all: &Folders, folder: &AssetPath, levels: usize) -> Json {
    let Some(below) = levels.checked_sub(1) else { return Json::Null };
    let row = |inner: &AssetPath| json!({"name": inner.name(), "fileCount": all.get(inner).map_or(0, |it| it.1), "children": subfolders(all, inner, below)});
    all.get(folder).into_iter().flat_map(|(inner, _)| inner).map(row).collect()
}

fn structure(call: &mut Call) -> Result<Json> {
    let root = call.files().existing(call.args.need("rootPath")?)?;
    let (files, mut all) = (assets::find(call, json!({"folder": root}))?, Folders::new());
    for folder in call.files().folders()? {
        folder.parent().into_iter().for_each(|parent| all.entry(parent).or_default().0.push(folder.clone()));
    }
    files.iter().filter_map(AssetPath::parent).for_each(|parent| all.entry(parent).or_default().1 += 1);
    let count = |kind| {
        files.iter().filter(|path| Some(asset_type::of(path, EntryKind::File)) == asset_type::named(kind)).count()
    };
    let counts =
        ["Material", "Prefab", "Script", "Texture2D", "AudioClip", "Scene", "Shader"].map(|kind| (kind, count(kind)));
    Ok(
        json!({"rootPath": root, "assetCounts": Json::from_iter(counts), "structure": subfolders(&all, &root, call.args.count("maxDepth"))}),
    )
}

fn concave_colliders(call: &mut Call) -> Result<Json> {
    let (survey, mut meshes) = (Survey::loaded(call)?, Meshes::default());
    let concave = survey.parts("MeshCollider").filter(|(node, part)| node.number(part.id, "m_Convex") == 0);
    let rows = concave.take(call.args.count("limit")).map(|(node, part)| {
        let vertices = meshes.of(call.project(), node, part).map_or(Some(0), |mesh| mesh.map(|mesh| mesh.vertices));
        node.row(json!({"vertexCount": vertices}))
    });
    let rows: Vec<_> = rows.collect();
    Ok(json!({"success": true, "count": rows.len(), "nonConvexColliders": rows}))
}
