use scenewright_skills::items;
use scenewright_skills_rig::{Rig, assert_holds, case, check_all, column};
use serde_json::{Value as Json, json};

use crate::fixture::{FAMILIES, PIPELINE, asset_values, guid, put_asset, script, urp_project};

const LOOK: &str = "Assets/Look.asset";

/// Its profile has a Bloom as an older URP wrote it, and an effect of the project's own.
fn project() -> Rig {
    let rig = urp_project();
    let bloom = "active: 1\nthreshold:\n  m_OverrideState: 1\n  m_Value: 1.2\n  min: 0";
    let documents = [
        script(-7, "0b2db86121404754db890f4c8dfe81b2", "Bloom", bloom),
        script(5, &guid('9'), "Haze", "active: 0\ndensity:\n  m_OverrideState: 0\n  m_Value: 2"),
        script(11_400_000, "d7fd9488000d3734a9e00ee676215985", "Look", "components:\n- {fileID: -7}\n- {fileID: 5}"),
    ];
    put_asset(&rig, LOOK, '6', &documents.concat());
    rig
}

fn effect(rig: &Rig, name: &str) -> Json {
    rig.read("unity_asset", "values", json!({"asset": LOOK, "object": name}))["values"].take()
}

fn set_to(value: Json) -> Json {
    json!({"m_OverrideState": 1, "m_Value": value})
}

fn parameter(result: &Json, name: &str) -> Json {
    items(&result["component"]["parameters"]).iter().find(|it| it["name"] == name).unwrap().clone()
}

fn on(key: &str, class: &str, more: Json) -> Json {
    scenewright_skills::extended(json!({"profilePath": LOOK, key: class}), more)
}

#[test]
fn volume_skills() {
    let rig = project();
    rig.call("volume_create", json!({"name": "Sky"}));
    let of = |class, more| on("componentType", class, more);
    let items = json!([{"parameterName": "glow", "value": 1}, {"parameterName": "scatter", "value": "0.25"}]);
    let cases = [
        case("volume_profile_create", json!({"name": "Night", "savePath": "Looks"}), |rig, result| {
            assert_eq!(result["path"], "Assets/Looks/Night.asset");
            let text = rig.text("Assets/Looks/Night.asset");
            assert!(text.contains("guid: d7fd9488000d3734a9e00ee676215985") && text.ends_with("  components: []\n"));
            assert!(rig.text("Assets/Looks/Night.asset.meta").contains("mainObjectFileID: 11400000"));
        }),
        case(
            "volume_create",
            json!({"name": "Cave", "isGlobal": false, "profilePath": LOOK, "priority": 2}),
            |rig, _| {
                let volume =
                    json!({"m_IsGlobal": 0, "priority": 2, "blendDistance": 5, "sharedProfile": {"asset": LOOK}});
                assert_holds(&rig.values("/Cave", "Volume"), volume);
                assert_holds(&rig.values("/Cave", "BoxCollider"), json!({"m_IsTrigger": true, "m_Size": {"x": 10}}));
            },
        ),
        case("volume_set_profile", json!({"name": "Sky", "profilePath": LOOK}), |rig, _| {
            assert_holds(&rig.values("/Sky", "Volume"), json!({"m_IsGlobal": 1, "sharedProfile": {"asset": LOOK}}));
        }),
        case("volume_list_component_types", json!({}), |_, result| {
            assert_holds(result, json!({"pipeline": "URP", "count": 17}))
        }),
        case("volume_add_component", of("colorcurves", json!({"overrides": false})), |rig, _| {
            let flat = json!({"m_OverrideState": 0, "m_Value": {"m_Loop": 1, "m_ZeroValue": 0.5}});
            assert_holds(&effect(rig, "ColorCurves")["hueVsHue"], flat);
            assert_eq!(asset_values(rig, LOOK)["components"].as_array().unwrap().len(), 3);
            assert_eq!(
                rig.call("volume_add_component", on("componentType", "Bloom", json!({})))["alreadyExists"],
                true
            );
        }),
        case("volume_remove_component", of("Bloom", json!({})), |rig, _| {
            assert!(rig.text(LOOK).ends_with("  components:\n  - {fileID: 5}\n") && !rig.text(LOOK).contains("Bloom"));
        }),
        case("volume_get_component", of("Bloom", json!({})), |_, result| {
            assert_holds(
                &parameter(result, "threshold"),
                json!({"type": "Single", "overrideState": true, "value": 1.2}),
            );
            assert_holds(&parameter(result, "tint"), json!({"overrideState": false, "value": {"r": 1}}));
        }),
        case("volume_set_parameter", of("Haze", json!({"parameterName": "Density", "value": 0.5})), |rig, result| {
            assert_eq!(effect(rig, "Haze")["density"], set_to(json!(0.5)));
            assert_eq!(result["value"], 0.5);
        }),
        case(
            "volume_set_parameter",
            of("Bloom", json!({"parameterName": "dirtTexture", "value": "Assets/Dirt.png"})),
            |rig, _| {
                assert!(
                    rig.text(LOOK).contains(&format!("m_Value: {{fileID: 2800000, guid: {}, type: 3}}", guid('7')))
                );
            },
        )
        .after(|rig| {
            rig.put("Assets/Dirt.png", "");
            let importer = "TextureImporter:\n  textureShape: 1\n";
            rig.put("Assets/Dirt.png.meta", format!("fileFormatVersion: 2\nguid: {}\n{importer}", guid('7')));
        }),
        case("volume_set_parameter_batch", of("Bloom", json!({"items": items})), |rig, result| {
            assert_eq!(column(&result["results"], "success"), json!([false, true]));
            assert_eq!(effect(rig, "Bloom")["scatter"], set_to(json!(0.25)));
        }),
    ];
    check_all(FAMILIES, "Volume", &rig, &cases);
    rig.refuses("volume_profile_create", json!({"name": "Look"}), "Look.asset");
    rig.refuses("volume_create", json!({"profilePath": PIPELINE}), "not a volume profile");
    rig.refuses("volume_add_component", of("Sparkle", json!({})), "Vignette");
    rig.refuses("volume_set_parameter", of("Vignette", json!({"parameterName": "intensity", "value": 1})), "no effect");
    for (name, value) in [("intensity", json!("NaN")), ("tint", json!("#12")), ("maxIterations", json!(2.5))] {
        rig.refuses("volume_set_parameter", of("Bloom", json!({"parameterName": name, "value": value})), "takes");
    }
    Rig::new(FAMILIES).refuses("volume_create", json!({}), "URP or HDRP");
}

