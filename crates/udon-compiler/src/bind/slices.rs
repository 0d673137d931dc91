//! `a[^1]` and `a[1..^1]`. Written in the brackets, an index or a range is only arithmetic, and no object is made.

use super::held::Held;
use super::{Binder, Kind, Node};
use crate::rules;
use crate::symbols::Type;
use crate::syntax::{BinaryOperator, Expr, ExprForm, Name, Span, UnaryOperator};

/// One end of a range, or an index.
enum Position<'a> {
    FromStart(Node<'a>),
    FromEnd(Node<'a>),
    /// A value of the type `Index`.
    Index(Node<'a>),
}

fn bare<'a>(expr: &'a Expr<'a>) -> &'a Expr<'a> {
    if let ExprForm::Parenthesized(inner) = &*expr.form { bare(inner) } else { expr }
}

impl<'a> Binder<'_, 'a> {
    fn system_type(&self, name: &str) -> Type {
        self.world.system_class(name)
    }

    fn end(&mut self, expr: &'a Expr<'a>) -> Position<'a> {
        if let ExprForm::Unary(UnaryOperator::FromEnd, count) = &*bare(expr).form {
            return Position::FromEnd(self.converted(count, Type::INT));
        }
        let node = self.value(expr);
        match node.ty == self.system_type("Index") && !node.is_error() {
            true => Position::Index(node),
            false => Position::FromStart(self.implicit(node, Type::INT)),
        }
    }

    /// `^count` as a value.
    pub(super) fn index_value(&mut self, count: Node<'a>, span: Span) -> Node<'a> {
        let count = self.implicit(count, Type::INT);
        self.call_helper("Slices", "FromEnd", vec![count], span)
    }

    /// `start..end` as a value.
    pub(super) fn range_value(&mut self, ends: [&'a Option<Expr<'a>>; 2], span: Span) -> Node<'a> {
        let (ty, [start, end]) = (self.system_type("Index"), ends);
        let start =
            start.as_ref().map(|it| self.converted(it, ty)).unwrap_or_else(|| self.implicit(Node::int(0, span), ty));
        let end =
            end.as_ref().map(|it| self.converted(it, ty)).unwrap_or_else(|| self.index_value(Node::int(0, span), span));
        self.call_helper("Slices", "Between", vec![start, end], span)
    }

    /// Whether it is an index or a range that the type has no indexer for.
    pub(super) fn is_slicing(&self, ty: Type, expr: &'a Expr<'a>) -> bool {
        match &*bare(expr).form {
            ExprForm::Unary(UnaryOperator::FromEnd, _) => !self.has_indexer(ty, self.system_type("Index")),
            ExprForm::Range(..) => !self.has_indexer(ty, self.system_type("Range")),
            _ => false,
        }
    }

    pub(super) fn has_indexer(&self, ty: Type, key: Type) -> bool {
        let found = if ty.rank > 0 || key.is_error() { Vec::new() } else { self.lookup(ty, "this[]") };
        found.iter().any(|it| matches!(self.shape(it.symbol, ty).0[..], [only] if only.ty == key))
    }

    fn length_of(&mut self, held: &Held) -> Node<'a> {
        let span = held.span;
        match ["Length", "Count"].into_iter().find(|name| !self.lookup(held.ty, name).is_empty()) {
            Some(text) => self.property_of(held.node(), Name { text, span }),
            None if held.ty.is_error() => Node::error(span),
            None => {
                let message = format!("A `{}` has no `Length` or `Count` to count from", self.show(held.ty));
                self.error(&rules::OPERATOR, span, message)
            }
        }
    }

    fn offset(&mut self, end: Position<'a>, within: &Held) -> Node<'a> {
        match end {
            Position::FromStart(offset) => offset,
            Position::FromEnd(count) => {
                let mut steps = Vec::new();
                let (count, length) = (self.hold(count, &mut steps), self.length_of(within));
                self.binary(BinaryOperator::Subtract, length, count.node(), count.span).after(steps)
            }
            Position::Index(index) => {
                let length = self.length_of(within);
                self.call_on(index, "GetOffset", vec![length])
            }
        }
    }

    /// `target[expr]`, where `is_slicing` holds.
    pub(super) fn slice(&mut self, target: Node<'a>, expr: &'a Expr<'a>, span: Span) -> Node<'a> {
        let ExprForm::Range(start, end) = &*bare(expr).form else {
            let end = self.end(expr);
            return self.item_at(target, end, span);
        };
        let start = start.as_ref().map_or(Position::FromStart(Node::int(0, span)), |start| self.end(start));
        let end = end.as_ref().map_or(Position::FromEnd(Node::int(0, span)), |end| self.end(end));
        self.between(target, Vec::new(), [start, end], span)
    }

    /// Whether the key is an `Index` or a `Range` that the type has no indexer for.
    pub(super) fn is_slice_key(&self, ty: Type, key: &Node) -> bool {
        matches!(key.ty.class(), Some(class) if self.world[class].is_builtin && matches!(self.world[class].name, "Index" | "Range"))
            && !self.has_indexer(ty, key.ty)
    }

    pub(super) fn slice_by(&mut self, target: Node<'a>, key: Node<'a>, span: Span) -> Node<'a> {
        if key.ty == self.system_type("Index") {
            return self.item_at(target, Position::Index(key), span);
        }
        let mut steps = Vec::new();
        let range = self.hold(key, &mut steps);
        let ends = ["Start", "End"].map(|text| Position::Index(self.property_of(range.node(), Name { text, span })));
        self.between(target, steps, ends, span)
    }

    fn item_at(&mut self, target: Node<'a>, end: Position<'a>, span: Span) -> Node<'a> {
        let mut steps = Vec::new();
        let held = self.hold(target, &mut steps);
        let (index, target) = (self.offset(end, &held), held.node().after(steps));
        if let Some(element) = target.ty.element() {
            return Node::new(Kind::Element(Box::new([target, index])), element, span);
        }
        let group = self.members_of(target, Name { text: "this[]", span });
        self.invoke(group, vec![index.into()], span)
    }

    fn between(&mut self, target: Node<'a>, mut later: Vec<Node<'a>>, ends: [Position<'a>; 2], span: Span) -> Node<'a> {
        let mut steps = Vec::new();
        let held = self.hold(target, &mut steps);
        steps.append(&mut later);
        let [start, end] = ends.map(|end| {
            let offset = self.offset(end, &held);
            self.hold(offset, &mut steps)
        });
        let length = self.unchecked(|binder| binder.binary(BinaryOperator::Subtract, end.node(), start.node(), span));
        let part = match held.ty {
            Type::STRING => self.call_on(held.node(), "Substring", vec![start.node(), length]),
            ty if ty.rank > 0 => self.call_helper("Slices", "Part", vec![held.node(), start.node(), length], span),
            _ => self.call_on(held.node(), "Slice", vec![start.node(), length]),
        };
        Node { span, ..part }.after(steps)
    }
}
