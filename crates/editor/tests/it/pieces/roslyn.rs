//! Compiles code as the editor's package wraps it, and runs it in the stand-in by way of `cases/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value as Json, json};

const USINGS: [&str; 6] =
    ["System", "System.Collections.Generic", "System.Linq", "System.Reflection", "UnityEngine", "UnityEditor"];

/// All of `codes` in one run of the compiler: C# 6, .NET Standard 2.1, and every warning an error.
/// A case is the index of its code, and a world. Gives each case's `first` and `second` outcome.
pub fn compile_and_run(codes: &[String], cases: &[(usize, &Json)]) -> Vec<Json> {
    let scratch = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(scratch.path().join(name), text).unwrap();
    let sdk = sdk();
    let mut arguments = ["-nologo", "-nostdlib", "-langversion:6", "-warn:9999", "-warnaserror", "-out:PieceCases.dll"]
        .map(String::from)
        .to_vec();
    // The SDK's two builds of the package's JSON library: one that fits .NET Standard, and one to run.
    let json_library = sdk.join("TestHostNetFramework/Newtonsoft.Json.dll");
    fs::copy(sdk.join("Newtonsoft.Json.dll"), scratch.path().join("Newtonsoft.Json.dll")).unwrap();
    let standard = sdk.join("../../packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1");
    let engine = scenewright_stand_in::Editor::program().path().with_file_name("UnityEngine.dll");
    fs::copy(&engine, scratch.path().join("UnityEngine.dll")).unwrap();
    let references = files(&standard, "dll").into_iter().chain([json_library, engine]);
    arguments.extend(references.map(|path| format!("-r:\"{}\"", path.display())));
    let runner = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/pieces/cases"), "cs");
    arguments.extend(runner.iter().map(|path| format!("\"{}\"", path.display())));
    for (index, code) in codes.iter().enumerate() {
        assert!(!code.contains(".GetInstanceID("), "later versions of Unity 6 refuse to compile that");
        let piece = code.lines().next().unwrap().rsplit(' ').next().unwrap();
        let usings = USINGS.map(|name| format!("using {name};")).join(" ");
        let class = format!("public static class MCPDynamicCode {{ public static object Execute() {{ {code}\n}} }}");
        write(&format!("{piece}{index}.cs"), format!("{usings} namespace Project.Call{index} {{ {class} }}"));
        arguments.push(format!("{piece}{index}.cs"));
    }
    write("csc.rsp", arguments.join("\n"));
    run(dotnet().arg(sdk.join("Roslyn/bincore/csc.dll")).args(["-noconfig", "@csc.rsp"]).current_dir(&scratch));

    let framework = json!({"name": "Microsoft.NETCore.App", "version": "8.0.0"});
    write("PieceCases.runtimeconfig.json", json!({"runtimeOptions": {"framework": framework}}).to_string());
    let case = |(index, world): &(usize, &Json)| json!({"class": format!("Project.Call{index}.MCPDynamicCode"), "world": world});
    write("cases.json", Json::from_iter(cases.iter().map(case)).to_string());
    run(dotnet().arg("PieceCases.dll").current_dir(&scratch));
    serde_json::from_slice(&fs::read(scratch.path().join("outcomes.json")).unwrap()).unwrap()
}

fn dotnet() -> Command {
    let mut dotnet = Command::new(std::env::var_os("SCENEWRIGHT_DOTNET").unwrap_or_else(|| "dotnet".into()));
    dotnet.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1").env("DOTNET_TieredPGO", "0");
    dotnet
}

/// A line of the list is `8.0.408 [/usr/lib/dotnet/sdk]`.
fn sdk() -> PathBuf {
    let listed = run(dotnet().arg("--list-sdks"));
    let line = listed.lines().rfind(|line| line.starts_with("8.")).expect("`dotnet` has the .NET 8 SDK");
    let (version, folder) = line.trim_end().trim_end_matches(']').split_once(" [").unwrap();
    Path::new(folder).join(version)
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect()
}

fn run(command: &mut Command) -> String {
    let output = command.output().expect("this needs .NET 8: run `cargo xtask test`, or set SCENEWRIGHT_DOTNET");
    let (printed, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} failed:\n{printed:.6000}{errors:.6000}");
    printed.into_owned()
}
