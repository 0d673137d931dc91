//! Patterns, nullable values, and indices from the end.

use super::{INTEGERS, Writer};

impl Writer {
    /// Patterns for an `int`, of which none hides another.
    fn number_patterns(&mut self) -> Vec<String> {
        let name = self.new_name();
        let mut patterns = ["0", "1 or 3", "< -4", "> 3 and not (5 or 6)", ">= -4 and < 0"].map(String::from).to_vec();
        self.random.shuffle(&mut patterns);
        patterns.truncate(self.random.usize(1..4));
        let guarded = format!("int {name} when {name} > 1 == {}", self.expression("bool", 0));
        patterns.insert(self.random.usize(..=patterns.len()), guarded);
        patterns
    }

    /// A value that may be null.
    fn nullable(&mut self, ty: &'static str, depth: u8) -> String {
        match self.random.u8(..3) {
            0 => format!("peer?.{}_{ty}", self.pick(&["f", "P"])),
            1 => format!("({} ? a_{ty} : null)?[^{}]", self.expression("bool", 0), self.random.u8(1..5)),
            _ => format!("({} ? ({ty}?){} : null)", self.expression("bool", 0), self.operand(ty, depth)),
        }
    }

    pub(super) fn matching(&mut self, ty: &'static str, depth: u8) -> String {
        let (other, name) = (self.any_type(), self.new_name());
        match self.random.u8(..7) {
            0 | 1 => {
                let (subject, patterns) = (self.expression("int", depth), self.number_patterns());
                let arms =
                    patterns.into_iter().chain(["_".into()]).map(|it| format!("{it} => {}", self.operand(ty, depth)));
                format!("(({subject} % 7) switch {{ {} }})", Vec::from_iter(arms).join(", "))
            }
            // Once boxed, an enum of the user is only a number in Udon.
            2 if ty != "Mode" && other != "Mode" => {
                let (value, otherwise) = (self.expression(other, depth), self.operand(ty, depth));
                match self.random.u8(..3) {
                    0 => format!("((object){value} is {ty} {name} ? {name} : {otherwise})"),
                    1 => format!("((object){value} is not {ty} {name} ? {otherwise} : {name})"),
                    _ => format!("((object){value} as {ty}{} ?? {otherwise})", if ty == "string" { "" } else { "?" }),
                }
            }
            3 => format!("a_{ty}[({} & 1)..^1][^{}]", self.expression("int", depth), self.random.u8(1..3)),
            4 if ty == "bool" && !["string", "bool"].contains(&other) => {
                let order = self.pick(&["==", "!=", "<", ">="]);
                format!("({} {order} {})", self.nullable(other, depth), self.nullable(other, depth))
            }
            4 | 5 if ty == "bool" => {
                let text = self.expression("string", depth);
                format!("(({text}, f_int & 1) is ({{ Length: > 1 }} or null, 0) or (\"a\", _))")
            }
            4 | 5 if INTEGERS.contains(&ty) => {
                let (left, right) = (self.nullable(ty, depth), self.nullable(ty, depth));
                format!("(({ty}?)({left} {} {right}) ?? {})", self.pick(&["+", "*", "^"]), self.operand(ty, 0))
            }
            _ => format!("({} ?? {})", self.nullable(ty, depth), self.operand(ty, depth)),
        }
    }

    pub(super) fn pattern_switch(&mut self, nesting: u8) {
        let (subject, patterns) = (self.expression("int", 1), self.number_patterns());
        let mut labels = Vec::from_iter(patterns.into_iter().map(|it| format!("case {it}:")));
        labels.insert(self.random.usize(..=labels.len()), "default:".into());
        self.line(format!("switch ({subject} % 7) {{"));
        for label in labels {
            self.line(label + " {");
            let scope = self.locals.len();
            self.block(1, nesting - 1);
            self.locals.truncate(scope);
            self.line("break; }".into());
        }
        self.line("}".into());
    }
}
