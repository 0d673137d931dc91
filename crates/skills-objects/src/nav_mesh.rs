//! The `NavMesh` skills.

use scenewright_skills::Kind::{Create, Modify, Query};
use scenewright_skills::{Call, Error, Module, Result, Skill, skill};
use serde_json::{Value as Json, json};

use crate::component::add_to;
use crate::game_object::TARGET;
use crate::pose::parts;

pub const MODULE: Module = Module { name: "NavMesh", skills: SKILLS };

const SETTINGS: &str = "ProjectSettings/NavMeshAreas.asset";
const AGENT: &str = "NavMeshAgent";
const OBSTACLE: &str = "NavMeshObstacle";
const AREAS: i64 = 32;

#[rustfmt::skip]
const SKILLS: &[Skill] = &[
    skill("navmesh_add_agent", Create, "Give an object a NavMeshAgent, so that it can find paths.", TARGET, |call| add(call, AGENT, json!({})))
        .gives("gameObject").tags("navigation pathfinding ai npc walk"),
    skill("navmesh_set_agent", Modify, "Set a NavMeshAgent's speed, size and stopping distance.",
        "name instanceId:int=0 path speed:float acceleration:float angularSpeed:float radius:float height:float stoppingDistance:float", set_agent)
        .gives("gameObject speed radius").tags("navigation pathfinding"),
    skill("navmesh_add_obstacle", Create, "Give an object a NavMeshObstacle, which agents go around.", "name instanceId:int=0 path carve:bool=true",
        |call| add(call, OBSTACLE, json!({"carving": call.args.flag("carve")}))).gives("gameObject carving").tags("navigation block"),
    skill("navmesh_set_obstacle", Modify, "Set a NavMeshObstacle's shape, size and carving.",
        "name instanceId:int=0 path shape sizeX:float sizeY:float sizeZ:float carving:bool", set_obstacle)
        .gives("gameObject shape carving").tags("navigation"),
    skill("navmesh_set_area_cost", Modify, "Set what it costs agents to cross an area type, in the project's settings.", "areaIndex:int! cost:float!", set_cost)
        .gives("areaIndex cost").tags("navigation pathfinding").on_assets(),
    skill("navmesh_get_settings", Query, "Read the size, slope and step of the default agent type.", "", settings)
        .gives("agentRadius agentHeight agentSlope agentClimb").tags("navigation bake"),
];

fn add(call: &mut Call, class: &str, values: Json) -> Result<Json> {
    let target = call.target()?;
    add_to(call, &target, class, values.clone())?;
    Ok(scenewright_skills::extended(json!({"success": true, "gameObject": call.name_of(&target)?}), values))
}

fn set_agent(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let names = ["speed", "acceleration", "angularSpeed", "radius", "height", "stoppingDistance"];
    call.set(&target, AGENT, names.into_iter().map(|name| (name, call.args.get(name).clone())).collect())?;
    let now = call.values(&target, AGENT)?;
    Ok(
        json!({"success": true, "gameObject": call.name_of(&target)?, "speed": now["m_Speed"], "radius": now["m_Radius"]}),
    )
}

fn set_obstacle(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let size = parts(&call.values(&target, OBSTACLE)?["m_Extents"]).map(|extent| extent * 2.0);
    let extents = call.args.numbers(["sizeX", "sizeY", "sizeZ"], size).map(|size| size.map(|part| part / 2.0));
    call.set(
        &target,
        OBSTACLE,
        json!({"m_Shape": call.args.get("shape"), "m_Extents": extents, "m_Carve": call.args.get("carving")}),
    )?;
    let now = call.values(&target, OBSTACLE)?;
    Ok(
        json!({"success": true, "gameObject": call.name_of(&target)?, "shape": now["m_Shape"], "carving": now["m_Carve"]}),
    )
}

fn set_cost(call: &mut Call) -> Result<Json> {
    let area = call.args.integer("areaIndex").filter(|area| (0..AREAS).contains(area));
    let (area, cost) = area.zip(call.args.number("cost").filter(|cost| *cost >= 1.0)).ok_or_else(|| {
        Error::invalid("An area is a number from 0 to 31, and its cost is at least 1.").next_step("Correct them.")
    })?;
    call.op("unity_asset", "set", json!({"asset": SETTINGS, "values": {format!("areas[{area}].cost"): cost}}))?;
    Ok(json!({"success": true, "areaIndex": area, "cost": cost}))
}

fn settings(call: &mut Call) -> Result<Json> {
    let stored = call.op("unity_asset", "values", json!({"asset": SETTINGS, "properties": ["m_Settings"]}))?;
    let agent = &stored["values"]["m_Settings"][0];
    let facts = ["agentRadius", "agentHeight", "agentSlope", "agentClimb"].map(|key| (key, agent[key].clone()));
    Ok([("success", true.into())].into_iter().chain(facts).collect())
}
