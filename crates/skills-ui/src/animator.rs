//! The `Animator` skills.

use scenewright_skills::Kind::{Create, Execute, Modify, Query};
use scenewright_skills::{Call, Error, Result, Skill, Target, extended, items, skill, text};
use serde_json::{Value as Json, json};

use crate::common::{chosen, done, ensure, file_of_kind, inside, needed, plain_name};

const ANIMATOR: &str = "UnityEngine.Animator";
const TYPES: [&str; 4] = ["float", "int", "bool", "trigger"];

#[rustfmt::skip]
pub const SKILLS: &[Skill] = &[
    skill("animator_create_controller", Create, "Make an animator controller with one empty layer.", "name! folder=Assets/Animations", create)
        .gives("name path").tags("animation mecanim state machine").on_assets(),
    skill("animator_add_parameter", Modify, "Add a float, int, bool or trigger parameter to a controller.",
        "controllerPath! paramName! paramType=float defaultFloat:float=0 defaultInt:int=0 defaultBool:bool=false", add_parameter)
        .gives("controller parameter type").tags("animation variable").on_assets(),
    skill("animator_get_parameters", Query, "List a controller's parameters with their defaults.", "controllerPath!", parameters)
        .gives("controller parameters").tags("animation variables triggers"),
    skill("animator_set_parameter", Modify, "Set a parameter or fire a trigger of an Animator, in play mode.",
        "name instanceId:int=0 path paramName! paramType=float floatValue:float=0 intValue:int=0 boolValue:bool=false", set_parameter)
        .gives("gameObject parameter").tags("animation runtime value").in_editor(),
    skill("animator_play", Execute, "Jump an Animator to the start of a state, in play mode.", "name instanceId:int=0 path stateName! layer:int=0 normalizedTime:float=0", play)
        .gives("gameObject state layer").tags("animation runtime preview").in_editor(),
    skill("animator_get_info", Query, "Read an Animator's controller and settings.", "name instanceId:int=0 path", info)
        .gives("gameObject instanceId hasController controllerPath speed applyRootMotion updateMode cullingMode layerCount parameterCount").tags("animation inspect"),
    skill("animator_assign_controller", Modify, "Give an object a controller, adding an Animator if it has none.", "name instanceId:int=0 path controllerPath!", assign)
        .gives("gameObject controller").tags("animation attach character"),
    skill("animator_list_states", Query, "List the states at the top of a controller's layer.", "controllerPath! layer:int=0", states)
        .gives("controller layer layerName stateCount states").tags("animation machine"),
    skill("animator_add_state", Create, "Add a state to a controller, with the clip that it plays.", "controllerPath! stateName! clipPath layer:int=0", add_state)
        .gives("controller stateName layer").tags("animation motion idle walk").on_assets(),
    skill("animator_add_transition", Create, "Add a transition between two states of a controller.",
        "controllerPath! fromState! toState! layer:int=0 hasExitTime:bool=true duration:float=0.25", add_transition)
        .gives("from to layer hasExitTime duration").tags("animation connect blend").on_assets(),
];

fn edit(call: &mut Call, op: &str, args: Json) -> Result<Json> {
    let controller = file_of_kind(call, call.args.need("controllerPath")?, &["controller"])?;
    call.op("unity_animation", op, extended(json!({"controller": controller, "live": false}), args))?;
    Ok(json!(controller))
}

fn create(call: &mut Call) -> Result<Json> {
    let name = plain_name(call.args.need("name")?)?.to_owned();
    let path = call.files().writable(&inside(call.args.need("folder")?, &format!("{name}.controller")))?;
    call.op("unity_animation", "controller_create", json!({"path": path, "live": false}))?;
    done(json!({"name": name, "path": path}))
}

/// The value of the parameter that suits `paramType`, among those for a float, an int and a bool.
fn typed(call: &Call, keys: [&str; 3]) -> Result<(&'static str, Json)> {
    let (kind, mut value) = (chosen(&call.args, "paramType", &TYPES)?, Json::Null);
    for (own, key) in TYPES.into_iter().zip(keys) {
        if own == kind {
            value = call.args.get(key).clone();
        } else if call.args.flag(key) || call.args.number(key).is_some_and(|number| number != 0.0) {
            return Err(Error::invalid(format!("`{key}` does not suit a {kind}.")).next_step("Correct `paramType`."));
        }
    }
    Ok((kind, value))
}

