//! Clients' requests for an entry in the allowlist. No file here allows anything: only the person's click does.

use std::fs;
use std::path::PathBuf;

use scenewright_files::{Code, Error, Hash, Result};
use scenewright_plan::Format;
use serde::{Deserialize, Serialize};

use crate::folder::{Durability, files_in, has_extension, load, store};
use crate::{Caller, Folder, LIFETIME_SECONDS};

const FORMAT: Format = Format { kind: "request", version: 1, if_damaged: "Ask for it again." };
const MAX_REQUESTS: usize = 50;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AllowRequest {
    /// As the allowlist would have it.
    pub name: String,
    pub caller: Caller,
    /// Seconds since 1970.
    pub since: u64,
}

impl Folder {
    /// Oldest first. Those that have expired or are damaged are removed.
    pub fn allow_requests(&self) -> Vec<AllowRequest> {
        let open = |file: PathBuf| {
            let request = load::<AllowRequest>(&FORMAT, &file).ok().flatten();
            let request = request.filter(|request| request.since.abs_diff(self.now()) <= LIFETIME_SECONDS);
            if request.is_none() {
                let _ = fs::remove_file(file);
            }
            request
        };
        let files = files_in(&self.path.join("requests")).filter(|file| has_extension(file, "request"));
        let mut all: Vec<_> = files.filter_map(open).collect();
        all.sort_by(|one, other| (one.since, &one.name).cmp(&(other.since, &other.name)));
        all
    }

    pub fn request_allowing(&self, name: &str, caller: Caller) -> Result<()> {
        if self.allow_requests().iter().filter(|request| request.name != name).count() >= MAX_REQUESTS {
            let error = Error::new(Code::Limit, format!("{MAX_REQUESTS} requests already wait in the panel."));
            return Err(error.next_step("Ask the person to answer them first."));
        }
        let request = AllowRequest { name: name.into(), caller, since: self.now() };
        store(&FORMAT, &self.request_file(name), request, Durability::Loose)
    }

    pub fn close_request(&self, name: &str) {
        let _ = fs::remove_file(self.request_file(name));
    }

    fn request_file(&self, name: &str) -> PathBuf {
        self.path.join("requests").join(format!("{}.request", &Hash::of(name.as_bytes()).0[..24]))
    }
}
