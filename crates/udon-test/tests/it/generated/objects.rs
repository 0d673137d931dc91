//! Classes, structs, records, tuples, interfaces and generic types. Each program has a hierarchy of its own.

use super::Writer;

/// `$A` and `$B` stand for two of the program's types.
const TYPES: &str = r#"public interface IStep { int Level { get; set; } int Step(int by); string Pair<T>(T other); int Twice(int by) => Step(by) * 3 + Step(1); }
public struct Inner : IStep { public $A a; public int Level { get; set; } public Inner($A a, int level) { this.a = a; Level = level; }
    public int Step(int by) => Level += by; public string Pair<T>(T other) => this + "&" + other; public override string ToString() => $"<{a} {Level}>";
    public static Inner operator +(Inner left, int right) { left.Level += right; return left; } }
public struct Outer { public Inner left; public Inner Right { get; set; } public (int count, $B b) pair; public Node link;
    public void Turn() { (left, Right) = (Right, left); pair.count += left.Step(1); } public override string ToString() => left + "," + Right + pair + link; }
public class Node : IStep, IComparable<Node> { public Inner inner; public string trail = "n"; public virtual int Level { get; set; } = 1;
    public Node(int level) { trail += Name(); Level += level; } public virtual string Name() => "0"; public virtual int Step(int by) => Level += by;
    public virtual string Pair<T>(T other) => trail + other; public int CompareTo(Node other) => Level.CompareTo(other.Level);
    public override string ToString() => trail + Level + inner; }
public record Entry($A First, int Second);
public record Longer($A First, int Second, Inner Third) : Entry(First, Second ^ 1);
public class Cell<T> { public T value; T[] old = new T[2]; public T this[int at] { get => old[at & 1]; set => old[at & 1] = value; }
    public T Swap(T next) { (old[0], old[1], value) = (value, old[0], next); return old[0]; } }
public static class Steps {
    public static int On<T>(ref T step, int by) where T : IStep { step.Level ^= 1; return step.Step(by); }
    public static T Most<T>(T a, T b) where T : IComparable<T> => a.CompareTo(b) < 0 ? b : a;
    public static T Fresh<T>(int level) where T : IStep, new() => new T { Level = level }; }
public abstract class Keeping<T> : Base, IStep { [NonSerialized] public T kept; public int Level { get; set; }
    public int Step(int by) => Level += Twist(by); public string Pair<U>(U other) => kept + "~" + other; public T Keep(T next) { (kept, next) = (next, kept); return next; } }"#;

/// The members of the behaviour.
const FIELDS: &str = r#"[NonSerialized] public Inner o_Inner; [NonSerialized] public Outer o_Outer; [NonSerialized] public Node o_Node = new Node(2);
Entry o_Entry = new Entry(default, 0); IStep o_IStep = new Inner(); (int count, $B b) o_Pair;
Outer[] outers = new Outer[2]; Cell<Inner> inners = new Cell<Inner>(); Cell<$A> cell = new Cell<$A>();"#;

const KINDS: [&str; 6] = ["Inner", "Outer", "Node", "Entry", "IStep", "Pair"];

#[derive(Default)]
pub(super) struct Objects {
    a: &'static str,
    b: &'static str,
    /// `Node` and what derives from it.
    classes: Vec<String>,
}

impl Writer {
    fn add_lines(&mut self, text: &str) {
        let text = text.replace("$A", self.objects.a).replace("$B", self.objects.b);
        text.lines().for_each(|line| self.line(line.into()));
    }

    /// They go before the behaviour.
    pub(super) fn object_types(&mut self) {
        self.objects = Objects { a: self.any_type(), b: self.any_type(), classes: vec!["Node".into()] };
        self.add_lines(TYPES);
        (1..self.random.usize(2..9)).for_each(|index| self.subclass(index));
    }

    pub(super) fn object_fields(&mut self) {
        self.add_lines(FIELDS);
    }

    fn any_class(&mut self) -> String {
        self.objects.classes[self.random.usize(..self.objects.classes.len())].clone()
    }

