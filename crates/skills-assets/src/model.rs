//! The `Model` skills.

use scenewright_avatar::{Asset, Fields, Mesh};
use scenewright_classes::builtin_asset_name;
use scenewright_files::AssetPath;
use scenewright_ops_imports::Importer;
use scenewright_project::{ObjectFile, ObjectId, is_model};
use scenewright_skills::Kind::{Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, extended, items, skill};
use scenewright_yaml::{Reference, Value};
use serde_json::{Value as Json, json};

use crate::settings::MODEL;
use crate::{ASSET, BATCH, search};

pub const MODULE: Module = Module { name: "Model", skills: SKILLS };

const SHOWN: &str = "globalScale useFileScale importBlendShapes importVisibility importCameras importLights \
    meshCompression isReadable optimizeMeshPolygons optimizeMeshVertices generateSecondaryUV keepQuads weldVertices \
    importNormals importTangents animationType importAnimation materialImportMode";
const SETTINGS: &str = "assetPath! globalScale:float useFileScale:bool importBlendShapes:bool importVisibility:bool \
    importCameras:bool importLights:bool meshCompression isReadable:bool optimizeMeshPolygons:bool \
    optimizeMeshVertices:bool generateSecondaryUV:bool keepQuads:bool weldVertices:bool importNormals importTangents \
    animationType importAnimation:bool materialImportMode";
/// The class ids of MeshFilter and SkinnedMeshRenderer.
const MESH_HOLDERS: [u32; 2] = [33, 137];
/// Where each is among the channels of a mesh asset since Unity 2018.
const CHANNELS: [(&str, usize); 5] =
    [("hasNormals", 1), ("hasTangents", 2), ("hasColors", 3), ("hasUV", 4), ("hasUV2", 5)];
const CHANNEL_COUNT: usize = 14;

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("model_get_settings", Query, "Read all of a model's import settings.", "assetPath!", |call| MODEL.get(call, SHOWN))
        .gives(SHOWN).tags("importer fbx inspect"),
    skill("model_set_settings", Modify, "Set how a model's meshes, normals, rig and materials are imported.", SETTINGS, |call| MODEL.set(call, ""))
        .gives("path changesApplied changes").tags("importer fbx scale readable lightmap uv").on_assets(),
    skill("model_set_settings_batch", Modify, "Set the import settings of several models. items: the parameters of model_set_settings.", "items!",
        |call| call.each(SETTINGS, |call| MODEL.set(call, ""))).gives(BATCH).tags("importer fbx many").on_assets(),
    skill("model_find_assets", Query, "Search for model files.", "filter= limit:int=50",
        |call| search::listed(call, "Model", "models", |_, path| json!({"path": path, "name": path.stem()})))
        .gives("totalFound showing models").tags("list fbx obj 3d"),
    skill("model_get_mesh_info", Query, "Read the triangles, submeshes and bounds of an object's or an asset's mesh.",
        "name instanceId:int=0 path assetPath", mesh_info)
        .gives("name vertexCount triangles subMeshCount bounds hasNormals hasTangents hasUV hasUV2 hasColors blendShapeCount isReadable")
        .tags("polygon count vertices geometry"),
    skill("model_get_materials_info", Query, "List the materials and meshes inside a model.", "assetPath!", materials)
        .gives("path materialCount materials meshCount meshes").tags("embedded fbx"),
    skill("model_get_animations_info", Query, "List a model's animation clips.", "assetPath!", animations)
        .gives("path importAnimation clipCount clips clipDefinitions").tags("takes fbx frames"),
    skill("model_set_animation_clips", Modify, "Cut a model's animation into clips. clips: [{name, firstFrame, lastFrame, loop, takeName}].",
        "assetPath! clips!", set_clips).gives("path clipCount").tags("split fbx frames range").on_assets(),
    skill("model_get_rig_info", Query, "Read a model's rig type and where its avatar comes from.", "assetPath!", rig)
        .gives("path animationType avatarSetup sourceAvatar optimizeGameObjects isHuman").tags("skeleton humanoid"),
    skill("model_set_rig", Modify, "Set a model's rig: None, Legacy, Generic or Humanoid.", "assetPath! animationType! avatarSetup",
        |call| MODEL.set(call, "animationType")).gives("path animationType").tags("skeleton avatar character").on_assets(),
];

fn first_mesh(call: &Call, file: &ObjectFile, objects: &[ObjectId]) -> Result<Option<Asset>> {
    let components = objects.iter().flat_map(|object| file.components(*object));
    let mut holders = components.filter(|id| file.class_id(*id).is_some_and(|class| MESH_HOLDERS.contains(&class)));
    let link = holders.find_map(|holder| file.link_at(holder, "m_Mesh"));
    Ok(link.map(|link| Asset::of(call.project(), file.path(), link)).transpose()?.flatten())
}

fn given_mesh(call: &Call) -> Result<Option<Asset>> {
    let Some(typed) = call.args.text("assetPath") else {
        let target = call.target()?;
        return first_mesh(call, &*call.file_of(&target)?, &[target.id]);
    };
    let (project, path) = (call.project(), call.files().existing(typed)?);
    if is_model(&path) {
        return Ok(project.model(&path)?.model.meshes.first().map(|mesh| Asset::File(path.clone(), mesh.id.file_id)));
    }
    if path.extension() != "prefab" {
        return Asset::main(project, &path).map(Some);
    }
    let file = project.objects(&path)?;
    let objects: Vec<_> = file.walk(file.children(None), usize::MAX).into_iter().map(|visit| visit.object).collect();
    first_mesh(call, &file, &objects)
}