fn add_parameter(call: &mut Call) -> Result<Json> {
    let (kind, value) = typed(call, ["defaultFloat", "defaultInt", "defaultBool"])?;
    let name = call.args.get("paramName").clone();
    let controller =
        edit(call, "controller_add_parameter", json!({"parameter": name, "type": kind, "default_value": value}))?;
    done(json!({"controller": controller, "parameter": name, "type": kind}))
}

fn add_state(call: &mut Call) -> Result<Json> {
    let [state, clip, layer] = ["stateName", "clipPath", "layer"].map(|key| call.args.get(key).clone());
    let controller = edit(call, "controller_add_state", json!({"state": state, "clip": clip, "layer_index": layer}))?;
    done(json!({"controller": controller, "stateName": state, "layer": layer}))
}

fn add_transition(call: &mut Call) -> Result<Json> {
    let [from, to, layer, waits, duration] =
        ["fromState", "toState", "layer", "hasExitTime", "duration"].map(|key| call.args.get(key).clone());
    let args =
        json!({"from_state": from, "to_state": to, "layer_index": layer, "has_exit_time": waits, "duration": duration});
    edit(call, "controller_add_transition", args)?;
    done(json!({"from": from, "to": to, "layer": layer, "hasExitTime": waits, "duration": duration}))
}

fn parameters(call: &mut Call) -> Result<Json> {
    let controller = file_of_kind(call, call.args.need("controllerPath")?, &["controller"])?;
    let file = call.files().read_yaml(&controller)?;
    let main = file.documents().find(|document| document.class_id() == 91).map(|main| main.body().to_value());
    let main = main.ok_or_else(|| Error::invalid(format!("{controller} holds no controller.")))?;
    let mut rows = Vec::new();
    for entry in main.get("m_AnimatorParameters").map(|list| list.items()).unwrap_or_default() {
        let whole = |key| entry.get(key).and_then(|value| value.integer());
        let kinds = [(1, "Float"), (3, "Int"), (4, "Bool"), (9, "Trigger")];
        rows.push(json!({
            "name": entry.get("m_Name").and_then(|name| name.text()),
            "type": kinds.iter().find(|kind| Some(kind.0) == whole("m_Type")).map(|kind| kind.1),
            "defaultFloat": entry.get("m_DefaultFloat").and_then(|value| value.float()),
            "defaultInt": whole("m_DefaultInt"), "defaultBool": whole("m_DefaultBool") == Some(1),
        }));
    }
    Ok(json!({"controller": controller, "parameters": rows}))
}

fn layer_info(call: &mut Call, controller: &str, layer: &Json) -> Result<Json> {
    call.op(
        "unity_animation",
        "controller_info",
        json!({"controller": controller, "layer_index": layer, "limit": i32::MAX}),
    )
}

fn states(call: &mut Call) -> Result<Json> {
    let controller = file_of_kind(call, call.args.need("controllerPath")?, &["controller"])?;
    let layer = call.args.get("layer").clone();
    let (info, file) = (layer_info(call, controller.as_str(), &layer)?, call.project().objects(&controller)?);
    let row = |state: &Json| {
        let id = scenewright_project::ObjectId::parse(text(&state["id"]))?;
        let tag = file.scalar(id, "m_Tag").unwrap_or_default();
        // That of a sub-state machine has a path.
        (state["state"] == file.name(id)).then(|| {
            json!({"name": state["state"], "tag": tag, "speed": state["speed"], "hasMotion": !state["motion"].is_null()})
        })
    };
    let rows: Vec<_> = items(&info["states"]).iter().filter_map(row).collect();
    let name = &info["layers"][call.args.count("layer")]["name"];
    Ok(json!({"controller": controller, "layer": layer, "layerName": name, "stateCount": rows.len(), "states": rows}))
}

