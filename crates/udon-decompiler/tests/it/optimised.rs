//! Our optimiser's programs come back as C# that gives the same.

use scenewright_compile::{Assembly, Dotnet};
use scenewright_ops::CompilerChoice;
use scenewright_udon_api::Api;
use scenewright_udon_compiler::{Options, Source, compile};
use scenewright_udon_decompiler::decompile_program;

/// The workloads that need next to nothing of Unity.
const NAMES: [&str; 9] =
    ["Cards", "FourInARow", "Guards", "Leaderboard", "Minesweeper", "Parsing", "PathFinding", "Playlist", "Scoreboard"];
const RUNNER: &str = r#"
namespace UnityEngine { static class Mathf {
    public static int Abs(int value) => System.Math.Abs(value);
    public static int Min(int a, int b) => System.Math.Min(a, b);
    public static int Max(int a, int b) => System.Math.Max(a, b);
    public static int Clamp(int value, int low, int high) => System.Math.Clamp(value, low, high);
} }
static class Runner { static void Main(string[] names) {
    foreach (string name in names) {
        var type = System.Type.GetType(name);
        System.Console.WriteLine(type.GetMethod("Work").Invoke(System.Activator.CreateInstance(type), null));
    }
} }"#;

#[test]
fn the_workloads_give_what_their_tests_expect() {
    let (mut rendered, mut expected) = (Vec::new(), Vec::new());
    for name in NAMES {
        let path = format!("{}/../udon-compiler/tests/workloads/{name}.cs", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap().replace("int Work()", "public int Work()");
        expected.push(text.split_once("AreEqual(").unwrap().1.split_once(',').unwrap().0.to_owned());
        let compilation = compile(&[Source::new(name, text)], Api::core(), &Options::default());
        let program = &compilation.behaviours[0].output.as_ref().unwrap().program;
        rendered.push(decompile_program("", program, Api::core()).source);
    }
    let sources = Vec::from_iter(rendered.iter().map(String::as_str).chain([RUNNER]));
    let (dotnet, folder) = (Dotnet::find(&CompilerChoice::of_machine(), None).unwrap(), tempfile::tempdir().unwrap());
    let errors = dotnet.build(&Assembly { name: "All", sources: &sources, options: "" }, folder.path(), None).unwrap();
    assert!(errors.is_empty(), "{errors:#?}");
    let output = dotnet.command("All", folder.path()).unwrap().args(NAMES).output().unwrap();
    assert_eq!(Vec::from_iter(String::from_utf8(output.stdout).unwrap().lines()), expected);
}

#[test]
fn arguments_that_wait_for_a_guard_are_followed() {
    let text = r#"class Relay : UdonSharp.UdonSharpBehaviour { public Relay other; public int sum;
        public void Go() { Work(sum); Work(2); } public void Back() { Work(3); }
        void Work(int n) { for (int i = 0; i < n; i++) other.SendCustomEvent("Back"); UnityEngine.Debug.Log(n); sum += n * n; } }"#;
    let compilation = compile(&[Source::new("Relay.cs", text)], Api::core(), &Options::default());
    let report = decompile_program("", &compilation.behaviours[0].output.as_ref().unwrap().program, Api::core());
    assert!(report.warnings.is_empty(), "{:?}\n{}", report.warnings, report.source);
}
