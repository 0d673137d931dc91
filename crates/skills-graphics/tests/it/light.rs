use scenewright_skills_rig::{Rig, SCENE, assert_holds, case, check_all, column};
use serde_json::json;

use crate::fixture::{FAMILIES, create, link, put_asset};

#[test]
fn light_skills() {
    let rig = Rig::new(FAMILIES);
    let light = json!({"components": ["Light"]});
    let hidden = json!({"components": ["Light"], "active": false});
    rig.plan(json!([
        create("Lamp", light.clone()),
        create("Sun", light),
        create("Off", hidden),
        create("Room", json!({}))
    ]));
    rig.plan(json!([{"tool": "unity_object", "op": "set", "args": {
        "file": SCENE, "object": "/Sun", "component": "Light", "values": {"type": "Directional", "color": [1, 0.5, 0.25]},
    }}]));
    let grid = json!({"name": "Room", "gridX": 2, "gridY": 2, "gridZ": 1});
    let cases = [
        case("light_create", json!({"name": "Torch", "lightType": "spot", "b": 0, "spotAngle": 45}), |rig, result| {
            let light = json!({"m_Type": "Spot", "m_Color": {"b": 0}, "m_SpotAngle": 45, "m_Shadows": {"m_Type": "Soft"}});
            assert_holds(&rig.values("/Torch", "Light"), light);
            assert_holds(&rig.values("/Torch", "Transform"), json!({"m_LocalPosition": {"y": 3}}));
            assert_holds(result, json!({"lightType": "Spot", "shadows": "Soft", "position": {"y": 3}}));
        }),
        case("light_set_properties", json!({"name": "Sun", "r": 0, "shadows": "hard"}), |rig, _| {
            let light = json!({"m_Color": {"r": 0, "g": 0.5, "b": 0.25}, "m_Shadows": {"m_Type": "Hard"}});
            assert_holds(&rig.values("/Sun", "Light"), light);
        }),
        case(
            "light_set_properties_batch",
            json!({"items": [{"name": "Room", "intensity": 2}, {"name": "Lamp", "intensity": 3}]}),
            |rig, result| {
                assert_eq!(column(&result["results"], "success"), json!([false, true]));
                assert_holds(&rig.values("/Lamp", "Light"), json!({"m_Intensity": 3}));
            },
        ),
        case("light_get_info", json!({"path": "Sun"}), |_, result| {
            assert_holds(result, json!({"lightType": "Directional", "color": {"g": 0.5}, "cullingMask": -1, "enabled": true}));
        }),
        case("light_find_all", json!({}), |_, result| assert_eq!(column(&result["lights"], "name"), json!(["Lamp", "Sun"]))),
        case("light_find_all", json!({"lightType": "directional", "limit": 1}), |_, result| {
            assert_eq!(column(&result["lights"], "name"), json!(["Sun"]));
        }),
        case("light_set_enabled", json!({"name": "Lamp", "enabled": false}), |rig, _| {
            assert_eq!(rig.values("/Lamp", "Light")["m_Enabled"], false);
        }),
        case("light_set_enabled_batch", json!({"items": [{"name": "Sun", "enabled": false}]}), |rig, result| {
            assert_eq!(rig.values("/Sun", "Light")["m_Enabled"], false);
            assert_eq!(result["results"][0]["target"], "Sun");
        }),
        case("light_add_probe_group", grid, |rig, result| {
            let probes = json!([{"x": -1, "y": 0, "z": 0}, {"x": 1, "y": 0}, {"x": -1, "y": 1.5}, {"x": 1, "y": 1.5}]);
            assert_holds(&rig.values("/Room", "LightProbeGroup")["m_SourcePositions"], probes);
            assert_holds(result, json!({"probeCount": 4, "existed": false, "hasGrid": true}));
            assert_holds(&rig.call("light_add_probe_group", json!({"name": "Room"})), json!({"probeCount": 4, "existed": true}));
        }),
        case("light_add_reflection_probe", json!({"sizeY": 4, "resolution": 64}), |rig, _| {
            let probe = json!({"m_BoxSize": {"x": 10, "y": 4}, "m_Resolution": 64});
            assert_holds(&rig.values("/ReflectionProbe", "ReflectionProbe"), probe);
        }),
        case("light_get_lightmap_settings", json!({}), |_, result| {
            assert_holds(result, json!({"bakedGI": true, "lightmapSize": 1024, "isRunning": null, "lightmapCount": 0}));
        }),
        case("light_get_lightmap_settings", json!({}), |_, result| {
            assert_holds(result, json!({"bakedGI": false, "realtimeGI": true, "lightmapSize": 512, "lightmapPadding": 4}));
        })
        .after(|rig| {
            let settings = "--- !u!850595691 &11400000\nLightingSettings:\n  m_Name: Day\n  m_EnableBakedLightmaps: 0\n  \
                m_EnableRealtimeLightmaps: 1\n  m_LightmapMaxSize: 512\n  m_Padding: 4\n";
            put_asset(rig, "Assets/Day.lighting", '4', settings);
            let linked = format!("m_LightingSettings: {}", link('4'));
            rig.put(SCENE, rig.text(SCENE).replace("m_LightingSettings: {fileID: 0}", &linked));
        }),
    ];
    check_all(FAMILIES, "Light", &rig, &cases);
    rig.refuses("light_create", json!({"lightType": "Laser"}), "Directional");
    rig.refuses("light_set_properties", json!({"name": "Sun", "shadows": "fuzzy"}), "fuzzy");
    rig.refuses("light_add_probe_group", json!({"name": "Room", "gridX": 2}), "gridZ");
    rig.refuses("light_add_reflection_probe", json!({"resolution": 100}), "power of two");
}
