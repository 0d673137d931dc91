//! Network events.

use std::rc::Rc;

use scenewright_udon_asm::{NetworkCall, SyncMode};

use super::PlayerId;
use super::delivery::{Lane, Message};
use super::payload::{Payload, Sent};
use crate::stop::{Result, bad_argument, halt};
use crate::store::{Text, narrow};
use crate::{Machine, Value};

const MOST_BYTES: usize = 16 * 1024;
/// A larger event counts as several against its rate.
const PART_BYTES: usize = 1024;
const USUAL_RATE: usize = 5;

#[derive(Clone)]
pub(super) struct Event {
    behaviour: usize,
    name: Text,
    from: PlayerId,
    arguments: Rc<Payload>,
}

/// How much of each event each player has sent in the present second.
#[derive(Default)]
pub(super) struct Rates {
    /// By sender, behaviour and name.
    kinds: foldhash::HashMap<(PlayerId, usize, Text), usize>,
    /// By kind: when its second began, and the parts since.
    used: foldhash::HashMap<usize, (f64, usize)>,
}

impl Rates {
    /// A delivery stands for as much time as the queues need.
    pub fn rest(&mut self) {
        self.used.clear();
    }

    fn kind(&mut self, event: &Event) -> usize {
        let next = self.kinds.len();
        *self.kinds.entry((event.from, event.behaviour, event.name.clone())).or_insert(next)
    }

    fn allows(&mut self, kind: usize, now: f64, parts: usize, rate: usize) -> bool {
        let used = self.used.entry(kind).or_insert((now, 0));
        if now - used.0 >= 1. {
            *used = (now, 0);
        }
        used.1 += parts;
        used.1 <= rate
    }
}

