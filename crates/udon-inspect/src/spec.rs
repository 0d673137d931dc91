//! The description of the language, as Markdown.

use std::collections::BTreeMap;
use std::fmt::Write;

use scenewright_udon_api::{Api, TypeRef};
use scenewright_udon_compiler::{BUILTINS, DIFFERENCES, RULES, SUPPORTED, UNSUPPORTED};

use crate::RiskKind;
use crate::text::severity_name;

pub const TOPICS: [&str; 4] = ["subset", "api", "pitfalls", "builtins"];

const CONTENTS: [&str; 4] = [
    "The C# that compiles, and for each diagnostic code its cause and its fix.",
    "The types and events that Udon has.",
    "Where a program does not behave as plain C# does, and how it can halt.",
    "The base classes, attributes and test helpers, which are not part of Udon's API.",
];

/// One topic. With none it gives the overview, and with an unknown one the list of topics.
pub fn spec(topic: Option<&str>, api: &Api) -> String {
    match topic.unwrap_or_default().trim().to_lowercase().as_str() {
        "" => overview(api),
        "subset" => subset(),
        "api" => api_names(api),
        "pitfalls" => pitfalls(),
        "builtins" => format!("# Built-ins\n\n{}\n\n```csharp\n{}\n```\n", CONTENTS[3], BUILTINS.trim()),
        unknown => format!("There is no topic {unknown:?}. The topics are {}.\n", TOPICS.join(", ")),
    }
}

fn overview(api: &Api) -> String {
    let mut text = "# C# for Udon\n\n\
        A behaviour is a class that derives from `UdonSharpBehaviour` or `TsukimiBehaviour`. Each compiles to one Udon \
        program, with UdonSharp's symbols, so that the two can call each other.\n\n\
        Run `inspect` on what you write, then `test`. `diagnostics` lists the codes. A test can play several players \
        with `Mimic` (see `builtins`), and `test` with `profile` gives its cost by method and line. That a source compiles does not \
        show that it works in VRChat.\n\n\
        | Topic | Holds |\n| --- | --- |\n"
        .to_owned();
    for (topic, contents) in TOPICS.iter().zip(CONTENTS) {
        _ = writeln!(text, "| `{topic}` | {contents} |");
    }
    format!("{text}\n{}\n", database(api))
}

fn database(api: &Api) -> String {
    let count = api.extern_count();
    if api.is_resolved() {
        return format!("The extern database was read, and holds {count} externs.");
    }
    format!(
        "No extern database was read, so only a core of {count} externs is known, and a type or member that is \
         reported missing may exist in Udon. Work in a project that has the Worlds SDK, or give --externs."
    )
}

fn list(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| ["- ", line, "\n"]).collect()
}

fn subset() -> String {
    let (supported, refused) = (list(SUPPORTED), list(UNSUPPORTED));
    let mut text = format!("# The subset\n\n## Compiles\n\n{supported}\n## Is refused\n\n{refused}\n## Diagnostics\n");
    for rule in RULES {
        let (severity, origin) = (severity_name(rule.severity), format!("{:?}", rule.origin).to_lowercase());
        _ = writeln!(text, "\n### {} ({severity}, {origin})\n\n{}\n\nFix: {}", rule.code, rule.explain, rule.fix);
    }
    text
}

fn api_names(api: &Api) -> String {
    let mut namespaces: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for info in api.types().iter().filter(|info| info.in_udon) {
        namespaces.entry(info.namespace()).or_default().push(api.display(&TypeRef::Named(info.id)));
    }
    let mut text = format!(
        "# Udon's API\n\n{}\n\nUdon may have a type and lack some of its members. `inspect` tells.\n",
        database(api)
    );
    for (namespace, mut names) in namespaces {
        names.sort_unstable();
        let heading = if namespace.is_empty() { "No namespace" } else { namespace };
        _ = writeln!(text, "\n## {heading}\n\n{}", names.join(", "));
    }
    let events = api.events().iter().map(|event| event.name.as_str());
    // These two are templates of Udon Graph's nodes.
    let events: Vec<&str> = events.filter(|name| !name.starts_with("Custom_") && *name != "OnVariableChange").collect();
    format!("{text}\n## Events\n\n{}\n", events.join(", "))
}

fn pitfalls() -> String {
    let differences = list(DIFFERENCES);
    let mut text = format!("# Pitfalls\n\n## Differences from C#\n\n{differences}\n{}", include_str!("pitfalls.md"));
    for kind in RiskKind::ALL {
        _ = writeln!(text, "- `{}`: {}", kind.name(), kind.meaning());
    }
    text
}
