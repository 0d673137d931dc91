//! The flags that several `game` commands share. Each serializes to its operation's arguments.

use clap::Args;
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

pub type Point = [f64; 2];

#[derive(Args, Serialize)]
pub struct Selector {
    /// A name, or a path such as /Canvas/Start, with * and ? within a name and ** across names
    #[arg(value_name = "OBJECT")]
    path: Option<String>,
    /// Its exact name
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// Its exact text, or a button's label
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// The name of its sprite or texture
    #[arg(long)]
    texture: Option<String>,
    /// Its id, from an earlier answer
    #[arg(long)]
    id: Option<u64>,
    /// Which of several matches, from 0
    #[arg(long)]
    index: Option<usize>,
}

#[derive(Args, Serialize)]
pub struct Aimed {
    #[command(flatten)]
    #[serde(flatten)]
    selector: Selector,
    /// How long to wait for the object [default: 1]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
}

#[derive(Args, Serialize)]
pub struct Spot {
    #[command(flatten)]
    #[serde(flatten)]
    target: Aimed,
    /// In place of an object: screen pixels, from the bottom left
    #[arg(long, value_name = "X,Y", value_parser = point)]
    at: Option<Point>,
    /// A screenshot's size: points are then pixels of that picture, from the top left
    #[arg(long, value_name = "WxH", value_parser = point)]
    image_size: Option<Point>,
}

#[derive(Args, Serialize)]
pub struct Motion {
    #[command(flatten)]
    #[serde(flatten)]
    spot: Spot,
    /// up, down, left, right, or X,Y with Y up
    #[arg(long, short, value_parser = point_or_value, allow_hyphen_values = true)]
    direction: Json,
    /// [default: 200 pixels for a swipe, and 100 units of the wheel]
    #[arg(long)]
    distance: Option<f64>,
    /// The distance in a second [default: 1200]
    #[arg(long)]
    speed: Option<f64>,
}

#[derive(Args, Serialize)]
pub struct Condition {
    #[command(flatten)]
    #[serde(flatten)]
    selector: Selector,
    /// [default: appears]
    #[arg(long, value_parser = ["appears", "gone", "usable"])]
    until: Option<String>,
    /// Exactly this many objects must match
    #[arg(long)]
    count: Option<usize>,
    /// The class whose member is compared [default: any]
    #[arg(long)]
    component: Option<String>,
    /// What is compared, such as score or position.y [default: the object's value, else its text]
    #[arg(long)]
    member: Option<String>,
    /// It must be this
    #[arg(long, value_name = "VALUE", value_parser = value, allow_hyphen_values = true)]
    equals: Option<Json>,
    /// It must be anything but this
    #[arg(long, value_name = "VALUE", value_parser = value, allow_hyphen_values = true)]
    not_equals: Option<Json>,
    /// Its text or list must contain this
    #[arg(long, value_name = "VALUE", value_parser = value, allow_hyphen_values = true)]
    contains: Option<Json>,
    /// The least that its number may be
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    at_least: Option<f64>,
    /// The most that its number may be
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    at_most: Option<f64>,
    /// 0 judges the present frame alone [default: 5]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
}

#[derive(Args, Serialize)]
#[command(
    arg_required_else_help = true,
    after_help = "`call unity_game input` also takes a sequence, and a condition to hold until."
)]
pub struct Input {
    /// Keys to hold together, such as w leftShift
    keys: Vec<String>,
    /// Put the mouse here, in screen pixels from the bottom left
    #[arg(long, value_name = "X,Y", value_parser = point)]
    mouse_at: Option<Point>,
    /// Move the mouse by this much
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    mouse_by: Option<Point>,
    /// Hold left, right, middle, forward or back
    #[arg(long = "mouse-button", value_name = "BUTTON")]
    mouse_buttons: Vec<String>,
    /// Turn the wheel once
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    wheel: Option<Point>,
    /// Hold a control, such as buttonSouth, rightTrigger=0.5 or leftStick=0,1
    #[arg(long, value_name = "CONTROL[=VALUE]")]
    #[serde(skip)]
    gamepad: Vec<String>,
    /// Hold a finger at a point, or move it to a second
    #[arg(long = "touch", value_name = "X,Y[:X,Y]", value_parser = touch)]
    touches: Vec<Json>,
    /// Send text as the keyboard's text events
    #[arg(long = "type", value_name = "TEXT", allow_hyphen_values = true)]
    #[serde(rename = "type")]
    typed: Option<String>,
    /// Hold for this many frames [default: 2]
    #[arg(long)]
    frames: Option<u32>,
    /// Hold for this long
    #[arg(long)]
    seconds: Option<f64>,
}

impl Input {
    pub fn into_json(self) -> Json {
        let controls = self.gamepad.iter().map(|typed| match typed.split_once('=') {
            Some((control, level)) => (control.to_owned(), point_or_value(level).unwrap_or_default()),
            None => (typed.clone(), true.into()),
        });
        super::with(&self, json!({"gamepad": controls.collect::<Map<_, _>>()}))
    }
}

pub fn point(typed: &str) -> Result<Point, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let axes = typed.trim_matches(['[', ']', '(', ')']).split_once([',', 'x', 'X', '×']);
    axes.and_then(|(x, y)| Some([number(x)?, number(y)?])).ok_or("write it like 640,360")
}

fn point_or_value(typed: &str) -> Result<Json, &'static str> {
    point(typed).map(|point| json!(point)).or_else(|_| value(typed))
}

/// JSON, or else text. A null would read as a flag that was left out.
fn value(typed: &str) -> Result<Json, &'static str> {
    Ok(serde_json::from_str(typed).ok().filter(|value: &Json| !value.is_null()).unwrap_or_else(|| typed.into()))
}

fn touch(typed: &str) -> Result<Json, &'static str> {
    let (from, to) = typed.split_once(':').map_or((typed, None), |(from, to)| (from, Some(to)));
    Ok(json!({"from": point(from)?, "to": to.map(point).transpose()?}))
}
