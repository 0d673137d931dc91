//! The meshes and materials that a scene draws.

use std::collections::BTreeMap;

use scenewright_avatar::{Asset, Mesh};
use scenewright_classes::builtin_asset_name;
use scenewright_files::{AssetPath, main_id};
use scenewright_ops_assets::shader_names;
use scenewright_project::{Link, Project};
use scenewright_skills::{Call, Result};
use scenewright_yaml::Reference;
use serde_json::{Value as Json, json};

use crate::survey::{Node, Part, Survey};

const FIRST_TRANSPARENT_QUEUE: i64 = 2500;
const HIGH_POLY: u64 = 10_000;
const MAX_USERS: usize = 5;
const QUEUES: [(&str, i64); 5] =
    [("background", 1000), ("geometry", 2000), ("alphatest", 2450), ("transparent", 3000), ("overlay", 4000)];

/// Reads each mesh once.
#[derive(Default)]
pub struct Meshes(BTreeMap<Asset, Option<Mesh>>);

impl Meshes {
    /// That of a component's `m_Mesh`. `Some(None)` if it has one that cannot be read.
    pub fn of(&mut self, project: &Project, node: &Node, part: &Part) -> Option<Option<&Mesh>> {
        let asset = Asset::of(project, node.file.path(), node.file.link_at(part.id, "m_Mesh")?).ok()??;
        Some(self.0.entry(asset).or_insert_with_key(|asset| Mesh::read(project, asset).ok()).as_ref())
    }

    fn triangles(&mut self, project: &Project, node: &Node, renderer: &Part) -> Option<u64> {
        let holder = if renderer.is("MeshRenderer") { node.part("MeshFilter") } else { Some(renderer) };
        let mesh = holder.and_then(|holder| self.of(project, node, holder));
        mesh.map_or(Some(0), |mesh| mesh.map(|mesh| mesh.triangles))
    }
}

/// What files cannot tell is `None`.
#[derive(Default)]
struct Material {
    name: Option<String>,
    path: Option<AssetPath>,
    shader: Option<String>,
    queue: Option<i64>,
}

/// The names that the project's shaders declare, by path.
pub fn declared_shaders(call: &Call) -> Result<BTreeMap<String, String>> {
    Ok(shader_names(call.files())?.into_iter().map(|(name, path)| (path.to_string(), name)).collect())
}

fn queue_of_shader(call: &Call, shader: &str) -> Option<i64> {
    match shader {
        "Unlit/Transparent" | "Sprites/Default" | "UI/Default" => return Some(3000),
        "Unlit/Transparent Cutout" => return Some(2450),
        _ if shader.starts_with("Skybox/") => return Some(1000),
        _ if shader.ends_with(".shadergraph") => return None,
        _ if !shader.ends_with(".shader") => return Some(2000),
        _ => {}
    }
    let source = call.files().read_text(&call.files().existing(shader).ok()?).ok()?.to_lowercase();
    let code: String =
        source.lines().filter_map(|line| line.split("//").next()).flat_map(str::split_whitespace).collect();
    let Some((_, rest)) = code.split_once("\"queue\"=\"") else { return Some(2000) };
    let tag = rest.split('"').next()?;
    let (offset, base) = QUEUES.iter().find_map(|(name, base)| Some((tag.strip_prefix(name)?, base)))?;
    Some(base + i64::from(if offset.is_empty() { 0 } else { offset.parse::<i16>().ok()? }))
}

fn material(call: &mut Call, asset: &Asset, shaders: &BTreeMap<String, String>) -> Material {
    match asset {
        Asset::Missing(_) => Material::default(),
        Asset::BuiltIn(guid, id) => {
            let name = builtin_asset_name(Reference::external(*id, *guid, 0));
            let (shader, queue) = match name.unwrap_or_default() {
                "Default-Material" => (Some("Standard"), Some(2000)),
                "Default-Diffuse" => (Some("Legacy Shaders/Diffuse"), Some(2000)),
                "Sprites-Default" => (Some("Sprites/Default"), Some(3000)),
                "Default-Particle" | "Default-ParticleSystem" | "Default-Line" | "Font Material" => (None, Some(3000)),
                _ => (None, None),
            };
            Material { name: name.map(str::to_owned), path: None, shader: shader.map(str::to_owned), queue }
        }
        Asset::File(path, _) if path.extension() == "mat" => {
            let info = call.op("unity_asset", "material_info", json!({"asset": path, "limit": 1})).unwrap_or_default();
            let (shader, own) = (info["shader"].as_str(), info["render_queue"].as_i64().filter(|queue| *queue >= 0));
            Material {
                name: Some(path.stem().to_owned()),
                path: Some(path.clone()),
                shader: shader.map(|shader| shaders.get(shader).map_or(shader, String::as_str).to_owned()),
                queue: own.or_else(|| queue_of_shader(call, shader?)),
            }
        }
        Asset::File(path, id) => {
            let members = call.project().asset_members(path).unwrap_or_default();
            let name = members.into_iter().find(|(reference, ..)| reference.file_id == *id).map(|(.., name)| name);
            Material { name, path: Some(path.clone()), ..Material::default() }
        }
    }
}

