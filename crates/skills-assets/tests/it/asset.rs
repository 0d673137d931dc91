use std::fs;

use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::{Value as Json, json};

use crate::fixture::{FAMILIES, IMAGE, MODEL, SOUND, imports, project, wav};

/// Beside the project.
fn download(rig: &Rig, name: &str) -> String {
    rig.put(format!("../{name}"), wav());
    rig.root.parent().unwrap().join(name).display().to_string()
}

fn guid(rig: &Rig, asset: &str) -> Json {
    rig.read("unity_asset", "info", json!({"asset": asset}))["guid"].take()
}

fn found(rig: &Rig, filter: &str) -> Json {
    column(&rig.call("asset_find", json!({"searchFilter": filter}))["assets"], "path")
}

fn reimported(rig: &Rig) -> Vec<Json> {
    let requests = rig.mock().ran().into_iter().filter(|request| request.is("manage_asset.import"));
    requests.map(|request| request.params["path"].clone()).collect()
}

#[test]
fn each_asset_skill_has_its_effect() {
    let cases = [
        case("asset_import", json!({"sourcePath": SOUND, "destinationPath": "Assets/New/A.wav"}), |rig, _| {
            assert_eq!(fs::read(rig.root.join("Assets/New/A.wav")).unwrap(), wav());
            assert_ne!(guid(rig, "Assets/New/A.wav"), guid(rig, SOUND));
        }),
        case("asset_import", json!({"sourcePath": "Assets/New.wav", "destinationPath": SOUND}), |rig, _| {
            assert_eq!((rig.text(SOUND), guid(rig, SOUND)), ("new".to_owned(), json!(format!("{:a>32}", "a2"))));
        })
        .after(|rig| rig.put("Assets/New.wav", "new")),
        case(
            "asset_import_batch",
            json!({"items": [
                {"sourcePath": SOUND, "destinationPath": "Assets/A.wav"},
                {"sourcePath": SOUND, "destinationPath": "Assets/B.png"},
            ]}),
            |rig, result| {
                assert!(rig.has("Assets/A.wav.meta") && !rig.has("Assets/B.png"));
                assert_eq!(column(&result["results"], "success"), json!([true, false]));
            },
        ),
        case("asset_delete", json!({"assetPath": IMAGE}), |rig, _| {
            assert!(!rig.has(IMAGE) && !rig.has("Assets/Art/Coin.tga.meta"))
        }),
        case(
            "asset_delete_batch",
            json!({"items": [{"path": IMAGE}, {"path": "Assets/No"}, {"path": SOUND}]}),
            |rig, result| assert!(!rig.has(IMAGE) && !rig.has(SOUND) && result["failCount"] == 1),
        ),
        case("asset_move", json!({"sourcePath": IMAGE, "destinationPath": "Assets"}), |rig, result| {
            assert!(!rig.has(IMAGE) && guid(rig, "Assets/Coin.tga") == format!("{:a>32}", "a1"));
            assert_eq!(result["to"], "Assets/Coin.tga");
        }),
        case(
            "asset_move_batch",
            json!({"items": [{"sourcePath": "Assets/Art", "destinationPath": "Assets/B"}]}),
            |rig, _| assert!(rig.has("Assets/B/Ding.wav") && !rig.has("Assets/Art")),
        ),
        case("asset_duplicate", json!({"assetPath": IMAGE}), |rig, result| {
            assert!(result["copy"] == "Assets/Art/Coin 2.tga" && rig.has("Assets/Art/Coin 2.tga.meta"))
        })
        .after(|rig| drop(rig.call("asset_duplicate", json!({"assetPath": IMAGE})))),
        case("asset_duplicate", json!({"assetPath": "Assets/Art"}), |rig, _| assert!(rig.has("Assets/Art 1/Ding.wav"))),
        case("asset_find", json!({"searchFilter": "t:Texture2D t:audioclip", "limit": 1}), |rig, result| {
            let row = json!({"path": IMAGE, "name": "Coin", "type": "Texture2D"});
            assert_holds(result, json!({"totalFound": 2, "assets": [row]}));
            assert_eq!([found(rig, "DIN*"), found(rig, "t:GameObject")], [json!([SOUND]), json!([MODEL])]);
            assert_eq!([found(rig, "t:Sprite"), found(rig, "art")], [json!([]), json!(["Assets/Art"])]);
            rig.refuses("asset_find", json!({"searchFilter": "ref:5"}), "not known");
        }),
        case("asset_create_folder", json!({"folderPath": "Assets/A/B"}), |rig, result| {
            assert_eq!(result["guid"], guid(rig, "Assets/A/B"));
            rig.refuses("asset_create_folder", json!({"folderPath": "Assets/A"}), "already exists");
        }),
        case("asset_refresh", json!({}), |rig, _| assert!(rig.mock().ran().iter().any(|it| it.is("refresh_unity")))),
        case("asset_get_info", json!({"assetPath": MODEL}), |rig, result| {
            assert_holds(result, json!({"name": "Flag", "type": "GameObject", "guid": guid(rig, MODEL), "labels": []}))
        }),
    ];
    check_all(FAMILIES, "Asset", &project(), &cases);
}

