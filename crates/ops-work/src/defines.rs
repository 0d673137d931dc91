//! `unity_script defines` and `set_defines`

use std::sync::Arc;

use scenewright_csharp::is_identifier;
use scenewright_files::{Code, Error, Result};
use scenewright_ops::{Effect, Evidence, Info, Operation, Step};
use scenewright_scripts::player_setting;
use scenewright_yaml::Value;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

const SETTINGS: &str = "ProjectSettings/ProjectSettings.asset";
const KEY: &str = "scriptingDefineSymbols";

/// Each platform's name in the Player settings, the number that older files have in its place, and how the names of
/// its build targets start.
const PLATFORMS: [(&str, &str, &str); 12] = [
    ("Standalone", "1", "Standalone"),
    ("Server", "Server", "Server"),
    ("iPhone", "4", "iOS"),
    ("Android", "7", "Android"),
    ("WebGL", "13", "WebGL"),
    ("Windows Store Apps", "14", "WSA"),
    ("PS4", "19", "PS4"),
    ("XboxOne", "21", "XboxOne"),
    ("tvOS", "25", "tvOS"),
    ("Nintendo Switch", "27", "Switch"),
    ("PS5", "33", "PS5"),
    ("VisionOS", "37", "VisionOS"),
];

fn platform(typed: Option<&str>) -> Result<(&'static str, &'static str)> {
    let typed = typed.unwrap_or(PLATFORMS[0].0).to_lowercase();
    let found = PLATFORMS
        .iter()
        .find(|(name, _, target)| name.to_lowercase() == typed || typed.starts_with(&target.to_lowercase()));
    found.map(|(name, number, _)| (*name, *number)).ok_or_else(|| {
        Error::not_found(format!("The platform {typed:.80} is not known.")).accepted(PLATFORMS.map(|it| it.0))
    })
}

/// Lists the scripting define symbols that the Player settings have for one platform.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Defines {
    /// Standalone (the default), Android, iOS, WebGL, ..., or a build target such as StandaloneOSX.
    platform: Option<String>,
}

impl Operation for Defines {
    const INFO: Info = Info {
        tool: "unity_script",
        op: "defines",
        summary: "A platform's scripting symbols",
        example: r#"{"platform": "Android"}"#,
        effect: Effect::Read,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let ((name, number), all) = (platform(self.platform.as_deref())?, player_setting(step.project.files(), KEY)?);
        let list = all.as_ref().and_then(|all| all.get(name).or(all.get(number))?.text()).unwrap_or_default();
        let symbols: Vec<_> = list.split([';', ',', ' ']).filter(|symbol| !symbol.is_empty()).collect();
        Ok(json!({"platform": name, "symbols": symbols}))
    }
}

/// Replaces the scripting define symbols that the Player settings have for one platform.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetDefines {
    /// The whole list.
    symbols: Vec<String>,
    /// As in `defines`.
    platform: Option<String>,
}

impl Operation for SetDefines {
    const INFO: Info = Info {
        tool: "unity_script",
        op: "set_defines",
        summary: "Set a platform's scripting symbols",
        example: r#"{"symbols": ["CHEATS"]}"#,
        effect: Effect::Edit,
        evidence: Evidence::Files,
        upstream: &[],
    };

    fn run(self, step: &mut Step<'_>) -> Result<Json> {
        let (name, number) = platform(self.platform.as_deref())?;
        if let Some(bad) = self.symbols.iter().find(|symbol| !is_identifier(symbol)) {
            return Err(Error::invalid(format!("{bad:.80} cannot be a symbol."))
                .next_step("Use letters, digits and `_`, with no digit first."));
        }
        let path = step.project.files().existing(SETTINGS)?;
        let mut file = Arc::unwrap_or_clone(step.project.files().read_yaml(&path)?);
        let first = file.documents().next().map(|document| (document.file_id(), document.body().to_value()));
        let (id, mut body) = first.ok_or_else(|| Error::new(Code::Unreadable, format!("{path} has no settings.")))?;
        let mut lists = body.get(KEY).map_or(Vec::new(), |all| all.entries().to_vec());
        let is_numbered = lists.iter().any(|(key, _)| key.parse::<u32>().is_ok());
        let (key, list) = (if is_numbered { number } else { name }, self.symbols.join(";"));
        match lists.iter_mut().find(|(own, _)| own == name || own == number) {
            Some((_, own)) => *own = list.as_str().into(),
            None => {
                let order = |key: &str| (key.parse::<u32>().ok(), key.to_owned());
                let place = lists.iter().take_while(|(own, _)| order(own) < order(key)).count();
                lists.insert(place, (key.to_owned(), list.as_str().into()));
            }
        }
        body.set(KEY, Value::map(lists));
        file.update(id, &body).map_err(|error| Error::yaml(&path, &error))?;
        step.project.files_mut().write_yaml(&path, Arc::new(file))?;
        step.does(format!("Set the scripting symbols of {name} to \"{list}\"."));
        Ok(json!({"platform": name, "symbols": self.symbols}))
    }
}
