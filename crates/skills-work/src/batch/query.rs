//! Which objects and assets a batch is about.

use regex::{Regex, RegexBuilder};
use scenewright_project::{ObjectFile, ObjectId};
use scenewright_skills::{Call, Error, Result, Target, extended, text};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

const DEFAULT_LIMIT: usize = 500;
const MAX_PATTERN_BYTES: usize = 1 << 20;

/// A misspelt filter is refused, as it would otherwise match every object.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Query {
    name: Option<String>,
    name_pattern: Option<String>,
    path: Option<String>,
    entity_id: Option<String>,
    instance_id: i64,
    tag: Option<String>,
    layer: Option<String>,
    active: Option<bool>,
    is_static: Option<bool>,
    component_type: Option<String>,
    scene_name: Option<String>,
    parent_path: Option<String>,
    prefab_source: Option<String>,
    include_inactive: bool,
    limit: i64,
}

pub fn pattern(source: &str, ignores_case: bool) -> Result<Regex> {
    let built = RegexBuilder::new(source).case_insensitive(ignores_case).size_limit(MAX_PATTERN_BYTES).build();
    built.map_err(|error| Error::invalid(format!("The pattern cannot be used: {error}")).next_step("Correct it."))
}

fn given(filter: &Option<String>) -> Option<&str> {
    filter.as_deref().filter(|text| !text.trim().is_empty())
}

fn holds(whole: &str, part: &str) -> bool {
    whole.to_lowercase().contains(&part.to_lowercase())
}

pub fn is_active(file: &ObjectFile, object: ObjectId) -> bool {
    file.scalar(object, "m_IsActive").is_none_or(|active| active != "0")
}

fn is_active_in_hierarchy(file: &ObjectFile, object: ObjectId) -> bool {
    file.ancestry(object).all(|each| is_active(file, each))
}

pub fn layer_name<'a>(file: &ObjectFile, object: ObjectId, layers: &'a [String]) -> Option<&'a str> {
    layers.get(file.scalar(object, "m_Layer")?.parse::<usize>().ok()?).map(String::as_str)
}

pub fn expect_layer(layers: &[String], typed: &str) -> Result<()> {
    let absent = || Error::not_found(format!("The project has no layer {typed:.80}.")).closest(typed, layers);
    layers.iter().any(|layer| layer == typed).then_some(()).ok_or_else(absent)
}

/// The full name of the class that a user means.
pub fn class_name(call: &Call, typed: &str) -> Result<String> {
    Ok(call.project().scripts().find(call.files(), typed)?.full_name.clone())
}

pub fn component_names(call: &Call, target: &Target) -> Result<Vec<String>> {
    let file = call.file_of(target)?;
    file.components(target.id).into_iter().map(|component| call.project().class_name(&file, component)).collect()
}

impl Query {
    pub fn of(call: &Call) -> Result<Self> {
        let mut query: Self = match call.args.parsed("queryJson")? {
            Json::Null => Self::default(),
            json => serde_json::from_value(json).map_err(|error| {
                Error::invalid(format!("`queryJson` does not fit: {error}.")).next_step("Correct it.")
            })?,
        };
        query.limit = if query.limit > 0 { query.limit } else { DEFAULT_LIMIT as i64 };
        Ok(query)
    }

    /// The matches within the limit, and how many more there are.
    pub fn find(&self, call: &Call) -> Result<(Vec<Target>, usize)> {
        let layers = call.files().layers()?;
        given(&self.layer).map(|layer| expect_layer(&layers, layer)).transpose()?;
        let regex = given(&self.name_pattern).map(|source| pattern(source, true)).transpose()?;
        let all = match given(&self.component_type) {
            Some(typed) => call.objects_with(&class_name(call, typed)?)?,
            None => call.objects()?,
        };
        let mut found = Vec::new();
        for target in all {
            let (file, id) = (call.file_of(&target)?, target.id);
            let is_at = |id, typed: &str| {
                file.path_of(id)[1..].to_lowercase() == typed.trim().replace('\\', "/").trim_matches('/').to_lowercase()
            };
            let is_from = |typed: &str| {
                let prefab = id.instance.and_then(|instance| file.source_of(instance));
                prefab.is_some_and(|prefab| typed.eq_ignore_ascii_case("any") || holds(prefab.as_str(), typed))
            };
            let is_static = || file.scalar(id, "m_StaticEditorFlags").is_some_and(|flags| flags != "0");
            let fits = (self.include_inactive || is_active_in_hierarchy(&file, id))
                && given(&self.name).is_none_or(|part| holds(&file.name(id), part))
                && regex.as_ref().is_none_or(|regex| regex.is_match(&file.name(id)))
                && given(&self.path).is_none_or(|path| is_at(id, path))
                && given(&self.parent_path).is_none_or(|path| file.parent(id).is_some_and(|it| is_at(it, path)))
                && given(&self.entity_id).is_none_or(|entity| entity.trim().parse() == Ok(call.id_of(&target)))
                && (self.instance_id == 0 || self.instance_id == call.id_of(&target))
                && given(&self.tag).is_none_or(|tag| file.scalar(id, "m_TagString").as_deref() == Some(tag))
                && given(&self.layer).is_none_or(|layer| layer_name(&file, id, &layers) == Some(layer))
                && self.active.is_none_or(|active| active == is_active(&file, id))
                && self.is_static.is_none_or(|wanted| wanted == is_static())
                && given(&self.scene_name).is_none_or(|name| name.to_lowercase() == target.file.stem().to_lowercase())
                && given(&self.prefab_source).is_none_or(is_from);
            found.extend(fits.then_some(target));
        }
        let beyond = found.len().saturating_sub(usize::try_from(self.limit).unwrap_or(usize::MAX));
        found.truncate(found.len() - beyond);
        Ok((found, beyond))
    }

