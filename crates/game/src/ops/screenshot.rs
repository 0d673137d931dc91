//! The game's screen, and where its elements are in the picture.

use scenewright_files::{Error, Result};
use scenewright_link::package::Request;
use scenewright_ops::{Effect, Image, Info, page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::game::LINGER;
use crate::operation::info;
use crate::verdict::Need;
use crate::world::{Point, World};
use crate::{Answer, GameOperation, Play};

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    #[default]
    #[serde(alias = "jpg", alias = "JPG", alias = "JPEG")]
    Jpeg,
    #[serde(alias = "PNG")]
    Png,
}

/// Takes a picture of the game's screen. `elements` has each control and text that is on it, with its `bounds` in the
/// picture as [x, y, width, height] from the top left. To click by position, pass a point of the picture as `at`, and the
/// picture's `size` as `image_size`.
#[derive(Deserialize, JsonSchema)]
pub struct Screenshot {
    /// Default: jpeg. Small text and pixel art are clearer as png.
    format: Option<Format>,
    /// The most that the long side may have, from 16 to 8192. It is never scaled up. Default: 1568.
    max_pixels: Option<u32>,
    /// Of a JPEG, from 1 to 100. Default: 75.
    quality: Option<u32>,
}

#[derive(Deserialize)]
struct Shot {
    data: String,
    size: [u32; 2],
    screen: [u32; 2],
}

impl GameOperation for Screenshot {
    const INFO: Info =
        info("screenshot", Effect::Read, "See the running game, with its elements' bounds", r#"{"max_pixels": 800}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let (max_pixels, quality) = (self.max_pixels.unwrap_or(1568), self.quality.unwrap_or(75));
        if !(16..=8192).contains(&max_pixels) || !(1..=100).contains(&quality) {
            return Err(Error::invalid("`max_pixels` is from 16 to 8192, and `quality` from 1 to 100."));
        }
        let format = if matches!(self.format.unwrap_or_default(), Format::Png) { "png" } else { "jpeg" };
        let game = play.game()?;
        let world = game.look(&json!({"only": "ui", "probe": true}), LINGER)?;
        let args = json!({"format": format, "max_pixels": max_pixels, "quality": quality});
        let Shot { data, size, screen } = game.read(Request::new("screenshot", &args))?.value;
        let is_label =
            |at: usize| world.owners[at].is_some_and(|owner| owner != at && world.text(owner) == world.text(at));
        let shown = world.selected().filter(|at| !is_label(*at));
        let elements: Vec<_> = shown.filter_map(|at| element(&world, at, size.map(f64::from))).collect();
        let page = page(&elements, None, None, |element| Ok(element.clone()))?;
        let json =
            json!({"frame": world.frame, "size": size, "screen": screen, "total": page.total, "elements": page.items});
        Ok(Answer { images: vec![Image { mime_type: format!("image/{format}"), data }], ..json.into() })
    }
}

/// `None` if no part of it is on the screen.
fn element(world: &World, at: usize, size: Point) -> Option<Json> {
    let (object, [screen_width, screen_height]) = (&world.objects[at], world.screen);
    let [x, y, width, height] = <[f64; 4]>::deserialize(&object.rect).ok()?;
    let (left, right) = (x.max(0.0), (x + width).min(screen_width));
    let (bottom, top) = (y.max(0.0), (y + height).min(screen_height));
    if left >= right || bottom >= top {
        return None;
    }
    let (across, down) = (size[0] / screen_width, size[1] / screen_height);
    let bounds = [left * across, (screen_height - top) * down, (right - left) * across, (top - bottom) * down];
    let mut described = world.describe(at);
    described["bounds"] = json!(bounds.map(|pixels| pixels.round() as i64));
    if let Some(problem) = Need::Click.problem(object, world.screen).filter(|_| object.takes_input()) {
        described["problem"] = problem.into();
    }
    Some(described)
}
