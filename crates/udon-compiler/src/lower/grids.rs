//! Multidimensional arrays. `System.Array` has externs for two and three indexes, and takes more in an `int[]`.

use super::Lowerer;
use super::expressions::later_effects;
use crate::bind::{Effects, LocalId, Node, Stmt};
use crate::ir::VariableId;
use crate::symbols::Type;
use crate::syntax::BinaryOperator;

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn grid_indexes(&mut self, nodes: &[Node<'a>], later: Effects) -> Vec<VariableId> {
        nodes.iter().zip(later_effects(nodes.iter(), later)).map(|(node, later)| self.index(node, later)).collect()
    }

    /// `start` is the signature up to the indexes.
    fn with_indexes(
        &mut self,
        [start, end]: [&str; 2],
        first: &[VariableId],
        indexes: &[VariableId],
        ty: Type,
    ) -> VariableId {
        let (parameters, indexes) = match indexes.len() {
            count @ ..=3 => (vec!["SystemInt32"; count].join("_"), indexes.to_vec()),
            _ => ("SystemInt32Array".to_owned(), vec![self.array_of(Type::INT.array(), indexes)]),
        };
        self.external(&format!("SystemArray.__{start}{parameters}__{end}"), &[first, &indexes].concat(), ty)
    }

    pub(super) fn grid_item(&mut self, grid: VariableId, indexes: &[VariableId], ty: Type) -> VariableId {
        let value = self.with_indexes(["GetValue__", "SystemObject"], &[grid], indexes, ty);
        if self.world.is_own_struct(ty) { self.or_zero(value, ty) } else { value }
    }

    pub(super) fn set_grid_item(&mut self, grid: VariableId, indexes: &[VariableId], value: VariableId) {
        self.with_indexes(["SetValue__SystemObject_", "SystemVoid"], &[grid, value], indexes, Type::VOID);
    }

    pub(super) fn new_grid(&mut self, sizes: &[Node<'a>], items: &[Node<'a>], ty: Type) -> VariableId {
        let (element, _) = self.world.grid_shape(ty).unwrap_or_default();
        let (lengths, element) = (self.grid_indexes(sizes, Effects::None), self.type_constant(self.stored(element)));
        let grid = self.with_indexes(["CreateInstance__SystemType_", "SystemArray"], &[element], &lengths, ty);
        for (item, mut position) in items.iter().zip(0..) {
            let (value, mut indexes) = (self.value(item), Vec::new());
            for length in sizes.iter().rev().filter_map(Node::integer) {
                indexes.insert(0, self.integer(position % length, Type::INT));
                position /= length;
            }
            self.set_grid_item(grid, &indexes, value);
        }
        grid
    }

    pub(super) fn for_each_in_grid(&mut self, local: LocalId, collection: &Node<'a>, item: &Node<'a>, body: &Stmt<'a>) {
        let (element, dimensions) = self.world.grid_shape(self.concrete(collection.ty)).unwrap_or_default();
        let (grid, zero, one) =
            (self.guarded(collection, Effects::Any), self.zero(Type::INT), self.integer(1, Type::INT));
        let lengths = Vec::from_iter((0..dimensions).map(|dimension| {
            let dimension = self.integer(dimension as i128, Type::INT);
            self.external("SystemArray.__GetLength__SystemInt32__SystemInt32", &[grid, dimension], Type::INT)
        }));
        let loops = Vec::from_iter(lengths.into_iter().map(|length| {
            let (index, top, end) = (self.snapshot(zero), self.label(), self.label());
            self.place(top);
            let has_more = self.arithmetic(BinaryOperator::Less, Type::INT, index, length);
            self.unless(has_more, end);
            (index, top, end)
        }));
        let current = self.grid_item(grid, &Vec::from_iter(loops.iter().map(|it| it.0)), element);
        self.take_item(local, item, current);
        self.loop_body(body, loops[0].2);
        for (index, top, end) in loops.into_iter().rev() {
            let next = self.arithmetic(BinaryOperator::Add, Type::INT, index, one);
            self.copy(index, next);
            self.jump(top);
            self.place(end);
        }
    }
}
