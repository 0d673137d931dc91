//! `game`: plays the running game.

mod arguments;
mod devices;
mod scenario;
mod words;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use scenewright_engine::{Reply, Result};
use serde::Serialize;
use serde_json::{Value as Json, json};

use self::arguments::{Aimed, Condition, Input, Motion, Point, Selector, Spot, point};
use crate::args::Paging;
use crate::commands::{Commands, worded};
use crate::{input, picture};

pub const TOOL: &str = "unity_game";

#[derive(Subcommand)]
pub enum Command {
    /// Look at and play the running game
    Game(Box<Game>),
}

#[derive(Args)]
pub struct Game {
    /// Which game, if several run: its id, product, device or platform, or `editor`
    #[arg(long, global = true)]
    game: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// List the games that are connected, and those that were turned away
    List,
    /// Send this project's commands to one of several games
    Choose {
        /// [default: go back to the project's only game]
        #[arg(value_name = "GAME")]
        chosen: Option<String>,
    },
    /// Show the loaded scenes, the frame and the clock
    #[command(visible_alias = "scenes")]
    State,
    /// List what a player can do now
    Actions {
        /// Also what is disabled, covered or off the screen
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        paging: Paging,
    },
    /// List objects
    Find {
        #[command(flatten)]
        selector: Selector,
        /// Inactive objects too
        #[arg(long)]
        inactive: bool,
        #[command(flatten)]
        paging: Paging,
    },
    /// Show an object's components and their values
    Inspect(Inspect),
    /// Save a picture of the screen, and list the elements on it
    Screenshot {
        /// A .png or .jpg file, or a folder [default: the folder `pictures` of Scenewright's home]
        #[arg(long, short)]
        out: Option<PathBuf>,
        /// [default: by --out, else jpeg]
        #[arg(long, ignore_case = true, value_parser = ["jpeg", "jpg", "png"])]
        format: Option<String>,
        /// The most that the long side may have [default: 1568]
        #[arg(long)]
        max_pixels: Option<u32>,
        /// Of a JPEG, from 1 to 100 [default: 75]
        #[arg(long)]
        quality: Option<u32>,
    },
    /// Show the player's log
    Log {
        /// Only entries with a higher number
        #[arg(long, value_name = "NUMBER")]
        after: Option<u64>,
        /// Only this level and worse
        #[arg(long, value_parser = ["info", "warning", "error"])]
        level: Option<String>,
        /// At most this many entries
        #[arg(long)]
        limit: Option<usize>,
    },
    /// Wait until an object appears, goes, can be used or has a value
    Wait(Condition),
    /// Click an object, or a point
    Click(Spot),
    /// Click twice
    DoubleClick(Spot),
    /// Press, hold and let go
    Hold {
        #[command(flatten)]
        spot: Spot,
        /// [default: 1]
        #[arg(long)]
        seconds: Option<f64>,
    },
    /// Flip a toggle, or set it
    Toggle {
        #[command(flatten)]
        target: Aimed,
        /// Leave it on
        #[arg(long)]
        on: bool,
        /// Leave it off
        #[arg(long, conflicts_with = "on")]
        off: bool,
    },
    /// Replace the text of an input field, and submit it
    EnterText {
        #[command(flatten)]
        target: Aimed,
        /// The new text
        #[arg(long, allow_hyphen_values = true)]
        value: String,
    },
    /// Drag an object, and drop it on another or at a point
    Drag {
        #[command(flatten)]
        spot: Spot,
        /// The path or name of the object to drop it on
        #[arg(long, value_name = "OBJECT", required_unless_present_any = ["to_id", "to_point"])]
        to: Option<String>,
        /// The id of the object to drop it on
        #[arg(long, value_name = "ID")]
        to_id: Option<u64>,
        /// Where to drop it
        #[arg(long, value_name = "X,Y", value_parser = point, conflicts_with_all = ["to", "to_id"])]
        to_point: Option<Point>,
        /// Pixels a second [default: 1200]
        #[arg(long)]
        speed: Option<f64>,
    },
    /// Press, move in a line and let go
    Swipe(Motion),
    /// Turn the wheel over an object
    Scroll(Motion),
    /// Run one of the game's own operators on an object
    Operate {
        operator: String,
        #[command(flatten)]
        target: Aimed,
        /// Its arguments: JSON, @FILE, or - for stdin
        #[arg(long, value_name = "JSON")]
        args: Option<String>,
    },
    /// Hold keys, mouse buttons, fingers or gamepad controls, and release them
    Input(Input),
    /// Stop the game's time
    Pause,
    /// Let its time run again
    Resume,
    /// Let some frames pass, and pause
    Step {
        #[arg(default_value_t = 1)]
        frames: u32,
    },
    /// Set the time scale
    TimeScale { scale: f64 },
    /// Load a scene in place of those that are loaded
    LoadScene { name: String },
    #[command(flatten)]
    Scenario(scenario::Action),
    /// Let players on other devices join, and show the address and token that they need
    Allow(devices::Allow),
    /// Disconnect players on other devices, and forget their token
    Deny,
}

