//! The manifest in its layers, each with an ETag, and `chain`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Mutex;

use scenewright_skills::{Module, Parameter, Skill, extended};
use serde_json::{Map, Value as Json, json};
use sha2::{Digest, Sha256};

use crate::wire::{Answer, Query};
use crate::{Response, Server, lock};

const OPERATIONS: [&str; 6] = ["Query", "Create", "Modify", "Delete", "Execute", "Analyze"];
const MAX_CACHED: usize = 64;

pub type Row = (&'static Module, &'static Skill);
type Filter = fn(Row, &str) -> bool;

/// Each with its ETag, by its kind and query.
#[derive(Default)]
pub struct Manifests(Mutex<HashMap<String, (String, Response)>>);

pub fn operation(skill: &Skill) -> String {
    format!("{:?}", skill.kind)
}

pub fn words(list: &'static str) -> Vec<&'static str> {
    list.split_whitespace().collect()
}

pub fn risk_level(skill: &Skill) -> &'static str {
    match (skill.is_risky, skill.changes_assets || skill.may_reload || skill.may_play) {
        (true, _) => "high",
        (false, true) => "medium",
        (false, false) => "low",
    }
}

fn inputs(skill: &Skill) -> Vec<&'static str> {
    skill.parameters().iter().filter(|parameter| parameter.is_required).map(|parameter| parameter.name).collect()
}

pub fn parameter(Parameter { name, ty, is_required, default }: &Parameter) -> Json {
    let default = default.as_ref().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    json!({"name": name, "type": ty.name(), "required": is_required, "defaultValue": default})
}

pub fn impact(skill: &Skill) -> Json {
    let writes = !skill.is_read();
    json!({
        "operation": [operation(skill)], "readOnly": !writes, "tracksWorkflow": writes && !skill.needs_editor,
        "mutatesScene": writes && !skill.changes_assets, "mutatesAssets": writes && skill.changes_assets,
        "mayTriggerReload": skill.may_reload, "mayEnterPlayMode": skill.may_play, "riskLevel": risk_level(skill),
    })
}

fn summary((module, skill): Row) -> Json {
    json!({
        "name": skill.name, "description": skill.description, "category": module.name,
        "operation": [operation(skill)], "riskLevel": risk_level(skill),
    })
}

/// All but its parameters.
pub fn descriptor(row @ (_, skill): Row) -> Json {
    let (mode, approval) = if skill.is_read() { ("semi", "allow") } else { ("full", "grant") };
    let more = json!({
        "tags": words(skill.tags), "outputs": words(skill.outputs), "requiresInput": inputs(skill), "supportsDryRun": true,
        "requiresPackages": words(skill.packages), "requiresEditor": skill.needs_editor, "mode": mode,
        "approvalBehavior": approval,
    });
    extended(extended(summary(row), impact(skill)), more)
}

pub fn entry(row: Row) -> Json {
    extended(descriptor(row), json!({"parameters": Vec::from_iter(row.1.parameters().iter().map(parameter))}))
}

impl Server {
    pub(crate) fn manifest(&self, kind: &str, query: &str, known: Option<&str>) -> Answer<Response> {
        let key = format!("{kind}?{query}");
        let cached = lock(&self.manifests.0).get(&key).cloned();
        let (tag, response) = match cached {
            Some(cached) => cached,
            None => {
                let response = Response::from(self.build_manifest(kind, &Query::parse(query))?);
                let hash: String =
                    Sha256::digest(response.body.as_bytes())[..12].iter().map(|it| format!("{it:02x}")).collect();
                let (mut all, made) = (lock(&self.manifests.0), (format!("\"{hash}\""), response));
                if all.len() == MAX_CACHED {
                    all.clear();
                }
                all.insert(key, made.clone());
                made
            }
        };
        let is_it =
            |given: &str| given == "*" || given.trim_start_matches("W/").trim_matches('"') == tag.trim_matches('"');
        let is_known = known.is_some_and(|known| known.split(',').map(str::trim).any(is_it));
        Ok(if is_known { Response::new(304, "") } else { response }.header("etag", tag))
    }

