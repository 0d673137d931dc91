//! Reads of the editor for a server that follows it. The audit log leaves them out.

use std::time::Duration;

use scenewright_editor::compile::{self, Diagnostic};
use scenewright_editor::console::{self, Entry, Query};
use scenewright_files::Result;
use scenewright_link::package::Event;
use scenewright_link::{Editor, State};

use super::Session;

pub struct Lookout(Editor);

impl Session {
    /// `None` if no editor of this project is linked.
    pub fn lookout(&self) -> Result<Option<Lookout>> {
        let present = self.editors.as_ref().filter(|editors| editors.own_info().is_some());
        Ok(present.map(|editors| editors.own()).transpose()?.flatten().map(Lookout))
    }
}

impl Lookout {
    pub fn state(&self) -> Result<State> {
        self.0.state()
    }

    /// Those that the link process still has. `None` without our package.
    pub fn events(&self) -> Result<Option<Vec<Event>>> {
        self.0.package().map(|package| package.events(0, Duration::ZERO)).transpose()
    }

    /// The last compile's errors, and the compiler's warnings that the console has.
    pub fn diagnostics(&self) -> Result<[Vec<Diagnostic>; 2]> {
        let warnings =
            console::read(&self.0, &Query { types: &["all"], text: Some("warning CS"), stack_traces: false })?;
        let parse = |entry: &Entry| {
            let (place, rest) = entry.message.split_once("): warning ")?;
            Diagnostic::parse(&format!("{place}): error {rest}"), &self.0.info().project)
        };
        Ok([compile::errors(&self.0)?, warnings.iter().filter_map(parse).collect()])
    }

    /// The console's errors that `seen` lacks. It then has all of them.
    pub fn new_errors(&self, seen: &mut Vec<Entry>) -> Result<Vec<Entry>> {
        let all = console::read(&self.0, &Query { stack_traces: true, ..Query::ERRORS })?;
        let before = std::mem::replace(seen, all.clone());
        Ok(console::split_new(&before, all).0)
    }
}
