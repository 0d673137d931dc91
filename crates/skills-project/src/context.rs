//! A scene's objects with their fields and the references between them, as JSON and as reports.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use scenewright_classes::{Type, short_name};
use scenewright_project::{Link, Project};
use scenewright_skills::{Call, Result, text};
use serde_json::{Map, Value as Json, json};

use crate::code;
use crate::survey::{Node, Part, Survey, is_value};

const MAX_TEXT: usize = 100;
const MAX_VALUE_BYTES: usize = 400;

/// A component's reference to an object of its scene.
struct Edge {
    from: usize,
    script: String,
    field: String,
    class: String,
    to: usize,
}

fn edges(project: &Project, survey: &Survey, from: &[usize]) -> Result<Vec<Edge>> {
    let places: BTreeMap<_, _> =
        survey.nodes.iter().enumerate().map(|(at, node)| ((node.file.path(), node.id), at)).collect();
    let mut found = Vec::new();
    for &from in from {
        let node = &survey.nodes[from];
        for part in &node.parts {
            for (field, link) in node.links(project, part)? {
                let place = |id| Some((id, *places.get(&(node.file.path(), node.file.owner(id)?))?));
                if let Some((id, to)) = link.object().and_then(place) {
                    found.push(Edge {
                        from,
                        script: part.name.clone(),
                        field,
                        class: project.class_name(&node.file, id)?,
                        to,
                    });
                }
            }
        }
    }
    Ok(found)
}

/// Level by level, within `maxDepth` and `maxObjects`.
fn nearest(call: &Call, survey: &Survey, roots: Vec<usize>) -> Vec<usize> {
    let (mut queue, mut found) = (VecDeque::from_iter(roots.into_iter().map(|at| (at, 0))), Vec::new());
    while let Some((at, depth)) = queue.pop_front().filter(|_| found.len() < call.args.count("maxObjects")) {
        found.push(at);
        if depth < call.args.count("maxDepth") {
            queue.extend(survey.nodes[at].children.iter().map(|child| (*child, depth + 1)));
        }
    }
    found
}

fn type_name(ty: &Type) -> &str {
    match ty {
        Type::Bool => "Boolean",
        Type::Integer(_) => "Integer",
        Type::Float | Type::Double => "Float",
        Type::Text => "String",
        Type::Enum(_) => "Enum",
        Type::Reference(class) => short_name(class),
        Type::Struct(shape) => short_name(&shape.name),
        Type::Managed(_) => "ManagedReference",
        _ => "Generic",
    }
}

/// Each with its type and its value, cut short where it is long.
fn fields(project: &Project, node: &Node, part: &Part, with_values: bool) -> Result<Vec<(String, String, Json)>> {
    let Some(values) = node.values(project, part)? else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for key in values.properties() {
        if !is_value(key) || (part.is_script && matches!(key, "m_Enabled" | "m_Name")) {
            continue;
        }
        let ty = type_name(&values.type_of_entry(values.body_type(), &values.body, key)).to_owned();
        if !with_values {
            found.push((key.to_owned(), ty, Json::Null));
            continue;
        }
        let inside =
            values.body.get(key).and_then(Link::of).and_then(Link::object).filter(|id| node.file.owner(*id).is_some());
        let value = match (inside, values.property_json(&node.file, key)?) {
            (Some(id), _) => node.file.path_of(id).trim_start_matches('/').into(),
            (_, Json::String(long)) if long.chars().count() > MAX_TEXT => format!("{long:.MAX_TEXT$}...").into(),
            (_, long) if long.to_string().len() > MAX_VALUE_BYTES && !long.is_string() => {
                long.as_array().map_or_else(|| ty.clone(), |list| format!("[{} items]", list.len())).into()
            }
            (_, value) => value,
        };
        found.push((key.to_owned(), ty, value));
    }
    Ok(found)
}

