//! The game's answers, for people.

use scenewright_engine::escape_hidden;
use serde_json::Value as Json;

use crate::words::{footer, joined, list, or_else, text};

/// With its quotes, so that text stands apart from names and numbers.
fn quoted(value: &Json) -> String {
    escape_hidden(&value.to_string()).into_owned()
}

fn object(object: &Json) -> String {
    let mut parts = vec![text(&object["path"]), format!("id {}", object["id"])];
    parts.extend(object.get("text").map(quoted));
    parts.extend(["texture", "value"].iter().filter_map(|key| Some(format!("{key} {}", text(object.get(key)?)))));
    parts.extend((object["inactive"] == true).then(|| "(inactive)".to_owned()));
    let disabled = object.get("disabled").map(|why| format!("disabled: {}", text(why)));
    let problem = object.get("problem").map(|problem| text(problem).trim_start_matches("is ").to_owned());
    parts.extend(problem.or(disabled).map(|problem| format!("({problem})")));
    parts.join("  ")
}

pub fn games(answer: &Json) -> String {
    let games = list(&answer["games"]).iter().map(|game| {
        let place = match &game["project"] {
            Json::Null => format!("{} on {}", text(&game["platform"]), text(&game["device"])),
            project => format!("in the editor of {}", text(project)),
        };
        let mark = if game["active"] == true { '*' } else { ' ' };
        format!("{mark} {}  {place}, Unity {}", text(&game["id"]), text(&game["unity"]))
    });
    let mut lines = vec![or_else(games.collect(), "No game is connected.")];
    let refusal = |it: &Json| format!("One at {} was turned away. {}", text(&it["from"]), text(&it["message"]));
    lines.extend(list(&answer["refused"]).iter().map(refusal));
    lines.extend(answer.get("devices").map(|at| format!("Players on other devices may join at {}.", text(at))));
    lines.join("\n") + &footer(answer)
}

pub fn choice(answer: &Json) -> String {
    match &answer["game"] {
        Json::Null => "Commands go to this project's only game.".into(),
        game => format!("Commands go to {}.", text(game)),
    }
}

fn clock(answer: &Json) -> String {
    let paused = if answer["paused"] == true { "paused" } else { "running" };
    let time = answer["time"].as_f64().unwrap_or_default();
    format!("Frame {}, time {time:.2} s, {paused}, time scale {}.", answer["frame"], answer["time_scale"])
}

pub fn state(answer: &Json) -> String {
    let screen = &answer["screen"];
    let mut lines = vec![format!("{}, {} x {} pixels. {}", text(&answer["game"]), screen[0], screen[1], clock(answer))];
    lines.extend(list(&answer["scenes"]).iter().map(|scene| {
        format!("  Scene {}{}", text(&scene["name"]), if scene["active"] == true { " (active)" } else { "" })
    }));
    lines.extend((answer["devices"] != true).then(|| "Device input is off: it needs the Input System.".to_owned()));
    let operators = joined(&answer["operators"]);
    lines.extend((!operators.is_empty()).then(|| format!("Its own operators: {operators}")));
    lines.join("\n")
}

pub fn actions(answer: &Json) -> String {
    let lines = list(&answer["actions"]).iter().map(|action| {
        let commands = list(&action["ops"]).iter().map(|op| text(op).replace('_', "-"));
        let own = list(&action["operators"]).iter().map(|operator| format!("operate {}", text(operator)));
        format!("{}\n    {}", object(action), commands.chain(own).collect::<Vec<_>>().join(", "))
    });
    or_else(lines.collect(), "Nothing can be used now. --all lists what is out of reach, and why.") + &footer(answer)
}

pub fn objects(answer: &Json) -> String {
    or_else(list(&answer["objects"]).iter().map(object).collect(), "No object matches.") + &footer(answer)
}

pub fn inspection(answer: &Json) -> String {
    let mut lines = vec![object(answer)];
    for component in list(&answer["components"]) {
        lines.push(text(&component["type"]));
        let members = |key: &str| component[key].as_object().into_iter().flatten();
        lines.extend(members("values").map(|(name, value)| format!("  {}: {}", escape_hidden(name), quoted(value))));
        lines.extend(members("errors").map(|(name, error)| format!("  {} threw {}", escape_hidden(name), text(error))));
    }
    lines.join("\n")
}

pub fn screenshot(answer: &Json) -> String {
    let size = &answer["size"];
    let mut lines = vec![format!("Wrote {}, {} x {} pixels.", text(&answer["out"]), size[0], size[1])];
    lines.extend(list(&answer["elements"]).iter().map(|element| {
        let bounds = &element["bounds"];
        format!("  {:20}  {}", format!("{},{} {}x{}", bounds[0], bounds[1], bounds[2], bounds[3]), object(element))
    }));
    lines.join("\n")
}

fn stack(holder: &Json) -> impl Iterator<Item = String> {
    holder["stack"].as_str().unwrap_or_default().lines().map(|line| format!("      {}", escape_hidden(line.trim())))
}

pub fn log(answer: &Json) -> String {
    let lines = list(&answer["entries"]).iter().flat_map(|entry| {
        let line = format!("{}  {}  {}", entry["number"], text(&entry["level"]), text(&entry["message"]));
        [line].into_iter().chain(stack(entry))
    });
    or_else(lines.collect(), "No entries.")
}

/// Of an action or a wait.
pub fn outcome(answer: &Json) -> String {
    let error = &answer["error"];
    let mut lines = vec![match (answer["status"].as_str(), answer.get("target").or(answer.get("object"))) {
        (Some("done"), Some(target)) => format!("Done: {}", object(target)),
        (Some("done"), None) if answer.get("time_scale").is_some() => format!("Done. {}", clock(answer)),
        (Some("done"), None) => "Done.".to_owned(),
        (Some("unknown"), _) => format!("UNKNOWN: {}", text(&error["message"])),
        _ => format!("FAILED: {}", text(&error["message"])),
    }];
    lines.extend(stack(answer));
    lines.extend(error.get("accepted").map(|names| format!("There are: {}", joined(names))));
    lines.extend(error.get("next_step").map(text));
    lines.extend(answer.get("value").filter(|_| error.is_null()).map(|value| format!("  value     {}", quoted(value))));
    let changes = &answer["changes"];
    let scenes = changes.get("scenes");
    lines.extend(scenes.map(|scenes| format!("  scenes    {} -> {}", joined(&scenes["from"]), joined(&scenes["to"]))));
    for kind in ["gone", "appeared"] {
        lines.extend(list(&changes[kind]).iter().map(|it| format!("  {kind:8}  {}", object(it))));
    }
    lines.extend(list(&changes["changed"]).iter().map(|it| {
        format!(
            "  changed   {}  {}: {} -> {}",
            text(&it["path"]),
            text(&it["what"]),
            quoted(&it["from"]),
            quoted(&it["to"])
        )
    }));
    lines.extend(changes.get("more").map(|more| format!("  and {more} more changes")));
    for error in list(&answer["errors"]) {
        lines.extend([format!("  error     {}", text(&error["message"]))].into_iter().chain(stack(error)));
    }
    lines.extend(answer.get("more_errors").map(|more| format!("  and {more} more errors")));
    lines.join("\n") + &footer(answer)
}
