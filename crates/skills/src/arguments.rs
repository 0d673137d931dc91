//! A skill's parameters, and a call's arguments once they fit them.

use scenewright_files::{Error, Result};
use serde_json::{Map, Value as Json};

use crate::Skill;

/// Every skill takes these, and none reads them.
const RESERVED: [&str; 2] = ["verbose", "_confirm"];
const MAX_ITEMS: usize = 2_000;
const MAX_SUGGESTIONS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParameterType {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
}

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: &'static str,
    pub ty: ParameterType,
    pub is_required: bool,
    pub default: Option<Json>,
}

/// Why arguments do not fit.
#[derive(Debug, Clone, Default)]
pub struct Faults {
    /// Each with the parameters that it may have meant.
    pub unknown: Vec<(String, Vec<&'static str>)>,
    pub missing: Vec<&'static str>,
    /// Each with a sentence.
    pub mistyped: Vec<(&'static str, String)>,
}

/// With the defaults. A null, and an empty string but for [`Self::raw_text`], count as not given.
#[derive(Debug, Clone, Default)]
pub struct Args(Map<String, Json>);

impl ParameterType {
    /// The manifest's word.
    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Array => "array",
            Self::Object => "object",
        }
    }

    /// UnitySkills' clients send numbers as text and text as numbers. A list or map for a string is its JSON.
    fn convert(self, given: &Json) -> Option<Json> {
        let parsed = given.as_str().and_then(|text| serde_json::from_str::<Json>(text.trim()).ok());
        let value = parsed.as_ref().unwrap_or(given);
        match self {
            Self::String => Some(given.as_str().map_or_else(|| given.to_string(), str::to_owned).into()),
            Self::Integer => {
                let whole = || value.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 1e15).map(|it| it as i64);
                value.as_i64().or_else(whole).map(Json::from)
            }
            Self::Number => value.is_number().then(|| value.clone()),
            Self::Boolean => match (value.as_i64(), given.as_str()) {
                (Some(number @ 0..=1), _) => Some((number == 1).into()),
                (_, Some(text)) => text.trim().to_ascii_lowercase().parse::<bool>().ok().map(Json::from),
                _ => value.as_bool().map(Json::from),
            },
            Self::Array => value.is_array().then(|| value.clone()),
            Self::Object => Some(given.clone()),
        }
    }
}

fn parse(spec: &'static str) -> Vec<Parameter> {
    let parameter = |word: &'static str| {
        let (word, default) = word.split_once('=').map_or((word, None), |(word, default)| (word, Some(default)));
        let (name, ty) = word.trim_end_matches('!').split_once(':').unwrap_or((word.trim_end_matches('!'), "string"));
        let ty = match ty {
            "int" => ParameterType::Integer,
            "float" => ParameterType::Number,
            "bool" => ParameterType::Boolean,
            "array" => ParameterType::Array,
            "json" => ParameterType::Object,
            _ => ParameterType::String,
        };
        let default = default.and_then(|text| ty.convert(&text.replace('~', " ").into()));
        Parameter { name, ty, is_required: word.ends_with('!'), default }
    };
    let mut all: Vec<_> = spec.split_whitespace().map(parameter).collect();
    let has = |name| all.iter().any(|parameter| parameter.name == name);
    if has("instanceId") && !has("entityId") {
        all.push(Parameter { name: "entityId", ty: ParameterType::String, is_required: false, default: None });
    }
    all
}

impl Skill {
    pub fn parameters(&self) -> Vec<Parameter> {
        parse(self.parameters)
    }

    pub fn check(&self, given: &Map<String, Json>) -> Result<Args, Faults> {
        Args::fit(&self.parameters(), given)
    }
}

impl Faults {
    /// Of the first fault, in the order in which UnitySkills checks.
    pub fn message(&self) -> String {
        let unknown = self.unknown.first().map(|(name, close)| match close.first() {
            Some(closest) if name.eq_ignore_ascii_case(closest) => format!("The parameter `{closest}` is given twice."),
            Some(closest) => format!("There is no parameter `{name:.80}`. Did you mean `{closest}`?"),
            None => format!("There is no parameter `{name:.80}`."),
        });
        let missing = || self.missing.first().map(|name| format!("The parameter `{name}` is missing."));
        unknown.or_else(missing).or_else(|| Some(self.mistyped.first()?.1.clone())).unwrap_or_default()
    }
}

impl From<Faults> for Error {
    fn from(faults: Faults) -> Self {
        Self::invalid(faults.message()).next_step("Correct the arguments.")
    }
}

