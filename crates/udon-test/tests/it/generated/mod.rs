//! Writes C# programs from a seed. Each logs its variables as it goes, under the number of the line that changed them.

mod closures;
mod collections;
mod expressions;
mod objects;
mod patterns;
mod shapes;
mod statements;

use std::ops::Range;

use fastrand::Rng;

const INTEGERS: [&str; 9] = ["int", "uint", "long", "ulong", "short", "ushort", "byte", "sbyte", "char"];
const OTHERS: [&str; 6] = ["float", "double", "decimal", "bool", "string", "Mode"];

/// What every program has. `#` stands for its seed.
const FRAME: &str = r#"using System;
using System.Collections.Generic;
using UdonSharp;

namespace Seed#
{
public enum Mode : BASE { None, One, Two, Far = 100 }

public static class Tools
{
    public static T Pick<T>(bool first, T a, T b) => first ? a : b;
    public static void Swap<T>(ref T a, ref T b) { T kept = a; a = b; b = kept; }
    public static double Tame(this double value) => value > -100 && value < 100 ? value : 1.5;
    public static string Cut(this string text) => text != null && text.Length > 24 ? text.Substring(text.Length - 9) : text;
    public static int Sum(int start = 7, params int[] rest) { foreach (int each in rest) start = start * 3 + each; return start; }
}

public class Base : UdonSharpBehaviour
{
    public string log = "";
    public virtual int Twist(int value) => value ^ 5;
    public int Twice(int value) => Twist(value) - Twist(value + 1) * 3;
    protected void Note(int line, object value) { log += "|" + line + "=" + value; }
    // Once boxed, an enum of the user is only a number in Udon.
    protected void Note(int line, Mode value) { Note(line, "" + value); }
}
"#;

const PROGRAM: &str = r#"public class Program : Keeping<Inner>
{
    public Program peer;
    int[][] grid = { new int[4], new[] { 1, 2, 3, 4 } };
    int fuel = 40;
    public override int Twist(int value) => base.Twist(value) + fuel;
"#;

/// `??=` on a local, an element, a property and a peer's field. The properties count their reads.
const FILLS: &str = r#"int? maybe = f_bool ? f_int : (int?)null; Note(0, maybe ??= P_int);
a_string[f_int & 3] = null; Note(0, a_string[P_int & 3] ??= P_string); Note(0, P_string ??= "filled");
if ((f_int & 4) == 0) peer.f_string = null; Note(0, peer.f_string ??= P_string); Note(0, f_int);"#;

/// `SCENEWRIGHT_SEEDS=100..600` tries others.
pub fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("SCENEWRIGHT_SEEDS") else { return 0..30 };
    let (start, end) = range.split_once("..").expect("SCENEWRIGHT_SEEDS is a range");
    start.parse().unwrap()..end.parse().unwrap()
}

struct Variable {
    name: String,
    ty: &'static str,
    is_writable: bool,
}

struct Method {
    result: &'static str,
    /// Each with its modifier, such as `ref `.
    parameters: Vec<(&'static str, &'static str)>,
}

struct Writer {
    random: Rng,
    lines: Vec<String>,
    /// The types that this program uses. Each has a field, an array and a property.
    types: Vec<&'static str>,
    locals: Vec<Variable>,
    /// Those that may be called from here. The one being written is the last.
    methods: Vec<Method>,
    result: Option<&'static str>,
    loops: usize,
    names: usize,
    objects: objects::Objects,
}

/// The behaviour `Seed{seed}.Program`, with the event `Run`.
pub fn program(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut types = vec!["int", "bool", "string"];
    types.extend(
        INTEGERS[1..].iter().chain(&OTHERS).filter(|ty| !["bool", "string"].contains(ty) && random.u8(..5) < 2),
    );
    let frame = FRAME.replace('#', &seed.to_string()).replace("BASE", random.choice(["int", "byte", "long"]).unwrap());
    let lines = frame.lines().map(str::to_owned).collect();
    let (locals, methods) = (Vec::new(), Vec::new());
    let mut writer =
        Writer { random, lines, types, locals, methods, result: None, loops: 0, names: 0, objects: Default::default() };
    writer.object_types();
    PROGRAM.lines().chain(shapes::MEMBERS.lines()).for_each(|line| writer.line(line.into()));
    writer.object_fields();
    closures::MEMBERS.lines().for_each(|line| writer.line(line.into()));
    for ty in writer.types.clone() {
        let [field, a, b, c, d] = [(); 5].map(|()| writer.literal(ty));
        writer.line(format!("public {ty} f_{ty} = {field}; {ty}[] a_{ty} = {{ {a}, {b}, {c}, {d} }};"));
        writer.line(format!(
            "public {ty} P_{ty} {{ get {{ f_int++; return a_{ty}[0]; }} set {{ a_{ty}[0] = value; }} }}"
        ));
    }
    (0..3).for_each(|index| writer.method(index));
    writer.line("public void Run() {".into());
    writer.block(10, 2);
    for ty in writer.types.clone() {
        let line = writer.lines.len() + 1;
        writer.line(format!(
            "Note({line}, f_{ty}); Note({line}, peer.f_{ty}); foreach (var each in a_{ty}) Note({line}, each);"
        ));
    }
    writer.note_objects();
    FILLS.lines().for_each(|line| writer.line(line.into()));
    writer.line("Note(0, peer.log); } } }".into());
    writer.lines.join("\n")
}

impl Writer {
    fn line(&mut self, text: String) {
        self.lines.push(text);
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, chances: u8) -> bool {
        self.random.u8(..chances) == 0
    }

    fn any_type(&mut self) -> &'static str {
        self.types[self.random.usize(..self.types.len())]
    }

    fn type_among(&mut self, wanted: &[&str]) -> &'static str {
        let types = Vec::from_iter(self.types.iter().copied().filter(|ty| wanted.contains(ty)));
        self.pick(&types)
    }

    fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn declare(&mut self, name: &str, ty: &'static str, is_writable: bool) {
        self.locals.push(Variable { name: name.into(), ty, is_writable });
    }

    /// It may call itself and the earlier ones, until the fuel runs out.
    fn method(&mut self, index: usize) {
        let result = self.any_type();
        let parameters =
            Vec::from_iter((0..self.random.usize(..4)).map(|_| (self.pick(&["", "", "ref "]), self.any_type())));
        let list = parameters.iter().enumerate().map(|(at, (modifier, ty))| format!("{modifier}{ty} p{at}"));
        let (list, spent) = (Vec::from_iter(list).join(", "), self.literal(result));
        let attribute = if index == 0 { "[RecursiveMethod] " } else { "" };
        self.line(format!("{attribute}public {result} M{index}({list}) {{ if (--fuel < 0) return {spent};"));
        parameters.iter().enumerate().for_each(|(at, (_, ty))| self.declare(&format!("p{at}"), ty, true));
        self.methods.push(Method { result, parameters });
        self.result = Some(result);
        self.block(2, 1);
        let value = self.expression(result, 2);
        self.line(format!("return {value}; }}"));
        (self.result, self.locals) = (None, Vec::new());
    }
}
