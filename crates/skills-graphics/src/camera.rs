//! The `Camera` skills.

use std::io::Read;
use std::path::Path;

use scenewright_skills::{Call, Error, Kind, Module, Result, Skill, Target, extended, skill};
use serde_json::{Value as Json, json};

use crate::shared::{address, create_at, mask, only_active, rgb_of};

pub const MODULE: Module = Module { name: "Camera", skills: SKILLS };

const SKILLS: &[Skill] = &[
    skill(
        "camera_create",
        Kind::Create,
        "Make a camera in the scene.",
        "name=New~Camera x:float=0 y:float=1 z:float=-10 addAudioListener:bool=false",
        |call| {
            let count = 1 + usize::from(call.args.flag("addAudioListener"));
            let target = create_at(call, "name", &["Camera", "AudioListener"][..count])?;
            call.about(&target, json!({"success": true}))
        },
    )
    .gives("name instanceId entityId")
    .tags("add new viewpoint"),
    skill(
        "camera_get_properties",
        Kind::Query,
        "Read a camera's lens, clip planes, depth, culling mask and background.",
        "name instanceId:int=0 path",
        |call| {
            let target = call.target()?;
            describe(call, &target)
        },
    )
    .gives(
        "name fieldOfView nearClipPlane farClipPlane orthographic orthographicSize depth cullingMask clearFlags \
         backgroundColor rect",
    )
    .tags("inspect fov settings"),
    skill(
        "camera_set_properties",
        Kind::Modify,
        "Change a camera's field of view, clip planes, depth, clear flags or background color.",
        "name instanceId:int=0 path fieldOfView:float nearClipPlane:float farClipPlane:float depth:float clearFlags \
         bgR:float bgG:float bgB:float",
        set_properties,
    )
    .gives("name")
    .tags("fov zoom lens wide skybox draw distance"),
    skill(
        "camera_set_culling_mask",
        Kind::Modify,
        "Choose the layers that a camera draws, as names parted by commas.",
        "layerNames! name instanceId:int=0 path",
        |call| {
            let names = call.args.need("layerNames")?.split(',').map(str::trim).filter(|name| !name.is_empty());
            change(call, json!({"m_CullingMask": names.collect::<Json>()}))
        },
    )
    .gives("cullingMask")
    .tags("render hide show visible layer"),
    skill(
        "camera_set_orthographic",
        Kind::Modify,
        "Switch a camera between orthographic and perspective.",
        "orthographic:bool! orthographicSize:float name instanceId:int=0 path",
        |call| {
            let (flag, size) = (call.args.get("orthographic"), call.args.get("orthographicSize"));
            change(call, json!({"orthographic": flag, "orthographic size": size}))
        },
    )
    .gives("orthographic orthographicSize")
    .tags("projection 2d flat isometric"),
    skill("camera_list", Kind::Query, "List the scene's active cameras, in the order in which they draw.", "", list)
        .gives("count cameras")
        .tags("find all"),
    skill(
        "camera_align_view_to_object",
        Kind::Execute,
        "Select an object, and give the Scene view its position and direction.",
        "name instanceId:int=0 path",
        align_view,
    )
    .gives("message")
    .tags("editor focus move look through")
    .in_editor()
    .risky(),
    skill(
        "camera_screenshot",
        Kind::Execute,
        "Save what a camera sees as a PNG. The editor chooses its size, and replaces no file.",
        "savePath=Assets/screenshot.png width:int=1920 height:int=1080 name instanceId:int=0 path",
        screenshot,
    )
    .gives("path width height")
    .tags("capture render picture image photo")
    .in_editor()
    .on_assets(),
    skill(
        "camera_sceneview_screenshot",
        Kind::Execute,
        "Save the Scene view, with its grid and gizmos, as a PNG in Assets/Screenshots.",
        "filename=sceneview.png includeOverlays:bool=true",
        scene_view_screenshot,
    )
    .gives("path width height mode")
    .tags("capture picture image editor viewport")
    .in_editor()
    .on_assets(),
];

fn describe(call: &mut Call, target: &Target) -> Result<Json> {
    let camera = call.values(target, "Camera")?;
    let rect = &camera["m_NormalizedViewPortRect"];
    let facts = json!({
        "success": true, "fieldOfView": camera["field of view"], "nearClipPlane": camera["near clip plane"],
        "farClipPlane": camera["far clip plane"], "orthographic": camera["orthographic"],
        "orthographicSize": camera["orthographic size"], "depth": camera["m_Depth"], "enabled": camera["m_Enabled"],
        "cullingMask": mask(&camera["m_CullingMask"]), "clearFlags": camera["m_ClearFlags"],
        "backgroundColor": camera["m_BackGroundColor"],
        "rect": {"x": rect["x"], "y": rect["y"], "w": rect["width"], "h": rect["height"]},
    });
    call.about(target, facts)
}

