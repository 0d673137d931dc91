//! What a call does at once. It has no plan on which a person could be asked, so the project's mode alone decides.

use scenewright_files::{Code, Error, Result};
use scenewright_plan::{AccessMode, Policy};
use serde_json::Value as Json;

#[derive(Debug, Clone, Copy)]
pub struct Unplanned {
    /// Its name on the allowlist, as `tool.op`. Several operations may share one.
    pub name: &'static str,
    /// A sentence with no full stop.
    pub does: &'static str,
    /// The switch among the arguments without which the call only reads.
    pub only_with: Option<&'static str>,
}

impl Unplanned {
    pub fn applies_to(&self, args: &Json) -> bool {
        self.only_with.is_none_or(|switch| args[switch] == true)
    }

    pub fn expect_allowed(&self, policy: &Policy) -> Result<()> {
        let Self { name, does, only_with } = self;
        let remedy = match policy.mode {
            AccessMode::Auto | AccessMode::Bypass => return Ok(()),
            AccessMode::Approval if policy.allowlist.contains(*name) => return Ok(()),
            AccessMode::Approval => format!("Only the person can allow it, with `scenewright mode --allow {name}`."),
            AccessMode::ReadOnly => {
                "Only the person can change that, in `scenewright panel` or with `scenewright mode`.".to_owned()
            }
        };
        let instead = only_with.map(|switch| format!("Leave out `{switch}`. ")).unwrap_or_default();
        let message = format!("{does}, which {} mode does not allow.", policy.mode.name());
        Err(Error::new(Code::Forbidden, message).next_step(instead + &remedy))
    }
}
