//! What a run did, and where its results may differ from VRChat's.

use std::collections::VecDeque;

use crate::Machine;
use crate::store::{Text, narrow};

/// How many of the last events are kept.
const KEPT: usize = 1000;
const LINE_LIMIT: usize = 400;

pub(crate) enum Event {
    /// A kind, such as `log`, and its text.
    Line(&'static str, String),
    /// A custom event, left unformatted because calls between behaviours are frequent.
    Sent { program: usize, name: Text },
}

#[derive(Default)]
pub(crate) struct Trace {
    /// Each with its player, in a network test.
    events: VecDeque<(Option<u32>, Event)>,
    pub player: Option<u32>,
    dropped: u64,
    notes: Vec<Note>,
}

/// Something that the machine did on its best knowledge, where VRChat may not give the very same result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Note {
    FloatText,
    NativeMaths,
    Random,
    Date,
    Properties,
    DataContainers,
    Unraised,
    Network,
    NoSyncMode,
    InactiveSync,
}

impl Note {
    pub fn text(self) -> &'static str {
        match self {
            Self::FloatText => {
                "A float or a double was written as .NET 8 writes it, and Unity's runtime gives other text for that \
                 number: it keeps 7 or 15 digits and drops the sign of zero."
            }
            Self::NativeMaths => {
                "Maths that Unity does in native code was computed here, and its last digits may differ."
            }
            Self::Random => "Random numbers come from a fixed seed, and not in Unity's sequence.",
            Self::Date => "The clock starts at noon on 1 January 2025, and moves only with the frames.",
            Self::Properties => {
                "A component's properties were stored and read back, with none of the component's own logic."
            }
            Self::DataContainers => "A data container did something that VRChat's documentation does not pin down.",
            Self::Unraised => {
                "VRChat would raise OnPlayerJoined, OnPreSerialization or OnPostSerialization here. The \
                 machine does not: call it in the test, or let players join with Mimic.Join."
            }
            Self::Network => {
                "The network is a model of VRChat's documentation, with no bandwidth, overhead or interpolation."
            }
            Self::NoSyncMode => {
                "A behaviour with no [UdonBehaviourSyncMode] was synced as continuous. In VRChat the Inspector decides."
            }
            Self::InactiveSync => "A behaviour that is disabled or inactive was synced. VRChat may put that off.",
        }
    }
}

impl Trace {
    pub fn record(&mut self, event: Event) {
        if self.events.len() == KEPT {
            self.events.pop_front();
            self.dropped += 1;
        }
        self.events.push_back((self.player, event));
    }

    pub fn line(&mut self, kind: &'static str, text: &[u16]) {
        self.record(Event::Line(kind, brief(text)));
    }

    pub fn note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

pub(crate) fn brief(text: &[u16]) -> String {
    match text.get(..LINE_LIMIT).filter(|_| text.len() > LINE_LIMIT) {
        Some(start) => format!("{}... ({} characters)", narrow(start), text.len()),
        None => narrow(text),
    }
}

impl Machine<'_> {
    /// The last `most` events, oldest first, such as `log: hello` and `event: Door.Open`. At most 1,000 are kept.
    pub fn trace(&self, most: usize) -> Vec<String> {
        let skipped = self.trace.events.len().saturating_sub(most);
        let earlier = self.trace.dropped + skipped as u64;
        let lines = self.trace.events.iter().skip(skipped).map(|(player, event)| {
            let line = match event {
                Event::Line(kind, text) => format!("{kind}: {text}"),
                Event::Sent { program, name } => format!("event: {}.{}", self.programs[*program].name, brief(name)),
            };
            player.map(|player| format!("player {player}: ")).unwrap_or_default() + &line
        });
        (earlier > 0).then(|| format!("({earlier} earlier events are left out)")).into_iter().chain(lines).collect()
    }

    pub fn notes(&self) -> &[Note] {
        &self.trace.notes
    }
}
