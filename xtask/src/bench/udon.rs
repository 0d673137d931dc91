//! Compiling behaviours to Udon beside a fresh process of Roslyn's `csc`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use super::mrtk::timed;
use super::{Cost, Row, Target, race};
use crate::dotnet;
use crate::process::{line, read};

const BEHAVIOURS: usize = 100;
/// With so many sections a behaviour has 200 lines.
const SECTIONS: usize = 4;

struct Ours<'a> {
    binary: &'a Path,
    externs: &'a Path,
    folder: &'a Path,
}

struct Roslyn {
    dotnet: PathBuf,
    csc: PathBuf,
    references: Vec<PathBuf>,
}

pub fn measure(binary: &Path, externs: &Path, scratch: &Path, runs: usize) -> Result<Vec<Row>> {
    let folder = &scratch.join("udon");
    let ours = Ours { binary: &dunce::canonicalize(binary)?, externs: &dunce::canonicalize(externs)?, folder };
    let sources = |name: &str, behaviours, sections| write_behaviours(&folder.join(name), behaviours, sections);
    let (world, larger) = (sources("world", BEHAVIOURS, SECTIONS)?, sources("larger", 10 * BEHAVIOURS, SECTIONS)?);
    let (one, long, longer) = (sources("one", 1, SECTIONS)?, sources("long", 1, 40)?, sources("longer", 1, 400)?);
    let (roslyn, library) = (Roslyn::new(folder)?, folder.join("Behaviours.dll"));

    let [built, built_larger, csc] = race(
        runs,
        [&mut || ours.build(&world), &mut || ours.build(&larger), &mut || roslyn.compile(&world, &library)],
    )?;
    let [inspected, csc_one] = race(runs, [&mut || ours.inspect(&one), &mut || roslyn.compile(&one, &library)])?;
    let [long, longer] = race(runs, [&mut || ours.inspect(&long), &mut || ours.inspect(&longer)])?;
    let row = |label: &str, measured: Cost, beside: Cost, bound| {
        let (measured, beside) = (measured.milliseconds, beside.milliseconds);
        Row { label: label.to_owned(), unit: "ms", measured, beside, target: Target::AtMost(bound) }
    };
    Ok(vec![
        row("`udon build` of 100 behaviours, 20,000 lines, beside `csc`", built, csc, 0.2),
        row("`udon inspect --cost` of 200 lines, beside `csc`", inspected, csc_one, 0.05),
        row("`udon build` of 1,000 behaviours, beside 100", built_larger, built, 12.0),
        row("`udon inspect --cost` of one behaviour ten times as long", longer, long, 12.0),
    ])
}

/// Compiling with the optimiser beside `-O0`. `inspect` writes nothing, so nearly all of its time is the compiler's.
pub fn optimising(binary: &Path, externs: &Path, scratch: &Path, runs: usize) -> Result<Vec<Row>> {
    let folder = &scratch.join("udon");
    let ours = Ours { binary: &dunce::canonicalize(binary)?, externs: &dunce::canonicalize(externs)?, folder };
    let row = |(what, name, behaviours, sections)| {
        let sources = write_behaviours(&folder.join(name), behaviours, sections)?;
        let inspect = |level| Ok(ours.run(&["inspect", level], &sources)?.0);
        let [measured, beside] =
            race(runs, [&mut || inspect("-O1"), &mut || inspect("-O0")])?.map(|it| it.milliseconds);
        let label = format!("`udon inspect` of {what}, beside `-O0`");
        Ok(Row { label, unit: "ms", measured, beside, target: Target::AtMost(2.0) })
    };
    let sets = [("1,000 behaviours", "larger", 10 * BEHAVIOURS, SECTIONS), ("one of 18,000 lines", "longer", 1, 400)];
    sets.into_iter().map(row).collect()
}

