//! What a surface is made of.

use scenewright_engine::Image;
use scenewright_engine::custom_tools::Owner;
use scenewright_files::Result;
use serde_json::Value as Json;

use crate::arguments::Argument;
use crate::call::{Applied, Call, Change};

/// One product's tools.
pub struct Surface {
    /// What `--surface` takes.
    pub name: &'static str,
    /// For the model, in under 2 KB.
    pub(crate) instructions: &'static str,
    /// Where that product's clients look for it. `None` for one that has no HTTP.
    pub port: Option<u16>,
    pub(crate) families: &'static [&'static [Tool]],
    /// Each resource's URI, and the query that answers it with no arguments.
    pub resources: &'static [(&'static str, &'static str)],
    /// Our operations as errors and warnings name them, and the tool to name instead.
    pub(crate) terms: &'static [(&'static str, &'static str)],
    /// Whose custom tools and resources it lists beside its own.
    pub(crate) custom: &'static [Owner],
    /// Its tools are listed after the game's namespace, and the game can disable them.
    pub(crate) has_namespace: bool,
}

pub(crate) type Answer = fn(&Call<'_>) -> Result<Json>;
pub(crate) type Plan = fn(&Call<'_>) -> Result<Change>;
pub(crate) type Word = fn(&Call<'_>, &Applied<'_>) -> Result<Json>;

pub(crate) struct Tool {
    pub name: &'static str,
    /// Another name that calls may use, and that is not listed.
    pub alias: Option<&'static str>,
    pub description: &'static str,
    pub arguments: &'static [Argument],
    pub run: Run,
}

pub(crate) enum Run {
    Query(Answer),
    Picture(fn(&Call<'_>) -> Result<Image>),
    /// Acts in the running game, which needs no plan.
    Action(Answer),
    Write {
        plan: Plan,
        /// Runs once the plan has been applied, and gives the result.
        word: Word,
        /// Stands in for the plan when no editor is linked. It changes no file.
        without_editor: Option<Answer>,
    },
}

impl Surface {
    pub fn has_custom_tools(&self) -> bool {
        !self.custom.is_empty()
    }

    pub(crate) fn tools(&self) -> impl Iterator<Item = &'static Tool> + use<> {
        self.families.iter().copied().flatten()
    }
}

impl Tool {
    pub const fn new(name: &'static str, description: &'static str, arguments: &'static [Argument], run: Run) -> Self {
        Self { name, alias: None, description, arguments, run }
    }

    pub const fn query(
        name: &'static str,
        description: &'static str,
        arguments: &'static [Argument],
        answer: Answer,
    ) -> Self {
        Self::new(name, description, arguments, Run::Query(answer))
    }

    pub const fn write(
        name: &'static str,
        description: &'static str,
        arguments: &'static [Argument],
        plan: Plan,
        word: Word,
    ) -> Self {
        Self::new(name, description, arguments, Run::Write { plan, word, without_editor: None })
    }

    pub const fn without_editor(mut self, answer: Answer) -> Self {
        if let Run::Write { without_editor, .. } = &mut self.run {
            *without_editor = Some(answer);
        }
        self
    }

    pub const fn or(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    pub fn is_write(&self) -> bool {
        matches!(self.run, Run::Write { .. } | Run::Action(_))
    }

    pub fn is_plan(&self) -> bool {
        matches!(self.run, Run::Write { .. })
    }
}
