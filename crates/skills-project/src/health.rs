//! What is wrong or untidy in a scene.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use scenewright_skills::{Call, Error, Result, extended, items, text};
use serde_json::{Value as Json, json};

use crate::losses::{Scriptless, lost_assets, missing_references};
use crate::survey::{Node, Survey, tally};

const USUAL_ROOTS: [&str; 4] = ["Systems", "Managers", "Gameplay", "UIRoot"];
const MAX_WARNINGS: usize = 20;

/// The kinds of findings, the skill that helps with them, why, and its priority.
const REMEDIES: [(&str, &str, &str, u8); 5] = [
    (
        "MissingScript MissingReference",
        "batch_fix_missing_scripts",
        "Previews the removal of components that have no script.",
        1,
    ),
    ("MissingEventSystem MissingCanvas", "ui_create_canvas", "Makes what uGUI needs to draw and take input.", 1),
    ("DuplicateName", "batch_standardize_naming", "Previews tidier names.", 2),
    ("EmptyGameObject EmptyLeafCluster", "batch_cleanup_temp_objects", "Previews the removal of leftover objects.", 2),
    (
        "MissingRoot MissingTagDefinition MissingLayerDefinition",
        "scene_contract_validate",
        "Checks the conventions again.",
        2,
    ),
];

fn finding(kind: &str, severity: &str, message: String, more: Json) -> Json {
    extended(json!({"type": kind, "severity": severity, "message": message}), more)
}

pub fn severities(findings: &[Json]) -> Json {
    let count = |severity: &str| findings.iter().filter(|it| it["severity"] == severity).count();
    json!({"errors": count("Error"), "warnings": count("Warning"), "info": count("Info")})
}

fn shared_names(survey: &Survey) -> Vec<(&str, usize)> {
    tally(survey.nodes.iter().map(|node| node.name.as_str())).into_iter().filter(|(_, count)| *count > 1).collect()
}

/// The switches are for missing scripts, missing prefabs, shared names and empty objects.
pub fn issues(call: &mut Call, survey: &Survey, [scripts, prefabs, names, empties]: [bool; 4]) -> Result<Vec<Json>> {
    let mut found = Vec::new();
    if scripts {
        let scriptless = Scriptless::of(call, survey)?;
        for node in &survey.nodes {
            for (at, _, is_certain) in scriptless.on(node) {
                let (severity, verb) = if is_certain { ("Error", "is") } else { ("Warning", "seems to be") };
                let message = format!("The script of component {at} {verb} missing.");
                found.push(finding("MissingScript", severity, message, node.row(json!({"count": 0}))));
            }
        }
    }
    if prefabs && survey.nodes.iter().any(Node::is_unread) {
        let lost = lost_assets(call, survey)?;
        for node in &survey.nodes {
            let Some(cause) = node.file.placeholder(node.id) else { continue };
            let is_lost = lost.iter().any(|(guid, id)| id.is_none() && cause.message.contains(&guid.to_string()));
            // Otherwise it cannot be read, or may be in a package that this copy lacks.
            let (kind, severity) = if is_lost { ("MissingPrefab", "Warning") } else { ("UnreadPrefab", "Info") };
            found.push(finding(kind, severity, cause.message.clone(), node.row(json!({"count": 0}))));
        }
    }
    for (name, count) in shared_names(survey).into_iter().filter(|_| names) {
        let more = json!({"gameObject": name, "path": null, "count": count});
        found.push(finding("DuplicateName", "Info", format!("{count} objects are called {name}."), more));
    }
    for node in survey.nodes.iter().filter(|node| empties && node.is_empty_leaf()) {
        let message = "It has only a transform, and no children.".to_owned();
        found.push(finding("EmptyGameObject", "Info", message, node.row(json!({"count": 0}))));
    }
    Ok(found)
}