#[derive(Args, Serialize)]
struct Inspect {
    #[command(flatten)]
    #[serde(flatten)]
    target: Aimed,
    /// Only this class
    component: Option<String>,
    /// Only these fields and properties
    #[arg(long = "member", value_name = "NAME", value_delimiter = ',')]
    members: Option<Vec<String>>,
    /// It may be inactive
    #[arg(long)]
    inactive: bool,
    /// Only an object that a pointer can reach counts
    #[arg(long)]
    reachable: bool,
}

pub fn run(commands: &Commands, Command::Game(game): Command) -> Result<Reply> {
    let Game { game, action } = *game;
    let call = |op: &str, mut args: Json, words: fn(&Json) -> String| {
        if args["game"].is_null() {
            args["game"] = json!(game);
        }
        Ok(worded(commands.run(TOOL, op, args)?, words))
    };
    let act = |op: &str, args: Json| call(op, args, words::outcome);
    match action {
        Action::List => call("games", json!({}), words::games),
        Action::Choose { chosen } => call("choose", json!({"game": chosen}), words::choice),
        Action::State => call("state", json!({}), words::state),
        Action::Actions { all, paging } => {
            call("actions", commands.paged(json!({"reachable": !all}), paging), words::actions)
        }
        Action::Find { selector, inactive, paging } => {
            call("find", commands.paged(with(selector, json!({"inactive": inactive})), paging), words::objects)
        }
        Action::Inspect(inspect) => call("inspect", with(inspect, json!({"limit": usize::MAX})), words::inspection),
        Action::Screenshot { out, format, max_pixels, quality } => {
            let by_name = out.as_ref().and_then(|out| out.extension()).is_some_and(|it| it.eq_ignore_ascii_case("png"));
            let format = format.map(|format| format.to_lowercase()).or(by_name.then(|| "png".to_owned()));
            let args = json!({"game": game, "format": format, "max_pixels": max_pixels, "quality": quality});
            Ok(worded(picture::saved(commands, commands.run(TOOL, "screenshot", args)?, out)?, words::screenshot))
        }
        Action::Log { after, level, limit } => {
            let limit = limit.or((!commands.json).then_some(usize::MAX));
            call("log", json!({"after": after, "level": level, "limit": limit}), words::log)
        }
        Action::Wait(condition) => act("wait", json!(condition)),
        Action::Click(spot) => act("click", json!(spot)),
        Action::DoubleClick(spot) => act("double_click", json!(spot)),
        Action::Hold { spot, seconds } => act("hold", with(spot, json!({"seconds": seconds}))),
        Action::Toggle { target, on, off } => act("toggle", with(target, json!({"on": (on || off).then_some(on)}))),
        Action::EnterText { target, value } => act("enter_text", with(target, json!({"value": value}))),
        Action::Drag { spot, to, to_id, to_point, speed } => {
            let to = to_point.map_or_else(|| json!({"path": to, "id": to_id}), |point| json!(point));
            act("drag", with(spot, json!({"to": to, "speed": speed})))
        }
        Action::Swipe(motion) => act("swipe", json!(motion)),
        Action::Scroll(motion) => act("scroll", json!(motion)),
        Action::Operate { operator, target, args } => {
            let args = args.as_deref().map(input::arguments).transpose()?;
            act("operate", with(target, json!({"operator": operator, "args": args})))
        }
        Action::Input(input) => act("input", input.into_json()),
        Action::Pause => act("time", json!({"paused": true})),
        Action::Resume => act("time", json!({"paused": false})),
        Action::Step { frames } => act("time", json!({"step": frames})),
        Action::TimeScale { scale } => act("time", json!({"scale": scale})),
        Action::LoadScene { name } => act("load_scene", json!({"name": name})),
        Action::Scenario(action) => scenario::run(commands, game, action),
        Action::Allow(allow) => devices::allow(&commands.session()?, &allow),
        Action::Deny => devices::deny(&commands.session()?),
    }
}

fn with(shared: impl Serialize, own: Json) -> Json {
    let mut args = json!(shared);
    own.as_object().into_iter().flatten().for_each(|(name, value)| args[name] = value.clone());
    args
}
