//! `doctor`.

use clap::{Args, Subcommand};
use scenewright_engine::{Code, Error, Reply, Result};
use scenewright_setup::Machine;
use scenewright_setup::doctor::{self, trial};

use crate::commands::Commands;
use crate::{input, progress};

#[derive(Subcommand)]
pub enum Command {
    /// Look at the project, Unity, the compiler, the editor link and the clients, and say how to mend each fault
    #[command(after_help = "Without --editor it changes nothing. Exit status: 1 if it finds an error.")]
    Doctor(Arguments),
}

#[derive(Args)]
pub struct Arguments {
    /// Try each path to the open editor and the game in a scratch scene, and print a report that you can send us
    #[arg(long)]
    editor: bool,
    /// Do that without being asked
    #[arg(long, short, requires = "editor")]
    yes: bool,
}

pub fn run(commands: &Commands, Command::Doctor(arguments): Command) -> Result<Reply> {
    let machine = Machine::of_process()?;
    if !arguments.editor {
        return Ok(doctor::examine(&commands.start, machine).into());
    }
    if !arguments.yes && input::ask(trial::WARNING) != Some(true) {
        let error = Error::new(Code::NeedsApproval, format!("Nothing ran. {}", trial::WARNING));
        return Err(error.next_step("If you agree, run `scenewright doctor --editor --yes`."));
    }
    progress::shown(|progress| trial::run(&commands.start, &machine, progress))
}
