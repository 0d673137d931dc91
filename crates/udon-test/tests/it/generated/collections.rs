//! Runs of operations on one collection or multidimensional array. `@` is its name, `V` a value, `K` a key, `N` a number.

use super::Writer;

const KINDS: [(&str, &[&str], &str); 6] = [
    (
        "new List<T> { V, V }",
        &[
            "@.Add(V)",
            "@.AddRange(a_T)",
            "@.Insert(N % (@.Count + 1), V)",
            "if (@.Count > 0) @.RemoveAt(N % @.Count)",
            "if (@.Count > 0) @[^1] = V",
            "LOG(@.Remove(V))",
            "LOG(@.IndexOf(V))",
            "LOG(@.RemoveAll(it => it == f_T))",
            "@.Sort((a, b) => (\"\" + a).Length - (\"\" + b).Length)",
            "@.Reverse()",
        ],
        "LOG(each)",
    ),
    (
        "new Dictionary<int, T> { [K] = V }",
        &[
            "@[K] = V",
            "for (int at = N; at < 12; at += 2) @.TryAdd(at, f_T)",
            "LOG(@.Remove(K))",
            "{ LOG(@.TryGetValue(K, out var found)); LOG(found); }",
            "foreach (int key in @.Keys) if (key % 3 == 0) @.Remove(key)",
            "LOG(@.ContainsValue(V))",
        ],
        "{ LOG(each.Key); LOG(each.Value); }",
    ),
    (
        "new HashSet<T>(a_T)",
        &[
            "LOG(@.Add(V))",
            "LOG(@.Remove(a_T[N & 3]))",
            "LOG(@.Contains(V))",
            "@.UnionWith(a_T)",
            "@.SymmetricExceptWith(new[] { V, V })",
        ],
        "LOG(each)",
    ),
    (
        "new Queue<T>(N)",
        &[
            "@.Enqueue(V)",
            "foreach (var it in a_T) @.Enqueue(it)",
            "if (@.Count > 0) LOG(@.Dequeue())",
            "LOG(@.Contains(V))",
        ],
        "LOG(each)",
    ),
    (
        "new Stack<T>(a_T)",
        &["@.Push(V)", "if (@.Count > 0) LOG(@.Pop())", "{ @.TryPeek(out var top); LOG(top); }"],
        "LOG(each)",
    ),
    (
        "new T[2, 3]",
        &["@[N & 1, N % 3] = V", "LOG(@[N & 1, N % 3])", "Tools.Swap(ref @[0, N % 3], ref @[1, 0])"],
        "LOG(each)",
    ),
];

impl Writer {
    pub(super) fn collection(&mut self, name: &str, ty: &'static str) {
        let (made, operations, shown) = self.pick(&KINDS);
        self.fill_in(&format!("var @ = {made};"), name, ty);
        for _ in 0..self.random.u8(3..10) {
            let operation = self.pick(operations);
            self.fill_in(&format!("{operation};"), name, ty);
        }
        self.fill_in(&format!("foreach (var each in @) {shown};"), name, ty);
    }

    fn fill_in(&mut self, template: &str, name: &str, ty: &'static str) {
        let (mut text, line) = (String::new(), self.lines.len() + 1);
        for piece in template.split_inclusive(|it: char| !it.is_ascii_alphanumeric()) {
            let (word, rest) = piece.split_at(piece.len() - 1);
            text += &match word {
                "T" => ty.to_owned(),
                "V" => self.operand(ty, 1),
                "K" => format!("{} % 9", self.expression("int", 0)),
                "N" => format!("({} & 7)", self.expression("int", 0)),
                "LOG" => format!("Note({line}, "),
                "each" | "it" | "a" | "b" | "at" | "key" | "found" | "top" if rest != "_" => format!("{name}{word}"),
                _ => word.to_owned(),
            };
            text += match rest {
                "@" => name,
                _ if word == "LOG" => "",
                _ => rest,
            };
        }
        self.line(text);
    }
}
