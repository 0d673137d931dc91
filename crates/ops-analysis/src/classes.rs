//! `unity_script classes`

use std::collections::{BTreeMap, BTreeSet};

use scenewright_csharp::{Field, FieldKind, Method, Symbols, Syntax, TypeDeclaration, TypeKind, TypeName};
use scenewright_files::{AssetPath, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step, page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::class_uses::{self, Use};

/// Lists the classes, structs and interfaces that the scripts outside the package cache declare, with their own members
/// and, as `uses`, the others of them that their code names. Nothing is compiled: a use is found by its name, and of the
/// `#if` symbols only `UNITY_EDITOR` is set. `unread` names the scripts that could not be parsed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Classes {
    /// Only those with this short or full name, in any letter case.
    name: Option<String>,
    /// The most classes to give.
    limit: Option<usize>,
    /// `next_cursor` from the previous page.
    cursor: Option<String>,
}

impl Operation for Classes {
    const INFO: Info = Info {
        tool: "unity_script",
        op: "classes",
        summary: "Classes, their members and what they use",
        example: r#"{"name": "Coin"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let (files, symbols) = (step.project.files(), Symbols::from(["UNITY_EDITOR".to_owned()]));
        let (mut parts, mut unread) = (BTreeMap::<String, Vec<(AssetPath, TypeDeclaration)>>::new(), Vec::new());
        let mut sources = Vec::new();
        for path in files.own_files()?.files.into_iter().filter(|path| path.extension() == "cs" && !path.is_private()) {
            let text = files.read_text(&path)?;
            let parsed = Syntax::parse(&text, &symbols).map(|it| (it.declarations(), it.tokens().to_vec()));
            let Ok((unit, tokens)) = parsed else {
                unread.push(path);
                continue;
            };
            for part in unit.types.into_iter().filter(|it| !matches!(it.kind, TypeKind::Enum | TypeKind::Delegate)) {
                parts.entry(part.full_name.clone()).or_default().push((path.clone(), part));
            }
            sources.push((path, text, tokens));
        }
        let names = parts.keys().map(String::as_str).collect();
        let known = class_uses::Known::new(names);
        let uses: BTreeMap<_, _> =
            sources.iter().map(|(path, text, tokens)| (path, known.uses(text, tokens))).collect();
        let is_wanted = |part: &TypeDeclaration| {
            let is_named = |name: &String| [&part.name, &part.full_name].iter().any(|it| it.eq_ignore_ascii_case(name));
            self.name.as_ref().is_none_or(is_named)
        };
        let chosen: Vec<_> = parts.values().filter(|parts| is_wanted(&parts[0].1)).collect();
        let page = page(&chosen, self.limit, self.cursor.as_deref(), |parts| {
            let (first, all) = (&parts[0].1, || parts.iter().map(|(_, part)| part));
            let class = step.project.scripts().class_named(files, &first.full_name).ok().flatten();
            let derives =
                |base: &&str| class.iter().flat_map(|it| &it.bases).any(|it| *it == format!("UnityEngine.{base}"));
            let kind = match first.kind {
                TypeKind::Struct => "Struct",
                TypeKind::Interface => "Interface",
                _ => ["MonoBehaviour", "ScriptableObject"].into_iter().find(derives).unwrap_or("Class"),
            };
            let own = parts.iter().flat_map(|(path, _)| uses[path].get(first.name.as_str())).flatten();
            let own: BTreeSet<&Use> = own.collect();
            let methods = all().flat_map(|part| &part.methods).filter(|method| method.name != first.name);
            Ok(json!({
                "name": first.name, "full_name": first.full_name, "kind": kind,
                "files": Vec::from_iter(parts.iter().map(|(path, _)| path)),
                "bases": Vec::from_iter(all().flat_map(|part| &part.bases).map(spelled)),
                "fields": Vec::from_iter(all().flat_map(|part| &part.fields).map(field)),
                "methods": Vec::from_iter(methods.map(method)),
                "uses": own,
            }))
        })?;
        let mut reply = page.into_json("classes");
        reply["unread"] = json!(unread);
        Ok(reply)
    }
}

fn field(field: &Field) -> Json {
    let has = |name: &str| field.attributes.iter().any(|it| it.name.last_name().trim_end_matches("Attribute") == name);
    let (is_public, is_static) =
        (field.modifiers.has("public"), field.modifiers.has("static") || field.modifiers.has("const"));
    let (is_property, is_writable) = match field.kind {
        FieldKind::Field => (false, !field.modifiers.has("readonly") && !field.modifiers.has("const")),
        FieldKind::AutoProperty { has_setter } | FieldKind::Property { has_setter } => (true, has_setter),
    };
    let is_offered = (is_public && !is_property) || has("SerializeField") || has("SerializeReference");
    json!({
        "name": field.name, "type": spelled(&field.ty), "public": is_public, "static": is_static,
        "property": is_property, "writable": is_writable,
        "marked_serialized": is_offered && is_writable && !is_static && !has("NonSerialized"),
    })
}

fn method(method: &Method) -> Json {
    let parameters: Vec<_> = method.parameters.iter().map(|it| format!("{} {}", spelled(&it.ty), it.name)).collect();
    json!({
        "name": method.name, "returns": method.returns.as_ref().map(spelled), "parameters": parameters.join(", "),
        "public": method.modifiers.has("public"), "static": method.modifiers.has("static"),
    })
}

fn spelled(ty: &TypeName) -> String {
    match ty {
        TypeName::Keyword(word) => word.clone(),
        TypeName::Array(item) => format!("{}[]", spelled(item)),
        TypeName::Nullable(inner) => format!("{}?", spelled(inner)),
        TypeName::Other => "?".to_owned(),
        TypeName::Named(path) => {
            let arguments: Vec<_> = path.parts.last().into_iter().flat_map(|it| &it.arguments).map(spelled).collect();
            match arguments.len() {
                0 => path.last_name().to_owned(),
                _ => format!("{}<{}>", path.last_name(), arguments.join(", ")),
            }
        }
    }
}
