//! `game record`, `game run` and `game explore`, and the commands for custom tools.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{Args, Subcommand, value_parser};
use scenewright_engine::scenario::{self, Failure, SUFFIX, Scenario, Verdict as Replayed, is_scenario_file};
use scenewright_engine::{ApplyOptions, Code, Error, Files, Gated, Reply, Result, Verdict, escape_hidden};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::TOOL;
use crate::commands::{Commands, worded};
use crate::results::{expect_writable, write};
use crate::words::{list, text};
use crate::{input, progress};

const LOOK_FOR_GAME: Duration = Duration::from_millis(200);

#[derive(Subcommand)]
pub enum Action {
    /// Record every client's actions and waits as a scenario
    #[command(subcommand)]
    Record(Record),
    /// Replay scenarios as tests
    Run {
        /// Scenario files, or folders of them [default: all under Assets]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Also write the results as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
        #[command(flatten)]
        test: Test,
    },
    /// Take random actions, and report an error with a scenario that repeats it
    Explore {
        /// [default: a random one]
        #[arg(long, value_name = "N")]
        seed: Option<u32>,
        /// The most actions [default: 100]
        #[arg(long, value_name = "N")]
        actions: Option<usize>,
        /// The most time to search [default: 30]
        #[arg(long, value_name = "N")]
        seconds: Option<u64>,
        /// The scene to start from [default: the active one]
        #[arg(long, value_name = "NAME")]
        scene: Option<String>,
        /// Leave objects alone whose path or text holds this (repeatable)
        #[arg(long, value_name = "TEXT")]
        avoid: Vec<String>,
        /// Keys that it may also hold
        #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
        keys: Vec<String>,
        /// Pass over errors that hold this (repeatable)
        #[arg(long, value_name = "TEXT")]
        allow_error: Vec<String>,
        #[command(flatten)]
        test: Test,
    },
    /// List the custom tools and resources of the game and the editor
    Tools {
        /// Look through the loaded assemblies again
        #[arg(long)]
        rescan: bool,
    },
    /// Call a custom tool
    CallTool {
        name: String,
        /// JSON, @FILE or -
        arguments: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum Record {
    /// Start a new recording
    Start {
        /// Load the active scene afresh first, as a replay will
        #[arg(long)]
        restart: bool,
    },
    /// Show the steps so far
    Show,
    /// Stop, and with a FILE save the scenario there by a plan
    Stop {
        /// Such as Assets/Scenarios/Win.scenario.json
        file: Option<String>,
        /// Replace the file if it exists
        #[arg(long, requires = "file")]
        overwrite: bool,
    },
}

#[derive(Args)]
pub struct Test {
    /// Where a failure's screenshot and scenario go [default: Logs/Scenarios]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Wait this long for a game that is still starting
    #[arg(long, value_name = "SECONDS", default_value_t = 0, value_parser = value_parser!(u64).range(..=3600))]
    wait: u64,
}

struct Player<'a> {
    commands: &'a Commands,
    game: Option<String>,
}

pub fn run(commands: &Commands, game: Option<String>, action: Action) -> Result<Reply> {
    let player = Player { commands, game };
    match action {
        Action::Record(Record::Start { restart }) => player.record(json!({"action": "start", "restart": restart})),
        Action::Record(Record::Show) => player.record(json!({"action": "show", "limit": usize::MAX})),
        Action::Record(Record::Stop { file, overwrite }) => {
            let stopped = player.record(json!({"action": "stop", "limit": usize::MAX}))?;
            file.map_or(Ok(stopped), |file| save(commands, &file, overwrite))
        }
        Action::Run { paths, junit, test } => player.replay(paths, junit.as_deref(), &test),
        Action::Explore { seed, actions, seconds, scene, avoid, keys, allow_error, test } => {
            let args = json!({
                "seed": seed, "actions": actions, "seconds": seconds, "scene": scene,
                "avoid": avoid, "keys": keys, "allow_errors": allow_error,
            });
            player.explore(args, &test)
        }
        Action::Tools { rescan } => {
            Ok(worded(player.call("tools", json!({"rescan": rescan, "limit": usize::MAX}))?, tools))
        }
        Action::CallTool { name, arguments } => {
            let arguments = arguments.as_deref().map_or(Ok(json!({})), input::arguments)?;
            player.call("call_tool", json!({"name": name, "arguments": arguments}))
        }
    }
}

impl Player<'_> {
    fn call(&self, op: &str, mut args: Json) -> Result<Reply> {
        if let Some(game) = &self.game {
            args["game"] = game.as_str().into();
        }
        self.commands.run(TOOL, op, args)
    }

    fn record(&self, args: Json) -> Result<Reply> {
        let reply = self.call("record", args)?;
        Ok(if reply.verdict == Verdict::Done { worded(reply, recording) } else { reply })
    }

