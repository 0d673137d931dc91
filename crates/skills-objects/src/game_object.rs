//! The `GameObject` skills.

use scenewright_skills::{Call, Kind, Module, Result, Skill, skill};
use serde_json::{Value as Json, json};

pub const MODULE: Module = Module { name: "GameObject", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill(
        "gameobject_create",
        Kind::Create,
        "Make an empty object or a primitive: Cube, Sphere, Capsule, Cylinder, Plane or Quad.",
        "name primitiveType x:float=0 y:float=0 z:float=0 parentName parentInstanceId:int=0 parentPath parentEntityId",
        create,
    )
    .gives("name instanceId entityId path parent position")
    .tags("add spawn new box ball shape"),
    skill(
        "gameobject_create_batch",
        Kind::Create,
        "Make several objects. items: [{name, primitiveType, x, y, z, rotX.., scaleX.., parentName}].",
        "items!",
        |call| call.each(CREATED_ITEM, create),
    )
    .gives("totalItems successCount failCount results")
    .tags("add spawn many"),
    skill(
        "gameobject_delete",
        Kind::Delete,
        "Delete an object and its children.",
        "name instanceId:int=0 path",
        delete,
    )
    .gives("deleted")
    .tags("remove destroy"),
];

const CREATED_ITEM: &str = "name primitiveType x:float=0 y:float=0 z:float=0 rotX:float rotY:float rotZ:float \
    scaleX:float scaleY:float scaleZ:float parentName parentInstanceId:int parentPath parentEntityId";

fn create(call: &mut Call) -> Result<Json> {
    let (parent, args) = (call.target_by("parent")?, &call.args);
    let is_shape = |typed: &&str| !["empty", "none"].contains(&typed.to_lowercase().as_str());
    let [x, y, z] = args.numbers(["x", "y", "z"], [0.0; 3]).unwrap_or_default();
    let args = json!({
        "name": args.get("name"),
        "primitive": args.text("primitiveType").filter(is_shape),
        "position": [x, y, z],
        "rotation": args.numbers(["rotX", "rotY", "rotZ"], [0.0; 3]),
        "scale": args.numbers(["scaleX", "scaleY", "scaleZ"], [1.0; 3]),
    });
    let made = call.create(parent.as_ref(), args)?;
    let parent = parent.map_or_else(|| Ok("(root)".to_owned()), |parent| call.name_of(&parent))?;
    call.about(&made, json!({"success": true, "parent": parent, "position": {"x": x, "y": y, "z": z}}))
}

fn delete(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let name = call.name_of(&target)?;
    call.op("unity_object", "delete", target.with(json!({})))?;
    Ok(json!({"success": true, "deleted": name}))
}
