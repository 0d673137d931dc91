//! The `Prefab` skills.

use scenewright_skills::Kind::{Create, Modify, Query};
use scenewright_skills::{Call, Code, Error, Module, Result, Skill, Target, skill};
use serde_json::{Value as Json, json};

use crate::game_object::{BATCH, TARGET, make};
use crate::properties::{Component, given_value, shown};
use crate::search::rows;

pub const MODULE: Module = Module { name: "Prefab", skills: SKILLS };

const BY_NAME: &str = "name instanceId:int=0";
const PLACED: &str = "prefabPath! name x:float=0 y:float=0 z:float=0 rotX:float rotY:float rotZ:float scaleX:float \
    scaleY:float scaleZ:float parentName parentInstanceId:int parentPath parentEntityId";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("prefab_create", Create, "Save an object as a new prefab, and make it an instance of that.", "name instanceId:int=0 path savePath!", create)
        .gives("prefabPath name").tags("template reuse").on_assets(),
    skill("prefab_instantiate", Create, "Put an instance of a prefab in the scene.",
        "prefabPath! x:float=0 y:float=0 z:float=0 name parentName parentInstanceId:int=0 parentPath parentEntityId", instantiate)
        .gives("name instanceId path").tags("spawn place add"),
    skill("prefab_instantiate_batch", Create, "Put several instances in the scene. items: [{prefabPath, name, x, y, z, rotX.., scaleX.., parentName}].",
        "items!", |call| call.each(PLACED, instantiate)).gives(BATCH).tags("spawn place many"),
    skill("prefab_apply", Modify, "Write an instance's changes into its prefab.", TARGET, apply).gives("appliedTo").tags("overrides update save").on_assets(),
    skill("prefab_apply_overrides", Modify, "Write an instance's overrides into its prefab.", BY_NAME, apply).gives("appliedTo").tags("update").on_assets(),
    skill("prefab_revert_overrides", Modify, "Take an instance's overrides back, so that it is as its prefab again.", BY_NAME, revert)
        .gives("reverted").tags("reset discard"),
    skill("prefab_unpack", Modify, "Turn a prefab instance into plain objects.", "name instanceId:int=0 path completely:bool=false", unpack)
        .gives("unpacked").tags("disconnect unlink"),
    skill("prefab_get_overrides", Query, "Count how an instance differs from its prefab.", BY_NAME, overrides)
        .gives("prefabPath propertyOverrides addedComponents removedComponents addedGameObjects hasOverrides").tags("changes diff"),
    skill("prefab_create_variant", Create, "Make a variant of a prefab.", "sourcePrefabPath! variantPath!", variant)
        .gives("sourcePath variantPath name").tags("derive inherit").on_assets(),
    skill("prefab_find_instances", Query, "Find a prefab's instances in the loaded scenes.", "prefabPath! limit:int=50", instances)
        .gives("prefabPath count instances").tags("search uses"),
    skill("prefab_set_property", Modify, "Set a component's property inside a prefab asset.",
        "prefabPath! componentType! propertyName! value assetReferencePath gameObjectName", set_property)
        .gives("prefabPath gameObject component property valueSet").tags("edit change field").on_assets(),
];

fn create(call: &mut Call) -> Result<Json> {
    let (target, path) = (call.target()?, call.files().writable(call.args.need("savePath")?)?);
    let made = call.op("unity_asset", "create_prefab", target.with(json!({"path": path})))?;
    let instance = call.id_of(&Target::made(&target.file, &made)?);
    Ok(json!({"success": true, "prefabPath": path, "name": path.stem(), "instanceId": instance}))
}

fn instantiate(call: &mut Call) -> Result<Json> {
    make(call, json!({"prefab": call.args.get("prefabPath")}))
}

/// The root of the instance that the named object is a part of.
fn instance(call: &Call) -> Result<Target> {
    let target = call.target()?;
    let file = call.file_of(&target)?;
    let chain = std::iter::once(target.id).chain(file.ancestry(target.id));
    let root = chain.take_while(|id| id.instance.is_some() && id.instance == target.id.instance).last();
    root.map(|root| target.sibling(root)).ok_or_else(|| {
        Error::invalid(format!("{} is not a prefab instance.", file.path_of(target.id))).next_step("Name one.")
    })
}

