//! The objects of one frame, with what follows from their order: paths, labels and twins.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::game::Seen;
use crate::log::Log;

const MAX_TEXT_CHARS: usize = 500;

pub type Point = [f64; 2];

/// A row as `docs/game-wire.md` has it. Numbers stay JSON, since one that is not finite comes as text.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u64,
    parent: Option<u64>,
    pub name: String,
    pub above: bool,
    pub inactive: bool,
    pub element: Option<String>,
    pub text: Option<String>,
    pub texture: Option<String>,
    value: Json,
    pub handles: Vec<String>,
    pub disabled: Option<String>,
    pub operators: Vec<String>,
    point: Json,
    pub rect: Json,
    pub hit: Option<Hit>,
    pub no_events: bool,
    pub reachable: Option<bool>,
    pub position: Json,
    pub components: Vec<Json>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Hit {
    pub path: String,
    pub inside: bool,
}

impl Object {
    pub fn handles(&self, event: &str) -> bool {
        self.handles.iter().any(|handled| handled == event)
    }

    pub fn takes_input(&self) -> bool {
        !self.handles.is_empty() || !self.operators.is_empty()
    }

    pub fn point(&self) -> Option<Point> {
        Point::deserialize(&self.point).ok()
    }

    pub fn value(&self) -> &Json {
        if self.value.is_null() && self.handles("toggle") { &Json::Bool(false) } else { &self.value }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Listing {
    objects: Vec<Object>,
    screen: Point,
    scenes: Vec<String>,
    log: Log,
}

/// Objects go by their place in the listing, which is the hierarchy's order.
pub struct World {
    pub frame: u64,
    pub logged: u64,
    pub screen: Point,
    pub scenes: Vec<String>,
    pub log: Log,
    pub objects: Vec<Object>,
    pub paths: Vec<String>,
    pub parents: Vec<Option<usize>>,
    /// The nearest object at or above each that takes input.
    pub owners: Vec<Option<usize>>,
    labels: HashMap<usize, usize>,
    places: HashMap<u64, usize>,
    /// A filter other than by name can keep one twin and drop another.
    has_all_twins: bool,
    twins: OnceCell<HashMap<usize, usize>>,
}

impl World {
    pub fn new(seen: Seen<Listing>, query: &Json) -> Self {
        let Seen { frame, logged, value: Listing { objects, screen, scenes, log } } = seen;
        let (mut paths, mut parents, mut owners) = (Vec::<String>::new(), Vec::new(), Vec::<Option<usize>>::new());
        let (mut labels, mut places) = (HashMap::new(), HashMap::with_capacity(objects.len()));
        for (at, object) in objects.iter().enumerate() {
            let parent: Option<usize> = object.parent.and_then(|id| places.get(&id).copied());
            paths.push([parent.map_or("", |parent| &paths[parent]), "/", &object.name].concat());
            let owner = if object.takes_input() { Some(at) } else { parent.and_then(|parent| owners[parent]) };
            // A field's children are its placeholder and a copy of its content, and neither is a label.
            let is_labelled = |owner: &usize| {
                let owner = &objects[*owner];
                !owner.handles("text") && ["click", "press", "toggle"].iter().any(|event| owner.handles(event))
            };
            if let Some(owner) = owner.filter(|_| object.text.is_some()).filter(is_labelled) {
                labels.entry(owner).or_insert(at);
            }
            parents.push(parent);
            owners.push(owner);
            places.insert(object.id, at);
        }
        let (has_all_twins, twins) = (query["only"].is_null() && query["ids"].is_null(), OnceCell::new());
        Self {
            frame,
            logged,
            screen,
            scenes,
            log,
            objects,
            paths,
            parents,
            owners,
            labels,
            places,
            has_all_twins,
            twins,
        }
    }

    pub fn place_of(&self, id: u64) -> Option<usize> {
        self.places.get(&id).copied()
    }

    /// All but those that are listed only as ancestors.
    pub fn selected(&self) -> impl Iterator<Item = usize> {
        (0..self.objects.len()).filter(|at| !self.objects[*at].above)
    }

    /// Its own text, or for a button or a toggle the first one below it.
    pub fn text(&self, at: usize) -> Option<&str> {
        self.objects[*self.labels.get(&at).unwrap_or(&at)].text.as_deref()
    }

    /// Takes over the fuller rows of a second look at some of these objects.
    pub fn absorb(&mut self, closer: Self) {
        for object in closer.objects.into_iter().filter(|object| !object.above) {
            if let Some(at) = self.place_of(object.id) {
                self.objects[at] = object;
            }
        }
    }

    pub fn ids(&self, places: &[usize]) -> Vec<u64> {
        places.iter().map(|at| self.objects[*at].id).collect()
    }

    /// As every answer names an object.
    pub fn describe(&self, at: usize) -> Json {
        let object = &self.objects[at];
        let mut described = json!({"id": object.id, "name": object.name, "path": self.paths[at]});
        let details = [
            ("index", self.twin_index(at).into()),
            ("text", self.text(at).map(cut).into()),
            ("texture", object.texture.as_deref().into()),
            ("value", object.value().clone()),
            ("element", object.element.as_deref().into()),
            ("inactive", object.inactive.then_some(true).into()),
            ("disabled", object.disabled.as_deref().into()),
        ];
        for (key, value) in details.into_iter().filter(|(_, value): &(_, Json)| !value.is_null()) {
            described[key] = value;
        }
        described
    }

    /// Its place among the active objects that have its path, if there are several.
    fn twin_index(&self, at: usize) -> Option<usize> {
        let twins = self.twins.get_or_init(|| {
            let (mut last, mut twins) = (HashMap::new(), HashMap::new());
            for at in self.selected().filter(|at| self.has_all_twins && !self.objects[*at].inactive) {
                if let Some(earlier) = last.insert(&self.paths[at], at) {
                    let index = *twins.entry(earlier).or_insert(0) + 1;
                    twins.insert(at, index);
                }
            }
            twins
        });
        twins.get(&at).copied()
    }
}

pub fn cut(text: &str) -> String {
    cut_at(text, MAX_TEXT_CHARS)
}

pub fn cut_at(text: &str, max_chars: usize) -> String {
    text.char_indices().nth(max_chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}
