//! Who a session works for, and what it leaves in the audit log.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use scenewright_files::{Error, Result};
use scenewright_oversight::{
    Arguments, AuditEntry, AuditKind, AuditLog, AuditPage, AuditQuery, Caller, Client, Folder, Register, excerpt,
};
use scenewright_plan::{Action, Id};
use serde_json::Value as Json;

use super::outcome::{Gated, Outcome, Status};
use super::{Called, Session};

pub(super) struct Witness {
    /// Shared by the sessions of one project. `None` where the home has no place for them.
    books: Arc<OnceLock<Option<Books>>>,
    caller: Mutex<Caller>,
    /// The panel's own reads would fill the log that it shows.
    pub records_reads: bool,
}

struct Books {
    log: AuditLog,
    register: Arc<Register>,
}

impl Witness {
    pub fn new(client: &str) -> Self {
        let (name, transport) = match client {
            "cli" => ("command line", "cli"),
            "setup" => ("setup", "cli"),
            "hook" => ("completion check", "hook"),
            _ => (client, "unknown"),
        };
        Self { books: Arc::default(), caller: Caller::new(client, name, transport).into(), records_reads: true }
    }

    pub fn for_caller(&self, caller: Caller) -> Self {
        Self { books: Arc::clone(&self.books), caller: caller.into(), records_reads: true }
    }

    pub fn caller(&self) -> MutexGuard<'_, Caller> {
        self.caller.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A call as a front end with a protocol of its own saw it.
pub struct Note<'a> {
    pub what: &'a str,
    pub args: &'a Json,
    pub status: &'a str,
    pub is_read: bool,
    pub plan_id: Option<&'a str>,
    /// The protocol's code, and the message.
    pub failure: Option<(&'a str, &'a str)>,
    pub ms: u64,
}

/// A call that has begun.
pub(super) struct Visit<'a> {
    session: &'a Session,
    what: String,
    arguments: Arguments,
    start: Instant,
}

impl Session {
    /// Names this client in the log, and lists it among the live ones. It is cheap to repeat.
    pub fn introduce(&self, name: &str, transport: &str) {
        let caller = Caller::new(&self.client, name, transport);
        self.books().inspect(|books| books.register.enter(&caller));
        *self.witness.caller() = caller;
    }

    pub fn leave(&self) {
        self.books().inspect(|books| books.register.leave(&self.client));
    }

    /// For a call that a front end answers by itself.
    pub fn note_call(&self, name: &str, args: &Json, refusal: Option<&Error>) {
        self.visit(name.into(), args).end(true, refusal.map_or(Ok(("done", None)), Err));
    }

    pub fn note(&self, Note { what, args, status, is_read, plan_id, failure, ms }: Note<'_>) {
        let Arguments { json: args, holds_secret } = Arguments::of(args);
        let detail = failure.map(|(code, message)| match holds_secret {
            true => format!("{code}: The message may quote a secret, and is left out."),
            false => format!("{code}: {}", excerpt(message)),
        });
        let (plan_id, entry) = (plan_id.map(excerpt), self.entry(AuditKind::Call, what, status));
        self.record(&AuditEntry { plan_id, args, detail, ms: Some(ms), ..entry }, is_read);
    }

    pub fn audit(&self, query: &AuditQuery) -> Result<AuditPage> {
        self.folder()?.audit(query)
    }

    /// Of every process.
    pub fn clients(&self) -> Result<Vec<Client>> {
        self.books().inspect(|books| books.register.write());
        Ok(self.folder()?.clients())
    }

    pub(super) fn visit(&self, what: String, args: &Json) -> Visit<'_> {
        Visit { session: self, what, arguments: Arguments::of(args), start: Instant::now() }
    }

    pub(super) fn record_decision(&self, action: Action, plan: &Id, status: &str, detail: &str) {
        let entry = self.entry(AuditKind::Decision, verb(action), status);
        self.record(&AuditEntry { plan_id: Some(plan.to_string()), detail: Some(excerpt(detail)), ..entry }, false);
    }

    pub(super) fn entry(&self, kind: AuditKind, what: &str, status: &str) -> AuditEntry {
        AuditEntry::new(self.witness.caller().clone(), kind, what, status)
    }

    pub(super) fn record(&self, entry: &AuditEntry, is_read: bool) {
        let Some(books) = self.books().filter(|_| self.witness.records_reads || !is_read) else { return };
        books.log.record(entry, is_read);
        if matches!(entry.kind, AuditKind::Call | AuditKind::Result) {
            books.register.note_call(&entry.caller.client, &entry.what);
        }
    }

    fn books(&self) -> Option<&Books> {
        let open = |folder: Folder| Books { log: AuditLog::new(folder.clone()), register: Register::new(folder) };
        self.witness.books.get_or_init(|| self.folder().ok().map(open)).as_ref()
    }
}

impl Visit<'_> {
    pub fn end_call(self, is_read: bool, called: &Result<Called>) {
        let ending = |called: &Called| match called {
            Called::Plan(plan) => ("planned", Some(plan.plan_id.clone())),
            Called::Negative(_) => ("negative", None),
            Called::Failed(answer, _) => (if answer["status"] == "unknown" { "unknown" } else { "failed" }, None),
            Called::Answer(_) | Called::Pictured(..) => ("done", None),
        };
        self.end(is_read, called.as_ref().map(ending));
    }

    /// `ending` is a status and the plan that was made.
    pub fn end(self, is_read: bool, ending: Result<(&str, Option<String>), &Error>) {
        let (status, plan_id) = ending.clone().unwrap_or(("refused", None));
        self.write(AuditKind::Call, is_read, status, plan_id, ending.err());
    }

    pub fn end_write(self, plan_id: Option<&str>, gated: &Result<Gated>) {
        let (status, plan_id, error) = match gated {
            Ok(Gated::Ran(Outcome { approved_in_panel: true, plan_id, .. })) => ("relayed", Some(&**plan_id), None),
            Ok(Gated::Ran(Outcome { repeat: true, plan_id, .. })) => ("repeated", Some(&**plan_id), None),
            Ok(Gated::Ran(Outcome { status, plan_id, failure, .. })) => {
                (if *status == Status::Done { "done" } else { "failed" }, Some(&**plan_id), failure.as_ref())
            }
            Ok(Gated::NeedsApproval(question)) => ("waiting", Some(&*question.plan_id), None),
            Err(error) => ("refused", plan_id, Some(error)),
        };
        self.write(AuditKind::Result, false, status, plan_id.map(excerpt), error);
    }

    fn write(self, kind: AuditKind, is_read: bool, status: &str, plan_id: Option<String>, error: Option<&Error>) {
        let Self { session, what, arguments: Arguments { json: args, holds_secret }, start } = self;
        let detail = error.map(|error| match holds_secret {
            true => format!("{:?}. The message may quote a secret, and is left out.", error.code),
            false => excerpt(&error.message),
        });
        let ms = start.elapsed().as_millis().try_into().ok();
        session.record(&AuditEntry { plan_id, args, detail, ms, ..session.entry(kind, &what, status) }, is_read);
    }
}

pub(super) fn verb(action: Action) -> &'static str {
    if action == Action::Undo { "undo" } else { "apply" }
}
