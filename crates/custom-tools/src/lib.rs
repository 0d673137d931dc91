//! The tools and resources that a game or an editor script adds.

mod arguments;
mod calls;
mod catalog;
mod editor_tool;
mod listing;
mod source;

use scenewright_game::{Row, row};
use scenewright_live::{Handler, handler};
use scenewright_ops::{Effect, Evidence, Info};

pub use catalog::{Catalog, CustomResource, CustomTool, DEFAULT_NAMESPACE, Owner, is_tool_name, plain_name};
pub use source::{known_catalog, linked};

pub const OPERATIONS: &[Row] = &[row::<listing::Tools>(), row::<calls::CallTool>(), row::<calls::ReadResource>()];
pub const RUN_EDITOR_TOOL: &dyn Handler = handler::<editor_tool::RunEditorTool>();

const fn info(op: &'static str, effect: Effect, summary: &'static str, example: &'static str) -> Info {
    Info { tool: scenewright_game::TOOL, op, summary, example, effect, evidence: Evidence::StandIn, upstream: &[] }
}
