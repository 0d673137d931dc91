//! A scenario's file: JSON that people edit, so each complaint names its line.

use scenewright_files::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json, json};

use crate::driver;

pub const VERSION: u64 = 1;
pub const SUFFIX: &str = ".scenario.json";
pub const MAX_BYTES: usize = 4 << 20;
pub const MAX_STEPS: usize = 10_000;
const MAX_PAUSE_SECONDS: f64 = 60.0;
/// What lies under these keys is the game's own.
pub const OPAQUE: [&str; 4] = ["args", "arguments", "equals", "not_equals"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scenario {
    pub note: Option<String>,
    /// Loaded afresh before the first step.
    pub scene: Option<String>,
    /// A logged error that holds one of these does not fail the run.
    pub allow_errors: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a step, such as {\"op\": \"click\", \"args\": {\"name\": \"Start\"}}")]
pub struct Step {
    pub op: String,
    #[serde(default)]
    pub args: Map<String, Json>,
    /// Seconds to let the game run first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause: Option<f64>,
    /// What the answer must hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Map<String, Json>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// In its file.
    #[serde(skip)]
    pub line: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'a> {
    #[serde(rename = "version")]
    _version: u64,
    note: Option<String>,
    scene: Option<String>,
    #[serde(default)]
    allow_errors: Vec<String>,
    #[serde(borrow)]
    steps: Vec<&'a RawValue>,
}

pub fn is_scenario_file(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(SUFFIX)
}

impl Scenario {
    /// UTF-8, or UTF-16 with a byte-order mark. Every step is checked, so that a slip shows before anything runs.
    pub fn read(bytes: &[u8], name: &str) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            return Err(too_long(name));
        }
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            let message = format!("{name} is neither UTF-8 nor UTF-16 with a byte-order mark.");
            return Err(Error::new(Code::Unreadable, message).next_step("Save it as UTF-8."));
        }
        expect_version(&serde_json::from_str(&text).map_err(|error| malformed(name, 1, &error))?, name)?;
        let file: File<'_> = serde_json::from_str(&text).map_err(|error| malformed(name, 1, &error))?;
        if file.steps.len() > MAX_STEPS {
            return Err(too_long(name));
        } else if file.steps.is_empty() {
            let error = Error::invalid(format!("{name} has no steps, so it would prove nothing."));
            return Err(error.next_step("Add an action or a `wait`.").at(name, None, None));
        } else if file.allow_errors.iter().any(|allowed| allowed.trim().is_empty()) {
            let error = Error::invalid(format!("{name} has empty text in `allow_errors`, which would allow them all."));
            return Err(error.next_step("Give a part of the error's message.").at(name, None, None));
        }
        let (mut steps, mut line, mut counted) = (Vec::new(), 1, 0);
        for (index, raw) in file.steps.iter().enumerate() {
            let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
            line += text[counted..start].matches('\n').count();
            counted = start;
            let step: Step = serde_json::from_str(raw.get()).map_err(|error| malformed(name, line, &error))?;
            step.check().map_err(|mut error| {
                error.message = format!("{name}:{line}: step {}: {}", index + 1, error.message);
                error.at(name, Some(line), None)
            })?;
            steps.push(Step { line: Some(line), ..step });
        }
        Ok(Self { note: file.note, scene: file.scene, allow_errors: file.allow_errors, steps })
    }

    /// One that came as an argument, where `version` may be left out.
    pub fn from_argument(mut json: Map<String, Json>) -> Result<Self> {
        json.entry("version").or_insert(VERSION.into());
        let mut scenario = Self::read(Json::from(json).to_string().as_bytes(), "`scenario`").map_err(|mut error| {
            error.message = error.message.replacen("`scenario`:1:", "`scenario`:", 1);
            (error.file, error.line) = (None, None);
            error
        })?;
        scenario.steps.iter_mut().for_each(|step| step.line = None);
        Ok(scenario)
    }

    pub fn json(&self) -> Json {
        self.head().chain([("steps", json!(self.steps))]).collect()
    }

    /// One step a line, which keeps diffs short.
    pub fn text(&self) -> String {
        let head: String = self.head().map(|(key, value)| format!("  \"{key}\": {},\n", spaced(&value))).collect();
        let steps: Vec<_> = self.steps.iter().map(|step| format!("    {}", spaced(&json!(step)))).collect();
        format!("{{\n{head}  \"steps\": [\n{}\n  ]\n}}\n", steps.join(",\n"))
    }

    fn head(&self) -> impl Iterator<Item = (&'static str, Json)> {
        let allowed = Some(&self.allow_errors).filter(|allowed| !allowed.is_empty());
        let keys = [
            ("version", json!(VERSION)),
            ("note", json!(self.note)),
            ("scene", json!(self.scene)),
            ("allow_errors", json!(allowed)),
        ];
        keys.into_iter().filter(|(_, value)| !value.is_null())
    }
}

