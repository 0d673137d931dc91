//! Counts how often each instruction runs.

use crate::{Machine, Place};

/// By program and instruction. A program that never ran has no counts.
pub(crate) type Counts = Vec<Vec<u64>>;

impl Machine<'_> {
    /// Counts from now until the next [`Self::reset`]. Programs then run several times slower.
    pub fn start_profile(&mut self) {
        self.counts = Some(vec![Vec::new(); self.programs.len()]);
    }

    /// Each instruction that ran, and how often. The counts add up to the steps of [`Self::cost`].
    pub fn executed(&mut self) -> Vec<(Place, u64)> {
        let (counts, mut found) = (self.counts.take().unwrap_or_default(), Vec::new());
        for (program, counts) in counts.iter().enumerate().filter(|(_, counts)| !counts.is_empty()) {
            let code = self.code(program);
            let counted = code.addresses.iter().zip(counts).filter(|(_, count)| **count > 0);
            found.extend(counted.map(|(&address, count)| (Place { program, address }, *count)));
        }
        found
    }

    /// `instructions` are those of one op, in a program that has `length`.
    pub(crate) fn count(&mut self, program: usize, length: usize, instructions: std::ops::Range<usize>) {
        let Some(counts) = &mut self.counts else { return };
        counts[program].resize(length, 0);
        counts[program][instructions].iter_mut().for_each(|count| *count += 1);
    }
}
