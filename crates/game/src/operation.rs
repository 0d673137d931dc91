//! An operation on a running game is declared once. It answers at once, and is never a step of a plan.

use scenewright_files::{Code, Error, Result};
use scenewright_ops::{Effect, Evidence, Image, Info, Unplanned};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::Play;

pub const TOOL: &str = "unity_game";
/// The argument that every operation takes.
const GAME: &str = "game";

/// One name on the allowlist stands for all actions, since nobody plays a game with half of its controls.
pub const ACTIONS: Unplanned =
    Unplanned { name: "unity_game.act", does: "This acts on the running game at once", only_with: None };

/// The implementing struct is the arguments. Its doc comment is the manual, and its fields' comments describe them.
pub trait GameOperation: DeserializeOwned + JsonSchema {
    const INFO: Info;
    const UNPLANNED: Option<Unplanned> = if matches!(Self::INFO.effect, Effect::Act) { Some(ACTIONS) } else { None };

    fn run(self, play: &mut Play<'_>) -> Result<Answer>;
}

#[derive(Debug, Clone)]
pub struct Answer {
    pub json: Json,
    pub images: Vec<Image>,
    /// It ran and failed, or nothing shows how it ended.
    pub is_negative: bool,
}

impl From<Json> for Answer {
    fn from(json: Json) -> Self {
        Self { json, images: Vec::new(), is_negative: false }
    }
}

impl Answer {
    /// Keeps what was seen, and adds why it is not done.
    #[must_use]
    pub fn failed(mut self, error: &Error) -> Self {
        self.json["status"] = if error.code == Code::Unknown { "unknown" } else { "failed" }.into();
        self.json["error"] = json!(error);
        Self { is_negative: true, ..self }
    }
}

/// A row of the registry.
#[derive(Clone, Copy)]
pub struct Row {
    pub info: Info,
    pub unplanned: Option<Unplanned>,
    schema: fn(&mut SchemaGenerator) -> Schema,
    parse: fn(Json) -> Result<()>,
    run: fn(Json, &mut Play<'_>) -> Result<Answer>,
}

pub const fn row<O: GameOperation>() -> Row {
    Row {
        info: O::INFO,
        unplanned: O::UNPLANNED,
        schema: O::json_schema,
        parse: |args| O::INFO.arguments::<O>(args).map(drop),
        run: |args, play| O::INFO.arguments::<O>(args)?.run(play),
    }
}

impl Row {
    pub fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        let mut schema = (self.schema)(generator);
        let description = "Which game, if several run: its id, product, device or platform.";
        let properties = schema.ensure_object().entry("properties").or_insert_with(|| json!({}));
        properties[GAME] = json!({"type": "string", "description": description});
        schema
    }

    /// Refuses what [`Self::run`] could not read, and names that it would pass over. It needs no game.
    pub fn check(&self, args: &Json) -> Result<()> {
        let schema = self.schema(&mut SchemaGenerator::default());
        let names = || schema.as_value()["properties"].as_object().into_iter().flat_map(|known| known.keys());
        let mut given = args.as_object().into_iter().flat_map(|args| args.keys());
        if let Some(unknown) = given.find(|given| names().all(|name| name != *given)) {
            let error = Error::invalid(format!("{TOOL} {} does not take `{unknown:.80}`.", self.info.op));
            return Err(error.closest(unknown, names()).next_step(format!("For example: {}", self.info.example)));
        }
        (self.parse)(split(args.clone())?.0)
    }

    pub fn run(&self, args: Json, play: &mut Play<'_>) -> Result<Answer> {
        let (args, game) = split(args)?;
        if let Some(game) = game {
            play.want(game);
        }
        (self.run)(args, play)
    }
}

/// The operation's own arguments, and the game. Null stands for an argument that is left out.
fn split(args: Json) -> Result<(Json, Option<String>)> {
    let Json::Object(mut args) = args else { return Ok((if args.is_null() { json!({}) } else { args }, None)) };
    args.retain(|_, value| !value.is_null());
    match args.shift_remove(GAME) {
        None => Ok((args.into(), None)),
        Some(Json::String(game)) => Ok((args.into(), Some(game).filter(|game| !game.trim().is_empty()))),
        Some(_) => Err(Error::invalid("`game` is text: a game's id, product, device or platform.")),
    }
}

pub(crate) const fn info(op: &'static str, effect: Effect, summary: &'static str, example: &'static str) -> Info {
    Info { tool: TOOL, op, summary, example, effect, evidence: Evidence::StandIn, upstream: &[] }
}
