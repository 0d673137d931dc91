//! Multidimensional arrays. They are .NET's own, which Udon reaches through `System.Array`.

use super::{Binder, Kind, Node};
use crate::limits::MAX_DIMENSIONS;
use crate::rules;
use crate::symbols::Type;
use crate::syntax::{Argument, Expr, ExprForm, Passing, Span};

impl<'a> Binder<'_, 'a> {
    pub(super) fn grid_element(&mut self, grid: Node<'a>, arguments: &'a [Argument<'a>], span: Span) -> Node<'a> {
        let (element, dimensions) = self.world.grid_shape(grid.ty).unwrap_or_default();
        let indexes = Vec::from_iter(arguments.iter().map(|argument| self.array_index(&argument.value)));
        if indexes.len() != dimensions || arguments.iter().any(|it| it.name.is_some() || it.passing != Passing::Value) {
            return self.error(&rules::ARGUMENTS, span, format!("This array takes {dimensions} indexes"));
        }
        let indexes = Node::new(Kind::Indexes(indexes), Type::VOID, span);
        Node::new(Kind::Element(Box::new([grid, indexes])), element, span)
    }

    /// With no `element`, it is the type of the items.
    pub(super) fn new_grid(
        &mut self,
        (element, dimensions): (Option<Type>, usize),
        sizes: &'a [Expr<'a>],
        initializer: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Node<'a> {
        if dimensions > MAX_DIMENSIONS {
            return self.error(&rules::TOO_LARGE, span, format!("An array can have {MAX_DIMENSIONS} dimensions"));
        }
        let mut sizes = Vec::from_iter(sizes.iter().map(|size| self.array_index(size)));
        let mut level = Vec::from_iter(initializer);
        for dimension in 0..dimensions * usize::from(initializer.is_some()) {
            let rows =
                level.iter().map(|row| if let ExprForm::Initializer(items) = &*row.form { Some(items) } else { None });
            let rows = rows.collect::<Option<Vec<_>>>();
            let Some(rows) = rows.filter(|rows| rows.iter().all(|row| row.len() == rows[0].len())) else {
                return self.error(&rules::CONSTANT, span, "The rows must be in braces, and of one length");
            };
            match (sizes.get(dimension), rows.first().map(|row| row.len() as i128)) {
                (None, length) => sizes.push(Node::int(length.unwrap_or(0), span)),
                (Some(size), Some(length)) if size.integer() != Some(length) => {
                    let message = format!("The size must be the constant {length}, the number of items");
                    return self.error(&rules::CONSTANT, size.span, message);
                }
                _ => {}
            }
            level = rows.into_iter().flatten().collect();
        }
        if sizes.iter().any(|size| matches!(size.integer(), Some(..0))) {
            return self.error(&rules::CONSTANT, span, "An array's size cannot be negative");
        }
        let items = Vec::from_iter(level.into_iter().map(|item| self.value(item)));
        let element = element.or_else(|| self.common_type(&Vec::from_iter(items.iter().map(|item| item.ty))));
        let Some((element, ty)) = element.and_then(|it| Some((it, self.world.grid(it, dimensions)?))) else {
            return self.error(&rules::CONVERSION, span, "The items have no common type: name one after `new`");
        };
        self.check_storage(element, span, || "the new array's element".to_owned());
        let items = items.into_iter().map(|item| self.implicit(item, element)).collect();
        Node::new(Kind::NewArray(Box::new(Node::new(Kind::Indexes(sizes), Type::VOID, span)), items), ty, span)
    }
}
