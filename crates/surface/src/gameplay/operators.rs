//! UI Test Helper's operators, as our actions.

use scenewright_files::{Error, Result};
use serde_json::{Map, Value as Json, json};

use super::{SELECTOR, selector};
use crate::arguments::{Argument, Arguments, Kind, number, numbers};
use crate::call::{Call, extended, items, text};

pub const ARGUMENTS: &str = "The operator's arguments, as JSON in a string. UguiTextInputOperator: {\"text\": \"abc\"}. \
    UguiClickAndHoldOperator: {\"holdMillis\": 1000}. UguiToggleOperator: {\"isOn\": true}. UguiDragAndDropOperator: \
    {\"destination\": {\"name\": \"Slot\"} or [x, y], \"dragSpeed\": 1200}. UguiSwipeOperator: {\"direction\": [1, 0], \
    \"swipeSpeed\": 1200}. UguiScrollWheelOperator: {\"direction\": [0, 1], \"distance\": 100, \"scrollSpeed\": 1200}. \
    Points are pixels from the screen's bottom left.";

struct Operator {
    name: &'static str,
    op: &'static str,
    arguments: &'static [Argument],
    /// Gives our action's own arguments.
    translate: fn(&Call<'_>, &Arguments) -> Result<Json>,
}

const fn takes(name: &'static str, kind: Kind) -> Argument {
    Argument::optional(name, kind, "")
}

const OPERATORS: &[Operator] = &[
    Operator { name: "UguiClickOperator", op: "click", arguments: &[], translate: |_, _| Ok(json!({})) },
    Operator { name: "UguiDoubleClickOperator", op: "double_click", arguments: &[], translate: |_, _| Ok(json!({})) },
    Operator {
        name: "UguiClickAndHoldOperator",
        op: "hold",
        arguments: &[takes("holdMillis", Kind::Integer)],
        translate: |_, args| Ok(json!({"seconds": positive(args, "holdMillis")?.map(|millis| millis / 1000.0)})),
    },
    Operator {
        name: "UguiToggleOperator",
        op: "toggle",
        arguments: &[takes("isOn", Kind::Flag)],
        translate: |_, args| Ok(json!({"on": args.json("isOn")})),
    },
    Operator {
        name: "UguiTextInputOperator",
        op: "enter_text",
        // Of any kind, since empty text is meant here.
        arguments: &[takes("text", Kind::Any)],
        translate: |_, args| {
            let random = || std::iter::repeat_with(fastrand::alphanumeric).take(8).collect::<String>().into();
            let given = Some(args.json("text")).filter(|given| !given.is_null());
            let value = given.map(|given| Kind::Text.take(given).ok_or_else(|| Kind::Text.refusal("`text`", given)));
            Ok(json!({"value": value.transpose()?.unwrap_or_else(random)}))
        },
    },
    Operator {
        name: "UguiDragAndDropOperator",
        op: "drag",
        arguments: &[takes("destination", Kind::Any), takes("dragSpeed", Kind::Any)],
        translate: |call, args| Ok(json!({"to": destination(call, args)?, "speed": positive(args, "dragSpeed")?})),
    },
    Operator {
        name: "UguiSwipeOperator",
        op: "swipe",
        arguments: &[takes("direction", Kind::Any), takes("swipeSpeed", Kind::Any)],
        translate: |_, args| Ok(json!({"direction": direction(args)?, "speed": positive(args, "swipeSpeed")?})),
    },
    Operator {
        name: "UguiScrollWheelOperator",
        op: "scroll",
        arguments: &[takes("direction", Kind::Any), takes("distance", Kind::Any), takes("scrollSpeed", Kind::Any)],
        translate: |_, args| {
            let (distance, speed) = (positive(args, "distance")?, positive(args, "scrollSpeed")?);
            Ok(json!({"direction": direction(args)?, "distance": distance, "speed": speed}))
        },
    },
];

/// For a row of our `actions`. The game's own come last.
pub fn fitting(object: &Json) -> impl Iterator<Item = &str> {
    let fit = OPERATORS.iter().filter(|operator| items(&object["ops"]).iter().any(|op| op == operator.op));
    fit.map(|operator| operator.name).chain(items(&object["operators"]).iter().map(text))
}

pub fn invoke(call: &Call<'_>) -> Result<Json> {
    let typed = call.args.text("operatorName").trim();
    let given = call.args.json("operatorArgs").as_object().cloned().unwrap_or_default();
    let (op, args) = match OPERATORS.iter().find(|operator| operator.name.eq_ignore_ascii_case(typed)) {
        Some(operator) => {
            let args = Arguments::check(operator.name, operator.arguments, &given)?;
            (operator.op, (operator.translate)(call, &args)?)
        }
        None => ("operate", of_the_game(call, typed, given)?),
    };
    let answer = call.play(op, extended(selector(call), args))?.json;
    let done = format!("Invoked '{typed}' on '{}'.", text(&answer["target"]["name"]));
    let errors =
        items(&answer["errors"]).iter().map(|error| format!("\nThe game logged an error: {}", text(&error["message"])));
    Ok([done].into_iter().chain(errors).collect::<String>().into())
}

fn of_the_game(call: &Call<'_>, typed: &str, args: Map<String, Json>) -> Result<Json> {
    let state = call.play("state", json!({}))?.json;
    let own = || items(&state["operators"]).iter().map(text);
    match own().find(|name| name.eq_ignore_ascii_case(typed)) {
        Some(name) => Ok(json!({"operator": name, "args": args})),
        None => Err(Error::not_found(format!("There is no operator `{typed:.80}`."))
            .closest(typed, OPERATORS.iter().map(|operator| operator.name).chain(own()))
            .next_step("Use one of the accepted names.")),
    }
}

/// 0 asks for the default, as leaving it out does.
fn positive(args: &Arguments, name: &str) -> Result<Option<f64>> {
    match (args.json(name), number(args.json(name))) {
        (Json::Null, _) => Ok(None),
        (_, Some(given)) if given >= 0.0 => Ok(Some(given).filter(|given| *given > 0.0)),
        (given, _) => Err(Error::invalid(format!("`{name}` takes a positive number, not {:.80}.", given.to_string()))),
    }
}

fn point(value: &Json, wanted: &str) -> Result<Json> {
    let point = numbers(value).filter(|parts| parts.len() == 2).map(Json::from);
    point.ok_or_else(|| Error::invalid(format!("{wanted}, not {:.80}.", value.to_string())))
}

fn direction(args: &Arguments) -> Result<Json> {
    match args.json("direction") {
        Json::Null => Ok(json!([[1, 0], [-1, 0], [0, 1], [0, -1]][fastrand::usize(..4)])),
        given => point(given, "`direction` takes [x, y]"),
    }
}

fn destination(call: &Call<'_>, args: &Arguments) -> Result<Json> {
    match args.json("destination") {
        Json::Object(keys) => {
            let declared = SELECTOR.map(|key| takes(key, Kind::Text));
            Ok(Arguments::check("`destination`", &declared, keys)?.sorted())
        }
        Json::Null => anywhere(call),
        given => point(given, "`destination` takes [x, y] or {path, name, text, texture}"),
    }
}

/// Something in reach that takes a drop, or else any point.
fn anywhere(call: &Call<'_>) -> Result<Json> {
    const MAX_TRIES: usize = 20;
    let all = call.play("find", json!({"limit": usize::MAX}))?.json;
    let mut targets: Vec<_> = items(&all["objects"]).iter().filter(|object| object["takes_drop"] == true).collect();
    fastrand::shuffle(&mut targets);
    let is_in_reach =
        |id: &&Json| call.play("inspect", json!({"id": id, "reachable": true, "timeout": 0, "members": []})).is_ok();
    if let Some(id) = targets.iter().take(MAX_TRIES).map(|target| &target["id"]).find(is_in_reach) {
        return Ok(json!({"id": id}));
    }
    let screen = numbers(&call.play("state", json!({}))?.json["screen"]).unwrap_or_default();
    Ok(screen.iter().map(|side| (side * fastrand::f64()).floor()).collect())
}
