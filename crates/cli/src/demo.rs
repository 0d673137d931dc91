//! A new project, with the coin game built in it by an ordinary plan.

use std::path::Path;
use std::{fs, io};

use scenewright_engine::{
    ApplyOptions, Code, CompilerChoice, Error, Files, Gated, Reply, Result, Session, Verdict, escape_hidden,
    new_project_files,
};
use serde_json::{Value as Json, json};

use crate::commands::CLIENT;
use crate::progress;
use crate::words::list;

const COIN_GAME: &str = include_str!("../../../examples/coins.json");
const ROUND_SCRIPTS: [(&str, &str); 2] = [
    ("Assets/Scripts/Round.cs", include_str!("../../../examples/round/Round.cs")),
    ("Assets/Scripts/Lure.cs", include_str!("../../../examples/round/Lure.cs")),
];
const ROUND_SCENE: &str = include_str!("../../../examples/round/scene.json");
const WIN: &str = include_str!("../../../examples/round/Win.scenario.json");
const SCENE: &str = "Assets/Scenes/Coins.unity";
const SCENARIO: &str = "Assets/Scenarios/Win.scenario.json";

pub fn run(folder: &Path) -> Result<Reply> {
    expect_empty(folder)?;
    // Settings go by the path, and may be left from an earlier project there.
    Session::new(folder.to_owned(), CLIENT)?.expect_changes_allowed("demo")?;
    make_project(folder).and_then(|()| build_game(folder)).inspect_err(|_| {
        // The folder was empty, so these are ours, and with them gone the command can run again.
        let files = new_project_files();
        let names = files.iter().filter_map(|(path, _)| path.split('/').next()).chain(["Assets", "Library"]);
        for made in names.map(|name| folder.join(name)) {
            drop(if made.is_dir() { fs::remove_dir_all(made) } else { fs::remove_file(made) });
        }
    })
}

fn build_game(folder: &Path) -> Result<Reply> {
    // Its scripts are fixed and tested, so nobody need wait for a compiler.
    let session = Session::new(Files::find_root(folder)?, CLIENT)?.with_compiler(CompilerChoice::NONE.clone());
    let plan = Reply::from(progress::shown(|progress| session.plan(steps()?, progress))?);
    let plan_id = plan.json["plan_id"].as_str();
    let mut result = match progress::shown(|progress| session.apply(plan_id, ApplyOptions::default(), progress))? {
        Gated::Ran(outcome) => Reply::from(outcome),
        Gated::NeedsApproval(question) => Reply::unapproved(&question, "Run `scenewright apply` in the new project."),
    };
    let folder = folder.display().to_string();
    let mut parts: Vec<_> = [plan.text, result.text].into_iter().flatten().collect();
    if result.verdict == Verdict::Done {
        let folder = escape_hidden(&folder);
        parts.push(format!("The project is in {folder}. Add that folder in Unity Hub, open {SCENE} and press Play."));
        parts.push(
            "To watch its scenario win the game, run `scenewright setup --unity-package` there, press Play, and run \
             `scenewright game run`."
                .into(),
        );
    }
    result.text = Some(parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n"));
    result.json["project"] = folder.into();
    result.json["plan"] = plan.json;
    Ok(result)
}

/// The coin game, then its round of play, and the scenario that wins it.
fn steps() -> Result<Json> {
    let parsed = |text| {
        serde_json::from_str::<Json>(text)
            .map_err(|error| Error::new(Code::Internal, format!("A part of the coin game is not JSON: {error}.")))
    };
    let step = |tool, op, args| json!({"tool": tool, "op": op, "args": args});
    let mut steps = list(&parsed(COIN_GAME)?["steps"]).to_vec();
    for (path, text) in ROUND_SCRIPTS {
        steps.push(step("unity_script", "create", json!({"path": path, "text": text.replace("\r\n", "\n")})));
    }
    steps.extend_from_slice(list(&parsed(ROUND_SCENE)?["steps"]));
    steps.push(step("unity_scene", "add_to_build", json!({"file": SCENE})));
    steps.push(step("unity_game", "save_scenario", json!({"path": SCENARIO, "scenario": parsed(WIN)?})));
    Ok(json!({"steps": steps}))
}

fn expect_empty(folder: &Path) -> Result<()> {
    let failed = |error: io::Error| Error::io(format_args!("look into {}", folder.display()), &error);
    let is_taken = folder.exists() && (!folder.is_dir() || fs::read_dir(folder).map_err(failed)?.next().is_some());
    if is_taken {
        return Err(Error::new(Code::AlreadyExists, format!("{} is not an empty folder.", folder.display()))
            .next_step("Name a new or empty folder."));
    }
    Ok(())
}

fn make_project(folder: &Path) -> Result<()> {
    let failed = |error: io::Error| Error::io(format_args!("make a project in {}", folder.display()), &error);
    fs::create_dir_all(folder.join("Assets")).map_err(failed)?;
    for (path, content) in new_project_files() {
        let path = folder.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, content)).map_err(failed)?;
    }
    Ok(())
}
