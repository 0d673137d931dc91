//! The `Sample` skills: short forms of the commonest ones.

use scenewright_skills::Kind::{Create, Delete, Modify, Query};
use scenewright_skills::{Call, Module, Result, Skill, Target, extended, skill};
use serde_json::{Value as Json, json};

use crate::game_object::{make, remove};
use crate::pose::{self, xyz};
use crate::scene::roots;
use crate::search::{self, Filter, rows};

pub const MODULE: Module = Module { name: "Sample", skills: SKILLS };

const VECTOR: &str = "objectName! x:float! y:float! z:float!";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("create_cube", Create, "Make a cube.", "x:float=0 y:float=0 z:float=0 name=Cube", |call| shape(call, "Cube"))
        .gives("name instanceId position message").tags("box"),
    skill("create_sphere", Create, "Make a sphere.", "x:float=0 y:float=0 z:float=0 name=Sphere", |call| shape(call, "Sphere"))
        .gives("name instanceId position message").tags("ball"),
    skill("delete_object", Delete, "Delete an object by its name.", "objectName!", delete).gives("deleted message").tags("remove"),
    skill("get_scene_info", Query, "Read the active scene's name and the names of its root objects.", "", scene_info)
        .gives("sceneName scenePath rootObjectCount rootObjects"),
    skill("set_object_position", Modify, "Move an object to a point in the world.", VECTOR, |call| set(call, "position", pose::move_to))
        .gives("name position message"),
    skill("set_object_rotation", Modify, "Turn an object to these angles in the world.", VECTOR, |call| set(call, "rotation", pose::turn_to))
        .gives("name rotation message").tags("rotate"),
    skill("set_object_scale", Modify, "Set an object's scale.", VECTOR,
        |call| set(call, "scale", |call, target, scale| call.set(target, "Transform", json!({"m_LocalScale": scale}))))
        .gives("name scale message").tags("resize bigger smaller"),
    skill("find_objects_by_name", Query, "Find the active objects whose name holds a text.", "nameContains name", find)
        .gives("query count objects").tags("search"),
];

fn shape(call: &mut Call, primitive: &str) -> Result<Json> {
    let made = make(call, json!({"primitive": primitive}))?;
    Ok(extended(made, json!({"message": format!("Made a {}.", primitive.to_lowercase())})))
}

fn delete(call: &mut Call) -> Result<Json> {
    let removed = remove(call, &call.named(call.args.need("objectName")?)?)?;
    Ok(extended(removed, json!({"message": "Deleted it."})))
}

fn scene_info(call: &mut Call) -> Result<Json> {
    let scene = call.scene()?;
    let names = rows(&roots(call, &scene)?, usize::MAX, |root| Ok(call.name_of(root)?.into()))?;
    Ok(json!({"sceneName": scene.stem(), "scenePath": scene, "rootObjectCount": names.len(), "rootObjects": names}))
}

fn set(call: &mut Call, what: &str, change: fn(&mut Call, &Target, [f64; 3]) -> Result<()>) -> Result<Json> {
    let (target, vector) =
        (call.named(call.args.need("objectName")?)?, call.args.numbers(["x", "y", "z"], [0.0; 3]).unwrap_or_default());
    change(call, &target, vector)?;
    call.about(&target, json!({"success": true, what: xyz(vector), "message": format!("Set its {what}.")}))
}

fn find(call: &mut Call) -> Result<Json> {
    let query = call
        .args
        .text("name")
        .filter(|_| !call.args.has("nameContains"))
        .map_or_else(|| call.args.need("nameContains"), Ok)?;
    let found =
        Filter { name: search::pattern(Some(query), false)?, only_active: true, ..Filter::default() }.find(call)?;
    let objects =
        rows(&found, usize::MAX, |it| call.about(it, json!({"position": pose::position_of(call, it).ok().map(xyz)})))?;
    Ok(json!({"query": query, "count": objects.len(), "objects": objects}))
}
