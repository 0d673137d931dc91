//! "The open scene" and instance ids, for tools that were made for an editor.

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use scenewright_avatar::Fields;
use scenewright_engine::Situation;
use scenewright_files::{AssetPath, Code, Error, Files, Result};
use scenewright_project::{ObjectFile, ObjectId, Project};
use scenewright_yaml::{Guid, Value};
use xxhash_rust::xxh64::xxh64;

use crate::call::Call;

#[derive(Default)]
pub struct Memory(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    /// With its GUID, so that it stays open when it is moved.
    scene: Option<(String, Option<Guid>)>,
    /// The prefabs whose ids were given out, which are searched first.
    prefabs: BTreeSet<AssetPath>,
}

/// The scene that a call means. It is looked for only if the call turns out to need it.
pub struct OpenScene<'a> {
    memory: &'a Memory,
    /// Empty if the editor's scene was never saved. `None` with no editor.
    in_editor: Option<String>,
    pub is_dirty: bool,
}

impl Call<'_> {
    pub fn open_scene(&self) -> Result<OpenScene<'_>> {
        Ok(self.host.memory.scene(self.session()?.open_in_editor()?.as_ref()))
    }
}

impl Memory {
    pub fn scene(&self, editor: Option<&Situation>) -> OpenScene<'_> {
        let active = editor.map(Situation::active_scene);
        OpenScene {
            memory: self,
            in_editor: active.map(|scene| scene.map(|scene| scene.path.clone()).unwrap_or_default()),
            is_dirty: active.flatten().is_some_and(|scene| scene.dirty),
        }
    }

    pub fn open(&self, files: &Files, scene: &AssetPath) {
        self.lock().scene = Some((scene.to_string(), files.guid_of(scene).ok().flatten()));
    }

    fn lock(&self) -> MutexGuard<'_, Remembered> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl OpenScene<'_> {
    /// The editor's, or else the one that was open last.
    pub fn path(&self, files: &Files) -> Result<AssetPath> {
        let remembered = self.memory.lock().scene.clone();
        let scene = match (&self.in_editor, remembered) {
            (Some(path), _) if path.is_empty() => {
                let error = Error::invalid("The editor's open scene has never been saved, so it has no file.");
                return Err(error.next_step("Save it in Unity, or open another with `unity_scene open`."));
            }
            (Some(path), _) => files.existing(path)?,
            (None, Some((path, guid))) => find_again(files, &path, guid)?,
            (None, None) => first_scene(files)?,
        };
        self.memory.open(files, &scene);
        Ok(scene)
    }

    pub fn objects(&self, project: &Project) -> Result<Arc<ObjectFile>> {
        project.objects(&self.path(project.files())?)
    }

    pub fn ids(&self, files: &Files, file: &AssetPath) -> Ids {
        if file.extension() != "unity" {
            self.memory.lock().prefabs.insert(file.clone());
        }
        Ids::of(files, file)
    }

    /// The GameObject with this id, in the open scene or in a prefab.
    pub fn with_id(&self, project: &Project, id: i64) -> Result<(Arc<ObjectFile>, ObjectId)> {
        let (scene, prefabs) = (self.objects(project).ok(), self.memory.lock().prefabs.clone());
        let search = |file: Arc<ObjectFile>| {
            let (ids, visits) = (Ids::of(project.files(), file.path()), file.walk(file.children(None), usize::MAX));
            visits.into_iter().filter(move |it| ids.get(it.object) == id).map(move |it| (Arc::clone(&file), it.object))
        };
        let shown = prefabs.iter().filter_map(|path| project.objects(path).ok());
        let mut found: Vec<_> = scene.into_iter().chain(shown).flat_map(search).collect();
        if found.is_empty() {
            // The id may be from before a restart.
            let assets = project.files().assets()?;
            let others = assets.iter().filter(|path| path.extension() == "prefab" && !prefabs.contains(*path));
            found.extend(others.filter_map(|path| project.objects_once(path).ok()).flat_map(search));
        }
        match found.pop() {
            Some(only) if found.is_empty() => Ok(only),
            Some(last) => Err(Error::new(Code::Ambiguous, format!("Several objects have the id #{id}."))
                .accepted(found.iter().chain([&last]).map(|(file, object)| file.path_of(*object)))
                .next_step("Give the object's path.")),
            None => Err(Error::not_found(format!("No object of the open scene or of a prefab has the id #{id}."))
                .next_step("`unity_scene hierarchy` lists the ids. Those that Unity itself gives do not work here.")),
        }
    }
}

/// Instance ids that come from the file's own, and so survive a rename, a reload and a restart.
#[derive(Clone, Copy)]
pub struct Ids(u64);

impl Ids {
    pub fn of(files: &Files, file: &AssetPath) -> Self {
        let name = files.guid_of(file).ok().flatten().map_or_else(|| file.to_string(), |guid| guid.to_string());
        Self(xxh64(name.as_bytes(), 0))
    }

    /// Positive, and within 32 bits as Unity's are.
    pub fn get(self, object: ObjectId) -> i64 {
        (xxh64(object.to_string().as_bytes(), self.0) % i32::MAX as u64) as i64 + 1
    }
}

fn find_again(files: &Files, path: &str, guid: Option<Guid>) -> Result<AssetPath> {
    let moved = || files.existing(files.path_of(guid?).ok()??.as_str()).ok();
    files.existing(path).ok().or_else(moved).ok_or_else(|| {
        Error::not_found(format!("The open scene, {path}, is gone.")).next_step("Open one with `unity_scene open`.")
    })
}

/// The one that Unity had open last, or else the first of the build, or else the first by its path.
fn first_scene(files: &Files) -> Result<AssetPath> {
    let last_open = || {
        let text = fs::read_to_string(files.root().join("Library/LastSceneManagerSetup.txt")).ok()?;
        listed_scene(files, Value::parse_map(&text).ok()?.list("sceneSetups"), "isActive")
    };
    let in_build = || listed_scene(files, settings(files, "EditorBuildSettings").ok()?.list("m_Scenes"), "enabled");
    if let Some(scene) = last_open().or_else(in_build) {
        return Ok(scene);
    }
    let is_scene = |path: &&AssetPath| path.extension() == "unity" && path.package_name().is_none();
    files.assets()?.iter().find(is_scene).cloned().ok_or_else(|| {
        Error::not_found("No scene is open, and there is none under Assets.")
            .next_step("Give a prefab's path as the target, or open a package's scene with `unity_scene open`.")
    })
}

fn listed_scene(files: &Files, list: &[Value], flag: &str) -> Option<AssetPath> {
    list.iter().filter(|entry| entry.flag(flag)).find_map(|entry| files.existing(entry.string("path")).ok())
}

/// The fields of a file in ProjectSettings.
pub fn settings(files: &Files, name: &str) -> Result<Value> {
    let yaml = files.read_yaml(&files.existing(&format!("ProjectSettings/{name}.asset"))?)?;
    Ok(yaml.documents().next().map_or(Value::List(Vec::new()), |document| document.body().to_value()))
}
