//! Expressions. None is a constant unless it says so, since C# refuses constants that overflow.

use super::{INTEGERS, Writer};

impl Writer {
    pub(super) fn literal(&mut self, ty: &str) -> String {
        const EDGES: [i64; 14] =
            [0, 1, -1, 31, 32, 64, 127, 128, 255, 32_768, 65_535, i32::MAX as i64, i32::MIN as i64, i64::MAX];
        let number = match self.random.u8(..4) {
            0 => self.pick(&EDGES),
            1 => self.random.i64(..),
            _ => self.random.i64(-20..100),
        };
        let real = self.pick(&["0", "1", "0.1", "2.5", "-3.75", "1000.125", "0.003"]);
        match ty {
            "bool" => self.random.bool().to_string(),
            "string" => self.pick(&["null", "\"\"", "\"a\"", "\"b\"", "\"ab\"", "\"{é}\\n\""]).into(),
            "Mode" => self.pick(&["Mode.None", "Mode.One", "Mode.Two", "Mode.Far"]).into(),
            "float" => format!("({real}f)"),
            "double" => format!("({real}d)"),
            "decimal" => format!("({real}m)"),
            "int" => format!("({})", number as i32),
            _ => format!("unchecked(({ty})({number}))"),
        }
    }

    /// A variable, as `ref` takes it.
    pub(super) fn variable(&mut self, ty: &'static str, depth: u8) -> String {
        let locals = Vec::from_iter(self.locals.iter().filter(|it| it.ty == ty && it.is_writable));
        match self.random.u8(..8) {
            0..4 if !locals.is_empty() => locals[self.random.usize(..locals.len())].name.clone(),
            4 | 5 => format!("a_{ty}[{}]", self.index(depth)),
            6 if ty == "int" => format!("grid[{} & 1][{}]", self.expression("int", 0), self.index(depth)),
            _ => format!("f_{ty}"),
        }
    }

    /// Anything that can be assigned.
    pub(super) fn target(&mut self, ty: &'static str, depth: u8) -> String {
        match self.random.u8(..10) {
            0 => format!("P_{ty}"),
            1 => format!("(peer ?? this).{}_{ty}", self.pick(&["f", "P"])),
            _ => self.variable(ty, depth),
        }
    }

    fn index(&mut self, depth: u8) -> String {
        match depth.checked_sub(1) {
            Some(depth) => format!("{} & 3", self.expression("int", depth)),
            None => self.random.u8(..4).to_string(),
        }
    }

    /// An expression or a constant.
    pub(super) fn operand(&mut self, ty: &'static str, depth: u8) -> String {
        match self.random.u8(..12) {
            0..3 => format!("(({ty}){})", self.literal(ty)),
            3 if INTEGERS.contains(&ty) => {
                let operator = self.pick(&["+", "-", "*", "^", "&"]);
                format!("unchecked(({ty})({} {operator} {}))", self.literal(ty), self.literal(ty))
            }
            _ => self.expression(ty, depth),
        }
    }

