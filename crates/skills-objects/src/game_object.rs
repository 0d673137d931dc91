//! The `GameObject` skills.

use scenewright_skills::Kind::{Create, Delete, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, Target, extended, skill};
use serde_json::{Value as Json, json};

use crate::pose::{self, Pose, parent_of, parts, xyz};
use crate::search::{self, Filter, children_of, rows};

pub const MODULE: Module = Module { name: "GameObject", skills: SKILLS };
pub const TARGET: &str = "name instanceId:int=0 path";
pub const BATCH: &str = "totalItems successCount failCount results";

const CREATED: &str = "name primitiveType x:float=0 y:float=0 z:float=0 rotX:float rotY:float rotZ:float \
    scaleX:float scaleY:float scaleZ:float parentName parentInstanceId:int parentPath parentEntityId";
const RENAMED: &str = "name instanceId:int=0 path newName!";
const ACTIVE: &str = "name instanceId:int=0 path active:bool=true";
const PARENTED: &str = "childName childInstanceId:int=0 childPath parentName parentInstanceId:int=0 parentPath childEntityId parentEntityId";
const PLACED: &str = "name instanceId:int=0 path posX:float posY:float posZ:float rotX:float rotY:float rotZ:float \
    scaleX:float scaleY:float scaleZ:float localPosX:float localPosY:float localPosZ:float anchoredPosX:float \
    anchoredPosY:float anchorMinX:float anchorMinY:float anchorMaxX:float anchorMaxY:float pivotX:float pivotY:float \
    sizeDeltaX:float sizeDeltaY:float width:float height:float";
/// Each pair of parameters, with its property and its key in the result.
const RECT: [([&str; 2], &str, &str); 5] = [
    (["anchoredPosX", "anchoredPosY"], "m_AnchoredPosition", "anchoredPosition"),
    (["anchorMinX", "anchorMinY"], "m_AnchorMin", "anchorMin"),
    (["anchorMaxX", "anchorMaxY"], "m_AnchorMax", "anchorMax"),
    (["pivotX", "pivotY"], "m_Pivot", "pivot"),
    (["sizeDeltaX", "sizeDeltaY"], "m_SizeDelta", "sizeDelta"),
];

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("gameobject_create", Create, "Make an empty object or a primitive: Cube, Sphere, Capsule, Cylinder, Plane or Quad.",
        "name primitiveType x:float=0 y:float=0 z:float=0 parentName parentInstanceId:int=0 parentPath parentEntityId", create)
        .gives("name instanceId entityId path parent position").tags("add spawn new box ball shape"),
    skill("gameobject_create_batch", Create, "Make several objects. items: [{name, primitiveType, x, y, z, rotX.., scaleX.., parentName}].",
        "items!", |call| call.each(CREATED, create)).gives(BATCH).tags("add spawn many"),
    skill("gameobject_delete", Delete, "Delete an object and its children.", TARGET, delete).gives("deleted").tags("remove destroy"),
    skill("gameobject_delete_batch", Delete, "Delete several objects. items: names, or [{name, instanceId, path}].", "items!", delete_each)
        .gives(BATCH).tags("remove destroy many"),
    skill("gameobject_rename", Modify, "Give an object a new name.", RENAMED, rename).gives("oldName newName instanceId path"),
    skill("gameobject_rename_batch", Modify, "Rename several objects. items: [{name, newName}].", "items!", |call| call.each(RENAMED, rename))
        .gives(BATCH).tags("many"),
    skill("gameobject_find", Query, "Find objects by a part of their name or a regular expression, tag, layer or component.",
        "name useRegex:bool=false tag layer component limit:int=50", find).gives("count objects").tags("search list"),
    skill("gameobject_get_info", Query, "Read an object's place, tag, layer, parent, children and components.", TARGET, info)
        .gives("name instanceId path tag layer isActive position rotation scale parent children components").tags("inspect details"),
    skill("gameobject_set_transform", Modify, "Set an object's position, rotation or scale, or a UI element's anchors and size.", PLACED, place)
        .gives("name instanceId isUI localPosition").tags("move turn rotate resize place"),
    skill("gameobject_set_transform_batch", Modify, "Place several objects. items: the parameters of gameobject_set_transform.", "items!",
        |call| call.each(PLACED, place)).gives(BATCH).tags("move rotate scale position many"),
    skill("gameobject_duplicate", Create, "Copy an object with its children.", TARGET, duplicate)
        .gives("originalName copyName copyInstanceId copyPath").tags("clone"),
    skill("gameobject_duplicate_batch", Create, "Copy several objects. items: [{name, instanceId, path}].", "items!",
        |call| call.each(TARGET, duplicate)).gives(BATCH).tags("clone many"),
    skill("gameobject_set_parent", Modify, "Make an object the child of another, or with no parent a root. It stays where it is in the world.",
        PARENTED, reparent).gives("child parent newPath").tags("reparent nest group hierarchy"),
    skill("gameobject_set_parent_batch", Modify, "Give several objects a parent. items: [{childName, parentName}].", "items!",
        |call| call.each(PARENTED, reparent)).gives(BATCH).tags("reparent many"),
    skill("gameobject_set_sibling_index", Modify, "Move an object among its siblings.", "name instanceId:int=0 path index:int=0", reorder)
        .gives("name path parent previousIndex index clamped").tags("reorder sort order"),
    skill("gameobject_set_active", Modify, "Turn an object on or off.", ACTIVE, activate).gives("name active").tags("enable disable show hide"),
    skill("gameobject_set_active_batch", Modify, "Turn several objects on or off. items: [{name, active}].", "items!",
        |call| call.each(ACTIVE, activate)).gives(BATCH).tags("enable disable show hide many"),
    skill("gameobject_set_layer_batch", Modify, "Put objects on a layer. items: [{name, layer, recursive}].", "items!",
        |call| call.each("name instanceId:int path layer! recursive:bool", set_layer)).gives(BATCH),
    skill("gameobject_set_tag_batch", Modify, "Give objects a tag. items: [{name, tag}].", "items!",
        |call| call.each("name instanceId:int path tag!", set_tag)).gives(BATCH),
];

