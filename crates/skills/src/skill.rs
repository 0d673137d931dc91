//! A row of the manifest.

use scenewright_files::Result;
use serde_json::Value as Json;

use crate::Call;

/// The skills of one category.
pub struct Module {
    pub name: &'static str,
    pub skills: &'static [Skill],
}

/// The manifest's `operation`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Query,
    Create,
    Modify,
    Delete,
    Execute,
    Analyze,
}

/// But for its name, parameters and function, this only informs the client. The gate goes by what a call's plan does.
pub struct Skill {
    pub name: &'static str,
    pub kind: Kind,
    pub description: &'static str,
    pub(crate) parameters: &'static str,
    pub(crate) run: fn(&mut Call<'_, '_>) -> Result<Json>,
    /// The keys of its result, parted by spaces.
    pub outputs: &'static str,
    /// Words that a person might use for it and that its description lacks, parted by spaces.
    pub tags: &'static str,
    /// The packages that the project must have, parted by spaces.
    pub packages: &'static str,
    pub needs_editor: bool,
    /// Otherwise a write is to a scene.
    pub changes_assets: bool,
    pub is_risky: bool,
    pub may_reload: bool,
    pub may_play: bool,
}

/// `parameters` is a list such as `name! parent x:float=0 count:int active:bool=true tags:array`. One with no type is a
/// string, `!` makes it required, and in a default `~` stands for a space.
pub const fn skill(
    name: &'static str,
    kind: Kind,
    description: &'static str,
    parameters: &'static str,
    run: fn(&mut Call<'_, '_>) -> Result<Json>,
) -> Skill {
    Skill {
        name,
        kind,
        description,
        parameters,
        run,
        outputs: "",
        tags: "",
        packages: "",
        needs_editor: false,
        changes_assets: false,
        is_risky: matches!(kind, Kind::Delete),
        may_reload: false,
        may_play: false,
    }
}

impl Skill {
    pub fn is_read(&self) -> bool {
        matches!(self.kind, Kind::Query | Kind::Analyze)
    }

    pub const fn gives(self, outputs: &'static str) -> Self {
        Self { outputs, ..self }
    }

    pub const fn tags(self, tags: &'static str) -> Self {
        Self { tags, ..self }
    }

    pub const fn packages(self, packages: &'static str) -> Self {
        Self { packages, ..self }
    }

    /// Without an editor it is refused before it runs.
    pub const fn in_editor(self) -> Self {
        Self { needs_editor: true, ..self }
    }

    pub const fn on_assets(self) -> Self {
        Self { changes_assets: true, ..self }
    }

    pub const fn risky(self) -> Self {
        Self { is_risky: true, ..self }
    }

    pub const fn reloads(self) -> Self {
        Self { may_reload: true, ..self }
    }

    pub const fn plays(self) -> Self {
        Self { may_play: true, ..self }
    }
}
