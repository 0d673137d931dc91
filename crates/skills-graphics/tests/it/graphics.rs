use scenewright_skills_rig::{assert_holds, case, check_all, column};
use serde_json::json;

use crate::fixture::{
    FAMILIES, GRAPHICS, PIPELINE, QUALITY, RENDERER, asset_values, guid, link, put_meta, urp_project,
};

#[test]
fn graphics_skills() {
    let rig = urp_project();
    rig.put("Assets/Glow.shader", "Shader \"Own/Glow\" { SubShader { Pass { } } }");
    put_meta(&rig, "Assets/Glow.shader", '5');
    let cases = [
        case("graphics_get_overview", json!({}), |_, result| {
            let overview = json!({
                "currentQuality": {"index": 1, "name": "High", "antiAliasing": 4, "shadows": "All", "lodBias": 1.5},
                "currentRenderPipeline": {"name": "High", "assetType": "UniversalRenderPipelineAsset", "path": PIPELINE},
                "qualityOverrideRenderPipeline": null, "alwaysIncludedShaderCount": 3, "shaderStripping": {"fog": "Custom"},
            });
            assert_holds(result, overview);
        }),
        case("graphics_get_quality_settings", json!({}), |_, result| {
            let levels = json!([{"name": "Low", "renderPipeline": {"name": "Low"}}, {"renderPipeline": null}]);
            assert_holds(result, json!({"currentName": "High", "shadowResolution": "High", "levels": levels}));
        }),
        case("graphics_set_quality_level", json!({"levelName": "Low"}), |rig, result| {
            assert_eq!(asset_values(rig, QUALITY)["m_CurrentQuality"], 0);
            assert_holds(result, json!({"level": 0, "renderPipeline": {"name": "Low"}}));
        }),
        case("graphics_get_render_pipeline_assets", json!({}), |_, result| {
            assert_holds(
                result,
                json!({"defaultRenderPipeline": {"name": "High"}, "currentRenderPipeline": {"name": "Low"}}),
            );
        })
        .after(|rig| drop(rig.call("graphics_set_quality_level", json!({"level": 0})))),
        case("graphics_set_default_render_pipeline", json!({"assetPath": "Assets/Low.asset"}), |rig, _| {
            assert!(rig.text(GRAPHICS).contains(&format!("m_CustomRenderPipeline: {}", link('2'))));
        }),
        case("graphics_set_default_render_pipeline", json!({"clear": true}), |rig, _| {
            assert!(rig.text(GRAPHICS).contains("m_CustomRenderPipeline: {fileID: 0}"));
        }),
        case("graphics_set_quality_render_pipeline", json!({"level": 1, "assetPath": PIPELINE}), |rig, _| {
            let pipelines = column(&asset_values(rig, QUALITY)["m_QualitySettings"], "customRenderPipeline");
            assert_eq!(pipelines, json!([{"asset": "Assets/Low.asset"}, {"asset": PIPELINE}]));
        }),
        case("graphics_list_always_included_shaders", json!({}), |_, result| {
            let names = column(&column(&result["shaders"], "shader"), "name");
            assert_eq!(names, json!(["Legacy Shaders/Diffuse", null, "Sprites/Default"]));
        }),
        case("graphics_add_always_included_shader", json!({"shaderNameOrPath": "Own/Glow"}), |rig, _| {
            assert!(rig.text(GRAPHICS).contains(&format!("- {{fileID: 4800000, guid: {}, type: 3}}", guid('5'))));
            let again =
                rig.call("graphics_add_always_included_shader", json!({"shaderNameOrPath": "Assets/Glow.shader"}));
            assert_holds(&again, json!({"alreadyIncluded": true, "shader": "Own/Glow", "count": 4}));
            rig.call("graphics_remove_always_included_shader", json!({"shaderNameOrPath": "Sprites/Default"}));
            assert!(rig.text(GRAPHICS).contains(&guid('5')) && !rig.text(GRAPHICS).contains("10753"));
        }),
        case("graphics_add_always_included_shader", json!({"shaderNameOrPath": "Unlit/Color"}), |rig, _| {
            assert!(rig.text(GRAPHICS).contains("- {fileID: 10755, guid: 0000000000000000f000000000000000, type: 0}"));
        }),
        case(
            "graphics_remove_always_included_shader",
            json!({"shaderNameOrPath": "legacy shaders/diffuse"}),
            |rig, _| {
                let shaders = json!([{"id": "15104", "type": 0}, {"asset": "builtin:Sprites/Default"}]);
                assert_holds(&asset_values(rig, GRAPHICS)["m_AlwaysIncludedShaders"], shaders);
            },
        ),
        case("graphics_get_shader_stripping", json!({}), |_, result| {
            assert_holds(result, json!({"fog": {"value": "Custom"}, "instancing": {"value": "StripUnused"}}));
        }),
        case("graphics_set_shader_stripping", json!({"instancingMode": "Keep All", "fogValue": 0}), |rig, _| {
            assert_holds(&asset_values(rig, GRAPHICS), json!({"m_InstancingStripping": 2, "m_FogStripping": 0}));
        }),
    ];
    check_all(FAMILIES, "Graphics", &rig, &cases);
    rig.refuses("graphics_set_quality_level", json!({"level": 2}), "no such quality level");
    rig.refuses("graphics_set_default_render_pipeline", json!({"assetPath": RENDERER}), "not known to be");
    rig.refuses("graphics_set_default_render_pipeline", json!({}), "either");
    rig.refuses("graphics_add_always_included_shader", json!({"shaderNameOrPath": "Own/Gloom"}), "Own/Glow");
    rig.refuses("graphics_set_shader_stripping", json!({"fogValue": 2}), "fogValue");
}
