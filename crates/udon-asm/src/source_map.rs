//! From code addresses back to C#.

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SourceMap {
    pub files: Vec<String>,
    /// Names such as `Counter.Bump`.
    pub methods: Vec<String>,
    /// Sorted by address. Each position holds until the next one.
    pub positions: Vec<Position>,
    /// The calls that were replaced by their methods' code. Their addresses mean nothing.
    pub inlined_calls: Vec<Position>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub address: u32,
    /// An index into [`SourceMap::files`].
    pub file: u32,
    /// An index into [`SourceMap::methods`].
    pub method: u32,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
    /// In inlined code, the call that it replaces: an index into [`SourceMap::inlined_calls`].
    pub call: Option<u32>,
}

impl SourceMap {
    pub fn position(&self, address: u32) -> Option<&Position> {
        self.positions[..self.positions.partition_point(|position| position.address <= address)].last()
    }

    /// The position, and then the inlined calls that led to it, innermost first.
    pub fn frames(&self, address: u32) -> impl Iterator<Item = &Position> {
        std::iter::successors(self.position(address), |position| self.inlined_calls.get(position.call? as usize))
    }
}
