use std::fs;

use scenewright_files::Code;
use scenewright_project::{Added, Project};
use serde_json::{Value as Json, json};

use crate::rig::{Rig, behaviour, run};

const SCENE: &str = "Assets/World.unity";
const EMPTY_SCENE: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1660057539 &9223372036854775807\nSceneRoots:\n  \
    m_ObjectHideFlags: 0\n  m_Roots: []\n";
const DOOR: &str = "public float speed = 1; public string label; public int[] steps; public Vector3 open; public Color tint;
    public Color32 dim; public LayerMask mask; public Transform hinge; public GameObject[] leaves; public Lamp lamp;
    public Lamp[] lamps; public Mood mood; public Space space; public VRC.SDKBase.VRCUrl url; public char key;
    public long big; public bool[] flags; public Quaternion turn; [SerializeField] private Light glow; private int hidden;
    public object anything; public enum Mood { Calm, Cross = 5 }";

fn script(rig: &Rig, path: &str, text: &str) {
    rig.put(path, text);
    let guid = path.bytes().fold(7_u128, |hash, byte| hash.wrapping_mul(0x1_0000_01b3).wrapping_add(byte.into()));
    rig.put(&format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {guid:032x}\n"));
}

fn synced(name: &str, mode: &str) -> String {
    behaviour(name, "").replace("public partial", &format!("[UdonBehaviourSyncMode(BehaviourSyncMode.{mode})] public"))
}

/// The built-in core lacks some of the fields' types.
fn put_tables(rig: &Rig) {
    let kinds = [
        ("primitive", "", "System.Single System.Int32 System.Int64 System.Boolean System.Char System.UInt32"),
        (
            "struct",
            "",
            "UnityEngine.Vector3 UnityEngine.Color UnityEngine.Color32 UnityEngine.LayerMask UnityEngine.Quaternion",
        ),
        ("enum", "", "UnityEngine.Space"),
        ("object", "", "System.Object System.String UnityEngine.Object VRC.SDKBase.VRCUrl"),
        ("object", "UnityEngineObject", "UnityEngine.GameObject UnityEngine.Component"),
        ("object", "UnityEngineComponent", "UnityEngine.Transform UnityEngine.Light VRC.Udon.UdonBehaviour"),
    ];
    let mut types = "udon_name\tkind\tdotnet_name\tbases\tsync_type_id\n".to_owned();
    for (kind, base, name) in kinds.iter().flat_map(|(kind, base, all)| all.split(' ').map(move |it| (kind, base, it)))
    {
        let udon = name.replace('.', "");
        types += &format!("{udon}\t{kind}\t{name}\t{base}\n{udon}Array\tarray\t{name}[]\n");
    }
    rig.put("Assets/Tables/types.tsv", types);
    rig.put(
        "Assets/Tables/enums.tsv",
        "udon_name\tmember\tvalue\nUnityEngineSpace\tWorld\t0\nUnityEngineSpace\tSelf\t1\n",
    );
    let row = "SystemString.__get_Empty__SystemString\tstatic\tout:SystemString:";
    rig.put("Assets/Tables/extern_params.tsv", format!("signature\treceiver\tslots\n{row}\n"));
}

fn world() -> (Rig, Project) {
    let rig = Rig::project();
    put_tables(&rig);
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/../../unity/Udon/Editor/ScenewrightProgram.cs");
    for suffix in ["", ".meta"] {
        rig.put(&format!("Assets/Editor/ScenewrightProgram.cs{suffix}"), fs::read(format!("{own}{suffix}")).unwrap());
    }
    script(&rig, "Assets/Door.cs", &behaviour("Door", DOOR));
    script(&rig, "Assets/Lamp.cs", &behaviour("Lamp", "public Door door;"));
    script(&rig, "Assets/Neon.cs", "public class Neon : Lamp { }");
    for mode in ["Manual", "Continuous", "None"] {
        script(&rig, &format!("Assets/{mode}.cs"), &synced(mode, mode));
    }
    script(&rig, SCENE, EMPTY_SCENE);
    let mut project = rig.open();
    let path = project.files().writable(SCENE).unwrap();
    let light = scenewright_classes::named("Light").remove(0);
    let fill = |editor: &mut scenewright_project::Editor<'_>| {
        editor.create_empty("Door", None)?;
        let lamp = editor.create_empty("ランプ", None)?;
        editor.add_component(lamp, &light, &mut Added::default())
    };
    project.edit(&path, fill).unwrap();
    (rig, project)
}

fn attach(project: &mut Project, class: &str, object: &str, values: Json) -> scenewright_files::Result<Json> {
    let script = format!("Assets/{class}.cs");
    let args = json!({"script": script, "file": SCENE, "object": object, "values": values, "externs": "Assets/Tables"});
    run(project, "attach", args)
}

