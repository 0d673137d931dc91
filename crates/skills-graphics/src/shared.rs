//! What several modules need: components, assets by class, and values in UnitySkills' forms.

use scenewright_files::{AssetPath, main_id};
use scenewright_project::ObjectId;
use scenewright_skills::{Args, Call, Error, Result, Target, text};
use scenewright_yaml::{Guid, Value};
use serde_json::{Value as Json, json};

pub const XYZ: [&str; 3] = ["x", "y", "z"];

pub fn xyz([x, y, z]: [f64; 3]) -> Json {
    json!({"x": x, "y": y, "z": z})
}

pub fn triple(args: &Args, names: [&str; 3]) -> [f64; 3] {
    args.numbers(names, [0.0; 3]).unwrap_or_default()
}

pub fn rgb_of(color: &Json) -> [f64; 3] {
    ["r", "g", "b"].map(|key| color[key].as_f64().unwrap_or_default())
}

/// A flag of a script whose source is absent reads as a number.
pub fn is_on(flag: &Json) -> bool {
    *flag == true || *flag == 1
}

/// As C# shows a layer mask: everything is -1.
pub fn mask(mask: &Json) -> Option<i32> {
    mask["m_Bits"].as_i64().map(|bits| bits as i32)
}

/// The index of `typed` among `names`, in any letter case and with or without spaces.
pub fn choice(parameter: &str, typed: &str, names: &[&str]) -> Result<usize> {
    names.iter().position(|name| name.eq_ignore_ascii_case(&typed.replace(' ', ""))).ok_or_else(|| {
        Error::invalid(format!("`{parameter}` cannot be {typed:.80}."))
            .accepted(names.iter().copied())
            .next_step("Give one of these.")
    })
}

/// The name of an enum's number. Any other value stays as it is.
pub fn member(value: &Json, names: &[&str]) -> Json {
    value.as_u64().and_then(|index| names.get(index as usize)).map_or_else(|| value.clone(), |name| json!(name))
}

/// A new root object at `x`, `y` and `z`.
pub fn create_at(call: &mut Call, name: &str, components: &[&str]) -> Result<Target> {
    let args = json!({"name": call.args.get(name), "position": triple(&call.args, XYZ), "components": components});
    call.create(None, args)
}

/// Adds a Volume or a DecalProjector, and gives its id.
pub fn add_script(call: &mut Call, target: &Target, component: &str) -> Result<String> {
    let added = call.op("unity_graphics", "add_volume_or_decal", target.with(json!({"component": component})))?;
    Ok(text(&added["id"]).to_owned())
}

/// By its script, which a clone with no package cache cannot name.
pub fn script_on(file: &scenewright_project::ObjectFile, object: ObjectId, guid: Guid) -> Option<ObjectId> {
    let is_it = |component: &ObjectId| file.kind(*component).and_then(|kind| kind.script?.guid) == Some(guid);
    file.components(object).into_iter().find(is_it)
}

pub fn need_script(call: &Call, target: &Target, guid: Guid, class: &str) -> Result<ObjectId> {
    let file = call.file_of(target)?;
    script_on(&file, target.id, guid).ok_or_else(|| {
        Error::not_found(format!("{} has no {class}.", file.path_of(target.id))).next_step("Name an object with one.")
    })
}

pub fn material(call: &Call, typed: &str) -> Result<AssetPath> {
    let path = call.files().existing(typed)?;
    match path.extension().as_str() {
        "mat" => Ok(path),
        _ => Err(Error::invalid(format!("{path} is not a material.")).next_step("Give a .mat file.")),
    }
}

/// The `name` and `path` of the asset that a reference leads to. Both are null for one that is not on this machine.
pub fn linked(link: &Json) -> Json {
    let path = link["asset"].as_str();
    match path.and_then(|path| path.strip_prefix("builtin:")) {
        _ if link.is_null() => Json::Null,
        Some(name) => json!({"name": name, "path": "Resources/unity_builtin_extra"}),
        None => json!({"name": path.and_then(|path| std::path::Path::new(path).file_stem()?.to_str()), "path": path}),
    }
}

/// An asset's main object, as its file has it.
pub struct Asset {
    pub path: AssetPath,
    pub id: ObjectId,
    pub body: Value,
}

impl Asset {
    pub fn open(call: &Call, typed: &str) -> Result<Self> {
        let file = call.project().objects_at(typed)?;
        let main = main_id(file.yaml()).and_then(|id| file.yaml().get(id));
        let main = main.ok_or_else(|| Error::invalid(format!("{} holds no object.", file.path())))?;
        Ok(Self { path: file.path().clone(), id: ObjectId::local(main.file_id()), body: main.body().to_value() })
    }
}

/// Null if the key is absent.
pub fn scalar(map: &Value, key: &str) -> Json {
    map.get(key).map(scenewright_ops_rendering::scalar_json).unwrap_or_default()
}

pub fn list<'v>(map: &'v Value, key: &str) -> &'v [Value] {
    map.get(key).map(Value::items).unwrap_or_default()
}

/// `None` for a reference that is empty, or to an asset that is not on this machine.
pub fn referred(call: &Call, link: Option<&Value>) -> Result<Option<AssetPath>> {
    let guid = link.and_then(|link| link.reference()?.guid);
    Ok(guid.map(|guid| call.files().path_of(guid)).transpose()?.flatten())
}

pub fn set_asset(call: &mut Call, asset: &str, values: Json) -> Result<()> {
    call.op("unity_asset", "set", json!({"asset": asset, "values": values})).map(drop)
}

/// How an editor command names the object.
pub fn address(call: &Call, target: &Target) -> Result<String> {
    Ok(format!("/{}", call.path_of(target)?))
}

/// Unity's searches pass over an object that is off, or below one that is.
pub fn only_active(call: &Call, targets: Vec<Target>) -> Result<Vec<Target>> {
    let mut active = Vec::new();
    for target in targets {
        let file = call.file_of(&target)?;
        let is_off = |object| file.scalar(object, "m_IsActive").as_deref() == Some("0");
        if !is_off(target.id) && !file.ancestry(target.id).any(is_off) {
            active.push(target);
        }
    }
    Ok(active)
}