fn component(project: &Project, node: &Node, part: &Part, with_values: bool) -> Result<Json> {
    if !part.is_script && !with_values {
        return Ok(json!({"type": part.name}));
    }
    let shown = fields(project, node, part, with_values)?.into_iter().map(|(key, ty, value)| {
        match (part.is_script, with_values) {
            (true, true) => (key, json!({"type": ty, "value": value})),
            (true, false) => (key, ty.into()),
            _ => (key, value),
        }
    });
    let shown: Map<String, Json> = shown.collect();
    if part.is_script {
        return Ok(json!({"type": part.name, "kind": "MonoBehaviour", "fields": shown}));
    }
    Ok(json!({"type": part.name, "props": shown}))
}

pub fn context(call: &mut Call) -> Result<Json> {
    let (survey, layers) = (Survey::loaded(call)?, call.files().layers()?);
    let (roots, in_scope) = match call.args.text("rootPath") {
        Some(path) => {
            let range = survey.subtree(&call.at_path(path)?);
            (range.clone().take(1).collect(), range.len())
        }
        None => (survey.roots(), survey.nodes.iter().filter(|node| *node.file.path() == survey.scene).count()),
    };
    let (chosen, mut objects) = (nearest(call, &survey, roots), Vec::new());
    for node in chosen.iter().map(|at| &survey.nodes[*at]) {
        let parts =
            node.parts.iter().map(|part| component(call.project(), node, part, call.args.flag("includeValues")));
        let (parts, children) =
            (parts.collect::<Result<Vec<_>>>()?, node.children.iter().map(|at| &survey.nodes[*at].path));
        objects.push(json!({
            "path": node.path, "name": node.name, "active": node.is_active, "tag": node.tag(),
            "layer": node.layer(&layers), "components": parts, "children": Vec::from_iter(children),
        }));
    }
    let mut result = json!({
        "success": true, "sceneName": survey.scene.stem(), "totalObjects": survey.nodes.len(), "scopeObjects": in_scope,
        "exportedObjects": chosen.len(), "truncated": chosen.len() < in_scope, "objects": objects, "references": null,
        "codeDependencies": null,
    });
    if call.args.flag("includeReferences") {
        let row = |edge: Edge| {
            let from = format!("{}:{}.{}", survey.nodes[edge.from].path, edge.script, edge.field);
            json!({"from": from, "to": survey.nodes[edge.to].path})
        };
        result["references"] = edges(call.project(), &survey, &chosen)?.into_iter().map(row).collect();
    }
    if call.args.flag("includeCodeDeps") {
        let used: BTreeSet<_> =
            chosen.iter().flat_map(|at| &survey.nodes[*at].parts).map(|part| part.name.as_str()).collect();
        let all = code::edges(&code::classes(call)?).into_iter();
        result["codeDependencies"] =
            all.filter(|edge| used.contains(text(&edge["from"])) || used.contains(text(&edge["to"]))).collect();
    }
    Ok(result)
}

/// A name stays text in Markdown.
fn escaped(name: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '|' | '`' | '*' | '[' | ']' | '<' | '>' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    name.chars().map(escape).collect()
}

fn table<const N: usize>(title: &str, head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: String =
        rows.into_iter().map(|row| format!("| {} |\n", row.map(|cell| escaped(&cell)).join(" | "))).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("\n## {title}\n\n| {} |\n|{}\n{rows}", head.join(" | "), " --- |".repeat(N))
}

fn edge_table<'e>(survey: &Survey, edges: impl Iterator<Item = &'e Edge>) -> String {
    let row = |edge: &Edge| {
        let field = format!("{}.{}", edge.script, edge.field);
        [survey.nodes[edge.from].path.clone(), field, survey.nodes[edge.to].path.clone(), edge.class.clone()]
    };
    table("References", ["From", "Field", "To", "Type"], edges.map(row))
}

fn save(call: &mut Call, report: &str) -> Result<Json> {
    let args = json!({"path": call.args.need("savePath")?, "text": report});
    Ok(call.op("unity_project", "save_report", args)?["path"].take())
}

