//! The `Event` skills: the listeners that are saved in a UnityEvent.

use scenewright_skills::Kind::{Delete, Modify, Query};
use scenewright_skills::{Call, Error, Result, Skill, Target, extended, items, skill, text};
use serde_json::{Value as Json, json};

use crate::common::{at, chosen, done};
use crate::listener::{Listener, STATES, expect_same_file};

const CALLS: &str = "m_PersistentCalls.m_Calls";
const EVENT: &str = "name instanceId:int=0 path componentName! eventName!";
const ITEM: &str = "targetObjectName! targetComponentName methodName! mode=RuntimeOnly argType=void floatArg:float=0 \
    intArg:int=0 stringArg boolArg:bool=false";

#[rustfmt::skip]
pub const SKILLS: &[Skill] = &[
    skill("event_get_listeners", Query, "List what a UnityEvent calls.", EVENT, listeners)
        .gives("gameObject component eventName listenerCount listeners").tags("onclick callbacks handlers button"),
    skill("event_add_listener", Modify, "Make a UnityEvent call a method of an object.",
        "name instanceId:int=0 path componentName! eventName! targetObjectName! targetComponentName methodName! mode=RuntimeOnly argType=void \
         floatArg:float=0 intArg:int=0 stringArg boolArg:bool=false", add)
        .gives("message index methodChecked").tags("onclick click wire hook connect callback handler button"),
    skill("event_remove_listener", Delete, "Remove one listener of a UnityEvent.", "name instanceId:int=0 path componentName! eventName! index:int=0", remove)
        .gives("remainingCount").tags("onclick unhook disconnect callback"),
    skill("event_clear_listeners", Delete, "Remove every listener of a UnityEvent.", EVENT, clear)
        .gives("removed").tags("onclick reset callbacks all"),
    skill("event_set_listener_state", Modify, "Set when a listener is called: Off, RuntimeOnly or EditorAndRuntime.",
        "name instanceId:int=0 path componentName! eventName! index:int=0 state!", set_state)
        .gives("index state").tags("unityevent enable disable callback"),
    skill("event_set_listener", Modify, "Replace one listener of a UnityEvent: its target, method and argument.",
        "name instanceId:int=0 path componentName! eventName! index:int=0 targetName targetInstanceId:int=0 targetPath targetComponentName methodName! \
         mode=RuntimeOnly argType=void floatArg:float=0 intArg:int=0 stringArg boolArg:bool=false objectReferenceName objectReferenceInstanceId:int=0 \
         objectReferencePath objectAssetPath objectType", replace)
        .gives("index target targetType method state argType methodChecked").tags("onclick rewire change callback"),
    skill("event_list_events", Query, "List a component's UnityEvents.", "name instanceId:int=0 path componentName!", events)
        .gives("component count events").tags("fields callbacks"),
    skill("event_add_listener_batch", Modify, "Add several listeners to one UnityEvent.", "name instanceId:int=0 path componentName! eventName! items!", add_batch)
        .gives("added total results").tags("onclick wire many bulk"),
    skill("event_copy_listeners", Modify, "Add one UnityEvent's listeners to another, with their arguments.",
        "sourceObject! sourceComponent! sourceEvent! targetObject! targetComponent! targetEvent!", copy)
        .gives("copied skipped").tags("onclick duplicate callbacks"),
    skill("event_get_listener_count", Query, "Count a UnityEvent's listeners.", EVENT, |call| done(json!({"count": Event::named(call)?.calls.len()})))
        .gives("count").tags("onclick how many callbacks"),
];

struct Event {
    owner: Target,
    component: String,
    key: String,
    calls: Vec<Json>,
}

/// A serialized name as C# spells its property, in lower case.
fn folded(key: &str) -> String {
    let name = scenewright_scripts::member_name(key).trim_start_matches("m_").trim_start_matches('_');
    name.to_lowercase().replace("ondidendedit", "onendedit")
}

impl Event {
    fn all(call: &mut Call, owner: &Target, component: &str) -> Result<Vec<Self>> {
        let values = call.values(owner, component)?;
        let event = |(key, value): (&String, &Json)| {
            let calls = at(value, CALLS).as_array()?.clone();
            Some(Self { owner: owner.clone(), component: component.to_owned(), key: key.clone(), calls })
        };
        Ok(values.as_object().into_iter().flatten().filter_map(event).collect())
    }

