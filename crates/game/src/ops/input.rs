//! Keys, mouse, touch and gamepad as device input. All that is held belongs to one request, and ends with it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use scenewright_files::{Code, Error, Result};
use scenewright_link::package::{Request, Response};
use scenewright_ops::{Effect, Info};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::time::{MAX_FRAMES, Wait};
use super::{expect_keys, seconds};
use crate::condition::{Condition, Test};
use crate::controls::{GAMEPAD, KEYBOARD, MOUSE};
use crate::game::Ending;
use crate::operation::info;
use crate::perform::LIMIT;
use crate::selector::Selector;
use crate::world::Point;
use crate::{Answer, Game, GameOperation, Play};

const MAX_GESTURES: usize = 1_000;
const MAX_FINGERS: usize = 10;
const MAX_TYPED_CHARS: usize = 10_000;
/// A moving finger stops at this many points on its way at most.
const MAX_STOPS: u32 = 30;
const KEYS: [&str; 10] =
    ["keys", "mouse_at", "mouse_by", "mouse_buttons", "wheel", "gamepad", "touches", "type", "frames", "seconds"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Touch {
    /// Where it comes down.
    from: Point,
    /// Where it moves while it is held.
    to: Option<Point>,
}

#[derive(Deserialize, JsonSchema)]
struct Gesture {
    /// Keys to hold, by the Input System's names, such as w, space, leftShift or upArrow.
    #[serde(default)]
    keys: Vec<String>,
    /// Puts the mouse at [x, y], in screen pixels from the bottom left.
    mouse_at: Option<Point>,
    /// One movement of the mouse as [x, y], for a game that reads its delta.
    mouse_by: Option<Point>,
    /// To hold: left, right, middle, forward or back.
    #[serde(default)]
    mouse_buttons: Vec<String>,
    /// One turn of the wheel as [x, y].
    wheel: Option<Point>,
    /// Controls to hold, such as {"leftStick": [0, 1], "rightTrigger": 0.5, "buttonSouth": true}.
    #[serde(default)]
    gamepad: Map<String, Json>,
    /// Fingers to hold, each as {"from": [x, y], "to": [x, y]} in screen pixels.
    #[serde(default)]
    touches: Vec<Touch>,
    /// Text to send as the keyboard's text events.
    r#type: Option<String>,
    /// For how many frames it is held. Default: 2.
    frames: Option<u32>,
    /// For how long it is held, in real time.
    seconds: Option<f64>,
}

/// Holds keys, mouse buttons, fingers and gamepad controls over frames, and then releases them. Code that reads the Input
/// System sees them; Unity lets nothing feed the old Input Manager. Whatever ends the call, nothing stays held.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    #[serde(flatten)]
    first: Gesture,
    /// What follows, each a map of the arguments above. A control stays down if the next holds it too, and `{}` is a pause.
    #[serde(default)]
    then: Vec<Map<String, Json>>,
    /// The arguments of `wait`. The input is held until that condition is met, in place of `frames` and `seconds`.
    until: Option<Map<String, Json>>,
}

/// The steps so far, and the controls that they leave held.
#[derive(Default)]
struct Script {
    steps: Vec<Json>,
    held: BTreeMap<String, Json>,
    frames: u32,
    seconds: f64,
}

impl Gesture {
    fn controls(&self) -> Result<BTreeMap<String, Json>> {
        let keys = self.keys.iter().map(|key| KEYBOARD.path(key));
        let buttons = keys.chain(self.mouse_buttons.iter().map(|button| MOUSE.path(button)));
        let pad = self.gamepad.iter().map(|(name, value)| {
            let path = GAMEPAD.path(name)?;
            let is_axis = |axis: &f64| (-1.0..=1.0).contains(axis);
            let level = value.as_f64().or(value.as_bool().map(f64::from)).filter(|level| (0.0..=1.0).contains(level));
            let (value, form) = match path.ends_with("Stick") {
                true => {
                    (json!(Point::deserialize(value).ok().filter(|it| it.iter().all(is_axis))), "[x, y], from -1 to 1")
                }
                false => (json!(level), "true, or a number from 0 to 1"),
            };
            if value.is_null() { Err(Error::invalid(format!("`{name}` takes {form}."))) } else { Ok((path, value)) }
        });
        buttons.map(|path| Ok((path?, json!(1)))).chain(pad).collect()
    }
}

impl Script {
    fn add(&mut self, gesture: &Gesture) -> Result<()> {
        let typed = gesture.r#type.as_deref().unwrap_or_default();
        let frames = gesture.frames.unwrap_or(if gesture.seconds.is_some() { 1 } else { 2 });
        let time = seconds("`seconds`", gesture.seconds.unwrap_or(0.0))?.as_secs_f64();
        (self.frames, self.seconds) = (self.frames.saturating_add(frames), self.seconds + time);
        seconds("The whole input", self.seconds)?;
        if frames == 0 {
            return Err(Error::invalid("`frames` must be at least 1, or the game would see nothing."));
        }
        if self.frames > MAX_FRAMES || gesture.touches.len() > MAX_FINGERS || typed.chars().count() > MAX_TYPED_CHARS {
            let limits = format!("{MAX_FRAMES} frames, {MAX_FINGERS} fingers and {MAX_TYPED_CHARS} typed characters");
            return Err(Error::new(Code::Limit, format!("An input has {limits} at most.")));
        }
        for (control, point) in [("position", gesture.mouse_at), ("delta", gesture.mouse_by), ("scroll", gesture.wheel)]
        {
            self.steps.extend(point.map(|point| set(&format!("<Mouse>/{control}"), &json!(point))));
        }
        self.hold(gesture.controls()?);
        self.steps.extend((!typed.is_empty()).then(|| json!({"do": "type", "text": typed})));

        let is_moving = gesture.touches.iter().any(|touch| touch.to.is_some());
        let stops = if is_moving { frames.max((time * 30.0) as u32).clamp(2, MAX_STOPS) } else { 1 };
        for stop in 0..stops {
            self.touch(
                gesture,
                if stop == 0 { "began" } else { "moved" },
                f64::from(stop) / f64::from((stops - 1).max(1)),
            );
            let share = (frames * (stop + 1) / stops - frames * stop / stops).max(1);
            self.steps.push(json!({"do": "wait", "frames": share, "seconds": time / f64::from(stops)}));
        }
        Ok(())
    }

