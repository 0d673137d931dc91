//! How a call names objects.

use std::collections::HashSet;

use scenewright_files::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::glob::Glob;
use crate::world::{World, cut_at};

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Selector {
    /// Such as /Canvas/Start. `*` and `?` match within a name and `**` across names. With no leading slash it may start
    /// at any depth.
    pub path: Option<String>,
    /// The object's exact name.
    pub name: Option<String>,
    /// Its exact text, or a button's label.
    pub text: Option<String>,
    /// The name of its sprite or texture.
    pub texture: Option<String>,
    /// From an earlier answer. It holds while the game runs.
    pub id: Option<u64>,
    /// Which of several matches, from 0, in the hierarchy's order.
    pub index: Option<usize>,
}

impl Selector {
    pub const KEYS: [&str; 6] = ["path", "name", "text", "texture", "id", "index"];

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// With no criterion it matches everything.
    pub fn compile(self) -> Result<Matcher> {
        Ok(Matcher { glob: self.path.as_deref().map(Glob::new).transpose()?, selector: self })
    }

    pub fn required(self) -> Result<Matcher> {
        if (Self { index: None, ..self.clone() }).is_empty() {
            return Err(Error::invalid("Name an object by `path`, `name`, `text`, `texture` or `id`.")
                .next_step("`unity_game actions` and `find` list what is there."));
        }
        self.compile()
    }
}

pub struct Matcher {
    selector: Selector,
    glob: Option<Glob>,
}

impl Matcher {
    /// In the hierarchy's order, the active ones first.
    pub fn matches(&self, world: &World) -> Vec<usize> {
        let Selector { name, text, texture, id, index, .. } = &self.selector;
        let holds = |wanted: &Option<String>, actual: Option<&str>| wanted.is_none() || wanted.as_deref() == actual;
        let fits = |at: &usize| {
            let object = &world.objects[*at];
            id.is_none_or(|id| id == object.id)
                && holds(name, Some(&object.name))
                && holds(texture, object.texture.as_deref())
                && holds(text, world.text(*at))
        };
        let mut matches: Vec<_> = world.selected().filter(fits).collect();
        if let Some(glob) = &self.glob {
            matches = glob.filter(matches, &world.paths);
        }
        if text.is_some() {
            // A button and its label are one thing.
            let all: HashSet<_> = matches.iter().copied().collect();
            matches.retain(|at| world.owners[*at].is_none_or(|owner| owner == *at || !all.contains(&owner)));
        }
        matches.sort_by_key(|at| world.objects[*at].inactive);
        index.map_or_else(|| matches.clone(), |index| matches.get(index).copied().into_iter().collect())
    }

    /// The narrowest request whose result holds every match. With `needs_text` it holds their labels too.
    pub fn query(&self, needs_text: bool) -> Json {
        let Selector { name, text, id, .. } = &self.selector;
        match (name.as_deref().or(self.glob.as_ref().map(Glob::in_name)), id) {
            _ if text.is_some() => json!({"only": "ui"}),
            (_, Some(id)) => json!({"ids": [id], "below": needs_text}),
            (Some(name), _) if !name.is_empty() => json!({"name": name, "below": needs_text}),
            _ => json!({}),
        }
    }

    /// Reads on from "object".
    pub fn wording(&self) -> String {
        let Selector { path, name, text, texture, id, index } = &self.selector;
        let texts = [("path", path), ("name", name), ("text", text), ("texture", texture)].into_iter();
        let texts = texts.filter_map(|(key, value)| Some(format!("{key} `{}`", cut_at(value.as_deref()?, 200))));
        let numbers = [id.map(|id| format!("id {id}")), index.map(|index| format!("index {index}"))];
        format!("with {}", texts.chain(numbers.into_iter().flatten()).collect::<Vec<_>>().join(" and "))
    }

    /// `world` has the inactive objects too.
    pub fn not_found(&self, world: &World) -> Error {
        if let Some(at) = self.matches(world).into_iter().find(|at| world.objects[*at].inactive) {
            let is_off = |at: &usize| world.objects[*at].inactive;
            let top = std::iter::successors(Some(at), |at| world.parents[*at].filter(is_off)).last().unwrap_or(at);
            let cause = if top == at { String::new() } else { format!(", because {} is", world.paths[top]) };
            return Error::not_found(format!("{} is inactive{cause}.", world.paths[at]))
                .next_step("Do what shows it first. `inspect` and `find` see it with `inactive`.");
        }
        let error = Error::not_found(format!("The game has no object {}.", self.wording()))
            .next_step("Names and texts are exact, letter case too. `unity_game find` lists what is there.");
        let active = || world.selected().filter(|at| !world.objects[*at].inactive);
        match &self.selector {
            Selector { text: Some(text), .. } => {
                error.closest(text, active().filter_map(|at| world.text(at)).map(|text| cut_at(text, 200)))
            }
            Selector { name: Some(name), .. } => error.closest(name, active().map(|at| &world.objects[at].name)),
            Selector { path: Some(path), .. } => error.closest(path, active().map(|at| &world.paths[at])),
            Selector { texture: Some(texture), .. } => {
                error.closest(texture, active().filter_map(|at| world.objects[at].texture.as_ref()))
            }
            _ => error,
        }
    }
}