    fn open(call: &mut Call, owner: &Target, keys: [&str; 2]) -> Result<Self> {
        let (component, name) = (call.args.need(keys[0])?.to_owned(), call.args.need(keys[1])?.to_owned());
        let mut all = Self::all(call, owner, &component)?;
        let exact = all.iter().position(|event| event.key == name);
        match exact.or_else(|| all.iter().position(|event| folded(&event.key) == folded(&name))) {
            Some(found) => Ok(all.swap_remove(found)),
            None => Err(Error::not_found(format!("{component} has no saved UnityEvent {name:.80}."))
                .accepted(all.into_iter().map(|event| event.key))),
        }
    }

    fn named(call: &mut Call) -> Result<Self> {
        Self::open(call, &call.target()?, ["componentName", "eventName"])
    }

    fn index(&self, call: &Call) -> Result<usize> {
        let index = call.args.integer("index").and_then(|index| usize::try_from(index).ok());
        index.filter(|index| *index < self.calls.len()).ok_or_else(|| {
            Error::invalid(format!("`index` is out of range: the event has {} listeners.", self.calls.len()))
                .next_step("`event_get_listeners` numbers them.")
        })
    }

    /// `rest` goes on from the path of the list.
    fn set(&self, call: &mut Call, rest: &str, value: Json) -> Result<()> {
        let property = format!("{}.{CALLS}{rest}", self.key);
        call.set(&self.owner, &self.component, json!({property: value}))
    }
}

/// The name and the class of a listener's target.
fn aim(call: &Call, owner: &Target, link: &Json) -> Result<(String, String)> {
    if let Some(path) = link["asset"].as_str() {
        return Ok((call.files().path(path)?.stem().to_owned(), text(&link["component"]).to_owned()));
    }
    let file = call.file_of(owner)?;
    let Some(object) = link["object"].as_str().and_then(|address| file.find(address).ok()) else {
        return Ok(("null".to_owned(), "null".to_owned()));
    };
    let class = link["component"].as_str().and_then(|name| name.split('[').next()).unwrap_or("GameObject");
    Ok((file.name(object), class.to_owned()))
}

fn listeners(call: &mut Call) -> Result<Json> {
    let (event, mut rows) = (Event::named(call)?, Vec::new());
    for (index, entry) in event.calls.iter().enumerate() {
        let (target, class) = aim(call, &event.owner, &entry["m_Target"])?;
        let saved = text(&entry["m_TargetAssemblyTypeName"]).split(',').next().and_then(|it| it.rsplit('.').next());
        let class = [Some(&*class), saved].into_iter().flatten().find(|name| !name.is_empty());
        rows.push(json!({
            "index": index, "target": target, "method": entry["m_MethodName"], "state": entry["m_CallState"],
            "targetType": class,
        }));
    }
    done(json!({
        "gameObject": call.name_of(&event.owner)?, "component": event.component,
        "eventName": call.args.get("eventName"), "listenerCount": rows.len(), "listeners": rows,
    }))
}

fn events(call: &mut Call) -> Result<Json> {
    let (owner, component) = (call.target()?, call.args.need("componentName")?.to_owned());
    let (all, file) = (Event::all(call, &owner, &component)?, call.file_of(&owner)?);
    let class = call.project().class_of(&file, call.project().find_component(&file, owner.id, &component)?)?;
    let row = |event: &Event| {
        let field = class.iter().flat_map(|class| &class.fields).find(|field| field.name == event.key);
        let kind = field.and_then(|field| match &field.ty {
            scenewright_classes::Type::Struct(definition) => Some(scenewright_classes::short_name(&definition.name)),
            _ => None,
        });
        json!({"name": event.key, "type": kind, "listenerCount": event.calls.len()})
    };
    done(json!({"component": component, "count": all.len(), "events": all.iter().map(row).collect::<Json>()}))
}

