use scenewright_skills_rig::{assert_holds, case, check_all};
use serde_json::json;

use crate::fixture::{FAMILIES, PIPELINE, RENDERER, asset_values, urp_project};

#[test]
fn urp_skills() {
    let rig = urp_project();
    let settings =
        json!({"msaaSampleCount": 4, "renderScale": 0.8, "supportsHDR": false, "supportsCameraDepthTexture": true});
    let cases = [
        case("urp_get_info", json!({}), |_, result| {
            let asset = json!({"path": PIPELINE, "supportsHDR": true, "supportsCameraDepthTexture": false, "shadowDistance": 50});
            assert_holds(result, json!({"asset": asset, "renderers": [{"name": "Forward"}]}));
        }),
        case("urp_set_asset_settings", settings, |rig, result| {
            let values = json!({"m_MSAA": 4, "m_RenderScale": 0.8, "m_SupportsHDR": 0, "m_RequireDepthTexture": 1});
            assert_holds(&asset_values(rig, PIPELINE), values);
            assert_eq!(result["asset"]["supportsHDR"], false);
        }),
        case("urp_list_renderers", json!({"assetPath": "Assets/Low.asset"}), |_, result| {
            let renderer = json!({"isDefault": true, "path": RENDERER, "rendererType": "UniversalRendererData", "featureCount": 1});
            assert_holds(&result["renderers"], json!([renderer]));
        }),
        case("urp_list_renderer_features", json!({"rendererDataPath": RENDERER}), |_, result| {
            let feature = json!({"index": 0, "name": "Corners", "type": "ScreenSpaceAmbientOcclusion", "active": true});
            assert_eq!(result["features"], json!([feature]));
        }),
        case(
            "urp_add_renderer_feature",
            json!({"featureType": "renderobjects", "featureName": "X: ray", "active": false}),
            |rig, _| {
                let added = asset_values(rig, RENDERER)["m_RendererFeatures"][1]["object"].take();
                let feature = rig.read("unity_asset", "values", json!({"asset": RENDERER, "object": added}));
                assert_holds(&feature["values"], json!({"m_Name": "X: ray", "m_Active": 0}));
                let bytes =
                    added.as_str().unwrap().parse::<i64>().unwrap().to_le_bytes().map(|byte| format!("{byte:02x}"));
                assert!(
                    rig.text(RENDERER).contains(&format!("m_RendererFeatureMap: feffffffffffffff{}\n", bytes.concat()))
                );
                assert!(rig.text(RENDERER).contains("guid: 6b3d386ba5cd94485973aee1479b272e"));
            },
        ),
        case("urp_remove_renderer_feature", json!({"featureType": "ScreenSpaceAmbientOcclusion"}), |rig, result| {
            let text = rig.text(RENDERER);
            assert!(
                text.ends_with("  m_RendererFeatures: []\n  m_RendererFeatureMap: \n") && !text.contains("Corners")
            );
            assert_eq!(result["removedFeature"], "Corners");
        }),
        case("urp_set_renderer_feature_active", json!({"featureName": "corners", "active": false}), |rig, _| {
            assert!(rig.text(RENDERER).contains("m_Active: 0"));
        }),
    ];
    check_all(FAMILIES, "URP", &rig, &cases);
    rig.refuses("urp_get_info", json!({"assetPath": RENDERER}), "not a URP asset");
    rig.refuses("urp_set_asset_settings", json!({"msaaSampleCount": 3}), "1, 2, 4 or 8");
    rig.refuses("urp_list_renderer_features", json!({"rendererIndex": 1}), "no such renderer");
    rig.refuses("urp_add_renderer_feature", json!({"featureType": "ScreenSpaceAmbientOcclusion"}), "only one");
    rig.refuses("urp_add_renderer_feature", json!({"featureType": "Light"}), "RenderObjects");
    rig.refuses("urp_remove_renderer_feature", json!({}), "No feature is named");
}