fn create(call: &mut Call) -> Result<Json> {
    let is_shape = |typed: &&str| !["empty", "none"].contains(&typed.to_lowercase().as_str());
    let primitive = call.args.text("primitiveType").filter(is_shape).map(str::to_owned);
    make(call, json!({"primitive": primitive}))
}

/// `what` holds a `primitive` or a `prefab`.
pub fn make(call: &mut Call, what: Json) -> Result<Json> {
    let (parent, args) = (call.target_by("parent")?, &call.args);
    let position = args.numbers(["x", "y", "z"], [0.0; 3]).unwrap_or_default();
    let angles = args.numbers(["rotX", "rotY", "rotZ"], [0.0; 3]);
    let scale = args.numbers(["scaleX", "scaleY", "scaleZ"], [1.0; 3]);
    let args = extended(what, json!({"name": args.get("name"), "position": position, "scale": scale}));
    let made = call.create(parent.as_ref(), args)?;
    angles.map_or(Ok(()), |angles| pose::turn_to(call, &made, angles))?;
    let parent = parent.map_or_else(|| Ok("(root)".to_owned()), |parent| call.name_of(&parent))?;
    call.about(&made, json!({"success": true, "parent": parent, "position": xyz(position)}))
}

pub fn remove(call: &mut Call, target: &Target) -> Result<Json> {
    let name = call.name_of(target)?;
    call.op("unity_object", "delete", target.with(json!({})))?;
    Ok(json!({"success": true, "deleted": name, "target": name}))
}

fn delete(call: &mut Call) -> Result<Json> {
    remove(call, &call.target()?)
}

fn delete_each(call: &mut Call) -> Result<Json> {
    let items = call.args.list("items")?;
    call.each_of(&items, |call, item| {
        call.skill("gameobject_delete", if item.is_string() { json!({"name": item}) } else { item.clone() })
    })
}