    pub(super) fn expression(&mut self, ty: &'static str, depth: u8) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            let fixed = self.locals.iter().rfind(|it| it.ty == ty && !it.is_writable).map(|it| it.name.clone());
            return fixed.filter(|_| self.one_in(3)).unwrap_or_else(|| self.target(ty, 0));
        };
        match self.random.u8(..19) {
            16 => self.through_lambda(ty, depth),
            17 | 18 => self.matching(ty, depth),
            0 => self.target(ty, depth + 1),
            1 => format!(
                "({} ? {} : {})",
                self.expression("bool", depth),
                self.operand(ty, depth),
                self.operand(ty, depth)
            ),
            2 | 3 => format!("({})", self.change(ty, depth)),
            4 => format!(
                "Tools.Pick({}, {}, {})",
                self.operand("bool", 0),
                self.operand(ty, depth),
                self.operand(ty, depth)
            ),
            5 => format!("(({ty})(object){})", self.expression(ty, depth)),
            6..9 if self.methods.iter().any(|it| it.result == ty) => self.call(Some(ty), depth),
            _ => match ty {
                "bool" => self.condition(depth),
                "string" => self.text(depth),
                "Mode" if self.one_in(2) => format!("((Mode)({} & 3))", self.expression("int", depth)),
                "Mode" => format!(
                    "({} {} {})",
                    self.expression(ty, depth),
                    self.pick(&["|", "&", "^"]),
                    self.operand(ty, depth)
                ),
                _ if self.one_in(3) => format!("(({ty}){})", self.convertible(ty, depth)),
                _ => format!("(({ty})({}))", self.arithmetic(ty, depth)),
            },
        }
    }

    /// An assignment, or an increment.
    pub(super) fn change(&mut self, ty: &'static str, depth: u8) -> String {
        let (target, is_integer) = (self.target(ty, depth), INTEGERS.contains(&ty));
        match (self.random.u8(..6), ty) {
            (0 | 1, _) | (_, "decimal") if ty != "string" => format!("{target} = {}", self.operand(ty, depth)),
            (2, "string") => format!("{target} += {}", self.operand("int", 0)),
            (_, "string") => format!("{target} = {}.Cut()", self.operand(ty, depth)),
            (_, "bool" | "Mode") => format!("{target} {}= {}", self.pick(&["|", "&", "^"]), self.operand(ty, depth)),
            (2, _) if self.one_in(2) => format!("{target}{}", self.pick(&["++", "--"])),
            (2, _) => format!("{}{target}", self.pick(&["++", "--"])),
            (3, _) if is_integer && ty != "char" => {
                format!("{target} {}= {}", self.pick(&["<<", ">>"]), self.operand("int", depth))
            }
            (4, _) if is_integer => format!("{target} {}= {}", self.pick(&["/", "%"]), self.divisor(ty, depth)),
            _ if is_integer => {
                format!("{target} {}= {}", self.pick(&["+", "-", "*", "&", "|", "^"]), self.operand(ty, depth))
            }
            _ => format!("{target} {}= {}", self.pick(&["+", "-", "*", "/"]), self.operand(ty, depth)),
        }
    }

    pub(super) fn call(&mut self, result: Option<&str>, depth: u8) -> String {
        let fitting =
            Vec::from_iter((0..self.methods.len()).filter(|at| result.is_none_or(|ty| self.methods[*at].result == ty)));
        let (index, is_named) = (self.pick(&fitting), self.one_in(4));
        let parameters = self.methods[index].parameters.clone();
        let receiver = if self.one_in(4) { "(peer ?? this)." } else { "" };
        let mut given = Vec::new();
        let mut arguments = Vec::from_iter(parameters.into_iter().enumerate().map(|(at, (modifier, ty))| {
            let name = if is_named { format!("p{at}: ") } else { String::new() };
            if modifier.is_empty() {
                return name + &self.operand(ty, depth);
            }
            // Udon has no references, so `ref` copies in and out. That is the same only for a variable with no alias.
            let own = |it: &&super::Variable| it.ty == ty && it.is_writable && !given.contains(&it.name);
            let local = self.locals.iter().rfind(own).map(|it| it.name.clone());
            given.extend(local.clone());
            format!("{name}ref {}", local.unwrap_or(format!("(new {ty}[1])[0]")))
        }));
        if is_named {
            self.random.shuffle(&mut arguments);
        }
        format!("{receiver}M{index}({})", arguments.join(", "))
    }

    fn divisor(&mut self, ty: &'static str, depth: u8) -> String {
        let value = self.expression(ty, depth);
        // Now and then it may be zero, which must halt.
        if self.one_in(40) { value } else { format!("(({ty})({value} | 1))") }
    }

    /// Something of another type. C# leaves open what a real number out of range converts to, so none is.
    fn convertible(&mut self, ty: &'static str, depth: u8) -> String {
        let from = self.any_type();
        let value = self.expression(from, depth);
        match from {
            "bool" => format!("({value} ? 1 : 0)"),
            "string" => format!("({value} ?? \"none\").Length"),
            // The sum drops the sign of a decimal's zero, which the machine does not keep.
            "decimal" if ty == "float" || ty == "double" => format!("((double){value} + 0)"),
            // .NET 8 rounds a large `ulong` twice.
            "ulong" if ty == "float" || ty == "double" => format!("({value} >> 11)"),
            "float" | "double" if ty == "float" || ty == "double" => value,
            "float" | "double" | "decimal" if ["uint", "ulong", "ushort", "byte", "char"].contains(&ty) => {
                format!("({from})Math.Abs(((double){value}).Tame())")
            }
            "float" | "double" | "decimal" => format!("({from})((double){value}).Tame()"),
            _ => value,
        }
    }

    fn arithmetic(&mut self, ty: &'static str, depth: u8) -> String {
        let left = self.expression(ty, depth);
        if !INTEGERS.contains(&ty) {
            return match (self.random.u8(..8), ty) {
                (0, _) => format!("-({left})"),
                (1, _) => format!("Math.Abs({left})"),
                (2, _) => format!("{left} {} 7", self.pick(&["%", "/"])),
                (_, "decimal") => format!("{left} {} {}", self.pick(&["+", "-"]), self.operand(ty, depth)),
                (3, _) => format!("{left} * {}", self.any_integer(depth)),
                _ => format!("{left} {} {}", self.pick(&["+", "-", "*", "/", "%"]), self.operand(ty, depth)),
            };
        }
        match self.random.u8(..10) {
            0 if ty != "ulong" => format!("{}({left})", self.pick(&["-", "+"])),
            0 | 1 => format!("~{left}"),
            2 => format!("{left} {} {}", self.pick(&["<<", ">>"]), self.operand("int", depth)),
            3 | 4 => format!("{left} {} {}", self.pick(&["/", "%"]), self.divisor(ty, depth)),
            5 if ty == "int" => {
                let callee = self.pick(&["Twice(", "Twist(", "Tools.Sum(", "Tools.Sum(2, f_int, ", "Math.Max(f_int, "]);
                format!("{callee}{left})")
            }
            _ => format!("{left} {} {}", self.pick(&["+", "-", "*", "&", "|", "^"]), self.mixed(ty, depth)),
        }
    }

    fn any_integer(&mut self, depth: u8) -> String {
        let ty = self.type_among(&INTEGERS);
        let value = self.expression(ty, depth);
        if ty == "ulong" { format!("({value} >> 11)") } else { value }
    }

    /// An integer that C# can promote together with a `ty`.
    fn mixed(&mut self, ty: &'static str, depth: u8) -> String {
        let other = self.type_among(&INTEGERS);
        self.operand(if ty == "ulong" || other == "ulong" { ty } else { other }, depth)
    }

    fn condition(&mut self, depth: u8) -> String {
        let ty = self.any_type();
        let left = self.expression(ty, depth);
        let order = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        match ty {
            "bool" if self.one_in(4) => format!("(!{left})"),
            "bool" => format!(
                "({left} {} {})",
                self.pick(&["&&", "||", "&&", "||", "&", "|", "^", "=="]),
                self.operand(ty, depth)
            ),
            "string" => format!("({left} {} {})", self.pick(&["==", "!="]), self.operand(ty, depth)),
            _ if INTEGERS.contains(&ty) => format!("({left} {order} {})", self.mixed(ty, depth)),
            _ => format!("({left} {order} {})", self.operand(ty, depth)),
        }
    }

    fn text(&mut self, depth: u8) -> String {
        let ty = self.any_type();
        let value = self.expression(ty, depth);
        match self.random.u8(..5) {
            0 => format!("({} ?? {})", self.expression("string", depth), self.operand("string", depth)),
            1 => format!("$\"{{{{{{({}),4}} {{f_int:X}}\"", self.target(ty, 0)),
            2 if ty != "string" => format!("{value}.ToString()"),
            3 => format!("({value} + {}).Cut()", self.expression("string", depth)),
            _ => format!("({} + {value}).Cut()", self.operand("string", depth)),
        }
    }
}
