use scenewright_skills_rig::{Rig, assert_holds, case, check_all};
use serde_json::{Value as Json, json};

use crate::fixture::{FAMILIES, IMAGE, add_object, project};
use crate::shader::add_wind;

const GOLD: &str = "Assets/Gold.mat";
const LEAF: &str = "Assets/Leaf.mat";

#[track_caller]
fn holds(rig: &Rig, material: &str, wanted: Json) {
    assert_holds(&rig.read("unity_asset", "material_info", json!({"asset": material})), wanted);
}

#[track_caller]
fn wears(rig: &Rig, object: &str, material: &str) {
    assert_holds(&rig.values(object, "MeshRenderer"), json!({"m_Materials": [{"asset": material}]}));
}

#[test]
fn each_skill_has_its_effect() {
    let fixture = project();
    add_wind(&fixture);
    ["Box", "Bare"].into_iter().for_each(|name| add_object(&fixture, json!({"name": name, "primitive": "Cube"})));
    fixture.call("material_create", json!({"name": "Gold", "shaderName": "Standard"}));
    fixture.call("material_create", json!({"name": "Leaf", "shaderName": "Nature/Wind"}));
    fixture.call("material_assign", json!({"name": "Box", "materialPath": GOLD}));
    let cases = [
        case("material_create", json!({"name": "Ice", "savePath": "Looks"}), |rig, result| {
            holds(rig, "Assets/Looks/Ice.mat", json!({"shader": "Standard"}));
            assert_holds(result, json!({"renderPipeline": "BuiltIn", "shader": "Standard"}));
            rig.refuses("material_create", json!({"name": "A", "shaderName": "Standart"}), "no shader named");
            rig.refuses("material_create", json!({"name": "Gold"}), "exists");
        }),
        case(
            "material_create_batch",
            json!({"items": [{"name": "A", "savePath": "Assets/B.mat", "shaderName": "Unlit/Color"}, {"name": "Gold"}]}),
            |rig, result| {
                holds(rig, "Assets/B.mat", json!({"shader": "Unlit/Color"}));
                assert_eq!(result["failCount"], 1);
            },
        ),
        case("material_assign", json!({"name": "Bare", "materialPath": LEAF}), |rig, _| wears(rig, "/Bare", LEAF)),
        case("material_assign_batch", json!({"items": [{"path": "Box", "materialPath": LEAF}]}), |rig, _| {
            wears(rig, "/Box", LEAF)
        }),
        case("material_duplicate", json!({"sourcePath": LEAF, "newName": "Moss"}), |rig, result| {
            assert!(rig.text("Assets/Moss.mat").contains("m_Name: Moss") && result["shader"] == "Nature/Wind")
        }),
        case("material_set_color", json!({"name": "Box", "g": 0.5, "b": 0, "intensity": 0.5}), |rig, _| {
            holds(rig, GOLD, json!({"values": {"_Color": {"r": 0.5, "g": 0.25, "b": 0, "a": 1}}}));
            rig.refuses("material_set_color", json!({"name": "Bare"}), "not a .mat file");
            rig.refuses("material_set_color", json!({"name": "Box", "propertyName": "_Rim"}), "_Rim");
        }),
        case(
            "material_set_colors_batch",
            json!({"items": [{"path": GOLD, "r": 0}], "propertyName": "_EmissionColor"}),
            |rig, _| holds(rig, GOLD, json!({"values": {"_EmissionColor": {"r": 0, "g": 1}}})),
        ),
        case("material_set_emission", json!({"path": GOLD, "b": 0, "intensity": 3}), |rig, _| {
            holds(rig, GOLD, json!({"values": {"_EmissionColor": {"r": 3, "b": 0}}, "keywords": {"_EMISSION": true}}));
            assert!(rig.text(GOLD).contains("m_LightmapFlags: 1\n"));
            rig.refuses("material_set_emission", json!({"path": LEAF}), "no emission");
        }),
        case(
            "material_set_emission_batch",
            json!({"items": [{"name": "Box", "r": 1, "enableEmission": false}]}),
            |rig, _| {
                holds(rig, GOLD, json!({"values": {"_EmissionColor": {"r": 1, "g": 0}}}));
                assert!(!rig.text(GOLD).contains("_EMISSION"));
            },
        ),
        case("material_set_texture", json!({"name": "Box", "texturePath": IMAGE}), |rig, result| {
            holds(rig, GOLD, json!({"values": {"_MainTex": {"asset": IMAGE}}}));
            assert_eq!(result["propertyUsed"], "_MainTex");
        }),
        case("material_set_float", json!({"path": GOLD, "propertyName": "_Metallic", "value": 0.75}), |rig, _| {
            holds(rig, GOLD, json!({"values": {"_Metallic": 0.75}}));
            rig.refuses("material_set_float", json!({"path": GOLD, "propertyName": "_Color"}), "_Color");
        }),
        case("material_set_int", json!({"path": LEAF, "propertyName": "_Steps", "value": 7}), |rig, _| {
            holds(rig, LEAF, json!({"values": {"_Steps": 7}}))
        }),
        case("material_set_vector", json!({"path": LEAF, "propertyName": "_Direction", "z": 2}), |rig, _| {
            holds(rig, LEAF, json!({"values": {"_Direction": {"x": 0, "z": 2}}}))
        }),
        case("material_set_texture_offset", json!({"path": LEAF, "x": 0.5}), |rig, _| {
            holds(rig, LEAF, json!({"values": {"_MainTex": {"offset": {"x": 0.5, "y": 0}}}}))
        }),
        case("material_set_texture_scale", json!({"path": GOLD, "propertyName": "_BumpMap", "y": 4}), |rig, _| {
            holds(rig, GOLD, json!({"values": {"_BumpMap": {"scale": {"x": 1, "y": 4}}}}))
        }),
        case("material_set_keyword", json!({"path": LEAF, "keyword": "SNOW"}), |rig, result| {
            holds(rig, LEAF, json!({"keywords": {"SNOW": true}}));
            assert_eq!(result["allKeywords"], json!(["SNOW"]));
        }),
        case("material_set_render_queue", json!({"path": LEAF, "renderQueue": 3000}), |rig, result| {
            holds(rig, LEAF, json!({"render_queue": 3000}));
            assert_eq!(result["queueCategory"], "Transparent");
        }),
        case("material_set_shader", json!({"name": "Box", "shaderName": "Unlit/Color"}), |rig, _| {
            holds(rig, GOLD, json!({"shader": "Unlit/Color"}))
        }),
        case("material_set_gi_flags", json!({"path": GOLD, "flags": "bakedEmissive"}), |rig, _| {
            assert!(rig.text(GOLD).contains("m_LightmapFlags: 2\n"));
            rig.refuses("material_set_gi_flags", json!({"path": GOLD, "flags": "Bright"}), "RealtimeEmissive");
        }),
        case("material_get_properties", json!({"path": LEAF}), |rig, result| {
            let properties = json!({
                "colors": [{"name": "_Color", "description": "Leaf colour", "value": {"g": 1}}],
                "floats": [{"value": 1, "min": -0.1, "max": 2}], "vectors": [{"value": {"x": 1}}],
                "textures": [{"value": "Coin"}], "integers": [{"value": 2}],
            });
            assert_holds(
                result,
                json!({"shader": "Nature/Wind", "giFlags": "EmissiveIsBlack", "properties": properties}),
            );
            let standard = rig.call("material_get_properties", json!({"name": "Box"}));
            assert!(standard["properties"]["floats"].as_array().unwrap().iter().all(|it| it["value"].is_number()));
        })
        .after(|rig| drop(rig.call("material_set_texture", json!({"path": LEAF, "texturePath": IMAGE})))),
        case("material_get_keywords", json!({"name": "Box"}), |_, result| {
            assert_eq!(result["enabledKeywords"], json!(["_EMISSION"]));
            assert_eq!(result["commonKeywordStatus"][4], json!({"keyword": "_EMISSION", "enabled": true}));
        })
        .after(|rig| drop(rig.call("material_set_emission", json!({"path": GOLD})))),
    ];
    check_all(FAMILIES, "Material", &fixture, &cases);
}
