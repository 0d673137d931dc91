//! Operations that write scripting symbols and logs.

mod defines;
mod log;

use scenewright_ops::{Entry, entry};

/// This family's rows of the registry.
pub const OPERATIONS: &[Entry] =
    &[entry::<defines::Defines>(), entry::<defines::SetDefines>(), entry::<log::WriteLog>()];
