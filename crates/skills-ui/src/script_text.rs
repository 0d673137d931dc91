//! The C# that skills write, and what they read of a script's declarations.

use std::fmt::Write;

use scenewright_csharp::{FieldKind, Modifiers, Syntax, TypeName, is_identifier};
use scenewright_scripts::{Assembly, Side, symbols};
use scenewright_skills::{Call, Error, Result};
use serde_json::{Value as Json, json};

use crate::common::file_of_kind;

pub const TEMPLATES: [&str; 4] = ["MonoBehaviour", "ScriptableObject", "Editor", "EditorWindow"];

pub fn expect_identifier(name: &str) -> Result<&str> {
    is_identifier(name).then_some(name).ok_or_else(|| {
        Error::invalid(format!("{name:.80} is not a C# name."))
            .next_step("Use letters, digits and `_`, a letter first.")
    })
}

/// A C# string literal.
pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                _ = write!(literal, "\\u{:04x}", u32::from(character));
            }
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// `base` is one of [`TEMPLATES`].
pub fn new_class(name: &str, base: &str, namespace: Option<&str>) -> String {
    let (library, attribute, body) = match base {
        "ScriptableObject" => {
            ("UnityEngine", format!("[CreateAssetMenu(menuName = \"Game/{name}\")]\n"), String::new())
        }
        "Editor" => {
            let body = "    public override void OnInspectorGUI()\n    {\n        DrawDefaultInspector();\n    }\n";
            ("UnityEditor", String::new(), body.to_owned())
        }
        "EditorWindow" => {
            let open = format!("    public static void ShowWindow() => GetWindow<{name}>(\"{name}\");\n");
            ("UnityEditor", String::new(), format!("    [MenuItem(\"Window/{name}\")]\n{open}"))
        }
        _ => ("UnityEngine", String::new(), String::new()),
    };
    // A namespace that ends in `.Editor` hides the class of that name.
    let base = if base == "Editor" { "UnityEditor.Editor" } else { base };
    let class = format!("{attribute}public class {name} : {base}\n{{\n{body}}}\n");
    let Some(namespace) = namespace else { return format!("using {library};\n\n{class}") };
    format!("using {library};\n\nnamespace {namespace}\n{{\n    {}\n}}\n", class.trim_end().replace('\n', "\n    "))
}

/// As .NET's reflection names it.
fn type_name(ty: &TypeName) -> Option<String> {
    const KEYWORDS: &str = "bool=Boolean byte=Byte sbyte=SByte char=Char short=Int16 ushort=UInt16 int=Int32 \
        uint=UInt32 long=Int64 ulong=UInt64 float=Single double=Double decimal=Decimal string=String object=Object";
    match ty {
        TypeName::Keyword(word) => {
            let mut pairs = KEYWORDS.split_whitespace().filter_map(|pair| pair.split_once('='));
            pairs.find(|pair| pair.0 == word).map(|pair| pair.1.to_owned())
        }
        TypeName::Named(path) => path.parts.last().map(|last| match last.arguments.len() {
            0 => last.name.clone(),
            arity => format!("{}`{arity}", last.name),
        }),
        TypeName::Array(item) => Some(type_name(item)? + "[]"),
        TypeName::Nullable(_) | TypeName::Other => None,
    }
}

pub fn info(call: &mut Call) -> Result<Json> {
    let (files, path) = (call.files(), file_of_kind(call, call.args.need("scriptPath")?, &["cs"])?);
    let (text, symbols) = (files.read_text(&path)?, symbols(files, &Assembly::of(files, &path)?, Side::Editor)?);
    let unreadable = |_| Error::invalid(format!("{path} is too large or too deeply nested to read."));
    let unit = Syntax::parse(&text, &symbols).map_err(unreadable)?.declarations();
    let outermost = || unit.types.iter().filter(|it| it.outer.is_none());
    let Some(class) = outermost().find(|it| it.name == path.stem()).or_else(|| outermost().next()) else {
        return Ok(json!({"path": path, "className": "(unknown)", "note": "The script declares no type."}));
    };
    let bound = call.project().scripts().class_in(files, &path)?;
    let is_open =
        |modifiers: &Modifiers| modifiers.has("public") && !modifiers.has("static") && !modifiers.has("const");
    let methods = class.methods.iter().filter(|it| is_open(&it.modifiers) && it.name != class.name);
    let fields = class.fields.iter().filter(|it| is_open(&it.modifiers) && it.kind == FieldKind::Field);
    Ok(json!({
        "path": path, "className": class.name, "baseClass": class.bases.first().map_or(Some("Object".to_owned()), type_name),
        "namespaceName": class.full_name.rsplit_once('.').map(|(namespace, _)| namespace),
        "isMonoBehaviour": bound.is_some_and(|bound| bound.is_a("UnityEngine.MonoBehaviour")),
        "publicMethods": methods.map(|it| it.name.as_str()).collect::<Json>(),
        "publicFields": fields.map(|it| json!({"name": it.name, "type": type_name(&it.ty)})).collect::<Json>(),
    }))
}