#[test]
fn fields_of_every_kind_read_back_and_a_second_call_keeps_the_others() {
    let (_rig, mut project) = world();
    attach(&mut project, "Neon", "/ランプ", json!({})).unwrap();
    let lamp = json!({"object": "/ランプ"});
    let given = json!({
        "speed": 0.1, "label": "a: \"b\"\n😀", "steps": [1, -2], "open": [1, 2, 3], "tint": [1, 0, 0], "dim": "#01020304",
        "mask": 5, "hinge": lamp, "leaves": [lamp, null], "lamp": lamp, "lamps": [lamp], "mood": "Cross", "space": "Self",
        "url": "https://example.com/a", "key": "é", "big": 9_007_199_254_740_993_i64, "flags": [true, false],
        "turn": [0, 0, 0], "glow": lamp,
    });
    let first = attach(&mut project, "Door", "/Door", given).unwrap();
    let of = |component| json!({"object": "/ランプ", "component": component});
    let runner = &first["values"]["lamp"];
    let mut expected = json!({
        "speed": 0.1, "label": "a: \"b\"\n😀", "steps": [1, -2], "open": {"x": 1, "y": 2, "z": 3},
        "tint": {"r": 1, "g": 0, "b": 0, "a": 1}, "dim": "#01020304", "mask": 5, "hinge": of("Transform"),
        "leaves": [lamp, null], "lamp": runner, "lamps": [runner], "mood": 5, "space": 1, "url": "https://example.com/a",
        "key": "é", "big": 9_007_199_254_740_993_i64, "flags": [true, false], "turn": {"x": 0, "y": 0, "z": 0, "w": 1},
        "glow": of("Light"),
    });
    assert_eq!(first["values"], expected);
    assert_eq!((&first["program"], &runner["object"]), (&json!("Assets/Door.Udon.asset"), &json!("/ランプ")));
    assert_eq!(attach(&mut project, "Door", "/Door", expected.clone()).unwrap(), first, "what it gives, it takes");

    let second = attach(&mut project, "Door", "/Door", json!({"speed": 3, "hinge": null})).unwrap();
    expected["speed"] = 3.into();
    // The SDK would read a stored null as the behaviour's own Transform.
    expected.as_object_mut().unwrap().shift_remove("hinge");
    assert_eq!((&second["id"], &second["values"]), (&first["id"], &expected));
    assert_eq!(run(&mut project, "attached", json!({"file": SCENE})).unwrap()["total"], 2);
    let source = &run(&mut project, "decompile", json!({"file": "Assets/Door.Udon.asset"})).unwrap()["source"];
    assert!(source.as_str().unwrap().contains("speed = 1"), "{source}");
    project.verify().unwrap();
}

#[test]
fn a_wrong_field_or_value_is_refused_with_its_cause() {
    let cases = [
        (json!({"sped": 1}), "speed"),
        (json!({"hidden": 1}), "no Inspector field"),
        (json!({"steps": 1}), "takes a list"),
        (json!({"steps": [1.5]}), "steps[0]"),
        (json!({"key": "ab"}), "one character"),
        (json!({"mood": "Glad"}), "Calm"),
        (json!({"glow": {"object": "/Door"}}), "Light"),
        (json!({"lamp": {"object": "/Door"}}), "takes a Lamp, and /Door has none"),
        (json!({"anything": 1}), "cannot be set here"),
    ];
    for (values, cause) in cases {
        let error = attach(&mut world().1, "Door", "/Door", values).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_name_that_the_sdks_assembler_cannot_read_is_refused() {
    let (rig, _) = world();
    for (members, name) in
        [("public int JUMP;", "JUMP"), ("public void COPY() { }", "COPY"), ("public int नाम;", "नाम")]
    {
        script(&rig, "Assets/Lamp.cs", &behaviour("Lamp", &format!("public int 速さ; {members}")));
        let mut project = rig.open();
        let path = project.files().writable(SCENE).unwrap();
        project.edit(&path, |editor| editor.create_empty("Door", None)).unwrap();
        let error = attach(&mut project, "Lamp", "/Door", json!({})).unwrap_err();
        assert!(error.message.contains(&format!("cannot read the name `{name}`")), "{error}");
    }
}

#[test]
fn the_behaviours_of_an_object_share_a_sync_method() {
    let (_rig, mut project) = world();
    let mut sync = |class| attach(&mut project, class, "/Door", json!({})).map(|attached| attached["sync"].clone());
    assert_eq!(["None", "Manual", "Lamp"].map(|class| sync(class).unwrap()), ["None", "Manual", "Manual"]);
    assert!(sync("Continuous").unwrap_err().message.contains("one mode on an object"));
}

#[test]
fn another_compilers_asset_is_never_replaced() {
    let (rig, _) = world();
    let theirs = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Lamp\n";
    script(&rig, "Assets/Lamp.Udon.asset", theirs);
    let mut project = rig.open();
    let path = project.files().writable(SCENE).unwrap();
    project.edit(&path, |editor| editor.create_empty("Door", None)).unwrap();
    assert_eq!(attach(&mut project, "Lamp", "/Door", json!({})).unwrap_err().code, Code::AlreadyExists);
}
