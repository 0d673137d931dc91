//! What the game has, and what can be done to it.

use scenewright_files::{Error, Result};
use scenewright_ops::{Effect, Info, page};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::seconds;
use crate::aim::Aim;
use crate::game::LINGER;
use crate::operation::info;
use crate::selector::Selector;
use crate::verdict::{Need, ops_of};
use crate::world::World;
use crate::{Answer, GameOperation, Play};

/// Lists the objects that a player could use now, in uGUI, UI Toolkit and the world. Each has the `ops` that fit it, and
/// the game's own `operators`.
#[derive(Deserialize, JsonSchema)]
pub struct Actions {
    /// False also lists those that are disabled, covered or off the screen, each with its `problem`. Default: true.
    reachable: Option<bool>,
    /// At most this many objects.
    limit: Option<usize>,
    /// `next_cursor` of the page before.
    cursor: Option<String>,
}

impl GameOperation for Actions {
    const INFO: Info = info("actions", Effect::Read, "List what a player can do now in the running game", "{}");

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let game = play.game()?;
        let mut world = game.look(&json!({}), LINGER)?;
        world.absorb(game.look(&json!({"only": "handlers", "probe": true}), 0)?);
        let is_listed = |at: &usize| {
            let object = &world.objects[*at];
            (!ops_of(object).is_empty() || !object.operators.is_empty())
                && (self.reachable == Some(false) || Need::Click.problem(object, world.screen).is_none())
        };
        let listed: Vec<_> = world.selected().filter(is_listed).collect();
        let page = page(&listed, self.limit, self.cursor.as_deref(), |at| Ok(with_uses(&world, *at)))?;
        Ok(page.into_json("actions").into())
    }
}

/// Of an object that was probed.
fn with_uses(world: &World, at: usize) -> Json {
    let (object, mut described) = (&world.objects[at], world.describe(at));
    described["ops"] = ops_of(object).into();
    if !object.operators.is_empty() {
        described["operators"] = json!(object.operators);
    }
    if let Some(point) = object.point() {
        described["point"] = json!(point.map(|axis| axis.round() as i64));
    }
    if let Some(problem) = Need::Click.problem(object, world.screen).filter(|_| object.takes_input()) {
        described["problem"] = problem.into();
    }
    described
}

/// Lists the objects that match, in the hierarchy's order, or all of them. It covers every loaded scene,
/// DontDestroyOnLoad, and the elements of UI Toolkit documents.
#[derive(Deserialize, JsonSchema)]
pub struct Find {
    #[serde(flatten)]
    selector: Selector,
    /// Inactive objects too, after the active ones.
    #[serde(default)]
    inactive: bool,
    /// At most this many objects.
    limit: Option<usize>,
    /// `next_cursor` of the page before.
    cursor: Option<String>,
}

impl GameOperation for Find {
    const INFO: Info = info("find", Effect::Read, "List the running game's objects", r#"{"path": "**/Coin*"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let matcher = self.selector.compile()?;
        let world = play.game()?.look(&json!({"inactive": self.inactive}), 0)?;
        let page = page(&matcher.matches(&world), self.limit, self.cursor.as_deref(), |at| {
            let mut described = world.describe(*at);
            if world.objects[*at].handles("drop") {
                described["takes_drop"] = true.into();
            }
            Ok(described)
        })?;
        Ok(page.into_json("objects").into())
    }
}

/// Gives one object's place, and its components' public and serialized values. A getter that throws is named in that
/// component's `errors`. Getters that make copies, such as `material`, run only if `members` names them.
#[derive(Deserialize, JsonSchema)]
pub struct Inspect {
    #[serde(flatten)]
    selector: Selector,
    /// It may be inactive.
    #[serde(default)]
    inactive: bool,
    /// Only an object that a pointer can reach counts.
    #[serde(default)]
    reachable: bool,
    /// Only this class.
    component: Option<String>,
    /// Only these fields and properties.
    members: Option<Vec<String>>,
    /// How many seconds to wait for the object. Default: 1.
    timeout: Option<f64>,
    /// At most this many components.
    limit: Option<usize>,
    /// `next_cursor` of the page before.
    cursor: Option<String>,
}

impl GameOperation for Inspect {
    const INFO: Info = info("inspect", Effect::Read, "Read an object of the running game", r#"{"name": "Player"}"#);

    fn run(self, play: &mut Play<'_>) -> Result<Answer> {
        let (matcher, limit) = (self.selector.required()?, seconds("`timeout`", self.timeout.unwrap_or(1.0))?);
        let need = if self.reachable { Need::Reach } else { Need::Nothing };
        let game = play.game()?;
        let (mut world, at) = Aim { matcher: &matcher, need, inactive: self.inactive }.take(game, limit)?;
        let id = world.objects[at].id;
        let read = json!({"component": self.component, "members": self.members});
        let closer =
            game.look(&json!({"ids": [id], "inactive": true, "probe": true, "position": true, "read": read}), 0)?;
        if closer.place_of(id).is_none() {
            return Err(Error::not_found(format!("{} was destroyed while it was being read.", world.paths[at])));
        }
        world.absorb(closer);
        let object = &world.objects[at];
        if let Some(class) = self.component.filter(|_| object.components.is_empty()) {
            let all = game.look(&json!({"ids": [id], "inactive": true, "components": true}), 0)?;
            let classes = all.objects.iter().flat_map(|it| &it.components).filter_map(|it| it["type"].as_str());
            return Err(Error::not_found(format!("{} has no {class:.80}.", world.paths[at])).closest(&class, classes));
        }
        let has = |member: &String| {
            object.components.iter().any(|it| it["values"].get(member).or(it["errors"].get(member)).is_some())
        };
        if let Some(unknown) = self.members.iter().flatten().find(|member| !has(member)) {
            return Err(Error::not_found(format!("{} has no member `{unknown:.80}`.", world.paths[at]))
                .next_step("Leave out `members` to see them all."));
        }
        let mut described = with_uses(&world, at);
        for (key, value) in [("position", &object.position), ("rect", &object.rect)] {
            if !value.is_null() {
                described[key] = value.clone();
            }
        }
        let page = page(&object.components, self.limit, self.cursor.as_deref(), |component| Ok(component.clone()))?;
        (described["total"], described["next_cursor"]) = (page.total.into(), page.next_cursor.into());
        described["components"] = page.items.into();
        Ok(described.into())
    }
}
