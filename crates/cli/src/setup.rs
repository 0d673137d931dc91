//! `setup`.

use std::io::{self, IsTerminal};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use scenewright_engine::{Error, Files, OWN_PACKAGE, Reply, Result, Verdict, escape_hidden};
use scenewright_serve::SURFACES;
use scenewright_setup::{CLIENTS, Client, ClientState, Part, Setup, State, Tools, editor_package};
use serde_json::json;

use crate::commands::Commands;
use crate::input;

#[derive(Subcommand)]
pub enum Command {
    /// Connect agent clients to this project: the MCP server, a skill, and a check when the agent stops
    Setup(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    /// claude-code, copilot-cli, visual-studio, vscode, cursor, roo, gemini, codex, claude-desktop or hermes
    /// [default: those in use]
    #[arg(value_name = "CLIENT", value_delimiter = ',')]
    clients: Vec<String>,
    /// Show each client and its state
    #[arg(long, conflicts_with_all = ["clients", "print", "remove", "only", "skip", "editor_package"])]
    list: bool,
    /// Print the server's entry, or the parts of --only, and write nothing
    #[arg(long, alias = "dry-run", conflicts_with = "editor_package")]
    print: bool,
    /// Take out what setup wrote [default: for every client]
    #[arg(long, conflicts_with = "editor_package")]
    remove: bool,
    /// Only these parts
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = part())]
    only: Vec<Part>,
    /// All but these parts
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = part(), conflicts_with = "only")]
    skip: Vec<Part>,
    /// Have the server offer another product's tools in place of ours. `none` goes back to ours
    #[arg(long, value_name = "NAME", ignore_case = true, conflicts_with_all = ["list", "remove"])]
    #[arg(value_parser = PossibleValuesParser::new(SURFACES.iter().map(|surface| surface.name).chain([NO_SURFACE])))]
    surface: Option<String>,
    /// List the surface's tools as a_b for a.b, for clients that refuse dots
    #[arg(long, requires = "surface")]
    underscore_names: bool,
    /// Only install or update Scenewright's own Unity package, as a plan. It takes --print and --remove
    #[arg(long, conflicts_with_all = ["clients", "list", "only", "skip", "surface", "editor_package"])]
    unity_package: bool,
    /// Replace or delete that package's files even if you changed them
    #[arg(long, requires = "unity_package")]
    discard_changes: bool,
    /// Add MCP for Unity, which has the commands for an open editor, as a plan. With no client named, do only that
    #[arg(long)]
    editor_package: bool,
    /// Do not offer that package
    #[arg(long, conflicts_with = "editor_package")]
    no_editor_package: bool,
    /// Say yes to the plan of --editor-package or --unity-package without being asked
    #[arg(long, short)]
    yes: bool,
}

const NO_SURFACE: &str = "none";

fn part() -> impl TypedValueParser<Value = Part> {
    PossibleValuesParser::new(Part::ALL.iter().map(|part| part.name()))
        .try_map(|name| Part::ALL.iter().copied().find(|part| part.name() == name).ok_or("no such part"))
}

pub fn run(commands: &Commands, Command::Setup(arguments): Command) -> Result<Reply> {
    let named = arguments.clients.iter().map(|name| Client::named(name)).collect::<Result<Vec<_>>>()?;
    let root = Files::find_root(&commands.start)?;
    let tools = match arguments.surface.as_deref().map(str::to_lowercase) {
        None => Tools::AsTheyAre,
        Some(name) if name == NO_SURFACE => Tools::Own,
        Some(name) => Tools::Surface { name, has_underscores: arguments.underscore_names },
    };
    // The skill teaches our own tools, which a surface does not offer.
    let is_of_use = |part: &Part| *part != Part::Skill || !matches!(tools, Tools::Surface { .. });
    let setup = Setup::new(root.clone())?.offering(tools.clone());
    if arguments.unity_package {
        return own_package(commands, &setup, &arguments);
    } else if arguments.print && arguments.remove {
        return Err(Error::invalid("--print shows a removal only with --unity-package.").next_step("Leave one out."));
    } else if arguments.list {
        return Ok(list(&setup.clients()));
    } else if arguments.editor_package && named.is_empty() {
        return add_package(commands, arguments.yes, false);
    }
    let clients = match named.is_empty() {
        false => named,
        true if arguments.remove => setup.removable(),
        true => Some(setup.detected()).filter(|found| !found.is_empty()).ok_or_else(|| {
            Error::not_found("No agent client was found in this project or on this machine.")
                .accepted(CLIENTS.iter().map(|client| client.name))
                .next_step("Name yours, as in `scenewright setup claude-code`.")
        })?,
    };
    let parts: Vec<_> = match &arguments.only[..] {
        [] if arguments.print && arguments.skip.is_empty() => vec![Part::Server],
        [] => Part::ALL.iter().copied().filter(|part| !arguments.skip.contains(part) && is_of_use(part)).collect(),
        only => only.to_vec(),
    };
    if arguments.print {
        return print(commands, &setup, &clients, &parts);
    } else if arguments.remove {
        return Ok(setup.remove(&clients, &parts)?.into());
    }

    let mut report = setup.install(&clients, &parts)?;
    let is_set_up = !report.clients.is_empty() && parts.contains(&Part::Server);
    let is_offered =
        is_set_up && !arguments.no_editor_package && editor_package::version(&Files::open(&root)?).is_none();
    let can_ask = report.has_changed() && !commands.json && io::stdin().is_terminal() && io::stderr().is_terminal();
    let is_planned = arguments.editor_package || (is_offered && can_ask);
    if is_offered && !is_planned {
        report.next_steps.push(format!("{OFFER} `scenewright setup --editor-package` plans it."));
    }
    if is_set_up && Files::open(&root)?.packages().all(|package| package.name != OWN_PACKAGE) {
        report.next_steps.push(OWN_OFFER.into());
    }
    report.next_steps.extend(is_set_up.then(|| "If anything does not connect, run `scenewright doctor`.".to_owned()));
    let mut reply = Reply::from(report);
    if is_planned {
        if !commands.json {
            // So that the person sees what was done before the question.
            crate::output::print(&reply, false);
            reply.text = None;
        }
        let added = Reply::from(add_package(commands, arguments.yes, !arguments.editor_package));
        if reply.verdict == Verdict::Done && added.verdict != Verdict::Done && arguments.editor_package {
            (reply.verdict, reply.json["status"]) = (Verdict::Failed, "failed".into());
        }
        reply.text = added.text.map(|text| format!("\n{text}"));
        reply.json["editor_package"] = added.json;
    }
    Ok(reply)
}

