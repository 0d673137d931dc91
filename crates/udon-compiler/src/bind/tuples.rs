//! Tuples and deconstruction.

use super::overloads::Given;
use super::{Binder, Kind, Node};
use crate::rules;
use crate::symbols::{Type, can_name_item};
use crate::syntax::{Argument, BinaryOperator, Expr, ExprForm, Name, Passing, Span};

/// What stands left of the `=` in a deconstruction.
enum Target<'a> {
    /// A new variable or a discard, with its type unless that is `var`.
    New(Name<'a>, Option<Type>),
    Existing(Node<'a>),
    Parts(Vec<Target<'a>>, Span),
}

impl Target<'_> {
    fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        if let Self::Parts(parts, _) = self { parts.iter().any(|part| part.has(test)) } else { test(self) }
    }
}

/// A deconstruction works out all of its values, and then assigns them.
#[derive(Default)]
struct Assignments<'a> {
    steps: Vec<Node<'a>>,
    pairs: Vec<[Node<'a>; 2]>,
}

/// The items of `(a, b)`, or of `var (a, b)`, which are then all new.
fn written_parts<'a>(expr: &'a Expr<'a>) -> Option<(&'a [Argument<'a>], bool)> {
    match &*expr.form {
        ExprForm::Tuple(items) => Some((items, false)),
        ExprForm::Call(callee, items) if matches!(&*callee.form, ExprForm::Name(it) if it.name.text == "var") => {
            Some((items, true))
        }
        _ => None,
    }
}

