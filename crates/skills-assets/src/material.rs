//! The `Material` skills, and those of them that make and assign materials.

use scenewright_classes::Pipeline;
use scenewright_files::{AssetPath, EntryKind};
use scenewright_project::pipeline;
use scenewright_skills::Kind::{Create, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, Target, skill};
use serde_json::{Value as Json, json};

use crate::material_values as values;
use crate::{ASSET, BATCH, search};

pub const MODULE: Module = Module { name: "Material", skills: SKILLS };

const ONE: &str = "name instanceId:int=0 path";
const CREATED: &str = "name! shaderName savePath";
const ASSIGNED: &str = "name instanceId:int=0 path materialPath!";
const EMISSION: &str =
    "name instanceId:int=0 path r:float=1 g:float=1 b:float=1 intensity:float=1.0 enableEmission:bool=true";
const EMISSION_ITEM: &str =
    "name instanceId:int=0 path r:float=0 g:float=0 b:float=0 intensity:float=1.0 enableEmission:bool=true";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("material_create", Create, "Make a material, by default with the render pipeline's lit shader. savePath is a file or a folder.", CREATED, create)
        .gives("name shader path renderPipeline colorProperty textureProperty").tags("new mat").on_assets(),
    skill("material_create_batch", Create, "Make several materials. items: [{name, shaderName, savePath}].", "items!",
        |call| call.each(CREATED, create)).gives(BATCH).tags("new many").on_assets(),
    skill("material_assign", Modify, "Put a material in the first slot of an object's renderer.", ASSIGNED, assign)
        .gives("gameObject material").tags("apply use mesh"),
    skill("material_assign_batch", Modify, "Give several objects a material. items: [{name, materialPath}].", "items!",
        |call| call.each(ASSIGNED, assign)).gives(BATCH).tags("apply many"),
    skill("material_duplicate", Create, "Copy a material under a new name.", "sourcePath! newName! savePath", duplicate)
        .gives("name path sourcePath shader").tags("clone").on_assets(),
    skill("material_set_color", Modify, "Set a colour of a material, given by its path or by an object that uses it. Channels run from 0 to 1.",
        "name instanceId:int=0 path r:float=1 g:float=1 b:float=1 a:float=1 propertyName intensity:float=1.0", values::set_color)
        .gives("target color intensity propertyUsed hdrEnabled").tags("tint paint red green blue albedo").on_assets(),
    skill("material_set_colors_batch", Modify, "Set the colour of several materials. items: [{name or path, r, g, b, a}].", "items! propertyName",
        values::set_colors).gives(BATCH).tags("tint paint many").on_assets(),
    skill("material_set_emission", Modify, "Set a material's emission colour and intensity, and switch it on or off.", EMISSION, values::set_emission)
        .gives("target emissionColor intensity hdrColor emissionEnabled").tags("glow emissive neon hdr").on_assets(),
    skill("material_set_emission_batch", Modify, "Set the emission of several materials. items: [{name or path, r, g, b, intensity}].", "items!",
        |call| call.each(EMISSION_ITEM, values::set_emission)).gives(BATCH).tags("glow many").on_assets(),
    skill("material_set_texture", Modify, "Give a material a texture, by default as its main one.", "name instanceId:int=0 path texturePath! propertyName",
        values::set_texture).gives("target texture propertyUsed").tags("assign image albedo normal map").on_assets(),
    skill("material_set_float", Modify, "Set a number of a material, such as _Metallic or _Smoothness.", "name instanceId:int=0 path propertyName! value:float=0",
        values::set_number).gives("target property value").tags("shiny rough slider").on_assets(),
    skill("material_set_int", Modify, "Set a whole number of a material.", "name instanceId:int=0 path propertyName! value:int=0",
        values::set_number).gives("target property value").tags("integer mode").on_assets(),
    skill("material_set_vector", Modify, "Set a vector of a material.", "name instanceId:int=0 path propertyName! x:float=0 y:float=0 z:float=0 w:float=0",
        values::set_vector).gives("target property value").tags("vector4").on_assets(),
    skill("material_set_texture_offset", Modify, "Shift a texture of a material.", "name instanceId:int=0 path propertyName x:float=0 y:float=0",
        |call| values::place_texture(call, "offset")).gives("target property offset").tags("uv scroll").on_assets(),
    skill("material_set_texture_scale", Modify, "Set the tiling of a texture of a material.", "name instanceId:int=0 path propertyName x:float=1 y:float=1",
        |call| values::place_texture(call, "scale")).gives("target property scale").tags("uv repeat tile").on_assets(),
    skill("material_set_keyword", Modify, "Switch a shader keyword of a material on or off.", "name instanceId:int=0 path keyword! enable:bool=true",
        values::set_keyword).gives("target keyword enabled allKeywords").tags("feature toggle disable").on_assets(),
    skill("material_set_render_queue", Modify, "Set a material's render queue, or -1 for its shader's.", "name instanceId:int=0 path renderQueue:int=-1",
        values::set_queue).gives("target renderQueue queueCategory").tags("draw order sorting transparent").on_assets(),
    skill("material_set_shader", Modify, "Give a material another shader.", "name instanceId:int=0 path shaderName!", values::set_shader)
        .gives("target shader").tags("change switch pink").on_assets(),
    skill("material_set_gi_flags", Modify, "Set how a material's emission lights the scene: None, RealtimeEmissive, BakedEmissive or EmissiveIsBlack.",
        "name instanceId:int=0 path flags=RealtimeEmissive", values::set_gi_flags).gives("target giFlags").tags("global illumination lightmap").on_assets(),
    skill("material_get_properties", Query, "Read a material's shader, colours, numbers, vectors and textures.", ONE, values::properties)
        .gives("target shader renderQueue keywords giFlags properties").tags("inspect values"),
    skill("material_get_keywords", Query, "List the shader keywords that a material has on.", ONE, values::keywords)
        .gives("target shader enabledKeywords commonKeywordStatus").tags("features"),
];

