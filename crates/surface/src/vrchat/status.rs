//! The tools about the server itself.

use jiff::Timestamp;
use scenewright_engine::AccessMode;
use scenewright_engine::custom_tools::Owner;
use scenewright_files::Result;
use serde_json::{Value as Json, json};

use crate::Listed;
use crate::arguments::{Argument, Kind};
use crate::call::{Call, warned};
use crate::table::Tool;

pub const TOOLS: &[Tool] = &[
    Tool::query("mcp.get_status", "Gives the access mode, the endpoints, and each tool with its access.", &[], status),
    Tool::query(
        "mcp.refresh_tools",
        "Looks for the editor's custom tools again, and lists the names of all tools.",
        &[],
        refresh_tools,
    ),
    Tool::query(
        "example.hello",
        "Answers with a greeting and the time, to show that the server is reached.",
        &[Argument::preset("who", Kind::Text, r#""Agent""#, "Whom to greet.")],
        hello,
    ),
];

fn status(call: &Call<'_>) -> Result<Json> {
    let (host, surface) = (call.host, call.host.offer.surface);
    let mode = call.session().and_then(|session| session.policy()).ok().map(|policy| policy.mode);
    let url = |route: &str| host.site.as_ref().map(|(address, path)| format!("http://{address}{path}{route}"));
    let routes = ["POST /mcp", "GET /sse", "POST /message", "GET /health"];
    let roster = host.roster(call.session());
    let row = |Listed { name, description, meta, .. }| {
        let (access, category) = (meta.get("access"), meta.get("category"));
        json!({"name": name, "access": access, "accessText": access, "category": category, "description": description})
    };
    let tools: Vec<_> = roster.listing().into_iter().map(row).collect();
    Ok(json!({
        "server": "scenewright",
        "version": env!("CARGO_PKG_VERSION"),
        "running": true,
        "host": host.site.as_ref().map(|(address, _)| address.ip()),
        "port": host.site.as_ref().map(|(address, _)| address.port()),
        "accessMode": if mode.is_none_or(|mode| mode == AccessMode::ReadOnly) { "ReadOnly" } else { "ReadWrite" },
        "accessModeDisplayName": mode,
        "editorLinked": call.session().and_then(|session| session.open_in_editor()).ok().map(|open| open.is_some()),
        "toolCount": tools.len(),
        "resourceCount": surface.resources.len() + roster.resources().count(),
        "startedAt": time(host.started),
        "endpoint": url("/mcp"),
        "sseEndpoint": url("/sse"),
        "tools": tools,
        "endpoints": if host.site.is_some() { &routes[..] } else { &["stdio"] },
    }))
}

fn refresh_tools(call: &Call<'_>) -> Result<Json> {
    if call.session().is_ok_and(|session| session.links(Owner::Editor)) {
        call.read("unity_game", "tools", json!({"of": Owner::Editor, "rescan": true, "limit": 1}))?;
    }
    let roster = call.host.roster(call.session());
    let names: Vec<_> = roster.listing().into_iter().map(|tool| tool.name).collect();
    Ok(warned(json!({"refreshed": true, "toolCount": names.len(), "tools": names}), roster.warnings()))
}

fn hello(call: &Call<'_>) -> Result<Json> {
    Ok(
        json!({"message": format!("Hello, {}. This is Scenewright.", call.args.text("who")), "time": time(Timestamp::now())}),
    )
}

fn time(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M:%S").to_string()
}
