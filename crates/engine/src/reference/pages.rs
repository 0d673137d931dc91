//! The reference pages under `docs/`. The test that checks them also writes them, for `cargo xtask docs`.

use std::fs;
use std::path::Path;

use super::{cell, evidence, manual, risk};
use crate::registry::{self, Tool};

const GENERATED: &str = "<!-- Written by `cargo xtask docs` from the operations' doc comments. -->";

const INTRODUCTION: &str = "\
A call and a step of a plan are both `{tool, op, args}`. A `read` answers at once. Any other op returns a plan, and
nothing changes until that plan is applied. The risk given here is the least that a call can have: its arguments can raise it.
Every tool also has the op `describe`.

Evidence says how an op was tested. No op has run in Unity.

| Evidence | Means |
| --- | --- |
| `files` | Run on files that Unity wrote. It needs no editor |
| `wire` | Sends a mock editor what MCP for Unity's own server sends, but for the [listed differences](wire.md) |
| `stand-in` | Run against a test double only |";

/// Each page's path under `docs/`, and its Markdown.
fn pages() -> Vec<(String, String)> {
    let pages = registry::tools().map(|tool| (format!("reference/{}.md", tool.name), tool_page(tool)));
    std::iter::once(("reference.md".to_owned(), index_page())).chain(pages).collect()
}

fn index_page() -> String {
    let mut text = format!("{GENERATED}\n\n# Operations\n\n{INTRODUCTION}\n");
    for tool @ Tool { name, summary } in registry::tools() {
        text += &format!("\n## {name}\n\n{summary}.\n\n| Op | Risk | Evidence | Does |\n| --- | --- | --- | --- |\n");
        for entry in tool.entries() {
            let (op, summary) = (entry.info.op, cell(entry.info.summary));
            text += &format!(
                "| [`{op}`](reference/{name}.md#{op}) | {} | {} | {summary} |\n",
                risk(entry),
                evidence(entry)
            );
        }
    }
    text
}

fn tool_page(tool: &Tool) -> String {
    let sections: String = tool.entries().map(|entry| format!("\n## {}\n\n{}", entry.info.op, manual(entry))).collect();
    format!("{GENERATED}\n\n# {}\n\n{}.\n{sections}", tool.name, tool.summary)
}

#[test]
fn the_reference_is_current() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let (folder, pages) = (docs.join("reference"), pages());
    // The REST crate writes the table of skills.
    let own_files = || fs::read_dir(&folder).unwrap().flatten().filter(|file| file.file_name() != "skills.md");
    if std::env::var_os("SCENEWRIGHT_WRITE_DOCS").is_some() {
        fs::create_dir_all(&folder).unwrap();
        own_files().for_each(|file| fs::remove_file(file.path()).unwrap());
        pages.iter().for_each(|(path, text)| fs::write(docs.join(path), text).unwrap());
    }
    for (path, text) in &pages {
        let written = fs::read_to_string(docs.join(path)).unwrap_or_default();
        assert!(written == *text, "docs/{path} is stale: run `cargo xtask docs`");
    }
    let on_disk = own_files().filter(|file| file.path().extension() == Some("md".as_ref()));
    assert_eq!(on_disk.count(), pages.len() - 1, "docs/reference has a page too many: run `cargo xtask docs`");
}
