//! The command line, as typed.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

/// Reads a Unity project and changes it through previewed, undoable plans, with or without the editor.
#[derive(Parser)]
#[command(
    name = "scenewright",
    bin_name = "scenewright",
    version,
    after_help = "Exit status: 0 done, 1 it ran and failed, 2 refused or misused."
)]
pub struct Cli {
    /// The Unity project, or a folder in it [default: found upward from here]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Print one JSON value, errors included
    #[arg(long, global = true)]
    pub json: bool,
    /// For the window in Unity: write the reply to this new file
    #[arg(long, hide = true, value_name = "FILE")]
    pub reply_to: Option<PathBuf>,
    #[command(subcommand)]
    pub mode: Mode,
}

#[derive(Subcommand)]
pub enum Mode {
    #[command(flatten)]
    Once(Box<Command>),
    /// Serve MCP on stdin and stdout
    Mcp(crate::surface::Choice),
    /// Serve MCP over HTTP, and the panel
    Serve(Box<crate::serve::Arguments>),
    /// Open the page on which you approve plans and watch agents
    Panel(crate::panel::Arguments),
    /// Look at, start or stop the process that holds the connections to Unity editors
    #[command(subcommand)]
    Link(crate::link::Action),
    /// The completion check that `setup` gives to clients
    #[command(subcommand)]
    Hook(crate::hook::Action),
}

// Gives one reply, and ends.
#[derive(Subcommand)]
pub enum Command {
    /// Make a new Unity project and build a small coin game in it
    Demo {
        /// A new or empty folder
        dir: PathBuf,
    },
    /// List the operations, or find some from a few words
    Tools { words: Vec<String> },
    /// Show an operation's manual, or a tool's operations
    Describe { tool: String, op: Option<String> },
    /// Run any operation: a read answers, and a change returns its plan
    Call {
        tool: String,
        op: String,
        /// The arguments: JSON, @FILE, or - for stdin
        #[arg(value_name = "JSON")]
        args: Option<String>,
    },
    /// Plan several steps, and write nothing
    Plan {
        /// A file that holds {"steps": [{tool, op, args}]}, or - for stdin
        file: PathBuf,
    },
    /// Run a plan, and read the result back
    Apply {
        /// [default: the newest plan made on the command line]
        plan_id: Option<String>,
        /// Say yes to a risky plan without being asked
        #[arg(long, short)]
        yes: bool,
        /// If it needs a yes, wait this long for one from the panel
        #[arg(long, value_name = "SECONDS")]
        wait: Option<u64>,
        /// After a failure, keep what was done instead of rolling back
        #[arg(long)]
        keep: bool,
        /// Put back files that change during the apply and that the plan did not name
        #[arg(long)]
        strict: bool,
    },
    /// Take back an applied plan
    Undo {
        /// [default: the last plan applied on the command line]
        plan_id: Option<String>,
        /// Say yes to a risky undo without being asked
        #[arg(long, short)]
        yes: bool,
        /// If it needs a yes, wait this long for one from the panel
        #[arg(long, value_name = "SECONDS")]
        wait: Option<u64>,
    },
    /// List what was applied and undone, newest first
    Log(Paging),
    #[command(flatten)]
    Oversight(crate::oversight::Command),
    /// Show the objects of a scene or prefab
    Tree {
        /// A scene or prefab, such as Assets/Scenes/Main.unity
        file: String,
        /// Only what lies under this object
        #[arg(long, value_name = "OBJECT", allow_hyphen_values = true)]
        under: Option<String>,
        /// Only this many levels
        #[arg(long)]
        depth: Option<usize>,
        #[command(flatten)]
        paging: Paging,
    },
    /// Show the values of an object, a component or an asset
    Show {
        /// A scene, a prefab or another asset
        file: String,
        /// In a scene or prefab: a path such as /Level/Coin, or an id from `tree`
        // An id may be negative.
        #[arg(allow_hyphen_values = true)]
        object: Option<String>,
        /// A class name [default: the GameObject's own values]
        component: Option<String>,
        #[command(flatten)]
        paging: Paging,
    },
    #[command(flatten)]
    Search(crate::search::Command),
    #[command(flatten)]
    Check(crate::check::Command),
    #[command(flatten)]
    Diff(crate::diff::Command),
    #[command(flatten)]
    Picture(crate::picture::Command),
    #[command(flatten)]
    Compile(crate::compile::Command),
    #[command(flatten)]
    Refactor(crate::refactor::Command),
    #[command(flatten)]
    Avatar(crate::avatar::Command),
    #[command(flatten)]
    Udon(crate::udon::Command),
    #[command(flatten)]
    Game(crate::game::Command),
    #[command(flatten)]
    Setup(crate::setup::Command),
    #[command(flatten)]
    Doctor(crate::doctor::Command),
    #[command(flatten)]
    Shell(crate::shell::Command),
}

#[derive(Args)]
pub struct Paging {
    /// At most this many entries
    #[arg(long)]
    pub limit: Option<usize>,
    /// Go on where the page before ended
    #[arg(long)]
    pub cursor: Option<String>,
}