    /// Gives the folder for what a failure leaves.
    fn prepare(&self, test: &Test) -> Result<PathBuf> {
        let root = Files::find_root(&self.commands.start)?;
        let out = test.out.clone().unwrap_or_else(|| root.join("Logs").join("Scenarios"));
        expect_writable(self.commands, &out, "Give --out a folder", TOOL)?;
        let deadline = Instant::now() + Duration::from_secs(test.wait);
        while Instant::now() < deadline && self.call("state", json!({})).is_err() {
            thread::sleep(LOOK_FOR_GAME);
        }
        Ok(std::path::absolute(&out).unwrap_or(out))
    }

    fn replay(&self, paths: Vec<PathBuf>, junit: Option<&Path>, test: &Test) -> Result<Reply> {
        if let Some(file) = junit {
            // With its value forgotten, `--junit` takes the first scenario.
            if file.is_dir() || file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
                let message = format!("--junit would write over {}, which is a scenario or a folder.", file.display());
                return Err(Error::invalid(message).next_step("Give it a file for the results, such as results.xml."));
            }
            expect_writable(self.commands, file, "Give --junit a file", TOOL)?;
        }
        let replayed = read_all(self.commands, paths).and_then(|scenarios| self.replay_all(&scenarios, test));
        if let Some(file) = junit {
            // An earlier run's file must not pass for this one's.
            let refused = |error: &Error| vec![Replayed::not_run("(no scenario ran)", error.clone())];
            write(file, scenario::junit(&replayed.as_ref().map_or_else(refused, Vec::clone)))?;
        }
        let verdicts = replayed?;
        let verdict = if verdicts.iter().all(|it| it.passed) { Verdict::Done } else { Verdict::Negative };
        Ok(Reply { verdict, text: Some(results(&verdicts)), ..Replayed::summary(&verdicts).into() })
    }

    fn replay_all(&self, scenarios: &[(String, Scenario)], test: &Test) -> Result<Vec<Replayed>> {
        let (out, mut verdicts) = (self.prepare(test)?, Vec::<Replayed>::new());
        for (file, scenario) in scenarios {
            let reply = match self.call("run", json!({"scenario": scenario.json()})) {
                Ok(reply) => reply,
                Err(error) if verdicts.is_empty() => return Err(error),
                Err(error) => {
                    verdicts.push(Replayed::not_run(file, error));
                    continue;
                }
            };
            let mut verdict = Replayed::deserialize(&reply.json["scenarios"][0]).map_err(unreadable)?;
            verdict.file = file.clone();
            if let Some(failure) = &mut verdict.failure {
                failure.line = failure.step.and_then(|step| scenario.steps.get(step - 1)?.line);
                let mut picture = out.join(format!("{}.png", verdict.name()));
                if verdicts.iter().any(|earlier| earlier.name().eq_ignore_ascii_case(verdict.name())) {
                    picture.set_extension(format!("{}.png", verdicts.len() + 1));
                }
                verdict.screenshot = saved_picture(&reply, picture)?;
            }
            verdicts.push(verdict);
        }
        Ok(verdicts)
    }

    fn explore(&self, args: Json, test: &Test) -> Result<Reply> {
        let out = self.prepare(test)?;
        let mut reply = self.call("explore", args)?;
        if let Some(found) = reply.json["scenario"].as_object() {
            let (name, found) = (format!("explore-{}", reply.json["seed"]), Scenario::from_argument(found.clone())?);
            let file = out.join(format!("{name}{SUFFIX}"));
            write(&file, found.text())?;
            let picture = saved_picture(&reply, out.join(name + ".png"))?;
            reply.json["file"] = file.to_string_lossy().into();
            reply.json["screenshot"] = picture.as_deref().map(Path::to_string_lossy).into();
        }
        Ok(worded(Reply { images: Vec::new(), ..reply }, exploration))
    }
}

fn save(commands: &Commands, file: &str, overwrite: bool) -> Result<Reply> {
    let plan = commands.run(TOOL, "save_scenario", json!({"path": commands.asset(file)?, "overwrite": overwrite}))?;
    let (session, plan_id) = (commands.session()?, plan.json["plan_id"].as_str());
    let mut result = match progress::shown(|progress| session.apply(plan_id, ApplyOptions::default(), progress))? {
        Gated::Ran(outcome) => Reply::from(outcome),
        Gated::NeedsApproval(question) => return Ok(Reply::unapproved(&question, "Run `scenewright apply`.")),
    };
    result.text = Some(format!("{}\n\n{}", plan.text.unwrap_or_default().trim_end(), result.text.unwrap_or_default()));
    result.json["plan"] = plan.json;
    Ok(result)
}

