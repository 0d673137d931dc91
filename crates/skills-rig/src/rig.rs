//! A new project with one scene, and a server's view of it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use scenewright_engine::{ApplyOptions, Gated, Progress, Reply, Result, Session, Status, new_project_files};
use scenewright_link::Settings;
use scenewright_mock_editor::{MockEditor, Options};
use scenewright_plan::Environment;
use scenewright_skills::{Committed, Host, Job, Module, Request, Yes};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const SCENE: &str = "Assets/Main.unity";
const QUIET: Progress<'static> = &|_, _, _| ();

/// A folder has no bytes.
pub(crate) type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

pub struct Rig {
    pub root: PathBuf,
    pub host: Arc<Host>,
    pub session: Arc<Session>,
    mock: Option<MockEditor>,
    /// The last call's result, and whether the gate asked about it.
    pub(crate) last: RefCell<(Json, bool)>,
    folder: TempDir,
}

impl Rig {
    /// [`SCENE`] is empty, and there is no editor.
    pub fn new(families: &[&'static [Module]]) -> Self {
        let rig = Self::empty(families);
        new_project_files().into_iter().for_each(|(path, text)| rig.put(path, text));
        fs::create_dir_all(rig.root.join("Assets")).unwrap();
        rig.plan(json!([{"tool": "unity_scene", "op": "create", "args": {"file": SCENE}}]));
        rig
    }

    /// A project of its own with the same files.
    pub fn copy(&self, families: &[&'static [Module]]) -> Self {
        let copy = Self::empty(families);
        for (path, bytes) in self.tree() {
            match bytes {
                Some(bytes) => copy.put(path, bytes),
                None => fs::create_dir_all(copy.root.join(path)).unwrap(),
            }
        }
        copy
    }

    fn empty(families: &[&'static [Module]]) -> Self {
        // Applies wait for the disk, which a folder in memory spares them.
        let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
        let root = folder.path().join("My Game 狐");
        let session = Arc::new(session(&root, &folder));
        Self { root, host: Arc::new(Host::new(families)), session, mock: None, last: RefCell::default(), folder }
    }

    /// With the mock editor, which has [`SCENE`] open.
    pub fn linked(mut self) -> Self {
        let (home, status_folder) = (self.folder.path().join("home"), self.folder.path().join("status"));
        self.mock = Some(MockEditor::start(Options::new(&self.root, &status_folder).scene(SCENE)));
        let settings = Settings { home, status_folder, hub_port: 0, program: None, speed: 20 };
        self.session = Arc::new(session(&self.root, &self.folder).linked(settings));
        self
    }

    pub fn mock(&self) -> &MockEditor {
        self.mock.as_ref().expect("the rig has no editor")
    }

    pub fn put(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Applies steps of the registry's own operations.
    #[track_caller]
    pub fn plan(&self, steps: Json) {
        let plan = self.session.plan(json!({"steps": steps}), QUIET).unwrap_or_else(|error| panic!("{error}"));
        let options = ApplyOptions { approved: true, keep: false, strict: false };
        assert_done(self.session.apply(Some(&plan.plan_id), options, QUIET));
    }

    /// The answer of one of the registry's reads, which shows an effect by another way than the skill's.
    #[track_caller]
    pub fn read(&self, tool: &str, op: &str, args: Json) -> Json {
        Reply::from(self.session.call(tool, op, args, QUIET).unwrap_or_else(|error| panic!("{error}"))).json
    }

    /// Of an object of [`SCENE`], as its file has them. `GameObject` gives its own.
    #[track_caller]
    pub fn values(&self, object: &str, component: &str) -> Json {
        let component = Some(component).filter(|name| *name != "GameObject");
        let args = json!({"file": SCENE, "object": object, "component": component, "limit": 10_000});
        self.read("unity_object", "component_values", args)["values"].take()
    }

    /// Of every object of [`SCENE`], depth first.
    pub fn paths(&self) -> Json {
        crate::column(
            &self.read("unity_scene", "hierarchy", json!({"file": SCENE, "limit": 10_000}))["objects"],
            "path",
        )
    }

    /// The gate gets a yes whenever it asks.
    pub fn try_call(&self, name: &str, args: &Json) -> Result<Json> {
        let skill = self.host.skill(name).unwrap_or_else(|| panic!("there is no skill {name}"));
        let request = Request { skill, args: skill.check(args.as_object().unwrap())? };
        let (mut prepared, mut yes) = (self.host.prepare_one(&self.session, &request, false)?, Yes::None);
        loop {
            match prepared.commit(&self.host, &self.session, yes)? {
                Committed::Asks(asking) => (prepared, yes) = (*asking, Yes::Client),
                Committed::Done(mut results) => {
                    self.last.replace((results[0].clone().unwrap_or_default(), yes == Yes::Client));
                    return results.remove(0);
                }
            }
        }
    }

    #[track_caller]
    pub fn call(&self, name: &str, args: Json) -> Json {
        self.try_call(name, &args).unwrap_or_else(|error| panic!("{name} {args}: {error}"))
    }

    /// The call must fail with these words, and change nothing.
    #[track_caller]
    pub fn refuses(&self, name: &str, args: Json, words: &str) {
        let before = self.tree();
        let error = self.try_call(name, &args).expect_err(name).to_string();
        assert!(error.contains(words), "no {words:?} in: {error}");
        assert!(self.tree() == before, "{name} {args} changed a file");
    }

    /// The job that a result names, once it has ended.
    #[track_caller]
    pub fn job(&self, result: &Json) -> Job {
        self.host.jobs.wait(result["jobId"].as_str().expect("no jobId"), Duration::from_secs(300)).unwrap()
    }

    #[track_caller]
    pub(crate) fn undo(&self, plan_id: &str) {
        assert_done(self.session.undo(Some(plan_id), true));
    }

    pub(crate) fn filled(&self, args: &Json) -> Json {
        let filled = |value: &Json| self.last.borrow().0.get(value.as_str()?.strip_prefix('$')?).cloned();
        args.as_object().unwrap().iter().map(|(key, value)| (key, filled(value).unwrap_or(value.clone()))).collect()
    }

    pub(crate) fn tree(&self) -> Tree {
        let is_kept =
            |entry: &walkdir::DirEntry| !["Library", "Temp", "Logs"].iter().any(|name| entry.file_name() == *name);
        let paths = WalkDir::new(&self.root).into_iter().filter_entry(is_kept).map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.strip_prefix(&self.root).unwrap().to_owned(), fs::read(&path).ok())).collect()
    }

    /// With the independent checker of scenes and prefabs, where the run has one.
    pub(crate) fn verify(&self) {
        let is_checked = |path: &PathBuf| path.extension().is_some_and(|it| it == "unity" || it == "prefab");
        let files: Vec<_> = self.tree().into_keys().filter(is_checked).map(|path| self.root.join(path)).collect();
        if let Some((verifier, python)) = env::var_os("SCENEWRIGHT_VERIFIER").zip(env::var_os("SCENEWRIGHT_PYTHON")) {
            let output = Command::new(python).arg(verifier).args(files).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        }
    }
}

fn session(root: &Path, folder: &TempDir) -> Session {
    Session::with_environment(root.to_owned(), "tests", Environment::new(Some(folder.path().join("home")))).unwrap()
}

#[track_caller]
fn assert_done(gated: Result<Gated>) {
    let Gated::Ran(outcome) = gated.unwrap_or_else(|error| panic!("{error}")) else { panic!("the gate asked") };
    assert_eq!(outcome.status, Status::Done, "{}", outcome.text);
}
