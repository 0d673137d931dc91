//! Frames, and the work that waits for one.

use std::collections::BTreeMap;

use crate::stop::{Result, limit, unsupported};
use crate::store::{Text, narrow};
use crate::trace::Event;
use crate::{Machine, Value};

/// The seconds that every frame takes. It is Unity's usual fixed step, so each frame has one `FixedUpdate`.
pub const FRAME_SECONDS: f64 = 0.02;

const WAITING_LIMIT: usize = 100_000;

/// The entry points of a frame in order, each with the `EventTiming` of the delayed events that follow it.
const PHASES: [(&str, i64); 4] = [("_fixedUpdate", 3), ("_update", 0), ("_lateUpdate", 1), ("_postLateUpdate", 2)];

#[derive(Clone)]
pub(crate) enum Job {
    Event { behaviour: usize, name: Text, timing: i64 },
    Destroy(Value),
}

#[derive(Clone, Default)]
pub(crate) struct Clock {
    pub frame: u64,
    /// The frames that the instance had run when this player joined.
    pub joined_at: u64,
    pub in_fixed_step: bool,
    /// By frame, phase and order of arrival.
    waiting: BTreeMap<(u64, usize, u64), Job>,
    arrivals: u64,
}

impl Clock {
    pub fn seconds(&self) -> f64 {
        self.frame as f64 * FRAME_SECONDS
    }

    /// The same for every player.
    pub fn server_seconds(&self) -> f64 {
        (self.joined_at + self.frame) as f64 * FRAME_SECONDS
    }

    pub fn schedule(&mut self, frames: u64, job: Job) -> Result<()> {
        if self.waiting.len() == WAITING_LIMIT {
            return Err(limit("delayed events", WAITING_LIMIT));
        }
        let (frames, phase) = match job {
            Job::Event { timing, .. } => (frames.max(1), PHASES.iter().position(|it| it.1 == timing).unwrap_or(1)),
            Job::Destroy(_) => (frames, PHASES.len()),
        };
        self.arrivals += 1;
        self.waiting.insert((self.frame.saturating_add(frames), phase, self.arrivals), job);
        Ok(())
    }
}

/// The frames that pass before `seconds` have. The margin absorbs the error of a float such as `0.1f`.
pub fn frames_in(seconds: f32) -> u64 {
    (f64::from(seconds) / FRAME_SECONDS * (1. - 1e-7)).ceil() as u64
}

impl Machine<'_> {
    /// Runs whole frames: new behaviours start, then come the update events and the delayed events that are due.
    pub fn advance(&mut self, frames: u64) -> Result<()> {
        if std::mem::replace(&mut self.is_advancing, true) {
            return Err(unsupported("advancing time from inside a frame"));
        }
        let result = match self.network.is_on() {
            true => {
                self.deliver_early().and_then(|()| (0..frames).try_for_each(|_| self.on_everyone(&mut Self::frame)))
            }
            false => (0..frames).try_for_each(|_| self.frame()),
        };
        self.is_advancing = false;
        result
    }

    pub(crate) fn update_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.behaviours.len()).collect();
        order.sort_by_key(|index| self.programs[self.behaviours[*index].program].update_order);
        order
    }

    pub(crate) fn start_behaviours(&mut self, order: &[usize]) -> Result<()> {
        for &index in order {
            let behaviour = &mut self.behaviours[index];
            if !behaviour.started && self.scene.is_running(behaviour.thing) {
                (behaviour.started, behaviour.live) = (true, true);
                self.event(index, "_onEnable")?;
                self.event(index, "_start")?;
                self.note_unraised(index, &["_onPlayerJoined"]);
            }
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        self.run_due(PHASES.len())?;
        self.clock.frame += 1;
        let order = self.update_order();
        self.start_behaviours(&order)?;
        for (phase, (entry, _)) in PHASES.into_iter().enumerate() {
            self.clock.in_fixed_step = phase == 0;
            for &index in &order {
                if self.behaviours[index].live {
                    self.event(index, entry)?;
                }
            }
            self.run_due(phase)?;
        }
        self.run_due(PHASES.len())?;
        self.tick()
    }

    fn run_due(&mut self, phase: usize) -> Result<()> {
        let now = (self.clock.frame, phase, u64::MAX);
        while let Some(first) = self.clock.waiting.first_entry().filter(|first| *first.key() <= now) {
            match first.remove() {
                Job::Destroy(value) => self.destroy(value)?,
                Job::Event { behaviour, name, .. } => _ = self.send_custom(behaviour, name)?,
            }
        }
        Ok(())
    }

    /// Runs a custom event, and records it.
    pub(crate) fn send_custom(&mut self, behaviour: usize, name: Text) -> Result<bool> {
        let entry = narrow(&name);
        self.trace.record(Event::Sent { program: self.behaviours[behaviour].program, name });
        self.event(behaviour, &entry)
    }
}
