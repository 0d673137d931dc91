//! The shapes that the optimiser looks for, and near misses of them. Now and then one goes out of range and halts.

use super::Writer;

/// Small methods that are inlined, and the arrays and bounds that the shapes use.
pub(super) const MEMBERS: &str = r#"    public int[] wide = new int[24], other = { 5, 3, 0, 9, 1, 7, 2, 8, 6, 4, 0, -1, 11, 3, 2, 17, 5, 5, 21, 1 };
    public int many = 19, few = 3;
    public string word = "a1 Zq-7";
    string[] names = { "a", null, "b", "", "ab", "c" };
    Program Self() => this;
    int Limit(int value) { if (value < -3) return -3; if (value > 40) return 40; return value; }
    bool IsInside(int at) => at >= 0 && at < other.Length;
    int Find(int wanted) { for (int at = 0; at < other.Length; at++) if (other[at] == wanted) return at; return -1; }
    int At(int at) => IsInside(at) ? other[at] : few;
    bool TryHalve(int value, out int half) { half = value / 2; return half * 2 == value; }
    object[] Pair(int first, string second) => new object[] { first, second };
    void Show(int line) { int hash = 0; foreach (int each in wide) hash = hash * 31 + each; foreach (int each in other) hash = hash * 31 + each; Note(line, hash); }"#;

impl Writer {
    /// A whole statement on one line. `name` is free, and so is `name` with a letter after it.
    pub(super) fn shape(&mut self, line: usize, name: &str) -> String {
        let (x, y) = (self.plain(2), self.plain(1));
        let text = match self.random.u8(..16) {
            0..4 => self.array_loop(),
            4..7 => self.summing_loop(),
            7 | 8 => self.long_switch(),
            9 => {
                let between = self.disturbance();
                format!("int #a = {x}; {between} int #b = {x}; Note(@, #a + \",\" + #b + \";\" + word + few);")
            }
            10 => {
                let (low, high, less) = (self.random.i8(-9..9), self.random.i8(-2..30), self.pick(&["<", "<=", ">"]));
                let to = self.pick(&[low, low, low + 1]);
                format!(
                    "int # = {x}; if (# {less} {low}) # = {to}; if (# > {high}) # = {high}; Note(@, # < {y} ? # : {y});"
                )
            }
            11 => {
                let (start, at) = (self.random.u8(..2), self.risky(&["#", "#", "word.Length - 1 - #"], "# + 1"));
                let (test, between) = (self.pick(&[">= 'a'", "== ' '", "< 300", "- '0' < 9"]), self.disturbance());
                format!(
                    "for (int # = {start}; # < word.Length; #++) if (word[{at}] {test}) {{ Note(@, #); {between} }}"
                )
            }
            12 => {
                let (escape, at) = (self.pick(&["", "", "object[] #b = #; #b[0] = 1;"]), self.risky(&["0"], "2"));
                let change = format!("if ({y} > 3) #[0] = (int)#[0] + 1; else if (few > 3) # = Pair(2, null);");
                format!("object[] # = Pair({x}, word); {change} {escape} Note(@, #[{at}] + \"\" + #[1]);")
            }
            13 => {
                format!("int #a = 0; bool # = {x} > 0 && TryHalve({y}, out #a) || Find({y}) < 0; if (#) Note(@, #a);")
            }
            // Nothing uses these, but they can halt.
            14 => format!(
                "int # = {x}, #a = other[{}], #b = 7 / ({y} + few + 20 & 31);",
                self.risky(&["few", "many"], "many + 1")
            ),
            _ => format!("Note(@, (int)({x} % 1000 * -0.37f));"),
        };
        format!("{{ {} }}", text.replace('#', name).replace('@', &line.to_string()))
    }

    fn risky(&mut self, safe: &[&'static str], halting: &'static str) -> &'static str {
        if self.one_in(24) { halting } else { self.pick(safe) }
    }