    fn subclass(&mut self, index: usize) {
        let (parent, is_generic, ty) = (self.any_class(), self.one_in(3), self.any_type());
        let (own, first) = if is_generic { ("T", "default".into()) } else { (ty, self.literal(ty)) };
        let members = [
            format!("public override string Name() => base.Name() + {index} + own{index};"),
            format!(
                "public override int Step(int by) => {}(by * {index});",
                self.pick(&["base.Step", "inner.Step", "-"])
            ),
            format!("public override int Level {{ get => base.Level ^ {index}; }}"),
            format!("public override string Pair<U>(U other) => base.Pair((other, own{index}));"),
            format!("public override string ToString() => GetType().Name + own{index} + base.ToString();"),
            format!("int IStep.Step(int by) => by - {index};"),
        ];
        let members = Vec::from_iter(members.into_iter().filter(|_| self.one_in(2))).join(" ");
        let (parameter, interface) =
            (if is_generic { "<T>" } else { "" }, if members.contains("IStep") { ", IStep" } else { "" });
        self.line(format!(
            "public class Node{index}{parameter} : {parent}{interface} {{ {own} own{index} = {first}; {members}"
        ));
        self.line(format!("    public Node{index}(int level) : base(level + {index}) {{ trail += own{index}; }} }}"));
        let arguments = if is_generic { vec![format!("<{ty}>"), "<Inner>".into()] } else { vec![String::new()] };
        self.objects.classes.extend(arguments.iter().map(|argument| format!("Node{index}{argument}")));
    }

    /// A variable of one of the `KINDS`.
    fn object_variable(&mut self, kind: &'static str) -> String {
        let locals = Vec::from_iter(self.locals.iter().filter(|it| it.ty == kind).map(|it| it.name.clone()));
        match (self.random.u8(..8), kind) {
            (0..3, _) if !locals.is_empty() => locals[self.random.usize(..locals.len())].clone(),
            (3, "Inner") => format!("{}.left", self.object_variable("Outer")),
            (4, "Inner") => format!("{}.inner", self.object_variable("Node")),
            (5, "Inner") => self.pick(&["inners.value", "kept"]).into(),
            (3 | 4, "Outer") => format!("outers[{} & 1]", self.expression("int", 0)),
            (3 | 4, "Pair") => format!("{}.pair", self.object_variable("Outer")),
            (6, "Inner" | "Outer" | "Node") => format!("(peer ?? this).o_{kind}"),
            _ => format!("o_{kind}"),
        }
    }

    /// It is never null.
    fn object(&mut self, kind: &'static str, depth: u8) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.object_variable(kind) };
        let (a, b, number) = (self.objects.a, self.objects.b, self.operand("int", depth));
        match (self.random.u8(..9), kind) {
            (0, _) => format!("({} = {})", self.object_variable(kind), self.object(kind, depth)),
            (1, _) => {
                let (ty, [first, second]) = (self.object_type(kind), [(); 2].map(|()| self.object(kind, depth)));
                format!("Tools.Pick<{ty}>({}, {first}, {second})", self.expression("bool", 0))
            }
            (2, _) => format!("(({})(object){})", self.object_type(kind), self.object(kind, depth)),
            (3, "Inner") => format!("{}.Swap({})", "inners", self.object(kind, depth)),
            (4, "Inner") => format!("(peer ?? this).Keep({})", self.object(kind, depth)),
            (5, "Inner") => format!("({} + {number})", self.object(kind, depth)),
            (6, "Inner") if self.one_in(2) => format!("Steps.Fresh<Inner>({number})"),
            (6, "Inner") => format!("{}.Right", self.object("Outer", depth)),
            (_, "Inner") => format!("new Inner({}, {number})", self.operand(a, depth)),
            (3 | 4, "Outer") => format!(
                "new Outer {{ Right = {}, link = {} }}",
                self.object("Inner", depth),
                self.object("Node", depth)
            ),
            (_, "Outer") => {
                format!("new Outer {{ left = {}, pair = {} }}", self.object("Inner", depth), self.object("Pair", depth))
            }
            (3, "Node") => format!("Steps.Most({}, {})", self.object(kind, depth), self.object(kind, depth)),
            (_, "Node") => format!("((Node)new {}({number}))", self.any_class()),
            (3 | 4, "Entry") => format!("({} with {{ Second = {number} }})", self.object(kind, depth)),
            (5 | 6, "Entry") => format!("new Entry({}, {number} & 1)", self.operand(a, 0)),
            (_, "Entry") => {
                format!("((Entry)new Longer({}, {number} & 1, {}))", self.operand(a, 0), self.object("Inner", depth))
            }
            (3, "IStep") => format!("((IStep){})", self.pick(&["this", "(peer ?? this)"])),
            (_, "IStep") => {
                let kind = self.pick(&["Inner", "Node"]);
                format!("((IStep){})", self.object(kind, depth))
            }
            _ => format!("(count: {number}, b: {})", self.operand(b, depth)),
        }
    }

