//! The operations of `unity_game`.

mod games;
mod input;
mod looking;
mod pointer;
mod screenshot;
mod time;
mod widgets;

use std::time::Duration;

use scenewright_files::{Code, Error, Result};
use scenewright_ops::Effect;
use serde_json::{Map, Value as Json};

use crate::{Row, TOOL, row};

const MAX_SECONDS: f64 = 300.0;

pub const OPERATIONS: &[Row] = &[
    row::<games::Games>(),
    row::<games::Choose>(),
    row::<games::State>(),
    row::<looking::Actions>(),
    row::<looking::Find>(),
    row::<looking::Inspect>(),
    row::<screenshot::Screenshot>(),
    row::<games::ReadLog>(),
    row::<time::Wait>(),
    row::<pointer::Click>(),
    row::<pointer::DoubleClick>(),
    row::<pointer::Hold>(),
    row::<widgets::Toggle>(),
    row::<widgets::EnterText>(),
    row::<pointer::Drag>(),
    row::<pointer::Swipe>(),
    row::<pointer::Scroll>(),
    row::<widgets::Operate>(),
    row::<input::Input>(),
    row::<time::Time>(),
    row::<time::LoadScene>(),
];

pub(crate) fn lookup(op: &str) -> Result<&'static Row> {
    OPERATIONS.iter().find(|row| row.info.op == op).ok_or_else(|| {
        Error::not_found(format!("{TOOL} has no op `{op:.80}`.")).closest(op, OPERATIONS.iter().map(|row| row.info.op))
    })
}

/// Whether these are the names and kinds of that operation's arguments. It needs no game.
pub fn check(op: &str, args: &Json) -> Result<()> {
    lookup(op)?.check(args)
}

pub fn is_action(op: &str) -> bool {
    lookup(op).is_ok_and(|row| row.info.effect == Effect::Act)
}

fn seconds(what: &str, seconds: f64) -> Result<Duration> {
    match seconds {
        0.0..=MAX_SECONDS => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(Error::new(
            if seconds > 0.0 { Code::Limit } else { Code::Invalid },
            format!("{what} must be from 0 to {MAX_SECONDS} seconds, and not {seconds}."),
        )),
    }
}

/// For a map within the arguments, whose names the registry does not check.
fn expect_keys(what: &str, given: &Map<String, Json>, known: &[&str]) -> Result<()> {
    given.keys().find(|key| !known.contains(&key.as_str())).map_or(Ok(()), |unknown| {
        Err(Error::invalid(format!("{what} does not take `{unknown:.80}`.")).closest(unknown, known.iter().copied()))
    })
}
