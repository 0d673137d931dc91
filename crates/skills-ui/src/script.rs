//! The `Script` skills.

use std::sync::LazyLock;

use regex::{Captures, NoExpand, Regex};
use scenewright_files::AssetPath;
use scenewright_skills::Kind::{Create, Delete, Modify, Query};
use scenewright_skills::{Afterwards, Call, Code, Error, Result, Skill, extended, items, skill, text};
use serde_json::{Value as Json, json};

use crate::common::{done, file_of_kind, files_of_kind, inside, line_count, plain_name};
use crate::script_text::{TEMPLATES, expect_identifier, info, new_class};

const CHANGED: &str = "status path jobId";
const USUAL_FOLDER: &str = "Assets/Scripts";
const MAX_BYTES: usize = 8 << 20;

#[rustfmt::skip]
pub const SKILLS: &[Skill] = &[
    skill("script_create", Create, "Write a C# script. `template` is MonoBehaviour, ScriptableObject, Editor, EditorWindow, or the whole code.",
        "scriptName name folder=Assets/Scripts template namespaceName checkCompile:bool=true diagnosticLimit:int=20", create)
        .gives("status path jobId className namespaceName").tags("csharp class new behaviour component").on_assets().reloads().risky(),
    skill("script_create_batch", Create, "Write several C# scripts, each as script_create does.", "items!", create_batch)
        .gives("totalItems successCount failCount results").tags("csharp classes many bulk").on_assets().reloads().risky(),
    skill("script_read", Query, "Read a C# script.", "scriptPath!", read).gives("path lines content").tags("csharp code source show open"),
    skill("script_delete", Delete, "Delete a C# script.", "scriptPath!", delete).gives("status deleted jobId").tags("csharp remove").on_assets().reloads(),
    skill("script_find_in_file", Query, "Find the lines of a folder's scripts that hold a text or match a pattern.", "pattern! folder=Assets isRegex:bool=false limit:int=50", find)
        .gives("pattern matchCount matches").tags("csharp code grep search usages regex"),
    skill("script_append", Modify, "Insert code into a script: before a line counted from 0, or else at the end of its last class.",
        "scriptPath! content! atLine:int=-1 checkCompile:bool=true diagnosticLimit:int=20", append)
        .gives(CHANGED).tags("csharp add method field").on_assets().reloads().risky(),
    skill("script_replace", Modify, "Replace every occurrence of a text or a pattern in a script.",
        "scriptPath! find! replace! isRegex:bool=false checkCompile:bool=true diagnosticLimit:int=20", replace)
        .gives("status path jobId replacements").tags("csharp code edit substitute regex").on_assets().reloads().risky(),
    skill("script_list", Query, "List a folder's C# scripts.", "folder=Assets filter limit:int=100", list).gives("count scripts").tags("csharp code files"),
    skill("script_get_info", Query, "Read a script's class, base, and the public methods and fields that it declares.", "scriptPath!", info)
        .gives("path className baseClass namespaceName isMonoBehaviour publicMethods publicFields").tags("csharp members api inspect"),
    skill("script_rename", Modify, "Rename a script's file. Its class keeps its name.", "scriptPath! newName! checkCompile:bool=true diagnosticLimit:int=20", rename)
        .gives("status path jobId oldPath newName").tags("csharp").on_assets().reloads().risky(),
    skill("script_move", Modify, "Move a script to another folder.", "scriptPath! newFolder! checkCompile:bool=true diagnosticLimit:int=20", relocate)
        .gives("status path jobId oldPath newPath").tags("csharp organize").on_assets().reloads().risky(),
    skill("script_get_compile_feedback", Query, "Compile a script's assembly, and give the script's errors.", "scriptPath! limit:int=20", compile_feedback)
        .gives("scriptPath isCompiling hasErrors errorCount errors nextAction level").tags("csharp diagnostics check build broken"),
];

fn script(call: &Call) -> Result<AssetPath> {
    file_of_kind(call, call.args.need("scriptPath")?, &["cs"])
}

