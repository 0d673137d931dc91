//! What a pointer does, as events sent to the user interface. Devices are not touched: that is `input`.

use scenewright_files::{Code, Error, Result};
use scenewright_ops::{Effect, Info};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::{expect_keys, seconds};
use crate::aim::Aim;
use crate::game::LINGER;
use crate::operation::info;
use crate::perform::{LIMIT, Performed};
use crate::selector::Selector;
use crate::verdict::{Need, is_on_screen};
use crate::world::{Point, World};
use crate::{Answer, Game, GameOperation, Play};

/// Pixels a second.
const SPEED: f64 = 1200.0;
const DOUBLE_CLICK_GAP: f64 = 0.1;
const FOR_DEVICES: &str = "For a game that reads the mouse or touches itself, use `unity_game input`.";

#[derive(Deserialize, JsonSchema)]
pub struct Target {
    #[serde(flatten)]
    selector: Selector,
    /// How many seconds to wait for the object to be there, enabled and within reach. Default: 1.
    timeout: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
struct Spot {
    #[serde(flatten)]
    target: Target,
    /// In place of an object: [x, y] in screen pixels, from the bottom left.
    at: Option<Point>,
    /// A screenshot's `size`. With it, points are pixels of that picture, from the top left.
    image_size: Option<Point>,
}

/// A frame that the game holds, and what is meant in it.
pub struct Aimed {
    pub before: World,
    pub target: usize,
    pub point: Point,
}

impl Target {
    pub fn aim(&self, play: &mut Play<'_>, need: Need<'_>) -> Result<Aimed> {
        let (matcher, limit) = (self.selector.clone().required()?, seconds("`timeout`", self.timeout.unwrap_or(1.0))?);
        let (before, at) = Aim { matcher: &matcher, need, inactive: false }.take(play.game()?, limit)?;
        // Only the game's own test calls an object with no point reachable.
        let point = before.objects[at].point().unwrap_or(before.screen.map(|side| side / 2.0));
        Ok(Aimed { before, target: at, point })
    }
}

impl Spot {
    fn aim(&self, play: &mut Play<'_>, need: Need<'_>) -> Result<Aimed> {
        let Some(at) = self.at else { return self.target.aim(play, need) };
        if !self.target.selector.is_empty() {
            return Err(Error::invalid("Name an object or give `at`, but not both."));
        }
        let game = play.game()?;
        let before = game.before()?;
        let point = self.on_screen("at", at, before.screen)?;
        let hit = game.look(&json!({"at": point}), LINGER)?;
        let top = hit.selected().next().and_then(|top| before.place_of(hit.objects[top].id));
        let nothing = || Error::not_found(format!("Nothing takes a pointer at {at:?}.")).next_step(FOR_DEVICES);
        let top = top.ok_or_else(nothing)?;
        // Events go up from what is hit to the first object that handles them.
        let mut upward = std::iter::successors(Some(top), |at| before.parents[*at]);
        let handler = upward.find(|at| need.is_met_by(&before.objects[*at])).unwrap_or(top);
        let (object, path) = (&before.objects[handler], &before.paths[handler]);
        match &object.disabled {
            Some(why) => Err(Error::new(Code::NotDone, format!("{path} is disabled: {why}."))),
            None if need.may_be_met_by(object) => Ok(Aimed { before, target: handler, point }),
            None => Err(Error::invalid(format!("{path} is at {at:?}, and {}.", need.lack())).next_step(FOR_DEVICES)),
        }
    }

    fn on_screen(&self, what: &str, [x, y]: Point, screen: Point) -> Result<Point> {
        let [width, height] = self.image_size.unwrap_or(screen);
        if !is_on_screen([x, y], [width, height]) || width * height == 0.0 {
            return Err(Error::invalid(format!("`{what}` is [{x}, {y}], outside the {width} by {height} pixels.")));
        }
        Ok(self.image_size.map_or([x, y], |_| [x / width * screen[0], (1.0 - y / height) * screen[1]]))
    }
}

impl Aimed {
    pub fn act(&self, game: &mut Game, steps: Vec<Json>) -> Result<Performed> {
        let args = json!({"target": self.before.objects[self.target].id, "steps": steps});
        let mut performed = game.perform_on(&self.before, "act", &args, LIMIT)?;
        performed.answer.json["target"] = self.before.describe(self.target);
        Ok(performed)
    }