fn read_all(commands: &Commands, mut paths: Vec<PathBuf>) -> Result<Vec<(String, Scenario)>> {
    let root = Files::find_root(&commands.start)?;
    if paths.is_empty() {
        paths.push(root.join("Assets"));
    }
    let mut files = Vec::new();
    for path in paths {
        let (path, before) =
            (if path.exists() { path } else { root.join(path.to_string_lossy().replace('\\', "/")) }, files.len());
        if !path.is_dir() {
            files.push(path);
            continue;
        }
        for entry in walkdir::WalkDir::new(&path).sort_by_file_name() {
            let entry =
                entry.map_err(|error| Error::io(format_args!("look into {}", path.display()), &error.into()))?;
            if !entry.file_type().is_dir() && is_scenario_file(&entry.file_name().to_string_lossy()) {
                files.push(entry.into_path());
            }
        }
        if files.len() == before {
            return Err(Error::not_found(format!("There is no {SUFFIX} file in {}.", path.display()))
                .next_step("Make one with `scenewright game record start`, and `game record stop FILE`."));
        }
    }
    let read = |file: &PathBuf| {
        let (name, mut bytes) = (file.strip_prefix(&root).unwrap_or(file).display().to_string(), Vec::new());
        match File::open(file).and_then(|it| it.take(scenario::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Ok(_) => Scenario::read(&bytes, &name).map(|scenario| (name, scenario)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(Error::not_found(format!("There is no file {name}."))
                    .next_step("Give a scenario, or a folder of them."))
            }
            Err(error) => Err(Error::io(format_args!("read {name}"), &error)),
        }
    };
    files.iter().map(read).collect()
}

fn saved_picture(reply: &Reply, path: PathBuf) -> Result<Option<PathBuf>> {
    match reply.images.first().and_then(|image| BASE64_STANDARD.decode(&image.data).ok()) {
        Some(bytes) => write(&path, bytes).map(|()| Some(path)),
        None => {
            // An earlier run's picture would mislead.
            drop(fs::remove_file(path));
            Ok(None)
        }
    }
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::new(Code::Internal, format!("A replay's result cannot be read: {error}.")).next_step("Please report it.")
}

fn counted(number: &Json, thing: &str) -> String {
    format!("{number} {thing}{}", if *number == 1 { "" } else { "s" })
}

fn escaped(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("{}\n", escape_hidden(&line))).collect()
}

fn results(verdicts: &[Replayed]) -> String {
    let mut lines = Vec::new();
    for Replayed { file, passed, steps, seconds, failure, screenshot } in verdicts {
        let steps = counted(&json!(steps), "step");
        lines.push(format!("{}  {file}  ({steps}, {seconds:.1} s)", if *passed { "pass" } else { "FAIL" }));
        lines.extend(failure.iter().flat_map(|failure| failure.evidence(file)).map(|line| format!("      {line}")));
        lines.extend(screenshot.iter().map(|path| format!("      Screenshot: {}", path.display())));
    }
    let passed = verdicts.iter().filter(|verdict| verdict.passed).count();
    lines.push(format!("{passed} passed, {} failed.", verdicts.len() - passed));
    escaped(lines)
}

fn exploration(answer: &Json) -> String {
    let (actions, objects) = (counted(&answer["actions"], "action"), counted(&answer["objects"], "object"));
    let done = format!("Seed {}: {actions} on {objects}.", answer["seed"]);
    let Ok(failure) = Failure::deserialize(&answer["failure"]) else {
        return done + " " + answer["error"]["message"].as_str().unwrap_or("The game logged no error.");
    };
    let repeats = match answer["repeats"].as_bool() {
        Some(true) => "It came again in a replay of",
        Some(false) => "It did NOT come again in a replay of",
        None => "The steps that led there, which were not replayed, are in",
    };
    let screenshot = answer["screenshot"].as_str().map(|path| format!("Screenshot: {path}"));
    let file = format!("{repeats} {}", answer["file"].as_str().unwrap_or_default());
    escaped([done].into_iter().chain(failure.evidence("")).chain([file]).chain(screenshot))
}

fn recording(answer: &Json) -> String {
    let state = if answer["recording"] == true { "Recording" } else { "Stopped" };
    let head = format!("{state}: {}, from the scene {}.", counted(&answer["total"], "step"), text(&answer["scene"]));
    let steps = list(&answer["steps"]).iter().map(|step| format!("  {} {}", text(&step["op"]), step["args"]));
    let warnings = list(&answer["warnings"]).iter().map(|warning| format!("Warning: {}", text(warning)));
    escaped([head].into_iter().chain(steps).chain(warnings))
}

fn tools(answer: &Json) -> String {
    let tools = list(&answer["tools"]).iter().map(|tool| {
        let arguments = tool["schema"]["properties"].as_object().into_iter().flat_map(|all| all.keys().cloned());
        let (access, arguments) =
            (if tool["read_only"] == true { "read " } else { "write" }, arguments.collect::<Vec<_>>());
        let [of, name, description] = ["of", "name", "description"].map(|key| text(&tool[key]));
        format!("{of:6}  {access}  {name}({})  {description}", arguments.join(", "))
    });
    let resources = list(&answer["resources"]).iter().map(|resource| {
        let [of, uri, description] = ["of", "uri", "description"].map(|key| text(&resource[key]));
        format!("{of:6}  read   {uri}  {description}")
    });
    let notes = [("disabled", "Disabled"), ("warnings", "Warning")].into_iter();
    let notes = notes.flat_map(|(key, lead)| list(&answer[key]).iter().map(move |it| format!("{lead}: {}", text(it))));
    Some(escaped(tools.chain(resources).chain(notes)))
        .filter(|all| !all.is_empty())
        .unwrap_or("There are no custom tools.".into())
}
