//! The `ScriptableObject` skills.

use std::sync::Arc;

use scenewright_classes::{Struct, Type};
use scenewright_files::AssetPath;
use scenewright_skills::Kind::{Create, Delete, Execute, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, items, skill, text};
use scenewright_yaml::Guid;
use serde_json::{Map, Value as Json, json};

use crate::serialized::{self, inner, parsed, shown, type_at};
use crate::{ASSET, BATCH, asset, search};

pub const MODULE: Module = Module { name: "ScriptableObject", skills: SKILLS };

const BASE: &str = "UnityEngine.ScriptableObject";
/// What Unity saves of every script, which is no field of its class.
const HEADER: [&str; 6] =
    ["m_ObjectHideFlags", "m_Enabled", "m_EditorHideFlags", "m_Script", "m_Name", "m_EditorClassIdentifier"];

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("scriptableobject_create", Create, "Make an asset of a ScriptableObject class.", "typeName! savePath!", create)
        .gives("type path").tags("new data config instance").on_assets(),
    skill("scriptableobject_get", Query, "Read the saved fields of a ScriptableObject.", "assetPath!", get)
        .gives("path typeName fields properties").tags("inspect data config values"),
    skill("scriptableobject_set", Modify, "Set a field of a ScriptableObject. A vector is \"1,2,3\", and a reference an asset's path.",
        "assetPath! fieldName! value!", set).gives("field value").tags("change data config").on_assets(),
    skill("scriptableobject_set_batch", Modify, "Set several fields of a ScriptableObject. fields: {name: value}.", "assetPath! fields!", set_fields)
        .gives("fieldsSet").tags("change data many").on_assets(),
    skill("scriptableobject_list_types", Query, "List the ScriptableObject classes of the project's own scripts.", "filter limit:int=50", list_types)
        .gives("count types").tags("available data"),
    skill("scriptableobject_duplicate", Create, "Copy a ScriptableObject under a numbered name.", "assetPath!",
        |call| Data::scriptable(call).and_then(|_| asset::duplicate(call))).gives("original copy").tags("clone data").on_assets(),
    skill("scriptableobject_delete", Delete, "Delete a ScriptableObject asset.", "assetPath!",
        |call| Data::scriptable(call).and_then(|_| asset::delete(call, "assetPath"))).gives("deleted").tags("remove data").on_assets(),
    skill("scriptableobject_find", Query, "Find the assets of a class, or of one that derives from it.", "typeName! searchPath=Assets limit:int=50", find)
        .gives("count assets").tags("search list data instances"),
    skill("scriptableobject_export_json", Execute, "Give a ScriptableObject's fields as JSON, or save that below Assets.", "assetPath! savePath", export)
        .gives("json").tags("serialize dump data").on_assets().risky(),
    skill("scriptableobject_import_json", Modify, "Set a ScriptableObject's fields from JSON, given as text or as a file of the project.",
        "assetPath! json jsonFilePath", import).gives("assetPath").tags("load overwrite data").on_assets(),
    skill("scriptableobject_get_serialized_properties", Query, "List an asset's serialized properties with their paths, types and values.",
        "assetPath! includeChildren:bool=true limit:int=200", properties).gives("path typeName properties").tags("inspector private nested"),
    skill("scriptableobject_set_serialized_property", Modify, "Set an asset's serialized property by its path, such as items.Array.data[0].",
        "assetPath! propertyPath! value valueAssetPath valueObjectType", |call| Data::any(call)?.set_property(call))
        .gives("assetPath propertyPath valueSet").tags("private nested array list reference").on_assets(),
    skill("scriptableobject_set_serialized_property_batch", Modify, "Set several serialized properties. items: [{propertyPath, value, valueAssetPath}].",
        "assetPath! items!", set_properties).gives(BATCH).tags("nested array many").on_assets(),
];

/// The main object of the call's `assetPath`.
struct Data {
    path: AssetPath,
    ty: Type,
}

