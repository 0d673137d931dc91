//! A material's document, in each of the layouts that Unity has saved.

use std::collections::BTreeSet;

use scenewright_files::{AssetPath, Code, EntryKind, Error, Files, Result};
use scenewright_yaml::{FileId, Reference, Value};

use super::property::{Kind, Property, check_count};

pub const MATERIAL_CLASS: u32 = 21;
const MAX_VARIANT_DEPTH: usize = 32;
/// One for each table.
const SAVED_KINDS: [Kind; 4] = [Kind::Color, Kind::Float, Kind::Integer, Kind::ANY_TEXTURE];

pub const LIGHTMAP_FLAGS: &str = "m_LightmapFlags";
pub const DOUBLE_SIDED_GI: &str = "m_DoubleSidedGI";
pub const RENDER_QUEUE: &str = "m_CustomRenderQueue";

/// The fields that a variant inherits, each with its bit in `m_ModifiedSerializedProperties`.
const INHERITED: [(&str, i64); 3] = [(LIGHTMAP_FLAGS, 2), (DOUBLE_SIDED_GI, 8), (RENDER_QUEUE, 16)];
const MODIFIED: &str = "m_ModifiedSerializedProperties";

#[derive(Clone)]
pub struct Material {
    pub path: AssetPath,
    pub file_id: FileId,
    pub body: Value,
    /// A variant saves only what it overrides.
    pub parent: Option<Box<Material>>,
}

impl Material {
    pub fn open(files: &Files, path: &AssetPath) -> Result<Self> {
        Self::with_ancestors(files, path, None, MAX_VARIANT_DEPTH)
    }