/// A renderer's slots, with `None` for one that is empty.
pub fn slots(project: &Project, node: &Node, renderer: &Part) -> Result<Vec<Option<Asset>>> {
    let values = node.values(project, renderer)?;
    let slots = values.iter().filter_map(|values| values.body.get("m_Materials")).flat_map(|list| list.items());
    slots.map(|slot| Asset::of(project, node.file.path(), Link::of(slot).unwrap_or(Link::Null))).collect()
}

/// Each material of the active renderers, with its users.
fn materials<'s>(call: &mut Call, survey: &'s Survey) -> Result<Vec<(Material, Vec<&'s Node>)>> {
    let (shaders, mut users) = (declared_shaders(call)?, BTreeMap::<Asset, Vec<&Node>>::new());
    for (node, renderer) in survey.active_parts("Renderer") {
        for asset in slots(call.project(), node, renderer)?.into_iter().flatten() {
            users.entry(asset).or_default().push(node);
        }
    }
    Ok(users.into_iter().map(|(asset, users)| (material(call, &asset, &shaders), users)).collect())
}

fn saved_properties(call: &Call, path: &AssetPath) -> Option<Vec<Json>> {
    let yaml = call.files().read_yaml(path).ok().filter(|_| path.extension() == "mat")?;
    let (saved, mut found) = (yaml.get(main_id(&yaml)?)?.get("m_SavedProperties")?, Vec::new());
    for (table, ty) in [("m_TexEnvs", "Texture"), ("m_Ints", "Int"), ("m_Floats", "Float"), ("m_Colors", "Color")] {
        for entry in saved.get(table).into_iter().flat_map(|table| table.children()) {
            let name = entry
                .at(&["first", "name"])
                .and_then(|name| name.text())
                .or_else(|| Some(entry.children().next()?.key()));
            found.push(json!({"name": name, "type": ty}));
        }
    }
    Some(found)
}

pub fn overview(call: &mut Call) -> Result<Json> {
    let survey = Survey::loaded(call)?;
    let (all, mut groups) = (materials(call, &survey)?, BTreeMap::<Option<String>, Vec<Json>>::new());
    for (material, users) in &all {
        let path = material.path.as_ref().filter(|_| call.args.flag("includeProperties"));
        groups.entry(material.shader.clone()).or_default().push(json!({
            "name": material.name, "path": material.path, "renderQueue": material.queue, "userCount": users.len(),
            "users": Vec::from_iter(users.iter().take(MAX_USERS).map(|node| &node.name)),
            "properties": path.and_then(|path| saved_properties(call, path)),
        }));
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, own)| std::cmp::Reverse(own.len()));
    let rows: Json = groups
        .iter()
        .map(|(shader, own)| json!({"shader": shader, "materialCount": own.len(), "materials": own}))
        .collect();
    Ok(json!({"success": true, "totalMaterials": all.len(), "totalShaders": groups.len(), "shaders": rows}))
}

pub fn overdraw(call: &mut Call) -> Result<Json> {
    let survey = Survey::loaded(call)?;
    let (all, mut rows) = (materials(call, &survey)?, BTreeMap::new());
    for (material, users) in all.iter().filter(|(it, _)| it.queue.is_some_and(|queue| queue >= FIRST_TRANSPARENT_QUEUE))
    {
        let more = json!({"material": material.name, "renderQueue": material.queue, "shader": material.shader});
        rows.extend(users.iter().map(|node| ((&node.path, node.id), node.row(more.clone()))));
    }
    let rows: Vec<_> = rows.into_values().take(call.args.count("limit")).collect();
    let unknown = all.iter().filter(|(material, _)| material.queue.is_none()).count();
    Ok(json!({"success": true, "transparentObjectCount": rows.len(), "objects": rows, "unknownMaterialCount": unknown}))
}

