//! What one behaviour can ask of another.

use super::scene::{get_enabled, get_property, set_enabled, set_property};
use crate::call::{Call, Handler};
use crate::clock::Job;
use crate::stop::Result;
use crate::store::wide;
use crate::{Value, frames_in};

pub(super) fn find(name: &str) -> Option<Handler> {
    Some(match name {
        "SendCustomEvent" => |c| c.m.send_custom(receiver(c)?, c.text(1)?).map(|_| Value::Null),
        "SendCustomEventDelayedFrames" => |c| delay(c, c.int(2).max(0) as u64),
        "SendCustomEventDelayedSeconds" => |c| delay(c, frames_in(c.f32(2))),
        "SendCustomNetworkEvent" => send_over_network,
        "GetProgramVariable" => {
            |c| Ok(c.m.slot(receiver(c)?, &c.string(1)?).map_or(Value::Null, |slot| c.m.slots[slot]))
        }
        "SetProgramVariable" => |c| c.m.set_variable(receiver(c)?, &c.string(1)?, c.arg(2)).map(|()| Value::Null),
        "GetProgramVariableType" => variable_type,
        "RequestSerialization" => |c| {
            let program = c.m.programs[c.m.behaviours[receiver(c)?].program];
            c.m.trace.line("serialization requested", &wide(&program.name));
            c.m.note_unraised(receiver(c)?, &["_onPreSerialization", "_onPostSerialization"]);
            if c.m.network.is_on() {
                c.m.request_serialization(receiver(c)?)?;
            }
            Ok(Value::Null)
        },
        "get_enabled" => get_enabled,
        "set_enabled" => set_enabled,
        "get_DisableInteractive" => |c| get_property(c).or(Ok(Value::Bool(false))),
        "get_InteractionText" => |c| get_property(c).or_else(|_| c.new_string("Use")),
        "set_DisableInteractive" | "set_InteractionText" => set_property,
        _ => return None,
    })
}

fn receiver(c: &Call) -> Result<usize> {
    c.m.behaviour_of(c.arg(0))
}

fn delay(c: &mut Call, frames: u64) -> Result<Value> {
    let job = Job::Event { behaviour: receiver(c)?, name: c.text(1)?, timing: c.int(3) };
    // The queue keeps the name alive where the collector cannot see it.
    c.m.store.pin(2 * c.text(1)?.len().saturating_sub(128))?;
    c.m.clock.schedule(frames, job).map(|()| Value::Null)
}

fn variable_type(c: &mut Call) -> Result<Value> {
    let index = receiver(c)?;
    let Some(slot) = c.m.slot(index, &c.string(1)?) else { return Ok(Value::Null) };
    let behaviour = &c.m.behaviours[index];
    let declared = c.m.types.find(&c.m.programs[behaviour.program].heap[slot - behaviour.base].ty);
    let value = c.m.slots[slot];
    Ok(Value::Type(if value.is_null() { declared } else { value.ty() }))
}

pub(super) fn send_over_network(c: &mut Call) -> Result<Value> {
    let arguments: Vec<Value> = (3..c.count()).map(|at| c.arg(at)).collect();
    c.m.send_network_event(receiver(c)?, c.int(1), c.text(2)?, &arguments).map(|()| Value::Null)
}
