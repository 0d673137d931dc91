//! An operation is declared once. Every front end and the reference derive from that declaration.

use scenewright_files::{Error, Result};
use scenewright_plan::Risk;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::{Step, Unplanned};

/// The implementing struct is the arguments. Its doc comment is the manual, and its fields' comments describe them.
pub trait Operation: DeserializeOwned + JsonSchema {
    const INFO: Info;
    /// The least risk that a call can have.
    const RISK: Risk = Self::INFO.effect.least_risk();
    /// It reads much of the project, so a server keeps its answer while no file changes.
    const SCANS: bool = false;
    /// What it does at once beyond reading.
    const UNPLANNED: Option<Unplanned> = None;

    /// Runs on the overlay. The result is what `{"$ref": ...}` of later steps can read.
    fn run(self, step: &mut Step<'_>) -> Result<Json>;
}

#[derive(Debug, Clone, Copy)]
pub struct Info {
    pub tool: &'static str,
    pub op: &'static str,
    /// One short line, with no full stop.
    pub summary: &'static str,
    /// Arguments as JSON.
    pub example: &'static str,
    pub effect: Effect,
    pub evidence: Evidence,
    /// The operations of MCP for Unity that do the same job, as `tool.action`.
    pub upstream: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Read,
    Edit,
    /// It changes a running game at once, with no plan.
    Act,
}

impl Effect {
    pub const fn least_risk(self) -> Risk {
        match self {
            Self::Read => Risk::Read,
            Self::Edit | Self::Act => Risk::Edit,
        }
    }
}

/// How an operation was tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// Run on files that Unity wrote.
    Files,
    /// Sends what MCP for Unity's own server sends, or differs as the manual's table says.
    Wire,
    /// Run against a test double only.
    StandIn,
}

/// A row of the registry. Schemas are built only when asked for.
#[derive(Clone, Copy)]
pub struct Entry {
    pub info: Info,
    pub risk: Risk,
    pub scans: bool,
    pub unplanned: Option<Unplanned>,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    pub run: fn(Json, &mut Step<'_>) -> Result<Json>,
}

pub const fn entry<O: Operation>() -> Entry {
    Entry {
        info: O::INFO,
        risk: O::RISK,
        scans: O::SCANS,
        unplanned: O::UNPLANNED,
        schema: O::json_schema,
        run: run::<O>,
    }
}

fn run<O: Operation>(args: Json, step: &mut Step<'_>) -> Result<Json> {
    O::INFO.arguments::<O>(args)?.run(step)
}

impl Info {
    pub fn arguments<T: DeserializeOwned>(&self, args: Json) -> Result<T> {
        let Self { tool, op, example, .. } = self;
        serde_path_to_error::deserialize(args).map_err(|error| {
            Error::invalid(format!("{tool} {op} cannot take these arguments: {error}."))
                .next_step(format!("For example: {example}"))
        })
    }
}
