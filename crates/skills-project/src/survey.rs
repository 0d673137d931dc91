//! The objects of the loaded scenes, read once for a skill that looks at all of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use scenewright_classes::{Class, short_name};
use scenewright_files::AssetPath;
use scenewright_project::format::{MONO_BEHAVIOUR, STRUCTURE_KEYS};
use scenewright_project::{Link, ObjectFile, ObjectId, Project, Resolved};
use scenewright_skills::{Call, Result, Target, extended};
use scenewright_yaml::Value;
use serde_json::{Value as Json, json};

/// Depth first, so a node's descendants follow it.
pub struct Survey {
    pub scene: AssetPath,
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub file: Arc<ObjectFile>,
    pub id: ObjectId,
    pub name: String,
    pub path: String,
    pub depth: usize,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// It and all above it are active.
    pub is_active: bool,
    pub parts: Vec<Part>,
}

/// A component.
pub struct Part {
    pub id: ObjectId,
    pub name: String,
    pub is_script: bool,
    class: Option<Arc<Class>>,
}

impl Part {
    pub fn is(&self, class: &str) -> bool {
        let mut names = self.class.iter().flat_map(|own| own.bases.iter().chain([&own.full_name]));
        self.name.eq_ignore_ascii_case(class)
            || names.any(|name| name.eq_ignore_ascii_case(class) || short_name(name).eq_ignore_ascii_case(class))
    }

    pub fn is_users(&self) -> bool {
        let is_unitys =
            |name: &str| ["Unity.", "UnityEngine.", "UnityEditor.", "TMPro."].iter().any(|it| name.starts_with(it));
        self.is_script && self.class.as_ref().is_some_and(|class| !is_unitys(&class.full_name))
    }
}

impl Node {
    pub fn target(&self) -> Target {
        Target { file: self.file.path().clone(), id: self.id }
    }

    pub fn part(&self, class: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.is(class))
    }

    pub fn tag(&self) -> String {
        self.file.scalar(self.id, "m_TagString").unwrap_or_else(|| "Untagged".to_owned())
    }

    pub fn number(&self, object: ObjectId, key: &str) -> i64 {
        self.file.scalar(object, key).and_then(|text| text.parse().ok()).unwrap_or_default()
    }

    pub fn layer(&self, names: &[String]) -> String {
        let number = self.number(self.id, "m_Layer");
        let name = usize::try_from(number).ok().and_then(|at| names.get(at)).filter(|name| !name.is_empty());
        name.cloned().unwrap_or_else(|| format!("Layer {number}"))
    }

    /// It stands for the root of a prefab or model that cannot be read.
    pub fn is_unread(&self) -> bool {
        self.file.placeholder(self.id).is_some()
    }

    pub fn is_empty_leaf(&self) -> bool {
        self.parts.len() == 1 && self.children.is_empty() && !self.is_unread()
    }

    /// `more`, after its `gameObject` and `path`.
    pub fn row(&self, more: Json) -> Json {
        extended(json!({"gameObject": self.name, "path": self.path}), more)
    }

    /// `None` inside a source that cannot be read.
    pub fn values<'p>(&self, project: &'p Project, part: &Part) -> Result<Option<Resolved<'p>>> {
        match project.values(&self.file, part.id) {
            Err(_) if self.is_unread() => Ok(None),
            values => values.map(Some),
        }
    }

    /// Every reference of a component that is set, with its property's path.
    pub fn links(&self, project: &Project, part: &Part) -> Result<Vec<(String, Link)>> {
        let mut found = Vec::new();
        if let Some(values) = self.values(project, part)? {
            for (key, value) in values.body.entries().iter().filter(|(key, _)| is_value(key)) {
                collect_links(key, value, &mut found);
            }
        }
        Ok(found)
    }
}

pub fn is_value(key: &str) -> bool {
    !STRUCTURE_KEYS.contains(&key)
        && !["m_Script", "m_ObjectHideFlags", "m_EditorHideFlags", "m_EditorClassIdentifier"].contains(&key)
}

