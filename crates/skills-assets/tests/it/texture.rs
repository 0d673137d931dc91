use scenewright_skills_rig::{assert_holds, case, check_all, column};
use serde_json::json;

use crate::fixture::{FAMILIES, IMAGE, SOUND, imports, project};

#[test]
fn each_skill_has_its_effect() {
    let cases = [
        case("texture_get_settings", json!({"assetPath": IMAGE}), |rig, result| {
            assert_holds(result, json!({"filterMode": "Bilinear", "wrapMode": "Repeat", "maxTextureSize": 1024}));
            assert!(result.as_object().unwrap().values().all(|value| !value.is_null()), "{result}");
            rig.refuses("texture_get_settings", json!({"assetPath": SOUND}), "has no TextureImporter");
        }),
        case(
            "texture_set_settings",
            json!({"assetPath": IMAGE, "filterMode": "point", "wrapMode": "Clamp", "sRGB": false}),
            |rig, result| {
                let sampling = json!({"filterMode": 0, "wrapU": 1, "wrapV": 1});
                imports(rig, IMAGE, json!({"textureSettings": sampling, "mipmaps": {"sRGBTexture": 0}}));
                assert_eq!(result["changes"], json!(["filterMode=Point", "wrapMode=Clamp", "sRGB=False"]));
                rig.refuses("texture_set_settings", json!({"assetPath": IMAGE, "filterMode": "Soft"}), "Trilinear");
                rig.refuses("texture_set_settings", json!({"assetPath": IMAGE, "maxSize": 100}), "power of two");
            },
        ),
        case(
            "texture_set_settings_batch",
            json!({"items": [{"assetPath": SOUND, "readable": true}, {"assetPath": IMAGE, "readable": true}]}),
            |rig, result| {
                imports(rig, IMAGE, json!({"isReadable": 1}));
                assert_eq!(column(&result["results"], "success"), json!([false, true]));
            },
        ),
        case("texture_find_assets", json!({"filter": "coin"}), |_, result| {
            assert_holds(&result["textures"], json!([{"path": IMAGE, "width": 64, "height": 32}]))
        }),
        case("texture_get_info", json!({"assetPath": IMAGE}), |_, result| {
            assert_holds(result, json!({"width": 32, "height": 16, "format": "DXT1", "mipmapCount": 6}))
        })
        .after(|rig| drop(rig.call("texture_set_settings", json!({"assetPath": IMAGE, "maxSize": 32})))),
        case("texture_set_type", json!({"assetPath": IMAGE, "textureType": "Normal Map"}), |rig, result| {
            imports(rig, IMAGE, json!({"textureType": 1}));
            assert_eq!(result["textureType"], "NormalMap");
        }),
        case(
            "texture_set_platform_settings",
            json!({"assetPath": IMAGE, "platform": "android", "format": "astc_4x4"}),
            |rig, _| {
                let added =
                    json!({"buildTarget": "Android", "overridden": 1, "textureFormat": 48, "maxTextureSize": 1024});
                imports(rig, IMAGE, json!({"platformSettings": [{"overridden": 0}, {}, added]}));
                let refuses = |args, words| rig.refuses("texture_set_platform_settings", args, words);
                refuses(json!({"assetPath": IMAGE, "platform": "Amiga"}), "no platform");
                refuses(json!({"assetPath": IMAGE, "platform": "iOS", "format": "ZIP"}), "no texture format");
                refuses(json!({"assetPath": IMAGE, "platform": "iOS", "maxSize": 100}), "power of two");
            },
        ),
        case(
            "texture_set_platform_settings",
            json!({"assetPath": IMAGE, "platform": "iOS", "overridden": false}),
            |rig, _| imports(rig, IMAGE, json!({"platformSettings": [{}, {"buildTarget": "iPhone", "overridden": 0}]})),
        ),
        case("texture_get_platform_settings", json!({"assetPath": IMAGE, "platform": "iOS"}), |_, result| {
            assert_holds(result, json!({"overridden": true, "maxTextureSize": 256, "format": "ASTC_6x6"}))
        }),
        case(
            "texture_set_sprite_settings",
            json!({"assetPath": IMAGE, "pixelsPerUnit": 12.5, "spriteMode": "Multiple"}),
            |rig, _| imports(rig, IMAGE, json!({"spritePixelsToUnits": 12.5, "spriteMode": 2})),
        ),
        case("texture_find_by_size", json!({"minSize": 64}), |rig, result| {
            assert_eq!(column(&result["textures"], "path"), json!([IMAGE]));
            assert_eq!(rig.call("texture_find_by_size", json!({"maxSize": 63}))["count"], 0);
        }),
    ];
    check_all(FAMILIES, "Texture", &project(), &cases);
}
