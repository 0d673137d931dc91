//! The `Component` skills.

use scenewright_project::ObjectId;
use scenewright_skills::Kind::{Create, Delete, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, Target, skill, text};
use serde_json::{Value as Json, json};

use crate::game_object::BATCH;
use crate::properties::{Component, given_value, kind_of, plain_name, shown};

pub const MODULE: Module = Module { name: "Component", skills: SKILLS };

const ONE: &str = "name instanceId:int=0 path componentType!";
const PROPERTY: &str =
    "name instanceId:int=0 path componentType! propertyName! value referencePath referenceName assetPath";
const SERIALIZED: &str = "name instanceId:int=0 path componentType! propertyPath! value referenceName \
    referenceInstanceId:int=0 referencePath assetPath objectType";
const COPIED: &str =
    "sourceName sourceInstanceId:int=0 sourcePath targetName targetInstanceId:int=0 targetPath componentType!";
const KEY_PROPERTIES: usize = 8;

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("component_add", Create, "Add a component or a script to an object, with those that it requires.", ONE, add)
        .gives("gameObject instanceId component fullTypeName").tags("attach rigidbody collider behaviour"),
    skill("component_add_batch", Create, "Add components to several objects. items: [{name, componentType}].", "items!",
        |call| call.each(ONE, add)).gives(BATCH).tags("attach many"),
    skill("component_remove", Delete, "Remove a component from an object.", "name instanceId:int=0 path componentType! componentIndex:int=0", remove)
        .gives("gameObject removed").tags("delete detach collider script"),
    skill("component_remove_batch", Delete, "Remove every component of a class from several objects. items: [{name, componentType}].", "items!",
        |call| call.each(ONE, remove)).gives(BATCH).tags("delete many"),
    skill("component_list", Query, "List an object's components.", "name instanceId:int=0 path includeProperties:bool=false", list)
        .gives("gameObject instanceId path componentCount components").tags("inspect"),
    skill("component_set_property", Modify, "Set a component's field by its C# name. A vector is \"1,2,3\", and a colour may be a name or #hex.",
        PROPERTY, set).gives("gameObject component property valueSet valueType").tags("change value assign reference inspector"),
    skill("component_set_property_batch", Modify, "Set several fields. items: the parameters of component_set_property.", "items!",
        |call| call.each(PROPERTY, set)).gives(BATCH).tags("change many"),
    skill("component_set_serialized_property", Modify, "Set a component's serialized property by its path, such as items.Array.data[0].",
        SERIALIZED, set).gives("gameObject component propertyPath valueSet").tags("private nested array inspector"),
    skill("component_set_serialized_property_batch", Modify, "Set several serialized properties. items: the parameters of \
        component_set_serialized_property.", "items!", |call| call.each(SERIALIZED, set)).gives(BATCH).tags("many"),
    skill("component_get_properties", Query, "Read a component's saved values, by their C# names. Private serialized fields are always given.",
        "name instanceId:int=0 path componentType! includePrivate:bool=false", properties)
        .gives("gameObject component fullTypeName properties fields").tags("inspect"),
    skill("component_get_serialized_properties", Query, "List a component's serialized properties with their paths and values.",
        "name instanceId:int=0 path componentType! includeChildren:bool=true limit:int=200", serialized)
        .gives("gameObject component fullTypeName properties").tags("inspector"),
    skill("component_copy", Create, "Copy a component with its values to another object.", COPIED, copy)
        .gives("source target componentType").tags("paste clone"),
    skill("component_copy_exact", Create, "Copy a component to another object, and compare every value afterwards.", COPIED, copy)
        .gives("source target componentType verified mismatchCount").tags("paste clone verify"),
    skill("component_set_enabled", Modify, "Turn a component on or off.", "name instanceId:int=0 path componentType! enabled:bool=true", enable)
        .gives("gameObject componentType enabled").tags("disable toggle script renderer"),
];

fn named(call: &Call) -> Result<Component> {
    Component::first(call, &call.target()?, call.args.need("componentType")?)
}

/// `more`, after the keys that name the component and its object.
fn about(call: &Call, component: &Component, more: Json) -> Result<Json> {
    let name = call.name_of(&component.target)?;
    let own = json!({
        "success": true, "gameObject": name, "target": name, "component": component.name(call)?,
        "fullTypeName": component.full_name(call)?,
    });
    call.about(&component.target, scenewright_skills::extended(own, more))
}

pub fn add_to(call: &mut Call, target: &Target, class: &str, values: Json) -> Result<Component> {
    let added = call.op("unity_object", "add_component", target.with(json!({"component": class, "values": values})))?;
    let id = ObjectId::parse(text(&added["component_id"]))
        .ok_or_else(|| Error::invalid(format!("{class} is no component.")))?;
    Ok(Component { target: target.clone(), id })
}

fn add(call: &mut Call) -> Result<Json> {
    let (target, typed) = (call.target()?, call.args.need("componentType")?.to_owned());
    let is_single = call.project().scripts().find(call.files(), &typed)?.only_one.is_some();
    match Component::first(call, &target, &typed) {
        Ok(present) if is_single => {
            about(call, &present, json!({"warning": "The object has one already, and can have no more."}))
        }
        _ => {
            let added = add_to(call, &target, &typed, Json::Null)?;
            about(call, &added, json!({}))
        }
    }
}