    fn object_type(&self, kind: &str) -> String {
        if kind == "Pair" { format!("(int count, {} b)", self.objects.b) } else { kind.into() }
    }

    /// A part of an object that can be assigned, and its type.
    fn object_part(&mut self) -> (String, &'static str) {
        let (a, b) = (self.objects.a, self.objects.b);
        let (kind, part, ty) = self.pick(&[
            ("Inner", "a", a),
            ("Inner", "Level", "int"),
            ("Node", "Level", "int"),
            ("IStep", "Level", "int"),
            ("Pair", "count", "int"),
            ("Pair", "Item2", b),
        ]);
        match self.one_in(6) {
            true => (self.pick(&["cell.value", "cell[0]", "cell[f_int]"]).into(), a),
            false => (format!("{}.{part}", self.object_variable(kind)), ty),
        }
    }

    /// What can be logged.
    fn object_fact(&mut self) -> String {
        let (kind, stepper) = (self.pick(&KINDS), self.pick(&["Inner", "Node", "IStep"]));
        let [first, second] = [(); 2].map(|()| self.object(kind, 1));
        let (depth, number) = (self.random.u8(..2), self.operand("int", 1));
        match (self.random.u8(..8), kind) {
            (0, _) => format!("{}.Step({number})", self.object(stepper, depth)),
            (1, _) => format!("{}.Twice({number})", self.object("IStep", depth)),
            (2, _) if kind != "IStep" => format!("{}.Pair({first})", self.object(stepper, depth)),
            (3, _) => format!("((object){} is {})", self.object(stepper, 1), self.any_test()),
            (4 | 5, "Entry" | "Pair") => format!("({first} {} {second})", self.pick(&["==", "!="])),
            (4, "Inner" | "Outer" | "Node") => format!("{first}.Equals({second})"),
            (6, "Entry") => {
                format!("({first} switch {{ Longer(_, 0, var third) => third.Level, (_, > 0) => 1, _ => -1 }})")
            }
            (_, "IStep") => format!("{first}.Level"),
            _ => first,
        }
    }

    fn any_test(&mut self) -> String {
        if self.one_in(2) {
            self.any_class()
        } else {
            self.pick(&["Inner", "Program", "Keeping<Inner>", "IComparable<Node>", "IStep", "Entry"]).into()
        }
    }

    pub(super) fn object_statement(&mut self, name: &str) {
        let (kind, line) = (self.pick(&KINDS), self.lines.len() + 1);
        let text = match self.random.u8(..12) {
            0 | 1 => {
                let text = format!("{} {name} = {};", self.object_type(kind), self.object(kind, 2));
                self.declare(name, kind, false);
                text
            }
            2 | 3 => format!("{} = {};", self.object_variable(kind), self.object(kind, 2)),
            4 | 5 => {
                let (part, ty) = self.object_part();
                let operator = if ty == "int" { self.pick(&["=", "+=", "^="]) } else { "=" };
                format!("Note({line}, {part} {operator} {});", self.operand(ty, 2))
            }
            6 => format!("{}.Turn();", self.object_variable("Outer")),
            7 => {
                let kind = self.pick(&["Inner", "Node", "IStep"]);
                format!("Note({line}, Steps.On(ref {}, {}));", self.object_variable(kind), self.operand("int", 0))
            }
            8 => {
                let ((part, ty), (source, _)) = (self.object_part(), self.object_part());
                let (target, value) = (self.object_variable(kind), self.object(kind, 1));
                format!("({part}, {target}, _) = ({}, {value}, {source});", self.operand(ty, 1))
            }
            9 => format!("var ({name}, _) = {}; Note({line}, {name});", {
                let kind = self.pick(&["Entry", "Pair"]);
                self.object(kind, 2)
            }),
            _ => String::new(),
        };
        let fact = self.object_fact();
        self.line(format!("{text} Note({line}, {fact});"));
    }

    /// Logs what the behaviour's objects hold in the end.
    pub(super) fn note_objects(&mut self) {
        let line = self.lines.len() + 1;
        let all = "o_Inner, o_Outer, o_Node, o_Entry, o_IStep.Level, o_Pair, outers[0], outers[1], inners[0], inners.value, kept, Level";
        self.line(format!("Note({line}, ({all})); Note({line}, $\"{{peer.o_Inner}} {{peer.o_Outer}} {{peer.o_Node}} {{peer.kept}} {{cell[1]}}\");"));
    }
}
