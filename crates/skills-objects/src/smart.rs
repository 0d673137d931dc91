//! The `Smart` skills: queries by value, and arranging what is selected in the editor.

use std::cmp::Ordering;

use glam::{DQuat, DVec3};
use scenewright_project::angles_of;
use scenewright_skills::Kind::{Delete, Execute, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, Target, items, skill, text};
use serde_json::{Value as Json, json};

use crate::physics::struck;
use crate::pose::{self, Pose, parts, position_of, xyz};
use crate::properties::{Component, shown};
use crate::search::{self, Filter};

pub const MODULE: Module = Module { name: "Smart", skills: SKILLS };

/// A ray that starts on the ground would miss it.
const LIFT: f64 = 0.1;
const NEARLY: f64 = 1e-4;

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("smart_scene_query", Query, "Find the objects whose component has a value. op: ==, !=, >, <, >=, <= or contains.",
        "componentName propertyName op=== value limit:int=50 query", query).gives("count query results").tags("search filter where"),
    skill("smart_scene_query_spatial", Query, "Find the objects whose colliders are within a distance of a point.",
        "x:float! y:float! z:float! radius:float=10 componentFilter limit:int=50", nearby)
        .gives("count center radius results").tags("near around search").in_editor(),
    skill("smart_reference_bind", Modify, "Fill a component's list with the objects that have a tag, or a text in their name.",
        "targetName! componentName! fieldName! sourceTag sourceName appendMode:bool=false", bind)
        .gives("boundCount field appendMode").tags("wire assign array references"),
    skill("smart_select_by_component", Execute, "Select the active objects that have a component.", "componentName componentType", select)
        .gives("selected component").in_editor(),
    skill("smart_scene_layout", Modify, "Lay the selected objects out in a line, a grid, a circle or an arc.",
        "layoutType=Linear axis=X spacing:float=2 columns:int=3 arcAngle:float=180 lookAtCenter:bool=false", lay_out)
        .gives("layout count spacing").tags("arrange row ring").in_editor(),
    skill("smart_align_to_ground", Modify, "Move the selected objects down to the collider below each.",
        "maxDistance:float=100 alignRotation:bool=false", ground).gives("aligned total").tags("floor terrain snap").in_editor(),
    skill("smart_distribute", Modify, "Space the selected objects evenly between the first and the last.", "axis=X", distribute)
        .gives("distributed axis").tags("spread").in_editor(),
    skill("smart_snap_to_grid", Modify, "Round the selected objects' positions to a grid.", "gridSize:float=1", snap)
        .gives("snapped gridSize").tags("align").in_editor(),
    skill("smart_randomize_transform", Modify, "Give the selected objects random offsets in position, rotation and scale.",
        "posRange:float=0 rotRange:float=0 scaleMin:float=1 scaleMax:float=1", randomize).gives("randomized").tags("jitter vary").in_editor(),
    skill("smart_replace_objects", Delete, "Replace each selected object with an instance of a prefab, in the same place.", "prefabPath!", replace)
        .gives("replaced prefab").tags("swap").in_editor(),
];