pub(super) fn is_deconstruction<'a>(target: &'a Expr<'a>) -> bool {
    written_parts(target).is_some()
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn tuple(&mut self, written: &'a [Argument<'a>], span: Span) -> Node<'a> {
        let implied = |it: &Argument<'a>| match &*it.value.form {
            ExprForm::Name(last) | ExprForm::Member(_, last) => last.name.text,
            _ => "",
        };
        let wished = Vec::from_iter(written.iter().map(|it| it.name.map_or(implied(it), |name| name.text)));
        let is_kept = |index: usize| {
            let is_alone = wished.iter().filter(|it| **it == wished[index]).count() == 1;
            written[index].name.is_some() || is_alone && can_name_item(wished[index], index)
        };
        if let Some(odd) = written.iter().find(|it| it.passing != Passing::Value) {
            return self.error(
                &rules::SYNTAX,
                odd.value.span,
                "Syntax error: a tuple's item has no `ref`, `out` or `in`",
            );
        }
        let items = Vec::from_iter(written.iter().map(|item| self.value(&item.value)));
        let names = if items.len() > crate::limits::MAX_TUPLE_ITEMS { 0 } else { items.len() };
        let names = (0..names).map(|index| if is_kept(index) { wished[index] } else { "" }).collect();
        self.tuple_from(items, names, span)
    }

    /// It has no type yet if an item has none.
    fn tuple_from(&mut self, items: Vec<Node<'a>>, names: Vec<&'a str>, span: Span) -> Node<'a> {
        let types = items.iter().map(|item| if item.ty.is_proper() { item.ty } else { Type::OBJECT }).collect();
        match self.world.tuple_of(types, names, self.site(span)) {
            Ok(Type::ERROR) => Node::error(span),
            Ok(ty) if items.iter().all(|item| item.ty.is_proper()) => Node::new(Kind::Tuple(items), ty, span),
            Ok(_) => Node::new(Kind::Tuple(items), Type::UNTYPED, span),
            Err(problem) => self.report(problem),
        }
    }

    pub(super) fn tuple_item(&self, tuple: Node<'a>, index: usize) -> Node<'a> {
        let (world, span) = (self.world, tuple.span);
        let Some(&field) = world.declaration(tuple.ty).and_then(|class| world.slots(class).get(index)) else {
            return Node::error(span);
        };
        let ty = world.field_type(tuple.ty, field);
        Node::new(Kind::Field(Box::new(tuple), field), ty, span)
    }

    /// `Item2`, for the name that a tuple type gives its second item.
    pub(super) fn item_field_name(&self, ty: Type, name: &'a str) -> &'a str {
        let index = self.world.item_names(ty).iter().position(|it| *it == name);
        index
            .zip(self.world.declaration(ty))
            .map_or(name, |(index, class)| self.world[self.world.slots(class)[index]].name)
    }

    fn item_count(&self, node: &Node) -> Option<usize> {
        if let Kind::Tuple(items) = &node.kind { Some(items.len()) } else { Some(self.world.tuple(node.ty)?.len()) }
    }

    /// The items of a tuple, or what `Deconstruct` gives. Only a tuple that is written out has effects in them.
    pub(super) fn parts(&mut self, node: Node<'a>, count: usize, steps: &mut Vec<Node<'a>>) -> Vec<Node<'a>> {
        let span = node.span;
        match self.item_count(&node) {
            _ if node.is_error() => steps.push(node),
            Some(own) if own != count => steps.push(self.error(
                &rules::CONVERSION,
                span,
                format!("This tuple has {own} items, and {count} are needed"),
            )),
            Some(_) => {
                if let Kind::Tuple(items) = node.kind {
                    return items;
                }
                let whole = self.hold(node, steps);
                return (0..count).map(|index| self.tuple_item(whole.node(), index)).collect();
            }
            None => {
                let locals = Vec::from_iter((0..count).map(|_| self.hidden_local(Type::UNTYPED, span)));
                let output = |local| Given {
                    name: None,
                    passing: Passing::Out,
                    node: Node::new(Kind::Local(local), Type::UNTYPED, span),
                };
                // `Deconstruct` works on a copy of a struct.
                let whole = self.typed(node);
                let whole = self.hold(whole, steps);
                let group = self.members_of(whole.node(), Name { text: "Deconstruct", span });
                steps.push(self.invoke(group, locals.iter().copied().map(output).collect(), span));
                return locals
                    .into_iter()
                    .map(|local| Node::new(Kind::Local(local), self.locals.all[local].ty, span))
                    .collect();
            }
        }
        (0..count).map(|_| Node::error(span)).collect()
    }

    /// `None` if this is no conversion between tuples.
    pub(super) fn tuple_converts(&self, node: &Node<'a>, to: Type) -> Option<bool> {
        let wanted = self.world.tuple(to).filter(|wanted| Some(wanted.len()) == self.item_count(node));
        match (&node.kind, wanted) {
            (Kind::Tuple(items), Some(wanted)) => {
                Some(items.iter().zip(wanted).all(|(item, ty)| self.converts(item, ty)))
            }
            (_, Some(wanted)) => {
                Some(self.world.tuple(node.ty)?.into_iter().zip(wanted).all(|(from, to)| self.type_converts(from, to)))
            }
            (Kind::Tuple(_), None) if node.ty == Type::UNTYPED => {
                Some(to.is_error() || self.world.nullable_value(to).is_some_and(|value| self.converts(node, value)))
            }
            _ => None,
        }
    }

    /// Converts each item, or gives the node back.
    pub(super) fn convert_tuple(&mut self, node: Node<'a>, to: Type, is_cast: bool) -> Result<Node<'a>, Node<'a>> {
        let (span, mut steps) = (node.span, Vec::new());
        let Some(wanted) = self.world.tuple(to).filter(|it| node.ty != to && Some(it.len()) == self.item_count(&node))
        else {
            if node.ty != Type::UNTYPED || !matches!(node.kind, Kind::Tuple(_)) {
                return Err(node);
            }
            if let Some(value) = self.world.nullable_value(to) {
                let tuple = self.implicit(node, value);
                return Ok(self.implicit(tuple, to));
            }
            let message = format!("This tuple does not convert to `{}`", self.show(to));
            return Ok(if to.is_error() { Node::error(span) } else { self.error(&rules::CONVERSION, span, message) });
        };
        let items = self.parts(node, wanted.len(), &mut steps).into_iter().zip(wanted);
        let items =
            items.map(|(item, ty)| if is_cast { self.explicit(item, ty, span) } else { self.implicit(item, ty) });
        Ok(Node::new(Kind::Tuple(items.collect()), to, span).after(steps))
    }

    pub(super) fn are_tuples(&self, left: &Node, right: &Node) -> bool {
        self.item_count(left).is_some() && self.item_count(right).is_some()
    }

    /// `==` or `!=`.
    pub(super) fn compare_tuples(&mut self, operator: BinaryOperator, operands: [Node<'a>; 2], span: Span) -> Node<'a> {
        let count = self.item_count(&operands[0]).unwrap_or_default();
        let mut steps = Vec::new();
        let [left, right] = operands.map(|node| {
            let node = self.evaluated(node, &mut steps);
            self.parts(node, count, &mut steps)
        });
        let tests = left.into_iter().zip(right).map(|(left, right)| {
            let test = self.binary(operator, left, right, span);
            self.implicit(test, Type::BOOL)
        });
        let joiner = if operator == BinaryOperator::Equal { BinaryOperator::AndAlso } else { BinaryOperator::OrElse };
        Node::joined(joiner, tests.collect(), span).after(steps)
    }

    /// The same value, with all of its effects moved to the steps.
    fn evaluated(&mut self, node: Node<'a>, steps: &mut Vec<Node<'a>>) -> Node<'a> {
        match node.kind {
            Kind::Tuple(items) => {
                let items = items.into_iter().map(|item| self.evaluated(item, steps)).collect();
                Node::new(Kind::Tuple(items), node.ty, node.span)
            }
            _ if node.ty == Type::UNTYPED => node,
            _ => self.hold(node, steps).node(),
        }
    }

    /// `target` is `(a, b)`, `(int a, var b)` or `var (a, b)`. The variables of a `foreach` are read-only.
    pub(super) fn deconstruct(
        &mut self,
        target: &'a Expr<'a>,
        value: impl FnOnce(&mut Self) -> Node<'a>,
        is_readonly: bool,
        span: Span,
    ) -> Node<'a> {
        let (target, mut all) = (self.target(target, false), Assignments::default());
        if target.has(&|it| matches!(it, Target::New(name, _) if name.text != "_"))
            && target.has(&|it| matches!(it, Target::Existing(_)))
        {
            self.error(&rules::NEWER_CSHARP, span, "In C# 9 a deconstruction declares all of its variables or none");
        }
        let value = value(self);
        let result = self.assign_parts(target, value, is_readonly, &mut all);
        let assignment = Node::new(Kind::Deconstruct(all.steps, all.pairs), Type::VOID, span);
        result.after(vec![assignment])
    }

    fn target(&mut self, expr: &'a Expr<'a>, is_new: bool) -> Target<'a> {
        match &*expr.form {
            _ if let Some((items, are_new)) = written_parts(expr) => {
                Target::Parts(items.iter().map(|item| self.target(&item.value, is_new || are_new)).collect(), expr.span)
            }
            ExprForm::Declaration(ty, name) if !is_new => Target::New(*name, self.declared_type(ty)),
            ExprForm::Name(segment) if is_new || self.is_discard(expr) => Target::New(segment.name, None),
            _ if is_new => {
                Target::Existing(self.error(&rules::SYNTAX, expr.span, "Syntax error: `var (...)` holds only names"))
            }
            _ => {
                let node = self.unread(expr);
                Target::Existing(self.writable(node))
            }
        }
    }

    /// Gives the value that the target gets.
    fn assign_parts(
        &mut self,
        target: Target<'a>,
        value: Node<'a>,
        is_readonly: bool,
        all: &mut Assignments<'a>,
    ) -> Node<'a> {
        let value = match target {
            Target::Parts(targets, span) => {
                let parts = self.parts(value, targets.len(), &mut all.steps);
                let items = targets
                    .into_iter()
                    .zip(parts)
                    .map(|(target, part)| self.assign_parts(target, part, is_readonly, all));
                let items = items.collect();
                return self.tuple_from(items, Vec::new(), span);
            }
            Target::New(_, None) => self.typed(value),
            Target::New(_, Some(ty)) | Target::Existing(Node { ty, .. }) => self.implicit(value, ty),
        };
        let value = self.hold(value, &mut all.steps);
        let place = match target {
            Target::Existing(node) => node,
            Target::New(name, _) if name.text != "_" => {
                Node::new(Kind::Local(self.declare(name, value.ty, is_readonly)), value.ty, name.span)
            }
            _ => return value.node(),
        };
        all.pairs.push([place, value.node()]);
        value.node()
    }
}
