//! Patterns, `is` and `as`. A pattern becomes a condition that also gives its variables their values.

use super::coverage::{Cover, Numbers};
use super::expressions::Meaning;
use super::held::Held;
use super::{Binder, Constant, Kind, Node};
use crate::rules;
use crate::symbols::{Base, Found, Type};
use crate::syntax::{BinaryOperator, Expr, ExprForm, Name, Pattern, Span, TypeSyntax};

type Parts<'a> = [(Vec<Name<'a>>, Pattern<'a>)];

pub(super) struct Test<'a> {
    pub node: Node<'a>,
    pub cover: Cover,
    /// The subject as the type that a match shows it to have.
    narrowed: Held,
}

/// What stands around a pattern.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// It is all that follows `is`.
    Is,
    Plain,
    /// Under `or` or `not`, where no variable could be sure of a value.
    Alternative,
}

impl<'a> Binder<'_, 'a> {
    pub(super) fn is_pattern(&mut self, value: &'a Expr<'a>, pattern: &'a Pattern<'a>, span: Span) -> Node<'a> {
        let (node, mut steps) = (self.typed_value(value), Vec::new());
        let subject = Held { span, ..self.hold(node, &mut steps) };
        let Test { node, cover, .. } = self.pattern(&subject, pattern, Setting::Is);
        self.check_possible(&cover, span);
        // The result is no constant, even where it is known.
        Node::new(Kind::Sequence(steps, Box::new(node)), Type::BOOL, span)
    }

    pub(super) fn check_possible(&mut self, cover: &Cover, span: Span) {
        if matches!(cover, Cover::Numbers(numbers) if numbers.is_empty()) {
            self.error(&rules::CONTROL_FLOW, span, "No value can match this pattern");
        }
    }

    pub(super) fn as_type(&mut self, value: &'a Expr<'a>, ty: &'a TypeSyntax<'a>, span: Span) -> Node<'a> {
        let (node, ty, mut steps) = (self.value(value), self.resolve_type(ty), Vec::new());
        if node.is_error() || ty.is_error() {
            return Node::error(span);
        }
        if !self.is_reference(ty) {
            let message = format!("`as` gives null when it fails, and a `{}` cannot be null", self.show(ty));
            return self.error(&rules::CONVERSION, span, message);
        }
        if node.ty == Type::NULL || node.ty.is_proper() && self.is_subtype(node.ty, ty) {
            return self.explicit(node, ty, span);
        }
        let node = self.typed(node);
        let subject = Held { span, ..self.hold(node, &mut steps) };
        let test = self.type_pattern(&subject, self.stripped(ty), Setting::Plain);
        let value = self.implicit(test.narrowed.node(), ty);
        test.node.after(steps).selects(value, Node::null(ty, span))
    }

    /// Every value of an integer, an enum or a `bool`.
    pub(super) fn all_numbers(&self, ty: Type) -> Option<Numbers> {
        let (least, greatest) =
            if ty == Type::BOOL { (0, 1) } else { self.world.underlying(ty).unwrap_or(ty).range()? };
        Some(Numbers::between(least, greatest))
    }

    pub(super) fn pattern(&mut self, subject: &Held, pattern: &'a Pattern<'a>, setting: Setting) -> Test<'a> {
        let span = subject.span;
        let inside = if setting == Setting::Is { Setting::Plain } else { setting };
        match pattern {
            Pattern::Expression(expr) => self.named_pattern(subject, expr, setting),
            Pattern::Relation(operator, expr) => {
                let constant = self.value(expr);
                self.comparison(subject, *operator, constant)
            }
            Pattern::Not(inner) => {
                // `is not T x` gives `x` a value where it fails.
                let test =
                    self.pattern(subject, inner, if setting == Setting::Is { inside } else { Setting::Alternative });
                let cover = match (test.cover, self.all_numbers(subject.ty)) {
                    (Cover::Numbers(numbers), Some(all)) => Cover::Numbers(all.without(&numbers)),
                    (Cover::Everything, _) => Cover::Numbers(Numbers::default()),
                    _ => Cover::Unknown,
                };
                Test { node: test.node.negated(), cover, narrowed: subject.clone() }
            }
            Pattern::All(parts) => {
                let (mut narrowed, mut cover, mut nodes) = (subject.clone(), Cover::Everything, Vec::new());
                for part in parts {
                    let test = self.pattern(&narrowed, part, inside);
                    cover = match (cover, test.cover) {
                        (Cover::Everything, only) | (only, Cover::Everything) => only,
                        (Cover::Numbers(a), Cover::Numbers(b)) => Cover::Numbers(a.shared_with(&b)),
                        (Cover::Type(ty) | Cover::Within(ty), _) => Cover::Within(ty),
                        _ => Cover::Unknown,
                    };
                    narrowed = test.narrowed;
                    nodes.push(test.node);
                }
                Test { node: Node::joined(BinaryOperator::AndAlso, nodes, span), cover, narrowed }
            }
            Pattern::Any(parts) => self.any_pattern(subject, parts),
            Pattern::Shape { ty, positions, properties, name } => {
                let is_var = ty.as_ref().is_some_and(|ty| ty.simple_name() == Some("var"));
                let is_bare = positions.is_none() && properties.is_none() && name.is_none();
                let test = match ty {
                    _ if is_var && positions.is_none() => everything(subject),
                    Some(syntax) if !is_var => {
                        let ty = self.resolve_type(syntax);
                        self.type_pattern(subject, ty, if is_bare { setting } else { inside })
                    }
                    _ => self.type_pattern(subject, self.stripped(subject.ty), inside),
                };
                let test = self.positions(test, positions.as_deref(), is_var, inside);
                let test = self.properties(test, properties.as_deref().unwrap_or_default(), inside);
                self.designate(test, *name, inside)
            }
            Pattern::List(..) | Pattern::Slice(_) => {
                let node = self.unsupported(span, "a list pattern, which is newer than Unity's C# 9,");
                Test { node, cover: Cover::Unknown, narrowed: subject.clone() }
            }
        }
    }

    fn any_pattern(&mut self, subject: &Held, parts: &'a [Pattern<'a>]) -> Test<'a> {
        let tests = Vec::from_iter(parts.iter().map(|part| self.pattern(subject, part, Setting::Alternative)));
        let numbers = tests.iter().try_fold(Numbers::default(), |mut all, test| {
            let Cover::Numbers(numbers) = &test.cover else { return None };
            all.add(numbers);
            Some(all)
        });
        // `(1 or 2) and var x` makes `x` an `int`.
        let ty = tests[0].narrowed.ty;
        let is_narrowed = ty != subject.ty && tests.iter().all(|test| test.narrowed.ty == ty);
        let node = Node::joined(BinaryOperator::OrElse, tests.into_iter().map(|it| it.node).collect(), subject.span);
        let test = Test { node, cover: numbers.map_or(Cover::Unknown, Cover::Numbers), narrowed: subject.clone() };
        if is_narrowed { self.narrow(test, ty) } else { test }
    }

    /// A discard, a type or a constant.
    fn named_pattern(&mut self, subject: &Held, expr: &'a Expr<'a>, setting: Setting) -> Test<'a> {
        if setting != Setting::Is && matches!(&*expr.form, ExprForm::Name(it) if it.name.text == "_") {
            return everything(subject);
        }
        let ty = match (&*expr.form, setting) {
            // After `is`, a type comes before a member of its name.
            (ExprForm::Name(segment), Setting::Is) if !self.locals.has(segment.name.text) => {
                self.world.find(self.context, segment, &mut Vec::new())
            }
            _ => None,
        };
        let constant = match ty.map_or_else(|| self.meaning(expr, false), Meaning::Named) {
            Meaning::Named(Found::Type(ty)) => return self.type_pattern(subject, ty, setting),
            other => self.expect_value(other, expr.span),
        };
        self.comparison(subject, BinaryOperator::Equal, constant)
    }

    fn comparison(&mut self, subject: &Held, operator: BinaryOperator, constant: Node<'a>) -> Test<'a> {
        let (span, own) = (constant.span, self.stripped(subject.ty));
        let failed = |node| Test { node, cover: Cover::Unknown, narrowed: subject.clone() };
        if constant.is_error() || own.is_error() {
            return failed(Node::error(span));
        }
        let Some(value) = constant.constant() else {
            return failed(self.error(&rules::CONSTANT, span, "A pattern needs a constant or a type here"));
        };
        if *value == Constant::Null && operator == BinaryOperator::Equal && !self.is_never_null(subject.ty) {
            return Test {
                cover: Cover::Constant(Constant::Null, Type::NULL),
                ..failed(subject.node().not_null().negated())
            };
        }
        // Where the subject can be of many types, the constant keeps its own.
        let is_open = own.parameter().is_some() || own != constant.ty && self.is_subtype(constant.ty, own);
        let constant = if is_open { constant } else { self.implicit(constant, own) };
        let ty = constant.ty;
        let is_ordered = self.world.underlying(ty).unwrap_or(ty).is_numeric();
        let is_nan = match constant.constant() {
            _ if constant.is_error() => return failed(constant),
            None => {
                return failed(self.error(&rules::CONSTANT, span, "A pattern needs a constant of the value's type"));
            }
            Some(Constant::Float(bits)) => f32::from_bits(*bits).is_nan(),
            Some(Constant::Double(bits)) => f64::from_bits(*bits).is_nan(),
            _ => false,
        };
        if operator != BinaryOperator::Equal && (!is_ordered || is_nan) {
            let message = format!("`{}` in a pattern needs a number, a `char` or an enum", operator.text());
            return failed(self.error(&rules::OPERATOR, span, message));
        }
        let number = constant.integer().or(constant.truth().map(i128::from));
        let cover = match (self.all_numbers(subject.ty), number) {
            (Some(all), Some(number)) => Cover::Numbers(all.shared_with(&numbers(operator, number))),
            _ => constant
                .constant()
                .filter(|_| operator == BinaryOperator::Equal)
                .map_or(Cover::Within(ty), |value| Cover::Constant(value.clone(), ty)),
        };
        let typed = if ty == subject.ty { everything(subject) } else { self.type_pattern(subject, ty, Setting::Plain) };
        let value = typed.narrowed.node();
        let holds = match is_nan {
            true => self.binary(BinaryOperator::NotEqual, value, typed.narrowed.node(), span),
            false => self.binary(operator, value, constant, span),
        };
        Test { node: typed.node.and(holds), cover, narrowed: typed.narrowed }
    }

    fn type_pattern(&mut self, subject: &Held, ty: Type, setting: Setting) -> Test<'a> {
        let (own, span) = (self.stripped(subject.ty), subject.span);
        let is_open = |ty: Type| matches!(ty.base, Base::Parameter(_));
        let is_number = |ty: Type| self.world.underlying(ty).unwrap_or(ty).is_numeric();
        let mut cover = Cover::Type(ty);
        let node = if ty.is_error() || own.is_error() {
            cover = Cover::Unknown;
            Node::error(span)
        } else if self.is_nullable(ty) && setting == Setting::Is {
            return self.type_pattern(subject, self.stripped(ty), setting);
        } else if self.is_nullable(ty) {
            self.error(&rules::CONVERSION, span, "A pattern never matches null: name the type without its `?`")
        } else if self.is_subtype(own, ty) {
            cover = if self.is_never_null(subject.ty) { Cover::Everything } else { cover };
            self.presence(subject)
        } else if is_open(own) || is_open(ty) || self.is_castable(own, ty) && !(is_number(own) && is_number(ty)) {
            Node::new(Kind::Is(Box::new(subject.node()), ty), Type::BOOL, span)
        } else if setting == Setting::Is {
            return Test { node: Node::bool(false, span), cover: Cover::Unknown, narrowed: subject.clone() };
        } else {
            self.error(&rules::CONVERSION, span, format!("A `{}` is never a `{}`", self.show(own), self.show(ty)))
        };
        self.narrow(Test { node, cover, narrowed: subject.clone() }, ty)
    }

    fn narrow(&mut self, test: Test<'a>, ty: Type) -> Test<'a> {
        if test.narrowed.ty == ty {
            return test;
        }
        let (value, mut steps) = (test.narrowed.node(), Vec::new());
        let value = if self.is_subtype(value.ty, ty) { self.standard(value, ty) } else { value.retyped(ty) };
        let narrowed = self.hold(value, &mut steps);
        Test { node: test.node.and(Node::bool(true, narrowed.span).after(steps)), narrowed, ..test }
    }

    fn positions(
        &mut self,
        mut test: Test<'a>,
        parts: Option<&'a Parts<'a>>,
        is_var: bool,
        setting: Setting,
    ) -> Test<'a> {
        let Some(parts) = parts else { return test };
        let mut steps = Vec::new();
        let values = self.parts(test.narrowed.node(), parts.len(), &mut steps);
        test.node = test.node.and(Node::bool(true, test.narrowed.span).after(steps));
        for (value, (_, pattern)) in values.into_iter().zip(parts) {
            test = self.refine(test, value, |binder, part| match is_var {
                true => binder.variables(part, pattern, setting),
                false => binder.pattern(part, pattern, setting),
            });
        }
        test
    }

    /// Inside `var (a, (b, _))`.
    fn variables(&mut self, subject: &Held, pattern: &'a Pattern<'a>, setting: Setting) -> Test<'a> {
        match pattern {
            Pattern::Expression(expr) if let ExprForm::Name(segment) = &*expr.form => {
                self.designate(everything(subject), Some(segment.name), setting)
            }
            Pattern::Shape { ty: None, positions: Some(parts), properties: None, name: None } => {
                let test = self.type_pattern(subject, self.stripped(subject.ty), setting);
                self.positions(test, Some(parts), true, setting)
            }
            _ => Test {
                node: self.error(&rules::SYNTAX, subject.span, "`var (...)` holds names"),
                ..everything(subject)
            },
        }
    }

    fn properties(&mut self, mut test: Test<'a>, parts: &'a Parts<'a>, setting: Setting) -> Test<'a> {
        for (path, pattern) in parts {
            let value = match path[..] {
                [name] => self.property_of(test.narrowed.node(), name),
                [] => self.error(&rules::SYNTAX, test.narrowed.span, "A property pattern is `{ Name: pattern }`"),
                [first, ..] => self.unsupported(first.span, "`A.B:` in a pattern, which is newer than Unity's C# 9,"),
            };
            test = self.refine(test, value, |binder, part| binder.pattern(part, pattern, setting));
        }
        test
    }

    /// Adds the test of one part of the subject.
    fn refine(&mut self, test: Test<'a>, value: Node<'a>, bind: impl FnOnce(&mut Self, &Held) -> Test<'a>) -> Test<'a> {
        let mut steps = Vec::new();
        let held = self.hold(value, &mut steps);
        let part = bind(self, &held);
        self.check_possible(&part.cover, held.span);
        let cover = if matches!(part.cover, Cover::Everything) { test.cover } else { Cover::Within(test.narrowed.ty) };
        // C# does not read what a discard stands for.
        let node =
            if part.node.truth() == Some(true) && !held.ty.is_error() { part.node } else { part.node.after(steps) };
        Test { node: test.node.and(node), cover, narrowed: test.narrowed }
    }

    fn designate(&mut self, test: Test<'a>, name: Option<Name<'a>>, setting: Setting) -> Test<'a> {
        let Some(name) = name.filter(|name| name.text != "_") else { return test };
        if setting == Setting::Alternative {
            self.error(&rules::DECLARATION, name.span, "A pattern under `or` or `not` cannot declare a variable");
        }
        let local = self.declare(name, test.narrowed.ty, false);
        let step = Node::new(Kind::Bind(local, Box::new(test.narrowed.node())), Type::VOID, name.span);
        Test { node: test.node.and(Node::bool(true, name.span).after(vec![step])), ..test }
    }
}

fn everything<'a>(subject: &Held) -> Test<'a> {
    Test { node: Node::bool(true, subject.span), cover: Cover::Everything, narrowed: subject.clone() }
}

fn numbers(operator: BinaryOperator, limit: i128) -> Numbers {
    let (least, greatest) = (i64::MIN.into(), u64::MAX.into());
    match operator {
        BinaryOperator::Less => Numbers::between(least, limit - 1),
        BinaryOperator::LessOrEqual => Numbers::between(least, limit),
        BinaryOperator::Greater => Numbers::between(limit + 1, greatest),
        BinaryOperator::GreaterOrEqual => Numbers::between(limit, greatest),
        _ => Numbers::between(limit, limit),
    }
}