fn apply(call: &mut Call) -> Result<Json> {
    let applied = call.op("unity_asset", "apply_overrides", instance(call)?.with(json!({})))?;
    Ok(json!({"success": true, "appliedTo": applied["prefab"]}))
}

fn revert(call: &mut Call) -> Result<Json> {
    let root = instance(call)?;
    call.op("unity_asset", "revert_overrides", root.with(json!({})))?;
    Ok(json!({"success": true, "reverted": call.name_of(&root)?}))
}

fn unpack(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let name = call.name_of(&target)?;
    call.op("unity_asset", "unpack_prefab", target.with(json!({"completely": call.args.flag("completely")})))?;
    Ok(json!({"success": true, "unpacked": name}))
}

fn overrides(call: &mut Call) -> Result<Json> {
    let listed = call.op("unity_asset", "list_overrides", instance(call)?.with(json!({"limit": u32::MAX})))?;
    let all = scenewright_skills::items(&listed["overrides"]);
    let count = |kind: &str, of_component: Option<bool>| {
        let fits = |row: &&Json| {
            row["kind"] == kind && of_component.is_none_or(|wanted| row["component"].is_string() == wanted)
        };
        all.iter().filter(fits).count()
    };
    Ok(json!({
        "success": true, "prefabPath": listed["prefab"], "propertyOverrides": count("value", None),
        "addedComponents": count("added", Some(true)), "removedComponents": count("removed", Some(true)),
        "addedGameObjects": count("added", Some(false)), "hasOverrides": !all.is_empty(),
    }))
}

fn variant(call: &mut Call) -> Result<Json> {
    let (source, path) =
        (call.args.get("sourcePrefabPath").clone(), call.files().writable(call.args.need("variantPath")?)?);
    call.op("unity_asset", "create_variant", json!({"prefab": source, "path": path}))?;
    Ok(json!({"success": true, "sourcePath": source, "variantPath": path, "name": path.stem()}))
}

fn instances(call: &mut Call) -> Result<Json> {
    let prefab = call.files().existing(call.args.need("prefabPath")?)?;
    let found = call.objects_where(|file, id| file.prefab_of(id) == Some(&prefab))?;
    let instances = rows(&found, call.args.count("limit"), |it| call.about(it, json!({})))?;
    Ok(json!({"success": true, "prefabPath": prefab, "count": instances.len(), "instances": instances}))
}

fn set_property(call: &mut Call) -> Result<Json> {
    let (target, property) = (in_prefab(call)?, call.args.need("propertyName")?.to_owned());
    let component = Component::first(call, &target, call.args.need("componentType")?)?;
    component.set(call, &property, given_value(call, &component, &property)?)?;
    Ok(json!({
        "success": true, "prefabPath": target.file, "gameObject": call.name_of(&target)?, "component": call.args.get("componentType"),
        "property": property, "valueSet": shown(&component.get(call, &property)?.1),
    }))
}

/// The root, or the object with that name or that path from the root.
fn in_prefab(call: &Call) -> Result<Target> {
    let file = call.project().objects_at(call.args.need("prefabPath")?)?;
    let root = file.root().ok_or_else(|| Error::invalid(format!("{} is no prefab.", file.path())))?;
    let id = match call.args.text("gameObjectName") {
        None => root,
        Some(typed) => match file.find_game_object(&format!("{}/{typed}", file.path_of(root))) {
            Err(error) if error.code == Code::NotFound => {
                let all = file.walk(vec![root], usize::MAX).into_iter().map(|visit| visit.object);
                match all.filter(|id| file.name(*id) == typed).collect::<Vec<_>>()[..] {
                    [only] => only,
                    [] => return Err(error),
                    _ => {
                        return Err(Error::new(Code::Ambiguous, format!("Several objects are called {typed}."))
                            .next_step("Give its path from the root."));
                    }
                }
            }
            found => found?,
        },
    };
    Ok(Target { file: file.path().clone(), id })
}
