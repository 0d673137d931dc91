//! Changes to a mesh's faces, edges and vertices.

use scenewright_skills::{Call, Error, Result, extended, items, text};
use serde_json::{Value as Json, json};

use super::mesh::{Edge, Mesh, index};
use super::reads::world_position;
use crate::shared::{XYZ, triple, xyz};

const TOTALS: [&str; 2] = ["totalFaces", "totalVertices"];

pub fn send(call: &mut Call, mesh: &Mesh, op: &str, args: Json) -> Result<()> {
    call.op("unity_probuilder", op, extended(json!({"object": mesh.address}), args)).map(drop)
}

pub fn reply(call: &Call, mesh: &Mesh, facts: Json) -> Result<Json> {
    call.about(&mesh.target, extended(json!({"success": true}), facts))
}

/// Afterwards the editor's counts of faces and vertices go under `keys`, and the number of new faces under `gained`.
fn counted(
    call: &mut Call,
    mesh: &Mesh,
    keys: [&'static str; 2],
    gained: Option<&'static str>,
    facts: Json,
) -> Result<Json> {
    let (object, before) = (mesh.address.clone(), mesh.faces.len() as i64);
    call.afterwards(move |after, mut result| {
        let info = after.read("unity_probuilder", "get_mesh_info", json!({"object": object}))?;
        (result[keys[0]], result[keys[1]]) = (info["faceCount"].clone(), info["vertexCount"].clone());
        if let Some(key) = gained {
            result[key] = json!(info["faceCount"].as_i64().map(|count| count - before));
        }
        Ok(result)
    });
    reply(call, mesh, facts)
}

fn on_faces(call: &mut Call, op: &str, args: Json) -> Result<(Mesh, usize)> {
    let mesh = Mesh::named(call)?;
    let faces = mesh.chosen_faces(call)?;
    send(call, &mesh, op, extended(json!({"faces": faces}), args))?;
    Ok((mesh, faces.len()))
}

fn pairs(edges: &[Edge]) -> Json {
    edges.iter().map(|[a, b]| json!({"a": a, "b": b})).collect()
}

pub fn extrude_faces(call: &mut Call) -> Result<Json> {
    let facts = json!({"distance": call.args.get("distance"), "method": call.args.need("method")?});
    let (mesh, _) = on_faces(call, "extrude_faces", facts.clone())?;
    counted(call, &mesh, TOTALS, Some("extrudedFaceCount"), facts)
}

pub fn delete_faces(call: &mut Call) -> Result<Json> {
    call.args.need("faceIndexes")?;
    let (mesh, count) = on_faces(call, "delete_faces", json!({}))?;
    counted(call, &mesh, ["remainingFaces", "remainingVertices"], None, json!({"deletedCount": count}))
}

pub fn merge_faces(call: &mut Call) -> Result<Json> {
    if Mesh::named(call)?.chosen_faces(call)?.len() < 2 {
        return Err(Error::invalid("Merging takes two faces or more.").next_step("Give them as `faceIndexes`."));
    }
    let (mesh, count) = on_faces(call, "merge_faces", json!({}))?;
    counted(call, &mesh, TOTALS, None, json!({"mergedFromCount": count}))
}

pub fn flip_normals(call: &mut Call) -> Result<Json> {
    let (mesh, count) = on_faces(call, "flip_normals", json!({}))?;
    reply(call, &mesh, json!({"flippedCount": count}))
}

pub fn conform_normals(call: &mut Call) -> Result<Json> {
    let mesh = Mesh::named(call)?;
    let faces = mesh.chosen_faces(call)?;
    let misturned = mesh.misturned(&faces);
    if !misturned.is_empty() {
        send(call, &mesh, "flip_normals", json!({"faces": misturned}))?;
    }
    let status = if misturned.is_empty() { "NoChange" } else { "Success" };
    let note = format!("Faces turned: {}", misturned.len());
    reply(call, &mesh, json!({"status": status, "notification": note, "faceCount": faces.len()}))
}

pub fn detach_faces(call: &mut Call) -> Result<Json> {
    let replaces = call.args.flag("deleteSourceFaces");
    let (mesh, count) = on_faces(call, "detach_faces", json!({"delete_source_faces": replaces}))?;
    counted(call, &mesh, TOTALS, None, json!({"detachedFaceCount": count, "deleteSourceFaces": replaces}))
}

pub fn subdivide(call: &mut Call) -> Result<Json> {
    let (mesh, _) = on_faces(call, "subdivide", json!({}))?;
    counted(call, &mesh, TOTALS, None, json!({}))
}

pub fn bevel_edges(call: &mut Call) -> Result<Json> {
    let (mesh, amount) = (Mesh::named(call)?, call.args.number("amount").unwrap_or_default());
    if amount <= 0.0 || amount > 1.0 {
        return Err(Error::invalid("`amount` must be above 0, and at most 1.").next_step("Correct it."));
    }
    let edges = match call.args.has("edgeIndexes") {
        true => mesh.chosen_edges(call, "edgeIndexes")?,
        false => mesh.faces.iter().flat_map(|face| face.edges()).collect(),
    };
    send(call, &mesh, "bevel_edges", json!({"vertex_pairs": pairs(&edges), "amount": amount}))?;
    counted(call, &mesh, TOTALS, Some("newFaceCount"), json!({"beveledEdgeCount": edges.len(), "amount": amount}))
}

pub fn extrude_edges(call: &mut Call) -> Result<Json> {
    let mesh = Mesh::named(call)?;
    let (mut edges, as_group) = (mesh.chosen_edges(call, "edgeIndexes")?, call.args.flag("extrudeAsGroup"));
    // The editor's command extrudes any edge, so those between two faces are held back here.
    if !call.args.flag("enableManifoldExtrude") {
        let by_edge = mesh.faces_by_edge(&Vec::from_iter(0..mesh.faces.len()));
        let faces = |edge| by_edge.get(&mesh.ends(edge)).map_or(0, Vec::len);
        edges.retain(|&[a, b]| faces([a, b]) + faces([b, a]) < 2);
    }
    if edges.is_empty() {
        return Err(Error::invalid("None of these edges is open.").next_step("Give `enableManifoldExtrude: true`."));
    }
    let distance = call.args.get("distance").clone();
    let args = json!({"vertex_pairs": pairs(&edges), "distance": distance, "as_group": as_group});
    send(call, &mesh, "extrude_edges", args)?;
    let facts = json!({"extrudedEdgeCount": edges.len(), "distance": distance, "extrudeAsGroup": as_group});
    // Each new face ends in one new edge.
    counted(call, &mesh, TOTALS, Some("newEdgeCount"), facts)
}

pub fn bridge_edges(call: &mut Call) -> Result<Json> {
    let mesh = Mesh::named(call)?;
    let edge = |parameter| match mesh.chosen_edges(call, parameter)?[..] {
        [[a, b]] => Ok(json!({"a": a, "b": b})),
        _ => Err(Error::invalid(format!("`{parameter}` takes one edge.")).next_step("Give two vertices, as in 0-1.")),
    };
    let any = call.args.flag("allowNonManifold");
    let args = json!({"edge_a": edge("edgeA")?, "edge_b": edge("edgeB")?, "allow_non_manifold": any});
    send(call, &mesh, "bridge_edges", args)?;
    let facts = json!({"bridgedEdge": {"a": call.args.get("edgeA"), "b": call.args.get("edgeB")}});
    counted(call, &mesh, TOTALS, None, facts)
}

fn named_vertices(call: &Call) -> Result<(Mesh, Vec<usize>)> {
    call.args.need("vertexIndexes")?;
    let mesh = Mesh::named(call)?;
    let vertices = mesh.chosen_vertices(call)?;
    Ok((mesh, vertices))
}

pub fn weld_vertices(call: &mut Call) -> Result<Json> {
    let ((mesh, vertices), radius) = (named_vertices(call)?, call.args.number("radius").unwrap_or_default());
    if radius <= 0.0 {
        return Err(Error::invalid("`radius` must be above 0.").next_step("Correct it."));
    }
    send(call, &mesh, "weld_vertices", json!({"vertices": vertices, "radius": radius}))?;
    call.afterwards(|after, result| {
        let welded = after.results.iter().find_map(|step| step.get("resultCount"));
        Ok(extended(result, json!({"weldedVertexCount": welded})))
    });
    counted(call, &mesh, TOTALS, None, json!({"inputVertexCount": vertices.len(), "radius": radius}))
}

pub fn move_vertices(call: &mut Call) -> Result<Json> {
    let ((mesh, vertices), delta) = (named_vertices(call)?, triple(&call.args, ["deltaX", "deltaY", "deltaZ"]));
    send(call, &mesh, "move_vertices", json!({"vertices": vertices, "offset": delta}))?;
    let total = mesh.positions.len();
    reply(call, &mesh, json!({"movedVertexCount": vertices.len(), "delta": xyz(delta), "totalVertices": total}))
}

/// The editor only moves vertices, so those that have the same way to go are sent together.
pub fn set_vertices(call: &mut Call) -> Result<Json> {
    let (mesh, mut wanted) = (Mesh::named(call)?, std::collections::BTreeMap::new());
    for item in call.args.list("vertices")? {
        let at = index("vertices", &item["index"].to_string(), mesh.positions.len())?;
        let [Some(x), Some(y), Some(z)] = XYZ.map(|axis| item.get(axis).map_or(Some(0.0), Json::as_f64)) else {
            return Err(Error::invalid(format!("The position of vertex {at} is not numbers.")).next_step("Correct it."));
        };
        wanted.insert(at, [x, y, z]);
    }
    let mut moves: Vec<([f64; 3], Vec<usize>)> = Vec::new();
    for (at, position) in &wanted {
        let offset = [0, 1, 2].map(|axis| position[axis] - mesh.positions[*at][axis]);
        match moves.iter_mut().find(|(other, _)| *other == offset) {
            Some((_, vertices)) => vertices.push(*at),
            None => moves.push((offset, vec![*at])),
        }
    }
    for (offset, vertices) in moves.into_iter().filter(|(offset, _)| *offset != [0.0; 3]) {
        send(call, &mesh, "move_vertices", json!({"vertices": vertices, "offset": offset}))?;
    }
    reply(call, &mesh, json!({"setVertexCount": wanted.len(), "totalVertices": mesh.positions.len()}))
}

pub fn center_pivot(call: &mut Call) -> Result<Json> {
    let mesh = Mesh::named(call)?;
    if let Some(pivot) = call.args.numbers(["worldX", "worldY", "worldZ"], world_position(call, &mesh)?) {
        send(call, &mesh, "set_pivot", json!({"position": pivot}))?;
        return reply(call, &mesh, json!({"pivot": xyz(pivot)}));
    }
    send(call, &mesh, "center_pivot", json!({}))?;
    call.afterwards(|after, result| {
        let info = after.ask("probuilder_get_info", json!({"path": result["path"]}))?;
        Ok(extended(result, json!({"pivot": info["position"]})))
    });
    reply(call, &mesh, json!({}))
}

pub fn combine(call: &mut Call) -> Result<Json> {
    let typed = call.args.text("names").filter(|names| !names.eq_ignore_ascii_case("selected")).map(str::to_owned);
    let names: Vec<String> = match &typed {
        Some(names) => names.split(',').map(|name| name.trim().to_owned()).collect(),
        None => {
            let selection = call.op("unity_editor", "selection", json!({"limit": 500}))?;
            let objects = items(&selection["objects"]).iter().filter(|it| it["type"] == "UnityEngine.GameObject");
            objects.map(|object| text(&object["name"]).to_owned()).collect()
        }
    };
    let mut meshes: Vec<Mesh> = Vec::new();
    for name in names {
        match Mesh::of(call, call.named(&name)?) {
            Ok(mesh) if meshes.iter().all(|other| other.target != mesh.target) => meshes.push(mesh),
            Err(error) if typed.is_some() => return Err(error),
            _ => {}
        }
    }
    let [first, others @ ..] = &meshes[..] else { return Err(too_few()) };
    if others.is_empty() {
        return Err(too_few());
    }
    for other in others {
        if !call.file_of(&other.target)?.children(Some(other.target.id)).is_empty() {
            return Err(Error::invalid(format!("{} would be deleted, and it has children.", other.address))
                .next_step("Name it first, or give its children another parent."));
        }
    }
    let objects: Json = meshes.iter().map(|mesh| mesh.address.as_str()).collect();
    call.op("unity_probuilder", "combine_meshes", json!({"objects": objects}))?;
    for other in others {
        call.op("unity_object", "delete", json!({"object": other.address, "live": true}))?;
    }
    // ProBuilder splits a mesh that passes this many vertices, and the editor does not say into how many.
    let is_one = meshes.iter().map(|mesh| mesh.positions.len()).sum::<usize>() < usize::from(u16::MAX);
    let facts = json!({"combinedCount": meshes.len(), "resultMeshCount": is_one.then_some(1)});
    counted(call, first, ["faceCount", "vertexCount"], None, facts)
}

fn too_few() -> Error {
    Error::invalid("Combining takes two ProBuilder meshes or more.").next_step("Give their `names`, or select them.")
}
