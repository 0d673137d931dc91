//! The skills as one server offers them for one project, and what it remembers between calls.

use std::any::{Any, TypeId};
use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use scenewright_surface::Memory;
use serde_json::Value as Json;

use crate::{Jobs, Module, Skill};

const MAX_APPLIED: usize = 1_000;

/// All clients of the project share it, as they would share an editor.
pub struct Host {
    pub modules: Vec<&'static Module>,
    by_name: HashMap<&'static str, (&'static Module, &'static Skill)>,
    /// The open scene, while no editor is linked.
    pub memory: Memory,
    /// The scenes that are loaded beside that one.
    pub added_scenes: Mutex<Vec<String>>,
    pub jobs: Jobs,
    applied: Mutex<VecDeque<Applied>>,
    states: Mutex<HashMap<TypeId, Box<dyn Any + Send>>>,
}

/// A plan that skills made and that was applied.
#[derive(Debug, Clone)]
pub struct Applied {
    pub plan_id: String,
    pub time: Timestamp,
    /// Each skill, with its arguments.
    pub calls: Vec<(&'static str, Json)>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Host {
    pub fn new(families: &[&'static [Module]]) -> Self {
        let modules: Vec<_> = families.iter().copied().flatten().collect();
        let rows = modules.iter().flat_map(|module| module.skills.iter().map(|skill| (skill.name, (*module, skill))));
        let (memory, added_scenes, jobs, applied, states) = Default::default();
        Self { by_name: rows.collect(), modules, memory, added_scenes, jobs, applied, states }
    }

    /// In any letter case.
    pub fn row(&self, name: &str) -> Option<(&'static Module, &'static Skill)> {
        self.by_name.get(name.to_ascii_lowercase().as_str()).copied()
    }

    pub fn skill(&self, name: &str) -> Option<&'static Skill> {
        self.row(name).map(|(_, skill)| skill)
    }

    /// The server's one value of a type. A skill may read it at any time, and changes it only afterwards.
    pub fn state<S: Default + Send + 'static, T>(&self, work: impl FnOnce(&mut S) -> T) -> T {
        let mut states = lock(&self.states);
        let state = states.entry(TypeId::of::<S>()).or_insert_with(|| Box::new(S::default()));
        work(state.downcast_mut().expect("a state is kept under its own type"))
    }

    /// Oldest first, since this server started.
    pub fn applied(&self) -> Vec<Applied> {
        lock(&self.applied).iter().cloned().collect()
    }

    pub(crate) fn note_applied(&self, applied: Applied) {
        let mut all = lock(&self.applied);
        if all.len() == MAX_APPLIED {
            all.pop_front();
        }
        all.push_back(applied);
    }
}