#[test]
fn post_process_skills() {
    let rig = project();
    let (of, with) = (|class, more| on("effectType", class, more), |more| on("profilePath", LOOK, more));
    let grain = json!({"parameterName": "type", "value": "Medium1", "overrideState": false});
    let cases = [
        case("postprocess_list_effects", json!({}), |rig, result| {
            for name in items(&column(&result["effects"], "name")) {
                let added = rig.call("postprocess_add_effect", json!({"profilePath": LOOK, "effectType": name}));
                assert!(added["component"]["parameterCount"].as_u64() > Some(0), "{name}");
            }
            assert_eq!(items(&asset_values(rig, LOOK)["components"]).len(), 18);
        }),
        case("postprocess_add_effect", of("MotionBlur", json!({})), |rig, _| {
            assert_eq!(effect(rig, "MotionBlur")["clamp"], set_to(json!(0.05)));
            assert!(rig.text(LOOK).contains("guid: ccf1aba9553839d41ae37dd52e9ebcce"));
        }),
        case("postprocess_remove_effect", of("Haze", json!({})), |rig, _| assert!(!rig.text(LOOK).contains("Haze"))),
        case("postprocess_get_effect", of("Haze", json!({})), |_, result| {
            assert_holds(
                &result["component"],
                json!({"active": false, "parameters": [{"name": "density", "value": 2}]}),
            );
        }),
        case("postprocess_set_parameter", of("FilmGrain", grain), |rig, result| {
            assert_eq!(effect(rig, "FilmGrain")["type"], json!({"m_OverrideState": 0, "m_Value": 2}));
            assert_eq!(result["value"], "Medium1");
        }),
        case(
            "postprocess_set_bloom",
            with(json!({"threshold": 2, "scatter": 3, "tint": "#FF000080"})),
            |rig, result| {
                let tint = set_to(json!({"r": 1, "g": 0, "b": 0, "a": 0.50196}));
                let bloom = json!({"threshold": {"m_Value": 2, "min": 0}, "scatter": set_to(json!(1)), "tint": tint});
                assert_holds(&effect(rig, "Bloom"), bloom);
                assert!(result["planWarnings"].to_string().contains("scatter"));
            },
        ),
        case("postprocess_set_depth_of_field", with(json!({"mode": "bokeh", "focusDistance": 4})), |rig, _| {
            assert_holds(
                &effect(rig, "DepthOfField"),
                json!({"mode": set_to(json!(2)), "focusDistance": set_to(json!(4))}),
            );
        }),
        case("postprocess_set_depth_of_field", with(json!({"mode": "Manual", "gaussianEnd": 7})), |rig, _| {
            let focus = json!({"focusMode": set_to(json!(2)), "farFocusStart": set_to(json!(7))});
            assert_holds(&effect(rig, "DepthOfField"), focus);
            assert!(rig.text(LOOK).contains("guid: aaa3b8214f75b354e9ba2caadd022259"));
        })
        .after(|rig| {
            put_asset(rig, PIPELINE, '1', &script(11_400_000, "0cf1dab834d4ec34195b920ea7bbf9ec", "High", ""))
        }),
        case("postprocess_set_tonemapping", with(json!({"mode": "ACES"})), |rig, _| {
            assert_eq!(effect(rig, "Tonemapping")["mode"], set_to(json!(2)));
        }),
        case(
            "postprocess_set_vignette",
            with(json!({"center": "0.25,0.75", "rounded": true, "color": "red"})),
            |rig, _| {
                let center = set_to(json!({"x": 0.25, "y": 0.75}));
                let vignette =
                    json!({"center": center, "rounded": set_to(json!(1)), "color": {"m_Value": {"r": 1, "a": 1}}});
                assert_holds(&effect(rig, "Vignette"), vignette);
            },
        ),
        case(
            "postprocess_set_color_adjustments",
            with(json!({"saturation": -100, "colorFilter": "1,0.5,0,1"})),
            |rig, _| {
                let grade = json!({"saturation": set_to(json!(-100)), "colorFilter": {"m_Value": {"g": 0.5}}});
                assert_holds(&effect(rig, "ColorAdjustments"), grade);
            },
        ),
    ];
    check_all(FAMILIES, "PostProcess", &rig, &cases);
    rig.refuses("postprocess_set_tonemapping", with(json!({"mode": "Filmic"})), "Neutral");
    rig.refuses(
        "postprocess_set_parameter",
        of("ColorCurves", json!({"parameterName": "red", "value": 1})),
        "on files",
    );
}
