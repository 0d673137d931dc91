//! GameObjects, their hierarchy and their components.

use std::collections::{BTreeMap, HashMap};

use glam::{Quat, Vec3};

use crate::stop::{Result, bad_argument, halt, limit, null_reference};
use crate::store::{Text, wide};
use crate::types::Type;
use crate::{Machine, Value};

/// How deep the hierarchy may be.
pub(crate) const DEPTH_LIMIT: usize = 1000;

/// A GameObject or a component.
#[derive(Clone)]
pub(crate) struct Thing {
    pub ty: Type,
    pub node: usize,
    pub destroyed: bool,
    pub enabled: bool,
    pub behaviour: Option<usize>,
    pub properties: BTreeMap<String, Value>,
}

/// A GameObject with its Transform.
#[derive(Clone)]
pub(crate) struct Node {
    pub name: Text,
    /// The GameObject itself, its Transform, and then its other components.
    pub things: Vec<u32>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub active: bool,
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

#[derive(Clone, Default)]
pub(crate) struct Scene {
    pub things: Vec<Thing>,
    pub nodes: Vec<Node>,
    /// By player and tag.
    pub player_tags: HashMap<(u32, Text), Value>,
}

impl Scene {
    /// The values that the collector must keep.
    pub fn held(&self) -> impl Iterator<Item = &Value> {
        self.things.iter().flat_map(|thing| thing.properties.values()).chain(self.player_tags.values())
    }

    pub fn held_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.things.iter_mut().flat_map(|thing| thing.properties.values_mut()).chain(self.player_tags.values_mut())
    }

    /// Takes the indexes that another player's scene has used, so that what was instantiated there is null here.
    pub fn reserve(&mut self, things: usize) {
        let (ty, properties) = (Type::GAME_OBJECT, BTreeMap::new());
        let absent = Thing { ty, node: 0, destroyed: true, enabled: false, behaviour: None, properties };
        self.things.resize(things.max(self.things.len()), absent);
    }

    /// About what a copy takes.
    pub fn bytes(&self) -> usize {
        self.things.len() * THING_BYTES + self.nodes.len() * size_of::<Node>()
    }

    pub fn value(&self, thing: u32) -> Value {
        Value::Unity(self.things[thing as usize].ty, thing)
    }

    pub fn object(&self, node: usize) -> Value {
        self.value(self.nodes[node].things[0])
    }

    pub fn transform(&self, node: usize) -> Value {
        self.value(self.nodes[node].things[1])
    }

    /// Null or destroyed.
    pub fn is_gone(&self, value: Value) -> bool {
        match value {
            Value::Unity(_, thing) => self.things[thing as usize].destroyed,
            other => other.is_null(),
        }
    }

    /// The node, then its parent, up to the root.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |node| self.nodes[*node].parent)
    }

    /// The node and all below it, depth first.
    pub fn subtree(&self, node: usize) -> Vec<usize> {
        let (mut found, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            found.push(node);
            pending.extend(self.nodes[node].children.iter().rev());
        }
        found
    }

    pub fn is_active(&self, node: usize) -> bool {
        self.ancestry(node).all(|node| self.nodes[node].active)
    }

    pub fn is_running(&self, thing: u32) -> bool {
        let thing = &self.things[thing as usize];
        !thing.destroyed && thing.enabled && self.is_active(thing.node)
    }

    /// Keeps the local pose. Unity ignores a parent that would make a cycle.
    pub fn set_parent(&mut self, node: usize, parent: Option<usize>) -> Result<()> {
        let above: Vec<usize> = parent.into_iter().flat_map(|parent| self.ancestry(parent)).collect();
        if above.contains(&node) || self.nodes[node].parent == parent {
            return Ok(());
        }
        let mut level = vec![node];
        for _ in above.len()..DEPTH_LIMIT {
            level = level.iter().flat_map(|node| &self.nodes[*node].children).copied().collect();
            if level.is_empty() {
                break;
            }
        }
        if !level.is_empty() {
            return Err(limit("levels of GameObjects", DEPTH_LIMIT));
        }
        if let Some(old) = std::mem::replace(&mut self.nodes[node].parent, parent) {
            self.nodes[old].children.retain(|child| *child != node);
        }
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(node));
        Ok(())
    }
}

impl Machine<'_> {
    /// A new GameObject, under `parent` if that is not null.
    pub fn add_object(&mut self, name: &str, parent: Value) -> Result<Value> {
        let node = self.add_node(wide(name).into())?;
        let parent = (!parent.is_null()).then(|| self.node_of(parent)).transpose()?;
        self.scene.set_parent(node, parent)?;
        Ok(self.scene.object(node))
    }

    /// Adds a component by its Udon type name. Asking for a Transform gives the one that the object has.
    pub fn add_component(&mut self, object: Value, ty: &str) -> Result<Value> {
        let ty = self.types.find(ty);
        self.add_typed(object, ty)
    }

    pub(crate) fn add_typed(&mut self, object: Value, ty: Type) -> Result<Value> {
        let node = self.node_of(object)?;
        if ty == Type::TRANSFORM {
            return Ok(self.scene.transform(node));
        }
        if ty == Type::BEHAVIOUR || !self.types.is(ty, Type::COMPONENT) {
            return Err(bad_argument(&format!("{} cannot be added as a component", self.types.full_name(ty))));
        }
        if self.types.is(ty, Type::TRANSFORM) {
            let thing = self.scene.nodes[node].things[1];
            self.scene.things[thing as usize].ty = ty;
            return Ok(self.scene.transform(node));
        }
        self.attach(node, ty).map(|thing| self.scene.value(thing))
    }

    pub(crate) fn add_node(&mut self, name: Text) -> Result<usize> {
        self.store.pin(size_of::<Node>() + 2 * name.len())?;
        let (position, rotation, scale) = (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
        let (things, children) = (Vec::new(), Vec::new());
        let node = self.scene.nodes.len();
        self.store.pin(2 * THING_BYTES)?;
        self.scene.nodes.push(Node { name, things, parent: None, children, active: true, position, rotation, scale });
        self.push_thing(node, Type::GAME_OBJECT);
        self.push_thing(node, Type::TRANSFORM);
        Ok(node)
    }

    pub(crate) fn attach(&mut self, node: usize, ty: Type) -> Result<u32> {
        self.store.pin(THING_BYTES)?;
        Ok(self.push_thing(node, ty))
    }

    fn push_thing(&mut self, node: usize, ty: Type) -> u32 {
        let (thing, properties) = (self.scene.things.len() as u32, BTreeMap::new());
        self.scene.things.push(Thing { ty, node, destroyed: false, enabled: true, behaviour: None, properties });
        self.scene.nodes[node].things.push(thing);
        thing
    }

    /// The index of a GameObject or a component that still exists.
    pub(crate) fn thing_of(&self, value: Value) -> Result<usize> {
        match value {
            Value::Unity(ty, _) if self.scene.is_gone(value) => {
                Err(halt(format!("MissingReferenceException: the {} has been destroyed.", self.types.short_name(ty))))
            }
            Value::Unity(_, thing) => Ok(thing as usize),
            _ => Err(null_reference()),
        }
    }

    pub(crate) fn node_of(&self, value: Value) -> Result<usize> {
        Ok(self.scene.things[self.thing_of(value)?].node)
    }
}

/// With room for the first block of its properties.
const THING_BYTES: usize = 640;