fn mesh_info(call: &mut Call) -> Result<Json> {
    let absent =
        || Error::not_found("No mesh was found there.").next_step("Name a model, or an object that shows a mesh.");
    let (project, asset) = (call.project(), given_mesh(call)?.ok_or_else(absent)?);
    let mesh = Mesh::read(project, &asset)?;
    let shown = |[x, y, z]: [f32; 3]| format!("({x:.2}, {y:.2}, {z:.2})");
    let mut info = json!({
        "success": true, "name": null, "vertexCount": mesh.vertices, "triangles": mesh.triangles,
        "subMeshCount": mesh.submeshes, "blendShapeCount": mesh.blend_shapes.len(), "isReadable": mesh.is_readable,
        "bounds": {"center": shown(mesh.bounds.center().to_array()), "size": shown(mesh.bounds.size().to_array())},
    });
    CHANNELS.iter().for_each(|(key, _)| info[key] = Json::Null);
    match &asset {
        Asset::File(path, id) if is_model(path) => {
            let model = project.model(path)?;
            info["name"] = model.model.meshes.iter().find(|it| it.id.file_id == *id).map(|it| it.name.clone()).into();
            // Unity splits the file's points wherever normals or UVs differ.
            info["pointCount"] = info["vertexCount"].take();
            let importer = Importer::read(call.files(), path.as_str(), "ModelImporter").ok();
            info["hasNormals"] = importer.map(|importer| MODEL.value(&importer, "importNormals") != "None").into();
        }
        Asset::BuiltIn(guid, id) => {
            info["name"] = builtin_asset_name(Reference::external(*id, *guid, 0)).into();
            ["hasNormals", "hasTangents", "hasUV"].iter().for_each(|key| info[key] = true.into());
        }
        _ => {
            let values = asset.read(project)?.1;
            info["name"] = values.string("m_Name").into();
            let channels = values.field("m_VertexData").list("m_Channels");
            if channels.len() == CHANNEL_COUNT {
                CHANNELS.iter().for_each(|(key, at)| info[key] = channels[*at].flag("dimension").into());
            }
        }
    }
    Ok(info)
}

fn materials(call: &mut Call) -> Result<Json> {
    let path = search::given(call, "assetPath", "Model")?;
    let mut materials = call.all(ASSET, "model_info", json!({"asset": path, "list": "materials"}), "materials")?;
    materials.retain(|material| material.get("uses").is_none());
    let materials: Vec<_> = materials.iter().map(|it| json!({"name": it["name"], "shader": null})).collect();
    let meshes = call.all(ASSET, "model_info", json!({"asset": path}), "meshes")?;
    let meshes: Vec<_> =
        meshes.iter().map(|it| json!({"name": it["name"], "vertices": null, "triangles": it["triangles"]})).collect();
    Ok(json!({
        "success": true, "path": path, "materialCount": materials.len(), "materials": materials,
        "meshCount": meshes.len(), "meshes": meshes,
    }))
}

fn animations(call: &mut Call) -> Result<Json> {
    let result = MODEL.get(call, "importAnimation")?;
    let info = call.op(ASSET, "media_info", json!({"asset": result["path"]}))?;
    let clips_if = |key: &str| if info[key] == true { items(&info["clips"]) } else { &[] };
    let clip = |it: &Json| {
        json!({
            "name": it["name"], "length": it["seconds"], "frameRate": info["frame_rate"], "wrapMode": it["wrap_mode"],
            "isLooping": it["loop"],
        })
    };
    let definition = |it: &Json| json!({"name": it["name"], "firstFrame": it["first_frame"], "lastFrame": it["last_frame"], "loop": it["loop"]});
    let clips: Vec<_> = clips_if("imported").iter().map(clip).collect();
    let definitions: Vec<_> = clips_if("defined").iter().map(definition).collect();
    Ok(extended(result, json!({"clipCount": clips.len(), "clips": clips, "clipDefinitions": definitions})))
}

fn set_clips(call: &mut Call) -> Result<Json> {
    let renamed = |(key, value): (&String, &Json)| {
        let key = match &*key.to_lowercase() {
            "firstframe" => "first_frame".to_owned(),
            "lastframe" => "last_frame".to_owned(),
            "takename" => "take".to_owned(),
            other => other.to_owned(),
        };
        (key, value.clone())
    };
    let clip =
        |it: &Json| extended(json!({"first_frame": 0}), it.as_object().into_iter().flatten().map(renamed).collect());
    let (path, clips) = (MODEL.importer(call)?.asset, call.args.list("clips")?.iter().map(clip).collect::<Vec<_>>());
    call.op(ASSET, "set_model_clips", json!({"asset": path, "clips": clips}))?;
    Ok(json!({"success": true, "path": path, "clipCount": clips.len()}))
}

fn rig(call: &mut Call) -> Result<Json> {
    let result = MODEL.get(call, "animationType avatarSetup optimizeGameObjects")?;
    let source = MODEL.importer(call)?.at("lastHumanDescriptionAvatarSource").and_then(Value::reference);
    let named =
        |path: AssetPath| if is_model(&path) { format!("{}Avatar", path.stem()) } else { path.stem().to_owned() };
    let avatar = match source.and_then(|source| source.guid) {
        Some(guid) => call.files().path_of(guid)?.map(named),
        None => Some("null".to_owned()),
    };
    let is_human = result["animationType"] == "Human";
    Ok(extended(result, json!({"sourceAvatar": avatar, "isHuman": is_human})))
}