fn collect_links(path: &str, value: &Value, found: &mut Vec<(String, Link)>) {
    match Link::of(value) {
        Some(Link::Null) => {}
        Some(link) => found.push((path.to_owned(), link)),
        None => {
            let is_nested = |value: &Value| value.text().is_none();
            for (key, inner) in value.entries().iter().filter(|(_, inner)| is_nested(inner)) {
                collect_links(&format!("{path}.{key}"), inner, found);
            }
            for (at, inner) in value.items().iter().enumerate().filter(|(_, inner)| is_nested(inner)) {
                collect_links(&format!("{path}.Array.data[{at}]"), inner, found);
            }
        }
    }
}

impl Survey {
    pub fn loaded(call: &Call) -> Result<Self> {
        Self::of(call, call.scene()?, &call.scenes()?)
    }

    /// Of one scene or prefab.
    pub fn file(call: &Call, path: AssetPath) -> Result<Self> {
        Self::of(call, path.clone(), &[path])
    }

    fn of(call: &Call, scene: AssetPath, paths: &[AssetPath]) -> Result<Self> {
        let (project, mut nodes) = (call.project(), Vec::<Node>::new());
        for path in paths {
            let (file, mut above) = (project.objects(path)?, Vec::<usize>::new());
            for id in file.walk(file.children(None), usize::MAX).into_iter().map(|visit| visit.object) {
                let owner = file.parent(id);
                while above.pop_if(|at| Some(nodes[*at].id) != owner).is_some() {}
                let (parent, name, at) = (above.last().copied(), file.name(id), nodes.len());
                let part = |id| {
                    let (name, class) = (project.class_name(&file, id)?, project.class_of(&file, id).ok().flatten());
                    Ok(Part { id, name, is_script: file.class_id(id) == Some(MONO_BEHAVIOUR), class })
                };
                let parts = file.components(id).into_iter().map(part).collect::<Result<_>>()?;
                let is_on = file.scalar(id, "m_IsActive").is_none_or(|flag| flag != "0");
                let is_active = is_on && parent.is_none_or(|parent| nodes[parent].is_active);
                let path = parent.map_or_else(|| name.clone(), |parent| format!("{}/{name}", nodes[parent].path));
                parent.into_iter().for_each(|parent| nodes[parent].children.push(at));
                let (file, depth) = (Arc::clone(&file), above.len());
                nodes.push(Node { file, id, name, path, depth, parent, children: Vec::new(), is_active, parts });
                above.push(at);
            }
        }
        Ok(Self { scene, nodes })
    }

    /// The roots of the active scene.
    pub fn roots(&self) -> Vec<usize> {
        let is_root = |at: &usize| self.nodes[*at].depth == 0 && *self.nodes[*at].file.path() == self.scene;
        (0..self.nodes.len()).filter(is_root).collect()
    }

    /// The places of an object and of all below it.
    pub fn subtree(&self, target: &Target) -> std::ops::Range<usize> {
        let Some(first) = self.nodes.iter().position(|node| node.target() == *target) else { return 0..0 };
        let below = self.nodes[first + 1..].iter().take_while(|node| node.depth > self.nodes[first].depth);
        first..first + 1 + below.count()
    }

    pub fn parts<'a>(&'a self, class: &'a str) -> impl Iterator<Item = (&'a Node, &'a Part)> {
        self.nodes
            .iter()
            .flat_map(|node| node.parts.iter().map(move |part| (node, part)))
            .filter(move |(_, part)| part.is(class))
    }

    pub fn active_parts<'a>(&'a self, class: &'a str) -> impl Iterator<Item = (&'a Node, &'a Part)> {
        self.parts(class).filter(|(node, _)| node.is_active)
    }

    pub fn count(&self, class: &str) -> usize {
        self.parts(class).count()
    }

    pub fn main_cameras(&self) -> usize {
        self.parts("Camera").filter(|(node, _)| node.tag() == "MainCamera").count()
    }

    pub fn has_ugui(&self) -> bool {
        self.count("Canvas") + self.count("Graphic") > 0
    }
}

/// How often each occurs, the most frequent first.
pub fn tally<T: Ord>(all: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    all.into_iter().for_each(|one| *counts.entry(one).or_insert(0_usize) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

pub fn xyz([x, y, z]: [f64; 3]) -> Json {
    json!({"x": x, "y": y, "z": z})
}