fn query(call: &mut Call) -> Result<Json> {
    let args = &call.args;
    let (class, property, op) = (args.need("componentName")?, args.need("propertyName")?, args.need("op")?);
    let (wanted, mut results) = (args.raw_text("value").unwrap_or_default(), Vec::new());
    let accepted: &[Ordering] = match op {
        "==" | "=" | "contains" => &[Ordering::Equal],
        "!=" => &[Ordering::Less, Ordering::Greater],
        ">" => &[Ordering::Greater],
        "<" => &[Ordering::Less],
        ">=" => &[Ordering::Greater, Ordering::Equal],
        "<=" => &[Ordering::Less, Ordering::Equal],
        _ => {
            return Err(Error::invalid(format!("There is no op {op:.20}."))
                .accepted(["==", "!=", ">", "<", ">=", "<=", "contains"]));
        }
    };
    for target in (Filter { component: Some(class), only_active: true, ..Filter::default() }).find(call)? {
        let value = Component::first(call, &target, class)?.get(call, property)?.1;
        let (own, theirs) = (shown(&value).to_lowercase(), wanted.to_lowercase());
        let order = match value.as_f64().zip(wanted.trim().parse::<f64>().ok()) {
            _ if op == "contains" => {
                if own.contains(&theirs) {
                    Ordering::Equal
                } else {
                    Ordering::Less
                }
            }
            Some((own, theirs)) => {
                if (own - theirs).abs() < NEARLY {
                    Ordering::Equal
                } else {
                    own.total_cmp(&theirs)
                }
            }
            None => own.cmp(&theirs),
        };
        if accepted.contains(&order) && results.len() < args.count("limit") {
            results.push(call.about(&target, json!({"propertyValue": shown(&value)}))?);
        }
    }
    Ok(
        json!({"success": true, "count": results.len(), "query": format!("{class}.{property} {op} {wanted}"), "results": results}),
    )
}

fn nearby(call: &mut Call) -> Result<Json> {
    let (center, radius) =
        (call.args.numbers(["x", "y", "z"], [0.0; 3]).unwrap_or_default(), call.args.get("radius").clone());
    let hits = call.all(
        "unity_physics",
        "overlap",
        json!({"shape": "sphere", "position": center, "size": radius}),
        "colliders",
    )?;
    // The editor gives names. Of those that share one, the nearest are inside.
    let mut found = Filter { component: Some("Collider"), only_active: true, ..Filter::default() }.find(call)?;
    let wanted = Filter { component: call.args.text("componentFilter"), ..Filter::default() }.find(call)?;
    found.retain(|target| call.name_of(target).is_ok_and(|name| hits.iter().any(|hit| hit["gameObject"] == name)));
    let distance =
        |target: &Target| position_of(call, target).map_or(f64::MAX, |at| DVec3::from(at).distance(center.into()));
    found.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
    let (mut left, mut results) = (hits.iter().map(|hit| text(&hit["gameObject"])).collect::<Vec<_>>(), Vec::new());
    for target in found {
        let name = call.name_of(&target)?;
        let Some(at) = left.iter().position(|other| *other == name) else { continue };
        left.swap_remove(at);
        if wanted.contains(&target) && results.len() < call.args.count("limit") {
            results.push(call.about(&target, json!({"distance": distance(&target)}))?);
        }
    }
    Ok(json!({"success": true, "count": results.len(), "center": xyz(center), "radius": radius, "results": results}))
}

fn bind(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    let (target, field) = (call.named(args.need("targetName")?)?, args.need("fieldName")?);
    let component = Component::first(call, &target, args.need("componentName")?)?;
    let active = || Filter { only_active: true, ..Filter::default() };
    let tagged = args.text("sourceTag").map(|tag| Filter { tag: Some(tag), ..active() }.find(call)).transpose()?;
    let named = search::pattern(args.text("sourceName"), false)?
        .map(|name| Filter { name: Some(name), ..active() }.find(call))
        .transpose()?;
    let sources: Vec<_> =
        tagged.into_iter().chain(named).flatten().filter(|source| source.file == target.file).collect();
    let present = component.get(call, field)?.1;
    if sources.is_empty() || !present.is_array() {
        let cause = if present.is_array() {
            "No object of its scene has that tag or name".to_owned()
        } else {
            format!("{field} is no list")
        };
        return Err(Error::invalid(format!("{cause}.")).next_step("Give a list's name, and sourceTag or sourceName."));
    }
    let mut list = if args.flag("appendMode") { items(&present).to_vec() } else { Vec::new() };
    let file = call.file_of(&target)?;
    for address in sources.iter().map(|source| file.address_of(source.id)) {
        if list.iter().all(|link| link["object"] != address) {
            list.push(json!({"object": address}));
        }
    }
    drop(file);
    component.set(call, field, json!(list))?;
    Ok(json!({"success": true, "boundCount": list.len(), "field": field, "appendMode": args.flag("appendMode")}))
}

