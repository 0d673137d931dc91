//! Counts, outlines and snapshots of a scene.

use std::collections::BTreeMap;

use scenewright_project::angles_of;
use scenewright_skills::{Call, Error, Result, extended, text};
use serde_json::{Value as Json, json};

use crate::survey::{Node, Survey, tally, xyz};

/// What tells most about an object comes first.
const TELLING: &str = "Camera Light Canvas Button Animator AudioSource ParticleSystem Collider Collider2D Rigidbody \
    Rigidbody2D SkinnedMeshRenderer MeshRenderer SpriteRenderer Graphic";
const TOLERANCE: f64 = 1e-4;

fn stats(survey: &Survey) -> Json {
    let count = |is_one: fn(&Node) -> bool| survey.nodes.iter().filter(|node| is_one(node)).count();
    let (total, inactive) = (survey.nodes.len(), count(|node| !node.is_active));
    json!({
        "totalObjects": total, "activeObjects": total - inactive, "inactiveObjects": inactive,
        "rootObjects": survey.roots().len(),
        "maxHierarchyDepth": survey.nodes.iter().map(|node| node.depth).max().unwrap_or_default(),
        "prefabInstances": count(|node| node.id.instance.is_some()), "disabledObjects": inactive,
        "disabledRatio": (1000.0 * inactive as f64 / total.max(1) as f64).round() / 1000.0,
        "emptyLeafObjects": count(Node::is_empty_leaf), "unreadInstances": count(Node::is_unread),
        "cameras": survey.count("Camera"), "mainCameras": survey.main_cameras(), "lights": survey.count("Light"),
        "canvases": survey.count("Canvas"), "eventSystems": survey.count("EventSystem"),
        "audioListeners": survey.count("AudioListener"),
    })
}

fn top_components(survey: &Survey, limit: usize) -> Json {
    let names = survey.nodes.iter().flat_map(|node| &node.parts).map(|part| part.name.as_str());
    let top = tally(names.filter(|name| *name != "Transform")).into_iter().take(limit);
    top.map(|(name, count)| json!({"component": name, "count": count})).collect()
}

pub fn components(call: &mut Call) -> Result<Json> {
    let survey = Survey::loaded(call)?;
    let has = |class| survey.count(class) > 0;
    let facilities = json!({
        "hasMainCamera": survey.main_cameras() > 0, "hasLight": has("Light"), "hasCanvas": has("Canvas"),
        "hasEventSystem": has("EventSystem"), "hasAudioListener": has("AudioListener"), "hasUgui": survey.has_ugui(),
        "hasUiToolkit": has("UIDocument"),
    });
    Ok(json!({
        "success": true, "sceneName": survey.scene.stem(), "stats": stats(&survey), "keyFacilities": facilities,
        "topComponents": top_components(&survey, call.args.count("topComponentsLimit")),
    }))
}

pub fn summarize(call: &mut Call) -> Result<Json> {
    let survey = Survey::loaded(call)?;
    let limit = if call.args.flag("includeComponentStats") { call.args.count("topComponentsLimit") } else { 0 };
    let is_dirty = call.editor()?.is_some_and(|editor| editor.scenes.iter().any(|it| it.active && it.dirty));
    Ok(json!({
        "success": true, "sceneName": survey.scene.stem(), "scenePath": survey.scene, "isDirty": is_dirty,
        "stats": stats(&survey), "topComponents": top_components(&survey, limit),
    }))
}

pub fn tags_and_layers(call: &mut Call) -> Result<Json> {
    let (survey, names) = (Survey::loaded(call)?, call.files().layers()?);
    let tags = tally(survey.nodes.iter().map(Node::tag));
    let layers = tally(survey.nodes.iter().map(|node| node.layer(&names)));
    let unused: Vec<_> =
        names.iter().filter(|name| !name.is_empty() && layers.iter().all(|(used, _)| used != *name)).collect();
    let rows = |key: &str, counts: &[(String, usize)]| {
        Json::from_iter(counts.iter().map(|(name, count)| json!({key: name, "count": count})))
    };
    Ok(json!({
        "success": true, "totalObjects": survey.nodes.len(),
        "untaggedCount": tags.iter().find(|(tag, _)| tag == "Untagged").map_or(0, |(_, count)| *count),
        "tags": rows("tag", &tags), "layers": rows("layer", &layers), "emptyDefinedLayers": unused,
    }))
}

pub fn describe(call: &mut Call) -> Result<Json> {
    enum Line {
        Object(usize),
        More(usize, usize),
    }
    let (survey, width) = (Survey::file(call, call.scene()?)?, call.args.count("maxItemsPerLevel"));
    let level = |all: &[usize], depth: usize| {
        let shown: Vec<_> =
            all.iter().filter(|at| call.args.flag("includeInactive") || survey.nodes[**at].is_active).collect();
        let more = (shown.len() > width).then(|| Line::More(depth, shown.len() - width));
        Vec::from_iter(more.into_iter().chain(shown.into_iter().take(width).rev().map(|at| Line::Object(*at))))
    };
    let (mut pending, mut outline, mut total) =
        (level(&survey.roots(), 0), format!("Scene: {}\n", survey.scene.stem()), 0);
    while let Some(line) = pending.pop() {
        outline += &match line {
            Line::More(depth, count) => format!("{}... and {count} more\n", "  ".repeat(depth)),
            Line::Object(at) => {
                let node = &survey.nodes[at];
                let hint = TELLING.split_whitespace().find_map(|class| node.part(class));
                let hint = hint.map(|part| format!(" [{}]", part.name)).unwrap_or_default();
                if node.depth < call.args.count("maxDepth") {
                    pending.extend(level(&node.children, node.depth + 1));
                }
                total += 1;
                let (mark, state) =
                    (if node.depth == 0 { "►" } else { "├─" }, if node.is_active { "" } else { " [inactive]" });
                format!("{}{mark} {}{hint}{state}\n", "  ".repeat(node.depth), node.name)
            }
        };
    }
    Ok(json!({"success": true, "sceneName": survey.scene.stem(), "hierarchy": outline, "totalObjectsShown": total}))
}

