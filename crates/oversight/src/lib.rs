//! What the person allows, what waits for them, and the audit log. All of it lives in the user's home.

mod audit;
mod clients;
mod folder;
mod projects;
mod requests;
mod settings;
mod waiting;

pub use audit::{
    Arguments, AuditEntry, AuditKind, AuditLog, AuditPage, AuditQuery, MAX_AUDIT_ENTRIES, SEGMENT_BYTES, SEGMENTS,
    excerpt,
};
pub use clients::{Caller, Client, Register};
pub use folder::Folder;
pub use projects::{KnownProject, known_projects};
pub use requests::AllowRequest;
pub use waiting::{Claim, LIFETIME_SECONDS, Slot, Waiting};