fn compile_args(path: &str) -> Json {
    json!({"targets": [path], "limit": i32::MAX})
}

fn feedback(path: &str, compiled: &Json, limit: usize) -> Json {
    let own: Vec<_> = items(&compiled["diagnostics"]).iter().filter(|it| it["file"] == path).collect();
    let row = |it: &&Json| {
        let message = format!("{}: {}", text(&it["code"]), text(&it["message"]));
        json!({"type": "Error", "message": message, "file": path, "line": it["line"]})
    };
    let next = match (own.is_empty(), compiled["level"] == "roslyn") {
        (false, _) => "Correct the errors, and ask again.",
        (true, true) => "This script has no known errors.",
        (true, false) => "Its syntax is right. No compiler ran, so a wrong name or type will show only in Unity.",
    };
    json!({
        "scriptPath": path, "isCompiling": false, "hasErrors": !own.is_empty(), "errorCount": own.len(),
        "errors": own.iter().take(limit.max(1)).map(row).collect::<Json>(), "nextAction": next,
        "level": compiled["level"], "notes": compiled["notes"],
    })
}

fn compile_feedback(call: &mut Call) -> Result<Json> {
    let path = script(call)?;
    let compiled = call.op("unity_script", "compile", compile_args(path.as_str()))?;
    Ok(feedback(path.as_str(), &compiled, call.args.count("limit")))
}

/// The job has ended when the call answers, so that the next call finds the file as this one left it.
fn with_job(after: &Afterwards, operation: &str, mut result: Json, limit: Option<usize>) -> Json {
    let path = text(&result["path"]).to_owned();
    let mut ending = Ok(json!({"path": path, "operation": operation}));
    if let Some(limit) = limit {
        let compiled = after.read("unity_script", "compile", compile_args(&path));
        let compiled = compiled.map(|compiled| feedback(&path, &compiled, limit));
        result["compilation"] = compiled.clone().unwrap_or_default();
        ending = compiled.and_then(|compiled| match compiled["errors"].get(0) {
            Some(first) => {
                Err(Error::new(Code::NotDone, format!("{path} is saved, with errors. {}", text(&first["message"])))
                    .next_step("`script_get_compile_feedback` lists them."))
            }
            None => Ok(json!({"path": path, "operation": operation, "compilation": compiled})),
        });
    }
    extended(result, json!({"status": "accepted", "jobId": after.host.jobs.record("compile", ending)}))
}

fn changed(call: &mut Call, operation: &'static str, result: Json) -> Result<Json> {
    let limit = call.args.flag("checkCompile").then(|| call.args.count("diagnosticLimit"));
    call.afterwards(move |after, result| Ok(with_job(after, operation, result, limit)));
    done(result)
}

fn write_new(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    let name = args.text("scriptName").or(args.text("name")).map_or_else(|| args.need("scriptName"), Ok)?;
    let name = expect_identifier(plain_name(name.strip_suffix(".cs").unwrap_or(name))?)?;
    let namespace = args.text("namespaceName").or(args.text("namespace"));
    namespace.into_iter().flat_map(|it| it.split('.')).try_for_each(|part| expect_identifier(part).map(drop))?;
    let template = args.text("template").unwrap_or(TEMPLATES[0]);
    let base = TEMPLATES.into_iter().find(|base| base.eq_ignore_ascii_case(template.trim()));
    let code = match base {
        Some(base) => new_class(name, base, namespace),
        None if !template.contains(['{', ';']) => {
            return Err(Error::invalid(format!("There is no template {template:.60}.")).accepted(TEMPLATES));
        }
        None => template.replace("{CLASS}", name).replace("{NAMESPACE}", namespace.unwrap_or("DefaultNamespace")),
    };
    if namespace.is_some_and(|namespace| !code.contains(namespace)) {
        return Err(Error::invalid("The template has no place for the namespace.").next_step("Put {NAMESPACE} in it."));
    }
    let folder = args.text("folder").unwrap_or(USUAL_FOLDER);
    let is_for_editor =
        base.is_some_and(|base| base.starts_with("Editor")) && folder.eq_ignore_ascii_case(USUAL_FOLDER);
    let path = inside(if is_for_editor { "Assets/Editor" } else { folder }, &format!("{name}.cs"));
    let path = call.files().writable(&path)?;
    call.op("unity_script", "create", json!({"path": path, "text": code}))?;
    Ok(json!({"path": path, "className": name, "namespaceName": namespace}))
}

