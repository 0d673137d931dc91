//! The `scenewright` command.

mod approval;
mod args;
mod avatar;
mod check;
mod commands;
mod compile;
mod demo;
mod diff;
mod doctor;
mod game;
mod hook;
mod input;
mod link;
mod output;
mod oversight;
mod panel;
mod picture;
mod progress;
mod refactor;
mod rest;
mod results;
mod search;
mod serve;
mod setup;
mod shell;
mod surface;
mod udon;
mod words;

use std::path::PathBuf;
use std::process::ExitCode;
use std::thread::{self, JoinHandle};

use clap::{CommandFactory, Parser};
use scenewright_engine::{Error, Reply, Result, STACK_BYTES, registry};
use serde_json::json;

use crate::approval::Consent;
use crate::args::{Cli, Command, Mode};
use crate::commands::Commands;

/// A command is short and mostly allocates, and the system's allocator grows its heap a page at a time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Cli { project, json, reply_to, mode } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => return hook::misused(&usage).unwrap_or_else(|| misused(&usage)),
    };
    if let Some(file) = reply_to {
        output::REPLY_FILE.get_or_init(|| file);
    }
    scenewright_engine::ship_own_package(include!(concat!(env!("OUT_DIR"), "/unity_package.rs")));
    // A client that reads Cursor's file without filling in its variable starts the server in the project.
    let project = project.filter(|project| project.as_os_str() != scenewright_setup::WORKSPACE_VARIABLE);
    let start = project.clone().unwrap_or_else(|| ".".into());
    let command = match mode {
        Mode::Mcp(choice) => return serve(start, &choice),
        Mode::Serve(arguments) => return serve::run(project, *arguments, json),
        Mode::Panel(arguments) => return panel::run(project, &arguments, json),
        Mode::Link(action) => return output::print(&link::run(&action).into(), json),
        Mode::Hook(action) => return hook::run(project, action, json),
        Mode::Once(command) => *command,
    };
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run(&Commands { start, json }, command));
    let reply = match worker.map(JoinHandle::join) {
        Ok(Ok(result)) => result.into(),
        Ok(Err(_panic)) => Reply::crashed(),
        Err(error) => Error::io("start a thread", &error).into(),
    };
    output::print(&reply, json)
}

fn run(commands: &Commands, command: Command) -> Result<Reply> {
    match command {
        Command::Demo { dir } => demo::run(&dir),
        Command::Tools { words } => commands::tools(&words),
        Command::Describe { tool, op } => commands::describe(&tool, op.as_deref()),
        Command::Call { tool, op, args } => commands.call(&tool, &op, args.as_deref()),
        Command::Plan { file } => commands.plan(&file),
        Command::Apply { plan_id, yes, wait, keep, strict } => {
            approval::apply(commands, plan_id.as_deref(), &Consent { yes, wait }, keep, strict)
        }
        Command::Undo { plan_id, yes, wait } => approval::undo(commands, plan_id.as_deref(), &Consent { yes, wait }),
        Command::Oversight(command) => oversight::run(commands, command),
        Command::Log(paging) => commands.log(&paging),
        Command::Tree { file, under, depth, paging } => commands.tree(&file, under, depth, paging),
        Command::Show { file, object, component, paging } => commands.show(&file, object, component, paging),
        Command::Avatar(command) => avatar::run(commands, command),
        Command::Check(command) => check::run(commands, command),
        Command::Compile(command) => compile::run(commands, command),
        Command::Diff(command) => diff::run(commands, command),
        Command::Picture(command) => picture::run(commands, command),
        Command::Refactor(command) => refactor::run(commands, command),
        Command::Search(command) => search::run(commands, command),
        Command::Game(command) => game::run(commands, command),
        Command::Udon(command) => udon::run(commands, command),
        Command::Setup(command) => setup::run(commands, command),
        Command::Doctor(command) => doctor::run(commands, command),
        Command::Shell(command) => shell::run(command),
    }
}

fn serve(start: PathBuf, choice: &surface::Choice) -> ExitCode {
    scenewright_serve::serve_stdio(start, choice.offer()).map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        let error = Error::io("serve MCP", &error).next_step("Start this command from an MCP client.");
        // Stdout belongs to the protocol, so this goes to stderr even with --json.
        output::print(&error.into(), false)
    })
}

/// Also answers `--help` and `--version`.
fn misused(usage: &clap::Error) -> ExitCode {
    let text = usage.to_string();
    let reply = match usage.use_stderr().then(|| usage_error(&text)) {
        None => Reply::from(json!({"text": text})),
        Some(error) => match project_of_misused_change() {
            Some(start) => Commands { start, json: false }.refuse_change(error).into(),
            None => error.into(),
        },
    };
    if std::env::args_os().any(|word| word == "--json") { output::print(&reply, true) } else { usage.exit() }
}

/// A shell that splits the JSON of a `call` makes a usage error, which is a refused attempt to plan like any other.
fn project_of_misused_change() -> Option<PathBuf> {
    let typed = Cli::command().ignore_errors(true).try_get_matches().ok()?;
    let (command, given) = typed.subcommand()?;
    let word = |name| given.get_one::<String>(name).map_or("", String::as_str);
    let is_change = match command {
        "call" => registry::may_change(word("tool"), word("op")),
        "avatar" => given.subcommand_name().is_some_and(|op| registry::may_change("vrc_avatar", &op.replace('-', "_"))),
        _ => command == "plan",
    };
    is_change.then(|| typed.get_one("project").cloned().unwrap_or_else(|| ".".into()))
}

fn usage_error(text: &str) -> Error {
    let (problem, advice) = text.split_once("\n\n").unwrap_or((text, "Try `scenewright --help`."));
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Error::invalid(one_line(problem.trim_start_matches("error: "))).next_step(one_line(advice))
}