    /// An `int` with no effect.
    fn plain(&mut self, depth: u8) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            let locals = Vec::from_iter(self.locals.iter().filter(|it| it.ty == "int").map(|it| it.name.clone()));
            let fixed =
                ["f_int", "few", "many", "few", "wide[2]", "other[few]", "other.Length", "peer.few", "1", "0", "7"];
            let fixed = self.pick(&fixed).replace("peer", "(peer ?? this)");
            return self.random.choice(locals).filter(|_| self.one_in(2)).unwrap_or(fixed);
        };
        let (left, right) = (self.plain(depth), self.plain(depth));
        match self.random.u8(..12) {
            0 => format!("({}({left}))", self.pick(&["Limit", "At", "Find", "-"])),
            1 => format!("({left} {} (many + 1))", self.pick(&["/", "%"])),
            2 => left,
            _ => format!("({left} {} {right})", self.pick(&["+", "+", "-", "-", "*", "&", "^"])),
        }
    }

    /// Something that may change what an expression gives.
    fn disturbance(&mut self) -> String {
        let changes =
            ["", "", "few = (few + 1) & 7;", "wide[2]++;", "other[3] ^= 1;", "wide[few] = many;", "f_int = P_int;"];
        match self.random.u8(..10) {
            0 => format!("{};", self.change("int", 1)),
            1 => "(peer ?? this).few = 2; Self().few = 5;".into(),
            2 => "{ int[] #c = wide; wide = other; other = #c; }".into(),
            _ => self.pick(&changes).into(),
        }
    }

    /// The head of a loop over `#` that keeps within 1 and 18, unless it is meant to halt.
    fn counting(&mut self) -> String {
        let (low, high) = (
            self.risky(&["1", "1", "few + 1", "2"], "-1"),
            self.risky(&["many", "many", "few", "5", "19"], "many + 6"),
        );
        match self.random.u8(..8) {
            0 => format!("for (int # = {high} - 1; # >= {low}; #--)"),
            1 => format!("for (int # = {high} - 1; # > {low}; # -= {})", self.pick(&[1, 1, 2])),
            2 => format!("for (int # = {low}; # <= {high} - 1; # += {})", self.pick(&[1, 3])),
            _ => format!("for (int # = {low}; # < {high}; #++)"),
        }
    }

    fn array_loop(&mut self) -> String {
        let (head, value) = (self.counting(), self.plain(0));
        let [to, from] = [(); 2]
            .map(|()| format!("{}[{}]", self.pick(&["wide", "other"]), self.pick(&["#", "#", "# + 1", "# - 1"])));
        match self.random.u8(..8) {
            0 => format!("{head} {to} = 0; Show(@);"),
            1 | 2 => format!("{head} {to} = {value}; Show(@);"),
            3..6 => format!("{head} {to} = {from}; Show(@);"),
            6 => format!("int #a = -1; {head} if (other[#] == {value}) {{ #a = #; break; }} Note(@, #a);"),
            _ => {
                let (wanted, end) = (self.operand("string", 0), self.risky(&["names.Length", "5"], "7"));
                format!(
                    "string #a = {wanted}; int # = 0; for (; # < {end}; #++) if (names[#] == #a) break; Note(@, #);"
                )
            }
        }
    }

    fn summing_loop(&mut self) -> String {
        let (head, steady, other, between) = (self.counting(), self.plain(2), self.plain(0), self.disturbance());
        let term = match self.random.u8(..6) {
            0 => format!("other[#] * {steady}"),
            1 => format!("(# + {other} - 1) ^ ({steady} - # + 2)"),
            2 => format!("At(# + few) + At(# - 1) + {steady}"),
            3 => format!("(# & 1) == 0 ? {steady} : wide[# + 1]"),
            _ => format!("{steady} + # - {other}"),
        };
        let leave = self.pick(&["", "", "", "if (#a > 900) break;", "if (# == 2) continue;"]);
        let inner = format!("{head} {{ {leave} #a += {term}; {between} }}");
        let outer = self.pick(&["", "", "for (int #b = 0; #b < 2; #b++)", "for (int #b = few; #b > 1; #b -= 3)"]);
        format!("int #a = 0; {outer} {inner} Note(@, #a);")
    }

    fn long_switch(&mut self) -> String {
        let (start, stride, count) =
            (self.pick(&[0, 0, 1, -3, 1000]), self.pick(&[1, 1, 2, 500]), self.random.i32(3..10));
        let subject = self.pick(&["#", "#", "# & 7", "(byte)#", "\"k\" + #"]);
        let is_text = subject.starts_with('"');
        let labels =
            (0..count).map(|at| start + at * stride).filter(|it| !subject.contains("byte") || (0..256).contains(it));
        let cases = labels.map(|label| match is_text {
            true => format!("case \"k{label}\": #a = #a * 3 + {label}; break;"),
            false => format!("case {label}: #a = #a * 3 + {label}; break;"),
        });
        let (cases, end) = (String::from_iter(cases), start + (count + 1) * stride);
        let head = format!("for (int # = {}; # <= {end}; # += {stride})", start - 2 * stride);
        format!("int #a = 1; {head} switch ({subject}) {{ {cases} default: #a++; break; }} Note(@, #a);")
    }
}
