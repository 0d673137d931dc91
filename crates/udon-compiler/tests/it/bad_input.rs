//! Sources as people save them, mangled sources, and sources past the limits.

use scenewright_udon_api::Api;
use scenewright_udon_compiler::limits::{MAX_DEPTH, MAX_SOURCE_BYTES};
use scenewright_udon_compiler::{Options, Source, compile};

use crate::harness::{FIXTURES, codes, compile_text, programs, subject};

const OPTIONS: Options =
    Options { tests: true, source_map: true, unoptimised: false, defines: Vec::new(), roots: None };

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let run = |text: &str| compile(&[Source::new("A.cs", text)], Api::core(), &OPTIONS);
    let saved = |text: &str| format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
    for (name, text) in FIXTURES {
        assert!(programs(&run(text)) == programs(&run(&saved(text))), "{name}");
    }
    let broken = "class A : UdonSharp.UdonSharpBehaviour { int 数 = x;\n#if B\n?\n#endif\n int é = y; }";
    for text in [broken, &saved(broken)] {
        let places: Vec<_> =
            run(text).diagnostics.iter().map(|it| (it.location.start_line, it.location.start_col)).collect();
        assert_eq!(places, [(1, 50), (5, 10)]);
    }
}

#[test]
fn names_may_be_in_any_script() {
    let compilation = compile_text(&subject(
        "public int 速さ, @class; public int Größe(int é) { int 値 = é + 速さ; return 値 + @class; }",
    ));
    assert!(programs(&compilation)[0].slot("速さ").is_some());
}

/// Words, runs of spaces and single signs.
fn pieces(text: &str) -> Vec<&str> {
    let class = |byte: u8| if byte.is_ascii_whitespace() { 1 } else { 2 * u8::from(!byte.is_ascii_punctuation()) };
    let runs = text.as_bytes().chunk_by(|a, b| class(*a) == class(*b) && class(*a) != 0);
    runs.map(|run| std::str::from_utf8(run).unwrap()).collect()
}

#[test]
fn mangled_sources_compile_or_get_a_located_error() {
    const STRAYS: [&str; 24] = [
        "null",
        "default",
        "this",
        "base",
        "void",
        "var",
        "new()",
        "ref ",
        "out ",
        "static ",
        "const ",
        "abstract ",
        "override ",
        "object",
        "ulong",
        "T",
        "[]",
        "<int>",
        "_",
        "\"",
        "{",
        "}",
        "#if",
        "\u{201c}",
    ];
    let cases = std::env::var("SCENEWRIGHT_CASES").map_or(200, |cases| cases.parse().unwrap());
    let mut compiled = 0;
    for seed in 0..cases {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pieces = pieces(FIXTURES[random.usize(..FIXTURES.len())].1);
        for _ in 0..random.usize(1..3) {
            let (at, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
            let is_word = |piece: &&str| piece.starts_with(char::is_alphanumeric);
            let word_from =
                |start: usize| (start..pieces.len()).find(|index| is_word(&pieces[*index])).unwrap_or(start);
            let (word, other_word) = (word_from(at), word_from(other));
            match random.u8(..8) {
                0 => _ = pieces.remove(at),
                1 => pieces.insert(at, STRAYS[random.usize(..STRAYS.len())]),
                2 => pieces.swap(at, other),
                3 | 4 => pieces[word] = STRAYS[random.usize(..STRAYS.len())],
                _ => pieces[word] = pieces[other_word],
            }
        }
        let text = pieces.concat();
        let compilation = compile(&[Source::new("A.cs", &text)], Api::core(), &OPTIONS);
        for diagnostic in &compilation.diagnostics {
            let line = text.lines().nth(diagnostic.location.start_line as usize - 1);
            assert_ne!(diagnostic.rule.code, "UDON0022", "seed {seed}: {} at {line:?}", diagnostic.message);
            assert!(
                diagnostic.location.file == "A.cs" && text.get(diagnostic.location.bytes.clone()).is_some(),
                "seed {seed}"
            );
        }
        assert!(compilation.has_errors() || compilation.behaviours.iter().all(|it| it.output.is_some()), "seed {seed}");
        compiled += u64::from(!compilation.has_errors());
    }
    assert!(compiled > 0 && compiled < cases);
}

#[test]
fn nesting_compiles_up_to_its_limit_and_is_refused_past_it() {
    let shapes = [
        ("(", "n", ")"),
        ("- ", "n", ""),
        ("n + ", "n", ""),
        ("F(", "n", ")"),
        ("n > 0 ? n : ", "n", ""),
        ("n = ", "n", ""),
    ];
    for (open, middle, close) in shapes {
        let text = |depth: usize| {
            subject(&format!("public int F(int n) => {}{middle}{};", open.repeat(depth), close.repeat(depth)))
        };
        assert_eq!(codes(&compile_text(&text(MAX_DEPTH / 2 - 10))), [""; 0], "{open}");
        assert_eq!(codes(&compile_text(&text(MAX_DEPTH * 20))), ["UDON0021"], "{open}");
    }
    let blocks = |depth: usize| subject(&format!("public void F() {}{}", "{".repeat(depth), "}".repeat(depth)));
    assert_eq!(codes(&compile_text(&blocks(MAX_DEPTH - 10))), [""; 0]);
    assert_eq!(codes(&compile_text(&blocks(MAX_DEPTH * 20))), ["UDON0021"]);
}

#[test]
fn sizes_are_limited() {
    assert_eq!(codes(&compile_text(&" ".repeat(MAX_SOURCE_BYTES + 1))), ["UDON0021"]);
    let doubling: String = (1..40).map(|n| format!("const string S{n} = S{0} + S{0};", n - 1)).collect();
    assert_eq!(codes(&compile_text(&subject(&format!("const string S0 = \"ab\"; {doubling}")))), ["UDON0014"]);
    let chain: String = (0..4000).map(|n| format!("const int C{n} = C{} + 1;", n + 1)).collect();
    assert!(codes(&compile_text(&subject(&format!("{chain} const int C4000 = 0;")))).contains(&"UDON0021"));
    // Too large to store, so it is made in the game.
    assert_eq!(codes(&compile_text(&subject("public int[] huge = new int[2000000000];"))), ["UDON0102"]);
}
