//! New shapes. The editor makes each at the root, and the commands that follow find it by its path.

use std::cell::RefCell;
use std::collections::HashSet;

use scenewright_project::ObjectId;
use scenewright_skills::{Afterwards, Call, Code, Error, Result, extended, text};
use scenewright_surface::Ids;
use serde_json::{Value as Json, json};

use crate::shared::{XYZ, choice, material, triple, xyz};

const SHAPES: [&str; 11] =
    ["Cube", "Sphere", "Cylinder", "Cone", "Torus", "Prism", "Arch", "Pipe", "Stairs", "Door", "Plane"];
const ITEM: &str = "shape=Cube name x:float=0 y:float=0 z:float=0 sizeX:float=1 sizeY:float=1 sizeZ:float=1 \
    rotX:float=0 rotY:float=0 rotZ:float=0 parent materialPath";

/// The paths of the scene's objects, and of the shapes that the call has made so far.
struct Paths {
    old: HashSet<String>,
    new: Vec<String>,
}

impl Paths {
    fn of(call: &Call) -> Result<Self> {
        let old = call.objects()?.iter().map(|target| call.path_of(target)).collect::<Result<_>>()?;
        Ok(Self { old, new: Vec::new() })
    }

    fn has(&self, path: &str) -> bool {
        self.old.contains(path) || self.new.iter().any(|new| new == path)
    }

    fn parent(&self, call: &Call, typed: &str) -> Result<String> {
        let is_it = |path: &&String| *path == typed || path.rsplit('/').next() == Some(typed);
        self.new.iter().rfind(is_it).map_or_else(|| call.path_of(&call.named(typed)?), |path| Ok(path.clone()))
    }

    /// `inside` is the parent's path with a slash, or nothing.
    fn free_name(&self, given: Option<&str>, shape: &str, inside: &str) -> Result<String> {
        let is_free = |name: &String| !self.has(name) && !self.has(&format!("{inside}{name}"));
        let found = match given {
            Some(name) => Some(name.to_owned()).filter(|name| is_free(name) && !name.contains('/')),
            None => {
                [shape.to_owned()].into_iter().chain((1..).map(|number| format!("{shape} ({number})"))).find(is_free)
            }
        };
        found.ok_or_else(|| {
            let name = given.unwrap_or(shape);
            Error::new(Code::AlreadyExists, format!("The editor could not tell a new {name:.200} from other objects."))
                .next_step("Give a `name` with no slash, that no root and no sibling has.")
        })
    }
}

/// The measures that give this size, and the scale that must then be baked in where measures cannot.
fn measures(shape: &str, size @ [x, y, z]: [f64; 3]) -> (Json, Option<[f64; 3]>) {
    let scale = Some(size).filter(|size| *size != [1.0; 3]);
    match shape {
        "Cube" | "Prism" | "Stairs" => (json!({"width": x, "height": y, "depth": z}), None),
        "Door" => (json!({"width": x, "height": y, "depth": z, "ledge_height": y / 5.0, "leg_width": x / 5.0}), None),
        "Plane" => (json!({"width": x, "height": z}), None),
        "Cylinder" | "Cone" | "Pipe" if x == z && (shape != "Pipe" || x >= 1.0) => {
            (json!({"radius": x / 2.0, "height": y}), None)
        }
        "Cylinder" | "Cone" | "Pipe" => (json!({"radius": 0.5, "height": 1}), scale),
        "Sphere" if x == y && y == z => (json!({"radius": x / 2.0}), None),
        "Sphere" => (json!({"radius": 0.5}), scale),
        "Torus" => (json!({"radius": 0.5, "tube_radius": 0.15}), scale),
        _ => (json!({"radius": 0.5, "width": 0.1, "depth": 1}), scale),
    }
}

