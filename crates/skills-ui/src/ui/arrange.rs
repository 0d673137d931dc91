//! Arranging several elements.

use scenewright_skills::{Call, Error, Result, Target, extended};
use serde_json::{Value as Json, json};

use super::parts::{RECT, add};
use super::rect::{Rect, needs_screen};
use crate::common::{chosen, component, done, ensure, mapped, needed, position, within};

const FITTER: &str = "UnityEngine.UI.ContentSizeFitter";

pub fn layout(call: &mut Call) -> Result<Json> {
    let (target, args) = (call.target()?, call.args.clone());
    let kind = chosen(&args, "layoutType", &["Vertical", "Horizontal", "Grid"])?;
    needed(call, &target, RECT)?;
    within(&args, "gridColumns", 1.0, 1e6)?;
    let (class, children) =
        (format!("UnityEngine.UI.{kind}LayoutGroup"), call.file_of(&target)?.children(Some(target.id)));
    let padding =
        |side: &str| (format!("m_Padding.m_{side}"), args.number(&format!("padding{side}")).map(|it| it as i64));
    let mut values: Json = ["Left", "Right", "Top", "Bottom"].map(padding).into_iter().collect();
    if kind == "Grid" {
        if args.flag("childForceExpandWidth") || args.flag("childForceExpandHeight") {
            return Err(Error::invalid("A grid cannot expand its children.").next_step("Use Vertical or Horizontal."));
        }
        let first = children.first().map(|id| target.sibling(*id));
        let cell = first.and_then(|first| Rect::of(call, &first).ok()).map(|rect| rect.spans.map(|span| span.delta));
        let grid = json!({
            "m_Spacing": [args.get("spacing"), args.get("spacing")], "m_Constraint": "FixedColumnCount",
            "m_ConstraintCount": args.get("gridColumns"), "m_CellSize": cell.filter(|cell| cell[0].min(cell[1]) > 0.0),
        });
        values = extended(values, grid);
    } else {
        let pairs = [
            ("spacing", "m_Spacing"),
            ("childForceExpandWidth", "m_ChildForceExpandWidth"),
            ("childForceExpandHeight", "m_ChildForceExpandHeight"),
        ];
        values = extended(values, mapped(&args, &pairs));
    }
    let present = component(call, &target, "UnityEngine.UI.LayoutGroup")?;
    if let Some(other) = present.filter(|_| matches!(component(call, &target, &class), Ok(None))) {
        call.op("unity_object", "remove_component", target.with(json!({"component": other.to_string()})))?;
    }
    ensure(call, &target, &class, values)?;
    if component(call, &target, FITTER)?.is_none() {
        let fit = (kind != "Grid").then(|| (format!("m_{kind}Fit"), "PreferredSize"));
        add(call, &target, FITTER, fit.into_iter().collect())?;
    }
    done(json!({"parent": call.name_of(&target)?, "layoutType": kind, "childCount": children.len()}))
}

fn selected(call: &mut Call, at_least: usize) -> Result<Vec<(Target, Rect)>> {
    let mut found = Vec::new();
    for target in call.selected_targets()? {
        if component(call, &target, RECT)?.is_some() {
            found.push((target.clone(), Rect::of(call, &target)?));
        }
    }
    if found.len() < at_least {
        let message = format!("This needs {at_least} or more selected UI elements, and there are {}.", found.len());
        return Err(Error::invalid(message).next_step("Select them in Unity."));
    }
    Ok(found)
}

/// By anchored positions, so it suits elements with the same parent and anchors.
pub fn align(call: &mut Call) -> Result<Json> {
    let sides = ["Left", "Center", "Right", "Bottom", "Middle", "Top"];
    let side = position(&call.args, "alignment", &sides)?.unwrap_or(1);
    let (axis, edge, mut all) = (side / 3, side % 3, selected(call, 2)?);
    let mark = |(_, rect): &(Target, Rect)| {
        let span = rect.spans[axis];
        let reach = if edge == 1 { Some(0.0) } else { span.length().map(|it| it * (edge as f64 / 2.0 - span.pivot)) };
        Ok(span.position + reach.ok_or_else(|| needs_screen("The edge of a stretched element"))?)
    };
    let marks = all.iter().map(mark).collect::<Result<Vec<_>>>()?;
    let line = match edge {
        0 => marks.iter().copied().fold(f64::MAX, f64::min),
        1 => marks.iter().sum::<f64>() / marks.len() as f64,
        _ => marks.iter().copied().fold(f64::MIN, f64::max),
    };
    for ((target, rect), mark) in all.iter_mut().zip(marks) {
        rect.spans[axis].position += line - mark;
        rect.save(call, target)?;
    }
    done(json!({"alignment": sides[side], "count": all.len()}))
}

pub fn distribute(call: &mut Call) -> Result<Json> {
    let directions = ["Horizontal", "Vertical"];
    let (axis, mut all) = (position(&call.args, "direction", &directions)?.unwrap_or_default(), selected(call, 3)?);
    all.sort_by(|one, other| one.1.spans[axis].position.total_cmp(&other.1.spans[axis].position));
    let gaps = all.len() - 1;
    let [first, last] = [0, gaps].map(|at| all[at].1.spans[axis].position);
    for (at, (target, rect)) in all.iter_mut().enumerate() {
        rect.spans[axis].position = first + (last - first) * at as f64 / gaps as f64;
        rect.save(call, target)?;
    }
    done(json!({"direction": directions[axis], "count": all.len()}))
}
