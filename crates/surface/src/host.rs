//! A surface as one server offers it for one project.

use std::net::SocketAddr;
use std::path::PathBuf;

use jiff::Timestamp;

use crate::Surface;
use crate::open_scene::Memory;

/// What the person chose.
#[derive(Clone, Copy)]
pub struct Offer {
    pub surface: &'static Surface,
    /// Lists `a_b` for `a.b`, since one dotted name makes some clients drop the whole server.
    pub has_underscores: bool,
    /// In place of the game's own.
    pub namespace: Option<&'static str>,
}

/// All clients of the project share it, as they would share an editor.
pub struct Host {
    pub offer: Offer,
    /// What the server was started for. It may be no Unity project.
    pub folder: PathBuf,
    /// The address, and what comes before `/mcp`. `None` on stdio.
    pub(crate) site: Option<(SocketAddr, String)>,
    pub(crate) started: Timestamp,
    pub(crate) memory: Memory,
}

impl Offer {
    pub fn of(surface: &'static Surface) -> Self {
        Self { surface, has_underscores: false, namespace: None }
    }

    /// Without the custom ones.
    pub fn tool_count(self) -> usize {
        self.surface.tools().count()
    }
}

impl Host {
    pub fn new(offer: Offer, folder: PathBuf, site: Option<(SocketAddr, String)>) -> Self {
        Self { offer, folder, site, started: Timestamp::now(), memory: Memory::default() }
    }

    pub fn instructions(&self) -> String {
        self.spelled(self.offer.surface.instructions)
    }

    /// The text with each tool that it names spelled as it is listed.
    pub fn spelled(&self, text: &str) -> String {
        let tools = self.offer.surface.tools().filter(|_| self.offer.has_underscores);
        tools.fold(text.to_owned(), |text, tool| text.replace(tool.name, &self.spelled_name(tool.name)))
    }

    /// A message of ours, naming only what this surface's clients can call.
    pub(crate) fn in_its_terms(&self, message: &str) -> String {
        let terms = self.offer.surface.terms.iter();
        self.spelled(&terms.fold(message.to_owned(), |text, (ours, theirs)| text.replace(ours, theirs)))
    }

    pub(crate) fn spelled_name(&self, name: &str) -> String {
        if self.offer.has_underscores { name.replace('.', "_") } else { name.to_owned() }
    }
}