fn assign(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let controller = file_of_kind(call, call.args.need("controllerPath")?, &["controller", "overridecontroller"])?;
    ensure(call, &target, ANIMATOR, json!({"m_Controller": {"asset": controller}}))?;
    done(json!({"gameObject": call.name_of(&target)?, "controller": controller}))
}

/// The Animator's values, and what its controller has in this layer: null if there is none that files can tell.
fn animator(call: &mut Call, target: &Target, layer: &Json) -> Result<(Json, Json)> {
    let values = call.values(target, &needed(call, target, ANIMATOR)?)?;
    let mut path = text(&values["m_Controller"]["asset"]).to_owned();
    if path.to_lowercase().ends_with(".overridecontroller") {
        let base = call.op("unity_asset", "values", json!({"asset": path, "properties": ["m_Controller"]}))?;
        path = text(&base["values"]["m_Controller"]["asset"]).to_owned();
    }
    let info = if path.to_lowercase().ends_with(".controller") { layer_info(call, &path, layer)? } else { Json::Null };
    Ok((values, info))
}

fn info(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let (values, info) = animator(call, &target, &Json::Null)?;
    let has_controller = !values["m_Controller"].is_null();
    let count = |key| if has_controller { info[key].clone() } else { Json::from(0) };
    // The speed is not saved, so it is 1 until the game runs.
    let speed = call.editor()?.is_none_or(|editor| !editor.playing).then_some(1);
    let more = json!({
        "gameObject": call.name_of(&target)?, "hasController": has_controller,
        "controllerPath": values["m_Controller"]["asset"], "speed": speed, "applyRootMotion": values["m_ApplyRootMotion"],
        "updateMode": values["m_UpdateMode"], "cullingMode": values["m_CullingMode"],
        "layerCount": count("layer_count"), "parameterCount": count("parameter_count"),
    });
    call.about(&target, more)
}

fn playing(call: &Call) -> Result<(Target, String)> {
    if call.editor()?.is_none_or(|editor| !editor.playing) {
        return Err(Error::invalid("An Animator runs only in play mode.").next_step("Call `editor_play` first."));
    }
    let target = call.target()?;
    let address = call.file_of(&target)?.address_of(target.id);
    Ok((target, address))
}

fn set_parameter(call: &mut Call) -> Result<Json> {
    let ((target, object), (kind, value)) = (playing(call)?, typed(call, ["floatValue", "intValue", "boolValue"])?);
    let name = call.args.get("paramName").clone();
    let args = json!({"object": object, "parameter": name, "type": kind, "value": value});
    let outcome = if kind == "trigger" { json!({"triggered": true}) } else { json!({"value": value}) };
    let result = extended(json!({"gameObject": call.name_of(&target)?, "parameter": name}), outcome);
    call.op("unity_animation", "animator_set_parameter", args)?;
    done(result)
}

fn play(call: &mut Call) -> Result<Json> {
    if call.args.number("normalizedTime").is_some_and(|time| time != 0.0) {
        return Err(
            Error::invalid("The editor can play a state only from its start.").next_step("Leave `normalizedTime` out.")
        );
    }
    let ((target, object), state) = (playing(call)?, call.args.need("stateName")?.to_owned());
    let layer = json!(call.args.integer("layer").filter(|layer| *layer != -1));
    // The editor reports success for a state that does not exist.
    let (_, info) = animator(call, &target, &layer)?;
    let names: Vec<_> = items(&info["states"]).iter().filter_map(|it| text(&it["state"]).rsplit('/').next()).collect();
    let is_known = names.iter().any(|name| state == *name || state.ends_with(&format!(".{name}")));
    if !is_known && (info.is_null() || !layer.is_null() || info["layer_count"] == 1) {
        return Err(Error::not_found(format!("Its controller has no state {state:.80}.")).closest(&state, names));
    }
    let result = json!({"gameObject": call.name_of(&target)?, "state": state, "layer": call.args.get("layer")});
    call.op("unity_animation", "animator_play", json!({"object": object, "state": state, "layer_index": layer}))?;
    done(result)
}
