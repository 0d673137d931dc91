//! The objects of the loaded scenes, as skills name them: by id, path or name.

use std::sync::Arc;

use scenewright_files::{AssetPath, Code, Error, Result};
use scenewright_project::{ObjectFile, ObjectId};
use scenewright_surface::{Ids, OpenScene};
use serde_json::{Value as Json, json};

use crate::Call;
use crate::call::{extended, text};
use crate::host::lock;

const MAX_CANDIDATES: usize = 12;

/// A GameObject.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub file: AssetPath,
    pub id: ObjectId,
}

impl Target {
    /// `more`, with the `file` and `object` of an operation on files.
    pub fn with(&self, more: Json) -> Json {
        extended(json!({"file": self.file, "object": self.id.to_string()}), more)
    }

    /// Another object of its file.
    pub fn sibling(&self, id: ObjectId) -> Self {
        Self { file: self.file.clone(), id }
    }

    /// The object whose `id` an operation gave.
    pub fn made(file: &AssetPath, result: &Json) -> Result<Self> {
        let id =
            ObjectId::parse(text(&result["id"])).ok_or_else(|| Error::new(Code::Internal, "An edit gave no id."))?;
        Ok(Self { file: file.clone(), id })
    }
}

impl Call<'_, '_> {
    fn open_scene(&self) -> Result<OpenScene<'_>> {
        Ok(self.host.memory.scene(self.editor()?))
    }

    /// The editor's active scene. With no editor, the one that was loaded last, or that Unity would open.
    pub fn scene(&self) -> Result<AssetPath> {
        self.open_scene()?.path(self.files())
    }

    /// The loaded scenes, the active one first.
    pub fn scenes(&self) -> Result<Vec<AssetPath>> {
        let others = match self.editor()? {
            Some(editor) => editor.scenes.iter().filter(|it| it.loaded).map(|it| it.path.clone()).collect(),
            None => lock(&self.host.added_scenes).clone(),
        };
        let active = self.scene()?;
        let others = others.iter().filter_map(|path| self.files().existing(path).ok()).filter(|path| *path != active);
        Ok([active.clone()].into_iter().chain(others).collect())
    }

    pub fn file_of(&self, target: &Target) -> Result<Arc<ObjectFile>> {
        self.project().objects(&target.file)
    }

    /// Every object of the loaded scenes, inactive ones too, depth first.
    pub fn objects(&self) -> Result<Vec<Target>> {
        self.objects_where(|_, _| true)
    }

    /// The objects that are selected in the editor, the active one first.
    pub fn selected_targets(&self) -> Result<Vec<Target>> {
        let target = |object: &Json| Target::made(&self.files().existing(text(&object["file"]))?, object);
        self.composer.selected_objects()?.iter().map(target).collect()
    }

    pub fn objects_where(&self, is_wanted: impl Fn(&ObjectFile, ObjectId) -> bool) -> Result<Vec<Target>> {
        let mut found = Vec::new();
        for scene in self.scenes()? {
            let file = self.project().objects(&scene)?;
            let all = file.walk(file.children(None), usize::MAX).into_iter().map(|visit| visit.object);
            found.extend(all.filter(|id| is_wanted(&file, *id)).map(|id| Target { file: scene.clone(), id }));
        }
        Ok(found)
    }

    /// The objects that have a component of this class, or of one that derives from it.
    pub fn objects_with(&self, class: &str) -> Result<Vec<Target>> {
        let project = self.project();
        let is_one = |file: &ObjectFile, component| {
            let found = project.class_of(file, component).ok().flatten();
            let mut names = found.iter().flat_map(|found| found.bases.iter().chain([&found.full_name]));
            names.any(|name| {
                name.eq_ignore_ascii_case(class)
                    || name.rsplit('.').next().is_some_and(|it| it.eq_ignore_ascii_case(class))
            })
        };
        self.objects_where(|file, object| file.components(object).into_iter().any(|component| is_one(file, component)))
    }

    /// The object that `entityId`, `instanceId`, `path` or `name` gives.
    pub fn target(&self) -> Result<Target> {
        self.target_by("")?.ok_or_else(|| {
            Error::invalid("No object is named.").next_step("Give `name`, `path`, `instanceId` or `entityId`.")
        })
    }

    /// The same for a prefix: with `parent`, `parentName` and the rest. `None` if none of them is given.
    pub fn target_by(&self, prefix: &str) -> Result<Option<Target>> {
        let given = |key: &str| match prefix {
            "" => self.args.get(key),
            _ => self.args.get(&format!("{prefix}{}{}", key[..1].to_uppercase(), &key[1..])),
        };
        let entity = given("entityId").as_str().map(|typed| typed.trim().parse().unwrap_or(-1));
        let id = entity.or(given("instanceId").as_i64()).filter(|id| *id != 0);
        match (id, given("path").as_str(), given("name").as_str()) {
            (Some(id), ..) => self.with_id(id).map(Some),
            (_, Some(path), _) => self.at_path(path).map(Some),
            (.., Some(name)) => self.named(name).map(Some),
            _ => Ok(None),
        }
    }

    pub fn with_id(&self, id: i64) -> Result<Target> {
        for scene in self.scenes()? {
            let (file, ids) = (self.project().objects(&scene)?, Ids::of(self.files(), &scene));
            if let Some(visit) = file.walk(file.children(None), usize::MAX).iter().find(|it| ids.get(it.object) == id) {
                return Ok(Target { file: scene, id: visit.object });
            }
        }
        Err(Error::not_found(format!("No object of the loaded scenes has the id {id}."))
            .next_step("`gameobject_find` gives the ids. Those that Unity itself shows do not work here."))
    }

    /// From a root, with or without a slash or the scene's name in front.
    pub fn at_path(&self, typed: &str) -> Result<Target> {
        let path = typed.replace('\\', "/").trim_matches('/').to_owned();
        let leaf = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        let is_at = |file: &ObjectFile, id, fold: fn(&str) -> String| {
            let own = || fold(&file.path_of(id)[1..]);
            let rest = || path.strip_prefix(file.path().stem())?.strip_prefix('/');
            file.name(id).to_lowercase().ends_with(&leaf)
                && (own() == fold(&path) || rest().is_some_and(|rest| own() == fold(rest)))
        };
        self.only(typed, is_at)
    }

    /// A name that several objects have is refused, where UnitySkills takes any. A name with a slash may be a path.
    pub fn named(&self, name: &str) -> Result<Target> {
        match self.only(name, |file, id, fold| fold(&file.name(id)) == fold(name)) {
            Err(error) if error.code == Code::NotFound && name.contains('/') => self.at_path(name),
            found => found,
        }
    }

    /// Letter case counts only if that leaves a match.
    fn only(&self, typed: &str, is_it: impl Fn(&ObjectFile, ObjectId, fn(&str) -> String) -> bool) -> Result<Target> {
        let mut found = self.objects_where(|file, id| is_it(file, id, str::to_owned))?;
        if found.is_empty() {
            found = self.objects_where(|file, id| is_it(file, id, str::to_lowercase))?;
        }
        if found.len() > 1 {
            let candidate = |target| Ok(format!("{} (instanceId {})", self.path_of(target)?, self.id_of(target)));
            return Err(Error::new(Code::Ambiguous, format!("{} objects are called {typed:.200}.", found.len()))
                .accepted(found.iter().take(MAX_CANDIDATES).map(candidate).collect::<Result<Vec<_>>>()?)
                .next_step("Give one's `instanceId`."));
        }
        found.pop().map_or_else(|| self.absent(typed), Ok)
    }

    fn absent(&self, typed: &str) -> Result<Target> {
        let names = self.objects()?.iter().map(|target| self.name_of(target)).collect::<Result<Vec<_>>>()?;
        Err(Error::not_found(format!("GameObject '{typed:.200}' not found in {}.", self.scene()?))
            .closest(typed.rsplit('/').next().unwrap_or(typed), names)
            .next_step("`gameobject_find` searches the loaded scenes."))
    }

    pub fn name_of(&self, target: &Target) -> Result<String> {
        Ok(self.file_of(target)?.name(target.id))
    }

    /// With no slash in front, as UnitySkills writes it.
    pub fn path_of(&self, target: &Target) -> Result<String> {
        Ok(self.file_of(target)?.path_of(target.id).split_off(1))
    }

    /// It comes from the file's own ids, so it survives a rename and a restart.
    pub fn id_of(&self, target: &Target) -> i64 {
        Ids::of(self.files(), &target.file).get(target.id)
    }

    /// `more`, after the object's `name`, `entityId`, `instanceId` and `path`.
    pub fn about(&self, target: &Target, more: Json) -> Result<Json> {
        let (id, name, path) = (self.id_of(target), self.name_of(target)?, self.path_of(target)?);
        Ok(extended(json!({"name": name, "entityId": id.to_string(), "instanceId": id, "path": path}), more))
    }

    /// `args` are those of `unity_object create`, but for `file` and `parent`.
    pub fn create(&mut self, parent: Option<&Target>, args: Json) -> Result<Target> {
        let file = parent.map_or_else(|| self.scene(), |parent| Ok(parent.file.clone()))?;
        let place = json!({"file": file, "parent": parent.map(|parent| parent.id.to_string())});
        Target::made(&file, &self.op("unity_object", "create", extended(place, args))?)
    }

    /// Values that are null are left out, and with none left nothing is done. For a null, call the operation itself.
    pub fn set(&mut self, target: &Target, component: &str, mut values: Json) -> Result<()> {
        values.as_object_mut().into_iter().for_each(|values| values.retain(|_, value| !value.is_null()));
        if values.as_object().is_some_and(serde_json::Map::is_empty) {
            return Ok(());
        }
        self.op("unity_object", "set", target.with(json!({"component": component, "values": values}))).map(drop)
    }

    /// By serialized name, in the form that [`Self::set`] takes.
    pub fn values(&mut self, target: &Target, component: &str) -> Result<Json> {
        let args = target.with(json!({"component": component, "limit": i32::MAX}));
        Ok(self.op("unity_object", "component_values", args)?["values"].take())
    }
}
