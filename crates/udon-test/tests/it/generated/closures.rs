//! Lambdas, local functions and delegates.

use super::Writer;

pub const MEMBERS: &str = "public int Apply(Func<int, int> rule, int value) => rule(value) - rule(1);
static R Through<T, R>(T value, Func<T, R> rule) => rule(value);
public event Action<int> Rang;
public void Ring(int value) { Rang?.Invoke(value); }
void Hear(int value) { Note(0, value); }";

impl Writer {
    /// Writes the inside of a function that has one parameter. C# lets it capture no `ref` parameter.
    fn inside<T>(&mut self, parameter: (&str, &'static str), write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::take(&mut self.locals), self.result, std::mem::take(&mut self.loops));
        let passing =
            |name: &str| Some(self.methods.last()?.parameters.get(name.strip_prefix('p')?.parse::<usize>().ok()?)?.0);
        let seen = Vec::from_iter(outer.0.iter().filter(|it| passing(&it.name).is_none_or(str::is_empty)));
        seen.into_iter().for_each(|it| self.declare(&it.name, it.ty, it.is_writable));
        self.declare(parameter.0, parameter.1, true);
        let written = write(self);
        (self.locals, self.result, self.loops) = outer;
        written
    }

    fn lambda(&mut self, from: &'static str, to: &'static str, depth: u8) -> String {
        let name = self.new_name();
        format!("{name} => {}", self.inside((&name, from), |it| it.operand(to, depth)))
    }

    pub(super) fn through_lambda(&mut self, ty: &'static str, depth: u8) -> String {
        if ty == "int" && self.one_in(2) {
            return format!("(peer ?? this).Apply({}, {})", self.lambda(ty, ty, depth), self.operand(ty, 0));
        }
        let from = self.any_type();
        format!("Through({}, {})", self.operand(from, depth), self.lambda(from, ty, depth))
    }

    /// The lines of a body, after `start`.
    fn body(&mut self, start: String, parameter: (&str, &'static str), result: &'static str, nesting: u8, end: &str) {
        self.line(start);
        let value = self.inside(parameter, |it| {
            it.result = Some(result);
            it.block(2, nesting - 1);
            it.operand(result, 1)
        });
        self.line(format!("return {value}; {end}"));
    }

    pub(super) fn closure(&mut self, name: &str, nesting: u8) {
        let (from, to, parameter) = (self.any_type(), self.any_type(), self.new_name());
        let [first, second] = [(); 2].map(|()| self.operand(from, 0));
        let function = format!("Func<{from}, {to}>");
        let callee = match self.random.u8(..5) {
            0 => {
                self.body(format!("{function} {name} = {parameter} => {{"), (&parameter, from), to, nesting, "};");
                name.to_owned()
            }
            1 => {
                // Each round has variables of its own, which outlive it.
                let (scope, value) = (self.locals.len(), self.operand(to, 0));
                self.line(format!("{function} {name} = null; for (int {name}i = 0; {name}i < 2; {name}i++) {{"));
                self.line(format!("{to} {name}c = {value};"));
                self.declare(&format!("{name}i"), "int", false);
                self.declare(&format!("{name}c"), to, true);
                self.body(format!("{name} += {parameter} => {{"), (&parameter, from), to, nesting, "}; }");
                self.locals.truncate(scope);
                name.to_owned()
            }
            2 => {
                let (handler, value) = (self.lambda("int", "int", 1), self.operand("int", 0));
                let source = self.pick(&["this", "(peer ?? this)"]);
                // A handler that stayed could change a variable while a call has it by `ref`.
                return self.line(format!(
                    "Func<int, int> {name} = {handler}; void {name}h(int it) {{ if (--fuel > 0) Hear({name}(it)); }} \
                     {source}.Rang += Hear; {source}.Rang += {name}h; {source}.Rang += Hear; {source}.Rang -= Hear; \
                     {source}.Ring(f_int); {source}.Rang -= {name}h; {source}.Ring({value}); {source}.Rang -= Hear;"
                ));
            }
            kind => {
                let start =
                    format!("{to} {name}({from} {parameter}, int again = 1) {{ if (again > 0) {name}({parameter}, 0);");
                let start = start.replace("again", &format!("{name}n"));
                self.body(start, (&parameter, from), to, nesting, "}");
                if kind == 3 { name.to_owned() } else { format!("(({function})({name}x => {name}({name}x)))") }
            }
        };
        let line = self.lines.len() + 1;
        self.line(format!("Note({line}, {callee}({first}));"));
        self.block(1, 0);
        self.line(format!("Note({line}, {callee}({second}));"));
    }
}