const OFFER: &str = "Optional: live changes, tests and builds in an open editor need MCP for Unity's package.";
const OWN_OFFER: &str =
    "Optional: `scenewright setup --unity-package` lets an agent play the game, and work while Unity is open.";

fn own_package(commands: &Commands, setup: &Setup, arguments: &Arguments) -> Result<Reply> {
    let op = if arguments.remove { "remove_scenewright" } else { "install_scenewright" };
    let plan = commands.run("unity_packages", op, json!({"discard_changes": arguments.discard_changes}))?;
    let Some(plan_id) = plan.json["plan_id"].as_str().filter(|_| !arguments.print) else { return Ok(plan) };
    setup.note_program();
    let consent = crate::approval::Consent { yes: arguments.yes, wait: None };
    crate::approval::apply(commands, Some(plan_id), &consent, false, false)
}

/// An offer is asked even where the mode would let the plan run unasked.
fn add_package(commands: &Commands, yes: bool, is_offer: bool) -> Result<Reply> {
    let plan = commands.run("unity_packages", "add", editor_package::arguments())?;
    let Some(plan_id) = plan.json["plan_id"].as_str() else { return Ok(plan) };
    if is_offer && input::ask(&format!("\n{OFFER}\n\n{}", plan.text.as_deref().unwrap_or_default())) != Some(true) {
        commands.session()?.decline(plan_id)?;
        let text = "The package was not added. `scenewright setup --editor-package` offers it again.";
        return Ok(Reply { text: Some(text.into()), ..json!({"status": "declined", "text": text}).into() });
    }
    let mut applied = crate::approval::apply(
        commands,
        Some(plan_id),
        &crate::approval::Consent { yes: yes || is_offer, wait: None },
        false,
        false,
    )?;
    if let (Verdict::Done, Some(text)) = (applied.verdict, &mut applied.text) {
        *text = format!("{}\nNext, in Unity, choose the stdio transport in Window > MCP for Unity.", text.trim_end());
    }
    Ok(applied)
}

/// One file's text is all of stdout, so that it can be piped.
fn print(commands: &Commands, setup: &Setup, clients: &[&'static Client], parts: &[Part]) -> Result<Reply> {
    let files = setup.print(clients, parts)?;
    let text = match &files[..] {
        [] => return Err(Error::not_found("That client has no such part.").next_step("`--list` shows the parts.")),
        [only] => {
            if !commands.json {
                eprintln!("For {}:", escape_hidden(&only.file));
            }
            only.text.clone()
        }
        all => all.iter().map(|each| format!("For {}:\n{}\n", each.file, each.text)).collect(),
    };
    let text = text.lines().map(escape_hidden).collect::<Vec<_>>().join("\n");
    Ok(Reply { text: Some(text), ..json!({"files": files}).into() })
}

fn list(clients: &[ClientState]) -> Reply {
    let word = |state| match state {
        None => "-",
        Some(State::Absent) => "absent",
        Some(State::Current) => "current",
        Some(State::Outdated) => "outdated",
        Some(State::Unreadable) => "unreadable",
    };
    let row = |[name, used, server, skill, hook, file]: [&str; 6]| {
        format!("{name:<16}{used:<8}{server:<12}{skill:<12}{hook:<12}{}", escape_hidden(file))
    };
    let rows = clients.iter().map(|it| {
        let used = if it.detected { "yes" } else { "no" };
        row([it.client.name, used, word(Some(it.server)), word(it.skill), word(it.hook), &it.file])
    });
    let lines: Vec<_> =
        [row(["CLIENT", "IN USE", "SERVER", "SKILL", "HOOK", "FILE"])].into_iter().chain(rows).collect();
    Reply { text: Some(lines.join("\n")), ..json!({"clients": clients}).into() }
}
