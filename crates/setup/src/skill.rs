//! The agent skill and the block in AGENTS.md, from the registry and the pages in `skill/`.

use std::sync::LazyLock;

use scenewright_engine::registry::{self, Tool};
use scenewright_engine::{Entry, Risk};

use crate::edit::GENERATED;

pub(crate) const REFERENCES: &str = "references";

/// Each starts with a title and a line that says when to read it. Tests run its `json` blocks in order on a new demo.
const PAGES: &[(&str, &str)] = &[
    ("build.md", include_str!("../skill/build.md")),
    ("scripts.md", include_str!("../skill/scripts.md")),
    ("maintain.md", include_str!("../skill/maintain.md")),
    ("game.md", include_str!("../skill/game.md")),
    ("avatar.md", include_str!("../skill/avatar.md")),
    ("udon.md", include_str!("../skill/udon.md")),
];

/// They start alike, and have no recipes.
const NOTES: &[(&str, &str)] = &[
    ("api.md", include_str!("../skill/notes/api.md")),
    ("architecture.md", include_str!("../skill/notes/architecture.md")),
    ("serialization.md", include_str!("../skill/notes/serialization.md")),
    ("async.md", include_str!("../skill/notes/async.md")),
    ("performance.md", include_str!("../skill/notes/performance.md")),
    ("testing.md", include_str!("../skill/notes/testing.md")),
    ("ui.md", include_str!("../skill/notes/ui.md")),
    ("versions.md", include_str!("../skill/notes/versions.md")),
    ("rest.md", include_str!("../skill/notes/rest.md")),
];

static FILES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let pages = PAGES.iter().chain(NOTES).map(|(name, text)| (*name, text.replace("\r\n", "\n")));
    let pages = pages.chain([("operations.md", operations())]);
    let pages = pages.map(|(name, text)| (format!("{REFERENCES}/{name}"), format!("{GENERATED}\n\n{text}")));
    [("SKILL.md".to_owned(), fill(include_str!("../skill/SKILL.md")))].into_iter().chain(pages).collect()
});

/// Each file's path in the skill's folder, and its text.
pub fn files() -> &'static [(String, String)] {
    &FILES
}

pub(crate) fn block() -> String {
    fill(include_str!("../skill/block.md"))
}

fn fill(template: &str) -> String {
    let tools = registry::tools().map(|tool| format!("| `{}` | {} | {} |", tool.name, tool.summary, counts(tool)));
    let on_files = registry::tools().filter(|tool| tool.entries().any(Entry::is_on_files));
    let on_files = on_files.map(|tool| format!("- `{}`: {}", tool.name, tool.summary));
    template
        .replace("\r\n", "\n")
        .replace("{generated}", GENERATED)
        .replace("{tools}", &tools.collect::<Vec<_>>().join("\n"))
        .replace("{tools on files}", &on_files.collect::<Vec<_>>().join("\n"))
        .replace("{pages}", &contents(PAGES))
        .replace("{notes}", &contents(NOTES))
}

fn contents(pages: &[(&str, &str)]) -> String {
    let entry = |(name, text): &(&str, &str)| {
        let mut lines = text.lines().filter(|line| !line.is_empty());
        let title = lines.next().unwrap_or_default().trim_start_matches("# ");
        format!("- [{title}]({REFERENCES}/{name}): {}", lines.next().unwrap_or_default())
    };
    pages.iter().map(entry).collect::<Vec<_>>().join("\n")
}

fn counts(tool: &Tool) -> String {
    format!("{} of {}", tool.entries().filter(|entry| entry.is_on_files()).count(), tool.entries().count())
}

fn operations() -> String {
    let mut page = String::from(
        "# Operations\n\nSearch this page instead of reading it whole. Each line has the op, its least risk, and \
         `editor` if it needs Unity.\n",
    );
    for tool in registry::tools() {
        page += &format!("\n## {}\n\n", tool.name);
        for entry in tool.entries() {
            let risk = match entry.risk() {
                Risk::Read => "read",
                Risk::Edit => "edit",
                Risk::Risky => "risky",
            };
            let place = if entry.is_on_files() { "" } else { ", editor" };
            page += &format!("- `{} {}` ({risk}{place}): {}\n", tool.name, entry.info.op, entry.info.summary);
        }
    }
    page
}
