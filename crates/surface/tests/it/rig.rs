//! A surface on a scratch project. Every write is checked, and in the end undone.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use scenewright_engine::{ApplyOptions, Files, Gated, Progress, Result, Session, Status};
use scenewright_link::Settings;
use scenewright_mock_editor::{MockEditor, Options};
use scenewright_plan::Environment;
use scenewright_surface::{Failure, Host, Invocation, Offer, SURFACES, Start};
use serde_json::Value as Json;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const QUIET: Progress<'static> = &|_, _, _| ();
pub const STAGE: &str = "Assets/Stage.unity";

/// A folder has no bytes.
type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

pub struct Rig {
    pub root: PathBuf,
    pub host: Arc<Host>,
    pub session: Result<Session>,
    pub mock: Option<MockEditor>,
    /// Each write's plan, and the files before it.
    written: RefCell<Vec<(String, Tree)>>,
    folder: TempDir,
}

impl Rig {
    pub fn listing(&self) -> Vec<scenewright_surface::Listed> {
        scenewright_surface::Roster::bare(&self.host).listing()
    }

    /// In a folder that is no Unity project.
    pub fn nowhere(surface: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("My Avatar 狐");
        fs::create_dir(&root).unwrap();
        let session = Err(Files::find_root(&root).unwrap_err());
        Self { host: host(surface, &root, false), root, session, mock: None, written: RefCell::default(), folder }
    }

    /// `vrchat`, on the avatar crate's small project.
    pub fn fox() -> Self {
        let mut rig = Self::nowhere("vrchat");
        for (path, bytes) in tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../avatar/tests/fixtures/fox")) {
            bytes.into_iter().for_each(|bytes| rig.put(&path, bytes));
        }
        rig.session = Ok(rig.new_session());
        rig
    }

    /// With the mock editor, which has `STAGE` open.
    pub fn linked(mut self) -> Self {
        let status_folder = self.folder.path().join("status");
        self.mock = Some(MockEditor::start(Options::new(&self.root, &status_folder).scene(STAGE)));
        let settings = Settings { home: self.home(), status_folder, hub_port: 0, program: None, speed: 20 };
        self.session = Ok(self.new_session().linked(settings));
        self
    }

    pub fn restart(&mut self, has_underscores: bool) {
        self.host = host(self.host.offer.surface.name, &self.root, has_underscores);
    }

    fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    pub fn new_session(&self) -> Session {
        Session::with_environment(self.root.clone(), "tests", Environment::new(Some(self.home()))).unwrap()
    }

    pub fn session(&self) -> &Session {
        self.session.as_ref().unwrap()
    }

    pub fn mock(&self) -> &MockEditor {
        self.mock.as_ref().unwrap()
    }

    pub fn put(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn start(&self, tool: &str, args: &Json) -> Result<Start, Failure> {
        let session = self.session.as_ref().map_err(Clone::clone);
        Invocation::start(&self.host, tool, args.as_object().unwrap().clone(), session, QUIET)
    }

    /// The result, and whether the gate asked for a yes, which it then gets.
    fn call(&self, tool: &str, args: &Json) -> Result<(Json, bool), Failure> {
        let write = match self.start(tool, args)? {
            Start::Answered(answer) => return Ok((answer, false)),
            Start::Pictured(image) => return Ok((image.mime_type.into(), false)),
            Start::Write(write) => write,
        };
        let session = self.session();
        let (plan, note) = write.plan(session, QUIET)?;
        let options = ApplyOptions { approved: false, keep: false, strict: false };
        let (gated, has_asked) = match session.apply(Some(&plan.plan_id), options, QUIET)? {
            Gated::NeedsApproval(question) => (session.agree(&question, QUIET)?, true),
            ran => (ran, false),
        };
        let Gated::Ran(outcome) = gated else { panic!("{tool} asked twice") };
        Ok((write.finish(session, QUIET, (&plan, &note), &outcome)?, has_asked))
    }

    #[track_caller]
    fn succeed(&self, tool: &str, args: &Json, asks: bool) -> Json {
        match self.call(tool, args) {
            Ok((result, has_asked)) => {
                assert_eq!(has_asked, asks, "whether {tool} {args} asked");
                result
            }
            Err(failure) => panic!("{tool} {args}: {}", failure.worded(&self.host).0),
        }
    }

    /// A call that changes no file.
    #[track_caller]
    pub fn get(&self, tool: &str, args: Json) -> Json {
        let before = tree(&self.root);
        let result = self.succeed(tool, &args, false);
        assert!(tree(&self.root) == before, "{tool} {args} changed a file");
        result
    }

    /// A write that runs unasked.
    #[track_caller]
    pub fn edit(&self, tool: &str, args: Json) -> Json {
        self.write(tool, &args, false)
    }

    /// A write that must ask.
    #[track_caller]
    pub fn risk(&self, tool: &str, args: Json) -> Json {
        self.write(tool, &args, true)
    }

    /// A command for the editor, which cannot be undone.
    #[track_caller]
    pub fn command(&self, tool: &str, args: Json, asks: bool) -> Json {
        self.succeed(tool, &args, asks)
    }

    #[track_caller]
    fn write(&self, tool: &str, args: &Json, asks: bool) -> Json {
        let before = tree(&self.root);
        let result = self.succeed(tool, args, asks);
        let after = tree(&self.root);
        assert!(after != before, "{tool} {args} changed nothing");
        assert!(!result["warnings"].to_string().contains("reading it again failed"), "{result}");
        let changed = after.iter().filter(|(path, bytes)| before.get(*path) != Some(bytes));
        verify(changed.map(|(path, _)| self.root.join(path)));
        self.written.borrow_mut().push((result["planId"].as_str().unwrap().into(), before));
        result
    }

    /// The call must fail with these words, and change nothing. It gives the `error`.
    #[track_caller]
    pub fn refusal(&self, tool: &str, args: Json, words: &str) -> Json {
        let before = tree(&self.root);
        let (text, mut json) = match self.call(tool, &args) {
            Ok((result, _)) => panic!("{tool} {args} gave {result}"),
            Err(failure) => failure.worded(&self.host),
        };
        assert!(text.contains(words), "no {words:?} in: {text}");
        assert!(tree(&self.root) == before, "{tool} {args} changed a file");
        json["error"].take()
    }

    #[track_caller]
    pub fn undo(&self) {
        let (plan_id, before) = self.written.borrow_mut().pop().unwrap();
        let Gated::Ran(outcome) = self.session().undo(Some(&plan_id), true).unwrap() else { panic!("undo asked") };
        assert_eq!(outcome.status, Status::Done, "{}", outcome.text);
        assert!(tree(&self.root) == before, "other bytes after:\n{}", outcome.text);
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        while !std::thread::panicking() && !self.written.borrow().is_empty() {
            self.undo();
        }
    }
}