impl Data {
    fn any(call: &Call) -> Result<Self> {
        let path = call.files().existing(call.args.need("assetPath")?)?;
        let fields = search::class_of(call, &path).map(|class| class.fields.clone()).unwrap_or_default();
        Ok(Self { path, ty: Type::Struct(Arc::new(Struct { name: String::new(), fields, flow: false })) })
    }

    fn scriptable(call: &Call) -> Result<Self> {
        const SCRIPT: u32 = 114;
        let data = Self::any(call)?;
        let path = &data.path;
        let is_script = || -> Result<bool> {
            Ok(call.project().objects(path)?.class_id(search::main_object(call, path)?) == Some(SCRIPT))
        };
        if path.is_serialized_asset() && !["unity", "prefab"].contains(&&*path.extension()) && is_script()? {
            return Ok(data);
        }
        Err(Error::invalid(format!("{path} is not a ScriptableObject."))
            .next_step("`scriptableobject_find` lists those."))
    }

    fn values(&self, call: &mut Call) -> Result<Map<String, Json>> {
        let mut reply = call.op(ASSET, "values", json!({"asset": self.path, "limit": i32::MAX}))?;
        let mut values = reply["values"].as_object_mut().map(std::mem::take).unwrap_or_default();
        values.retain(|key, _| !HEADER.contains(&key.as_str()));
        Ok(values)
    }

    /// Its serialized path, and its value.
    fn get(&self, call: &Call, property: &str) -> Result<(String, Json)> {
        let (project, id) = (call.project(), search::main_object(call, &self.path)?);
        let file = project.objects(&self.path)?;
        project.values(&file, id)?.json(&file, property, self.path.as_str())
    }

    /// What the text means for this property. One past the end of a list has no value yet.
    fn value_of(&self, call: &Call, property: &str, text: &str) -> Json {
        let (path, present) = self.get(call, property).unwrap_or_else(|_| (property.to_owned(), Json::Null));
        match (type_at(&self.ty, &path), present) {
            (Type::Unknown, Json::String(_)) => text.into(),
            (ty, _) => parsed(text, ty),
        }
    }

    fn set(&self, call: &mut Call, values: Json) -> Result<()> {
        call.op(ASSET, "set", json!({"asset": self.path, "values": values})).map(drop)
    }

    fn set_property(&self, call: &mut Call) -> Result<Json> {
        let (args, property) = (&call.args, call.args.need("propertyPath")?.to_owned());
        let list = property.strip_suffix(".Array.size");
        let value = match (args.text("valueAssetPath"), args.raw_text("value"), list) {
            (Some(asset), ..) => reference(call, asset, args.text("valueObjectType"))?,
            (_, Some(length), Some(list)) => {
                let (path, present) = self.get(call, list)?;
                serialized::resized(&present, type_at(&self.ty, &path), length)?
            }
            (_, Some(text), None) => self.value_of(call, &property, text),
            _ => return Err(Error::invalid("No value is given.").next_step("Give `value` or `valueAssetPath`.")),
        };
        self.set(call, json!({list.unwrap_or(&property): value}))?;
        let (path, now) = self.get(call, list.unwrap_or(&property))?;
        let (path, now) = if list.is_some() { (property, items(&now).len().into()) } else { (path, now) };
        Ok(json!({"success": true, "assetPath": self.path, "propertyPath": path, "valueSet": shown(&now)}))
    }
}

/// In a prefab, `class` picks a component. Elsewhere the field's own type picks, and `class` must be a known one.
fn reference(call: &Call, asset: &str, class: Option<&str>) -> Result<Json> {
    let class = class.map(|name| call.project().scripts().find(call.files(), name)).transpose()?;
    Ok(match class.filter(|class| class.is_a("UnityEngine.Component")) {
        Some(class) => json!({"asset": asset, "component": class.name()}),
        None => json!({"asset": asset}),
    })
}

