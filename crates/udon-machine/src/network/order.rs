//! The choices that a network leaves open.

/// Decides what arrives when. The default is the usual order, in which every choice is the first.
#[derive(Debug, Clone, Default)]
pub struct Order {
    random: Option<fastrand::Rng>,
    given: Vec<u32>,
    made: Vec<u32>,
}

impl Order {
    /// Seed 0 is the usual order.
    pub fn seeded(seed: u32) -> Self {
        Self { random: (seed != 0).then(|| fastrand::Rng::with_seed(seed.into())), ..Self::default() }
    }

    /// Makes these choices, and the usual ones after them.
    pub fn repeating(choices: Vec<u32>) -> Self {
        Self { given: choices, ..Self::default() }
    }

    pub(super) fn made(&self) -> &[u32] {
        &self.made
    }

    /// One of `count` ways.
    pub(super) fn choose(&mut self, count: usize) -> usize {
        let last = count.saturating_sub(1) as u32;
        if last == 0 {
            return 0;
        }
        let given = self.given.get(self.made.len()).map_or(0, |choice| last.min(*choice));
        let choice = self.random.as_mut().map_or(given, |random| random.u32(..=last));
        self.made.push(choice);
        choice as usize
    }
}
