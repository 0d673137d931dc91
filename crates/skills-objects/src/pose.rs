//! Where an object stands, in the world and in its parent.

use scenewright_skills::{Call, Code, Error, Result, Target};
use serde_json::{Value as Json, json};

const RECT_TRANSFORM: u32 = 224;

pub struct Pose {
    pub position: [f64; 3],
    pub angles: [f64; 3],
    pub local_position: [f64; 3],
    pub scale: [f64; 3],
    pub is_rect: bool,
}

/// Unity's numbers have single precision, and its angles run from 0 to 360.
pub fn xyz(numbers: [f64; 3]) -> Json {
    let [x, y, z] = numbers.map(|number| (number as f32).to_string().parse::<f64>().unwrap_or(number));
    json!({"x": x, "y": y, "z": z})
}

pub fn parts<const N: usize>(vector: &Json) -> [f64; N] {
    std::array::from_fn(|at| vector[["x", "y", "z"][at]].as_f64().or(vector[at].as_f64()).unwrap_or_default())
}

pub fn parent_of(call: &Call, target: &Target) -> Result<Option<Target>> {
    Ok(call.file_of(target)?.parent(target.id).map(|parent| target.sibling(parent)))
}

pub fn position_of(call: &Call, target: &Target) -> Result<[f64; 3]> {
    Ok(call.project().world_pose(&*call.file_of(target)?, Some(target.id))?.position())
}

impl Pose {
    pub fn of(call: &mut Call, target: &Target) -> Result<Self> {
        let scale = parts(&call.values(target, "Transform")?["m_LocalScale"]);
        let (project, file) = (call.project(), call.file_of(target)?);
        let (own, above) =
            (project.world_pose(&file, Some(target.id))?, project.world_pose(&file, file.parent(target.id))?);
        Ok(Self {
            position: own.position(),
            angles: own.angles().map(|angle| angle.rem_euclid(360.0)),
            local_position: above.local_position(own.position()).unwrap_or_default(),
            scale,
            is_rect: file.transform(target.id).and_then(|it| file.class_id(it)) == Some(RECT_TRANSFORM),
        })
    }
}

pub fn move_to(call: &mut Call, target: &Target, world: [f64; 3]) -> Result<()> {
    let file = call.file_of(target)?;
    let local = call.project().world_pose(&file, file.parent(target.id))?.local_position(world);
    let flat = || {
        Error::invalid(format!("A parent of {} has a scale of 0.", file.path_of(target.id)))
            .next_step("Give a local position.")
    };
    let local = local.ok_or_else(flat)?;
    drop(file);
    move_locally(call, target, local)
}

pub fn move_locally(call: &mut Call, target: &Target, [x, y, z]: [f64; 3]) -> Result<()> {
    let pose = Pose::of(call, target)?;
    if !pose.is_rect {
        return call.set(target, "Transform", json!({"m_LocalPosition": [x, y, z]}));
    }
    let [anchored_x, anchored_y] = parts(&call.values(target, "Transform")?["m_AnchoredPosition"]);
    let anchored = [anchored_x + x - pose.local_position[0], anchored_y + y - pose.local_position[1]];
    call.set(target, "Transform", json!({"m_AnchoredPosition": anchored, "m_LocalPosition.z": z}))
}

pub fn turn_to(call: &mut Call, target: &Target, world: [f64; 3]) -> Result<()> {
    let file = call.file_of(target)?;
    let local = match file.parent(target.id) {
        None => world,
        parent => call.project().world_pose(&file, parent)?.local_angles(world),
    };
    drop(file);
    call.set(target, "Transform", json!({"m_LocalRotation": local}))
}

/// How much of a rectangle's width or height comes from its stretched anchors. `None` if that depends on the screen.
pub fn stretch(call: &mut Call, target: &Target, axis: usize) -> Result<Option<f64>> {
    let values = call.values(target, "Transform")?;
    let share = parts::<2>(&values["m_AnchorMax"])[axis] - parts::<2>(&values["m_AnchorMin"])[axis];
    match parent_of(call, target)? {
        Some(parent) if share != 0.0 => {
            Ok(size(call, &parent, axis)?.filter(|size| *size > 0.0).map(|size| size * share))
        }
        _ => Ok(Some(0.0)),
    }
}

pub fn size(call: &mut Call, target: &Target, axis: usize) -> Result<Option<f64>> {
    let own = parts::<2>(&call.values(target, "Transform")?["m_SizeDelta"])[axis];
    Ok(stretch(call, target, axis)?.map(|stretch| stretch + own))
}

pub fn resize(call: &mut Call, target: &Target, axis: usize, size: f64) -> Result<()> {
    let stretch = stretch(call, target, axis)?.ok_or_else(|| {
        Error::new(
            Code::NeedsEditor,
            "Its anchors stretch with the screen, so no size can be worked out from the files.",
        )
        .next_step("Give sizeDeltaX and sizeDeltaY, or bring its anchors together.")
    })?;
    call.set(target, "Transform", json!({["m_SizeDelta.x", "m_SizeDelta.y"][axis]: size - stretch}))
}
