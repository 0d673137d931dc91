//! Picks the next action at random from what the game offers.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::Step;
use crate::driver::items;
use crate::recorder::stable_target;

/// Quick, since the number of actions matters more than their grace.
const SPEED: u32 = 6_000;
const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const TEXTS: [&str; 9] = ["", " ", "0", "-1", "2147483648", "abc", "3.5", "<b>{0}%s'\"\\", "日本語 é 😀"];
const LONG_TEXT: usize = 300;

pub struct Monkey<'a> {
    pub random: Rng,
    /// An object whose path or text holds one of these is left alone.
    pub avoid: &'a [String],
    pub keys: &'a [String],
}

impl Monkey<'_> {
    /// `offered` are the rows of `actions`. `None` if there is nothing to do.
    pub fn choose(&mut self, offered: &[Json]) -> Option<Step> {
        let is_avoided = |object: &&Json| {
            let words = ["path", "text"].map(|key| object[key].as_str().unwrap_or_default().to_lowercase());
            self.avoid.iter().any(|avoided| words.iter().any(|words| words.contains(&avoided.to_lowercase())))
        };
        let objects: Vec<_> = offered.iter().filter(|object| !is_avoided(object) && !ops(object).is_empty()).collect();
        let choices = objects.len() + self.keys.len();
        let choice = (choices > 0).then(|| self.below(choices))?;
        let Some(object) = objects.get(choice) else {
            let key = &self.keys[choice - objects.len()];
            return Some(Step::new("input", json!({"keys": [key], "frames": 1 + self.below(20)})));
        };
        let ops = ops(object);
        // What a control is for is worth more tries than the ways to misuse it.
        let usual = ["enter_text", "toggle", "drag", "click"].into_iter().find(|op| ops.contains(op));
        let op = usual.filter(|_| self.below(2) == 0).unwrap_or_else(|| ops[self.below(ops.len())]);
        let details = match op {
            "hold" => json!({"seconds": 0.1 * (1 << self.below(3)) as f64}),
            "enter_text" => {
                json!({"value": TEXTS.get(self.below(TEXTS.len() + 1)).map_or("W".repeat(LONG_TEXT), |text| (*text).into())})
            }
            "drag" => json!({"to": stable_target(objects[self.below(objects.len())]), "speed": SPEED}),
            "swipe" | "scroll" => json!({"direction": DIRECTIONS[self.below(DIRECTIONS.len())], "speed": SPEED}),
            _ => json!({}),
        };
        let mut step = Step::new(op, stable_target(object).into());
        step.args.append(&mut Step::new(op, details).args);
        Some(step)
    }

    /// The same on every platform, which a `usize` would not be.
    fn below(&mut self, end: usize) -> usize {
        self.random.u32(..end as u32) as usize
    }
}

/// The game's own operators are left out, since nothing says what their arguments are.
fn ops(object: &Json) -> Vec<&str> {
    items(&object["ops"]).iter().filter_map(Json::as_str).filter(|op| *op != "operate").collect()
}
