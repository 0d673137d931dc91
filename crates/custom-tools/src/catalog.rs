//! What a game or an editor says that it offers, made safe to list.

use std::collections::HashSet;

use scenewright_files::{Code, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

/// That of Gameplay MCP, for a game that names none.
pub const DEFAULT_NAMESPACE: &str = "mygame";
const MAX_TOOLS: usize = 500;
const MAX_RESOURCES: usize = 500;
const MAX_NAME_BYTES: usize = 128;
const MAX_DESCRIPTION_BYTES: usize = 4_000;
const MAX_SCHEMA_BYTES: usize = 16_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Game,
    Editor,
}

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    pub namespace: Option<String>,
    /// Without the disabled ones.
    pub tools: Vec<CustomTool>,
    pub resources: Vec<CustomResource>,
    /// As the game wrote them: with or without its namespace.
    pub disabled: Vec<String>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// Why it may be out of date.
    pub doubt: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct CustomTool {
    pub name: String,
    pub of: Owner,
    pub description: String,
    pub read_only: bool,
    pub schema: Map<String, Json>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct CustomResource {
    pub uri: String,
    pub of: Owner,
    pub name: String,
    pub description: String,
    pub mime_type: String,
}

impl Owner {
    pub fn word(self) -> &'static str {
        if self == Self::Game { "game" } else { "editor" }
    }
}

/// One name outside these letters makes some clients drop the whole server.
pub fn is_tool_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-.".contains(&c))
}

/// Names are told apart neither by letter case nor by dots for underscores.
pub fn plain_name(name: &str) -> String {
    name.to_ascii_lowercase().replace('.', "_")
}

impl Catalog {
    /// From the package's answer to `tools`. A faulty entry is left out, and never hides the rest.
    pub fn read(of: Owner, answer: &Json) -> Self {
        let disabled = items(&answer["disabled"]).filter_map(Json::as_str).map(str::to_owned).collect();
        let mut catalog = Self { disabled, ..Self::default() };
        match answer["namespace"].as_str() {
            Some(namespace) if !namespace.is_empty() && !is_tool_name(namespace) => {
                catalog.warn(of, "namespace", namespace, NAME_RULE);
            }
            namespace => catalog.namespace = namespace.map(str::to_owned),
        }
        let (mut names, mut uris) = (HashSet::new(), HashSet::new());
        let switched_off: HashSet<_> = catalog.disabled.iter().map(|name| plain_name(name)).collect();
        for entry in items(&answer["tools"]).take(MAX_TOOLS) {
            let name = text(&entry["name"]);
            if catalog.spellings(name).iter().any(|spelling| switched_off.contains(spelling)) {
                continue;
            } else if entry["disabled"] == true {
                catalog.disabled.push(name.into());
            } else if !is_tool_name(name) {
                catalog.warn(of, "tool", name, NAME_RULE);
            } else if entry["schema"].to_string().len() > MAX_SCHEMA_BYTES {
                catalog.warn(of, "tool", name, &format!("its schema is longer than {MAX_SCHEMA_BYTES} bytes"));
            } else if !names.insert(plain_name(name)) {
                catalog.warn(of, "tool", name, "an earlier one has that name");
            } else {
                let (description, schema) = (description(entry), object_schema(&entry["schema"]));
                let read_only = entry["read_only"] == true;
                catalog.tools.push(CustomTool { name: name.into(), of, description, read_only, schema });
            }
        }
        for entry in items(&answer["resources"]).take(MAX_RESOURCES) {
            let uri = text(&entry["uri"]);
            if !uri.contains(':') || uri.contains(char::is_whitespace) {
                catalog.warn(of, "resource", uri, "it needs a URI, such as game://map");
            } else if uris.insert(uri) {
                let or = |key: &str, default| Some(text(&entry[key])).filter(|it| !it.is_empty()).unwrap_or(default);
                let (name, mime_type) = (or("name", uri).into(), or("mime_type", "application/json").into());
                catalog.resources.push(CustomResource {
                    uri: uri.into(),
                    of,
                    name,
                    description: description(entry),
                    mime_type,
                });
            }
        }
        for (kind, most) in [("tools", MAX_TOOLS), ("resources", MAX_RESOURCES)] {
            if items(&answer[kind]).count() > most {
                catalog.warnings.push(format!("Only the {}'s first {most} {kind} are offered.", of.word()));
            }
        }
        catalog
    }

    /// Both owners' tools. The namespace is this one's.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.tools.extend(other.tools);
        self.resources.extend(other.resources);
        self.disabled.extend(other.disabled);
        self.warnings.extend(other.warnings);
        self.doubt = self.doubt.or(other.doubt);
        self
    }

    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE)
    }

    /// `name` has no namespace.
    pub fn is_disabled(&self, name: &str) -> bool {
        let spellings = self.spellings(name);
        self.disabled.iter().any(|disabled| spellings.contains(&plain_name(disabled)))
    }

    pub fn expect_enabled(&self, name: &str) -> Result<()> {
        if self.is_disabled(name) {
            let message = format!("The tool `{name:.80}` is disabled by the project's own code. Nothing ran.");
            return Err(Error::new(Code::Forbidden, message).next_step("Use a tool that is listed."));
        }
        Ok(())
    }

    pub fn find(&self, typed: &str) -> Option<&CustomTool> {
        let typed = plain_name(typed);
        self.tools.iter().find(|tool| plain_name(&tool.name) == typed)
    }

    pub fn tool(&self, typed: &str) -> Result<&CustomTool> {
        self.find(typed).map(Ok).unwrap_or_else(|| {
            self.expect_enabled(typed)?;
            Err(Error::not_found(format!("There is no custom tool `{typed:.80}`."))
                .closest(typed, self.tools.iter().map(|tool| &tool.name))
                .next_step("`unity_game tools` lists them, and with `rescan` looks for new ones."))
        })
    }

    fn spellings(&self, name: &str) -> [String; 2] {
        [plain_name(name), plain_name(&format!("{}.{name}", self.namespace()))]
    }

    fn warn(&mut self, of: Owner, kind: &str, name: &str, why: &str) {
        self.warnings.push(format!("The {}'s {kind} `{name:.80}` is left out: {why}.", of.word()));
    }
}

const NAME_RULE: &str = "a name has 1 to 128 of the letters a to z, digits, dots, hyphens and underscores";

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

fn description(entry: &Json) -> String {
    let whole = text(&entry["description"]);
    whole[..whole.floor_char_boundary(MAX_DESCRIPTION_BYTES)].into()
}

/// MCP takes only the schema of an object, and some clients only one with `properties`.
fn object_schema(given: &Json) -> Map<String, Json> {
    let mut schema = given.as_object().cloned().unwrap_or_default();
    schema.insert("type".into(), "object".into());
    if !given["properties"].is_object() {
        schema.insert("properties".into(), json!({}));
        // A schema that names no argument leaves them all to the tool.
        schema.entry("additionalProperties").or_insert(true.into());
    }
    schema
}