impl<'a> Machine<'a> {
    fn network_call(&self, behaviour: usize, name: &Text) -> Option<&'a NetworkCall> {
        let entry = narrow(name);
        self.programs[self.behaviours[behaviour].program].network_calls.iter().find(|call| call.entry == entry)
    }

    /// `SendCustomNetworkEvent`. The sender's own copy runs at once.
    pub(crate) fn send_network_event(
        &mut self,
        behaviour: usize,
        target: i64,
        name: Text,
        given: &[Value],
    ) -> Result<()> {
        let (call, entry, local) = (self.network_call(behaviour, &name), narrow(&name), self.network.local);
        let mut receivers = match target {
            0 => self.player_ids(),
            1 => vec![self.owner_of(self.node_under(behaviour))],
            2 => self.player_ids().into_iter().filter(|player| *player != local).collect(),
            3 => vec![local],
            _ => return Err(bad_argument("the network event has no such target")),
        };
        self.trace.line("network event", &name);
        if call.is_none() && entry.starts_with('_') {
            return self.refuse_event(behaviour, &name, "its name starts with `_`");
        }
        if receivers.is_empty() && !self.network.is_on() {
            return Ok(());
        }
        let parameters = call.map_or(&[][..], |call| &call.parameters);
        if parameters.len() != given.len() {
            let (wanted, given) = (parameters.len(), given.len());
            return Err(halt(format!("The network event {entry:?} takes {wanted} arguments, and was sent {given}.")));
        }
        let mut arguments = Vec::new();
        for (parameter, value) in parameters.iter().zip(given) {
            let ty = self.types.find(&parameter.ty);
            arguments.push(self.read(*value, ty)?);
        }
        let is_for_self = receivers.contains(&local);
        receivers.retain(|player| *player != local);
        if self.network.is_on() {
            let values = arguments.iter().map(|value| self.pack(*value)).collect::<Result<Vec<_>>>()?;
            let bytes: usize = values.iter().map(Sent::bytes_as_parameter).sum();
            let why_not = match () {
                () if !self.is_shared(behaviour) => Some("its object was instantiated".to_owned()),
                () if self.declared_mode(behaviour) == SyncMode::None => Some("the sync mode is None".to_owned()),
                () => (bytes > MOST_BYTES).then(|| format!("it has {bytes} bytes, and the limit is {MOST_BYTES}")),
            };
            if let Some(why) = why_not {
                return self.refuse_event(behaviour, &name, &why);
            }
            if !receivers.is_empty() {
                let shown: Vec<_> = arguments.iter().map(|value| self.glimpse(*value)).collect();
                let text = format!("{}({})", self.event_name(behaviour, &name), shown.join(", "));
                let event =
                    Event { behaviour, name: name.clone(), from: local, arguments: self.payload(values, text)? };
                let rate = call.map_or(USUAL_RATE, |call| call.max_events_per_second.max(1) as usize);
                self.queue_event(event, receivers, bytes.div_ceil(PART_BYTES).max(1), rate)?;
            }
        }
        if is_for_self { self.run_network_event(behaviour, name, local, &arguments) } else { Ok(()) }
    }

    fn event_name(&self, behaviour: usize, name: &Text) -> String {
        format!("{}.{}", self.behaviour_name(behaviour), crate::trace::brief(name))
    }

    fn refuse_event(&mut self, behaviour: usize, name: &Text, why: &str) -> Result<()> {
        let line = format!("player {} fails to send {}: {why}", self.network.local, self.event_name(behaviour, name));
        self.network.log(line);
        Ok(())
    }

    fn queue_event(&mut self, event: Event, receivers: Vec<PlayerId>, parts: usize, rate: usize) -> Result<()> {
        let (from, now, post) = (event.from, self.clock.server_seconds(), &mut self.network.post);
        let kind = post.rates.kind(&event);
        let (held, text) = (Lane::Held { from, kind }, &event.arguments.text);
        if post.rates.allows(kind, now, parts, rate) && post.count(held) == 0 {
            self.network.log(format!("player {from} sends {text}"));
            return self.post_event(&event, &receivers);
        }
        self.network.log(format!("player {from} queues {text}, which is over its rate of {rate} a second"));
        let stamp = self.network.post.stamp();
        self.network.post.send(held, stamp, Message::Held(event, receivers))
    }

    pub(super) fn post_event(&mut self, event: &Event, receivers: &[PlayerId]) -> Result<()> {
        let stamp = self.network.post.stamp();
        for &to in receivers.iter().filter(|to| self.network.players.contains_key(to)) {
            self.network.post.send(Lane::Events { from: event.from, to }, stamp, Message::Event(event.clone()))?;
        }
        Ok(())
    }

    /// The local player's events that wait for their rate: of one behaviour and name, or all.
    pub(crate) fn queued_events(&self, only: Option<(usize, Text)>) -> usize {
        let (post, local) = (&self.network.post, self.network.local);
        let kinds = post.rates.kinds.iter().filter(|((from, behaviour, name), _)| {
            *from == local && only.as_ref().is_none_or(|only| only.0 == *behaviour && only.1 == *name)
        });
        kinds.map(|(_, kind)| post.count(Lane::Held { from: local, kind: *kind })).sum()
    }

    pub(super) fn receive_event(&mut self, event: &Event) -> Result<()> {
        let (local, from) = (self.network.local, event.from);
        self.network.log(format!("player {local} receives {} from player {from}", event.arguments.text));
        let arguments = event.arguments.values.iter().map(|sent| self.unpack(sent)).collect::<Result<Vec<_>>>()?;
        self.run_network_event(event.behaviour, event.name.clone(), from, &arguments)
    }

    fn run_network_event(&mut self, behaviour: usize, name: Text, from: PlayerId, arguments: &[Value]) -> Result<()> {
        let call = self.network_call(behaviour, &name);
        for (parameter, value) in call.iter().flat_map(|call| &call.parameters).zip(arguments) {
            self.set_variable(behaviour, &parameter.symbol, *value)?;
        }
        // An event with no [NetworkCallable] goes to the whole GameObject.
        let mut targets = vec![behaviour];
        if call.is_none() && self.network.is_on() {
            targets = self.behaviours_on(self.node_under(behaviour));
            targets.retain(|it| self.declared_mode(*it) != SyncMode::None && self.network_call(*it, &name).is_none());
        }
        let outer = self.network.caller.replace(from);
        let result = targets.into_iter().try_for_each(|target| self.send_custom(target, name.clone()).map(drop));
        self.network.caller = outer;
        result
    }
}
