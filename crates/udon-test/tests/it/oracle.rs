//! .NET as the judge of what C# means. One run of `csc` builds it together with all generated programs.

use std::fs;
use std::sync::LazyLock;

use scenewright_compile::{Assembly, Dotnet};
use scenewright_ops::CompilerChoice;
use scenewright_udon_machine::{Contents, Machine, Value};

use crate::generated;

pub static DOTNET: LazyLock<Dotnet> = LazyLock::new(|| Dotnet::find(&CompilerChoice::of_machine(), None).unwrap());

static ORACLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (folder, programs) = (tempfile::tempdir().unwrap(), Vec::from_iter(generated::seeds().map(generated::program)));
    let sources = Vec::from_iter(programs.iter().map(String::as_str).chain([include_str!("../fixtures/Oracle.cs")]));
    let features = crate::features::sources();
    let sources = Vec::from_iter(sources.into_iter().chain(features.iter().map(String::as_str)));
    let assembly = Assembly { name: "oracle", sources: &sources, options: "-target:exe -warn:0" };
    assert_eq!(DOTNET.build(&assembly, folder.path(), None).unwrap(), [""; 0]);
    fs::read(folder.path().join("oracle.dll")).unwrap()
});

/// A line for each of the programs or, if there are none, for each of the calls.
pub fn ask(programs: &[String], calls: &[String]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("oracle.dll"), &*ORACLE).unwrap();
    fs::write(folder.path().join("calls.json"), calls.join("\n")).unwrap();
    let output = DOTNET.command("oracle", folder.path()).unwrap().args(programs).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let answers = Vec::from_iter(String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned));
    assert_eq!(answers.len(), programs.len() + calls.len());
    answers
}

/// As the oracle shows a value: its type, and its text in ASCII.
pub fn show(machine: &mut Machine, value: Value) -> String {
    let units = match (machine.contents(value), value) {
        (_, Value::Null) => return "null".into(),
        (Contents::Array(items), _) => {
            return format!("[{}]", Vec::from_iter(items.into_iter().map(|item| show(machine, item))).join(" "));
        }
        (Contents::Text(units), _) => units,
        (_, Value::Char(unit)) => vec![unit],
        _ => machine.show(value).unwrap_or_default().encode_utf16().collect(),
    };
    let text = units.into_iter().map(|unit| match unit {
        0x20..0x7F => char::from(unit as u8).to_string(),
        _ => format!("\\{unit:x}"),
    });
    format!("{}:{}", machine.type_name(value).rsplit('.').next().unwrap(), text.collect::<String>())
}
