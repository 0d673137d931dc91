//! The `Shader` skills.

use scenewright_skills::Kind::{Analyze, Create, Delete, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, items, skill, text};
use serde_json::{Value as Json, json};

use crate::{ASSET, asset, search};

pub const MODULE: Module = Module { name: "Shader", skills: SKILLS };

const BUILT_IN: &str = include_str!("shaders/built_in.txt");
const UNIVERSAL: &str = include_str!("shaders/universal.txt");

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("shader_create", Create, "Write a shader file: the source in template, or else a tinted, unlit texture.", "shaderName! savePath! template", create)
        .gives("shaderName path").tags("new hlsl shaderlab").on_assets(),
    skill("shader_create_urp", Create, "Write a shader for the Universal Render Pipeline: Unlit, or Lit by the main light.",
        "shaderName! savePath! type=Unlit", create_universal).gives("shaderName path type").tags("new hlsl").on_assets(),
    skill("shader_read", Query, "Read a shader's source.", "shaderPath!", read).gives("path lines content").tags("code text show"),
    skill("shader_list", Query, "List the project's shaders whose path holds the filter.", "filter limit:int=100", list)
        .gives("count shaders").tags("all search"),
    skill("shader_find", Query, "Find a shader's file by the name that it declares.", "searchName!", find)
        .gives("found name path").tags("locate exists"),
    skill("shader_get_properties", Query, "List a shader's properties and their types.", "shaderNameOrPath!", properties)
        .gives("shaderName propertyCount properties").tags("parameters uniforms inspect"),
    skill("shader_get_keywords", Query, "List the keywords that the pragmas in a shader's own file name.", "shaderNameOrPath!", keywords)
        .gives("shaderName keywordCount keywords").tags("features multi_compile"),
    skill("shader_get_variant_count", Analyze, "Count the subshaders and passes in a shader's file.", "shaderNameOrPath!", passes)
        .gives("shaderName subshaderCount totalPasses").tags("complexity"),
    skill("shader_delete", Delete, "Delete a shader file.", "shaderPath!", delete).gives("deleted").tags("remove").on_assets(),
];

fn write(call: &mut Call, source: impl FnOnce(&str) -> String) -> Result<Json> {
    let (name, path) = (call.args.need("shaderName")?.to_owned(), call.files().writable(call.args.need("savePath")?)?);
    if name.contains(|letter: char| letter.is_control() || ['"', '\\'].contains(&letter)) {
        return Err(Error::invalid("A shader's name has no quotes, backslashes or line breaks.")
            .next_step("Give one such as Custom/Glow."));
    }
    if path.extension() != "shader" {
        return Err(Error::invalid(format!("{path} does not end with .shader.")).next_step("Give the file's path."));
    }
    call.op(ASSET, "write_text", json!({"path": path, "text": source(&name)}))?;
    // A template has a name of its own.
    let declared = call.op(ASSET, "shader_info", json!({"shader": path, "limit": 1})).ok();
    match declared.map_or(name.into(), |mut info| info["name"].take()) {
        Json::Null => Err(Error::invalid("`template` is not a shader's source.")
            .next_step("Give the whole text, from Shader \"Name\" on, or leave it out.")),
        name => Ok(json!({"success": true, "shaderName": name, "path": path})),
    }
}

fn create(call: &mut Call) -> Result<Json> {
    let template = call.args.text("template").map(str::to_owned);
    write(call, |name| template.unwrap_or_else(|| BUILT_IN.replace("$NAME", name)))
}

fn create_universal(call: &mut Call) -> Result<Json> {
    let kind = call.args.need("type")?.to_owned();
    let is_lit = crate::settings::chosen("Unlit=0 Lit=1", "type", &kind)? == 1;
    // The lines that start with a plus are the lit shader's alone.
    let lines =
        UNIVERSAL.lines().filter_map(|line| line.strip_prefix('+').map_or(Some(line), |it| is_lit.then_some(it)));
    let source: String = lines.flat_map(|line| [line, "\n"]).collect();
    let mut result = write(call, |name| source.replace("$NAME", name))?;
    result["type"] = kind.into();
    Ok(result)
}

