//! `unity_asset shader_info`

use std::collections::BTreeSet;

use scenewright_files::{EntryKind, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step, page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::property::{Kind, Property};
use super::shader::Shader;
use super::shaderlab::{self, Tokens};

/// Gives a shader's `name`, its `path` and its `properties`; `complete` says whether those are all that it has. From a
/// `.shader` file it also counts `subshaders` and `passes`, and lists the `keywords` that its own pragmas name. Unity
/// adds more for includes and for shortcuts such as `multi_compile_fog`. `passes` is null where Unity makes them, as for
/// a surface shader. Nothing is compiled. Unity's own shaders have no labels or ranges here.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShaderInfo {
    /// A shader's name or path.
    shader: String,
    /// The most properties to give.
    limit: Option<usize>,
    /// `next_cursor` of the reply before.
    cursor: Option<String>,
}

impl Operation for ShaderInfo {
    const INFO: Info = Info {
        tool: "unity_asset",
        op: "shader_info",
        summary: "A shader's properties, keywords and passes",
        example: r#"{"shader": "Standard"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let files = step.project.files();
        let shader = Shader::find(files, &self.shader)?;
        let guid = shader.reference.guid.filter(|guid| !guid.is_builtin());
        let path = guid.map(|guid| files.path_of(guid)).transpose()?.flatten();
        let rows = page(&shader.properties, self.limit, self.cursor.as_deref(), |property| Ok(row(property)))?;
        let mut info = rows.into_json("properties");
        (info["name"], info["path"], info["complete"]) = (json!(shader.name), json!(path), shader.is_complete.into());
        info["built_in"] = guid.is_none().into();
        match path {
            Some(path) if path.extension() == "shadergraph" => {
                info["name"] = format!("Shader Graphs/{}", path.stem()).into();
            }
            Some(path) if path.extension() == "shader" && files.kind(&path)? == Some(EntryKind::File) => {
                let text = files.read_text(&path)?;
                info["name"] = shaderlab::parse(&text).map(|source| source.name).into();
                outline(&text, &mut info);
            }
            _ => {}
        }
        Ok(info)
    }
}

fn row(property: &Property) -> Json {
    let kind = match property.kind {
        Kind::Texture(_) => "Texture",
        Kind::Integer => "Int",
        Kind::Float if property.range.is_some() => "Range",
        Kind::Float => "Float",
        Kind::Color => "Color",
        Kind::Vector => "Vector",
    };
    let mut row = json!({"name": property.name, "type": kind, "label": property.label});
    if let Some(range) = property.range {
        row["range"] = json!(range.map(|end| end.to_string().parse::<f64>().ok()));
    }
    let choices = property.choices();
    if !choices.is_empty() {
        row["choices"] = choices.into_iter().collect();
    }
    row
}

fn outline(text: &str, info: &mut Json) {
    let (mut subshaders, mut passes, mut has_made_passes, mut in_program) = (0, 0, false, false);
    let (mut tokens, mut keywords, mut seen) = (Tokens(text), Vec::new(), BTreeSet::new());
    while let Some(token) = tokens.next() {
        let opens = || Tokens(tokens.0).next() == Some("{");
        match token.to_ascii_lowercase().as_str() {
            "cgprogram" | "hlslprogram" | "glslprogram" | "cginclude" | "hlslinclude" => in_program = true,
            "endcg" | "endhlsl" | "endglsl" => in_program = false,
            "subshader" if !in_program && opens() => subshaders += 1,
            "pass" | "grabpass" if !in_program && opens() => passes += 1,
            "usepass" if !in_program => passes += 1,
            "pragma" if in_program => {
                let (line, rest) = tokens.0.split_once('\n').unwrap_or((tokens.0, ""));
                let mut words = Tokens(line);
                let directive = words.next().unwrap_or_default();
                has_made_passes |= directive == "surface";
                if ["multi_compile", "shader_feature", "dynamic_branch"].iter().any(|it| directive.starts_with(it)) {
                    let is_local = directive.contains("_local");
                    let named = words.filter(|word| word.contains(char::is_alphanumeric) && seen.insert(*word));
                    keywords.extend(named.map(|name| json!({"name": name, "local": is_local})));
                }
                // A comment that starts on the line may go on below it.
                if !line.contains("/*") {
                    tokens.0 = rest;
                }
            }
            _ => {}
        }
    }
    (info["subshaders"], info["passes"]) = (subshaders.into(), (!has_made_passes).then_some(passes).into());
    info["keywords"] = keywords.into();
}