fn change(call: &mut Call, values: Json) -> Result<Json> {
    let target = call.target()?;
    call.set(&target, "Camera", values)?;
    describe(call, &target)
}

fn set_properties(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    let (old, args) = (call.values(&target, "Camera")?["m_BackGroundColor"].take(), &call.args);
    let values = json!({
        "field of view": args.get("fieldOfView"), "near clip plane": args.get("nearClipPlane"),
        "far clip plane": args.get("farClipPlane"), "m_Depth": args.get("depth"), "m_ClearFlags": args.get("clearFlags"),
        "m_BackGroundColor": args.numbers(["bgR", "bgG", "bgB"], rgb_of(&old)).map(|[r, g, b]| json!([r, g, b, old["a"]])),
    });
    change(call, values)
}

fn list(call: &mut Call) -> Result<Json> {
    let targets = only_active(call, call.objects_with("Camera")?)?;
    let mut cameras = targets.iter().map(|target| describe(call, target)).collect::<Result<Vec<_>>>()?;
    let depth = |camera: &Json| camera["depth"].as_f64().unwrap_or_default();
    cameras.sort_by(|one, other| depth(one).total_cmp(&depth(other)));
    Ok(json!({"count": cameras.len(), "cameras": cameras}))
}

fn align_view(call: &mut Call) -> Result<Json> {
    let target = call.target()?;
    call.op("unity_editor", "select", json!({"objects": [address(call, &target)?]}))?;
    call.op("unity_editor", "execute_menu_item", json!({"menu_path": "GameObject/Align View to Selected"}))?;
    Ok(json!({"success": true, "message": format!("The Scene view stands at {}.", call.name_of(&target)?)}))
}

fn png_size(path: &Path) -> Option<[u32; 2]> {
    let mut head = [0; 24];
    std::fs::File::open(path).ok()?.read_exact(&mut head).ok()?;
    let number = |at: usize| u32::from_be_bytes([head[at], head[at + 1], head[at + 2], head[at + 3]]);
    head.starts_with(b"\x89PNG").then(|| [number(16), number(20)])
}

/// The editor gives the file another name if this one is taken, so the result is worded afterwards.
fn capture(call: &mut Call, typed: &str, args: Json, result: Json) -> Result<Json> {
    let ending = if typed.to_ascii_lowercase().ends_with(".png") { "" } else { ".png" };
    let path = call.files().writable(&format!("{typed}{ending}"))?;
    let place = json!({"name": path.name(), "folder": path.parent(), "include_image": false});
    call.op("unity_look", "screenshot", extended(place, args))?;
    let root = call.files().root().to_owned();
    call.afterwards(move |after, result| {
        let path = after.results.iter().rev().find_map(|step| step["path"].as_str());
        let size = path.and_then(|path| png_size(&root.join(path)));
        Ok(extended(result, json!({"path": path, "width": size.map(|it| it[0]), "height": size.map(|it| it[1])})))
    });
    Ok(extended(json!({"success": true, "path": path}), result))
}

fn screenshot(call: &mut Call) -> Result<Json> {
    if (call.args.count("width"), call.args.count("height")) != (1920, 1080) {
        return Err(Error::invalid(
            "The editor takes the picture at the camera's own size, and no other can be chosen.",
        )
        .next_step("Leave `width` and `height` out, and set the Game view's resolution."));
    }
    let (target, typed) = (call.target()?, call.args.need("savePath")?.to_owned());
    call.values(&target, "Camera")?;
    capture(call, &typed, json!({"camera": address(call, &target)?}), json!({}))
}

fn scene_view_screenshot(call: &mut Call) -> Result<Json> {
    if !call.args.flag("includeOverlays") {
        return Err(Error::invalid("The editor captures the Scene view only as it shows it, with grid and gizmos.")
            .next_step("Leave `includeOverlays` out, or use `camera_screenshot`."));
    }
    let name = call.args.text("filename").and_then(|typed| typed.rsplit(['/', '\\']).next());
    let typed = format!("Assets/Screenshots/{}", name.filter(|name| !name.is_empty()).unwrap_or("sceneview"));
    capture(call, &typed, json!({"source": "scene_view"}), json!({"mode": "screen_with_overlays", "note": null}))
}