fn select(call: &mut Call) -> Result<Json> {
    let class = call
        .args
        .text("componentType")
        .filter(|_| !call.args.has("componentName"))
        .map_or_else(|| call.args.need("componentName"), Ok)?
        .to_owned();
    let found = Filter { component: Some(&class), only_active: true, ..Filter::default() }.find(call)?;
    select_all(call, &found)?;
    Ok(json!({"success": true, "selected": found.len(), "component": class}))
}

fn select_all(call: &mut Call, targets: &[Target]) -> Result<()> {
    let paths = targets.iter().map(|it| Ok(call.file_of(it)?.address_of(it.id))).collect::<Result<Vec<_>>>()?;
    call.op("unity_editor", "select", json!({"objects": paths})).map(drop)
}

/// In the Hierarchy window's order.
fn selected(call: &mut Call, at_least: usize) -> Result<Vec<Target>> {
    let chosen = call.selected_targets()?;
    let found: Vec<_> = call.objects()?.into_iter().filter(|target| chosen.contains(target)).collect();
    if found.len() < at_least {
        let message = format!("This needs {at_least} or more selected objects, and there are {}.", found.len());
        return Err(Error::invalid(message).next_step("Select them in Unity, or with smart_select_by_component."));
    }
    Ok(found)
}

fn axis(call: &Call) -> Result<DVec3> {
    let typed = call.args.need("axis")?.to_uppercase();
    let along =
        ["X", "Y", "Z"].iter().position(|name| *name == typed.trim_start_matches('-')).map(|at| DVec3::AXES[at]);
    let along = along.ok_or_else(|| {
        Error::invalid(format!("There is no axis {typed:.20}.")).accepted(["X", "Y", "Z", "-X", "-Y", "-Z"])
    })?;
    Ok(if typed.starts_with('-') { -along } else { along })
}

fn lay_out(call: &mut Call) -> Result<Json> {
    let (targets, args, along) = (selected(call, 1)?, call.args.clone(), axis(call)?);
    let (layout, spacing, count) =
        (args.need("layoutType")?, args.number("spacing").unwrap_or_default(), targets.len() as f64);
    let (start, arc, columns) = (
        DVec3::from(position_of(call, &targets[0])?),
        args.number("arcAngle").unwrap_or_default(),
        args.count("columns").max(1),
    );
    for (index, target) in targets.iter().enumerate() {
        let around = |degrees: f64| (DQuat::from_rotation_y(degrees.to_radians()) * DVec3::Z, Some(degrees));
        let (offset, degrees) = match layout.to_lowercase().as_str() {
            "linear" => (along * index as f64, None),
            "grid" => (DVec3::new((index % columns) as f64, 0.0, -((index / columns) as f64)), None),
            "circle" => around(360.0 * index as f64 / count),
            "arc" => around(arc * (index as f64 / (count - 1.0).max(1.0) - 0.5)),
            _ => {
                return Err(Error::invalid(format!("There is no layout {layout:.40}."))
                    .accepted(["Linear", "Grid", "Circle", "Arc"]));
            }
        };
        pose::move_to(call, target, (start + offset * spacing).into())?;
        degrees
            .filter(|_| args.flag("lookAtCenter"))
            .map_or(Ok(()), |it| pose::turn_to(call, target, [0.0, it + 180.0, 0.0]))?;
    }
    Ok(json!({"success": true, "layout": layout, "count": targets.len(), "spacing": spacing}))
}

