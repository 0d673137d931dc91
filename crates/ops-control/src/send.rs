//! Sending a command once, and finding out what came of it.

use std::time::Duration;

use scenewright_editor::console::{self, Entry, Query};
use scenewright_files::{Code, Error, Result};
use scenewright_link::{Answer, Editor, Sent};
use scenewright_live::Run;
use serde_json::{Value as Json, json};

/// For a command that the editor does within a frame or two.
pub const SHORT: Duration = Duration::from_secs(60);
/// For code that is not ours. The editor gives up after as long.
pub const LONG: Duration = Duration::from_secs(300);
const QUEUE_LIMIT: Duration = Duration::from_secs(3);
const MAX_ERRORS_SHOWN: usize = 10;
const MAX_ERROR_CHARS: usize = 600;

/// The inner error is that of a lost reply. What came with a refusal is kept as the step's findings.
pub fn once(run: &mut Run<'_>, command: &str, params: Json, limit: Duration) -> Result<Result<Answer>> {
    match run.editor()?.write(command, params, limit)? {
        Sent::Answered(answer) => Ok(Ok(answer)),
        Sent::Lost(error) => Ok(Err(error)),
        Sent::Refused { error, data } => {
            run.findings = data;
            Err(error)
        }
    }
}

/// A change that a reading shows.
pub struct Change<'a> {
    pub command: &'a str,
    pub params: Json,
    /// What is read, and by what means.
    pub label: &'a str,
    pub by: &'a str,
    pub wanted: Json,
}

impl Change<'_> {
    /// Sends the command once. Whatever became of its reply, the reading decides.
    pub fn make(self, run: &mut Run<'_>, read: impl Fn(&Editor) -> Result<Json>) -> Result<()> {
        let (editor, Self { command, params, label, by, wanted }) = (run.editor()?, self);
        let reply = once(run, command, params, SHORT)?;
        let value = settled(&editor, reply.is_err(), || read(&editor), |value| *value == wanted)?;
        if value != wanted {
            return Err(Error::new(Code::NotDone, format!("{label} reads back as {value}, not {wanted}."))
                .next_step("The command was sent once. Read `unity_editor console`, then plan again."));
        }
        run.measured(label, by, value);
        Ok(())
    }
}

/// The reading after a command. One whose reply was lost may still be queued, so it is given a moment to run.
pub fn settled<T>(
    editor: &Editor,
    was_lost: bool,
    read: impl Fn() -> Result<T>,
    shows: impl Fn(&T) -> bool,
) -> Result<T> {
    let look = || match read() {
        // Unity writes its files in place, so one can be seen cut short.
        Err(error) if error.code == Code::Unreadable => Ok(None),
        reading => Ok(Some(reading?).filter(&shows)),
    };
    let early = if was_lost { editor.poll(QUEUE_LIMIT, look) } else { Ok(None) };
    early.and_then(|early| early.map_or_else(read, Ok)).map_err(unseen)
}

/// A reading that fails after a command says nothing of the command.
pub fn unseen(mut error: Error) -> Error {
    error.message.insert_str(0, "The command was sent, but its effect could not be read back. ");
    error.code = Code::Unknown;
    error
}

pub fn cut(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}… ({} more bytes)", &text[..end], text.len() - end),
        None => text.into(),
    }
}

/// The console's errors before the project's code runs. Unity logs an exception there and carries on.
pub struct ErrorWatch(Result<Vec<Entry>>);

impl ErrorWatch {
    pub fn start(editor: &Editor) -> Self {
        Self(console::read(editor, &Query::ERRORS))
    }

    /// `{total, errors}`, with each repeated error given once. Null if the console could not be read.
    pub fn news(self, run: &mut Run<'_>, editor: &Editor) -> Json {
        let read = self.0.and_then(|before| Ok(console::split_new(&before, console::read(editor, &Query::ERRORS)?)));
        let (new, old) = match read {
            Ok(split) => split,
            Err(error) => {
                run.notes(format!("The console was not checked for new errors. {}", error.message));
                return Json::Null;
            }
        };
        if let Some(first) = new.first() {
            run.notes(format!("The console has new errors. The first: {}", cut(&first.message, MAX_ERROR_CHARS)));
        }
        let mut distinct: Vec<&Entry> = Vec::new();
        for entry in &new {
            if distinct.len() < MAX_ERRORS_SHOWN && !distinct.contains(&entry) {
                distinct.push(entry);
            }
        }
        let row = |entry: &&Entry| {
            let times = new.iter().filter(|other| other == entry).count();
            json!({"message": cut(&entry.message, MAX_ERROR_CHARS), "file": entry.file, "line": entry.line, "times": times})
        };
        json!({"total": new.len(), "errors": distinct.iter().map(row).collect::<Vec<_>>(), "as_before": old.len()})
    }
}