fn create(call: &mut Call) -> Result<Json> {
    let result = write_new(call)?;
    changed(call, "script_create", result)
}

fn create_batch(call: &mut Call) -> Result<Json> {
    let batch = call.each("scriptName name folder template namespaceName namespace", write_new)?;
    call.afterwards(|after, mut batch| {
        for row in batch["results"].as_array_mut().into_iter().flatten().filter(|row| row["success"] == true) {
            *row = with_job(after, "script_create", row.take(), Some(20));
        }
        Ok(batch)
    });
    Ok(batch)
}

fn read(call: &mut Call) -> Result<Json> {
    let path = script(call)?;
    let content = call.files().read_text(&path)?;
    Ok(json!({"path": path, "lines": line_count(&content), "content": content.trim_start_matches('\u{feff}')}))
}

fn delete(call: &mut Call) -> Result<Json> {
    let path = script(call)?;
    call.op("unity_asset", "delete", json!({"asset": path}))?;
    changed(call, "script_delete", json!({"path": path, "deleted": path}))
}

fn list(call: &mut Call) -> Result<Json> {
    let found = files_of_kind(call, &["cs"])?.into_iter().take(call.args.count("limit"));
    let scripts: Vec<_> = found.map(|path| json!({"path": path, "name": path.stem()})).collect();
    Ok(json!({"count": scripts.len(), "scripts": scripts}))
}

fn pattern(call: &Call, key: &str) -> Result<Regex> {
    let typed = call.args.need(key)?;
    let source = if call.args.flag("isRegex") { typed.to_owned() } else { regex::escape(&typed.replace("\r\n", "\n")) };
    Regex::new(&source).map_err(|error| {
        Error::invalid(format!("`{key}` is not a pattern that can be used. {error}"))
            .next_step("Correct it. There is no look-around and no back-reference.")
    })
}

fn find(call: &mut Call) -> Result<Json> {
    let (pattern, limit) = (pattern(call, "pattern")?, call.args.count("limit"));
    let mut matches = Vec::new();
    for path in files_of_kind(call, &["cs"])? {
        if matches.len() == limit {
            break;
        }
        let bytes = call.files().read_owned(&path)?;
        let content = String::from_utf8_lossy(&bytes);
        let found =
            (1..).zip(content.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| pattern.is_match(line));
        let rows = found.map(|(number, line)| json!({"file": path, "line": number, "content": line.trim()}));
        matches.extend(rows.take(limit - matches.len()));
    }
    Ok(json!({"pattern": call.args.get("pattern"), "matchCount": matches.len(), "matches": matches}))
}

/// The script with LF alone, and the hash that guards an edit.
fn open(call: &mut Call) -> Result<(AssetPath, String, Json)> {
    let path = script(call)?;
    let hash = call.op("unity_script", "read", json!({"path": path, "limit": 1}))?["sha256"].take();
    let content = call.files().read_text(&path)?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Ok((path, content, hash))
}

/// One edit, of the stretch in which the two differ.
fn save(call: &mut Call, path: &AssetPath, hash: &Json, old: &str, new: &str) -> Result<()> {
    let same = |(one, other): &(char, char)| one == other;
    let start: usize = old.chars().zip(new.chars()).take_while(same).map(|(it, _)| it.len_utf8()).sum();
    let ends = old[start..].chars().rev().zip(new[start..].chars().rev());
    let end: usize = ends.take_while(same).map(|(it, _)| it.len_utf8()).sum();
    let place = |offset: usize| {
        let before = &old[..offset];
        (line_count(before), before.rsplit('\n').next().unwrap_or_default().chars().count() + 1)
    };
    let ((start_line, start_column), (end_line, end_column)) = (place(start), place(old.len() - end));
    let edit = json!({
        "start_line": start_line, "start_column": start_column, "end_line": end_line, "end_column": end_column,
        "new_text": new[start..new.len() - end],
    });
    call.op("unity_script", "edit", json!({"path": path, "sha256": hash, "edits": [edit]})).map(drop)
}