#[test]
fn a_file_from_outside_needs_a_yes_and_must_be_an_asset() {
    // A scratch folder's own name starts with a dot, so the download needs one that does not.
    let (rig, folder) = (project(), std::path::Path::new(env!("CARGO_TARGET_TMPDIR")));
    let source = folder.join(format!("download-{}.wav", std::process::id()));
    fs::write(&source, wav()).unwrap();
    let args = json!({"source": source, "path": "Assets/A.wav"});
    let plan =
        rig.session.plan(json!({"steps": [{"tool": "unity_asset", "op": "add_file", "args": args}]}), &|_, _, _| ());
    assert!(!plan.unwrap().reasons.is_empty());
    rig.call("asset_import", json!({"sourcePath": source, "destinationPath": "Assets/A.wav"}));
    assert_eq!(fs::read(rig.root.join("Assets/A.wav")).unwrap(), wav());
    for extension in ["json", "pem", "db", "cs", "md"] {
        let other = source.with_extension(extension);
        fs::write(&other, "{}").unwrap();
        rig.refuses(
            "asset_import",
            json!({"sourcePath": other, "destinationPath": format!("Assets/B.{extension}")}),
            "",
        );
        fs::remove_file(other).unwrap();
    }
    let refuses = |from: &str, to: &str, words| {
        rig.refuses("asset_import", json!({"sourcePath": from, "destinationPath": to}), words)
    };
    refuses(&download(&rig, ".Hidden.wav"), "Assets/B.wav", "hidden");
    refuses(source.to_str().unwrap(), "Assets/B.txt", "another extension");
    refuses(SOUND, "ProjectSettings/B.wav", "");
    if cfg!(unix) {
        refuses(&format!("/{}", source.display()), "Assets/B.wav", "network path");
    }
    fs::remove_file(&source).unwrap();
    refuses(source.to_str().unwrap(), "Assets/B.wav", "cannot be read");
}

#[test]
fn each_import_skill_has_its_effect() {
    let cases = [
        case("asset_reimport", json!({"assetPath": IMAGE}), |rig, _| assert_eq!(reimported(rig), [IMAGE])),
        case("asset_reimport_batch", json!({"folder": "Assets/Art", "limit": 2}), |rig, _| {
            assert_eq!(reimported(rig), [IMAGE, SOUND])
        }),
        case("asset_set_labels", json!({"assetPath": IMAGE, "labels": "Gold, a: b,Gold"}), |rig, _| {
            assert!(rig.text("Assets/Art/Coin.tga.meta").contains("a1\nlabels:\n- Gold\n- 'a: b'\nTextureImporter:"));
            assert_eq!(found(rig, "l:gold"), json!([IMAGE]));
            rig.call("asset_set_labels", json!({"assetPath": IMAGE, "labels": ""}));
            assert!(!rig.text("Assets/Art/Coin.tga.meta").contains("labels"));
        }),
        case("asset_get_labels", json!({"assetPath": SOUND}), |_, result| {
            assert_eq!(result["labels"], json!(["A", "B"]))
        })
        .after(|rig| drop(rig.call("asset_set_labels", json!({"assetPath": SOUND, "labels": ["A", "B"]})))),
        case("texture_get_import_settings", json!({"assetPath": IMAGE}), |_, result| {
            assert_holds(result, json!({"maxSize": 1024, "compression": "Compressed", "mipmaps": true}))
        }),
        case(
            "texture_set_import_settings",
            json!({"assetPath": IMAGE, "maxSize": 64, "compression": "HighQuality", "generateMipMaps": false}),
            |rig, _| {
                let platforms = json!([{"maxTextureSize": 64, "textureCompression": 2}, {"maxTextureSize": 256}]);
                imports(rig, IMAGE, json!({"platformSettings": platforms, "mipmaps": {"enableMipMap": 0}}));
            },
        ),
        case("sprite_set_import_settings", json!({"assetPath": IMAGE, "pixelsPerUnit": 16, "pivotY": 0}), |rig, _| {
            imports(rig, IMAGE, json!({"textureType": 8, "spriteMode": 1, "nPOTScale": 0, "spritePixelsToUnits": 16}));
            imports(rig, IMAGE, json!({"alignment": 9, "spritePivot": {"x": 0.5, "y": 0}}));
            rig.refuses(
                "sprite_set_import_settings",
                json!({"assetPath": IMAGE, "packingTag": "UI"}),
                "spritePackingTag",
            );
        }),
        case("model_get_import_settings", json!({"assetPath": MODEL}), |_, result| {
            assert_holds(result, json!({"importMaterials": true, "meshCompression": "Off", "generateColliders": false}))
        }),
        case(
            "model_set_import_settings",
            json!({"assetPath": MODEL, "importMaterials": false, "generateColliders": true}),
            |rig, _| {
                imports(rig, MODEL, json!({"materials": {"materialImportMode": 0}, "meshes": {"addColliders": 1}}))
            },
        ),
        case("audio_get_import_settings", json!({"assetPath": SOUND}), |_, result| {
            assert_holds(result, json!({"loadType": "DecompressOnLoad", "compressionFormat": "Vorbis", "quality": 1}))
        }),
        case("audio_set_import_settings", json!({"assetPath": SOUND, "quality": 70, "forceToMono": true}), |rig, _| {
            imports(rig, SOUND, json!({"defaultSettings": {"quality": 0.7}, "forceToMono": 1}));
            rig.refuses("audio_set_import_settings", json!({"assetPath": SOUND, "quality": 101}), "0 to 100");
        }),
    ];
    check_all(FAMILIES, "AssetImport", &project(), &cases);
}
