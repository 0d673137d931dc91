//! The one error type that reaches users.

use std::fmt;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How many names a refusal offers.
const MAX_SUGGESTIONS: usize = 12;

/// What programs branch on. The names are part of the JSON interface.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// An argument or value is of the wrong kind, or asks for something impossible.
    Invalid,
    NotFound,
    Ambiguous,
    AlreadyExists,
    /// A path that may not be read or written.
    Forbidden,
    /// A file is binary, cut off, in conflict or otherwise unreadable.
    Unreadable,
    /// C# that does not parse.
    Syntax,
    /// It cannot be written faithfully without Unity.
    NeedsEditor,
    /// A person must say yes first.
    NeedsApproval,
    /// The plan expired or was replaced, or files changed since.
    Stale,
    /// Past a stated limit.
    Limit,
    /// The system refused a read or a write.
    Io,
    /// A result failed its own check, so nothing was written.
    Internal,
    /// The editor is blocked, importing, compiling or reloading.
    EditorBusy,
    /// The editor answered with an error.
    EditorRefused,
    /// No running game is connected.
    NeedsGame,
    /// The game is frozen, paused in the editor or suspended.
    GameBusy,
    /// Unity's compiler reported an error.
    Compile,
    /// What was measured shows that it did not happen, or failed.
    NotDone,
    /// It was sent, and nothing shows whether it happened. It is not sent again.
    Unknown,
}

/// Boxed, so that a `Result` stays small.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    pub code: Code,
    /// A whole sentence that names the file or object.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_step: Option<String>,
    /// Names or ids that would work, closest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The plan's step that failed, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let (next_step, accepted, file, line, column, step) = Default::default();
        Self(Box::new(Details { code, message: message.into(), next_step, accepted, file, line, column, step }))
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Code::NotFound, message)
    }

    pub fn needs_editor(message: impl Into<String>) -> Self {
        Self::new(Code::NeedsEditor, message).next_step("This needs the Unity editor.")
    }

    /// `action` reads on from "Could not", as in "read Assets/A.mat".
    pub fn io(action: impl fmt::Display, error: &std::io::Error) -> Self {
        Self::new(Code::Io, format!("Could not {action}: {error}."))
            .next_step("Check the permissions and the free space, and that no other program holds the file.")
    }

    /// Names a YAML problem in a file, with its next step.
    pub fn yaml(file: impl fmt::Display, error: &scenewright_yaml::Error) -> Self {
        let place = error.line.map(|line| format!(" (line {line})")).unwrap_or_default();
        Self::new(Code::Unreadable, format!("{file} {error}{place}."))
            .next_step(error.problem.next_step())
            .at(file, error.line, None)
    }

    #[must_use]
    pub fn next_step(mut self, next_step: impl Into<String>) -> Self {
        self.0.next_step = Some(next_step.into());
        self
    }

    #[must_use]
    pub fn at(mut self, file: impl fmt::Display, line: Option<usize>, column: Option<usize>) -> Self {
        (self.0.file, self.0.line, self.0.column) = (Some(file.to_string()), line, column);
        self
    }

    /// Offers all of these, in this order.
    #[must_use]
    pub fn accepted<S: Into<String>>(mut self, names: impl IntoIterator<Item = S>) -> Self {
        self.0.accepted = names.into_iter().map(Into::into).collect();
        self
    }

    /// Offers the few of these that are most like what was typed.
    #[must_use]
    pub fn closest<S: Into<String>>(self, typed: &str, names: impl IntoIterator<Item = S>) -> Self {
        let typed: String = typed.chars().take(200).flat_map(char::to_lowercase).collect();
        let likeness = |name: &str| {
            let name: String = name.chars().take(200).flat_map(char::to_lowercase).collect();
            let longest = typed.chars().count().max(name.chars().count()).max(1);
            let distance = strsim::osa_distance(&typed, &name) as f64 / longest as f64;
            f64::from(u8::from(name.contains(&typed))) / 2.0 - distance
        };
        let mut ranked: Vec<(f64, String)> =
            names.into_iter().map(Into::into).map(|name| (likeness(&name), name)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        ranked.dedup_by(|a, b| a.1 == b.1);
        self.accepted(ranked.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name))
    }
}

impl std::ops::Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if !self.accepted.is_empty() {
            write!(f, "\nAccepted: {}", self.accepted.join(", "))?;
        }
        self.0.next_step.iter().try_for_each(|next_step| write!(f, "\n{next_step}"))
    }
}

impl std::error::Error for Error {}
