//! The `Physics` skills. Settings are files, and queries are the editor's.

use scenewright_skills::Kind::{Create, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, Target, extended, items, settings, skill, text};
use serde_json::{Value as Json, json};

use crate::pose::{parts, xyz};
use crate::properties::Component;

pub const MODULE: Module = Module { name: "Physics", skills: SKILLS };

const SETTINGS: &str = "ProjectSettings/DynamicsManager.asset";
const DEFAULT_GRAVITY: [f64; 3] = [0.0, -9.81, 0.0];
const LAYERS: usize = 32;
const RAY: &str = "originX:float! originY:float! originZ:float! dirX:float! dirY:float! dirZ:float! maxDistance:float=1000 layerMask:int=-1";

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("physics_raycast", Query, "Find the first collider along a ray.", RAY, |call| cast(call, "raycast", json!({})))
        .gives("hit").tags("shoot line sight").in_editor(),
    skill("physics_raycast_all", Query, "Find every collider along a ray, nearest first.", RAY, raycast_all).gives("count hits").in_editor(),
    skill("physics_spherecast", Query, "Sweep a sphere, and find the first collider that it meets.",
        "originX:float! originY:float! originZ:float! dirX:float! dirY:float! dirZ:float! radius:float! maxDistance:float=1000 layerMask:int=-1",
        |call| cast(call, "shapecast", sphere(call))).gives("hit").in_editor(),
    skill("physics_boxcast", Query, "Sweep a box, and find the first collider that it meets.",
        "originX:float! originY:float! originZ:float! dirX:float! dirY:float! dirZ:float! halfExtentX:float=0.5 halfExtentY:float=0.5 \
        halfExtentZ:float=0.5 maxDistance:float=1000 layerMask:int=-1", |call| cast(call, "shapecast", cuboid(call))).gives("hit").in_editor(),
    skill("physics_check_overlap", Query, "Find the colliders inside a sphere.", "x:float! y:float! z:float! radius:float! layerMask:int=-1",
        |call| overlap(call, sphere(call))).gives("count colliders").tags("near touching").in_editor(),
    skill("physics_overlap_box", Query, "Find the colliders inside a box.",
        "x:float! y:float! z:float! halfExtentX:float=0.5 halfExtentY:float=0.5 halfExtentZ:float=0.5 layerMask:int=-1",
        |call| overlap(call, cuboid(call))).gives("count colliders").tags("area touching").in_editor(),
    skill("physics_get_gravity", Query, "Read the project's gravity.", "", gravity).gives("x y z"),
    skill("physics_set_gravity", Modify, "Set the project's gravity.", "x:float! y:float! z:float!", set_gravity).gives("gravity").tags("fall").on_assets(),
    skill("physics_get_layer_collision", Query, "Read whether two layers collide.", "layer1:int! layer2:int!", collision)
        .gives("layer1 layer2 collisionEnabled").tags("matrix"),
    skill("physics_set_layer_collision", Modify, "Set whether two layers collide.", "layer1:int! layer2:int! enableCollision:bool=true", set_collision)
        .gives("layer1 layer2 collisionEnabled").tags("matrix ignore").on_assets(),
    skill("physics_create_material", Create, "Make a physics material, with its friction and bounciness.",
        "name=New~PhysicMaterial savePath=Assets dynamicFriction:float=0.6 staticFriction:float=0.6 bounciness:float=0", create_material)
        .gives("path").tags("slippery ice rubber").in_editor().on_assets(),
    skill("physics_set_material", Modify, "Give an object's collider a physics material.", "materialPath! name instanceId:int=0 path", set_material)
        .gives("gameObject material").tags("assign friction"),
];

fn vector(call: &Call, names: [&str; 3]) -> [f64; 3] {
    call.args.numbers(names, [0.0; 3]).unwrap_or_default()
}

fn sphere(call: &Call) -> Json {
    json!({"shape": "sphere", "size": call.args.get("radius")})
}

fn cuboid(call: &Call) -> Json {
    json!({"shape": "box", "size": vector(call, ["halfExtentX", "halfExtentY", "halfExtentZ"])})
}

fn ray(call: &Call) -> Result<Json> {
    let direction = Some(vector(call, ["dirX", "dirY", "dirZ"])).filter(|direction| *direction != [0.0; 3]);
    Ok(json!({
        "origin": vector(call, ["originX", "originY", "originZ"]),
        "direction": direction.ok_or_else(|| Error::invalid("The direction is zero.").next_step("Give dirX, dirY or dirZ."))?,
        "max_distance": call.args.get("maxDistance"), "layer_mask": call.args.get("layerMask"),
    }))
}

/// The editor names what was hit, so it is known here only if that name is its own.
pub fn struck(call: &Call, hit: &Json) -> Result<Option<Target>> {
    let mut found = call.objects_where(|file, id| hit["gameObject"] == file.name(id))?;
    Ok(found.pop().filter(|_| found.is_empty()))
}

fn worded(call: &Call, hit: &Json) -> Result<Json> {
    let target = struck(call, hit)?;
    let own = target.as_ref().map(|it| call.about(it, json!({}))).transpose()?.unwrap_or_default();
    let collider = target.and_then(|it| Component::first(call, &it, text(&hit["collider_type"])).ok());
    let at = |key: &str| hit.get(key).map(|vector| xyz(parts(vector)));
    Ok(json!({
        "collider": hit["gameObject"], "objectName": hit["gameObject"], "path": own["path"], "entityId": own["entityId"],
        "instanceId": own["instanceId"], "objectEntityId": own["entityId"], "objectInstanceId": own["instanceId"],
        "isTrigger": collider.and_then(|it| it.get(call, "m_IsTrigger").ok()).map(|(_, value)| value),
        "point": at("point"), "normal": at("normal"), "distance": hit["distance"],
    }))
}

