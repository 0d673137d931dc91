use scenewright_skills_rig::{Rig, assert_holds, case};
use serde_json::{Value as Json, json};

use crate::{check, fixture, has};

const DYNAMICS: &str = "ProjectSettings/DynamicsManager.asset";
const AREAS: &str = "ProjectSettings/NavMeshAreas.asset";
const HEAD: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

/// The parameters of the last command with this action.
pub fn sent(rig: &Rig, action: &str) -> Json {
    rig.mock().received().into_iter().rfind(|request| request.params["action"] == action).unwrap().params
}

/// Every query meets the box.
pub fn answer_queries(rig: &Rig) {
    let hit = json!({"hit": true, "point": [10, 1, 0], "normal": [0, 1, 0], "distance": 4, "gameObject": "Box", "instanceID": -5, "collider_type": "BoxCollider"});
    rig.mock().answer("manage_physics.raycast_all", json!({"hit_count": 1, "hits": [hit]}));
    rig.mock().answer("manage_physics.overlap", json!({"colliders": [hit]}));
    ["raycast", "shapecast"]
        .iter()
        .for_each(|action| rig.mock().answer(&format!("manage_physics.{action}"), hit.clone()));
}

fn put_settings(rig: &Rig) {
    let matrix = format!("dfffffff{}feffffff{}", "ffffffff".repeat(4), "ffffffff".repeat(26));
    rig.put(DYNAMICS, format!("{HEAD}--- !u!55 &1\nPhysicsManager:\n  m_Gravity: {{x: 0, y: -5, z: 0}}\n  m_LayerCollisionMatrix: {matrix}\n"));
    let agent = "  - serializedVersion: 2\n    agentRadius: 0.4\n    agentHeight: 2\n    agentSlope: 45\n    agentClimb: 0.75\n";
    let areas = "  areas:\n  - name: Walkable\n    cost: 1\n  - name: Mud\n    cost: 2\n";
    rig.put(AREAS, format!("{HEAD}--- !u!126 &1\nNavMeshProjectSettings:\n{areas}  m_Settings:\n{agent}"));
}

fn ray(more: Json) -> Json {
    scenewright_skills::extended(
        json!({"originX": 10, "originY": 5, "originZ": 0, "dirX": 0, "dirY": -1, "dirZ": 0}),
        more,
    )
}

