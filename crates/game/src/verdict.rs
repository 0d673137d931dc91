//! Whether a player could do something to an object, and if not, why.

use crate::world::{Object, Point};

/// What an operation asks of its target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need<'a> {
    /// Only that it is there.
    Nothing,
    /// That a pointer can get at it.
    Reach,
    Click,
    Hold,
    Toggle,
    Text,
    Drag,
    Swipe,
    Scroll,
    /// That the game's own operator of this name fits it.
    Operator(&'a str),
}

impl Need<'_> {
    /// The built-in actions, by their ops.
    pub const ACTIONS: [(&'static str, Need<'static>); 8] = [
        ("click", Need::Click),
        ("double_click", Need::Click),
        ("hold", Need::Hold),
        ("toggle", Need::Toggle),
        ("enter_text", Need::Text),
        ("drag", Need::Drag),
        ("swipe", Need::Swipe),
        ("scroll", Need::Scroll),
    ];

    pub fn is_met_by(self, object: &Object) -> bool {
        match self {
            Self::Nothing | Self::Reach => true,
            Self::Click => object.handles("click"),
            Self::Hold => object.handles("press"),
            Self::Toggle => object.handles("toggle"),
            Self::Text => object.handles("text"),
            Self::Drag => object.handles("drag"),
            Self::Swipe => object.handles("drag") || object.handles("press"),
            Self::Scroll => object.handles("scroll"),
            Self::Operator(name) => object.operators.iter().any(|fitting| fitting == name),
        }
    }

    /// An element's callbacks cannot be listed, so any element may be meant for a pointer.
    pub fn may_be_met_by(self, object: &Object) -> bool {
        let is_pointer = matches!(self, Self::Click | Self::Hold | Self::Drag | Self::Swipe | Self::Scroll);
        self.is_met_by(object) || (is_pointer && object.element.is_some())
    }

    /// Reads on from the object's path.
    pub fn lack(self) -> String {
        match self {
            Self::Nothing | Self::Reach | Self::Click => "has nothing that handles a click".into(),
            Self::Hold => "has nothing that handles a press".into(),
            Self::Toggle => "is not a toggle".into(),
            Self::Text => "is not an input field".into(),
            Self::Drag | Self::Swipe => "has nothing that handles a drag".into(),
            Self::Scroll => "has nothing that handles the wheel".into(),
            Self::Operator(name) => format!("does not fit an operator `{name:.80}`"),
        }
    }

    /// Of an object that was probed. It reads on from the object's path.
    pub fn problem(self, object: &Object, screen: Point) -> Option<String> {
        match (self, &object.disabled) {
            (Self::Nothing, _) => None,
            _ if object.inactive => Some("is inactive".into()),
            (Self::Reach, _) | (_, None) => obstacle(object, screen),
            (_, Some(why)) => Some(format!("is disabled: {why}")),
        }
    }
}

fn obstacle(object: &Object, screen: Point) -> Option<String> {
    Some(match (object.reachable, object.point(), &object.hit) {
        (Some(true), ..) => return None,
        (Some(false), ..) => "is out of reach, by the game's own test".into(),
        _ if object.no_events => "cannot be reached, as the game has no EventSystem".into(),
        (_, None, _) => "is not in view of a camera".into(),
        (_, Some(point), _) if !is_on_screen(point, screen) => {
            format!("is off the screen, at [{:.0}, {:.0}]", point[0], point[1])
        }
        (.., Some(hit)) if hit.inside => return None,
        (.., Some(hit)) => format!("is covered by {}", hit.path),
        (.., None) => {
            "is met by no raycast: it is clipped, or lacks a raycast target, a collider or a raycaster".into()
        }
    })
}

pub fn is_on_screen([x, y]: Point, [width, height]: Point) -> bool {
    (0.0..=width).contains(&x) && (0.0..=height).contains(&y)
}

pub fn ops_of(object: &Object) -> Vec<&'static str> {
    Need::ACTIONS.iter().filter(|(_, need)| need.is_met_by(object)).map(|(op, _)| *op).collect()
}