/// Each calls the next. Gives the folder.
fn write_behaviours(folder: &Path, behaviours: usize, sections: usize) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    for index in 0..behaviours {
        let next = (index + 1) % behaviours;
        let section = |number: usize| include_str!("udon/section.cs").replace('#', &number.to_string());
        let body: String = (0..sections).map(section).collect();
        let text = format!(
            "using UdonSharp;\nusing UnityEngine;\n\npublic class Prop{index} : UdonSharpBehaviour\n{{\n    \
             public Prop{next} next;\n    private float clock;\n\n{body}    \
             public override void Interact() => Step0();\n\n    \
             private void Update()\n    {{\n        clock += Time.deltaTime;\n        \
             gameObject.SetActive(clock < {index}f);\n    }}\n}}\n"
        );
        fs::write(folder.join(format!("Prop{index}.cs")), text)?;
    }
    Ok(folder.to_owned())
}

impl Ours<'_> {
    /// Only a run that succeeds counts. The first one leaves the database's index in the cache.
    fn run(&self, words: &[&str], path: &Path) -> Result<(Cost, Json)> {
        let mut command = Command::new(self.binary);
        command.current_dir(self.folder).env("SCENEWRIGHT_HOME", self.folder.join("home"));
        command.args(["--json", "udon"]).args(words).arg(path).arg("--externs").arg(self.externs);
        let (succeeded, cost, printed) = timed(&mut command)?;
        ensure!(succeeded, "`{}` failed: {printed}", line(&command));
        Ok((cost, serde_json::from_str(&printed)?))
    }

    fn build(&self, sources: &Path) -> Result<Cost> {
        let out = self.folder.join("out");
        let cost = self.run(&["build", "--out", "out"], sources)?.0;
        let programs = fs::read_dir(&out)?.flatten().filter(|it| it.path().extension().is_some_and(|it| it == "uasm"));
        ensure!(programs.count() == fs::read_dir(sources)?.count(), "not every behaviour was built");
        fs::remove_dir_all(out)?;
        Ok(cost)
    }

    fn inspect(&self, sources: &Path) -> Result<Cost> {
        let (cost, report) = self.run(&["inspect", "--cost"], sources)?;
        ensure!(report["facts"]["cost"].is_object() && report["externDb"]["resolved"] == true, "no facts: {report}");
        Ok(cost)
    }
}

impl Roslyn {
    /// It gets two small references where Unity gives it hundreds, which favours it.
    fn new(folder: &Path) -> Result<Self> {
        let dotnet = dotnet::program()?;
        let listed = read(Command::new(&dotnet).arg("--list-sdks"))?;
        let sdk = listed.lines().filter(|line| line.starts_with("8.")).find_map(|line| line.split_once(" ["));
        let (version, sdks) = sdk.context("no .NET 8 SDK is listed")?;
        let sdks = Path::new(sdks.trim_end().trim_end_matches(']'));
        let packs = fs::read_dir(sdks.with_file_name("packs").join("Microsoft.NETCore.App.Ref"))?.flatten();
        let runtime = packs.map(|pack| pack.path().join("ref/net8.0/System.Runtime.dll")).find(|it| it.exists());
        let references = vec![runtime.context("the SDK has no reference assemblies")?];
        let mut roslyn = Self { dotnet, csc: sdks.join(version).join("Roslyn/bincore/csc.dll"), references };

        let (engine, library) = (folder.join("engine"), folder.join("Engine.dll"));
        fs::create_dir_all(&engine)?;
        fs::write(engine.join("Engine.cs"), include_str!("udon/engine.cs"))?;
        roslyn.compile(&engine, &library)?;
        roslyn.references.push(library);
        Ok(roslyn)
    }

    fn compile(&self, sources: &Path, library: &Path) -> Result<Cost> {
        let mut command = Command::new(&self.dotnet);
        command.current_dir(sources).arg(&self.csc).args(["-nologo", "-noconfig", "-target:library", "-warn:0"]);
        command.args(self.references.iter().map(|reference| format!("-reference:{}", reference.display())));
        command.arg(format!("-out:{}", library.display()));
        command.args(fs::read_dir(sources)?.flatten().map(|entry| entry.file_name()));
        let (succeeded, cost, printed) = timed(&mut command)?;
        ensure!(succeeded, "csc failed: {printed}");
        Ok(cost)
    }
}
