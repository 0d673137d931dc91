//! Expressions, by their form.

use super::delegates::{Callable, Methods};
use super::members::Group;
use super::{Binder, Constant, Kind, Node};
use crate::rules;
use crate::symbols::{Found, Type};
use crate::syntax::{Argument, Expr, ExprForm, Passing, Span, TypeSyntax};

/// What an expression stands for. A value may still be a property that cannot be read.
pub(super) enum Meaning<'a> {
    Value(Node<'a>),
    Named(Found),
    Methods(Box<Group<'a>>),
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn meaning(&mut self, expr: &'a Expr<'a>, is_called: bool) -> Meaning<'a> {
        self.depth += 1;
        let meaning = match &*expr.form {
            ExprForm::Name(segment) => self.simple_name(segment, expr.span),
            ExprForm::Global(segment) => self.qualified(&Found::Namespace(String::new()), segment, expr.span),
            ExprForm::Member(left, segment) => self.member_access(left, segment, is_called, expr.span),
            ExprForm::Keyword(word) => self.keyword(word, expr.span),
            _ => Meaning::Value(self.compound(expr)),
        };
        self.depth -= 1;
        meaning
    }

    fn compound(&mut self, expr: &'a Expr<'a>) -> Node<'a> {
        let span = expr.span;
        let refused = match &*expr.form {
            ExprForm::Number(written) => return self.number(written, span),
            ExprForm::Text(written) => return self.text(written, span),
            ExprForm::Interpolated { pieces, holes } => return self.interpolated(pieces, holes, span),
            ExprForm::Parenthesized(inner) => return self.unread(inner),
            ExprForm::Call(callee, arguments) => return self.call(callee, arguments, span),
            ExprForm::Index(target, arguments) => return self.index(target, arguments, span),
            ExprForm::Unary(operator, operand) => return self.unary(*operator, operand, span),
            ExprForm::Step { operator, is_prefix, target } => return self.step(*operator, *is_prefix, target, span),
            ExprForm::Binary(operator, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                return self.binary(*operator, left, right, span);
            }
            ExprForm::Assign(operator, target, value) => return self.assignment(*operator, target, value, span),
            ExprForm::Conditional(condition, then, otherwise) => {
                return self.conditional(condition, then, otherwise, span);
            }
            ExprForm::Cast(ty, operand) => {
                let (ty, operand) = (self.resolve_type(ty), self.value(operand));
                return self.explicit(operand, ty, span);
            }
            ExprForm::New { ty: None, arguments, initializer } => {
                return Node::new(Kind::New(arguments, initializer.as_ref()), Type::UNTYPED, span);
            }
            ExprForm::New { ty: Some(ty), arguments, initializer } => {
                let ty = self.resolve_type(ty);
                return self.new_object(ty, arguments, initializer.as_ref(), span);
            }
            ExprForm::NewArray { ty, sizes, initializer } => {
                return self.new_array(ty.as_ref(), sizes, initializer.as_ref(), span);
            }
            ExprForm::OfType(word, ty) => return self.of_type(word, ty, span),
            ExprForm::Unchecked(inner) => return self.unchecked(|binder| binder.value(inner)),
            ExprForm::Initializer(_) => {
                return self.error(
                    &rules::CONVERSION,
                    span,
                    "`{ ... }` alone can only be the first value of an array variable",
                );
            }
            ExprForm::Brackets(_) => "a collection expression",
            ExprForm::Guarded(chain) => return self.guarded_chain(chain, span),
            ExprForm::IfNotNull(value) => return self.if_not_null(value),
            ExprForm::Is(value, pattern) => return self.is_pattern(value, pattern, span),
            ExprForm::As(value, ty) => return self.as_type(value, ty, span),
            ExprForm::Switch(value, arms) => return self.switch_expression(value, arms, span),
            ExprForm::Lambda(lambda) => return self.lambda(lambda, span),
            ExprForm::Range(start, end) => return self.range_value([start, end], span),
            ExprForm::NewGrid(dimensions, rows) => return self.new_grid((None, *dimensions), &[], Some(rows), span),
            ExprForm::With(value, initializer) => return self.with(value, initializer, span),
            ExprForm::Other(what) => what,
            ExprForm::Tuple(items) => return self.tuple(items, span),
            _ => "a declaration inside an expression",
        };
        self.unsupported(span, refused)
    }

    pub(super) fn unchecked<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let was_checked = std::mem::replace(&mut self.is_checked, false);
        let result = bind(self);
        self.is_checked = was_checked;
        result
    }

    /// A value that may be about to be written, and so need not be readable.
    pub(super) fn unread(&mut self, expr: &'a Expr<'a>) -> Node<'a> {
        let meaning = self.meaning(expr, false);
        self.expect_value(meaning, expr.span)
    }

    pub(super) fn expect_value(&mut self, meaning: Meaning<'a>, span: Span) -> Node<'a> {
        let message = match meaning {
            Meaning::Value(node) => return node,
            Meaning::Named(Found::Type(Type::ERROR)) => return Node::error(span),
            Meaning::Named(Found::Type(ty)) => format!("`{}` is a type, and a value is needed here", self.show(ty)),
            Meaning::Named(Found::Namespace(name)) => format!("`{name}` is a namespace, and a value is needed here"),
            Meaning::Methods(group) => {
                return Node::new(Kind::Methods(Box::new(Methods(Callable::Members(*group)))), Type::UNTYPED, span);
            }
        };
        self.error(&rules::WRONG_KIND, span, message)
    }

    pub(super) fn value_or_void(&mut self, expr: &'a Expr<'a>) -> Node<'a> {
        let node = self.unread(expr);
        self.check_accessor(&node, true);
        node
    }

    /// Makes sure that a value can be read.
    pub(super) fn read(&mut self, node: Node<'a>) -> Node<'a> {
        self.check_accessor(&node, true);
        // Nothing can be said of an object whose class has an unknown base.
        if let Some(broken) = self.world.declaration(node.ty).and_then(|class| self.world.broken_base(class)) {
            self.problems.extend_from_slice(&self.world[broken].problems);
            return Node::error(node.span);
        }
        if node.ty == Type::VOID { self.error(&rules::CONVERSION, node.span, "This gives no value") } else { node }
    }

    pub(super) fn value(&mut self, expr: &'a Expr<'a>) -> Node<'a> {
        let node = self.unread(expr);
        self.read(node)
    }

    pub(super) fn typed(&mut self, node: Node<'a>) -> Node<'a> {
        if node.ty.is_proper() {
            node
        } else if let Kind::Methods(methods) = &node.kind {
            self.uncalled(methods.name(), node.span)
        } else {
            self.error(&rules::CONVERSION, node.span, "This has no type of its own: add a cast")
        }
    }

    pub(super) fn typed_value(&mut self, expr: &'a Expr<'a>) -> Node<'a> {
        let node = self.value(expr);
        self.typed(node)
    }

    pub(super) fn converted(&mut self, expr: &'a Expr<'a>, ty: Type) -> Node<'a> {
        let node = self.value(expr);
        self.implicit(node, ty)
    }

    fn keyword(&mut self, word: &str, span: Span) -> Meaning<'a> {
        Meaning::Value(match word {
            "true" | "false" => Node::literal(Constant::Bool(word == "true"), Type::BOOL, span),
            "null" => Node::literal(Constant::Null, Type::NULL, span),
            "default" => Node::new(Kind::Default, Type::UNTYPED, span),
            "this" => self.this(span),
            "base" => self.error(&rules::WRONG_KIND, span, "`base` needs a member after it"),
            _ => {
                return Meaning::Named(Found::Type(
                    scenewright_udon_api::TypeId::from_keyword(word).map_or(Type::ERROR, Type::api),
                ));
            }
        })
    }

    pub(super) fn this(&mut self, span: Span) -> Node<'a> {
        self.locals.function.into_iter().for_each(|it| self.functions.heads[it].uses_this = true);
        match self.context.class.filter(|_| self.has_this) {
            Some(class) => Node::new(Kind::This, self.world.own_type(class), span),
            None => self.error(&rules::WRONG_KIND, span, "There is no `this` in a static member or an initialiser"),
        }
    }

    fn of_type(&mut self, word: &str, syntax: &'a TypeSyntax<'a>, span: Span) -> Node<'a> {
        let ty = self.resolve_type(syntax);
        match word {
            _ if ty.is_error() => Node::error(span),
            "default" => self.default_of(ty, span),
            "typeof" if self.world.is_plain(ty) => self.call_objects("TypeOf", &[ty], Vec::new(), span),
            "typeof" => match self.world.type_value(ty, self.site(span)) {
                Ok(_) => Node::new(Kind::TypeOf(ty), Type::TYPE, span),
                Err(problem) => self.report(problem),
            },
            _ => match self.world.underlying(ty).unwrap_or(ty) {
                Type::BOOL => Node::int(1, span),
                Type::FLOAT => Node::int(4, span),
                Type::DOUBLE => Node::int(8, span),
                Type::DECIMAL => Node::int(16, span),
                ty if ty.is_integer() => Node::int((ty.bits() / 8).into(), span),
                _ => self.unsupported(span, "`sizeof` of a struct"),
            },
        }
    }

    fn conditional(
        &mut self,
        condition: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> Node<'a> {
        let (condition, then, otherwise) =
            (self.converted(condition, Type::BOOL), self.value(then), self.value(otherwise));
        if then.is_error() || otherwise.is_error() {
            return Node::error(span);
        }
        let fits = |node: &Node<'a>, other: &Node<'a>| other.ty.is_proper() && self.converts(node, other.ty);
        let ty = match (fits(&otherwise, &then), fits(&then, &otherwise)) {
            (true, false) => then.ty,
            (false, true) => otherwise.ty,
            (true, true) if then.ty == otherwise.ty => then.ty,
            // A constant fits a narrower type, but it is the types that decide.
            (true, true) => self.common_type(&[then.ty, otherwise.ty]).unwrap_or(Type::UNTYPED),
            (false, false) => Type::UNTYPED,
        };
        if ty == Type::UNTYPED {
            return Node::new(Kind::Conditional(Box::new([condition, then, otherwise])), ty, span);
        }
        self.choose([condition, then, otherwise], ty, span)
    }

    pub(super) fn choose(&mut self, [condition, then, otherwise]: [Node<'a>; 3], ty: Type, span: Span) -> Node<'a> {
        let (then, otherwise) = (self.implicit(then, ty), self.implicit(otherwise, ty));
        match condition.truth().filter(|_| then.constant().is_some() && otherwise.constant().is_some()) {
            Some(truth) => Node { span, ..if truth { then } else { otherwise } },
            None => Node::new(Kind::Conditional(Box::new([condition, then, otherwise])), ty, span),
        }
    }

    fn index(&mut self, target: &'a Expr<'a>, arguments: &'a [Argument<'a>], span: Span) -> Node<'a> {
        let is_base = matches!(*target.form, ExprForm::Keyword("base"));
        let target = if is_base { self.this(target.span) } else { self.typed_value(target) };
        match arguments {
            _ if self.world.grid_shape(target.ty).is_some() => return self.grid_element(target, arguments, span),
            [only] if self.is_slicing(target.ty, &only.value) => return self.slice(target, &only.value, span),
            _ => {}
        }
        let Some(element) = target.ty.element() else { return self.indexer(target, is_base, arguments, span) };
        let [Argument { name: None, passing: Passing::Value, value }] = arguments else {
            return self.error(&rules::ARGUMENTS, span, "An array takes one index");
        };
        let key = self.value(value);
        if self.is_slice_key(target.ty, &key) {
            return self.slice_by(target, key, span);
        }
        let index = self.as_index(key);
        Node::new(Kind::Element(Box::new([target, index])), element, span)
    }

    /// Also the size of an array.
    pub(super) fn array_index(&mut self, expr: &'a Expr<'a>) -> Node<'a> {
        let node = self.value(expr);
        self.as_index(node)
    }

    fn as_index(&mut self, node: Node<'a>) -> Node<'a> {
        let ty = [Type::INT, Type::UINT, Type::LONG, Type::ULONG].into_iter().find(|ty| self.converts(&node, *ty));
        self.implicit(node, ty.unwrap_or(Type::INT))
    }
}
