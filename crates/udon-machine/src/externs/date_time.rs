//! `System.DateTime` as a clock: reading it, and the time between two readings. There is no calendar and no time zone.

use super::number::comparison;
use super::time_span::{has_unit, part, span, ticks, ticks_in};
use crate::call::{Extern, Handler};
use crate::stop::{Result, out_of_range};
use crate::types::Type;
use crate::{Note, Value};

/// Noon on 1 January 2025.
const START: i128 = 638_713_296_000_000_000;
const LAST: i128 = 3_155_378_975_999_999_999;

pub(super) fn find(callee: &Extern) -> Option<Handler> {
    Some(match (callee.name, callee.inputs) {
        ("get_Now" | "get_UtcNow" | "GetNetworkDateTime", _) => |c| {
            c.m.trace.note(Note::Date);
            date(START + (c.m.clock.server_seconds() * 1e7).round() as i128)
        },
        ("get_MinValue", _) => |_| date(0),
        ("get_MaxValue", _) => |_| date(LAST),
        ("ctor", 1) => |c| date(c.int(0).into()),
        ("get_Ticks", _) => |c| Ok(Value::I64(ticks(c, 0) as i64)),
        ("op_Addition" | "Add", _) => |c| date(ticks(c, 0) + ticks(c, 1)),
        ("op_Subtraction" | "Subtract", _) if callee.result() == Type::TIME_SPAN => |c| span(ticks(c, 0) - ticks(c, 1)),
        ("op_Subtraction" | "Subtract", _) => |c| date(ticks(c, 0) - ticks(c, 1)),
        ("AddTicks", _) => |c| date(ticks(c, 0) + i128::from(c.int(1))),
        (name, _) if name.starts_with("Add") && has_unit(name) => |c| date(ticks(c, 0) + ticks_in(c, 1)?),
        ("get_Hour" | "get_Minute" | "get_Second" | "get_Millisecond", _) => |c| Ok(part(c)),
        ("Compare", _) => |c| Ok(Value::I32(ticks(c, 0).cmp(&ticks(c, 1)) as i32)),
        (name, _) => return comparison(name),
    })
}

fn date(ticks: i128) -> Result<Value> {
    if (0..=LAST).contains(&ticks) { Ok(Value::Ticks(Type::DATE_TIME, ticks as i64)) } else { Err(out_of_range()) }
}
