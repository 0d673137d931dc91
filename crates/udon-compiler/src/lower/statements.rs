//! Statements.

use super::Lowerer;
use super::blocks::Label;
use crate::bind::{Effects, LocalId, Node, Section, Stmt};
use crate::ir::{Exit, VariableId};
use crate::symbols::Type;
use crate::syntax::BinaryOperator;

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn statement(&mut self, statement: &Stmt<'a>) {
        match statement {
            _ if !self.frame.is_reachable() => {}
            Stmt::Block(statements) => statements.iter().for_each(|statement| self.statement(statement)),
            Stmt::Expression(node) => self.effect(node),
            Stmt::Declare(local, Some(node)) => self.initialize(*local, node),
            Stmt::Declare(local, None) => self.clear_struct(*local),
            Stmt::If { arms, otherwise } => {
                let end = self.label();
                for (condition, body) in arms {
                    let (then, next) = (self.label(), self.label());
                    self.test(condition, then, next);
                    self.place(then);
                    self.statement(body);
                    self.at(condition.span, |it| it.jump(end));
                    self.place(next);
                }
                self.statement(otherwise);
                self.place(end);
            }
            Stmt::Loop { condition, tests_first, body, step } => {
                self.at(condition.span, |it| it.repeat(condition, *tests_first, body, step))
            }
            Stmt::ForEach { local, collection, item, body } if self.world.grid_shape(collection.ty).is_some() => {
                self.at(collection.span, |it| it.for_each_in_grid(*local, collection, item, body))
            }
            Stmt::ForEach { local, collection, item, body } => {
                self.at(collection.span, |it| it.for_each(*local, collection, item, body))
            }
            Stmt::Switch { value, sections } => self.at(value.span, |it| it.switch(value, sections)),
            Stmt::Match(sections) => self.match_sections(sections),
            Stmt::Break => self.leave(self.frame.breaks.last().copied()),
            Stmt::Continue => self.leave(self.frame.continues.last().copied()),
            Stmt::Return(node, span) => {
                let value = node.as_ref().map(|node| self.value(node));
                self.at(*span, |it| it.give(value));
            }
            Stmt::Error => _ = self.impossible(Type::OBJECT),
        }
    }

    fn leave(&mut self, target: Option<Label>) {
        target.into_iter().for_each(|target| self.jump(target));
    }

    fn give(&mut self, value: Option<VariableId>) {
        if let Some((answer, value)) = self.frame.answer.zip(value) {
            self.copy(answer, value);
        }
        self.exit(Exit::Return(value));
    }

    /// Gives the variable of a `foreach` its value.
    pub(super) fn take_item(&mut self, local: LocalId, item: &Node<'a>, current: VariableId) {
        self.frame.current.push(current);
        self.renew(local);
        self.initialize(local, item);
        self.frame.current.pop();
    }

    pub(super) fn loop_body(&mut self, body: &Stmt<'a>, end: Label) {
        let next = self.label();
        self.frame.breaks.push(end);
        self.frame.continues.push(next);
        self.statement(body);
        self.frame.breaks.pop();
        self.frame.continues.pop();
        self.place(next);
    }

    fn repeat(&mut self, condition: &Node<'a>, tests_first: bool, body: &Stmt<'a>, step: &Stmt<'a>) {
        let (top, inside, end) = (self.label(), self.label(), self.label());
        self.place(top);
        if tests_first {
            self.test(condition, inside, end);
            self.place(inside);
        }
        self.loop_body(body, end);
        self.statement(step);
        if !tests_first {
            // One jump back, however many ways the condition has of holding.
            self.test(condition, inside, end);
            self.place(inside);
        }
        self.jump(top);
        self.place(end);
    }

    fn for_each(&mut self, local: LocalId, collection: &Node<'a>, item: &Node<'a>, body: &Stmt<'a>) {
        let (mut ty, mut items) = (self.concrete(collection.ty), self.guarded(collection, Effects::Any));
        if ty == Type::STRING {
            ty = Type::CHAR.array();
            items = self.external("SystemString.__ToCharArray__SystemCharArray", &[items], ty);
        }
        let length = (ty.rank > 0).then(|| self.external("SystemArray.__get_Length__SystemInt32", &[items], Type::INT));
        let (index, zero, top, end) = (self.temporary(Type::INT), self.zero(Type::INT), self.label(), self.label());
        self.copy(index, zero);
        self.place(top);
        // As Unity's enumerator does, this counts a Transform's children again at each step.
        let count = length.unwrap_or_else(|| {
            self.external("UnityEngineTransform.__get_childCount__SystemInt32", &[items], Type::INT)
        });
        let has_more = self.arithmetic(BinaryOperator::Less, Type::INT, index, count);
        self.unless(has_more, end);
        let current = match length {
            Some(_) => self.get_element(ty, items, index),
            None => self.external(
                "UnityEngineTransform.__GetChild__SystemInt32__UnityEngineTransform",
                &[items, index],
                Type::OBJECT,
            ),
        };
        self.take_item(local, item, current);
        self.loop_body(body, end);
        let (one, first_new) = (self.integer(1, Type::INT), self.module.variables.len());
        let next = self.arithmetic(BinaryOperator::Add, Type::INT, index, one);
        self.settle(next, index, first_new, false);
        self.jump(top);
        self.place(end);
    }

    fn switch(&mut self, value: &Node<'a>, sections: &[Section<'a>]) {
        let (ty, subject, end) = (self.concrete(value.ty), self.value(value), self.label());
        let starts: Vec<Label> = sections.iter().map(|_| self.label()).collect();
        let has_operator =
            ty.is_integer() || self.world.underlying(ty).is_some() || matches!(ty, Type::STRING | Type::BOOL);
        for (section, start) in sections.iter().zip(&starts) {
            for label in &section.labels {
                if let Some(known) = value.constant() {
                    self.leave(Some(*start).filter(|_| label.constant() == Some(known)));
                    continue;
                }
                let (constant, next) = (self.value(label), self.label());
                let matches = if has_operator {
                    self.operate(BinaryOperator::Equal, ty, subject, constant)
                } else {
                    self.equals(subject, constant)
                };
                self.branch(matches, *start, next);
                self.place(next);
            }
        }
        self.switch_sections(sections, &starts, end);
    }

    /// Control that is still here has matched no label.
    pub(super) fn switch_sections(&mut self, sections: &[Section<'a>], starts: &[Label], end: Label) {
        self.jump(sections.iter().position(|section| section.is_default).map_or(end, |default| starts[default]));
        self.frame.breaks.push(end);
        for (section, start) in sections.iter().zip(starts) {
            self.place(*start);
            self.statement(&section.body);
            self.jump(end);
        }
        self.frame.breaks.pop();
        self.place(end);
    }
}
