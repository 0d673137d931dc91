//! What a client may do about the allowlist: ask the person for an entry, and give entries up.

use scenewright_files::{Code, Error, Result};
use scenewright_oversight::{AllowRequest, AuditEntry, AuditKind};
use scenewright_plan::Policy;

use super::settings::expect_allowable;
use super::{Overseer, Session};

impl Session {
    /// Lists the request in the panel, and changes nothing.
    pub fn ask_to_allow(&self, name: &str) -> Result<()> {
        expect_allowable(name)?;
        let caller = self.witness.caller().clone();
        self.folder()?.request_allowing(name, caller)?;
        self.record_request(name, "asked");
        Ok(())
    }

    pub fn disallow(&self, is_dropped: impl Fn(&str) -> bool) -> Result<Policy> {
        self.store_policy(|present| {
            let mut policy = present?;
            policy.allowlist.retain(|name| !is_dropped(name));
            Ok(policy)
        })
    }

    fn record_request(&self, name: &str, status: &str) {
        let entry = self.entry(AuditKind::Decision, "allow", status);
        self.record(&AuditEntry { detail: Some(name.into()), ..entry }, false);
    }
}

impl Overseer {
    /// Oldest first.
    pub fn allow_requests(&self) -> Result<Vec<AllowRequest>> {
        Ok(self.session().folder()?.allow_requests())
    }

    pub fn answer_request(&self, name: &str, is_allowed: bool) -> Result<()> {
        let session = self.session();
        if self.allow_requests()?.iter().all(|request| request.name != name) {
            let error = Error::new(Code::Stale, "This request no longer waits. It was answered, or has expired.");
            return Err(error.next_step("Permissions shows the allowlist."));
        }
        if is_allowed {
            session.store_policy(|present| {
                let mut policy = present?;
                policy.allowlist.insert(name.into());
                Ok(policy)
            })?;
        }
        session.folder()?.close_request(name);
        session.record_request(name, if is_allowed { "approved" } else { "denied" });
        Ok(())
    }
}