impl Step {
    pub(crate) fn new(op: &str, args: Json) -> Self {
        let mut args = if let Json::Object(args) = args { args } else { Map::new() };
        args.retain(|_, value| !value.is_null());
        Self { op: op.into(), args, ..Self::default() }
    }

    fn check(&self) -> Result<()> {
        if self.pause.is_some_and(|pause| !(0.0..=MAX_PAUSE_SECONDS).contains(&pause)) {
            return Err(Error::invalid(format!("`pause` is in seconds, from 0 to {MAX_PAUSE_SECONDS}."))
                .next_step("For longer, `wait` for what should happen."));
        } else if self.args.contains_key("game") {
            return Err(Error::invalid("A step cannot name a `game`.").next_step("Choose it for the whole run."));
        } else if names_id(&self.args) {
            return Err(Error::invalid("An `id` lasts for one play, so it cannot be replayed.")
                .next_step("Use `path`, with `index` for one of several twins."));
        }
        driver::check(&self.op, &self.args.clone().into())
    }

    pub(crate) fn words(&self) -> String {
        format!("{} {:.300}", self.op, spaced(&self.args.clone().into()))
    }
}

fn names_id(args: &Map<String, Json>) -> bool {
    let is_in = |value: &Json| value.as_object().is_some_and(names_id);
    let mut ours = args.iter().filter(|(key, _)| !OPAQUE.contains(&key.as_str()));
    ours.any(|(key, value)| key == "id" || is_in(value) || value.as_array().is_some_and(|all| all.iter().any(is_in)))
}

fn expect_version(file: &Json, name: &str) -> Result<()> {
    match file["version"].as_u64() {
        Some(VERSION) => Ok(()),
        Some(later) if later > VERSION => {
            let message = format!("{name} is a scenario of version {later}, and this Scenewright reads {VERSION}.");
            Err(Error::new(Code::Unreadable, message).next_step("Update Scenewright.").at(name, None, None))
        }
        _ => Err(Error::invalid(format!("{name} is no scenario: it lacks \"version\": {VERSION}."))
            .next_step(r#"Write it as {"version": 1, "steps": [{"op": "click", "args": {"name": "Start"}}]}."#)
            .at(name, None, None)),
    }
}

/// `first_line` is where the parsed text begins in the file.
fn malformed(name: &str, first_line: usize, error: &serde_json::Error) -> Error {
    let (line, words) = (first_line + error.line().saturating_sub(1), error.to_string());
    let problem = words.rsplit_once(" at line ").map_or(words.as_str(), |(problem, _)| problem);
    let next_step = match error.is_data() {
        true => "Mend it there. A step is {op, args}, and may have pause, expect and note.",
        false => "Mend it there. JSON has no comments and no trailing commas, and a backslash is written \\\\.",
    };
    Error::invalid(format!("{name}:{line}: {problem:.300}.")).next_step(next_step).at(name, Some(line), None)
}

pub(crate) fn too_long(name: &str) -> Error {
    let message = format!("{name} is past a scenario's limits of {MAX_STEPS} steps and {} MiB.", MAX_BYTES >> 20);
    Error::new(Code::Limit, message).next_step("Split it into several.")
}

fn spaced(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", items.iter().map(spaced).collect::<Vec<_>>().join(", ")),
        Json::Object(keys) => {
            let entries = keys.iter().map(|(key, value)| format!("{}: {}", json!(key), spaced(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        plain => plain.to_string(),
    }
}
