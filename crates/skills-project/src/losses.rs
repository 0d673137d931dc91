//! Missing scripts and references. `unity_project check` decides what is lost, as it knows what an absent package may hold.

use std::collections::{BTreeMap, BTreeSet};

use scenewright_files::AssetPath;
use scenewright_project::Link;
use scenewright_skills::{Call, Result, text};
use scenewright_uses::Lines;
use scenewright_yaml::{Document, FileId, Guid};
use serde_json::{Value as Json, json};

use crate::survey::{Node, Part, Survey};

/// The components whose script is missing, by the file that defines them, with whether it is gone for certain.
pub struct Scriptless(BTreeMap<(AssetPath, FileId), bool>);

/// Hands over each finding with its document, that document's first line, and its own line.
fn findings(
    call: &mut Call,
    rules: &[&str],
    paths: &BTreeSet<AssetPath>,
    mut take: impl FnMut(&Json, &AssetPath, &Document, [usize; 2]),
) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let args = json!({"rules": rules, "paths": paths, "no_baseline": true});
    let mut by_file = BTreeMap::<String, Vec<Json>>::new();
    for finding in call.all("unity_project", "check", args, "findings")? {
        by_file.entry(text(&finding["file"]).to_owned()).or_default().push(finding);
    }
    for (path, own) in paths.iter().filter_map(|path| Some((path, by_file.get(path.as_str())?))) {
        let yaml = call.files().read_yaml(path)?;
        let documents: Vec<_> = yaml.first_lines().collect();
        for finding in own {
            let line = finding["line"].as_u64().unwrap_or_default() as usize;
            if let Some((first, document)) = documents[..documents.partition_point(|(first, _)| *first <= line)].last()
            {
                take(finding, path, document, [*first, line]);
            }
        }
    }
    Ok(())
}

fn files_of(survey: &Survey) -> BTreeSet<AssetPath> {
    let files: BTreeMap<_, _> = survey.nodes.iter().map(|node| (node.file.path(), &node.file)).collect();
    let all = files.into_iter().flat_map(|(path, file)| file.sources().into_iter().chain([path]));
    all.filter(|path| path.is_serialized_asset()).cloned().collect()
}

impl Scriptless {
    pub fn of(call: &mut Call, survey: &Survey) -> Result<Self> {
        Self::in_files(call, &files_of(survey))
    }

    pub fn in_files(call: &mut Call, paths: &BTreeSet<AssetPath>) -> Result<Self> {
        let mut found = BTreeMap::new();
        findings(call, &["missing-script"], paths, |finding, path, document, _| {
            found.insert((path.clone(), document.file_id()), finding.get("fix").is_some());
        })?;
        Ok(Self(found))
    }

    pub fn files(&self) -> BTreeSet<AssetPath> {
        self.0.keys().map(|(path, _)| path.clone()).collect()
    }

    /// Each with its place among the components, and whether its script is gone for certain.
    pub fn on<'n>(&self, node: &'n Node) -> Vec<(usize, &'n Part, bool)> {
        let lost = |(at, part): (usize, &'n Part)| {
            let (file, document) = node.file.definition(part.id).filter(|_| part.is_script)?;
            Some((at, part, *self.0.get(&(file.path().clone(), document.file_id()))?))
        };
        node.parts.iter().enumerate().filter_map(lost).collect()
    }
}

/// Why a component with a missing script must stay, if it must.
pub fn reason_to_keep(part: &Part, is_certain: bool) -> Option<&'static str> {
    match (is_certain, part.id.instance) {
        (false, _) => Some("Its script may only be absent from this copy, or may be mended."),
        (_, Some(_)) => Some("It belongs to a prefab, and must be removed there."),
        _ => None,
    }
}

pub struct Removal {
    pub objects: Vec<Json>,
    pub skipped: Vec<Json>,
    pub components: usize,
}

pub fn remove_scriptless(call: &mut Call, with_inactive: bool, is_dry_run: bool) -> Result<Removal> {
    let survey = Survey::loaded(call)?;
    let scriptless = Scriptless::of(call, &survey)?;
    let (mut objects, mut skipped, mut removals) = (Vec::new(), Vec::new(), Vec::new());
    for node in survey.nodes.iter().filter(|node| with_inactive || node.is_active) {
        let before = removals.len();
        for (_, part, is_certain) in scriptless.on(node) {
            match reason_to_keep(part, is_certain) {
                Some(reason) => skipped.push(node.row(json!({"reason": reason}))),
                None => removals.push(node.target().with(json!({"component": part.id.to_string()}))),
            }
        }
        objects.extend((removals.len() > before).then(|| node.row(json!({"missingCount": removals.len() - before}))));
    }
    drop(survey);
    let components = removals.len();
    for args in removals.into_iter().filter(|_| !is_dry_run) {
        call.op("unity_object", "remove_component", args)?;
    }
    Ok(Removal { objects, skipped, components })
}

/// What the scenes refer to and is gone. With no id, the whole asset is.
pub fn lost_assets(call: &mut Call, survey: &Survey) -> Result<BTreeSet<(Guid, Option<FileId>)>> {
    let mut lost = BTreeSet::new();
    findings(call, &["missing-asset", "missing-object"], &files_of(survey), |finding, _, document, [first, line]| {
        let mut lines = Lines::new(document, first);
        for (node, reference) in document.body().descendants().filter_map(|node| Some((node, node.reference()?))) {
            if lines.of(node) == line {
                let id = (finding["rule"] == "missing-object").then_some(reference.file_id);
                lost.extend(reference.guid.map(|guid| (guid, id)));
            }
        }
    })?;
    Ok(lost)
}

/// A row for each property that refers to something which is gone.
pub fn missing_references(call: &mut Call, survey: &Survey, with_inactive: bool) -> Result<Vec<Json>> {
    let lost = lost_assets(call, survey)?;
    let mut rows = Vec::new();
    for node in survey.nodes.iter().filter(|node| with_inactive || node.is_active) {
        for part in &node.parts {
            for (property, link) in node.links(call.project(), part)? {
                let is_lost = match link {
                    Link::Null => false,
                    Link::Object(id) => {
                        !node.file.exists(id) && !id.instance.is_some_and(|it| node.file.has_unread_source(it))
                    }
                    Link::Asset(to) => to
                        .guid
                        .is_some_and(|guid| [None, Some(to.file_id)].iter().any(|id| lost.contains(&(guid, *id)))),
                };
                rows.extend(is_lost.then(|| node.row(json!({"component": part.name, "property": property}))));
            }
        }
    }
    Ok(rows)
}