    fn with_ancestors(files: &Files, path: &AssetPath, file_id: Option<FileId>, depth_left: usize) -> Result<Self> {
        let not_one = || Error::invalid(format!("{path} is not a material.")).next_step("Name a .mat file.");
        if file_id.is_none() && path.extension() != "mat" {
            return Err(not_one());
        }
        let file = files.read_yaml(path)?;
        let document = file
            .documents()
            .find(|document| document.class_id() == MATERIAL_CLASS && file_id.is_none_or(|id| id == document.file_id()))
            .ok_or_else(not_one)?;
        let body = document.body().to_value();
        if body.get("m_SavedProperties").and_then(|saved| saved.get("m_Colors")).is_none() {
            return Err(Error::new(Code::Unreadable, format!("{path} is cut off."))
                .next_step("Restore it from version control.")
                .at(path, None, None));
        }
        let mut material = Self { path: path.clone(), file_id: document.file_id(), body, parent: None };
        check_count(SAVED_KINDS.into_iter().flat_map(|kind| material.own(kind)).count(), path)?;
        let parent = material.body.get("m_Parent").and_then(Value::reference).filter(|parent| !parent.is_null());
        let Some(parent) = parent else { return Ok(material) };
        let depth_left = depth_left.checked_sub(1).ok_or_else(|| {
            Error::new(Code::Limit, format!("{path} is its own ancestor, or has over {MAX_VARIANT_DEPTH} of them."))
                .next_step("Give it another parent in the Unity editor.")
        })?;
        let parent_path = parent.guid.map(|guid| files.path_of(guid)).transpose()?.flatten();
        match parent_path {
            Some(at) if at.is_serialized_asset() && files.kind(&at)? == Some(EntryKind::File) => {
                material.parent = Some(Box::new(Self::with_ancestors(files, &at, Some(parent.file_id), depth_left)?));
                Ok(material)
            }
            _ => {
                Err(Error::needs_editor(format!("{path} is a variant of a material that has no file of its own here.")))
            }
        }
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |material| material.parent.as_deref())
    }

    pub fn shader(&self) -> Reference {
        let root = self.lineage().last().unwrap_or(self);
        root.body.get("m_Shader").and_then(Value::reference).unwrap_or(Reference::NULL)
    }

    /// The ancestor that forbids its variants to change this property.
    pub fn locked_by(&self, name: &str) -> Option<&AssetPath> {
        let locks = |material: &&Self| words(material.body.get("m_LockedProperties")).any(|locked| locked == name);
        self.lineage().skip(1).find(locks).map(|material| &material.path)
    }

    fn own(&self, kind: Kind) -> impl Iterator<Item = (&str, &Value)> {
        let table = self.body.get("m_SavedProperties").and_then(|saved| saved.get(kind.table()));
        let rows =
            table.into_iter().flat_map(|table| table.items().iter().chain(table.entries().iter().map(|(_, row)| row)));
        rows.filter_map(row_parts)
    }

    /// Every value that is saved, as a property that starts from it. Some may be left over from an earlier shader.
    pub fn saved(&self) -> Vec<Property> {
        let mut seen = BTreeSet::new();
        let mut properties = Vec::new();
        for material in self.lineage() {
            for kind in SAVED_KINDS {
                let rows = material.own(kind).filter(|(name, _)| *name != "<noninit>" && seen.insert(*name));
                properties.extend(rows.map(|(name, value)| Property {
                    name: name.to_owned(),
                    kind,
                    label: None,
                    range: None,
                    default: value.clone(),
                    attributes: Vec::new(),
                }));
            }
        }
        properties
    }

    pub fn get(&self, kind: Kind, name: &str) -> Option<&Value> {
        self.lineage().flat_map(|material| material.own(kind)).find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// What the shader sees.
    pub fn value<'a>(&'a self, property: &'a Property) -> &'a Value {
        self.get(property.kind, &property.name).unwrap_or(&property.default)
    }

    /// A new row takes the form of the file's others, and its place by name, as Unity sorts them.
    pub fn put(&mut self, kind: Kind, name: &str, value: Value) {
        let Some(saved) = self.body.get_mut("m_SavedProperties") else { return };
        let is_keyed = saved.get("serializedVersion").and_then(Value::integer) >= Some(3);
        let row = match is_keyed {
            true => Value::map([(name, value)]),
            false => Value::map([("first", Value::map([("name", name.into())])), ("second", value)]),
        };
        if saved.get(kind.table()).is_none()
            && let Some(tables) = saved.entries_mut()
        {
            let before_floats = tables.iter().position(|(key, _)| key == Kind::Float.table()).unwrap_or(tables.len());
            tables.insert(before_floats, (kind.table().to_owned(), Value::List(Vec::new())));
        }
        let is_named = |row: &Value| row_parts(row).is_some_and(|(own, _)| own == name);
        match saved.get_mut(kind.table()) {
            Some(Value::List(rows)) => match rows.iter_mut().find(|old| is_named(old)) {
                Some(old) => *old = row,
                None => {
                    let next = rows.iter().position(|old| row_parts(old).is_some_and(|(own, _)| own > name));
                    rows.insert(next.unwrap_or(rows.len()), row);
                }
            },
            // Before 5.4 the rows are a map that repeats the key `data`.
            Some(Value::Map(rows)) => {
                rows.flow = false;
                match rows.entries.iter_mut().find(|(_, old)| is_named(old)) {
                    Some((_, old)) => *old = row,
                    None => rows.entries.push(("data".to_owned(), row)),
                }
            }
            Some(blank) => *blank = Value::List(vec![row]),
            None => {}
        }
    }

    /// Those that are on. From 2021.2, keywords that the shader lacks are kept apart and left out here.
    pub fn keywords(&self) -> BTreeSet<&str> {
        let listed = self.body.get("m_ValidKeywords").into_iter().flat_map(Value::items).filter_map(Value::text);
        listed.chain(words(self.body.get("m_ShaderKeywords"))).collect()
    }

    pub fn set_keyword(&mut self, keyword: &str, is_on: bool) {
        let mut keywords = self.keywords();
        if if is_on { keywords.insert(keyword) } else { keywords.remove(keyword) } {
            let keywords: Vec<_> = keywords.into_iter().collect();
            let (text, list) = (keywords.join(" "), keywords.into_iter().map(Value::from).collect::<Vec<_>>());
            self.body.replace("m_ShaderKeywords", text);
            self.body.replace("m_ValidKeywords", list);
        }
        if let Some(invalid) = self.body.get_mut("m_InvalidKeywords").and_then(Value::items_mut) {
            invalid.retain(|other| other.text() != Some(keyword));
        }
    }

    /// One of the fields that a variant inherits.
    pub fn setting(&self, key: &str) -> Option<i64> {
        let overrides = |material: &&Self| {
            material.parent.is_none()
                || material.body.get(MODIFIED).and_then(Value::integer).unwrap_or(0) & bit(key) != 0
        };
        self.lineage().find(overrides)?.body.get(key)?.integer()
    }

    pub fn set_setting(&mut self, key: &str, number: i64) {
        if self.setting(key) != Some(number) && self.body.replace(key, number) && self.parent.is_some() {
            let modified = self.body.get(MODIFIED).and_then(Value::integer).unwrap_or(0);
            self.body.replace(MODIFIED, modified | bit(key));
        }
    }

    pub fn set_render_type(&mut self, render_type: Option<&str>) {
        let Some(tags) = self.body.get_mut("stringTagMap") else { return };
        match render_type {
            Some(render_type) => tags.set("RenderType", render_type),
            None => drop(tags.remove("RenderType")),
        }
    }

    pub fn set_pass(&mut self, pass: &str, is_on: bool) {
        let Some(disabled) = self.body.get_mut("disabledShaderPasses").and_then(Value::items_mut) else { return };
        let is_pass = |item: &Value| item.text().is_some_and(|name| name.eq_ignore_ascii_case(pass));
        if is_on {
            disabled.retain(|item| !is_pass(item));
        } else if !disabled.iter().any(is_pass) {
            disabled.push(pass.into());
        }
    }

    /// Values stay, as in Unity. Keywords and render state belonged to the old shader.
    pub fn set_shader(&mut self, shader: Reference) {
        self.body.replace("m_Shader", shader);
        self.body.replace("m_ShaderKeywords", "");
        for list in ["m_ValidKeywords", "m_InvalidKeywords", "disabledShaderPasses"] {
            self.body.replace(list, Value::List(Vec::new()));
        }
        self.set_render_type(None);
        self.set_setting(RENDER_QUEUE, -1);
    }
}

fn bit(key: &str) -> i64 {
    INHERITED.iter().find(|(inherited, _)| *inherited == key).map_or(0, |(_, bit)| *bit)
}

fn words(text: Option<&Value>) -> impl Iterator<Item = &str> {
    text.and_then(Value::text).unwrap_or_default().split_whitespace()
}

/// `_Name: value`, or before 5.6 `first: {name: _Name}` and `second: value`.
fn row_parts(row: &Value) -> Option<(&str, &Value)> {
    match row.entries() {
        [(name, value)] => Some((name, value)),
        [(_, first), (_, value)] => Some((first.get("name")?.text()?, value)),
        _ => None,
    }
}
