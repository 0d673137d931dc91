//! A stand-in editor on a project's folder. It holds Unity's lock, compiles the project's scripts, and starts a new
//! process for each domain.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Stdio};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::csc::Assembly;
use crate::program::{Build, Program, sources_in, stand_in};

const PATIENCE: Duration = Duration::from_secs(120);
/// The exit status of a domain that is to be followed by another.
const RELOADS: i32 = 10;

#[derive(Default)]
struct State {
    lines: Vec<String>,
    /// `None` between domains.
    input: Option<ChildStdin>,
    is_quitting: bool,
    has_ended: bool,
}

type Shared = Arc<(Mutex<State>, Condvar)>;

/// Dropping it quits the editor.
pub struct Editor {
    shared: Shared,
    domains: Option<JoinHandle<()>>,
}

impl Editor {
    /// The editor, with both halves of the package beside it.
    pub fn program() -> Program {
        build().compile()
    }

    /// With `scene` open, or an untitled one if that is empty. It loads our package if the project has it embedded.
    pub fn start(project: &Path, home: &Path, scene: &str) -> Self {
        let (program, shared) = (Self::program(), Shared::default());
        fs::create_dir_all(project.join("Temp")).expect("the project can be written");
        let lock = File::create(project.join("Temp/UnityLockfile")).expect("the project can be written");
        lock.lock().expect("no other editor has the project");
        let mut command = program.command(home);
        command.current_dir(project).args(["-scene", scene, "-dataPath"]).arg(project.join("Assets"));
        command.env("UNITY_MCP_STATUS_DIR", home.with_file_name("status")).env("SCENEWRIGHT_HUB_PORT", "0");
        command.args(compile(&program, project).expect("the project's scripts compile"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let (state, project) = (Arc::clone(&shared), project.to_owned());
        let domains = thread::spawn(move || {
            while run_domain(&mut command, &state, || compile(&program, &project)) {}
            drop((lock, fs::remove_dir_all(project.join("Temp"))));
            state.0.lock().unwrap().has_ended = true;
            state.1.notify_all();
        });
        let editor = Self { shared, domains: Some(domains) };
        editor.wait_for_log("@loaded", 0);
        editor
    }

    /// Acts as a person, and returns when that is done.
    ///
    /// | Order | Does |
    /// | --- | --- |
    /// | `add NAME` | Adds an object to the active scene, unsaved |
    /// | `menu PATH`, `focus`, `press LABEL` | Opens a window, focuses it, and presses its button once that shows |
    /// | `reload` | Reloads the domain |
    /// | `fact NAME` | Makes something so, such as `saves_fail` or `imports_fail` |
    pub fn order(&self, words: &[&str]) {
        let mark = self.tell(words);
        self.wait_for_log("@obeyed", mark);
    }

    /// Holds the main thread, as a dialog does, while `work` runs.
    pub fn blocked<T>(&self, work: impl FnOnce() -> T) -> T {
        self.wait_for_log("Blocked", self.tell(&["block"]));
        let result = work();
        self.order(&["go on"]);
        result
    }

    /// The lines so far. `Harm:` marks a dialog or lost work, `Window:` what a window shows, and `@loaded` a domain.
    pub fn log(&self) -> Vec<String> {
        self.shared.0.lock().unwrap().lines.clone()
    }

    /// The first line from number `from` on that contains `text`.
    pub fn wait_for_log(&self, text: &str, from: usize) -> String {
        let find = |state: &State| state.lines[from..].iter().find(|line| line.contains(text)).cloned();
        let is_waiting = |state: &mut State| !state.has_ended && find(state).is_none();
        let found =
            find(&self.shared.1.wait_timeout_while(self.shared.0.lock().unwrap(), PATIENCE, is_waiting).unwrap().0);
        found.unwrap_or_else(|| panic!("the editor never logged {text:?}, only {:#?}", self.log()))
    }

    /// Gives the log's length just before.
    fn tell(&self, words: &[&str]) -> usize {
        let is_away = |state: &mut State| !state.has_ended && state.input.is_none();
        let mut state = self.shared.1.wait_timeout_while(self.shared.0.lock().unwrap(), PATIENCE, is_away).unwrap().0;
        writeln!(state.input.as_mut().expect("the editor runs"), "{}", words.join("\t")).expect("the editor listens");
        state.lines.len()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if let Ok(mut state) = self.shared.0.lock() {
            (state.is_quitting, state.input) = (true, None);
        }
        drop(self.domains.take().map(JoinHandle::join));
    }
}

fn build() -> Build {
    Build::editor([stand_in("editor-host")])
}

/// Whether another follows.
fn run_domain(
    command: &mut std::process::Command,
    shared: &Shared,
    compile: impl Fn() -> Result<Vec<PathBuf>, String>,
) -> bool {
    let mut child = command.spawn().expect("`dotnet` starts");
    for line in BufReader::new(child.stdout.take().expect("the output is piped")).lines().map_while(Result::ok) {
        let verdict = (line == "@compile").then(|| match compile() {
            Ok(assemblies) => {
                assemblies.iter().fold("compiled".to_owned(), |line, path| format!("{line}\t{}", path.display()))
            }
            Err(errors) => format!("failed\t{}", errors.lines().collect::<Vec<_>>().join("\t")),
        });
        let mut state = shared.0.lock().unwrap();
        if line == "@loaded" {
            state.input = child.stdin.take().filter(|_| !state.is_quitting);
        }
        if let Some((verdict, input)) = verdict.zip(state.input.as_mut()) {
            drop(writeln!(input, "{verdict}"));
        }
        state.lines.push(line);
        shared.1.notify_all();
    }
    shared.0.lock().unwrap().input = None;
    child.wait().expect("the editor can be waited for").code() == Some(RELOADS)
}

/// The scripts in `Assets`, as Unity's two default assemblies.
fn compile(program: &Program, project: &Path) -> Result<Vec<PathBuf>, String> {
    let is_for_editor =
        |path: &PathBuf| path.strip_prefix(project).is_ok_and(|own| own.iter().any(|name| name == "Editor"));
    let build = build();
    let (editor, game) = sources_in(&[project.join("Assets")]).into_iter().partition(is_for_editor);
    let mut references =
        ["UnityEngine.dll", "Scenewright.dll"].map(|name| program.path().with_file_name(name)).to_vec();
    for (name, sources) in [("Assembly-CSharp", game), ("Assembly-CSharp-Editor", editor)] {
        let assembly = Assembly { name, sources, symbols: build.symbols_of(name), is_program: false };
        if !assembly.sources.is_empty() {
            references.push(assembly.try_compile(&references, project)?);
        }
    }
    Ok(references.split_off(2))
}
