//! One saved call of a UnityEvent, made from a skill's parameters.

use scenewright_project::ObjectId;
use scenewright_scripts::Parameter;
use scenewright_skills::{Call, Error, Result, Target};
use serde_json::{Value as Json, json};

use crate::common::chosen;

pub const STATES: [&str; 3] = ["Off", "EditorAndRuntime", "RuntimeOnly"];
/// Each `argType`, with Unity's name for it and the parameter that has its value.
const ARGUMENTS: [(&str, &str, &str); 6] = [
    ("void", "Void", ""),
    ("int", "Int", "intArg"),
    ("float", "Float", "floatArg"),
    ("string", "String", "stringArg"),
    ("bool", "Bool", "boolArg"),
    ("object", "Object", ""),
];
/// What a listener can call on a GameObject.
const OF_GAME_OBJECT: [(&str, &str); 8] = [
    ("SetActive", "bool"),
    ("SendMessage", "string"),
    ("SendMessageUpwards", "string"),
    ("BroadcastMessage", "string"),
    ("set_name", "string"),
    ("set_tag", "string"),
    ("set_layer", "int"),
    ("set_isStatic", "bool"),
];

pub struct Listener {
    pub entry: Json,
    pub kind: &'static str,
    pub class: String,
    /// False for a class with no source, whose methods are not known.
    pub is_checked: bool,
}

pub fn expect_same_file(owner: &Target, other: &Target) -> Result<()> {
    let apart = || Error::invalid("A listener cannot refer to another scene.").next_step("Name an object of its own.");
    if owner.file == other.file { Ok(()) } else { Err(apart()) }
}

fn member(call: &Call, owner: &Target, target: &Target, class: Option<&str>) -> Result<(ObjectId, Json)> {
    expect_same_file(owner, target)?;
    let is_whole = |class: &&str| class.trim_start_matches("UnityEngine.").eq_ignore_ascii_case("GameObject");
    let Some(class) = class.filter(|class| !is_whole(class)) else {
        return Ok((target.id, json!({"object": target.id.to_string()})));
    };
    let id = call.project().find_component(&*call.file_of(target)?, target.id, class)?;
    Ok((id, json!({"object": target.id.to_string(), "component": id.to_string()})))
}

fn object_argument(call: &Call, owner: &Target) -> Result<Json> {
    let class = call.args.text("objectType");
    match (call.target_by("objectReference")?, call.args.text("objectAssetPath")) {
        (Some(object), None) => Ok(member(call, owner, &object, class)?.1),
        (None, Some(typed)) => {
            let (path, class) = (call.files().existing(typed)?, class.map(|it| it.trim_start_matches("UnityEngine.")));
            Ok(match class {
                Some("Sprite") => json!({"asset": path, "id": "21300000"}),
                Some(class) if path.extension() == "prefab" && class != "GameObject" => {
                    json!({"asset": path, "component": class})
                }
                _ => json!({"asset": path}),
            })
        }
        _ => Err(Error::invalid("An object argument is either an object of the scene or an asset.")
            .next_step("Give event_set_listener one of `objectReferenceName` and `objectAssetPath`.")),
    }
}

/// Whether the method is known to be there. One that is known not to be is refused.
fn check(call: &Call, target: &Target, id: ObjectId, method: &str, kind: &str) -> Result<bool> {
    let (scripts, files, file) = (call.project().scripts(), call.files(), call.file_of(target)?);
    let names = if id == target.id {
        if OF_GAME_OBJECT.contains(&(method, kind)) {
            return Ok(true);
        }
        OF_GAME_OBJECT.map(|(name, _)| name.to_owned()).into()
    } else {
        let Some(script) = file.kind(id).and_then(|kind| kind.script) else { return Ok(false) };
        let fits = |parameters: &Vec<Parameter>| match &parameters[..] {
            [] => kind == "void",
            [Parameter::Keyword(name)] => name == kind,
            [Parameter::Class(_) | Parameter::Open(_)] => kind == "object",
            _ => false,
        };
        if scripts.overloads(files, script, method)?.iter().any(fits) {
            return Ok(true);
        } else if scripts.doubt_about(files, script, method)?.is_some() {
            return Ok(false);
        }
        scripts.method_names(files, script)?
    };
    let class = call.project().class_name(&file, id)?;
    Err(Error::not_found(format!("{class} has no method {method:.80}({kind})."))
        .closest(method, names)
        .next_step("Correct `methodName` or `argType`."))
}

impl Listener {
    /// `owner` has the event, and `target` is called.
    pub fn new(call: &Call, owner: &Target, target: &Target) -> Result<Self> {
        let args = &call.args;
        let (kind, method) = (chosen(args, "argType", &ARGUMENTS.map(|it| it.0))?, args.need("methodName")?);
        let (id, link) = member(call, owner, target, args.text("targetComponentName"))?;
        let mut entry = json!({
            "m_Target": link, "m_MethodName": method, "m_Mode": null, "m_CallState": chosen(args, "mode", &STATES)?,
            "m_Arguments": {
                "m_ObjectArgument": if kind == "object" { object_argument(call, owner)? } else { Json::Null },
                "m_IntArgument": 0, "m_FloatArgument": 0, "m_StringArgument": "", "m_BoolArgument": false,
            },
        });
        let has_object = args.has("objectAssetPath") || call.target_by("objectReference")?.is_some();
        for (own, mode, key) in ARGUMENTS {
            let is_given = args.flag(key) || args.text(key).is_some() || args.number(key).is_some_and(|it| it != 0.0);
            if own == kind {
                entry["m_Mode"] = mode.into();
                if args.has(key) {
                    entry["m_Arguments"][format!("m_{mode}Argument")] = args.get(key).clone();
                }
            } else if is_given || (own == "object" && has_object) {
                let message = format!("The {own} argument would not be passed, as `argType` is {kind}.");
                return Err(Error::invalid(message).next_step("Correct `argType`."));
            }
        }
        let class = call.project().class_name(&*call.file_of(target)?, id)?;
        Ok(Self { entry, kind, class, is_checked: check(call, target, id, method, kind)? })
    }
}