fn ground(call: &mut Call) -> Result<Json> {
    let (targets, mut aligned) = (selected(call, 1)?, 0);
    for target in &targets {
        let origin: [f64; 3] = (DVec3::from(position_of(call, target)?) + DVec3::Y * LIFT).into();
        let ray = json!({"origin": origin, "direction": [0, -1, 0], "max_distance": call.args.get("maxDistance")});
        let hits = call.all("unity_physics", "raycast_all", ray, "hits")?;
        let own = call.file_of(target)?.subtree(target.id);
        let is_own = |hit: &&Json| {
            struck(call, hit).ok().flatten().is_some_and(|it| it.file == target.file && own.contains(&it.id))
        };
        let Some(hit) = hits.iter().find(|hit| !is_own(hit)) else { continue };
        pose::move_to(call, target, parts(&hit["point"]))?;
        if call.args.flag("alignRotation") {
            let normal = DVec3::from(parts(&hit["normal"])).normalize_or(DVec3::Y);
            pose::turn_to(call, target, angles_of(DQuat::from_rotation_arc(DVec3::Y, normal).to_array()))?;
        }
        aligned += 1;
    }
    Ok(json!({"success": true, "aligned": aligned, "total": targets.len()}))
}

fn distribute(call: &mut Call) -> Result<Json> {
    let (targets, along) = (selected(call, 3)?, axis(call)?);
    let places = targets.iter().map(|it| position_of(call, it).map(DVec3::from)).collect::<Result<Vec<_>>>()?;
    let (first, last) = (places[0], places[places.len() - 1]);
    for (index, (target, place)) in targets.iter().zip(&places).enumerate() {
        let wanted = first.lerp(last, index as f64 / (places.len() - 1) as f64);
        pose::move_to(call, target, (place + along * (wanted - place).dot(along)).into())?;
    }
    Ok(json!({"success": true, "distributed": targets.len(), "axis": call.args.get("axis")}))
}

fn snap(call: &mut Call) -> Result<Json> {
    let size = call
        .args
        .number("gridSize")
        .filter(|size| *size > 0.0)
        .ok_or_else(|| Error::invalid("gridSize must be above 0."))?;
    let targets = selected(call, 1)?;
    for target in &targets {
        pose::move_to(call, target, position_of(call, target)?.map(|part| (part / size).round_ties_even() * size))?;
    }
    Ok(json!({"success": true, "snapped": targets.len(), "gridSize": size}))
}

fn randomize(call: &mut Call) -> Result<Json> {
    let targets = selected(call, 1)?;
    let [moves, turns, least, most] =
        ["posRange", "rotRange", "scaleMin", "scaleMax"].map(|name| call.args.number(name).unwrap_or_default());
    let shaken = |parts: [f64; 3], range: f64| {
        (range > 0.0).then(|| parts.map(|part| part + (fastrand::f64() * 2.0 - 1.0) * range))
    };
    for target in &targets {
        let now = Pose::of(call, target)?;
        shaken(now.position, moves).map_or(Ok(()), |it| pose::move_to(call, target, it))?;
        shaken(now.angles, turns).map_or(Ok(()), |it| pose::turn_to(call, target, it))?;
        let scale = ((least, most) != (1.0, 1.0)).then(|| [least + fastrand::f64() * (most - least); 3]);
        call.set(target, "Transform", json!({"m_LocalScale": scale}))?;
    }
    Ok(json!({"success": true, "randomized": targets.len()}))
}

fn replace(call: &mut Call) -> Result<Json> {
    let (prefab, targets, mut replaced) = (call.args.get("prefabPath").clone(), selected(call, 1)?, 0);
    for target in &targets {
        // It went with a parent that was replaced.
        let Some(index) =
            call.file_of(target).ok().filter(|file| file.exists(target.id)).and_then(|file| file.index_of(target.id))
        else {
            continue;
        };
        let (now, parent) =
            (Pose::of(call, target)?, pose::parent_of(call, target)?.map(|parent| parent.id.to_string()));
        let args = json!({
            "file": target.file, "parent": parent, "prefab": prefab, "position": now.local_position, "scale": now.scale,
            "rotation": call.values(target, "Transform")?["m_LocalRotation"],
        });
        let made = Target::made(&target.file, &call.op("unity_object", "create", args)?)?;
        call.op("unity_object", "reorder", made.with(json!({"index": index})))?;
        call.op("unity_object", "delete", target.with(json!({})))?;
        replaced += 1;
    }
    Ok(json!({"success": true, "replaced": replaced, "prefab": prefab}))
}