fn rename(call: &mut Call) -> Result<Json> {
    let (target, new) = (call.target()?, call.args.need("newName")?.to_owned());
    let old = call.name_of(&target)?;
    call.op("unity_object", "rename", target.with(json!({"name": new})))?;
    call.about(&target, json!({"success": true, "oldName": old, "newName": new}))
}

fn find(call: &mut Call) -> Result<Json> {
    let (args, layers) = (&call.args, call.files().layers()?);
    let name = search::pattern(args.text("name"), args.flag("useRegex"))?;
    let (tag, layer, component) = (args.text("tag"), args.text("layer"), args.text("component"));
    let found = Filter { name, tag, layer, component, only_active: false }.find(call)?;
    let objects = rows(&found, args.count("limit"), |it| {
        let (tag, layer) = (search::tag_of(call, it)?, search::layer_of(call, it, &layers)?);
        call.about(it, json!({"tag": tag, "layer": layer, "position": pose::position_of(call, it).ok().map(xyz)}))
    })?;
    Ok(json!({"count": objects.len(), "total": found.len(), "objects": objects}))
}

fn info(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let (pose, parent) = (Pose::of(call, &target)?, parent_of(call, &target)?);
    let children = rows(&children_of(call, &target)?, usize::MAX, |child| call.about(child, json!({})))?;
    let facts = json!({
        "tag": search::tag_of(call, &target)?,
        "layer": search::layer_of(call, &target, &call.files().layers()?)?,
        "isActive": call.file_of(&target)?.scalar(target.id, "m_IsActive").is_none_or(|active| active != "0"),
        "position": xyz(pose.position), "rotation": xyz(pose.angles), "scale": xyz(pose.scale),
        "parent": parent.as_ref().map(|parent| call.name_of(parent)).transpose()?,
        "parentPath": parent.as_ref().map(|parent| call.path_of(parent)).transpose()?,
        "childCount": children.len(), "children": children, "components": search::component_names(call, &target)?,
    });
    call.about(&target, facts)
}

fn place(call: &mut Call) -> Result<Json> {
    let (target, args) = (call.target()?, call.args.clone());
    let before = Pose::of(call, &target)?;
    args.numbers(["posX", "posY", "posZ"], before.position).map_or(Ok(()), |it| pose::move_to(call, &target, it))?;
    if ["localPosX", "localPosY", "localPosZ"].iter().any(|name| args.has(name)) {
        let local = args.numbers(["localPosX", "localPosY", "localPosZ"], Pose::of(call, &target)?.local_position);
        pose::move_locally(call, &target, local.unwrap_or_default())?;
    }
    args.numbers(["rotX", "rotY", "rotZ"], before.angles).map_or(Ok(()), |it| pose::turn_to(call, &target, it))?;
    call.set(
        &target,
        "Transform",
        json!({"m_LocalScale": args.numbers(["scaleX", "scaleY", "scaleZ"], before.scale)}),
    )?;
    let mut for_rects = RECT.iter().flat_map(|(names, ..)| *names).chain(["width", "height"]);
    let rect = match for_rects.find(|name| args.has(name)) {
        _ if before.is_rect => place_rect(call, &target)?,
        Some(name) => {
            return Err(Error::invalid(format!("`{name}` is for a UI element, and this has no RectTransform.")));
        }
        None => json!({}),
    };
    let now = Pose::of(call, &target)?;
    let pose = json!({
        "success": true, "isUI": now.is_rect, "position": xyz(now.position), "pos": xyz(now.position),
        "localPosition": xyz(now.local_position), "rotation": xyz(now.angles), "scale": xyz(now.scale),
    });
    call.about(&target, extended(pose, rect))
}