fn read(call: &mut Call) -> Result<Json> {
    let path = call.files().existing(call.args.need("shaderPath")?)?;
    if !search::is_of_type(&path, "ComputeShader") {
        search::given(call, "shaderPath", "Shader")?;
    }
    let content = call.files().read_text(&path)?;
    Ok(json!({"path": path, "lines": content.split('\n').count(), "content": content}))
}

fn info(call: &mut Call, parameter: &str) -> Result<Json> {
    call.op(ASSET, "shader_info", json!({"shader": call.args.need(parameter)?, "limit": i32::MAX}))
}

fn list(call: &mut Call) -> Result<Json> {
    let (filter, limit) = (call.args.text("filter").unwrap_or_default().to_lowercase(), call.args.count("limit"));
    let found = search::find(call, "t:Shader", None)?;
    let row = |path| {
        let info = call.op(ASSET, "shader_info", json!({"shader": path, "limit": 1})).unwrap_or_default();
        json!({"path": path, "name": info["name"], "propertyCount": info["total"]})
    };
    let rows: Vec<_> =
        found.iter().filter(|it| it.as_str().to_lowercase().contains(&filter)).take(limit).map(row).collect();
    Ok(json!({"count": rows.len(), "shaders": rows}))
}

fn find(call: &mut Call) -> Result<Json> {
    let info = info(call, "searchName")?;
    let package = match text(&info["name"]) {
        name if name.starts_with("HDRP/") => "com.unity.render-pipelines.high-definition",
        _ => "com.unity.render-pipelines.universal",
    };
    let manifest = call.files().existing("Packages/manifest.json").and_then(|path| call.files().read_text(&path));
    let path = match &info["path"] {
        Json::Null if info["built_in"] == true => "(built-in)".into(),
        Json::Null if !manifest.is_ok_and(|manifest| manifest.contains(package)) => {
            return Err(Error::not_found(format!(
                "The shader {} is in {package}, which the project lacks.",
                info["name"]
            ))
            .next_step("`shader_list` gives the project's own."));
        }
        path => path.clone(),
    };
    Ok(json!({"found": true, "name": info["name"], "path": path}))
}

fn only_unity_knows(info: &Json, what: &str) -> Error {
    Error::needs_editor(format!(
        "Only Unity knows the {what} of {}, as they are in no .shader file here.",
        info["name"]
    ))
    .next_step("Select the shader in Unity, or read a material that uses it.")
}

fn properties(call: &mut Call) -> Result<Json> {
    let info = info(call, "shaderNameOrPath")?;
    if info["complete"] == false && info["total"] == 0 {
        return Err(only_unity_knows(&info, "properties"));
    }
    let row = |it: &Json| json!({"name": it["name"], "type": it["type"], "description": it["label"]});
    let rows: Vec<_> = items(&info["properties"]).iter().map(row).collect();
    Ok(
        json!({"shaderName": info["name"], "propertyCount": rows.len(), "properties": rows, "complete": info["complete"]}),
    )
}

fn keywords(call: &mut Call) -> Result<Json> {
    let info = info(call, "shaderNameOrPath")?;
    let all = info.get("keywords").ok_or_else(|| only_unity_knows(&info, "keywords"))?;
    let rows: Vec<_> =
        items(all).iter().map(|it| json!({"name": it["name"], "type": null, "isLocal": it["local"]})).collect();
    Ok(json!({"shaderName": info["name"], "keywordCount": rows.len(), "keywords": rows}))
}

fn passes(call: &mut Call) -> Result<Json> {
    let info = info(call, "shaderNameOrPath")?;
    let subshaders = info.get("subshaders").ok_or_else(|| only_unity_knows(&info, "passes"))?;
    Ok(json!({"shaderName": info["name"], "subshaderCount": subshaders, "totalPasses": info["passes"]}))
}

fn delete(call: &mut Call) -> Result<Json> {
    search::given(call, "shaderPath", "Shader")?;
    asset::delete(call, "shaderPath")
}
