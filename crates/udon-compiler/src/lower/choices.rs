//! What patterns and `?.` are made of.

use super::{Lowerer, NOTHING};
use crate::bind::{Node, Section};
use crate::ir::VariableId;
use crate::symbols::Type;

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn when(&mut self, [condition, action]: &[Node<'a>; 2]) -> VariableId {
        let (then, end) = (self.label(), self.label());
        self.test(condition, then, end);
        self.place(then);
        self.effect(action);
        self.place(end);
        NOTHING
    }

    pub(super) fn choose(&mut self, arms: &[[Node<'a>; 2]], ty: Type) -> VariableId {
        let (result, end) = (self.temporary(ty), self.label());
        for [condition, value] in arms {
            let (then, next) = (self.label(), self.label());
            self.test(condition, then, next);
            self.place(then);
            self.value_into(value, result);
            self.jump(end);
            self.place(next);
        }
        if self.frame.is_reachable() {
            let (message, zero) = (self.text("SwitchExpressionException: no arm matches the value."), self.zero(ty));
            self.library("Halt", &[], &[message]);
            self.copy(result, zero);
        }
        self.place(end);
        result
    }

    pub(super) fn match_sections(&mut self, sections: &[Section<'a>]) {
        let (starts, end) = (Vec::from_iter(sections.iter().map(|_| self.label())), self.label());
        for (section, start) in sections.iter().zip(&starts) {
            for label in &section.labels {
                let next = self.label();
                self.test(label, *start, next);
                self.place(next);
            }
        }
        self.switch_sections(sections, &starts, end);
    }
}
