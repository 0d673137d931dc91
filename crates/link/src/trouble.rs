//! Why an editor did not take or answer a command, and what a person can do about it.

use scenewright_files::{Code, Error};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    Blocked,
    /// Waiting for this earlier command.
    Behind(String),
    Compiling,
    Importing,
    Reloading,
    Testing,
    /// The link process is new, and the editor has yet to dial it.
    Redialling,
    StatusCutOff,
    /// Nothing that speaks the protocol answers on the port that the status file names.
    Unreachable(u16),
    /// Unity has the project open, but its bridge is off.
    Disconnected,
    Gone,
    Dropped,
    TimedOut,
    Garbled,
    TooLarge,
    LinkEnded,
    /// Unity has the project open, but Scenewright's own package is not connected.
    PackageAbsent,
    PackageDropped,
}

impl Trouble {
    /// Whether waiting long is of no use.
    pub fn is_absence(&self) -> bool {
        self.words().0 == Code::NeedsEditor
    }

    /// For a command that has not run, or that changes nothing.
    pub fn error(&self, editor: &str) -> Error {
        let (code, what, next_step) = self.words();
        Error::new(code, format!("The Unity editor of {editor} {what}.")).next_step(next_step)
    }

    pub fn lost(&self, editor: &str, command: &str) -> Error {
        let what = self.words().1;
        let message =
            format!("`{command}` was sent once, and may or may not have run: the Unity editor of {editor} {what}.");
        Error::new(Code::Unknown, message).next_step("Look at the result in the editor before you send it again.")
    }

    fn words(&self) -> (Code, String, &'static str) {
        const WAIT: &str = "Try again when it has finished.";
        const LOOK: &str = "Bring Unity to the front, and answer its dialog or let its progress bar finish.";
        const CONNECT: &str = "In Unity, open Window > MCP for Unity and start the session.";
        let busy = |what: &str, next_step| (Code::EditorBusy, what.to_owned(), next_step);
        let absent = |what: &str, next_step| (Code::NeedsEditor, what.to_owned(), next_step);
        match self {
            Self::Blocked => busy("is blocked: a dialog is open, or a long task holds its main thread", LOOK),
            Self::Behind(command) => busy(
                &format!("is busy with an earlier command, `{command}`"),
                "Try again when that has finished. If Unity shows a dialog, answer it.",
            ),
            Self::Compiling => busy("is compiling scripts", WAIT),
            Self::Importing => busy("is importing assets", WAIT),
            Self::Reloading => busy(
                "is reloading its scripts, or has just quit",
                "Try again in a few seconds. If it lasts, bring Unity to the front and look at Window > MCP for Unity.",
            ),
            Self::Testing => busy("is running tests, and refused the command", "Try again when the run has ended."),
            Self::Redialling => busy(
                "has not reconnected since the link process started",
                "It tries at least every 30 seconds. Try again, or start the session in Window > MCP for Unity.",
            ),
            Self::StatusCutOff => busy("has left its status file cut off, so its port is not known", LOOK),
            Self::Unreachable(port) => absent(
                &format!("does not answer on port {port}, which its status file names"),
                "Restart the session in Window > MCP for Unity. Under WSL, turn on mirrored networking.",
            ),
            Self::Disconnected => absent("is open, but its connection is gone", CONNECT),
            Self::Gone => absent("is gone: it was closed, or it crashed", "Open the project in Unity again."),
            Self::Dropped => busy(
                "dropped the connection before it replied",
                "Try again. It keeps one client, so close any other MCP server that uses it.",
            ),
            Self::TimedOut => busy("did not reply in time", LOOK),
            Self::Garbled => busy("sent a reply that cannot be read", "Try again, and look at Unity's console."),
            Self::TooLarge => (Code::Limit, "sent a reply of more than 64 MiB".to_owned(), "Ask for less at a time."),
            Self::PackageAbsent => absent(
                "is open, but Scenewright's package in it is not connected",
                "In Unity, Window > Scenewright says why.",
            ),
            Self::PackageDropped => busy("dropped the connection before it replied", "Try again."),
            Self::LinkEnded => busy("was cut off, because the link process ended", "Try again."),
        }
    }
}
