use scenewright_mock_editor::Vec3;
use scenewright_mock_editor::reply::success;
use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::{Value as Json, json};

use crate::fixture::{FAMILIES, PAINT, create, material, sent};

/// Three squares in a row, of which the last is wound the other way.
fn strip() -> String {
    let face = |first: u32| {
        let corners = if first == 8 { [0, 2, 1, 1, 2, 3] } else { [0, 1, 2, 1, 3, 2] };
        let blob = corners.map(|corner| format!("{:08x}", (first + corner).swap_bytes())).concat();
        format!("  - m_Indexes: {blob}\n    m_SubmeshIndex: {}\n", first / 8)
    };
    let corner = |at: u32| format!("  - {{x: {}, y: {}, z: 0}}\n", at / 4 + at % 2, at % 4 / 2);
    format!("  m_Faces:\n{}  m_Positions:\n{}", [0, 4, 8].map(face).concat(), (0..12).map(corner).collect::<String>())
}

fn project() -> Rig {
    let rig = Rig::new(FAMILIES);
    rig.put("Assets/Stub.cs", "public class Stub : UnityEngine.MonoBehaviour { public int stub; }");
    rig.put("Assets/Stub.cs.meta", "fileFormatVersion: 2\nguid: 8233d90336aea43098adf6dbabd606a2\n");
    let mesh = json!({"primitive": "Quad", "position": [1, 2, 3], "components": ["Stub"]});
    let slots = json!({"file": SCENE, "object": "/Wall", "component": "MeshRenderer", "values": {"m_Materials[1]": {"asset": PAINT}}});
    let set = json!({"tool": "unity_object", "op": "set", "args": slots});
    rig.plan(json!([
        material(PAINT),
        create("Wall", mesh.clone()),
        create("Floor", mesh),
        create("Level", json!({})),
        set
    ]));
    ["Assets/Stub.cs", "Assets/Stub.cs.meta"]
        .iter()
        .for_each(|path| std::fs::remove_file(rig.root.join(path)).unwrap());
    rig.put(SCENE, rig.text(SCENE).replace("  stub: 0\n", &strip()));
    rig
}

/// Each command adds two faces or takes one away, and turns all of them.
fn has_probuilder(rig: &Rig) {
    let mut faces = 3;
    rig.mock().on("manage_probuilder", move |unity, request| {
        let (given, target) = (&request.params["properties"], request.text("target").unwrap_or_default());
        let id = target.parse().ok().or_else(|| unity.id_of(target));
        match request.action() {
            "create_shape" => return None,
            "get_mesh_info" => {
                let listed = vec![json!({"normal": [faces, 0, 0]}); 3];
                let info = json!({"faceCount": faces, "vertexCount": faces * 4, "faces": listed, "materials": ["Grey", "Paint"]});
                return Some(success("Info.", info));
            }
            "delete_faces" | "merge_faces" => faces -= 1,
            "center_pivot" => unity.edit(id?).position = Vec3::new(2.5, 2.5, 3.0),
            "set_pivot" => unity.edit(id?).position = serde_json::from_value::<[f32; 3]>(given["position"].clone()).ok()?.into(),
            "freeze_transform" => unity.edit(id?).scale = Vec3::ONE,
            _ => faces += 2,
        }
        Some(success("Done.", json!({"resultCount": 1})))
    });
}

#[track_caller]
fn assert_sent(rig: &Rig, action: &str, properties: Json) {
    assert_holds(&column(&sent(rig, &format!("manage_probuilder.{action}")).into(), "properties"), properties);
}

fn edit(skill: &'static str, args: Json, check: fn(&Rig, &Json)) -> scenewright_skills_rig::Case {
    case(skill, scenewright_skills::extended(json!({"name": "Wall"}), args), check).after(has_probuilder)
}

