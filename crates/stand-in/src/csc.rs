//! Runs the compiler as Unity would: C# 9 on .NET Standard 2.1. Every warning is an error.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::program::repository;

/// Unity, too, is silent on fields that only its serializer sets.
const OPTIONS: &str =
    "-nologo -nostdlib -utf8output -deterministic -optimize -langversion:9 -warn:9999 -warnaserror -nowarn:649";
const RUNTIME: &str = r#"{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"},
    "configProperties": {"System.GC.Concurrent": false, "System.Globalization.Invariant": true}}}"#;

/// A line of the list is `8.0.408 [/usr/lib/dotnet/sdk]`.
static SDK: LazyLock<PathBuf> = LazyLock::new(|| {
    let listed = run(dotnet().arg("--list-sdks"));
    let line = listed.lines().rfind(|line| line.starts_with("8.")).expect("`dotnet` has the .NET 8 SDK");
    let (version, folder) = line.trim_end().trim_end_matches(']').split_once(" [").expect("the SDK has a folder");
    Path::new(folder).join(version)
});

pub struct Assembly<'a> {
    pub name: &'a str,
    pub sources: Vec<PathBuf>,
    pub symbols: Vec<&'a str>,
    pub is_program: bool,
}

impl Assembly<'_> {
    /// Gives its path in the cache, which all processes share. A program has its references beside it.
    pub fn compile(&self, references: &[PathBuf]) -> PathBuf {
        self.try_compile(references, repository())
            .unwrap_or_else(|errors| panic!("{} does not compile:\n{errors:.8000}", self.name))
    }

    /// The errors name files from `top`, and are cached too.
    pub fn try_compile(&self, references: &[PathBuf], top: &Path) -> Result<PathBuf, String> {
        let folder = cache().join(&self.key(references)[..20]);
        let (output, done) = (folder.join(format!("{}.dll", self.name)), folder.join("done"));
        fs::create_dir_all(&folder).expect("the cache can be written");
        let lock = File::create(folder.join("lock")).expect("the cache can be written");
        lock.lock().expect("the cache can be locked");
        if done.exists() {
            return Ok(output);
        } else if let Ok(errors) = fs::read_to_string(folder.join("errors")) {
            return Err(errors);
        }
        let standard = SDK.join("../../packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1/netstandard.dll");
        let target = if self.is_program { "exe" } else { "library" };
        let mut lines = vec![format!("\u{feff}{OPTIONS} -target:{target} -define:{}", self.symbols.join(";"))];
        lines.push(format!("-out:\"{}\"", output.display()));
        lines.extend(references.iter().chain([&standard]).map(|path| format!("-r:\"{}\"", path.display())));
        lines.extend(self.sources.iter().map(|path| format!("\"{}\"", path.display())));
        let options = folder.join("csc.rsp");
        write(&options, &lines.join("\n"));
        let mut csc = dotnet();
        csc.arg(SDK.join("Roslyn/bincore/csc.dll")).arg("-noconfig").arg(format!("@{}", options.display()));
        let ran = csc.current_dir(top).output().expect("`dotnet` starts");
        if !ran.status.success() {
            let errors = String::from_utf8_lossy(&ran.stdout).into_owned();
            assert!(errors.contains("error CS"), "{csc:?} failed: {ran:?}");
            write(&folder.join("errors"), &errors);
            return Err(errors);
        }
        if self.is_program {
            write(&output.with_extension("runtimeconfig.json"), RUNTIME);
            for path in references {
                fs::copy(path, folder.join(path.file_name().unwrap_or_default())).expect("the cache can be written");
            }
        }
        write(&done, "");
        Ok(output)
    }

    fn key(&self, references: &[PathBuf]) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{:?}", (OPTIONS, RUNTIME, &*SDK, self.name, &self.symbols, references)).as_bytes());
        for path in &self.sources {
            let text = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            hasher.update(&text.len().to_le_bytes()).update(&text);
        }
        hasher.finalize().to_string()
    }
}

pub fn dotnet() -> Command {
    let mut dotnet = Command::new(std::env::var_os("SCENEWRIGHT_DOTNET").unwrap_or_else(|| "dotnet".into()));
    dotnet.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1").env("DOTNET_TieredPGO", "0").env("DOTNET_EnableDiagnostics", "0");
    dotnet
}

fn cache() -> PathBuf {
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    repository().join(target).join("tmp/stand-in")
}

fn write(path: &Path, text: &str) {
    fs::write(path, text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
}

fn run(command: &mut Command) -> String {
    let output = command.output().expect("this needs .NET 8: run `cargo xtask test`, or set SCENEWRIGHT_DOTNET");
    let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} failed:\n{printed:.8000}{errors:.8000}");
    printed.into_owned()
}