fn close_to(typed: &str, parameters: &[Parameter]) -> Vec<&'static str> {
    let typed = typed.chars().take(80).collect::<String>().to_lowercase();
    let likeness = |parameter: &Parameter| {
        let name = parameter.name.to_lowercase();
        let is_part = typed.len().min(name.len()) > 2 && (name.contains(&typed) || typed.contains(&name));
        (strsim::jaro_winkler(&typed, &name).max(if is_part { 0.85 } else { 0.0 }), parameter.name)
    };
    let mut close: Vec<_> = parameters.iter().map(likeness).filter(|(likeness, _)| *likeness > 0.75).collect();
    close.sort_by(|one, other| other.0.total_cmp(&one.0));
    close.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name).collect()
}

impl Args {
    /// Names ignore letter case.
    fn fit(parameters: &[Parameter], given: &Map<String, Json>) -> Result<Self, Faults> {
        let (mut fitted, mut faults, mut seen) = (Map::new(), Faults::default(), Vec::new());
        for (typed, value) in
            given.iter().filter(|(typed, _)| !RESERVED.iter().any(|it| it.eq_ignore_ascii_case(typed)))
        {
            let found = parameters.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(typed));
            let Some(Parameter { name, ty, .. }) = found.filter(|parameter| !seen.contains(&parameter.name)) else {
                faults.unknown.push((typed.clone(), close_to(typed, parameters)));
                continue;
            };
            seen.push(name);
            match ty.convert(value) {
                _ if value.is_null() => {}
                Some(value) => drop(fitted.insert((*name).to_owned(), value)),
                None => {
                    let message =
                        format!("`{name}` takes a value of the type {}, not {:.60}.", ty.name(), value.to_string());
                    faults.mistyped.push((name, message));
                }
            }
        }
        for Parameter { name, is_required, default, .. } in parameters {
            match default {
                _ if fitted.contains_key(*name) || faults.mistyped.iter().any(|(other, _)| other == name) => {}
                Some(default) => drop(fitted.insert((*name).to_owned(), default.clone())),
                None if *is_required => faults.missing.push(name),
                None => {}
            }
        }
        let fits = faults.unknown.is_empty() && faults.missing.is_empty() && faults.mistyped.is_empty();
        if fits { Ok(Self(fitted)) } else { Err(faults) }
    }

    /// One entry of a list of items, whose keys `spec` gives in the form of a skill's parameters.
    pub(crate) fn of_item(spec: &'static str, item: &Json) -> Result<Self> {
        let not_a_map = || Error::invalid(format!("An item is a JSON object, not {:.60}.", item.to_string()));
        Ok(Self::fit(&parse(spec), item.as_object().ok_or_else(not_a_map)?)?)
    }

    pub fn all(&self) -> &Map<String, Json> {
        &self.0
    }

    /// Null if it was not given, which an operation takes for an argument that is left out.
    pub fn get(&self, name: &str) -> &Json {
        self.0.get(name).filter(|value| *value != "").unwrap_or(&Json::Null)
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_null()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name).as_str()
    }

    /// For where an empty string is a value.
    pub fn raw_text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn need(&self, name: &str) -> Result<&str> {
        self.text(name).ok_or_else(|| Error::invalid(format!("`{name}` is missing or empty.")).next_step("Give it."))
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name).as_f64()
    }

    pub fn integer(&self, name: &str) -> Option<i64> {
        self.get(name).as_i64()
    }

    /// For a limit or a depth. One that is negative or not given is 0.
    pub fn count(&self, name: &str) -> usize {
        self.integer(name).and_then(|number| number.try_into().ok()).unwrap_or_default()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == true
    }

    /// Each that was not given keeps its place's value of `present`. `None` if none was given.
    pub fn numbers<const N: usize>(&self, names: [&str; N], present: [f64; N]) -> Option<[f64; N]> {
        let numbers = std::array::from_fn(|at| self.number(names[at]).unwrap_or(present[at]));
        names.iter().any(|name| self.has(name)).then_some(numbers)
    }

    /// A parameter that holds JSON as text.
    pub fn parsed(&self, name: &str) -> Result<Json> {
        let Some(text) = self.text(name) else { return Ok(self.get(name).clone()) };
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Error::invalid(format!("`{name}` is not JSON: {error}.")).next_step("Correct it."))
    }

    pub fn list(&self, name: &str) -> Result<Vec<Json>> {
        match self.parsed(name)? {
            Json::Array(items) if (1..=MAX_ITEMS).contains(&items.len()) => Ok(items),
            _ => Err(Error::invalid(format!("`{name}` must be a JSON list of 1 to {MAX_ITEMS} items."))
                .next_step("Give such a list, or its text.")),
        }
    }
}
