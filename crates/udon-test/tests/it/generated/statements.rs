//! Statements. Every loop has a bound.

use super::{INTEGERS, Writer};

impl Writer {
    pub(super) fn block(&mut self, count: usize, nesting: u8) {
        (0..count).for_each(|_| self.statement(nesting));
    }

    /// The lines between `start` and `end`, with a scope of their own.
    fn nested(&mut self, start: String, nesting: u8, end: &str) {
        let scope = self.locals.len();
        self.line(start);
        let count = self.random.usize(1..3);
        self.block(count, nesting - 1);
        self.line(end.into());
        self.locals.truncate(scope);
    }

    fn statement(&mut self, nesting: u8) {
        let (ty, line, name) = (self.any_type(), self.lines.len() + 1, self.new_name());
        if self.one_in(4) {
            return self.object_statement(&name);
        }
        if self.one_in(4) {
            let text = self.shape(line, &name);
            return self.line(text);
        }
        let text = match self.random.u8(..if nesting == 0 { 10 } else { 21 }) {
            16 | 17 => return self.closure(&name, nesting),
            18 | 19 => return self.collection(&name, ty),
            20 => return self.pattern_switch(nesting),
            0..3 => {
                let text =
                    format!("{} {name} = {}; Note({line}, {name});", self.pick(&[ty, "var"]), self.operand(ty, 3));
                self.declare(&name, ty, true);
                text
            }
            3 | 4 => format!("{}; Note({line}, f_{ty});", self.change(ty, 2)),
            5 => format!("Note({line}, {});", self.call(None, 1)),
            6 => {
                let text = format!(
                    "{ty} {name} = default; Tools.Swap(ref {name}, ref {}); Note({line}, {name});",
                    self.variable(ty, 1)
                );
                self.declare(&name, ty, true);
                text
            }
            7 if self.loops > 0 => {
                format!("if ({}) {};", self.expression("bool", 1), self.pick(&["break", "continue"]))
            }
            8 if self.result.is_some() => {
                format!("if ({}) return {};", self.expression("bool", 1), self.operand(self.result.unwrap(), 1))
            }
            7..10 => format!("Note({line}, {});", self.expression(ty, 3)),
            10 | 11 => return self.branch(nesting),
            12 => return self.switch(nesting),
            _ => return self.repeat(&name, ty, nesting),
        };
        self.line(text);
    }

    fn branch(&mut self, nesting: u8) {
        let start = format!("if ({}) {{", self.expression("bool", 2));
        self.nested(start, nesting, "}");
        if self.one_in(2) {
            self.nested("else {".into(), nesting, "}");
        }
    }

    fn switch(&mut self, nesting: u8) {
        let ty = self.type_among(&[&INTEGERS[..], &["string", "Mode"]].concat());
        let value = self.expression(ty, 1);
        let (value, mut labels) = match ty {
            "string" => (value, ["null", "\"\"", "\"a\"", "\"b\"", "\"ab\""].map(String::from)),
            "Mode" => (value, ["Mode.None", "Mode.One", "Mode.Two", "(Mode)3", "Mode.Far"].map(String::from)),
            _ => (format!("({ty})({value} % 7)"), [0, 1, 2, 3, 5].map(|label| format!("({ty}){label}"))),
        };
        self.random.shuffle(&mut labels);
        self.line(format!("switch ({value}) {{"));
        let [a, b, c, d, e] = labels;
        let mut sections = [format!("case {a}: case {b}:"), format!("case {c}: case {d}:"), format!("case {e}:")];
        if !self.one_in(3) {
            sections[self.random.usize(..3)] += " default:";
        }
        for section in sections {
            self.nested(section + " {", nesting, "break; }");
        }
        self.line("}".into());
    }

    fn repeat(&mut self, name: &str, ty: &'static str, nesting: u8) {
        let (scope, condition) = (self.locals.len(), self.expression("bool", 1));
        let (start, end, ty) = match self.random.u8(..4) {
            0 => (format!("for (int {name} = 0; {name} < 3; {name}++) {{"), "}".into(), "int"),
            1 => (format!("int {name} = 0; while ({name}++ < 3 && {condition}) {{"), "}".into(), "int"),
            2 => (format!("int {name} = 0; do {{"), format!("}} while (++{name} < 3 && {condition});"), "int"),
            _ => (format!("foreach ({ty} {name} in a_{ty}) {{"), "}".into(), ty),
        };
        self.declare(name, ty, false);
        self.loops += 1;
        self.nested(start, nesting, &end);
        self.loops -= 1;
        self.locals.truncate(scope);
    }
}
