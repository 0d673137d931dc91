//! What the scene's file tells of a mesh.

use std::collections::BTreeMap;

use scenewright_skills::{Call, Result, extended, items};
use scenewright_yaml::Value;
use serde_json::{Value as Json, json};

use super::mesh::Mesh;
use crate::shared::{linked, list, xyz};

pub fn world_position(call: &Call, mesh: &Mesh) -> Result<[f64; 3]> {
    Ok(call.project().world_pose(&*call.file_of(&mesh.target)?, Some(mesh.target.id))?.position())
}

/// The references in its renderer's slots.
pub fn materials(call: &mut Call, mesh: &Mesh) -> Result<Vec<Json>> {
    Ok(items(&call.values(&mesh.target, "MeshRenderer")?["m_Materials"]).to_vec())
}

/// Only a mesh from ProBuilder's shape tool remembers it, as a managed object.
fn shape_type(call: &Call, mesh: &Mesh) -> Result<String> {
    let file = call.file_of(&mesh.target)?;
    let shape = |component| {
        let references = file.definition(component)?.1.get("references")?.to_value();
        let ty = list(&references, "RefIds").first()?.get("type")?;
        let part = |key| ty.get(key).and_then(Value::text);
        part("class").filter(|_| part("ns") == Some("UnityEngine.ProBuilder.Shapes")).map(str::to_owned)
    };
    Ok(file.components(mesh.target.id).into_iter().find_map(shape).unwrap_or_else(|| "Unknown".to_owned()))
}

pub fn info(call: &mut Call) -> Result<Json> {
    let mesh = Mesh::named(call)?;
    let extreme = |pick: fn(f64, f64) -> f64| {
        [0, 1, 2].map(|axis| mesh.positions.iter().map(|point| point[axis]).reduce(pick).unwrap_or_default())
    };
    let (least, most, mut submeshes) = (extreme(f64::min), extreme(f64::max), BTreeMap::<i64, usize>::new());
    mesh.faces.iter().for_each(|face| *submeshes.entry(face.submesh).or_default() += 1);
    let material = |(index, link): (usize, &Json)| json!({"index": index, "name": linked(link)["name"]});
    let materials: Json = materials(call, &mesh).unwrap_or_default().iter().enumerate().map(material).collect();
    let submesh = |(index, count)| json!({"submeshIndex": index, "faceCount": count});
    let facts = json!({
        "success": true, "isProBuilder": true, "vertexCount": mesh.positions.len(), "faceCount": mesh.faces.len(),
        "edgeCount": mesh.faces.iter().map(|face| face.edges().len()).sum::<usize>(),
        "triangleCount": mesh.faces.iter().map(|face| face.indexes.len() / 3).sum::<usize>(),
        "shapeType": shape_type(call, &mesh)?, "position": xyz(world_position(call, &mesh)?),
        "bounds": {
            "center": xyz([0, 1, 2].map(|axis| (least[axis] + most[axis]) / 2.0)),
            "size": xyz([0, 1, 2].map(|axis| most[axis] - least[axis])),
        },
        "materials": materials, "submeshFaceCounts": submeshes.into_iter().map(submesh).collect::<Json>(),
    });
    call.about(&mesh.target, facts)
}

pub fn vertices(call: &mut Call) -> Result<Json> {
    let mesh = Mesh::named(call)?;
    let row = |index: usize| extended(json!({"index": index}), xyz(mesh.positions[index]));
    let vertices: Json = mesh.chosen_vertices(call)?.into_iter().map(row).collect();
    let (count, faces) = (mesh.positions.len(), mesh.faces.len());
    call.about(&mesh.target, json!({"success": true, "vertexCount": count, "faceCount": faces, "vertices": vertices}))
}