#[test]
fn probuilder_skills() {
    let rig = project();
    let stairs = json!({"shape": "stairs", "name": "Steps", "y": 2, "sizeZ": 4, "rotY": 90, "parent": "Level"});
    let items =
        json!([{"shape": "Blob"}, {"shape": "Sphere", "sizeY": 2, "x": 5}, {"shape": "Sphere", "materialPath": PAINT}]);
    let moved =
        json!([{"index": 0, "z": 1}, {"index": 1, "x": 1, "z": 1}, {"index": 2, "y": 3}, {"index": 3, "x": 1, "y": 1}]);
    let cases = [
        edit("probuilder_create_shape", stairs, |rig, result| {
            let shape = json!({"shapeType": "Stair", "depth": 4, "position": [0, 2, 0], "rotation": [0, 90, 0]});
            assert_sent(rig, "create_shape", json!([shape]));
            assert!(rig.mock().unity().id_of("Level/Steps").is_some() && result["instanceId"].is_i64(), "{result}");
            rig.refuses("probuilder_create_shape", json!({"name": "Wall"}), "could not tell");
            rig.refuses("probuilder_create_shape", json!({"sizeX": 0}), "above 0");
        }),
        case("probuilder_create_batch", json!({"items": items, "defaultParent": "Level"}), |rig, result| {
            assert_eq!(column(&result["results"], "path"), json!([null, "Level/Sphere", "Level/Sphere (1)"]));
            assert_sent(rig, "set_face_material", json!([{"materialPath": PAINT}]));
            assert_eq!(rig.mock().runs("manage_probuilder.freeze_transform"), 1);
            let unity = rig.mock().unity();
            assert_eq!(unity.object(unity.id_of("Level/Sphere").unwrap()).unwrap().position.x, 5.0);
        })
        .after(has_probuilder),
        case("probuilder_get_info", json!({"name": "Wall"}), |_, result| {
            let info = json!({
                "vertexCount": 12, "faceCount": 3, "edgeCount": 12, "triangleCount": 6, "position": {"y": 2},
                "bounds": {"center": {"x": 1.5}, "size": {"x": 3, "y": 1}}, "materials": [{}, {"name": "Paint"}],
                "submeshFaceCounts": [{"faceCount": 2}, {"submeshIndex": 1, "faceCount": 1}],
            });
            assert_holds(result, info);
        }),
        case("probuilder_get_vertices", json!({"name": "Wall", "vertexIndexes": "11"}), |_, result| {
            assert_holds(&result["vertices"], json!([{"index": 11, "x": 3, "y": 1, "z": 0}]));
        }),
        edit("probuilder_extrude_faces", json!({"faceIndexes": "0, 2", "distance": 2}), |rig, result| {
            assert_sent(rig, "extrude_faces", json!([{"faceIndices": [0, 2], "distance": 2, "method": "FaceNormal"}]));
            assert_holds(result, json!({"extrudedFaceCount": 2, "totalFaces": 5, "totalVertices": 20}));
        }),
        edit("probuilder_delete_faces", json!({"faceIndexes": [1]}), |rig, result| {
            assert_sent(rig, "delete_faces", json!([{"faceIndices": [1]}]));
            assert_eq!(result["remainingFaces"], 2);
            rig.refuses("probuilder_delete_faces", json!({"name": "Wall", "faceIndexes": "3"}), "has 3");
            rig.refuses("probuilder_delete_faces", json!({"name": "Wall", "faceIndexes": []}), "names nothing");
        }),
        edit("probuilder_merge_faces", json!({}), |rig, _| {
            assert_sent(rig, "merge_faces", json!([{"faceIndices": [0, 1, 2]}]))
        }),
        edit("probuilder_flip_normals", json!({"faceIndexes": 1}), |rig, _| {
            assert_sent(rig, "flip_normals", json!([{"faceIndices": [1]}]));
        }),
        edit("probuilder_conform_normals", json!({}), |rig, _| {
            let agreeing = rig.call("probuilder_conform_normals", json!({"name": "Wall", "faceIndexes": "0,1"}));
            assert_eq!(agreeing["status"], "NoChange");
            assert_sent(rig, "flip_normals", json!([{"faceIndices": [2]}]));
        }),
        edit("probuilder_detach_faces", json!({"faceIndexes": "0", "deleteSourceFaces": true}), |rig, _| {
            assert_sent(rig, "detach_faces", json!([{"faceIndices": [0], "deleteSourceFaces": true}]));
        }),
        edit("probuilder_subdivide", json!({"faceIndexes": "2"}), |rig, _| {
            assert_sent(rig, "subdivide", json!([{"faceIndices": [2]}]))
        }),
        edit("probuilder_bevel_edges", json!({}), |rig, result| {
            assert_sent(rig, "bevel_edges", json!([{"amount": 0.2, "edges": vec![json!({}); 12]}]));
            assert_holds(result, json!({"beveledEdgeCount": 12, "newFaceCount": 2}));
        }),
        edit("probuilder_extrude_edges", json!({"edgeIndexes": "0-1,1-3"}), |rig, _| {
            assert_sent(rig, "extrude_edges", json!([{"edges": [{"a": 0, "b": 1}], "asGroup": true}]));
            rig.refuses("probuilder_extrude_edges", json!({"name": "Wall", "edgeIndexes": "1-3"}), "open");
        }),
        edit("probuilder_bridge_edges", json!({"edgeA": "0-2", "edgeB": "9-11"}), |rig, _| {
            assert_sent(rig, "bridge_edges", json!([{"edgeA": {"a": 0, "b": 2}, "edgeB": {"a": 9, "b": 11}}]));
        }),
        edit("probuilder_weld_vertices", json!({"vertexIndexes": "1,4"}), |rig, result| {
            assert_sent(rig, "weld_vertices", json!([{"vertexIndices": [1, 4], "radius": 0.01}]));
            assert_eq!(result["weldedVertexCount"], 1);
        }),
        edit("probuilder_move_vertices", json!({"vertexIndexes": "2,3", "deltaY": 0.5}), |rig, _| {
            assert_sent(rig, "move_vertices", json!([{"vertexIndices": [2, 3], "offset": [0, 0.5, 0]}]));
        }),
        edit("probuilder_set_vertices", json!({"vertices": moved}), |rig, _| {
            let moves =
                json!([{"vertexIndices": [0, 1], "offset": [0, 0, 1]}, {"vertexIndices": [2], "offset": [0, 2, 0]}]);
            assert_sent(rig, "move_vertices", moves);
        }),
        edit("probuilder_center_pivot", json!({}), |_, result| {
            assert_holds(&result["pivot"], json!({"x": 2.5, "y": 2.5}))
        }),
        edit("probuilder_center_pivot", json!({"worldY": 0}), |rig, _| {
            assert_sent(rig, "set_pivot", json!([{"position": [1, 0, 3]}]))
        }),
        case("probuilder_combine_meshes", json!({"names": "Wall, Floor"}), |rig, _| {
            assert_sent(rig, "combine_meshes", json!([{"targets": ["Wall", "Floor"]}]));
            assert!(rig.mock().unity().id_of("Floor").is_none());
        })
        .after(has_probuilder),
        edit("probuilder_set_face_material", json!({"faceIndexes": "0", "submeshIndex": 1}), |rig, result| {
            assert_sent(rig, "set_face_material", json!([{"faceIndices": [0], "materialPath": PAINT}]));
            assert_eq!(result["materialCount"], 2);
        }),
        case("probuilder_set_material", json!({"name": "Floor", "materialPath": PAINT}), |rig, _| {
            assert_eq!(rig.values("/Floor", "MeshRenderer")["m_Materials"], json!([{"asset": PAINT}]));
        }),
        case("probuilder_set_material", json!({"name": "Floor", "r": 1, "g": 0, "b": 0}), |rig, _| {
            let path = "Assets/Materials/PB_FF0000FF.mat";
            assert_eq!(rig.values("/Floor", "MeshRenderer")["m_Materials"], json!([{"asset": path}]));
            assert!(rig.text(path).contains("_Color: {r: 1, g: 0, b: 0, a: 1}"));
        }),
    ];
    check_all(FAMILIES, "ProBuilder", &rig, &cases);
    rig.refuses("probuilder_get_info", json!({"name": "Level"}), "no ProBuilderMesh");
}