fn cast(call: &mut Call, op: &str, shape: Json) -> Result<Json> {
    let hit = call.op("unity_physics", op, extended(ray(call)?, shape))?;
    Ok(if hit["hit"] == true { extended(json!({"hit": true}), worded(call, &hit)?) } else { json!({"hit": false}) })
}

fn all_worded(call: &Call, hits: &[Json], key: &str) -> Result<Json> {
    Ok(json!({"count": hits.len(), key: hits.iter().map(|hit| worded(call, hit)).collect::<Result<Json>>()?}))
}

fn raycast_all(call: &mut Call) -> Result<Json> {
    let hits = call.all("unity_physics", "raycast_all", ray(call)?, "hits")?;
    all_worded(call, &hits, "hits")
}

fn overlap(call: &mut Call, shape: Json) -> Result<Json> {
    let place = json!({"position": vector(call, ["x", "y", "z"]), "layer_mask": call.args.get("layerMask")});
    let found = call.all("unity_physics", "overlap", extended(place, shape), "colliders")?;
    all_worded(call, &found, "colliders")
}

/// A project that Unity has not opened yet may lack the file, and then has the defaults.
fn has_settings(call: &Call) -> bool {
    call.files().existing(SETTINGS).is_ok()
}

fn gravity(call: &mut Call) -> Result<Json> {
    if !has_settings(call) {
        return Ok(xyz(DEFAULT_GRAVITY));
    }
    Ok(xyz(parts(
        &call.op("unity_asset", "values", json!({"asset": SETTINGS, "properties": ["m_Gravity"]}))?["values"]["m_Gravity"],
    )))
}

fn set_gravity(call: &mut Call) -> Result<Json> {
    let gravity = xyz(vector(call, ["x", "y", "z"]));
    set_settings(call, json!({"m_Gravity": gravity}))?;
    Ok(json!({"success": true, "gravity": gravity}))
}

fn set_settings(call: &mut Call, values: Json) -> Result<()> {
    if !has_settings(call) {
        return Err(Error::needs_editor(format!("The project has no {SETTINGS} yet."))
            .next_step("Open and save it in Unity once."));
    }
    call.op("unity_asset", "set", json!({"asset": SETTINGS, "values": values})).map(drop)
}

/// For each layer, a bit for each that it collides with.
fn matrix(call: &Call) -> Result<Vec<u32>> {
    if !has_settings(call) {
        return Ok(vec![u32::MAX; LAYERS]);
    }
    let stored = settings(call.files(), "DynamicsManager")?;
    let hex = stored.get("m_LayerCollisionMatrix").and_then(|value| value.text()).unwrap_or_default();
    let row = |layer: usize| u32::from_str_radix(hex.get(layer * 8..layer * 8 + 8)?, 16).ok().map(u32::swap_bytes);
    (0..LAYERS)
        .map(row)
        .collect::<Option<_>>()
        .ok_or_else(|| Error::invalid(format!("The collision matrix in {SETTINGS} is damaged.")))
}

fn layers(call: &Call) -> Result<[usize; 2]> {
    let layer = |name| call.args.integer(name).and_then(|it| usize::try_from(it).ok()).filter(|layer| *layer < LAYERS);
    layer("layer1")
        .zip(layer("layer2"))
        .map(Into::into)
        .ok_or_else(|| Error::invalid("A layer is a number from 0 to 31."))
}

fn collision(call: &mut Call) -> Result<Json> {
    let [one, other] = layers(call)?;
    Ok(
        json!({"success": true, "layer1": one, "layer2": other, "collisionEnabled": matrix(call)?[one] >> other & 1 == 1}),
    )
}

fn set_collision(call: &mut Call) -> Result<Json> {
    let ([one, other], mut rows) = (layers(call)?, matrix(call)?);
    for (row, bit) in [(one, other), (other, one)] {
        rows[row] = rows[row] & !(1 << bit) | u32::from(call.args.flag("enableCollision")) << bit;
    }
    let present = call
        .op("unity_asset", "values", json!({"asset": SETTINGS, "properties": ["m_LayerCollisionMatrix"]}))
        .unwrap_or_default();
    let hex = || rows.iter().map(|row| format!("{:08x}", row.swap_bytes())).collect::<String>().into();
    let value = if items(&present["values"]["m_LayerCollisionMatrix"]).is_empty() { hex() } else { json!(rows) };
    set_settings(call, json!({"m_LayerCollisionMatrix": value}))?;
    collision(call)
}

fn create_material(call: &mut Call) -> Result<Json> {
    let (args, name) = (&call.args, call.args.need("name")?);
    if name.contains(['/', '\\']) {
        return Err(Error::invalid("`name` holds a slash.").next_step("Give the folder as `savePath`."));
    }
    let folder = args.text("savePath").unwrap_or("Assets").trim_end_matches(['/', '\\']);
    let mut paths = (0..).map(|at| {
        if at == 0 { format!("{folder}/{name}.physicMaterial") } else { format!("{folder}/{name} {at}.physicMaterial") }
    });
    let path = paths.find(|path| call.files().existing(path).is_err());
    let args = json!({
        "path": path, "dynamic_friction": args.get("dynamicFriction"), "static_friction": args.get("staticFriction"),
        "bounciness": args.get("bounciness"),
    });
    call.op("unity_asset", "create_physics_material", args)?;
    Ok(json!({"success": true, "path": path}))
}

fn set_material(call: &mut Call) -> Result<Json> {
    let (target, material) = (call.target()?, call.args.get("materialPath").clone());
    Component::first(call, &target, "Collider")?.set(call, "m_Material", json!({"asset": material}))?;
    Ok(json!({"success": true, "gameObject": call.name_of(&target)?, "material": material}))
}