fn host(surface: &str, folder: &Path, has_underscores: bool) -> Arc<Host> {
    let surface = SURFACES.iter().find(|known| known.name == surface).unwrap();
    Arc::new(Host::new(Offer { has_underscores, ..Offer::of(surface) }, folder.to_owned(), None))
}

fn tree(root: &Path) -> Tree {
    let entries =
        WalkDir::new(root).into_iter().filter_entry(|it| it.file_name() != "Library" && it.file_name() != "Temp");
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).ok())).collect()
}

/// With the independent checker of scenes and prefabs, where the run has one.
fn verify(changed: impl Iterator<Item = PathBuf>) {
    let files: Vec<_> = changed.filter(|it| it.extension().is_some_and(|it| it == "unity" || it == "prefab")).collect();
    if let Some(verifier) = env::var_os("SCENEWRIGHT_VERIFIER").filter(|_| !files.is_empty()) {
        let output =
            Command::new(env::var_os("SCENEWRIGHT_PYTHON").unwrap()).arg(verifier).args(files).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}

/// `found` has every key of `wanted`, at any depth. Lists must be as long as each other, and 1 is 1.0.
#[track_caller]
pub fn assert_holds(found: &Json, wanted: Json) {
    fn holds(found: &Json, wanted: &Json) -> bool {
        match (found, wanted) {
            (Json::Object(found), Json::Object(wanted)) => {
                wanted.iter().all(|(key, wanted)| found.get(key).is_some_and(|found| holds(found, wanted)))
            }
            (Json::Array(found), Json::Array(wanted)) => {
                found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| holds(found, wanted))
            }
            (Json::Number(found), Json::Number(wanted)) => found.as_f64() == wanted.as_f64(),
            _ => found == wanted,
        }
    }
    assert!(holds(found, &wanted), "wanted {wanted}\n found {found}");
}

/// One key of each row.
pub fn column(rows: &Json, key: &str) -> Json {
    rows.as_array().unwrap_or_else(|| panic!("no list: {rows}")).iter().map(|row| row[key].clone()).collect()
}
