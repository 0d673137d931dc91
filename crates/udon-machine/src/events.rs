//! Events and variables of behaviours, by name.

use crate::stop::{Result, limit, null_reference};
use crate::{Machine, Note, Value};

impl Machine<'_> {
    /// Runs an entry point to its end. False if the program has none of that name, or the behaviour has halted.
    pub fn send(&mut self, behaviour: Value, entry: &str) -> Result<bool> {
        self.network.tester = self.behaviour_of(behaviour)?;
        self.event(self.network.tester, entry)
    }

    /// A heap variable by its name.
    pub fn get(&mut self, behaviour: Value, name: &str) -> Option<Value> {
        let slot = self.slot(self.behaviour_of(behaviour).ok()?, name)?;
        Some(self.slots[slot])
    }

    /// Sets a variable as the Inspector does, with no change callback. False if there is none of that name.
    pub fn set(&mut self, behaviour: Value, name: &str, value: Value) -> bool {
        let slot = self.behaviour_of(behaviour).ok().and_then(|index| self.slot(index, name));
        slot.map(|slot| self.slots[slot] = value).is_some()
    }

    pub(crate) fn behaviour_of(&self, value: Value) -> Result<usize> {
        let Value::Unity(_, thing) = value else { return Err(null_reference()) };
        self.scene.things[thing as usize].behaviour.ok_or_else(null_reference)
    }

    pub(crate) fn slot(&mut self, behaviour: usize, name: &str) -> Option<usize> {
        let slot = *self.code(self.behaviours[behaviour].program).slots.get(name)?;
        Some(self.behaviours[behaviour].base + slot as usize)
    }

    pub(crate) fn event(&mut self, index: usize, entry: &str) -> Result<bool> {
        let behaviour = &self.behaviours[index];
        if behaviour.halted || self.scene.things[behaviour.thing as usize].destroyed {
            return Ok(false);
        }
        let Some(&address) = self.code(behaviour.program).entries.get(entry) else { return Ok(false) };
        match self.host.handler.clone() {
            Some(handler) => self.nested(|machine| handler(machine, machine.behaviour_value(index), entry))?,
            None => self.nested(|machine| machine.run(index, address))?,
        }
        Ok(true)
    }

    /// For events that VRChat raises at a time that the machine cannot know.
    pub(crate) fn note_unraised(&mut self, index: usize, entries: &[&str]) {
        let own = &self.code(self.behaviours[index].program).entries;
        if !self.network.is_on() && entries.iter().any(|entry| own.contains_key(*entry)) {
            self.trace.note(Note::Unraised);
        }
    }

    fn nested(&mut self, event: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.depth >= self.limits.nesting {
            return Err(limit("events nested in each other", self.limits.nesting));
        }
        self.depth += 1;
        let result = event(self);
        self.depth -= 1;
        result
    }

    fn behaviour_value(&self, index: usize) -> Value {
        self.scene.value(self.behaviours[index].thing)
    }

    /// As `SetProgramVariable`: a variable with a change callback runs it when its value changes.
    pub(crate) fn set_variable(&mut self, behaviour: usize, name: &str, value: Value) -> Result<()> {
        let Some(slot) = self.slot(behaviour, name) else { return Ok(()) };
        let old = std::mem::replace(&mut self.slots[slot], value);
        let callback = self.code(self.behaviours[behaviour].program).callbacks.get(name).copied();
        if let Some(callback) = callback.filter(|_| !self.equals(old, value)) {
            if let Some(slot) = self.slot(behaviour, &format!("_old_{name}")) {
                self.slots[slot] = old;
            }
            self.event(behaviour, callback)?;
        }
        Ok(())
    }
}