/// The line of the brace that closes the last class, which is inside that of a namespace.
fn end_of_class(lines: &[&str]) -> usize {
    let opens = |line: &&str| line.trim_start().starts_with("namespace ") && !line.trim_end().ends_with(';');
    let closing = (0..lines.len()).rev().filter(|at| lines[*at].trim() == "}");
    closing.take(1 + usize::from(lines.iter().any(opens))).last().unwrap_or(lines.len())
}

fn append(call: &mut Call) -> Result<Json> {
    let (path, old, hash) = open(call)?;
    let lines: Vec<_> = old.split_inclusive('\n').collect();
    let given = call.args.integer("atLine").and_then(|line| usize::try_from(line).ok()).filter(|at| *at < lines.len());
    let (before, after) = lines.split_at(given.unwrap_or_else(|| end_of_class(&lines)));
    let gap = if before.last().is_some_and(|line| !line.ends_with('\n')) { "\n" } else { "" };
    let content = call.args.need("content")?.replace("\r\n", "\n");
    save(call, &path, &hash, &old, &format!("{}{gap}{content}\n{}", before.concat(), after.concat()))?;
    changed(call, "script_append", json!({"path": path}))
}

/// In .NET `$1a` is the first group and a letter, and a `$` that names no group is itself.
fn substitution(typed: &str) -> String {
    static DOLLAR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$(\$|&|\d+|\{\w+\})?").expect("a valid pattern"));
    let converted = DOLLAR.replace_all(typed, |found: &Captures| match &found[0][1..] {
        "" | "$" => "$$".to_owned(),
        "&" => "${0}".to_owned(),
        group => format!("${{{}}}", group.trim_matches(['{', '}'])),
    });
    converted.into_owned()
}

fn replace(call: &mut Call) -> Result<Json> {
    let ((path, old, hash), pattern) = (open(call)?, pattern(call, "find")?);
    let with = call.args.raw_text("replace").unwrap_or_default().replace("\r\n", "\n");
    let (count, matched) =
        pattern.find_iter(&old).fold((0_usize, 0_usize), |(count, sum), it| (count + 1, sum + it.len()));
    if count.saturating_mul(with.len()).max(matched.saturating_mul(with.matches('$').count())) > MAX_BYTES {
        return Err(Error::new(Code::Limit, "The replacements could add over 8 MiB.").next_step("Narrow `find`."));
    }
    let new = match call.args.flag("isRegex") {
        true => pattern.replace_all(&old, substitution(&with)),
        false => pattern.replace_all(&old, NoExpand(&with)),
    };
    if new != old {
        save(call, &path, &hash, &old, &new)?;
    }
    changed(call, "script_replace", json!({"path": path, "replacements": count}))
}

fn moved(call: &mut Call, from: &AssetPath, to: &str) -> Result<Json> {
    let to = call.files().path(to)?;
    call.op("unity_asset", "move", json!({"asset": from, "to": to}))?;
    Ok(json!({"path": to, "oldPath": from, "newPath": to, "newName": to.stem()}))
}

fn rename(call: &mut Call) -> Result<Json> {
    let (from, name) = (script(call)?, plain_name(call.args.need("newName")?)?);
    let to = format!("{}{}.cs", from.as_str().trim_end_matches(from.name()), name.trim_end_matches(".cs"));
    let result = moved(call, &from, &to)?;
    changed(call, "script_rename", result)
}

fn relocate(call: &mut Call) -> Result<Json> {
    let from = script(call)?;
    let result = moved(call, &from, &inside(call.args.need("newFolder")?, from.name()))?;
    changed(call, "script_move", result)
}