fn make(call: &mut Call, paths: &mut Paths, default_parent: Option<&str>) -> Result<Json> {
    let args = &call.args;
    let shape = SHAPES[choice("shape", args.text("shape").unwrap_or("Cube"), &SHAPES)?];
    let (position, size) = (triple(args, XYZ), triple(args, ["sizeX", "sizeY", "sizeZ"]));
    if size.iter().enumerate().any(|(axis, length)| *length <= 0.0 && (shape, axis) != ("Plane", 1)) {
        return Err(
            Error::invalid("A shape's size must be above 0.").next_step("Correct `sizeX`, `sizeY` and `sizeZ`.")
        );
    }
    let material = args.text("materialPath").map(|typed| material(call, typed)).transpose()?;
    let parent = args.text("parent").or(default_parent).map(|typed| paths.parent(call, typed)).transpose()?;
    let inside = parent.as_ref().map(|parent| format!("{parent}/")).unwrap_or_default();
    let name = paths.free_name(args.text("name"), shape, &inside)?;
    let (object, (measures, scale)) = (format!("/{name}"), measures(shape, size));
    let pose = json!({"position": position, "rotation": triple(args, ["rotX", "rotY", "rotZ"])});
    let made = extended(json!({"shape": if shape == "Stairs" { "Stair" } else { shape }, "name": name}), measures);
    let place = |values: Json| json!({"object": object, "component": "Transform", "values": values, "live": true});
    if let Some(scale) = scale {
        call.op("unity_probuilder", "create_shape", made)?;
        call.op("unity_object", "set", place(json!({"localScale": scale})))?;
        call.op("unity_probuilder", "freeze_transform", json!({"object": object}))?;
        let values = json!({"localPosition": pose["position"], "localEulerAngles": pose["rotation"]});
        call.op("unity_object", "set", place(values))?;
    } else {
        call.op("unity_probuilder", "create_shape", extended(made, pose))?;
    }
    if let Some(material) = material {
        call.op("unity_probuilder", "set_face_material", json!({"object": object, "material": material}))?;
    }
    if let Some(parent) = parent {
        call.op("unity_object", "reparent", json!({"object": object, "parent": format!("/{parent}"), "live": true}))?;
    }
    let path = format!("{inside}{name}");
    paths.new.push(path.clone());
    Ok(
        json!({"success": true, "name": name, "path": path, "shape": shape, "position": xyz(position), "size": xyz(size)}),
    )
}

/// Gives a shape's result its ids. They are null where the scene cannot be read as it stands, as in play.
fn identifier(call: &Call) -> Result<impl Fn(&Afterwards<'_>, &mut Json) + Send + use<>> {
    let scene = call.scene()?;
    let ids = Ids::of(call.files(), &scene);
    Ok(move |after: &Afterwards<'_>, result: &mut Json| {
        let args = json!({"file": scene, "object": format!("/{}", text(&result["path"]))});
        let object = after.read("unity_object", "info", args).ok().and_then(|info| ObjectId::parse(text(&info["id"])));
        let id = object.map(|object| ids.get(object));
        (result["instanceId"], result["entityId"]) = (json!(id), json!(id.map(|id| id.to_string())));
    })
}

pub fn create(call: &mut Call) -> Result<Json> {
    let (mut paths, identify) = (Paths::of(call)?, identifier(call)?);
    let result = make(call, &mut paths, None)?;
    call.afterwards(move |after, mut result| {
        identify(after, &mut result);
        let args = json!({"object": format!("/{}", text(&result["path"]))});
        let info = after.read("unity_probuilder", "get_mesh_info", args)?;
        Ok(extended(result, json!({"vertexCount": info["vertexCount"], "faceCount": info["faceCount"]})))
    });
    Ok(result)
}

pub fn create_batch(call: &mut Call) -> Result<Json> {
    let (paths, identify) = (RefCell::new(Paths::of(call)?), identifier(call)?);
    let parent = call.args.text("defaultParent").map(str::to_owned);
    let result = call.each(ITEM, |call| make(call, &mut paths.borrow_mut(), parent.as_deref()))?;
    call.afterwards(move |after, mut result| {
        let made = result["results"].as_array_mut().into_iter().flatten().filter(|item| item["success"] == true);
        made.for_each(|item| identify(after, item));
        Ok(result)
    });
    Ok(result)
}