fn hotspots(call: &Call, survey: &Survey, limit: usize) -> Vec<Json> {
    let (deep, wide) = (call.args.count("deepHierarchyThreshold"), call.args.count("largeChildCountThreshold"));
    let mut found = Vec::new();
    let mut add = |kind, is_bad: bool, [name, path]: [Option<&str>; 2], [count, depth]: [usize; 2], message| {
        let more = json!({"name": name, "path": path, "count": count, "depth": depth});
        found.push((Reverse((is_bad, count)), finding(kind, if is_bad { "Warning" } else { "Info" }, message, more)));
    };
    for node in &survey.nodes {
        let (place, depth, count) =
            ([Some(node.name.as_str()), Some(node.path.as_str())], node.depth, node.children.len());
        if depth >= deep {
            add("DeepHierarchy", depth - deep >= 3, place, [depth, depth], format!("It lies {depth} levels deep."));
        }
        if count >= wide {
            add("LargeChildSet", count / 2 >= wide, place, [count, 0], format!("It has {count} children."));
        }
    }
    for (name, count) in shared_names(survey) {
        add(
            "DuplicateNameCluster",
            count >= 5,
            [Some(name), None],
            [count, 0],
            format!("{count} objects are called {name}."),
        );
    }
    let parents = survey.nodes.iter().filter(|node| node.is_empty_leaf()).map(|node| node.parent);
    for (parent, count) in tally(parents).into_iter().filter(|(_, count)| *count >= 3) {
        let path = parent.map_or("<root>", |at| survey.nodes[at].path.as_str());
        add("EmptyLeafCluster", false, [None, Some(path)], [count, 0], format!("It holds {count} empty objects."));
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().take(limit).map(|(_, row)| row).collect()
}

pub fn find_hotspots(call: &mut Call) -> Result<Json> {
    let survey = Survey::loaded(call)?;
    let found = hotspots(call, &survey, call.args.count("maxResults"));
    let thresholds = Json::from_iter(
        ["deepHierarchyThreshold", "largeChildCountThreshold"].map(|key| (key, call.args.get(key).clone())),
    );
    Ok(json!({
        "success": true, "sceneName": survey.scene.stem(), "thresholds": thresholds, "hotspotCount": found.len(),
        "hotspots": found,
    }))
}

fn lacks(survey: &Survey, needs_events: bool, needs_listener: bool) -> Vec<Json> {
    let none = |class| survey.count(class) == 0;
    let all = [
        (survey.main_cameras() == 0, "MissingMainCamera", "Error", "No camera has the tag MainCamera."),
        (none("Light"), "MissingLight", "Warning", "There is no light."),
        (
            needs_events && survey.has_ugui() && none("EventSystem"),
            "MissingEventSystem",
            "Error",
            "The UI has no EventSystem, so it gets no input.",
        ),
        (!none("Graphic") && none("Canvas"), "MissingCanvas", "Error", "The UI has no Canvas, so it is not drawn."),
        (
            needs_listener && !none("Camera") && none("AudioListener"),
            "MissingAudioListener",
            "Warning",
            "There is no AudioListener, so nothing is heard.",
        ),
    ];
    let lacking = all.into_iter().filter(|(is_lacking, ..)| *is_lacking);
    let is_partial = survey.nodes.iter().any(Node::is_unread);
    let note = if is_partial { " It may lie in a prefab that could not be read." } else { "" };
    lacking.map(|(_, kind, severity, message)| finding(kind, severity, format!("{message}{note}"), json!({}))).collect()
}

fn remedies(call: &Call, findings: &[Json]) -> Vec<Json> {
    let helps = |kinds: &str| findings.iter().any(|it| kinds.split(' ').any(|kind| it["type"] == kind));
    let helpful = REMEDIES.into_iter().filter(|(kinds, skill, ..)| helps(kinds) && call.host.skill(skill).is_some());
    let all = helpful.chain([("", "scene_context", "Gives the objects with their fields and references.", 3)]);
    all.map(|(_, skill, reason, priority)| json!({"skill": skill, "reason": reason, "priority": priority})).collect()
}

pub fn check(call: &mut Call) -> Result<Json> {
    let (survey, limit) = (Survey::loaded(call)?, call.args.count("issueLimit"));
    let spots = hotspots(call, &survey, limit);
    let broken = missing_references(call, &survey, true)?.into_iter().map(|row| {
        let message =
            format!("{}.{} refers to something that is gone.", text(&row["component"]), text(&row["property"]));
        finding("MissingReference", "Error", message, row)
    });
    let sources = [
        ("validate_scene", issues(call, &survey, [true; 4])?),
        ("validate_missing_references", broken.collect()),
        ("scene_health", lacks(&survey, true, true)),
        ("scene_hotspots", spots.iter().filter(|it| it["type"] != "DuplicateNameCluster").cloned().collect()),
    ];
    let mut findings = Vec::new();
    for (source, rows) in sources {
        findings.extend(rows.into_iter().map(|row| extended(row, json!({"source": source}))));
    }
    // The limit must not hide an error behind notes.
    findings.sort_by_key(|it| (it["severity"] != "Error", it["severity"] != "Warning"));
    let total = findings.len();
    findings.truncate(limit);
    let counts = json!({"totalFindings": total, "shownFindings": findings.len(), "truncated": total > limit});
    Ok(json!({
        "success": true, "sceneName": survey.scene.stem(), "summary": extended(counts, severities(&findings)),
        "findings": findings, "hotspots": spots, "suggestedNextSkills": remedies(call, &findings),
    }))
}

fn names_in(call: &Call, parameter: &str, usual: &[&str]) -> Result<Vec<String>> {
    match call.args.parsed(parameter)? {
        Json::Null => Ok(usual.iter().map(|name| (*name).to_owned()).collect()),
        Json::Array(names) if names.iter().all(Json::is_string) => {
            let mut seen = BTreeSet::new();
            let names = names.iter().map(|name| text(name).trim().to_owned());
            Ok(names.filter(|name| !name.is_empty() && seen.insert(name.to_lowercase())).collect())
        }
        _ => Err(Error::invalid(format!("`{parameter}` must be a JSON list of names."))
            .next_step(r#"Write it as ["A", "B"]."#)),
    }
}

pub fn contract(call: &mut Call) -> Result<Json> {
    let survey = Survey::loaded(call)?;
    let roots = names_in(call, "requiredRootsJson", &USUAL_ROOTS)?;
    let (tags, layers) = (names_in(call, "requiredTagsJson", &[])?, names_in(call, "requiredLayersJson", &[])?);
    let present_roots: Vec<_> = survey.roots().into_iter().map(|at| survey.nodes[at].name.clone()).collect();
    let mut findings = lacks(&survey, call.args.flag("requireEventSystemForUi"), false);
    for (kind, noun, wanted, present) in [
        ("MissingRoot", "root object", &roots, present_roots),
        ("MissingTagDefinition", "tag", &tags, call.files().tags()?),
        ("MissingLayerDefinition", "layer", &layers, call.files().layers()?),
    ] {
        let present: BTreeSet<_> = present.iter().map(|name| name.to_lowercase()).collect();
        let absent = wanted.iter().filter(|name| !present.contains(&name.to_lowercase()));
        findings.extend(
            absent.map(|name| finding(kind, "Warning", format!("There is no {noun} {name}."), json!({"name": name}))),
        );
    }
    Ok(json!({
        "success": true, "sceneName": survey.scene.stem(), "checkedRoots": roots, "checkedTags": tags,
        "checkedLayers": layers, "summary": extended(json!({"passed": findings.is_empty()}), severities(&findings)),
        "findings": findings,
    }))
}

pub fn analyze(call: &mut Call) -> Result<Json> {
    let (counted, health) = (crate::statistics::components(call)?, check(call)?);
    let (contract, stack) = (call.skill("scene_contract_validate", json!({}))?, crate::project::stack(call)?);
    let mut findings = items(&health["findings"]).to_vec();
    let is_new = |row: &&Json| items(&health["findings"]).iter().all(|known| known["type"] != row["type"]);
    findings.extend(items(&contract["findings"]).iter().filter(is_new).cloned());
    let (counts, stats, next) = (severities(&findings), &counted["stats"], remedies(call, &findings));
    let headline = format!(
        "{} scene. Objects: {}, errors: {}, warnings: {}.",
        text(&stack["projectProfile"]),
        stats["totalObjects"],
        counts["errors"],
        counts["warnings"]
    );
    let summary = json!({
        "headline": headline, "projectProfile": stack["projectProfile"], "totalObjects": stats["totalObjects"],
        "activeObjects": stats["activeObjects"], "errors": counts["errors"], "warnings": counts["warnings"],
    });
    let warnings: Vec<_> = findings.iter().filter(|it| it["severity"] != "Error").take(MAX_WARNINGS).collect();
    Ok(json!({
        "success": true, "sceneName": health["sceneName"], "summary": summary, "stats": stats, "findings": findings,
        "warnings": warnings, "recommendations": next, "suggestedNextSkills": next, "componentStats": counted,
        "health": health, "contract": contract, "stack": stack,
    }))
}
