//! The recording: a file in the user's folder, so that every client and command of the project adds to the same one.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use scenewright_files::{Code, Error, Result};
use scenewright_game::{self as game, Answer, Play};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::driver::items;
use crate::format::{MAX_BYTES, MAX_STEPS, OPAQUE, VERSION, too_long};
use crate::{Scenario, Step};

const RUNNING: &str = "recording.jsonl";
const STOPPED: &str = "recorded.jsonl";
/// An agent's longer silence is thought, which the game will not have needed.
const MAX_PAUSE_SECONDS: f64 = 10.0;
const MIN_PAUSE_SECONDS: f64 = 0.05;
const WAIT_SECONDS: f64 = 5.0;
const SELECTOR: [&str; 6] = ["id", "path", "name", "text", "texture", "index"];

/// The first line.
#[derive(Serialize, Deserialize)]
struct Head {
    version: u64,
    scene: Option<String>,
}

/// Each further line. Times are in milliseconds since 1970.
#[derive(Serialize, Deserialize)]
struct Line {
    began: i64,
    ended: i64,
    step: Step,
    /// Why it is left out.
    problem: Option<String>,
}

pub struct Recording {
    pub scenario: Scenario,
    pub is_running: bool,
    pub warnings: Vec<String>,
}

/// One call, between its start and its answer.
pub struct Take {
    file: PathBuf,
    line: Line,
}

impl Take {
    /// `None` unless a recording runs and a scenario would hold this call. Ids are looked up now, while they exist.
    pub fn begin(play: &mut Play<'_>, op: &str, args: &Json) -> Option<Self> {
        let file = play.folder.join(RUNNING);
        let is_step = game::is_action(op) || ["wait", "call_tool"].contains(&op);
        if !is_step || fs::metadata(&file).ok()?.len() > MAX_BYTES as u64 {
            return None;
        }
        let (began, mut step) = (now(), Step::new(op, args.clone()));
        if let Some(game) = step.args.shift_remove("game") {
            // So that ids are looked up in that game. If it is absent, the call itself says so.
            drop(play.call("state", json!({"game": game})));
        }
        let problem = replace_ids(play, &mut step.args).err().map(|error| error.message.clone());
        Some(Self { file, line: Line { began, ended: began, step, problem } })
    }

    /// A call that was refused did nothing, and leaves no trace. A failure to record is told in the answer.
    pub fn end(mut self, answer: &mut Result<Answer>) {
        let Ok(answer) = answer else { return };
        if answer.json["read_only"] == true {
            return;
        }
        self.line.ended = now();
        if answer.is_negative {
            self.line.problem = Some("It failed.".into());
        }
        let text = format!("{}\n", json!(self.line));
        // One write, so that the lines of two clients cannot mix.
        match OpenOptions::new().append(true).open(&self.file).and_then(|mut file| file.write_all(text.as_bytes())) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                answer.json["warning"] = format!("This step could not be recorded: {error}.").into();
            }
            _ => {}
        }
    }
}

/// In place of any other that runs.
pub fn start(folder: &Path, scene: Option<String>) -> Result<()> {
    let head = format!("{}\n", json!(Head { version: VERSION, scene }));
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(RUNNING), head));
    written.map_err(|error| Error::io(format_args!("start a recording in {}", folder.display()), &error))
}

pub fn stop(folder: &Path) -> Result<()> {
    match fs::rename(folder.join(RUNNING), folder.join(STOPPED)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io("stop the recording", &error)),
        _ => Ok(()),
    }
}