pub fn near(call: &mut Call) -> Result<Json> {
    let (survey, project) = (Survey::loaded(call)?, call.project());
    let center = match call.args.text("nearObject") {
        Some(name) => {
            let target = call.named(name)?;
            project.world_pose(&*call.file_of(&target)?, Some(target.id))?.position()
        }
        None => call.args.numbers(["x", "y", "z"], [0.0; 3]).unwrap_or_default(),
    };
    let (radius, class) = (call.args.number("radius").unwrap_or_default(), call.args.text("componentFilter"));
    let (mut found, mut unplaced) = (Vec::new(), 0);
    for node in survey.nodes.iter().filter(|node| class.is_none_or(|class| node.part(class).is_some())) {
        let Ok(position) = project.world_pose(&node.file, Some(node.id)).map(|pose| pose.position()) else {
            unplaced += 1;
            continue;
        };
        let distance = position.iter().zip(center).map(|(one, other)| (one - other).powi(2)).sum::<f64>().sqrt();
        found.extend((distance <= radius).then_some((distance, node, position)));
    }
    found.sort_by(|one, other| one.0.total_cmp(&other.0));
    let rows = found.iter().take(call.args.count("maxResults")).map(|(distance, node, position)| {
        json!({"name": node.name, "path": node.path, "distance": distance, "position": xyz(*position)})
    });
    Ok(json!({
        "success": true, "center": xyz(center), "radius": radius, "totalFound": found.len(),
        "results": Json::from_iter(rows), "unplacedCount": unplaced,
    }))
}

fn snapshot_of(call: &Call, node: &Node) -> Result<Json> {
    let values = node.part("Transform").map(|part| node.values(call.project(), part)).transpose()?.flatten();
    let number = |key: &str, axis: &str| values.as_ref()?.body.get(key)?.get(axis)?.float();
    let vector = |key| Some([number(key, "x")?, number(key, "y")?, number(key, "z")?]);
    let turn =
        vector("m_LocalRotation").zip(number("m_LocalRotation", "w")).map(|([x, y, z], w)| angles_of([x, y, z, w]));
    let (names, id) = (Vec::from_iter(node.parts.iter().map(|part| part.name.as_str())), call.id_of(&node.target()));
    Ok(json!({
        "entityId": id.to_string(), "instanceId": id, "name": node.name, "path": node.path,
        "componentList": names.join(","), "components": names, "position": vector("m_LocalPosition").map(xyz),
        "rotation": turn.map(xyz), "scale": vector("m_LocalScale").map(xyz),
    }))
}

fn by_id(rows: &[Json]) -> Option<BTreeMap<i64, &Json>> {
    rows.iter().map(|row| Some((text(&row["entityId"]).parse().ok().or(row["instanceId"].as_i64())?, row))).collect()
}

fn changes(old: &Json, new: &Json) -> Vec<&'static str> {
    let texts = [("name", "name"), ("path", "path"), ("components", "componentList")];
    let texts = texts.into_iter().filter(|(_, key)| old[key] != new[key]).map(|(change, _)| change);
    let is_off = |key: &str, axis: &str| {
        old[key][axis].as_f64().zip(new[key][axis].as_f64()).is_some_and(|(old, new)| (old - new).abs() > TOLERANCE)
    };
    let vectors = ["position", "rotation", "scale"]
        .into_iter()
        .filter(|key| ["x", "y", "z"].iter().any(|axis| is_off(key, axis)));
    texts.chain(vectors).collect()
}

pub fn diff(call: &mut Call) -> Result<Json> {
    let survey = Survey::file(call, call.scene()?)?;
    let now = survey.nodes.iter().map(|node| snapshot_of(call, node)).collect::<Result<Vec<_>>>()?;
    let (head, given) = (json!({"success": true, "sceneName": survey.scene.stem()}), call.args.parsed("snapshotJson")?);
    if given.is_null() {
        return Ok(extended(head, json!({"mode": "snapshot", "objectCount": now.len(), "snapshot": now})));
    }
    let old = given.as_array().and_then(|rows| by_id(rows)).ok_or_else(|| {
        Error::invalid("`snapshotJson` is not a snapshot.").next_step("Pass the `snapshot` list of a call without it.")
    })?;
    let new = by_id(&now).unwrap_or_default();
    let brief =
        |row: &Json| Json::from_iter(["entityId", "instanceId", "name", "path"].map(|key| (key, row[key].clone())));
    let only_in = |one: &BTreeMap<i64, &Json>, other: &BTreeMap<i64, &Json>| {
        Vec::from_iter(one.iter().filter(|(id, _)| !other.contains_key(id)).map(|(_, row)| brief(row)))
    };
    let (added, removed) = (only_in(&new, &old), only_in(&old, &new));
    let compared = new.iter().filter_map(|(id, row)| Some((row, changes(old.get(id)?, row))));
    let modified = compared.filter(|(_, changes)| !changes.is_empty());
    let modified: Vec<_> = modified.map(|(row, changes)| extended(brief(row), json!({"changes": changes}))).collect();
    let summary = json!({"addedCount": added.len(), "removedCount": removed.len(), "modifiedCount": modified.len()});
    Ok(extended(
        head,
        json!({"mode": "diff", "summary": summary, "added": added, "removed": removed, "modified": modified}),
    ))
}
