//! The materials of a mesh.

use scenewright_skills::{Call, Error, Result, extended, items};
use serde_json::{Value as Json, json};

use super::edits::{reply, send};
use super::mesh::Mesh;
use super::reads::materials;
use crate::shared::material;

pub fn set_on_faces(call: &mut Call) -> Result<Json> {
    let mesh = Mesh::named(call)?;
    let (faces, slots) = (mesh.chosen_faces(call)?, materials(call, &mesh)?);
    let slot = call.args.integer("submeshIndex").and_then(|index| slots.get(usize::try_from(index).ok()?));
    let in_slot = slot.and_then(|link| link["asset"].as_str()).filter(|path| path.ends_with(".mat"));
    let typed = call.args.text("materialPath").or(in_slot).ok_or_else(|| {
        Error::invalid("No material is named.")
            .next_step("Give `materialPath`, or the `submeshIndex` of a slot that holds a .mat file.")
    })?;
    let args = json!({"faces": faces, "material": material(call, typed)?});
    send(call, &mesh, "set_face_material", args)?;
    let object = mesh.address.clone();
    call.afterwards(move |after, result| {
        let info = after.read("unity_probuilder", "get_mesh_info", json!({"object": object}))?;
        Ok(extended(result, json!({"materialCount": items(&info["materials"]).len()})))
    });
    reply(call, &mesh, json!({"affectedFaces": faces.len()}))
}

pub fn set(call: &mut Call) -> Result<Json> {
    let mesh = Mesh::named(call)?;
    let color = call.args.numbers(["r", "g", "b", "a"], [0.5, 0.5, 0.5, 1.0]);
    let (path, facts) = match (call.args.text("materialPath"), color) {
        (Some(typed), None) => (material(call, typed)?, json!({})),
        (None, Some(color @ [r, g, b, a])) => {
            let hex = color.map(|part| format!("{:02X}", (part * 255.0).round() as u8)).concat();
            // One that is there may have been changed since, so it is not used again.
            let (mut path, mut number) = (call.files().path(&format!("Assets/Materials/PB_{hex}.mat"))?, 0);
            while call.files().kind(&path)?.is_some() {
                number += 1;
                path = call.files().path(&format!("Assets/Materials/PB_{hex} {number}.mat"))?;
            }
            call.op("unity_asset", "create_material", json!({"path": path, "values": {"color": color}}))?;
            let facts = json!({"materialName": path.stem(), "color": {"r": r, "g": g, "b": b, "a": a}});
            (path, facts)
        }
        _ => return Err(Error::invalid("It takes either `materialPath` or a color.").next_step("Give one of them.")),
    };
    call.set(&mesh.target, "MeshRenderer", json!({"m_Materials[0]": {"asset": path}}))?;
    reply(call, &mesh, extended(json!({"material": path.stem(), "materialPath": path}), facts))
}
