//! `switch` with patterns, as a statement and as an expression.

use foldhash::HashSet;

use super::coverage::{Cover, Numbers};
use super::expressions::Meaning;
use super::held::Held;
use super::patterns::{Setting, Test};
use super::{Binder, Constant, Kind, Node, Section, Stmt};
use crate::rules;
use crate::symbols::Type;
use crate::syntax::{self, CaseLabel, Expr, ExprForm, Pattern, Span};

/// What the labels so far are sure to match.
#[derive(Default)]
struct Handled {
    is_all: bool,
    types: Vec<Type>,
    numbers: Numbers,
    constants: HashSet<(Constant, Type)>,
}

impl<'a> Binder<'_, 'a> {
    /// Whether some label is more than a constant, or the constants need more than `==`.
    pub(super) fn needs_patterns(&self, ty: Type, sections: &'a [syntax::Section<'a>]) -> bool {
        let mut aside = None;
        let mut names_type =
            |expr| matches!(aside.get_or_insert_with(|| self.fork()).meaning(expr, false), Meaning::Named(_));
        let is_plain = |label: &'a CaseLabel<'a>| match &label.pattern {
            Some(Pattern::Expression(expr)) => label.guard.is_none() && (ty != Type::OBJECT || !names_type(expr)),
            pattern => pattern.is_none(),
        };
        let has_constants = ty.is_numeric()
            || matches!(ty, Type::STRING | Type::OBJECT | Type::ERROR)
            || self.world.underlying(ty).is_some();
        !has_constants || !sections.iter().flat_map(|section| &section.labels).all(is_plain)
    }

    /// The condition under which a label is taken.
    fn label(
        &mut self,
        subject: &Held,
        label: &'a CaseLabel<'a>,
        pattern: &'a Pattern<'a>,
        handled: &mut Handled,
    ) -> Node<'a> {
        let (span, subject) = (label.span, Held { span: label.span, ..subject.clone() });
        let Test { mut node, cover, .. } = self.pattern(&subject, pattern, Setting::Plain);
        let constant = if let Cover::Constant(value, ty) = &cover { Some((value.clone(), *ty)) } else { None };
        self.check_possible(&cover, span);
        let is_handled = match &cover {
            _ if handled.is_all || constant.as_ref().is_some_and(|it| handled.constants.contains(it)) => true,
            Cover::Numbers(numbers) => !numbers.is_empty() && numbers.without(&handled.numbers).is_empty(),
            Cover::Constant(Constant::Null, _) => false,
            Cover::Type(ty) | Cover::Within(ty) | Cover::Constant(_, ty) => {
                handled.types.iter().any(|wider| self.is_subtype(*ty, *wider))
            }
            _ => false,
        };
        if is_handled && !subject.ty.is_error() {
            self.error(&rules::DUPLICATE, span, "The labels before this one match all that it does");
        }
        let guard = label.guard.as_ref().map(|guard| self.converted(guard, Type::BOOL));
        if let Some(guard) = guard.filter(|guard| guard.truth() != Some(true)) {
            return node.and(guard);
        }
        handled.constants.extend(constant);
        match cover {
            Cover::Everything => handled.is_all = true,
            Cover::Type(ty) => handled.types.push(ty),
            Cover::Numbers(numbers) => {
                handled.numbers.add(&numbers);
                handled.is_all |= self.all_numbers(subject.ty).as_ref() == Some(&handled.numbers);
            }
            _ => {}
        }
        let has_null = handled.constants.contains(&(Constant::Null, Type::NULL));
        handled.is_all |= has_null && handled.types.iter().any(|ty| self.is_subtype(self.stripped(subject.ty), *ty));
        if handled.is_all {
            node = Node::new(Kind::Certain(Box::new(node)), Type::BOOL, span);
        }
        node
    }

    pub(super) fn pattern_switch(&mut self, value: Node<'a>, sections: &'a [syntax::Section<'a>]) -> Stmt<'a> {
        let (mut steps, mut handled, mut has_default) = (Vec::new(), Handled::default(), false);
        let subject = self.hold(value, &mut steps);
        let mut bound = Vec::new();
        for section in sections {
            let (mut labels, mut is_default, mut span) = (Vec::new(), false, Span::default());
            let start = self.locals.mark();
            for label in &section.labels {
                span = label.span;
                match &label.pattern {
                    Some(Pattern::Expression(it)) if matches!(&*it.form, ExprForm::Name(it) if it.name.text == "_") => {
                        labels.push(self.error(&rules::SYNTAX, span, "`case _` is written `default` or `case var _`"))
                    }
                    Some(pattern) => labels.push(self.label(&subject, label, pattern, &mut handled)),
                    None if has_default => _ = self.error(&rules::DUPLICATE, span, "The `switch` has this label twice"),
                    None => (is_default, has_default) = (true, true),
                }
            }
            // A label's variables are its section's. Those of the statements are the whole switch's.
            let own = start..self.locals.mark();
            bound.push(Section { labels, is_default, body: self.statements(&section.body), span });
            self.locals.forget(own);
        }
        Stmt::Block(steps.into_iter().map(Stmt::Expression).chain([Stmt::Match(bound)]).collect())
    }

    pub(super) fn switch_expression(
        &mut self,
        value: &'a Expr<'a>,
        arms: &'a [(CaseLabel<'a>, Expr<'a>)],
        span: Span,
    ) -> Node<'a> {
        let (value, mut steps, mut handled) = (self.typed_value(value), Vec::new(), Handled::default());
        let subject = self.hold(value, &mut steps);
        let mut bound = Vec::new();
        for (label, value) in arms {
            let Some(pattern) = &label.pattern else { continue };
            let (arm, fresh) =
                self.scope(|binder| [binder.label(&subject, label, pattern, &mut handled), binder.value(value)]);
            let [condition, value] = arm;
            steps.extend(fresh);
            bound.push([condition.after(std::mem::take(&mut steps)), value]);
        }
        if bound.is_empty() {
            return self.error(&rules::CONVERSION, span, "A switch expression needs an arm");
        }
        let common = self.common_type(&Vec::from_iter(bound.iter().map(|[_, value]| value.ty)));
        match common.filter(|ty| bound.iter().all(|[_, value]| self.converts(value, *ty))) {
            Some(ty) => self.arms_as(bound, ty, span),
            None => Node::new(Kind::Choose(bound), Type::UNTYPED, span),
        }
    }

    pub(super) fn arms_as(&mut self, arms: Vec<[Node<'a>; 2]>, ty: Type, span: Span) -> Node<'a> {
        let arms = arms.into_iter().map(|[condition, value]| [condition, self.implicit(value, ty)]).collect();
        Node::new(Kind::Choose(arms), ty, span)
    }
}