    fn hold(&mut self, controls: BTreeMap<String, Json>) {
        let rest = |value: &Json| if value.is_array() { json!([0, 0]) } else { json!(0) };
        let released = self.held.iter().filter(|(control, _)| !controls.contains_key(*control));
        self.steps.extend(released.map(|(control, value)| set(control, &rest(value))));
        let pressed = controls.iter().filter(|(control, value)| self.held.get(*control) != Some(value));
        self.steps.extend(pressed.map(|(control, value)| set(control, value)));
        self.held = controls;
    }

    fn touch(&mut self, gesture: &Gesture, phase: &str, along: f64) {
        self.steps.extend(gesture.touches.iter().zip(1..).map(|(Touch { from, to }, finger): (_, u8)| {
            let to = to.unwrap_or(*from);
            let at = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * along);
            json!({"do": "touch", "finger": finger, "phase": phase, "at": at})
        }));
    }
}

fn set(control: &str, value: &Json) -> Json {
    json!({"do": "set", "control": control, "value": value})
}

impl GameOperation for Input {
    const INFO: Info = info(
        "input",
        Effect::Act,
        "Press keys, mouse buttons, touches or a gamepad in the running game",
        r#"{"keys": ["w"], "seconds": 1, "then": [{"keys": ["w", "space"]}]}"#,
    );

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        if self.then.len() >= MAX_GESTURES {
            return Err(Error::new(Code::Limit, format!("An input has {MAX_GESTURES} parts at most.")));
        }
        let mut gestures = vec![self.first];
        for next in self.then {
            expect_keys("A part of `then`", &next, &KEYS)?;
            gestures.push(Self::INFO.arguments(next.into())?);
        }
        let mut script = Script::default();
        for (gesture, number) in gestures.iter().zip(1..) {
            script.add(gesture)?;
            if self.until.is_none() || number < gestures.len() {
                script.touch(gesture, "ended", 1.0);
            }
            // A finger that is lifted and put down in one frame would seem to have stayed.
            if !gesture.touches.is_empty() && gestures.get(number).is_some_and(|next| !next.touches.is_empty()) {
                script.steps.push(json!({"do": "wait", "frames": 1}));
            }
        }
        let Some(until) = self.until else {
            script.hold(BTreeMap::new());
            return play.game()?.perform("act", &json!({"steps": script.steps}), LIMIT);
        };
        if !matches!(gestures[..], [Gesture { frames: None, seconds: None, .. }]) {
            return Err(Error::invalid(
                "With `until`, leave out `then`, `frames` and `seconds`. It has its own `timeout`.",
            ));
        }
        expect_keys("`until`", &until, &[&Selector::KEYS[..], &Condition::KEYS, &["timeout"]].concat())?;
        let wait: Wait = Wait::INFO.arguments(until.into())?;
        let (limit, test) = (wait.limit()?, wait.condition.compile()?);
        // The cancellation ends it. This is for a client that hangs.
        script.steps.push(json!({"do": "wait", "seconds": limit.as_secs_f64() + 5.0}));
        hold_until(play.game()?, script.steps, &test, limit)
    }
}

fn hold_until(game: &mut Game, steps: Vec<Json>, test: &Test, limit: Duration) -> Result<Answer> {
    if game.ask("state", &json!({}))?["devices"] != true {
        return Err(Error::invalid("The game cannot do this: device input needs the Input System package."));
    }
    let before = game.before()?;
    let tag = game.start(Request::new("act", &json!({"steps": steps})))?;
    let waited = test.wait(&mut game.beside(), Instant::now(), limit);
    tag.into_iter().for_each(|tag| game.cancel(tag));
    let ending = match game.end(tag, LIMIT) {
        Ending::Replied(Response { frame, logged, result: Err(fault) })
            if ["cancelled", "not_started"].contains(&&*fault.code) =>
        {
            Ending::Replied(Response { frame, logged, result: Ok(json!({})) })
        }
        other => other,
    };
    let mut answer = game.measure(&before, ending)?.answer;
    match waited {
        _ if answer.is_negative => {}
        Err(error) => answer = answer.failed(&error),
        Ok(waited) => {
            let seen = waited.json.as_object().into_iter().flatten().filter(|(key, _)| *key != "frame");
            seen.for_each(|(key, value)| answer.json[key] = value.clone());
            answer.is_negative = waited.is_negative;
        }
    }
    Ok(answer)
}