    fn list(&self, call: &Call, row: impl Fn(&Target) -> Result<Json>) -> Result<Json> {
        let (found, beyond) = self.find(call)?;
        let samples = found.iter().take(call.args.count("sampleLimit").max(1));
        let rows = samples.map(|target| call.about(target, row(target)?)).collect::<Result<Vec<_>>>()?;
        let summary = format!("{} objects match.", found.len());
        Ok(
            json!({"success": true, "count": found.len(), "beyondLimit": beyond, "summary": summary, "query": self, "objects": rows}),
        )
    }
}

pub fn objects(call: &mut Call) -> Result<Json> {
    let layers = call.files().layers()?;
    Query::of(call)?.list(call, |target| {
        let (file, id) = (call.file_of(target)?, target.id);
        Ok(json!({
            "scene": target.file.stem(), "tag": file.scalar(id, "m_TagString"), "layer": layer_name(&file, id, &layers),
            "activeSelf": is_active(&file, id), "activeInHierarchy": is_active_in_hierarchy(&file, id),
            "componentCount": file.components(id).len(),
        }))
    })
}

pub fn components(call: &mut Call) -> Result<Json> {
    let mut query = Query::of(call)?;
    query.component_type = call.args.text("componentType").map(str::to_owned).or(query.component_type);
    query.list(call, |target| Ok(json!({"components": component_names(call, target)?})))
}

pub fn assets(call: &mut Call) -> Result<Json> {
    let marked = |name: &str, mark: &str| {
        call.args.text(name).map(|typed| format!("{mark}{}", typed.strip_prefix(mark).unwrap_or(typed)))
    };
    let parts = [marked("searchFilter", ""), marked("typeFilter", "t:"), marked("labelFilter", "l:")];
    let filter = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
    // As in the Project window, an asset needs any one of the types and any one of the labels.
    let choices = |mark: &str| {
        let all: Vec<_> = filter.split_whitespace().filter_map(|word| word.strip_prefix(mark)).map(Some).collect();
        if all.is_empty() { vec![None] } else { all }
    };
    let words: Vec<_> = filter.split_whitespace().filter(|it| !it.starts_with("t:") && !it.starts_with("l:")).collect();
    let (name, folder) = ((!words.is_empty()).then(|| words.join(" ")), call.args.get("folder").clone());
    let mut found = Vec::new();
    for kind in choices("t:") {
        for label in choices("l:") {
            let args = json!({"name": name, "type": kind, "label": label, "folder": folder});
            found.extend(call.all("unity_asset", "asset_find", args, "assets")?);
        }
    }
    found.sort_by(|one, other| text(&one["path"]).cmp(text(&other["path"])));
    found.dedup();
    let regex = call.args.text("namePattern").map(|source| pattern(source, true)).transpose()?;
    let mut rows = Vec::new();
    for asset in found {
        let path = call.files().path(text(&asset["path"]))?;
        if regex.as_ref().is_none_or(|regex| regex.is_match(path.stem())) {
            rows.push(extended(asset, json!({"name": path.stem()})));
        }
    }
    let total = rows.len();
    rows.truncate(call.args.count("maxResults"));
    Ok(json!({
        "success": true, "count": rows.len(), "totalMatched": total, "summary": format!("{total} assets match."),
        "filter": filter, "folder": folder, "assets": rows,
    }))
}
