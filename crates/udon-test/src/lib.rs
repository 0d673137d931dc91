//! Runs the `[TsukimiTest]` and `[UdonTest]` methods of compiled behaviours, each in a world of its own.

mod bytecode;
mod ending;
mod explore;
mod fast;
mod junit;
mod kept;
mod profile;
mod report;
mod suite;
mod text;

pub use bytecode::run;
pub use fast::{Fast, run_fast};
pub use kept::{keep, kept};
pub use profile::{ExternRow, MOST_ROWS, Profile, Row};
pub use report::{Case, Origin, Outcome, Report, Spent};
pub use scenewright_udon_machine::{Limits, MOST_ORDERS};
pub use suite::Options;
