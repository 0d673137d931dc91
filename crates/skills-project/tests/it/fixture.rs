//! A small level with one fault of each kind.

use scenewright_skills::Module;
use scenewright_skills_rig::{Rig, SCENE};
use serde_json::{Value as Json, json};

pub const ALL: &[&[Module]] = &[scenewright_skills_project::MODULES];

const DOOR: &str = r#"using System.Collections.Generic;
using UnityEngine;
public class Door : MonoBehaviour {
    public GameObject target;
    public List<GameObject> others;
    public Material paint;
    [SerializeField] float speed = 2;
    public bool IsOpen { get; private set; }
    public int Open(float by) { GetComponent<Latch>(); return 1; }
    // Unrelated is only named here,
    void Update() { Debug.Log("and here: Unrelated"); }
}
"#;
const LATCH: &str = "public class Latch : UnityEngine.MonoBehaviour { void Start() { var key = new Key(); } }\n";
const PLAIN: &str = "public class Key { }\npublic class Unrelated { public int Key; }\n";
const GLASS: &str = "Shader \"Game/Glass\" { Properties { _Tint (\"\", Color) = (1,1,1,1) }\n\
    SubShader { Tags { \"Queue\" = \"Transparent+5\" } Pass { } } }\n";
const TEXTURE: &str = "TextureImporter:\n  textureType: 0\n  platformSettings:\n  - serializedVersion: 3\n    \
    buildTarget: DefaultTexturePlatform\n    maxTextureSize: 4096\n    textureFormat: -1\n    textureCompression: 0\n    \
    compressionQuality: 50\n    crunchedCompression: 0\n";
const AUDIO: &str = "AudioImporter:\n  defaultSettings:\n    loadType: 0\n    compressionFormat: 0\n    quality: 1\n";
const MODEL: &str = "ModelImporter:\n  meshes:\n    meshCompression: 0\n";

fn asset(rig: &Rig, path: &str, bytes: impl AsRef<[u8]>, importer: &str) {
    let guid = scenewright_files::Hash::of(path.as_bytes()).0;
    rig.put(path, bytes);
    rig.put(format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {}\n{importer}", &guid[..32]));
}

pub fn step(tool: &str, op: &str, args: Json) -> Json {
    json!({"tool": tool, "op": op, "args": args})
}

pub fn edit(op: &str, mut args: Json) -> Json {
    args["file"] = SCENE.into();
    step("unity_object", op, args)
}

fn remove(rig: &Rig, path: &str) {
    [path.to_owned(), format!("{path}.meta")]
        .iter()
        .for_each(|path| std::fs::remove_file(rig.root.join(path)).unwrap());
}

pub fn level() -> Rig {
    let rig = Rig::new(ALL);
    // With no package absent, whatever is not here is lost for certain.
    rig.put("Packages/manifest.json", "{\"dependencies\": {}}\n");
    let scripts = [
        ("Door", DOOR),
        ("Latch", LATCH),
        ("Key", PLAIN),
        ("Gone", "public class Gone : UnityEngine.MonoBehaviour { }\n"),
    ];
    scripts.iter().for_each(|(name, text)| asset(&rig, &format!("Assets/{name}.cs"), text, ""));
    asset(&rig, "Assets/Glass.shader", GLASS, "");
    let folder = |path| step("unity_asset", "create_folder", json!({"path": path}));
    let material = |name, shader| {
        step("unity_asset", "create_material", json!({"path": format!("Assets/Art/{name}.mat"), "shader": shader}))
    };
    let add = |object, component| edit("add_component", json!({"object": object, "component": component}));
    let set =
        |object, component, values| edit("set", json!({"object": object, "component": component, "values": values}));
    let prefab =
        |object, path| step("unity_asset", "create_prefab", json!({"file": SCENE, "object": object, "path": path}));
    let mut steps = Vec::from(["Assets/Art", "Assets/Empty/Inner", "Assets/Kept"].map(folder));
    steps.extend([material("Pane", "Game/Glass"), material("Spare", "Game/Glass"), material("Lost", "Standard")]);
    for (name, parent, primitive, x) in [
        ("Level", None, None, 10),
        ("Gate", Some("/Level"), Some("Cube"), 1),
        ("Ball", Some("/Level"), Some("Sphere"), 5),
        ("Marker", Some("/Level"), None, 0),
        ("Marker", None, None, 0),
        ("Sun", None, None, 0),
        ("Broken", None, None, 0),
        ("Crate", None, None, 0),
        ("Barrel", None, None, 0),
    ] {
        let mut args = json!({"name": name, "parent": parent, "primitive": primitive, "position": [x, 0, 0]});
        args.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        steps.push(edit("create", args));
    }
    steps.extend([
        add("/Sun", "Light"),
        add("/Level/Gate", "Door"),
        add("/Level/Ball", "MeshCollider"),
        add("/Broken", "Gone"),
        add("/Crate", "Gone"),
        set("/Level/Ball", "MeshCollider", json!({"m_Mesh": {"asset": "builtin:Sphere"}})),
        set(
            "/Level/Gate",
            "Door",
            json!({"target": {"object": "/Sun"}, "others": [{"object": "/Level/Ball"}], "paint": {"asset": "Assets/Art/Lost.mat"}}),
        ),
        set("/Level/Gate", "MeshRenderer", json!({"m_Materials": [{"asset": "Assets/Art/Pane.mat"}]})),
        edit("set_active", json!({"object": "/Broken", "active": false})),
        prefab("/Crate", "Assets/Crate.prefab"),
        prefab("/Barrel", "Assets/Barrel.prefab"),
        step("unity_scene", "add_to_build", json!({"file": SCENE})),
    ]);
    rig.plan(steps.into());
    ["Assets/Gone.cs", "Assets/Art/Lost.mat", "Assets/Barrel.prefab"].iter().for_each(|path| remove(&rig, path));
    rig.put("Assets/Kept/.gitkeep", "");
    // The header of a TGA of 4096 by 1024 pixels.
    let image = [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 4, 24, 0][..], &[0; 39_982]].concat();
    ["Wall", "Copy"].iter().for_each(|name| asset(&rig, &format!("Assets/Art/{name}.tga"), &image, TEXTURE));
    asset(&rig, "Assets/Art/Step.wav", "RIFF", AUDIO);
    asset(&rig, "Assets/Art/Rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", MODEL);
    rig
}