    fn build_manifest(&self, kind: &str, query: &Query) -> Answer {
        let (mut rows, mut filters) = (self.rows.clone(), Map::new());
        let filters_by: [(&str, Filter); 4] = [
            ("category", |(module, _), name| module.name.eq_ignore_ascii_case(name)),
            ("operation", |(_, skill), name| operation(skill).eq_ignore_ascii_case(name)),
            ("tags", |(_, skill), tag| words(skill.tags).iter().any(|own| own.eq_ignore_ascii_case(tag))),
            ("q", |(_, it), word| {
                [it.name, it.description, it.tags].iter().any(|text| text.to_lowercase().contains(word))
            }),
        ];
        for (name, fits) in filters_by {
            let Some(given) = query.text(name)? else { continue };
            let lowered = given.to_lowercase();
            let wanted: Vec<_> = lowered.split([',', ' ']).filter(|word| !word.is_empty()).take(32).collect();
            rows.retain(|row| wanted.iter().any(|word| fits(*row, word)));
            filters.insert(name.into(), given.into());
        }
        if let Some(is_read) = query.flag("readOnly")? {
            rows.retain(|(_, skill)| skill.is_read() == is_read);
            filters.insert("readOnly".into(), is_read.to_string().into());
        }
        let head = json!({
            "manifestType": kind, "schemaVersion": 2, "version": env!("CARGO_PKG_VERSION"),
            "unityVersion": self.instance.unity_version, "totalSkills": rows.len(), "filtered": !filters.is_empty(),
            "filters": Some(filters).filter(|filters| !filters.is_empty()),
        });
        if query.flag("brief")? == Some(true) {
            let module = |rows: &[Row]| (rows[0].0.name, Json::from_iter(rows.iter().map(|(_, skill)| skill.name)));
            let modules: Json = rows.chunk_by(|one, other| one.0.name == other.0.name).map(module).collect();
            return Ok(extended(head, json!({"manifestType": "brief", "modules": modules})));
        }
        let is_summary = query.flag("summary")? == Some(true);
        let tracked = rows.iter().filter(|(_, skill)| !skill.is_read() && !skill.needs_editor);
        let skills = rows.iter().map(|row| if is_summary { summary(*row) } else { entry(*row) });
        let rest = json!({
            "summary": is_summary, "categories": BTreeSet::from_iter(self.rows.iter().map(|(module, _)| module.name)),
            "operationTypes": OPERATIONS, "reservedBodyParameters": ["_confirm", "verbose"],
            "workflowTrackedSkills": Json::from_iter(tracked.map(|(_, skill)| skill.name)), "skills": Json::from_iter(skills),
        });
        Ok(extended(head, rest))
    }

    /// The skills that give a field, then those that give what these need, and so on.
    pub(crate) fn chain(&self, query: &Query) -> Answer {
        let (target, max_depth) = (query.need("output")?, query.count("maxDepth", 3, 1..=10)?);
        let (mut wanted, mut listed, mut producers) = (vec![target], HashSet::new(), Vec::new());
        for depth in 0..max_depth {
            for field in std::mem::take(&mut wanted) {
                for (module, skill) in &self.rows {
                    let outputs = words(skill.outputs);
                    if outputs.iter().any(|own| own.eq_ignore_ascii_case(field)) && listed.insert(skill.name) {
                        wanted.extend(inputs(skill));
                        producers.push(json!({
                            "skill": skill.name, "description": skill.description, "category": module.name, "depth": depth,
                            "producesField": field, "outputs": outputs, "requiresInput": inputs(skill),
                        }));
                    }
                }
            }
            wanted.sort_unstable();
            wanted.dedup();
        }
        Ok(
            json!({"targetOutput": target, "maxDepth": max_depth, "totalProducers": producers.len(), "producers": producers}),
        )
    }
}