fn create(call: &mut Call) -> Result<Json> {
    let (path, class) = (call.files().writable(call.args.need("savePath")?)?, call.args.need("typeName")?.to_owned());
    call.op(ASSET, "create_scriptable_object", json!({"path": path, "class": class}))?;
    Ok(json!({"success": true, "type": class, "path": path}))
}

fn known(name: String) -> Option<String> {
    Some(name).filter(|name| !name.is_empty())
}

fn get(call: &mut Call) -> Result<Json> {
    let data = Data::scriptable(call)?;
    let row = |(key, value): (&String, &Json)| {
        let ty = known(serialized::type_name(inner(&data.ty, key)));
        json!({"name": key, "type": ty, "value": (!value.is_null()).then(|| shown(value))})
    };
    let fields: Vec<_> = data.values(call)?.iter().map(row).collect();
    Ok(json!({
        "path": data.path, "typeName": search::type_name(call, &data.path), "fields": fields,
        "properties": [{"name": "name", "type": "String", "value": data.path.stem()}],
    }))
}

fn set(call: &mut Call) -> Result<Json> {
    let (data, field) = (Data::scriptable(call)?, call.args.need("fieldName")?.to_owned());
    let typed = call.args.raw_text("value").unwrap_or_default().to_owned();
    let value = data.value_of(call, &field, &typed);
    data.set(call, json!({&field: value}))?;
    Ok(json!({"success": true, "field": field, "value": typed}))
}

fn object(json: Json, what: &str) -> Result<Map<String, Json>> {
    match json {
        Json::Object(fields) if !fields.is_empty() => Ok(fields),
        _ => {
            Err(Error::invalid(format!("{what} must be a JSON object with a field."))
                .next_step("Give {\"name\": value}."))
        }
    }
}

fn set_fields(call: &mut Call) -> Result<Json> {
    let (data, fields) = (Data::scriptable(call)?, object(call.args.parsed("fields")?, "`fields`")?);
    let value = |key: &str, given: &Json| match given {
        Json::String(text) => data.value_of(call, key, text),
        Json::Number(_) | Json::Bool(_) => data.value_of(call, key, &given.to_string()),
        _ => given.clone(),
    };
    let values = fields.iter().map(|(key, given)| (key, value(key, given))).collect();
    data.set(call, values)?;
    Ok(json!({"success": true, "fieldsSet": fields.len()}))
}

fn set_properties(call: &mut Call) -> Result<Json> {
    let data = Data::any(call)?;
    call.each("propertyPath! value valueAssetPath valueObjectType", |call| data.set_property(call))
}

fn list_types(call: &mut Call) -> Result<Json> {
    let (files, filter) = (call.files(), call.args.text("filter").unwrap_or_default().to_lowercase());
    let scripts = files.scripts()?;
    let own = scripts.iter().filter(|script| files.writable(script.as_str()).is_ok());
    let classes = own.filter_map(|script| call.project().scripts().class_in(files, script).ok().flatten());
    let wanted = classes.filter(|it| it.is_a(BASE) && !it.is_abstract && it.name().to_lowercase().contains(&filter));
    let rows: Vec<_> =
        wanted.take(call.args.count("limit")).map(|it| json!({"name": it.name(), "fullName": it.full_name})).collect();
    Ok(json!({"count": rows.len(), "types": rows}))
}

fn find(call: &mut Call) -> Result<Json> {
    let args = call.args.clone();
    let found = search::find(call, &format!("t:{}", args.need("typeName")?.trim()), Some(args.need("searchPath")?))?;
    let rows: Vec<_> =
        found.iter().take(args.count("limit")).map(|it| json!({"path": it, "name": it.stem()})).collect();
    Ok(json!({"success": true, "count": rows.len(), "assets": rows}))
}

fn export(call: &mut Call) -> Result<Json> {
    let data = Data::scriptable(call)?;
    let values = serialized::numbered(&data.values(call)?.into(), &data.ty);
    let body = scenewright_skills::extended(json!({"m_Name": data.path.stem()}), values);
    let text = format!("{:#}", json!({"MonoBehaviour": body}));
    let Some(typed) = call.args.text("savePath") else { return Ok(json!({"success": true, "json": text})) };
    let path = call.files().writable(typed)?;
    call.op(ASSET, "write_text", json!({"path": path, "text": text, "overwrite": true}))?;
    Ok(json!({"success": true, "path": path, "json": text}))
}