    /// The button is down for one frame at least.
    pub fn click(&self, count: u8, seconds: f64) -> Vec<Json> {
        vec![
            json!({"do": "press", "at": self.point, "count": count}),
            json!({"do": "wait", "frames": 1, "seconds": seconds}),
            json!({"do": "release", "click": true}),
        ]
    }

    fn drag(&self, to: Point, speed: Option<f64>) -> Result<Vec<Json>> {
        let seconds = travel((to[0] - self.point[0]).hypot(to[1] - self.point[1]), speed)?;
        Ok(vec![
            json!({"do": "press", "at": self.point}),
            json!({"do": "move", "to": to, "seconds": seconds}),
            json!({"do": "release"}),
        ])
    }
}

fn travel(distance: f64, speed: Option<f64>) -> Result<f64> {
    match speed.unwrap_or(SPEED) {
        speed if speed > 0.0 => Ok(seconds("The way at this `speed`", distance / speed)?.as_secs_f64()),
        _ => Err(Error::invalid("`speed` must be above 0.")),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected up, down, left, right or [x, y]")]
enum Direction {
    Named(String),
    Vector(Point),
}

impl Direction {
    fn times(&self, distance: f64) -> Result<Point> {
        let [x, y] = match self {
            Self::Vector(vector) => *vector,
            Self::Named(name) => match name.to_ascii_lowercase().as_str() {
                "up" => [0.0, 1.0],
                "down" => [0.0, -1.0],
                "left" => [-1.0, 0.0],
                "right" => [1.0, 0.0],
                _ => [0.0, 0.0],
            },
        };
        match x.hypot(y) {
            _ if !(distance > 0.0 && distance <= 1e6) => {
                Err(Error::invalid("`distance` is above 0, and 1000000 at most."))
            }
            length if length.is_normal() => Ok([x / length * distance, y / length * distance]),
            _ => Err(Error::invalid("`direction` is up, down, left, right, or an [x, y] other than [0, 0].")),
        }
    }
}

/// Clicks an object of uGUI, UI Toolkit or the world, if a player could: a target that is disabled, covered or off the
/// screen is refused with the cause. The answer has what `changes` within a frame, and new `errors` in the log.
#[derive(Deserialize, JsonSchema)]
pub struct Click {
    #[serde(flatten)]
    spot: Spot,
}

impl GameOperation for Click {
    const INFO: Info = info("click", Effect::Act, "Click a button in the running game", r#"{"text": "Start"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let aimed = self.spot.aim(play, Need::Click)?;
        Ok(aimed.act(play.game()?, aimed.click(1, 0.0))?.answer)
    }
}

/// Clicks twice, a tenth of a second apart.
#[derive(Deserialize, JsonSchema)]
pub struct DoubleClick {
    #[serde(flatten)]
    spot: Spot,
}

impl GameOperation for DoubleClick {
    const INFO: Info = info("double_click", Effect::Act, "Click twice in the running game", r#"{"name": "Sword"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let aimed = self.spot.aim(play, Need::Click)?;
        let gap = vec![json!({"do": "wait", "frames": 1, "seconds": DOUBLE_CLICK_GAP})];
        Ok(aimed.act(play.game()?, [aimed.click(1, 0.0), gap, aimed.click(2, 0.0)].concat())?.answer)
    }
}

/// Presses an object, holds it, and lets go.
#[derive(Deserialize, JsonSchema)]
pub struct Hold {
    #[serde(flatten)]
    spot: Spot,
    /// In real time. Default: 1.
    seconds: Option<f64>,
}

impl GameOperation for Hold {
    const INFO: Info =
        info("hold", Effect::Act, "Click and hold in the running game", r#"{"name": "Charge", "seconds": 2}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let held = seconds("`seconds`", self.seconds.unwrap_or(1.0))?.as_secs_f64();
        let aimed = self.spot.aim(play, Need::Hold)?;
        Ok(aimed.act(play.game()?, aimed.click(1, held))?.answer)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected [x, y], or a map that names an object")]
enum Destination {
    Point(Point),
    Object(Map<String, Json>),
}

/// Drags an object and drops it on another, or at a point.
#[derive(Deserialize, JsonSchema)]
pub struct Drag {
    #[serde(flatten)]
    spot: Spot,
    /// An object within reach, as a map with `path`, `name`, `text`, `texture`, `id` or `index`. Or [x, y].
    to: Destination,
    /// Pixels a second. Default: 1200.
    speed: Option<f64>,
}

impl GameOperation for Drag {
    const INFO: Info =
        info("drag", Effect::Act, "Drag and drop in the running game", r#"{"name": "Sword", "to": {"name": "Slot"}}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let named = match self.to {
            Destination::Object(named) => named,
            Destination::Point(to) => {
                let aimed = self.spot.aim(play, Need::Drag)?;
                let to = self.spot.on_screen("to", to, aimed.before.screen)?;
                return Ok(aimed.act(play.game()?, aimed.drag(to, self.speed)?)?.answer);
            }
        };
        expect_keys("`to`", &named, &Selector::KEYS)?;
        let matcher = Self::INFO.arguments::<Selector>(named.into())?.required()?;
        let mut aimed = self.spot.aim(play, Need::Drag)?;
        let (game, aim) = (play.game()?, Aim { matcher: &matcher, need: Need::Reach, inactive: false });
        let at = aim.find_in(game, &mut aimed.before)?.map_err(|verdict| aim.explained(game, verdict))?;
        let to = aimed.before.objects[at].point();
        let to = to.ok_or_else(|| Error::invalid(format!("{} is not in view of a camera.", aimed.before.paths[at])))?;
        let mut answer = aimed.act(game, aimed.drag(to, self.speed)?)?.answer;
        answer.json["destination"] = aimed.before.describe(at);
        Ok(answer)
    }
}

/// Presses an object, moves in a straight line, and lets go.
#[derive(Deserialize, JsonSchema)]
pub struct Swipe {
    #[serde(flatten)]
    spot: Spot,
    /// up, down, left, right, or [x, y] with y up.
    direction: Direction,
    /// In screen pixels. Default: 200.
    distance: Option<f64>,
    /// Pixels a second. Default: 1200.
    speed: Option<f64>,
}

impl GameOperation for Swipe {
    const INFO: Info =
        info("swipe", Effect::Act, "Swipe in the running game", r#"{"name": "Cards", "direction": "left"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let [x, y] = self.direction.times(self.distance.unwrap_or(200.0))?;
        let aimed = self.spot.aim(play, Need::Swipe)?;
        Ok(aimed.act(play.game()?, aimed.drag([aimed.point[0] + x, aimed.point[1] + y], self.speed)?)?.answer)
    }
}

/// Turns the wheel over an object, as to bring an item of a list into view.
#[derive(Deserialize, JsonSchema)]
pub struct Scroll {
    #[serde(flatten)]
    spot: Spot,
    /// Where the view goes: up, down, left, right, or [x, y] with y up.
    direction: Direction,
    /// In the wheel's units, which a view multiplies by its sensitivity. Default: 100.
    distance: Option<f64>,
    /// Units a second. Default: 1200.
    speed: Option<f64>,
}

impl GameOperation for Scroll {
    const INFO: Info =
        info("scroll", Effect::Act, "Scroll a view in the running game", r#"{"name": "List", "direction": "down"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let distance = self.distance.unwrap_or(100.0);
        let ([x, y], seconds) = (self.direction.times(distance)?, travel(distance, self.speed)?);
        let aimed = self.spot.aim(play, Need::Scroll)?;
        // A positive delta moves the content right, which shows what lies to the left.
        let step = json!({"do": "scroll", "at": aimed.point, "by": [0.0 - x, y], "seconds": seconds});
        Ok(aimed.act(play.game()?, vec![step])?.answer)
    }
}