/// The one that runs, or else the last.
pub fn read(folder: &Path) -> Result<Recording> {
    let is_running = folder.join(RUNNING).exists();
    let bytes =
        fs::read(folder.join(if is_running { RUNNING } else { STOPPED })).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::not_found("Nothing has been recorded in this project.")
                .next_step("Start with `unity_game record`, or `scenewright game record start`."),
            _ => Error::io("read the recording", &error),
        })?;
    let mut texts = bytes.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
    let head = texts.next().and_then(|head| serde_json::from_slice::<Head>(head).ok());
    let head = head.filter(|head| head.version == VERSION).ok_or_else(|| {
        Error::new(Code::Unreadable, "The recording is damaged, or of a later Scenewright.").next_step("Record again.")
    })?;
    let (mut lines, mut warnings) = (Vec::<Line>::new(), Vec::new());
    for text in texts {
        match serde_json::from_slice(text) {
            Ok(Line { step, problem: Some(problem), .. }) => {
                warnings.push(format!("Left out: {}. {problem}", step.words()))
            }
            Ok(line) => lines.push(line),
            Err(_) => warnings.push("Left out: a step whose record is cut off.".into()),
        }
    }
    if bytes.len() > MAX_BYTES || lines.len() > MAX_STEPS {
        warnings.insert(0, too_long("The recording").message.clone() + " Its end is left out.");
        lines.truncate(MAX_STEPS);
    }
    let steps = paced(lines);
    if !steps.is_empty() && steps.last().is_none_or(|step| step.op != "wait") {
        warnings.insert(0, "It does not end with a `wait`, so nothing checks what its last action did.".into());
    }
    Ok(Recording { scenario: Scenario { scene: head.scene, steps, ..Scenario::default() }, is_running, warnings })
}

/// The game ran on between two calls. After a wait that time was not needed; a wait gets it as patience, an action as a pause.
fn paced(lines: Vec<Line>) -> Vec<Step> {
    let mut acted = None;
    let step = |Line { began, ended, mut step, .. }| {
        let gap =
            acted.map_or(0.0, |acted: i64| (began.saturating_sub(acted) / 10) as f64 / 100.0).min(MAX_PAUSE_SECONDS);
        acted = (step.op != "wait").then_some(ended);
        if gap >= MIN_PAUSE_SECONDS && step.op == "wait" {
            let timeout = step.args.get("timeout").and_then(Json::as_f64).unwrap_or(WAIT_SECONDS);
            let mut longer = step.args.clone();
            longer.insert("timeout".into(), ((timeout + gap).ceil() as u64).into());
            if game::check("wait", &longer.clone().into()).is_ok() {
                step.args = longer;
            }
        } else if gap >= MIN_PAUSE_SECONDS {
            step.pause = Some(gap);
        }
        step
    };
    lines.into_iter().map(step).collect()
}

/// The path, and the index among twins, of an object of an answer.
pub fn stable_target(object: &Json) -> Map<String, Json> {
    let keys = ["path", "index"].into_iter().filter_map(|key| Some((key.to_owned(), object.get(key)?.clone())));
    keys.collect()
}

fn replace_ids(play: &mut Play<'_>, args: &mut Map<String, Json>) -> Result<()> {
    for (_, value) in args.iter_mut().filter(|(key, _)| !OPAQUE.contains(&key.as_str())) {
        let inner = if let Json::Array(all) = value { all.as_mut_slice() } else { std::slice::from_mut(value) };
        inner.iter_mut().filter_map(Json::as_object_mut).try_for_each(|inner| replace_ids(play, inner))?;
    }
    let Some(id) = args.shift_remove("id").filter(|id| !id.is_null()) else { return Ok(()) };
    let found = play.call("find", json!({"id": id, "inactive": true}))?.json;
    let object = items(&found["objects"]).first();
    let mut target = stable_target(object.ok_or_else(|| Error::not_found("Its object was gone, so it has no path."))?);
    // When a twin goes, the next takes its index.
    if args.get("until").is_some_and(|until| until == "gone") && target.shift_remove("index").is_some() {
        let twins = play.call("find", json!({"path": target["path"], "limit": 1}))?.json;
        target.insert("count".into(), twins["total"].as_u64().unwrap_or_default().saturating_sub(1).into());
        args.shift_remove("until");
    }
    args.retain(|key, _| !SELECTOR.contains(&key.as_str()));
    target.append(args);
    *args = target;
    Ok(())
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