#[test]
#[rustfmt::skip]
fn physics_skills() {
    check("Physics", &[
        case("physics_raycast", ray(json!({"maxDistance": 20})), |rig, result| {
            assert_holds(&sent(rig, "raycast"), json!({"origin": [10, 5, 0], "direction": [0, -1, 0], "max_distance": 20}));
            assert_holds(result, json!({"hit": true, "path": "Level/Box", "point": {"y": 1}, "distance": 4}));
        }).after(answer_queries),
        case("physics_raycast_all", ray(json!({})), |rig, result| {
            assert_eq!(result["hits"][0]["instanceId"], rig.call("gameobject_get_info", json!({"name": "Box"}))["instanceId"]);
        }).after(answer_queries),
        case("physics_spherecast", ray(json!({"radius": 2})), |rig, _| assert_holds(&sent(rig, "shapecast"), json!({"shape": "sphere", "size": 2}))).after(answer_queries),
        case("physics_boxcast", ray(json!({"halfExtentY": 2})), |rig, _| assert_holds(&sent(rig, "shapecast"), json!({"shape": "box", "size": [0.5, 2, 0.5]}))).after(answer_queries),
        case("physics_check_overlap", json!({"x": 1, "y": 2, "z": 3, "radius": 4}), |rig, result| {
            assert_holds(&sent(rig, "overlap"), json!({"position": [1, 2, 3], "size": 4}));
            assert_holds(&result["colliders"], json!([{"objectName": "Box", "isTrigger": false}]));
        }).after(answer_queries),
        case("physics_overlap_box", json!({"x": 1, "y": 2, "z": 3}), |rig, _| assert_eq!(sent(rig, "overlap")["shape"], "box")).after(answer_queries),
        case("physics_get_gravity", json!({}), |_, result| assert_eq!(result["y"], -5.0)).after(put_settings),
        case("physics_get_gravity", json!({}), |_, result| assert_eq!(result["y"], -9.81)),
        case("physics_set_gravity", json!({"x": 0, "y": -1.6, "z": 0}), |rig, _| assert!(rig.text(DYNAMICS).contains("{x: 0, y: -1.6, z: 0}"))).after(put_settings),
        case("physics_get_layer_collision", json!({"layer1": 5, "layer2": 0}), |_, result| assert_eq!(result["collisionEnabled"], false)).after(put_settings),
        case("physics_set_layer_collision", json!({"layer1": 1, "layer2": 2, "enableCollision": false}), |rig, _| {
            assert!(rig.text(DYNAMICS).contains("Matrix: dffffffffbfffffffdffffffffffffff"), "{}", rig.text(DYNAMICS));
        }).after(put_settings),
        case("physics_create_material", json!({"name": "Ice", "dynamicFriction": 0.25}), |rig, _| assert!(rig.text("Assets/Ice.physicMaterial").contains("riction: 0.25")))
            .after(|rig| {
                let file = rig.root.join("Assets/Ice.physicMaterial");
                rig.mock().on("manage_physics.create_physics_material", move |_, request| {
                    let [slide, rest, bounce] = ["dynamic_friction", "static_friction", "bounciness"].map(|key| &request.params[key]);
                    let fields = format!("  m_Name: Ice\n  m_DynamicFriction: {slide}\n  m_StaticFriction: {rest}\n  m_Bounciness: {bounce}\n");
                    std::fs::write(&file, format!("{HEAD}--- !u!134 &13400000\nPhysicsMaterial:\n{fields}")).unwrap();
                    None
                });
            }),
        case("physics_set_material", json!({"name": "Box", "materialPath": "Assets/Ice.physicMaterial"}), |rig, _| {
            has(rig, "/Level/Box", "BoxCollider", json!({"m_Material": {"asset": "Assets/Ice.physicMaterial"}}));
        }).after(|rig| {
            rig.put("Assets/Ice.physicMaterial", format!("{HEAD}--- !u!134 &13400000\nPhysicsMaterial:\n  m_Name: Ice\n"));
            rig.put("Assets/Ice.physicMaterial.meta", format!("fileFormatVersion: 2\nguid: {}\n", "1c".repeat(16)));
        }),
    ]);
}

#[test]
#[rustfmt::skip]
fn nav_mesh_skills() {
    check("NavMesh", &[
        case("navmesh_add_agent", json!({"name": "Box"}), |rig, _| has(rig, "/Level/Box", "NavMeshAgent", json!({"m_Speed": 3.5}))),
        case("navmesh_set_agent", json!({"name": "Box", "speed": 9, "height": 1}), |rig, _| has(rig, "/Level/Box", "NavMeshAgent", json!({"m_Speed": 9, "m_Height": 1, "m_Radius": 0.5})))
            .after(|rig| drop(rig.call("navmesh_add_agent", json!({"name": "Box"})))),
        case("navmesh_add_obstacle", json!({"name": "Box"}), |rig, _| has(rig, "/Level/Box", "NavMeshObstacle", json!({"m_Carve": true}))),
        case("navmesh_set_obstacle", json!({"name": "Box", "shape": "capsule", "sizeY": 4}), |rig, _| {
            has(rig, "/Level/Box", "NavMeshObstacle", json!({"m_Shape": "Capsule", "m_Extents": {"x": 0.5, "y": 2}}));
        }).after(|rig| drop(rig.call("navmesh_add_obstacle", json!({"name": "Box"})))),
        case("navmesh_set_area_cost", json!({"areaIndex": 1, "cost": 7}), |rig, _| assert!(rig.text(AREAS).contains("Mud\n    cost: 7\n"))).after(put_settings),
        case("navmesh_get_settings", json!({}), |_, result| assert_holds(result, json!({"agentRadius": 0.4, "agentClimb": 0.75}))).after(put_settings),
    ]);
}

#[test]
fn what_files_cannot_do_says_so() {
    let rig = fixture();
    rig.refuses("physics_raycast", ray(json!({})), "needs an open editor");
    rig.refuses("physics_set_gravity", json!({"x": 0, "y": 0, "z": 0}), "DynamicsManager");
    rig.refuses("physics_get_layer_collision", json!({"layer1": 32, "layer2": 0}), "0 to 31");
}
