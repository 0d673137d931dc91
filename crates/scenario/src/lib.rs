//! Records, replays and explores a running game.

mod driver;
mod expectation;
mod explore;
mod format;
mod monkey;
mod record;
mod recorder;
mod replay;
mod report;
mod run;
mod save;

use scenewright_game::{Row, row};
use scenewright_ops::{Effect, Entry, Evidence, Info, entry};

pub use expectation::mismatch;
pub use format::{MAX_BYTES, SUFFIX, Scenario, Step, is_scenario_file};
pub use recorder::Take;
pub use report::{Failure, Verdict, junit};

pub const OPERATIONS: &[Row] = &[row::<record::Record>(), row::<run::Run>(), row::<explore::Explore>()];
/// The operations that take many actions in one call.
pub const LONG_PLAYS: [&str; 2] = ["run", "explore"];
pub const FILE_OPERATIONS: &[Entry] = &[entry::<save::SaveScenario>()];

const fn info(op: &'static str, effect: Effect, summary: &'static str, example: &'static str) -> Info {
    Info { tool: scenewright_game::TOOL, op, summary, example, effect, evidence: Evidence::StandIn, upstream: &[] }
}
