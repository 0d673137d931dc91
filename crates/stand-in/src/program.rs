//! Which assemblies make a program, and with which symbols.

use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::csc::{Assembly, dotnet};
use crate::player::Player;

const UNITY_2022: [&str; 2] = ["UNITY_2021_3_OR_NEWER", "UNITY_2022_3_OR_NEWER"];
const UNITY_6: [&str; 3] = ["UNITY_2023_1_OR_NEWER", "UNITY_6000_0_OR_NEWER", "UNITY_6000_2_OR_NEWER"];
const OPTIONAL_FOLDERS: [&str; 3] = ["ugui", "elements", "input"];
const OPTIONAL_SYMBOLS: [&str; 6] = [
    "SCENEWRIGHT_UGUI",
    "SCENEWRIGHT_TMP",
    "SCENEWRIGHT_ELEMENTS",
    "SCENEWRIGHT_INPUT",
    "SCENEWRIGHT_IMAGES",
    "ENABLE_INPUT_SYSTEM",
];

/// The repository's `unity/`.
pub fn package_folder() -> PathBuf {
    repository().join("unity")
}

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is in `crates`")
}

pub(crate) fn stand_in(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("csharp").join(folder)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Development,
    Release,
    Editor,
}

/// By default a development player of Unity 2022.3, with every optional package.
#[derive(Clone)]
pub struct Build {
    kind: Kind,
    unity_6: bool,
    optional_packages: bool,
    symbols: Vec<String>,
    sources: Vec<PathBuf>,
}

impl Build {
    /// A game from these files, and the `.cs` files in these folders. One has `Main`, which calls `StandIn.Loop.Run`.
    pub fn game<P: Into<PathBuf>>(sources: impl IntoIterator<Item = P>) -> Self {
        let sources = sources.into_iter().map(Into::into).collect();
        Self { kind: Kind::Development, unity_6: false, optional_packages: true, symbols: Vec::new(), sources }
    }

    /// The game in `csharp/game`.
    pub fn test_game() -> Self {
        Self::game([stand_in("game")])
    }

    /// As [`Self::game`], with the stand-in for `UnityEditor` and both halves of the package.
    pub fn editor<P: Into<PathBuf>>(sources: impl IntoIterator<Item = P>) -> Self {
        Self { kind: Kind::Editor, ..Self::game(sources) }
    }

    /// One more file or folder of the game.
    pub fn with_source(mut self, source: impl Into<PathBuf>) -> Self {
        self.sources.push(source.into());
        self
    }

    /// A scripting define symbol of the project.
    pub fn define(mut self, symbol: &str) -> Self {
        self.symbols.push(symbol.to_owned());
        self
    }

    pub fn unity_6(self) -> Self {
        Self { unity_6: true, ..self }
    }

    pub fn release(self) -> Self {
        Self { kind: Kind::Release, ..self }
    }

    /// With no uGUI, TextMeshPro, UI Toolkit, Input System or Image Conversion.
    pub fn without_optional_packages(self) -> Self {
        Self { optional_packages: false, ..self }
    }

    /// Compiles each assembly that is not in the cache. Panics with the compiler's errors.
    pub fn compile(&self) -> Program {
        let mut engine = vec![stand_in("engine")];
        engine.extend(OPTIONAL_FOLDERS.iter().filter(|_| self.optional_packages).map(|folder| stand_in(folder)));
        let mut layers = vec![("UnityEngine", engine), ("Scenewright", vec![package_folder().join("Runtime")])];
        if self.kind == Kind::Editor {
            layers[0].1.push(stand_in("editor"));
            layers.push(("Scenewright.Editor", vec![package_folder().join("Editor")]));
        }
        layers.push(("Game", self.sources.clone()));
        let mut built = Vec::new();
        for (name, places) in layers {
            let symbols = self.symbols_of(name);
            let assembly = Assembly { name, sources: sources_in(&places), symbols, is_program: name == "Game" };
            built.push(assembly.compile(&built));
        }
        Program(built.pop().expect("the game was built"))
    }

    /// The engine gets only those that it reads, so that builds can share it.
    pub(crate) fn symbols_of(&self, assembly: &str) -> Vec<&str> {
        let mut symbols = UNITY_2022.to_vec();
        symbols.extend(UNITY_6.iter().filter(|_| self.unity_6));
        symbols.extend((self.kind == Kind::Editor).then_some("UNITY_EDITOR"));
        if assembly != "UnityEngine" {
            symbols.extend((self.kind == Kind::Development).then_some("DEVELOPMENT_BUILD"));
            symbols.extend(OPTIONAL_SYMBOLS.iter().filter(|_| self.optional_packages));
            symbols.extend(self.symbols.iter().map(String::as_str));
        }
        symbols
    }
}

pub(crate) fn sources_in(places: &[PathBuf]) -> Vec<PathBuf> {
    let entries = places.iter().flat_map(|place| WalkDir::new(place).sort_by_file_name());
    let paths = entries.map(|entry| entry.unwrap_or_else(|error| panic!("{error}")).into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "cs")).collect()
}

/// A compiled game or editor.
#[derive(Clone)]
pub struct Program(pub(crate) PathBuf);

impl Program {
    /// The path of `Game.dll`. The other assemblies are beside it.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// It ends when its standard input closes.
    pub fn command(&self, home: &Path) -> Command {
        let mut command = dotnet();
        command.arg(&self.0).env("SCENEWRIGHT_HOME", home);
        command
    }

    /// Starts it with `home` as Scenewright's home.
    ///
    /// | Argument | Meaning |
    /// | --- | --- |
    /// | `-scene NAME` | The first scene |
    /// | `-fps N` | 60 by default, and 0 never waits. To the game, every frame is a sixtieth of a second |
    /// | `-unfocused`, `-hidden`, `-nographics` | It has no focus; it draws no frame; it has no graphics device |
    /// | `-resources FOLDER` | Has the build's text assets, as `.json` files |
    pub fn start(&self, home: &Path, arguments: &[&str]) -> Player {
        Player::start(self.command(home).args(arguments))
    }
}