/// With no index, all of them.
fn remove(call: &mut Call) -> Result<Json> {
    let typed = call.args.need("componentType")?.to_owned();
    let mut all = Component::all(call, &call.target()?, &typed)?;
    if let Some(index) = call.args.integer("componentIndex") {
        let absent = Error::not_found(format!("The object has {} of {typed}, and none at index {index}.", all.len()));
        all = vec![usize::try_from(index).ok().and_then(|index| all.into_iter().nth(index)).ok_or(absent)?];
    }
    let result = about(call, &all[0], json!({"removed": typed, "count": all.len()}))?;
    all.iter().try_for_each(|it| call.op("unity_object", "remove_component", it.with(json!({}))).map(drop))?;
    Ok(result)
}

fn list(call: &mut Call) -> Result<Json> {
    let (target, mut rows) = (call.target()?, Vec::new());
    for id in call.file_of(&target)?.components(target.id) {
        let component = Component { target: target.clone(), id };
        let enabled = call.file_of(&target)?.scalar(id, "m_Enabled").is_none_or(|enabled| enabled != "0");
        let mut row =
            json!({"type": component.name(call)?, "fullType": component.full_name(call)?, "enabled": enabled});
        if call.args.flag("includeProperties") {
            let values = component.values(call)?;
            let first = values.as_object().into_iter().flatten().take(KEY_PROPERTIES);
            row["keyProperties"] = first.map(|(key, value)| (plain_name(key), shown(value))).collect();
        }
        rows.push(row);
    }
    call.about(&target, json!({"gameObject": call.name_of(&target)?, "componentCount": rows.len(), "components": rows}))
}

fn set(call: &mut Call) -> Result<Json> {
    let component = named(call)?;
    let property = call.args.text("propertyName").map_or_else(|| call.args.need("propertyPath"), Ok)?.to_owned();
    component.set(call, &property, given_value(call, &component, &property)?)?;
    let (path, now) = component.get(call, &property)?;
    about(
        call,
        &component,
        json!({"property": property, "propertyPath": path, "valueSet": shown(&now), "valueType": kind_of(&now)}),
    )
}

fn properties(call: &mut Call) -> Result<Json> {
    let component = named(call)?;
    let values = component.values(call)?;
    let row = |(key, value): (&String, &Json)| json!({"name": plain_name(key), "type": kind_of(value), "fullType": null, "value": shown(value), "canWrite": true, "isSerializable": true});
    // What Unity's own classes save, C# reaches through properties.
    let (own, scripts): (Vec<_>, Vec<_>) =
        values.as_object().into_iter().flatten().partition(|(key, _)| key.starts_with("m_"));
    let [properties, fields] = [own, scripts].map(|all| all.into_iter().map(row).collect::<Json>());
    about(call, &component, json!({"properties": properties, "fields": fields}))
}

fn serialized(call: &mut Call) -> Result<Json> {
    let component = named(call)?;
    let (values, mut rows) = (component.values(call)?, Vec::new());
    let mut pending: Vec<_> =
        values.as_object().into_iter().flatten().rev().map(|(key, value)| (key.clone(), value)).collect();
    while let Some((path, value)) = pending.pop().filter(|_| rows.len() < call.args.count("limit")) {
        let (name, kind) = (path.rsplit('.').next().unwrap_or(&path), kind_of(value));
        rows.push(json!({
            "propertyPath": path, "name": name, "displayName": plain_name(name), "propertyType": kind, "type": kind,
            "isArray": value.is_array(), "editable": true, "value": shown(value),
        }));
        if call.args.flag("includeChildren") && kind != "ObjectReference" {
            let items = value
                .as_array()
                .into_iter()
                .flatten()
                .enumerate()
                .map(|(at, item)| (format!("{path}.Array.data[{at}]"), item));
            let parts = value.as_object().into_iter().flatten().map(|(key, part)| (format!("{path}.{key}"), part));
            pending.extend(items.chain(parts).collect::<Vec<_>>().into_iter().rev());
        }
    }
    about(call, &component, json!({"properties": rows}))
}

fn copy(call: &mut Call) -> Result<Json> {
    let end = |role: &str| {
        call.target_by(role)?
            .ok_or_else(|| Error::invalid(format!("No {role} is named.")).next_step(format!("Give {role}Name.")))
    };
    let (source, target) = (end("source")?, end("target")?);
    let original = Component::first(call, &source, call.args.need("componentType")?)?;
    let values = original.values(call)?;
    if source.file != target.file && values.to_string().contains("{\"object\":") {
        return Err(Error::invalid("It refers to objects of its own scene, which another scene cannot.")
            .next_step("Add it anew, and set its fields."));
    }
    let class = original.full_name(call)?;
    let copied = add_to(call, &target, text(&class), values.clone())?;
    let now = copied.values(call)?;
    let differs = values.as_object().into_iter().flatten().filter(|(key, value)| now[*key] != **value);
    let mismatches: Vec<_> = differs
        .map(|(key, value)| json!({"propertyPath": key, "source": shown(value), "target": shown(&now[key])}))
        .collect();
    Ok(json!({
        "success": mismatches.is_empty(), "source": call.name_of(&source)?, "target": call.name_of(&target)?,
        "componentType": call.args.get("componentType"), "copiedComponentIndex": Component::all(call, &target, text(&class))?.len() - 1,
        "verified": mismatches.is_empty(), "mismatchCount": mismatches.len(), "mismatches": mismatches,
    }))
}

fn enable(call: &mut Call) -> Result<Json> {
    let (component, enabled) = (named(call)?, call.args.flag("enabled"));
    component.set(call, "m_Enabled", enabled.into())?;
    about(call, &component, json!({"componentType": call.args.get("componentType"), "enabled": enabled}))
}