pub fn export(call: &mut Call) -> Result<Json> {
    let survey = Survey::file(call, call.scene()?)?;
    let mut chosen = nearest(call, &survey, survey.roots());
    chosen.sort_unstable();
    let mut report = format!("# Scene report: {}\n\n## Hierarchy\n\n", escaped(survey.scene.stem()));
    let (mut scripts, mut values) = (0, Vec::new());
    for node in chosen.iter().map(|at| &survey.nodes[*at]) {
        let names = Vec::from_iter(node.parts.iter().map(|part| part.name.as_str())).join(", ");
        report += &format!("{}- {} ({})\n", "  ".repeat(node.depth), escaped(&node.name), escaped(&names));
        for part in node.parts.iter().filter(|part| part.is_users()) {
            scripts += 1;
            let own = fields(call.project(), node, part, true)?.into_iter();
            values
                .extend(own.map(|(key, ty, value)| [node.path.clone(), part.name.clone(), key, ty, value.to_string()]));
        }
    }
    let mut in_scene = edges(call.project(), &survey, &chosen)?;
    in_scene.retain(|edge| edge.from != edge.to);
    let in_code = code::edges(&code::classes(call)?);
    report += &table("Script fields", ["Object", "Script", "Field", "Type", "Value"], values);
    report += &edge_table(&survey, in_scene.iter());
    let rows = in_code.iter().map(|edge| ["from", "to", "type"].map(|key| text(&edge[key]).to_owned()));
    report += &table("Code dependencies", ["From", "To", "How"], rows);
    Ok(json!({
        "success": true, "savedTo": save(call, &report)?, "objectCount": chosen.len(), "userScriptCount": scripts,
        "referenceCount": in_scene.len() + in_code.len(), "codeReferenceCount": in_code.len(),
    }))
}

pub fn dependencies(call: &mut Call) -> Result<Json> {
    let survey = Survey::loaded(call)?;
    let mut all = edges(call.project(), &survey, &Vec::from_iter(0..survey.nodes.len()))?;
    all.retain(|edge| edge.from != edge.to);
    let chosen: BTreeSet<_> = match call.args.text("targetPath") {
        Some(path) => survey.subtree(&call.at_path(path)?).collect(),
        None => all.iter().map(|edge| edge.to).collect(),
    };
    let mut sides = BTreeMap::<usize, (Vec<Json>, Vec<Json>)>::new();
    for edge in &all {
        let row = |key: &str, at: usize| json!({key: survey.nodes[at].path, "script": edge.script, "field": edge.field, "fieldType": edge.class});
        sides.entry(edge.to).or_default().0.push(row("source", edge.from));
        sides.entry(edge.from).or_default().1.push(row("target", edge.to));
    }
    let (mut analysis, mut rows) = (Vec::new(), Vec::new());
    for at in &chosen {
        let ((users, used), path) = (sides.remove(at).unwrap_or_default(), &survey.nodes[*at].path);
        let risk = match users.len() {
            0 => "safe",
            1..=2 => "low",
            3..=5 => "medium",
            _ => "high",
        };
        rows.push([path.clone(), risk.to_owned(), users.len().to_string(), used.len().to_string()]);
        analysis.push(json!({
            "path": path, "risk": risk, "dependedByCount": users.len(), "dependedBy": (!users.is_empty()).then_some(&users),
            "dependsOnCount": used.len(), "dependsOn": (!used.is_empty()).then_some(&used),
        }));
    }
    let mut report = format!("# Dependencies: {}\n", escaped(survey.scene.stem()));
    report += &table("Risk of removal", ["Object", "Risk", "Used by", "Uses"], rows);
    report += &edge_table(&survey, all.iter().filter(|edge| chosen.contains(&edge.to)));
    let saved = if call.args.has("savePath") { save(call, &report)? } else { Json::Null };
    Ok(json!({
        "success": true, "sceneName": survey.scene.stem(), "target": call.args.get("targetPath"),
        "totalReferences": all.len(), "objectsAnalyzed": analysis.len(), "analysis": analysis,
        "markdown": saved.is_null().then_some(report), "savedTo": saved,
    }))
}