fn place_rect(call: &mut Call, target: &Target) -> Result<Json> {
    let present = call.values(target, "Transform")?;
    let values = RECT.iter().map(|(names, key, _)| (*key, json!(call.args.numbers(*names, parts(&present[key])))));
    call.set(target, "Transform", values.collect())?;
    for (axis, name) in ["width", "height"].into_iter().enumerate() {
        call.args.number(name).map_or(Ok(()), |size| pose::resize(call, target, axis, size))?;
    }
    let now = call.values(target, "Transform")?;
    let rect = json!({"rect": {"width": pose::size(call, target, 0)?, "height": pose::size(call, target, 1)?}});
    Ok(extended(RECT.iter().map(|(_, key, name)| (*name, now[key].clone())).collect(), rect))
}

fn duplicate(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let name = call.name_of(&target)?;
    let made = call.op("unity_object", "duplicate", target.with(json!({"name": format!("{name}_Copy")})))?;
    let copy = call.about(&Target::made(&target.file, &made)?, json!({}))?;
    Ok(json!({
        "success": true, "originalName": name, "copyName": copy["name"], "copyEntityId": copy["entityId"],
        "copyInstanceId": copy["instanceId"], "copyPath": copy["path"],
    }))
}

fn reparent(call: &mut Call) -> Result<Json> {
    let no_child = || Error::invalid("No child is named.").next_step("Give childName, childPath or childInstanceId.");
    let (child, parent) = (call.target_by("child")?.ok_or_else(no_child)?, call.target_by("parent")?);
    if parent.as_ref().is_some_and(|parent| parent.file != child.file) {
        return Err(Error::invalid("The parent is in another scene.")
            .next_step("Move the child with `unity_scene move_to_scene`."));
    }
    call.op("unity_object", "reparent", child.with(json!({"parent": parent.as_ref().map(|it| it.id.to_string())})))?;
    let (own, above) = (call.about(&child, json!({}))?, parent.map(|it| call.about(&it, json!({}))).transpose()?);
    let above = above.unwrap_or_else(|| json!({"name": "(root)"}));
    Ok(json!({
        "success": true, "child": own["name"], "target": own["name"], "childEntityId": own["entityId"], "entityId": own["entityId"],
        "parent": above["name"], "parentEntityId": above["entityId"], "newPath": own["path"],
    }))
}

fn reorder(call: &mut Call) -> Result<Json> {
    let (target, wanted) = (call.target()?, call.args.integer("index"));
    let parent = parent_of(call, &target)?;
    let siblings = call.file_of(&target)?.children(parent.as_ref().map(|parent| parent.id));
    let (previous, index) =
        (siblings.iter().position(|id| *id == target.id), call.args.count("index").min(siblings.len() - 1));
    call.op("unity_object", "reorder", target.with(json!({"index": index})))?;
    let parent = parent.map_or_else(|| Ok("(scene root)".to_owned()), |parent| call.name_of(&parent))?;
    let clamped = wanted != Some(index as i64);
    call.about(
        &target,
        json!({"success": true, "parent": parent, "previousIndex": previous, "index": index, "clamped": clamped}),
    )
}

/// Sets the argument `key` of each of `targets` through the operation for it.
fn set_own(call: &mut Call, targets: &[Target], key: &str) -> Result<Json> {
    let value = json!({key: call.args.get(key)});
    targets
        .iter()
        .try_for_each(|it| call.op("unity_object", &format!("set_{key}"), it.with(value.clone())).map(drop))?;
    call.about(&targets[0], extended(json!({"success": true, "target": call.name_of(&targets[0])?}), value))
}

fn activate(call: &mut Call) -> Result<Json> {
    set_own(call, &[call.target()?], "active")
}

fn set_tag(call: &mut Call) -> Result<Json> {
    set_own(call, &[call.target()?], "tag")
}

fn set_layer(call: &mut Call) -> Result<Json> {
    let (target, levels) = (call.target()?, if call.args.flag("recursive") { usize::MAX } else { 0 });
    let file = call.file_of(&target)?;
    let below = file.walk(file.children(Some(target.id)), usize::MAX).into_iter().take(levels);
    let targets: Vec<_> = [target.clone()].into_iter().chain(below.map(|visit| target.sibling(visit.object))).collect();
    drop(file);
    set_own(call, &targets, "layer")
}