/// Unity's own JSON gives a reference by its ids.
fn resolve_references(call: &Call, value: &mut Json) -> Result<()> {
    const IDS_PER_CLASS: i64 = 100_000;
    if value["instanceID"] == 0 || value["fileID"] == 0 {
        *value = Json::Null;
    } else if let Some((guid, id)) = Guid::parse(text(&value["guid"])).zip(value["fileID"].as_i64()) {
        if let Some(path) = call.files().path_of(guid)?.filter(|_| id % IDS_PER_CLASS == 0) {
            *value = json!({"asset": path});
        }
    } else if let Json::Array(all) = value {
        all.iter_mut().try_for_each(|item| resolve_references(call, item))?;
    } else if let Json::Object(all) = value {
        all.shift_remove("serializedVersion");
        all.values_mut().try_for_each(|part| resolve_references(call, part))?;
    }
    Ok(())
}

fn import(call: &mut Call) -> Result<Json> {
    let data = Data::scriptable(call)?;
    let mut given = match call.args.text("jsonFilePath").filter(|_| !call.args.has("json")).map(str::to_owned) {
        Some(typed) => {
            let file = call.op(ASSET, "read_text", json!({"path": typed, "limit": i32::MAX}))?;
            let broken = |error| Error::invalid(format!("{typed} is not JSON: {error}.")).next_step("Correct it.");
            serde_json::from_str(text(&file["text"])).map_err(broken)?
        }
        None => call.args.parsed("json")?,
    };
    let mut fields = given.get_mut("MonoBehaviour").map(Json::take).unwrap_or(given);
    resolve_references(call, &mut fields)?;
    fields.as_object_mut().into_iter().for_each(|all| all.retain(|key, _| !HEADER.contains(&key.as_str())));
    let (fields, before) = (object(fields, "`json` or the file of `jsonFilePath`")?, data.values(call)?);
    data.set(call, fields.into())?;
    let mut result = json!({"success": true, "assetPath": data.path});
    if data.values(call)? == before {
        result["warning"] = "The fields had these values already.".into();
    }
    Ok(result)
}

fn properties(call: &mut Call) -> Result<Json> {
    let data = Data::any(call)?;
    let (values, mut rows) = (data.values(call)?, Vec::new());
    let mut pending: Vec<_> =
        values.iter().rev().map(|(key, value)| (key.clone(), value, inner(&data.ty, key))).collect();
    while let Some((path, value, ty)) = pending.pop().filter(|_| rows.len() < call.args.count("limit").max(1)) {
        let (name, kind) = (path.rsplit('.').next().unwrap_or_default(), serialized::property_type(ty));
        let (name, label) = match name.strip_prefix("data[") {
            Some(index) => ("data", format!("Element {}", index.trim_end_matches(']'))),
            None => (name, serialized::display_name(name)),
        };
        rows.push(json!({
            "propertyPath": path, "name": name, "displayName": label, "propertyType": kind,
            "type": known(serialized::type_name(ty)), "isArray": value.is_array(), "editable": true, "value": shown(value),
        }));
        if call.args.flag("includeChildren") && !matches!(ty, Type::Reference(_) | Type::Enum(_)) {
            let parts = value.as_object().into_iter().flatten().rev();
            pending.extend(parts.map(|(key, part)| (format!("{path}.{key}"), part, inner(ty, key))));
            let all = items(value).iter().enumerate().rev();
            pending.extend(all.map(|(at, item)| (format!("{path}.Array.data[{at}]"), item, inner(ty, ""))));
        }
    }
    Ok(json!({"success": true, "path": data.path, "typeName": search::type_name(call, &data.path), "properties": rows}))
}
