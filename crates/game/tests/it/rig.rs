use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use scenewright_game::{Answer, Play};
use scenewright_link::Settings;
use scenewright_link::package::Peers;
use scenewright_plan::Policy;
use scenewright_stand_in::{Build, Player, Program};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// Only a test that fails waits this long.
pub const LONG: Duration = Duration::from_secs(60);
static PROGRAM: LazyLock<Program> = LazyLock::new(|| Build::test_game().compile());

/// A home and a project of its own.
pub struct Rig {
    folder: TempDir,
    pub root: PathBuf,
    pub peers: Peers,
}

impl Rig {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (root, home) = (folder.path().join("Game"), folder.path().join("home"));
        fs::create_dir_all(root.join("Assets")).unwrap();
        let status_folder = folder.path().join("status");
        let peers = Peers::new(Settings { home, status_folder, hub_port: 0, program: None, speed: 10 });
        peers.start().unwrap();
        Self { folder, root, peers }
    }

    pub fn playing(scene: &str) -> (Self, Player) {
        let rig = Self::new();
        let player = rig.start(&["-scene", scene]);
        rig.play().game_within(LONG).unwrap();
        (rig, player)
    }

    pub fn start(&self, args: &[&str]) -> Player {
        PROGRAM.start(&self.peers.settings().home, &[args, &["-fps", "240"]].concat())
    }

    pub fn play(&self) -> Play<'_> {
        Play::new(&self.root, self.folder.path().join("own"), self.peers.clone(), Policy::default(), &|_, _, _| ())
    }

    pub fn call(&self, op: &str, args: Json) -> Result<Answer> {
        self.play().call(op, args)
    }

    #[track_caller]
    pub fn done(&self, op: &str, args: Json) -> Json {
        let answer = self.call(op, args).unwrap();
        assert!(!answer.is_negative, "{:#}", answer.json);
        answer.json
    }

    /// It ran, and failed with these words.
    #[track_caller]
    pub fn failed(&self, op: &str, args: Json, words: &str) -> Json {
        let Answer { json, is_negative, .. } = self.call(op, args).unwrap();
        assert!(is_negative && json["error"]["message"].as_str().unwrap().contains(words), "{json:#}");
        json
    }

    #[track_caller]
    pub fn refused(&self, op: &str, args: Json, code: Code, words: &str) -> Error {
        let error = self.call(op, args).unwrap_err();
        assert!(error.code == code && error.message.contains(words), "{error:?}");
        error
    }

    /// What the game's label says after this action, by the action's own answer.
    #[track_caller]
    pub fn says(&self, op: &str, args: Json) -> String {
        let answer = self.done(op, args);
        let status = list(&answer["changes"]["changed"]).iter().find(|change| change["path"] == "/Canvas/Status");
        status.unwrap_or_else(|| panic!("{answer:#}"))["to"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn values(&self, name: &str, component: &str) -> Json {
        self.done("inspect", json!({"name": name, "component": component}))["components"][0]["values"].take()
    }

    /// One of the test game's custom tools.
    pub fn tool(&self, name: &str, args: Json) -> Answer {
        self.play().game().unwrap().perform("call", &json!({"name": name, "args": args}), LONG).unwrap()
    }

    pub fn messages(&self) -> Vec<String> {
        column(&self.done("log", json!({}))["entries"], "message")
    }
}

pub fn list(value: &Json) -> &[Json] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

pub fn column(rows: &Json, key: &str) -> Vec<String> {
    list(rows).iter().map(|row| row[key].as_str().unwrap_or_default().to_owned()).collect()
}

#[track_caller]
pub fn until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < LONG, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}