fn append(call: &mut Call, owner: &Target, component: &str, key: &str) -> Result<Json> {
    let event = Event::all(call, owner, component)?.into_iter().find(|event| event.key == key);
    let event = event.ok_or_else(|| Error::not_found(format!("{component} has no {key}.")))?;
    let listener = Listener::new(call, owner, &call.named(call.args.need("targetObjectName")?)?)?;
    let message = format!("{component}.{key} now calls {}.{}.", listener.class, call.args.need("methodName")?);
    event.set(call, &format!("[{}]", event.calls.len()), listener.entry)?;
    done(json!({"message": message, "index": event.calls.len(), "methodChecked": listener.is_checked}))
}

fn add(call: &mut Call) -> Result<Json> {
    let event = Event::named(call)?;
    append(call, &event.owner, &event.component, &event.key)
}

fn add_batch(call: &mut Call) -> Result<Json> {
    let event = Event::named(call)?;
    let batch = call.each(ITEM, |call| append(call, &event.owner, &event.component, &event.key))?;
    Ok(extended(json!({"added": batch["successCount"], "total": items(&batch["results"]).len()}), batch))
}

/// A sprite or a prefab's component is picked by its type. Any other asset must be of it.
fn expect_asset_type(call: &mut Call) -> Result<()> {
    let Some((typed, class)) = call.args.text("objectAssetPath").zip(call.args.text("objectType")) else {
        return Ok(());
    };
    let (path, class) = (call.files().existing(typed)?, class.rsplit('.').next().unwrap_or(class).to_owned());
    if matches!(class.as_str(), "Object" | "Sprite") || path.extension() == "prefab" {
        return Ok(());
    }
    let args = json!({"guid": call.files().guid_of(&path)?, "type": class});
    if call.all("unity_asset", "asset_find", args, "assets")?.iter().all(|found| found["path"] != path.as_str()) {
        return Err(Error::invalid(format!("{path} is not a {class:.80}.")).next_step("Correct `objectType`."));
    }
    Ok(())
}

fn replace(call: &mut Call) -> Result<Json> {
    expect_asset_type(call)?;
    let event = Event::named(call)?;
    let unnamed = || Error::invalid("No target is named.").next_step("Give `targetName` or `targetPath`.");
    let (index, target) = (event.index(call)?, call.target_by("target")?.ok_or_else(unnamed)?);
    let listener = Listener::new(call, &event.owner, &target)?;
    let result = json!({
        "index": index, "target": call.name_of(&target)?, "targetType": listener.class, "argType": listener.kind,
        "method": listener.entry["m_MethodName"], "state": listener.entry["m_CallState"],
        "methodChecked": listener.is_checked,
    });
    event.set(call, &format!("[{index}]"), listener.entry)?;
    done(result)
}

fn remove(call: &mut Call) -> Result<Json> {
    let mut event = Event::named(call)?;
    let index = event.index(call)?;
    event.calls.remove(index);
    event.set(call, "", json!(event.calls))?;
    done(json!({"remainingCount": event.calls.len()}))
}

fn clear(call: &mut Call) -> Result<Json> {
    let event = Event::named(call)?;
    event.set(call, "", json!([]))?;
    done(json!({"removed": event.calls.len()}))
}

fn set_state(call: &mut Call) -> Result<Json> {
    let event = Event::named(call)?;
    let (index, state) = (event.index(call)?, chosen(&call.args, "state", &STATES)?);
    event.set(call, &format!("[{index}].m_CallState"), state.into())?;
    done(json!({"index": index, "state": state}))
}

/// A call that takes the event's own value suits only the same event of the same class.
fn copy(call: &mut Call) -> Result<Json> {
    let (from, to) = (call.named(call.args.need("sourceObject")?)?, call.named(call.args.need("targetObject")?)?);
    expect_same_file(&from, &to)?;
    let from = Event::open(call, &from, ["sourceComponent", "sourceEvent"])?;
    let to = Event::open(call, &to, ["targetComponent", "targetEvent"])?;
    let is_alike = from.key == to.key && from.component.eq_ignore_ascii_case(&to.component);
    let suits = |entry: &&Json| !entry["m_Target"].is_null() && (is_alike || entry["m_Mode"] != "EventDefined");
    let copies: Vec<_> = from.calls.iter().filter(suits).collect();
    to.set(call, "", to.calls.iter().chain(copies.iter().copied()).cloned().collect())?;
    done(json!({"copied": copies.len(), "skipped": from.calls.len() - copies.len()}))
}
