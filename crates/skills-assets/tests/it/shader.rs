use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::json;

use crate::fixture::FAMILIES;

const PATH: &str = "Assets/Wind.shader";
const WIND: &str = r#"Shader "Nature/Wind" {
  Properties {
    _Color ("Leaf colour", Color) = (0, 1, 0, 1)
    _Sway ("Sway", Range(-0.1, 2)) = 1
    _Direction ("Direction", Vector) = (1, 0, 0, 0)
    _Steps ("Steps", Integer) = 2
    _MainTex ("Leaves", 2D) = "white" {}
  }
  SubShader {
    // Pass { }
    Pass { Stencil { Pass Replace }
      CGPROGRAM
      #pragma multi_compile _ GUSTS // and no others
      #pragma shader_feature_local __ SNOW GUSTS
      struct Pass { float a; };
      ENDCG
    }
    UsePass "Standard/SHADOWCASTER"
  }
  SubShader { Pass { } }
}
"#;

pub fn add_wind(rig: &Rig) {
    rig.call("shader_create", json!({"shaderName": "Nature/Wind", "savePath": PATH, "template": WIND}));
}

#[test]
fn each_skill_has_its_effect() {
    let fixture = Rig::new(FAMILIES);
    add_wind(&fixture);
    let cases = [
        case("shader_create", json!({"shaderName": "My/Flat", "savePath": "Assets/S/Flat.shader"}), |rig, _| {
            assert!(
                rig.text("Assets/S/Flat.shader").starts_with("Shader \"My/Flat\"")
                    && rig.has("Assets/S/Flat.shader.meta")
            );
            let refuses = |args, words| rig.refuses("shader_create", args, words);
            refuses(json!({"shaderName": "A", "savePath": PATH}), "exists");
            refuses(json!({"shaderName": "A\" {", "savePath": "Assets/A.shader"}), "no quotes");
            refuses(json!({"shaderName": "A", "savePath": "Assets/A.cs"}), ".shader");
            refuses(
                json!({"shaderName": "A", "savePath": "Assets/A.shader", "template": "Unlit"}),
                "not a shader's source",
            );
        }),
        case(
            "shader_create_urp",
            json!({"shaderName": "A", "savePath": "Assets/A.shader", "type": "lit"}),
            |rig, _| assert!(rig.text("Assets/A.shader").contains("\n                Light sun = GetMainLight();")),
        ),
        case("shader_create_urp", json!({"shaderName": "A", "savePath": "Assets/A.shader"}), |rig, _| {
            assert!(
                rig.text("Assets/A.shader").contains("UniversalPipeline")
                    && !rig.text("Assets/A.shader").contains("normal")
            )
        }),
        case("shader_read", json!({"shaderPath": PATH}), |rig, result| {
            assert_eq!(result["content"], WIND);
            rig.refuses("shader_read", json!({"shaderPath": "ProjectSettings/ProjectVersion.txt"}), "Shader");
        }),
        case("shader_list", json!({"filter": "wind"}), |_, result| {
            assert_eq!(result["shaders"], json!([{"path": PATH, "name": "Nature/Wind", "propertyCount": 5}]))
        }),
        case("shader_find", json!({"searchName": "Nature/Wind"}), |rig, result| {
            assert_eq!(result["path"], PATH);
            assert_eq!(rig.call("shader_find", json!({"searchName": "Standard"}))["path"], "(built-in)");
            rig.refuses("shader_find", json!({"searchName": "HDRP/Lit"}), "lacks");
        }),
        case("shader_get_properties", json!({"shaderNameOrPath": PATH}), |_, result| {
            assert_eq!(column(&result["properties"], "type"), json!(["Color", "Range", "Vector", "Int", "Texture"]));
            assert_eq!(result["properties"][0]["description"], "Leaf colour");
        }),
        case("shader_get_keywords", json!({"shaderNameOrPath": "nature/wind"}), |rig, result| {
            assert_holds(
                &result["keywords"],
                json!([{"name": "GUSTS", "isLocal": false}, {"name": "SNOW", "isLocal": true}]),
            );
            rig.refuses("shader_get_keywords", json!({"shaderNameOrPath": "Standard"}), "Only Unity");
        }),
        case("shader_get_variant_count", json!({"shaderNameOrPath": PATH}), |_, result| {
            assert_holds(result, json!({"subshaderCount": 2, "totalPasses": 3}))
        }),
        case("shader_delete", json!({"shaderPath": PATH}), |rig, _| {
            assert!(!rig.has(PATH));
            rig.refuses("shader_delete", json!({"shaderPath": "Assets/Main.unity"}), "Shader");
        }),
    ];
    check_all(FAMILIES, "Shader", &fixture, &cases);
}
