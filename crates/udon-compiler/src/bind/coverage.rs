//! Which values a pattern matches, as far as that is easily told: for a `case` that cannot be reached, and for a
//! `switch` that leaves nothing out.

use super::Constant;
use crate::symbols::Type;

/// Sorted ranges of integers that do not touch. The ends are included.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Numbers(Vec<(i128, i128)>);

#[derive(Clone)]
pub(super) enum Cover {
    Everything,
    /// Every value of this type but null.
    Type(Type),
    /// Just these values of an integer, an enum or a `bool`.
    Numbers(Numbers),
    Constant(Constant, Type),
    /// Some values of this type, and not null.
    Within(Type),
    Unknown,
}

impl Numbers {
    pub fn between(least: i128, greatest: i128) -> Self {
        Self(Vec::from_iter((least <= greatest).then_some((least, greatest))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        for &(mut least, mut greatest) in &other.0 {
            let start = self.0.partition_point(|range| range.1 + 1 < least);
            let end = self.0.partition_point(|range| range.0 <= greatest + 1);
            if start < end {
                (least, greatest) = (least.min(self.0[start].0), greatest.max(self.0[end - 1].1));
            }
            self.0.splice(start..end, [(least, greatest)]);
        }
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for &(mut least, greatest) in &self.0 {
            let first = other.0.partition_point(|range| range.1 < least);
            for taken in other.0[first..].iter().take_while(|range| range.0 <= greatest) {
                left.extend((least < taken.0).then_some((least, taken.0 - 1)));
                least = taken.1 + 1;
            }
            left.extend((least <= greatest).then_some((least, greatest)));
        }
        Self(left)
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }
}
