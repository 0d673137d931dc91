use scenewright_udon_compiler::{DIFFERENCES, SUPPORTED, UNSUPPORTED};

#[test]
fn the_manual_lists_what_spec_lists() {
    let manual = include_str!("../../../../docs/udon-language.md");
    let listed: Vec<&str> = manual.lines().filter_map(|line| line.strip_prefix("- ")).collect();
    assert_eq!(listed, [SUPPORTED, UNSUPPORTED, DIFFERENCES].concat());
}

#[test]
fn the_example_of_own_types_compiles() {
    let manual = include_str!("../../../../docs/udon-types.md");
    let example = manual.split("```").nth(1).unwrap().trim_start_matches("csharp");
    let compilation = crate::harness::compile_text(&format!("{} {example}", crate::harness::USINGS));
    assert_eq!((compilation.diagnostics, compilation.behaviours.len()), (Vec::new(), 2));
}
