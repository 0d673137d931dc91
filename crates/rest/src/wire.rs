//! A request and its response, and the reading of a query.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde_json::Value as Json;

use crate::failure::{ErrorCode, Failure};

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub method: String,
    /// As it was sent, with its query.
    pub target: String,
    /// `X-Agent-Id`
    pub agent: Option<String>,
    pub if_none_match: Option<String>,
    pub idempotency_key: Option<String>,
    pub body: Vec<u8>,
    /// Set once the client can no longer get the response.
    pub is_abandoned: Arc<AtomicBool>,
}

#[derive(Debug, Clone)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// JSON, or empty.
    pub body: Arc<str>,
}

pub(crate) type Answer<T = Json> = Result<T, Failure>;

/// Its names ignore letter case.
pub(crate) struct Query(Vec<(String, String)>);

impl Response {
    pub(crate) fn new(status: u16, body: &str) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }
    }

    pub(crate) fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

impl From<Json> for Response {
    fn from(json: Json) -> Self {
        Self::new(200, &json.to_string())
    }
}

/// How a call is to be run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Execute,
    DryRun,
    Plan,
    Transactional,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Execute => "execute",
            Self::DryRun => "dryRun",
            Self::Plan => "plan",
            Self::Transactional => "transactional",
        }
    }
}

impl Query {
    pub fn parse(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    fn all(&self, name: &str) -> Vec<&str> {
        self.0.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim()).collect()
    }

    /// An empty value counts as not given.
    pub fn text(&self, name: &str) -> Answer<Option<&str>> {
        match self.all(name)[..] {
            [] | [""] => Ok(None),
            [value] => Ok(Some(value)),
            _ => Err(Failure::new(ErrorCode::UnknownParam, format!("The query gives `{name}` twice.")).status(400)),
        }
    }

    pub fn need(&self, name: &str) -> Answer<&str> {
        let missing = || Failure::new(ErrorCode::MissingParam, format!("The query needs `{name}`.")).status(400);
        self.text(name)?.ok_or_else(missing)
    }

    pub fn flag(&self, name: &str) -> Answer<Option<bool>> {
        self.text(name)?.map(|text| flag(text).ok_or_else(|| mistyped(name, "1, 0, true or false", text))).transpose()
    }

    pub fn integer(&self, name: &str) -> Answer<Option<i64>> {
        self.text(name)?.map(|text| text.parse().map_err(|_| mistyped(name, "a whole number", text))).transpose()
    }

    /// A number outside the range becomes its nearest end.
    pub fn count(&self, name: &str, default: usize, range: RangeInclusive<usize>) -> Answer<usize> {
        let given = self.integer(name)?.map(|number| usize::try_from(number).unwrap_or_default());
        Ok(given.unwrap_or(default).clamp(*range.start(), *range.end()))
    }

    /// The mode, and whether a diff is wanted. Anything else in the query is refused, so that no slip of the pen runs a call.
    pub fn mode(&self, third: Mode) -> Answer<(Mode, bool)> {
        let invalid = |given: String| {
            let takes =
                format!("mode=dryRun, mode={}, dryRun=true or false, and diff=1, 0, true or false", third.name());
            Failure::new(
                ErrorCode::InvalidMode,
                format!("Nothing ran: `{given:.80}` is not valid here. It takes {takes}."),
            )
        };
        let (mut mode, mut is_dry, mut wants_diff) = (None, None, None);
        for (key, value) in &self.0 {
            let is_first = match (&*key.to_ascii_lowercase(), &*value.trim().to_ascii_lowercase()) {
                ("mode", "dryrun") => mode.replace(Mode::DryRun).is_none(),
                ("mode", name) if name == third.name() => mode.replace(third).is_none(),
                ("dryrun", text @ ("true" | "false")) => is_dry.replace(text == "true").is_none(),
                ("diff", text) => flag(text).is_some_and(|is_on| wants_diff.replace(is_on).is_none()),
                _ => false,
            };
            if !is_first {
                return Err(invalid(format!("{key}={value}")));
            }
        }
        let mode = if is_dry == Some(true) && mode != Some(Mode::Plan) { Some(Mode::DryRun) } else { mode };
        Ok((mode.unwrap_or(Mode::Execute), wants_diff == Some(true)))
    }
}

fn flag(text: &str) -> Option<bool> {
    match &*text.to_ascii_lowercase() {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

fn mistyped(name: &str, takes: &str, given: &str) -> Failure {
    Failure::new(ErrorCode::TypeMismatch, format!("`{name}` takes {takes}, not `{given:.60}`.")).status(400)
}