/// A name that would lead to another folder is refused.
pub fn file_in(call: &Call, folder: &str, name: &str, extension: &str) -> Result<AssetPath> {
    if name.contains(['/', '\\']) {
        return Err(Error::invalid(format!("The name {name:.80} has a slash.")).next_step("Give the folder by itself."));
    }
    call.files().writable(&format!("{}/{name}.{extension}", folder.trim_end_matches(['/', '\\'])))
}

/// `savePath` is a folder unless it has an extension, and lies below Assets unless it says otherwise.
fn save_path(call: &Call, name: &str, otherwise: &str) -> Result<AssetPath> {
    let typed = call.args.text("savePath").unwrap_or(otherwise).replace('\\', "/");
    let root = typed.split('/').next().unwrap_or_default().to_lowercase();
    let is_whole = ["assets", "packages", ""].contains(&&*root) || root.ends_with(':');
    let path = call.files().path(&if is_whole { typed } else { format!("Assets/{typed}") })?;
    match &*path.extension() {
        _ if call.files().kind(&path)? == Some(EntryKind::Folder) => file_in(call, path.as_str(), name, "mat"),
        "" => file_in(call, path.as_str(), name, "mat"),
        "mat" => Ok(path),
        _ => call.files().writable(&format!("{path}.mat")),
    }
}

pub fn shader_name(call: &mut Call, material: &AssetPath) -> Result<Json> {
    let shader = call.op(ASSET, "material_info", json!({"asset": material, "limit": 1}))?["shader"].take();
    let declared = call.op(ASSET, "shader_info", json!({"shader": shader, "limit": 1}));
    Ok(declared.map_or(shader, |mut info| info["name"].take()))
}

fn create(call: &mut Call) -> Result<Json> {
    let path = save_path(call, call.args.need("name")?, "Assets")?;
    call.op(ASSET, "create_material", json!({"path": path, "shader": call.args.get("shaderName")}))?;
    let (pipeline, color, texture) = match pipeline(call.files())? {
        Pipeline::BuiltIn => ("BuiltIn", "_Color", "_MainTex"),
        Pipeline::Universal => ("URP", "_BaseColor", "_BaseMap"),
        Pipeline::HighDefinition => ("HDRP", "_BaseColor", "_BaseColorMap"),
        Pipeline::Custom => ("Custom", "_Color", "_MainTex"),
    };
    let mut result = json!({
        "success": true, "name": path.stem(), "shader": shader_name(call, &path)?, "path": path, "entityId": null,
        "renderPipeline": pipeline, "colorProperty": color, "textureProperty": texture,
    });
    if !call.args.has("savePath") {
        result["warning"] = format!("No savePath was given, so it was saved as {path}.").into();
    }
    Ok(result)
}

fn duplicate(call: &mut Call) -> Result<Json> {
    let source = search::given(call, "sourcePath", "Material")?;
    let folder = source.parent().map(|folder| folder.to_string()).unwrap_or_default();
    let (path, shader) = (save_path(call, call.args.need("newName")?, &folder)?, shader_name(call, &source)?);
    call.op(ASSET, "copy", json!({"asset": source, "to": path}))?;
    Ok(json!({"success": true, "name": path.stem(), "path": path, "sourcePath": source, "shader": shader}))
}

/// The id of its first renderer of any class.
pub fn renderer(call: &Call, target: &Target) -> Result<String> {
    let (project, file) = (call.project(), call.file_of(target)?);
    let is_renderer =
        |id: &_| project.class_of(&file, *id).ok().flatten().is_some_and(|it| it.is_a("UnityEngine.Renderer"));
    file.components(target.id).into_iter().find(is_renderer).map(|id| id.to_string()).ok_or_else(|| {
        Error::not_found(format!("{} has no Renderer.", file.name(target.id)))
            .next_step("Name an object that is drawn.")
    })
}

fn assign(call: &mut Call) -> Result<Json> {
    let (target, material) = (call.target()?, search::given(call, "materialPath", "Material")?);
    let renderer = renderer(call, &target)?;
    call.set(&target, &renderer, json!({"m_Materials[0]": {"asset": material}}))?;
    Ok(json!({"success": true, "gameObject": call.name_of(&target)?, "material": material}))
}
