//! The six tools of TsukimiCode's server.

use scenewright_engine::{Reply, call_anywhere};
use scenewright_files::Result;
use serde_json::{Map, Value as Json};

use crate::Surface;
use crate::arguments::{Argument, Kind};
use crate::call::Call;
use crate::table::Tool;

pub const SURFACE: Surface = Surface {
    name: "tsukimi",
    instructions: "These tools compile, test and decompile VRChat world scripts (C# to Udon) with no Unity. Run inspect on \
        each behaviour that you write, and mend every error. spec says what the language has. While externDb.resolved is \
        false, only a core of the API is known. Compiling is no proof that a script works in VRChat.",
    port: None,
    families: &[TOOLS],
    resources: &[],
    terms: &[],
    custom: &[],
    has_namespace: false,
};

const SOURCES: &str = "The files to compile together.";

const TOOLS: &[Tool] = &[
    Tool::query("ping", "Checks that the server is running.", &[], |_| {
        Ok("tsukimi-mcp ok (static-analysis MCP; liveness check)".into())
    }),
    Tool::query(
        "inspect",
        "Compiles C# to Udon, and gives diagnostics and facts. With several behaviours, each is in `programs`.",
        &[
            Argument::optional("source", Kind::Text, "The whole text of one file."),
            Argument::optional("file", Kind::Text, "What diagnostics call `source`. Default: <inline>."),
            Argument::optional("sources", Kind::Sources, "Several files, in place of `source`."),
            Argument::optional("cost", Kind::Flag, "Also measure the heap and the instructions."),
        ],
        |call| whole(call, "inspect", &["source", "file", "sources", "cost"]),
    ),
    Tool::query(
        "test",
        "Compiles the sources, and runs their [TsukimiTest] methods. Put those in a partial class in Name.Tests.cs.",
        &[
            Argument::required("sources", Kind::Sources, SOURCES),
            Argument::optional("projectPath", Kind::Text, "A Unity project, with which the results are kept."),
            Argument::optional("fast", Kind::Flag, "Run as plain C#, which does not check the compiled form."),
        ],
        |call| whole(call, "test", &["sources", "projectPath", "fast"]),
    ),
    Tool::query("diagnostics", "Lists the error codes, with their meanings and fixes.", &[], |call| {
        Ok(udon(call, "diagnostics", Map::new())?["diagnostics"].take())
    }),
    Tool::query(
        "spec",
        "Describes the language, as Markdown. With no topic, it gives a map of the topics.",
        &[Argument::optional("topic", Kind::Text, "subset, api, pitfalls or builtins.")],
        |call| Ok(whole(call, "spec", &["topic"])?["text"].take()),
    ),
    Tool::query(
        "decompile",
        "Renders a compiled Udon program as C#. It is not the original source: read `fidelity` and `warnings`.",
        &[
            Argument::optional("uasm", Kind::Text, "Assembly text."),
            Argument::optional("file", Kind::Text, "A .uasm file or a program asset. Read only with no `uasm`."),
        ],
        |call| whole(call, "decompile", &["uasm", "file"]),
    ),
];

/// These tools have no pages.
fn whole(call: &Call<'_>, op: &str, names: &[&str]) -> Result<Json> {
    let given = names.iter().map(|name| ((*name).to_owned(), call.args.json(name).clone()));
    let given = given.filter(|(_, value)| !value.is_null());
    udon(call, op, given.chain([("limit".to_owned(), usize::MAX.into())]).collect())
}

fn udon(call: &Call<'_>, op: &str, args: Map<String, Json>) -> Result<Json> {
    Ok(Reply::from(call_anywhere(call.session(), &call.host.folder, ("udon", op), args.into(), call.progress)?).json)
}