pub fn load(call: &mut Call) -> Result<Json> {
    let (survey, project, mut meshes) = (Survey::loaded(call)?, call.project(), Meshes::default());
    let (mut issues, mut unread, mut all_triangles, mut all_slots) = (Vec::new(), Vec::new(), 0, 0);
    for (node, renderer) in survey.active_parts("Renderer") {
        let (triangles, count) = (meshes.triangles(project, node, renderer), slots(project, node, renderer)?.len());
        unread.extend(triangles.is_none().then_some(&node.path));
        all_triangles += triangles.unwrap_or_default();
        all_slots += count;
        if triangles.is_some_and(|triangles| triangles > call.args.count("polyThreshold") as u64) {
            issues.push(node.row(json!({"type": "HighPoly", "triangles": triangles})));
        }
        if count > call.args.count("materialThreshold") {
            issues.push(node.row(json!({"type": "ExcessiveMaterials", "materialCount": count})));
        }
    }
    unread.extend(survey.nodes.iter().filter(|node| node.is_unread()).map(|node| &node.path));
    Ok(json!({
        "success": true, "totalRenderers": survey.active_parts("Renderer").count(), "totalTriangles": all_triangles,
        "totalMaterialSlots": all_slots, "issueCount": issues.len(), "issues": issues, "notMeasured": unread,
    }))
}

pub fn hints(call: &mut Call) -> Result<Json> {
    let (survey, project, mut meshes) = (Survey::loaded(call)?, call.project(), Meshes::default());
    let (mut shadows, mut moving, mut dense, mut used) = (0, 0, 0, Vec::new());
    for (node, light) in survey.active_parts("Light") {
        let kind = node.values(project, light)?.and_then(|values| values.at("m_Shadows.m_Type")?.integer());
        shadows += usize::from(kind.is_some_and(|kind| kind != 0));
    }
    for (node, renderer) in survey.active_parts("Renderer") {
        let mut above = std::iter::successors(Some(node), |node| node.parent.map(|at| &survey.nodes[at]));
        let is_dense = meshes.triangles(project, node, renderer).is_some_and(|triangles| triangles > HIGH_POLY);
        dense += usize::from(is_dense && above.all(|node| node.part("LODGroup").is_none()));
        moving += usize::from(node.number(node.id, "m_StaticEditorFlags") == 0);
        used.extend(slots(project, node, renderer)?.into_iter().flatten());
    }
    let repeats = used.len() - crate::survey::tally(&used).len();
    let particles = survey.active_parts("ParticleSystem").count();
    let all = [
        (
            shadows,
            4,
            1,
            "Lighting",
            "lights cast shadows",
            "Bake some, or turn their shadows off.",
            Some("light_set_properties"),
        ),
        (
            moving,
            100,
            2,
            "Batching",
            "renderers are not static",
            "Mark those that never move.",
            Some("optimize_set_static_flags"),
        ),
        (
            dense,
            0,
            2,
            "Geometry",
            "meshes of over 10,000 triangles have no LOD group",
            "Give them one.",
            Some("optimize_set_lod_group"),
        ),
        (
            repeats,
            10,
            3,
            "Materials",
            "slots repeat a material",
            "Batch or instance their renderers.",
            Some("optimize_find_duplicate_materials"),
        ),
        (particles, 20, 3, "Particles", "particle systems are active", "Pool or merge them.", None),
    ];
    let mut hints = Vec::new();
    for (count, _, priority, category, what, suggestion, skill) in
        all.into_iter().filter(|(count, most, ..)| count > most)
    {
        let issue = format!("{count} {what}.");
        hints.push(json!({"priority": priority, "category": category, "issue": issue, "suggestion": suggestion, "fixSkill": skill}));
    }
    if hints.is_empty() {
        let (issue, suggestion) = ("None of these counts is high.", "Profile the running game for more.");
        hints
            .push(json!({"priority": 0, "category": "OK", "issue": issue, "suggestion": suggestion, "fixSkill": null}));
    }
    Ok(json!({"success": true, "hintCount": hints.len(), "hints": hints}))
}
